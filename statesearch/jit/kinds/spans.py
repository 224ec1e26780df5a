"""Items of one shape that lie in memory and do not change: data, bytes, tuples of any length."""

from __future__ import annotations

import operator
import struct
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import field, replace
from functools import partial
from itertools import islice
from typing import Any

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir import chunks
from statesearch.jit.ir.builder import Ref, is_constant
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.rows import Columns, Encoder, RowReader, RowWriter
from statesearch.jit.ir.value import (
    BLANK,
    CHANGES_DATA,
    CHILD,
    COMPARISONS,
    NEVER,
    POINTER,
    Value,
    View,
    ref_of,
)
from statesearch.jit.kinds import iteration
from statesearch.jit.kinds.indexed import Indexed, Range
from statesearch.jit.kinds.numbers import INT, Int, as_index
from statesearch.jit.library import bytes_methods, primitives, sequences
from statesearch.jit.memory import GROUP

_CHANGING = {*vars(deque), "sort"} - {*vars(tuple), "copy", "maxlen"}


class AnyTuple(tuple[Any, ...]):
    """The class of a value that is a plain tuple on one path and a NamedTuple on another."""


def load(t: Context, pointer: Ref, shape: Value, is_data: bool = False) -> Value:
    """A value that is stored as a word for each leaf."""
    leaves = enumerate(shape.leaves())
    value = shape.rebuilt(
        iter([t.load_word(pointer, at, kind, is_data) for at, (kind, _) in leaves])
    )
    return value.as_data() if is_data else value


def store(t: Context, pointer: Ref, value: Value) -> None:
    for at, (kind, ref) in enumerate(value.leaves()):
        t.store_word(pointer, at, ref, kind)


def cell_type(code: str) -> str:
    return {"f": "float", "d": "double", "w": "i32"}.get(code) or f"i{8 * struct.calcsize(code)}"


def load_cell(t: Context, pointer: Ref, code: str, is_data: bool = False) -> Ref:
    """One number from a buffer of this `struct` format; "w" is a character."""
    kind = cell_type(code)
    invariant = ", !invariant.load !1" if is_data else ""
    ref = t.emit(f"load {kind}, ptr {pointer}, align 1{invariant}")
    if code == "?":
        return t.emit(f"icmp ne i8 {ref}, 0")
    if code == "f":
        return t.emit(f"fpext float {ref} to double")
    if kind not in ("i64", "double"):
        return t.emit(f"{'sext' if code in 'bhil' else 'zext'} {kind} {ref} to i64")
    if code.isupper():
        t.check(t.icmp("sge", ref, 0), "reads an int of more than 63 bits")
    return ref


def store_cell(t: Context, pointer: Ref, code: str, ref: Ref) -> None:
    kind = cell_type(code)
    if kind not in ("i64", "double"):
        ref = t.emit(f"trunc i64 {ref} to {kind}")
    t.do(f"store {kind} {ref}, ptr {pointer}")


class Span(Indexed):
    """`count` items of the shape `item`, from `pointer` on.

    cls: its type in Python. A list or a bytearray here is one that may not be changed.
    code: the `struct` format of an item; if empty, an item has a word for each leaf.
    is_data: the memory is never written, so LLVM may move loads from it.
    """

    pointer: Ref = field(metadata=POINTER)
    count: Int = field(metadata=CHILD)
    item: Value
    cls: type
    code: str = ""
    is_data: bool = field(default=False, compare=False)
    in_arena = True

    @classmethod
    def blank(cls, item: Value, kind: type, code: str = "") -> Span:
        return cls(BLANK, INT, item, kind, code)

    def children(self) -> Iterable[Value]:
        return (self.item,)

    def describe(self) -> str:
        return "a tuple" if self.cls is AnyTuple else Value.describe(self)

    def as_data(self) -> Value:
        return replace(self, is_data=True)

    @property
    def item_bytes(self) -> int:
        if not self.code:
            return 8 * len(self.item.leaves())
        return 4 if self.code == "w" else struct.calcsize(self.code)

    @property
    def cells(self) -> chunks.Cells:
        """The items as ints in memory. Each item must have one leaf."""
        return chunks.Cells(self.pointer, cell_type(self.code or "q"))

    def address(self, t: Context, index: Ref) -> Ref:
        if self.code:
            return t.offset(self.pointer, index, cell_type(self.code))
        return t.offset(self.pointer, t.unchecked("mul", index, len(self.item.leaves())))

    def get(self, t: Context, index: Ref) -> Value:
        """The item at a position that is known to be inside."""
        if self.item is NEVER:
            raise t.fail("indexes an empty collection")
        if not self.code:
            return load(t, self.address(t, index), self.item, self.is_data)
        ref = load_cell(t, self.address(t, index), self.code, self.is_data)
        return self.item.rebuilt(iter([ref]))

    def put(self, t: Context, index: Ref, item: Value) -> None:
        item = t.coerce(item, self.item)
        if self.code:
            store_cell(t, self.address(t, index), self.code, ref_of(item))
        else:
            store(t, self.address(t, index), item)

    def view(self, t: Context) -> View:
        return View(lambda: self.count, lambda index: self.get(t, index))

    def allocated(self, t: Context, count: Ref) -> Span:
        """A span of this shape, whose items are yet to be put."""
        t.check(t.icmp("ult", count, 1 << 32), "needs too much memory in one call")
        size = t.unchecked("add", t.unchecked("mul", count, self.item_bytes), 7)
        words = size >> 3 if isinstance(size, int) else t.emit(f"lshr i64 {size}, 3")
        return type(self)(t.arena.allocate(words), Int(count), self.item, self.cls, self.code)

    def filled(self, t: Context, view: View) -> Span:
        """A span of this shape, with the items of `view`."""
        fresh = self.allocated(t, ref_of(view.length()))
        iteration.count_up(t, fresh.count.ref, lambda index: fresh.put(t, index, view.get(index)))
        return fresh

    def holding(self, t: Context, items: Sequence[Value]) -> Span:
        """A span of this shape, with these storable items."""
        cells = [t.coerce(item, self.item) for item in items]
        leaves = [leaf for cell in cells for leaf in cell.leaves()]
        if not self.code and all(is_constant(ref) for _, ref in leaves):
            pointer = t.constant_data([("i64" if k == "i1" else k, ref) for k, ref in leaves])
            return replace(self, pointer=pointer, count=Int(len(items)), is_data=True)
        fresh = self.allocated(t, len(items))
        for index, cell in enumerate(cells):
            fresh.put(t, index, cell)
        return fresh

    def put_all(self, t: Context, start: Ref, source: Indexed) -> None:
        """Put the items of `source`, which fit this shape, from a position on."""
        if isinstance(source, Span) and (source.item, source.code) == (self.item, self.code):
            size = t.unchecked("mul", source.count.ref, self.item_bytes)
            t.copy_bytes(self.address(t, start), source.pointer, size)
            if not (t.wrapping or isinstance(size, int)):
                t.tick(t.emit(f"lshr i64 {size}, 5"))
            return
        view = source.view(t)
        count = ref_of(view.length())

        def put(index: Ref) -> None:
            self.put(t, t.unchecked("add", start, index), t.storable(view.get(index)))

        if isinstance(count, int) and (count <= 16 or not view.alike):
            for index in range(count):
                put(index)
        else:
            iteration.count_up(t, count, put)

    def concatenated(self, t: Context, pieces: Sequence[Indexed]) -> Span:
        """A span of this shape, with the items of all the pieces."""
        starts: list[Ref] = [0]
        for piece in pieces:
            starts.append(t.unchecked("add", ref_of(piece.length(t)), starts[-1]))
        fresh = self.allocated(t, starts.pop())
        for start, piece in zip(starts, pieces, strict=True):
            fresh.put_all(t, start, piece)
        return fresh

    def repeated(self, t: Context, times: Value) -> Span:
        count = as_index(t, t.run_library(max, as_index(t, times), Int(0)))
        fresh = self.allocated(t, ref_of(t.operate("*", count, self.count)))
        turns = t.select(t.icmp("eq", self.count.ref, 0), 0, count.ref)
        source = View(
            lambda: Int(turns), lambda index: Int(t.unchecked("mul", index, self.count.ref))
        )
        if self.count.ref == 1:
            item = self.get(t, 0)
            iteration.iterate(t, source, lambda at: fresh.put(t, ref_of(at), item))
        else:
            iteration.iterate(t, source, lambda at: fresh.put_all(t, ref_of(at), self))
        return fresh

    def copied(self, t: Context) -> Value:
        if self.is_data:
            return self
        item = self.item
        if any(part.in_arena for part in item.parts()):
            item = shape_of_result(t, lambda: load(t, "null", self.item).copied(t))
        return replace(self, item=item).filled(t, self.view(t).map(lambda each: each.copied(t)))

    def get_slice(self, t: Context, bounds: Sequence[Value]) -> Value:
        places = Range.of_slice(t, self.count.ref, bounds)
        if places.step == 1:
            piece = replace(self, pointer=self.address(t, places.start), count=places.count)
        else:
            piece = self.filled(t, places.view(t).map(lambda at: self.get(t, ref_of(at))))
        if self.cls in (list, bytearray):  # a copy is there to be changed
            return t.run_library(self.cls, piece)
        return replace(piece, cls=tuple) if self.cls is AnyTuple else piece

    def attribute(self, t: Context, name: str) -> Value:
        if name in _CHANGING and hasattr(self.cls, name):
            raise self.refusal(t, CHANGES_DATA)
        return Value.attribute(self, t, name)

    def py_copy(self, t: Context) -> Value:
        if self.cls not in (list, bytearray):
            raise self.refusal(t, "uses .copy of {}")
        return t.run_library(self.cls, self)

    def contains(self, t: Context, item: Value) -> Ref | None:
        if self.cls in (bytes, bytearray) and family(item) is bytes:
            return t.truth(t.run_library(bytes_methods.has_bytes, self, item))
        if self.cls in (bytes, bytearray):
            t.check(t.icmp("ult", as_index(t, item).ref, 256), "looks in bytes for no byte")
        return None

    def hash(self, t: Context) -> Ref:
        if not issubclass(self.cls, tuple | bytes):
            raise t.fail(f"uses {self.describe()} as a key")
        return ref_of(t.run_library(sequences.hash_of_items, self))

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        return sequence_binary(t, symbol, self, other)

    def check_row(self) -> None:
        if not issubclass(self.cls, tuple | bytes | str):
            raise Unsupported(f"is {self.describe()}; use a tuple")
        self.item.check_row()

    def faithful(self, exact: bool) -> bool:
        return self.cls is not AnyTuple

    def write(self, t: Context, row: RowWriter) -> None:
        tail = row.tail()
        tail.word(self.count.ref, signed=False)
        one_by_one = partial(iteration.iterate, t, self.view(t), lambda item: item.write(t, tail))
        if self._holds_plain_words:
            at_once = partial(
                chunks.write_small, t, self.cells, self.count.ref, self.cls is not str
            )
            tail.take_bytes(self.count.ref, at_once, one_by_one)
        else:
            one_by_one()

    def read(self, t: Context, row: RowReader) -> Value:
        tail = row.tail()
        count = Int(tail.word(signed=False))
        if self.item is NEVER:
            return replace(self, pointer="null", count=Int(0))
        shape = replace(self, item=shape_read(t, self.item, tail))
        if not self._holds_plain_words:
            return shape.filled(t, View(lambda: count, lambda _: self.item.read(t, tail)))
        room = t.unchecked("add", count.ref, GROUP - 1)
        fresh = replace(shape.allocated(t, room), count=count)

        def read_item(at: Ref) -> None:
            fresh.put(t, at, self.item.read(t, tail))

        at_once = partial(chunks.read_small, t, fresh.cells, count.ref, self.cls is not str)
        tail.take_bytes(count.ref, at_once, lambda: iteration.count_up(t, count.ref, read_item))
        return fresh

    @property
    def _holds_plain_words(self) -> bool:
        return self.cls is str or type(self.item) is Int

    def encode(self, obj: Any, row: Encoder) -> None:
        if not isinstance(obj, tuple if self.cls is AnyTuple else self.cls):
            raise TypeError(obj)
        tail = row.tail()
        tail.word(len(obj), signed=False)  # type: ignore[arg-type]
        for item in obj:  # type: ignore[attr-defined]
            self.item.encode(item, tail)

    def decode(self, columns: Columns) -> Iterator[Any]:
        tail = columns.tail()
        build: Any = "".join if self.cls is str else tuple if self.cls is AnyTuple else self.cls
        items = self.item.decode(tail)
        return (build(islice(items, count)) for count in tail.column(signed=False))


def shape_of_result(t: Context, code: Callable[[], Value]) -> Value:
    """The shape of what `code` gives. Nothing is translated."""
    undo = t.savepoint()
    try:
        return code().shape()
    finally:
        undo()


def shape_read(t: Context, shape: Value, row: RowReader) -> Value:
    """A number that is read from a row may have another flavor than it was written with."""
    if all(part.faithful(row.exact) for part in shape.parts()):
        return shape
    return shape_of_result(t, lambda: shape.read(t, row))


def family(value: Value) -> type | None:
    """The built-in type whose operators a sequence has. Only those of one family compare."""
    if not isinstance(value, Indexed):
        return None
    [cls] = value.types()
    return tuple if issubclass(cls, tuple) else bytes if cls is bytearray else cls


def sequence_binary(t: Context, symbol: str, ours: Indexed, other: Value) -> Value | None:
    """Comparisons, `+` and `*` of tuples, lists and bytes."""
    kind = family(ours)
    if kind not in (tuple, list, bytes) and (kind is not deque or symbol in "+*"):
        raise ours.refusal(t, f"applies {symbol} to {{}}")
    if symbol == "*":
        return t.run_library(primitives.repeated, ours, as_index(t, other))
    if family(other) is not kind:
        return None
    if symbol in ("==", "!="):
        same = t.truth(t.run_library(sequences.equal_items, ours, other))
        return t.flag(same if symbol == "==" else t.negate(same))
    if symbol in COMPARISONS:
        holds = t.objects.ours(getattr(operator, COMPARISONS[symbol]))
        return t.run_library(sequences.in_order, ours, other, holds)
    return t.run_library(primitives.concatenated, ours, other) if symbol == "+" else None
