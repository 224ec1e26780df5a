"""Sets and dicts, whether data or made by compiled code. See `library.hash_table`."""

from __future__ import annotations

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from itertools import islice
from typing import Any

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.rows import Columns, Encoder, RowReader, RowWriter
from statesearch.jit.ir.value import (
    CHANGES_DATA,
    CHILD,
    NEVER,
    NONE,
    BoundMethod,
    Each,
    Items,
    Value,
    View,
    ref_of,
)
from statesearch.jit.kinds import iteration
from statesearch.jit.kinds.indexed import Indexed
from statesearch.jit.kinds.lists import List
from statesearch.jit.kinds.numbers import Int
from statesearch.jit.kinds.set_order import SHOWS_ORDER, in_set_order, loop_in_any_order
from statesearch.jit.kinds.spans import Span
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.library import dict_methods, hash_table, primitives, row_tail, set_methods
from statesearch.jit.library.table_classes import ITEMS, KEYS, VALUES, DataDefaultDict, DataMapping

_CHANGING = {"add", "clear", "discard", "pop", "popitem", "remove", "setdefault", "update"}
_LIBRARIES: dict[type, Mapping[str, Any]] = {
    frozenset: set_methods.FROZEN_METHODS,
    set: set_methods.METHODS,
    KEYS: set_methods.KEYS_METHODS,
    VALUES: {},
    ITEMS: {},
    dict: dict_methods.METHODS,
    OrderedDict: dict_methods.ORDERED_METHODS,
    defaultdict: dict_methods.DEFAULT_METHODS,
    DataDefaultDict: dict_methods.DATA_DEFAULT_METHODS,
    Counter: dict_methods.COUNTER_METHODS,
    DataMapping: {
        name: code for name, code in dict_methods.METHODS.items() if name in dir(Mapping)
    },
}


class Table(Value):
    """A set, a dict, or a view of a dict's keys, values or items.

    entries: a list of `(key, value)` in order of arrival, with None for one that was removed.
    index: the address of the hash table, as an int.
    default: a defaultdict's factory; or for one that is data, what the factory gives.
    """

    entries: Value = field(metadata=CHILD)
    index: Value = field(metadata=CHILD)
    default: Value = field(metadata=CHILD)
    cls: type

    def types(self) -> Sequence[type]:
        return (defaultdict if self.cls is DataDefaultDict else self.cls,)

    def library(self) -> Mapping[str, Any]:
        return _LIBRARIES[self.cls]

    def attribute(self, t: Context, name: str) -> Value:
        is_filled_data = isinstance(self.entries, Span) and self.key is not NEVER
        if name == "setdefault" and self.cls is dict and is_filled_data:
            return BoundMethod(t.objects.ours(dict_methods.get_present), self)
        if name in _CHANGING and self.cls is not frozenset:
            self._check_changeable(t)
        if name == "popitem" or (name == "pop" and self.cls is set):
            t.check(self.is_ordered(t), SHOWS_ORDER)
        return Value.attribute(self, t, name)

    def special(self, t: Context, name: str) -> Value | None:
        if name == "__setitem__":
            self._check_changeable(t)
        return Value.special(self, t, name)

    def _check_changeable(self, t: Context) -> None:
        if not isinstance(self.entries, List):
            raise self.refusal(t, CHANGES_DATA)

    def span(self, t: Context) -> Span:
        entries = self.entries
        span = entries.snapshot(t) if isinstance(entries, List) else entries
        assert isinstance(span, Span)
        return span

    def is_ordered(self, t: Context) -> Ref:
        """Whether the entries are in Python's order, as those of data are."""
        entries = self.entries
        if self.cls in (set, frozenset) and not getattr(entries, "is_data", False):
            return t.icmp("sle", ref_of(self.length(t)), 1)
        return entries.is_ordered(t) if isinstance(entries, List) else 1

    def looked_at(self, t: Context) -> None:
        """Note that the code depends on which keys the table has.

        In Python, `d[key]` adds a missing key to a defaultdict. Compiled code adds nothing to data,
        so where that difference could show, a missing key is a fault.
        """
        if self.cls is DataDefaultDict and t.note("looks at", self.shape()):
            t.facts.stale |= t.knows("fills", self.shape())

    def length(self, t: Context) -> Value:
        self.looked_at(t)
        count = self.entries.length(t)
        return t.run_library(hash_table.live_count, self, count) if self._has_gaps(t) else count

    def _has_gaps(self, t: Context) -> bool:
        return NONE in self.span(t).item.alternatives()

    def items(self, t: Context) -> Items:
        self.looked_at(t)
        entries = self.entries
        assert isinstance(entries, Indexed)

        def pick(entry: Value) -> Value:
            return entry if self.cls is ITEMS else t.get_item(entry, Int(int(self.cls is VALUES)))

        if self._has_gaps(t):
            live = t.run_library(hash_table.live_entries, self).items(t)
            assert not isinstance(live, View)

            def feed(each: Each, unroll: iteration.Unroll) -> None:
                def loop(turn: Each) -> None:
                    live(lambda entry: turn(pick(entry)), unroll)

                loop_in_any_order(t, t.site("gaps"), self.is_ordered(t), loop, each)

            return feed
        before = entries.length(t)

        def length() -> Value:
            if isinstance(entries, List):
                same = t.icmp("eq", ref_of(entries.length(t)), ref_of(before))
                t.check(same, "changes the size of a set or a dict under its loop")
            return before

        view = replace(entries.view(t).map(pick), length=length)
        return in_set_order(t, view, self.is_ordered(t))

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        if self.cls in (VALUES, ITEMS, OrderedDict, Counter):
            raise self.refusal(t, f"applies {symbol} to {{}}")
        return None

    def hash(self, t: Context) -> Ref:
        if self.cls is not frozenset:
            raise t.fail(f"uses {self.describe()} as a key")
        return ref_of(t.run_library(set_methods.hash_of_set, self))

    def copied(self, t: Context) -> Value:
        span = self.span(t)
        if span.is_data:
            return self
        if self.cls is defaultdict:
            raise self.refusal(t, "caches {}")
        if issubclass(self.cls, dict):
            t.check(self.is_ordered(t), SHOWS_ORDER)
        if self._has_gaps(t):
            return t.run_library(hash_table.without_gaps, self).copied(t)
        entries = span.copied(t)
        return replace(self, entries=entries, index=t.run_library(hash_table.new_index, span.count))

    @property
    def key(self) -> Value:
        """The shape of the keys. An entry is a pair, or None where one was removed."""
        [entry] = self.entries.children()
        return next((x.fields[0] for x in entry.alternatives() if isinstance(x, Tuple)), NEVER)

    def assuming(self, t: Context, shape: Value, assume: Callable[[Ref], bool]) -> Value:
        return shape.from_table(t, self) if hasattr(shape, "from_table") else self

    def check_row(self) -> None:
        if self.cls is not frozenset:
            instead = "a frozenset" if self.cls is set else "a frozenset of its items"
            raise Unsupported(f"is {self.describe()}; use {instead}")
        try:
            self.key.check_row()
        except Unsupported as refusal:
            raise type(refusal)(f"has an element that {refusal.cause}", refusal.where) from None

    def is_canonical(self) -> bool:
        return self.cls is not dict  # its items keep their order

    def write(self, t: Context, row: RowWriter) -> None:
        """The elements are sorted by their bytes, so that their order of arrival does not show."""
        assert not self._has_gaps(t)
        if self.cls is dict:
            return self.span(t).write(t, row)
        tail, span = row.tail(), self.span(t)
        tail.word(span.count.ref, signed=False)
        starts = t.run_library(primitives.allocate, span.count)

        def write(index: Ref) -> None:
            start = Int(tail.position())
            t.get_item(span.get(t, index), Int(0)).write(t, tail)
            t.run_library(row_tail.sort_in, starts, Int(index), start, Int(tail.position()))

        iteration.count_up(t, span.count.ref, write)

    def read(self, t: Context, row: RowReader) -> Value:
        entries = self.entries.read(t, row)
        return replace(
            self, entries=entries, index=t.run_library(hash_table.new_index, entries.length(t))
        )

    def encode(self, obj: Any, row: Encoder) -> None:
        if self.cls is dict and type(obj) is dict:
            return self.entries.encode(list(obj.items()), row)
        if not isinstance(obj, frozenset | set):
            raise TypeError(obj)
        row.tail().word(len(obj), signed=False)
        elements = [row.fresh(in_tail=True) for _ in obj]
        for element, own in zip(obj, elements, strict=True):
            self.key.encode(element, own)
        row.data += b"".join(sorted(own.data for own in elements))

    def decode(self, columns: Columns) -> Iterator[Any]:
        if self.cls is dict:
            return map(dict, self.entries.decode(columns))
        tail = columns.tail()
        elements = self.key.decode(tail)
        return (self.cls(islice(elements, count)) for count in tail.column(signed=False))
