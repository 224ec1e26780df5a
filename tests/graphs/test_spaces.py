"""`from_networkx` and `FrozenGraph` take the same arguments, so most tests run on both."""

import copyreg
import math
import pickle
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from statesearch import (
    FrozenGraph,
    OptionError,
    Search,
    Space,
    SpaceError,
    count_paths,
    cross_check,
    distances,
    from_networkx,
    optimal_dag,
    shortest_paths,
    solve,
    tradeoffs,
)
from statesearch.graphs.arguments import DEFAULT_WEIGHT

NAMES = [0, "one", (2, "b"), frozenset([3]), 4.5, int]
nodes = st.sampled_from(NAMES)
graphs = st.builds(
    lambda kind, edges: nx.compose(nx.empty_graph(NAMES[::-1], kind), kind(edges)),
    st.sampled_from([nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]),
    st.lists(st.tuples(nodes, nodes, st.sampled_from([{}, *({"weight": n} for n in range(4))]))),
)


def frozen(graph, *ends, weight=DEFAULT_WEIGHT, **arguments):
    return FrozenGraph(graph, weight).space(*ends, **arguments)


@pytest.fixture(params=[from_networkx, frozen], scope="module")
def make(request):
    return request.param


def hiding(u, v, data):
    return None if v == 4.5 else NAMES.index(u) + 2 * NAMES.index(v)


@settings(max_examples=40)
@given(graphs, st.sampled_from(["weight", None, hiding]), st.sets(nodes, min_size=1, max_size=2))
def test_agrees_with_networkx(make, graph, weight, sources):
    graph.add_edge(4.5, 4.5, weight=1)  # some edge must have a weight that is named
    measure = (lambda *_: 1) if weight is None else weight
    right = nx.multi_source_dijkstra_path_length(graph, sources, weight=measure)
    space = make(graph, weight=weight, sources=sources, targets=["one", int])
    assert dict(distances(space, engine="interpreted")) == right
    for algorithm in ("auto", "bidirectional"):
        result = solve(space, algorithm, "interpreted")
        assert result.cost == min(
            (right[end] for end in ("one", int) if end in right), default=None
        )
        assert sum(step.cost for step in result.steps) == (result.cost or 0)
        assert not result.solved or result.path[0] in sources


def test_any_nodes_compile():
    graph = nx.path_graph(NAMES)
    graph.add_edge(0, int, weight=5.5)
    roads = FrozenGraph(graph)
    result = solve(roads.space(0, int), engine="compiled")
    assert (result.cost, result.path, result.stats.engine) == (5, NAMES, "compiled")
    assert solve(roads.space(0, targets=[int, 4.5]), engine="compiled").path == NAMES[:5]
    assert Search(roads.space(int, 0), engine="compiled").advance(99).path == NAMES[::-1]
    table = distances(roads.space(0), engine="compiled")
    assert list(table.items()) == list(zip(NAMES, range(6), strict=True))


def test_every_question_answers_in_nodes(make):
    space = make(nx.cycle_graph("abcd"), "a", "c", weight=None)
    both = [list("abc"), list("adc")]
    assert sorted(result.path for result in shortest_paths(space)) == both
    assert sorted(optimal_dag(space).paths()) == both
    assert cross_check(space).ok


@pytest.mark.parametrize("heuristic", [lambda u: 6 - sum(u), lambda u, v: sum(v) - sum(u)])
def test_a_heuristic_gets_nodes_with_or_without_the_target(make, heuristic):
    result = solve(make(nx.grid_2d_graph(4, 4), (0, 0), (3, 3), weight=None, heuristic=heuristic))
    assert (result.cost, result.stats.algorithm, result.stats.expanded) == (6, "astar", 6)


def test_a_key_labels_the_move_and_a_result_pickles(make):
    graph = nx.MultiDiGraph([("a", "b", "bus", {"weight": 5}), ("a", "b", "train", {"weight": 2})])
    result = pickle.loads(pickle.dumps(solve(make(graph, "a", "b"))))
    assert result.steps == solve(result.space).steps == [("b", 2, "train")]


def test_a_view_pickled_by_the_first_release_keeps_its_target():
    kind = pickle.loads(b"cstatesearch.verify.oracle\n_GraphView\n.")

    class Released:
        def __reduce__(self):
            fields = {"graph": nx.path_graph(2), "target": 1, "weight": "weight"}
            return copyreg._reconstructor, (kind, object, None), fields

    view = pickle.loads(pickle.dumps(Released()))
    assert [view.is_goal(node) for node in (0, 1)] == [False, True]


@pytest.mark.parametrize("closed", [math.inf, None, np.inf])
@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiGraph])
def test_an_infinite_or_absent_weight_closes_the_edge(make, kind, closed):
    graph = kind()
    graph.add_weighted_edges_from([(1, 2, 2), (2, 3, 3), (1, 3, closed), (3, 4, closed)])
    assert solve(make(graph, 1, 3)).cost == 5
    assert solve(make(graph, 1, 4)).status == "unsolvable"


def test_a_named_weight_on_no_edge_is_refused(make):
    graph = nx.MultiDiGraph([(1, 2, {"travel_time": 30})])
    with pytest.raises(OptionError, match=r"'traveltime'.*did you mean 'travel_time'"):
        make(graph, 1, 2, weight="traveltime")
    with pytest.raises(OptionError, match="weight=None counts each edge as 1"):
        make(nx.path_graph(2), 0, 1, weight="weight")


def test_the_default_weight_may_be_on_no_edge():
    assert solve(from_networkx(nx.path_graph(2), 0, 1)).cost == 1
    assert solve(FrozenGraph(nx.path_graph(2)).space(0, 1)).cost == 1


def test_a_view_is_live_and_a_frozen_graph_is_not():
    graph = nx.path_graph(3)
    live, copied = from_networkx(graph, 0, 2), FrozenGraph(graph).space(0, 2)
    graph.add_edge(0, 2)
    assert (solve(live).cost, solve(copied).cost) == (1, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"source": 0, "target": "1"}, "the target '1' is not a node"),
        ({"source": [0, 1]}, "for several, write sources="),
        ({"target": 1}, "give a source"),
        ({"source": 0, "sources": [1]}, "not both"),
        ({"source": 0, "targets": 1}, r"targets must be a collection of nodes, not 1; write \[1\]"),
        ({"source": 0, "heuristic": {0: 1}}, "heuristic must be a function"),
    ],
)
def test_bad_arguments(make, arguments, message):
    with pytest.raises(OptionError, match=message):
        make(nx.path_graph(2), weight=None, **arguments)


def with_a_rebate(kind=nx.DiGraph, costs=(1, 2, -5)):
    """The search reaches t before it looks at the edge from a."""
    graph = kind()
    graph.add_weighted_edges_from(zip("ssa", "tat", costs, strict=True))
    return graph


@pytest.mark.parametrize(
    "question",
    [solve, Search, distances, optimal_dag, lambda space: next(shortest_paths(space)), tradeoffs],
)
@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiDiGraph])
def test_a_negative_weight_is_refused_even_where_the_search_would_miss_it(make, kind, question):
    space = make(with_a_rebate(kind), "s", "t")
    borrowing = Space(["t"], space.successors, dominance=lambda node: (node, 0))
    for each in (space, borrowing):
        with pytest.raises(SpaceError, match="the edge from 'a' to 't' has the cost -5"):
            question(each)


def test_a_negative_tuple_is_refused(make):
    with pytest.raises(SpaceError, match=r"'a' to 't' has the cost \(-5, 9\)"):
        solve(make(with_a_rebate(costs=[(1, 0), (2, -1), (-5, 9)]), "s", "t"))


def test_some_questions_take_a_negative_weight(make):
    space = make(with_a_rebate(), "s", "t")
    assert solve(space, "acyclic").cost == -3
    assert solve(space, maximize=True).cost == 1
    assert count_paths(space) == 2


def test_a_view_refuses_a_weight_that_has_turned_negative():
    graph = with_a_rebate(costs=(1, 2, None))
    space = from_networkx(graph, "s", "t")
    assert solve(space).cost == 1
    graph["a"]["t"]["weight"] = -5
    with pytest.raises(SpaceError, match="cost -5"):
        solve(space)


@pytest.mark.parametrize("weight", ["3", math.nan])
def test_a_weight_that_is_no_number_names_its_edge(weight):
    with pytest.raises(SpaceError, match="the weight of the edge from 'a' to 'b' must be a number"):
        FrozenGraph(nx.Graph([("a", "b", {"weight": weight})]))


@pytest.mark.parametrize("weight", [2**70, Fraction(1, 3), np.uint8(255)])
def test_weights_stay_exact(weight):
    graph = nx.DiGraph([(0, 1, {"weight": weight}), (1, 2)])
    assert solve(frozen(graph, 0, 2)).cost == Fraction(str(weight)) + 1


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
def test_a_sparse_matrix(kind):
    matrix = kind(([2.5, 0, 9, np.inf], ([1, 0, 0, 2], [2, 1, 2, 3])), shape=(4, 4))
    roads, hops = FrozenGraph(matrix), FrozenGraph(matrix, weight=None)
    matrix.data[:] = 1
    assert dict(distances(roads.space(np.int64(0)))) == {0: 0, 1: 0, 2: 2.5}
    assert solve(hops.space(0, 2)).path == [0, 2]


@pytest.mark.parametrize("graph", [sparse.csr_array((2, 3)), np.eye(2), {0: [1]}])
def test_what_is_no_graph_is_refused(graph):
    with pytest.raises(OptionError, match=r"must be (square|a networkx graph)"):
        FrozenGraph(graph)


def test_columns_follow_their_arcs_when_reversed():
    graph = nx.DiGraph([("a", "c", {"toll": 7}), ("b", "a", {"toll": 8})])
    back = FrozenGraph(graph, columns=["toll"]).reverse()
    (arc,) = back.arcs(back.numbers["a"])
    assert (back.nodes[back.heads[arc]], back.columns["toll"][arc]) == ("b", 8)
    with pytest.raises(SpaceError, match="the 'tol' of the edge from 'a' to 'c' must be a number"):
        FrozenGraph(graph, columns=["tol"])
