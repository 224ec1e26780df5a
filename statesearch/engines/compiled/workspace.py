"""The memory of a compiled search: it grows between slices, within the limit."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from math import prod
from typing import Any

from statesearch.engines.compiled.work import (
    AXES,
    BUCKETS,
    RANKS,
    REINDEX,
    SEARCH,
    Axis,
    Plan,
    Work,
)
from statesearch.jit.memory import Region

MAX_NODES = 1 << 30
FIRST_CAPACITY = 1 << 10
# A box is dense enough at this many slots, or at this many for each node.
FREE_SLOTS, SLOTS_PER_NODE = 1 << 22, 16
MAX_LOAD = 0.6
# Nodes to go over in one call, so that Ctrl-C is felt.
STRETCH = 1 << 18

_SIGNS = bytes(0 if byte < 128 else 255 for byte in range(256))


class Workspace:
    """Methods that need more than `limit()` bytes raise MemoryError.

    A workspace can serve one search after another, so that a small search pays for no page faults.
    """

    def __init__(self, plan: Plan, dominance: bool, recording: bool) -> None:
        self.plan = plan
        self.work = work = Work()
        self.call: Callable[[Work], int] = lambda work: 0
        self.limit: Callable[[], float] = lambda: 0
        self._regions: dict[str, Region] = {}
        self._nodes = 0
        stack, queued = plan.name == "idastar", plan.name == "best_first"
        wanted = {
            "parents": 4,
            "costs": 8 * (stack or queued or recording),
            "marks": stack or queued or not plan.costs.whole,
            "rivals": 4 * (stack or (dominance and (queued or not plan.resources.whole))),
            "behind": 4 * (stack or (queued and plan.costs.whole)),
            "keys": 8 * (stack or plan.weighted),
            "saved_parents": 4 * stack,
            "visits": 4 * recording,
        }
        self._columns = {name: int(size) for name, size in wanted.items() if size}
        self._rows = ("rows", "saved_rows") if stack else ("rows",)
        work.rows.width = work.saved_rows.width = 8 if plan.full_width else 1
        work.base, work.recording = 1, recording
        work.hashed = stack or plan.places.size > AXES
        work.ranked = plan.name == "bfs" and plan.resources.whole and not work.hashed
        self._attach("heads", BUCKETS, 4)
        self._attach("tails", BUCKETS, 4)
        self._attach("slots", 1, 4)

    def region(self, name: str) -> Region:
        return self._regions[name]

    def _attach(self, name: str, length: int, size: int) -> Region:
        region = self._regions.setdefault(name, Region())
        region.grow(length * size)
        field = getattr(self.work, name)
        field.address, field.length = region.address, length
        return region

    @property
    def _node_bytes(self) -> int:
        row = self.plan.states.size * self.work.rows.width
        return sum(self._columns.values()) + row * len(self._rows)

    @property
    def used(self) -> int:
        work = self.work
        return work.count * self._node_bytes + 4 * len(work.slots) + 16 * work.heap_size

    @property
    def reserved(self) -> int:
        return self._nodes * self._node_bytes + 4 * len(self.work.slots)

    def empty(self) -> None:
        """Forget the last search, in constant time."""
        work = self.work
        work.base += max(self._nodes, RANKS)
        work.count = work.heap_size = work.occupied = work.saved_count = work.visit_count = 0
        if work.base > MAX_NODES // 2:
            self._new_table(len(work.slots))

    def make_room(self, more: int) -> None:
        """Let `more` nodes be added."""
        work = self.work
        needed = work.count + more
        if work.hashed and needed > MAX_LOAD * len(work.slots):
            self._rehash(needed)
        if needed > self._nodes:
            spare = self.limit() - 4 * len(work.slots) - 16 * work.heap_size
            nodes = min(max(2 * needed, FIRST_CAPACITY), spare / self._node_bytes, MAX_NODES)
            if nodes < needed:
                raise MemoryError
            self._resize(int(nodes))
        self._set_capacity()

    def _set_capacity(self) -> None:
        work = self.work
        work.capacity = self._nodes
        if work.hashed:
            work.capacity = min(self._nodes, int(MAX_LOAD * len(work.slots)))

    def _resize(self, nodes: int) -> None:
        for name, size in self._columns.items():
            self._attach(name, nodes, size).prefer_huge_pages()
        for name in self._rows:
            length = nodes * self.plan.states.size * self.work.rows.width + 8
            self._attach(name, length, 1).prefer_huge_pages()
        if self.plan.name == "best_first":
            self._attach("heap", 2 * nodes + 4, 8)
        self._nodes = nodes

    def widen(self) -> None:
        """Double the bytes of each int in the rows."""
        work = self.work
        width, ints = work.rows.width, work.count * self.plan.states.size
        if self.used + 2 * ints * width > self.limit():
            raise MemoryError
        old = self._regions.pop("rows").view()
        work.rows.width = 2 * width
        self._resize(self._nodes)
        new = self._regions["rows"].view()
        for start in range(0, ints * width, STRETCH * width):
            narrow = bytes(old[start : min(start + STRETCH * width, ints * width)])
            wide, signs = bytearray(2 * len(narrow)), narrow[width - 1 :: width].translate(_SIGNS)
            for byte in range(width):
                wide[byte :: 2 * width] = narrow[byte::width]
                wide[width + byte :: 2 * width] = signs
            new[2 * start : 2 * start + len(wide)] = wide

    def include_stray(self) -> None:
        """Grow the box to take in the place that was outside, or give it up for hashing."""
        work = self.work
        axes = work.axes[: self.plan.places.size]
        ranges = list(map(_widened, axes))
        volume = prod(size for _, size in ranges)
        affordable = 8 * volume + work.count * self._node_bytes <= self.limit()
        far = any(abs(low) > 1 << 62 for low, _ in ranges)
        if far or volume > max(FREE_SLOTS, SLOTS_PER_NODE * work.count) or not affordable:
            work.hashed, work.ranked = True, False
            self._rehash(work.count + FIRST_CAPACITY // 2)
            self._set_capacity()
            return
        for axis, (low, size) in zip(axes, ranges, strict=True):
            axis.low, axis.size = low, size
        self._new_table(volume)

    def give_up_ranks(self) -> None:
        self.work.ranked = False
        self._new_table(len(self.work.slots))

    def _rehash(self, nodes: int) -> None:
        slots = 1 << int(nodes / MAX_LOAD).bit_length()
        if slots < 1 << 20 and 64 * slots < self.limit():
            slots *= 4
        if 4 * slots + nodes * self._node_bytes > self.limit() or slots > 1 << 31:
            raise MemoryError
        self._new_table(slots)

    def _new_table(self, slots: int) -> None:
        """The old table goes first: the nodes hold all that it knew."""
        work = self.work
        del self._regions["slots"]
        work.slots.length = 0
        region = self._attach("slots", slots, 4)
        if slots <= SLOTS_PER_NODE * work.count:
            region.prefer_huge_pages()
        work.base = 1
        for first in range(0, work.count, STRETCH):
            self.perform(REINDEX, first, min(first + STRETCH, work.count))

    def perform(self, task: int, first: int, last: int = 0) -> None:
        work = self.work
        work.task, work.first, work.last = task, first, last
        try:
            self.call(work)
        finally:
            work.task = SEARCH

    def point(self, name: str, words: array[int]) -> None:
        """Let a field refer to an array, which the caller keeps alive."""
        field: Any = getattr(self.work, name)
        field.address, field.length = words.buffer_info()


def _widened(axis: Axis) -> tuple[int, int]:
    """The axis, with room for its stray. Odd sizes keep rows from sharing cache sets."""
    low, size, stray = axis.low, axis.size, axis.stray
    if not size:
        return stray, 1
    if low <= stray < low + size:
        return low, size
    extra = size if size >= 4 else 0
    if stray >= low:
        size = max(stray - low + 1, size + extra)
        return low, size | (size > 8)
    start = min(stray, low - extra)
    start = max(start, 0) if stray >= 0 else start
    size += low - start
    return start, size | (size > 8)
