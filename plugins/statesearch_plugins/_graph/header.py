"""Finds what stands above a table's edges: a title, a count line, the names of the columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from statesearch import Source
from statesearch_plugins._graph.cost_texts import cost_of, is_number
from statesearch_plugins._graph.counts import counted_edges, is_count_line, is_counts
from statesearch_plugins._graph.ends import chosen_ends, known_ends, names_the_ends, usual_ends
from statesearch_plugins._graph.rows import SAMPLE_LINES, FileRow
from statesearch_plugins._graph.titles import words_of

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
    if (at := _named_header(source, rows)) is not None:
        return _under_header(source, rows[at], rows[at + 1 :])
    above, rows = _split_off_title(rows)
    first, counts = rows[0], list(filter(is_counts, above))
    if not counts and is_count_line(source, first, rows[1:]):
        counts, rows = [first], rows[1:]
    elif not counts and (has_header or (len(first.cells) > 2 and not _has_number(first))):
        if not has_header and len(first.cells) == 3 and _shares_a_node(first, rows[1:]):
            cost_of(source, first.cells[2], first.line)  # no header, but an edge with a bad cost
        return _under_header(source, first, rows[1:])
    ends = chosen_ends(source, rows[0] if rows else first) or (0, 1)
    return TableLayout(None, ends, *counted_edges(source, counts, rows))


def _named_header(source: Source, rows: list[FileRow]) -> int | None:
    """The last row above the edges that names the ends. An earlier one names groups of columns."""
    found, has_costs = None, _has_number(rows[-1])
    for at, row in enumerate(rows[:MOST_ROWS_ABOVE]):
        if names_the_ends(source, row.cells):
            # Two nodes may be called u and v. Then those names come again.
            below = (other for other in rows[at + 1 :] if other.cells != row.cells)
            if len(row.cells) > 2 or source.options.get("header") or not _shares_a_node(row, below):
                found = at if found is None or has_costs else found
                continue
        is_full = sum(map(bool, row.cells)) == sum(map(bool, rows[-1].cells))
        if found is not None or (
            is_full and (not has_costs or _shares_a_node(row, rows[at + 1 :]))
        ):
            break
    return found


def _split_off_title(rows: list[FileRow]) -> tuple[list[FileRow], list[FileRow]]:
    """The rows above the table, and the rest. A row that might be a faulty edge is kept."""
    widths = Counter(len(row.cells) for row in reversed(rows[:SAMPLE_LINES]))
    width = max(widths, key=lambda width: (width > 1, widths[width], width))
    last = min(len(rows) - 1, MOST_ROWS_ABOVE)
    for at, row in enumerate(rows[:last]):
        filled, following = sum(map(bool, row.cells)), rows[at + 1]
        if is_counts(row) and filled != width and not (filled > 2 and len(row.cells) == width):
            continue
        is_heading = filled == 1 or (filled < width and not _has_number(following))
        is_odd = len(row.cells) != width or (is_heading and not _has_number(row))
        if not is_odd or _shares_a_node(row, rows[at + 1 :]):
            return rows[:at], rows[at:]
    return rows[:last], rows[last:]


def _under_header(source: Source, header: FileRow, rows: list[FileRow]) -> TableLayout:
    """The edges: without a row of units, a repeated header, and a last row of totals."""
    rows = [row for row in rows if row.cells != header.cells]
    if _has_row_names(header, rows):
        header = FileRow(header.line, ("", *header.cells))
    ends = chosen_ends(source, header) or known_ends(header.cells) or usual_ends(source, header)
    if len(rows) > 1 and not _has_number(rows[0]):
        has_names = any(cell.strip("-") for at, cell in enumerate(rows[0].cells) if at in ends)
        has_costs = any(is_number(cell) for at, cell in enumerate(rows[1].cells) if at not in ends)
        if not has_names or (has_costs and not _shares_a_node(rows[0], rows[1:], ends)):
            del rows[0]
    if len(rows) > 1 and {"total", "totals", "sum"} & set(words_of(rows[-1].cells[0])):
        names = [cell for at, cell in enumerate(rows[-1].cells) if at in ends]
        if len(names) < 2 or not all(names):
            del rows[-1]
    return TableLayout(header, ends, rows)


def _has_row_names(header: FileRow, rows: list[FileRow]) -> bool:
    """R and pandas print a number before each row, and no title above those."""
    width = len(header.cells) + 1
    if not rows or not all(len(cells) == width and cells[0].isdecimal() for _, cells in rows):
        return False
    is_unique = len({cells[0] for _, cells in rows}) == len(rows)
    return is_unique and (width > 3 or not is_number(rows[0].cells[2]))


def _has_number(row: FileRow) -> bool:
    return any(map(is_number, row.cells))


def _shares_a_node(row: FileRow, others: Iterable[FileRow], ends: tuple[int, int] = (0, 1)) -> bool:
    names = {cell for at, cell in enumerate(row.cells) if at in ends and cell}
    return any(
        at < len(other.cells) and other.cells[at] in names for other in others for at in ends
    )
