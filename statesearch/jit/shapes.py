"""The one shape that can hold two kinds of value."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import repeat

from statesearch.jit import records
from statesearch.jit.values import (
    BLANK,
    INT,
    NEVER,
    NONE,
    UNSET,
    AnyTuple,
    Bool,
    Flavor,
    Float,
    Int,
    List,
    Marker,
    Maybe,
    Mixed,
    Number,
    Opaque,
    Ragged,
    Seq,
    Table,
    Tuple,
    Value,
    describe,
)

_BLANKS = repeat(BLANK)


def shape_of(value: Value) -> Value:
    if isinstance(value, List):
        return Seq(BLANK, INT, value.item, "list", home="local")
    if isinstance(value, Tuple):
        return Tuple(tuple(map(shape_of, value.items)), value.cls, value.names)
    return value.rebuilt(_BLANKS)


def parts(shape: Value) -> Iterator[Value]:
    """A shape and everything within it."""
    yield shape
    if isinstance(shape, Tuple):
        for item in shape.items:
            yield from parts(item)
    elif isinstance(shape, Maybe):
        yield from parts(shape.value)
    elif isinstance(shape, Ragged):
        yield from parts(shape.three)
    elif isinstance(shape, Table):
        yield shape.values


def is_local(shape: Value) -> bool:
    """Whether the shape points into memory that running the same code again would overwrite."""
    return any(isinstance(part, Seq) and part.home == "local" for part in parts(shape))


def without_local(shape: Value, stand_in: Opaque) -> Value:
    """A shape that can be kept while the code that made the value runs again."""
    if not is_local(shape):
        return shape
    if isinstance(shape, Maybe):
        return Maybe(BLANK, without_local(shape.value, stand_in), shape.absent)
    if isinstance(shape, Ragged):
        return Ragged(BLANK, Tuple(tuple(without_local(x, stand_in) for x in shape.three.items)))
    if isinstance(shape, Tuple) and shape.cls is not list:
        items = tuple(without_local(item, stand_in) for item in shape.items)
        return Tuple(items, shape.cls, shape.names)
    return stand_in


def join_all(shapes: Iterable[Value]) -> Value:
    nothing: Value = NEVER
    return reduce(join, shapes, nothing)


def join(first: Value, second: Value) -> Value:
    """Opaque where no shape holds both, which is an error only if the value is then used."""
    if first == second or second is NEVER:
        return first
    if first is NEVER:
        return second
    for shape in (first, second):
        if isinstance(shape, Opaque) and shape.may_be_none:
            return shape
    for absent in (UNSET, NONE):
        if _may_be(first, absent) or _may_be(second, absent):
            return Maybe(BLANK, join(_without(first, absent), _without(second, absent)), absent)
    match first, second:
        case (Opaque() as opaque, _) | (_, Opaque() as opaque):
            return opaque
        case Number() as one, Number() as other:
            return _join_numbers(one, other)
        case Tuple() as ours, Tuple() as theirs if len(ours.items) == len(theirs.items):
            items = tuple(map(join, ours.items, theirs.items))
            if (ours.cls, ours.names) == (theirs.cls, theirs.names):
                return Tuple(items, ours.cls, ours.names)
            if _is_plain(ours) and _is_plain(theirs):
                return Tuple(items, AnyTuple)
        case (Tuple() | Ragged(), Tuple() | Ragged()) if _three(first) and _three(second):
            return Ragged(BLANK, Tuple(tuple(map(join, _three(first), _three(second)))))
        case Table() as ours, Table() as theirs if ours.kind == theirs.kind:
            keys, values = join(ours.keys, theirs.keys), join(ours.values, theirs.values)
            if isinstance(keys, Seq) and isinstance(values, Seq) and not is_local(values):
                return Table(keys, values, ours.index, ours.kind)
        case _:
            if joined := _join_sequences(_as_seq(first), _as_seq(second)):
                return joined
    one_kind, other_kind = describe(first), describe(second)
    other_kind = "one with other kinds of item" if one_kind == other_kind else other_kind
    return Opaque(f"uses a value that may be {one_kind} or {other_kind}")


def _is_plain(shape: Tuple) -> bool:
    return shape.cls is tuple or (shape.is_tuple and records.acts_as_tuple(shape.cls))


def _three(shape: Value) -> tuple[Value, ...]:
    """The items of a pair or a triple, as three; nothing for any other shape."""
    if isinstance(shape, Ragged):
        return shape.three.items
    if isinstance(shape, Tuple) and len(shape.items) in (2, 3) and _is_plain(shape):
        return (*shape.items, NEVER)[:3]
    return ()


def _may_be(shape: Value, absent: Marker) -> bool:
    return shape is absent or (isinstance(shape, Maybe) and shape.absent is absent)


def _without(shape: Value, absent: Marker) -> Value:
    if shape is absent:
        return NEVER
    return shape.value if isinstance(shape, Maybe) and shape.absent is absent else shape


def _join_numbers(first: Number, second: Number) -> Number:
    flavor = first.flavor | second.flavor
    kinds = {type(first), type(second)}
    if len(kinds) == 1:
        return type(first)(BLANK, flavor)
    if Bool in kinds:
        flavor |= Flavor(boolish=True)
    return Mixed(BLANK, flavor) if Float in kinds or Mixed in kinds else Int(BLANK, flavor)


def _as_seq(shape: Value) -> Seq | None:
    if isinstance(shape, Ragged):
        shape = shape.three
    if isinstance(shape, Tuple) and shape.cls is tuple:
        item = join_all(shape.items)
        if not isinstance(item, Opaque) and not is_local(item):
            home = "local" if shape.items else "data"
            return Seq(BLANK, INT, item, "tuple", "", home, len(shape.items))
    return shape if isinstance(shape, Seq) else None


def _join_sequences(first: Seq | None, second: Seq | None) -> Seq | None:
    if first is None or second is None:
        return None
    kind = first.kind
    if kind != second.kind:
        if "str" in (kind, second.kind) or "bytes" in (kind, second.kind):
            return None
        kind = "sequence"
    item = join(first.item, second.item)
    filled = [seq for seq in (first, second) if seq.item is not NEVER or seq.code] or [first]
    if len({seq.code for seq in filled}) > 1:
        return None
    if any(seq.home == "data" and seq.item != item for seq in filled):
        return None  # data is never copied into another layout
    home = "local" if any(seq.home == "local" for seq in filled) else "data"
    return Seq(BLANK, INT, item, kind, filled[0].code, home, first.guess or second.guess)
