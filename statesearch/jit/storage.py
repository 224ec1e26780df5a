"""Moves values between registers and memory, and from one shape to a wider one."""

from __future__ import annotations

import struct
from dataclasses import replace
from typing import TYPE_CHECKING

from statesearch.jit.errors import Restart, Unsupported
from statesearch.jit.ir import Ref, float_ref
from statesearch.jit.shapes import parts, shape_of
from statesearch.jit.values import (
    BLANK,
    NEVER,
    PLAIN,
    SINGLE,
    Bool,
    Flavor,
    Float,
    Int,
    List,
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

if TYPE_CHECKING:
    from statesearch.jit.flow import Flow

EXACT_IN_DOUBLE = 1 << 53
_ZEROS: dict[str, Ref] = {"i64": 0, "i1": 0, "double": float_ref(0.0), "ptr": "null"}


def zero(shape: Value) -> Value:
    return shape.rebuilt(_ZEROS[kind] for kind, _ in shape.leaves())


def as_int(flow: Flow, number: Number) -> Ref:
    """An Int or a Bool as an i64."""
    if isinstance(number, Bool) and isinstance(number.ref, str):
        return flow.emit(f"zext i1 {number.ref} to i64")
    return number.ref


def as_double(flow: Flow, number: Number) -> Ref:
    """Rounds a large int to the nearest float, as `float()` does."""
    if isinstance(number, Float | Mixed):
        return number.ref
    if isinstance(number.ref, int):
        return float_ref(float(number.ref))
    return flow.emit(f"sitofp i64 {as_int(flow, number)} to double")


def without_floats(flow: Flow, value: Value, cause: str) -> Value:
    """With each number that may be a float taken as an int. It is a fault if it is none."""
    if isinstance(value, Mixed):
        flow.check(flow.negate(value.is_float), cause)
        return Int(flow.emit(f"fptosi double {value.ref} to i64"), value.flavor)
    if isinstance(value, Tuple):
        return replace(value, items=tuple(without_floats(flow, x, cause) for x in value.items))
    return value


def fits_double(flow: Flow, number: Number) -> Ref:
    if not isinstance(number, Int):
        return 1
    if isinstance(number.ref, int):
        return int(float(number.ref) == number.ref)  # so a sentinel such as 10**18 does
    moved = flow.plain("add", number.ref, EXACT_IN_DOUBLE)
    return flow.compare("ult", moved, 2 * EXACT_IN_DOUBLE + 1)


def cell_shape(code: str, numpy: bool = False) -> Number:
    """The number that a buffer of this `struct` format holds."""
    if code in "fd":
        return Float(BLANK, SINGLE if numpy and code == "f" else Flavor(numpy, sure=numpy))
    if code == "?":
        return Bool(BLANK, Flavor(numpy))
    if not numpy:
        return Int(BLANK, PLAIN)
    bits = 8 * struct.calcsize(code)
    if code.islower():
        return Int(BLANK, Flavor(True, low=-(1 << bits - 1), high=(1 << bits - 1) - 1))
    # Arithmetic may turn a uint64 into a float, so that gets an empty range, and always faults.
    return Int(BLANK, Flavor(True, low=0, high=(1 << bits) - 1 if bits < 64 else -1))


def cell_type(code: str) -> str:
    return {"f": "float", "d": "double", "w": "i32"}.get(code) or f"i{8 * struct.calcsize(code)}"


def load_cell(flow: Flow, pointer: Ref, code: str, shape: Value, fixed: bool = True) -> Value:
    """One number from a buffer. `fixed` promises that it does not change while the code runs."""
    kind = cell_type(code)
    ref: Ref = flow.emit(f"load {kind}, ptr {pointer}, align 1{', !invariant.load !1' * fixed}")
    if code == "?":
        ref = flow.emit(f"icmp ne i8 {ref}, 0")
    elif code == "f":
        ref = flow.emit(f"fpext float {ref} to double")
    elif kind not in ("i64", "double"):
        ref = flow.emit(f"{'sext' if code.islower() else 'zext'} {kind} {ref} to i64")
    elif code.isupper():
        flow.check(flow.compare("sge", ref, 0), "reads an int of more than 63 bits")
    return shape.rebuilt(iter([ref]))


def load(flow: Flow, pointer: Ref, shape: Value, fixed: bool = False) -> Value:
    """A value that is stored as a word for each leaf."""
    refs: list[Ref] = []
    for number, (kind, _) in enumerate(shape.leaves()):
        place, stored = flow.offset(pointer, number), "i64" if kind == "i1" else kind
        ref = flow.emit(f"load {stored}, ptr {place}, align 8{', !invariant.load !1' * fixed}")
        refs.append(flow.emit(f"trunc i64 {ref} to i1") if kind == "i1" else ref)
    return shape.rebuilt(iter(refs))


def store(flow: Flow, pointer: Ref, value: Value) -> None:
    for number, (kind, ref) in enumerate(value.leaves()):
        word = f"i64 {as_int(flow, Bool(ref))}" if kind == "i1" else f"{kind} {ref}"
        flow.do(f"store {word}, ptr {flow.offset(pointer, number)}, align 8")


def item_pointer(flow: Flow, seq: Seq, index: Ref) -> Ref:
    if seq.code:
        return flow.offset(seq.pointer, index, cell_type(seq.code))
    return flow.offset(seq.pointer, flow.plain("mul", index, len(seq.item.leaves())))


def load_item(flow: Flow, seq: Seq, index: Ref) -> Value:
    """The item at a position that is known to be inside."""
    pointer = item_pointer(flow, seq, index)
    if seq.code == "w":
        return Seq(pointer, Int(1), NEVER, "str", "w")
    if seq.item is NEVER:
        raise flow.fail("indexes an empty collection")
    if isinstance(seq.item, Tuple) and seq.item.cls is list:
        return Seq(pointer, Int(len(seq.item.items)), seq.item.items[0], "row", home="local")
    if seq.code:
        return load_cell(flow, pointer, seq.code, seq.item, seq.home == "data")
    return load(flow, pointer, seq.item, seq.home == "data")


def spill(flow: Flow, items: tuple[Value, ...], item: Value) -> Seq:
    """A tuple in memory, so that a variable can index it."""
    cells = [coerce(flow, value, item) for value in items]
    leaves = [leaf for cell in cells for leaf in cell.leaves()]
    if all(isinstance(ref, int) for _, ref in leaves):
        pointer = flow.constant_array("i64", [ref for _, ref in leaves])
        return Seq(pointer, Int(len(items)), item, "tuple")
    pointer = flow.emit_first(f"alloca i64, i64 {len(leaves)}")
    store(flow, pointer, Tuple(tuple(cells)))
    return Seq(pointer, Int(len(items)), item, "tuple", home="local")


def as_seq(flow: Flow, value: List | Seq) -> Seq:
    """A list as it is at this moment."""
    if isinstance(value, Seq):
        return value
    flow.looked.append(value.site)
    length = flow.env.get(value.site)
    if not isinstance(length, Int):
        raise Unsupported("uses a list that only some paths make, or that has gone into another")
    return Seq(value.pointer, length, value.item, "list", home="local", guess=value.guess)


def widen(flow: Flow, target: List, item: Value) -> None:
    """Let a list hold items of a wider shape."""
    if target.item != item:
        flow.lessons.items[target.site] = item
        if target.item is not NEVER:
            raise Restart
        target.item = item


def unpacked(flow: Flow, seq: Seq, count: int) -> tuple[Value, ...]:
    """The items of a sequence that must have this many."""
    cause = f"has a sequence whose length is not {count}"
    flow.check(flow.compare("eq", seq.length.ref, count), cause)
    return tuple(load_item(flow, seq, index) for index in range(count))


def _usual_length(flow: Flow, seq: Seq) -> int | None:
    """The length of the longest tuple of such items in the values that the code is given."""
    depth = isinstance(seq.item, Tuple)
    tuples = (part.items for part in parts(flow.subject) if isinstance(part, Tuple))
    like = (items for items in tuples if all(isinstance(x, Tuple) == depth for x in items))
    return max(map(len, like), default=None)


def settled(flow: Flow, value: Value, like: Value, guessing: bool = True) -> Value:
    """With each tuple of run-time length fixed at the length it has in `like`, or its guess."""
    if isinstance(like, Maybe):
        like = like.value
    if isinstance(like, Ragged):
        like = Tuple(like.three.items[: len(value.items) if isinstance(value, Tuple) else 0])
        like = like if like.items else NEVER
    if isinstance(value, Seq) and value.kind == "tuple":
        if isinstance(like, Tuple) and like.is_tuple and (guessing or value.home == "local"):
            value = Tuple(unpacked(flow, value, len(like.items)))
        elif guessing and value.home == "local":
            guess = _usual_length(flow, value) if value.guess is None else value.guess
            value = value if guess is None else Tuple(unpacked(flow, value, guess))
    if not isinstance(value, Tuple):
        return value
    models = like.items if isinstance(like, Tuple) else ()
    if len(models) != len(value.items):
        models = (NEVER,) * len(value.items)
    pairs = zip(value.items, models, strict=True)
    return replace(value, items=tuple(settled(flow, *pair, guessing) for pair in pairs))


def ragged_length(flow: Flow, full: Ref) -> Int:
    return Int(flow.select(full, "i64", 3, 2))


def coerce(flow: Flow, value: Value, shape: Value) -> Value:
    """`value` in a shape that `join` made from its own."""
    match shape, value:
        case Opaque(), _:
            return shape
        case Maybe(value=inner, absent=absent), _:
            if value is absent:
                return Maybe(0, zero(inner), absent)
            if isinstance(value, Maybe) and value.absent is absent:
                return Maybe(value.present, coerce(flow, value.value, inner), absent)
            return Maybe(1, coerce(flow, value, inner), absent)
        case Mixed(flavor=flavor), Number() as number:
            flow.check(fits_double(flow, number), "mixes floats with an int above 2**53")
            is_float = number.is_float if isinstance(number, Mixed) else int(type(number) is Float)
            return Mixed(as_double(flow, number), flavor, is_float)
        case Int(flavor=flavor), Number() as number:
            return Int(as_int(flow, number), flavor)
        case Tuple(items, cls, names), Tuple() as record:
            pairs = zip(record.items, items, strict=True)
            return Tuple(tuple(coerce(flow, *pair) for pair in pairs), cls, names)
        case Ragged(three=three), (Tuple() | Ragged()) as edge:
            full = edge.full if isinstance(edge, Ragged) else int(len(edge.items) == 3)
            given = edge.three.items if isinstance(edge, Ragged) else edge.items
            cells = [coerce(flow, *pair) for pair in zip(given, three.items, strict=False)]
            return Ragged(full, Tuple((*cells, zero(three.items[2]))[:3]))
        case Seq(item=item), Ragged(full, three):
            value = replace(spill(flow, three.items, item), length=ragged_length(flow, full))
        case Seq(item=item), Tuple() as record:
            value = spill(flow, record.items, item)
        case Seq(item=item), List() as source:
            if source.item is not NEVER:
                widen(flow, source, item)
            source.shared = True
            value = as_seq(flow, source)
        case Seq(item=item), Seq() as seq if seq.item is not NEVER and seq.item != item:
            raise Unsupported(f"mixes sequences of {describe(seq.item)} and {describe(item)}")
        case (Number() | Seq() | Table(), _):
            pass
        case _ if shape_of(value) != shape:
            raise Unsupported(f"mixes {describe(value)} and {describe(shape)}")
    return shape.rebuilt(ref for _, ref in value.leaves())
