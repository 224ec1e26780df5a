"""Where a grid's rows begin and end: headers, titles, and the numbers beneath."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from statesearch.grid.grid import Grid, GridBuilder
from statesearch.inputs.grids.case import DIMENSIONS, SizeHeader, parse_size
from statesearch.inputs.grids.cells import CellValues, fields, leading_empty_cells
from statesearch.inputs.grids.errors import ParseError
from statesearch.inputs.grids.items import Item, NestedList, TextRow, Title
from statesearch.support.text import counted

_WORD = re.compile(r"[^\s,;|\[\]\"']++")  # each cell of `[0, "x", 1]`
_PROSE = re.compile(r"[^\W\d_]{2}|[^\0-\x7f]")  # two letters in a row, or anything beyond ASCII
_MISSING = re.compile(r"\b(?:nan|n/?a|null|none)\b", re.IGNORECASE)  # as in `0 NaN 1` or `N/A`
_DIMENSIONS = re.compile(DIMENSIONS)


class Lookahead:
    """The scanner's items, with one item of lookahead in `next`."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._items = iter(items)
        self.next = next(self._items, None)

    def take(self) -> Item | None:
        """Return the next item, and look ahead to the one after it."""
        taken, self.next = self.next, next(self._items, None)
        return taken


class GridRows:
    """Reads the rows of grids.

    header: the argument of `read_grids`.
    extras: how many numbers a header may hold besides the sizes.
    """

    def __init__(
        self, text: str, items: Lookahead, cells: CellValues, header: bool | None, extras: int
    ) -> None:
        self._text = text
        self._items = items
        self._cells = cells
        self._header = header
        self._extras = extras

    def header_in(self, row: TextRow) -> tuple[SizeHeader, Sequence[str]] | None:
        """If the row just taken is a header, return it and the numbers after its sizes."""
        if row.bracketed or self._header is False:
            return None
        dimensions = _DIMENSIONS.fullmatch(row.text)
        parts: Sequence[str] = dimensions.groups() if dimensions else fields(row)
        if not 2 <= len(parts) <= self._extras + 4:
            return None
        rows, cols = parse_size(parts[0]), parse_size(parts[1])
        if rows is None or cols is None:
            return None
        if not dimensions and all(map(self._cells.is_cell, parts)):
            if len(parts) > self._extras + 2 or not self._is_header(row, parts, rows, cols):
                return None
        elif len(parts) > self._extras + 2 and cols != self.width_of(self._items.next):
            return None
        return SizeHeader(rows, cols, row.pos), parts[2:]

    def _is_header(self, row: TextRow, parts: Sequence[str], rows: int, cols: int) -> bool:
        """Whether a line that could be a header or a row is a header."""
        below = self._items.next
        if not isinstance(below, TextRow):
            if self._header and not isinstance(below, NestedList):
                raise _header_or_row(row)
            return isinstance(below, NestedList)
        width = self.width_of(below)
        if width != cols and not (below.text.isdigit() and len(below.text) == cols):
            if len(fields(below)) == len(parts):
                return bool(self._header and self._cells.multi_digit)
            return bool(self._header) or width > self._extras
        # The next line fits this one as a header. Refuse if it also fits this one as a row.
        could_be_numbers = len(parts) > 2 and len(fields(below)) <= self._extras and rows == 1
        if self._header is None and (len(fields(below)) == len(parts) or could_be_numbers):
            raise _header_or_row(row)
        return True

    def width_of(self, item: Item | None) -> int:
        """How many cells an item has, if it is a row; a run of digits counts as one for each."""
        if not isinstance(item, TextRow):
            return 0
        parts = fields(item)
        if len(parts) == 1 and not item.bracketed and not self._cells.is_cell(parts[0]):
            return len(parts[0])
        return len(parts)

    def read_nested_list(self, nested: NestedList) -> Grid:
        """The grid of a nested list."""
        packed = self._cells.is_packed(nested.rows[0], width=0)
        builder = GridBuilder()
        for row in nested.rows:
            if row.bracketed and leading_empty_cells(row):
                raise ParseError("cell 1 of this row is empty", row.pos)
            self._append(builder, row, self._cells.split(row, packed))
        if nested.declared:
            SizeHeader(*nested.declared, nested.pos).check(builder.rows, builder.cols)
        return builder.grid()

    def read_with_header(self, header: SizeHeader, first: TextRow) -> Grid:
        """Read as many rows as the header says. Its sizes are not trusted to allocate memory."""
        packed = self._cells.is_packed(first, header.cols)
        builder = GridBuilder()
        row = first
        while True:
            parts = self._cells.split(row, packed)
            if len(parts) != header.cols:
                raise self._wrong_width(header, row, builder.rows, packed)
            builder.append(self._cells.convert(row, parts))
            if builder.rows == header.rows:
                return builder.grid()
            below = self._items.take()
            if isinstance(below, Title) and self._is_mistyped_row(below, header.cols, packed):
                below = TextRow(below.text, below.pos)
            if not isinstance(below, TextRow):
                raise header.mismatch(builder.rows, header.cols)
            row = below

    def _wrong_width(self, header: SizeHeader, row: TextRow, done: int, packed: bool) -> ParseError:
        width = len(self._cells.split(row, packed))
        if not done:  # where all rows agree with each other, it is the header that is wrong
            count = 1
            while isinstance(below := self._items.take(), TextRow):
                if len(self._cells.split(below, packed)) != width:
                    break
                count += 1
            if count > 1 or not isinstance(below, TextRow):
                return header.mismatch(count, width)
        said = f"the header on line {self.line_of(header.pos)} says {header.cols}"
        return ParseError(f"row {done + 1} has {counted(width, 'cell')}, but {said}", row.pos)

    def read_without_header(self, first: TextRow, title: Title | None, missing: int) -> Grid:
        """Read rows up to a blank line or the `missing` numbers. `title` is the line above."""
        packed = self._cells.is_packed(first)
        builder = GridBuilder()
        self._append(builder, first, self._cells.split(first, packed))
        width, indent = builder.cols, self._indent(first)
        if title and not first.after_gap:
            self._refuse_mistyped_row(title, width, packed)
        while isinstance(row := self._items.next, TextRow) and not row.after_gap and not row.name:
            parts = self._cells.split(row, packed)
            if first.bracketed and not row.bracketed:
                break
            if len(parts) != width and self.are_numbers(row, missing, width, packed):
                break
            if self._indent(row) != indent and not self._cells.characters:
                raise ParseError("this row does not begin in the same column as the first", row.pos)
            self._append(builder, row, parts)
            self._items.take()
        if first.bracketed and builder.rows == 1:
            cause = "this is a flat list; a grid is a list of rows, as in [[0, 1]]"
            raise ParseError(cause, first.pos)
        if isinstance(below := self._items.next, Title) and not below.after_gap:
            self._refuse_mistyped_row(below, width, packed)
            if not title or title.text.split()[0] != below.text.split()[0]:
                cause = "this line stands among the rows, but is not one"
                raise ParseError(f"{cause}; if it is a title, put a blank line above it", below.pos)
        return builder.grid()

    def are_numbers(self, row: TextRow, missing: int, width: int, packed: bool) -> bool:
        """Whether a line under plain rows holds the case's numbers, and not one more row."""
        parts = fields(row)
        if row.bracketed or len(parts) > missing:
            return False
        if len(parts) > 1:
            return len(parts) != width or not all(map(self._cells.is_cell, parts))
        text = parts[0]
        if not packed or len(text) == 1 or not self._cells.of_characters(text):
            return True
        return text[0] != "0" and row.after_gap and len(text) != width

    def line_of(self, pos: int) -> int:
        """The number of the line that holds an offset."""
        return self._text.count("\n", 0, pos) + 1

    def _indent(self, row: TextRow) -> int:
        """The empty cells at the start of a row, counting tabs that the scanner has skipped."""
        if row.bracketed or "\t" not in row.text:
            return leading_empty_cells(row)
        before = self._text[self._text.rfind("\n", 0, row.pos) + 1 : row.pos]
        return leading_empty_cells(row) + before.count("\t")

    def _append(self, builder: GridBuilder, row: TextRow, parts: Sequence[str]) -> None:
        if not parts:
            raise ParseError("a row is empty", row.pos)
        if builder.rows and len(parts) != builder.cols:
            cause = f"row {builder.rows + 1} has {counted(len(parts), 'cell')}"
            raise ParseError(f"{cause}, but row 1 has {builder.cols}", row.pos)
        builder.append(self._cells.convert(row, parts))

    def _refuse_mistyped_row(self, title: Title, width: int, packed: bool) -> None:
        if self._is_mistyped_row(title, width, packed):
            row = TextRow(title.text, title.pos)
            if len(parts := self._cells.split(row, packed)) == width:
                self._cells.convert(row, parts)
            cause = "this line could be a title or a row with a mistake"
            remedy = "if it is a title, put a blank line between it and the rows"
            raise ParseError(f"{cause}; {remedy}", row.pos)

    def _is_mistyped_row(self, title: Title, width: int, packed: bool) -> bool:
        """Whether a title looks so much like a row that it may be a row with a typo."""
        words = _WORD.findall(title.text)
        has_prose = _PROSE.search(_MISSING.sub("", title.text))
        if packed:
            # Beside words, a number that is shorter than a row is a part of the title.
            if has_prose:
                words = [w for w in words if len(w) >= (max(width, 2) if w.isdigit() else 2)]
            return any(self._count_cells(word) * 2 >= max(width, len(word)) for word in words)
        count = sum(map(self._cells.is_cell, words))
        if not has_prose:
            return count > 0 or width == len(words) == 1
        return count >= max(2, width / 2)

    def _count_cells(self, word: str) -> int:
        return sum(word.count(mark) for mark in set(word) if self._cells.is_cell(mark))


def _header_or_row(row: TextRow) -> ParseError:
    cause = "this line could be the numbers of rows and columns, or a row"
    return ParseError(f"{cause}; write the grid as a nested list, as in [[1, 1]]", row.pos)
