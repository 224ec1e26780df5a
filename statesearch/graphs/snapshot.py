"""The backend's copy of a graph: its compiled searches, and the test that it is still true."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from contextvars import Context
from itertools import accumulate, chain, pairwise, repeat
from math import inf
from types import NoneType
from typing import Any, TypeAlias

import networkx as nx

from statesearch.core.visits import ABSENT
from statesearch.errors import LimitError, SpaceError
from statesearch.graphs.copying import LARGEST_EXACT_FLOAT
from statesearch.graphs.frozen import FrozenGraph
from statesearch.graphs.live import view_of
from statesearch.graphs.query import Query
from statesearch.limits import Limits
from statesearch.questions import distances
from statesearch.questions.reach import Distances
from statesearch.result import Result
from statesearch.search.solve import solve
from statesearch.space import Cost

Found: TypeAlias = Result[Any] | Distances[Any]


class Snapshot:
    """Raises SpaceError for weights with which networkx might answer in another way."""

    def __init__(self, graph: Any, query: Query) -> None:
        self._rows, self._weight = query.rows, query.weight
        self._is_multigraph = graph.is_multigraph()
        rows = _distinct(query.rows.values())
        edges = _values(rows) if query.is_weighted else []
        self._structure = [query.rows, *rows, *(edges if self._is_multigraph else [])]
        self._edges = _values(edges) if self._is_multigraph else edges
        if set(map(type, chain(self._structure, self._edges))) != {dict}:
            raise SpaceError("the graph is not made of plain dicts")
        self._size, self._weights = self._read()
        kinds = set(map(type, self._weights)) - (set() if self._is_multigraph else {NoneType})
        if not all(issubclass(kind, int | float) for kind in kinds):
            raise SpaceError("the weights are not all ints and floats")
        finite = [weight for weight in self._weights if weight not in (None, inf)]
        self._has_infinite_weight = inf in self._weights
        are_small = all(0 <= weight < LARGEST_EXACT_FLOAT for weight in finite)
        if not are_small or sum(finite) >= LARGEST_EXACT_FLOAT:
            raise SpaceError("a weight is negative, or too large for exact sums")
        arcs = view_of(nx.DiGraph(), _node=query.rows, _adj=query.rows)
        self._frozen = FrozenGraph(arcs, self._cost if query.is_weighted else None)

    def _read(self) -> tuple[int, list[Any]]:
        """The size shows a bulk edit that is under way or has failed: neither clears the cache."""
        weights = map(dict.get, self._edges, repeat(self._weight), repeat(1))
        return sum(map(len, self._structure)), list(weights)

    def _cost(self, tail: object, head: object, data: dict[Any, Any]) -> Cost:
        if self._is_multigraph:
            return min(attributes.get(self._weight, 1) for attributes in data.values())
        return data.get(self._weight, 1)

    def search(self, query: Query) -> Found:
        """Raises StateSearchError if it cannot, as where a node is newer than the copy."""
        space = self._frozen.space(sources=query.sources, target=query.target)
        run = Context().run  # the limits of a command are not for a plugin's calls of networkx
        if query.target is None:
            return run(distances, space, engine="compiled", within=query.cutoff)
        algorithm = "dijkstra" if query.is_weighted else "bfs"
        result = run(solve, space, algorithm, "compiled", Limits(max_cost=query.cutoff))
        if result.limit not in (None, "max_cost"):
            raise LimitError(f"the search reached {result.limit}", result.lower_bound)
        return result

    def nodes_in(self, found: Found) -> int:
        return len(found if isinstance(found, Distances) else found.path or ())

    def compare(self, query: Query) -> list[Any]:
        """The live weights. Raises SpaceError unless the graph is as it was copied."""
        size, weights = self._read()
        with suppress(ValueError):  # from a weight that has become a NumPy array
            if query.rows is self._rows and size == self._size and weights == self._weights:
                return weights
        raise SpaceError("the graph has changed")

    def agrees_with_networkx(self, query: Query, found: Found) -> bool:
        if isinstance(found, Distances) or not found.solved:
            # The copy omits an edge of infinite weight, but networkx may use it.
            return not self._has_infinite_weight
        if query.heuristic is None:
            return True
        # A* finds a shortest path if its heuristic is admissible along any one of them.
        costs = self._costs_along(found.path)
        to_go = accumulate(reversed(costs), initial=0)
        estimates = map(query.heuristic, reversed(found.path[1:]), repeat(query.target))
        return all(0 <= estimate <= rest for estimate, rest in zip(estimates, to_go, strict=False))

    def answer(self, query: Query, found: Found, weights: list[Any]) -> Any:
        """What networkx's function returns, or None if there is no path.

        A length whose type is in doubt is summed from the live weights, since 1 equals 1.0.
        """
        wants_paths = not query.name.endswith("length")
        wants_lengths = not query.name.endswith("path")
        if isinstance(found, Distances):
            lengths: Any = self._lengths(query, found, weights) if wants_lengths else None
            paths: Any = _paths(query, found) if wants_paths else None
        elif found.solved:
            paths, lengths = found.path, found.cost
            if wants_lengths and not (lengths % 1 and type(weights[0]) is float):
                *_, lengths = accumulate(self._costs_along(paths), initial=0)
        else:
            return None
        if wants_paths and wants_lengths:
            return lengths, paths
        return paths if wants_paths else lengths

    def _costs_along(self, path: list[Any]) -> list[Cost]:
        return [self._cost(tail, head, self._rows[tail][head]) for tail, head in pairwise(path)]

    def _lengths(self, query: Query, table: Distances[Any], weights: list[Any]) -> dict[Any, Cost]:
        lengths: dict[Any, Cost] = dict(table.items())
        lengths.update(dict.fromkeys(query.sources, 0))
        if set(map(type, weights)) <= {NoneType, *map(type, self._frozen.costs[:1])}:
            return lengths
        for tail, head in _tree(table):
            lengths[head] = lengths[tail] + self._cost(tail, head, self._rows[tail][head])
        return lengths


def _paths(query: Query, table: Distances[Any]) -> dict[Any, list[Any]]:
    paths = {source: [source] for source in query.sources}
    for tail, head in _tree(table):
        paths[head] = [*paths[tail], head]
    return paths


def _tree(table: Distances[Any]) -> Iterable[tuple[Any, Any]]:
    """The last arc of the path to each node that is no source, nearest first."""
    nodes = list(table)
    parents = zip(map(table._table.parent, range(len(nodes))), nodes, strict=True)
    return ((nodes[parent], node) for parent, node in parents if parent not in (None, ABSENT))


def _values(dicts: list[Any]) -> list[Any]:
    return _distinct(chain.from_iterable(each.values() for each in dicts))


def _distinct(objects: Iterable[Any]) -> list[Any]:
    """In the order of their addresses, in which they are read almost twice as fast."""
    return sorted({id(each): each for each in objects}.values(), key=id)
