"""Dijkstra from the starts and from the goals at once, until the two searches meet."""

from __future__ import annotations

from collections.abc import Generator
from heapq import heappop, heappush
from math import inf
from typing import Any

from statesearch.core.context import Found, SearchContext, Slices
from statesearch.core.edges import (
    Moves,
    checked_edges,
    total_overflows,
)
from statesearch.core.model import Model
from statesearch.engines.interpreted.tree import ROOT, SearchTree
from statesearch.engines.meeting import mirrored_cost, way_back
from statesearch.errors import SpaceError, brief
from statesearch.space import Cost


def bidirectional(model: Model, context: SearchContext) -> Slices:
    """The best meeting is optimal once the two frontiers together cost as much."""
    goals, predecessors = way_back(model)
    meeting, log = _Meeting(context), context.start_log()
    forward = _Side(model.successors, "successors")
    backward = _Side(predecessors, "predecessors")
    context.tables = forward.reached, backward.reached
    context.closest = lambda: forward.path_to(forward.last)
    for side, other, ends in ((forward, backward, model.starts), (backward, forward, goals)):
        for state in ends:
            meeting.offer(side, other, state, 0, ROOT)
            if context.is_late():
                yield None

    while forward.settle() and backward.settle():
        bound = forward.least + backward.least
        if meeting.cost < inf and bound >= meeting.cost:
            break
        context.raise_bound(bound)
        if context.should_pause(forward.states[-1]):
            yield None
        # Taking turns by size, neither side can starve the other, even where one is endless.
        is_forward = len(forward.reached) <= len(backward.reached)
        side, other = (forward, backward) if is_forward else (backward, forward)
        cost, side.last = heappop(side.frontier)
        state = side.states[side.last]
        if log is not None:
            log.add(state, cost)
        if is_forward and state not in backward.reached and model.is_goal(state):
            raise SpaceError(f"is_goal({brief(state)}) is true, but goals() leaves that state out")
        yield from _expand(side, other, meeting, context)

    if meeting.cost < inf:
        first, second = (side.path_to(side.reached[meeting.state]) for side in (forward, backward))
        path = first + second[::-1][1:]
        context.raise_bound(cost := mirrored_cost(model, path, meeting.cost))
        yield Found(cost, path.copy)


class _Side(SearchTree):
    """One of the two searches."""

    def __init__(self, moves: Moves, name: str) -> None:
        super().__init__()
        self.moves, self.name = moves, name
        self.costs: list[Cost] = []
        self.frontier: list[tuple[Cost, int]] = []
        self.reached: dict[Any, int] = {}  # each state's cheapest node
        self.last = ROOT
        self.least: Cost = 0  # the lowest cost on the frontier

    def settle(self) -> bool:
        """Drop beaten nodes from the top of the frontier, and say whether any is left."""
        while self.frontier:
            self.least, node = self.frontier[0]
            if self.reached[self.states[node]] == node:
                return True
            heappop(self.frontier)
        return False


class _Meeting:
    """The state through which the cheapest known path runs."""

    def __init__(self, context: SearchContext) -> None:
        self.cost: Cost = inf
        self.state: Any = None
        self._context = context

    def offer(self, side: _Side, other: _Side, state: object, cost: Cost, parent: int) -> None:
        old = side.reached.get(state)
        if old is None:
            self._context.count_stored()
        elif side.costs[old] <= cost:
            return
        node = side.reached[state] = len(side.states)
        side.states.append(state)
        side.costs.append(cost)
        side.parents.append(parent)
        heappush(side.frontier, (cost, node))
        met = other.reached.get(state)
        if met is not None and cost + other.costs[met] < self.cost:
            self.cost, self.state = cost + other.costs[met], state


def _expand(
    side: _Side, other: _Side, meeting: _Meeting, context: SearchContext
) -> Generator[None, None, None]:
    node, state = side.last, side.states[side.last]
    context.expanded += 1
    for child, step, _ in checked_edges(side.moves, state, side.name):
        context.generated += 1
        cost, met = side.costs[node] + step, other.reached.get(child)
        if (cost if met is None else cost + other.costs[met]) == inf:
            raise total_overflows(side.moves, state, side.name)
        meeting.offer(side, other, child, cost, node)
        if context.is_late():
            yield None
