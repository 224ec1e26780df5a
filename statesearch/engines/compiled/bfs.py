"""Breadth-first search. The nodes, in the order they were made, are also the queue."""

from __future__ import annotations

from typing import Any

from statesearch.core.dominance import covers
from statesearch.core.model import Model
from statesearch.engines.compiled import table
from statesearch.engines.compiled.nodes import add_node, added, float_mark, state_at
from statesearch.engines.compiled.table import (
    located,
    look_ahead,
    note_stray,
    resources_at,
    slot_in_box,
    slot_of,
)
from statesearch.engines.compiled.work import (
    AXES,
    COSTS_DIFFER,
    EXHAUSTED,
    GO_ON,
    NARROW,
    OUTSIDE,
    RANKS,
    TOO_DEAR,
    TOO_MANY,
    UNRANKED,
    Plan,
    Work,
)
from statesearch.jit.memory import within, wrapping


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
def dispatch(model: Model, plan: Plan, work: Work, state: Any, cost: int, is_float: bool) -> bool:
    """Whether a state is new cannot be predicted: each is written, and only a new one counted."""
    place, resources = located(model, plan, state)
    node = work.count
    if len(place) > AXES or not plan.resources.whole or node >= work.room or cost != work.unit:
        look_ahead(work, place)
        return False
    slot, rank = slot_in_box(work, place), _rank(plan, resources)
    if slot is None or not within(rank, RANKS):
        return False
    if not work.rows.write(node, plan.states.words(state)):
        return False
    best = work.slots[slot]
    work.slots[slot] = max(best, rank + work.base)
    work.parents[node] = work.node
    if not plan.costs.whole:
        work.marks[node] = float_mark(plan, work, is_float)
    work.count = node + (rank + work.base > best)
    return True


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
    newest, ranked = work.slots[slot] - work.base, plan.resources.whole and work.ranked
    if ranked:
        if not within(_rank(plan, resources), RANKS):
            return UNRANKED
        if _rank(plan, resources) <= newest:
            return GO_ON
    elif _is_beaten(model, plan, work, newest, resources):
        return GO_ON
    if work.count >= work.max_states:
        return TOO_MANY
    node = add_node(plan, work, state)
    if node < 0:
        return NARROW
    work.slots[slot] = (_rank(plan, resources) if ranked else node) + work.base
    if not plan.costs.whole:
        work.marks[node] = float_mark(plan, work, is_float)
    if not plan.resources.whole:
        _unlink_beaten(model, plan, work, node, newest, resources)
    return GO_ON


@wrapping
def _rank(plan: Plan, resources: Any) -> int:
    return int(resources) + RANKS // 2 if plan.resources.whole else 0


@wrapping
def _is_beaten(model: Model, plan: Plan, work: Work, rival: int, resources: Any) -> bool:
    """States arrive in order of cost, so where resources are one int, the newest has the most."""
    while rival >= 0:
        if model.dominance is None or covers(resources_at(model, plan, work, rival), resources):
            return True
        if plan.resources.whole:
            break
        rival = work.rivals[rival]
    return False


@wrapping
def _unlink_beaten(
    model: Model, plan: Plan, work: Work, kept: int, rival: int, resources: Any
) -> None:
    while rival >= 0:
        if not covers(resources, resources_at(model, plan, work, rival)):
            work.rivals[kept] = kept = rival
        rival = work.rivals[rival]
    work.rivals[kept] = -1


@wrapping
def reindex(model: Model, plan: Plan, work: Work) -> None:
    if not (plan.resources.whole and work.ranked):
        table.reindex(model, plan, work)
        return
    for node in range(work.first, work.last):
        place, resources = located(model, plan, state_at(plan, work, node))
        work.slots[slot_of(model, plan, work, place)] = _rank(plan, resources) + work.base
