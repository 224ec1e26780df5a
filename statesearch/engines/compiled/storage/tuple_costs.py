"""Tuples of ints as one word, with a field for each item and the first item on top.

The word is the sum of the items, each shifted to its field. So words add item by item and compare
as tuples do. An item keeps to half of its field's range, so that no sum of two can spill over.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from math import floor, inf
from typing import Any

from statesearch.core.context import NotCompiled
from statesearch.core.costs import TupleCosts
from statesearch.core.vector import CostVector
from statesearch.engines.compiled.storage.costs import INFINITY, IntCosts
from statesearch.jit.binding.layout import Layout
from statesearch.jit.memory import assume, plain
from statesearch.space import Cost

_BITS = 63
_MARGIN = 2  # the bits of a field for the sign and for a sum


@dataclass(unsafe_hash=True, repr=False)
class PackedTuples(IntCosts):
    """The fields are fixed in the code, so an item that outgrows its own costs a compilation.

    fields: the shift of each item, and the power of two that its size stays below.
    needs: the bits that each is known to need.
    """

    domain: TupleCosts
    fields: tuple[tuple[int, int], ...]
    needs: list[int] = field(compare=False)

    is_own_word = False

    def step(self, numbers: Layout, value: Any) -> tuple[int, bool]:
        if not isinstance(value, tuple):
            raise ValueError("yields a cost that is not a tuple")
        for item in value:
            if isinstance(plain(item), float):
                raise ValueError("has a float in a tuple cost; only ints compile there")
        word = self._signed_word(value)
        if word < 0 and not self.domain.is_signed:
            raise ValueError("yields a cost that is negative")
        return word, False

    def estimate(self, numbers: Layout, value: Any) -> tuple[int, bool]:
        first = value[0] if isinstance(value, tuple) else value
        if first == inf or first == -inf:
            word = INFINITY if (first > 0) != self.domain.is_gain else -INFINITY
        elif isinstance(value, tuple):
            word = self._signed_word(value)
        elif first == 0:
            word = 0
        else:
            raise ValueError("has a heuristic that is not a tuple")
        return word if self.domain.is_signed else max(word, 0), False

    def given(self, word: int, is_float: bool, is_start: bool) -> Cost:
        return 0 if is_start else self._items(-word if self.domain.is_gain else word)

    def encode(self, cost: Any) -> int:
        return self._word(cost) if isinstance(cost, tuple) else 0

    def add(self, first: int, second: int, is_float: bool) -> int:
        return self._word(self._items(first + second))

    def multiply(self, word: int, factor: int) -> int:
        return self._word(tuple(item * factor for item in self._items(word)))

    def encode_factor(self, factor: Any) -> int:
        return int(factor)

    def highest_within(self, limit: Cost) -> int:
        if limit == inf:
            return INFINITY
        word = 0
        for item, (shift, size) in zip(limit, self.fields, strict=True):
            whole = floor(max(-size, min(item, size)))
            word += whole << shift
            if whole != item or abs(whole) == size:  # then the later items do not matter
                return word + ((1 << shift) >> 1)
        return word

    def learn(self, number: int) -> bool:
        """Note that this item has outgrown its field, and say whether a wider one is to be had."""
        self.needs[number] = self.fields[number][1].bit_length() + _MARGIN
        return sum(self.needs) <= _BITS

    def widened(self) -> IntCosts:
        return _sharing_spare_bits(self.domain, self.needs) if sum(self.needs) <= _BITS else self

    def _number(self, word: int, is_float: bool) -> Cost:
        return CostVector(self._items(word))

    def _signed_word(self, value: tuple[Any, ...]) -> int:
        if len(value) != len(self.fields):
            raise ValueError("gives tuples of different lengths")
        # Taken by index, the items have a fixed number even where `value` may also be a number.
        word = self._word(tuple(value[at] for at in range(len(self.fields))))
        return -word if self.domain.is_gain else word

    def _word(self, items: tuple[Any, ...]) -> int:
        word = 0
        for number, (item, (shift, size)) in enumerate(zip(items, self.fields, strict=True)):
            whole = int(item)
            if whole != item:
                raise ValueError("has a float in a tuple cost; only ints compile there")
            assume(-size < whole < size, "makes a tuple cost of more than 63 bits", self, number)
            word += whole << shift
        return word

    def _items(self, word: int) -> tuple[int, ...]:
        items: tuple[int, ...] = ()
        for shift, _ in self.fields:
            item = (
                word + ((1 << shift) >> 1) >> shift
            )  # to the nearest, as the rest may be negative
            items, word = (*items, item), word - (item << shift)
        return items


def packed_for(domain: TupleCosts, examples: Iterable[Any]) -> PackedTuples:
    """Fields that hold these costs. Raises NotCompiled."""
    columns = zip(*(each for each in examples if isinstance(each, tuple)), strict=True)
    sizes = [int(max(map(abs, column))) for column in columns] or [0] * domain.length
    needs = [size.bit_length() + _MARGIN for size in sizes]
    if sum(needs) > _BITS:
        raise NotCompiled(f"the items of a tuple cost need more than {_BITS} bits in all")
    rounded = [-(-bits // 4) * 4 for bits in needs]  # so that like inputs get the same code
    return _sharing_spare_bits(domain, rounded if sum(rounded) < _BITS // 2 else needs)


def _sharing_spare_bits(domain: TupleCosts, needs: list[int]) -> PackedTuples:
    widths = [bits + (_BITS - sum(needs)) // len(needs) for bits in needs]
    shifts = [sum(widths) - end for end in accumulate(widths)]
    fields = [(shift, 1 << bits - _MARGIN) for shift, bits in zip(shifts, widths, strict=True)]
    return PackedTuples(domain, tuple(fields), needs.copy())
