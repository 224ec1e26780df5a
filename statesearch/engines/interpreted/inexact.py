"""Weighted A*, greedy and beam search, and A* on a guess: they trade the optimum for speed."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from math import inf

from statesearch.core.budget import LimitReached
from statesearch.core.context import Found, SearchContext, Slices
from statesearch.core.model import Model
from statesearch.engines.interpreted.best_first import BestFirst, best_first
from statesearch.engines.interpreted.tree import ROOT
from statesearch.errors import OptionError
from statesearch.space import Cost


def inexact(model: Model, context: SearchContext) -> Slices:
    """Expand states in the order of cost + weight * heuristic, keeping `width` on the frontier."""
    return best_first(model, context, Inexact(model, context))


class Inexact(BestFirst):
    """Keeps the lower bound true, though keys are weighted and nodes are set aside."""

    def __init__(self, model: Model, context: SearchContext) -> None:
        super().__init__(model, context)
        self._weight, self._width = context.terms.weight, context.terms.settings.width or inf
        self.heap: list[tuple[Cost, int]] = []  # of keys and nodes, negated to put the newest first
        self._bounds: dict[int, Cost] = {}  # by node: cost plus heuristic, if that is admissible
        self._highest_key: Cost = 0
        self._least_set_aside: Cost = inf
        self._limit: str | None = None  # that for which it was set aside
        self._least_not_reopened: Cost = inf

    def offer(self, state: object, cost: Cost, parent: int, rival: int | None = None) -> None:
        """Greedy search wants any path, so it takes a cheaper way only by a parallel edge."""
        is_greedy = self._weight == inf and self.max_cost == inf
        if rival is None or not is_greedy or self.parents[rival] == parent:
            super().offer(state, cost, parent, rival)
        else:
            self._least_not_reopened = min(self._least_not_reopened, cost)

    def push(self, node: int, cost: Cost, estimate: Cost) -> None:
        entry = (self._key_for(node, cost, estimate), -node) if self.heuristic else (cost, node)
        heappush(self.heap, entry)

    def _key_for(self, node: int, cost: Cost, estimate: Cost) -> Cost:
        if self.admissible:
            self._bounds[node] = cost + estimate
        if self._weight == inf:
            return estimate
        try:
            weighted = self._weight * estimate
        except TypeError:
            kind = type(estimate).__name__
            raise OptionError(f"the heuristic is a {kind}, so the weight must be one too") from None
        return cost + weighted

    def take(self) -> Iterator[int]:
        return iter(self._pop, None)

    def _pop(self) -> int | None:
        if len(self.heap) > self._width * 1.125:
            width = int(self._width)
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
            elif self._bound_through(node) > self.max_cost:
                self._set_aside(node, "max_cost")
            else:
                self._note_taken(key, node)
                return node
        self.context.lower_bound = self._least_set_aside
        if self._limit:
            raise LimitReached(self._limit)
        return None

    def _note_taken(self, key: Cost, node: int) -> None:
        context = self.context
        estimate = key if self._weight == inf else key - self.costs[node]
        if not self.heuristic or self.nearest == ROOT or estimate < self.nearest_estimate:
            self.nearest, self.nearest_estimate = node, estimate
        if self.admissible and self._weight != inf:
            highest = self._highest_key = max(self._highest_key, key)
            proved = highest if self._weight == 1 else highest / self._weight
            context.lower_bound = min(proved, self._least_set_aside)

    def reach_goal(self, node: int) -> Found:
        context = self.context
        if self._weight != 1 or not self.admissible:
            # Any cheaper path runs through the frontier, or through a node that was passed over.
            waiting = (self._bound_through(abs(other)) for _, other in self._waiting())
            passed_over = self._least_set_aside, self._least_not_reopened
            context.lower_bound = min(*waiting, *passed_over, self.costs[node])
        return super().reach_goal(node)

    def _waiting(self) -> list[tuple[Cost, int]]:
        return [entry for entry in self.heap if abs(entry[1]) not in self.dropped]

    def _bound_through(self, node: int) -> Cost:
        return self._bounds.get(node, self.costs[node])

    def _set_aside(self, node: int, limit: str) -> None:
        if self._bound_through(node) < self._least_set_aside:
            self._least_set_aside, self._limit = self._bound_through(node), limit
