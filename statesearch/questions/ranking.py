"""`shortest_paths`: loopless paths, cheapest first, by Yen's method as Lawler arranged it.

The paths that are still to come are split into branches, each of which follows a known path for a
while and then leaves it. A branch is searched only once its lower bound is the lowest of all.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import accumulate, count
from math import inf
from typing import Any

from statesearch.core.budget import LimitReached
from statesearch.core.costs import NUMBERS
from statesearch.core.edges import steps_along
from statesearch.core.model import Model
from statesearch.core.numbering import refuse_negative_edge
from statesearch.core.settings import Engine, Settings
from statesearch.limits import Limits
from statesearch.questions.doubts import doubt_heuristic
from statesearch.questions.horizon import END, ROOT, Horizon
from statesearch.questions.question import Question
from statesearch.questions.ties import check_tolerance, ranked
from statesearch.result import Progress, Result
from statesearch.search.doubts import overestimate_at
from statesearch.space import AnySpace, Cost, S


def shortest_paths(
    space: AnySpace[S],
    *,
    engine: Engine = "auto",
    limits: Limits | None = None,
    ignore: Iterable[str] = (),
    on_progress: Callable[[Progress], object] | None = None,
    tolerance: float | None = None,
) -> Iterator[Result[S]]:
    """Each path from a start to a goal that repeats no state, cheapest first, as it is asked for.

    space, engine, on_progress: as for `solve`.
    limits: for all the work behind the answer.
    ignore: "heuristic" switches that hint off. Dominance, which drops ties, is never used.
    tolerance: a float cost this share above the cheapest, or less, is still `optimal`. By default
        it may be above by the rounding error of the two paths.

    The iterator raises LimitError at a limit, and whatever `solve` raises.

    >>> moves = lambda n: [(n + 1, 1), (n + 2, 3)] if n < 3 else []
    >>> [result.cost for result in shortest_paths(Space([0], moves, lambda n: n == 3))]
    [3, 4, 4]
    """
    check_tolerance(tolerance)
    refuse_negative_edge(space)
    settings = Settings(engine=engine, limits=limits, ignore=ignore)
    with Question("shortest_paths", space, settings, on_progress) as question:
        model = replace(question.model(), dominance=None)
    return question.lazily(_in_order(model, question, tolerance))


def _in_order(model: Model, question: Question, tolerance: float | None) -> Iterator[Result[Any]]:
    first, seconds = question.best_path(model)
    doubt_heuristic(model, seconds)
    question.close()
    if not first.solved:
        return
    question.lower_bound = first.cost
    yield question.result(first.path, first.cost)

    branches = _Branches(Horizon(model, question, first.stats.stored), question)
    branches.split(_RankedPath(model, [ROOT, *first.path, END]), 0, ())
    while route := branches.next_path(model):
        path, cost = route.nodes[1:-1], route.costs[-1]
        for state, paid in zip(path, route.costs[1:], strict=False) if model.heuristic else ():
            if error := overestimate_at(model, NUMBERS, state, paid, cost):
                raise error
        question.lower_bound = max(cost, question.lower_bound)
        if question.budget.limits.max_cost is not None and cost > question.budget.limits.max_cost:
            raise LimitReached("max_cost")
        yield ranked(question.result(path, cost), first, tolerance)


class _RankedPath:
    """A path from ROOT to END, with the cost up to each node and the place of each."""

    def __init__(self, model: Model, nodes: list[Any]) -> None:
        steps = (step for _, step, _ in steps_along(model.successors, nodes[1:-1]))
        self.nodes = nodes
        self.costs = list(accumulate([0, 0, *steps, 0]))
        self.places = {node: place for place, node in enumerate(nodes)}


@dataclass(frozen=True, slots=True)
class _Branch:
    """The paths that follow `route` up to `place`, and then move to none of `taken`."""

    route: _RankedPath
    place: int
    taken: tuple[Any, ...]
    tail: list[Any] | None = None  # of the cheapest, once it is known

    def allows(self, source: object, target: object) -> bool:
        if self.route.places.get(target, inf) <= self.place:
            return False
        return target not in self.taken or self.route.places.get(source) != self.place


class _Branches:
    """A queue of branches by their lower bounds."""

    def __init__(self, horizon: Horizon, question: Question) -> None:
        self._horizon, self._question = horizon, question
        # Among equal bounds: those that are solved, those inside the horizon, then the newest.
        self._queue: list[tuple[Cost, int, int, _Branch]] = []
        self._numbers = count(0, -1)
        self._last: tuple[_RankedPath, int, tuple[Any, ...]] | None = None

    def split(self, route: _RankedPath, place: int, taken: tuple[Any, ...]) -> None:
        """Queue what is left of a branch without its cheapest path, `route`."""
        for index in range(place, len(route.nodes) - 1):
            self._add(_Branch(route, index, (*taken, route.nodes[index + 1])))
            taken = ()

    def next_path(self, model: Model) -> _RankedPath | None:
        """The cheapest path that is left."""
        if self._last:
            self.split(*self._last)
        while self._queue:
            self._question.budget.check()
            if self._queue[0][1] == _BEYOND:
                self._widen()
                continue
            branch = heappop(self._queue)[-1]
            route, place = branch.route, branch.place
            if branch.tail is None:
                cost, tail = self._horizon.cheapest(*_departure(branch))
                self._push(cost, replace(branch, tail=tail))
            else:
                found = _RankedPath(model, route.nodes[:place] + branch.tail)
                self._last = (found, place, branch.taken)
                return found
        return None

    def _add(self, branch: _Branch) -> None:
        self._question.budget.check()
        self._push(self._horizon.bound(*_departure(branch)), branch)

    def _push(self, cost: Cost, branch: _Branch) -> None:
        radius = self._horizon.radius
        if cost <= radius and cost != inf:
            stage = _BOUNDED if branch.tail is None else _SOLVED
            heappush(self._queue, (cost, stage, next(self._numbers), branch))
        elif radius != inf:
            branch = replace(branch, tail=None)
            heappush(self._queue, (radius, _BEYOND, next(self._numbers), branch))

    def _widen(self) -> None:
        """Every branch that is left lies beyond the horizon."""
        self._horizon.widen()
        waiting, self._queue = self._queue, []
        for entry in waiting:
            self._add(entry[-1])


_SOLVED, _BOUNDED, _BEYOND = range(3)


def _departure(branch: _Branch) -> tuple[Any, Cost, Callable[[object, object], bool]]:
    return branch.route.nodes[branch.place], branch.route.costs[branch.place], branch.allows
