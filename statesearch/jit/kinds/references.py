"""Objects that stay in Python, such as the nodes of a graph. Each is its number in its class."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import field, replace
from typing import Any

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.rows import Columns, Encoder
from statesearch.jit.ir.value import CHANGES_DATA, COMPARISONS, I64, Value
from statesearch.jit.kinds import classes
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.kinds.instances import Instance, NewInstance
from statesearch.jit.kinds.spans import Span


class Reference(Value):
    """Its attributes are in columns, by its number. See `binding.roster`."""

    ref: Ref = field(metadata=I64)
    cls: type

    def _own(self, t: Context, name: str | None) -> Value:
        column = t.objects.read(t.objects.constant(self.cls), "column", name)
        assert isinstance(column, Span)
        return column.get(t, self.ref)

    def by_value(self, t: Context) -> Instance:
        """A copy of all its attributes."""
        attributes = self._own(t, None)
        assert isinstance(attributes, Instance)
        return replace(attributes, cls=self.cls)

    def special(self, t: Context, name: str) -> Value | None:
        return classes.special(t, self, self.cls, name)

    def attribute(self, t: Context, name: str) -> Value:
        found = classes.attribute(t, self, self.cls, name, lambda name: self._own(t, name))
        return found or Value.attribute(self, t, name)

    def set_attribute(self, t: Context, name: str, value: Value) -> None:
        raise self.refusal(t, f"sets {name}, and so {CHANGES_DATA}")

    def truth(self, t: Context) -> Ref:
        return 1

    def hash(self, t: Context) -> Ref:
        for name in ("__eq__", "__hash__"):
            self.special(t, name)  # ties the code to them
        return self.ref if classes.is_equal_by_identity(self.cls) else self.by_value(t).hash(t)

    def identical(self, t: Context, other: Value) -> Ref | None:
        if isinstance(other, Host) and type(other.obj) is self.cls:
            other = t.storable(other)
        if isinstance(other, Reference) and other.cls is self.cls:
            return t.icmp("eq", self.ref, other.ref)
        return 0 if isinstance(other, NewInstance) else None

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        if symbol not in COMPARISONS or classes.is_equal_by_identity(self.cls):
            return None
        if symbol == "!=" and self.special(t, "__eq__"):
            return t.flag(t.negate(t.holds("==", self, other)))
        raise self.refusal(t, "compares the fields of {} that refers to others")

    def check_row(self) -> None:
        if not classes.is_equal_by_identity(self.cls):
            raise Unsupported(f"is {self.describe()} that refers to others, and has its own __eq__")

    def encode(self, obj: Any, row: Encoder) -> None:
        if type(obj) is not self.cls:
            raise TypeError(obj)
        row.word(row.roster.number(obj))

    def decode(self, columns: Columns) -> Iterator[Any]:
        roster = columns.roster
        return (roster.objects[self.cls][number] for number in columns.column())
