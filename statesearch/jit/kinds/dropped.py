"""A part of a state that is left out of its row, such as a parent or a trail of moves."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import field
from itertools import repeat
from typing import Any

from statesearch.jit.ir.context import Context
from statesearch.jit.ir.rows import Columns, Encoder
from statesearch.jit.ir.value import NONE, Intrinsic, Opaque, Value

# What code does to a trail to make the next one. The result is as unknown as the trail.
_COPYING, _EXTENDING = ("copy", "union"), ("append", "extend", "add")
_ABSORBED = ("__add__", "__radd__", "__iadd__", "__or__", "__ror__", "__ior__")


class Dropped(Opaque):
    """Code may pass it on, copy it and add to it. Any other use puts it back in the row.

    default: what it is read back as. Python builds a path again, so that has the real values.
    """

    default: Any = field(default=None, compare=False)

    def special(self, t: Context, name: str) -> Value | None:
        return None if name in _ABSORBED else super().special(t, name)

    def binary(self, t: Context, symbol: str, other: Value) -> Value:
        if symbol not in ("+", "|"):
            raise self.refusal(t)
        return self

    reflected = binary

    def attribute(self, t: Context, name: str) -> Value:
        if name not in _COPYING + _EXTENDING:
            raise self.refusal(t)
        return Intrinsic(lambda t, *items: self if name in _COPYING else NONE, name)

    def check_row(self) -> None:
        pass

    def faithful(self, exact: bool) -> bool:
        return False

    def encode(self, obj: Any, row: Encoder) -> None:
        pass

    def decode(self, columns: Columns) -> Iterator[Any]:
        return repeat(self.default)
