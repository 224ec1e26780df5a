"""Tuple costs, the cost so far, gains and guesses, against brute force and in both engines."""

import math
import random

import networkx as nx
import pytest

from statesearch import (
    Limits,
    OptionError,
    Search,
    Space,
    SpaceError,
    count_paths,
    distances,
    optimal_dag,
    solve,
    solve_many,
)

SEEDS = range(60)


def graph_space(edges, goals="G", **hints):
    """Edges are `(tail, head, cost)`, with states numbered as letters are, from S."""
    moves = [[(ord(b), cost) for a, b, cost in edges if ord(a) == n] for n in range(128)]
    ends = [chr(n) in goals for n in range(128)]
    return Space([ord("S")], lambda n: moves[n], lambda n: ends[n], **hints)


def random_moves(rng, cost, acyclic):
    size = rng.randint(2, 9)
    heads = [rng.choices(range(size), k=rng.randint(1, 5)) for _ in range(size)]
    moves = [[(b, cost()) for b in bs if b > a or not acyclic] for a, bs in enumerate(heads)]
    moves[0].append((1, cost()))
    return moves, [rng.random() < 0.3 for _ in moves]


def totals(moves, goals, add=lambda a, b: a + b, node=0, total=0, seen=()):
    """Of every path that repeats no state."""
    if goals[node]:
        yield total
    for head, cost in moves[node]:
        if head != node and head not in seen:
            yield from totals(moves, goals, add, head, add(total, cost), (*seen, node))


def add_items(total, cost):
    return tuple(a + b for a, b in zip(total or (0,) * len(cost), cost, strict=True))


def listed(moves, goals, **hints):
    return Space([0], lambda n: moves[n], lambda n: goals[n], **hints)


def solved(space, engine, **how):
    result = solve(space, engine=engine, **how)
    assert result.stats.engine == engine
    assert not result.solved or result.lower_bound == result.cost == result.upper_bound
    return result.cost


@pytest.mark.parametrize("algorithm", ["auto", "idastar", "anytime"])
def test_tuples_against_brute_force(engine, algorithm):
    for rng in map(random.Random, SEEDS):
        cost = lambda rng=rng: max((rng.randint(0, 2), rng.randint(-9, 9), 1), (0, 0, 0))  # noqa: E731
        moves, goals = random_moves(rng, cost, False)
        best = min(totals(moves, goals, add_items), key=lambda x: x or (0, 0, 0), default=None)
        assert solved(listed(moves, goals), engine, algorithm=algorithm) == best


@pytest.mark.parametrize("algorithm", ["acyclic", "anytime"])
@pytest.mark.parametrize("scale", [1, 0.25])
def test_gains_against_brute_force(engine, algorithm, scale):
    for rng in map(random.Random, SEEDS):
        moves, goals = random_moves(rng, lambda rng=rng: rng.randint(-9, 9) * scale, True)
        slack = [rng.randint(0, 3) for _ in moves]
        bounds = [
            max(totals(moves, goals, node=n), default=-99) + slack[n] for n in range(len(moves))
        ]
        for heuristic in (None, lambda n, bounds=bounds: bounds[n]):
            space = listed(moves, goals, heuristic=heuristic)
            best = max(totals(moves, goals), default=None)
            assert solved(space, engine, algorithm=algorithm, maximize=True) == best


def test_negative_costs_against_bellman_ford(engine):
    for rng in map(random.Random, SEEDS):
        moves, goals = random_moves(rng, lambda rng=rng: rng.randint(-9, 9), True)
        graph = nx.MultiDiGraph()
        graph.add_weighted_edges_from((a, b, w) for a, out in enumerate(moves) for b, w in out)
        costs = nx.single_source_bellman_ford_path_length(graph, 0)
        best = min((cost for node, cost in costs.items() if goals[node]), default=None)
        assert solved(listed(moves, goals), engine, algorithm="acyclic") == best


@pytest.mark.parametrize("algorithm", ["auto", "idastar", "anytime"])
def test_a_timetable_against_brute_force(engine, algorithm):
    for rng in map(random.Random, SEEDS):
        moves, goals = random_moves(rng, lambda r=rng: (r.randint(1, 7), r.randint(0, 5)), False)

        def successors(node, time, moves=moves):
            for head, (period, ride) in moves[node]:
                yield head, -time % period + ride

        best = min(totals(moves, goals, lambda t, x: t + -t % x[0] + x[1]), default=None)
        space = Space([0], successors, lambda n, goals=goals: goals[n])
        assert solved(space, engine, algorithm=algorithm) == best


@pytest.mark.parametrize(
    "how",
    [
        {"algorithm": "beam", "width": 2},
        {"weight": math.inf},
        {"admissible": False},
        {"algorithm": "anytime", "admissible": False},
        {"algorithm": "anytime", "limits": Limits(max_states=4)},
        {"algorithm": "anytime", "maximize": True, "limits": Limits(max_states=5)},
    ],
    ids=str,
)
def test_bounds_hold_and_the_engines_agree(how):
    for rng in map(random.Random, SEEDS):
        sense = max if "maximize" in how else min
        moves, goals = random_moves(rng, lambda rng=rng: rng.randint(0, 9), sense is max)
        truths = [sense(totals(moves, goals, node=n), default=50) for n in range(len(moves))]
        guesses = [rng.randint(0, 30) for _ in moves] if "admissible" in how else truths
        space = listed(moves, goals, heuristic=lambda n, guesses=guesses: guesses[n])
        ours, theirs = (solve(space, engine=way, **how) for way in ("compiled", "interpreted"))
        assert ours.stats.engine == "compiled"
        for name in ("status", "cost", "path", "lower_bound", "upper_bound", "limit"):
            assert getattr(ours, name) == getattr(theirs, name)
        assert ours.stats.expanded == theirs.stats.expanded
        if (best := sense(totals(moves, goals), default=None)) is not None:
            assert ours.lower_bound <= best <= ours.upper_bound
            assert ours.optimal <= (ours.cost == best)


def test_a_knapsack_under_dominance(engine):
    rng = random.Random(3)
    items = [(rng.randint(1, 60), rng.randint(1, 99)) for _ in range(40)]
    best = [0] * 401
    for weight, value in items:
        best = [max(x, best[n - weight] + value) if n >= weight else x for n, x in enumerate(best)]

    def successors(state):
        index, room = state
        if index < len(items):
            yield (index + 1, room), 0
            if items[index][0] <= room:
                yield (index + 1, room - items[index][0]), items[index][1]

    for dominance in (None, lambda state: state):
        space = Space([(0, 400)], successors, lambda state: True, dominance=dominance)
        assert solved(space, engine, maximize=True) == best[-1]


@pytest.mark.parametrize(
    ("edges", "goals", "how", "cost"),
    [
        ([("S", "G", (2, 0)), ("S", "M", (1, 5)), ("M", "G", (1, -9))], "G", {}, (2, -4)),
        ([("S", "G", (1, 1))], "S", {}, 0),
        ([("S", "G", 5), ("G", "H", 2)], "GH", {"maximize": True}, 7),
        ([("S", "G", -3)], "G", {"maximize": True}, -3),
        ([("S", "G", (1, 2)), ("S", "G", (1, 3))], "G", {"maximize": True}, (1, 3)),
        (
            [("S", "A", 2), ("S", "B", 5), ("B", "A", -4), ("A", "G", 1)],
            "G",
            {"algorithm": "acyclic"},
            2,
        ),
    ],
)
def test_small_graphs(engine, edges, goals, how, cost):
    result = solve(graph_space(edges, goals), engine=engine, **how)
    assert (result.cost, type(result.cost), result.optimal) == (cost, type(cost), True)


@pytest.mark.parametrize("second", [(0, -1), (1, 2, 3), 1])
def test_a_bad_tuple_is_named(second):
    with pytest.raises(SpaceError, match="for the edge to 71"):
        solve(graph_space([("S", "A", (1, 1)), ("A", "G", second)]))


@pytest.mark.parametrize("dominance", [None, lambda n: (n, 0)])
@pytest.mark.parametrize("back", ["S", "A"])
def test_a_cycle_is_shown(engine, dominance, back):
    space = graph_space([("S", "A", 1), ("A", back, 1), ("A", "G", 1)], dominance=dominance)
    with pytest.raises(SpaceError, match=r"the cycle .*65 -> (83|65)"):
        solve(space, engine=engine, maximize=True)


def test_a_negative_cost_names_the_remedies():
    with pytest.raises(SpaceError, match=r"acyclic.*maximize"):
        solve(graph_space([("S", "G", -1)]))


def test_a_second_argument_with_a_default_is_left_alone(engine):
    assert solved(Space([0], lambda n, k=5: [(n + 1, k)], lambda n: n == 3), engine) == 15


def test_an_item_may_outgrow_its_field():
    moves = lambda n: [(n + 1, (1, 1, 1 if n < 100 else 10**9))]  # noqa: E731
    assert solved(Space([0], moves, lambda n: n == 102), "compiled") == (102, 102, 2 * 10**9 + 100)


def test_tuples_of_floats_are_interpreted():
    result = solve(graph_space([("S", "G", (0.5, 1))]), engine="compiled")
    assert (result.cost, result.stats.engine) == ((0.5, 1), "interpreted")


def test_a_limit_on_tuples(engine):
    space = Space([0], lambda n: [(n + 1, (1, -2))], lambda n: n == 5)
    statuses = [
        solve(space, engine=engine, limits=Limits(max_cost=most)).status
        for most in (4, 4.5, 5, (5, -11), (5, -10))
    ]
    assert statuses == ["limit", "limit", "solved", "limit", "solved"]


def test_a_long_corridor(engine):
    space = Space([0], lambda n: [(n + 1, 2)] if n < 30_000 else [], lambda n: True)
    assert solved(space, engine, maximize=True) == 60_000


@pytest.mark.thorough
def test_a_corridor_of_a_million_states(engine):
    space = Space([0], lambda n: [(n + 1, 2)] * (n < 10**6), lambda n: n == 10**6)
    assert solved(space, engine, maximize=True) == 2 * 10**6
    assert count_paths(space, engine=engine) == 1


def wide_and_endless():
    """The cheap way to a goal is hard to see, and the space has no end."""
    moves = lambda n: [((n * 3 + k) % 1_000_003, (n * k) % 7 + 1) for k in (1, 2, 3)]  # noqa: E731
    return Space([1], moves, lambda n: n % 1009 == 0)


def test_anytime_reports_each_better_path(engine):
    found = []
    result = solve(wide_and_endless(), "anytime", engine, on_solution=found.append)
    costs = [each.cost for each in found]
    assert len(costs) > 1 and costs == sorted(set(costs), reverse=True)
    assert all(sum(step.cost for step in each.steps) == each.cost for each in found)
    assert (
        (result.cost, result.optimal) == (solve(wide_and_endless()).cost, True) == (costs[-1], True)
    )


def test_anytime_at_a_limit(engine):
    def at(states):
        result = solve(graph_space(edges), "anytime", engine, Limits(max_states=states))
        return result.status, result.cost, result.optimal, result.limit

    edges = [
        ("S", "A", 1),
        ("S", "B", 2),
        ("S", "C", 2),
        ("A", "G", 9),
        ("B", "D", 1),
        ("D", "G", 1),
    ]
    assert at(1) == ("limit", None, False, "max_states")
    assert at(3) == ("solved", 10, False, "max_states")
    assert at(9) == ("solved", 4, True, None)


def test_distances_take_tuples_and_the_cost_so_far(engine):
    pairs = distances(Space([0], lambda n: [((n + 1) % 3, (1, -n))]), engine=engine)
    assert dict(pairs) == {0: 0, 1: (1, 0), 2: (2, -1)} and pairs.farthest() == [2]
    doubling = distances(Space([0], lambda n, cost: [((n + 1) % 4, cost + 1)]), engine=engine)
    assert dict(doubling) == {0: 0, 1: 1, 2: 3, 3: 7}


def test_what_cannot_take_a_form_names_what_can():
    timed = Space([0], lambda n, cost: [(1, 1)], bool)
    for question in (optimal_dag, count_paths, lambda space: distances(space, to_goal=True)):
        with pytest.raises(SpaceError, match="use solve"):
            question(timed)
    with pytest.raises(SpaceError, match="solve"):
        optimal_dag(graph_space([("S", "G", (1, 1))]))
    with pytest.raises(OptionError, match="use acyclic or anytime"):
        solve(timed, "dijkstra", maximize=True)


def test_slices_and_batches_maximize():
    space = graph_space([("S", "G", 5), ("S", "G", 8)])
    assert Search(space, maximize=True).advance(100).cost == 8
    assert [result.cost for result in solve_many([space], maximize=True)] == [8]


@pytest.mark.parametrize("algorithm", ["dijkstra", "beam"])
def test_a_start_ties_with_a_free_move_among_tuple_costs(engine, algorithm):
    """Both reach place 1 for nothing, and the move has more left, so the start is dropped."""
    space = Space(
        [(0, 5), (1, 0)],
        lambda s: [((s[0] + 1, s[1]), (s[0], 0))],
        lambda s: s[0] == 2,
        dominance=lambda s: s,
    )
    result = solve(space, algorithm, engine)
    assert (result.path, result.stats.expanded) == ([(0, 5), (1, 5), (2, 5)], 2)
