"""How Python values of one shape are written as rows of words, and read back. See `ir.rows`."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import copy
from itertools import islice
from typing import Any

from statesearch.jit.binding.converter import Converter
from statesearch.jit.binding.dropping import Path, droppable, without
from statesearch.jit.binding.numbering import Numbering
from statesearch.jit.binding.roster import Roster
from statesearch.jit.errors import TooLarge, Unsupported, bugs_refused
from statesearch.jit.ir.rows import Columns, Encoder, numbers_in
from statesearch.jit.ir.value import NEVER, Opaque, Value
from statesearch.jit.kinds.bit_sets import BitSet, with_bit_sets
from statesearch.jit.kinds.numbered import Numbered, with_fields
from statesearch.jit.kinds.numbers import Bool, Int
from statesearch.jit.kinds.references import Reference
from statesearch.jit.kinds.spans import AnyTuple
from statesearch.jit.kinds.wide import WideInt

MAX_WORDS = 512
NUMBER_BITS = 16  # of a part that is numbered
_LEAST_BITS = {WideInt: 64, BitSet: 64, Numbered: NUMBER_BITS}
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
    starts: how many of the examples, the first ones, are the starts of a search. Only such a layout
        drops parts.
    may_differ: whether equal values may have different rows.
    roster: of the objects that are equal by identity. Without it, they do not fit.
    """

    LEAST_ROOM = 2

    def __init__(
        self,
        what: str,
        examples: Sequence[object] = (),
        exact: bool = False,
        starts: int = 0,
        may_differ: bool = False,
        roster: Roster | None = None,
    ) -> None:
        self.what = what
        self.roster = roster
        self.exact = exact
        self.may_number = False  # whether `census` may add to `numberings`
        self.numberings: tuple[Numbering, ...] = ()
        self.room = self.LEAST_ROOM  # the words of the tail, if there is one
        self.needed_room = 0  # what a fault has shown that it should have
        self.assumes = self.may_grow = True
        with bugs_refused():
            converter = Converter(fixed_tuples=True, roster=roster)
            self._whole, self.may_differ = converter.convert(examples)[0], may_differ or starts > 0
            parts = droppable(self._whole, examples[0], examples[starts:]) if starts else ()
            self._dropped = dict(parts)
            self.has_negative_zero = converter.has_negative_zero
            self._examples = examples[:: len(examples) // _KEPT_EXAMPLES + 1]
            self.widen(without(self._whole, self._dropped), examples)

    @property
    def shape(self) -> Value:
        return self._shape

    @shape.setter
    def shape(self, shape: Value) -> None:
        self._shape, self.stored = shape, self.as_stored(shape)
        self._has_tail = any(part.in_arena for part in self.stored.parts())
        self._is_canonical = all(part.is_canonical() for part in shape.parts())

    def as_stored(self, value: Value) -> Value:
        """A value in this shape, with its names and masks as the numbers that the row has."""
        numberings = {each.shape: each for each in self.numberings if type(each) is Numbering}

        def stored(part: Value) -> Value:
            numbering = numberings.get(part.shape())
            return Numbered(part, numbering) if numbering else part

        return with_fields(value, stored) if numberings else value

    def widen(self, shape: Value, more_examples: Sequence[object] = ()) -> None:
        """Take this shape, with a tail that is a little longer than the examples need."""
        self.check(shape)
        self.shape = shape
        if self._has_tail:
            encoded = map(self.renumbered()._encoded, (*self._examples, *more_examples))
            sizes = (len(each.data) for each in encoded)
            needed = max(max(sizes, default=0) * 5 // 4, 8 * self.room)
            self.room = next(n for n in _ROOMS if 8 * n >= needed or n > MAX_WORDS)
            self.check(shape)

    def restore(self, is_needed: Callable[[Path], bool]) -> None:
        """Put back the dropped parts that the code has turned out to read."""
        if needed := [path for path in self._dropped if is_needed(path)]:
            self._dropped = {path: x for path, x in self._dropped.items() if path not in needed}
            parts = self.shape.parts()
            bits: dict[Value, Value] = {x.table_shape: x for x in parts if isinstance(x, BitSet)}
            shape = without(self._whole, self._dropped)
            self.widen(with_fields(shape, lambda part: bits.get(part, part)) if bits else shape)

    def stop_assuming(self) -> bool:
        self.assumes = False
        return True

    def ask_for_room(self, outgrown_room: int) -> bool:
        self.needed_room = min(2 * outgrown_room, MAX_WORDS)
        return self.may_grow and outgrown_room < MAX_WORDS

    def regrown(self) -> Layout:
        twin = self._with_numberings(lambda each, position: each.regrown(position))
        twin.room = max(self.room, self.needed_room)
        if len(twin.numberings) < len(self.numberings):
            twin.may_number = False
            twin.widen(twin.shape)
        return twin

    def renumbered(self) -> Layout:
        """The same layout with empty numberings. Each search has its own."""
        if not self.numberings:
            return self
        return self._with_numberings(lambda each, position: each.emptied(position))

    def _with_numberings(self, change: Callable[[Numbering, int], Numbering | None]) -> Layout:
        kept: dict[Numbering, Numbering] = {}
        for each in self.numberings:
            if changed := change(each, len(kept)):
                kept[each] = changed

        def moved(bits: BitSet) -> Value:
            return BitSet.blank(kept[bits.universe]) if bits.universe in kept else bits.table_shape

        twin = copy(self)
        twin.numberings = tuple(kept.values())
        twin.shape = with_bit_sets(self.shape, moved)
        return twin

    def with_roster(self, roster: Roster) -> Layout:
        """The same layout, for the objects of another search."""
        twin = copy(self)
        twin.roster = roster
        return twin

    @property
    def has_objects(self) -> bool:
        return _has_objects(self.shape)

    def check(self, shape: Value) -> None:
        try:
            if not self.roster and _has_objects(shape):
                raise Unsupported("holds an object that is equal only to itself")
            shape.check_row()
        except Unsupported as refusal:
            raise type(refusal)(
                f"makes a {self.what} that {refusal.cause}", refusal.where
            ) from None
        if not self.may_differ and not all(part.is_canonical() for part in shape.parts()):
            raise Unsupported(f"makes a {self.what} whose equality does not compare all its fields")
        if _depth(shape) > _MAX_DEPTH:
            raise Unsupported(f"makes a {self.what} that nests ever deeper; use a flat tuple")
        if shape.fixed_words(self.exact) + self.room > MAX_WORDS + 2:
            raise TooLarge(f"makes a {self.what} of more than {8 * MAX_WORDS:,} bytes")

    @property
    def tail_size(self) -> int:
        return self.room if self._has_tail else 0

    @property
    def size(self) -> int:
        """The number of words."""
        return self.stored.fixed_words(self.exact) + self.tail_size

    @property
    def least_bits(self) -> list[int]:
        """For each word, the bits that it needs, however small it is in some examples."""
        parts = _fixed_parts(self.stored, self.exact)
        return [_LEAST_BITS.get(type(part), 0) for part in parts] + [64] * self.tail_size

    def holds(self, values: Sequence[Any]) -> bool:
        """Whether values of this shape also fit in the tail, and in the numberings, which grow."""
        try:
            for value in values if self._has_tail or self.numberings else ():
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
        return not any(AnyTuple in x.types() or isinstance(x, Opaque) for x in self.shape.parts())

    @property
    def is_canonical(self) -> bool:
        """Whether values are equal just when their rows are."""
        return self._is_canonical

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
        if type(self.stored) is Int:  # as each call of a kernel returns
            return words[0]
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
        source = Columns(self.exact, iter(columns), numbers_in(tails), roster=self.roster)
        return islice(self.stored.decode(source), count)

    def _encoded(self, value: Any) -> Encoder:
        row = Encoder(self.exact, roster=self.roster)
        try:
            self.stored.encode(value, row)
        except (TypeError, AttributeError, OverflowError) as error:
            raise ValueError(f"the {self.what} does not fit its layout") from error
        return row


def _has_objects(shape: Value) -> bool:
    return any(isinstance(part, Reference) for part in shape.parts())


def _depth(shape: Value) -> int:
    return 1 + max(map(_depth, shape.children()), default=0)


def _fixed_parts(shape: Value, exact: bool) -> list[Value]:
    """For each word before the tail, the part of the shape that it belongs to."""
    count = shape.fixed_words(exact)
    inner = (
        [part for child in shape.children() for part in _fixed_parts(child, exact)] if count else []
    )
    return [shape] * (count - len(inner)) + inner
