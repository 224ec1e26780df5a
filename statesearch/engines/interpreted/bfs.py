"""Breadth-first search, for spaces whose edges all cost the same."""

from __future__ import annotations

from functools import partial
from time import perf_counter
from typing import Any

from statesearch.core.costs import NUMBERS, CostDomain
from statesearch.core.edges import diagnose, steps_along
from statesearch.core.model import Model
from statesearch.core.run import CostsDiffer, Found, SearchContext, Slices
from statesearch.engines.interpreted.fronts import LayerFronts
from statesearch.engines.interpreted.moves import expand
from statesearch.engines.interpreted.tree import ROOT, SearchTree
from statesearch.space import Cost


def bfs(model: Model, context: SearchContext) -> Slices:
    """The list of states, in the order they were reached, is also the queue."""
    tree = SearchTree()
    log = context.start_log(tree.parents)
    dropped: set[int] = set()  # nodes that another of their own layer has beaten
    fronts = LayerFronts(model.dominance, dropped) if model.dominance else None
    reached: dict[Any, None] = {}  # unused with dominance
    context.tables = (fronts.by_place if fronts else reached,)
    layer_end = 0

    def add(state: object, parent: int) -> bool:
        """False at a limit."""
        node: int | None = len(tree.states)
        if fronts is None:
            reached[state] = None
        elif (node := fronts.position_for(state, len(tree.states), layer_end)) is None:
            return True
        if context.stored >= context.max_states:
            context.limit = "max_states"
            return False
        context.stored += 1
        if node == len(tree.states):
            tree.states.append(state)
            tree.parents.append(parent)
        elif node is not None:
            tree.states[node], tree.parents[node] = state, parent
        return True

    for start in model.starts:
        if start not in reached and not add(start, ROOT):
            return
        if perf_counter() >= context.pause_by:
            yield None

    cost = context.costs.zero
    unit: Cost = None  # the cost of every move
    mixed = False  # whether equal costs came in different types, as 1 and 1.0
    layer_end, last = len(tree.states), ROOT
    context.closest = lambda: tree.path_to(last)
    for node, state in enumerate(tree.states):
        if node in dropped:
            dropped.remove(node)
            continue
        if node >= layer_end:
            layer_end = len(tree.states)
            cost = context.lower_bound = cost + unit
            if cost > context.max_cost:
                context.limit = "max_cost"
                return
        if context.expanded >= context.pause_at or perf_counter() >= context.pause_by:
            context.latest = state
            yield None
        last = node
        if log is not None:
            log.add(state, cost, node)
        if model.is_goal(state):
            trace = partial(tree.path_to, node)
            yield Found(path_cost(model, trace(), context.costs) if mixed else cost, trace)
        try:
            for child, step in expand(model.successors, state, cost, context):
                if step is not unit:
                    if unit is not None and step != unit:
                        raise CostsDiffer(state)
                    mixed = mixed or (unit is not None and type(step) is not type(unit))
                    unit = step
                if child not in reached and not add(child, node):
                    return
                if perf_counter() >= context.pause_by:
                    yield None
        except TypeError:
            diagnose(model.successors, state, context.costs, cost)
            raise


def path_cost(model: Model, path: list[Any], costs: CostDomain = NUMBERS) -> Cost:
    """The cost of a path, added up move by move as the searches do."""
    cost: Cost = 0
    for _, step, _ in steps_along(model.successors, path, costs):
        cost += step
    return cost
