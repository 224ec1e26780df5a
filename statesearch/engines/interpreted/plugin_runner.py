"""Runs a plugin's algorithm: keeps its limits, checks its path, and proves what can be proved."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from math import inf
from time import perf_counter
from typing import Any, TypeAlias

from statesearch.core.context import Found, SearchContext, Slices
from statesearch.core.edges import checked_edges, checked_estimate, path_cost, unhashable
from statesearch.core.model import Model
from statesearch.engines.interpreted.best_first import best_first
from statesearch.errors import brief
from statesearch.space import Cost

Edges: TypeAlias = list[tuple[Any, Cost]]
# Yields a state, is sent its edges, and returns a path or None.
Requests: TypeAlias = Generator[Any, Edges, Sequence[Any] | None]

_NOWHERE = object()


@dataclass(frozen=True)
class Task:
    """What an added algorithm knows of a space.

    heuristic: 0 where the space has none or it is ignored; `math.inf` marks a dead end.
    """

    starts: tuple[Any, ...]
    is_goal: Callable[[Any], bool]
    heuristic: Callable[[Any], Cost]


def supervise(
    search: Callable[[Task], Requests],
    blamed: Callable[[], AbstractContextManager[None]],
    fault: Callable[[str], Exception],
    model: Model,
    context: SearchContext,
) -> Slices:
    """`blamed` attributes an exception to the algorithm; `fault` makes an error about it."""
    supervisor = _Supervisor(model, context, fault)
    edges: Any = None
    with blamed():
        requests = search(Task(model.starts, supervisor.is_goal, supervisor.heuristic))
    with closing(requests):
        yield from supervisor.begin()
        while not context.limit and context.lower_bound != inf:
            try:
                with blamed():
                    try:
                        state = requests.send(edges)
                    except StopIteration as end:
                        path = end.value
                        break
            except _SpaceFailed as failure:
                raise failure.args[0] from None
            edges = yield from supervisor.expand(state)
        else:
            return
    if path is None:
        context.limit = "algorithm"  # it gave up with states unexpanded, which proves nothing
        return
    states = supervisor.checked(path)
    cost = path_cost(model.successors, states)
    if cost > context.max_cost:
        context.limit = "max_cost"
    else:
        yield Found(cost, states.copy)


class _SpaceFailed(BaseException):
    """Carries an exception of the space through the algorithm, which is not to blame for it."""


class _Supervisor:
    """Knows each state that the algorithm was given, and so what it has and has not seen.

    A* follows behind, and stops at the first state that the algorithm has not expanded. Its key
    there is the best lower bound that those expansions prove.
    """

    def __init__(
        self, model: Model, context: SearchContext, fault: Callable[[str], Exception]
    ) -> None:
        self._model, self._context, self._fault = model, context, fault
        self._log = context.start_log()
        self._known: dict[Any, tuple[Cost, Any]] = {}  # the cost and the parent when first given
        self._expanded: set[Any] = set()
        self._nearest: tuple[Cost, Any] = (inf, _NOWHERE)
        self._proof = SearchContext(latest=_NOWHERE)
        self._prover: Slices | None = best_first(
            model if context.admissible else replace(model, heuristic=None), self._proof
        )
        context.tables = (self._known,)
        context.closest = lambda: self._path(self._nearest[1])

    def is_goal(self, state: object) -> bool:
        return bool(_guarded(partial(self._model.is_goal, state)))

    def heuristic(self, state: object) -> Cost:
        heuristic = self._model.heuristic
        return _guarded(partial(checked_estimate, heuristic, state)) if heuristic else 0

    def begin(self) -> Generator[None, None, None]:
        for start in self._model.starts:
            self._note(start, 0, _NOWHERE)
        yield from self._prove()

    def expand(self, state: object) -> Generator[None, None, Edges]:
        context, heuristic = self._context, self._model.heuristic
        if unhashable(state) or state not in self._known:
            cause = f"search yielded {brief(state)}, which is no start and the end of no edge"
            raise self._fault(f"{cause}; yield a state to expand it")
        if context.expanded >= context.pause_at or perf_counter() >= context.pause_by:
            context.latest = state
            yield None
        cost, estimate = self._known[state][0], 0
        if heuristic:
            estimate = checked_estimate(heuristic, state)
        if not heuristic or estimate < self._nearest[0]:
            self._nearest = estimate, state
        if self._log is not None:
            self._log.add(state, cost)
        context.expanded += 1
        edges: Edges = []
        for child, step, _ in checked_edges(self._model.successors, state):
            context.generated += 1
            self._note(child, cost + step, state)
            if context.limit:
                return edges
            edges.append((child, step))
            if perf_counter() >= context.pause_by:
                yield None
        self._expanded.add(state)
        yield from self._prove()
        return edges

    def checked(self, path: Any) -> list[Any]:
        """The states of a path that is legal."""
        if not isinstance(path, Sequence) or not path or any(map(unhashable, path)):
            cause = f"search returned {brief(path)}; it must return a list of states, or None"
        elif path[0] not in self._model.starts:
            cause = f"search returned a path from {brief(path[0])}, which is not a start"
        elif gap := next(filter(self._is_gap, pairwise(path)), None):
            cause = f"search returned a path with no edge from {brief(gap[0])} to {brief(gap[1])}"
        elif not self._model.is_goal(path[-1]):
            cause = f"search returned a path to {brief(path[-1])}, which is not a goal"
        else:
            return list(path)
        raise self._fault(cause)

    def _is_gap(self, move: tuple[Any, Any]) -> bool:
        return all(edge[0] != move[1] for edge in checked_edges(self._model.successors, move[0]))

    def _note(self, state: object, cost: Cost, parent: object) -> None:
        if state in self._known:
            return
        if self._context.stored >= self._context.max_states:
            self._context.limit = "max_states"
            return
        self._known[state] = cost, parent
        self._context.stored += 1

    def _prove(self) -> Generator[None, None, None]:
        """With `pause_at` at 0, A* pauses before each state, which it leaves in `latest`."""
        context, proof = self._context, self._proof
        while self._prover and (proof.latest is _NOWHERE or proof.latest in self._expanded):
            outcome = next(self._prover, _NOWHERE)
            if outcome is not None:  # a goal, or the end
                self._prover = None
            context.lower_bound = inf if outcome is _NOWHERE else proof.lower_bound
            if perf_counter() >= context.pause_by:
                yield None
        if context.max_cost < context.lower_bound < inf:
            context.limit = context.limit or "max_cost"

    def _path(self, state: object) -> list[Any]:
        path = []
        while state is not _NOWHERE:
            path.append(state)
            state = self._known[state][1]
        return path[::-1]


def _guarded(call: Callable[[], Any]) -> Any:
    try:
        return call()
    except Exception as error:
        raise _SpaceFailed(error) from None
