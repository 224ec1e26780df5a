"""A space whose moves depend on the cost so far, as a time-expanded graph of fixed costs.

Its nodes are pairs of a state and a total. The engines keep only the best total of each state.
That is sound if a worse total never leads to a better one, which is checked on the totals of paths.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import wraps
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

import networkx as nx

from statesearch.core.costs import CostDomain
from statesearch.core.edges import blame, checked_edges
from statesearch.core.model import Model
from statesearch.errors import brief
from statesearch.space import Cost, Space
from statesearch.verify.budget import CheckBudget, OverBudget
from statesearch.verify.expansion import Expansion
from statesearch.verify.oracle import Oracle, refuse_cycles
from statesearch.verify.report import Finding
from statesearch.verify.walk import Walk

# Cycles give a state endless totals. This many of them are tried up to the cost of the answer,
# and this many beyond it.
MOST_TOTALS, LATE_TOTALS = 64, 3


class TimedState(NamedTuple):
    """A state that was reached at a total. It prints as the arguments of `successors`."""

    state: Any
    total: Cost

    def __repr__(self) -> str:
        return f"{brief(self.state)}, {brief(self.total)}"


class TimeExpansion:
    """`space` and `model` are the graph. Raises OverBudget, and SpaceError.

    paid: each node that has been tried, with its total as the domain has it.
    is_cut: whether the space is larger than the check, which then ends beyond the answer.
    """

    def __init__(
        self, space: Any, model: Model, domain: CostDomain, budget: CheckBudget, most: int
    ) -> None:
        self._budget, self._domain = budget, replace(domain, takes_cost=False)
        self.paid: dict[TimedState, Cost] = {}
        self._totals: dict[Any, list[Cost]] = {}
        self.is_cut = False

        @wraps(model.successors)
        def successors(node: TimedState) -> Iterator[tuple[TimedState, Cost, object]]:
            paid = domain.inward(node.total)
            for child, step, label in checked_edges(
                model.successors, node.state, costs=domain, paid=paid
            ):
                yield TimedState(child, domain.outward(paid + step)), domain.outward(step), label

        def of_state(method: Callable[[Any], Any] | None) -> Any:
            return method and wraps(method)(lambda node: method(node.state))

        self.space = Space(
            lambda: (TimedState(start, 0) for start in map(model.held, space.starts())),
            successors,
            of_state(model.is_goal),
            of_state(model.heuristic),
        )
        starts = tuple(TimedState(start, 0) for start in model.starts)
        self.model = Model(starts, successors, self.space.is_goal, self.space.heuristic)
        self._nodes = Expansion(self.model, budget, domain=self._domain)
        self._explore(most)

    def _explore(self, most: int) -> None:
        """By total; or where costs may be negative, breadth first."""
        budget, is_signed = self._budget, self._domain.is_signed
        graph: nx.DiGraph[Any] = nx.DiGraph()
        answer: Cost = inf
        walk = Walk(self.model.starts)
        for node, _ in walk:
            paid, totals = self._domain.inward(node.total), self._totals.setdefault(node.state, [])
            most_totals = LATE_TOTALS if paid > answer else MOST_TOTALS
            is_full = len(totals) >= most_totals or 2 * len(self.paid) > most
            if totals and is_full and paid > min(totals):
                continue
            if len(self.paid) >= most and paid > answer:
                self.is_cut = True
                return
            try:
                budget.admit(len(self.paid) + 1, budget.max_states)
            except OverBudget:
                self._refuse_cycles(graph)
                raise
            self.paid[node] = paid
            totals.append(paid)
            ends_a_search = bool(self.model.is_goal(node)) and not is_signed
            if ends_a_search:
                answer = min(answer, paid)
            for child, step in self._nodes.moves_or_none(node, ends_a_search).items():
                walk.reach(child, 0 if is_signed else paid + step)
                if is_signed:
                    graph.add_edge((node.state,), (child.state,))  # a tuple, as a state may be None
        self._refuse_cycles(graph)

    def _refuse_cycles(self, graph: nx.DiGraph[Any]) -> None:
        states = [state for (state,) in graph]
        numbered: Any = nx.convert_node_labels_to_integers(graph)
        refuse_cycles(self.model, numbered, states)

    def worse_is_never_better(self, oracle: Oracle) -> Iterator[Finding]:
        """From a better total, every move must still be possible, and must end no worse."""
        outward = self._domain.outward
        for state, totals in self._totals.items():
            nodes = [TimedState(state, outward(total)) for total in sorted(totals)]
            for (better, ours), (worse, theirs) in pairwise((x, self._arrivals(x)) for x in nodes):
                for child, total in theirs.items():
                    if oracle.exceeds(ours.get(child, inf), total):
                        same = f"only at {outward(ours[child])}" if child in ours else "not at all"
                        cause = (
                            f"reaches {brief(child)} at the total {outward(total)}, but from the"
                            f" better total {better.total} {same}; a worse total must never lead"
                            " to a better one, so allow waiting, or put the time in the state"
                        )
                        error = blame(self.model.successors, "successors", worse, cause)
                        yield Finding("costs", str(error))

    def _arrivals(self, node: TimedState) -> dict[Any, Cost]:
        arrivals: dict[Any, Cost] = {}
        for child in self._nodes.moves_or_none(node, bool(self.model.is_goal(node))):
            total = self._domain.inward(child.total)
            arrivals[child.state] = min(total, arrivals.get(child.state, inf))
        return arrivals
