"""`distances`: the cost of every reachable state."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

from statesearch.core.model import HINTS
from statesearch.core.numbering import Numbering, by_number
from statesearch.core.run import VisitLog, Visits
from statesearch.errors import brief
from statesearch.limits import Limits
from statesearch.questions.budget import QueryBudget
from statesearch.questions.visited import without_goals
from statesearch.result import Engine, Progress, Stats
from statesearch.space import Cost, S, Space, StateSpace


class Distances(Mapping[S, Cost]):
    """States and their costs, nearest first. They stay packed until one is looked up."""

    def __init__(self, visits: Visits, stats: Stats, numbering: Numbering | None = None) -> None:
        self._visits, self._numbering = visits, numbering
        self.stats = stats

    @cached_property
    def _table(self) -> dict[S, Cost]:
        return dict(zip(self, self._visits.costs(), strict=True))

    def __getitem__(self, state: S) -> Cost:
        return self._table[state]

    def __iter__(self) -> Iterator[S]:
        states = self._visits.states()
        return iter(self._numbering.decode(states)) if self._numbering else states

    def __len__(self) -> int:
        return len(self._visits)

    def items(self) -> Any:
        return self._table.items()

    def values(self) -> Any:
        return self._table.values()

    def __reduce__(self) -> tuple[Any, ...]:
        return Distances, (VisitLog(list(self), list(self._visits.costs())), self.stats)

    def __repr__(self) -> str:
        if len(self) > 20:
            return f"<Distances of {len(self):,} states>"
        pairs = (f"{brief(state)}: {brief(cost)}" for state, cost in self.items())
        return f"Distances({{{', '.join(pairs)}}})"


def distances(
    space: StateSpace[S] | Space[S],
    *,
    engine: Engine = "auto",
    limits: Limits | None = None,
    on_progress: Callable[[Progress], object] | None = None,
    within: Cost | None = None,
) -> Distances[S]:
    """A mapping from every reachable state to the cost of a cheapest path to it.

    Goals and hints play no part.

    space, engine, on_progress: as for `solve`.
    limits: for all the work behind the answer.
    within: ask only for the states that cost this much or less, as in an endless space.

    Raises LimitError at a limit, and whatever `solve` raises.

    >>> distances(Space([0], lambda n: [((n + 1) % 3, 5)], lambda n: False))
    Distances({0: 0, 1: 5, 2: 10})
    """
    space, numbering = by_number(space)
    budget = QueryBudget("distances", space, engine, limits, on_progress)
    caps = [Limits(max_cost=within).max_cost, budget.limits.max_cost]
    cap = min((cap for cap in caps if cap is not None), default=None)
    model = without_goals(budget.model(space, HINTS))
    end, visits = budget.search(model, record=True, max_cost=cap)
    if within is None or end.lower_bound <= within:
        budget.raise_if_limited(end)
    return Distances(visits, budget.close(), numbering)
