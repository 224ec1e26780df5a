"""Lists, deques and bytearrays that compiled code makes and changes."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field, replace
from types import FunctionType
from typing import Any

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.facts import ListType
from statesearch.jit.ir.value import (
    NEVER,
    POINTER,
    Items,
    Value,
    View,
    Word,
    ref_of,
)
from statesearch.jit.kinds.indexed import Indexed, Range, position
from statesearch.jit.kinds.iteration import FOR_LIST, Unroll, fixed_items, iterate
from statesearch.jit.kinds.numbers import Int, as_index
from statesearch.jit.kinds.set_order import SHOWS_ORDER, in_set_order
from statesearch.jit.kinds.spans import Span, family, sequence_binary
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.library import bytes_methods, list_methods

# The words of a header. ROOM and FRONT count the words from the first item on, and before it.
# UNORDERED says whether the items are in a set's order.
ITEMS, LENGTH, ROOM, FRONT, UNORDERED, HEADER = range(6)
_READ_ONLY = -1  # as ROOM
_STACK_ROOM = 256  # the words that a list has on the stack, before it moves to the arena


class List(Indexed):
    """`pointer` leads to a header; or to the items, if the lists of this type never change size."""

    pointer: Ref = field(metadata=POINTER)
    kind: ListType
    cls: type = list
    in_arena = True
    is_changeable = True

    @classmethod
    def empty(cls, t: Context, kind: type = list) -> List:
        return cls.of(t, (), kind)

    @classmethod
    def of(cls, t: Context, items: Sequence[Value], kind: type = list) -> List:
        """A new list with these items."""
        site = t.site("list")
        length = len(items) if items and kind is not deque else None
        shape = cls("", t.facts.lists.setdefault((site, kind), ListType(t.facts, length)), kind)
        if shape.kind.root().length != length:
            shape.kind.learn(length=None)
        items = [shape._checked(t, t.storable(item)) for item in items]
        shape.admit(t, t.join_all(items), escaping=shape.kind.root().escapes)
        fresh = shape.created(t, len(items))
        span = fresh.span(t)
        for index, item in enumerate(items):
            span.put(t, index, item)
        return fresh

    @classmethod
    def collect(
        cls, t: Context, items: Value, kind: type = list, unroll: Unroll = FOR_LIST
    ) -> List:
        """`list(items)`."""
        size = ref_of(items.length(t)) if isinstance(items, Tuple | List) else None
        if not isinstance(items, Span | List) or isinstance(size, int):
            fixed = fixed_items(t, items, unroll._replace(turns=256) if size else unroll)
            if fixed is not None:
                return cls.of(t, fixed, kind)
        fresh = cls.empty(t, kind)
        fresh.py_extend(t, items)
        return fresh

    def created(self, t: Context, count: int) -> List:
        """A new list of this type. It is on the stack, unless it turns out to escape."""
        kind = self.kind.relied_on()
        needed = count * len(kind.item.leaves())
        header = 0 if kind.length is not None else HEADER
        spare = _STACK_ROOM if header and t.function is t.functions[0] else 0
        decision, escapes = t.placeholder(), t.name()
        t.effects.births.append(kind)
        t.effects.finishers.append(
            lambda: decision.lines.append(f"{escapes} = or i1 0, {int(kind.root().escapes)}")
        )
        stack = t.stack_words(header + needed + spare)
        in_arena = lambda: Word(t.arena.allocate(header + needed), "ptr")  # noqa: E731
        pointer = ref_of(
            t.choose(1 if kind.escapes else escapes, in_arena, lambda: Word(stack, "ptr"))
        )
        if header:
            room = t.select(escapes, needed, needed + spare)
            _set_header(t, pointer, t.offset(pointer, HEADER), count, room)
            t.store_word(pointer, UNORDERED, 0)
        return replace(self, pointer=pointer)

    def standing_for(self, t: Context, data: Span) -> List:
        """A list of this type that holds the items of `data`, and faults if it is changed."""
        items = t.coerce(data, replace(data, item=self.kind.relied_on().item, code="").shape())
        assert isinstance(items, Span)
        fresh = self.created(t, 0)
        _set_header(t, fresh.pointer, items.pointer, items.count.ref, _READ_ONLY)
        return fresh

    def children(self) -> Iterable[Value]:
        return (self.kind.root().item,)

    def escape(self) -> None:
        self.kind.root().escapes = True
        Value.escape(self)

    def library(self) -> Mapping[str, Any]:
        if self.cls is bytearray:
            return list_methods.METHODS | bytes_methods.QUESTIONS
        return list_methods.DEQUE_METHODS if self.cls is deque else list_methods.METHODS

    def check_row(self) -> None:
        raise Unsupported(f"is {self.describe()}; use a tuple")

    def hash(self, t: Context) -> Ref:
        raise t.fail(f"uses {self.describe()} as a key")

    def identical(self, t: Context, other: Value) -> Ref | None:
        if isinstance(other, List) and not (
            self.kind.relied_on().read_only or other.kind.relied_on().read_only
        ):
            return t.emit(f"icmp eq ptr {self.pointer}, {other.pointer}")
        return None

    # Reading.

    def span(self, t: Context) -> Span:
        """The items as they are at this moment."""
        kind = self.kind.relied_on()
        t.note_reads(kind)
        if kind.length is not None:
            return Span(self.pointer, Int(kind.length), kind.item, self.cls)
        items = t.load_word(self.pointer, ITEMS, "ptr")
        return Span(items, Int(t.load_word(self.pointer, LENGTH)), kind.item, self.cls)

    def snapshot(self, t: Context, in_order: bool = True) -> Span:
        """As `span`, for code that goes on to read the items."""
        if self.kind.root().item is NEVER:
            self.kind.note_read_empty()
        if in_order:
            self._check_order(t)
        return self.span(t)

    def is_ordered(self, t: Context) -> Ref:
        """Whether the items are in the order that they would have in Python."""
        if not self.kind.may_be_unordered():
            return 1
        is_short = t.icmp("sle", t.load_word(self.pointer, LENGTH), 1)
        return t.either(is_short, t.negate(t.load_word(self.pointer, UNORDERED, "i1")))

    def set_ordered(self, t: Context, is_ordered: Ref) -> None:
        if is_ordered != 1:
            self.kind.learn(length=None)
            self.kind.learn_unordered()
        if self.kind.relied_on().length is None:
            t.store_word(self.pointer, UNORDERED, t.negate(is_ordered), "i1")

    def is_filled_in_order(self, t: Context) -> Ref:
        """Whether what is added here comes in Python's order."""
        return t.runs_in_order(loop for loop in t.set_loops if t.is_older(self.kind, loop))

    def _check_order(self, t: Context) -> None:
        """Fault if the items are in a set's order, except in code marked `any_order`."""
        if not (self.kind.root().is_table or isinstance(t.commuting, FunctionType)):
            t.check(self.is_ordered(t), SHOWS_ORDER)

    def _note_added(self, t: Context, in_order: Ref = 1) -> None:
        if (in_order := t.both(in_order, self.is_filled_in_order(t))) != 1:
            self.kind.learn_unordered()
            self.set_ordered(t, t.both(in_order, self.is_ordered(t)))

    def length(self, t: Context) -> Value:
        return self.span(t).count

    def view(self, t: Context) -> View:
        self._check_order(t)
        return self._view(t)

    def _view(self, t: Context) -> View:
        return View(lambda: self.length(t), lambda index: self.snapshot(t, False).get(t, index))

    def items(self, t: Context) -> Items:
        view = in_set_order(
            t, self._view(t), 1 if self.kind.root().is_table else self.is_ordered(t)
        )
        if self.cls is not deque:
            return view
        before = self.span(t).leaves()

        def length() -> Value:
            now = self.span(t)
            for (kind, old), (_, new) in zip(before, now.leaves(), strict=True):
                t.check(t.emit(f"icmp eq {kind} {old}, {new}"), "changes a deque under its loop")
            return now.count

        return replace(view, length=length)

    def contains(self, t: Context, item: Value) -> Ref | None:
        return self.span(t).contains(t, item)

    def get_slice(self, t: Context, bounds: Sequence[Value]) -> Value:
        if self.cls is deque:
            raise t.fail("slices a deque")
        span = self.snapshot(t)
        places = Range.of_slice(t, span.count.ref, bounds)
        if isinstance(count := places.count.ref, int) and count <= 256:
            return List.of(t, [span.get(t, places.at(t, at)) for at in range(count)], self.cls)
        return span.get_slice(t, bounds)

    def copied(self, t: Context) -> Value:
        return self.snapshot(t).copied(t)

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        return sequence_binary(t, symbol, self, other)

    def py_copy(self, t: Context) -> Value:
        return List.collect(t, self, self.cls)

    # Changing.

    def admit(self, t: Context, shape: Value, escaping: bool = True) -> None:
        """Widen the type of the items to hold this shape too."""
        item = t.join(self.kind.root().item, shape)
        if any(isinstance(part, List) and part.kind == self.kind for part in item.parts()):
            raise Unsupported("puts a list in a list of its own kind")
        self.kind.learn_item(item)
        if escaping:
            item.escape()

    def _checked(self, t: Context, item: Value) -> Value:
        if self.cls is not bytearray:
            return item
        byte = Int(as_index(t, item).ref)
        t.check(t.icmp("ult", byte.ref, 256), "puts a number outside 0 to 255 in bytes")
        return byte

    def _will_change(self, t: Context, resize: bool = False, points: bool = False) -> None:
        if resize:
            self.kind.learn(length=None)
        kind = self.kind.relied_on()
        t.note_writes(kind)
        if points:
            t.effects.growths.append(kind)
        if kind.read_only:
            writable = t.icmp("ne", t.load_word(self.pointer, ROOM), _READ_ONLY)
            t.check(writable, "changes a list that is data")

    def _taken_in(self, t: Context, value: Value) -> Value:
        value = self._checked(t, t.storable(value))
        self.admit(t, value.shape())
        return value

    def set_item(self, t: Context, index: Value, value: Value) -> None:
        value = self._taken_in(t, value)
        self._check_order(t)
        self._will_change(t, points=any(part.in_arena for part in self.kind.root().item.parts()))
        span = self.span(t)
        span.put(t, position(t, index, span.count.ref), value)

    def _grow(self, t: Context, more: Ref, at_front: bool = False) -> Span:
        """Add this many items, which are yet to be put. Gives the list as it then is."""
        self._will_change(t, resize=True, points=True)
        span, size = self.span(t), len(self.kind.root().item.leaves())
        length = t.unchecked("add", span.count.ref, more)
        needed, added = t.unchecked("mul", length, size), t.unchecked("mul", more, size)

        def move() -> None:
            spare = t.unchecked("add", needed, 4 * size)
            front = spare if at_front else 0
            room = t.unchecked("add", needed, spare)
            items = t.offset(t.arena.allocate(t.unchecked("add", room, front)), front)
            t.copy_bytes(items, span.pointer, t.unchecked("mul", span.count.ref, 8 * size))
            _set_header(t, self.pointer, items, span.count.ref, room, front)

        room = t.load_word(self.pointer, FRONT if at_front else ROOM)
        t.choose(
            t.icmp("sle", added if at_front else needed, room), lambda: None, move, likely=True
        )
        if at_front:
            self._move_start(t, t.unchecked("sub", 0, added))
        t.store_word(self.pointer, LENGTH, length)
        return self.span(t)

    def _move_start(self, t: Context, words: Ref) -> None:
        t.store_word(self.pointer, ITEMS, t.offset(self.span(t).pointer, words), "ptr")
        for word, opcode in ((ROOM, "sub"), (FRONT, "add")):
            t.store_word(
                self.pointer, word, t.unchecked(opcode, t.load_word(self.pointer, word), words)
            )

    def py_append(self, t: Context, item: Value, /) -> None:
        item = self._taken_in(t, item)
        with t.commuting_as("append"):
            span = self._grow(t, 1)
        span.put(t, t.unchecked("sub", span.count.ref, 1), item)
        self._note_added(t)

    def push_front(self, t: Context, item: Value) -> None:
        item = self._taken_in(t, item)
        self._grow(t, 1, at_front=True).put(t, 0, item)

    def py_extend(self, t: Context, items: Value, /) -> None:
        source = items.snapshot(t, False) if isinstance(items, List) else items
        needs_checks = self.cls is bytearray and family(source) is not bytes
        if not isinstance(source, Span) or needs_checks:
            iterate(t, source, lambda item: self.py_append(t, item), Unroll(4))
        elif source.item is not NEVER:
            self.admit(t, source.item)
            with t.commuting_as("append"):
                span = self._grow(t, source.count.ref)
            span.put_all(t, t.unchecked("sub", span.count.ref, source.count.ref), source)
        self._note_added(t, items.is_ordered(t) if isinstance(items, List) else 1)

    def truncate(self, t: Context, length: Value) -> None:
        """Keep this many items, which are no more than there are."""
        self._will_change(t, resize=True)
        t.store_word(self.pointer, LENGTH, as_index(t, length).ref)

    def drop_first(self, t: Context) -> None:
        """Remove the first item. The list must have one."""
        self.truncate(t, t.operate("-", self.length(t), Int(1)))
        self._move_start(t, len(self.snapshot(t).item.leaves()))


def _set_header(
    t: Context, header: Ref, items: Ref, length: Ref, room: Ref, front: Ref = 0
) -> None:
    t.store_word(header, ITEMS, items, "ptr")
    for word, ref in ((LENGTH, length), (ROOM, room), (FRONT, front)):
        t.store_word(header, word, ref)
