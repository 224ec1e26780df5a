"""What the scanner finds in a text. `pos` is always an offset into that text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(slots=True)
class RawValue:
    """A number as it is written; or, if `is_text`, a string or an expression."""

    text: str
    pos: int
    name: str = ""
    is_text: bool = False
    starts_case: bool = False  # first in brackets that also hold a grid


@dataclass(slots=True)
class TextRow:
    """A line of numbers, or the inside of a flat list.

    values: the cells of a list that had to be read token by token; `text` is then empty.
    of_characters: whether it is a row of a character grid, such as `S.#`.
    after_gap: whether a blank line, a comment or a rule comes just before it.
    """

    text: str
    pos: int
    name: str = ""
    bracketed: bool = False
    values: Sequence[RawValue] = ()
    of_characters: bool = False
    after_gap: bool = False
    starts_case: bool = False  # first in brackets that also hold a grid


@dataclass(slots=True)
class NestedList:
    """A list of rows, with the size that its declaration gives, as in `int a[7][4]`."""

    rows: list[TextRow]
    pos: int
    name: str = ""
    declared: tuple[int, int] | None = None


@dataclass(slots=True)
class PendingName:
    """A name whose value is on the next line."""

    name: str
    pos: int


@dataclass(slots=True)
class Title:
    """A line of text that holds no data."""

    text: str
    pos: int
    after_gap: bool


@dataclass(slots=True)
class CaseLabel:
    """A line that ends a case. `kind` is "case", "input", "answer", "explanation" or "note"."""

    kind: str
    pos: int


DataItem: TypeAlias = RawValue | TextRow | NestedList
Item: TypeAlias = RawValue | TextRow | NestedList | PendingName | Title | CaseLabel
