"""The networkx backend. networkx's own tests of it run in .ci/run."""

import copy
import inspect
import pickle
import random
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from math import inf, nan, nextafter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statesearch import Space, cross_check
from statesearch.graphs import backend, live
from statesearch.graphs.backend_info import FUNCTIONS, SEARCHES
from statesearch.graphs.snapshot import Snapshot
from statesearch.search.scope import current_scope

pytestmark = pytest.mark.filterwarnings("error")
THOROUGH = pytest.mark.thorough
OURS = {"backend": "statesearch"}
KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]


@pytest.fixture(autouse=True)
def seen(monkeypatch):
    """Counts the copies, the searches on them, and the answers from them by function."""
    seen = Counter()
    init, search, answer = Snapshot.__init__, Snapshot.search, Snapshot.answer

    def answered(self, query, found, weights):
        assert found.stats.engine == "compiled"
        seen.update(["answers", query.name])
        return answer(self, query, found, weights)

    monkeypatch.setattr(Snapshot, "__init__", lambda *a: seen.update(["copies"]) or init(*a))
    monkeypatch.setattr(Snapshot, "search", lambda *a: seen.update(["searches"]) or search(*a))
    monkeypatch.setattr(Snapshot, "answer", answered)
    return seen


@pytest.fixture
def at_once(monkeypatch):
    """Every search moves to the copy, however small the graph is."""
    monkeypatch.setattr(live.LiveSearch, "copies_at_once", True)


@pytest.fixture
def preferred(monkeypatch):
    """A priority, in a process that has compiled, on a clock that only the live search moves."""
    monkeypatch.setattr(nx.config.backend_priority, "algos", ["statesearch"])
    expanded, read = [], live._CountedRows.__getitem__
    monkeypatch.setattr(live._CountedRows, "__getitem__", lambda *a: expanded.append(1) or read(*a))
    monkeypatch.setattr(live, "thread_time", lambda: len(expanded) * 1e-5)
    monkeypatch.setattr(live, "_compile_debts", defaultdict(float))
    monkeypatch.setattr(backend, "QUICK_CALLS", inf)


def outcome(name, graph, arguments, **chosen):
    """What a function returns or raises, as text, which tells 1 from 1.0 and shows the order."""
    try:
        value = getattr(nx, name)(graph, **arguments, **chosen)
        value = list(value) if isinstance(value, Iterator) else value
    except Exception as error:
        return repr(error)
    is_pair = arguments.get("source") is not None and arguments.get("target") is not None
    may_differ = name.startswith("bidirectional") or name == "shortest_path"
    if (is_pair and may_differ) or arguments.get("heuristic"):  # only among equal paths
        if name.endswith("length"):
            return value
        length, path = value if isinstance(value, tuple) else (None, value)
        cost = nx.algorithms.shortest_paths.weighted._weight_function(
            graph, arguments.get("weight")
        )
        total = sum(cost(u, v, graph[u][v]) for u, v in pairwise(path))
        value = length if length is None else float(length), path[0], path[-1], float(total)
    return repr(value)


def assert_agrees(graph, left_out=(), **values):
    is_bad = any({-1, nan} & set(data.values()) for *_, data in graph.edges(data=True))
    for name in sorted(FUNCTIONS):
        if is_bad and name.startswith("astar"):
            continue  # networkx's own may go round a cycle for ever
        parameters = inspect.signature(getattr(nx, name).orig_func).parameters
        arguments = {
            key: value
            for key, value in values.items()
            if key in parameters and not (key in left_out and parameters[key].default is None)
        }
        ours = outcome(name, graph, arguments, **OURS)
        assert ours == outcome(name, graph, arguments, backend="networkx"), name


def grid(side, kind=nx.Graph):
    graph, draw = nx.grid_2d_graph(side, side, create_using=kind), random.Random(1)
    for *_, attributes in graph.edges(data=True):
        attributes["weight"] = draw.randrange(1, 4)
    return nx.convert_node_labels_to_integers(graph)


def assert_agrees_across(graph):
    assert_agrees(graph, ["target"], source=0, target=8, sources=[1, 0], weight="weight")


nodes = st.sampled_from("abcde")
USUAL = [0, 1, 2, 1.0, 2.5]


@pytest.mark.parametrize(
    "weights",
    [
        pytest.param(USUAL, id="both"),
        pytest.param([1, 2], id="ints", marks=THOROUGH),
        pytest.param([0.5, 1.0], id="floats", marks=THOROUGH),
        pytest.param([*USUAL, None, inf, True, np.float64(2)], id="closed", marks=THOROUGH),
        pytest.param([*USUAL, -1, nan, "3"], id="bad", marks=THOROUGH),
    ],
)
def test_every_function_agrees_with_networkx(at_once, seen, weights):
    attributes = st.sampled_from([{"km": km} for km in weights] + [{}] * (1 in weights[:2]))

    @settings(max_examples=25)
    @given(
        st.sampled_from(KINDS),
        st.lists(st.tuples(nodes, nodes, attributes), min_size=5, max_size=9),
        st.fixed_dictionaries(
            {
                "source": nodes,
                "target": nodes,
                "sources": st.lists(nodes, max_size=3),
                "cutoff": st.sampled_from([None, None, 0, 1, 2.5, inf, -1]),
                "weight": st.sampled_from(["km", "km", "absent", None]),
                "heuristic": st.sampled_from([None, lambda u, v: abs(ord(u) - ord(v))]),
            }
        ),
        st.sets(st.sampled_from(["source", "target"])),
    )
    def agrees(kind, edges, values, left_out):
        assert_agrees(kind(edges), left_out, **values)

    agrees()
    assert set(seen) >= SEARCHES


def test_ties_break_as_in_networkx(at_once, seen):
    graph = grid(12)
    assert_agrees(graph, ["target"], source=5, target=140, sources=[77, 5], weight="weight")
    assert seen["copies"] == 2 < seen["answers"]  # one with weights, and one for BFS


def test_a_cutoff_is_exact(at_once):
    graph = nx.path_graph(4)
    nx.set_edge_attributes(graph, 0.1, "weight")
    for cutoff in (0.1 + 0.1 + 0.1, nextafter(0.1 + 0.1 + 0.1, 0)):
        assert_agrees(graph, source=0, target=3, sources=[0], cutoff=cutoff, weight="weight")


def test_a_weight_that_networkx_does_not_meet_may_be_anything(at_once):
    graph = nx.path_graph(4)
    for weight in (1, np.ones(2)):
        graph[2][3]["weight"] = weight
        assert nx.dijkstra_path_length(graph, 0, 1, **OURS) == 1


def first_edge(graph):
    return graph[0][1][0] if graph.is_multigraph() else graph[0][1]


def fail_midway(method, edges):
    with pytest.raises((nx.NetworkXError, TypeError, ValueError)):
        method([*edges, ()])


EDITS = {
    **{
        f"weight {weight!r}": lambda graph, weight=weight: first_edge(graph).update(weight=weight)
        for weight in (0, 99, 0.5, inf, None, -1, nan, "1", Fraction(1, 3), 2**70)
    },
    "an equal float": lambda graph: first_edge(graph).update(
        weight=first_edge(graph)["weight"] / 1
    ),
    "attribute deleted": lambda graph: [data.clear() for *_, data in graph.edges(data=True)],
    "edge added": lambda graph: graph.add_edge(0, 8, weight=1),
    "edge moved": lambda graph: (graph.remove_edge(0, 1), graph.add_edge(0, 7)),
    "node removed": lambda graph: graph.remove_node(4),
    "relabelled": lambda graph: nx.relabel_nodes(graph, {1: "one"}, copy=False),
    "adding fails": lambda graph: fail_midway(graph.add_edges_from, [(0, 1, {"weight": 0})]),
    "adding more fails": lambda graph: fail_midway(graph.add_edges_from, [(0, 8), (8, 9)]),
    "removing fails": lambda graph: fail_midway(graph.remove_edges_from, [(0, 1), (0, 3)]),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("kind", [nx.Graph, pytest.param(nx.MultiDiGraph, marks=THOROUGH)])
def test_an_edit_is_seen(at_once, seen, kind, edit):
    graph = grid(3, kind)
    assert_agrees_across(graph)
    assert seen["answers"]
    EDITS[edit](graph)
    assert_agrees_across(graph)


@pytest.mark.parametrize(
    "derive",
    [
        copy.copy,
        pytest.param(copy.deepcopy, marks=THOROUGH),
        pytest.param(nx.DiGraph.copy, marks=THOROUGH),
        pytest.param(lambda graph: pickle.loads(pickle.dumps(graph)), marks=THOROUGH),
        pytest.param(lambda graph: graph.copy(as_view=True), marks=THOROUGH),
        lambda graph: graph.reverse(copy=False),
        pytest.param(lambda graph: graph.to_undirected(as_view=True), marks=THOROUGH),
        pytest.param(lambda graph: graph.subgraph(range(9)), marks=THOROUGH),
    ],
)
def test_copies_and_views_follow_their_own_edges(at_once, derive):
    graph = grid(3, nx.DiGraph)
    assert_agrees_across(graph)
    derived = derive(graph)
    for edit in (
        lambda: None,
        lambda: derived[0][1].update(weight=50),
        lambda: graph[0][3].update(weight=60),
        lambda: EDITS["edge moved"](graph),
    ):
        edit()
        assert_agrees_across(derived)
        assert_agrees_across(graph)


def test_without_a_cache_nothing_is_copied(at_once, seen):
    graph = grid(3)
    with nx.config(cache_converted_graphs=False):
        assert_agrees_across(graph)
    graph.__networkx_cache__ = None
    assert_agrees_across(graph)
    assert not seen


@pytest.mark.parametrize(
    "arguments", [{"weight": lambda u, v, data: 2}, {"method": "bellman-ford"}]
)
def test_what_it_cannot_compile_networkx_answers(at_once, arguments):
    assert_agrees(
        grid(3), **{"source": 0, "target": 8, "sources": [0], "weight": "weight"} | arguments
    )


@pytest.mark.parametrize(("estimate", "length", "answers"), [(1, 2, 1), (9, 5, 0)])
def test_astar_is_misled_as_in_networkx(at_once, seen, estimate, length, answers):
    graph = nx.Graph([("s", "a"), ("a", "t"), ("s", "t", {"weight": 5})])
    heuristic = lambda node, target: estimate * (node == "a")  # noqa: E731
    assert nx.astar_path_length(graph, "s", "t", heuristic, **OURS) == length
    assert seen["answers"] == answers


def test_a_searched_graph_pickles_without_statesearch(at_once, seen):
    graph = grid(3)
    assert_agrees_across(graph)
    assert seen["copies"] and b"statesearch." not in pickle.dumps(graph)


def test_a_graph_that_the_first_release_searched_still_answers():
    graph, cached = (
        nx.path_graph(3),
        pickle.loads(b"cstatesearch.graphs.queries\nBackendGraph\n.")(),
    )
    cached.graph = graph
    graph.__networkx_cache__["backends"] = {"statesearch": {(False, False): cached}}
    with pytest.warns(UserWarning, match="cache"):
        assert nx.has_path(pickle.loads(pickle.dumps(graph)), 0, 2, **OURS)


def test_the_limits_of_a_command_do_not_apply(at_once, seen):
    token = current_scope.set("a scope that cannot be entered")
    try:
        assert nx.dijkstra_path_length(nx.path_graph(3), 0, 2, **OURS) == 2
    finally:
        current_scope.reset(token)
    assert seen["answers"] == 1


def test_only_far_searches_earn_a_copy_and_use_it(preferred, seen):
    graph = grid(50)
    far = nx.dijkstra_path(graph, 0, 2499, backend="networkx")
    for _ in range(50):
        nx.dijkstra_path(graph, 0, 510)
    assert nx.dijkstra_path(graph, 0, 2499) == far and not seen
    for _ in range(5):
        assert nx.dijkstra_path(graph, 0, 2499) == far
    assert seen["copies"] == 1 and seen["answers"] >= 3
    seen.clear()
    for target in (1, 510, 510):
        nx.dijkstra_path(graph, 0, target)
    assert seen == {"searches": 1}  # an early try, which is not made again


def test_a_graph_whose_edges_keep_changing_is_never_copied(preferred, seen):
    graph = grid(50)
    for node in range(8):
        graph.remove_edge(node, node + 1)
        nx.dijkstra_path(graph, 0, 2499)
    assert not seen


def test_a_priority_compiles_once_that_has_been_paid_for(preferred, seen, monkeypatch):
    graph = grid(50)
    monkeypatch.setattr(live, "_compile_debts", defaultdict(lambda: 0.2))
    for calls, copies in ((5, 0), (10, 1)):
        for _ in range(calls):
            nx.dijkstra_path(graph, 0, 2499)
        assert seen["copies"] == copies


def test_a_priority_leaves_small_graphs_and_quick_calls_alone(monkeypatch):
    gaps = [0.0001] * 20 + [1, 1]
    monkeypatch.setattr(backend, "perf_counter", iter(np.cumsum(gaps)).__next__)
    monkeypatch.setattr(backend, "_last_call", -inf)
    graphs = [nx.path_graph(1000)] * 21 + [nx.path_graph(10)]
    taken = [backend.should_run("dijkstra_path_length", (graph, 0, 1), {}) for graph in graphs]
    assert taken == [True] * 16 + [False] * 4 + [True, False]


def test_the_oracle_never_checks_us_against_ourselves(preferred, at_once, seen, monkeypatch):
    monkeypatch.setattr(backend, "FEWEST_NODES", 0)
    space = Space([0], lambda n: [((n + 1) % 9, 1)], lambda n: n == 8, lambda n: 8 - n)
    assert cross_check(space).ok
    assert not seen
    assert nx.multi_source_dijkstra_path_length(nx.path_graph(2), {0}) == {0: 0, 1: 1}
    assert seen


def loaded_after(statement):
    script = f"import networkx as nx, sys; {statement}; print(*sorted(sys.modules))"
    names = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    return [name for name in names if "statesearch" in name]


def test_importing_networkx_loads_only_the_list_of_functions():
    modules = ["graphs", "graphs.backend_info", "stored", "support", "support.processes"]
    assert loaded_after("pass") == ["statesearch", *(f"statesearch.{each}" for each in modules)]


def test_a_near_query_loads_no_engine():
    loaded = loaded_after("nx.has_path(nx.path_graph(9), 0, 8, backend='statesearch')")
    assert "statesearch.graphs.live" in loaded and "statesearch.search" not in loaded
