"""Tuples and NamedTuples of a known length. Each item has registers of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import field, replace
from functools import partial
from itertools import repeat
from typing import Any

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.arithmetic import mix
from statesearch.jit.ir.builder import Ref, is_constant
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.packed import PackedInts
from statesearch.jit.ir.rows import Columns, Encoder
from statesearch.jit.ir.value import (
    CHILD,
    COMPARISONS,
    NONE,
    UNSET,
    BoundMethod,
    Value,
    View,
    ref_of,
    with_article,
)
from statesearch.jit.kinds import classes, iteration
from statesearch.jit.kinds.dropped import Dropped
from statesearch.jit.kinds.indexed import Indexed, position
from statesearch.jit.kinds.numbers import Bool, Int, IntOrFloat, Number
from statesearch.jit.kinds.spans import AnyTuple, Span, family, sequence_binary, store
from statesearch.jit.library import primitives


class Tuple(Indexed):
    """`cls` is `tuple`, a NamedTuple, or `AnyTuple`."""

    fields: tuple[Value, ...] = field(metadata=CHILD)
    cls: type = tuple

    @property
    def named(self) -> bool:
        return self.cls is not tuple and self.cls is not AnyTuple

    def describe(self) -> str:
        return with_article(self.cls.__name__) if self.named else f"a tuple of {len(self.fields)}"

    def special(self, t: Context, name: str) -> Value | None:
        return classes.special(t, self, self.cls, name, tuple) if self.named else None

    def attribute(self, t: Context, name: str) -> Value:
        found = self.named and classes.attribute(t, self, self.cls, name, lambda _: UNSET)
        if not found and self.named and name == "_fields":
            return t.objects.constant(self.cls._fields)  # type: ignore[attr-defined]
        if not found and self.named and name == "_replace":
            return BoundMethod(t.objects.ours(primitives.replaced), self)
        if name == "_asdict" and classes.is_generated(classes.look_up(t, self.cls, name)):
            return BoundMethod(t.objects.ours(primitives.as_dict), self)
        return found or Value.attribute(self, t, name)

    def length(self, t: Context) -> Value:
        return Int(len(self.fields))

    def get_item(self, t: Context, index: Value) -> Value:
        at = index.ref if isinstance(index, Int) else None
        if isinstance(at, int) and 0 <= at < len(self.fields):
            return self.fields[at]
        if isinstance(at, int) or not (ints := self.packed(t)):
            return Indexed.get_item(self, t, index)
        item = ints.get(t, position(t, index, len(self.fields)))
        return self.fields[0].shape().rebuilt(iter([item]))

    def packed(self, t: Context) -> PackedInts | None:
        """The items as they lie in a row, if they are all of one shape and have a field each."""
        ints = [ref for _, ref in self.leaves()]
        found = PackedInts.of(t, ints) if len(ints) == len(self.fields) else None
        return found if found and len({item.shape() for item in self.fields}) == 1 else None

    def view(self, t: Context) -> View:
        """The items go to memory only if a variable indexes them, and then outside any loop."""
        place, function = t.placeholder(), t.function
        spilled: list[Span] = []

        def get(index: Ref) -> Value:
            if isinstance(index, int):
                return self.fields[index]
            if not spilled or t.function is not function:
                stored = [t.storable(item) for item in self.fields]
                shape = Span.blank(t.join_all(stored), tuple)
                if tuple(stored) != self.fields or any(x.shape() != shape.item for x in stored):
                    coerced = [t.coerce(each, shape.item) for each in stored]
                    return _spilled(t, shape, coerced).get(t, index)
                with t.filling(place):
                    spilled.append(_spilled(t, shape, stored))
            return spilled[0].get(t, index)

        return View(lambda: Int(len(self.fields)), get, self._alike(), len(self.fields))

    def _alike(self) -> bool:
        """Whether one shape would hold the items without a choice at run time."""
        keys = {_join_key(item) for item in self.fields}
        return len(keys) <= 1 and None not in keys

    def get_slice(self, t: Context, bounds: Sequence[Value]) -> Value:
        known: list[Any] = [bound.ref if isinstance(bound, Int) else None for bound in bounds]
        if all(b is NONE or isinstance(ref, int) for b, ref in zip(bounds, known, strict=True)):
            t.check(int(known[2] != 0), "slices with a step of 0")
            return Tuple(self.fields[slice(*known)])
        iteration.ask_to_unroll(t)
        stored = [t.storable(item) for item in self.fields]
        return Span.blank(t.join_all(stored), tuple).holding(t, stored).get_slice(t, bounds)

    def hash(self, t: Context) -> Ref:
        if self.special(t, "__eq__") or self.special(t, "__hash__"):
            raise self.refusal(t, "uses {} as a key, which has its own __eq__ or __hash__")
        return hash_of_all(t, self.fields)

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        ours = Tuple(self.fields)
        if isinstance(other, Tuple):
            if symbol == "+":
                return Tuple(self.fields + other.fields)
            if symbol in COMPARISONS:
                return compare_all(t, symbol, self.fields, other.fields)
        elif isinstance(other, Span) and family(other) is tuple and symbol in ("==", "!="):
            theirs = (other.get(t, at) for at in range(len(self.fields)))
            return t.choose(
                t.icmp("eq", other.count.ref, len(self.fields)),
                lambda: compare_all(t, symbol, self.fields, list(theirs)),
                lambda: Bool(int(symbol == "!=")),
            )
        return sequence_binary(t, symbol, ours, other)

    def check_row(self) -> None:
        hooks = ("__eq__", "__hash__")
        if not all(classes.is_inherited(classes.declared(self.cls, n), n, tuple) for n in hooks):
            raise Unsupported(f"is {self.describe()}, which has its own __eq__ or __hash__")
        names = getattr(self.cls, "_fields", None) or range(len(self.fields))
        check_fields(zip(names, self.fields, strict=True))

    def faithful(self, exact: bool) -> bool:
        return self.cls is not AnyTuple

    def assuming(self, t: Context, shape: Value, assume: Callable[[Ref], bool]) -> Value:
        if not isinstance(shape, Tuple) or len(shape.fields) != len(self.fields):
            return self
        pairs = zip(self.fields, shape.fields, strict=True)
        return Tuple(tuple([narrowed(t, ours, theirs, assume) for ours, theirs in pairs]), self.cls)

    def encode(self, obj: Any, row: Encoder) -> None:
        if not isinstance(obj, tuple):
            raise TypeError(obj)
        for shape, item in zip(self.fields, tuple.__iter__(obj), strict=True):
            shape.encode(item, row)

    def decode(self, columns: Columns) -> Iterator[Any]:
        fields = [item.decode(columns) for item in self.fields]
        rows: Iterator[tuple[Any, ...]] = zip(*fields, strict=False) if fields else repeat(())
        return map(partial(tuple.__new__, self.cls), rows) if self.named else rows


def narrowed(t: Context, value: Value, shape: Value, assume: Callable[[Ref], bool]) -> Value:
    """`Value.assuming`, and for a tuple of any length, the length that `shape` has."""
    if isinstance(shape, Dropped):
        return shape
    if isinstance(value, Dropped):  # it is on its way to a part that is stored
        raise value.refusal(t)
    if isinstance(value, Span) and isinstance(shape, Tuple) and issubclass(value.cls, tuple):
        length = len(shape.fields)
        if assume(t.icmp("eq", value.count.ref, length)):
            value = Tuple(tuple([value.get(t, at) for at in range(length)]), value.cls)
    return value.assuming(t, shape, assume)


def check_fields(fields: Iterable[tuple[str | int, Value]]) -> None:
    for name, shape in fields:
        try:
            shape.check_row()
        except Unsupported as refusal:
            what = f"a field {name}" if isinstance(name, str) else f"an item [{name}]"
            raise type(refusal)(f"has {what} that {refusal.cause}", refusal.where) from None


def hash_of_all(t: Context, items: Iterable[Value]) -> Ref:
    code: Ref = 0
    for item in items:
        code = mix(t, code, t.hash(item))
    return code


def compare_all(t: Context, symbol: str, ours: Sequence[Value], theirs: Sequence[Value]) -> Value:
    """Compare two tuples."""
    pairs = list(zip(ours, theirs, strict=False))
    by_length = t.operate(symbol, Int(len(ours)), Int(len(theirs)))
    if symbol in ("==", "!="):
        same: Ref = int(len(ours) == len(theirs))
        for pair in pairs:
            if all(isinstance(each, Number) for each in pair) or same == 1:
                same = t.both(same, same and t.truth(t.run_library(primitives.same, *pair)))
            else:
                test = partial(t.run_library, primitives.same, *pair)
                same = ref_of(t.choose(same, test, lambda: Bool(0)))
        return Bool(same if symbol == "==" else t.negate(same))
    if not pairs:
        return by_length
    return t.choose(
        t.truth(t.run_library(primitives.same, *pairs[0])),
        lambda: compare_all(t, symbol, ours[1:], theirs[1:]),
        lambda: t.operate(symbol, *pairs[0]),
    )


def _join_key(item: Value) -> object:
    """Equal for values that join well. None for one that has no leaves, such as a function."""
    if isinstance(item, Tuple):
        keys = tuple(map(_join_key, item.fields))
        return None if None in keys else (item.cls, keys)
    if isinstance(item, Number):
        return float if float in item.types() and not isinstance(item, IntOrFloat) else int
    return tuple(item.types()) if item.leaves() or item is NONE else None


def _spilled(t: Context, shape: Span, items: Sequence[Value]) -> Span:
    """The items in constant memory or on the stack, only to be indexed."""
    whole = Tuple(tuple(items))
    if all(is_constant(ref) for _, ref in whole.leaves()):
        return shape.holding(t, items)
    pointer = t.stack_words(len(whole.leaves()))
    store(t, pointer, whole)
    return replace(shape, pointer=pointer, count=Int(len(items)))
