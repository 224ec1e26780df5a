"""Dijkstra's algorithm and A*: always expand the state whose cost plus heuristic is lowest."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from math import inf
from typing import Any

from statesearch.core.context import Found, SearchContext, Slices
from statesearch.core.edges import checked_estimate, diagnose, read_edge
from statesearch.core.model import Model
from statesearch.engines.interpreted.fronts import Fronts
from statesearch.engines.interpreted.tree import ROOT, SearchTree
from statesearch.space import Cost


def best_first(model: Model, context: SearchContext, frontier: Frontier | None = None) -> Slices:
    """Each `yield None` lets the driver look at the limits."""
    frontier = frontier or Frontier(model, context)
    successors, is_goal, domain = model.successors, model.is_goal, context.costs
    is_timed = domain.takes_cost
    plain_int, plain_float = (int, float) if domain.is_plain else (None, None)
    reached, states, costs = frontier.reached, frontier.states, frontier.costs
    log = context.start_log(frontier.parents)
    for start in model.starts:
        if start not in reached:
            frontier.add(start, domain.zero, ROOT)
            if context.limit:
                return
        if context.is_late():
            yield None

    for node in frontier.in_order():
        state, cost = states[node], costs[node]
        is_clock_due = context.generated >= context.clock_at
        if context.expanded >= context.pause_at or (is_clock_due and context.is_late()):
            context.latest = state
            yield None
        if log is not None:
            log.add(state, cost, node)
        if is_goal(state):
            yield Found(cost, frontier.path_to_goal(node).copy)
        context.expanded += 1
        try:
            for edge in domain.edges(successors, state, cost) if is_timed else successors(state):
                context.generated += 1
                # The usual edge is checked in line, since a call would add a fifth to the time.
                if type(edge) is tuple and len(edge) == 2:
                    child, step = edge
                elif type(edge) is tuple and len(edge) == 3:
                    child, step, _ = edge
                else:
                    step = None
                if not (
                    (type(step) is plain_int and step >= 0)
                    or (type(step) is plain_float and 0.0 <= step < inf)
                ):
                    child, step = read_edge(successors, state, edge, domain)
                rival = reached.get(child)
                if rival is None or cost + step < costs[rival]:
                    frontier.add(child, cost + step, node, rival)
                    if context.limit:
                        return
                if context.generated >= context.clock_at and context.is_late():
                    yield None
        except TypeError:
            diagnose(successors, state, context.costs, cost)
            raise


class Frontier(SearchTree):
    """All the nodes, and a priority queue of those that wait to be expanded."""

    def __init__(self, model: Model, context: SearchContext) -> None:
        super().__init__()
        self.context, self.heuristic = context, model.heuristic
        self.costs: list[Cost] = []
        self.reached: dict[Any, int] = {}  # each state's cheapest node; unused with dominance
        self.dropped: set[int] = set()  # beaten nodes, which are skipped when they leave the heap
        floor = None if model.heuristic else lambda: context.lower_bound
        self.fronts = Fronts(model.dominance, self.dropped, floor) if model.dominance else None
        # Pairs of a key and a node. Among equal keys, Dijkstra takes the oldest. A* negates the
        # node to take the newest, which heads straight for the goal.
        self.heap: list[tuple[Cost, int]] = []
        self.nearest, self.nearest_estimate = ROOT, inf
        context.tables = (self.fronts.by_place if self.fronts else self.reached,)
        context.closest = lambda: self.path_to(self.nearest)

    def add(self, state: object, cost: Cost, parent: int, rival: int | None = None) -> None:
        """Queue a cheaper way to `state` than `rival`, unless a hint says no."""
        context, fronts, node = self.context, self.fronts, len(self.states)
        paid = cost
        if parent == ROOT:  # among tuples, the number 0 would not tie with (0, 0)
            cost = context.costs.inward(context.costs.bound(cost))
        entry = cost, node
        if self.heuristic is not None:
            estimate = checked_estimate(self.heuristic, state, context.costs)
            if estimate == inf and context.admissible:
                return
            entry = self.key(node, cost, estimate), -node
        if rival is not None:
            self.dropped.add(rival)
        elif fronts is not None and not fronts.admit(state, cost, node):
            return
        elif context.stored >= context.max_states:
            context.limit = "max_states"
            return
        else:
            context.stored += 1
        if fronts is None:
            self.reached[state] = node
        self.states.append(state)
        self.costs.append(paid)
        self.parents.append(parent)
        heappush(self.heap, entry)

    def in_order(self) -> Iterator[int]:
        """Each time, the waiting node with the lowest key, which is a lower bound."""
        context, heap, dropped, costs = self.context, self.heap, self.dropped, self.costs
        while heap:
            key, node = heappop(heap)
            if node < 0:
                node = -node
            if node in dropped:
                dropped.remove(node)
                continue
            if key > context.lower_bound:
                context.lower_bound = key
                if key > context.max_cost:
                    context.limit = "max_cost"
                    return
            if self.heuristic is None:
                self.nearest = node
            elif key - costs[node] < self.nearest_estimate or self.nearest == ROOT:
                self.nearest, self.nearest_estimate = node, key - costs[node]
            yield node

    def key(self, node: int, cost: Cost, estimate: Cost) -> Cost:
        return cost + estimate

    def path_to_goal(self, node: int) -> list[Any]:
        return self.path_to(node)
