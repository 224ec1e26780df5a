"""The states that a search has visited, as a graph that can be walked backwards."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from statesearch.core.costs import plain_number
from statesearch.core.edges import checked_edges
from statesearch.core.model import Model
from statesearch.core.run import Incoming, Links, VisitLog, Visits
from statesearch.questions.budget import QueryBudget
from statesearch.questions.ties import within
from statesearch.result import Engine, Result
from statesearch.space import Cost, never


def without_goals(model: Model) -> Model:
    """The model whose search goes on until a limit, or until it has been everywhere."""
    return replace(model, is_goal=never)


class VisitedGraph:
    """States are numbered in the order of their first visits. Edges that leave are left out."""

    def __init__(
        self, model: Model, visits: Visits, budget: QueryBudget, margin: float | None = None
    ) -> None:
        """With a `margin`, keep only the edges that are a cheapest way to another state."""
        linker = visits.linker(model)
        budget.skip_growth()
        links = linker(margin is not None, budget.check) if linker else None
        self._is_packed = links is not None
        if links is None:
            visits, numbers = _first_visits(model, visits, budget)
            links = _links(model, numbers, visits.costs(), budget, margin)
        self.starts, self.goals, self.incoming = links
        self.table, self.costs = visits, visits.costs()

    def search_backwards(
        self, budget: QueryBudget, max_cost: Cost | None = None
    ) -> tuple[Result[int], Visits]:
        """Visit the positions that lead to a goal, each at the cost of its cheapest way there."""
        engine: Engine = "interpreted" if budget.engine == "interpreted" else "auto"
        model = Model(tuple(self.goals), self.incoming.edges, never)
        return budget.search_held_states(
            model, "compiled" if self._is_packed else engine, record=True, max_cost=max_cost
        )


def _first_visits(
    model: Model, visits: Visits, budget: QueryBudget
) -> tuple[VisitLog, dict[Any, int]]:
    """Each state once, at its least cost; and its number."""
    log = VisitLog()
    numbers: dict[Any, int] = {}
    for state, cost in zip(visits.states(), visits.costs(), strict=True):
        budget.check()
        number = numbers.setdefault(state, len(numbers))
        if number == len(log):
            log.add(state, cost)
        else:
            log.paid[number] = cost  # A* reopened it
    # The search has checked every edge but those of the state at which a limit stopped it.
    for _ in checked_edges(model.successors, state) if numbers else ():
        budget.check()
    return log, numbers


def _links(
    model: Model,
    numbers: dict[Any, int],
    costs: Sequence[Cost],
    budget: QueryBudget,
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
