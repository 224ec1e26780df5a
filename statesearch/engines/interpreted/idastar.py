"""Iterative-deepening A*: depth-first searches under a rising bound on cost + heuristic."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import inf
from typing import Any, TypeAlias

from statesearch.core.budget import LimitReached
from statesearch.core.context import Found, SearchContext, Slices
from statesearch.core.edges import checked_estimate, diagnose, read_edge, total_overflows
from statesearch.core.model import Model
from statesearch.space import Cost

# A state, its parent node, its cost and its heuristic. A node keeps its own path alive.
_Node: TypeAlias = tuple[Any, Any, Cost, Cost]


def idastar(model: Model, context: SearchContext) -> Slices:
    """Each bound is the lowest cost + heuristic that the search before it turned away."""
    search = IterativeDeepening(model, context)
    yield from search.within(-1)  # which turns away every start, and so finds the first bound
    while search.next_bound != inf:
        context.raise_bound(search.next_bound)
        yield from search.within(search.next_bound)


class IterativeDeepening:
    """The current path, and a stack of the nodes that wait beside it."""

    def __init__(self, model: Model, context: SearchContext) -> None:
        self._model, self._context, self._log = model, context, context.start_log()
        self._domain, self._heuristic = context.terms.costs, model.heuristic
        self._max_states = context.terms.max_states
        self._on_path: set[Any] = set()
        self._waiting: list[_Node] = []
        self._bound: Cost = 0
        self.next_bound: Cost = inf
        self._nearest: _Node | None = None
        self._nearest_estimate: Cost = inf
        context.closest = lambda: _path_to(self._nearest)

    def within(self, bound: Cost) -> Slices:
        """Try every loopless path on which cost + heuristic stays within `bound`."""
        context, domain, on_path, offer = self._context, self._domain, self._on_path, self.offer
        successors, is_goal, is_plain = self._model.successors, self._model.is_goal, domain.is_plain
        self._bound, self.next_bound, step = bound, inf, domain.zero
        for start in self._model.starts:
            offer(start, domain.zero, None)
            if context.is_late():
                yield None

        for node in self.take():
            state, _, cost, estimate = node
            is_clock_due = context.generated >= context.clock_at
            if context.expanded >= context.pause_at or (is_clock_due and context.is_late()):
                context.latest = state
                yield None
            if not self._heuristic or estimate < self._nearest_estimate:
                self._nearest, self._nearest_estimate = node, estimate
            if self._log is not None:
                self._log.add(state, cost)
            if is_goal(state):
                yield Found(cost, partial(_path_to, node))
            context.expanded += 1
            try:
                for edge in domain.edges(successors, state, cost):
                    context.generated += 1
                    # An edge with the very cost object of the last one needs no further check.
                    if is_plain and type(edge) is tuple and 1 < len(edge) < 4 and edge[1] is step:
                        child = edge[0]
                    else:
                        child, step = read_edge(successors, state, edge, domain)
                    if context.generated >= context.clock_at and context.is_late():
                        yield None
                    if child not in on_path:
                        offer(child, cost + step, node)
            except TypeError:
                diagnose(successors, state, domain, cost)
                raise

    def offer(self, state: object, cost: Cost, parent: _Node | None) -> None:
        """Push a state that is within the bound. Any other may lower the next bound."""
        estimate = checked_estimate(self._heuristic, state, self._domain) if self._heuristic else 0
        if estimate == inf:
            return
        key = cost + estimate
        if key <= self._bound:
            context, held = self._context, len(self._on_path) + len(self._waiting)
            if held >= context.stored:
                if held >= self._max_states:
                    raise LimitReached("max_states")
                context.stored = held + 1
            self._waiting.append((state, parent, cost, estimate))
        elif key < self.next_bound:
            self.next_bound = key
        elif key == inf and parent:
            raise total_overflows(self._model.successors, parent[0])

    def take(self) -> Iterator[_Node]:
        """Each time the newest node, once the path has been backed up to its parent."""
        on_path, waiting = self._on_path, self._waiting
        tip: Any = None
        while waiting:
            node = waiting.pop()
            while tip is not node[1]:
                on_path.remove(tip[0])
                tip = tip[1]
            on_path.add(node[0])
            yield (tip := node)
        on_path.clear()


def _path_to(node: _Node | None) -> list[Any]:
    path = []
    while node is not None:
        state, node, _, _ = node
        path.append(state)
    return path[::-1]
