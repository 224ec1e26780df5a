"""Splits the text of a row into cells, and converts them to values."""

from __future__ import annotations

import re
from array import array
from collections.abc import Container, Sequence
from contextlib import suppress
from itertools import islice
from typing import TypeAlias

from statesearch.inputs.grids.errors import CUT_OFF, ParseError, excerpt
from statesearch.inputs.grids.items import TextRow
from statesearch.inputs.scalars import NUMERAL, parse_whole

CellRow: TypeAlias = Sequence[float]

_SEPARATORS = " \t\n,;|"
_NOT_A_CELL = 255
_NO_SPACES = dict.fromkeys(code for code in range(128) if chr(code).isspace())
_FIELD = re.compile(r"[^\s,;|]++")  # each number of `1, 20; 3`
_EMPTY_COLUMN = re.compile(r"\t *+\t")  # two tabs with no cell between them
_FLOAT = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")  # as in `-1.5e3`
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?![0-9]{3}$)")  # as in `1,5`, but not `1,500`
_PADDED = re.compile(r"[-+]?0[0-9]")  # as in `01` or `-007`


def fields(row: TextRow) -> Sequence[str]:
    """Split a row at its separators. One-character fields may come as one string, for speed."""
    if row.values:
        return [value.text for value in row.values]
    if row.of_characters:
        return [row.text]
    text = row.text.strip(_SEPARATORS)
    if "..." in text:
        raise ParseError(CUT_OFF, row.pos + row.text.index("..."))
    if text[:1] in ("'", '"') and text.find(text[0], 1) == len(text) - 1:
        text = text[1:-1].strip()
    separator = next((separator for separator in ";|," if separator in text), None)
    if separator is None:
        if not row.bracketed and _EMPTY_COLUMN.search(text):
            raise ParseError("a cell is empty: there are two tabs in a row", row.pos)
        parts = text.split()
    else:
        tight = text.translate(_NO_SPACES) if text.isascii() else "".join(text.split())
        if tight.count(separator) == tight[1::2].count(separator) == len(tight) // 2:
            return tight[::2]
        parts = [part.strip() for part in text.split(separator)]
        if "" in parts:
            raise ParseError(f"cell {parts.index('') + 1} of this row is empty", row.pos)
    return [_unquoted(part) for part in parts] if '"' in text or "'" in text else parts


def leading_empty_cells(row: TextRow) -> int:
    """The number of empty cells at the start of a row."""
    lead = row.text[: len(row.text) - len(row.text.lstrip(_SEPARATORS))]
    return lead.count(",") + lead.count(";")


def _unquoted(part: str) -> str:
    return part[1:-1] if len(part) > 2 and part[0] == part[-1] in "\"'" else part


class CellValues:
    """The values that a plugin allows in its grid."""

    def __init__(self, allowed: Container[int] | str | type[float] | None) -> None:
        self.floats = allowed is float
        allowed = None if isinstance(allowed, type) else allowed
        self.characters = allowed if isinstance(allowed, str) else ""
        self._allowed = frozenset(map(ord, allowed)) if isinstance(allowed, str) else allowed
        # Whether a cell may have several digits, so that "12" is not always two cells.
        self.multi_digit = not self.characters and any(map(self._allows, range(10, 1000)))
        table = bytearray([_NOT_A_CELL]) * 256
        for code in range(128) if self.characters else b"0123456789":
            value = code if self.characters else code - ord("0")
            if self._allows(value):
                table[code] = value
        self._table = bytes(table)

    def of_characters(self, text: str) -> bytes | None:
        """Convert each character of `text` to a cell; None if one is not an allowed cell."""
        cells = text.encode("ascii", "replace").translate(self._table)
        return cells if text.isascii() and _NOT_A_CELL not in cells else None

    def is_cell(self, text: str) -> bool:
        """Whether `text` is one cell."""
        return self._value(text) is not None

    def is_packed(self, row: TextRow, width: int | None = None) -> bool:
        """Whether the grid that begins with `row` has no separators, as in `0110`."""
        if self.characters and not row.values:
            return True
        parts = fields(row)
        if len(parts) != 1 or len(parts[0]) == 1:
            return False
        text = parts[0]
        if row.bracketed and not (row.values and row.values[0].is_text):
            return False
        if not self.characters and not text.isdigit() and NUMERAL.fullmatch(text):
            return False
        if not self.is_cell(text):
            return True
        if width is None and text[0] != "0":
            remedy = "put spaces between cells, or the numbers of rows and columns above them"
            raise ParseError(f"{excerpt(text)} could be one cell or {len(text)}; {remedy}", row.pos)
        return width != 1

    def split(self, row: TextRow, packed: bool) -> Sequence[str]:
        """The text of each cell."""
        if self.characters and not row.values:
            return row.text
        parts = fields(row)
        return parts[0] if packed and len(parts) == 1 else parts

    def convert(self, row: TextRow, parts: Sequence[str]) -> CellRow:
        """The value of each cell."""
        joined = parts if isinstance(parts, str) else "".join(parts)
        if len(joined) == len(parts) and all(parts) and (cells := self.of_characters(joined)):
            return cells
        if self.floats and "n" not in joined.lower():  # `float` would take nan
            with suppress(ValueError):
                return array("d", map(float, parts))
        known: dict[str, float] = {}
        for index, part in enumerate(parts):
            if part not in known:
                if (value := self._value(part)) is None:
                    cause = f"a cell is {excerpt(part)}, not {self.described()}"
                    raise ParseError(cause, self._cell_pos(row, index), exact=True)
                known[part] = value
        values = map(known.__getitem__, parts)
        return array("d", values) if self.floats else tuple(values)

    def _allows(self, value: int) -> bool:
        return self._allowed is None or value in self._allowed

    def _value(self, text: str) -> float | None:
        if self.floats:
            text = _DECIMAL_COMMA.sub(".", text)
            return float(text) if _FLOAT.fullmatch(text) else None
        if self.characters:
            return ord(text) if len(text) == 1 and text in self.characters else None
        if not self.multi_digit and _PADDED.match(text):  # 01 is two cells that lost their comma
            return None
        try:
            value = parse_whole(text)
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
        any_number = "a number" if self.floats else "a whole number"
        return any_number if allowed is None else "a value that this problem allows"

    def _cell_pos(self, row: TextRow, index: int) -> int:
        if row.values:
            return row.values[min(index, len(row.values) - 1)].pos
        if self.characters:
            return row.pos + index
        if len(parts := fields(row)) == 1:
            return row.pos + row.text.find(parts[0]) + index
        field = next(islice(_FIELD.finditer(row.text), index, None), None)
        return row.pos + (field.start() if field else 0)
