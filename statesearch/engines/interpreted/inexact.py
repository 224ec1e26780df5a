"""Weighted A*, greedy and beam search, and A* on a guess: they trade the optimum for speed."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop
from math import inf
from typing import Any

from statesearch.core.context import SearchContext, Slices
from statesearch.core.model import Model
from statesearch.engines.interpreted.best_first import Frontier, best_first
from statesearch.engines.interpreted.tree import ROOT
from statesearch.errors import OptionError
from statesearch.space import Cost


def inexact(model: Model, context: SearchContext) -> Slices:
    """Expand states in the order of cost + weight * heuristic, keeping `width` on the frontier."""
    return best_first(model, context, _InexactFrontier(model, context))


class _InexactFrontier(Frontier):
    """Keeps the lower bound true, though keys are weighted and nodes are set aside."""

    def __init__(self, model: Model, context: SearchContext) -> None:
        super().__init__(model, context)
        self._bounds: dict[int, Cost] = {}  # by node: cost plus heuristic, if that is admissible
        self._highest_key: Cost = 0
        self._least_set_aside: Cost = inf
        self._limit: str | None = None  # that for which it was set aside
        self._least_not_reopened: Cost = inf

    def add(self, state: object, cost: Cost, parent: int, rival: int | None = None) -> None:
        """Greedy search wants any path, so it takes a cheaper way only by a parallel edge."""
        is_greedy = self.context.weight == inf and self.context.max_cost == inf
        if rival is None or not is_greedy or self.parents[rival] == parent:
            super().add(state, cost, parent, rival)
        else:
            self._least_not_reopened = min(self._least_not_reopened, cost)

    def key(self, node: int, cost: Cost, estimate: Cost) -> Cost:
        if self.context.admissible:
            self._bounds[node] = cost + estimate
        if self.context.weight == inf:
            return estimate
        try:
            weighted = self.context.weight * estimate
        except TypeError:
            kind = type(estimate).__name__
            raise OptionError(f"the heuristic is a {kind}, so the weight must be one too") from None
        return cost + weighted

    def in_order(self) -> Iterator[int]:
        return iter(self._pop, None)

    def _pop(self) -> int | None:
        if len(self.heap) > self.context.width * 1.125:
            width = int(self.context.width)
            self.heap = sorted(self._waiting())  # a sorted list is a heap
            self.dropped.clear()
            for _, cut in self.heap[width:]:
                self._set_aside(abs(cut), "width")
            del self.heap[width:]
        while self.heap:
            key, node = heappop(self.heap)
            node = abs(node)
            if node in self.dropped:
                self.dropped.remove(node)
            elif self._bound_through(node) > self.context.max_cost:
                self._set_aside(node, "max_cost")
            else:
                self._take(key, node)
                return node
        self.context.lower_bound, self.context.limit = self._least_set_aside, self._limit
        return None

    def _take(self, key: Cost, node: int) -> None:
        context = self.context
        estimate = key if context.weight == inf else key - self.costs[node]
        if not self.heuristic or self.nearest == ROOT or estimate < self.nearest_estimate:
            self.nearest, self.nearest_estimate = node, estimate
        if context.admissible and context.weight != inf:
            highest = self._highest_key = max(self._highest_key, key)
            proved = highest if context.weight == 1 else highest / context.weight
            context.lower_bound = min(proved, self._least_set_aside)

    def path_to_goal(self, node: int) -> list[Any]:
        context = self.context
        if context.weight != 1 or not context.admissible:
            # Any cheaper path runs through the frontier, or through a node that was passed over.
            waiting = (self._bound_through(abs(other)) for _, other in self._waiting())
            passed_over = self._least_set_aside, self._least_not_reopened
            context.lower_bound = min(*waiting, *passed_over, self.costs[node])
        return self.path_to(node)

    def _waiting(self) -> list[tuple[Cost, int]]:
        return [entry for entry in self.heap if abs(entry[1]) not in self.dropped]

    def _bound_through(self, node: int) -> Cost:
        return self._bounds.get(node, self.costs[node])

    def _set_aside(self, node: int, limit: str) -> None:
        if self._bound_through(node) < self._least_set_aside:
            self._least_set_aside, self._limit = self._bound_through(node), limit
