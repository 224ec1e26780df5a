"""Loops that take eight items at a time, as one vector.

Most texts and tuples in a search are short. A loop over single items then spends its time on a
mispredicted exit, where these go round once or twice.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from statesearch.jit.ir.arithmetic import mix
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.value import Value, Word, ref_of
from statesearch.jit.memory import GROUP

if TYPE_CHECKING:
    from statesearch.jit.ir.context import Context
    from statesearch.jit.ir.flow import OpenPath

_FLAGS, _BYTES = "<8 x i1>", "<8 x i8>"
_ZEROS = "zeroinitializer"


class Cells(NamedTuple):
    """Ints in memory. `kind` is the LLVM type of one."""

    pointer: Ref
    kind: str

    @property
    def vector(self) -> str:
        return f"<8 x {self.kind}>"

    def load(self, t: Context, first: Ref, inside: Ref) -> Ref:
        """The lanes that are not `inside` are not read, and are 0."""
        place = "ptr", t.offset(self.pointer, first, self.kind)
        operands = place, ("i32", 1), (_FLAGS, inside), (self.vector, _ZEROS)
        return t.call_external(self.vector, f"llvm.masked.load.v8{self.kind}.p0", *operands)

    def apply(self, t: Context, opcode: str, lanes: Ref, other: Ref) -> Ref:
        """An int for `other` stands for that int in each lane."""
        other = f"splat ({self.kind} {other})" if isinstance(other, int) else other
        return t.emit(f"{opcode} {self.vector} {lanes}, {other}")


def equal(t: Context, left: Cells, right: Cells, count: Ref) -> Ref:
    def differ(first: Ref, inside: Ref) -> Ref:
        lanes = left.load(t, first, inside), right.load(t, first, inside)
        return left.apply(t, "icmp ne", *lanes)

    return _no_lane(t, count, differ, _each_chunk_backwards)


def matching(t: Context, cells: Cells, mask: Ref, value: Ref) -> Ref:
    """`memory.matching`."""
    lanes = t.emit(f"load {cells.vector}, ptr {cells.pointer}, align 1")
    masked = cells.apply(t, "and", lanes, _in_each_lane(t, mask))
    flags = cells.apply(t, "icmp eq", masked, _in_each_lane(t, value))
    return t.emit(f"zext i8 {t.emit(f'bitcast {_FLAGS} {flags} to i8')} to i64")


def hash_of_characters(t: Context, text: Cells, count: Ref) -> Ref:
    """It agrees with `hash_of_character` on a text of one."""
    site = t.site("hash")
    t.variables[site] = Word(0)

    def take(first: Ref, inside: Ref) -> None:
        lanes = text.load(t, first, inside)
        folded = text.apply(t, "add", lanes, text.apply(t, "lshr", lanes, 7))
        word = t.emit(f"bitcast {_BYTES} {_resized(t, folded, text.vector, _BYTES)} to i64")
        t.variables[site] = Word(mix(t, ref_of(t.variables[site]), word))

    _each_chunk_backwards(t, count, take, site)
    return ref_of(t.variables.pop(site))


def hash_of_character(t: Context, code: Ref) -> Ref:
    folded = t.unchecked("add", code, t.emit(f"lshr i64 {code}, 7"))
    return mix(t, 0, t.emit(f"and i64 {folded}, 255"))


def write_small(t: Context, items: Cells, count: Ref, signed: bool, target: Ref) -> Ref:
    """Write to a row's tail a byte for each item, and up to seven zeros.

    False if an item is negative, or too large for a byte.
    """

    def too_large(first: Ref, inside: Ref) -> Ref:
        lanes = items.load(t, first, inside)
        large = items.apply(t, "icmp uge", lanes, 64 if signed else 127)
        lanes = items.apply(t, "add", items.apply(t, "shl", lanes, int(signed)), 1)
        narrow = _resized(t, lanes, items.vector, _BYTES)
        kept = t.select(inside, narrow, _ZEROS, _BYTES, _FLAGS)
        t.do(f"store {_BYTES} {kept}, ptr {t.offset(target, first, 'i8')}, align 1")
        return large

    return _no_lane(t, count, too_large, _each_chunk)


def read_small(t: Context, items: Cells, count: Ref, signed: bool, source: Ref) -> Ref:
    """The reverse of `write_small`. Both ranges must have room for seven more."""
    row = Cells(source, "i8")

    def too_large(first: Ref, inside: Ref) -> Ref:
        loaded = t.emit(f"load {_BYTES}, ptr {t.offset(source, first, 'i8')}, align 1")
        numbers = t.select(inside, row.apply(t, "sub", loaded, 1), _ZEROS, _BYTES, _FLAGS)
        lanes = _resized(t, row.apply(t, "lshr", numbers, int(signed)), _BYTES, items.vector)
        place = t.offset(items.pointer, first, items.kind)
        t.do(f"store {items.vector} {lanes}, ptr {place}, align 1")
        is_negative = row.apply(t, "shl", row.apply(t, "and", numbers, int(signed)), 7)
        return row.apply(t, "icmp uge", row.apply(t, "or", numbers, is_negative), 127)

    return _no_lane(t, count, too_large, _each_chunk)


def _in_each_lane(t: Context, word: Ref) -> Ref:
    """Its low 32 bits."""
    half = t.emit(f"trunc i64 {word} to i32")
    single = t.emit(f"insertelement <8 x i32> poison, i32 {half}, i32 0")
    return t.emit(f"shufflevector <8 x i32> {single}, <8 x i32> poison, <8 x i32> {_ZEROS}")


def _resized(t: Context, lanes: Ref, old: str, new: str) -> Ref:
    if old == new:
        return lanes
    return t.emit(f"{'trunc' if new == _BYTES else 'zext'} {old} {lanes} to {new}")


def _no_lane(
    t: Context, count: Ref, flags: Callable[[Ref, Ref], Ref], walk: Callable[..., None]
) -> Ref:
    """Whether `flags` is false in every lane of every chunk."""
    ends: list[OpenPath] = []

    def test(first: Ref, inside: Ref) -> None:
        bits = t.emit(f"bitcast {_FLAGS} {flags(first, inside)} to i8")
        t.leave_if(t.emit(f"icmp ne i8 {bits}, 0"), ends, Word(0, "i1"))

    def loop() -> Value:
        walk(t, count, test)
        return Word(1, "i1")

    t.run(ends, loop)
    return ref_of(t.land(ends))


def _each_chunk(t: Context, count: Ref, each: Callable[[Ref, Ref], object]) -> None:
    """`each` is given the position of the chunk, and which of its lanes are inside."""
    site = t.site("chunks")
    ends: list[OpenPath] = []

    def turn() -> None:
        first = ref_of(t.variables[site])
        rest = t.unchecked("sub", count, first)
        t.leave_if(t.icmp("sle", rest, 0), ends)
        if not t.wrapping:
            t.tick()
        t.variables[site] = Word(t.unchecked("add", first, GROUP))
        each(first, _first_lanes(t, rest))

    t.variables[site] = Word(0)
    t.repeat(site, turn, [site])
    t.land(ends)
    del t.variables[site]


def _each_chunk_backwards(
    t: Context, count: Ref, each: Callable[[Ref, Ref], object], *changing: int
) -> None:
    """The last two chunks may overlap, so that all have the same lanes inside.

    Names that are compared mostly differ near their ends.
    """
    site, inside = t.site("chunks"), _first_lanes(t, count)
    ends: list[OpenPath] = []

    def turn() -> None:
        start = t.unchecked("sub", ref_of(t.variables[site]), GROUP)
        if not t.wrapping:
            t.tick()
        each(t.select(t.icmp("sgt", start, 0), start, 0), inside)
        t.leave_if(t.icmp("sle", start, 0), ends)
        t.variables[site] = Word(start)

    t.variables[site] = Word(count)
    t.repeat(site, turn, [site, *changing])
    t.land(ends)
    del t.variables[site]


def _first_lanes(t: Context, count: Ref) -> Ref:
    counts = _in_each_lane(t, t.select(t.icmp("slt", count, GROUP), count, GROUP))
    lanes = ", ".join(f"i32 {lane}" for lane in range(GROUP))
    return t.emit(f"icmp sgt <8 x i32> {counts}, <{lanes}>")
