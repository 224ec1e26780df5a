"""A compact, immutable grid of ints."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True, init=False, repr=False)
class Grid:
    """A rectangle of ints, at a byte for each cell where they fit in one.

    Its methods are plain Python that compiles like any other; the engines know nothing of it.

    >>> grid = Grid([[0, 1], [0, 0]])
    >>> grid[0, 1], grid.last, list(grid.neighbors(0, 0))
    (1, (1, 1), [(1, 0), (0, 1)])
    """

    rows: int
    cols: int
    _cells: bytes | tuple[int, ...]

    def __init__(self, rows: Iterable[Iterable[int]]) -> None:
        """`rows` holds ints or `bytes`. Raises ValueError if they are ragged or empty."""
        builder = GridBuilder()
        for row in rows:
            builder.append(row if isinstance(row, bytes) else tuple(map(_as_int, row)))
        vars(self).update(vars(builder.grid()))

    @property
    def last(self) -> tuple[int, int]:
        """The bottom right cell."""
        return self.rows - 1, self.cols - 1

    def __getitem__(self, cell: tuple[int, int]) -> int:
        """The value at `(row, col)`. A negative index is outside, and does not wrap around."""
        row, col = cell
        if not (0 <= row < self.rows and 0 <= col < self.cols):
            raise IndexError(f"{cell} is outside the {self.rows} x {self.cols} grid")
        return self._cells[row * self.cols + col]

    def __contains__(self, cell: tuple[int, int]) -> bool:
        """Whether `(row, col)` is inside."""
        row, col = cell
        return 0 <= row < self.rows and 0 <= col < self.cols

    def neighbors(self, row: int, col: int) -> Iterator[tuple[int, int]]:
        """The cells above, below, to the left and to the right that are inside."""
        if row > 0:
            yield row - 1, col
        if row + 1 < self.rows:
            yield row + 1, col
        if col > 0:
            yield row, col - 1
        if col + 1 < self.cols:
            yield row, col + 1

    def __iter__(self) -> Iterator[bytes | tuple[int, ...]]:
        """Each row, as a sequence of ints."""
        for start in range(0, len(self._cells), self.cols):
            yield self._cells[start : start + self.cols]

    def __repr__(self) -> str:
        if len(self._cells) > 100:
            return f"<Grid {self.rows} x {self.cols}>"
        return f"Grid({[list(row) for row in self]})"


class GridBuilder:
    """Collects rows in one flat buffer: an object for each row would be most of a narrow grid."""

    def __init__(self) -> None:
        self.rows = self.cols = 0
        self._cells: bytearray | list[int] = bytearray()

    def append(self, row: bytes | tuple[int, ...]) -> None:
        """Add a row."""
        if self.rows and len(row) != self.cols:
            raise ValueError(f"row {self.rows} has {len(row)} cells, not {self.cols}")
        self.rows, self.cols = self.rows + 1, len(row)
        try:
            self._cells.extend(row)
        except ValueError:
            self._cells = [*self._cells, *row]

    def grid(self) -> Grid:
        """The rows so far."""
        cells = self._cells
        return flat_grid(bytes(cells) if isinstance(cells, bytearray) else tuple(cells), self.cols)


def flat_grid(cells: bytes | tuple[int, ...], cols: int) -> Grid:
    """The grid whose rows lie end to end in `cells`."""
    if not cells:
        raise ValueError("a grid needs at least one cell")
    grid = object.__new__(Grid)
    vars(grid).update(rows=len(cells) // cols, cols=cols, _cells=cells)
    return grid


def _as_int(cell: int) -> int:
    try:
        return operator.index(cell)
    except TypeError:
        if getattr(cell, "dtype", None) == "bool":
            return int(cell)
        raise TypeError(f"the cells of a grid are ints, not {cell!r}") from None
