"""Weighted A* and beam search: best-first searches that trade the optimum for speed."""

from __future__ import annotations

from math import inf
from typing import Any

from statesearch.core.model import Model
from statesearch.core.run import SearchContext, Slices
from statesearch.engines.interpreted.best_first import Frontier, best_first
from statesearch.errors import OptionError
from statesearch.space import Cost


def inexact(model: Model, context: SearchContext) -> Slices:
    """Expand states in the order of cost + weight * heuristic, keeping `width` on the frontier."""
    return best_first(model, context, _InexactFrontier(model, context))


class _InexactFrontier(Frontier):
    """Keeps the lower bound true, though keys are weighted and nodes are set aside."""

    def __init__(self, model: Model, context: SearchContext) -> None:
        super().__init__(model, context)
        self._unweighted: dict[int, Cost] = {}  # by node: cost plus heuristic
        self._highest_key: Cost = 0
        self._least_set_aside: Cost = inf
        self._limit: str | None = None  # that for which it was set aside

    def key(self, node: int, cost: Cost, estimate: Cost) -> Cost:
        self._unweighted[node] = cost + estimate
        try:
            weighted = self.context.weight * estimate
        except TypeError:
            kind = type(estimate).__name__
            raise OptionError(f"the heuristic is a {kind}, so the weight must be one too") from None
        return cost + weighted

    def pop(self) -> int | None:
        if len(self.heap) > self.context.width * 1.125:
            width = int(self.context.width)
            self.heap = sorted(self._waiting())  # a sorted list is a heap
            self.dropped.clear()
            for _, cut in self.heap[width:]:
                self._set_aside(abs(cut), "width")
            del self.heap[width:]
        node = super().pop()
        if node is None:
            self.context.lower_bound, self.context.limit = self._least_set_aside, self._limit
        return node

    def accept(self, key: Cost, node: int) -> bool:
        context = self.context
        if min(key, self._bound_through(node)) > context.max_cost:
            self._set_aside(node, "max_cost")
            return False
        self._highest_key = max(self._highest_key, key)
        proved = self._highest_key if context.weight == 1 else self._highest_key / context.weight
        context.lower_bound = min(proved, self._least_set_aside)
        return True

    def path_to_goal(self, node: int) -> list[Any]:
        if self.context.weight != 1:  # any cheaper path runs through the frontier
            waiting = (self._bound_through(abs(other)) for _, other in self._waiting())
            self.context.lower_bound = min(*waiting, self._least_set_aside, self.costs[node])
        return self.path_to(node)

    def _waiting(self) -> list[tuple[Cost, int]]:
        return [entry for entry in self.heap if abs(entry[1]) not in self.dropped]

    def _bound_through(self, node: int) -> Cost:
        return self._unweighted.get(node, self.costs[node])

    def _set_aside(self, node: int, limit: str) -> None:
        if self._bound_through(node) < self._least_set_aside:
            self._least_set_aside, self._limit = self._bound_through(node), limit
