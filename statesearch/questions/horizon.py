"""The part of a space that holds every path up to some cost.

It makes the searches of `shortest_paths` finite in an endless space, and nearly straight in any.
"""

from __future__ import annotations

from math import inf
from typing import Any

from statesearch.core.budget import LimitReached
from statesearch.core.model import Model
from statesearch.core.visits import Visits
from statesearch.questions.question import Question
from statesearch.questions.visited import VisitedGraph, without_goals
from statesearch.result import Result
from statesearch.search.driver import Driver
from statesearch.space import Cost

MORE_STATES = 64  # beyond doubling, so that a tiny horizon is not widened time after time


class Horizon:
    """No path that leaves `graph` costs less than `radius`, which is infinite once none can."""

    def __init__(self, model: Model, question: Question) -> None:
        """There is no graph until `resume` or `widen` has made one."""
        self._model, self._question = model, question
        self._size: float = 0
        self._limit: str | None = None  # the caller's limit that keeps it from growing
        self.radius: Cost = 0

    def resume(self, first: Driver) -> bool:
        """Let a recorded search that waits at its first goal go as far again.

        False if it meets another goal: they may be many, and to stop at each would be slow.
        """
        self._size = first.context.stored
        end, visits = self._question.search_on(first, 2 * first.context.expanded + MORE_STATES)
        if not end.solved:
            self._size = end.stats.stored
            self._take_in(end, visits)
        return not end.solved

    def widen(self) -> None:
        """Take in twice as many states."""
        question, most = self._question, self._question.budget.limits.max_states
        if self._limit:
            question.lower_bound = max(question.lower_bound, self.radius)
            raise LimitReached(self._limit)
        vars(self).pop("graph", None)  # to make room for the next
        self._size = min(2 * self._size + MORE_STATES, inf if most is None else most)
        self._take_in(*question.search(without_goals(self._model), True, max_states=self._size))

    def _take_in(self, end: Result[Any], visits: Visits) -> None:
        if end.limit not in (None, "max_states", "max_cost"):
            raise LimitReached(end.limit)
        if end.limit == "max_cost" or self._size == self._question.budget.limits.max_states:
            self._limit = end.limit
        self.radius = end.lower_bound
        self.graph = VisitedGraph(self._model, visits, self._question)

    def costs_to_goal(self) -> dict[Any, Cost]:
        """For each state, the cost of the cheapest way to a goal that stays inside."""
        end, visits = self.graph.search_backwards(self._question)
        if end.limit:
            raise LimitReached(end.limit)
        return dict(zip(self.graph.table.states(visits.states()), visits.costs(), strict=True))
