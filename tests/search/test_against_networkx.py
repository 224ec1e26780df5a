"""Every algorithm on random graphs: networkx's cost, a legal path, and the same in both engines."""

from math import inf
from random import Random

import pytest

from graph_spaces import (
    COSTS,
    EXACT,
    Graph,
    best_cost,
    oracle,
    random_fuelled,
    random_graphs,
    replayed,
)
from statesearch import Limits, Space, solve

GRAPHS = 100


def check_exact(space, algorithm):
    graph, result = oracle(space), solve(space, algorithm, "interpreted")
    best = best_cost(graph)
    assert result.lower_bound == best, space
    if best == inf:
        assert (result.status, result.cost, result.path) == ("unsolvable", None, []), space
    else:
        assert (result.status, result.cost, result.optimal) == ("solved", best, True), space
        assert replayed(graph, result.path) == best, space
        assert len(set(result.path)) == len(result.path), space
    return result


def outcome(space, algorithm, engine, limits=None, **options):
    result = solve(space, algorithm, engine, limits, **options)
    stats = result.stats
    assert stats.engine == engine, stats.engine_reason
    return {
        "end": (result.status, result.limit, result.optimal, result.lower_bound),
        "cost": (result.cost, type(result.cost)),
        "closest": result.closest,
        "counts": (stats.algorithm, stats.expanded, stats.generated, stats.stored),
    }


def some_limits(random):
    return random.choice(
        [Limits(max_states=random.randint(0, 6)), Limits(max_cost=random.choice([0, 1, 1.5, 3]))]
    )


@pytest.mark.parametrize("kind", COSTS)
@pytest.mark.parametrize("algorithm", EXACT)
def test_an_exact_algorithm_finds_the_optimum(algorithm, kind):
    for space in random_graphs(kind, GRAPHS, hinted=algorithm in ("astar", "idastar")):
        result = check_exact(space, algorithm)
        if result.solved and kind in ("unit", "int"):
            assert type(result.cost) is int, space


def test_bfs_finds_the_optimum_of_equal_costs():
    for space in random_graphs("unit", GRAPHS):
        check_exact(space, "bfs")


@pytest.mark.parametrize("algorithm", ["dijkstra", "astar", "bidirectional"])
def test_larger_graphs(algorithm):
    for space in random_graphs("int", 30, hinted=True, most=80):
        check_exact(space, algorithm)


@pytest.mark.parametrize(
    ("algorithm", "kind"),
    [("bfs", "unit"), ("auto", "int"), ("dijkstra", "float"), ("astar", "int"), ("astar", "mixed")],
)
def test_sound_dominance_keeps_the_optimum_and_saves_states(algorithm, kind):
    saved = 0
    for space in random_fuelled(kind, GRAPHS, hinted=algorithm == "astar"):
        result = check_exact(space, algorithm)
        saved += solve(space, algorithm, "interpreted", ignore=["dominance"]).stats.stored
        saved -= result.stats.stored
    assert saved > 0


@pytest.mark.parametrize(
    ("algorithm", "spaces", "kind", "hinted"),
    [
        ("bfs", random_graphs, "unit", False),
        ("auto", random_graphs, "int", False),
        ("auto", random_graphs, "mixed", False),
        ("dijkstra", random_graphs, "float", False),
        ("astar", random_graphs, "int", True),
        ("astar", random_graphs, "mixed", True),
        ("idastar", random_graphs, "int", False),
        ("idastar", random_graphs, "int", True),
        ("idastar", random_graphs, "mixed", True),
        ("bidirectional", random_graphs, "int", False),
        ("bidirectional", random_graphs, "mixed", False),
        ("bfs", random_fuelled, "unit", False),
        ("dijkstra", random_fuelled, "int", False),
        ("astar", random_fuelled, "int", True),
    ],
)
def test_the_engines_agree_in_every_detail(algorithm, spaces, kind, hinted):
    random = Random(0)
    for space in spaces(kind, GRAPHS, hinted):
        for limits in (None, some_limits(random)):
            expected = outcome(space, algorithm, "interpreted", limits)
            assert outcome(space, algorithm, "compiled", limits) == expected, (space, limits)


@pytest.mark.parametrize("algorithm", ["dijkstra", "astar"])
@pytest.mark.parametrize("steps", [(0.0, 0.5, 1.0), (0.1, 0.7, 1e-300, 3e4), (5e-324, 1e-320)])
def test_the_engines_agree_where_thousands_of_float_keys_wait(algorithm, steps):
    random, size = Random(0), 4000
    for _ in range(3):
        edges = [
            [(random.randrange(size), random.choice(steps) * random.randint(1, 9)) for _ in "abcd"]
            for _ in range(size)
        ]
        # The one move to the goal costs as much as any guess, so none overestimates.
        guesses = [random.choice(steps) for _ in range(size)] + [0.0]
        edges[-1] = [(size, max(steps))]
        space = Space([0], edges.__getitem__, size.__eq__, heuristic=guesses.__getitem__)
        compiled, expected = (
            solve(space, algorithm, engine) for engine in ("compiled", "interpreted")
        )
        assert (compiled.path, compiled.stats.expanded) == (expected.path, expected.stats.expanded)


@pytest.mark.parametrize(
    ("spaces", "kind", "weight"),
    [(random_graphs, "int", 3), (random_graphs, "mixed", 1.5), (random_fuelled, "int", 1.1)],
)
def test_the_engines_agree_on_weighted_astar(spaces, kind, weight):
    random = Random(0)
    for space in spaces(kind, GRAPHS, True):
        for limits in (None, some_limits(random)):
            compiled, expected = (
                outcome(space, "weighted-astar", engine, limits, weight=weight)
                for engine in ("compiled", "interpreted")
            )
            assert compiled == expected, (space, limits)


@pytest.mark.parametrize("algorithm", [*EXACT, "weighted-astar", "beam"])
def test_a_limit_leaves_a_true_bound_and_never_a_false_proof(algorithm):
    random, cut = Random(1), 0
    for space in random_graphs("int", GRAPHS, hinted=algorithm != "auto"):
        best, limits = best_cost(oracle(space)), some_limits(random)
        result = solve(space, algorithm, "interpreted", limits)
        cut += result.status == "limit"
        assert result.lower_bound <= best, (space, limits)
        assert result.status != "unsolvable" or best == inf, (space, limits)
        assert not result.optimal or result.cost == best, (space, limits)
        if limits.max_cost is None:
            assert result.stats.stored <= limits.max_states, (space, limits)
        else:
            assert result.solved == (best <= limits.max_cost), (space, limits)
            assert not result.solved or result.cost <= limits.max_cost, (space, limits)
    assert cut > 10


@pytest.mark.parametrize("spaces", [random_graphs, random_fuelled])
@pytest.mark.parametrize(
    "options",
    [{"weight": 1}, {"weight": 1.5}, {"weight": 20}, {"width": 1}, {"width": 2}, {"width": 1000}],
    ids=str,
)
def test_an_inexact_algorithm_tells_the_truth(options, spaces):
    algorithm = "beam" if "width" in options else "weighted-astar"
    for space in spaces("float", GRAPHS, hinted=True):
        graph, result = oracle(space), solve(space, algorithm, **options)
        best = best_cost(graph)
        assert result.lower_bound <= best, space
        assert result.status != "unsolvable" or best == inf, space
        assert result.limit in (None, "width"), space
        if result.solved:
            assert replayed(graph, result.path) == result.cost, space
            assert result.optimal == (result.lower_bound == result.cost), space
        if algorithm == "weighted-astar" and best < inf:
            assert result.cost <= options["weight"] * best, space
        if options in ({"weight": 1}, {"width": 1000}):
            assert result.lower_bound == best, space


def test_weighted_astar_admits_a_dearer_path():
    space = Graph([(0, 2, 5), (0, 1, 1), (1, 2, 3)], [0], [2], {1: 3})
    result = solve(space, "weighted-astar", weight=3)
    assert (result.cost, result.optimal, result.lower_bound) == (5, False, 4)


def test_a_beam_that_drops_the_only_way_proves_nothing():
    space = Graph([(0, 1, 1), (0, 2, 2), (2, 3, 1)], [0], [3])
    result = solve(space, "beam", width=1)
    assert (result.status, result.limit, result.lower_bound) == ("limit", "width", 2)


def test_a_beam_that_drops_the_best_way_says_so():
    space = Graph([(0, 1, 1), (0, 2, 2), (1, 3, 9), (2, 3, 1)], [0], [3])
    result = solve(space, "beam", width=1)
    assert (result.cost, result.optimal, result.lower_bound) == (10, False, 2)
