"""The shortest path in a graph file.

Give `--set source=NODE --set target=NODE`. The file may be an edge list, CSV, an adjacency list or
matrix, DIMACS, GraphML, GML, Pajek, Matrix Market, TNTP, JSON or Python. An edge is one-way
unless the file or `--set directed=false` says otherwise.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from statesearch import Edge, Example, Option, Problem, Source, hookimpl
from statesearch_plugins._graph.arcs import Arcs
from statesearch_plugins._graph.formats.detection import FORMATS, read_arcs
from statesearch_plugins._graph.node_names import find_node

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


class ArcChains:
    """The arcs at each node, as linked lists in flat arrays. `near` is their end at that node."""

    def __init__(self, nodes: int, near: Sequence[int], far: Sequence[int], costs: Sequence[float]):
        self.far, self.costs = far, costs
        self.first = first = array("i", [-1]) * nodes
        self.following = following = array("i", [-1]) * len(near)
        for arc, node in enumerate(near):
            following[arc] = first[node]
            first[node] = arc

    def edges(self, node: int) -> Iterator[Edge[int]]:
        arc = self.first[node]
        while arc >= 0:
            yield self.far[arc], self.costs[arc]
            arc = self.following[arc]


def packed(costs: list[float]) -> Sequence[float]:
    """The costs as an array, which compiled code reads in place, unless that would round one."""
    if max(costs, default=0) > 2**53:
        return tuple(costs)
    return array("d" if float in map(type, costs) else "q", costs)


class Network:
    """Nodes are numbers, so that the search compiles; `names` has what the file calls them."""

    def __init__(self, arcs: Arcs) -> None:
        self.names, self.tails = arcs.names, arcs.tails
        self.forward = ArcChains(len(arcs.names), arcs.tails, arcs.heads, packed(arcs.costs))

    @cached_property
    def backward(self) -> ArcChains:
        return ArcChains(len(self.names), self.forward.far, self.tails, self.forward.costs)


@dataclass(frozen=True)
class GraphQuery:
    """The paths from one node to another."""

    graph: Network
    source: int
    target: int
    read_as: str = ""

    def starts(self) -> list[int]:
        return [self.source]

    def successors(self, node: int) -> Iterator[Edge[int]]:
        yield from self.graph.forward.edges(node)

    def is_goal(self, node: int) -> bool:
        return node == self.target

    def goals(self) -> list[int]:
        return [self.target]

    def predecessors(self, node: int) -> Iterator[Edge[int]]:
        yield from self.graph.backward.edges(node)

    def describe(self, node: int) -> str | int:
        return self.graph.names[node]


Graph, Links, Trip = Network, ArcChains, GraphQuery  # their names in older pickles


def parse(source: Source) -> Iterator[GraphQuery]:
    arcs = read_arcs(source)
    directed = source.options.get("directed")
    if directed and arcs.undirected:
        raise source.error("--set directed=true cannot apply: the file says that it is undirected")
    if directed is False and not arcs.undirected:
        arcs = arcs.both_ways()
    direction = "two-way" if directed is False or arcs.undirected else arcs.direction
    cost = "1 for each edge" if source.options.get("weight") == "none" else arcs.cost
    size = f"{len(arcs.names) - arcs.lowest} nodes, {len(arcs.tails)} arcs"
    read_as = f"{arcs.format}: {size}; direction: {direction}; cost: {cost}"
    ends, by_label = query_ends(source, arcs)
    arcs, ends = arcs.usable_from(set(ends[::2])).compacted(ends)
    if by_label:  # the path is printed in the terms of the question
        labels = dict(reversed(arcs.labels))
        arcs.names = [labels.get(node, name) for node, name in enumerate(arcs.names)]
    graph = Network(arcs)
    for start, end in zip(ends[::2], ends[1::2], strict=True):
        yield GraphQuery(graph, start, end, read_as)


def query_ends(source: Source, arcs: Arcs) -> tuple[list[int], bool]:
    """The source and the target of each case in turn, and whether one was given by its label."""
    given = [end for end in ("source", "target") if source.options.get(end) is not None]
    pairs = [end for query in arcs.queries for end in query if end is not None]
    if arcs.queries and not given and len(pairs) == 2 * len(arcs.queries):
        return pairs, False
    if given == ["target"] and len(pairs) == len(arcs.queries) > 0:  # the file lists only sources
        target, _ = find_node(source, arcs, "target")
        return [end for start in pairs for end in (start, target)], False
    found = [find_node(source, arcs, end) for end in ("source", "target")]
    return [node for node, _ in found], any(by_label for _, by_label in found)


def inputs() -> SearchStrategy[str]:
    from hypothesis import strategies as st

    @st.composite
    def texts(draw: st.DrawFn) -> str:
        nodes = draw(st.integers(1, 8))
        node = st.integers(1, nodes)
        arcs = draw(st.lists(st.tuples(node, node, st.integers(0, 9)), max_size=24))
        lines = "".join(f"a {tail} {head} {cost}\n" for tail, head, cost in arcs)
        return f"p sp {nodes} {len(arcs)}\n{lines}q {draw(node)} {draw(node)}\n"

    return texts()


OPTIONS = {
    "source": Option(str, None, "the node where the path begins"),
    "target": Option(str, None, "the node where it ends"),
    "directed": Option(bool, None, "false makes every edge two-way"),
    "direction": Option(str, None, "the column of directions; or VALUE:WAY,...; or none"),
    "weight": Option(str, None, "the column or attribute of the costs; none counts edges"),
    "format": Option(str, None, "the file's format, if it is not plain", choices=FORMATS),
    "ends": Option(str, None, "the two columns of a table that hold the nodes: COLUMN,COLUMN"),
    "header": Option(bool, None, "whether a table's first line is titles or counts, not an edge"),
    "comments": Option(bool, None, "whether a line such as `#a b` is a comment"),
    "decimal": Option(str, None, "the decimal mark of the costs", choices=("point", "comma")),
    "names": Option(str, None, "loose ignores case and width", choices=("exact", "loose")),
    "by": Option(str, None, "what source and target refer to", choices=("id", "label")),
    "zeros": Option(str, None, "what 0 in a matrix means", choices=("closed", "free")),
    "closed": Option(float, None, "the number that means no edge in a matrix"),
    "graph": Option(str, None, "the id of one of several graphs in a GraphML file"),
    "queries": Option(str, None, "a DIMACS file of queries, beside the graph"),
}
ROADS = "from,to,km\nAsh,Birch,2.5\nBirch,Cedar,1\nAsh,Cedar,4\n"


@hookimpl
def statesearch_problem() -> Problem:
    return Problem(
        summary="Shortest path in a graph file: edge list, CSV, DIMACS, GraphML and others",
        parse=parse,
        examples=[
            Example(ROADS, "3.5", {"source": "Ash", "target": "Cedar"}),
            Example(ROADS, "-1", {"source": "Cedar", "target": "Ash"}),
            Example(ROADS, "3.5", {"source": "Cedar", "target": "Ash", "directed": "false"}),
            Example("p sp 3 4\na 1 2 5\na 1 2 2\na 2 3 1\na 1 3 4\nq 1 3\nq 3 1\n", "3\n-1"),
        ],
        inputs=inputs,
        options=OPTIONS,
    )
