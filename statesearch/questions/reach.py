"""`distances`: the cost of every reachable state, from the starts or to a goal."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, ItemsView, Iterable, Iterator, Sequence, ValuesView
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from math import inf
from typing import Any

from statesearch.core.budget import LimitReached
from statesearch.core.costs import NUMBERS, CostDomain
from statesearch.core.edges import walked
from statesearch.core.keys import without_key
from statesearch.core.model import HINTS, Model, methods_of
from statesearch.core.numbering import by_number, refuse_negative_edge
from statesearch.core.settings import Engine, Settings
from statesearch.core.visits import ABSENT, StateTable, VisitLog
from statesearch.errors import LimitError, OptionError, brief
from statesearch.limits import Limits
from statesearch.questions.question import Question
from statesearch.questions.visited import VisitedGraph, without_goals
from statesearch.result import Progress, Result, Stats
from statesearch.search.algorithm import cluster_of, cost_domain
from statesearch.space import AnySpace, Cost, S
from statesearch.stored import Stored
from statesearch.support.frozen import FrozenMapping

FEW_LAYERS = 1000


class Distances(Stored, FrozenMapping[S, float]):
    """States and their costs, nearest first. They stay packed as the engine left them.

    stats: the work that it took.
    """

    def __init__(self, table: StateTable, stats: Stats, to_goal: bool = False) -> None:
        self._table, self._to_goal = table, to_goal
        self.stats = stats

    @cached_property
    def _costs(self) -> Sequence[float]:
        return self._table.costs()

    def __getitem__(self, state: S) -> float:
        return self._costs[self._position(state)]

    def __iter__(self) -> Iterator[S]:
        return self._table.states()

    def __len__(self) -> int:
        return len(self._table)

    def items(self) -> ItemsView[S, float]:
        return _Items(self)

    def values(self) -> ValuesView[float]:
        return _Values(self)

    def layers(self) -> dict[float, int]:
        """For each cost, lowest first, the number of states that have it."""
        costs, first = self._costs, 0
        layers: dict[float, int] = {}
        # The costs are sorted, so a few wide layers are found without reading them.
        while first < len(costs) and len(layers) < FEW_LAYERS:
            end = bisect_right(costs, costs[first], first)
            layers[costs[first]], first = end - first, end
        return layers | Counter(costs[first:])

    def farthest(self) -> list[S]:
        """The states that have the highest cost."""
        first = bisect_left(self._costs, self._costs[-1]) if self else 0
        return list(self._table.states(range(first, len(self))))

    def path(self, state: S) -> list[S]:
        """A cheapest path from a start to `state`; or with `to_goal`, from `state` to a goal.

        Raises KeyError if the state is absent, and OptionError in a table stored with no paths.
        """
        positions = [self._position(state)]
        while (parent := self._table.parent(positions[-1])) != ABSENT:
            if parent is None:
                raise OptionError("this table was stored without its paths; call distances again")
            positions.append(parent)
        return list(self._table.states(positions if self._to_goal else positions[::-1]))

    def _position(self, state: object) -> int:
        position = self._table.find(state)
        if position == ABSENT:
            raise KeyError(state)
        return position

    def _to_data(self) -> dict[str, Any]:
        parents = list(map(self._table.parent, range(len(self))))
        costs = list(self._costs)
        if costs and isinstance(costs[-1], tuple):  # a start still costs the number 0
            costs = [tuple(cost) if isinstance(cost, tuple) else cost for cost in costs]
        return {
            "states": list(self),
            "costs": costs,
            "parents": None if None in parents else parents,
            "stats": asdict(self.stats),
            "to_goal": self._to_goal,
        }

    def _from_data(self, data: dict[str, Any]) -> None:
        costs = data["costs"]
        has_tuples = bool(costs) and isinstance(costs[-1], tuple)
        self._table = VisitLog(
            data["states"], list(map(NUMBERS.inward, costs)) if has_tuples else costs
        )
        self._table.parents = data["parents"]
        self.stats, self._to_goal = Stats(**data["stats"]), data["to_goal"]

    def __repr__(self) -> str:
        if len(self) > 20:
            return f"<Distances of {len(self):,} states>"
        pairs = (f"{brief(state)}: {brief(cost)}" for state, cost in self.items())
        return f"Distances({{{', '.join(pairs)}}})"


class KeyedDistances(Distances[S]):
    """Those of a space with a `state_key`. Any state with a key looks it up."""

    def __init__(self, table: StateTable, stats: Stats, to_goal: bool, space: Any) -> None:
        self._space, self._model = space, methods_of(space)
        super().__init__(
            _Renamed(table, partial(map, without_key), self._model.held), stats, to_goal
        )

    def path(self, state: S) -> list[S]:
        """Its moves are real, so one from a start may end at another state with the key."""
        path = list(map(self._model.held, super().path(state)))
        if self._to_goal:
            path[0] = self._model.held(state)
        return list(map(without_key, walked(self._model.successors, path, self._cost_domain())))

    def _cost_domain(self) -> CostDomain:
        costs, last = cost_domain(Settings(), self._model.successors), self._costs[-1]
        return costs.of_tuples(len(last), "") if isinstance(last, tuple) else costs

    def _to_data(self) -> dict[str, Any]:
        return super()._to_data() | {"space": self._space}

    def _from_data(self, data: dict[str, Any]) -> None:
        held = methods_of(data["space"]).held
        super()._from_data(data | {"states": list(map(held, data["states"]))})
        KeyedDistances.__init__(self, self._table, self.stats, self._to_goal, data["space"])


class _Values(ValuesView[float]):
    """Unlike the inherited view, it looks no state up."""

    _mapping: Distances[Any]

    def __iter__(self) -> Iterator[float]:
        return iter(self._mapping._costs)

    def __reversed__(self) -> Iterator[float]:
        return reversed(self._mapping._costs)

    def __contains__(self, cost: object) -> bool:
        return cost in self._mapping._costs


class _Items(ItemsView[Any, float]):
    _mapping: Distances[Any]

    def __iter__(self) -> Iterator[tuple[Any, float]]:
        return zip(self._mapping, self._mapping._costs, strict=True)

    def __reversed__(self) -> Iterator[tuple[Any, float]]:
        table = self._mapping
        states = table._table.states(range(len(table))[::-1])
        return zip(states, reversed(table._costs), strict=True)


@dataclass(frozen=True)
class _Renamed:
    """A table whose states, such as numbers, stand for other states."""

    table: StateTable
    decode: Callable[[Iterable[Any]], Iterable[Any]]
    encode: Callable[[Any], Any]

    def __len__(self) -> int:
        return len(self.table)

    def states(self, chosen: Iterable[int] | None = None) -> Iterator[Any]:
        return iter(self.decode(self.table.states(chosen)))

    def costs(self) -> Sequence[Cost]:
        return self.table.costs()

    def find(self, state: object) -> int:
        return self.table.find(self.encode(state))

    def parent(self, position: int) -> int | None:
        return self.table.parent(position)


def distances(
    space: AnySpace[S],
    *,
    engine: Engine = "auto",
    limits: Limits | None = None,
    on_progress: Callable[[Progress], object] | None = None,
    within: Cost | None = None,
    to_goal: bool = False,
    threads: int = 1,
    cluster: Any = None,
) -> Distances[S]:
    """A mapping from every reachable state to the cost of a cheapest path to it. No hint is used.

    space, engine, on_progress, threads, cluster: as for `solve`. On a cluster, the table stays on
        the workers until it is dropped.
    limits: for all the work behind the answer.
    within: ask only for the states that cost this much or less, as in an endless space.
    to_goal: give the cost from each state to its nearest goal instead, and leave out dead ends.
        The whole space is searched for that, whatever `within` is.

    Raises LimitError at a limit, whose `partial` has the states whose cost was already certain;
    and whatever `solve` raises.

    >>> distances(Space([0], lambda n: [((n + 1) % 3, 5)]))
    Distances({0: 0, 1: 5, 2: 10})
    """
    refuse_negative_edge(space)
    space, numbering = by_number(space)
    name = "distances(to_goal=True)" if to_goal else "distances"
    settings = Settings("auto", engine, limits, HINTS, threads=threads, cluster=cluster_of(cluster))
    question = Question(name, space, settings, on_progress, any_costs=not to_goal)
    caps = [Limits(max_cost=within).max_cost, question.budget.limits.max_cost]
    cap = min((cap for cap in caps if cap is not None), key=_as_tuple, default=None)
    table: StateTable = VisitLog()
    is_keyed = callable(getattr(space, "state_key", None))
    answer = partial(KeyedDistances, space=space) if is_keyed else Distances
    try:
        with question:
            model = question.model()
            if to_goal:
                end, table = costs_to_goal(whole_graph(model, question), question, cap)
            else:
                end, table = question.search(without_goals(model), record=True, max_cost=cap)
            if numbering:
                table = _Renamed(
                    table, numbering.decode, lambda s: numbering.numbers.get(s, ABSENT)
                )
            is_beyond = within is not None and _as_tuple(end.lower_bound) > _as_tuple(within)
            if not (end.limit == "max_cost" and is_beyond):
                question.raise_if_limited(end)
    except LimitError as error:
        error.partial = answer(table, question.stats, to_goal)
        raise
    return answer(table, question.close(), to_goal)


def _as_tuple(cost: Cost) -> tuple[Cost, ...]:
    """As a limit on tuple costs, a number bounds the first item alone."""
    return cost if isinstance(cost, tuple) else (cost, inf)


def whole_graph(model: Model, question: Question) -> VisitedGraph:
    """Every reachable state, with the edges into it. Raises LimitReached."""
    end, visits = question.search(without_goals(model), record=True, max_cost=None)
    if end.limit:
        raise LimitReached(end.limit)
    return VisitedGraph(model, visits, question)


def costs_to_goal(
    graph: VisitedGraph, question: Question, max_cost: Cost | None = None
) -> tuple[Result[Any], StateTable]:
    """How the search back from the goals ended, and the table that it made."""
    end, visits = graph.search_backwards(question, max_cost)
    return end, _Renamed(visits, graph.table.states, graph.table.find)
