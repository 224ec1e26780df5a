"""The memory of a compiled search. It grows between slices, within the limit."""

from __future__ import annotations

import ctypes
from array import array
from collections.abc import Callable
from math import prod
from typing import Any

from statesearch.core.model import Model
from statesearch.engines.compiled.kernels.base import REINDEX, SEARCH, KernelState
from statesearch.engines.compiled.storage.index import MAX_AXES, Axis
from statesearch.engines.compiled.storage.plan import Plan
from statesearch.jit.memory import Array, Region

MAX_NODES = 1 << 30
FIRST_CAPACITY = 1 << 10
# A box is dense enough at this many slots, or at this many for each node.
FREE_SLOTS, SLOTS_PER_NODE = 1 << 22, 16
MAX_LOAD = 0.6
# Nodes to go over in one call, so that Ctrl-C is felt.
NODES_PER_CALL = 1 << 18

_SIGNS = bytes(0 if byte < 128 else 255 for byte in range(256))


class Workspace:
    """A kernel and the memory behind its arrays. To need more than `limit()` raises MemoryError.

    A workspace can serve one search after another, so that a small search pays for no page faults.
    """

    call: Callable[[KernelState], int]
    limit: Callable[[], float]

    def __init__(self, plan: Plan, model: Model, recording: bool) -> None:
        self.plan = plan
        self.kernel: KernelState = plan.kernel()
        kernel = self.kernel
        kernel.recording, kernel.index.base = recording, 1
        kernel.index.hashed = kernel.ALWAYS_HASHED or plan.places.size > MAX_AXES
        self._columns = kernel.columns(model, plan) + [tree.parents for tree in kernel.trees()]
        self._columns += [kernel.visits] if recording else []
        self._regions: dict[int, Region] = {}  # by the address of the field
        self._reserved_nodes = 0
        for tree in kernel.trees():
            tree.rows.width = 8 if kernel.ALWAYS_HASHED else 1
        self._attach(kernel.index.slots, 1)

    def view(self, field: Any) -> Any:
        return self._regions[ctypes.addressof(field)].view()

    def _attach(self, field: Any, length: int) -> Region:
        region = self._regions.setdefault(ctypes.addressof(field), Region())
        region.grow(length * _item_bytes(field))
        field.address, field.length = region.address, length
        return region

    def _bytes_for(self, nodes: int) -> int:
        kernel = self.kernel
        row = self.plan.states.size * kernel.nodes.rows.width * len(kernel.trees())
        others = [kernel.index.slots, *(buffer for buffer, _ in kernel.buffers(0))]
        fixed = sum(len(each) * _item_bytes(each) for each in others)
        return fixed + nodes * (row + sum(map(_item_bytes, self._columns)))

    @property
    def used(self) -> int:
        return self._bytes_for(self.kernel.nodes.count)

    @property
    def reserved(self) -> int:
        return self._bytes_for(self._reserved_nodes)

    def empty(self) -> None:
        """Forget the last search, in constant time."""
        old, kernel = self.plan.kernel.from_buffer_copy(self.kernel), self.kernel
        _clear_ints(kernel)
        kernel.index, kernel.nodes.capacity = old.index, old.nodes.capacity
        kernel.index.base += self._reserved_nodes
        if kernel.index.base > MAX_NODES // 2:
            self._new_index(len(kernel.index.slots))

    def make_room(self, moves: int) -> None:
        """Let the kernel take in so many more moves."""
        kernel = self.kernel
        needed = kernel.nodes.count + moves
        for buffer, length in kernel.buffers(moves):
            if length > len(buffer):
                self._attach(buffer, length + length // 4 + FIRST_CAPACITY)
        if kernel.index.hashed and needed > MAX_LOAD * len(kernel.index.slots):
            self._rehash(needed)
        if needed > self._affordable_nodes():
            raise MemoryError
        if needed > self._reserved_nodes:
            self._resize(min(max(2 * needed, FIRST_CAPACITY), self._affordable_nodes()))
        self._set_capacity()

    def _affordable_nodes(self) -> int:
        fixed = self._bytes_for(0)
        return int(min((self.limit() - fixed) / (self._bytes_for(1) - fixed), MAX_NODES))

    def _set_capacity(self) -> None:
        index = self.kernel.index
        indexed = int(MAX_LOAD * len(index.slots)) if index.hashed else MAX_NODES
        self.kernel.nodes.capacity = min(self._reserved_nodes, self._affordable_nodes(), indexed)

    def _resize(self, nodes: int) -> None:
        for column in self._columns:
            self._attach(column, nodes).prefer_huge_pages()
        for tree in self.kernel.trees():
            length = nodes * self.plan.states.size * tree.rows.width + 8
            self._attach(tree.rows, length).prefer_huge_pages()
        self._reserved_nodes = nodes

    def widen(self) -> None:
        """Double the bytes of each int in the rows."""
        rows = self.kernel.nodes.rows
        width, ints = rows.width, self.kernel.nodes.count * self.plan.states.size
        if self.used + 2 * ints * width > self.limit():
            raise MemoryError
        old = self._regions.pop(ctypes.addressof(rows)).view()
        rows.width = 2 * width
        self._resize(self._reserved_nodes)
        new, stride = self.view(rows), NODES_PER_CALL * width
        for start in range(0, ints * width, stride):
            narrow = bytes(old[start : min(start + stride, ints * width)])
            wide, signs = bytearray(2 * len(narrow)), narrow[width - 1 :: width].translate(_SIGNS)
            for byte in range(width):
                wide[byte :: 2 * width] = narrow[byte::width]
                wide[width + byte :: 2 * width] = signs
            new[2 * start : 2 * start + len(wide)] = wide
        self._set_capacity()

    def include_stray(self) -> None:
        """Grow the box to take in the place that was outside, or give it up for hashing."""
        index, count = self.kernel.index, self.kernel.nodes.count
        axes = index.axes[: self.plan.places.size]
        ranges = list(map(_widened, axes))
        volume = prod(size for _, size in ranges)
        affordable = self.used + 8 * volume - 4 * len(index.slots) <= self.limit()
        far = any(abs(low) > 1 << 62 for low, _ in ranges)
        if far or volume > max(FREE_SLOTS, SLOTS_PER_NODE * count) or not affordable:
            index.hashed = True
            self._rehash(count + FIRST_CAPACITY // 2)
        else:
            for axis, (low, size) in zip(axes, ranges, strict=True):
                axis.low, axis.size = low, size
            self._new_index(volume)
        self._set_capacity()

    def _rehash(self, nodes: int) -> None:
        slots = 1 << int(nodes / MAX_LOAD).bit_length()
        if slots < 1 << 20 and 64 * slots < self.limit():
            slots *= 4
        growth = 4 * (slots - len(self.kernel.index.slots))
        if self._bytes_for(nodes) + growth > self.limit() or slots > 1 << 31:
            raise MemoryError
        self._new_index(slots)

    def _new_index(self, slots: int) -> None:
        """The old index is freed first: the nodes hold all that it knew."""
        index, count = self.kernel.index, self.kernel.nodes.count
        del self._regions[ctypes.addressof(index.slots)]
        index.slots.length, index.base = 0, 1
        region = self._attach(index.slots, slots)
        if slots <= SLOTS_PER_NODE * count:
            region.prefer_huge_pages()
        for first in range(0, count, NODES_PER_CALL):
            self.perform(self.kernel, REINDEX, first, min(first + NODES_PER_CALL, count))

    def perform(self, kernel: KernelState, task: int, first: int, last: int = 0) -> None:
        kernel.task, kernel.first, kernel.last = task, first, last
        try:
            self.call(kernel)
        finally:
            kernel.task = SEARCH


def point(field: Array, items: array[int]) -> None:
    """Let a field refer to an array, which the caller keeps alive."""
    field.address, field.length = items.buffer_info()


def _item_bytes(field: Any) -> int:
    return ctypes.sizeof(getattr(field, "CELL", ctypes.c_byte))


def _clear_ints(record: Any) -> None:
    """Set every int to 0, but keep the arrays."""
    for cls in type(record).__mro__:
        for name, kind in vars(cls).get("_fields_", ()):
            if kind is ctypes.c_int64:
                setattr(record, name, 0)
            elif not hasattr(kind, "address"):
                _clear_ints(getattr(record, name))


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
