"""The states that a search has visited, as a graph that can be walked backwards."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from statesearch.edges import checked_edges, plain_number
from statesearch.model import Model
from statesearch.questions.inquiry import Inquiry
from statesearch.questions.ties import within
from statesearch.run import Visits
from statesearch.space import Cost


def never(state: object) -> bool:
    return False


def without_goals(model: Model) -> Model:
    """The model whose search goes on until a limit, or until it has been everywhere."""
    return replace(model, is_goal=never)


@dataclass(frozen=True)
class Incoming:
    """The edges into each state, as linked lists in flat arrays: small, and in the subset."""

    first: array[int]
    link: array[int]
    source: array[int]
    cost: list[Cost]

    def edges(self, target: int) -> Iterator[tuple[int, Cost]]:
        edge = self.first[target]
        while edge >= 0:
            yield self.source[edge], self.cost[edge]
            edge = self.link[edge]


class Region:
    """States are known by their places in `states`. Edges that leave the region are left out."""

    def __init__(
        self, model: Model, visits: Visits, inquiry: Inquiry, margin: float | None = None
    ) -> None:
        """With a `margin`, keep only the edges that are a cheapest way to where they lead."""
        self.states: list[Any] = []
        self.costs: list[Cost] = []
        self.numbers: dict[Any, int] = {}
        for state, cost in zip(visits.states(), visits.costs(), strict=True):
            inquiry.check()
            number = self.numbers.setdefault(state, len(self.states))
            if number == len(self.states):
                self.states.append(state)
                self.costs.append(cost)
            else:
                self.costs[number] = cost  # A* reopened it
        # The search has checked every edge but those of the state at which a limit stopped it.
        for _ in checked_edges(model.successors, state) if self.states else ():
            inquiry.check()
        self.goals: list[int] = []
        self.incoming = Incoming(array("q", [-1]) * len(self.states), array("q"), array("q"), [])
        self._connect(model, inquiry, margin)

    def _connect(self, model: Model, inquiry: Inquiry, margin: float | None) -> None:
        number_of, costs, incoming = self.numbers.get, self.costs, self.incoming
        first, link, sources, steps = incoming.first, incoming.link, incoming.source, incoming.cost
        for source, state in enumerate(self.states):
            inquiry.check()
            if model.is_goal(state):
                self.goals.append(source)
            for edge in model.successors(state):
                target = number_of(edge[0], source)
                if target == source:
                    continue
                step = edge[1] if type(edge[1]) is int else plain_number(edge[1])
                if margin is None or within(costs[source] + step, costs[target], margin):
                    link.append(first[target])
                    first[target] = len(sources)
                    sources.append(source)
                    steps.append(step)
