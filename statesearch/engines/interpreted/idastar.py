"""Iterative-deepening A*: depth-first searches under a rising bound on cost + heuristic."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from functools import partial
from math import inf
from typing import Any, TypeAlias

from statesearch.core.context import Found, SearchContext, Slices
from statesearch.core.edges import checked_estimate, diagnose, read_edge, total_overflows
from statesearch.core.model import Model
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
        successors, is_goal, domain = model.successors, model.is_goal, context.costs
        is_plain = domain.is_plain
        waiting: list[_Node] = []
        on_path: set[Any] = set()
        next_bound: Cost = inf

        # The starts enter as the free moves from a node that is not there.
        node: Any = None
        state, cost, step = None, domain.zero, domain.zero
        edges: Iterable[Any] = model.starts
        try:
            while True:
                for edge in edges:
                    context.generated += node is not None
                    if node is None:
                        child = edge
                    elif is_plain and type(edge) is tuple and 1 < len(edge) < 4 and edge[1] is step:
                        child = edge[0]  # it costs what the last edge did, which has been checked
                    else:
                        child, step = read_edge(successors, state, edge, domain)
                    if context.generated >= context.clock_at and context.is_late():
                        yield None
                    if child in on_path:
                        continue
                    estimate = checked_estimate(heuristic, child, domain) if heuristic else 0
                    if estimate == inf:
                        continue
                    key = cost + step + estimate
                    if key > bound:
                        if key < next_bound:
                            next_bound = key
                        elif key == inf:
                            raise total_overflows(successors, state)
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
                is_clock_due = context.generated >= context.clock_at
                if context.expanded >= context.pause_at or (is_clock_due and context.is_late()):
                    context.latest = state
                    yield None
                if not heuristic or estimate < self._nearest_estimate:
                    self._nearest, self._nearest_estimate = node, estimate
                if self._log is not None:
                    self._log.add(state, cost)
                if is_goal(state):
                    yield Found(cost, partial(_path_to, node))
                context.expanded += 1
                edges = domain.edges(successors, state, cost)
        except TypeError:
            if node is not None:
                diagnose(successors, state, domain, cost)
            raise


def _path_to(node: _Node | None) -> list[Any]:
    path = []
    while node is not None:
        state, node, _, _ = node
        path.append(state)
    return path[::-1]
