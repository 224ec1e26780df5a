"""The costs of a `CostDomain` as machine words. Words compare as their costs do, so `<` is shared.

`is_float` says whether Python's own sum would be a float, since 2 and 2.0 have the same word.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass
from math import floor, inf, nextafter
from typing import Any

from statesearch.core.costs import CostDomain
from statesearch.jit.binding.layout import Layout
from statesearch.jit.memory import float_bits, float_from_bits, plain
from statesearch.space import Cost

INFINITY = (1 << 63) - 2  # above the word of any cost, as its negative is below
_EXACT = float(1 << 53)  # up to here, ints add up as floats to just what they would as ints
_MAGNITUDE = (1 << 63) - 1


@dataclass(unsafe_hash=True, repr=False)
class IntCosts:
    """Each cost is its own word."""

    domain: CostDomain

    is_int = True  # whether no cost is a float
    is_own_word = True

    def step(self, numbers: Layout, value: Any) -> tuple[int, bool]:
        """As `CostDomain.step`, with `is_float`. `numbers` learns whether there are floats."""
        number = self._read(numbers, value)
        if not (number > -inf if self.domain.is_signed else number >= 0) or number == inf:
            raise ValueError("yields a cost that is negative or not finite")
        return self.encode(number), isinstance(number, float)

    def estimate(self, numbers: Layout, value: Any) -> tuple[int, bool]:
        """The same for `CostDomain.estimate`."""
        number = self._read(numbers, value)
        if number != number:
            raise ValueError("has a heuristic of NaN")
        if not self.domain.is_signed and number < 0:
            return 0, False
        return self.encode(number), isinstance(number, float)

    def given(self, word: int, is_float: bool, is_start: bool) -> Cost:
        """The cost so far, as `successors` takes it."""
        cost = self._number(word, is_float)
        return 0 - cost if self.domain.is_gain else cost

    def encode(self, cost: Any) -> int:
        return int(cost)

    def decode(self, word: int, is_float: bool = False) -> Cost:
        if abs(word) == INFINITY:
            return inf if word > 0 else -inf
        return self._number(word, is_float)

    def add(self, first: int, second: int, is_float: bool) -> int:
        total = first + second
        if total >= INFINITY or (self.domain.is_signed and total <= -INFINITY):
            raise OverflowError("makes a cost of more than 64 bits")
        return total

    def subtract(self, first: int, second: int) -> int:
        return first - second

    def multiply(self, word: int, factor: int) -> int:
        return word * factor

    def encode_factor(self, factor: Any) -> int:
        return self.encode(factor)

    def highest_within(self, limit: Cost) -> int:
        return floor(min(limit, INFINITY))

    def widened(self) -> IntCosts:
        """The words to use after a search has outgrown its code."""
        return self

    def _number(self, word: int, is_float: bool) -> Cost:
        return word

    def _read(self, numbers: Layout, value: Any) -> Any:
        if isinstance(value, tuple):  # the interpreter will meet it, and the search begin again
            raise ValueError("gives a tuple where a number was expected")
        number = plain(value)
        numbers.fit(number)
        return -number if self.domain.is_gain else number


class FloatCosts(IntCosts):
    """Floats, or ints among floats, as the bits of a float."""

    is_int = is_own_word = False

    def encode(self, cost: Any) -> int:
        if cost == inf:
            return INFINITY
        if self.domain.is_signed:
            if cost == -inf:
                return -INFINITY
            if isinstance(cost, int) and abs(cost) >= _EXACT:  # a later sum may be small again
                raise OverflowError("makes a cost that a float cannot hold")
        return self._word(cost + 0.0)  # the sum turns -0.0 to 0.0

    def add(self, first: int, second: int, is_float: bool) -> int:
        total = self._float(first) + self._float(second)
        size = abs(total) if self.domain.is_signed else total
        if size >= _EXACT and (not is_float or size == inf):
            raise OverflowError("makes a cost that a float cannot hold")
        return self._word(total)

    def subtract(self, first: int, second: int) -> int:
        return self._word(self._float(first) - self._float(second))

    def multiply(self, word: int, factor: int) -> int:
        return self._word(self._float(word) * self._float(factor))

    def highest_within(self, limit: Cost) -> int:
        if limit == inf:
            return INFINITY
        number = float(min(limit, sys.float_info.max))
        return self.encode(number if number <= limit else nextafter(number, 0))

    def _number(self, word: int, is_float: bool) -> Cost:
        number = self._float(word)
        return number if is_float or not number.is_integer() else int(number)

    def _word(self, number: float) -> int:
        return self._in_order(float_bits(number))

    def _float(self, word: int) -> float:
        return float_from_bits(self._in_order(word))

    def _in_order(self, bits: int) -> int:
        """The bits of negative floats run the wrong way, so they are flipped, or flipped back."""
        return bits ^ bits >> 63 & _MAGNITUDE if self.domain.is_signed else bits
