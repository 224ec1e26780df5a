"""`tradeoffs`: the Pareto front of cost against the resources that are left at a goal."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, NamedTuple

from statesearch.core.dominance import Front, Staircase, checked_pair, flatten, new_front
from statesearch.core.edges import blame
from statesearch.core.model import Model
from statesearch.errors import LimitError, SpaceError, brief
from statesearch.limits import Limits
from statesearch.questions.budget import QueryBudget
from statesearch.questions.ties import TOLERANCE, check_tolerance, ties
from statesearch.result import Engine, Progress, Result, Stats
from statesearch.space import Cost, S, Space, StateSpace


class Tradeoffs(list[Result[S]]):
    """A `Result` for each point of the front, cheapest first; `resources` has what each leaves."""

    def __init__(self, results: Iterable[Result[S]], resources: list[Any], stats: Stats) -> None:
        super().__init__(results)
        self.resources = resources
        self.stats = stats


class _Point(NamedTuple):
    cost: Cost
    resources: Any
    path: list[Any]


def tradeoffs(
    space: StateSpace[S] | Space[S],
    *,
    engine: Engine = "auto",
    limits: Limits | None = None,
    on_progress: Callable[[Progress], object] | None = None,
    tolerance: float = TOLERANCE,
) -> Tradeoffs[S]:
    """The paths to a goal that no other beats on both cost and resources left, cheapest first.

    The resources are those of `dominance`, compared across all goals.

    space, engine, on_progress: as for `solve`.
    limits: for all the work behind the answer.
    tolerance: float costs that differ by this share or less are equal.

    Raises LimitError at a limit, whose `partial` holds the points that were certain by then;
    SpaceError if there is no `dominance`; and whatever `solve` raises.
    """
    check_tolerance(tolerance)
    budget = QueryBudget("tradeoffs", space, engine, limits, on_progress)
    model = budget.model(space, ["heuristic"])
    if model.dominance is None:
        kind = type(space).__name__
        raise SpaceError(f"tradeoffs needs dominance() to name the resources; {kind} has none")
    front = _GoalFront(model.dominance, tolerance)
    try:
        _gather(front, model, budget)
    except LimitError as error:
        # A point that ties with the bound might yet have been beaten.
        sure = [
            point for point in front.points() if not ties(budget.lower_bound, point.cost, tolerance)
        ]
        error.partial = _listed(sure, budget, tolerance)
        raise
    budget.close()
    return _listed(front.points(), budget, tolerance)


def _gather(front: _GoalFront, model: Model, budget: QueryBudget) -> None:
    driver = budget.driver(model, "auto")  # a goal that comes again is covered by then
    try:
        while (found := driver.next_result()).solved:
            budget.lower_bound = max(budget.lower_bound, found.lower_bound)
            budget.check()
            front.add(found.cost, found.path)
    finally:
        driver.close()
    budget.account(found.stats)
    budget.raise_if_limited(found)


def _listed(front: list[_Point], budget: QueryBudget, tolerance: float) -> Tradeoffs[Any]:
    results = (budget.result(path, cost, front[0].cost, tolerance) for cost, _, path in front)
    return Tradeoffs(results, [point.resources for point in front], budget.stats)


class _GoalFront:
    """Goals come cheapest first, so a new one can beat only those whose cost ties with its own."""

    def __init__(self, dominance: Callable[[Any], Any], tolerance: float) -> None:
        self._dominance, self._tolerance = dominance, tolerance
        self._points: dict[int, _Point] = {}
        self._numbers = count()
        self._by_resources: Front | Staircase | None = None

    def points(self) -> list[_Point]:
        return list(self._points.values())

    def add(self, cost: Cost, path: list[Any]) -> None:
        _, resources = checked_pair(self._dominance, path[-1], self._dominance(path[-1]))
        flat, number = flatten(resources), next(self._numbers)
        self._by_resources = self._by_resources or new_front(flat)
        try:
            covered = self._by_resources.admit(flat, number)
        except (TypeError, ValueError, AttributeError):
            cause = (
                f"returned the resources {brief(resources)}, which cannot be compared with"
                " those at another goal"
            )
            raise blame(self._dominance, "dominance", path[-1], cause) from None
        if covered is not None:
            self._points[number] = _Point(cost, resources, path)
            for other in covered:
                if ties(cost, self._points[other].cost, self._tolerance):
                    del self._points[other]
