"""The moves from a state, checked and counted."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from typing import Any

from statesearch.core.costs import CostDomain
from statesearch.core.edges import Moves, split_edge
from statesearch.core.run import SearchContext
from statesearch.space import Cost


def expand(
    successors: Moves, state: object, cost: Cost, context: SearchContext
) -> Iterator[tuple[Any, Cost]]:
    """Each successor of a state that was reached at `cost`, with the cost of the move to it.

    For speed, it is not hashed here. A caller that meets a TypeError calls `diagnose`.
    """
    context.expanded += 1
    costs = context.costs
    is_plain = type(costs) is CostDomain and not costs.is_gain
    for edge in costs.edges(successors, state, cost) if costs.takes_cost else successors(state):
        context.generated += 1
        if type(edge) is tuple and 2 <= (size := len(edge)) <= 3:
            step = edge[1]
            if is_plain and (
                (type(step) is int and step >= 0) or (type(step) is float and 0.0 <= step < inf)
            ):
                yield edge if size == 2 else (edge[0], step)
                continue
            if (step := costs.step(step)) is not None:
                yield edge[0], step
                continue
        yield split_edge(successors, state, edge, costs=costs)
