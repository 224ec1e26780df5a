"""What the scanner finds in a text. `at` is always an offset into that text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

CUT_OFF = "the grid is cut off"


class Fault(Exception):
    """Wrong or ambiguous input. `exact` says whether the column is worth giving."""

    def __init__(self, cause: str, at: int, *, exact: bool = False) -> None:
        super().__init__(cause)
        self.cause = cause
        self.at = at
        self.exact = exact


class NoGrid(Fault):
    """The text has no grid, unless it is behind comment marks."""


@dataclass(slots=True)
class Value:
    """A number as it is written; or, if `is_text`, a string or an expression."""

    text: str
    at: int
    name: str = ""
    is_text: bool = False
    opens: bool = False  # whether it is the first in a pair of brackets that holds a grid too


@dataclass(slots=True)
class Row:
    """A line of numbers, or the inside of a flat list.

    values: the cells of a list that had to be read token by token; `text` is then empty.
    drawn: whether it is a line of a grid that is drawn with characters.
    gap: whether a blank line, or the like, stands above it.
    """

    text: str
    at: int
    name: str = ""
    bracketed: bool = False
    values: Sequence[Value] = ()
    drawn: bool = False
    gap: bool = False
    opens: bool = False  # as for a Value


@dataclass(slots=True)
class Table:
    """A list of rows, with the size that its declaration gives, as in `int a[7][4]`."""

    rows: list[Row]
    at: int
    name: str = ""
    declared: tuple[int, int] | None = None


@dataclass(slots=True)
class Name:
    """A name whose value is on the next line."""

    name: str
    at: int


@dataclass(slots=True)
class Title:
    """A line of text that holds no data."""

    text: str
    at: int
    gap: bool


@dataclass(slots=True)
class Label:
    """A line that ends a case. `kind` is "case", "input", "answer", "explanation" or "note"."""

    kind: str
    at: int


Datum: TypeAlias = Value | Row | Table
Item: TypeAlias = Value | Row | Table | Name | Title | Label


def shown(text: str) -> str:
    """A piece of the input, fit for a one-line message."""
    text = text if len(text) <= 30 else text[:27] + "..."
    return text if text.isprintable() and text.split() == [text] else repr(text)


def counted(count: int, noun: str) -> str:
    """Such as "1 row" or "2 rows"."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
