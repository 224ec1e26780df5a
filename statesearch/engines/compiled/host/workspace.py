"""The memory of a compiled search. It grows between slices, within the limit."""

from __future__ import annotations

import ctypes
from array import array
from collections.abc import Callable
from functools import cache
from math import prod
from typing import Any

from statesearch.core.budget import SURELY_FREE
from statesearch.core.context import Terms
from statesearch.core.model import Model
from statesearch.engines.compiled.kernels.base import REINDEX, SEARCH, KernelState
from statesearch.engines.compiled.storage.index import SLOT_BITS, Axis
from statesearch.engines.compiled.storage.pending import HEADER
from statesearch.engines.compiled.storage.plan import MAX_AXES, Plan
from statesearch.jit.memory import GROUP, Array, Region

MAX_NODES = 1 << 30
FIRST_CAPACITY = 1 << 10
# A box is dense enough at this many slots, or at this many for each node.
FREE_SLOTS, SLOTS_PER_NODE = 1 << 22, 16
MAX_LOAD = 0.6
# Nodes to go over in one call, so that Ctrl-C and the time limit are felt.
NODES_PER_CALL = 1 << 18
# Huge pages round each array up to 2 MB, which a smaller limit than this could not spare.
HUGE_PAGES_LIMIT = 1 << 27
# By size. ctypes says "l" for 8 bytes, or for 4 on Windows, and arrays of two codes do not mix.
_TYPECODES: dict[int, Any] = {1: "b", 4: "i", 8: "q"}


class Workspace:
    """A kernel and the memory behind its arrays. To need more than the limit raises MemoryError.

    A workspace can serve one search after another, so that a small search pays for no page faults.

    is_reusable: False once a result reads its nodes, or it has run out of memory.
    """

    call: Callable[[KernelState], int]
    terms: Terms
    starts: array[int]

    def __init__(self, plan: Plan, model: Model, recording: bool) -> None:
        self.plan, self.is_reusable = plan, not recording
        self.kernel: KernelState = plan.kernel()
        kernel, self._axes = self.kernel, plan.axes(model)
        kernel.recording, kernel.index.is_ranked = recording, kernel.ranks_places(model, plan)
        kernel.index.hashed = kernel.ALWAYS_HASHED or not 0 < self._axes <= MAX_AXES
        # The arrays that grow with the nodes, and the items of each for one node.
        self._columns = [(column, 1) for column in kernel.columns(model, plan)]
        for tree in kernel.trees():
            self._columns += [(tree.rows, plan.packing.size), (tree.parents, 1)]
        self._node_bytes = sum(_item_bytes(column) * items for column, items in self._columns)
        self._regions: dict[int, Region] = {}  # by the address of the field
        self._reserved_nodes = 0
        self._other_bytes = 0
        self._replace_slots(GROUP)
        self.grow_pending()

    def add_column(self, column: Array) -> None:
        """Give another array an item for each node. Call it before the search."""
        self._columns.append((column, 1))
        self._node_bytes += _item_bytes(column)

    def view(self, field: Array) -> Any:
        """The items of an array. It cannot grow while this is alive."""
        return self._regions[ctypes.addressof(field)].view().cast(_TYPECODES[_item_bytes(field)])

    @property
    def used(self) -> int:
        return self._other_bytes + self.kernel.nodes.count * self._node_bytes

    @property
    def reserved(self) -> int:
        return self._other_bytes + self._reserved_nodes * self._node_bytes

    def spare_bytes(self, wanted: float = 0) -> float:
        """What may still be taken. It may say too little, as long as that covers `wanted`."""
        terms = self.terms
        is_small = not terms.memory_is_limited and self.used + wanted <= SURELY_FREE
        return (SURELY_FREE if is_small else terms.max_memory()) - self.used

    def check_time(self) -> None:
        """Raise LimitReached if it is up, unless a partial table will need the whole index."""
        if not self.terms.record:
            self.terms.budget.check_time()

    def empty(self) -> None:
        """Forget the last search, in no more time than it took."""
        old, kernel = self.plan.kernel.from_buffer_copy(self.kernel), self.kernel
        words = memoryview(kernel).cast("B").cast("q")
        for offset in _int_offsets(self.plan.kernel):
            words[offset // 8] = 0
        kernel.index, kernel.pending.capacity = old.index, old.pending.capacity
        kernel.nodes.marks.clear(old.nodes.count + 1)  # BFS also writes the node after its last
        index = kernel.index
        if not (index.hashed or index.is_ranked) and index.base < MAX_NODES // 2:
            index.base += self._reserved_nodes
        elif len(index.slots) <= SLOTS_PER_NODE * max(old.nodes.count, FIRST_CAPACITY):
            index.slots.clear()
            index.base = 1
        else:
            self._replace_slots(GROUP if index.hashed else len(index.slots))

    def make_room(self) -> None:
        """Let the kernel take in the moves that are pending."""
        kernel = self.kernel
        moves = kernel.pending.count - kernel.pending.first
        needed = kernel.nodes.count + moves
        for buffer, length in kernel.buffers(moves):
            if length > len(buffer):
                self.grow_buffer(buffer, length + length // 4 + FIRST_CAPACITY)
        if kernel.index.hashed and needed > MAX_LOAD * len(kernel.index.slots):
            self._rehash(needed)
        affordable = self._affordable_nodes(moves)
        if needed > affordable:
            raise MemoryError
        if needed > self._reserved_nodes:
            self._reserved_nodes = nodes = min(max(2 * needed, FIRST_CAPACITY), affordable)
            for column, items in self._columns:
                self._attach(column, nodes * items, is_dense=True)
        self.set_capacity(moves)

    def grow_pending(self) -> None:
        pending = self.kernel.pending
        capacity = max(2 * pending.capacity, FIRST_CAPACITY // 2)
        self.grow_buffer(pending.words, capacity * (HEADER + self.plan.packing.size))
        pending.capacity = capacity

    def widen_box(self) -> None:
        """Grow the box to take in the place that was outside, or give it up for hashing.

        If only a rank was outside, the box keeps its size and is filled again with nodes.
        """
        index, count = self.kernel.index, self.kernel.nodes.count
        axes = index.axes[: self._axes]
        old, ranges = [(axis.low, axis.size) for axis in axes], list(map(_widened, axes))
        volume = prod(size for _, size in ranges)
        is_dense = volume <= max(FREE_SLOTS, SLOTS_PER_NODE * count)
        is_near = all(abs(low) <= 1 << 62 for low, _ in ranges)
        if is_dense and is_near and self._can_afford(8 * volume - 4 * len(index.slots)):
            for axis, (low, size) in zip(axes, ranges, strict=True):
                axis.low, axis.size = low, size
            if ranges != old and (ranges[0][0], ranges[1:]) == (old[0][0], old[1:]):
                # Only the first axis is longer, so each place keeps its slot.
                self.grow_buffer(index.slots, max(volume, GROUP), count >= FIRST_CAPACITY)
            else:
                self._reindex(volume)
        else:
            index.hashed, index.is_ranked, index.axis0.size = True, False, 0
            self._rehash(count + FIRST_CAPACITY // 2)
        self.set_capacity()

    def set_capacity(self, moves: int = 0) -> None:
        kernel = self.kernel
        indexed = int(MAX_LOAD * len(kernel.index.slots)) if kernel.index.hashed else MAX_NODES
        kernel.nodes.capacity = min(self._reserved_nodes, self._affordable_nodes(moves), indexed)

    def _affordable_nodes(self, moves: int) -> int:
        spare = self.spare_bytes((moves + FIRST_CAPACITY) * self._node_bytes)
        return int(min(self.kernel.nodes.count + spare / self._node_bytes, MAX_NODES))

    def _can_afford(self, more: int) -> bool:
        return more <= self.spare_bytes(more)

    def _attach(self, field: Array, length: int, is_dense: bool = False) -> None:
        key, size = ctypes.addressof(field), max(length * _item_bytes(field), 1)
        region = self._regions[key] = self._regions.get(key) or Region()
        region.grow(size, is_dense and self._can_spare_huge_pages())
        field.address, field.length = region.address, length

    def grow_buffer(self, buffer: Array, length: int, is_dense: bool = False) -> None:
        more = (length - len(buffer)) * _item_bytes(buffer)
        if len(buffer) and not self._can_afford(more):
            raise MemoryError
        self._attach(buffer, length, is_dense)
        self._other_bytes += more

    def _can_spare_huge_pages(self) -> bool:
        return not self.terms.memory_is_limited or self.terms.max_memory() >= HUGE_PAGES_LIMIT

    def _rehash(self, nodes: int) -> None:
        slots = slots_for(nodes)
        if slots < 1 << 20 and self._can_afford(32 * slots):
            slots *= 4
        if slots > 1 << 31 or not self._can_afford(4 * (slots - len(self.kernel.index.slots))):
            raise MemoryError
        self._reindex(slots)

    def _replace_slots(self, slots: int, is_dense: bool = False) -> None:
        """The old slots are freed first: the nodes hold all that they knew."""
        index = self.kernel.index
        self._regions.pop(ctypes.addressof(index.slots), None)
        self._other_bytes += 4 * (slots - len(index.slots))
        index.slots.length, index.base = 0, 1
        index.node_mask = slots - 1 if index.hashed else SLOT_BITS
        self._attach(index.slots, slots, is_dense)

    def _reindex(self, slots: int) -> None:
        kernel, count = self.kernel, self.kernel.nodes.count
        self._replace_slots(slots, is_dense=count >= FIRST_CAPACITY)
        kernel.task = REINDEX
        for first in range(0, count, NODES_PER_CALL):
            if first:
                self.check_time()
            kernel.first, kernel.last = first, min(first + NODES_PER_CALL, count)
            self.call(kernel)
        kernel.task = SEARCH


def slots_for(nodes: int) -> int:
    """The size of a hashed index with room for so many."""
    return max(1 << int(nodes / MAX_LOAD).bit_length(), GROUP)


def point(field: Array, items: array[int]) -> None:
    """Let a field refer to an array, which the caller keeps alive."""
    field.address, field.length = items.buffer_info()


def _item_bytes(field: Array) -> int:
    return ctypes.sizeof(field.CELL)


@cache
def _int_offsets(record: type) -> list[int]:
    """Where the ints of a record are, but for the addresses and lengths of its arrays."""
    offsets = []
    for cls in record.__mro__:
        for name, kind in vars(cls).get("_fields_", ()):
            start = getattr(cls, name).offset
            if kind is ctypes.c_int64:
                offsets.append(start)
            elif not issubclass(kind, Array):
                offsets += [start + offset for offset in _int_offsets(kind)]
    return offsets


def _widened(axis: Axis) -> tuple[int, int]:
    """The axis, with room for its outlier. Odd sizes keep rows from sharing cache sets."""
    low, size, outlier = axis.low, axis.size, axis.outlier
    if not size:
        return outlier, 1
    if low <= outlier < low + size:
        return low, size
    extra = size if size >= 4 else 0
    if outlier >= low:
        size = max(outlier - low + 1, size + extra)
        return low, size | (size > 8)
    start = min(outlier, low - extra)
    start = max(start, 0) if outlier >= 0 else start
    size += low - start
    return start, size | (size > 8)
