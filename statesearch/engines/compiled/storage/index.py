"""Finds the newest node at a place: in a dense box while places are small ints, else by hashing."""

from __future__ import annotations

from typing import Any

from statesearch.core.model import Model
from statesearch.engines.compiled.storage.nodes import Nodes
from statesearch.engines.compiled.storage.plan import MAX_AXES, Place, Plan
from statesearch.jit.memory import (
    GROUP,
    HalfWords,
    Record,
    matching,
    outlined,
    prefetch,
    record,
    trailing_zeros,
    within,
    wrapping,
)

SLOT_BITS = (1 << 31) - 1
_GOLDEN = -0x61C8864680B583EB  # 2**64 divided by the golden ratio, as a signed word


@record
class Axis(Record):
    """The ints from `low` on that the box has room for, in one word of a place."""

    low: int
    size: int
    outlier: int  # that word of the place which fell outside the box


@record
class Index(Record):
    """A slot holds a node plus `base`, so raising `base` empties a box in constant time.

    When hashed, the bits above `node_mask` hold a tag: more of the hash. It tells most other
    places apart, with no need to fetch their rows. Probing goes by groups of slots, whose tags are
    all compared at once.

    In a box that `is_ranked`, a slot holds no node, but the most of one resource that has reached
    the place. That is all that BFS asks.
    """

    slots: HalfWords
    base: int
    node_mask: int
    hashed: int
    is_ranked: int
    axis0: Axis
    axis1: Axis
    axis2: Axis
    axis3: Axis
    axis4: Axis
    axis5: Axis

    @property
    def axes(self) -> tuple[Axis, ...]:
        return self.axis0, self.axis1, self.axis2, self.axis3, self.axis4, self.axis5

    @wrapping
    def node_at(self, slot: int) -> int:
        """Negative if the slot is empty."""
        return (self.slots[slot] & self.node_mask) - self.base

    @wrapping
    def put(self, slot: int, node: int) -> None:
        self.slots[slot] = self.slots[slot] & ~self.node_mask | node + self.base

    def is_box(self, place: Place) -> bool:
        return 0 < len(place.ints) <= MAX_AXES and not self.hashed

    @wrapping
    def slot_in_box(self, place: Place) -> int | None:
        """None if the place is outside the box, as all are once it is hashed."""
        if not 0 < len(place.ints) <= MAX_AXES:
            return None
        slot = 0
        for axis, word in zip(self.axes, place.ints, strict=False):
            if not within(word - axis.low, axis.size):
                return None
            slot = slot * axis.size + word - axis.low
        return slot

    @wrapping
    def find(self, model: Model, plan: Plan, nodes: Nodes, place: Place) -> int:
        """The slot of a place. If that is outside the box: -1, and the axes note the outlier."""
        if self.is_box(place):
            if (inside := self.slot_in_box(place)) is not None:
                return inside
            for axis, word in zip(self.axes, place.ints, strict=False):
                axis.outlier = word
            return -1
        code, mask = hash_of(place.key), self.node_mask
        group, tag = self.group(code), self.tag(code)
        while True:
            tagged = matching(self.slots, group, ~mask, tag)
            while tagged:
                slot = group + trailing_zeros(tagged)
                node = (self.slots[slot] & mask) - 1
                if node >= 0 and plan.is_at(model, nodes.row(plan, node), place):
                    return slot
                tagged &= tagged - 1
            if empty := matching(self.slots, group, mask, 0):
                slot = group + trailing_zeros(empty)
                self.slots[slot] = tag  # it is still empty, until `put`
                return slot
            group = group + GROUP & mask

    @wrapping
    def home(self, code: int) -> int:
        """The slot of a hash."""
        return code >> 32 & self.node_mask

    @wrapping
    def group(self, code: int) -> int:
        """The first of the slots at which probing begins. They share a cache line."""
        return self.home(code) & -GROUP

    @wrapping
    def tag(self, code: int) -> int:
        return code & SLOT_BITS & ~self.node_mask

    @wrapping
    def prefetch_slot(self, code: int) -> None:
        prefetch(self.slots, self.home(code))

    @wrapping
    def likely_node(self, code: int) -> int:
        """The node whose row `find` will most likely compare, or -1."""
        group, mask = self.group(code), self.node_mask
        tagged = matching(self.slots, group, ~mask, self.tag(code))
        entry = self.slots[group + (trailing_zeros(tagged) & GROUP - 1)]
        return (entry & mask if tagged else 0) - 1


@wrapping
def rank_of(resources: tuple[Any, ...]) -> int | None:
    """One int resource as a ranked box holds it, where 0 is an empty place. None if it cannot."""
    rank = int(resources[0]) + SLOT_BITS // 2
    return rank + 1 if within(rank, SLOT_BITS) else None


@outlined
@wrapping
def hash_of(words: tuple[int, ...]) -> int:
    """The products do not wait for one another, which matters for a long row."""
    code, factor = 0, _GOLDEN
    for word in words:
        code += (word ^ word >> 29) * factor
        factor = factor * _GOLDEN + 0x632BE59BD9B4E01A
    return (code ^ code >> 32 & 0xFFFFFFFF) * _GOLDEN & (1 << 63) - 1
