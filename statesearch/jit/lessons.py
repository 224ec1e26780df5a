"""What running compiled code has shown, so that the next translation can do better."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from types import CodeType
from typing import NamedTuple

MAX_BITS = 1024  # of an int


class Remedy(NamedTuple):
    """What to call after a fault. It answers whether code that is compiled again would help."""

    learn: Callable[..., bool]
    arguments: tuple[object, ...] = ()


class Lessons:
    """Pass the same object to each translation that is to learn from the earlier ones.

    A place in the source is written as in a message, such as "walls.py:18".

    needed_bits: by place, the width that a shift there has turned out to need.
    irregular_edits: where `frontend.edits` has met a position or an item that is out of range.
    varying: the names of the reads whose constants have changed. New code takes these as data, so
        that a global which is set for each search does not cost a compilation each time.
    results: by its code, examples of what a function that is called in Python gives.
    """

    def __init__(self) -> None:
        self.needed_bits: dict[str, int] = {}
        self.irregular_edits: set[str] = set()
        self.varying: set[Hashable] = set()
        self.results: dict[CodeType, list[object]] = {}

    def widen_ints(self, where: str, outgrown_bits: int) -> bool:
        self.needed_bits[where] = min(2 * outgrown_bits, MAX_BITS)
        return outgrown_bits < MAX_BITS

    def note_irregular_edit(self, where: str) -> bool:
        self.irregular_edits.add(where)
        return True
