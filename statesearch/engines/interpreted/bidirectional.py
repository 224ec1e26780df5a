"""Dijkstra from the starts and from the goals at once, until the two searches meet."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from heapq import heappop, heappush
from math import inf, isclose
from typing import Any

from statesearch.core.context import Found, SearchContext, Slices
from statesearch.core.edges import (
    MoveMissing,
    Moves,
    blame,
    checked_edges,
    path_cost,
    total_overflows,
    unhashable,
)
from statesearch.core.model import Model
from statesearch.engines.interpreted.tree import ROOT, SearchTree
from statesearch.errors import SpaceError, brief
from statesearch.space import Cost, states_of


def bidirectional(model: Model, context: SearchContext) -> Slices:
    """The best meeting is optimal once the two frontiers together cost as much."""
    goals, predecessors = _way_back(model)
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
        context.raise_bound(cost := _mirrored_cost(model.successors, backward, path, meeting.cost))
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


def _way_back(model: Model) -> tuple[Iterator[Any], Moves]:
    """The goals and the moves towards the starts, checked against the rest of the space."""
    if model.goals is None or model.predecessors is None:
        absent = (f"{name}()" for name in ("goals", "predecessors") if not getattr(model, name))
        cause = f"the space has no {' and no '.join(absent)}"
        raise SpaceError(f"bidirectional needs goals() and predecessors(); {cause}")
    return _checked_goals(model, states_of("goals", model.goals())), model.predecessors


def _checked_goals(model: Model, goals: Iterable[Any]) -> Iterator[Any]:
    """One at a time, so that the limits hold where there is no end to them."""
    for goal in goals:
        if problem := unhashable(goal):
            raise SpaceError(f"goals() gave the state {problem}")
        if not model.is_goal(goal):
            raise SpaceError(f"goals() gave {brief(goal)}, but is_goal({brief(goal)}) is false")
        yield goal


def _mirrored_cost(successors: Moves, backward: _Side, path: list[Any], claimed: Cost) -> Cost:
    """The cost of `path` by `successors` alone, added up in the order of the other algorithms."""
    try:
        cost = path_cost(successors, path)
    except MoveMissing as missing:
        cause = f"yielded {brief(missing.state)}, from which successors has no edge to it"
        raise blame(backward.moves, backward.name, missing.following, cause) from None
    if cost != claimed and not (float in (type(cost), type(claimed)) and isclose(cost, claimed)):
        raise SpaceError(
            f"predecessors does not mirror successors: the path {brief(path)} costs"
            f" {brief(claimed)} with it, and {brief(cost)} without"
        )
    return cost
