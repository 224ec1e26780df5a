"""Layers, paths, costs to a goal and counts of paths, against networkx or published figures."""

import pickle
import tracemalloc
from collections import Counter
from math import comb

import networkx as nx
import pytest

from graph_spaces import Endless, Graph, OpenGrid, oracle, random_graphs
from statesearch import (
    FrozenGraph,
    LimitError,
    Limits,
    Space,
    SpaceError,
    Step,
    count_paths,
    distances,
    optimal_dag,
    solve,
)
from statesearch.core.settings import Settings
from statesearch.engines.compiled.host import readout
from statesearch.questions.survey import survey

CASES = [
    (kind, engine) for kind in ("unit", "int", "float") for engine in ("interpreted", "compiled")
]


@pytest.fixture(autouse=True)
def as_if_large(monkeypatch):
    """Small tables are probed and linked as packed ones are."""
    monkeypatch.setattr(readout, "MANY_VISITS", 0)
    monkeypatch.setattr(readout, "STATES_PER_PROBE", 1e-9)


def plain_graph(space):
    graph = oracle(space)
    reached = nx.descendants(graph, "start") - {"end"}
    return graph, graph.subgraph(reached)


def cost_along(graph, path):
    return nx.path_weight(graph, path, "weight") if len(path) > 1 else 0


@pytest.mark.parametrize(("kind", "engine"), CASES)
def test_tables_against_networkx(kind, engine):
    for space in random_graphs(kind, 25):
        _, graph = plain_graph(space)
        for to_goal, ends in ((False, space.sources), (True, set(space.ends) & set(graph))):
            table = distances(space, engine=engine, to_goal=to_goal)
            way = graph.reverse() if to_goal else graph
            expected = nx.multi_source_dijkstra_path_length(way, set(ends)) if ends else {}
            assert dict(table.items()) == pytest.approx(expected), space
            assert [table.get(node) for node in range(-1, 9)] == [
                pytest.approx(expected.get(node)) for node in range(-1, 9)
            ]
            costs = list(table.values())
            assert list(table.layers().items()) == sorted(Counter(costs).items())
            assert table.farthest() == [s for s, cost in table.items() if cost == max(costs)]
            for state, cost in table.items():
                path = table.path(state)
                assert path[0 if to_goal else -1] == state and path[-1 if to_goal else 0] in ends
                assert cost_along(graph, path) == pytest.approx(cost)


@pytest.mark.parametrize(("kind", "engine"), [("int", "interpreted"), ("int", "compiled")])
def test_counts_against_networkx(kind, engine):
    outcomes = set()
    for space in random_graphs(kind, 60):
        whole, graph = plain_graph(space)
        useful = set(graph) & nx.ancestors(whole, "end")
        has_loop = any(source == target and source in useful for source, target, _ in space.edges)
        has_cycle = has_loop or not nx.is_directed_acyclic_graph(graph.subgraph(useful))
        outcomes.add(has_cycle)
        if has_cycle:
            with pytest.raises(SpaceError, match=r"the cycle (\d) -> (.* -> )?\1 lies on the way"):
                count_paths(space, engine=engine)
        else:
            expected = sum(1 for _ in nx.all_simple_paths(whole, "start", "end"))
            assert count_paths(space, engine=engine) == expected, space

        found = survey(space, Settings(engine=engine), None)
        assert (found.states, found.dead_ends) == (len(graph), len(graph) - len(useful))
        if found.optimal_paths is not None:
            assert found.optimal_paths == optimal_dag(space).count()
    assert outcomes == {True, False}


def test_counting_ignores_costs_and_cycles_that_lead_nowhere(engine):
    edges = [(0, 1, -5), (0, 2, 3), (1, 2, -1), (0, 3, 1), (3, 4, 1), (4, 3, 1)]
    assert count_paths(Graph(edges, [0], [2]), engine=engine) == 2


def test_a_count_is_exact_and_needs_no_recursion():
    def onward(cell):
        return [(c, 1) for c in ((cell[0] + 1, cell[1]), (cell[0], cell[1] + 1)) if max(c) < 40]

    assert count_paths(Space([(0, 0)], onward, lambda cell: cell == (39, 39))) == comb(78, 39)
    corridor = Space([0], lambda n: [(n + 1, 1)] * (n < 5000), lambda n: n == 5000)
    assert count_paths(corridor, engine="interpreted") == 1
    assert distances(corridor, engine="interpreted").layers() == dict.fromkeys(range(5001), 1)


def test_a_bad_edge_is_blamed_on_the_users_function():
    with pytest.raises(SpaceError, match=r"test_whole_spaces.py:\d+: successors\(0\) .* no cost"):
        count_paths(Space([0], lambda n: [n + 1]))


def test_without_is_goal_no_state_is_a_goal(engine):
    space = Space([0], Graph([(0, 1, 1)], [0], []).successors)
    assert solve(pickle.loads(pickle.dumps(space)), engine=engine).status == "unsolvable"
    assert (len(distances(space, to_goal=True)), count_paths(space)) == (0, 0)


@pytest.mark.parametrize("limits", [Limits(max_states=30), Limits(max_cost=3)])
def test_a_limit_leaves_the_costs_that_were_certain(limits, engine):
    whole = distances(OpenGrid(9))
    with pytest.raises(LimitError) as caught:
        distances(OpenGrid(9), engine=engine, limits=limits)
    partial, bound = caught.value.partial, caught.value.lower_bound
    assert all(whole[state] == cost for state, cost in partial.items())
    assert {state for state in whole if whole[state] < bound} <= set(partial) != set(whole)
    assert [state in partial for state in whole] == [state in set(partial) for state in whole]


def test_no_cost_to_a_goal_is_certain_in_an_endless_space():
    with pytest.raises(LimitError) as caught:
        distances(Endless(), to_goal=True, within=3, limits=Limits(max_states=50))
    assert len(caught.value.partial) == 0


def test_a_look_up_is_by_equality_as_in_a_dict(engine):
    table = distances(OpenGrid(3), engine=engine)
    assert table[1.0, True] == 2
    for absent in [(1.5, 1), (1, 1, 1), (1,), "ab", None, 7, (2**70, 0), (-1, 0), ("1", "1")]:
        assert absent not in table
    with pytest.raises(KeyError):
        table.path((3, 3))
    with pytest.raises(TypeError):
        table[[1, 1]]


@pytest.mark.parametrize("to_goal", [False, True])
def test_a_table_pickles_with_its_paths(to_goal, engine):
    table = distances(OpenGrid(4), engine=engine, to_goal=to_goal)
    copy = pickle.loads(pickle.dumps(table))
    assert list(reversed(copy.items())) == list(table.items())[::-1]
    assert copy.path((2, 1)) == table.path((2, 1))


def test_a_frozen_graph_answers_in_its_own_nodes():
    space = FrozenGraph(nx.path_graph("abc", nx.DiGraph)).space("a", "b")
    table = distances(space, to_goal=True)
    assert (dict(table), table.path("a"), "z" in table) == ({"b": 0, "a": 1}, ["a", "b"], False)


def flips(stack):
    for top in range(2, len(stack) + 1):
        yield stack[:top][::-1] + stack[top:], 1


def test_a_large_table_builds_no_object_for_each_state(monkeypatch):
    monkeypatch.setattr(readout, "STATES_PER_PROBE", 16)
    table = distances(Space([tuple(range(9))], flips), engine="compiled")
    tracemalloc.start()
    layers, farthest = table.layers(), table.farthest()
    path, cost = table.path(farthest[0]), table[farthest[0]]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert list(layers.values()) == [1, 8, 56, 391, 2278, 10666, 38015, 93585, 132697, 79379, 5804]
    assert (len(farthest), len(path), cost) == (5804, 11, 10)
    assert peak < 8 * len(table)


def test_steps_stay_on_optimal_paths_and_keep_their_labels(engine):
    edges = [(0, 1, 1), (0, 1, 1), (0, 1, 2), (0, 0, 0), (0, 2, 2), (0, 3, 1), (1, 2, 1)]
    dag = optimal_dag(Graph(edges, [0], [2]), engine=engine)
    for each in (dag, pickle.loads(pickle.dumps(dag))):
        assert each.steps(0) == [Step(1, 1, 0), Step(1, 1, 1), Step(2, 2, 4)]
        assert each.steps(2) == each.steps(3) == []


def test_a_dag_pickles_even_if_its_space_and_labels_do_not():
    dag = optimal_dag(Space([0], lambda n: [(1, 1, lambda: n)], bool))
    assert pickle.loads(pickle.dumps(dag)).count() == 1


def test_compiled_code_reads_a_table():
    table = distances(Space([(0, "a")], lambda s: [((s[0] + 2, "a"), 3)] * (s[0] < 40)))

    def successors(n):
        yield n + 1, table[n, "a"] if (n, "a") in table else table.get((n, "b"), len(table))

    space = Space([0], successors, lambda n: n == 6)
    result = solve(space, engine="compiled")
    assert (result.cost, result.stats.engine) == (0 + 3 + 6 + 3 * 21, "compiled")
    kinds = Space([0], lambda n: [(1, 1 + isinstance(table, dict))], bool)
    assert solve(kinds).cost == 1
    assert solve(kinds, engine="compiled").cost == 1
