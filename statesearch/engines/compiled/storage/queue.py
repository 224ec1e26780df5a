"""The priority queue: a ring of buckets for int keys just above the bound, and a heap for the rest.

Equal keys leave oldest first, or newest first, whichever part they are in. Float keys may also wait
in a `Calendar`, though never the lowest.
"""

from __future__ import annotations

from statesearch.engines.compiled.storage.calendar import Calendar
from statesearch.engines.compiled.storage.costs import INFINITY
from statesearch.engines.compiled.storage.heap import Heap, is_before
from statesearch.engines.compiled.storage.plan import Plan
from statesearch.jit.memory import (
    HalfWords,
    Record,
    record,
    trailing_zeros,
    wrapping,
)

BUCKETS = 64


@record
class Queue(Record):
    bound: int  # the highest key that has left
    occupied: int  # a bit for each bucket that has a node
    heads: HalfWords
    tails: HalfWords
    next_in_bucket: HalfWords  # by node
    heap: Heap
    calendar: Calendar  # for floats

    @wrapping
    def push(self, plan: Plan, key: int, node: int, newest_first: bool) -> None:
        if not plan.costs.is_int and self.calendar.put_off(key, node, self.bound, self.heap.size):
            self.calendar.bring_due(self.heap, newest_first)
            return
        if not (plan.costs.is_int and 0 <= key - self.bound < BUCKETS):
            self.heap.push(key, -node if newest_first else node)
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
        key, start = self.heap.top()[0] if self.heap.size else INFINITY, self.bound % BUCKETS
        if not self.occupied:
            return key
        rotated = self.occupied >> start | self.occupied << BUCKETS - start
        return min(key, self.bound + trailing_zeros(rotated))

    @wrapping
    def likely_next(self) -> int:
        """The node that would leave next, if the key stayed the same or no bucket were in use.

        -1 if there is none.
        """
        bucket = self.bound % BUCKETS
        if self.occupied >> bucket & 1:
            return self.heads[bucket]
        return abs(self.heap.top()[1]) if self.heap.size else -1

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
            if not self.heap.size or is_before(key, order, *self.heap.top()):
                self.heads[bucket] = following = self.next_in_bucket[node]
                self.occupied ^= (following < 0) << bucket
                self.bound = key
                return key, node
        if not self.heap.size:
            return 0, -1
        key, order = self.heap.top()
        self.heap.remove_top()
        if not plan.costs.is_int:
            self.calendar.bring_due(self.heap, newest_first)
        self.bound = max(self.bound, key)
        return key, -order if newest_first else order
