"""`tradeoffs`: the Pareto front of cost against the resources that are left at a goal."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import asdict
from itertools import count
from typing import Any, NamedTuple

from statesearch.core.costs import NUMBERS
from statesearch.core.dominance import Front, Staircase, checked_pair, covers, flatten, new_front
from statesearch.core.edges import blame
from statesearch.core.model import Model
from statesearch.core.numbering import refuse_negative_edge
from statesearch.core.rounding import MOST_ROUNDING, exceeds
from statesearch.core.settings import Engine, Settings
from statesearch.errors import LimitError, SpaceError, brief
from statesearch.limits import Limits
from statesearch.questions.question import Question
from statesearch.questions.ties import check_tolerance, paths_tie, ranked, widest_margin, within
from statesearch.result import Progress, Result, Stats
from statesearch.search.doubts import blame_hint, goals_without_hints, trial_seconds
from statesearch.space import AnySpace, S
from statesearch.stored import Stored


class Tradeoffs(Stored, list[Result[S]]):
    """A `Result` for each point of the front, cheapest first; `resources` has what each leaves."""

    def __init__(self, results: Iterable[Result[S]], resources: list[Any], stats: Stats) -> None:
        super().__init__(results)
        self.resources = resources
        self.stats = stats

    def _to_data(self) -> dict[str, Any]:
        return {"results": list(self), "resources": self.resources, "stats": asdict(self.stats)}

    def _from_data(self, data: dict[str, Any]) -> None:
        self.extend(data["results"])
        self.resources, self.stats = data["resources"], Stats(**data["stats"])


class _Point(NamedTuple):
    result: Result[Any]
    resources: Any


def tradeoffs(
    space: AnySpace[S],
    *,
    engine: Engine = "auto",
    limits: Limits | None = None,
    on_progress: Callable[[Progress], object] | None = None,
    tolerance: float | None = None,
) -> Tradeoffs[S]:
    """The paths to a goal that no other beats on both cost and resources left, cheapest first.

    The resources are those of `dominance`, compared across all goals.

    space, engine, on_progress: as for `solve`.
    limits: for all the work behind the answer.
    tolerance: float costs that differ by this share or less are equal; by default, those that
        differ by their rounding error.

    Raises LimitError at a limit, whose `partial` holds the points that were certain by then;
    SpaceError if there is no `dominance`; and whatever `solve` raises.
    """
    check_tolerance(tolerance)
    refuse_negative_edge(space)
    settings = Settings(engine=engine, limits=limits, ignore="heuristic")
    with Question("tradeoffs", space, settings, on_progress) as question:
        model = question.model()
    if model.dominance is None:
        kind = type(space).__name__
        raise SpaceError(f"tradeoffs needs dominance() to name the resources; {kind} has none")
    front = _GoalFront(model, tolerance)
    try:
        with question:
            _gather(front, model, question)
    except LimitError as error:
        # A point that ties with the bound might yet have been beaten.
        last = question.lower_bound
        costs = [point.result.cost for point in front.points()]
        sure = sum(not within(last, cost, widest_margin(cost, tolerance)) for cost in costs)
        error.partial = _listed(front.points()[:sure], question, tolerance)
        raise
    _doubt_dominance(front, model, trial_seconds(model, question.stats))
    question.close()
    return _listed(front.points(), question, tolerance)


def _gather(front: _GoalFront, model: Model, question: Question) -> None:
    driver = question.driver(model, skips_goal=front.covers)  # as it does one that comes again
    try:
        while (found := driver.next_result()).solved:
            question.lower_bound = max(question.lower_bound, found.lower_bound)
            question.budget.check()
            front.add(question.result(found.path, found.cost))
    finally:
        driver.close()
    question.account(found.stats)
    question.raise_if_limited(found)


def _doubt_dominance(front: _GoalFront, model: Model, seconds: float) -> None:
    """Raise SpaceError if a search without the hint meets a goal that belongs on the front."""
    for goal, visits in goals_without_hints(model, NUMBERS, seconds) if seconds else ():
        left = flatten(front.resources_at(goal.path[-1]))
        as_cheap = (x for x in front.points() if not exceeds(x.result.cost, goal.cost, front.share))
        if not any(covers(flatten(point.resources), left) for point in as_cheap):
            raise blame_hint(model, goal, visits)


def _listed(front: list[_Point], question: Question, tolerance: float | None) -> Tradeoffs[Any]:
    results = [ranked(point.result, front[0].result, tolerance) for point in front]
    for result in results:
        result.stats = question.stats
    return Tradeoffs(results, [point.resources for point in front], question.stats)


class _GoalFront:
    """Goals come cheapest first, so a new one can beat only those whose cost ties with its own."""

    def __init__(self, model: Model, tolerance: float | None) -> None:
        assert model.dominance
        self._dominance, self._held, self._tolerance = model.dominance, model.held, tolerance
        self.share = max(tolerance or 0, MOST_ROUNDING)  # no costs tie that differ by more
        self._points: dict[int, _Point] = {}
        self._numbers = count()
        self._by_resources: Front | Staircase | None = None

    def points(self) -> list[_Point]:
        return list(self._points.values())

    def resources_at(self, goal: object) -> Any:
        return checked_pair(self._dominance, goal, self._dominance(self._held(goal)))[1]

    def covers(self, goal: object) -> bool:
        """Whether an earlier goal has left as much. `goal` is as the model holds it."""
        resources = checked_pair(self._dominance, goal, self._dominance(goal))[1]
        try:
            return bool(self._by_resources and self._by_resources.covers(flatten(resources)))
        except (TypeError, ValueError, AttributeError):
            return False  # for `add` to refuse

    def add(self, result: Result[Any]) -> None:
        resources = self.resources_at(goal := result.path[-1])
        flat, number = flatten(resources), next(self._numbers)
        self._by_resources = self._by_resources or new_front(flat)
        try:
            covered = self._by_resources.admit(flat, number)
        except (TypeError, ValueError, AttributeError):
            cause = (
                f"returned the resources {brief(resources)}, which cannot be compared with"
                " those at another goal"
            )
            raise blame(self._dominance, "dominance", goal, cause) from None
        if covered is not None:
            self._points[number] = _Point(result, resources)
            for other in covered:
                if paths_tie(result, self._points[other].result, self._tolerance):
                    del self._points[other]
