"""The loopless paths of a visited graph, cheapest first, by Yen's method as Lawler arranged it.

The paths that are still to come are split into branches, each of which follows a known path for a
while and then leaves it. A branch is searched only once its lower bound is the lowest of all.

Paths are built from the goal backwards, because the search has left the cost from the starts to
every state. A move is priced at its *detour*, which is what it adds to that cost. Along a cheapest
way the detours are exactly 0, floats or not, so the search of a branch follows it straight.
"""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, repeat
from math import inf
from typing import NamedTuple

from statesearch.core.budget import Budget
from statesearch.questions.visited import VisitedGraph
from statesearch.space import Cost

# Two nodes that are no states: the first leads to every start, and every goal to the second.
ROOT, END = -2, -1


class _Route:
    """A path back from END, with the sum of the detours up to each node, and the place of each."""

    def __init__(self, nodes: list[int], totals: list[Cost]) -> None:
        self.nodes, self.totals = nodes, totals
        self.places = dict(zip(nodes, count()))


class _Branch(NamedTuple):
    """The paths that follow `route` up to `place`, and then move to none of `taken`."""

    route: _Route
    place: int
    taken: tuple[int, ...]


class RankedPaths:
    """Gives the positions of the states along each path that costs `radius` or less."""

    def __init__(self, graph: VisitedGraph, radius: Cost, budget: Budget) -> None:
        self._graph, self._radius, self._budget = graph, radius, budget
        self._starts = set(graph.starts)
        # Each branch by its lower bound, with its cheapest path once that is known.
        self._queue: list[tuple[Cost, bool, int, _Branch, _Route | None]] = []
        self._newest_first = count(0, -1)

    def __iter__(self) -> Iterator[list[int]]:
        self._add(_Branch(_Route([END], [0]), 0, ()))
        while self._queue:
            *_, branch, route = heappop(self._queue)
            if route:
                yield route.nodes[-2:0:-1]
                taken = branch.taken
                for place in range(branch.place, len(route.nodes) - 1):
                    self._add(_Branch(route, place, (*taken, route.nodes[place + 1])))
                    taken = ()
            elif route := self._cheapest(branch):
                self._push(route.totals[-1], branch, route)

    def _add(self, branch: _Branch) -> None:
        route, place, _ = branch
        if moves := self._moves(branch, route.nodes[place], route.totals[place]):
            self._push(min(moves)[0], branch, None)

    def _push(self, bound: Cost, branch: _Branch, route: _Route | None) -> None:
        heappush(self._queue, (bound, route is None, next(self._newest_first), branch, route))

    def _cheapest(self, branch: _Branch) -> _Route | None:
        """Dijkstra's algorithm. Of equal nodes it takes the first visited, to head for a start."""
        route, place, _ = branch
        first = route.nodes[place]
        totals, parents = {first: route.totals[place]}, {}
        frontier = [(totals[first], first)]
        while frontier and frontier[0][1] != ROOT:
            total, node = heappop(frontier)
            for further, source in (
                self._moves(branch, node, total) if total == totals[node] else ()
            ):
                if further < totals.get(source, inf):
                    totals[source], parents[source] = further, node
                    heappush(frontier, (further, source))
        if not frontier:
            return None
        tail = [ROOT]
        while tail[-1] != first:
            tail.append(parents[tail[-1]])
        tail.reverse()
        return _Route(route.nodes[:place] + tail, route.totals[:place] + [totals[x] for x in tail])

    def _moves(self, branch: _Branch, node: int, total: Cost) -> list[tuple[Cost, int]]:
        """The nodes to which the branch may go back from `node`, each after its new total."""
        self._budget.check()
        graph, costs, (route, place, taken) = self._graph, self._graph.costs, branch
        taken = taken if node == route.nodes[place] else ()
        is_start = node in self._starts and ROOT not in taken
        moves = [(total, ROOT)] if is_start else []
        here = 0 if node == END else costs[node]
        edges = zip(graph.goals, repeat(0)) if node == END else graph.incoming.edges(node)
        for source, step in edges:
            if source not in taken and route.places.get(source, inf) > place:
                # A detour is negative where A* was about to reopen a state, beyond the radius.
                detour = costs[source] + step - here
                if 0 <= detour < inf and total + detour <= self._radius:
                    moves.append((total + detour, source))
        return moves
