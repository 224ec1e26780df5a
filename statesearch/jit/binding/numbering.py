"""Numbers values as a search meets them, so that a row can hold a small int or a bit for each.

The numbers are data. Each search begins with an empty numbering, to which both Python and compiled
code add, so the code depends only on the shape of the values and on how many there may be.
"""

from __future__ import annotations

from array import array
from functools import cached_property
from typing import TYPE_CHECKING, Any

from statesearch.jit.library.primitives import hash_of, mixed, numbering_block, peek, poke
from statesearch.jit.memory import Region, assume, outlined, wrapping

if TYPE_CHECKING:
    from statesearch.jit.binding.layout import Layout

# The memory begins with the count of the values, and of those that are in the hash slots.
COUNT, INDEXED, SLOTS = range(3)
TOO_MANY = "makes states with more different parts than those before"


class Numbering:
    """Holds up to `capacity` values, each as a row of `layout`.

    position: which of the state's numberings it is.
    """

    def __init__(self, layout: Layout, capacity: int, position: int) -> None:
        self.layout, self.shape, self.size = layout, layout.shape, layout.size
        self.capacity, self.position = capacity, position
        self.needed = capacity  # what faults have shown that the capacity should be
        self.slot_mask = (2 << (capacity - 1).bit_length()) - 1
        self.rows = SLOTS + self.slot_mask + 1  # where they begin, after the slots
        self.end = self.rows + capacity * self.size
        self._values: dict[int, Any] = {}
        self._numbers: dict[tuple[int, ...], int] = {}

    def emptied(self, position: int) -> Numbering:
        return Numbering(self.layout, self.capacity, position)

    def learn(self, needed: int) -> bool:
        self.needed = max(self.needed, needed)
        return True

    def regrown(self, position: int) -> Numbering | None:
        """One that has learnt from the faults; None if the values had better not be numbered."""
        is_outgrown = self.layout.needed_room or self.needed > self.capacity
        return None if is_outgrown else self.emptied(position)

    # In Python.

    @cached_property
    def _region(self) -> Region:
        return Region(8 * (self.end + self.capacity))  # `Universe` has a word for each after `end`

    @cached_property
    def _memory(self) -> Any:
        return self._region.view().cast("q")

    def new_block(self) -> array[int]:
        """Words for one `Call`, of which the first is the address of the memory."""
        return array("q", [self._region.address])

    def encode(self, value: Any) -> int:
        """Its number. Raises ValueError if it does not fit."""
        row, count = self.layout.words(value), self._memory[COUNT]
        for number in range(len(self._numbers), count):
            self._numbers[tuple(self._cells(number))] = number
        if row not in self._numbers:
            if count == self.capacity:
                raise ValueError(TOO_MANY)
            self._cells(count)[:] = array("q", row)
            self._numbers[row], self._memory[COUNT] = count, count + 1
        return self._numbers[row]

    def decode(self, number: int) -> Any:
        if number not in self._values:
            self._values[number] = self.layout.value(self._cells(number))
        return self._values[number]

    def _cells(self, number: int) -> Any:
        first = self.rows + number * self.size
        return self._memory[first : first + self.size]

    # In compiled code.

    def number_of(self, value: Any, adding: bool) -> int:
        """-1 for a value that is not there, and is not to be added."""
        return self._number_of(self.layout.fit(value), adding)

    def value_of(self, number: int) -> Any:
        return self.layout.fit(self.layout.value(self.row_of(number)))

    @wrapping
    def row_of(self, number: int) -> tuple[int, ...]:
        return words_at(self.address(), self.rows + number * self.size, self.size)

    def address(self) -> int:
        address: int = peek(numbering_block(self.position), 0)
        return address

    def catch_up(self) -> None:
        """Python adds rows without slots. So does `_number_of`, to keep its code short."""
        if peek(self.address(), INDEXED) < peek(self.address(), COUNT):
            self._index_new_rows()

    def take_in(self, number: int) -> None:
        poke(self.address(), self._slot(self.row_of(number)), number + 1)

    @outlined
    @wrapping
    def _index_new_rows(self) -> None:
        memory = self.address()
        for number in range(peek(memory, INDEXED), peek(memory, COUNT)):
            self.take_in(number)
        poke(memory, INDEXED, peek(memory, COUNT))

    @wrapping
    def _slot(self, row: tuple[int, ...]) -> int:
        """Where the row's number plus one is, or is to go."""
        slot: int = mixed(hash_of(row), 0) >> 32 & self.slot_mask
        while (held := peek(self.address(), SLOTS + slot)) and self.row_of(held - 1) != row:
            slot = slot + 1 & self.slot_mask
        return SLOTS + slot

    @outlined
    @wrapping
    def _number_of(self, value: Any, adding: bool) -> int:
        self.catch_up()
        row, memory = self.layout.words(value), self.address()
        number: int = peek(memory, self._slot(row)) - 1
        if number < 0 and adding:
            number = peek(memory, COUNT)
            assume(number < self.capacity, TOO_MANY, self, self.capacity + 1)
            put_words(memory, self.rows + number * self.size, row)
            poke(memory, COUNT, number + 1)
        return number


@wrapping
def words_at(address: int, first: int, count: int) -> tuple[int, ...]:
    return tuple(peek(address, first + index) for index in range(count))


@wrapping
def put_words(address: int, first: int, words: tuple[int, ...]) -> None:
    for index, word in enumerate(words):
        poke(address, first + index, word)
