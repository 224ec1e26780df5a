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


def _row(t: Translator, rows: Fields, index: Value, count: int) -> tuple[list[Ref], Ref]:
    """The address of each int, and how many bits of a word lie beyond one."""
    length, width = _load(t, rows.offset + 8), _load(t, rows.offset + 16)
    size = t.plain("mul", width, count)
    number = t.integer(index).ref
    # An index within 32 bits cannot overflow the product.
    start = t.plain("mul", t.emit(f"and i64 {number}, {(1 << 32) - 1}"), size)
    last = t.plain("sub", t.plain("sub", length, 8), size)
    t.check(t.compare("sle", start, last), sequences.OUT_OF_RANGE)
    first = t.offset(_load(t, rows.offset, "ptr"), start, "i8")
    places = [t.offset(first, t.plain("mul", width, at) if at else 0, "i8") for at in range(count)]
    return places, t.plain("sub", 64, t.plain("mul", width, 8))


def _narrowed(t: Translator, word: Ref, spare: Ref) -> Ref:
    return t.emit(f"ashr i64 {t.emit(f'shl i64 {word}, {spare}')}, {spare}")


def read_row(t: Translator, rows: Fields, index: Value, count: Value, /) -> Value:
    """Each int is loaded as a whole word, so the width can change with no new code."""
    places, spare = _row(t, rows, index, t.constant(count, "a count"))
    words = [t.emit(f"load i64, ptr {place}, align 1") for place in places]
    return Tuple(tuple(Int(_narrowed(t, word, spare)) for word in words))


def write_row(t: Translator, rows: Fields, index: Value, words: Tuple, /) -> Value:
    places, spare = _row(t, rows, index, len(words.items))
    # Adding half the range makes all that fit into small unsigned numbers.
    bits = t.plain("sub", 63, spare)
    half = t.emit(f"shl i64 1, {bits}")
    seen: Ref = 0
    for place, word in zip(places, words.items, strict=True):
        ref = t.integer(word).ref
        t.do(f"store i64 {ref}, ptr {place}, align 1")
        seen = t.emit(f"or i64 {seen}, {t.plain('add', half, ref)}")
    return Bool(t.compare("ult", t.emit(f"lshr i64 {seen}, {bits}"), 2))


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
    return Tuple(tuple(Int(as_int(t, Bool(ref)) if kind == "i1" else ref) for kind, ref in leaves))


def value_of(t: Translator, host: Host, words: Tuple, /) -> Value:
    shape: Value = host.obj.shape
    if t.subject is NEVER:
        t.subject = shape
    pairs = zip(shape.leaves(), map(t.integer, words.items), strict=True)
    return shape.rebuilt(
        t.compare("ne", word.ref, 0) if kind == "i1" else word.ref for (kind, _), word in pairs
    )
