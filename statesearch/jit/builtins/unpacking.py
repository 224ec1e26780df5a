"""Taking an iterable apart: `a, b = items`, `a, *rest = items` and `f(*items)`."""

from __future__ import annotations

from dataclasses import replace

from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import Value, View, ref_of
from statesearch.jit.kinds.iteration import FOR_TUPLE, Stream, fixed_items
from statesearch.jit.kinds.lists import List
from statesearch.jit.kinds.numbers import Int
from statesearch.jit.kinds.tuples import Tuple

_WRONG_COUNT = "unpacks the wrong number of items"


def _view(t: Context, value: Value) -> View:
    """By position. A generator is run to its end first."""
    items = t.items(value)
    if isinstance(items, View):
        return items
    stream = Stream.of(t, items)
    fixed = fixed_items(t, stream, FOR_TUPLE)
    return (List.collect(t, stream) if fixed is None else Tuple(fixed)).view(t)


def unpacked(t: Context, value: Value, count: int) -> tuple[Value, ...]:
    """The items of something that must have this many."""
    if isinstance(value, Tuple) and value.cls is tuple and len(value.fields) == count:
        return value.fields

    def unpack(each: Value) -> Value:
        view = _view(t, each)
        t.check(t.icmp("eq", ref_of(view.length()), count), _WRONG_COUNT)
        return Tuple(tuple([view.get(index) for index in range(count)]))

    return tuple(value.split(t, unpack).children())


def unpacked_around(t: Context, value: Value, before: int, after: int) -> tuple[Value, ...]:
    """The values of `a, *b, c = value`."""

    def unpack(each: Value) -> Value:
        view = _view(t, each)
        spare = t.unchecked("sub", ref_of(view.length()), before + after)
        t.check(t.icmp("sge", spare, 0), _WRONG_COUNT)

        def get(index: Ref) -> Value:
            return view.get(t.unchecked("add", index, before))

        middle = List.collect(t, Stream.of(t, replace(view, length=lambda: Int(spare), get=get)))
        first = [view.get(index) for index in range(before)]
        last = [get(t.unchecked("add", spare, index)) for index in range(after)]
        return Tuple((*first, middle, *last))

    return tuple(value.split(t, unpack).children())
