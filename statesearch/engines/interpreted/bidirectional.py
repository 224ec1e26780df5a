"""Dijkstra from the starts and from the goals at once, until the two searches meet."""

from __future__ import annotations

from collections.abc import Generator
from functools import partial
from heapq import heappop, heappush
from itertools import count, pairwise
from math import inf, isclose
from typing import Any, TypeAlias

from statesearch.core.edges import Moves, blame, checked_edges, too_dear, unhashable
from statesearch.core.model import Model
from statesearch.core.run import Found, SearchContext, Slices
from statesearch.engines.interpreted.bfs import EDGES_PER_PAUSE
from statesearch.engines.interpreted.chains import path_to
from statesearch.errors import SpaceError, brief
from statesearch.space import Cost, listed

# (cost, number, state, parent). No two numbers are equal, so states are never compared.
Node: TypeAlias = tuple[Cost, int, Any, Any]
_path = partial(path_to, state_index=2)


def bidirectional(model: Model, run: SearchContext) -> Slices:
    """The best meeting is optimal once the two frontiers together cost as much."""
    goals, predecessors = _way_back(model)
    meeting, log = _Meeting(run), run.start_log()
    forward = _Side(model.successors, "successors")
    backward = _Side(predecessors, "predecessors")
    run.closest = lambda: _path(forward.last)
    for side, other, ends in ((forward, backward, model.starts), (backward, forward, goals)):
        for state in ends:
            meeting.reach(side, other, state, 0, None)

    while not run.limit and forward.settle() and backward.settle():
        bound = forward.frontier[0][0] + backward.frontier[0][0]
        if bound >= meeting.cost != inf:
            break
        run.lower_bound = bound
        if bound > run.max_cost:
            run.limit = "max_cost"
            return
        if run.expanded >= run.pause_at:
            run.latest = forward.frontier[0][2]
            yield None
        # Taking turns by size, neither side can starve the other, even where one is endless.
        ahead = len(forward.reached) <= len(backward.reached)
        side, other = (forward, backward) if ahead else (backward, forward)
        side.last = cost, _, state, _ = heappop(side.frontier)
        if log is not None:
            log.add(state, cost)
        if ahead and state not in backward.reached and model.is_goal(state):
            raise SpaceError(f"is_goal({brief(state)}) is true, but goals() leaves that state out")
        yield from _expand(side, other, meeting, run)

    if run.limit or meeting.cost == inf:
        return
    first, second = _path(forward.reached[meeting.state]), _path(backward.reached[meeting.state])
    path = first + second[::-1][1:]
    cost = run.lower_bound = _replay(model.successors, backward, path, meeting.cost)
    if cost > run.max_cost:
        run.limit = "max_cost"
    else:
        yield Found(cost, path.copy)


class _Side:
    """One of the two searches."""

    def __init__(self, moves: Moves, name: str) -> None:
        self.moves, self.name = moves, name
        self.frontier: list[Node] = []
        self.reached: dict[Any, Node] = {}
        self.last: Any = None

    def settle(self) -> bool:
        """Drop stale entries from the top of the frontier, and say whether any state is left."""
        frontier = self.frontier
        while frontier and self.reached[frontier[0][2]] is not frontier[0]:
            heappop(frontier)
        return bool(frontier)


class _Meeting:
    """The state through which the cheapest known path runs."""

    def __init__(self, run: SearchContext) -> None:
        self.cost: Cost = inf
        self.state: Any = None
        self._run, self._numbers = run, count()

    def reach(self, side: _Side, other: _Side, state: object, cost: Cost, parent: Any) -> None:
        old, run = side.reached.get(state), self._run
        if old is None:
            if run.stored >= run.max_states:
                run.limit = "max_states"
                return
            run.stored += 1
        elif old[0] <= cost:
            return
        node = side.reached[state] = (cost, next(self._numbers), state, parent)
        heappush(side.frontier, node)
        met = other.reached.get(state)
        if met is not None and cost + met[0] < self.cost:
            self.cost, self.state = cost + met[0], state


def _expand(
    side: _Side, other: _Side, meeting: _Meeting, run: SearchContext
) -> Generator[None, None, None]:
    node = side.last
    run.expanded += 1
    for child, step, _ in checked_edges(side.moves, node[2], side.name):
        run.generated += 1
        cost, met = node[0] + step, other.reached.get(child)
        if (cost if met is None else cost + met[0]) == inf:
            raise too_dear(side.moves, node[2], side.name)
        meeting.reach(side, other, child, cost, node)
        if run.limit:
            return
        if not run.generated % EDGES_PER_PAUSE:
            yield None


def _way_back(model: Model) -> tuple[tuple[Any, ...], Moves]:
    """The goals and the moves towards the starts, checked against the rest of the space."""
    if model.goals is None or model.predecessors is None:
        absent = (f"{name}()" for name in ("goals", "predecessors") if not getattr(model, name))
        cause = f"the space has no {' and no '.join(absent)}"
        raise SpaceError(f"bidirectional needs goals() and predecessors(); {cause}")
    goals = listed("goals", model.goals())
    for goal in goals:
        if problem := unhashable(goal):
            raise SpaceError(f"goals() gave the state {problem}")
        if not model.is_goal(goal):
            raise SpaceError(f"goals() gave {brief(goal)}, but is_goal({brief(goal)}) is false")
    return goals, model.predecessors


def _replay(successors: Moves, backward: _Side, path: list[Any], claimed: Cost) -> Cost:
    """The cost of `path` by `successors` alone, added up in the order of the other algorithms."""
    cost: Cost = 0
    for state, following in pairwise(path):
        steps = [edge[1] for edge in checked_edges(successors, state) if edge[0] == following]
        if not steps:
            cause = f"yielded {brief(state)}, from which successors has no edge to it"
            raise blame(backward.moves, backward.name, following, cause)
        cost += min(steps)
    if cost != claimed and not (float in (type(cost), type(claimed)) and isclose(cost, claimed)):
        raise SpaceError(
            f"predecessors does not mirror successors: the path {brief(path)} costs"
            f" {brief(claimed)} with it, and {brief(cost)} without"
        )
    return cost
