"""Count lines, such as `NODES EDGES`, which judges put above a list of edges."""

from __future__ import annotations

from statesearch import Source
from statesearch_plugins._graph.arcs import check_count
from statesearch_plugins._graph.rows import FileRow

IF_ADJACENCY = "for an adjacency list, give --set format=adjacency"


def is_counts(row: FileRow) -> bool:
    return all(cell.isdecimal() and len(cell) < 20 for cell in row.cells if cell)


def could_be_counts(row: FileRow, edges: list[FileRow]) -> bool:
    """Whether a row as wide as the edges reads as `nodes edges ...`, or `nodes nodes edges`."""
    if not edges or not all(row.cells) or not is_counts(row) or len(row.cells) < 2:
        return False
    nodes, *rest = map(int, row.cells)
    if len(edges) != rest[0] and rest != [nodes, len(edges)]:
        return False
    names = {name for edge in edges for name in edge.cells[:2]}
    numbers = [int(name) for name in names if name.isdecimal() and len(name) < 20]
    return len(names) <= nodes and max(numbers, default=0) <= nodes


def counted_nodes(source: Source, counts: list[FileRow], edges: list[FileRow]) -> int | None:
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
