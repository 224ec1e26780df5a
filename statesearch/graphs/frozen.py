"""`FrozenGraph`: a graph copied into flat arrays, and the spaces over it."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from statesearch.core.numbering import KnownEdges, NumberedSpace, Numbering
from statesearch.graphs.arguments import (
    DEFAULT_WEIGHT,
    Heuristic,
    Weight,
    end_nodes,
    node_heuristic,
    refuse_absent_weight,
)
from statesearch.graphs.copying import ArcTable, copy_matrix, copy_networkx
from statesearch.space import Cost
from statesearch.stored import Stored


class FrozenGraph(Stored):
    """A networkx graph or a SciPy sparse matrix, copied once for many compiled queries.

    graph: any networkx graph; or a square sparse matrix, whose nodes are 0 to n - 1 and whose
        stored entries are its arcs. Later changes to it are not seen.
    weight: as for `from_networkx`. For a matrix, None counts arcs and nothing else applies.
    columns: further edge attributes to copy, for a space of your own.

    Raises OptionError for anything else as a graph, or a named weight that no edge has; and
    SpaceError for a weight that is no number.

    Nodes and arcs are numbered from 0, so that a space of your own compiles too:

    nodes, numbers: the node for each number, and the number for each node.
    heads, costs, columns[name]: for each arc, the node number it leads to, its weight, a column.
    negative_edge: words that name an edge of negative weight, or None if there is none.

    >>> import networkx
    >>> from statesearch import solve
    >>> solve(FrozenGraph(networkx.cycle_graph("abcde")).space("a", "d")).path
    ['a', 'e', 'd']
    """

    def __init__(
        self, graph: Any, weight: Weight = DEFAULT_WEIGHT, *, columns: Iterable[Hashable] = ()
    ) -> None:
        names: list[Hashable] = [columns] if isinstance(columns, str) else list(columns)
        if hasattr(graph, "tocsr"):
            self.numbers, table = copy_matrix(graph, weight, names)
        else:
            self.numbers, table = copy_networkx(graph, weight, names)
            refuse_absent_weight(graph, weight)
        self.nodes = tuple(self.numbers)
        self._adopt(table)

    def _adopt(self, table: ArcTable) -> None:
        """Index arcs that are sorted by their tails."""
        self._table, self.negative_edge = table, table.negative
        self.heads, self.costs, self.columns = table.heads, table.costs, table.columns
        numbers = range(len(self.nodes) + 1)
        self._first_arc = array("q", [bisect_left(table.tails, number) for number in numbers])
        self._reverse: FrozenGraph | None = None

    def arcs(self, number: int) -> range:
        """The arcs out of the node with that number. An undirected edge is an arc each way."""
        return range(self._first_arc[number], self._first_arc[number + 1])

    def reverse(self) -> FrozenGraph:
        """The graph with every arc turned round and the same node numbers. It is made once."""
        if self._reverse is None:
            reverse = object.__new__(type(self))
            reverse.nodes, reverse.numbers = self.nodes, self.numbers
            reverse._adopt(self._table.reversed())
            self._reverse = reverse
        return self._reverse

    def space(
        self,
        source: object = None,
        target: object = None,
        heuristic: Heuristic | None = None,
        *,
        sources: Iterable[Any] | None = None,
        targets: Iterable[Any] | None = None,
    ) -> GraphSpace:
        """The space of the paths between these nodes. Its states are the graph's own nodes.

        source, sources: where a path may begin; give one of the two.
        target, targets: where it may end. With neither, no node is a goal, which suits `distances`.
        heuristic: a lower bound on the remaining cost, as a function of a node or `(node, target)`.

        Raises OptionError for an end that is not a node.
        """
        starts = end_nodes(self.numbers, "source", source, sources)
        goals = end_nodes(self.numbers, "target", target, targets)
        return GraphSpace(self, starts, frozenset(goals), node_heuristic(heuristic, goals))

    def _to_data(self) -> dict[str, Any]:
        return {"nodes": self.nodes, "arcs": vars(self._table)}

    def _from_data(self, data: dict[str, Any]) -> None:
        self.nodes = data["nodes"]
        self.numbers = {node: number for number, node in enumerate(self.nodes)}
        self._adopt(ArcTable(**data["arcs"]))

    def __repr__(self) -> str:
        return f"<FrozenGraph of {len(self.nodes):,} nodes and {len(self.heads):,} arcs>"


@dataclass(frozen=True)
class GraphSpace(NumberedSpace, KnownEdges, Stored):
    """A query on a `FrozenGraph`, in the graph's own nodes."""

    graph: FrozenGraph
    sources: tuple[Any, ...]
    targets: frozenset[Any]
    heuristic: Callable[[Any], Cost] | None

    def starts(self) -> list[Any]:
        return [self.graph.nodes[self.graph.numbers[node]] for node in self.sources]

    def successors(self, node: object) -> Iterator[tuple[Any, Cost, object]]:
        yield from _labelled_edges(self.graph, node)

    def is_goal(self, node: object) -> bool:
        return node in self.targets

    def goals(self) -> list[Any]:
        return sorted(self.targets, key=self.graph.numbers.__getitem__)

    def predecessors(self, node: object) -> Iterator[tuple[Any, Cost, object]]:
        yield from _labelled_edges(self.graph.reverse(), node)

    def negative_edge(self) -> str | None:
        return self.graph.negative_edge

    def numbered(self) -> tuple[Any, Numbering]:
        graph = self.graph
        space = _NumberSpace(graph, self.sources, self.targets, self.heuristic)
        return space, Numbering(graph.nodes, graph.numbers)


def _labelled_edges(graph: FrozenGraph, node: object) -> Iterator[tuple[Any, Cost, object]]:
    for arc in graph.arcs(graph.numbers[node]):
        yield graph.nodes[graph.heads[arc]], graph.costs[arc], graph._table.labels.get(arc)


class _NumberSpace:
    """The same query in node numbers."""

    def __init__(
        self,
        graph: FrozenGraph,
        sources: Sequence[Any],
        targets: frozenset[Any],
        heuristic: Callable[[Any], Any] | None,
    ) -> None:
        numbers: Mapping[Any, int] = graph.numbers
        self.graph = graph
        self.sources = [numbers[node] for node in sources]
        self.targets = array("q", sorted(numbers[node] for node in targets))
        self.lowest = self.targets[0] if targets else 0
        self.highest = self.targets[-1] if targets else -1
        self.of_node: Any = heuristic
        self.heuristic = None if heuristic is None else self._estimate

    def starts(self) -> list[int]:
        return self.sources

    def successors(self, number: int) -> Iterator[tuple[int, Cost]]:
        graph = self.graph
        for arc in graph.arcs(number):
            yield graph.heads[arc], graph.costs[arc]

    def is_goal(self, number: int) -> bool:
        if not self.lowest <= number <= self.highest:  # with one target, no other test is needed
            return False
        return self.targets[bisect_left(self.targets, number)] == number

    def goals(self) -> list[int]:
        return list(self.targets)

    def predecessors(self, number: int) -> Iterator[tuple[int, Cost]]:
        graph = self.graph.reverse()
        for arc in graph.arcs(number):
            yield graph.heads[arc], graph.costs[arc]

    def _estimate(self, number: int) -> Cost:
        return self.of_node(self.graph.nodes[number])
