"""Breadth-first search, for spaces whose edges all cost the same."""

from __future__ import annotations

from functools import partial
from typing import Any

from statesearch.core.context import CostsDiffer, Found, SearchContext, Slices
from statesearch.core.edges import diagnose, path_cost, read_edge
from statesearch.core.model import Model
from statesearch.engines.interpreted.fronts import LayerFronts
from statesearch.engines.interpreted.tree import ROOT, SearchTree
from statesearch.space import Cost


def bfs(model: Model, context: SearchContext) -> Slices:
    """The list of states, in the order they were reached, is also the queue."""
    successors, is_goal, domain = model.successors, model.is_goal, context.costs
    is_timed = domain.takes_cost
    tree = SearchTree()
    states, parents = tree.states, tree.parents
    log = context.start_log(parents)
    dropped: set[int] = set()  # nodes that another of their own layer has beaten
    fronts = LayerFronts(model.dominance, dropped) if model.dominance else None
    reached: dict[Any, None] = {}  # unused with dominance
    context.tables = (fronts.by_place if fronts else reached,)
    layer_end = 0

    def add(state: object, parent: int) -> bool:
        """False at a limit."""
        node = None
        if fronts is None:
            reached[state] = None
        elif (node := fronts.position_for(state, len(states), layer_end)) is None:
            return True
        if context.stored >= context.max_states:
            context.limit = "max_states"
            return False
        context.stored += 1
        if node is None or node == len(states):
            states.append(state)
            parents.append(parent)
        else:
            states[node], parents[node] = state, parent
        return True

    for start in model.starts:
        if start not in reached and not add(start, ROOT):
            return
        if context.is_late():
            yield None

    cost = context.costs.zero
    unit: Cost = None  # the cost of every move
    mixed = False  # whether equal costs came in different types, as 1 and 1.0
    layer_end, last = len(states), ROOT
    context.closest = lambda: tree.path_to(last)
    for node, state in enumerate(states):
        if dropped and node in dropped:
            dropped.remove(node)
            continue
        if node >= layer_end:
            layer_end = len(states)
            cost = context.lower_bound = cost + unit
            if cost > context.max_cost:
                context.limit = "max_cost"
                return
        is_clock_due = context.generated >= context.clock_at
        if context.expanded >= context.pause_at or (is_clock_due and context.is_late()):
            context.latest = state
            yield None
        last = node
        if log is not None:
            log.add(state, cost, node)
        if is_goal(state):
            trace = partial(tree.path_to, node)
            yield Found(path_cost(successors, trace(), context.costs) if mixed else cost, trace)
        context.expanded += 1
        try:
            for edge in domain.edges(successors, state, cost) if is_timed else successors(state):
                context.generated += 1
                if type(edge) is tuple and 1 < len(edge) < 4 and edge[1] is unit is not None:
                    child = edge[0]
                else:
                    child, step = read_edge(successors, state, edge, domain)
                    if unit is not None and step != unit:
                        raise CostsDiffer(state)
                    mixed = mixed or (unit is not None and type(step) is not type(unit))
                    unit = step
                if child not in reached and not add(child, node):
                    return
                if context.generated >= context.clock_at and context.is_late():
                    yield None
        except TypeError:
            diagnose(successors, state, context.costs, cost)
            raise
