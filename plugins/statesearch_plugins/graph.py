"""The shortest path in a graph that is written out: DIMACS, an edge list, CSV or GraphML.

Give `--set source=NODE --set target=NODE`. Each line is a one-way arc unless `--set
directed=false`; GraphML says for itself. `--set weight=NAME` picks the column of the costs.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from statesearch import Edge, Example, Problem, Source, hookimpl
from statesearch_plugins._graph.arcs import Arcs
from statesearch_plugins._graph.formats import read_arcs

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


class Links:
    """The arcs at each node, as chains through flat arrays: no object for each arc."""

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


class Graph:
    """Nodes are numbers, so that the search compiles; `names` has what the file calls them."""

    def __init__(self, arcs: Arcs) -> None:
        self.names, self.tails = arcs.names, arcs.tails
        self.forward = Links(len(arcs.names), arcs.tails, arcs.heads, arcs.costs)

    @cached_property
    def backward(self) -> Links:
        return Links(len(self.names), self.forward.far, self.tails, self.forward.costs)


@dataclass(frozen=True)
class Trip:
    graph: Graph
    source: int
    target: int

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


def parse(source: Source) -> Iterator[Trip]:
    arcs = read_arcs(source)
    directed = source.options.get("directed", str(arcs.directed)).lower()
    if directed not in ("true", "false"):
        raise source.error(f"--set directed must be true or false, not {directed!r}")
    if directed == "true" and not arcs.directed:
        raise source.error("--set directed=true cannot apply: the file says that it is undirected")
    queries = arcs.queries
    if not queries or "source" in source.options or "target" in source.options:
        queries = [(option(source, arcs, "source"), option(source, arcs, "target"))]
    arcs = replace(arcs, queries=queries).compacted()
    graph = Graph(arcs if directed == "true" else arcs.both_ways())
    for query in arcs.queries:
        yield Trip(graph, *query)


def option(source: Source, arcs: Arcs, end: str) -> int:
    name = source.options.get(end)
    if name is None:
        raise source.error(f"which node is the {end}? Give --set source=NODE --set target=NODE")
    node = arcs.find(name)
    if node is None:
        raise source.error(f"the {end} {name!r} is not a node of this graph")
    return node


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


ROADS = "from,to,km\nAsh,Birch,2.5\nBirch,Cedar,1\nAsh,Cedar,4\n"


@hookimpl
def statesearch_problem() -> Problem:
    return Problem(
        summary="Shortest path in a DIMACS, edge list, CSV or GraphML file",
        parse=parse,
        examples=[
            Example(ROADS, "3.5", {"source": "Ash", "target": "Cedar"}),
            Example(ROADS, "-1", {"source": "Cedar", "target": "Ash"}),
            Example(ROADS, "3.5", {"source": "Cedar", "target": "Ash", "directed": "false"}),
            Example("p sp 3 4\na 1 2 5\na 1 2 2\na 2 3 1\na 1 3 4\nq 1 3\nq 3 1\n", "3\n-1"),
        ],
        inputs=inputs,
    )
