"""The compiled side of `memory` and `Layout`."""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING

from statesearch.jit import memory, numbers, sequences
from statesearch.jit.errors import Restart, Unsupported
from statesearch.jit.ir import Ref
from statesearch.jit.layout import Layout
from statesearch.jit.shapes import join, shape_of
from statesearch.jit.storage import as_int, cell_type, coerce, item_pointer, settled, without_floats
from statesearch.jit.values import (
    INT,
    NEVER,
    NONE,
    Bool,
    Fields,
    Float,
    Host,
    Int,
    Mixed,
    Seq,
    Tuple,
    Value,
)

if TYPE_CHECKING:
    from statesearch.jit.translator import Translator


def _at_entry(t: Translator, kind: str, offset: int) -> str:
    place = t.emit_first(f"getelementptr i8, ptr %record, i64 {offset}")
    return t.emit_first(f"load {kind}, ptr {place}, align 8")


def _cell(t: Translator, offset: int, kind: str = "i64") -> str:
    """A field lives in a register while the code runs."""
    if offset not in t.fields:
        t.fields[offset] = t.emit_first(f"alloca {kind}")
        t.entry.append(f"store {kind} {_at_entry(t, kind, offset)}, ptr {t.fields[offset]}")
    return t.fields[offset]


def _load(t: Translator, offset: int, kind: str = "i64") -> str:
    return t.emit(f"load {kind}, ptr {_cell(t, offset, kind)}")


def get_field(t: Translator, owner: Fields, name: str) -> Value | None:
    fields = (field for base in owner.cls.__mro__ for field in vars(base).get("_fields_", ()))
    kind = dict(fields).get(name)
    if kind is None:
        return None
    offset = owner.offset + getattr(owner.cls, name).offset
    if issubclass(kind, memory.Array):
        code = memory.WIDTH_CODES[ctypes.sizeof(kind.CELL)]
        return Seq(_load(t, offset, "ptr"), Int(_load(t, offset + 8)), INT, "array", code, "array")
    return Fields(kind, offset) if issubclass(kind, memory.Record) else Int(_load(t, offset))


def set_field(t: Translator, owner: Fields, name: str, value: Value) -> None:
    offset = owner.offset + getattr(owner.cls, name).offset
    t.written[offset] = None
    t.do(f"store i64 {t.integer(value).ref}, ptr {_cell(t, offset)}")


def write_back(t: Translator) -> None:
    for offset in t.written:
        t.do(f"store i64 {_load(t, offset)}, ptr {t.offset('%record', offset, 'i8')}, align 8")


def set_item(t: Translator, array: Seq, index: Value, value: Value) -> None:
    place = sequences.position(t, index, array.length.ref, from_end=False)
    kind, ref = cell_type(array.code), t.integer(value).ref
    if kind != "i64":
        ref = t.emit(f"trunc i64 {ref} to {kind}")
    t.do(f"store {kind} {ref}, ptr {item_pointer(t, array, place.ref)}")


def _span(t: Translator, array: Seq, first: Value, count: int) -> list[Ref]:
    """The addresses of `count` items."""
    start, room = t.integer(first).ref, t.plain("sub", array.length.ref, count - 1)
    if count > 1:
        room = t.select(t.compare("sgt", room, 0), "i64", room, 0)
    if count:
        t.check(t.compare("ult", start, room), sequences.OUT_OF_RANGE)
    return [t.offset(item_pointer(t, array, start), at) for at in range(count)]


def read_words(t: Translator, array: Seq, first: Value, count: Value, /) -> Value:
    places = _span(t, array, first, t.constant(count, "a count"))
    return Tuple(tuple(Int(t.emit(f"load i64, ptr {place}")) for place in places))


def write_words(t: Translator, array: Seq, first: Value, items: Tuple, /) -> Value:
    for place, item in zip(_span(t, array, first, len(items.items)), items.items, strict=True):
        t.do(f"store i64 {t.integer(item).ref}, ptr {place}")
    return NONE


def pack(t: Translator, host: Host, ints: Tuple, /) -> Value:
    words: dict[int, Ref] = {}
    excess: dict[int, Ref] = {}  # by width: the biased ints, combined with `or`
    for (word, shift, bits, bias), item in zip(host.obj.fields, ints.items, strict=True):
        biased = t.plain("add", t.integer(item).ref, bias)
        words[word] = t.emit(f"or i64 {words.get(word, 0)}, {t.emit(f'shl i64 {biased}, {shift}')}")
        if bits < 64:
            excess[bits] = t.emit(f"or i64 {excess.get(bits, 0)}, {biased}")
    fits: Ref = 1
    for bits, combined in excess.items():
        fits = t.both(fits, t.compare("ult", combined, 1 << bits))
    return Tuple((Tuple(tuple(map(Int, words.values()))), Bool(fits)))


def unpack(t: Translator, host: Host, words: Tuple, /) -> Value:
    ints = []
    for word, shift, bits, bias in host.obj.fields:
        ref = t.integer(words.items[word]).ref
        if bits < 64:
            biased = t.emit(f"and i64 {t.emit(f'lshr i64 {ref}, {shift}')}, {(1 << bits) - 1}")
            ref = t.plain("sub", biased, bias)
        ints.append(Int(ref))
    return Tuple(tuple(ints))


def float_bits(t: Translator, value: Value, /) -> Value:
    return Int(t.emit(f"bitcast double {t.number(value).ref} to i64"))


def float_from_bits(t: Translator, bits: Value, /) -> Value:
    return Float(t.emit(f"bitcast i64 {t.integer(bits).ref} to double"))


def plain(t: Translator, value: Value, /) -> Value:
    number = t.number(value)
    if isinstance(number, Mixed):
        return Mixed(number.ref, is_float=number.is_float)
    return Float(number.ref) if isinstance(number, Float) else numbers.to_int(t, number)


def prefetch(t: Translator, array: Seq, index: Value, /) -> Value:
    place = ("ptr", item_pointer(t, array, t.integer(index).ref))
    t.call_external("void", "llvm.prefetch.p0", place, ("i32", 0), ("i32", 3), ("i32", 1))
    return NONE


def ticks(t: Translator) -> Value:
    return Int(t.emit(f"load i64, ptr {t.ticks}"))


def within(t: Translator, index: Value, length: Value, /) -> Value:
    return Bool(t.compare("ult", t.integer(index).ref, t.integer(length).ref))


def trailing_zeros(t: Translator, word: Value, /) -> Value:
    return Int(t.call_external("i64", "llvm.cttz.i64", ("i64", t.integer(word).ref), ("i1", 0)))


def fit(t: Translator, host: Host, value: Value, /) -> Value:
    layout: Layout = host.obj
    value = settled(t, t.storable(value), layout.shape)
    if not layout.floats:
        value = without_floats(t, value, f"has a float in a {layout.what}")
    layout.check(shape_of(value))
    shape = join(layout.shape, shape_of(value))
    if shape != layout.shape:
        try:
            layout.check(shape)
        except Unsupported as refusal:
            cause = refusal.cause.partition("that may be ")[2] or "tuples of different lengths"
            raise Unsupported(f"has {layout.what}s of different forms: {cause}") from None
        # Code may have been written for no value yet, or for ints alone.
        harmless = layout.shape is NEVER and (not layout.floats or isinstance(shape, Int))
        layout.shape = shape
        if not harmless:
            raise Restart
    return coerce(t, value, shape)


def words_of(t: Translator, host: Host, value: Value, /) -> Value:
    leaves = fit(t, host, value).leaves()
    words = {
        "i1": lambda ref: Int(as_int(t, Bool(ref))),
        "double": lambda ref: float_bits(t, Float(ref)),
    }
    return Tuple(tuple(words.get(kind, Int)(ref) for kind, ref in leaves))


def value_of(t: Translator, host: Host, words: Tuple, /) -> Value:
    shape: Value = host.obj.shape
    if t.subject is NEVER:
        t.subject = shape
    pairs = zip(shape.leaves(), map(t.integer, words.items), strict=True)
    return shape.rebuilt(
        t.compare("ne", word.ref, 0) if kind == "i1" else word.ref for (kind, _), word in pairs
    )
