"""The one way in which the checks go through a graph. It shares no code with the engines."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from math import inf
from typing import Any

from statesearch.space import Cost


class Walk:
    """Gives each state that has been reached, with its cost: the cheapest, then the oldest, first.

    The body of the loop calls `reach` for a state's neighbours. With their costs that makes
    Dijkstra's algorithm, and without them breadth-first search. States past `most` are ignored.

    >>> walk = Walk("a")
    >>> for state, cost in walk:
    ...     print(state, cost)
    ...     for child, step in {"a": [("b", 5), ("c", 1)], "b": [], "c": [("b", 1)]}[state]:
    ...         walk.reach(child, cost + step)
    a 0
    c 1
    b 2
    """

    def __init__(
        self, starts: Iterable[Any] = (), most: float = inf, newest_first: bool = False
    ) -> None:
        """newest_first: the order of equal costs, with which A* heads for the goal."""
        self.states: list[Any] = []  # in the order in which they were first reached
        self.numbers: dict[Any, int] = {}  # each state's position in that list
        self._costs: list[Cost] = []
        self._frontier: list[tuple[Cost, int]] = []
        self._most, self._sign = most, -1 if newest_first else 1
        for start in starts:
            self.reach(start)

    def reach(self, state: object, cost: Cost = 0) -> None:
        """Note a way to `state`, if it is the first or the cheapest so far."""
        number = self.numbers.get(state)
        if number is None and len(self.states) < self._most:
            number = self.numbers[state] = len(self.states)
            self.states.append(state)
            self._costs.append(inf)
        if number is not None and cost < self._costs[number]:
            self._costs[number] = cost
            heappush(self._frontier, (cost, self._sign * number))

    def __iter__(self) -> Iterator[tuple[Any, Cost]]:
        while self._frontier:
            cost, order = heappop(self._frontier)
            number = abs(order)
            if cost == self._costs[number]:  # or else a cheaper way has replaced this entry
                yield self.states[number], cost
