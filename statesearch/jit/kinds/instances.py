"""Instances of users' classes, dataclasses above all, as the values of their attributes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import field, replace
from itertools import repeat
from types import FunctionType, MemberDescriptorType
from typing import Any

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.rows import Columns, Encoder
from statesearch.jit.ir.value import CHILD, COMPARISONS, UNSET, Needed, Value
from statesearch.jit.kinds import classes
from statesearch.jit.kinds.dropped import Dropped
from statesearch.jit.kinds.equality import compared_names, names_in_eq
from statesearch.jit.kinds.iteration import Stream
from statesearch.jit.kinds.lists import List
from statesearch.jit.kinds.spans import Span
from statesearch.jit.kinds.tables import Table
from statesearch.jit.kinds.tuples import Tuple, check_fields, compare_all, hash_of_all, narrowed
from statesearch.jit.temporarily import temporarily


class Instance(Value):
    """An instance that no longer changes. An attribute that only some have may be UNSET."""

    cls: type
    names: tuple[str, ...] = ()
    fields: tuple[Value, ...] = field(default=(), metadata=CHILD)

    def own(self, name: str) -> Value:
        return self.fields[self.names.index(name)] if name in self.names else UNSET

    def with_own(self, name: str, value: Value) -> Instance:
        held = dict(zip(self.names, self.fields, strict=True)) | {name: value}
        return Instance(self.cls, tuple(held), tuple(held.values()))

    def special(self, t: Context, name: str) -> Value | None:
        return classes.special(t, self, self.cls, name)

    def attribute(self, t: Context, name: str) -> Value:
        if name == "__dict__" and not hasattr(self.cls, "__slots__"):
            return Attributes(self.names, self.fields)
        found = classes.attribute(t, self, self.cls, name, self.own)
        return found or Value.attribute(self, t, name)

    def set_attribute(self, t: Context, name: str, value: Value) -> None:
        raise self.refusal(t, f"sets {name} of {{}} that is data, a state, or held elsewhere too")

    def truth(self, t: Context) -> Ref:
        return 1

    def hash(self, t: Context) -> Ref:
        for name in ("__eq__", "__hash__"):
            self.special(t, name)  # ties the code to them
        names = compared_names(self.cls)
        if names is not None:
            return hash_of_all(t, [_hashed_part(t, t.attribute(self, name)) for name in names])
        if not (method := self.special(t, "__hash__")):
            raise self.refusal(t, "uses {} as a key, which has no __hash__ of its own")
        with temporarily(t, is_hashing=True):
            return t.hash(t.call(method))

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        """The comparisons that dataclasses write, and the `!=` that `object` has."""
        if symbol == "!=" and (equal := self.special(t, "__eq__")):
            missing = t.objects.ours(NotImplemented)
            negate = lambda each: each if each == missing else t.flag(t.negate(t.truth(each)))  # noqa: E731
            return t.call(equal, other).split(t, negate)
        name = "__eq__" if symbol == "!=" else f"__{COMPARISONS.get(symbol)}__"
        fields = classes.generated_fields(self.cls, name)
        if fields is None or other.types() != (self.cls,):
            return None
        ours, theirs = (
            [t.attribute(x, f.name) for f in fields if f.compare] for x in (self, other)
        )
        # Ask for all the fields that were left out at once, since each request costs a pass.
        if left_out := [x.deferred for x in (*ours, *theirs) if isinstance(x, Dropped)]:
            raise Needed(frozenset().union(*left_out))
        return compare_all(t, symbol, ours, theirs)

    def check_row(self) -> None:
        if not isinstance(classes.declared(self.cls, "__hash__"), FunctionType):
            raise Unsupported(
                f"is {self.describe()}, which has no __eq__ and __hash__;"
                " use a frozen dataclass or a NamedTuple"
            )
        for name in self.names:
            found = classes.declared(self.cls, name)
            if hasattr(type(found), "__set__") and not isinstance(found, MemberDescriptorType):
                raise Unsupported(f"is {self.describe()}, whose field {name} is a descriptor")
        check_fields(zip(self.names, map(_as_stored, self.fields), strict=True))

    def is_canonical(self) -> bool:
        kept = {name for name in self.names if not isinstance(self.own(name), Dropped)}
        return kept == set(compared_names(self.cls) or [None])

    def assuming(self, t: Context, shape: Value, assume: Callable[[Ref], bool]) -> Value:
        like = shape if isinstance(shape, Instance) and shape.cls is self.cls else self
        pairs = zip(self.names, self.fields, strict=True)
        fields = [narrowed(t, own, like.own(name), assume) for name, own in pairs]
        return replace(self, fields=tuple([_settled(t, each) for each in fields]))

    def encode(self, obj: Any, row: Encoder) -> None:
        if type(obj) is not self.cls:
            raise TypeError(obj)
        for name, shape in zip(self.names, self.fields, strict=True):
            shape.encode(getattr(obj, name), row)

    def decode(self, columns: Columns) -> Iterator[Any]:
        fields = [item.decode(columns) for item in self.fields]
        return map(self._restore, zip(*fields, strict=False) if fields else repeat(()))

    def _restore(self, values: tuple[Any, ...]) -> object:
        """As pickle does, without `__init__` or `__post_init__`, which have run already."""
        obj: object = object.__new__(self.cls)
        for name, value in zip(self.names, values, strict=True):
            object.__setattr__(obj, name, value)
        return obj


class Attributes(Value):
    """An instance's `__dict__`, to be compared or gone over."""

    names: tuple[str, ...]
    fields: tuple[Value, ...] = field(metadata=CHILD)

    def describe(self) -> str:
        return "a __dict__"

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        is_alike = isinstance(other, Attributes) and other.names == self.names
        if symbol not in ("==", "!=") or not is_alike:
            raise self.refusal(t, f"applies {symbol} to {{}}")
        return compare_all(t, symbol, list(self.children()), list(other.children()))

    def py_values(self, t: Context) -> Value:
        return Stream.of(t, t.items(Tuple(self.fields)))

    def py_items(self, t: Context) -> Value:
        pairs = zip(map(t.objects.constant, self.names), self.fields, strict=True)
        return Stream.of(t, t.items(Tuple(tuple(map(Tuple, pairs)))))


def _settled(t: Context, value: Value) -> Value:
    """A list or a set in a state does not change any more."""
    return value.copied(t) if any(isinstance(part, List) for part in value.parts()) else value


def _hashed_part(t: Context, value: Value) -> Value:
    """An attribute of a hashable instance. It may have an `__eq__` and no `__hash__` itself."""
    if isinstance(value, Instance) and classes.look_up(t, value.cls, "__hash__") is None:
        value.special(t, "__eq__")  # ties the code to it
        if (names := names_in_eq(value.cls)) is not None:
            return Tuple(tuple([_hashed_part(t, t.attribute(value, name)) for name in names]))
    return _as_hashed(_settled(t, value))


def _as_hashed(value: Value) -> Value:
    """A class with a `__hash__` of its own may hold lists and sets, as if they were frozen."""
    if isinstance(value, Span) and value.cls is list:
        return replace(value, item=_as_hashed(value.item), cls=tuple)
    if set in value.types() and isinstance(value, Table):
        return replace(value, cls=frozenset)
    return value


def _as_stored(shape: Value) -> Value:
    """A shape that is as fit for a row. Within an instance, a value need not be hashable."""
    if isinstance(shape, Table) and shape.cls is dict:
        return _as_stored(shape.entries)
    if isinstance(shape, Span) and shape.cls is not str:
        return replace(shape, item=_as_stored(shape.item), cls=tuple)
    if isinstance(shape, Instance):
        return Tuple(tuple(map(_as_stored, shape.fields)))
    return _as_hashed(shape) if isinstance(shape, Table) else shape.map_children(_as_stored)


class NewInstance(Value):
    """A new instance, which may change until it is put somewhere. The variable `site` holds it.

    loops: how many loops were open when it was made.
    """

    site: int
    cls: type
    loops: int
    is_changeable = True

    @classmethod
    def of(cls, t: Context, instance: Instance) -> NewInstance:
        site = t.site("instance")
        t.variables[site] = instance
        return cls(site, instance.cls, len(t.loops))

    def now(self, t: Context) -> Instance:
        t.effects.reads.append(self.site)
        instance = t.variables.get(self.site)
        if not isinstance(instance, Instance):
            raise self.refusal(t, "uses {} that is still being changed, in another function")
        return instance

    def storable(self, t: Context) -> Value:
        """Its attributes are copied, so a later change would not show through the copy."""
        for loop in t.loops[self.loops : self.loops + 1]:
            if self.site in t.effects.writes[loop.writes :]:
                raise self._shared(t)
        t.effects.reads.append(("shared", self.site))
        return self.now(t).storable(t)

    def _shared(self, t: Context) -> Exception:
        return self.refusal(t, "changes {} that is held elsewhere too; change a copy instead")

    def special(self, t: Context, name: str) -> Value | None:
        return classes.special(t, self, self.cls, name)

    def attribute(self, t: Context, name: str) -> Value:
        if name == "__dict__":
            return self.now(t).attribute(t, name)
        found = classes.attribute(t, self, self.cls, name, self.now(t).own)
        return found or Value.attribute(self, t, name)

    def set_attribute(self, t: Context, name: str, value: Value) -> None:
        hook = classes.look_up(t, self.cls, "__setattr__")
        if classes.is_generated(hook):
            raise t.fail(f"sets {name} of a frozen dataclass")
        if method := self.special(t, "__setattr__"):
            t.call(method, t.objects.constant(name), value)
        else:
            self.set_plainly(t, name, value)

    def set_plainly(self, t: Context, name: str, value: Value) -> None:
        """`object.__setattr__`."""
        found = classes.look_up(t, self.cls, name)
        if type(found) is property and found.fset:
            t.call(t.objects.constant(found.fset), self, value)
            return
        is_slot = isinstance(found, MemberDescriptorType) and found.__name__ == name
        if not is_slot and (hasattr(type(found), "__set__") or not self.cls.__dictoffset__):
            raise self.refusal(t, f"sets {name} of {{}}, which is no plain attribute")
        if ("shared", self.site) in t.effects.reads:
            raise self._shared(t)
        t.effects.writes.append(self.site)
        t.variables[self.site] = self.now(t).with_own(name, t.storable(value))

    def truth(self, t: Context) -> Ref:
        return 1

    def hash(self, t: Context) -> Ref:
        return self.now(t).hash(t)

    def identical(self, t: Context, other: Value) -> Ref | None:
        return int(other == self) if isinstance(other, NewInstance) else None

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        return self.now(t).binary(t, symbol, other)
