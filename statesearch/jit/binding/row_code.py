"""The methods of a `Layout` in compiled code."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from typing import Any

from statesearch.jit.binding.census import number_new_parts
from statesearch.jit.binding.layout import Layout
from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import NEVER, Value, Word, ref_of
from statesearch.jit.kinds.bit_sets import with_bit_sets
from statesearch.jit.kinds.joins import join
from statesearch.jit.kinds.numbers import READS_SIGN, Int
from statesearch.jit.kinds.tuples import Tuple, narrowed
from statesearch.jit.lessons import Remedy
from statesearch.jit.library import row_tail


def fit(t: Context, layout: Layout, value: Value) -> Value:
    """`Layout.fit`."""

    def assume(holds: Ref) -> bool:
        if holds != 0 and layout.assumes:
            t.check(
                holds, f"makes a {layout.what} unlike those before", Remedy(layout.stop_assuming)
            )
        return holds == 1 or (holds != 0 and layout.assumes)

    value = narrowed(t, t.storable(value), layout.shape, assume)
    if (own := value.shape()) != layout.shape:
        if not layout.numberings:
            own = with_bit_sets(own, lambda bits: bits.table_shape)
        layout.check(own)
        if (shape := join(layout.shape, own)) != layout.shape:
            # Code may have been written for no value yet, or for ints alone.
            harmless = layout.shape is NEVER and (not layout.exact or isinstance(shape, Int))
            earlier, numberings = layout.shape, layout.numberings
            layout.widen(shape)
            t.facts.stale |= not harmless
            number_new_parts(layout, earlier)
            if layout.numberings != numberings:
                return fit(t, layout, value)
    return t.coerce(value, layout.shape)


def words_of(t: Context, layout: Layout, value: Value) -> Value:
    """`Layout.words`."""
    value, room = fit(t, layout, value), layout.tail_size
    if layout.has_negative_zero and not layout.exact and t.knows(READS_SIGN):
        raise Unsupported(f"has a {layout.what} with -0.0, and can tell that from 0.0")

    def write(value: Value) -> Value:
        row = _Writer(t, layout)
        layout.as_stored(value).write(t, row)
        return Tuple(tuple(map(Int, row.finish())))

    if not room and layout.stored == layout.shape:
        return write(value)
    return t.call_outlined((words_of, layout, layout.stored, room), write, value)


def value_of(t: Context, layout: Layout, words: Tuple) -> Value:
    """`Layout.value`."""
    shape, room = layout.stored, layout.tail_size
    if layout.has_objects and layout.roster is not t.objects.roster:
        raise Unsupported(f"reads a {layout.what} whose objects another search has numbered")
    if len(words.fields) != layout.size:  # they are from before the shape widened
        t.facts.stale = True
        words = Tuple((Int(t.emit("freeze i64 poison")),) * layout.size)

    def read(words: Value) -> Value:
        return shape.read(t, _Reader(t, layout, [ref for _, ref in words.leaves()]))

    return t.call_outlined((value_of, layout, shape, room), read, words) if room else read(words)


class _Row:
    """The tail is put together on the stack. A variable holds the address of its next byte."""

    def __init__(self, t: Context, layout: Layout, words: list[Ref]) -> None:
        self.exact, self.in_tail = layout.exact, False
        self._t, self._layout, self._words, self._room = t, layout, words, layout.tail_size
        if self._room:
            self._buffer = t.stack_words(self._room + row_tail.LONGEST_NUMBER // 8 + 1)
            self._start = t.emit(f"ptrtoint ptr {self._buffer} to i64")
            self._site = t.site("tail")
            self._move_to(self._start)

    def tail(self) -> Any:
        tail = copy(self)
        tail.in_tail = True
        return tail

    def position(self) -> Ref:
        return ref_of(self._t.variables[self._site])

    def take_bytes(
        self, count: Ref, at_once: Callable[[Ref], Ref], otherwise: Callable[[], None]
    ) -> None:
        t = self._t
        end = t.unchecked("add", self.position(), count)
        used = t.choose_flag(self._is_inside(end), lambda: at_once(self._next_byte()), lambda: 0)
        t.choose(used, lambda: self._move_to(end), otherwise, likely=True)

    def _is_inside(self, position: Ref) -> Ref:
        t = self._t
        return t.icmp("sle", t.unchecked("sub", position, self._start), 8 * self._room)

    def _move_to(self, position: Ref) -> None:
        self._t.variables[self._site] = Word(position)

    def _next_byte(self) -> Ref:
        return self._t.emit(f"inttoptr i64 {self.position()} to ptr")


class _Writer(_Row):
    def __init__(self, t: Context, layout: Layout) -> None:
        super().__init__(t, layout, [])
        for index in range(self._room):
            t.store_word(self._buffer, index, 0)

    def word(self, ref: Ref, signed: bool = True) -> None:
        t = self._t
        if not self.in_tail:
            self._words.append(ref)
            return
        if signed:  # zigzag: 0, -1, 1, -2 become 0, 1, 2, 3
            ref = t.emit(f"xor i64 {t.emit(f'shl i64 {ref}, 1')}, {t.emit(f'ashr i64 {ref}, 63')}")

        def one_byte() -> Value:
            byte = t.emit(f"trunc i64 {t.unchecked('add', ref, 1)} to i8")
            t.do(f"store i8 {byte}, ptr {self._next_byte()}")
            return Int(t.unchecked("add", self.position(), 1))

        many = lambda: t.run_library(row_tail.put_long_number, Int(self.position()), Int(ref))  # noqa: E731
        self._move_to(ref_of(t.choose(t.icmp("ult", ref, 127), one_byte, many, likely=True)))
        cause = f"makes a {self._layout.what} of more than {8 * self._room:,} bytes"
        remedy = Remedy(self._layout.ask_for_room, (self._room,))
        t.check(self._is_inside(self.position()), cause, remedy)

    def finish(self) -> list[Ref]:
        return [*self._words, *(self._t.load_word(self._buffer, at) for at in range(self._room))]


class _Reader(_Row):
    def __init__(self, t: Context, layout: Layout, words: list[Ref]) -> None:
        super().__init__(t, layout, words)
        for index, word in enumerate(words[len(words) - self._room :]):
            t.store_word(self._buffer, index, word)

    def word(self, signed: bool = True) -> Ref:
        t = self._t
        if not self.in_tail:
            return self._words.pop(0)
        byte = t.emit(f"sext i8 {t.emit(f'load i8, ptr {self._next_byte()}')} to i64")
        after = Int(t.unchecked("add", self.position(), 1))
        taken = t.choose(
            t.icmp("sge", byte, 0),
            lambda: Tuple((Int(t.unchecked("sub", byte, 1)), after)),
            lambda: t.run_library(row_tail.take_long_number, Int(self.position())),
            likely=True,
        )
        (_, number), (_, position) = taken.leaves()
        self._move_to(position)
        if not signed:
            return number
        sign = t.unchecked("sub", 0, t.emit(f"and i64 {number}, 1"))
        return t.emit(f"xor i64 {t.emit(f'lshr i64 {number}, 1')}, {sign}")
