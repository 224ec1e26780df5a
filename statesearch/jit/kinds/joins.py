"""The one shape that holds two kinds of value, and how a value is put into such a shape.

Two tables, by pairs of kinds. Shapes that no row joins stay apart, as the options of a `Union`.
Kinds whose values can equal each other are joined, so that equal values get equal rows.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, reduce
from typing import Any

from statesearch.jit.ir.arithmetic import ZERO
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import BLANK, NEVER, BoundMethod, Opaque, Value, Word
from statesearch.jit.kinds import classes
from statesearch.jit.kinds.bit_sets import BitSet
from statesearch.jit.kinds.complexes import Complex
from statesearch.jit.kinds.enums import Member
from statesearch.jit.kinds.instances import Instance
from statesearch.jit.kinds.lists import List
from statesearch.jit.kinds.numbers import (
    Bool,
    Flavor,
    Float,
    Int,
    Number,
    coerce_number,
    join_numbers,
)
from statesearch.jit.kinds.spans import AnyTuple, Span
from statesearch.jit.kinds.strings import TEXT, Character, Text, in_memory
from statesearch.jit.kinds.tables import Table
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.kinds.unions import Union
from statesearch.jit.kinds.wide import WideInt

_MOST_LENGTHS = 3  # tuples of more lengths than this are joined, whatever their items
_INT_OR_MEMBER = Int(BLANK, Flavor(maybe_other_type=True))


def join(first: Value, second: Value) -> Value:
    if first is second or second is NEVER or first == second:
        return first
    if first is NEVER:
        return second
    options = list(first.alternatives())
    for shape in second.alternatives():
        _add(options, shape)
    tuples = [each for each in options if isinstance(each, Tuple) and _acts_as_tuple(each)]
    if len(tuples) > _MOST_LENGTHS:
        _add(options, Span.blank(NEVER, tuple))
    return options[0] if len(options) == 1 else Union(BLANK, tuple(options))


def join_all(shapes: Iterable[Value]) -> Value:
    nothing: Value = NEVER
    return reduce(join, shapes, nothing)


def _add(options: list[Value], shape: Value) -> None:
    for position, option in enumerate(options):
        if (joined := _join_pair(option, shape)) is not None:
            if joined != option:  # it may now hold other options too
                rest = options[position + 1 :]
                del options[position:]
                for each in (joined, *rest):
                    _add(options, each)
            return
    options.append(shape)


def _join_pair(first: Value, second: Value) -> Value | None:
    if first == second:
        return first
    ours: type = type(first)
    theirs: type = type(second)
    if rule := _rule(ours, theirs, True):
        return rule(first, second)
    rule = _rule(theirs, ours, True)
    return rule(second, first) if rule else None


def _join_tuples(first: Tuple, second: Tuple) -> Value | None:
    if first.cls is not second.cls and not (_acts_as_tuple(first) and _acts_as_tuple(second)):
        return None
    cls = first.cls if first.cls is second.cls else AnyTuple
    if len(first.fields) == len(second.fields):
        return Tuple(tuple(map(join, first.fields, second.fields)), cls)
    if first.named or second.named:
        return None
    outlines = {_sort_of(item) for item in first.fields + second.fields}
    return Span.blank(join_all(first.fields + second.fields), cls) if len(outlines) == 1 else None


def _sort_of(item: Value) -> object:
    """Items of one sort make a sequence. Items of several make a record, such as an edge."""
    return frozenset(
        int if cls is bool else cls for each in item.alternatives() for cls in each.types()
    )


def _acts_as_tuple(shape: Tuple) -> bool:
    return not shape.named or classes.acts_as_tuple(shape.cls)


def _join_span_tuple(span: Span, fixed: Tuple) -> Value | None:
    if not issubclass(span.cls, tuple) or not _acts_as_tuple(fixed):
        return None
    return Span.blank(
        join_all((span.item, *fixed.fields)), span.cls if fixed.cls is tuple else AnyTuple
    )


def _join_spans(first: Span, second: Span) -> Value | None:
    if first.cls is not second.cls and {first.cls, second.cls} != {tuple, AnyTuple}:
        return None
    if first.code != second.code:
        return None
    cls = first.cls if first.cls is second.cls else AnyTuple
    return Span.blank(join(first.item, second.item), cls, first.code)


def _join_lists(first: List, second: List) -> Value | None:
    if first.cls is not second.cls:
        return None
    ours, theirs = first.kind.root(), second.kind.root()
    item = join(ours.item, theirs.item)
    length = ours.length if ours.length == theirs.length else None
    for kind in (ours, theirs):
        kind.learn_item(item)
        kind.learn(length=length, read_only=ours.read_only or theirs.read_only)
    ours.merge(theirs)
    if ours.root().escapes:
        item.escape()
    return first


def _join_list_span(made: List, data: Span) -> Value | None:
    if made.cls is not data.cls:
        return None
    made.kind.learn_item(join(made.kind.root().item, data.item))
    made.kind.learn(length=None, read_only=True)
    return made


def _join_tables(first: Table, second: Table) -> Value | None:
    if first.cls is not second.cls:
        return None
    entries, default = join(first.entries, second.entries), join(first.default, second.default)
    return Table(entries, first.index, default, first.cls)


def _join_bit_set(bits: BitSet, table: Table) -> Value | None:
    is_empty = table.cls is frozenset and table.key is NEVER
    return bits if is_empty else _join_tables(bits.table_shape, table)


def _join_instances(first: Instance, second: Instance) -> Value | None:
    if first.cls is not second.cls:
        return None
    names = tuple(dict.fromkeys(first.names + second.names))
    return Instance(first.cls, names, tuple(join(first.own(n), second.own(n)) for n in names))


def _join_member(member: Member, other: Value) -> Value | None:
    """A member of an IntEnum beside another number."""
    if not issubclass(member.cls, int) or not all(
        issubclass(c, int | float) for c in other.types()
    ):
        return None
    return join(_INT_OR_MEMBER, _INT_OR_MEMBER if isinstance(other, Member) else other)


def _join_methods(first: BoundMethod, second: BoundMethod) -> Value | None:
    owner = _join_pair(first.owner, second.owner) if first.function == second.function else None
    return owner and BoundMethod(first.function, owner)


_JOINS: dict[tuple[type, type], Callable[[Any, Any], Value | None]] = {
    (Number, Number): join_numbers,
    (WideInt, WideInt): lambda first, second: max(first, second, key=lambda x: len(x.words)),
    (WideInt, Int): lambda wide, _: wide,
    (WideInt, Bool): lambda wide, _: wide,
    (Complex, Complex): lambda first, second: replace(first, maybe_real=True),
    (Complex, Number): lambda first, _: replace(first, maybe_real=True),
    (Member, Number): _join_member,
    (Member, Member): _join_member,
    (Text, Character): lambda *_: TEXT,
    (Tuple, Tuple): _join_tuples,
    (Span, Tuple): _join_span_tuple,
    (Span, Span): _join_spans,
    (List, List): _join_lists,
    (List, Span): _join_list_span,
    (Table, Table): _join_tables,
    (BitSet, Table): _join_bit_set,
    (BitSet, BitSet): lambda first, second: _join_tables(first.table_shape, second.table_shape),
    (Instance, Instance): _join_instances,
    (BoundMethod, BoundMethod): _join_methods,
    (Opaque, Opaque): lambda first, second: replace(
        first, deferred=first.deferred | second.deferred
    ),
}


def coerce(t: Context, value: Value, shape: Value) -> Value:
    """A storable value in a shape that `join` made from its own."""
    kinds: tuple[type, type] = type(value), type(shape)
    if kinds[0] is kinds[1] and value.shape() == shape:
        return value
    if value is NEVER:
        return shape.zeroed()
    rule = _rule(*kinds, False)
    coerced = rule(t, value, shape) if rule else None
    assert coerced, f"{value.describe()} is not {shape.describe()}"
    return coerced


def _into_union(t: Context, value: Value, shape: Union) -> Value:
    if isinstance(value, Union):
        if value.shape() == Union(BLANK, shape.options[: len(value.options)]):
            more = (option.zeroed() for option in shape.options[len(value.options) :])
            return Union(value.tag, (*value.options, *more))
        return _out_of_union(t, value, shape)
    own = value.shape()
    position = next(at for at, option in enumerate(shape.options) if _holds(option, own))
    return shape.holding(position, coerce(t, value, shape.options[position]))


def _holds(option: Value, shape: Value) -> bool:
    return _join_pair(option, shape) == option


def _out_of_union(t: Context, value: Union, shape: Value) -> Value:
    # The paths are joined as bare leaves, so that the order of a union's options is kept.
    leaves = value.split(t, lambda option: _bare(coerce(t, option, shape)))
    return shape.rebuilt(ref for _, ref in leaves.leaves())


def _bare(value: Value) -> Value:
    return Tuple(tuple(Word(ref, kind) for kind, ref in value.leaves()))


def _by_children(t: Context, value: Value, shape: Value) -> Value:
    children = iter(value.children())
    return shape.map_children(lambda child: coerce(t, next(children), child))


def _span_into_span(t: Context, value: Span, shape: Span) -> Value:
    if value.item is NEVER or (value.item, value.code) == (shape.item, shape.code):
        return shape.rebuilt(ref for _, ref in value.leaves())
    return shape.filled(t, value.view(t))


def _into_instance(t: Context, value: Instance, shape: Instance) -> Value:
    pairs = zip(shape.names, shape.fields, strict=True)
    return replace(shape, fields=tuple([coerce(t, value.own(name), item) for name, item in pairs]))


def _into_complex(t: Context, value: Number, shape: Complex) -> Value:
    t.check(value.fits_double(t), "mixes complex numbers with an int above 2**53")
    return Complex(Float(value.as_double(t)), Float(ZERO), shape.maybe_real)


_COERCIONS: dict[tuple[type, type], Callable[[Context, Any, Any], Value]] = {
    (Value, Union): _into_union,
    (Union, Value): _out_of_union,
    (Number, Number): coerce_number,
    (Member, Value): lambda t, value, shape: coerce(t, value.primitive(t), shape),
    (Value, WideInt): lambda t, value, shape: WideInt.extended(t, value, len(shape.words)),
    (Complex, Complex): lambda t, value, shape: replace(value, maybe_real=shape.maybe_real),
    (Number, Complex): _into_complex,
    (Character, Text): lambda t, value, _: in_memory(t, value),
    (Tuple, Tuple): _by_children,
    (Tuple, Span): lambda t, value, shape: shape.holding(t, value.fields),
    (Span, Span): _span_into_span,
    (Span, List): lambda t, value, shape: shape.standing_for(t, value),
    (Table, Table): _by_children,
    (BitSet, Table): lambda t, value, shape: value.as_table(t, shape),
    (Table, BitSet): lambda t, value, shape: shape.zeroed(),
    (Instance, Instance): _into_instance,
    (BoundMethod, BoundMethod): _by_children,
    (Opaque, Opaque): lambda t, value, shape: shape,
}


@cache
def _rule(first: type, second: type, joining: bool) -> Callable[..., Value | None] | None:
    table: dict[tuple[type, type], Any] = _JOINS if joining else _COERCIONS
    rows = (
        rule for (a, b), rule in table.items() if issubclass(first, a) and issubclass(second, b)
    )
    return next(rows, None)
