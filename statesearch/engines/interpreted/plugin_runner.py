"""Runs a plugin's algorithm: keeps its limits, checks its path, and proves what can be proved."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any, TypeAlias

from statesearch.core.budget import Budget, LimitReached
from statesearch.core.context import Found, SearchContext, Slices, Terms
from statesearch.core.costs import NUMBERS
from statesearch.core.edges import (
    MoveMissing,
    checked_edges,
    checked_estimate,
    path_cost,
    unhashable,
)
from statesearch.core.model import Model
from statesearch.core.settings import NO_LIMITS, Settings
from statesearch.engines.interpreted.best_first import best_first
from statesearch.errors import brief
from statesearch.space import Cost

Edges: TypeAlias = list[tuple[Any, Cost]]
# Yields a state, is sent its edges, and returns a path or None.
Requests: TypeAlias = Generator[Any, Edges, Sequence[Any] | None]

PATH_FORM = "it must return a list of states, or None"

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
        while context.lower_bound != inf:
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
        raise LimitReached("algorithm")  # it gave up with states unexpanded, which proves nothing
    yield supervisor.checked(path)


class _SpaceFailed(BaseException):
    """Carries an exception of the space through the algorithm, which is not to blame for it."""


class _Supervisor:
    """Knows each state that the algorithm was given, and so what it has and has not seen."""

    def __init__(
        self, model: Model, context: SearchContext, fault: Callable[[str], Exception]
    ) -> None:
        self._model, self._context, self._fault = model, context, fault
        self._log = context.start_log()
        self._known: dict[Any, tuple[Cost, Any]] = {}  # the cost and the parent when first given
        self._expanded: set[Any] = set()
        self._nearest: tuple[Cost, Any] = (inf, _NOWHERE)
        is_sound = context.terms.settings.admissible
        self._prover = _Prover(model if is_sound else replace(model, heuristic=None))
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
        if context.should_pause(state):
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
            edges.append((child, step))
            if context.is_late():
                yield None
        self._expanded.add(state)
        yield from self._prove()
        return edges

    def checked(self, path: Any) -> Found:
        """The goal that a path leads to, if the path is legal."""
        if not isinstance(path, Sequence) or not path or any(map(unhashable, path)):
            raise self._fault(f"search returned {brief(path)}; {PATH_FORM}")
        if path[0] not in self._model.starts:
            raise self._fault(f"search returned a path from {brief(path[0])}, which is not a start")
        try:
            cost = path_cost(self._model.successors, states := list(path))
        except MoveMissing as gap:
            ends = f"from {brief(gap.state)} to {brief(gap.following)}"
            raise self._fault(f"search returned a path with no edge {ends}") from None
        if not self._model.is_goal(path[-1]):
            raise self._fault(f"search returned a path to {brief(path[-1])}, which is not a goal")
        if cost > self._context.terms.max_cost:
            raise LimitReached("max_cost")
        return Found(cost, states.copy)

    def _note(self, state: object, cost: Cost, parent: object) -> None:
        if state not in self._known:
            self._context.count_stored()
            self._known[state] = cost, parent

    def _prove(self) -> Generator[None, None, None]:
        """Raise the lower bound as far as the algorithm's expansions allow."""
        context = self._context
        while self._prover.advance_over(self._expanded):
            context.lower_bound = self._prover.lower_bound
            if context.is_late():
                yield None
        if context.lower_bound < inf:
            context.raise_bound(context.lower_bound)

    def _path(self, state: object) -> list[Any]:
        path = []
        while state is not _NOWHERE:
            path.append(state)
            state = self._known[state][1]
        return path[::-1]


class _Prover:
    """A* that follows the algorithm, and waits at the first state that it has not expanded.

    lower_bound: the key of A* there, which is the best bound that those expansions prove.
    """

    def __init__(self, model: Model) -> None:
        # With `pause_at` at 0, A* pauses before every state, and leaves that in `latest`.
        terms = Terms(Settings(), NUMBERS, Budget(NO_LIMITS))
        self._context = SearchContext(terms, pause_at=0, latest=_NOWHERE)
        self._astar = best_first(model, self._context)
        self._has_ended = False
        self.lower_bound: Cost = 0

    def advance_over(self, expanded: set[Any]) -> bool:
        """Expand the next state if it is one of these, and say whether it was."""
        state = self._context.latest
        if self._has_ended or (state is not _NOWHERE and state not in expanded):
            return False
        try:
            self._has_ended = next(self._astar) is not None  # at a goal, the bound is final
            self.lower_bound = self._context.lower_bound
        except StopIteration:
            self._has_ended, self.lower_bound = True, inf
        return True


def _guarded(call: Callable[[], Any]) -> Any:
    try:
        return call()
    except Exception as error:
        raise _SpaceFailed(error) from None
