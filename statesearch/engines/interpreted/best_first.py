"""Dijkstra's algorithm and A*: always expand the state whose cost plus heuristic is lowest."""

from __future__ import annotations

from heapq import heappop, heappush
from math import inf
from time import perf_counter
from typing import Any

from statesearch.core.edges import checked_estimate, diagnose
from statesearch.core.model import Model
from statesearch.core.run import Found, SearchContext, Slices
from statesearch.engines.interpreted.fronts import Fronts
from statesearch.engines.interpreted.moves import expand
from statesearch.engines.interpreted.tree import ROOT, SearchTree
from statesearch.space import Cost


def best_first(model: Model, context: SearchContext, frontier: Frontier | None = None) -> Slices:
    """Each `yield None` lets the driver look at the limits."""
    frontier = frontier or Frontier(model, context)
    reached, states, costs = frontier.reached, frontier.states, frontier.costs
    log = context.start_log(frontier.parents)
    for start in model.starts:
        if start not in reached and not frontier.add(start, context.costs.zero, ROOT):
            return
        if perf_counter() >= context.pause_by:
            yield None

    while (node := frontier.pop()) is not None:
        state, cost = states[node], costs[node]
        if context.expanded >= context.pause_at or perf_counter() >= context.pause_by:
            context.latest = state
            yield None
        if log is not None:
            log.add(state, cost, node)
        if model.is_goal(state):
            yield Found(cost, frontier.path_to_goal(node).copy)
        try:
            for child, step in expand(model.successors, state, cost, context):
                rival = reached.get(child)
                is_cheaper = rival is None or cost + step < costs[rival]
                if is_cheaper and not frontier.add(child, cost + step, node, rival):
                    return
                if perf_counter() >= context.pause_by:
                    yield None
        except TypeError:
            diagnose(model.successors, state, context.costs, cost)
            raise


class Frontier(SearchTree):
    """All the nodes, and a priority queue of those that wait to be expanded."""

    def __init__(self, model: Model, context: SearchContext) -> None:
        super().__init__()
        self.context, self.heuristic = context, model.heuristic
        self.costs: list[Cost] = []
        self.reached: dict[Any, int] = {}  # each state's cheapest node; unused with dominance
        self.dropped: set[int] = set()  # beaten nodes, which are skipped when they leave the heap
        self.fronts = Fronts(model.dominance, self.dropped) if model.dominance else None
        # Pairs of a key and a node. Among equal keys, Dijkstra takes the oldest. A* negates the
        # node to take the newest, which heads straight for the goal.
        self.heap: list[tuple[Cost, int]] = []
        self.nearest, self.nearest_estimate = ROOT, inf
        context.tables = (self.fronts.by_place if self.fronts else self.reached,)
        context.closest = lambda: self.path_to(self.nearest)

    def add(self, state: object, cost: Cost, parent: int, rival: int | None = None) -> bool:
        """Queue a cheaper way to `state` than `rival`, unless a hint says no. False at a limit."""
        context, node = self.context, len(self.states)
        entry = cost, node
        if self.heuristic:
            estimate = checked_estimate(self.heuristic, state, context.costs)
            if estimate == inf and context.admissible:
                return True
            entry = self.key(node, cost, estimate), -node
        if rival is not None:
            self.dropped.add(rival)
        elif self.fronts and not self.fronts.admit(state, cost, node, self._floor()):
            return True
        elif context.stored >= context.max_states:
            context.limit = "max_states"
            return False
        else:
            context.stored += 1
        if not self.fronts:
            self.reached[state] = node
        self.states.append(state)
        self.costs.append(cost)
        self.parents.append(parent)
        heappush(self.heap, entry)
        return True

    def _floor(self) -> Cost | None:
        """What no later node will cost less than, where that is known."""
        return None if self.heuristic else self.context.lower_bound

    def pop(self) -> int | None:
        """The waiting node with the lowest key; None when the search is over."""
        while self.heap:
            key, node = heappop(self.heap)
            node = abs(node)
            if node in self.dropped:
                self.dropped.remove(node)
            elif self.accept(key, node):
                if not self.heuristic:
                    self.nearest = node
                elif self.nearest == ROOT or self.estimate_in(key, node) < self.nearest_estimate:
                    self.nearest, self.nearest_estimate = node, self.estimate_in(key, node)
                return node
        return None

    def key(self, node: int, cost: Cost, estimate: Cost) -> Cost:
        return cost + estimate

    def estimate_in(self, key: Cost, node: int) -> Cost:
        return key - self.costs[node]

    def accept(self, key: Cost, node: int) -> bool:
        """Whether to expand a node that has left the heap. Its key is a lower bound."""
        context = self.context
        if key > context.lower_bound:
            context.lower_bound = key
            if key > context.max_cost:
                context.limit = "max_cost"
                self.heap.clear()
                return False
        return True

    def path_to_goal(self, node: int) -> list[Any]:
        return self.path_to(node)
