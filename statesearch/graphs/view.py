"""`from_networkx`: a space that reads a networkx graph as the search goes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from math import inf
from typing import TYPE_CHECKING, Any

from statesearch.core.numbering import KnownEdges
from statesearch.errors import brief
from statesearch.graphs.arguments import (
    DEFAULT_WEIGHT,
    Heuristic,
    Weight,
    end_nodes,
    is_negative,
    node_heuristic,
    open_edges,
    refuse_absent_weight,
)
from statesearch.space import Cost, Space
from statesearch.stored import Stored

if TYPE_CHECKING:
    import networkx as nx


def from_networkx(
    graph: nx.Graph[Any],
    source: object = None,
    target: object = None,
    weight: Weight = DEFAULT_WEIGHT,
    heuristic: Heuristic | None = None,
    *,
    sources: Iterable[Any] | None = None,
    targets: Iterable[Any] | None = None,
) -> Space[Any]:
    """The space of the paths in any networkx graph, as a live view: the graph is not copied.

    The search is interpreted, after a look at every edge for a negative weight attribute. For many
    queries or a large graph, use `FrozenGraph`.

    graph: directed or not, with parallel edges or without. A move's label is the edge's `label`,
        or else its key in a multigraph.
    source, sources: where a path may begin; give one of the two.
    target, targets: where it may end. With neither, no node is a goal, which suits `distances`.
    weight: as in networkx, an edge attribute (1 where it is missing), None for 1 everywhere, or a
        function of `(u, v, data)`. An edge whose weight is None or infinite is closed.
    heuristic: a lower bound on the remaining cost, as a function of a node or of `(node, target)`.

    Raises OptionError for an end that is not a node, or a named weight that no edge has.
    """
    starts = end_nodes(graph, "source", source, sources)
    goals = end_nodes(graph, "target", target, targets)
    refuse_absent_weight(graph, weight)
    view = GraphView(graph, frozenset(goals), "weight" if weight is DEFAULT_WEIGHT else weight)
    estimate = node_heuristic(heuristic, goals)
    return Space(
        starts, view.successors, view.is_goal, estimate, goals=goals, predecessors=view.predecessors
    )


@dataclass(frozen=True)
class GraphView(KnownEdges, Stored):
    graph: Any
    targets: frozenset[Any]
    weight: Weight

    def is_goal(self, node: object) -> bool:
        return node in self.targets

    def successors(self, node: object) -> Iterator[tuple[Any, Cost, object]]:
        multigraph = self.graph.is_multigraph()
        is_plain = type(weight := self.weight) is str and not multigraph
        for head, data in self.graph._adj[node].items():
            if is_plain:  # `open_edges` would take as long as the rest of the search
                if (cost := data.get(weight, 1)) is not None and cost != inf:
                    yield head, cost, data.get("label")
                continue
            for cost, label, _ in open_edges(self.weight, multigraph, node, head, data):
                yield head, cost, label

    def predecessors(self, node: object) -> Iterator[tuple[Any, Cost, object]]:
        multigraph = self.graph.is_multigraph()
        incoming = self.graph._pred if self.graph.is_directed() else self.graph._adj
        for tail, data in incoming[node].items():
            for cost, label, _ in open_edges(self.weight, multigraph, tail, node, data):
                yield tail, cost, label

    def negative_edge(self) -> str | None:
        if self.weight is None or callable(self.weight):
            return None
        # The graph may have changed since the last question, so nothing is remembered.
        with suppress(TypeError, ValueError, ArithmeticError):  # the loop below takes any weight
            edges = chain.from_iterable(each.values() for each in self.graph._adj.values())
            if self.graph.is_multigraph():
                edges = chain.from_iterable(each.values() for each in edges)
            if min([data.get(self.weight, 1) for data in edges]) >= 0:
                return None
        for tail, head, cost in self.graph.edges(data=self.weight, default=1):
            if is_negative(cost):
                return f"the edge from {brief(tail)} to {brief(head)} has the cost {brief(cost)}"
        return None
