"""`optimal_dag`, `shortest_paths`, `distances` and `tradeoffs`, against networkx or brute force."""

import pickle
import random
import time
from decimal import Decimal
from doctest import DocTestParser
from fractions import Fraction
from functools import reduce
from itertools import count, islice
from math import comb, inf
from operator import add
from pathlib import Path

import networkx as nx
import pytest

from graph_spaces import (
    COSTS,
    Endless,
    Fuelled,
    Graph,
    OpenGrid,
    best_cost,
    every_path,
    oracle,
    random_fuelled,
    random_graphs,
    replayed,
)
from statesearch import (
    LimitError,
    Limits,
    OptionError,
    Result,
    Space,
    SpaceError,
    distances,
    from_networkx,
    optimal_dag,
    shortest_paths,
    tradeoffs,
)

GRAPHS = 60
# The compiled engine gets one kind of cost with each hint, to keep the compiles few.
CASES = [
    *((kind, hinted, "interpreted") for kind in COSTS for hinted in (False, True)),
    ("int", False, "compiled"),
    ("int", True, "compiled"),
]
QUESTIONS = {
    "optimal_dag": optimal_dag,
    "shortest_paths": lambda space, **options: list(shortest_paths(space, **options)),
    "distances": distances,
    "tradeoffs": tradeoffs,
}


def space_of(edges, start="A", goal="C", **hints):
    def successors(state):
        return [(target, cost) for source, target, cost in edges if source == state]

    return Space([start], successors, lambda state: state == goal, **hints)


class EndlessWithResources(Endless):
    def dominance(self, number):
        return number, 0


@pytest.mark.parametrize(("kind", "hinted", "engine"), CASES)
def test_optimal_dag_against_brute_force(kind, hinted, engine):
    for space in random_graphs(kind, GRAPHS, hinted):
        graph, dag = oracle(space), optimal_dag(space, engine=engine)
        best = best_cost(graph)
        expected = [path for path, cost in every_path(graph).items() if cost == best]
        assert dag.cost == (None if best == inf else best), space
        assert dag.stats.engine == engine
        assert sorted(map(tuple, dag.paths())) == sorted(expected), space

        before = nx.single_source_dijkstra_path_length(graph, "start")
        after = nx.single_source_dijkstra_path_length(graph.reverse(), "end")
        optimal = nx.DiGraph(
            (here, there)
            for here, there, cost in graph.edges(data="weight")
            if here != there and there in after and before[here] + cost + after[there] == best
        )
        assert dag.states == set(optimal) - {"start", "end"}, space
        if nx.is_directed_acyclic_graph(optimal):
            assert dag.count() == len(expected), space
        else:
            with pytest.raises(SpaceError, match="zero-cost cycle"):
                dag.count()


def test_paths_among_dense_zero_cost_cycles_match_brute_force():
    for graph in random_graphs("unit", GRAPHS):
        space = Graph([(*edge[:2], 0) for edge in graph.edges], graph.sources, graph.ends)
        paths = optimal_dag(space, engine="interpreted").paths()
        assert sorted(map(tuple, paths)) == sorted(every_path(oracle(space))), space


@pytest.mark.parametrize(("kind", "hinted", "engine"), CASES)
def test_shortest_paths_against_brute_force(kind, hinted, engine):
    for space in random_graphs(kind, GRAPHS, hinted):
        expected, results = every_path(oracle(space)), list(shortest_paths(space, engine=engine))
        assert [result.cost for result in results] == sorted(expected.values()), space
        assert {tuple(result.path): result.cost for result in results} == expected, space
        for result in results:
            assert result.lower_bound == results[0].cost
            assert result.optimal == (result.cost == results[0].cost)
            assert result.stats.engine == engine


@pytest.mark.parametrize("hinted", [False, True])
def test_shortest_paths_against_networkx_beyond_the_first_horizon(hinted):
    for space in random_graphs("int", 8, hinted, most=400):
        graph = oracle(space)
        if nx.has_path(graph, "start", "end"):
            paths = islice(nx.shortest_simple_paths(graph, "start", "end", "weight"), 20)
            results = list(islice(shortest_paths(space, engine="interpreted"), 20))
            expected = [replayed(graph, path[1:-1]) for path in paths]
            assert [result.cost for result in results] == expected, space
            assert [replayed(graph, result.path) for result in results] == expected, space


@pytest.mark.parametrize(("kind", "hinted", "engine"), CASES)
def test_distances_against_networkx(kind, hinted, engine):
    for space in random_graphs(kind, GRAPHS, hinted):
        expected = nx.single_source_dijkstra_path_length(oracle(space), "start")
        expected = {node: cost for node, cost in expected.items() if isinstance(node, int)}
        found = distances(space, engine=engine)
        assert found == expected, space
        assert (len(found), found.stats.engine) == (len(expected), engine)
        assert [found[node] for node in found] == sorted(expected.values())
        near = {node: cost for node, cost in expected.items() if cost <= 1}
        assert distances(space, engine=engine, within=1) == near, space


@pytest.mark.parametrize(("kind", "hinted", "engine"), CASES)
def test_tradeoffs_against_brute_force(kind, hinted, engine):
    for space in random_fuelled(kind, GRAPHS, hinted):
        graph = oracle(space)
        costs = nx.single_source_dijkstra_path_length(graph, "start")
        points = {(costs[goal], *goal[1:]) for goal in graph.predecessors("end")}
        expected = [
            (cost, fuel, keys)
            for cost, fuel, keys in points
            if not any(
                other[0] <= cost and other[1] >= fuel and other[2] & keys == keys
                for other in points - {(cost, fuel, keys)}
            )
        ]
        front = tradeoffs(space, engine=engine)
        assert sorted((r.cost, *r.path[-1][1:]) for r in front) == sorted(expected), space
        assert [replayed(graph, r.path) for r in front] == sorted(cost for cost, *_ in expected)
        assert front.resources == [space.dominance(r.path[-1])[1] for r in front]
        assert [r.optimal for r in front] == [r.cost == front[0].cost for r in front]
        assert front.stats.engine == engine


def test_a_zero_cost_loop_on_one_state_leaves_one_path(engine):
    dag = optimal_dag(Graph([(0, 1, 1), (1, 1, 0), (1, 2, 1)], [0], [2]), engine=engine)
    assert (dag.count(), list(dag.paths())) == (1, [[0, 1, 2]])


def test_an_open_grid_has_a_binomial_number_of_paths(engine):
    dag = optimal_dag(OpenGrid(40), engine=engine)
    assert (dag.cost, dag.count(), len(dag.states)) == (78, comb(78, 39), 1600)
    assert len(next(dag.paths())) == 79


def test_paths_keep_coming_where_every_move_is_free():
    dag = optimal_dag(OpenGrid(20, cost=0), engine="interpreted", limits=Limits(max_seconds=30))
    paths = list(islice(dag.paths(), 500))
    assert len(paths[0]) == 39
    assert len(set(map(tuple, paths))) == 500
    assert all(len(set(path)) == len(path) for path in paths)


def test_the_refusal_to_count_names_a_state_on_the_cycle():
    edges = [("A", "B", 1), ("B", "X", 0), ("X", "B", 0), ("X", "Y", 1), ("Y", "C", 1)]
    with pytest.raises(SpaceError, match=r"zero-cost cycle through '[BX]'"):
        optimal_dag(space_of(edges)).count()


def test_a_long_corridor_needs_no_recursion():
    space = Space([0], lambda n: [(n + 1, 1)] * (n < 5000), lambda n: n == 5000)
    dag = optimal_dag(space, engine="interpreted")
    assert (dag.count(), list(dag.paths())) == (1, [list(range(5001))])
    assert [result.cost for result in shortest_paths(space, engine="interpreted")] == [5000]


@pytest.mark.parametrize(
    ("costs", "options", "paths"),
    [
        ((0.1, 0.2, 0.3), {}, 2),
        ((0.1, 0.2, 0.3), {"tolerance": 0}, 1),
        ((1e-15, 1e-15, 3e-15), {}, 1),
        ((1e12 + 0.1, 0.2, 1e12 + 0.3), {}, 2),
        ((0.5, 0.5, 1.0005), {"tolerance": 1e-3}, 2),
        ((0.7, 0.3 + 1e-12, 1), {}, 1),
        ((1e10, 4.0, 1e10), {}, 1),
        ((1e15, 1.0, 1e15), {}, 1),
        ((2**0.5, 2**0.5, 8**0.5), {}, 2),
        ((10**12, 1, 10**12), {}, 1),
        ((10**400, 1, 10**400 + 1), {}, 2),
        ((Fraction(1, 10), Fraction(2, 10), Fraction(3, 10)), {}, 2),
        ((Decimal("0.1"), Decimal("0.2"), Decimal("0.3")), {}, 2),
        ((Decimal("0.1"), Decimal("0.2"), Decimal("0.3000000000001")), {}, 1),
    ],
)
def test_only_floats_tie_within_the_tolerance(costs, options, paths):
    space = space_of([("A", "B", costs[0]), ("B", "C", costs[1]), ("A", "C", costs[2])])
    assert optimal_dag(space, **options).count() == paths
    assert sum(result.optimal for result in shortest_paths(space, **options)) == paths


def test_a_tradeoff_that_ties_within_the_tolerance_is_beaten():
    graph = Graph([(0, 1, 0.1), (0, 2, 0.3), (1, 2, 0.2)], [0], [2])
    space = Fuelled(graph, 1, burn=[0, 1, 0])
    assert [result.path[-1][1] for result in tradeoffs(space)] == [1]
    assert [result.path[-1][1] for result in tradeoffs(space, tolerance=0)] == [0, 1]


def test_each_ranked_path_has_its_own_cost_and_ties_within_rounding():
    def successors(cell):
        row, col = cell
        moves = [((row + 1, col), 0.1), ((row, col + 1), 0.7), ((row + 1, col + 1), 0.8)]
        return [move for move in moves if max(move[0]) < 4]

    space = Space([(0, 0)], successors, lambda c: c == (3, 3))
    results = list(shortest_paths(space))
    assert [r.cost for r in results] == pytest.approx([2.4] * 63)
    assert all(r.optimal and r.cost == reduce(add, (s.cost for s in r.steps)) for r in results)
    assert optimal_dag(space).count() == 63


def test_a_long_sum_ties_with_its_true_value():
    def successors(n):
        return [(n + 1, 0.1), *[(10_000, 1000.0)] * (n == 0)] if n < 10_000 else []

    assert optimal_dag(Space([0], successors, lambda n: n == 10_000)).count() == 2


def test_a_path_may_pass_one_goal_to_end_at_another():
    space = Graph([(0, 1, 1), (1, 2, 0), (2, 3, 4)], [0], [1, 2, 3])
    assert list(optimal_dag(space).paths()) == [[0, 1], [0, 1, 2]]
    assert [result.path for result in shortest_paths(space)] == [[0, 1], [0, 1, 2], [0, 1, 2, 3]]


def test_questions_about_every_path_leave_dominance_alone():
    edges = [("A", "B", 1), ("A", "D", 1), ("B", "C", 1), ("D", "C", 1)]
    space = space_of(edges, dominance=lambda state: ("B" if state == "D" else state, 0))
    assert optimal_dag(space).count() == len(list(shortest_paths(space))) == 2
    assert len(distances(space)) == 4


def test_a_heuristic_saves_work_unless_ignored():
    grid = OpenGrid(12)
    space = Space([(0, 0)], grid.successors, (0, 11).__eq__, lambda c: c[0] + 11 - c[1])
    hinted, plain = optimal_dag(space), optimal_dag(space, ignore=["heuristic"])
    assert hinted.states == plain.states
    assert hinted.stats.expanded < plain.stats.expanded / 4


@pytest.mark.parametrize("state", [None, 0, (), False])
def test_any_hashable_value_is_a_state(state):
    space = space_of([("A", state, 1), (state, "C", 1), ("A", "C", 3)])
    assert list(optimal_dag(space).paths()) == [["A", state, "C"]]
    assert [result.path for result in shortest_paths(space)] == [["A", state, "C"], ["A", "C"]]
    assert distances(space) == {"A": 0, state: 1, "C": 2}


def test_no_starts_give_empty_answers():
    space = Space([], lambda n: [], lambda n: True, dominance=lambda n: (n, 0))
    dag = optimal_dag(space)
    assert (dag.cost, dag.count(), dag.states, list(dag.paths())) == (None, 0, set(), [])
    assert list(shortest_paths(space)) == tradeoffs(space) == list(distances(space)) == []


def test_shortest_paths_is_lazy_in_an_endless_space():
    # The branch from 0 to -1 never leads to the goal, and cannot be searched to its end.
    def successors(n):
        return [(n - 1, 1)] if n < 0 else [(n + 1, 1), (-1, 1), (0.5, n + 1)] * (n != 0.5)

    results = shortest_paths(Space([0], successors, lambda n: n == 0.5), engine="interpreted")
    assert [result.cost for result in islice(results, 100)] == list(range(1, 200, 2))


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize(
    "limit", [{"max_states": 50}, {"max_cost": 50}, {"max_seconds": 0.01}, {"max_memory": 20_000}]
)
def test_a_limit_is_an_error_with_a_bound(question, limit):
    with pytest.raises(LimitError, match=f"{question} reached {next(iter(limit))}") as caught:
        QUESTIONS[question](EndlessWithResources(), engine="interpreted", limits=Limits(**limit))
    assert 0 <= caught.value.lower_bound < inf


def test_a_limit_after_the_first_goal_still_refuses_the_dag():
    space = Space([0], lambda n: [(n + 1, 0)], lambda n: n == 3)
    with pytest.raises(LimitError, match="max_states"):
        optimal_dag(space, limits=Limits(max_states=100))


@pytest.mark.parametrize("limits", [Limits(max_states=4), Limits(max_states=6), Limits(max_cost=2)])
def test_paths_before_a_limit_are_the_right_ones(limits):
    for space in random_graphs("int", GRAPHS):
        expected, costs = sorted(every_path(oracle(space)).values()), []
        try:
            for result in shortest_paths(space, engine="interpreted", limits=limits):
                costs.append(result.cost)
        except LimitError as error:
            assert error.lower_bound <= min(expected[len(costs) :], default=inf), space
            assert costs == expected[: len(costs)], space
        else:
            assert costs == expected, space
        if limits.max_cost:
            assert costs == [cost for cost in expected if cost <= limits.max_cost], space


def test_the_time_limit_holds_while_paths_are_listed():
    limits = Limits(max_seconds=0.4)
    for paths in (
        optimal_dag(OpenGrid(16), engine="interpreted", limits=limits).paths(),
        shortest_paths(OpenGrid(16), engine="interpreted", limits=limits),
    ):
        with pytest.raises(LimitError, match="max_seconds"):
            sum(1 for _ in paths)


def test_the_clock_stops_while_the_caller_has_control():
    results = shortest_paths(OpenGrid(2), engine="interpreted", limits=Limits(max_seconds=0.3))
    next(results)
    time.sleep(0.35)
    assert next(results).cost == 2


def test_tradeoffs_use_bfs_while_costs_are_equal(engine):
    graph = Graph([(0, 1, 1), (0, 2, 1), (2, 1, 1)], [0], [1])
    front = tradeoffs(Fuelled(graph, 1, burn=[1, 0, 0]), engine=engine)
    assert ([result.cost for result in front], front.stats.algorithm) == ([1, 2], "bfs")


def test_tradeoffs_lose_no_goal_when_a_second_cost_comes_after_some(engine):
    # BFS takes node 1 with each amount of fuel as a goal; Dijkstra drops all but the best.
    edges = [(0, 1, 1), (0, 1, 1), (0, 1, 1), (0, 2, 1), (2, 3, 5)]
    front = tradeoffs(Fuelled(Graph(edges, [0], [1, 3]), 3, burn=[3, 2, 1, 0, 0]), engine=engine)
    assert [(result.cost, result.path[-1][1]) for result in front] == [(1, 2), (6, 3)]


def test_tradeoffs_that_are_cut_short_keep_the_certain_points():
    space = Space([0], lambda n: [(n + 1, 1)], lambda n: n % 10 == 5, dominance=lambda n: (n, n))
    with pytest.raises(LimitError) as caught:
        tradeoffs(space, limits=Limits(max_cost=30))
    assert [result.cost for result in caught.value.partial] == [5, 15, 25]


def test_the_time_limit_holds_where_every_state_is_a_goal():
    space = Space([0], lambda n: [(n + 1, 1)], lambda n: True, dominance=lambda n: (n, 0))
    with pytest.raises(LimitError, match="max_seconds"):
        tradeoffs(space, engine="interpreted", limits=Limits(max_seconds=0.02))


def test_tradeoffs_need_resources_that_compare():
    with pytest.raises(SpaceError, match=r"tradeoffs needs dominance\(\)"):
        tradeoffs(OpenGrid(2))
    space = Space([1, 2], lambda n: [], lambda n: True, dominance=lambda n: (n, (0,) * n))
    with pytest.raises(SpaceError, match="cannot be compared with those at another goal"):
        tradeoffs(space)


@pytest.mark.parametrize("question", [optimal_dag, shortest_paths, tradeoffs])
@pytest.mark.parametrize(
    "options", [{"tolerance": -1}, {"tolerance": "0"}, {"engine": "fast"}, {"limits": 5}], ids=str
)
def test_a_bad_argument_is_refused_at_once(question, options):
    with pytest.raises(OptionError, match=next(iter(options))):
        question(EndlessWithResources(), **options)


def test_later_paths_go_on_with_the_search_for_the_first(engine):
    results = list(islice(shortest_paths(OpenGrid(6), engine=engine), 3))
    assert [(result.cost, result.stats.stored) for result in results] == [(10, 36)] * 3
    assert results[-1].stats.expanded == 36


@pytest.mark.parametrize("cost", [1, lambda n: 1 + n % 3], ids=["bfs", "dijkstra"])
def test_a_search_that_goes_on_in_an_endless_space_loses_no_path(cost, engine):
    def moves(n):
        return [(m, cost(m) if callable(cost) else cost) for m in (n + 1, 2 * n + 2)]

    graph = nx.DiGraph((n, m, {"weight": w}) for n in range(200) for m, w in moves(n))
    paths = islice(nx.shortest_simple_paths(graph, 0, 100, "weight"), 40)
    results = islice(shortest_paths(Space([0], moves, lambda n: n == 100), engine=engine), 40)
    assert [x.cost for x in results] == [nx.path_weight(graph, x, "weight") for x in paths]


def test_progress_adds_up_over_the_searches(monkeypatch):
    clock, reports = count(), []
    monkeypatch.setattr("statesearch.core.budget.perf_counter", clock.__next__)
    space = OpenGrid(6)
    space.is_goal = lambda cell: cell[0] == 5  # with several goals, the second path searches anew
    ranked = shortest_paths(space, engine="interpreted", on_progress=reports.append)
    _, second = islice(ranked, 2)
    expanded = [report.expanded for report in reports]
    assert expanded == sorted(expanded)
    assert expanded[-1] == second.stats.expanded > 36


def test_answers_pickle_and_print_briefly(engine):
    found = distances(OpenGrid(9), engine=engine)
    assert pickle.loads(pickle.dumps(found)) == found
    assert repr(found) == "<Distances of 81 states>"
    dag = pickle.loads(pickle.dumps(optimal_dag(OpenGrid(9), engine=engine)))
    assert (repr(dag), dag.count()) == ("<OptimalDag: cost=16, 81 states>", comb(16, 8))
    front = tradeoffs(Fuelled(Graph([(0, 1, 2)], [0], [1]), 1, [1]), engine=engine)
    assert pickle.loads(pickle.dumps(front))[0].path == front[0].path == [(0, 1, 0), (1, 0, 0)]


def test_a_change_of_engine_between_two_goals_loses_and_repeats_none(monkeypatch, eager_auto):
    engines = set()
    for space in random_fuelled("int", GRAPHS):
        expected = tradeoffs(space, engine="interpreted")
        monkeypatch.setattr("statesearch.search.auto.histories._histories", {})
        eager_auto.moves = 10
        front = tradeoffs(space)
        assert [result.path for result in front] == [result.path for result in expected], space
        engines.add(front.stats.engine)
    assert engines == {"interpreted", "compiled"}


def test_a_bad_edge_beyond_the_first_path_is_still_refused():
    space = space_of([("A", "C", 1), ("A", "B", 5), ("B", "C", -9)])
    with pytest.raises(SpaceError, match="the cost -9"):
        list(shortest_paths(space))


def test_the_manuals_way_to_the_first_path_in_the_alphabet_keeps_all_that_tie():
    page = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")
    recipe = next(e.source for e in DocTestParser().get_examples(page) if "labels[-1]" in e.source)
    edges = {0: [(1, 1, "a"), (2, 1, "a")], 1: [(3, 1, "z")], 2: [(3, 1, "b")], 3: []}
    space = Space([0], edges.get, lambda n: n == 3)
    names = {"space": space, "dag": optimal_dag(space), "states": {0}, "labels": []}
    exec(recipe, names)
    assert names["labels"] == ["a", "b"]


def test_tradeoffs_builds_no_path_to_a_goal_that_is_covered(engine, monkeypatch):
    monkeypatch.setattr("statesearch.questions.pareto.trial_seconds", lambda *_: 0)
    paths, build = [], Result.closest.func
    monkeypatch.setattr(Result, "closest", property(lambda self: paths.append(1) or build(self)))
    space = Space(
        [(0, 3)],
        lambda state: [((state[0] + 1, 3), 1)] if state[0] < 500 else [],
        lambda state: state[0] >= 10,
        dominance=lambda state: state,
    )
    assert [result.cost for result in tradeoffs(space, engine=engine)] == [10]
    assert len(paths) < 10


@pytest.mark.parametrize("seed", range(20))
def test_ranking_with_an_inconsistent_heuristic_in_a_horizon_that_widens(seed):
    chance, graph = random.Random(seed), nx.gnm_random_graph(400, 1400, seed, directed=True)
    nx.add_path(graph, [0, 1, 2, 3])
    nx.set_edge_attributes(graph, {edge: chance.randint(0, 9) for edge in graph.edges}, "weight")
    rests = nx.shortest_path_length(graph, target=3, weight="weight")
    estimates = {node: chance.choice([0, rest]) for node, rest in rests.items()}
    space = from_networkx(graph, 0, 3, heuristic=lambda node: estimates.get(node, 0))
    expected = islice(nx.shortest_simple_paths(graph, 0, 3, "weight"), 40)
    costs = [nx.path_weight(graph, path, "weight") for path in expected]
    assert [result.cost for result in islice(shortest_paths(space), 40)] == costs
