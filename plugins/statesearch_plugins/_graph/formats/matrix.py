"""Adjacency matrices, bare or with labels. The entry in row a and column b is the arc a to b."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from statesearch import Source
from statesearch_plugins._graph.arcs import Arcs, counts_edges
from statesearch_plugins._graph.cost_texts import cost_of, is_number, number, with_decimal_points
from statesearch_plugins._graph.ends import known_ends
from statesearch_plugins._graph.node_names import number_names
from statesearch_plugins._graph.rows import FileRow

BLANKS = ("", "-", "\u2013", "\u2014", "x", "X")


class Matrix(NamedTuple):
    """The rows of entries, the names of the rows and of the columns, and the rows as written."""

    entries: list[FileRow]
    row_names: Sequence[str]
    column_names: Sequence[str]
    written: list[FileRow]

    @property
    def is_convincing(self) -> bool:
        """Whether its labels, diagonal or entries suggest a matrix, as well as its shape."""
        cells = [row.cells for row in self.entries]
        if len(cells) < 2 or not all(c in BLANKS or is_number(c) for row in cells for c in row):
            return len(cells) > 1 and self.has_both_labels and not self.written[0].cells[0]
        return (
            self.has_both_labels
            or all(number(row[at]) in (None, 0, math.inf) for at, row in enumerate(cells))
            or (len(cells) > 2 and all(number(c) in (0, 1) for row in cells for c in row))
            or (len(cells) > 3 and cells == list(zip(*cells, strict=True)))
        )

    @property
    def has_both_labels(self) -> bool:
        size = len(self.entries)
        return len(self.written) > size and len(self.written[-1].cells) > size


def find_matrix(rows: list[FileRow]) -> Matrix | None:
    """The rows as a square matrix, if they have that shape. A title or a size may stand above."""
    while len(rows) > 2 and _is_heading(rows):
        rows = rows[1:]
    width = len(rows[-1].cells) if rows else 0
    if abs(len(rows) - width) > 1 or any(len(row.cells) != width for row in rows[1:]) or not rows:
        return None
    top, below = rows[0].cells, rows[1:]
    side = [row.cells[0] for row in below]
    unlabelled = [FileRow(line, cells[1:]) for line, cells in below]
    if len(rows) == width and len(top) in (width, width - 1):
        labels = top[len(top) - len(side) :]
        has_corner = len(top) == width
        if sorted(labels) == sorted(set(side)) and not (has_corner and is_number(top[0])):
            return Matrix(unlabelled, side, labels, rows)
    if len(top) != width:
        return None
    if len(rows) == width:
        numbers = [str(at) for at in range(width)]
        return Matrix(rows, numbers, numbers, rows)
    if len(rows) > width:
        are_labels = len(set(top)) == width and not known_ends(top)
        in_order = top == tuple(map(str, range(width))) or not any(map(is_number, top))
        return Matrix(below, top, top, rows) if are_labels and in_order else None
    names = [top[0], *side]
    entries = [FileRow(rows[0].line, top[1:]), *unlabelled]
    are_labels = len(set(names)) == len(names) and not any(map(is_number, names))
    return Matrix(entries, names, names, rows) if are_labels else None


def _is_heading(rows: list[FileRow]) -> bool:
    """Whether the first row is a title, or a size such as `4` or `4 4`."""
    cells, width = rows[0].cells, len(rows[-1].cells)
    if len(cells) == width == len(rows):
        return False
    return sum(map(bool, cells)) == 1 or (width > 2 and cells == (str(width),) * 2)


def read_matrix(source: Source, matrix: Matrix | None, separator: str = "") -> Arcs:
    if matrix is None:
        raise source.error("not an adjacency matrix: it needs as many rows as columns")
    names, numbers = number_names(source, matrix.row_names)
    arcs, size = Arcs(names), len(matrix.entries)
    lines = [row.line for row in matrix.entries for _ in row.cells]
    cells = [cell for row in matrix.entries for cell in row.cells]
    ends = [(numbers[a], numbers[b]) for a in matrix.row_names for b in matrix.column_names]
    zeros = source.options.get("zeros")
    numerals = with_decimal_points(source, cells, lines, separator)
    known, costs = dict.fromkeys(BLANKS, math.inf), []
    for cell, line, (tail, head) in zip(numerals, lines, ends, strict=True):
        if tail != head and cell not in known:
            known[cell] = _entry(source, cell, line)
        costs.append(math.inf if tail == head else known[cell])
    if zeros is None and 0 in costs and costs.count(math.inf) > size:
        cause = "0 may be no edge or a free one, since other entries mark that there is none"
        raise source.error(f"{cause}; give --set zeros=closed or free", lines[costs.index(0)])
    sides = {a < b for (a, b), cell in zip(ends, cells, strict=True) if cell and a != b}
    if len(sides) == 1 and size > 2 and source.options.get("directed") is None:
        cause = "half of the matrix is empty, so its edges may be one-way or two-way"
        raise source.error(f"{cause}; give --set directed=true or false", lines[0])
    unit = counts_edges(source)
    for (tail, head), cost in zip(ends, costs, strict=True):
        if cost < math.inf and (cost or zeros == "free"):
            arcs.add(tail, head, 1 if unit else cost)
    return arcs


def _entry(source: Source, cell: str, line: int) -> float:
    value = number(cell)
    if value is not None and value == source.options.get("closed"):
        return math.inf
    if value is not None and value < 0:
        cause = f"a cost must be 0 or more; if {value} means no edge, give --set closed={value}"
        raise source.error(cause, line)
    return cost_of(source, cell, line)
