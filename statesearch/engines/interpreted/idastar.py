"""Iterative-deepening A*: depth-first searches under a rising bound on cost + heuristic."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from functools import partial
from math import inf
from time import perf_counter
from typing import Any, TypeAlias

from statesearch.core.edges import checked_estimate, diagnose, total_overflows
from statesearch.core.model import Model
from statesearch.core.run import Found, SearchContext, Slices
from statesearch.engines.interpreted.moves import expand
from statesearch.space import Cost

# A state, its parent node, its cost and its heuristic. A node holds its own path alive.
_Node: TypeAlias = tuple[Any, Any, Cost, Cost]


def idastar(model: Model, context: SearchContext) -> Slices:
    """Each bound is the lowest cost + heuristic that the search before it turned away."""
    search = _DepthFirst(model, context)
    bound = yield from search.within(-1)  # which turns away every start
    while bound != inf:
        context.lower_bound = bound
        if bound > context.max_cost:
            context.limit = "max_cost"
            return
        bound = yield from search.within(bound)


class _DepthFirst:
    """What outlasts one depth-first search."""

    def __init__(self, model: Model, context: SearchContext) -> None:
        self._model, self._context, self._log = model, context, context.start_log()
        self._nearest: _Node | None = None
        self._nearest_estimate: Cost = inf
        context.closest = lambda: _path_to(self._nearest)

    def within(self, bound: Cost) -> Generator[Found | None, None, Cost]:
        """Try every loopless path within `bound`. Returns the next bound, or inf to stop."""
        context, model, heuristic = self._context, self._model, self._model.heuristic
        waiting: list[_Node] = []
        on_path: set[Any] = set()
        next_bound: Cost = inf

        # The starts enter as the free moves from a node that is not there.
        node: Any = None
        state, cost = None, context.costs.zero
        moves: Iterable[tuple[Any, Cost]] = ((start, cost) for start in model.starts)
        try:
            while True:
                for child, step in moves:
                    if perf_counter() >= context.pause_by:
                        yield None
                    if child in on_path:
                        continue
                    estimate = checked_estimate(heuristic, child, context.costs) if heuristic else 0
                    if estimate == inf:
                        continue
                    key = cost + step + estimate
                    if key > bound:
                        if key < next_bound:
                            next_bound = key
                        elif key == inf:
                            raise total_overflows(model.successors, state)
                        continue
                    held = len(on_path) + len(waiting)
                    if held >= context.stored:
                        if held >= context.max_states:
                            context.limit = "max_states"
                            return inf
                        context.stored = held + 1
                    waiting.append((child, node, cost + step, estimate))
                if not waiting:
                    return next_bound

                tip, node = node, waiting.pop()
                state, parent, cost, estimate = node
                while tip is not parent:
                    left, tip, _, _ = tip
                    on_path.remove(left)
                on_path.add(state)
                if context.expanded >= context.pause_at or perf_counter() >= context.pause_by:
                    context.latest = state
                    yield None
                if not heuristic or estimate < self._nearest_estimate:
                    self._nearest, self._nearest_estimate = node, estimate
                if self._log is not None:
                    self._log.add(state, cost)
                if model.is_goal(state):
                    yield Found(cost, partial(_path_to, node))
                moves = expand(model.successors, state, cost, context)
        except TypeError:
            if node is not None:
                diagnose(model.successors, state, context.costs, cost)
            raise


def _path_to(node: _Node | None) -> list[Any]:
    path = []
    while node is not None:
        state, node, _, _ = node
        path.append(state)
    return path[::-1]
