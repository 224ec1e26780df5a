"""The states that a search has taken from its frontier, for the questions and the pictures."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple, Protocol, TypeAlias

from statesearch.core.budget import Budget
from statesearch.core.model import Model
from statesearch.space import Cost


@dataclass(frozen=True)
class Incoming:
    """The edges into each state, as linked lists in flat arrays: small, and in the subset."""

    first: Sequence[int]
    link: Sequence[int]
    source: Sequence[int]
    cost: Sequence[Cost]

    def edges(self, target: int) -> Iterator[tuple[int, Cost]]:
        edge = self.first[target]
        while edge >= 0:
            yield self.source[edge], self.cost[edge]
            edge = self.link[edge]

    def sources(self, target: int) -> Iterator[int]:
        edge = self.first[target]
        while edge >= 0:
            yield self.source[edge]
            edge = self.link[edge]


class Links(NamedTuple):
    """The visits of a search as a graph, in which each is known by its position."""

    starts: list[int]
    goals: list[int]
    incoming: Incoming


# Takes whether to keep only the edges that are a cheapest way, from how many of the first visits
# they may come, and the budget. Gives None where it cannot finish.
Linker: TypeAlias = Callable[[bool, int, Budget], Links | None]


ABSENT = -1  # the position of no state


class StateTable(Protocol):
    """States with their costs, each known by its position."""

    def __len__(self) -> int: ...

    def states(self, chosen: Iterable[int] | None = None) -> Iterator[Any]:
        """Each state, or those at the chosen positions."""

    def costs(self) -> Sequence[Cost]:
        """The cost at which each was reached."""

    def find(self, state: object) -> int:
        """The position of a state, or ABSENT. For searches that use no hints."""

    def parent(self, position: int) -> int | None:
        """The position from which that one was reached; ABSENT for a start; None if not known."""


class Visits(StateTable, Protocol):
    """The states that a search took from its frontier, in that order."""

    def columns(self, function: Callable[[Any], tuple[int, ...]]) -> list[Sequence[int]]:
        """`function` at each state, as a column for each int that it returns."""

    def linker(self, model: Model, is_forced: bool) -> Linker | None:
        """Machine code that finds the edges among the states, if that is to be had.

        is_forced: whether to compile it however few they are.
        """


@dataclass
class VisitLog:
    """`Visits` as the interpreted engine records them.

    nodes: the node of each visit; None if that is its position.
    parents: the parent of each node, if the search keeps them.
    """

    seen: list[Any] = field(default_factory=list)
    paid: list[Cost] = field(default_factory=list)
    nodes: list[int] | None = None
    parents: Sequence[int] | None = None

    def add(self, state: object, cost: Cost, node: int = ABSENT) -> None:
        self.seen.append(state)
        self.paid.append(cost)
        if self.nodes is not None:
            self.nodes.append(node)

    def find(self, state: object) -> int:
        return self._positions.get(state, ABSENT)

    def parent(self, position: int) -> int | None:
        if self.parents is None or self.nodes is None:
            return None if self.parents is None else self.parents[position]
        return self._node_positions.get(self.parents[self.nodes[position]], ABSENT)

    @cached_property
    def _positions(self) -> dict[Any, int]:
        return dict(zip(self.seen, count()))

    @cached_property
    def _node_positions(self) -> dict[int, int]:
        return dict(zip(self.nodes or (), count()))

    def __len__(self) -> int:
        return len(self.seen)

    def states(self, chosen: Iterable[int] | None = None) -> Iterator[Any]:
        return iter(self.seen) if chosen is None else map(self.seen.__getitem__, chosen)

    def costs(self) -> Sequence[Cost]:
        return self.paid

    def columns(self, function: Callable[[Any], tuple[int, ...]]) -> list[Sequence[int]]:
        return list(zip(*map(function, self.seen), strict=True))

    def linker(self, model: Model, is_forced: bool) -> None:
        return None
