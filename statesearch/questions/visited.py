"""The states that a search has visited, as a graph that can be walked backwards."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from typing import Any

from statesearch.core.budget import Budget
from statesearch.core.edges import checked_edges
from statesearch.core.model import Model
from statesearch.core.rounding import rounding_error
from statesearch.core.settings import Engine
from statesearch.core.visits import Incoming, Links, VisitLog, Visits
from statesearch.questions.path_graph import PathGraph
from statesearch.questions.question import Question
from statesearch.questions.ties import margin_for, widest_margin, within
from statesearch.result import Result
from statesearch.space import Cost, never
from statesearch.support.numbers import plain_number

# For each state, what linking takes at once, before it finds any edge.
LINKING_BYTES = 40


def without_goals(model: Model) -> Model:
    """The model whose search goes on until a limit, or until it has been everywhere."""
    return replace(model, is_goal=never)


class VisitedGraph:
    """States are numbered in the order of their first visits. Edges that leave are left out."""

    def __init__(
        self,
        model: Model,
        visits: Visits,
        question: Question,
        margin: float | None = None,
        sources: int | None = None,
    ) -> None:
        """With a `margin`, keep only the edges that are a cheapest way to another state.

        sources: if given, no edge is needed but from so many of the first visits.
        """
        budget = question.budget
        budget.reserve(LINKING_BYTES * len(visits))
        linker = visits.linker(model, question.settings.engine == "compiled")
        budget.skip_growth()
        sources = len(visits) if sources is None else sources
        links = linker(margin is not None, sources, budget) if linker else None
        self._is_packed = links is not None
        if links is None:
            visits, numbers = _first_visits(model, visits, budget)
            links = _links(model, numbers, visits.costs(), budget, margin)
        self.starts, self.goals, self.incoming = links
        self.table, self.costs = visits, visits.costs()
        # Only a float can be within the margin and not tie, and machine code links none.
        kinds = () if self._is_packed else map(type, chain(self.costs, self.incoming.cost))
        self._has_only_ties = margin is not None and float not in kinds

    def cheapest_paths(self, tolerance: float | None, budget: Budget) -> PathGraph:
        """The moves that lie on a cheapest way to one of the nearest goals."""
        costs, edges_into = self.costs, self.incoming.edges
        nearest = min(self.goals, key=costs.__getitem__, default=0)
        errors = cache(partial(self._rounding_errors, budget))

        def ties(source: int, step: Cost, target: int) -> bool:
            if (total := costs[source] + step) <= costs[target]:
                return True
            if not within(total, costs[target], widest_margin(costs[nearest], tolerance)):
                return False
            error = errors()[source] + rounding_error(costs[source], step) + errors()[target]
            return within(total, costs[target], margin_for(costs[nearest], tolerance, error))

        def sources_of(target: int) -> Iterator[int]:
            return (s for s, step in edges_into(target) if s != target and ties(s, step, target))

        goals = [goal for goal in self.goals if ties(goal, 0, nearest)]
        sources = self.incoming.sources if self._has_only_ties else sources_of
        return PathGraph().build(self.starts, goals, sources, budget)

    def _rounding_errors(self, budget: Budget) -> Sequence[float]:
        """How far the cost of each state may be from its true value."""
        costs, errors = self.costs, array("d", [0]) * len(self.costs)
        for target in sorted(range(len(costs)), key=costs.__getitem__):
            budget.check()
            for source, step in self.incoming.edges(target):
                if source != target and costs[source] + step == costs[target]:
                    error = errors[source] + rounding_error(costs[source], step)
                    errors[target] = max(errors[target], error)
        return errors

    def search_backwards(
        self, question: Question, max_cost: Cost | None = None
    ) -> tuple[Result[int], Visits]:
        """Visit the positions that lead to a goal, each at the cost of its cheapest way there."""
        engine: Engine = "interpreted" if question.settings.engine == "interpreted" else "auto"
        model = Model(tuple(self.goals), self.incoming.edges, never)
        return question.search_held_states(
            model, "compiled" if self._is_packed else engine, record=True, max_cost=max_cost
        )


def _first_visits(model: Model, visits: Visits, budget: Budget) -> tuple[VisitLog, dict[Any, int]]:
    """Each state once, at its least cost; and its number."""
    costs: list[Cost] = []
    numbers: dict[Any, int] = {}
    for state, cost in zip(visits.states(), visits.costs(), strict=True):
        budget.check(numbers)
        if (number := numbers.setdefault(state, len(costs))) == len(costs):
            costs.append(cost)
        else:
            costs[number] = cost  # A* reopened it
    # The search has checked every edge but those of the state at which a limit stopped it.
    for _ in checked_edges(model.successors, state) if numbers else ():
        budget.check()
    return VisitLog(list(numbers), costs), numbers


def _links(
    model: Model,
    numbers: dict[Any, int],
    costs: Sequence[Cost],
    budget: Budget,
    margin: float | None,
) -> Links:
    number_of, goals = numbers.get, []
    first, link, sources = array("q", [-1]) * len(numbers), array("q"), array("q")
    steps: list[Cost] = []
    for state, source in numbers.items():
        budget.check()
        if model.is_goal(state):
            goals.append(source)
        for edge in model.successors(state):
            target = number_of(edge[0])
            if target is None or (target == source and margin is not None):
                continue
            step = edge[1] if type(edge[1]) is int else plain_number(edge[1])
            if margin is None or within(costs[source] + step, costs[target], margin):
                link.append(first[target])
                first[target] = len(sources)
                sources.append(source)
                steps.append(step)
    starts = sorted({numbers[start] for start in model.starts if start in numbers})
    return Links(starts, goals, Incoming(first, link, sources, steps))
