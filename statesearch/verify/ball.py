"""The states of an endless space that lie within the cost of its answer.

Every optimal path stays among them, so they are enough to check that answer. This is a Dijkstra of
its own, which shares no code with the engines.
"""

from __future__ import annotations

from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Any, NamedTuple

from statesearch.space import Cost
from statesearch.verify.expansion import Expansion
from statesearch.verify.oracle import ROUNDING


class Ball(NamedTuple):
    """The cost of each state that is no farther from the starts than the nearest goal is."""

    costs: dict[Any, Cost]
    radius: Cost


def ball_of(expansion: Expansion) -> Ball:
    """The ball of the space that `expansion` could not finish. May raise OverBudget too."""
    model, budget, order = expansion.model, expansion.budget, count()
    frontier: list[tuple[Cost, int, Any]] = [(0, next(order), start) for start in model.starts]
    reached: dict[Any, Cost] = dict.fromkeys(model.starts, 0)
    costs: dict[Any, Cost] = {}
    radius: Cost = inf
    while frontier:
        cost, _, state = heappop(frontier)
        if cost > (radius * (1 + ROUNDING) if isinstance(radius, float) else radius):
            break
        if state in costs:
            continue
        costs[state] = cost
        budget.admit(len(costs), budget.max_states)
        if is_goal := model.is_goal(state):
            radius = min(radius, cost)
        for child, step in expansion.moves_or_none(state, bool(is_goal)).items():
            if cost + step < reached.get(child, inf):
                reached[child] = cost + step
                heappush(frontier, (cost + step, next(order), child))
        if len(reached) > expansion.max_edges:
            raise expansion.too_many_edges()
    return Ball(costs, radius)
