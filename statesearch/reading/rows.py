"""Where a grid's rows begin and end: headers, titles, and the numbers beneath."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from statesearch.grid.grid import Filling, Grid
from statesearch.reading.case import Header
from statesearch.reading.cells import Cells, fields, margin
from statesearch.reading.items import Fault, Item, Row, Table, Title, counted
from statesearch.reading.numbers import DIMENSIONS, size

_WORD = re.compile(r"[^\s,;|\[\]\"']++")
_PROSE = re.compile(r"[^\W\d_]{2}|[^\0-\x7f]")
_MISSING = re.compile(r"\b(?:nan|n/?a|null|none)\b", re.IGNORECASE)
_TIMES = re.compile(DIMENSIONS)


class Items:
    """The items of a text, with the next one in view."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._items = iter(items)
        self.next = next(self._items, None)

    def take(self) -> Item | None:
        """Move on by one."""
        taken, self.next = self.next, next(self._items, None)
        return taken


class Rows:
    """Reads the rows of grids.

    header: True if a line of sizes wins wherever it could also be a row; False if there is none.
    extras: how many numbers a header may hold besides the sizes.
    """

    def __init__(
        self, text: str, items: Items, cells: Cells, header: bool | None, extras: int
    ) -> None:
        self._text = text
        self._items = items
        self._cells = cells
        self._header = header
        self._extras = extras

    def header_in(self, row: Row) -> tuple[Header, Sequence[str]] | None:
        """The header and its further numbers, if that is what the row just taken is."""
        if row.bracketed or self._header is False:
            return None
        times = _TIMES.fullmatch(row.text)
        parts: Sequence[str] = times.groups() if times else fields(row)
        if not 2 <= len(parts) <= self._extras + 4:
            return None
        rows, cols = size(parts[0]), size(parts[1])
        if rows is None or cols is None:
            return None
        if not times and all(map(self._cells.is_cell, parts)):
            if len(parts) > self._extras + 2 or not self._heads(row, parts, rows, cols):
                return None
        elif len(parts) > self._extras + 2 and cols != self.width_of(self._items.next):
            return None
        return Header(rows, cols, row.at), parts[2:]

    def _heads(self, row: Row, parts: Sequence[str], rows: int, cols: int) -> bool:
        """Whether a line that could be a header or a row is a header."""
        below = self._items.next
        if not isinstance(below, Row):
            if self._header and not isinstance(below, Table):
                raise _header_or_row(row)
            return isinstance(below, Table)
        width = self.width_of(below)
        if width != cols and not (below.text.isdigit() and len(below.text) == cols):
            is_alike = len(fields(below)) == len(parts)
            if is_alike:
                return bool(self._header and self._cells.wide)
            return bool(self._header) or width > self._extras
        # What is below fits the header. It may fit the row too, as a second row or as numbers.
        could_be_numbers = len(parts) > 2 and len(fields(below)) <= self._extras and rows == 1
        if self._header is None and (len(fields(below)) == len(parts) or could_be_numbers):
            raise _header_or_row(row)
        return True

    def width_of(self, item: Item | None) -> int:
        """How many cells an item has, if it is a row; a run of digits counts as one for each."""
        if not isinstance(item, Row):
            return 0
        parts = fields(item)
        if len(parts) == 1 and not item.bracketed and not self._cells.is_cell(parts[0]):
            return len(parts[0])
        return len(parts)

    def of_table(self, table: Table) -> Grid:
        """The grid of a nested list."""
        packed = self._cells.is_packed(table.rows[0], width=0)
        lines = Filling()
        for row in table.rows:
            if row.bracketed and margin(row):
                raise Fault("cell 1 of this row is empty", row.at)
            self._append(lines, row, self._cells.split(row, packed))
        if table.declared:
            Header(*table.declared, table.at).check(lines.rows, lines.cols)
        return lines.grid()

    def under(self, header: Header, first: Row) -> Grid:
        """As many rows as the header says. Nothing is set aside for them beforehand."""
        packed = self._cells.is_packed(first, header.cols)
        lines = Filling()
        row = first
        while True:
            parts = self._cells.split(row, packed)
            if len(parts) != header.cols:
                raise self._wrong_width(header, row, lines.rows, len(parts), packed)
            lines.append(self._cells.convert(row, parts))
            if lines.rows == header.rows:
                return lines.grid()
            below = self._items.take()
            if isinstance(below, Title) and self._is_spoilt_row(below, header.cols, packed):
                below = Row(below.text, below.at)
            if not isinstance(below, Row):
                raise header.mismatch(lines.rows, header.cols)
            row = below

    def _wrong_width(self, header: Header, row: Row, done: int, width: int, packed: bool) -> Fault:
        if not done:  # where all rows agree with each other, it is the header that is wrong
            count = 1
            while isinstance(below := self._items.take(), Row):
                if len(self._cells.split(below, packed)) != width:
                    break
                count += 1
            if count > 1 or not isinstance(below, Row):
                return header.mismatch(count, width)
        said = f"the header on line {self.line_of(header.at)} says {header.cols}"
        return Fault(f"row {done + 1} has {counted(width, 'cell')}, but {said}", row.at)

    def unheaded(self, first: Row, title: Title | None, slots: int) -> Grid:
        """The rows down to a blank line or to `slots` numbers. `title` is the text above them."""
        packed = self._cells.is_packed(first)
        lines = Filling()
        self._append(lines, first, self._cells.split(first, packed))
        width, indent = lines.cols, self._margin(first)
        if title and not first.gap:
            self._refuse_spoilt_row(title, width, packed)
        while isinstance(row := self._items.next, Row) and not row.gap and not row.name:
            parts = self._cells.split(row, packed)
            if first.bracketed and not row.bracketed:
                break
            if len(parts) != width and self.are_numbers(row, slots, width, packed):
                break
            if self._margin(row) != indent and not self._cells.characters:
                raise Fault("this row does not begin in the same column as the first", row.at)
            self._append(lines, row, parts)
            self._items.take()
        if first.bracketed and lines.rows == 1:
            raise Fault("this is a flat list; a grid is a list of rows, as in [[0, 1]]", first.at)
        if isinstance(below := self._items.next, Title) and not below.gap:
            self._refuse_spoilt_row(below, width, packed)
            if not title or title.text.split()[0] != below.text.split()[0]:
                cause = "this line stands among the rows, but is not one"
                raise Fault(f"{cause}; if it is a title, put a blank line above it", below.at)
        return lines.grid()

    def are_numbers(self, row: Row, slots: int, width: int, packed: bool) -> bool:
        """Whether a line under plain rows holds the case's numbers, and not one more row."""
        parts = fields(row)
        if row.bracketed or len(parts) > slots:
            return False
        if len(parts) > 1:
            return len(parts) != width or not all(map(self._cells.is_cell, parts))
        text = parts[0]
        if not packed or len(text) == 1 or not self._cells.of_characters(text):
            return True
        return text[0] != "0" and row.gap and len(text) != width

    def line_of(self, at: int) -> int:
        """The number of the line that holds an offset."""
        return self._text.count("\n", 0, at) + 1

    def _margin(self, row: Row) -> int:
        """The empty cells before a row. Where tabs part the cells, the scanner has passed those."""
        if row.bracketed or "\t" not in row.text:
            return margin(row)
        before = self._text[self._text.rfind("\n", 0, row.at) + 1 : row.at]
        return margin(row) + before.count("\t")

    def _append(self, lines: Filling, row: Row, parts: Sequence[str]) -> None:
        if not parts:
            raise Fault("a row is empty", row.at)
        if lines.rows and len(parts) != lines.cols:
            cause = f"row {lines.rows + 1} has {counted(len(parts), 'cell')}"
            raise Fault(f"{cause}, but row 1 has {lines.cols}", row.at)
        lines.append(self._cells.convert(row, parts))

    def _refuse_spoilt_row(self, title: Title, width: int, packed: bool) -> None:
        if self._is_spoilt_row(title, width, packed):
            row = Row(title.text, title.at)
            if len(parts := self._cells.split(row, packed)) == width:
                self._cells.convert(row, parts)
            cause = "this line could be a title or a row with a mistake"
            raise Fault(f"{cause}; if it is a title, part it from the rows by a blank line", row.at)

    def _is_spoilt_row(self, title: Title, width: int, packed: bool) -> bool:
        """Whether a line that is not a row is too like one to be passed over as a title."""
        words = _WORD.findall(title.text)
        has_prose = _PROSE.search(_MISSING.sub("", title.text))
        if packed:
            # Beside words, a number that is shorter than a row is a part of the title.
            runs = (
                word
                for word in words
                if not has_prose or len(word) >= (max(width, 2) if word.isdigit() else 2)
            )
            return any(self._cell_share(run) * 2 >= max(width, len(run)) for run in runs)
        count = sum(map(self._cells.is_cell, words))
        if not has_prose:
            return count > 0 or width == len(words) == 1
        return count >= max(2, width / 2)

    def _cell_share(self, word: str) -> int:
        return sum(word.count(mark) for mark in set(word) if self._cells.is_cell(mark))


def _header_or_row(row: Row) -> Fault:
    cause = "this line could be the numbers of rows and columns, or a row"
    return Fault(f"{cause}; write the grid as a nested list, as in [[1, 1]]", row.at)
