"""The networkx backend. networkx's own tests of it run in .ci/run."""

import subprocess
import sys
from collections.abc import Iterator
from itertools import pairwise

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statesearch import Space, cross_check
from statesearch.graphs import backend, queries
from statesearch.graphs.backend_info import FUNCTIONS

pytestmark = pytest.mark.filterwarnings("ignore:Note. conversions to backend graphs")
OURS = {"backend": "statesearch"}


@pytest.fixture
def preferred():
    """Prefers statesearch, and lists the graphs that it is handed."""
    handed = []
    before = nx.config.backend_priority.algos
    nx.config.backend_priority.algos = ["statesearch"]
    with pytest.MonkeyPatch.context() as patch:
        frozen = queries.BackendGraph.frozen
        patch.setattr(
            queries.BackendGraph,
            "frozen",
            lambda self, weight: handed.append(self.graph) or frozen(self, weight),
        )
        yield handed
    nx.config.backend_priority.algos = before


def outcome(name, graph, arguments, weight, **chosen):
    """What a function returns or raises, each path checked and reduced to its ends and cost."""

    def cost(tail, head):
        edges = graph[tail][head].values() if graph.is_multigraph() else [graph[tail][head]]
        return min(edge.get(weight, 1) for edge in edges)

    def reduced(value):
        if isinstance(value, Iterator | dict):
            return {node: reduced(each) for node, each in dict(value).items()}
        if isinstance(value, tuple):
            return tuple(map(reduced, value))
        if isinstance(value, list):
            start = value[0] in arguments["sources"] if "sources" in arguments else value[0]
            return start, value[-1], sum(cost(*move) for move in pairwise(value))
        return value

    try:
        return reduced(getattr(nx, name)(graph, **arguments, **chosen))
    except (nx.NetworkXException, ValueError) as error:
        return type(error)


nodes = st.sampled_from("abcde")
weights = st.sampled_from([{}, *({"km": km} for km in (0, 1, 2.5, 4))])


@settings(max_examples=30)
@given(
    st.sampled_from([nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]),
    st.lists(st.tuples(nodes, nodes, weights), min_size=3, max_size=9),
    st.fixed_dictionaries(
        {
            "source": nodes,
            "target": nodes,
            "sources": st.sets(nodes, max_size=2),
            "cutoff": st.sampled_from([None, 1, 2.5]),
            "weight": st.sampled_from(["km", None]),
            "heuristic": st.sampled_from([None, lambda node, target: 0]),
        }
    ),
    st.sets(st.sampled_from(["source", "target"])),
)
@pytest.mark.filterwarnings("ignore:no edge has")
def test_every_function_agrees_with_networkx(kind, edges, values, left_out):
    graph = kind(edges)
    for name in FUNCTIONS:
        parameters = backend._SIGNATURES[name].parameters
        arguments = {
            key: value
            for key, value in values.items()
            if key in parameters and not (key in left_out and parameters[key].default is None)
        }
        weight = arguments.get("weight")
        ours = outcome(name, graph, arguments, weight, **OURS)
        assert ours == outcome(name, graph, arguments, weight, backend="networkx"), name


def test_astar_goes_on_without_a_heuristic_that_does_not_help():
    graph, asked = nx.path_graph(1000), []
    length = nx.astar_path_length(graph, 0, 999, lambda u, v: asked.append(v) or 0, **OURS)
    assert length == 999 and set(asked) == {999} and len(asked) < 500


@pytest.mark.parametrize(
    ("weight", "arguments"),
    [
        (1, {"weight": lambda u, v, data: 2}),
        (1, {"weight": "km", "method": "bellman-ford"}),
        (-1, {"weight": "km"}),
    ],
)
def test_what_it_cannot_do_is_left_to_networkx(preferred, weight, arguments):
    graph = nx.path_graph(1000, nx.DiGraph)
    graph[0][1]["km"] = weight
    with pytest.raises(NotImplementedError):
        nx.shortest_path_length(graph, 0, 2, **arguments, **OURS)
    assert nx.shortest_path(graph, 0, 2, **arguments) == [0, 1, 2]


def test_a_priority_leaves_small_graphs_and_views_alone(preferred):
    small, large = nx.path_graph(10), nx.path_graph(1000)
    for graph in (small, large, nx.subgraph_view(large)):
        assert nx.dijkstra_path(graph, 0, 2) == [0, 1, 2]
    assert preferred == [large]


def test_the_copy_is_cached_until_the_graph_changes(monkeypatch):
    graph, copied = nx.path_graph(5), []
    view = nx.subgraph_view(graph)
    real = queries.FrozenGraph
    monkeypatch.setattr(queries, "FrozenGraph", lambda *given: copied.append(1) or real(*given))
    assert [nx.dijkstra_path_length(graph, 0, end, **OURS) for end in (3, 4)] == [3, 4]
    assert len(copied) == 1
    assert nx.dijkstra_path_length(view, 0, 4, **OURS) == 4
    graph.add_edge(0, 4, weight=2.5)
    for changed in (graph, view):
        assert nx.dijkstra_path_length(changed, 0, 4, **OURS) == 2.5
        assert nx.shortest_path_length(changed, 0, 4, **OURS) == 1


def test_the_oracle_never_checks_us_against_ourselves(preferred, monkeypatch):
    monkeypatch.setattr(backend, "FEWEST_NODES", 0)
    space = Space([0], lambda n: [((n + 1) % 9, 1)], lambda n: n == 8, lambda n: 8 - n)
    assert cross_check(space).ok
    assert preferred == []
    assert nx.multi_source_dijkstra_path_length(nx.path_graph(2), {0}) == {0: 0, 1: 1}
    assert preferred


def test_importing_networkx_loads_only_the_list_of_functions():
    script = "import networkx, sys; print(*sorted(m for m in sys.modules if 'statesearch' in m))"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    modules = ["graphs", "graphs.backend_info", "processes"]
    assert loaded == ["statesearch", *(f"statesearch.{module}" for module in modules)]
