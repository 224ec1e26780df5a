"""Finds what stands above a table's edges: a title, a count line, the names of the columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from statesearch import Source
from statesearch_plugins._graph.arcs import check_count
from statesearch_plugins._graph.columns import COST_WORDS, is_serial, titled, words_of
from statesearch_plugins._graph.costs import cost_of, is_number
from statesearch_plugins._graph.rows import Row
from statesearch_plugins._graph.settings import switch, warn

TAILS = ("source", "from", "src", "tail", "origin", "start", "1", "u", "init")
HEADS = ("target", "to", "dst", "head", "destination", "dest", "end", "2", "v", "term")
OF_A_NODE = {"id", "index", "no", "number", "name", "node", "vertex"}  # as in FromNodeId
MOST_ROWS_ABOVE = 20
IF_ADJACENCY = "for an adjacency list, give --set format=adjacency"
NAME_THE_ENDS = "--set ends=COLUMN,COLUMN"


class TableLayout(NamedTuple):
    """The header, if any; the columns of the two ends; the rows of edges; the count of nodes."""

    header: Row | None
    ends: tuple[int, int]
    body: list[Row]
    node_count: int | None = None


def find_layout(source: Source, rows: list[Row]) -> TableLayout:
    has_header = switch(source, "header")
    if has_header is False:
        return TableLayout(None, _numbered_ends(source, rows[0]) or (0, 1), rows)
    for at, row in enumerate(rows[:MOST_ROWS_ABOVE]):
        if (ends := _ends_in_header(source, rows, at)) and not _is_outranked(source, rows, at):
            return TableLayout(row, ends, _below_header(source, row, ends, rows[at + 1 :]))

    filled = Row(rows[0].line, tuple(filter(None, rows[0].cells)))
    if _could_be_counts(filled, rows[1:]):  # a spreadsheet pads the count line with empty cells
        rows = [filled, *rows[1:]]
    above, rows = _split_off_title(rows)
    first = rows[0]
    counts = [row for row in above if _is_counts(row)]
    if has_header and not counts and _is_counts(first):
        counts, rows = [first], rows[1:]
    elif (has_header and not counts) or (len(first.cells) > 2 and not _has_number(first)):
        ends = _numbered_ends(source, first) or _guessed_ends(source, first)
        if not has_header and len(first.cells) == 3 and _shares_a_node(first, (0, 1), rows[1:]):
            cost_of(source, first.cells[2], first.line)  # no header, but an edge with a bad cost
        return TableLayout(first, ends, _below_header(source, first, ends, rows[1:]))
    elif not counts and _could_be_counts(first, rows[1:]):
        doubt = "this line is read as an edge, but it may give the numbers of nodes and edges"
        warn(source, f"{doubt}; if so, give --set header=true, else --set header=false", first.line)
    ends = _numbered_ends(source, first) or (0, 1)
    return TableLayout(None, ends, rows, _node_count(source, counts, rows))


def known_ends(titles: Sequence[str]) -> tuple[int, int] | None:
    """The columns of the two ends, if this is a header that has the usual names for them."""
    if len(titles) > 2 and is_number(titles[2]):  # an edge, such as "start end 5"
        return None
    whole = ["" if title.isdigit() else title.lower() for title in titles]
    bare = [
        "" if title.isdigit() else " ".join(w for w in words_of(title) if w not in OF_A_NODE)
        for title in titles
    ]
    # `source` wins over `source_id`; but `source_id` beside `source_name` settles nothing.
    for names in whole, [title if bare.count(title) == 1 else "" for title in bare]:
        tails, heads = ([names.index(n) for n in known if n in names] for known in (TAILS, HEADS))
        if tails and heads:
            return tails[0], heads[0]
    return None


def _ends_in_header(source: Source, rows: list[Row], at: int) -> tuple[int, int] | None:
    """The columns of the ends, if the row at that position names them."""
    titles = rows[at].cells
    if (wanted := _wanted_ends(source)) and not all(map(str.isdecimal, wanted)):
        tail, head = (titled(titles, name) for name in wanted)
        return None if tail is None or head is None else (titles.index(tail), titles.index(head))
    ends = known_ends(titles)
    if not ends or (at and _has_number(rows[at])):
        return None
    # Nodes may have names such as u and v. Then they come again, or edges stand above them.
    may_be_edge = len(titles) == 2 and not switch(source, "header")
    if may_be_edge and _shares_a_node(rows[at], ends, rows[at + 1 :]):
        return None
    has_costs = any(is_number(cell) for n, cell in enumerate(rows[-1].cells) if n not in ends)
    for row in rows[:at]:
        is_stray = has_costs and not _shares_a_node(row, ends, rows[at + 1 :])
        if not is_stray and not _differs_from_edges(row, rows[-1]):
            return None
    return _numbered_ends(source, rows[at]) or ends


def _is_outranked(source: Source, rows: list[Row], at: int) -> bool:
    """Whether the next row names the ends too, so that this one only names groups of columns."""
    follows = at + 2 < len(rows) and _has_number(rows[-1])
    return follows and _ends_in_header(source, rows, at + 1) is not None


def _differs_from_edges(row: Row, edge: Row) -> bool:
    filled = sum(map(bool, row.cells)) != sum(map(bool, edge.cells))
    return filled or (_has_number(edge) and not _has_number(row))


def _split_off_title(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The rows above the table, and the rest. A row that might be a faulty edge is kept."""
    widths = Counter(len(row.cells) for row in reversed(rows[: 10 * MOST_ROWS_ABOVE]))
    width = max(widths, key=lambda width: (width > 1, widths[width]))
    last = min(len(rows) - 1, MOST_ROWS_ABOVE)
    for at, row in enumerate(rows[:last]):
        names, following = set(filter(None, row.cells)), rows[at + 1]
        if _is_counts(row) and len(row.cells) != width:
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


def _below_header(source: Source, header: Row, ends: tuple[int, int], rows: list[Row]) -> list[Row]:
    """The edges: without a row of units, a repeated header, and a last row of totals."""
    rows = [row for row in rows if row.cells != header.cells]
    if len(rows) > 1 and not _has_number(rows[0]):
        names = [cell for at, cell in enumerate(rows[0].cells) if at in ends]
        has_costs = any(is_number(cell) for at, cell in enumerate(rows[1].cells) if at not in ends)
        if not any(name.strip("-") for name in names):
            del rows[0]
        elif has_costs and not _shares_a_node(rows[0], ends, rows[1:]):
            warn(source, "this line is passed over, as units or a second header", rows.pop(0).line)
    if len(rows) > 1 and {"total", "totals", "sum"} & set(words_of(rows[-1].cells[0])):
        names = [cell for at, cell in enumerate(rows[-1].cells) if at in ends]
        if len(names) < 2 or not all(names):
            del rows[-1]
    return rows


def _wanted_ends(source: Source) -> list[str] | None:
    if (wanted := source.options.get("ends")) is None:
        return None
    names = [name.strip() for name in wanted.split(",")]
    if len(set(names)) != 2 or len(names) != 2 or not all(names):
        raise source.error(f"--set ends must be two columns, as in ends=from,to, not {wanted!r}")
    return names


def _numbered_ends(source: Source, first: Row) -> tuple[int, int] | None:
    """The columns that `--set ends` gives by position, from 1."""
    if (wanted := _wanted_ends(source)) is None:
        return None
    positions = [str(at + 1) for at in range(len(first.cells))]
    for name in wanted:
        if name not in positions and titled(first.cells, name) is None:
            columns = ", ".join(first.cells)[:200]
            raise source.error(f"--set ends: there is no column {name!r} in: {columns}", first.line)
    tail, head = (
        positions.index(name)
        if name in positions
        else first.cells.index(titled(first.cells, name) or name)
        for name in wanted
    )
    return tail, head


def _guessed_ends(source: Source, header: Row) -> tuple[int, int]:
    """The first two columns, if the cost follows at once; or a pair such as `stop1` and `stop2`."""
    titles = header.cells
    used = [at for at, title in enumerate(titles) if not is_serial(title)]
    free = [at for at in used if not COST_WORDS.issuperset(words_of(titles[at]) or [""])]
    pairs = [
        (tail, head)
        for tail in free
        for head in free
        if _differ_only_in_role(words_of(titles[tail]), words_of(titles[head]))
    ]
    if len(free) < 2 or (len(free) > 2 and len(used) > 3 and used[2] in free):
        if len(pairs) == 1:
            return pairs[0]
        raise source.error(f"which columns are the two ends? Give {NAME_THE_ENDS}", header.line)
    if (free[1], free[0]) in pairs:
        return free[1], free[0]
    if free[0] != used[0] and (free[0], free[1]) not in pairs:
        doubt = f"edges are read as leading from {titles[free[0]]!r} to {titles[free[1]]!r}"
        warn(source, f"{doubt}; choose with {NAME_THE_ENDS}", header.line)
    return free[0], free[1]


def _differ_only_in_role(first: list[str], second: list[str]) -> bool:
    differences = [pair for pair in zip(first, second, strict=False) if pair[0] != pair[1]]
    if len(first) != len(second) or len(differences) != 1:
        return False
    tail, head = differences[0]
    return (tail in TAILS and head in HEADS) or (tail, head) == ("a", "b")


def _has_number(row: Row) -> bool:
    return any(map(is_number, row.cells))


def _shares_a_node(row: Row, ends: tuple[int, int], others: list[Row]) -> bool:
    names = {cell for at, cell in enumerate(row.cells) if at in ends and cell}
    return any(
        at < len(other.cells) and other.cells[at] in names for other in others for at in ends
    )


def _is_counts(row: Row) -> bool:
    return all(cell.isdecimal() and len(cell) < 20 for cell in row.cells if cell)


def _could_be_counts(row: Row, edges: list[Row]) -> bool:
    """Whether a row as wide as the edges reads as `nodes edges ...`, or `nodes nodes edges`."""
    if not edges or not all(row.cells) or not _is_counts(row) or len(row.cells) < 2:
        return False
    nodes, *rest = map(int, row.cells)
    if len(edges) != rest[0] and rest != [nodes, len(edges)]:
        return False
    names = {name for edge in edges for name in edge.cells[:2]}
    numbers = [int(name) for name in names if name.isdecimal() and len(name) < 20]
    return len(names) <= nodes and max(numbers, default=0) <= nodes


def _node_count(source: Source, counts: list[Row], edges: list[Row]) -> int | None:
    """The number of nodes that the count lines give, once they are seen to fit the edges."""
    if not counts:
        return None
    numbers = [int(cell) for row in counts for cell in row.cells if cell]
    if len(edges) not in numbers[:3] and len(numbers) > 1:
        check_count(source, str(numbers[1]), len(edges), "edges", counts[0].line)
    if numbers[0] == len(edges) and len(edges) not in numbers[1:3]:
        return numbers[1] if len(numbers) > 1 else None  # the edges are counted first, or alone
    if len({name for edge in edges for name in edge.cells[:2]}) > numbers[0]:
        cause = f"{numbers[0]} is neither the number of nodes nor that of the edges"
        raise source.error(f"{cause}; {IF_ADJACENCY}", counts[0].line)
    return numbers[0]
