"""Breadth-first search. The nodes, in the order they were made, are also the queue."""

from __future__ import annotations

from typing import Any

from statesearch.compiled.nodes import add_node, added, float_mark
from statesearch.compiled.table import located, note_stray, reindex, resources_at, slot_of
from statesearch.compiled.work import (
    COSTS_DIFFER,
    EXHAUSTED,
    GO_ON,
    NARROW,
    OUTSIDE,
    TOO_DEAR,
    TOO_MANY,
    Plan,
    Work,
)
from statesearch.jit.memory import wrapping
from statesearch.model import Model
from statesearch.resources import covers

__all__ = ["offer", "reindex", "take", "visit"]


@wrapping
def take(model: Model, plan: Plan, work: Work) -> int:
    node = work.node + 1
    if node == work.count:
        return EXHAUSTED
    if node == work.level_end:
        work.level_end = work.count
        work.key = work.bound = added(plan, work.key, max(work.unit, 0), False)
        if work.key > work.max_cost:
            return TOO_DEAR
    work.node = node
    return GO_ON


@wrapping
def visit(model: Model, plan: Plan, work: Work) -> None:
    work.nearest = work.node
    if work.recording:
        work.costs[work.node] = work.key
        work.visits[work.node] = work.node
        work.visit_count += 1


@wrapping
def offer(model: Model, plan: Plan, work: Work, state: Any, cost: int, is_float: bool) -> int:
    if cost != work.unit and work.node >= 0:
        if work.unit >= 0:
            return COSTS_DIFFER
        work.unit = cost
    place, resources = located(model, plan, state)
    slot = slot_of(model, plan, work, place)
    if slot < 0:
        note_stray(work, place)
        return OUTSIDE
    # States arrive in order of cost, so where resources are one int, the newest has the most.
    rival = newest = work.slots[slot] - work.base
    while rival >= 0:
        if model.dominance is None or covers(resources_at(model, plan, work, rival), resources):
            return GO_ON
        if plan.resources.whole:
            break
        rival = work.rivals[rival]
    if work.count >= work.max_states:
        return TOO_MANY
    node = add_node(plan, work, state)
    if node < 0:
        return NARROW
    work.slots[slot] = node + work.base
    work.stored = work.count
    if not plan.costs.whole:
        work.marks[node] = float_mark(plan, work, is_float)
    if not plan.resources.whole:
        work.rivals[node] = newest
    return GO_ON
