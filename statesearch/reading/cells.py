"""From the text of a row to its cells."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from itertools import islice
from typing import TypeAlias

from statesearch.reading.items import CUT_OFF, Fault, Row, shown
from statesearch.reading.numbers import is_number, whole

Line: TypeAlias = bytes | tuple[int, ...]

_EDGES = " \t\n,;|"
_NOT_A_CELL = 255
_NO_SPACES = dict.fromkeys(code for code in range(128) if chr(code).isspace())
_FIELD = re.compile(r"[^\s,;|]++")
_EMPTY_COLUMN = re.compile(r"\t *+\t")
_PADDED = re.compile(r"[-+]?0[0-9]")


def fields(row: Row) -> Sequence[str]:
    """The parts of a row. Where each is one character they may come as one string, for speed."""
    if row.values:
        return [value.text for value in row.values]
    if row.drawn:
        return [row.text]
    text = row.text.strip(_EDGES)
    if "..." in text:
        raise Fault(CUT_OFF, row.at + row.text.index("..."))
    if text[:1] in ("'", '"') and text.find(text[0], 1) == len(text) - 1:
        text = text[1:-1].strip()
    mark = next((mark for mark in ";|," if mark in text), None)
    if mark is None:
        if not row.bracketed and _EMPTY_COLUMN.search(text):
            raise Fault("a cell is empty: there are two tabs in a row", row.at)
        parts = text.split()
    else:
        tight = text.translate(_NO_SPACES) if text.isascii() else "".join(text.split())
        if tight.count(mark) == tight[1::2].count(mark) == len(tight) // 2:
            return tight[::2]
        parts = [part.strip() for part in text.split(mark)]
        if "" in parts:
            raise Fault(f"cell {parts.index('') + 1} of this row is empty", row.at)
    return [_unquoted(part) for part in parts] if '"' in text or "'" in text else parts


def margin(row: Row) -> int:
    """How many empty cells stand before a row's first."""
    lead = row.text[: len(row.text) - len(row.text.lstrip(_EDGES))]
    return lead.count(",") + lead.count(";")


def _unquoted(part: str) -> str:
    return part[1:-1] if len(part) > 2 and part[0] == part[-1] in "\"'" else part


class Cells:
    """The values that a plugin allows in its grid."""

    def __init__(self, allowed: Container[int] | str | None) -> None:
        self.characters = allowed if isinstance(allowed, str) else ""
        self._allowed = frozenset(map(ord, allowed)) if isinstance(allowed, str) else allowed
        # Whether "12" may be one cell.
        self.wide = not self.characters and any(map(self._allows, range(10, 1000)))
        table = bytearray([_NOT_A_CELL]) * 256
        for code in range(128) if self.characters else b"0123456789":
            value = code if self.characters else code - ord("0")
            if self._allows(value):
                table[code] = value
        self._table = bytes(table)

    def of_characters(self, text: str) -> bytes | None:
        """The cells of a row at one character each; None if any is not a cell."""
        line = text.encode("ascii", "replace").translate(self._table)
        return line if text.isascii() and _NOT_A_CELL not in line else None

    def is_cell(self, text: str) -> bool:
        """Whether `text` is one cell."""
        return self._value(text) is not None

    def is_packed(self, row: Row, width: int | None = None) -> bool:
        """Whether a grid that begins with `row` has nothing between its cells."""
        if self.characters and not row.values:
            return True
        parts = fields(row)
        if len(parts) != 1 or len(parts[0]) == 1:
            return False
        text = parts[0]
        if row.bracketed and not (row.values and row.values[0].is_text):
            return False
        if not self.characters and not text.isdigit() and is_number(text):
            return False
        if not self.is_cell(text):
            return True
        if width is None and text[0] != "0":
            raise Fault(
                f"{shown(text)} could be one cell or {len(text)}; put spaces between cells,"
                " or the numbers of rows and columns above them",
                row.at,
            )
        return width != 1

    def split(self, row: Row, packed: bool) -> Sequence[str]:
        """The text of each cell."""
        if self.characters and not row.values:
            return row.text
        parts = fields(row)
        return parts[0] if packed and len(parts) == 1 else parts

    def convert(self, row: Row, parts: Sequence[str]) -> Line:
        """The value of each cell."""
        joined = parts if isinstance(parts, str) else "".join(parts)
        if len(joined) == len(parts) and all(parts) and (line := self.of_characters(joined)):
            return line
        known: dict[str, int] = {}
        for index, part in enumerate(parts):
            if part not in known:
                if (value := self._value(part)) is None:
                    cause = f"a cell is {shown(part)}, not {self.described()}"
                    raise Fault(cause, self._place(row, index), exact=True)
                known[part] = value
        return tuple(map(known.__getitem__, parts))

    def _allows(self, value: int) -> bool:
        return self._allowed is None or value in self._allowed

    def _value(self, text: str) -> int | None:
        if self.characters:
            return ord(text) if len(text) == 1 and text in self.characters else None
        if not self.wide and _PADDED.match(text):  # 01 is two cells that lost their comma
            return None
        try:
            value = whole(text)
        except ValueError:
            return None
        return value if self._allows(value) else None

    def described(self) -> str:
        """The allowed values, in words."""
        allowed = self._allowed
        if self.characters:
            return f"one of {self.characters}"
        if isinstance(allowed, range) and allowed.step == 1 and allowed.stop - allowed.start > 2:
            return f"{allowed.start} to {allowed.stop - 1}"
        if isinstance(allowed, range | tuple | list | set | frozenset):
            values = [str(value) for value in sorted(islice(allowed, 11))]
            if 1 < len(values) <= 10:
                return f"{', '.join(values[:-1])} or {values[-1]}"
        return "a whole number" if allowed is None else "a value that this problem allows"

    def _place(self, row: Row, index: int) -> int:
        if row.values:
            return row.values[min(index, len(row.values) - 1)].at
        if self.characters:
            return row.at + index
        if len(parts := fields(row)) == 1:
            return row.at + row.text.find(parts[0]) + index
        field = next(islice(_FIELD.finditer(row.text), index, None), None)
        return row.at + (field.start() if field else 0)
