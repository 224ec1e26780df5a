"""Groups the scanner's items into cases."""

from __future__ import annotations

import re
from collections.abc import Iterator

from statesearch.grid.grid import Grid
from statesearch.inputs.grids.case import ParsedCase, SizeHeader, one_too_many, parse_size
from statesearch.inputs.grids.cells import CellValues, fields
from statesearch.inputs.grids.errors import CUT_OFF, NoGridError, ParseError, excerpt
from statesearch.inputs.grids.items import (
    CaseLabel,
    Item,
    NestedList,
    PendingName,
    RawValue,
    TextRow,
    Title,
)
from statesearch.inputs.grids.lines import LineCursor
from statesearch.inputs.grids.names import SIZE_ROLES, Role, Vocabulary, stem
from statesearch.inputs.grids.rows import GridRows, Lookahead
from statesearch.inputs.grids.scanner import Scanner
from statesearch.inputs.scalars import NUMERAL
from statesearch.support.text import counted


class Grammar:
    """A case is a grid and the values around it. A label or a repeated name starts the next."""

    def __init__(
        self, text: str, names: Vocabulary, cells: CellValues, header: bool | None, max_depth: int
    ) -> None:
        self._names = names
        self._cells = cells
        self._header = header
        self._items = Lookahead(Scanner(LineCursor(text, names, cells), max_depth))
        self._rows = GridRows(text, self._items, cells, header, len(names.wanted))
        self._finished: list[tuple[Grid, ParsedCase]] = []
        self._case = ParsedCase()
        self._previous: Item | None = None
        self._title: Title | None = None
        self._open_label: CaseLabel | None = None  # a label that has no grid under it yet
        self._title_after_grid = False
        self._first_row: TextRow | None = None  # of the latest grid; None for a nested list
        self._seen_grid = False
        self._grid_name = ""
        self._number_grid: TextRow | None = None  # a first grid that is a single number
        self._case_count: TextRow | None = None  # if the input begins with it

    def cases(self) -> Iterator[tuple[Grid, ParsedCase]]:
        """Yield each grid with its case. A later error may mean that an earlier one was misread."""
        total = 0
        while item := self._items.take():
            self._take(item)
            self._previous = item
            while self._finished:
                total += 1
                yield self._finished.pop()
        last = self._case
        if last.grid is None:
            self._refuse_unfinished_case(total)
        else:
            total += 1
            yield last.grid, last
        if self._case_count and total != (said := int(self._case_count.text)):
            cause = f"the first number says {counted(said, 'case')}, but the input has {total}"
            raise ParseError(cause, self._case_count.pos)

    def _take(self, item: Item) -> None:
        if isinstance(item, RawValue | TextRow) and item.starts_case:
            self._end_case()  # so that the previous grid does not take this case's number
        match item:
            case CaseLabel():
                self._take_label(item)
            case Title():
                self._title, self._title_after_grid = item, True
            case PendingName():
                self._take_name(item)
            case RawValue():
                self._take_value(item)
            case NestedList():
                self._take_nested_list(item)
            case TextRow(name=""):
                self._take_row(item)
            case TextRow():
                self._take_named_list(item)

    def _end_case(self) -> None:
        if self._case.grid is not None:
            self._finished.append((self._case.grid, self._case))
            self._case = ParsedCase()

    def _take_label(self, label: CaseLabel) -> None:
        earlier = self._open_label
        if earlier and self._seen_grid and label.kind in ("answer", earlier.kind):
            raise ParseError("there is no grid under this label", earlier.pos)
        self._end_case()
        if label.kind in ("input", "case"):
            self._open_label = label

    def _take_name(self, name: PendingName) -> None:
        """Attach a name to the value on the next line."""
        below, meaning = self._items.next, self._names.meaning(name.name)
        is_grid = meaning is Role.GRID
        if isinstance(below, NestedList | RawValue) and not below.name:
            below.name = name.name
        elif isinstance(below, TextRow) and not is_grid and len(parts := fields(below)) == 1:
            if meaning is None and self._rows.width_of(below) > 1 and self._case.grid is None:
                return
            self._items.take()
            self._take_value(RawValue(parts[0], below.pos, name.name))
        elif isinstance(meaning, str):
            raise ParseError(f"{name.name} has no value", name.pos)
        elif self._names.is_ignored(name.name) and isinstance(below, TextRow):
            raise ParseError(f"cannot tell where {name.name} ends", name.pos)
        else:
            self._end_case()
            self._open_label = CaseLabel("name", name.pos) if is_grid else self._open_label

    def _take_value(self, value: RawValue) -> None:
        meaning = self._names.meaning(value.name)
        if not value.name:
            if self._case.grid is None:
                cause = f"{excerpt(value.text)} has no name, and no grid before it"
                raise ParseError(cause, value.pos)
            self._case.bare.append(value)
        elif isinstance(meaning, str):
            if meaning in self._case.named or self._missing() <= 0:
                self._start_next_case(value)
            self._case.named[meaning] = value
        elif meaning is Role.GRID or stem(value.name) == self._grid_name:
            raise ParseError(f"{value.name} is not written out as a list of rows", value.pos)
        elif self._names.is_ignored(value.name):
            return
        elif value.is_text and not NUMERAL.fullmatch(value.text):
            if value.text.lower() in ("true", "false"):
                self._case.unknown = self._case.unknown or value
        elif meaning in SIZE_ROLES:
            if stem(value.name) in self._case.sizes:
                self._start_next_case(value)
            self._case.sizes[stem(value.name)] = meaning, value
        else:
            self._case.unknown = self._case.unknown or value

    def _start_next_case(self, value: RawValue) -> None:
        """A name that comes a second time starts the next case."""
        if self._case.grid is None:
            raise ParseError(f"{value.name} is given twice for one grid", value.pos)
        self._end_case()

    def _missing(self) -> int:
        """How many of the case's numbers are still to come."""
        return len(self._names.wanted) - len(self._case.named) - len(self._case.bare)

    def _take_named_list(self, row: TextRow) -> None:
        parts = fields(row)
        if row.name.lower() in ("size", "shape") and len(parts) == 2:
            for name, part in zip(("rows", "cols"), parts, strict=True):
                self._take_value(RawValue(part, row.pos, name))
        elif self._names.is_wanted(row.name):
            raise ParseError(f"{row.name} is a list, not a number", row.pos)
        elif self._names.meaning(row.name) is Role.GRID:
            cause = f"{row.name} is a flat list, not a list of rows as in [[0, 1]]"
            raise ParseError(cause, row.pos)
        else:
            self._case.unknown = self._case.unknown or RawValue("", row.pos, row.name)

    def _take_nested_list(self, nested: NestedList) -> None:
        meaning = self._names.meaning(nested.name)
        if meaning is Role.ANSWER:
            return
        if isinstance(meaning, str):
            raise ParseError(f"{nested.name} is a list, not a number", nested.pos)
        if name := stem(nested.name):
            if self._grid_name not in ("", name):
                cause = f"{nested.name} is a second list of rows, beside {self._grid_name}"
                raise ParseError(f"{cause}; if each is a case, give them one name", nested.pos)
            self._grid_name = name
        self._end_case()
        self._case.grid = self._rows.read_nested_list(nested)
        self._note_grid(nested)

    def _note_grid(self, first: TextRow | NestedList) -> None:
        if self._seen_grid and self._number_grid:
            raise one_too_many(self._number_grid.text, self._number_grid.pos, self._names.wanted)
        self._case.pos = first.pos
        self._first_row = first if isinstance(first, TextRow) else None
        self._open_label, self._title_after_grid, self._seen_grid = None, False, True

    def _take_row(self, row: TextRow) -> None:
        if row.bracketed and "\n" in row.text.strip() and not isinstance(self._items.next, TextRow):
            raise ParseError("this is a flat list; put brackets around each row", row.pos)
        case = self._case
        if case.grid is not None and not self._title_after_grid and self._are_numbers(row):
            case.bare += (RawValue(part, row.pos) for part in fields(row))
            return
        awaits_rows = case.header and case.grid is None
        if awaits_rows and self._is_number_above_rows(row):
            case.bare.append(RawValue(row.text, row.pos))
            return
        found = None if awaits_rows else self._rows.header_in(row)
        if not found and not awaits_rows and self._seen_grid and not self._open_label:
            self._refuse_ambiguous_row(row)
        self._end_case()
        case = self._case
        if found:
            case.header, numbers = found
            self._take_header_numbers([RawValue(number, row.pos) for number in numbers])
        elif case.header:
            case.grid = self._rows.read_with_header(case.header, row)
            self._note_grid(row)
        elif not self._take_count_or_side(row):
            if not self._seen_grid and not self._open_label and self._is_single_number(row):
                self._number_grid = row
            above = self._title if self._previous is self._title else None
            case.grid = self._rows.read_without_header(row, above, self._missing())
            self._note_grid(row)

    def _are_numbers(self, row: TextRow) -> bool:
        grid, first = self._case.grid, self._first_row
        if grid is None or first is None:
            is_last = self._missing() > 0 and not isinstance(self._items.next, TextRow | NestedList)
            return not row.bracketed and (is_last or len(fields(row)) <= self._missing())
        packed = grid.cols > 1 and self._cells.is_packed(first, grid.cols)
        if packed and self._case.header and parse_size(row.text) and len(row.text) != grid.cols:
            return self._missing() > 0  # all the header's rows are read, so this is no row
        return self._rows.are_numbers(row, self._missing(), grid.cols, packed)

    def _is_number_above_rows(self, row: TextRow) -> bool:
        """Whether a line between a header and its rows is one of the case's numbers."""
        header, text = self._case.header, row.text
        if not header or row.bracketed or self._missing() <= 0 or header.cols in (1, len(text)):
            return False
        is_count = text == "0" or parse_size(text) is not None
        return is_count and self._rows.width_of(self._items.next) == header.cols

    def _take_header_numbers(self, numbers: list[RawValue]) -> None:
        if len(numbers) > self._missing():
            takes = " ".join(["rows", "columns", *self._names.wanted])
            cause = f"the header has {len(numbers) + 2} numbers, but this problem takes: {takes}"
            if len(numbers) <= len(self._names.wanted):
                cause = "the header gives a number that has been given above"
            raise ParseError(cause, numbers[0].pos)
        self._case.bare += numbers

    def _take_count_or_side(self, row: TextRow) -> bool:
        """Take `row` as the number of cases, or the side of a square grid, if it is either."""
        number, below = parse_size(row.text), self._items.next
        if number is None or row.bracketed or self._header is False or below is None:
            return False
        width = self._rows.width_of(below)
        if self._cells.multi_digit and not self._cells.floats:
            is_side = bool(self._header) and width == number
        else:
            is_side = width == number > 1
        parts = fields(below) if isinstance(below, TextRow) else ()
        is_square_row = is_side and all(map(self._cells.is_cell, parts))
        is_header = 2 <= len(parts) <= 4 and all(map(parse_size, parts[:2])) and not is_square_row
        if is_header or isinstance(below, NestedList):
            if self._seen_grid or self._case_count:
                return False
            self._case_count = row
            return True
        if is_side:
            self._case.header = SizeHeader(number, number, row.pos)
        return is_side

    def _is_single_number(self, row: TextRow) -> bool:
        """Whether the row just taken could be a single number as well as a grid of one row."""
        parts, below = fields(row), self._items.next
        if row.bracketed or len(parts) > 1 or (isinstance(below, TextRow) and not below.after_gap):
            return False
        # With a leading 0, as in 01, it is a row of two cells.
        return bool(NUMERAL.fullmatch(parts[0])) and not re.match("0[0-9]", parts[0])

    def _refuse_ambiguous_row(self, row: TextRow) -> None:
        """Refuse a row with no header that could belong to the previous case, or be its answer."""
        case, first = self._case, self._first_row
        parts, is_single = fields(row), self._is_single_number(row)
        ends_in_value = self._previous is not first
        if case.grid is not None and first and not self._title_after_grid:
            width = self._rows.width_of(row)
            has_numbers = ends_in_value or (case.bare and case.bare[-1].pos > first.pos)
            if case.header and width == case.grid.cols and not (has_numbers and row.after_gap):
                said = f"the header on line {self._rows.line_of(case.header.pos)} says"
                cause = f"{said} {counted(case.header.rows, 'row')}, and this is one more"
                raise ParseError(cause, row.pos)
            if not row.after_gap and not is_single:
                raise ParseError("this row does not fit the grid above", row.pos)
            if not has_numbers and (width == case.grid.cols or not is_single):
                cause = "a blank line or a comment stands above this row: one grid or two?"
                raise ParseError(f"{cause} Take it out, or give each grid a header", row.pos)
        elif case.grid is not None and not self._title_after_grid and not row.after_gap:
            raise one_too_many(parts[-1], row.pos, self._names.wanted)
        if is_single:
            raise one_too_many(parts[0], row.pos, self._names.wanted)

    def _refuse_unfinished_case(self, total: int) -> None:
        """Refuse what is left over after the last grid, and an input with none."""
        case = self._case
        values = [*case.named.values(), *(value for _, value in case.sizes.values())]
        if case.header:
            raise ParseError(f"{CUT_OFF}: there are no rows under this header", case.header.pos)
        if not total:
            first = self._title or case.unknown or next(iter(values), None)
            cause = f"found no grid, whose cells are {self._cells.described()}"
            raise NoGridError(cause, first.pos if first else 0)
        if value := case.unknown or next(iter(values), None):
            cause = f"{value.name} is given again, or for a grid that is not there"
            raise ParseError(cause, value.pos)
        if self._open_label:
            cause = "there is no grid under this label; is it cut off?"
            raise ParseError(cause, self._open_label.pos)
