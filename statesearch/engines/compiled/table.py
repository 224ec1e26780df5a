"""Finds the nodes at a place: in a dense box while places are small ints, else by hashing."""

from __future__ import annotations

from typing import Any

from statesearch.core.model import Model
from statesearch.engines.compiled.nodes import state_at
from statesearch.engines.compiled.work import AXES, Plan, Work
from statesearch.jit.hashing import MULTIPLIER
from statesearch.jit.memory import plain, prefetch, within, wrapping
from statesearch.space import Bits


def located(model: Model, plan: Plan, state: Any) -> tuple[tuple[int, ...], Any]:
    """A state's place, as words, and its resources. Without dominance, each is its own place."""
    if model.dominance is None:
        return plan.places.words(state), 0
    pair = model.dominance(state)
    if not isinstance(pair, tuple) or not _comparable(pair[1]):
        raise ValueError("has a dominance that returns no place and resources")
    place, resources = pair
    return plan.places.words(place), plan.resources.fit(resources)


def _comparable(resources: Any) -> bool:
    if isinstance(resources, tuple):
        return all(_comparable(each) for each in resources)
    return isinstance(resources, Bits) or bool(plain(resources) == plain(resources))


def resources_at(model: Model, plan: Plan, work: Work, node: int) -> Any:
    """Working them out again costs less than storing them."""
    return located(model, plan, state_at(plan, work, node))[1]


@wrapping
def hash_of(words: tuple[int, ...]) -> int:
    """31 bits. The products do not wait for one another, which matters for a long board."""
    code, factor = 0, MULTIPLIER
    for word in words:
        code += word * factor
        factor = factor * MULTIPLIER + 0x632BE59BD9B4E01A
    return (code ^ code >> 32 & 0xFFFFFFFF) * MULTIPLIER >> 33 & 0x7FFFFFFF


@wrapping
def slot_in_box(work: Work, place: tuple[int, ...]) -> int | None:
    slot = 0
    for axis, word in zip(work.axes, place, strict=False):
        if not within(word - axis.low, axis.size):
            return None
        slot = slot * axis.size + word - axis.low
    return slot


@wrapping
def slot_of(model: Model, plan: Plan, work: Work, place: tuple[int, ...]) -> int:
    """The slot that has, or is to have, this place's newest node; -1 if it is outside the box."""
    if len(place) <= AXES and not work.hashed:
        return -1 if (inside := slot_in_box(work, place)) is None else inside
    mask = len(work.slots) - 1
    slot = hash_of(place) & mask
    while (node := work.slots[slot] - work.base) >= 0:
        if located(model, plan, state_at(plan, work, node))[0] == place:
            break
        slot = slot + 1 & mask
    return slot


@wrapping
def look_ahead(work: Work, place: tuple[int, ...]) -> None:
    """Fetch the slots of all the successors at once, and not each when its turn comes."""
    if len(place) <= AXES and work.hashed:
        prefetch(work.slots, hash_of(place) & len(work.slots) - 1)


def note_stray(work: Work, place: tuple[int, ...]) -> None:
    for axis, word in zip(work.axes, place, strict=False):
        axis.stray = word


@wrapping
def reindex(model: Model, plan: Plan, work: Work) -> None:
    """Put nodes in a new table. They come oldest first, so each place ends with its newest."""
    for node in range(work.first, work.last):
        place = located(model, plan, state_at(plan, work, node))[0]
        work.slots[slot_of(model, plan, work, place)] = node + work.base
