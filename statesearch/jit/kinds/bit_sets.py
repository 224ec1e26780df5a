"""A frozenset as a bit for each element of a universe. See `binding.universe`.

Such sets come from a state's row. An operation works on the bits where the other operand's
elements have the universe's shape. Otherwise the library takes this set as it takes any other.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Mapping
from dataclasses import field, replace
from functools import partial, reduce
from typing import Any

from statesearch.jit.ir.arithmetic import int_binary
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.rows import Columns, Encoder
from statesearch.jit.ir.value import BLANK, I64, NEVER, NONE, Items, Value, View, ref_of
from statesearch.jit.kinds.numbers import INT, Bool, Int
from statesearch.jit.kinds.set_order import Unsorted, in_set_order
from statesearch.jit.kinds.spans import Span
from statesearch.jit.kinds.tables import Table
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.kinds.wide import WideInt
from statesearch.jit.library import hash_table, set_methods

_METHODS = {name: x for name, x in set_methods.FROZEN_METHODS.items() if name != "__contains__"}
_BITWISE = {"union": "|", "symmetric": "^", "intersection": "&", "disjoint": "&"}


class BitSet(Value):
    """Bit `n` of the words, the lowest word first, stands for the universe's element `n`."""

    words: tuple[Ref, ...] = field(metadata=I64)
    universe: Any
    cls = frozenset

    @classmethod
    def blank(cls, universe: Any) -> BitSet:
        return cls((BLANK,) * universe.width, universe)

    @property
    def table_shape(self) -> Table:
        return Table(Span.blank(Tuple((self.universe.shape, NONE)), list), INT, NONE, frozenset)

    def library(self) -> Mapping[str, Any]:
        return _METHODS

    def _ask(self, t: Context, method: str, *args: Value) -> Value:
        return t.call(t.attribute(t.objects.ours(self.universe), method), *args)

    @property
    def _ints(self) -> Tuple:
        return Tuple(tuple(map(Int, self.words)))

    def _could_hold(self, t: Context, shape: Value) -> bool:
        """Within one such shape, elements are equal just when their rows are."""
        return bool(t.join(self.universe.shape, shape) == self.universe.shape)

    def length(self, t: Context) -> Value:
        count: Ref = 0
        for word in self.words:
            count = t.unchecked(
                "add", count, t.call_external("i64", "llvm.ctpop.i64", ("i64", word))
            )
        return Int(count)

    def truth(self, t: Context) -> Ref:
        return t.icmp("ne", reduce(partial(int_binary, t, "|"), self.words), 0)

    def hash(self, t: Context) -> Ref:
        return ref_of(t.run_library(set_methods.hash_of_set, self))

    def _view(self, t: Context) -> View:
        count = self.length(t)
        numbers = self._ask(t, "numbers_in", self._ints, count)
        return View(lambda: count, lambda at: self._ask(t, "element_at", numbers, Int(at)))

    def is_ordered(self, t: Context) -> Ref:
        return t.icmp("sle", ref_of(self.length(t)), 1)

    def items(self, t: Context) -> Items:
        return in_set_order(t, self._view(t), self.is_ordered(t))

    def contains(self, t: Context, item: Value) -> Ref:
        def look_up(each: Value) -> Value:
            if self._could_hold(t, each.shape()):
                return self._ask(t, "has", self._ints, each)
            return Bool(t.contains(self.as_table(t, self.table_shape), each))

        return ref_of(t.storable(item).split(t, look_up))

    def py___contains__(self, t: Context, item: Value, /) -> Value:
        return Bool(self.contains(t, item))

    def as_table(self, t: Context, shape: Table) -> Table:
        assert isinstance(shape.entries, Span)
        entries = shape.entries.filled(t, self._view(t).map(lambda key: Tuple((key, NONE))))
        return Table(entries, t.run_library(hash_table.new_index, entries.count), NONE, frozenset)

    def from_table(self, t: Context, table: Table) -> Value:
        """`table` in this shape; or as it is, if its elements have another shape."""
        bits = self.bits_of(t, table, adding=True)
        return bits[0] if bits else table

    def bits_of(self, t: Context, other: Value, adding: bool) -> tuple[BitSet, Ref] | None:
        """Those of its elements that are in the universe, and whether they all are.

        adding: let the others join the universe.
        None if `other` is not a set or a tuple with elements of the universe's shape.
        """
        if isinstance(other, BitSet):
            return (other, 1) if other.universe is self.universe else None
        other = other.inner if isinstance(other, Unsorted) else other
        if isinstance(other, Table) and other.cls is frozenset:
            shape = other.key
        elif isinstance(other, Tuple | Span) and other.cls is tuple:
            other = t.storable(other)
            shape = t.join_all(other.children())
        else:
            return None
        if shape is NEVER:
            return replace(self, words=(0,) * len(self.words)), 1
        if not self._could_hold(t, shape):
            return None
        method = "mask_of_data" if _is_data(other) else "mask_of"
        *words, is_whole = (r for _, r in self._ask(t, method, other, Bool(int(adding))).leaves())
        return replace(self, words=tuple(words)), is_whole

    def encode(self, obj: Any, row: Encoder) -> None:
        if not isinstance(obj, frozenset | set):
            raise TypeError(obj)
        mask = sum({1 << self.universe.encode(element) for element in obj})
        for word in WideInt.words_of(mask, len(self.words)):
            row.word(word)

    def decode(self, columns: Columns) -> Iterator[Any]:
        rows = zip(*[columns.column() for _ in self.words], strict=False)
        masks = (int.from_bytes(array("q", row), "little") for row in rows)
        return (frozenset(map(self.universe.decode, _ones_in(mask))) for mask in masks)


def _ones_in(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def _is_data(value: Value) -> bool:
    return isinstance(value, Table) and getattr(value.entries, "is_data", False)


def combined(t: Context, operation: str, left: Value, right: Value) -> Value | None:
    """One of the operations of `set_methods`, by its name. None if it cannot be done on bits."""
    known = left if isinstance(left, BitSet) else right
    if not isinstance(known, BitSet):
        return None
    keeps_both = operation in ("union", "symmetric")
    if left is not known and (keeps_both or operation == "difference") and not _is_data(left):
        return None  # a set that is made for the moment would fill the universe to no purpose
    ours = known.bits_of(t, left, adding=keeps_both or operation == "difference")
    theirs = ours and known.bits_of(t, right, adding=keeps_both)
    if not ours or not theirs:
        return None
    others = theirs[0].words
    if operation not in _BITWISE:
        others = tuple([int_binary(t, "^", word, -1) for word in others])
    apply = partial(int_binary, t, _BITWISE.get(operation, "&"))
    result = replace(known, words=tuple(map(apply, ours[0].words, others)))
    if operation == "within":
        return Bool(t.both(ours[1], t.negate(result.truth(t))))
    return Bool(t.negate(result.truth(t))) if operation == "disjoint" else result


def with_bit_sets(shape: Value, change: Callable[[BitSet], Value]) -> Value:
    """The shape with `change` applied to each bit set in it, at any depth."""
    if isinstance(shape, BitSet):
        return change(shape)
    if isinstance(shape, Span):
        return replace(shape, item=with_bit_sets(shape.item, change))
    return shape.map_children(lambda child: with_bit_sets(child, change))
