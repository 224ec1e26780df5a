"""Puts the items of a text together into cases."""

from __future__ import annotations

import re
from collections.abc import Iterator

from statesearch.grid.grid import Grid
from statesearch.reading.case import Case, Header, one_too_many
from statesearch.reading.cells import Cells, fields
from statesearch.reading.items import (
    CUT_OFF,
    Fault,
    Item,
    Label,
    Name,
    NoGrid,
    Row,
    Table,
    Title,
    Value,
    counted,
    shown,
)
from statesearch.reading.lines import Lines
from statesearch.reading.names import Names, Role, stem
from statesearch.reading.numbers import is_number, size
from statesearch.reading.rows import Items, Rows
from statesearch.reading.scanner import Scanner

_SIZES = (Role.ROWS, Role.COLS, Role.SIDE)


class Grammar:
    """A case is one grid and the values around it. A label, or a repeat, begins the next."""

    def __init__(
        self, text: str, names: Names, cells: Cells, header: bool | None, max_depth: int
    ) -> None:
        self._names = names
        self._cells = cells
        self._header = header
        self._items = Items(Scanner(Lines(text, names, cells), max_depth))
        self._rows = Rows(text, self._items, cells, header, len(names.wanted))
        self._done: list[tuple[Grid, Case]] = []
        self._case = Case()
        self._previous: Item | None = None
        self._title: Title | None = None
        self._promise: Label | None = None  # a label under which no grid has come yet
        self._parted = False  # whether text has come since the grid
        self._plain: Row | None = None  # the grid's first row, unless it was a nested list
        self._seen = False  # any grid
        self._grid_name = ""
        self._lone: Row | None = None  # a first grid that may be just a number in a title
        self._count: Row | None = None  # the number of cases, where the input begins with it

    def cases(self) -> Iterator[tuple[Grid, Case]]:
        """Each case, with its grid. A later fault may show that an earlier case was misread."""
        total = 0
        while item := self._items.take():
            self._accept(item)
            self._previous = item
            while self._done:
                total += 1
                yield self._done.pop()
        last = self._case
        if last.grid is None:
            self._refuse_remains(total)
        else:
            total += 1
            yield last.grid, last
        if self._count and total != (said := int(self._count.text)):
            cause = f"the first number says {counted(said, 'case')}, but the input has {total}"
            raise Fault(cause, self._count.at)

    def _accept(self, item: Item) -> None:
        if isinstance(item, Value | Row) and item.opens:
            self._close()  # or the grid above would take a number that is this one's
        match item:
            case Label():
                self._label(item)
            case Title():
                self._title, self._parted = item, True
            case Name():
                self._name(item)
            case Value():
                self._value(item)
            case Table():
                self._table(item)
            case Row(name=""):
                self._row(item)
            case Row():
                self._named_list(item)

    def _close(self) -> None:
        if self._case.grid is not None:
            self._done.append((self._case.grid, self._case))
            self._case = Case()

    def _label(self, label: Label) -> None:
        promise = self._promise
        if promise and self._seen and label.kind in ("answer", promise.kind):
            raise Fault("there is no grid under this label", promise.at)
        self._close()
        if label.kind in ("input", "case"):
            self._promise = label

    def _name(self, name: Name) -> None:
        """Give a name to what stands on the next line."""
        below, meaning = self._items.next, self._names.meaning(name.name)
        is_grid = meaning is Role.GRID
        if isinstance(below, Table | Value) and not below.name:
            below.name = name.name
        elif isinstance(below, Row) and not is_grid and len(parts := fields(below)) == 1:
            if meaning is None and self._rows.width_of(below) > 1 and self._case.grid is None:
                return
            self._items.take()
            self._value(Value(parts[0], below.at, name.name))
        elif isinstance(meaning, str):
            raise Fault(f"{name.name} has no value", name.at)
        elif self._names.is_ignored(name.name) and isinstance(below, Row):
            raise Fault(f"cannot tell where {name.name} ends", name.at)
        else:
            self._close()
            self._promise = Label("name", name.at) if is_grid else self._promise

    def _value(self, value: Value) -> None:
        meaning = self._names.meaning(value.name)
        if not value.name:
            if self._case.grid is None:
                raise Fault(f"{shown(value.text)} has no name, and no grid before it", value.at)
            self._case.bare.append(value)
        elif isinstance(meaning, str):
            if meaning in self._case.named or self._slots() <= 0:
                self._repeat(value)
            self._case.named[meaning] = value
        elif meaning is Role.GRID or stem(value.name) == self._grid_name:
            raise Fault(f"{value.name} is not written out as a list of rows", value.at)
        elif self._names.is_ignored(value.name):
            pass
        elif value.is_text and not is_number(value.text):
            if value.text.lower() in ("true", "false"):
                self._case.unknown = self._case.unknown or value
        elif meaning in _SIZES:
            if stem(value.name) in self._case.sizes:
                self._repeat(value)
            self._case.sizes[stem(value.name)] = meaning, value
        else:
            self._case.unknown = self._case.unknown or value

    def _repeat(self, value: Value) -> None:
        if self._case.grid is None:
            raise Fault(f"{value.name} is given twice for one grid", value.at)
        self._close()

    def _slots(self) -> int:
        """How many of the case's numbers are still to come."""
        return len(self._names.wanted) - len(self._case.named) - len(self._case.bare)

    def _named_list(self, row: Row) -> None:
        parts = fields(row)
        if row.name.lower() in ("size", "shape") and len(parts) == 2:
            for name, part in zip(("rows", "cols"), parts, strict=True):
                self._value(Value(part, row.at, name))
        elif self._names.is_wanted(row.name):
            raise Fault(f"{row.name} is a list, not a number", row.at)
        elif self._names.meaning(row.name) is Role.GRID:
            raise Fault(f"{row.name} is a flat list, not a list of rows as in [[0, 1]]", row.at)
        else:
            self._case.unknown = self._case.unknown or Value("", row.at, row.name)

    def _table(self, table: Table) -> None:
        meaning = self._names.meaning(table.name)
        if meaning is Role.ANSWER:
            return
        if isinstance(meaning, str):
            raise Fault(f"{table.name} is a list, not a number", table.at)
        if name := stem(table.name):
            if self._grid_name not in ("", name):
                cause = f"{table.name} is a second list of rows, beside {self._grid_name}"
                raise Fault(f"{cause}; if each is a case, give them one name", table.at)
            self._grid_name = name
        self._close()
        self._case.grid = self._rows.of_table(table)
        self._began(table)

    def _began(self, first: Row | Table) -> None:
        if self._seen and self._lone:
            raise one_too_many(self._lone.text, self._lone.at, self._names.wanted)
        self._case.at = first.at
        self._plain = first if isinstance(first, Row) else None
        self._promise, self._parted, self._seen = None, False, True

    def _row(self, row: Row) -> None:
        if row.bracketed and "\n" in row.text.strip() and not isinstance(self._items.next, Row):
            raise Fault("this is a flat list; put brackets around each row", row.at)
        case = self._case
        if case.grid is not None and not self._parted and self._are_numbers(row):
            case.bare += (Value(part, row.at) for part in fields(row))
            return
        awaits_rows = case.header and case.grid is None
        if awaits_rows and self._is_number_above_rows(row):
            case.bare.append(Value(row.text, row.at))
            return
        found = None if awaits_rows else self._rows.header_in(row)
        if not found and not awaits_rows and self._seen and not self._promise:
            self._refuse_leftover(row)
        self._close()
        case = self._case
        if found:
            case.header, numbers = found
            self._header_numbers([Value(number, row.at) for number in numbers])
        elif case.header:
            case.grid = self._rows.under(case.header, row)
            self._began(row)
        elif not self._lone_number(row):
            if not self._seen and not self._promise and self._is_lone(row):
                self._lone = row
            above = self._title if self._previous is self._title else None
            case.grid = self._rows.unheaded(row, above, self._slots())
            self._began(row)

    def _are_numbers(self, row: Row) -> bool:
        grid, first = self._case.grid, self._plain
        if grid is None or first is None:
            is_last = self._slots() > 0 and not isinstance(self._items.next, Row | Table)
            return not row.bracketed and (is_last or len(fields(row)) <= self._slots())
        packed = grid.cols > 1 and self._cells.is_packed(first, grid.cols)
        if packed and self._case.header and size(row.text) and len(row.text) != grid.cols:
            return self._slots() > 0  # the header has counted the rows, so 10 is no short one
        return self._rows.are_numbers(row, self._slots(), grid.cols, packed)

    def _is_number_above_rows(self, row: Row) -> bool:
        """Whether a line between a header and its rows is one of the case's numbers."""
        header, text = self._case.header, row.text
        if not header or row.bracketed or self._slots() <= 0 or header.cols in (1, len(text)):
            return False
        is_count = text == "0" or size(text) is not None
        return is_count and self._rows.width_of(self._items.next) == header.cols

    def _header_numbers(self, numbers: list[Value]) -> None:
        if len(numbers) > self._slots():
            takes = " ".join(["rows", "columns", *self._names.wanted])
            cause = f"the header has {len(numbers) + 2} numbers, but this problem takes: {takes}"
            if len(numbers) <= len(self._names.wanted):
                cause = "the header gives a number that has been given above"
            raise Fault(cause, numbers[0].at)
        self._case.bare += numbers

    def _lone_number(self, row: Row) -> bool:
        """Take a number that counts the cases, or the side of a square, if `row` is one."""
        number, below = size(row.text), self._items.next
        if number is None or row.bracketed or self._header is False or below is None:
            return False
        width = self._rows.width_of(below)
        if self._cells.wide:
            is_side = bool(self._header) and width == number
        else:
            is_side = width == number > 1
        is_header = isinstance(below, Row) and 2 <= len(parts := fields(below)) <= 4 and (
            all(map(size, parts[:2])) and not (is_side and all(map(self._cells.is_cell, parts)))
        )  # fmt: skip
        if is_header or isinstance(below, Table):
            if self._seen or self._count:
                return False
            self._count = row
        elif is_side:
            self._case.header = Header(number, number, row.at)
        return is_header or isinstance(below, Table) or is_side

    def _is_lone(self, row: Row) -> bool:
        """Whether the row just taken is a number by itself, as much as it is a grid of one row."""
        parts, below = fields(row), self._items.next
        if row.bracketed or len(parts) > 1 or (isinstance(below, Row) and not below.gap):
            return False
        return is_number(parts[0]) and not re.match("0[0-9]", parts[0])

    def _refuse_leftover(self, row: Row) -> None:
        """Refuse rows with no header that may well be a part of the case above, or its answer."""
        case, first = self._case, self._plain
        parts, is_lone = fields(row), self._is_lone(row)
        ends_in_value = self._previous is not first
        if case.grid is not None and first and not self._parted:
            width = self._rows.width_of(row)
            has_numbers = ends_in_value or (case.bare and case.bare[-1].at > first.at)
            if case.header and width == case.grid.cols and not (has_numbers and row.gap):
                said = f"the header on line {self._rows.line_of(case.header.at)} says"
                cause = f"{said} {counted(case.header.rows, 'row')}, and this is one more"
                raise Fault(cause, row.at)
            if not row.gap and not is_lone:
                raise Fault("this row does not fit the grid above", row.at)
            if not has_numbers and (width == case.grid.cols or not is_lone):
                cause = "a blank line or a comment stands above this row: one grid or two?"
                raise Fault(f"{cause} Take it out, or give each grid a header", row.at)
        elif case.grid is not None and not self._parted and not row.gap:
            raise one_too_many(parts[-1], row.at, self._names.wanted)
        if is_lone:
            raise one_too_many(parts[0], row.at, self._names.wanted)

    def _refuse_remains(self, total: int) -> None:
        """Refuse what is left over after the last grid, and an input with none."""
        case = self._case
        values = [*case.named.values(), *(value for _, value in case.sizes.values())]
        if case.header:
            raise Fault(f"{CUT_OFF}: there are no rows under this header", case.header.at)
        if not total:
            first = self._title or case.unknown or next(iter(values), None)
            allowed = self._cells.described()
            raise NoGrid(f"found no grid, whose cells are {allowed}", first.at if first else 0)
        if value := case.unknown or next(iter(values), None):
            raise Fault(f"{value.name} is given again, or for a grid that is not there", value.at)
        if self._promise:
            raise Fault("there is no grid under this label; is it cut off?", self._promise.at)
