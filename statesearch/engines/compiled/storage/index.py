"""Finds the newest node at a place: in a dense box while places are small ints, else by hashing."""

from __future__ import annotations

from statesearch.core.model import Model
from statesearch.engines.compiled.storage.nodes import Nodes
from statesearch.engines.compiled.storage.plan import Plan
from statesearch.jit.memory import HalfWords, Record, prefetch, record, within, wrapping

MAX_AXES = 6
_GOLDEN = -0x61C8864680B583EB  # 2**64 divided by the golden ratio, as a signed word


@record
class Axis(Record):
    """The ints from `low` on that the box has room for, in one word of a place."""

    low: int
    size: int
    stray: int  # that word of the place which fell outside the box


@record
class Index(Record):
    """A slot holds a node plus `base`, so raising `base` empties the index in constant time."""

    slots: HalfWords
    base: int
    hashed: int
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
        return self.slots[slot] - self.base

    @wrapping
    def put(self, slot: int, node: int) -> None:
        self.slots[slot] = node + self.base

    @wrapping
    def slot_in_box(self, place: tuple[int, ...]) -> int | None:
        slot = 0
        for axis, word in zip(self.axes, place, strict=False):
            if not within(word - axis.low, axis.size):
                return None
            slot = slot * axis.size + word - axis.low
        return slot

    @wrapping
    def find(self, model: Model, plan: Plan, nodes: Nodes, place: tuple[int, ...]) -> int:
        """The slot of a place. If that is outside the box: -1, and the axes note the stray."""
        if len(place) <= MAX_AXES and not self.hashed:
            if (inside := self.slot_in_box(place)) is not None:
                return inside
            for axis, word in zip(self.axes, place, strict=False):
                axis.stray = word
            return -1
        mask = len(self.slots) - 1
        slot = hash_of(place) & mask
        while (node := self.node_at(slot)) >= 0:
            if plan.locate(model, nodes.state(plan, node))[0] == place:
                break
            slot = slot + 1 & mask
        return slot

    @wrapping
    def prefetch(self, place: tuple[int, ...]) -> None:
        """Start to fetch a slot, so that the cache misses of all the successors overlap."""
        if len(place) <= MAX_AXES and self.hashed:
            prefetch(self.slots, hash_of(place) & len(self.slots) - 1)


@wrapping
def hash_of(words: tuple[int, ...]) -> int:
    """31 bits. The products do not wait for one another, which matters for a long board."""
    code, factor = 0, _GOLDEN
    for word in words:
        code += word * factor
        factor = factor * _GOLDEN + 0x632BE59BD9B4E01A
    return (code ^ code >> 32 & 0xFFFFFFFF) * _GOLDEN >> 33 & 0x7FFFFFFF
