"""Dijkstra's algorithm and A*: always expand the state whose cost plus heuristic is lowest."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from math import inf
from typing import Any

from statesearch.core.budget import LimitReached
from statesearch.core.context import Found, SearchContext, Slices
from statesearch.core.edges import checked_estimate, diagnose, read_edge
from statesearch.core.model import Model
from statesearch.engines.interpreted.fronts import Fronts
from statesearch.engines.interpreted.tree import ROOT, SearchTree
from statesearch.space import Cost


def best_first(model: Model, context: SearchContext, frontier: BestFirst | None = None) -> Slices:
    """Each `yield None` lets the driver look at the limits."""
    frontier = frontier or BestFirst(model, context)
    successors, is_goal, domain = model.successors, model.is_goal, context.terms.costs
    is_timed = domain.takes_cost
    plain_int, plain_float = (int, float) if domain.is_plain else (None, None)
    reached, states, costs = frontier.reached, frontier.states, frontier.costs
    log = context.start_log(frontier.parents)
    for start in model.starts:
        frontier.offer(start, domain.zero, ROOT)
        if context.is_late():
            yield None

    for node in frontier.take():
        state, cost = states[node], costs[node]
        is_clock_due = context.generated >= context.clock_at
        if context.expanded >= context.pause_at or (is_clock_due and context.is_late()):
            context.latest = state
            yield None
        if log is not None:
            log.add(state, cost, node)
        if is_goal(state) and not context.terms.skips_goal(state):
            yield frontier.reach_goal(node)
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
                    frontier.offer(child, cost + step, node, rival)
                if context.generated >= context.clock_at and context.is_late():
                    yield None
        except TypeError:
            diagnose(successors, state, domain, cost)
            raise


class BestFirst(SearchTree):
    """All the nodes, and a priority queue of those that wait to be expanded."""

    def __init__(self, model: Model, context: SearchContext) -> None:
        super().__init__()
        self.context, self.heuristic = context, model.heuristic
        terms = context.terms
        self.domain, self.admissible = terms.costs, terms.settings.admissible
        self.max_states, self.max_cost = terms.max_states, terms.max_cost
        self.costs: list[Cost] = []
        self.reached: dict[Any, int] = {}  # each state's cheapest node; unused with dominance
        self.dropped: set[int] = set()  # beaten nodes, which are skipped when their turn comes
        floor = None if model.heuristic else lambda: context.lower_bound
        self.fronts = Fronts(model.dominance, self.dropped, floor) if model.dominance else None
        # The waiting nodes by their key, which is cost plus heuristic. Keys often tie, so a heap of
        # the keys alone is much smaller than one of the nodes.
        self.buckets: dict[Cost, list[int]] = {}
        self.keys: list[Cost] = []
        self.nearest, self.nearest_estimate = ROOT, inf
        context.tables = (self.fronts.by_place if self.fronts else self.reached,)
        context.closest = lambda: self.path_to(self.nearest)

    def offer(self, state: object, cost: Cost, parent: int, rival: int | None = None) -> None:
        """Queue a cheaper way to `state` than `rival`, unless a hint says no."""
        context, fronts, node, estimate = self.context, self.fronts, len(self.states), 0
        paid = cost
        if parent == ROOT:  # among tuples, the number 0 would not tie with (0, 0)
            cost = self.domain.inward(self.domain.bound(cost))
        if self.heuristic is not None:
            estimate = checked_estimate(self.heuristic, state, self.domain)
            if estimate == inf and self.admissible:
                return
        if rival is not None:
            self.dropped.add(rival)
        elif fronts is not None and not fronts.admit(state, cost, node):
            return
        elif context.stored >= self.max_states:
            raise LimitReached("max_states")
        else:
            context.stored += 1
        if fronts is None:
            self.reached[state] = node
        self.states.append(state)
        self.costs.append(paid)
        self.parents.append(parent)
        self.push(node, cost, estimate)

    def push(self, node: int, cost: Cost, estimate: Cost) -> None:
        key = cost + estimate
        if bucket := self.buckets.get(key):
            bucket.append(node)
        else:
            self.buckets[key] = [node]
            heappush(self.keys, key)

    def take(self) -> Iterator[int]:
        """Each time, a waiting node with the lowest key, which is a lower bound.

        Among equal keys Dijkstra takes the oldest. A* takes the newest, which heads for the goal.
        """
        keys, buckets, dropped, costs = self.keys, self.buckets, self.dropped, self.costs
        is_dijkstra = self.heuristic is None
        while keys:
            nodes = buckets[key := keys[0]]
            if is_dijkstra or len(nodes) == 1:
                del buckets[heappop(keys)]
            else:
                nodes = [nodes.pop()]
            for node in nodes:
                if node in dropped:
                    dropped.remove(node)
                    continue
                if key > self.context.lower_bound:
                    self.context.raise_bound(key)
                if is_dijkstra:
                    self.nearest = node
                elif key - costs[node] < self.nearest_estimate or self.nearest == ROOT:
                    self.nearest, self.nearest_estimate = node, key - costs[node]
                yield node

    def reach_goal(self, node: int) -> Found:
        return Found(self.costs[node], self.path_to(node).copy)
