"""Iterative-deepening A*: depth-first searches under a rising bound on cost + heuristic."""

from __future__ import annotations

from collections.abc import Generator
from functools import partial
from math import inf
from typing import Any, TypeAlias

from statesearch.core.edges import checked_estimate, diagnose, split_edge, too_dear
from statesearch.core.model import Model
from statesearch.core.run import Found, SearchContext, Slices
from statesearch.engines.interpreted.bfs import EDGES_PER_PAUSE
from statesearch.engines.interpreted.chains import path_to
from statesearch.space import Cost

# (state, cost, estimate, parent). A node is its own path, so keeping one copies nothing.
Node: TypeAlias = tuple[Any, Cost, Cost, Any]
_path = partial(path_to, state_index=0)


def idastar(model: Model, run: SearchContext) -> Slices:
    """Each bound is the lowest cost + heuristic that the search before it turned away."""
    descent, heuristic = _Descent(model, run), model.heuristic
    estimates = (checked_estimate(heuristic, start) if heuristic else 0 for start in model.starts)
    bound = min(estimates, default=inf)
    while bound != inf:
        run.lower_bound = bound
        if bound > run.max_cost:
            run.limit = "max_cost"
            return
        bound = yield from descent.within(bound)


class _Descent:
    """What outlasts one depth-first search."""

    def __init__(self, model: Model, run: SearchContext) -> None:
        self._model, self._run, self._log = model, run, run.start_log()
        self._nearest: Any = None
        run.closest = lambda: _path(self._nearest)

    def within(self, bound: Cost) -> Generator[Found | None, None, Cost]:
        """Try every loopless path within `bound`. Returns the next bound, or inf to stop."""
        model, run, log = self._model, self._run, self._log
        successors, is_goal, heuristic = model.successors, model.is_goal, model.heuristic
        waiting: list[Node] = []
        on_path: set[Any] = set()
        following: Cost = inf

        # The starts enter as the free moves from a node that is not there.
        node: Any = None
        state, cost, estimate = None, 0, 0
        edges: Any = [(start, 0) for start in model.starts]
        generated = run.generated - len(edges)
        try:
            while True:
                for edge in edges:
                    if type(edge) is tuple and 2 <= len(edge) <= 3:
                        child, step = edge[0], edge[1]
                        if not ((type(step) is int or type(step) is float) and 0 <= step < inf):
                            child, step = split_edge(successors, state, edge)
                    else:
                        child, step = split_edge(successors, state, edge)
                    generated += 1
                    if not generated % EDGES_PER_PAUSE and node is not None:
                        run.generated = generated
                        yield None
                    if child in on_path:
                        continue
                    key = total = cost + step
                    if heuristic:
                        estimate = checked_estimate(heuristic, child)
                        if estimate == inf:
                            continue
                        key = total + estimate
                    if key > bound:
                        if key < following:
                            following = key
                        elif key == inf:
                            raise too_dear(successors, state)
                        continue
                    held = len(on_path) + len(waiting)
                    if held >= run.stored:
                        if held >= run.max_states:
                            run.limit = "max_states"
                            return inf
                        run.stored = held + 1
                    waiting.append((child, total, estimate, node))
                if not waiting:
                    return following

                tip, node = node, waiting.pop()
                state, cost, estimate, parent = node
                while tip is not parent:
                    on_path.remove(tip[0])
                    tip = tip[3]
                on_path.add(state)
                if run.expanded >= run.pause_at:
                    run.generated, run.latest = generated, state
                    yield None
                if not heuristic or self._nearest is None or estimate < self._nearest[2]:
                    self._nearest = node
                if log is not None:
                    log.add(state, cost)
                if is_goal(state):
                    run.generated = generated
                    yield Found(cost, partial(_path, node))
                run.expanded += 1
                edges = successors(state)
        except TypeError:
            if node is not None:
                diagnose(successors, state)
            raise
        finally:
            run.generated = max(generated, run.generated)
