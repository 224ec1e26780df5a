"""Matrix Market files. The entry in row i and column j is the arc from i to j."""

from __future__ import annotations

import re

from statesearch import Source
from statesearch_plugins._graph.arcs import Arcs, NumberedArcs, check_count
from statesearch_plugins._graph.cost_texts import number
from statesearch_plugins._graph.rows import content_lines

# As in `%%MatrixMarket matrix coordinate real`.
BANNER = re.compile(r"\s*%+\s*MatrixMarket\b(.*)", re.IGNORECASE)


def read_matrix_market(source: Source) -> Arcs:
    banner = BANNER.match(source.text)
    match banner[1].lower().split() if banner else []:
        case [
            "matrix",
            "coordinate" | "array" as layout,
            "real" | "double" | "integer" | "unsigned-integer" | "pattern" as field,
            "general" | "symmetric" as symmetry,
        ]:
            symmetric = symmetry == "symmetric"
        case _:
            form = "%%MatrixMarket matrix coordinate|array real|integer|pattern general|symmetric"
            raise source.error(f"a Matrix Market graph begins with `{form}`", 1)
    rows = ((line, text.split()) for line, text in content_lines(source.text))
    size_line, size = next(rows, (1, []))
    if len(size) != (3 if layout == "coordinate" else 2):
        wanted = "ROWS COLUMNS ENTRIES" if layout == "coordinate" else "ROWS COLUMNS"
        raise source.error(f"expected the size of the matrix, `{wanted}`", size_line)
    if size[0] != size[1]:
        raise source.error(f"a graph's matrix is square, not {size[0]} x {size[1]}", size_line)
    graph = NumberedArcs(source, size[0], size_line)
    graph.arcs.undirected = symmetric
    if layout == "array":
        values = [(line, word) for line, words in rows for word in words]
        _add_dense(graph, values, symmetric, size_line)
        return graph.arcs
    form, entries = "ROW COLUMN" if field == "pattern" else "ROW COLUMN VALUE", 0
    for line, words in rows:
        if len(words) != form.count(" ") + 1:
            raise source.error(f"expected `{form}`, since the banner says {field}", line)
        graph.add(words[0], words[1], "1" if field == "pattern" else words[2], line, symmetric)
        entries += 1
    check_count(source, size[2], entries, "entries", size_line)
    return graph.arcs


def _add_dense(
    graph: NumberedArcs, values: list[tuple[int, str]], symmetric: bool, size_line: int
) -> None:
    """Column by column; of a symmetric matrix, only the lower triangle. 0 is no edge."""
    size = graph.nodes
    expected = size * (size + 1) // 2 if symmetric else size * size
    check_count(graph.source, str(expected), len(values), "entries", size_line)
    places = (
        (row, column)
        for column in range(1, size + 1)
        for row in range(column if symmetric else 1, size + 1)
    )
    for (row, column), (line, value) in zip(places, values, strict=True):
        if number(value) != 0 or graph.source.options.get("zeros") == "free":
            graph.add(str(row), str(column), value, line, symmetric)
