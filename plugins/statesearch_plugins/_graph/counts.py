"""Count lines, such as `NODES EDGES`, which judges put above a list of edges."""

from __future__ import annotations

from statesearch import Source
from statesearch_plugins._graph.arcs import check_count
from statesearch_plugins._graph.rows import FileRow

IF_ADJACENCY = "for an adjacency list, give --set format=adjacency"


def is_counts(row: FileRow) -> bool:
    return all(cell.isdecimal() and len(cell) < 20 for cell in row.cells if cell)


def is_count_line(source: Source, row: FileRow, below: list[FileRow]) -> bool:
    """Whether a row as wide as the edges gives counts. It is refused if it could be either."""
    if source.options.get("header") or not is_counts(row) or len(row.cells) < 2:
        return is_counts(row) and bool(source.options.get("header"))
    numbers = [int(cell) for cell in row.cells if cell]
    edges = _stated_edges(numbers, below)
    if not edges or len(below) > 2 * len(edges) + 1 or not _fit(below, numbers[0]):
        return False
    if all(len(other.cells) == len(row.cells) for other in below):
        cause = "this line may be an edge, or give the numbers of nodes and edges"
        raise source.error(f"{cause}; give --set header=false or --set header=true", row.line)
    return True


def counted_edges(
    source: Source, counts: list[FileRow], rows: list[FileRow]
) -> tuple[list[FileRow], int | None]:
    """The edges, and the number of nodes, once the count lines are seen to fit them."""
    numbers = [int(cell) for row in counts for cell in row.cells if cell]
    if not numbers:
        return rows, None
    edges = _stated_edges(numbers, rows)
    if edges is None and numbers[0] == len(rows) and all(_fit(rows, n) for n in numbers[1:2]):
        # The edges are counted first, or alone.
        return rows, numbers[1] if len(numbers) > 1 else None
    if edges is None and len(numbers) > 1:
        check_count(source, str(numbers[1]), len(rows), "edges", counts[0].line)
    edges = rows if edges is None else edges
    if len({name for edge in edges for name in edge.cells[:2]}) > numbers[0]:
        cause = f"{numbers[0]} is neither the number of nodes nor that of the edges"
        raise source.error(f"{cause}; {IF_ADJACENCY}", counts[0].line)
    return edges, numbers[0]


def _stated_edges(numbers: list[int], rows: list[FileRow]) -> list[FileRow] | None:
    """As many rows as `NODES EDGES` or `NODES NODES EDGES` says, if only queries follow them."""
    if numbers[1:] == [numbers[0], len(rows)]:
        return rows
    if len(numbers) < 2 or numbers[1] > len(rows):
        return None
    edges, beyond = rows[: numbers[1]], rows[numbers[1] :]
    is_one_query = len(beyond) == 1 and is_counts(beyond[0])
    return edges if is_one_query or all(sum(map(bool, row.cells)) <= 2 for row in beyond) else None


def _fit(rows: list[FileRow], nodes: int) -> bool:
    names = {name for row in rows if len(row.cells) > 1 for name in row.cells[:2]}
    numbers = [int(name) for name in names if name.isdecimal() and len(name) < 20]
    return max([len(names), *numbers]) <= nodes
