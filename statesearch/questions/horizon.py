"""The part of a space that holds every path up to some cost, and the ways to a goal within it.

It makes the searches of `shortest_paths` finite in an endless space, and nearly straight in any.
"""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import Any, TypeAlias

from statesearch.core.budget import LimitReached
from statesearch.core.edges import checked_edges
from statesearch.core.model import Model
from statesearch.questions.question import Question
from statesearch.questions.visited import VisitedGraph, without_goals
from statesearch.space import Cost

# Two nodes that are no states: the first leads to every start, and every goal to the second.
ROOT, END = object(), object()

Allows: TypeAlias = Callable[[object, object], bool]


class Horizon:
    """No path that leaves it costs less than `radius`, which is infinite once none can."""

    def __init__(self, model: Model, question: Question, size: int) -> None:
        """`size` is how many states the search for the first path stored."""
        self._model, self._question = model, question
        self._size = size
        self._limit: str | None = None  # the caller's limit that keeps it from growing
        self.radius: Cost = 0
        # For each node that leads to a goal: the cost from there, and a rank that falls on the way.
        self._ahead: dict[Any, tuple[Cost, int]] = {}
        self.widen()

    def widen(self) -> None:
        """Take in twice as many states."""
        question, most = self._question, self._question.budget.limits.max_states
        if self._limit:
            question.lower_bound = max(question.lower_bound, self.radius)
            raise LimitReached(self._limit)
        self._ahead = {}
        self._size = min(2 * self._size + 64, inf if most is None else most)  # type: ignore[assignment]
        end, visits = question.search(without_goals(self._model), True, max_states=self._size)
        if end.limit not in (None, "max_states", "max_cost"):
            raise LimitReached(end.limit)
        if end.limit == "max_cost" or self._size == most:
            self._limit = end.limit
        self.radius = end.lower_bound
        visited = VisitedGraph(self._model, visits, question.budget)
        end, visits = visited.search_backwards(question)
        if end.limit:
            raise LimitReached(end.limit)
        states = visited.table.states(visits.states())
        for rank, (state, cost) in enumerate(zip(states, visits.costs(), strict=True)):
            question.budget.check(self._ahead)
            self._ahead[state] = cost, rank
        self._ahead[END] = self._ahead[ROOT] = 0, -1

    def costs_to_goal(self) -> dict[Any, Cost]:
        """For each state, the cost of the cheapest way to a goal that stays inside."""
        return {state: cost for state, (cost, rank) in self._ahead.items() if rank >= 0}

    def bound(self, node: object, paid: Cost, allows: Allows) -> Cost:
        """No path inside costs less, if it comes to `node` at the cost `paid` and goes on."""
        detours = [detour for _, detour in self._moves(node, allows)]
        return paid + self._ahead[node][0] + min(detours) if detours else inf

    def cheapest(self, node: object, paid: Cost, allows: Allows) -> tuple[Cost, list[Any] | None]:
        """The cost of the cheapest such path, and its nodes from `node` on; or inf and None."""
        # With a heuristic, even one of 0, the newest of equal states goes first.
        model = Model(
            (node,), lambda at: self._moves(at, allows), lambda at: at is END, lambda at: 0
        )
        found, _ = self._question.search_held_states(model, "interpreted")
        if found.limit:
            raise LimitReached(found.limit)
        if not found.solved:
            return inf, None
        return paid + self._ahead[node][0] + found.cost, found.path

    def _moves(self, node: object, allows: Allows) -> list[tuple[Any, Cost]]:
        """The moves from `node`, each at what it adds to the cheapest way on; the best come last.

        Along a cheapest way that is exactly 0, floats or not, so a search follows it straight.
        """
        model, ahead = self._model, self._ahead
        if node not in ahead:
            return []
        if node is ROOT:
            edges = [(start, 0) for start in model.starts]
        else:
            edges = [edge[:2] for edge in checked_edges(model.successors, node)]
            edges += [(END, 0)] if model.is_goal(node) else []
        moves = [
            (child, ahead[child][0] + step - ahead[node][0])
            for child, step in edges
            if child in ahead and allows(node, child)
        ]
        return sorted(moves, key=lambda move: -ahead[move[0]][1])
