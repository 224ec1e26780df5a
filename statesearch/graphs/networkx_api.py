"""networkx's shortest path functions, with its signatures, its results and its exceptions."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator
from functools import partial
from math import ceil, inf
from typing import Any, TypeAlias, TypeVar

import networkx as nx

from statesearch.graphs.frozen import FrozenGraph
from statesearch.graphs.queries import BackendGraph, all_lengths, all_paths, one_path
from statesearch.result import Result
from statesearch.space import Cost

T = TypeVar("T")
Node: TypeAlias = Any
Path: TypeAlias = list[Node]
Lengths: TypeAlias = dict[Node, Cost]
Paths: TypeAlias = dict[Node, Path]


def multi_source_dijkstra(
    G: BackendGraph,
    sources: Collection[Node],
    target: Node = None,
    cutoff: Cost = None,
    weight: Hashable = "weight",
) -> tuple[Any, Any]:
    sources = _checked(G, sources)
    graph = G.frozen(weight)
    if target is None:
        lengths = all_lengths(graph, sources, cutoff)
        return lengths, all_paths(graph, sources, lengths)
    if target in sources:
        return 0, [target]
    result = one_path(graph, sources, target, cutoff)
    return result.cost, result.path


def multi_source_dijkstra_path(
    G: BackendGraph, sources: Collection[Node], cutoff: Cost = None, weight: Hashable = "weight"
) -> Any:
    return multi_source_dijkstra(G, sources, None, cutoff, weight)[1]


def multi_source_dijkstra_path_length(
    G: BackendGraph, sources: Collection[Node], cutoff: Cost = None, weight: Hashable = "weight"
) -> Lengths:
    sources = _checked(G, sources)
    return all_lengths(G.frozen(weight), sources, cutoff)


def single_source_dijkstra(
    G: BackendGraph,
    source: Node,
    target: Node = None,
    cutoff: Cost = None,
    weight: Hashable = "weight",
) -> tuple[Any, Any]:
    return multi_source_dijkstra(G, [source], target, cutoff, weight)


def single_source_dijkstra_path(
    G: BackendGraph, source: Node, cutoff: Cost = None, weight: Hashable = "weight"
) -> Any:
    return multi_source_dijkstra_path(G, [source], cutoff, weight)


def single_source_dijkstra_path_length(
    G: BackendGraph, source: Node, cutoff: Cost = None, weight: Hashable = "weight"
) -> Lengths:
    return multi_source_dijkstra_path_length(G, [source], cutoff, weight)


def dijkstra_path(G: BackendGraph, source: Node, target: Node, weight: Hashable = "weight") -> Any:
    return multi_source_dijkstra(G, [source], target, None, weight)[1]


def dijkstra_path_length(
    G: BackendGraph, source: Node, target: Node, weight: Hashable = "weight"
) -> Cost:
    G.require(source)
    return one_path(G.frozen(weight), [source], target).cost


def bidirectional_dijkstra(
    G: BackendGraph, source: Node, target: Node, weight: Hashable = "weight"
) -> tuple[Any, Any]:
    _require_ends(G, source, target)
    return multi_source_dijkstra(G, [source], target, None, weight)


def astar_path(
    G: BackendGraph,
    source: Node,
    target: Node,
    heuristic: Callable[[Node, Node], Cost] | None = None,
    weight: Hashable = "weight",
    *,
    cutoff: Cost = None,
) -> Path:
    return _astar(G, source, target, heuristic, weight, cutoff).path


def astar_path_length(
    G: BackendGraph,
    source: Node,
    target: Node,
    heuristic: Callable[[Node, Node], Cost] | None = None,
    weight: Hashable = "weight",
    *,
    cutoff: Cost = None,
) -> Cost:
    return _astar(G, source, target, heuristic, weight, cutoff).cost


def bidirectional_shortest_path(G: BackendGraph, source: Node, target: Node) -> Any:
    return bidirectional_dijkstra(G, source, target, None)[1]


def single_source_shortest_path(G: BackendGraph, source: Node, cutoff: Cost = None) -> Any:
    G.require(source, "Source {} not in G")
    return single_source_dijkstra_path(G, source, _depth(cutoff), None)


def single_source_shortest_path_length(
    G: BackendGraph, source: Node, cutoff: Cost = None
) -> Lengths:
    G.require(source, "Source {} is not in G")
    return single_source_dijkstra_path_length(G, source, _depth(cutoff), None)


def single_target_shortest_path(G: BackendGraph, target: Node, cutoff: Cost = None) -> Paths:
    G.require(target, "Target {} not in G")
    return _paths_to(G, target, _depth(cutoff), None)


def single_target_shortest_path_length(
    G: BackendGraph, target: Node, cutoff: Cost = None
) -> Lengths:
    return all_lengths(_backwards(G, target, None), [target], _depth(cutoff))


def all_pairs_dijkstra(
    G: BackendGraph, cutoff: Cost = None, weight: Hashable = "weight"
) -> Iterator[tuple[Node, Any]]:
    return _from_each_node(single_source_dijkstra, G, cutoff, weight)


def all_pairs_dijkstra_path(
    G: BackendGraph, cutoff: Cost = None, weight: Hashable = "weight"
) -> Iterator[tuple[Node, Paths]]:
    return _from_each_node(single_source_dijkstra_path, G, cutoff, weight)


def all_pairs_dijkstra_path_length(
    G: BackendGraph, cutoff: Cost = None, weight: Hashable = "weight"
) -> Iterator[tuple[Node, Lengths]]:
    return _from_each_node(single_source_dijkstra_path_length, G, cutoff, weight)


def all_pairs_shortest_path(G: BackendGraph, cutoff: Cost = None) -> Iterator[tuple[Node, Paths]]:
    return all_pairs_dijkstra_path(G, _depth(cutoff), None)


def all_pairs_shortest_path_length(
    G: BackendGraph, cutoff: Cost = None
) -> Iterator[tuple[Node, Lengths]]:
    return all_pairs_dijkstra_path_length(G, _depth(cutoff), None)


def shortest_path(
    G: BackendGraph,
    source: Node = None,
    target: Node = None,
    weight: Hashable = None,
    method: str = "dijkstra",
) -> Any:
    _check_method(method)
    if source is None and target is None:
        return all_pairs_dijkstra_path(G, None, weight)
    if source is None:
        return _paths_to(G, target, None, weight)
    if target is None:
        return single_source_dijkstra_path(G, source, None, weight)
    return bidirectional_dijkstra(G, source, target, weight)[1]


def shortest_path_length(
    G: BackendGraph,
    source: Node = None,
    target: Node = None,
    weight: Hashable = None,
    method: str = "dijkstra",
) -> Any:
    _check_method(method)
    if source is None and target is None:
        return all_pairs_dijkstra_path_length(G, None, weight)
    if source is None:
        return all_lengths(_backwards(G, target, weight), [target])
    if target is None:
        return single_source_dijkstra_path_length(G, source, None, weight)
    if weight is None:  # only then does networkx look for the target first
        _require_ends(G, source, target)
    return dijkstra_path_length(G, source, target, weight)


def has_path(G: BackendGraph, source: Node, target: Node) -> bool:
    try:
        shortest_path_length(G, source, target)
    except nx.NetworkXNoPath:
        return False
    return True


def _checked(G: BackendGraph, sources: Collection[Node]) -> list[Node]:
    if not (listed := list(sources)):
        raise ValueError("sources must not be empty")
    for source in listed:
        G.require(source)
    return listed


def _require_ends(G: BackendGraph, source: Node, target: Node) -> None:
    G.require(source, "Source {} is not in G")
    G.require(target, "Target {} is not in G")


def _check_method(method: str) -> None:
    if method not in ("dijkstra", "bellman-ford"):
        raise ValueError(f"method not supported: {method}")


def _depth(cutoff: Cost) -> Cost:
    """networkx's BFS goes on while its depth is below the cutoff."""
    return None if cutoff in (None, inf) else ceil(cutoff)


def _astar(
    G: BackendGraph, source: Node, target: Node, heuristic: Any, weight: Hashable, cutoff: Cost
) -> Result[Node]:
    def estimate(node: Node) -> Cost:
        return 0 if node == source else heuristic(node, target)  # networkx never asks of the source

    _require_ends(G, source, target)
    return one_path(G.frozen(weight), [source], target, cutoff, heuristic and estimate)


def _backwards(G: BackendGraph, target: Node, weight: Hashable) -> FrozenGraph:
    G.require(target, "Target {} is not in G")
    return G.frozen(weight).reverse() if G.graph.is_directed() else G.frozen(weight)


def _paths_to(G: BackendGraph, target: Node, cutoff: Cost, weight: Hashable) -> Paths:
    graph = _backwards(G, target, weight)
    paths = all_paths(graph, [target], all_lengths(graph, [target], cutoff))
    for path in paths.values():
        path.reverse()
    return paths


def _from_each_node(
    query: Callable[..., T], G: BackendGraph, cutoff: Cost, weight: Hashable
) -> Iterator[tuple[Node, T]]:
    nodes = G.frozen(weight).nodes  # now, while networkx can still fall back
    answer = partial(query, G, cutoff=cutoff, weight=weight)
    return ((node, answer(node)) for node in nodes)
