"""Packs the ints of a state into as few words as hold them.

The widths are constants in the machine code, so LLVM knows each field's range and drops most
checks. A state that outgrows them costs a compilation, so they are generous: they fill the words.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from statesearch.jit.memory import BitFields

WORD = 64
# The least width of any field: at first, and after each time that a state has not fitted.
_FLOORS = (4, 8, 16, WORD)


@dataclass(unsafe_hash=True, repr=False)
class Packing(BitFields):
    """A row is the `size` words of one state. Equal states have equal rows."""

    size: int
    widenings: int

    def columns(self, words: Sequence[Sequence[int]]) -> list[Iterable[int]]:
        """`unpack` for many rows at once, from a column for each word to one for each field."""
        return [_column(words, field) for field in self.fields]

    def widened(self, columns: Sequence[Sequence[int]]) -> Packing:
        """A packing with room for these ints, a column for each field, and for much larger ones."""
        widths = [
            bits if needed <= bits else 2 * needed
            for (_, _, bits, _), needed in zip(self.fields, map(bits_for, columns), strict=True)
        ]
        return packing_for(tuple(widths), min(self.widenings + 1, len(_FLOORS) - 1))


def _column(words: Sequence[Sequence[int]], field: tuple[int, ...]) -> Iterable[int]:
    word, shift, bits, bias = field
    mask = (1 << bits) - 1
    return words[word] if bits == WORD else [(each >> shift & mask) - bias for each in words[word]]


def bits_for(ints: Sequence[int]) -> int:
    """The width of a field that holds them all. A quarter of its range is for negative ints."""
    quarter = max(max(ints, default=0) // 3, -1 - min(ints, default=0), 0)
    return quarter.bit_length() + 2


@lru_cache(maxsize=256)
def packing_for(least_widths: tuple[int, ...], widenings: int = 0) -> Packing:
    """The narrow fields share the spare bits evenly, so that like inputs get the same code."""
    rounded = [bits if bits <= 8 else -(-bits // 8) * 8 for bits in least_widths]
    tightest = words = _fill(rounded, _FLOORS[widenings])
    for floor in range(_FLOORS[widenings] + 1, WORD + 1):
        if len(roomier := _fill(rounded, floor)) > len(tightest):
            break
        words = roomier
    fields = []
    for word, widths in enumerate(words):
        shift = sum(widths)
        for bits in widths:
            shift -= bits
            fields.append((word, shift, bits, 0 if bits == WORD else 1 << bits - 2))
    return Packing(tuple(fields), len(words), widenings)


def _fill(widths: list[int], floor: int) -> list[list[int]]:
    """The widths in each word. Fields that share one leave its sign bit alone."""
    words: list[list[int]] = []
    for bits in widths:
        bits = min(max(bits, floor), WORD)
        if words and sum(words[-1]) + bits < WORD:
            words[-1].append(bits)
        else:
            words.append([bits])
    return [word if len(word) > 1 else [WORD] for word in words]
