"""The priority queue: a ring of buckets for int keys just above the bound, and a heap for the rest.

Equal keys leave oldest first, or newest first, whichever part they are in.
"""

from __future__ import annotations

from statesearch.engines.compiled.storage.costs import INFINITY
from statesearch.engines.compiled.storage.plan import Plan
from statesearch.jit.memory import (
    HalfWords,
    Record,
    Words,
    read_words,
    record,
    trailing_zeros,
    wrapping,
    write_words,
)

BUCKETS = 64


@record
class Queue(Record):
    bound: int  # the highest key that has left
    occupied: int  # a bit for each bucket that has a node
    heads: HalfWords
    tails: HalfWords
    next_in_bucket: HalfWords  # by node
    heap: Words  # entry n, from 1, is the words 2n and 2n + 1, so siblings share a cache line
    heap_size: int

    @wrapping
    def push(self, plan: Plan, key: int, node: int, newest_first: bool) -> None:
        if not (plan.costs.is_int and 0 <= key - self.bound < BUCKETS):
            self.heap_size += 1
            self._sift_up(self.heap_size, key, -node if newest_first else node)
            return
        bucket = key % BUCKETS
        self.next_in_bucket[node] = -1
        if not self.occupied >> bucket & 1:
            self.occupied |= 1 << bucket
            self.heads[bucket] = self.tails[bucket] = node
        elif newest_first:
            self.next_in_bucket[node] = self.heads[bucket]
            self.heads[bucket] = node
        else:
            self.next_in_bucket[self.tails[bucket]] = node
            self.tails[bucket] = node

    @wrapping
    def lowest_key(self) -> int:
        """INFINITY if the queue is empty."""
        key, start = self.heap[2] if self.heap_size else INFINITY, self.bound % BUCKETS
        if not self.occupied:
            return key
        rotated = self.occupied >> start | self.occupied << BUCKETS - start
        return min(key, self.bound + trailing_zeros(rotated))

    @wrapping
    def pop(self, plan: Plan, newest_first: bool) -> tuple[int, int]:
        """The lowest key and its node. The node is -1 if the queue is empty."""
        if plan.costs.is_int and self.occupied:
            start = self.bound % BUCKETS
            rotated = self.occupied >> start | self.occupied << BUCKETS - start
            key = self.bound + trailing_zeros(rotated)
            bucket = key % BUCKETS
            node = self.heads[bucket]
            order = -node if newest_first else node
            if not self.heap_size or _before(key, order, self.heap[2], self.heap[3]):
                self.heads[bucket] = following = self.next_in_bucket[node]
                self.occupied ^= (following < 0) << bucket
                self.bound = key
                return key, node
        if not self.heap_size:
            return 0, -1
        key, order = self.heap[2], self.heap[3]
        self._remove_top()
        self.bound = max(self.bound, key)
        return key, -order if newest_first else order

    @wrapping
    def _sift_up(self, hole: int, key: int, order: int) -> None:
        while hole > 1:
            parent = read_words(self.heap, hole & -2, 2)
            if not _before(key, order, parent[0], parent[1]):
                break
            write_words(self.heap, 2 * hole, parent)
            hole >>= 1
        write_words(self.heap, 2 * hole, (key, order))

    @wrapping
    def _remove_top(self) -> None:
        """The hole sinks to the bottom, with no branch to mispredict. The last entry fills it."""
        heap, last, hole = self.heap, self.heap_size, 1
        self.heap_size = last - 1
        while 2 * hole < last:
            left_key, left_order, right_key, right_order = read_words(heap, 4 * hole, 4)
            child = 2 * hole + _before(right_key, right_order, left_key, left_order)
            write_words(heap, 2 * hole, read_words(heap, 2 * child, 2))
            hole = child
        if hole < last:
            self._sift_up(hole, heap[2 * last], heap[2 * last + 1])


@wrapping
def _before(key: int, order: int, other_key: int, other_order: int) -> bool:
    """`(key, order) < (other_key, other_order)`, with no branch."""
    return key < other_key + (order < other_order)
