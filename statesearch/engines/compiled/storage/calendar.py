"""Keeps a heap of float keys small: nodes that are not due soon wait in a ring of buckets.

A *day* is a range of keys. The ring holds only days after `today`, so once the heap's top is due
today, no node in the ring comes before it.
"""

from __future__ import annotations

from statesearch.engines.compiled.storage.costs import INFINITY
from statesearch.engines.compiled.storage.heap import Heap
from statesearch.jit.memory import (
    HalfWords,
    Record,
    Words,
    float_bits,
    float_from_bits,
    record,
    wrapping,
)

DAYS = 1024
SMALL_HEAP = 256  # with fewer waiting nodes, the heap alone is quicker than passing empty days
_LAST_DAY = float(1 << 52)


@record
class Calendar(Record):
    count: int  # the nodes in the ring
    today: int
    days_per_cost: int  # the bits of a float
    widest_step: int  # those of the most by which a key has exceeded the lowest
    heads: HalfWords  # by day: its newest node, plus 1
    earlier: HalfWords  # by node: the one before it in its day, plus 1
    keys: Words  # by node

    @wrapping
    def put_off(self, key: int, node: int, lowest: int, heap_size: int) -> bool:
        """Take a node in, and say so. If not, it belongs in the heap."""
        if key >= INFINITY or key <= lowest:
            return False
        if not self.count:
            step = float_from_bits(key) - float_from_bits(lowest)
            self.widest_step = max(self.widest_step, float_bits(step))
            self.days_per_cost = float_bits(DAYS / 2 / float_from_bits(self.widest_step))
            self.today = self._day_of(lowest)
        day = self._day_of(key)
        if self.count + heap_size < SMALL_HEAP or not self.today < day < self.today + DAYS:
            return False
        self.keys[node], self.earlier[node] = key, self.heads[day % DAYS]
        self.heads[day % DAYS] = node + 1
        self.count += 1
        return True

    @wrapping
    def bring_due(self, heap: Heap, newest_first: bool) -> None:
        """Move days to the heap until its top is the lowest of all."""
        while self.count and not (heap.size and self._day_of(heap.top()[0]) <= self.today):
            self.today += 1
            node = self.heads[self.today % DAYS] - 1
            self.heads[self.today % DAYS] = 0
            while node >= 0:
                heap.push(self.keys[node], -node if newest_first else node)
                node, self.count = self.earlier[node] - 1, self.count - 1

    def _day_of(self, key: int) -> int:
        """It never falls as the key rises."""
        day = float_from_bits(key) * float_from_bits(self.days_per_cost)
        return int(day if day < _LAST_DAY else _LAST_DAY)
