"""The visits that a team of shards has recorded, read as one table where they lie."""

from __future__ import annotations

import weakref
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, repeat
from typing import Any, NamedTuple

from statesearch.core.model import Model
from statesearch.core.visits import ABSENT, Linker
from statesearch.engines.compiled.host.linking import linker_of_rows
from statesearch.engines.compiled.host.readout import MANY_VISITS, states_in
from statesearch.engines.compiled.kernels.sharded.base import owner_of
from statesearch.engines.compiled.shards.team import Team
from statesearch.engines.compiled.storage.nodes import ROOT
from statesearch.engines.compiled.storage.plan import Plan
from statesearch.space import Cost

STATES_AT_ONCE = 1 << 15


class Run(NamedTuple):
    """The visits that one shard made in one round, which all have the same cost."""

    position: int  # that of the first, in the whole table
    shard: int
    visits: range
    cost: Cost


class ShardedVisits:
    """`Visits` of a search with no hints. The team is closed when this is dropped."""

    def __init__(self, team: Team, plan: Plan) -> None:
        self._team, self._plan, self._length = team, plan, 0
        self._runs: list[Run] = []
        self._runs_by_shard: list[list[Run]] = [[] for _ in range(team.size)]
        weakref.finalize(self, team.close).atexit = False

    def add(self, shard: int, count: int, cost: Cost) -> None:
        """A shard has made so many more visits."""
        if count:
            own = self._runs_by_shard[shard]
            first = own[-1].visits.stop if own else 0
            own.append(Run(self._length, shard, range(first, first + count), cost))
            self._runs.append(own[-1])
            self._length += count

    def __len__(self) -> int:
        return self._length

    def states(self, chosen: Iterable[int] | None = None) -> Iterator[Any]:
        positions = iter(range(len(self)) if chosen is None else chosen)
        while part := list(islice(positions, STATES_AT_ONCE)):
            wanted: dict[int, list[int]] = {}
            order = []
            for shard, visit in map(self._locate, part):
                wanted.setdefault(shard, []).append(visit)
                order.append(shard)
            states = {shard: self._states_in(shard, visits) for shard, visits in wanted.items()}
            yield from map(next, map(states.__getitem__, order))

    def costs(self) -> Sequence[Cost]:
        return _Costs(self._runs, len(self))

    def find(self, state: object) -> int:
        if not self._plan.states.is_canonical:  # only machine code knows the hash of such a state
            return self._by_state.get(state, ABSENT)
        row = self._plan.row_of(state)
        if row is None:
            return ABSENT
        shard = owner_of(row, self._team.size)
        return self._position(shard, self._ask(shard, "find", row))

    def parent(self, position: int) -> int:
        shard, visit = self._locate(position)
        shard, node = self._ask(shard, "parent", visit)
        if node == ROOT:
            return ABSENT
        return self._position(shard, self._ask(shard, "visit_of", node))

    def columns(self, function: Callable[[Any], tuple[int, ...]]) -> list[Sequence[int]]:
        return list(zip(*map(function, self.states()), strict=True))

    def linker(self, model: Model, is_forced: bool) -> Linker | None:
        """An edge may lead to any shard, so the rows are brought together first."""
        if len(self) < MANY_VISITS:
            return None
        rows, parents, costs = array("q"), array("i"), array("q")
        for _, shard, visits, cost in self._runs:
            rows += self._ask(shard, "rows", visits)
            parents += self._ask(shard, "parents", visits)
            costs += array("q", [self._plan.costs.encode(cost)]) * len(visits)
        return linker_of_rows(self._plan, model, rows, parents, costs)

    @cached_property
    def _by_state(self) -> dict[Any, int]:
        return {state: position for position, state in enumerate(self.states())}

    def _ask(self, shard: int, method: str, *arguments: Any) -> Any:
        return self._team.call(method, *arguments, only=shard)[0]

    def _states_in(self, shard: int, visits: list[int]) -> Iterator[Any]:
        rows, size = self._ask(shard, "rows", array("i", visits)), self._plan.packing.size
        return iter(states_in(self._plan, [rows[at::size] for at in range(size)], len(visits)))

    def _locate(self, position: int) -> tuple[int, int]:
        run = _run_at(self._runs, position)
        return run.shard, run.visits[position - run.position]

    def _position(self, shard: int, visit: int) -> int:
        if visit == ABSENT:
            return ABSENT
        own = self._runs_by_shard[shard]
        run = own[bisect_right(own, visit, key=lambda run: run.visits.start) - 1]
        return run.position + run.visits.index(visit)


class _Costs(Sequence[Any]):
    def __init__(self, runs: list[Run], length: int) -> None:
        self._runs, self._positions = runs, range(length)

    def __len__(self) -> int:
        return len(self._positions)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[position] for position in self._positions[index]]
        return _run_at(self._runs, self._positions[index]).cost

    def __iter__(self) -> Iterator[Cost]:
        return chain.from_iterable(repeat(run.cost, len(run.visits)) for run in self._runs)


def _run_at(runs: list[Run], position: int) -> Run:
    return runs[bisect_right(runs, (position + 1,)) - 1]
