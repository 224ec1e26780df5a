"""Finds what stands above a table's edges: a title, a count line, the names of the columns."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from statesearch import Source
from statesearch_plugins._graph.ambiguity import warn
from statesearch_plugins._graph.columns import titled, words_of
from statesearch_plugins._graph.cost_texts import cost_of, is_number
from statesearch_plugins._graph.counts import could_be_counts, counted_nodes, is_counts
from statesearch_plugins._graph.ends import chosen_ends, guessed_ends, known_ends, wanted_ends
from statesearch_plugins._graph.rows import FileRow

MOST_ROWS_ABOVE = 20


class TableLayout(NamedTuple):
    """The header, if any; the columns of the two ends; the rows of edges; the count of nodes."""

    header: FileRow | None
    ends: tuple[int, int]
    body: list[FileRow]
    node_count: int | None = None


def find_layout(source: Source, rows: list[FileRow]) -> TableLayout:
    """A header that names the ends comes first; then counts; then any row of words."""
    has_header = source.options.get("header")
    if has_header is False:
        return TableLayout(None, chosen_ends(source, rows[0]) or (0, 1), rows)
    for at, row in enumerate(rows[:MOST_ROWS_ABOVE]):
        if (ends := _ends_in_header(source, rows, at)) and not _is_outranked(source, rows, at):
            return TableLayout(row, ends, _below_header(source, row, ends, rows[at + 1 :]))

    filled = FileRow(rows[0].line, tuple(filter(None, rows[0].cells)))
    if could_be_counts(filled, rows[1:]):  # a spreadsheet pads the count line with empty cells
        rows = [filled, *rows[1:]]
    above, rows = _split_off_title(rows)
    first = rows[0]
    counts = [row for row in above if is_counts(row)]
    if has_header and not counts and is_counts(first):
        counts, rows = [first], rows[1:]
    elif (has_header and not counts) or (len(first.cells) > 2 and not _has_number(first)):
        ends = chosen_ends(source, first) or guessed_ends(source, first)
        if not has_header and len(first.cells) == 3 and _shares_a_node(first, (0, 1), rows[1:]):
            cost_of(source, first.cells[2], first.line)  # no header, but an edge with a bad cost
        return TableLayout(first, ends, _below_header(source, first, ends, rows[1:]))
    elif not counts and could_be_counts(first, rows[1:]):
        doubt = "this line is read as an edge, but it may give the numbers of nodes and edges"
        warn(source, f"{doubt}; if so, give --set header=true, else --set header=false", first.line)
    ends = chosen_ends(source, first) or (0, 1)
    return TableLayout(None, ends, rows, counted_nodes(source, counts, rows))


def _ends_in_header(source: Source, rows: list[FileRow], at: int) -> tuple[int, int] | None:
    """The columns of the ends, if the row at that position names them."""
    titles = rows[at].cells
    if (wanted := wanted_ends(source)) and not all(map(str.isdecimal, wanted)):
        tail, head = (titled(titles, name) for name in wanted)
        return None if tail is None or head is None else (titles.index(tail), titles.index(head))
    ends = known_ends(titles)
    if not ends or (at and _has_number(rows[at])):
        return None
    # This row may be an edge between nodes called u and v. Then those names come again.
    may_be_edge = len(titles) == 2 and not source.options.get("header")
    if may_be_edge and _shares_a_node(rows[at], ends, rows[at + 1 :]):
        return None
    # It is no header either if edges stand above it.
    has_costs = _has_number(rows[-1], besides=ends)
    for row in rows[:at]:
        is_stray = has_costs and not _shares_a_node(row, ends, rows[at + 1 :])
        if not is_stray and not _differs_from_edges(row, rows[-1]):
            return None
    return chosen_ends(source, rows[at]) or ends


def _is_outranked(source: Source, rows: list[FileRow], at: int) -> bool:
    """Whether the next row names the ends too, so that this one only names groups of columns."""
    follows = at + 2 < len(rows) and _has_number(rows[-1])
    return follows and _ends_in_header(source, rows, at + 1) is not None


def _differs_from_edges(row: FileRow, edge: FileRow) -> bool:
    filled = sum(map(bool, row.cells)) != sum(map(bool, edge.cells))
    return filled or (_has_number(edge) and not _has_number(row))


def _split_off_title(rows: list[FileRow]) -> tuple[list[FileRow], list[FileRow]]:
    """The rows above the table, and the rest. A row that might be a faulty edge is kept."""
    widths = Counter(len(row.cells) for row in reversed(rows[: 10 * MOST_ROWS_ABOVE]))
    width = max(widths, key=lambda width: (width > 1, widths[width]))
    last = min(len(rows) - 1, MOST_ROWS_ABOVE)
    for at, row in enumerate(rows[:last]):
        names, following = set(filter(None, row.cells)), rows[at + 1]
        if is_counts(row) and len(row.cells) != width:
            continue
        names_groups = (
            not _has_number(row)
            and not _has_number(following)
            and _has_number(rows[-1])
            and len(names) < len(set(filter(None, following.cells)))
        )
        is_lone = sum(map(bool, row.cells)) == 1 and not _has_number(row)
        is_odd = len(row.cells) != width or is_lone or names_groups
        if not is_odd or _shares_a_node(row, (0, 1), rows[at + 1 :]):
            return rows[:at], rows[at:]
    return rows[:last], rows[last:]


def _below_header(
    source: Source, header: FileRow, ends: tuple[int, int], rows: list[FileRow]
) -> list[FileRow]:
    """The edges: without a row of units, a repeated header, and a last row of totals."""
    rows = [row for row in rows if row.cells != header.cells]
    if len(rows) > 1 and not _has_number(rows[0]):
        names = [cell for at, cell in enumerate(rows[0].cells) if at in ends]
        has_costs = _has_number(rows[1], besides=ends)
        if not any(name.strip("-") for name in names):
            del rows[0]
        elif has_costs and not _shares_a_node(rows[0], ends, rows[1:]):
            warn(source, "this line is passed over, as units or a second header", rows.pop(0).line)
    if len(rows) > 1 and {"total", "totals", "sum"} & set(words_of(rows[-1].cells[0])):
        names = [cell for at, cell in enumerate(rows[-1].cells) if at in ends]
        if len(names) < 2 or not all(names):
            del rows[-1]
    return rows


def _has_number(row: FileRow, besides: tuple[int, ...] = ()) -> bool:
    return any(is_number(cell) for at, cell in enumerate(row.cells) if at not in besides)


def _shares_a_node(row: FileRow, ends: tuple[int, int], others: list[FileRow]) -> bool:
    names = {cell for at, cell in enumerate(row.cells) if at in ends and cell}
    return any(
        at < len(other.cells) and other.cells[at] in names for other in others for at in ends
    )
