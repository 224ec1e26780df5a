"""A `memory.Record`: fields and arrays that Python owns, and that compiled code may change."""

from __future__ import annotations

import ctypes
from functools import cache
from typing import Any

from statesearch.jit import memory
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import BoundMethod, Value
from statesearch.jit.kinds import classes
from statesearch.jit.kinds.indexed import checked
from statesearch.jit.kinds.numbers import INT, Int, as_index
from statesearch.jit.kinds.spans import Span

_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}


class RecordArray(Span):
    """A `memory.Array`. A negative index is out of range."""

    in_arena = False

    def position(self, t: Context, index: Value, count: int = 1) -> Ref:
        """That of the first of so many items, which must all be inside."""
        first, room = as_index(t, index).ref, t.unchecked("sub", self.count.ref, count - 1)
        if not (t.checks_arrays and count):
            return first
        return checked(t, first, t.select(t.icmp("sgt", room, 0), room, 0) if count > 1 else room)

    def get_item(self, t: Context, index: Value) -> Value:
        return self.get(t, self.position(t, index))

    def set_item(self, t: Context, index: Value, value: Value) -> None:
        self.put(t, self.position(t, index), as_index(t, value))


class RecordFields(Value):
    """A record at this offset within the one that the code was given.

    A field lives in a register while the code runs, and is written back at its end.
    """

    cls: type
    offset: int

    def special(self, t: Context, name: str) -> Value | None:
        found = classes.declared(self.cls, name)
        return BoundMethod(t.objects.ours(found), self) if hasattr(found, "__code__") else None

    def truth(self, t: Context) -> Ref:
        return 1

    def attribute(self, t: Context, name: str) -> Value:
        kind = _fields_of(self.cls).get(name)
        if kind is None:
            return classes.member(t, self, self.cls, name)
        offset = self.offset + getattr(self.cls, name).offset
        if issubclass(kind, memory.Array):
            pointer, length = _load(t, offset, "ptr"), Int(_load(t, offset + 8))
            return RecordArray(pointer, length, INT, kind, _CODES[ctypes.sizeof(kind.CELL)])
        return (
            RecordFields(kind, offset) if issubclass(kind, memory.Record) else Int(_load(t, offset))
        )

    def set_attribute(self, t: Context, name: str, value: Value) -> None:
        offset = self.offset + getattr(self.cls, name).offset
        t.store_word(_cell(t, offset), 0, as_index(t, value).ref)
        t.function.at_entry.setdefault("written", {})[offset] = None


@cache
def _fields_of(cls: type) -> dict[str, Any]:
    return dict(pair for base in cls.__mro__ for pair in vars(base).get("_fields_", ()))


def _cell(t: Context, offset: int, kind: str = "i64") -> Ref:
    assert t.function is t.functions[0], "an outlined function cannot use the record"
    cells: dict[Any, Ref] = t.function.at_entry
    if ("field", offset) not in cells:
        cells["field", offset] = cell = t.stack_words(1)
        with t.filling(t.function.entry):
            t.store_word(cell, 0, t.load_word("%record", offset // 8, kind), kind)
    return cells["field", offset]


def _load(t: Context, offset: int, kind: str = "i64") -> Ref:
    return t.load_word(_cell(t, offset, kind), 0, kind)


def write_back(t: Context) -> None:
    for offset in t.function.at_entry.get("written", ()):
        t.store_word("%record", offset // 8, _load(t, offset))
