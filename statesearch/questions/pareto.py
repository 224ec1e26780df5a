"""`tradeoffs`: the Pareto front of cost against the resources that are left at a goal."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

from statesearch.core.dominance import checked_dominance, covers
from statesearch.core.edges import blame
from statesearch.core.model import Model
from statesearch.errors import LimitError, SpaceError, brief
from statesearch.limits import Limits
from statesearch.questions.budget import QueryBudget
from statesearch.questions.ties import TOLERANCE, check_tolerance, ties
from statesearch.result import Engine, Progress, Result, Stats
from statesearch.space import Cost, S, Space, StateSpace

_Dominance: TypeAlias = Callable[[Any], Any]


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
    front: list[_Point] = []
    try:
        _gather(front, model, model.dominance, budget, tolerance)
    except LimitError as error:
        # A point that ties with the bound might yet have been beaten.
        sure = [point for point in front if not ties(budget.lower_bound, point.cost, tolerance)]
        error.partial = _listed(sure, budget, tolerance)
        raise
    budget.close()
    return _listed(front, budget, tolerance)


def _gather(
    front: list[_Point], model: Model, dominance: _Dominance, budget: QueryBudget, tolerance: float
) -> None:
    driver = budget.driver(model, "auto")  # a goal that comes again is covered by then
    try:
        while (found := driver.next_result()).solved:
            budget.lower_bound = max(budget.lower_bound, found.lower_bound)
            budget.check()
            _, resources = checked_dominance(dominance, found.path[-1])
            _admit(front, _Point(found.cost, resources, found.path), dominance, tolerance)
    finally:
        driver.close()
    budget.account(found.stats)
    budget.raise_if_limited(found)


def _listed(front: list[_Point], budget: QueryBudget, tolerance: float) -> Tradeoffs[Any]:
    results = (budget.result(path, cost, front[0].cost, tolerance) for cost, _, path in front)
    return Tradeoffs(results, [point.resources for point in front], budget.stats)


def _admit(front: list[_Point], new: _Point, dominance: _Dominance, tolerance: float) -> None:
    """Points come cheapest first, so a new one can beat only those that tie with it."""
    try:
        if any(covers(old.resources, new.resources) for old in reversed(front)):
            return
        tied = len(front)
        while tied and ties(new.cost, front[tied - 1].cost, tolerance):
            tied -= 1
        front[tied:] = [old for old in front[tied:] if not covers(new.resources, old.resources)]
    except (TypeError, ValueError, AttributeError):
        cause = (
            f"returned the resources {brief(new.resources)}, which cannot be compared with"
            " those at another goal"
        )
        raise blame(dominance, "dominance", new.path[-1], cause) from None
    front.append(new)
