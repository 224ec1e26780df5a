"""Python's objects that stay outside compiled code: functions, classes, modules, the space."""

from __future__ import annotations

import enum
import inspect
from abc import ABCMeta
from collections.abc import Sequence
from types import ModuleType, UnionType
from typing import Any

from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import (
    BoundMethod,
    Items,
    Keywords,
    Value,
    with_article,
)
from statesearch.jit.kinds import classes
from statesearch.jit.library import primitives

# As `Host.read_number`: the code is tied to this very object.
FIXED = -1
# Objects of these have no special methods that are written in Python, or none that matter.
_PLAIN_TYPES = (type, ABCMeta, enum.EnumType, UnionType, type(NotImplemented))


class Host(Value):
    """Its attributes are fetched before the code runs, by Python's own `getattr`.

    read_number: that of the `Read` that fetched it; FIXED; or None if it is our own.
    """

    obj: Any
    read_number: int | None

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Host)
            and other.obj is self.obj
            and other.read_number == self.read_number
        )

    def __hash__(self) -> int:
        return id(self.obj)

    def types(self) -> Sequence[type]:
        return (type(self.obj),)

    def describe(self) -> str:
        named = callable(self.obj) or isinstance(self.obj, ModuleType)
        return (named and getattr(self.obj, "__name__", "")) or with_article(
            type(self.obj).__name__
        )

    @property
    def _stays(self) -> bool:
        obj = self.obj
        return (
            callable(obj)
            or isinstance(obj, ModuleType)
            or self.read_number is None
            or type(obj) is object
        )

    def storable(self, t: Context) -> Value:
        return self if self._stays else t.objects.read(self, "itself")

    def as_argument(self, t: Context) -> Value:
        return self

    def _as_data(self, t: Context, what: str) -> Value:
        if isinstance(self.obj, enum.EnumType):
            return t.run_library(primitives.members, self)
        if self._stays:
            raise self.refusal(t, f"{what} {{}}")
        return self.storable(t)

    def special(self, t: Context, name: str) -> Value | None:
        if inspect.isroutine(self.obj) or type(self.obj) in _PLAIN_TYPES:
            return None
        return classes.special(t, self, type(self.obj), name, tuple, type)

    def attribute(self, t: Context, name: str) -> Value:
        obj = self.obj
        if isinstance(obj, tuple) and name in ("_replace", "index", "count"):
            return self.storable(t).attribute(t, name)
        if (
            name == "_make"
            and isinstance(obj, type)
            and classes.is_generated(classes.declared(obj, name))
        ):
            return BoundMethod(t.objects.ours(primitives.made), self)
        # What a class or a module holds is most likely a constant.
        constant = isinstance(obj, type | ModuleType) or (
            name not in getattr(obj, "__dict__", ())
            and not hasattr(classes.declared(type(obj), name), "__get__")
        )
        return t.objects.read(self, "attribute", name, constant)

    def set_attribute(self, t: Context, name: str, value: Value) -> None:
        raise self.refusal(t, f"sets {name} of {{}}, which outlives the call")

    def call(self, t: Context, args: Sequence[Value], keywords: Keywords) -> Value:
        return t.call_host(self, args, keywords)

    def truth(self, t: Context) -> Ref:
        return int(bool(self.obj)) if isinstance(self.obj, tuple) else 1

    def hash(self, t: Context) -> Ref:
        return (
            0
            if self._stays and not self.special(t, "__eq__")
            else self._as_data(t, "hashes").hash(t)
        )

    def identical(self, t: Context, other: Value) -> Ref | None:
        if not isinstance(other, Host):
            return None
        if self != other:
            for each in (self, other):
                t.objects.require(each, "itself")
        return int(self.obj is other.obj)

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        is_method = inspect.ismethod(self.obj) or inspect.isbuiltin(self.obj)
        if is_method and symbol in ("==", "!=") and self != other and self.types() == other.types():
            raise self.refusal(t, "compares {} with another method")
        if isinstance(self.obj, type | UnionType) and symbol == "|":
            return t.run_library(primitives.any_class, self, other)
        by_value = isinstance(self.obj, tuple) or hasattr(self.obj, "__dataclass_fields__")
        if not by_value or isinstance(self.obj, type) or self.read_number is None:
            return None
        if isinstance(other, Host) and isinstance(other.obj, tuple):
            other = other.storable(t)
        return t.objects.read(self, "itself").binary(t, symbol, other)

    def reflected(self, t: Context, symbol: str, other: Value) -> Value | None:
        return t.operate(symbol, other, self.storable(t)) if isinstance(self.obj, tuple) else None

    def length(self, t: Context) -> Value:
        return self._as_data(t, "takes the length of").length(t)

    def items(self, t: Context) -> Items:
        return self._as_data(t, "goes over").items(t)

    def get_item(self, t: Context, index: Value) -> Value:
        if isinstance(self.obj, enum.EnumType):
            return t.get_item(t.objects.read(self, "members by name"), index)
        return self._as_data(t, "indexes").get_item(t, index)

    def get_slice(self, t: Context, bounds: Sequence[Value]) -> Value:
        return self._as_data(t, "slices").get_slice(t, bounds)

    def contains(self, t: Context, item: Value) -> Ref | None:
        if isinstance(self.obj, enum.EnumType):
            raise self.refusal(t, "searches {}")
        return None
