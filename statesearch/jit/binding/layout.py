"""How Python values of one shape are written as rows of words, and read back. See `ir.rows`."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import copy
from itertools import islice
from typing import TYPE_CHECKING, Any

from statesearch.jit.binding.converter import Converter
from statesearch.jit.errors import TooLarge, Unsupported, bugs_refused
from statesearch.jit.fields import compared_by_fields
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.rows import Columns, Encoder, numbers_in
from statesearch.jit.ir.value import NEVER, Value, Word, ref_of
from statesearch.jit.kinds.instances import Ignored, as_compared
from statesearch.jit.kinds.joins import join
from statesearch.jit.kinds.numbers import Bool, Int
from statesearch.jit.kinds.spans import AnyTuple
from statesearch.jit.kinds.tuples import Tuple, narrowed
from statesearch.jit.kinds.unions import fixed_words
from statesearch.jit.kinds.wide import WideInt
from statesearch.jit.library import packing

if TYPE_CHECKING:
    from statesearch.jit.ir.context import Context

MAX_WORDS = 512
_MAX_DEPTH = 14
_KEPT_EXAMPLES = 256
# The sizes of a tail. They are few, so that like inputs get the same code.
_ROOMS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 1024)


class Layout:
    """A shape that widens while code is translated, until it holds all that `fit` is given.

    It assumes that tuples and texts keep the lengths that they have in the examples, and that the
    tail keeps about its size. Where a run proves that wrong, the fault is one of `outgrown`, and
    `regrown` gives a layout that has learnt better. This one still reads the rows that it wrote.

    what: the values' name in a message, such as "state".
    exact: keep apart values that are equal, such as 1 and 1.0. Otherwise they get equal words.
    """

    def __init__(self, what: str, examples: Sequence[object] = (), exact: bool = False) -> None:
        self.what = what
        self.exact = exact
        self.room = 2  # the words of the tail, if there is one
        self.needed_room = 0  # what a fault has shown that it should have
        self.assumes = True
        with bugs_refused():
            self.shape = as_compared(Converter(fixed_tuples=True).convert(examples)[0])
            self._examples = examples[:: len(examples) // _KEPT_EXAMPLES + 1]
            self.widen(self.shape, examples)

    @property
    def shape(self) -> Value:
        return self._shape

    @shape.setter
    def shape(self, shape: Value) -> None:
        self._shape, self._has_tail = shape, any(part.in_arena for part in shape.parts())

    def widen(self, shape: Value, more_examples: Sequence[object] = ()) -> None:
        """Take this shape, with a tail that is a little longer than the examples need."""
        self.check(shape)
        self.shape = shape
        if self._has_tail:
            sizes = (len(self._encoded(each).data) for each in (*self._examples, *more_examples))
            needed = max(max(sizes, default=0) * 5 // 4, 8 * self.room)
            self.room = next(n for n in _ROOMS if 8 * n >= needed or n > MAX_WORDS)
            self.check(shape)

    def regrown(self) -> Layout:
        twin = copy(self)
        twin.room = max(self.room, self.needed_room)
        return twin

    def check(self, shape: Value) -> None:
        try:
            shape.check_row()
        except Unsupported as refusal:
            raise type(refusal)(
                f"makes a {self.what} that {refusal.cause}", refusal.where
            ) from None
        if _depth(shape) > _MAX_DEPTH:
            raise Unsupported(f"makes a {self.what} that nests ever deeper; use a flat tuple")
        if fixed_words(shape, self.exact) + self.room > MAX_WORDS + 2:
            raise TooLarge(f"makes a {self.what} of more than {8 * MAX_WORDS:,} bytes")

    @property
    def tail_size(self) -> int:
        return self.room * self._has_tail

    @property
    def size(self) -> int:
        """The number of words."""
        return fixed_words(self.shape, self.exact) + self.tail_size

    @property
    def full_words(self) -> list[bool]:
        """For each word, whether it is a pattern of 64 bits, and not a number that may be small."""
        fixed = [isinstance(part, WideInt) for part in _fixed_parts(self.shape, self.exact)]
        return fixed + [True] * self.tail_size

    def holds(self, values: Sequence[Any]) -> bool:
        """Whether values that have this shape also fit in the tail."""
        try:
            for value in values if self._has_tail else ():
                self.words(value)
        except ValueError:
            return False
        return True

    @property
    def is_int(self) -> bool:
        """Whether each value is one int."""
        return isinstance(self.shape, Int | Bool) or self.shape is NEVER

    @property
    def keeps_all(self) -> bool:
        """False if a NamedTuple may be read back as a plain tuple, or a field not at all."""
        return not any(AnyTuple in x.types() or isinstance(x, Ignored) for x in self.shape.parts())

    @property
    def faithful(self) -> bool:
        """Whether a value that is read back has the very types that were written."""
        return all(part.faithful(self.exact) for part in self.shape.parts())

    def fit(self, value: Any) -> Any:
        """`value`, in compiled code in this shape."""
        return value

    def words(self, value: Any) -> tuple[int, ...]:
        """Raises ValueError if the value does not fit."""
        row = self._encoded(value)
        if len(row.data) > 8 * self.tail_size:
            raise ValueError(f"the {self.what} is too long for its layout")
        return (*row.words, *array("q", row.data.ljust(8 * self.tail_size, b"\0")))

    def value(self, words: Sequence[int]) -> Any:
        return next(iter(self.decode([[word] for word in words], 1)))

    def encode(self, values: Sequence[Any]) -> list[Sequence[int]]:
        """A column for each word. Raises ValueError if a value does not fit."""
        if type(self.shape) is Int and set(map(type, values)) <= {int}:
            with suppress(OverflowError):
                return [array("q", values)]
        return list(zip(*map(self.words, values), strict=True)) or [()] * self.size

    def decode(self, columns: Iterable[Iterable[int]], count: int) -> Iterable[Any]:
        columns = list(columns)
        split = len(columns) - self.tail_size
        tails = (array("q", words).tobytes() for words in zip(*columns[split:], strict=False))
        return islice(
            self.shape.decode(Columns(self.exact, iter(columns), numbers_in(tails))), count
        )

    def _encoded(self, value: Any) -> Encoder:
        row = Encoder(self.exact)
        try:
            self.shape.encode(value, row)
        except (TypeError, AttributeError, OverflowError) as error:
            raise ValueError(f"the {self.what} does not fit its layout") from error
        return row


def _depth(shape: Value) -> int:
    return 1 + max(map(_depth, shape.children()), default=0)


def _fixed_parts(shape: Value, exact: bool) -> list[Value]:
    """For each word before the tail, the part of the shape that it belongs to."""
    count = fixed_words(shape, exact)
    inner = (
        [part for child in shape.children() for part in _fixed_parts(child, exact)] if count else []
    )
    return [shape] * (count - len(inner)) + inner


@compared_by_fields
class _StopAssuming:
    layout: Layout

    def __call__(self) -> bool:
        self.layout.assumes = False
        return True


@compared_by_fields
class _MoreRoom:
    layout: Layout
    room: int

    def __call__(self) -> bool:
        self.layout.needed_room = min(2 * self.room, MAX_WORDS)
        return self.room < MAX_WORDS


def fit(t: Context, layout: Layout, value: Value) -> Value:
    """`Layout.fit` in compiled code."""

    def assume(holds: Ref) -> bool:
        if holds != 0 and layout.assumes:
            t.check(holds, f"makes a {layout.what} unlike those before", _StopAssuming(layout))
        return holds == 1 or (holds != 0 and layout.assumes)

    value = narrowed(t, t.storable(value), layout.shape, assume)
    if (own := value.shape()) != layout.shape:
        layout.check(own)
        if (shape := join(layout.shape, own)) != layout.shape:
            # Code may have been written for no value yet, or for ints alone.
            harmless = layout.shape is NEVER and (not layout.exact or isinstance(shape, Int))
            layout.widen(shape)
            t.facts.stale |= not harmless
    return t.coerce(value, layout.shape)


def words_of(t: Context, layout: Layout, value: Value) -> Value:
    """`Layout.words` in compiled code."""
    value, room = fit(t, layout, value), layout.tail_size

    def write(value: Value) -> Value:
        row = _Writer(t, layout)
        value.write(t, row)
        return Tuple(tuple(map(Int, row.finish())))

    return t.call_outlined((words_of, layout, room), write, value) if room else write(value)


def value_of(t: Context, layout: Layout, words: Tuple) -> Value:
    """`Layout.value` in compiled code."""
    shape, room = layout.shape, layout.tail_size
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
            self._buffer = t.stack_words(self._room + packing.LONGEST_NUMBER // 8 + 1)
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

        many = lambda: t.run_library(packing.put_long_number, Int(self.position()), Int(ref))  # noqa: E731
        self._move_to(ref_of(t.choose(t.icmp("ult", ref, 127), one_byte, many, likely=True)))
        cause = f"makes a {self._layout.what} of more than {8 * self._room:,} bytes"
        t.check(self._is_inside(self.position()), cause, _MoreRoom(self._layout, self._room))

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
            lambda: t.run_library(packing.take_long_number, Int(self.position())),
            likely=True,
        )
        (_, number), (_, position) = taken.leaves()
        self._move_to(position)
        if not signed:
            return number
        sign = t.unchecked("sub", 0, t.emit(f"and i64 {number}, 1"))
        return t.emit(f"xor i64 {t.emit(f'lshr i64 {number}, 1')}, {sign}")
