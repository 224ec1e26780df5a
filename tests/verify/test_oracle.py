import itertools

import pytest

from statesearch import (
    LimitError,
    Limits,
    OptionError,
    Space,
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
