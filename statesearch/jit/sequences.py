"""Reading tuples, lists, strings and arrays: by index, by slice and as a whole."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from statesearch.jit import iteration, library, lists, objects, tables
from statesearch.jit.errors import Unsupported
from statesearch.jit.ir import Block, Ref
from statesearch.jit.numbers import hint_of
from statesearch.jit.shapes import is_local, join_all, parts, shape_of
from statesearch.jit.storage import (
    as_seq,
    cell_shape,
    item_pointer,
    load_cell,
    load_item,
    ragged_length,
    spill,
)
from statesearch.jit.values import (
    INT,
    NEVER,
    NONE,
    Bool,
    Int,
    List,
    Mixed,
    NdArray,
    Opaque,
    Ragged,
    Seq,
    Stream,
    Table,
    Tuple,
    Value,
    View,
    describe,
)

if TYPE_CHECKING:
    from statesearch.jit.translator import Translator

OUT_OF_RANGE = "has an index out of range"
_WRONG_COUNT = "unpacks the wrong number of items"


def kind_of(value: Value) -> str | None:
    """The name of a sequence's type."""
    if isinstance(value, Seq):
        return "list" if value.kind == "row" else value.kind
    if isinstance(value, Ragged) or (isinstance(value, Tuple) and value.is_tuple):
        return "tuple"
    return "list" if isinstance(value, List) else None


def evened(t: Translator, edge: Ragged) -> Seq:
    """A tuple of 2 or 3 in memory. Its items can be used if they are all of a kind."""
    item = join_all(map(shape_of, edge.three.items))
    if is_local(item):
        item = Opaque("goes over a tuple of 2 or 3 items of different kinds")
    return replace(spill(t, edge.three.items, item), length=ragged_length(t, edge.full))


def view_of(t: Translator, value: Value) -> View:
    value = t.data(value)
    match value:
        case View():
            return value
        case Tuple() if value.is_tuple:
            return _tuple_view(t, value.items)
        case Seq() | List():
            return View(
                lambda: as_seq(t, value).length,
                lambda index: load_item(t, as_seq(t, value), index.ref),
                likely=value.guess if isinstance(value, Seq) and value.kind == "tuple" else None,
            )
        case NdArray():
            return View(lambda: Int(value.sizes[0]), lambda index: _element(t, value, index.ref))
        case Table():
            return tables.keys(t, value)
    raise Unsupported(f"uses {describe(value)} as a sequence")


def _tuple_view(t: Translator, items: tuple[Value, ...]) -> View:
    """The tuple goes to memory only if a variable indexes it, and then here, outside any loop."""
    stored = tuple(map(t.storable, items))
    shapes = set(map(shape_of, stored))
    item = join_all(map(shape_of, stored))
    mixed = len(shapes) > 1 and any(isinstance(part, Mixed | Ragged) for part in parts(item))
    opaque = isinstance(item, Opaque) or (
        len(shapes) > 1 and any(isinstance(part, Opaque) for part in parts(item))
    )
    alike = not (mixed or opaque or is_local(item))
    block, line = t.block, len(t.block.lines)
    t.do("")
    spilled: list[Seq] = []

    def get(index: Int) -> Value:
        if isinstance(index.ref, int):
            return items[index.ref]
        if not alike:
            if any(isinstance(each, List) for each in items):
                raise Unsupported("chooses a list at run time")
            return load_item(t, spill(t, stored, item), index.ref)
        if not spilled:
            current, t.block = t.block, Block("")
            spilled.append(spill(t, stored, item))
            block.lines[line], t.block = "\n".join(t.block.lines), current
        return load_item(t, spilled[0], index.ref)

    return View(lambda: Int(len(items)), get, alike)


def _element(t: Translator, array: NdArray, index: Ref) -> Value:
    pointer = t.offset(array.pointer, t.plain("mul", index, array.strides[0]), "i8")
    if len(array.sizes) > 1:
        return replace(array, pointer=pointer, sizes=array.sizes[1:], strides=array.strides[1:])
    if array.code == "w":
        t.check(
            t.compare("ne", t.integer(load_cell(t, pointer, "w", INT)).ref, 0), "reads an empty str"
        )
        return Seq(pointer, Int(1), NEVER, "str", "w")
    return load_cell(t, pointer, array.code, cell_shape(array.code, array.numpy))


def position(t: Translator, index: Value, length: Ref, from_end: bool = True) -> Int:
    """An index that is checked, and counted from the start."""
    ref = t.integer(index).ref
    inside = t.compare("ult", ref, length)
    if not from_end:
        t.check(inside, OUT_OF_RANGE)
        return Int(ref)

    def counted_back() -> Value:
        return position(t, Int(t.plain("add", length, ref)), length, from_end=False)

    if isinstance(ref, int) and ref < 0:
        return t.integer(counted_back())
    return t.integer(t.choose(inside, lambda: Int(ref), counted_back, likely=True))


def get_item(t: Translator, owner: Value, index: Value) -> Value:
    owner = t.usable(owner)
    if method := objects.special(t, owner, "__getitem__"):
        return t.call(method, index)
    match owner, index:
        case Ragged(full, three), Int(int(at)) if 0 <= at <= 2:
            t.check(full if at == 2 else 1, OUT_OF_RANGE)
            return three.items[at]
        case View(kind="iterable"), _:
            raise t.fail("indexes something that is not a sequence")
    owner = t.data(owner)
    if isinstance(owner, Table):
        return tables.get_item(t, owner, index)
    if isinstance(owner, NdArray):
        return _array_item(t, owner, t.data(index))
    match owner, index:
        case Tuple(items, is_tuple=True), Int(int(at)) if abs(at) < len(items):
            return items[at]
    view = view_of(t, owner)
    from_end = not (isinstance(owner, Seq) and owner.home == "array")
    return view.get(position(t, index, view.length().ref, from_end))


def _array_item(t: Translator, array: NdArray, index: Value) -> Value:
    indexes = fixed_items(t, index) if kind_of(index) == "tuple" else (index,)
    if len(indexes) > len(array.sizes) or not (array.numpy or len(indexes) == len(array.sizes)):
        raise t.fail("indexes an array with the wrong number of indexes")
    value: Value = array
    for each in indexes:
        if isinstance(each, Bool) or (isinstance(each, Int) and each.flavor.boolish):
            raise Unsupported("indexes an array with a bool")
        assert isinstance(value, NdArray)
        value = _element(t, value, position(t, each, value.sizes[0]).ref)
    return value


def get_slice(t: Translator, owner: Value, bounds: list[Value]) -> Value:
    owner = t.data(owner)
    kind = kind_of(owner)
    if kind is None:
        raise Unsupported(f"slices {describe(owner)}")
    view = view_of(t, owner)
    places = view_of(t, t.call_library(library.slice_range, view.length(), *bounds))
    count, first = places.length(), t.integer(places.get(Int(0)))
    if kind == "list" and all(bound is NONE for bound in bounds):
        return lists.collected(t, owner, iteration.BUILDING - 1)  # a copy is there to be changed
    if isinstance(owner, Seq) and owner.home == "data" and bounds[2] is NONE:
        return replace(owner, pointer=item_pointer(t, owner, first.ref), length=count, guess=None)
    if kind not in ("tuple", "list"):
        raise Unsupported(f"slices {describe(owner)} with a step")
    picked = View(lambda: count, lambda index: view.get(t.integer(places.get(index))))
    if kind == "list":
        return lists.collected(t, picked, iteration.BUILDING)
    if isinstance(count.ref, int) and count.ref <= iteration.BUILDING:
        return Tuple(tuple(picked.get(Int(index)) for index in range(count.ref)))
    return _as_tuple(t, lists.collected(t, picked), _likely_length(owner))


def _likely_length(value: Value) -> int | None:
    if isinstance(value, Tuple):
        return len(value.items)
    return value.guess if isinstance(value, Seq | List) else None


def _as_tuple(t: Translator, fresh: List, guess: int | None) -> Value:
    """A list that nothing else refers to, as a tuple."""
    seq = as_seq(t, fresh)
    return _loaded(t, seq) or replace(seq, kind="tuple", guess=guess)


def _loaded(t: Translator, seq: Seq) -> Tuple | None:
    """The items in registers, if their number is known and modest."""
    if isinstance(seq.length.ref, int) and seq.length.ref <= iteration.BUILDING:
        return Tuple(tuple(load_item(t, seq, index) for index in range(seq.length.ref)))
    return None


def to_tuple(t: Translator, value: Value = Tuple(())) -> Value:  # noqa: B008
    value = t.usable(value)
    if not isinstance(value, Stream) and not objects.special(t, value, "__iter__"):
        value = t.data(value)
    if isinstance(value, Tuple) and value.is_tuple:
        return Tuple(value.items)
    if isinstance(value, Seq) and (value.kind == "tuple" or value.home == "data"):
        return replace(value, kind="tuple") if value.kind != "str" else _copied(t, value)
    if isinstance(value, List | Seq) and (whole := _loaded(t, as_seq(t, value))):
        return whole
    return _copied(t, value)


def _copied(t: Translator, value: Value) -> Value:
    fresh = lists.collected(t, value, iteration.BUILDING)
    return _as_tuple(t, fresh, _likely_length(value) or fresh.guess)


def concatenate(t: Translator, left: Value, right: Value) -> Value:
    kind = kind_of(left)
    if kind != kind_of(right) or kind not in ("tuple", "list"):
        raise Unsupported(f"adds {describe(left)} and {describe(right)}")
    if isinstance(left, Tuple) and isinstance(right, Tuple):
        return Tuple(left.items + right.items)
    whole = lists.collected(t, left, iteration.COPYING)
    lists.extend(t, whole, right)
    # Pieces of a tuple most often go together into one as long as that was.
    guesses = [each.guess for each in (left, right) if isinstance(each, Seq | List)]
    whole.guess = next(filter(None, guesses), None)
    return whole if kind == "list" else _as_tuple(t, whole, whole.guess)


def repeat(t: Translator, items: Value, count: Int) -> Value:
    kind = kind_of(items)
    if kind not in ("tuple", "list"):
        raise Unsupported(f"multiplies {describe(items)}")
    if isinstance(items, Tuple) and count.hint and count.hint.value <= iteration.BUILDING:
        return Tuple(items.items * t.constant(count, "a count"))
    length = view_of(t, items).length()
    if kind == "list" and length.ref == 1 and isinstance(count.ref, int) and 0 < count.ref <= 32:
        return lists.collected(t, Tuple(fixed_items(t, items) * count.ref), iteration.BUILDING)
    result = t.call_library(library.repeated, items, count)
    assert isinstance(result, List)
    if length.ref == 1 and count.hint:
        size = t.integer(t.call_library(max, count, Int(0)))
        lists.has_length(t, result, replace(size, hint=hint_of(size)))
    result.guess = count.hint.value if count.hint else None
    return result if kind == "list" else _as_tuple(t, result, result.guess)


def indexed(t: Translator, value: Value) -> View:
    """Anything iterable, by position. A generator is run to its end first."""
    items = iteration.opened(t, value)
    if isinstance(items, Stream):
        return view_of(t, lists.collected(t, iteration.stream(t, items.feed), iteration.BUILDING))
    return items


def fixed_items(
    t: Translator, value: Value, count: int | None = None, cause: str = _WRONG_COUNT
) -> tuple[Value, ...]:
    """The items of something whose length is `count`, or else is known at compile time."""
    if isinstance(value, Tuple) and value.is_tuple and count in (None, len(value.items)):
        return value.items
    if isinstance(value, Ragged) and count in (2, 3):
        t.check(value.full if count == 3 else t.negate(value.full), _WRONG_COUNT)
        return value.three.items[:count]
    view = indexed(t, value)
    if count is None:
        cause = "has sequences of differing lengths"
        count = view.likely if view.likely is not None else t.constant(view.length(), "a length")
    if count > iteration.BUILDING:
        raise Unsupported(f"spreads out {count} items")
    t.check(t.compare("eq", view.length().ref, count), cause)
    return tuple(view.get(Int(index)) for index in range(count))


def items_around(t: Translator, value: Value, before: int, after: int) -> tuple[Value, ...]:
    """The values of `a, *b, c = value`."""
    if isinstance(value, Ragged) and (before, after) == (2, 0):
        *pair, label = value.three.items
        rest = View(lambda: t.integer(Bool(value.full)), lambda _: label)
        return (*pair, lists.collected(t, rest))
    view = indexed(t, value)
    spare = t.plain("sub", view.length().ref, before + after)
    t.check(t.compare("sge", spare, 0), _WRONG_COUNT)

    def item(start: Ref, index: Ref) -> Value:
        return view.get(Int(t.plain("add", start, index)))

    middle = View(lambda: Int(spare), lambda index: item(index.ref, before), view.alike)
    return (
        *(item(0, index) for index in range(before)),
        lists.collected(t, middle, iteration.BUILDING),
        *(item(spare, before + index) for index in range(after)),
    )
