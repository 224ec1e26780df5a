"""The part of a space that holds every path up to some cost.

It makes the searches of `shortest_paths` finite in an endless space, and nearly straight in any.
"""

from __future__ import annotations

from math import inf
from typing import Any

from statesearch.core.budget import LimitReached
from statesearch.core.model import Model
from statesearch.questions.question import Question
from statesearch.questions.visited import VisitedGraph, without_goals
from statesearch.space import Cost


class Horizon:
    """No path that leaves `graph` costs less than `radius`, which is infinite once none can."""

    def __init__(self, model: Model, question: Question, size: int) -> None:
        """`size` is how many states the search for the first path stored."""
        self._model, self._question = model, question
        self._size = size
        self._limit: str | None = None  # the caller's limit that keeps it from growing
        self.radius: Cost = 0
        self.widen()

    def widen(self) -> None:
        """Take in twice as many states."""
        question, most = self._question, self._question.budget.limits.max_states
        if self._limit:
            question.lower_bound = max(question.lower_bound, self.radius)
            raise LimitReached(self._limit)
        vars(self).pop("graph", None)  # to make room for the next
        self._size = min(2 * self._size + 64, inf if most is None else most)  # type: ignore[assignment]
        end, visits = question.search(without_goals(self._model), True, max_states=self._size)
        if end.limit not in (None, "max_states", "max_cost"):
            raise LimitReached(end.limit)
        if end.limit == "max_cost" or self._size == most:
            self._limit = end.limit
        self.radius = end.lower_bound
        self.graph = VisitedGraph(self._model, visits, question)

    def costs_to_goal(self) -> dict[Any, Cost]:
        """For each state, the cost of the cheapest way to a goal that stays inside."""
        end, visits = self.graph.search_backwards(self._question)
        if end.limit:
            raise LimitReached(end.limit)
        return dict(zip(self.graph.table.states(visits.states()), visits.costs(), strict=True))
