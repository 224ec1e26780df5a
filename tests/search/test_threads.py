"""One search on several threads gives what one core does."""

import _thread
import random
import threading

import networkx
import pytest

from search.shared_spaces import (
    KINDS,
    check_solved,
    check_table,
    pancakes,
    random_space,
    share_at_once,
)
from statesearch import LimitError, Limits, OptionError, Space, distances, solve
from statesearch.core.settings import Settings
from statesearch.questions.survey import survey

NINE_PANCAKES = [1, 8, 56, 391, 2278, 10666, 38015, 93585, 132697, 79379, 5804]


@pytest.mark.thorough
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("weighted", [False, True])
def test_against_networkx(monkeypatch, kind, weighted):
    share_at_once(monkeypatch)
    for seed in range(8):
        space, costs = random_space(kind, seed, weighted)
        for threads in (1, 2, 3, 8):
            result = solve(space, engine="compiled", threads=threads)
            check_solved(result, space, costs)
            assert result.stats.threads == threads
            if kind != "dominance" and seed < 3:
                check_table(distances(space, engine="compiled", threads=threads), space, costs)


def test_astar_with_a_heuristic_that_reopens_states(monkeypatch):
    share_at_once(monkeypatch)
    for seed in range(10):
        rng, graph = random.Random(seed), networkx.MultiDiGraph()
        moves = [
            [(m, rng.randrange(6)) for m in ((n + 1) % 300, *rng.sample(range(300), 2))]
            for n in range(300)
        ]
        graph.add_weighted_edges_from((n, *move) for n in range(300) for move in moves[n])
        left = networkx.shortest_path_length(graph, target=299, weight="weight")
        guesses = [left[n] * rng.randrange(2) for n in range(300)]
        space = guided(moves, guesses)
        for threads in (2, 3, 8):
            result = solve(space, "astar", "compiled", threads=threads)
            assert (result.cost, result.stats.threads) == (left[0], threads)
            assert sum(step.cost for step in result.steps) == left[0]


def guided(moves, guesses):
    return Space([0], lambda n: moves[n], lambda n: n == 299, heuristic=lambda n: guesses[n])


def test_the_time_limit_stops_every_thread(monkeypatch):
    share_at_once(monkeypatch)
    limits = Limits(max_states=1000)
    solve(pancakes(13), engine="compiled", limits=limits, threads=2)  # which compiles it
    result = solve(pancakes(13), engine="compiled", limits=Limits(max_seconds=0.5), threads=2)
    assert (result.limit, result.stats.threads) == ("max_seconds", 2)
    assert not [each for each in threading.enumerate() if each.name.startswith("statesearch_")]


@pytest.mark.parametrize("threads", [2, 3, 8])
def test_idastar(threads):
    space = pancakes(8)
    for goal in [(3, 0, 6, 2, 7, 4, 1, 5), (1, 5, 2, 7, 0, 4, 6, 3)]:
        space.is_goal = lambda stack, goal=goal: stack == goal
        result = solve(space, "idastar", "compiled", threads=threads)
        assert result.cost == len(result.steps) == solve(space).cost
        assert result.stats.threads > 1


def test_wide_layers_are_shared_by_default_settings():
    table = distances(pancakes(9), threads=2)
    assert (list(table.layers().values()), table.stats.threads) == (NINE_PANCAKES, 2)


def test_explore_finds_what_one_core_does(monkeypatch):
    share_at_once(monkeypatch)
    space = pancakes(7)
    space.is_goal = lambda stack: stack == (3, 0, 6, 2, 4, 1, 5)
    one, three = (survey(space, Settings(engine="compiled", threads=n), None) for n in (1, 3))
    for fact in ("states", "goals", "dead_ends", "layers", "optimal_paths"):
        assert getattr(three, fact) == getattr(one, fact)
    assert three.states == 5040


def test_tuple_costs_and_the_cost_so_far(monkeypatch):
    share_at_once(monkeypatch)
    pairs = Space([1], lambda n: [(n * k % 211, (1, -n)) for k in (2, 3)], lambda n: n == 7)
    timed = Space([1], lambda n, t: [(n * k % 211, 1 + -t % k) for k in (2, 3)], lambda n: n == 7)
    for space in (pairs, timed):
        result = solve(space, engine="compiled", threads=3)
        assert (result.cost, result.stats.threads) == (solve(space).cost, 3)


@pytest.mark.parametrize(
    ("space", "how", "why"),
    [
        (Space([0], lambda n: [(n + 10**9, 1)] * (n < 10**14)), {}, "too narrow"),
        (Space([0], lambda n: [(n + 1, 1)] * (n < 10**5)), {}, "dense table"),
        (pancakes(5), {"engine": "interpreted"}, "only compiled code"),
        (pancakes(5), {"algorithm": "beam"}, "only bfs"),
    ],
)
def test_where_threads_cannot_help_it_says_why(space, how, why):
    stats = solve(space, threads=2, **{"engine": "compiled"} | how).stats
    assert stats.threads == 1 and why in stats.engine_reason


@pytest.mark.parametrize(
    ("limit", "value"), [("max_states", 200_000), ("max_memory", 12_000_000), ("max_cost", 6)]
)
def test_a_limit_leaves_what_is_certain(limit, value):
    with pytest.raises(LimitError, match=limit) as caught:
        distances(pancakes(10), engine="compiled", limits=Limits(**{limit: value}), threads=2)
    partial = caught.value.partial
    assert list(partial.layers().values())[:5] == [1, 9, 72, 575, 3963]
    assert partial.stats.threads == 2 and (limit != "max_states" or partial.stats.stored == value)


def test_ctrl_c_stops_every_thread():
    def interrupt(progress):
        if progress.expanded > 100_000:
            _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt):
        solve(pancakes(12), engine="compiled", on_progress=interrupt, threads=3)
    assert not [each for each in threading.enumerate() if each.name.startswith("statesearch_")]


def test_a_fault_in_one_thread_leaves_the_answer_to_the_interpreter(monkeypatch):
    share_at_once(monkeypatch)
    moves = lambda n: [((2 * n + k) % 997, 1 + n * 2**62 // 2**80) for k in (0, 1)]  # noqa: E731
    space = Space([0], moves, lambda n: n == 996)
    result = solve(space, engine="compiled", threads=3)
    assert (result.cost, result.stats.engine) == (10, "interpreted")


@pytest.mark.parametrize("threads", [-1, 1.5, True])
def test_a_bad_count(threads):
    with pytest.raises(OptionError, match="threads"):
        solve(pancakes(3), threads=threads)
