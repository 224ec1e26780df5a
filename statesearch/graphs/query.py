"""What a call of one of networkx's searches asks for."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache
from inspect import signature
from math import inf
from typing import Any

_signature = cache(signature)


@dataclass(frozen=True)
class Query:
    """name: networkx's function.

    rows: the graph's dict of each node's neighbours.
    target: None if every node is asked for.
    """

    name: str
    rows: dict[Any, dict[Any, Any]]
    sources: list[Any]
    target: Any
    cutoff: float | None
    weight: Hashable
    heuristic: Callable[[Any, Any], Any] | None

    @property
    def is_weighted(self) -> bool:
        return self.name != "bidirectional_shortest_path"

    @property
    def kind(self) -> object:
        """Queries of one kind run the same compiled code."""
        return self.is_weighted, self.target is None

    @property
    def is_plain_dijkstra(self) -> bool:
        """Whether networkx would visit the very nodes that the compiled search does."""
        return not (self.heuristic or self.name.startswith("bidirectional"))


def read_query(function: Any, graph: Any, args: Any, kwargs: Any) -> Query | None:
    """The query behind a call, or None if only networkx can answer it."""
    bound = _signature(function).bind(graph, *args, **kwargs)
    bound.apply_defaults()
    name, given = function.__name__, bound.arguments
    target, cutoff, weight = map(given.get, ("target", "cutoff", "weight"))
    is_pair = target is not None or name == "dijkstra_path_length"
    if callable(weight) or (is_pair and target not in graph):
        return None
    if cutoff is not None and not (isinstance(cutoff, int | float) and cutoff >= 0):
        return None
    if cutoff == inf or (cutoff == 0 and name.startswith("astar")):  # as networkx's A* has it
        cutoff = None
    sources = list(given["sources"]) if "sources" in given else [given["source"]]
    return Query(name, graph._adj, sources, target, cutoff, weight, given.get("heuristic"))
