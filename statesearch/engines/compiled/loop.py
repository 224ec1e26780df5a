"""The loop that all compiled searches share. It can stop and go on between any two steps."""

from __future__ import annotations

from math import inf
from typing import Any

from statesearch.core.model import Model
from statesearch.engines.compiled.nodes import as_cost, state_at, survey, trace
from statesearch.engines.compiled.work import (
    FULL,
    GO_ON,
    GOAL,
    PAUSED,
    REINDEX,
    SURVEY,
    TO_EXPAND,
    TO_TAKE,
    TO_TEST,
    TRACE,
    Plan,
    Work,
)
from statesearch.jit.memory import plain, ticks, wrapping

# A slice also ends after this many turns of the space's own loops.
TICKS_PER_SLICE = 1 << 22


def run(model: Model, plan: Plan, work: Work) -> int:
    if work.task == REINDEX:
        plan.reindex(model, plan, work)
    elif work.task == TRACE:
        trace(plan, work)
    elif plan.weighted and work.task == SURVEY:
        survey(work)
    else:
        return search(model, plan, work)
    return GO_ON


@wrapping
def search(model: Model, plan: Plan, work: Work) -> int:
    if plan.full_width:
        work.rows.width = 8  # as it is already; a constant saves the shifts
    while True:
        if work.phase == TO_TAKE:
            if outcome := plan.take(model, plan, work):
                return outcome
            work.phase = TO_TEST

        # Only a quick test is pasted at each `yield`, which keeps the code small.
        edges, generated = [], 0
        if work.node < 0:
            for index in range(work.start_count):
                start = plan.states.value(work.starts.read(index, plan.states.size))
                edges.append((start, 0, False, 0))
        else:
            state = state_at(plan, work, work.node)
            if work.phase == TO_TEST:
                if work.expanded >= work.pause_at or ticks() > TICKS_PER_SLICE:
                    return PAUSED
                plan.visit(model, plan, work)
                work.phase = TO_EXPAND
                if model.is_goal(state):
                    return GOAL
            for edge in model.successors(state):
                child, cost, is_float = checked_edge(plan, edge)
                generated += 1
                in_turn = not plan.dispatch_stores or not edges
                if not (in_turn and plan.dispatch(model, plan, work, child, cost, is_float)):
                    edges.append((child, cost, is_float, generated))

        if work.count + len(edges) > work.capacity:
            work.needed = len(edges)
            return FULL
        for child, cost, is_float, number in edges:
            if outcome := plan.offer(model, plan, work, child, cost, is_float):
                work.needed = number
                return outcome
        if work.node >= 0:
            work.expanded += 1
            work.generated += generated
        work.phase = TO_TAKE


def checked_edge(plan: Plan, edge: Any) -> tuple[Any, int, bool]:
    """The interpreter takes over from a fault, and says what exactly is wrong."""
    if not isinstance(edge, (tuple, list)) or not 2 <= len(edge) <= 3:
        raise ValueError("yields something that is not an edge")
    cost = plain(edge[1])
    plan.costs.fit(cost)
    if not (cost >= 0 and (plan.costs.whole or cost < inf)):
        raise ValueError("yields a cost that is negative or not finite")
    return plan.states.fit(edge[0]), as_cost(plan, cost), isinstance(cost, float)
