import itertools
import pickle

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statesearch import (
    LimitError,
    Limits,
    OptionError,
    Space,
    SpaceError,
    from_networkx,
    solve,
    to_networkx,
)


def test_to_networkx_ignores_hints_and_keeps_the_cheapest_parallel_edge():
    edges = {"a": [("b", 5, "slow"), ("b", 2, "fast"), ("b", 3, "fair")], "b": [("c", 1)], "c": []}
    graph = to_networkx(Space(["a"], edges.get, "b".__eq__, lambda _: 1 / 0, lambda _: 1 / 0))
    assert list(graph.edges(data=True)) == [
        ("a", "b", {"weight": 2, "label": "fast"}),
        ("b", "c", {"weight": 1}),
    ]
    assert [node for node, start in graph.nodes(data="start") if start] == ["a"]
    assert [node for node, goal in graph.nodes(data="goal") if goal] == ["b"]


def test_none_is_an_ordinary_state():
    graph = to_networkx(Space([None], lambda state: [(0, 1)], lambda state: state == 0))
    assert [getattr(node, "value", node) for node in graph] == [None, 0]


def test_the_size_limit_is_exact():
    line = Space([0], lambda n: [(n + 1, 1)] if n < 9 else [], lambda n: False)
    assert len(to_networkx(line, Limits(max_states=10))) == 10
    with pytest.raises(LimitError, match="more than 9 states"):
        to_networkx(line, Limits(max_states=9))


def test_endless_spaces_meet_a_limit(monkeypatch):
    with pytest.raises(LimitError, match="max_seconds"):
        to_networkx(Space([0], lambda n: [(n + 1, 1)], bool), Limits(max_seconds=0))
    monkeypatch.setattr("statesearch.verify.expansion.SPARE_EDGES", 100)
    with pytest.raises(LimitError, match="more than 120 edges"):
        to_networkx(Space([0], lambda n: itertools.repeat((0, 1)), bool), Limits(max_states=1))


def test_a_graph_cut_by_cost_is_refused():
    with pytest.raises(OptionError, match="no max_cost"):
        to_networkx(Space([0], lambda n: [], bool), Limits(max_cost=3))


nodes = st.integers(0, 5)


@settings(max_examples=60)
@given(
    st.sampled_from([nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]),
    st.lists(st.tuples(nodes, nodes, st.sampled_from([{}, *({"km": n} for n in range(4))]))),
    st.sampled_from(["km", None, lambda u, v, data: None if v == 3 else u + 2 * v]),
)
def test_from_networkx_agrees_with_networkx(kind, edges, weight):
    graph = kind()
    graph.add_nodes_from([0, 5])
    graph.add_edges_from(edges)
    measure = (lambda *_: 1) if weight is None else weight
    right = nx.single_source_dijkstra_path_length(graph, 0, weight=measure).get(5)
    space = from_networkx(graph, 0, 5, weight)
    for algorithm in ("auto", "bidirectional"):
        assert solve(space, algorithm, "interpreted").cost == right


def test_a_multigraph_s_key_labels_the_move_and_the_space_pickles():
    graph = nx.MultiDiGraph([("a", "b", "bus", {"weight": 5}), ("a", "b", "train", {"weight": 2})])
    space = pickle.loads(pickle.dumps(from_networkx(graph, "a", "b")))
    assert solve(space).steps == [("b", 2, "train")]


def test_from_networkx_refuses_unknown_nodes_and_bad_weights():
    graph = nx.DiGraph([(1, 2, {"weight": -1})])
    with pytest.raises(OptionError, match="the target '2' is not a node"):
        from_networkx(graph, 1, "2")
    with pytest.raises(SpaceError, match="cost -1"):
        solve(from_networkx(graph, 1, 2))
