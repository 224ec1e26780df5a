"""Cost domains whose costs are machine words. Words compare as their costs do, so `<` is shared.

`is_float` says whether Python's own sum would be a float, since 2 and 2.0 have the same word.
"""

from __future__ import annotations

import sys
from math import inf, nextafter
from typing import Any

from statesearch.core.costs import CostDomain
from statesearch.jit.memory import float_bits, float_from_bits
from statesearch.space import Cost

INFINITY = (1 << 63) - 2  # above the word of any cost
_EXACT = float(1 << 53)  # up to here, ints add up as floats to just what they would as ints


class IntCosts(CostDomain):
    """Each cost is its own word."""

    is_int = True

    def encode(self, number: Any) -> int:
        return int(number)

    def decode(self, word: int, is_float: bool = False) -> Cost:
        return word

    def add(self, first: int, second: int, is_float: bool) -> int:
        total = first + second
        if total >= INFINITY:
            raise OverflowError("makes a cost of more than 64 bits")
        return total

    def subtract(self, first: int, second: int) -> int:
        return first - second

    def multiply(self, first: int, second: int) -> int:
        return first * second

    def highest_within(self, limit: Cost) -> int:
        return int(min(limit, INFINITY))


class FloatCosts(IntCosts):
    """Floats, or ints among floats, as the bits of a float."""

    is_int = False

    def encode(self, number: Any) -> int:
        return INFINITY if number == inf else float_bits(number + 0.0)  # the sum turns -0.0 to 0.0

    def decode(self, word: int, is_float: bool = False) -> Cost:
        number = float_from_bits(word)
        return number if is_float or not number.is_integer() else int(number)

    def add(self, first: int, second: int, is_float: bool) -> int:
        total = float_from_bits(first) + float_from_bits(second)
        if total >= _EXACT and (not is_float or total == inf):
            raise OverflowError("makes a cost that a float cannot hold")
        return float_bits(total)

    def subtract(self, first: int, second: int) -> int:
        return float_bits(float_from_bits(first) - float_from_bits(second))

    def multiply(self, first: int, second: int) -> int:
        return float_bits(float_from_bits(first) * float_from_bits(second))

    def highest_within(self, limit: Cost) -> int:
        number = float(min(limit, sys.float_info.max))
        return self.encode(number if number <= limit else nextafter(number, 0))


INTS, FLOATS = IntCosts(), FloatCosts()
