"""A binary heap of pairs of words: a key, and an order that breaks ties."""

from __future__ import annotations

from statesearch.jit.memory import (
    Record,
    Words,
    prefetch,
    read_words,
    record,
    wrapping,
    write_words,
)


@record
class Heap(Record):
    words: Words  # entry n, from 1, is the words 2n and 2n + 1, so siblings share a cache line
    size: int

    @wrapping
    def words_needed(self, more: int) -> int:
        return 2 * (self.size + more) + 4

    def top(self) -> tuple[int, int]:
        key, order = read_words(self.words, 2, 2)
        return key, order

    @wrapping
    def push(self, key: int, order: int) -> None:
        self.size += 1
        self._sift_up(self.size, key, order)

    @wrapping
    def _sift_up(self, hole: int, key: int, order: int) -> None:
        while hole > 1:
            parent = read_words(self.words, hole & -2, 2)
            if not is_before(key, order, parent[0], parent[1]):
                break
            write_words(self.words, 2 * hole, parent)
            hole >>= 1
        write_words(self.words, 2 * hole, (key, order))

    @wrapping
    def remove_top(self) -> None:
        """The hole sinks to the bottom, with no branch to mispredict. The last entry fills it."""
        words, last, hole = self.words, self.size, 1
        self.size = last - 1
        while 2 * hole < last:
            prefetch(words, 16 * hole)  # with no branch, the processor cannot guess its way ahead
            prefetch(words, 16 * hole + 8)
            left_key, left_order, right_key, right_order = read_words(words, 4 * hole, 4)
            child = 2 * hole + is_before(right_key, right_order, left_key, left_order)
            write_words(words, 2 * hole, read_words(words, 2 * child, 2))
            hole = child
        if hole < last:
            self._sift_up(hole, words[2 * last], words[2 * last + 1])


@wrapping
def is_before(key: int, order: int, other_key: int, other_order: int) -> bool:
    """`(key, order) < (other_key, other_order)`, with no branch."""
    return key < other_key + (order < other_order)
