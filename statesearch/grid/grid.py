"""A compact, immutable grid of numbers or of characters."""

from __future__ import annotations

import operator
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from statesearch.stored import Stored

if TYPE_CHECKING:
    import typing_extensions

    # With the default, a bare `Grid` in an annotation is a grid of ints.
    CellValue = typing_extensions.TypeVar("CellValue", int, float, str, default=int)
else:
    CellValue = TypeVar("CellValue", int, float, str)

_LINE = re.compile(rb"[ -~]+[\r\n]+")  # such as b"S.#\n"


@dataclass(frozen=True, init=False, repr=False)
class Grid(Stored, Generic[CellValue]):
    """A rectangle of ints, of floats (`Grid[float]`) or of characters (`Grid[str]`).

    A cell takes one byte where it fits. If any cell is a float, all are.
    Its methods are plain Python that compiles like any other; the engines know nothing of it.

    >>> grid = Grid([[0, 1], [0, 0]])
    >>> grid[0, 1], grid.last, list(grid.neighbors(0, 0))
    (1, (1, 1), [(1, 0), (0, 1)])
    >>> maze = Grid(["S.#", "..E"])
    >>> maze[0, 2], maze.find("E")
    ('#', (1, 2))
    """

    rows: int
    cols: int
    _cells: Sequence[CellValue]  # row by row: bytes, a tuple of ints, an array or a str

    def __init__(self, rows: Iterable[Iterable[CellValue]]) -> None:
        """`rows` are all of one length. Each is numbers or `bytes`, or characters or a `str`.

        A row of characters may end in a line break, as the lines of a file do.

        Raises ValueError if they are ragged or empty, and TypeError for any other kind of cell.
        """
        if isinstance(rows, str):
            raise TypeError("a grid takes a list of rows, not one string; use text.splitlines()")
        builder = GridBuilder()
        for row in _without_line_ends(list(map(_checked_row, rows))):
            builder.append(row)
        vars(self).update(vars(builder.grid()))

    @property
    def last(self) -> tuple[int, int]:
        """The bottom right cell."""
        return self.rows - 1, self.cols - 1

    def __getitem__(self, cell: tuple[int, int]) -> CellValue:
        """The value at `(row, col)`. Raises IndexError outside; negative indexes do not wrap."""
        row, col = cell
        if not (0 <= row < self.rows and 0 <= col < self.cols):
            raise IndexError(f"{cell} is outside the {self.rows} x {self.cols} grid")
        return self._cells[row * self.cols + col]

    def __contains__(self, cell: tuple[int, int]) -> bool:
        """Whether `(row, col)` is inside."""
        row, col = cell
        return 0 <= row < self.rows and 0 <= col < self.cols

    def neighbors(self, row: int, col: int, diagonal: bool = False) -> Iterator[tuple[int, int]]:
        """The cells above, below, left and right of `(row, col)` that are inside the grid.

        With `diagonal`, the four diagonal neighbours follow, in reading order.
        """
        if row > 0:
            yield row - 1, col
        if row + 1 < self.rows:
            yield row + 1, col
        if col > 0:
            yield row, col - 1
        if col + 1 < self.cols:
            yield row, col + 1
        if diagonal:
            for down, right in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
                if 0 <= row + down < self.rows and 0 <= col + right < self.cols:
                    yield row + down, col + right

    def find(self, value: CellValue) -> tuple[int, int]:
        """The first `(row, col)` in reading order that holds `value`. Raises ValueError if none."""
        for index, cell in enumerate(self._cells):
            if cell == value:
                return divmod(index, self.cols)
        raise ValueError(f"the grid has no cell that is {value!r}")

    def find_all(self, value: CellValue) -> list[tuple[int, int]]:
        """Every `(row, col)` that holds `value`, in reading order."""
        return [divmod(index, self.cols) for index, cell in enumerate(self._cells) if cell == value]

    def __iter__(self) -> Iterator[Sequence[CellValue]]:
        """Each row: a sequence of numbers, or a `str`."""
        for start in range(0, len(self._cells), self.cols):
            yield self._cells[start : start + self.cols]

    def __hash__(self) -> int:
        return hash((self.cols, tuple(self._cells) if type(self._cells) is array else self._cells))

    def __repr__(self) -> str:
        if len(self._cells) > 100:
            return f"<Grid {self.rows} x {self.cols}>"
        return f"Grid({[row if isinstance(row, str) else list(row) for row in self]})"


class GridBuilder:
    """Collects rows in one flat buffer: an object for each row would be most of a narrow grid."""

    def __init__(self) -> None:
        self.rows = self.cols = 0
        self._numbers: Any = bytearray()
        self._text: list[str] = []

    def append(self, row: Sequence[float] | str) -> None:
        """Add a row."""
        if self.rows and len(row) != self.cols:
            raise ValueError(f"row {self.rows} has {len(row)} cells, not {self.cols}")
        self.rows, self.cols = self.rows + 1, len(row)
        if isinstance(row, str):
            self._text.append(row)
            return
        if isinstance(row, array) and not isinstance(self._numbers, array):
            self._numbers = array("d", list(self._numbers))
        try:
            self._numbers.extend(row)
        except ValueError:  # a cell does not fit in a byte
            self._numbers = [*self._numbers, *row]

    def grid(self) -> Grid[Any]:
        """The rows so far."""
        numbers = self._numbers
        if self._text and numbers:
            raise TypeError(
                "the rows of a grid are all numbers or all characters, not some of each"
            )
        if not isinstance(numbers, array):
            numbers = bytes(numbers) if isinstance(numbers, bytearray) else tuple(numbers)
        return flat_grid("".join(self._text) or numbers, self.cols)


def flat_grid(cells: Sequence[float] | str, cols: int) -> Grid[Any]:
    """The grid whose rows lie end to end in `cells`."""
    if not cells:
        raise ValueError("a grid needs at least one cell")
    grid = object.__new__(Grid)
    vars(grid).update(rows=len(cells) // cols, cols=cols, _cells=cells)
    return grid


def _without_line_ends(rows: list[Any]) -> list[Any]:
    """Also drops the blank lines at the end of a text."""
    if all(isinstance(row, str) for row in rows):
        rows = [row.rstrip("\r\n") for row in rows]
        for number, row in enumerate(rows):
            if "\n" in row or "\r" in row:
                raise ValueError(f"row {number} has a line break within it; use text.splitlines()")
        while rows and not rows[-1]:
            rows.pop()
    elif rows and all(isinstance(row, bytes) and _LINE.fullmatch(row) for row in rows[:-1] or rows):
        raise ValueError(
            "the rows are bytes that end in a line break; strip them, or if 10 and 13 are"
            " numbers here, make each row a list"
        )
    return rows


def _checked_row(row: Any) -> Sequence[float] | str:
    if isinstance(row, bytes | str):
        return row
    if getattr(getattr(row, "dtype", None), "kind", "") == "f" and row.ndim == 1:
        return array("d", row.astype("d").tobytes())  # far quicker than a NumPy scalar at a time
    cells = row.tolist() if hasattr(row, "tolist") else list(row)
    if cells and all(isinstance(cell, str) and len(cell) == 1 for cell in cells):
        return "".join(cells)
    try:
        with suppress(ValueError):  # a cell does not fit in a byte
            return bytearray(cells)
        return tuple(map(operator.index, cells))
    except TypeError:
        numbers = list(map(_as_number, cells))
        return array("d", numbers) if float in map(type, numbers) else tuple(numbers)


def _as_number(cell: Any) -> float:
    if isinstance(cell, float | Real) and not hasattr(cell, "__index__"):
        return float(cell)
    if hasattr(cell, "__index__") or getattr(cell, "dtype", None) == "bool":
        return int(cell)
    raise TypeError(f"the cells of a grid are all numbers or all single characters, not {cell!r}")
