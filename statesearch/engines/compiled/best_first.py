"""Dijkstra, A* and weighted A*. A cheaper way to a state is a new node, and drops the old one."""

from __future__ import annotations

from typing import Any

from statesearch.core.dominance import covers
from statesearch.core.model import Model
from statesearch.engines.compiled.nodes import add_node, added, float_mark, is_nearest, key_for
from statesearch.engines.compiled.queue import pop, push
from statesearch.engines.compiled.table import (
    located,
    note_stray,
    reindex,
    resources_at,
    slot_in_box,
    slot_of,
)
from statesearch.engines.compiled.work import (
    AXES,
    DROPPED,
    EXHAUSTED,
    GO_ON,
    NARROW,
    OUTSIDE,
    TOO_DEAR,
    TOO_MANY,
    UNBOUNDED,
    Plan,
    Work,
)
from statesearch.jit.memory import wrapping

__all__ = ["dispatch", "offer", "reindex", "take", "visit"]


@wrapping
def take(model: Model, plan: Plan, work: Work) -> int:
    while (node := pop(plan, work, model.heuristic is not None)) >= 0:
        if work.marks[node] & DROPPED:
            continue
        if plan.weighted:
            work.marks[node] |= DROPPED  # as no longer on the frontier
            if min(work.key, work.keys[node]) > work.max_cost:
                work.aside = min(work.aside, work.keys[node])
                continue
        work.node, work.bound = node, max(work.bound, work.key)
        return TOO_DEAR if work.key > work.max_cost and not plan.weighted else GO_ON
    return EXHAUSTED


@wrapping
def visit(model: Model, plan: Plan, work: Work) -> None:
    if is_nearest(model, plan, work):
        work.nearest = work.node
    if work.recording:
        work.visits[work.visit_count] = work.node
        work.visit_count += 1


@wrapping
def dispatch(model: Model, plan: Plan, work: Work, state: Any, step: int, is_float: bool) -> bool:
    if model.dominance is not None or plan.states.size > AXES or work.hashed:
        return False
    cost = added(plan, work.costs[work.node], step, float_mark(plan, work, is_float))
    slot = slot_in_box(work, plan.places.words(state))
    if slot is None:
        return False
    return _is_beaten(model, plan, work, work.slots[slot] - work.base, cost, 0)


@wrapping
def offer(model: Model, plan: Plan, work: Work, state: Any, step: int, is_float: bool) -> int:
    mark = float_mark(plan, work, is_float)
    cost = added(plan, work.costs[work.node] if work.node >= 0 else 0, step, mark)
    place, resources = located(model, plan, state)
    slot = slot_of(model, plan, work, place)
    if slot < 0:
        note_stray(work, place)
        return OUTSIDE
    newest = work.slots[slot] - work.base
    if _is_beaten(model, plan, work, newest, cost, resources):
        return GO_ON
    key = key_for(model, plan, state, cost, mark)
    if key == UNBOUNDED:
        return GO_ON
    is_new = newest < 0 or model.dominance is not None
    if is_new and work.stored >= work.max_states:
        return TOO_MANY
    node = add_node(plan, work, state)
    if node < 0:
        return NARROW
    work.stored += is_new
    work.slots[slot] = node + work.base
    work.costs[node], work.marks[node] = cost, mark
    if plan.weighted:
        work.keys[node], key = key, key_for(model, plan, state, cost, mark, work.weight)
    if model.dominance is not None:
        _drop_beaten(model, plan, work, node, newest, resources)
    elif newest >= 0:
        work.marks[newest] |= DROPPED
    push(plan, work, key, node, model.heuristic is not None)
    return GO_ON


@wrapping
def _is_beaten(model: Model, plan: Plan, work: Work, rival: int, cost: int, resources: Any) -> bool:
    if model.dominance is None:
        return rival >= 0 and work.costs[rival] <= cost
    while rival >= 0:
        if work.costs[rival] <= cost and covers(resources_at(model, plan, work, rival), resources):
            return True
        rival = work.rivals[rival]
    return False


@wrapping
def _drop_beaten(
    model: Model, plan: Plan, work: Work, node: int, rival: int, resources: Any
) -> None:
    """Put `node` at the head of its place's Pareto set, and leave out those that it beats."""
    kept, cost = node, work.costs[node]
    while rival >= 0:
        if cost <= work.costs[rival] and covers(resources, resources_at(model, plan, work, rival)):
            work.marks[rival] |= DROPPED
        else:
            work.rivals[kept] = kept = rival
        rival = work.rivals[rival]
    work.rivals[kept] = -1
