"""The numbering of the elements of bit sets, and the masks of other sets in its terms."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING, Any

from statesearch.jit.binding.numbering import COUNT, TOO_MANY, Numbering, put_words, words_at
from statesearch.jit.library.primitives import allocate, data_address, numbering_block, peek, poke
from statesearch.jit.memory import any_order, assume, outlined, wrapping

if TYPE_CHECKING:
    from statesearch.jit.binding.layout import Layout

# A call remembers the masks of so many sets that are data. A prime spreads their addresses.
REMEMBERED = 4093
ADDRESS, LENGTH, AS_OF, MASK = range(4)  # the words of each; AS_OF is the count of elements then
WHOLE = -1  # as AS_OF: no element was missing, so the mask holds however the universe grows
# The mask of data is made again whenever the universe grows, which would take long for more.
MOST_DATA = 1 << 14


class Universe(Numbering):
    """`capacity` is a multiple of 64. Beyond `most`, sets are better stored as their elements."""

    def __init__(self, layout: Layout, capacity: int, position: int, most: int) -> None:
        super().__init__(layout, capacity, position)
        self.width, self.most = capacity // 64, most

    def emptied(self, position: int) -> Universe:
        return Universe(self.layout, self.capacity, position, self.most)

    def regrown(self, position: int) -> Numbering | None:
        if self.capacity < self.needed <= self.most and not self.layout.needed_room:
            return Universe(self.layout, self.most, position, self.most)
        return super().regrown(position)

    def new_block(self) -> array[int]:
        return super().new_block() + array("q", [0]) * (REMEMBERED * (MASK + self.width))

    # In compiled code.

    def has(self, words: tuple[int, ...], element: Any) -> bool:
        number = self.number_of(element, False)
        return number >= 0 and bool(words[number >> 6] >> (number & 63) & 1)

    @wrapping
    def take_in(self, number: int) -> None:
        """Also keep the numbers sorted by their rows, after `end`.

        Sets are gone over in that order. The numbers themselves depend on when the audit ran.
        """
        Numbering.take_in(self, number)
        memory, row, place = self.address(), self.row_of(number), self.end + number
        while place > self.end and row < self.row_of(peek(memory, place - 1)):
            poke(memory, place, peek(memory, place - 1))
            place -= 1
        poke(memory, place, number)

    @outlined
    @wrapping
    def numbers_in(self, words: tuple[int, ...], count: int) -> int:
        """The address of the numbers of a set's `count` elements."""
        self.catch_up()
        numbers: int = allocate(count + 1)
        taken, place = 0, self.end
        while taken < count:
            number = peek(self.address(), place)
            poke(numbers, taken, number)
            taken += words[number >> 6] >> (number & 63) & 1
            place += 1
        return numbers

    def element_at(self, numbers: int, index: int) -> Any:
        return self.value_of(peek(numbers, index))

    @outlined
    @wrapping
    @any_order
    def mask_of(self, elements: Any, adding: bool) -> tuple[tuple[int, ...], bool]:
        """The words of the mask, and whether it has all the elements."""
        mask, missing = allocate(self.width), 0
        put_words(mask, 0, (0,) * self.width)
        for element in elements:
            if (number := self.number_of(element, adding)) < 0:
                missing += 1
            else:
                poke(mask, number >> 6, peek(mask, number >> 6) | 1 << (number & 63))
        return words_at(mask, 0, self.width), not missing

    @wrapping
    def mask_of_data(self, elements: Any, adding: bool) -> tuple[tuple[int, ...], bool]:
        """`mask_of`, remembered by the address of the elements, which do not change."""
        address = data_address(elements)
        index = (address >> 3 & 0x7FFFFFFF) % REMEMBERED
        entry = numbering_block(self.position) + 8 * (1 + index * (MASK + self.width))
        as_of = peek(entry, AS_OF)
        is_fresh = as_of == WHOLE or (not adding and as_of == peek(self.address(), COUNT))
        is_same = peek(entry, ADDRESS) == address and peek(entry, LENGTH) == len(elements)
        if not (is_same and is_fresh):
            self._remember(entry, elements, adding)
        return words_at(entry, MASK, self.width), peek(entry, AS_OF) == WHOLE

    @outlined
    @wrapping
    def _remember(self, entry: int, elements: Any, adding: bool) -> None:
        assume(len(elements) <= (self.most if adding else MOST_DATA), TOO_MANY, self, self.most + 1)
        words, is_whole = self.mask_of(elements, adding)
        as_of = WHOLE if is_whole else peek(self.address(), COUNT)
        put_words(entry, ADDRESS, (data_address(elements), len(elements), as_of, *words))
