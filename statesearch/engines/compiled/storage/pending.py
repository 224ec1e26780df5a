"""Moves that have been generated and wait to be stored.

While they wait, their slots are fetched from memory, so that the cache misses overlap.
"""

from __future__ import annotations

from statesearch.engines.compiled.storage.plan import Move, Plan
from statesearch.jit.memory import Record, Words, read_words, record, wrapping, write_words

HEADER = 4  # the words of an entry before its row


@record
class PendingMoves(Record):
    """The entries from `first` to `count` still wait."""

    words: Words
    first: int
    count: int
    capacity: int

    @wrapping
    def push(self, move: Move, number: int, code: int) -> None:
        """`number` is the count of generated moves, and `code` the hash of the place."""
        entry = (code, number, move.parent * 2 + move.is_float, move.step, *move.row)
        write_words(self.words, self.count * len(entry), entry)
        self.count += 1

    @wrapping
    def move(self, plan: Plan, index: int) -> Move:
        size = HEADER + plan.packing.size
        entry = read_words(self.words, index * size, size)
        origin, step, row = entry[2], entry[3], entry[HEADER:]
        return Move(origin >> 1, row, step, origin & 1 > 0)

    @wrapping
    def code(self, plan: Plan, index: int) -> int:
        return self.words[index * (HEADER + plan.packing.size)]

    @wrapping
    def number(self, plan: Plan, index: int) -> int:
        return self.words[index * (HEADER + plan.packing.size) + 1]
