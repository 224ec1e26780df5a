"""The primitives that reach below Python: bare memory, bits, and the words of a `Layout`."""

from __future__ import annotations

from collections.abc import Callable

from statesearch.jit import memory
from statesearch.jit.binding import row_code
from statesearch.jit.binding.layout import Layout
from statesearch.jit.errors import Unsupported
from statesearch.jit.ir import arithmetic, chunks, packed
from statesearch.jit.ir.arena import TICKS
from statesearch.jit.ir.builder import BitField, Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import Value, ref_of
from statesearch.jit.kinds.bit_sets import BitSet
from statesearch.jit.kinds.complexes import Complex
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.kinds.instances import Instance
from statesearch.jit.kinds.numbers import (
    Bool,
    Float,
    Int,
    IntOrFloat,
    Number,
    as_index,
    as_number,
    known_int,
)
from statesearch.jit.kinds.records import RecordArray
from statesearch.jit.kinds.spans import Span, load_cell, store_cell
from statesearch.jit.kinds.strings import known_text
from statesearch.jit.kinds.tables import Table
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.kinds.wide import WideInt
from statesearch.jit.lessons import Remedy
from statesearch.jit.library import primitives


def _same(t: Context, left: Value, right: Value, /) -> Value:
    """In a collection Python takes an object to equal itself, even NaN, so NaN is a fault."""

    def compare(first: Value) -> Value:
        for part in first.children() if isinstance(first, Complex) else [first]:
            if isinstance(part, Float | IntOrFloat):
                t.check(t.emit(f"fcmp ord double {part.ref}, {part.ref}"), "looks for NaN")
        return Bool(t.holds("==", first, right))

    return left.split(t, compare)


def _is_float(t: Context, value: Value, or_numpy: Value | None = None, /) -> Value:
    if isinstance(value, Float | IntOrFloat) and value.flavor.numpy and not or_numpy:
        if value.flavor.always_numpy:
            return Bool(0)
        raise Unsupported("sums NumPy floats; apply float() to them first")
    if len(value.alternatives()) > 1:
        return value.split(t, lambda each: _is_float(t, each, or_numpy))
    return Bool(value.is_float if isinstance(value, IntOrFloat) else int(isinstance(value, Float)))


def _may_lack_order(t: Context, value: Value) -> Value:
    """An object that is ordered by its own `__lt__` is trusted to be so consistently."""

    def unordered(shape: Value) -> bool:
        if isinstance(shape, Instance | Tuple) and shape.special(t, "__lt__"):
            return False
        return isinstance(shape, Float | IntOrFloat | Table | BitSet) or any(
            map(unordered, shape.children())
        )

    return Bool(int(unordered(value)))


def _plain(t: Context, value: Value, /) -> Value:
    number = as_number(t, value)
    if isinstance(number, IntOrFloat):
        return IntOrFloat(number.ref, is_float=number.is_float)
    return Float(number.ref) if isinstance(number, Float) else number.rounded(t)


def _pointer(t: Context, address: Value) -> Ref:
    return t.emit(f"inttoptr i64 {ref_of(address)} to ptr")


def _poke(t: Context, address: Value, index: Value, word: Value) -> None:
    t.store_word(_pointer(t, address), ref_of(index), as_index(t, word).ref)


def _poke_byte(t: Context, address: Value, byte: Value) -> None:
    store_cell(t, _pointer(t, address), "B", ref_of(byte))


def _move_bytes(t: Context, target: Value, source: Value, count: Value) -> None:
    t.copy_bytes(_pointer(t, target), _pointer(t, source), ref_of(count))


def _prefetch(t: Context, array: Span, index: Value, /) -> None:
    place = ("ptr", array.address(t, as_index(t, index).ref))
    t.call_external("void", "llvm.prefetch.p0", place, ("i32", 0), ("i32", 3), ("i32", 1))


def _addresses(t: Context, array: RecordArray, first: Value, count: int) -> list[Ref]:
    start = array.position(t, first, count)
    return [t.offset(array.address(t, start), at) for at in range(count)]


def _read_words(t: Context, array: RecordArray, first: Value, count: Value, /) -> Value:
    places = _addresses(t, array, first, known_int(t, count, "a count"))
    return Tuple(tuple([Int(t.load_word(place)) for place in places]))


def _write_words(t: Context, array: RecordArray, first: Value, items: Tuple, /) -> None:
    for place, item in zip(
        _addresses(t, array, first, len(items.fields)), items.fields, strict=True
    ):
        t.store_word(place, 0, as_index(t, item).ref)


def _matching(t: Context, array: RecordArray, first: Value, mask: Value, value: Value, /) -> Value:
    cells = array.cells._replace(pointer=_addresses(t, array, first, memory.GROUP)[0])
    return Int(chunks.matching(t, cells, as_index(t, mask).ref, as_index(t, value).ref))


def _pack(t: Context, host: Host, ints: Tuple, /) -> Value:
    words, fits = packed.pack(t, host.obj.fields, [as_index(t, item).ref for item in ints.fields])
    return Tuple((Tuple(tuple(map(Int, words))), Bool(fits)))


def _unpack(t: Context, host: Host, words: Tuple, /) -> Value:
    fields = (BitField(ref_of(words.fields[word]), *rest) for word, *rest in host.obj.fields)
    return Tuple(tuple([Int(packed.unpack(t, field)) for field in fields]))


def _trailing_zeros(t: Context, word: Value, /) -> Value:
    return Int(t.call_external("i64", "llvm.cttz.i64", ("i64", as_index(t, word).ref), ("i1", 0)))


def _may_skip_item(t: Context, index: Value, length: Value) -> None:
    t.note("may skip", ref_of(index), ref_of(length))


def _assume(t: Context, holds: Value, cause: Value, learner: Host, number: Value, /) -> None:
    remedy = Remedy(learner.obj.learn, (known_int(t, number, "a number"),))
    t.check(t.truth(holds), str(known_text(cause)), remedy)


INTRINSICS: dict[object, Callable[..., Value | None]] = {
    primitives.allocate: lambda t, n: Int(
        t.emit(f"ptrtoint ptr {t.arena.allocate(ref_of(n))} to i64")
    ),
    primitives.c_hypot: lambda t, x, y: Float(arithmetic.c_function(t, "hypot", x.ref, y.ref)),
    primitives.floor_float: lambda t, x: Float(arithmetic.float_intrinsic(t, "floor", x.ref)),
    primitives.hash_of: lambda t, value: Int(t.hash(value)),
    primitives.is_float: _is_float,
    primitives.may_be_numpy: lambda t, x: Bool(int(isinstance(x, Number) and x.flavor.numpy)),
    primitives.may_lack_order: _may_lack_order,
    primitives.mixed: lambda t, code, word: Int(arithmetic.mix(t, code.ref, word.ref)),
    primitives.move_bytes: _move_bytes,
    primitives.peek: lambda t, address, index: Int(t.load_word(_pointer(t, address), index.ref)),
    primitives.peek_byte: lambda t, address: Int(load_cell(t, _pointer(t, address), "B")),
    primitives.poke: _poke,
    primitives.poke_byte: _poke_byte,
    primitives.same: _same,
    primitives.widened: lambda t, number: WideInt.extended(t, number, 2),
    memory.assume: _assume,
    memory.float_bits: lambda t, x: Int(
        t.emit(f"bitcast double {as_number(t, x).as_double(t)} to i64")
    ),
    memory.float_from_bits: lambda t, x: Float(
        t.emit(f"bitcast i64 {as_index(t, x).ref} to double")
    ),
    memory.BitFields.pack: _pack,
    memory.BitFields.unpack: _unpack,
    memory.read_words: _read_words,
    memory.write_words: _write_words,
    memory.matching: _matching,
    memory.may_skip_item: _may_skip_item,
    memory.plain: _plain,
    memory.prefetch: _prefetch,
    memory.settle: lambda t, host: host.obj.restore(lambda path: t.knows("needed", path)),
    memory.ticks: lambda t: Int(t.load_word("%heap", TICKS)),
    memory.trailing_zeros: _trailing_zeros,
    memory.within: lambda t, at, length: Bool(
        t.icmp("ult", as_index(t, at).ref, as_index(t, length).ref)
    ),
    Layout.fit: lambda t, host, value: row_code.fit(t, host.obj, value),
    Layout.value: lambda t, host, words: row_code.value_of(t, host.obj, words),
    Layout.words: lambda t, host, value: row_code.words_of(t, host.obj, value),
}
