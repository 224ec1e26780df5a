"""`shortest_paths`: loopless paths, cheapest first."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import accumulate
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
from statesearch.questions.horizon import Horizon
from statesearch.questions.question import Question
from statesearch.questions.ties import check_tolerance, ranked
from statesearch.questions.yen import RankedPaths
from statesearch.result import Progress, Result
from statesearch.search.doubts import overestimate_at
from statesearch.space import AnySpace, S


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
    with closing(question.driver(model, record=True)) as driver:
        first, seconds = question.best_path(driver)
        if first.solved:
            question.account(first.stats)
        doubt_heuristic(model, seconds)
        question.close()
        if not first.solved:
            return
        question.lower_bound = first.cost
        yield question.result(first.path, first.cost)
        horizon = Horizon(model, question)
        has_graph = horizon.resume(driver)
    del driver  # its visits must make room for those of a wider horizon
    if not has_graph:
        horizon.widen()

    for path in _paths_after(first, horizon, question):
        steps = (step for _, step, _ in steps_along(model.successors, path))
        *_, cost = totals = list(accumulate(steps, initial=0))
        for state, paid in zip(path, totals, strict=True) if model.heuristic else ():
            if error := overestimate_at(model, NUMBERS, state, paid, cost):
                raise error
        question.lower_bound = max(cost, question.lower_bound)
        if question.budget.limits.max_cost is not None and cost > question.budget.limits.max_cost:
            raise LimitReached("max_cost")
        yield ranked(question.result(path, cost), first, tolerance)


def _paths_after(first: Result[Any], horizon: Horizon, question: Question) -> Iterator[list[Any]]:
    """A wider horizon has the earlier paths again, and those are passed over."""
    given = {tuple(first.path)}
    while True:
        for positions in RankedPaths(horizon.graph, horizon.radius, question.budget):
            if (path := tuple(horizon.graph.table.states(positions))) not in given:
                given.add(path)
                yield list(path)
        if horizon.radius == inf:
            return
        horizon.widen()
