"""Breadth-first search, for spaces whose edges all cost the same."""

from __future__ import annotations

from functools import partial
from typing import Any

from statesearch.core.edges import diagnose, split_edge, steps_along
from statesearch.core.model import Model
from statesearch.core.run import CostsDiffer, Found, SearchContext, Slices
from statesearch.engines.interpreted.fronts import Fronts
from statesearch.space import Cost

# An expansion pauses after this many edges, so that limits hold in an endless one.
EDGES_PER_PAUSE = 1 << 16


def bfs(model: Model, run: SearchContext) -> Slices:
    """The list of states, in the order they were reached, is also the queue."""
    successors, is_goal, log = model.successors, model.is_goal, run.start_log()
    fronts = Fronts(model.dominance) if model.dominance else None
    reached: set[Any] = set()
    states: list[Any] = []
    parents: list[int] = []

    def admit(state: object, parent: int) -> None:
        if fronts is None:
            reached.add(state)
        elif not fronts.admit_in_order(state):
            return
        if run.stored >= run.max_states:
            run.limit = "max_states"
            return
        run.stored += 1
        states.append(state)
        parents.append(parent)

    for start in model.starts:
        if start not in reached:
            admit(start, -1)
    if run.limit:
        return
    unit: Cost = None
    cost: Cost = 0
    mixed = False  # whether equal costs came in different types, as 1 and 1.0
    level_end, last = len(states), -1
    run.closest = lambda: _path(states, parents, last)
    for index, state in enumerate(states):
        if index == level_end:
            level_end, cost = len(states), cost + unit
            run.lower_bound = cost
            if cost > run.max_cost:
                run.limit = "max_cost"
                return
        if run.expanded >= run.pause_at:
            run.latest = state
            yield None
        last = index
        if log is not None:
            log.add(state, cost)
        if is_goal(state):
            trace = partial(_path, states, parents, index)
            yield Found(path_cost(model, trace()) if mixed else cost, trace)
        run.expanded += 1
        try:
            for edge in successors(state):
                if type(edge) is tuple and 2 <= len(edge) <= 3 and edge[1] is unit is not None:
                    child = edge[0]
                else:
                    child, step = split_edge(successors, state, edge)
                    if unit is not None and step != unit:
                        raise CostsDiffer(state)
                    mixed = mixed or (unit is not None and type(step) is not type(unit))
                    unit = step
                run.generated += 1
                if child not in reached:
                    admit(child, index)
                    if run.limit:
                        return
                if not run.generated % EDGES_PER_PAUSE:
                    yield None
        except TypeError:
            diagnose(successors, state)
            raise


def path_cost(model: Model, path: list[Any]) -> Cost:
    """The cost of a path, added up move by move as the searches do."""
    cost: Cost = 0
    for _, step, _ in steps_along(model.successors, path):
        cost += step
    return cost


def _path(states: list[Any], parents: list[int], index: int) -> list[Any]:
    path = []
    while index >= 0:
        path.append(states[index])
        index = parents[index]
    return path[::-1]
