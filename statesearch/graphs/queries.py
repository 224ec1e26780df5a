"""The three queries behind networkx's functions: one path, all lengths, and all paths."""

from __future__ import annotations

from collections.abc import Collection, Hashable
from math import inf
from typing import Any

import networkx as nx

from statesearch.errors import SpaceError, brief
from statesearch.graphs.arguments import DEFAULT_WEIGHT, Heuristic
from statesearch.graphs.frozen import FrozenGraph
from statesearch.limits import Limits
from statesearch.questions import distances
from statesearch.result import Result
from statesearch.search.solve import Search, solve
from statesearch.space import Cost

# A* calls the user's heuristic in Python for so many nodes, and for this share of the graph. After
# that, compiled Dijkstra is faster even if it has to visit every node.
GUIDED_NODES, GUIDED_SHARE = 200, 1 / 500


def is_view(graph: Any) -> bool:
    """networkx does not clear the cache of a view when the graph under it changes."""
    return hasattr(graph, "_graph")


class BackendGraph:
    """What networkx caches. It may hand it back for any weight, so each is copied on first use."""

    __networkx_backend__ = "statesearch"

    def __init__(self, graph: Any) -> None:
        self.graph = graph
        self._copies: dict[Hashable, FrozenGraph | str] = {}  # a str says why there is none

    def frozen(self, weight: Hashable) -> FrozenGraph:
        """Raises NotImplementedError, on which networkx falls back, for weights we cannot take."""
        copy = self._copies.get(weight) or self._copy(weight)
        if not is_view(self.graph):
            self._copies[weight] = copy
        if isinstance(copy, str):
            raise NotImplementedError(copy)
        return copy

    def _copy(self, weight: Hashable) -> FrozenGraph | str:
        try:
            frozen = FrozenGraph(self.graph, DEFAULT_WEIGHT if weight == "weight" else weight)
        except SpaceError as error:
            return str(error)
        return frozen.negative_edge or frozen

    def require(self, node: object, message: str = "Node {} not found in graph") -> None:
        if node not in self.graph:
            raise nx.NodeNotFound(message.format(node))


def one_path(
    graph: FrozenGraph,
    sources: Collection[Any],
    target: object,
    cutoff: Cost | None = None,
    heuristic: Heuristic | None = None,
) -> Result[Any]:
    """Raises NetworkXNoPath if there is none within the cutoff."""
    result, limits = None, None if cutoff is None else Limits(max_cost=cutoff)
    if isinstance(target, Hashable) and target in graph.numbers:
        if heuristic is not None:
            space = graph.space(sources=sources, target=target, heuristic=heuristic)
            budget = GUIDED_NODES + int(GUIDED_SHARE * len(graph.nodes))
            result = Search(space, engine="interpreted", limits=limits).advance(budget)
        result = result or solve(graph.space(sources=sources, target=target), limits=limits)
    if result and result.limit not in (None, "max_cost"):
        raise MemoryError(f"the search for {brief(target)} reached {result.limit}")
    if not result or not result.solved:
        origin = ", ".join(map(str, sources))
        raise nx.NetworkXNoPath(f"No path to {target}: it is not reachable from {origin}.")
    return result


def all_lengths(
    graph: FrozenGraph, sources: Collection[Any], cutoff: Cost | None = None
) -> dict[Any, Cost]:
    """Nearest first."""
    within = None if cutoff == inf else cutoff
    return dict(distances(graph.space(sources=sources), within=within).items())


def all_paths(
    graph: FrozenGraph, sources: Collection[Any], lengths: dict[Any, Cost]
) -> dict[Any, list[Any]]:
    """A path to each node of `lengths`. Extending a parent's is cheaper than tracing each."""
    heads, costs = graph.heads, graph.costs
    # For each node number, the best offer so far: its cost, and the path that it extends.
    offers: dict[int, tuple[Cost, list[Any]]] = {graph.numbers[node]: (0, []) for node in sources}
    paths = {}
    for node, length in lengths.items():
        number = graph.numbers[node]
        path = paths[node] = [*offers[number][1], node]
        for arc in graph.arcs(number):
            head, cost = heads[arc], length + costs[arc]
            if head not in offers or cost < offers[head][0]:
                offers[head] = cost, path
    return paths
