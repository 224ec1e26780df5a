"""Making tuples, lists and bytes, and the primitives under the library's containers."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from statesearch.jit.ir.arena import BLOCKS
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import CHANGES_DATA, NONE, Value, ref_of
from statesearch.jit.kinds import bit_sets, classes
from statesearch.jit.kinds.caches import kept_dict
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.kinds.indexed import Indexed
from statesearch.jit.kinds.instances import Instance
from statesearch.jit.kinds.iteration import FOR_TUPLE, fixed_items
from statesearch.jit.kinds.lists import List
from statesearch.jit.kinds.numbers import INT, Bool, Int, Number, as_index, observation_of
from statesearch.jit.kinds.spans import Span, family
from statesearch.jit.kinds.strings import TEXT, Text, as_text
from statesearch.jit.kinds.tables import Table
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.library import dict_methods, primitives, set_methods

_BYTES = Span.blank(INT, bytes, "B")
_LONGEST_FIXED = 64
_NOTHING = Tuple(())


def _tuple(t: Context, items: Value = _NOTHING, /) -> Value:
    def convert(each: Value) -> Value:
        if not each.special(t, "__iter__"):
            if isinstance(each, Tuple):
                return Tuple(each.fields)
            if isinstance(each, Span) and not isinstance(each, Text) and not each.code:
                return replace(each, cls=tuple)
        is_fixed = not isinstance(each, List) or isinstance(ref_of(each.length(t)), int)
        if is_fixed and (fixed := fixed_items(t, each, FOR_TUPLE)) is not None:
            return Tuple(fixed)
        fresh = List.empty(t)
        fresh.py_extend(t, each)
        return replace(_frozen(t, fresh), cls=tuple)

    return items.split(t, convert)


def _frozen(t: Context, items: Value) -> Span:
    if isinstance(items, List):
        items.kind.root().escapes = True  # its memory is now another value's too
        return items.snapshot(t)
    assert isinstance(items, Span)
    return items


def _bytearray(t: Context, source: Value = _NOTHING, /) -> Value:
    if isinstance(source, Number):
        t.check(t.icmp("sge", as_index(t, source).ref, 0), "makes a negative number of bytes")
        source = t.operate("*", Tuple((Int(0),)), source)
    return List.collect(t, source, bytearray)


def _bytes(t: Context, source: Value = _NOTHING, /) -> Value:
    if source.types() == (bytes,):
        return source
    checked = source if source.types() == (bytearray,) else _bytearray(t, source)
    assert isinstance(checked, Indexed)
    return _BYTES.filled(t, checked.view(t))


def _in_memory(t: Context, items: Indexed) -> Indexed:
    return items.snapshot(t) if isinstance(items, List) else t.storable(items)  # type: ignore[return-value]


def _known_items(t: Context, items: Indexed) -> list[Value] | None:
    view = items.view(t)
    count = ref_of(view.length())
    return (
        [view.get(at) for at in range(count)] if isinstance(count, int) and count <= 256 else None
    )


def _concatenated(t: Context, left: Indexed, right: Indexed) -> Value:
    [cls] = left.types()
    if cls is bytes:
        return _BYTES.concatenated(t, [_in_memory(t, left), _in_memory(t, right)])
    if family(left) is tuple:
        pieces = [_in_memory(t, left), _in_memory(t, right)]
        item = t.join_all(child for piece in pieces for child in piece.children())
        return Span.blank(item, tuple).concatenated(t, pieces)
    undo = t.savepoint()
    first, second = _known_items(t, left), _known_items(t, right)
    if first is not None and second is not None:
        return List.of(t, first + second, cls)
    undo()
    whole = List.empty(t, cls)
    whole.py_extend(t, left)
    whole.py_extend(t, right)
    return whole


def _repeated(t: Context, items: Indexed, times: Int) -> Value:
    [cls] = items.types()
    observed, known = observation_of(times), _known_items(t, items) if cls is not bytes else None
    is_tuple = family(items) is tuple
    may_pin = observed and (is_tuple or not observed.words)
    if observed and may_pin and known is not None and len(known) * observed.value <= _LONGEST_FIXED:
        known *= t.objects.pin(observed)
        return Tuple(tuple(known)) if is_tuple else List.of(t, known, cls)
    source = _in_memory(t, items)
    if not isinstance(source, Span):
        source = Span.blank(t.join_all(source.children()), tuple).holding(
            t, list(source.children())
        )
    result = source.repeated(t, times)
    if is_tuple:
        return replace(result, cls=tuple)
    return result if cls is bytes else List.collect(t, result, cls)


def _new_table(t: Context, cls: Host, entries: Value, index: Value, default: Value = NONE) -> Value:
    if isinstance(entries, List):
        entries.kind.root().is_table = True
    return Table(entries, Int(ref_of(index)), t.storable(default), cls.obj)


def _assigns_in_set_loop(t: Context, table: Table) -> Value:
    is_assignment = t.commuting is dict_methods.set_item  # and not, say, `+=`
    in_order = _changeable(t, table.entries).is_filled_in_order(t) if is_assignment else 1
    return Bool(t.negate(in_order))


def _may_fill(t: Context, table: Table) -> Value:
    t.note("fills", table.shape())
    return Bool(int(not t.knows("looks at", table.shape())))


def _combined(t: Context, operation: Host, left: Value, right: Value) -> Value:
    left = t.run_library(set_methods.snapshot, left)

    def apply(other: Value) -> Value:
        if isinstance(other, Table):
            other = t.run_library(set_methods.snapshot, other)
        on_bits = bit_sets.combined(t, operation.obj.__name__.lstrip("_"), left, other)
        return on_bits or t.run_library(set_methods.on_tables, operation, left, other)

    return right.split(t, apply) if isinstance(left, bit_sets.BitSet) else apply(right)


def _numbering_block(t: Context, position: Int) -> Value:
    return Int(t.load_word(t.load_word("%heap", BLOCKS, "ptr"), position.ref))


def _hashable(t: Context, value: Value) -> Value:
    """A short table compares keys and never hashes them, but Python would."""
    value = t.storable(value)
    if part := _unhashable_part(value):
        raise t.fail(f"uses {part.describe()} as a key")
    return value


def _unhashable_part(value: Value) -> Value | None:
    if any(cls.__hash__ is None for cls in value.types()):
        return value
    if isinstance(value, Instance) and not classes.is_generated(value.cls.__hash__):
        return None  # its own `__hash__` decides what to do with its lists
    within = () if isinstance(value, Table) else value.children()
    return next(filter(None, map(_unhashable_part, within)), None)


def _changeable(t: Context, items: Value) -> List:
    if not isinstance(items, List):
        raise items.refusal(t, CHANGES_DATA)
    return items


INTRINSICS: dict[object, Callable[..., Value | None]] = {
    bytearray: _bytearray,
    bytes: _bytes,
    deque: lambda t, iterable=_NOTHING: List.collect(t, iterable, deque),
    len: lambda t, value, /: t.length(value),
    list: lambda t, items=_NOTHING, /: List.collect(t, items),
    tuple: _tuple,
    primitives.as_ordered: lambda t, items: (
        List.collect(t, items.snapshot(t)) if items.kind.may_be_unordered() else items
    ),
    primitives.by_kind: lambda t, function, value: value.split(t, partial(t.call, function)),
    primitives.combined: _combined,
    primitives.concatenated: _concatenated,
    primitives.copied: lambda t, value: t.storable(value).copied(t),
    primitives.data_address: lambda t, table: Int(
        t.emit(f"ptrtoint ptr {table.entries.pointer} to i64")
    ),
    primitives.default_of: lambda t, table: table.default,
    primitives.drop_first: lambda t, items: _changeable(t, items).drop_first(t),
    primitives.entries_of: lambda t, table: table.entries,
    primitives.frozen: _frozen,
    primitives.hashable: _hashable,
    primitives.index_address: lambda t, table: table.index,
    primitives.in_set_order: lambda t, count: Bool(
        t.negate(t.runs_in_order(t.set_loops[count.ref :]))
    ),
    primitives.is_bit_set: lambda t, value: Bool(int(isinstance(value, bit_sets.BitSet))),
    primitives.is_unordered: lambda t, items: Bool(t.negate(items.is_ordered(t))),
    primitives.kept_dict: lambda t: kept_dict(t, t.site("cache")),
    primitives.looked_at: lambda t, table: table.looked_at(t),
    primitives.may_fill: _may_fill,
    primitives.new_table: _new_table,
    primitives.new_text: lambda t, length: TEXT.allocated(t, ref_of(length)),
    primitives.assigns_in_set_loop: _assigns_in_set_loop,
    primitives.push_front: lambda t, items, item: _changeable(t, items).push_front(t, item),
    primitives.put_text: lambda t, text, at, part: text.put_all(t, ref_of(at), as_text(t, part)),
    primitives.repeated: _repeated,
    primitives.set_loops: lambda t: Int(len(t.set_loops)),
    primitives.set_unordered: lambda t, items, flag: items.set_ordered(t, t.negate(t.truth(flag))),
    primitives.switch_arenas: lambda t: t.arena.switch(),
    primitives.truncate: lambda t, items, length: _changeable(t, items).truncate(t, length),
    primitives.numbering_block: _numbering_block,
}
