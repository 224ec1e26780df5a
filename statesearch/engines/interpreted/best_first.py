"""One loop for Dijkstra, A*, weighted A* and beam search."""

from __future__ import annotations

from functools import partial
from heapq import heappop, heappush
from math import ceil, inf
from typing import Any, TypeAlias

from statesearch.core.edges import checked_estimate, diagnose, split_edge
from statesearch.core.model import Model
from statesearch.core.run import Found, SearchContext, Slices
from statesearch.engines.interpreted.bfs import EDGES_PER_PAUSE
from statesearch.engines.interpreted.chains import path_to
from statesearch.engines.interpreted.fronts import Fronts
from statesearch.errors import OptionError
from statesearch.space import Cost

# (key, number, state, cost, estimate, parent). No two numbers are equal, so states are never
# compared. They count up for Dijkstra (oldest first) and down for A* (newest first, which heads
# straight for the goal among equal keys).
Node: TypeAlias = tuple[Cost, int, Any, Cost, Cost, Any]
_path = partial(path_to, state_index=2)

_HUGE = (1 << 30) - 1  # more than fit in memory, and still a one-digit int


def best_first(model: Model, run: SearchContext) -> Slices:
    """Expand states in the order of cost + weight * heuristic, keeping `width` on the frontier."""
    successors, is_goal, heuristic = model.successors, model.is_goal, model.heuristic
    weight, max_cost, capped = run.weight, run.max_cost, run.max_cost != inf
    # As ints, since CPython is slow to compare an int with a float.
    max_states, crowd = ceil(min(run.max_states, _HUGE)), int(min(run.width * 1.125, _HUGE))
    frontier: list[Node] = []
    reached: dict[Any, Node] = {}
    dropped: set[int] = set()
    fronts = Fronts(model.dominance, dropped) if model.dominance else None
    bounds, log = _Bounds(run), run.start_log()
    number, stride = 0, -1 if heuristic else 1
    generated, stored, top = -len(model.starts), 0, 0
    next_pause = EDGES_PER_PAUSE
    nearest: Any = None
    run.closest = lambda: _path(nearest)

    # The starts enter as the free moves from a node that is not there.
    node: Any = None
    state, cost, estimate = None, 0, 0
    edges: Any = [(start, 0) for start in model.starts]
    try:
        while True:
            for edge in edges:
                if type(edge) is not tuple:
                    child, step = split_edge(successors, state, edge)
                elif len(edge) == 2:
                    child, step = edge
                elif len(edge) == 3:
                    child, step, _ = edge
                else:
                    step = None
                if (type(step) is not int or step < 0) and not (
                    type(step) is float and 0.0 <= step < inf
                ):
                    child, step = split_edge(successors, state, edge)
                generated += 1
                if generated == next_pause:
                    run.generated, run.stored = generated, stored
                    next_pause += EDGES_PER_PAUSE
                    yield None
                old = reached.get(child)
                if old is not None and old[3] <= cost + step:
                    continue
                key = total = cost + step
                if heuristic:
                    estimate = checked_estimate(heuristic, child)
                    if estimate == inf:
                        continue
                    key = total + (estimate if weight == 1 else _weighted(weight, estimate))
                number += stride
                if old is not None:
                    dropped.add(old[1])
                elif fronts is not None and not fronts.admit(child, total, number):
                    continue
                elif stored >= max_states:
                    run.limit = "max_states"
                    return
                else:
                    stored += 1
                new = (key, number, child, total, estimate, node)
                heappush(frontier, new)
                if fronts is None:
                    reached[child] = new
            if len(frontier) > crowd:
                bounds.narrow(frontier, dropped)

            while True:
                if not frontier:
                    bounds.exhausted()
                    return
                node = heappop(frontier)
                key, rank, state, cost, estimate, _ = node
                if rank in dropped:
                    dropped.remove(rank)
                elif not capped or key <= max_cost or cost + estimate <= max_cost:
                    break
                else:
                    bounds.set_aside(node, "max_cost")
                    if weight == 1:
                        frontier.clear()
            if key > top:
                top = key
            if run.expanded >= run.pause_at:
                run.generated, run.stored, run.latest = generated, stored, state
                bounds.reach(top)
                yield None
            if not heuristic or nearest is None or key - cost < nearest[0] - nearest[3]:
                nearest = node
            if log is not None:
                log.add(state, cost)
            if is_goal(state):
                run.generated, run.stored = generated, stored
                bounds.reach_goal(top, node, frontier, dropped)
                yield Found(cost, partial(_path, node))
            run.expanded += 1
            edges = successors(state)
    except TypeError:
        if node is not None:
            diagnose(successors, state)
        raise
    finally:
        run.generated, run.stored = max(generated, 0), stored
        if run.limit == "max_states":
            bounds.reach(top)


def _weighted(weight: Cost, estimate: Cost) -> Cost:
    try:
        return weight * estimate
    except TypeError:
        kind = type(estimate).__name__
        raise OptionError(f"the heuristic is a {kind}, so the weight must be one too") from None


class _Bounds:
    """Keeps `run.lower_bound` true while the search weights its heuristic or sets states aside."""

    def __init__(self, run: SearchContext) -> None:
        self._run = run
        self._aside: Cost = inf  # no path through a state that was set aside costs less
        self._cause: str | None = None

    def set_aside(self, node: Node, cause: str) -> None:
        if node[3] + node[4] < self._aside:
            self._aside, self._cause = node[3] + node[4], cause

    def narrow(self, frontier: list[Node], dropped: set[int]) -> None:
        """Cut the frontier to the beam's width. A sorted list is a heap."""
        width = int(self._run.width)
        frontier[:] = sorted(node for node in frontier if node[1] not in dropped)
        dropped.clear()
        for node in frontier[width:]:
            self.set_aside(node, "width")
        del frontier[width:]

    def reach(self, key: Cost) -> None:
        """`key` is the highest that has been the lowest on the frontier."""
        weight = self._run.weight
        self._run.lower_bound = min(key if weight == 1 else key / weight, self._aside)

    def reach_goal(self, key: Cost, goal: Node, frontier: list[Node], dropped: set[int]) -> None:
        self.reach(key)
        if self._run.weight != 1:
            # Any cheaper path runs through the frontier.
            live = (node for node in frontier if node[1] not in dropped)
            waiting = min((node[3] + node[4] for node in live), default=inf)
            self._run.lower_bound = min(waiting, self._aside, goal[3])

    def exhausted(self) -> None:
        self._run.lower_bound, self._run.limit = self._aside, self._cause
