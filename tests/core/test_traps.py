"""Small cases that search libraries have got wrong, for every algorithm and engine."""

import gc
import signal
from decimal import Decimal
from fractions import Fraction
from math import inf, nan

import numpy as np
import pytest

from graph_spaces import COMPILED, EXACT, INEXACT, Endless, Fuelled, Graph, runs
from statesearch import Bits, Limits, Space, SpaceError, solve

EVERY = [*EXACT, *INEXACT]
each_run = pytest.mark.parametrize(("algorithm", "engine"), runs(EVERY))
each_algorithm = pytest.mark.parametrize("algorithm", EVERY)


def space_of(edges, start, goal):
    return Space(
        [start],
        lambda state: [(target, cost) for source, target, cost in edges if source == state],
        lambda state: state == goal,
        goals=[goal],
        predecessors=lambda state: [(edge[0], edge[2]) for edge in edges if edge[1] == state],
    )


@pytest.mark.parametrize(("algorithm", "engine"), runs([*EXACT, "beam"]))
def test_an_inconsistent_heuristic_reopens_a_state(algorithm, engine):
    edges = [(0, 1, 3), (1, 2, 3), (2, 3, 3), (0, 2, 8), (0, 3, 10)]
    result = solve(Graph(edges, [0], [3], {0: 9, 1: 6}), algorithm, engine)
    assert (result.cost, result.path) == (9, [0, 1, 2, 3])


@each_run
def test_the_goal_is_tested_when_it_is_expanded(algorithm, engine):
    assert solve(Graph([(0, 2, 10), (0, 1, 1), (1, 2, 1)], [0], [2]), algorithm, engine).cost == 2


@each_run
def test_a_zero_cost_loop_ends(algorithm, engine):
    edges = [(0, 1, 1), (1, 1, 0), (1, 2, 1), (3, 2, 0)]
    assert solve(Graph(edges, [0], [2]), algorithm, engine).path == [0, 1, 2]
    assert solve(Graph(edges, [0], [3]), algorithm, engine).status == "unsolvable"


@each_run
def test_a_start_that_is_a_goal(algorithm, engine):
    result = solve(Graph([(0, 1, 1)], [0], [0]), algorithm, engine)
    assert (result.cost, result.path, result.steps, result.optimal) == (0, [0], [], True)


@each_run
def test_no_starts(algorithm, engine):
    result = solve(Graph([(0, 1, 1)], [], [1]), algorithm, engine)
    assert (result.status, result.lower_bound, result.closest) == ("unsolvable", inf, [])


@each_run
def test_the_second_start_is_nearer(algorithm, engine):
    result = solve(Graph([(0, 2, 5), (1, 2, 2)], [0, 1], [2]), algorithm, engine)
    assert (result.cost, result.path) == (2, [1, 2])


@each_run
@pytest.mark.parametrize(("costs", "label"), [((5, 2), 1), ((2, 5), 0)])
def test_the_cheaper_of_two_parallel_edges(algorithm, engine, costs, label):
    result = solve(Graph([(0, 1, cost) for cost in costs], [0], [1]), algorithm, engine)
    assert (result.cost, result.steps) == (2, [(1, 2, label)])


@pytest.mark.parametrize(("algorithm", "engine"), runs(["auto", "dijkstra", "astar", *INEXACT]))
def test_a_dearer_state_with_more_fuel_survives(algorithm, engine):
    space = Fuelled(Graph([(0, 1, 1), (0, 1, 5), (1, 2, 1)], [0], [2]), 1, burn=[1, 0, 1])
    assert solve(space, algorithm, engine).cost == 6


@pytest.mark.parametrize("algorithm", ["bfs", *EVERY])
def test_states_are_never_ordered(algorithm):
    edges = [("S", 1, 1), ("S", "1", 1), (1, "G", 1), ("1", "G", 1)]
    assert solve(space_of(edges, "S", "G"), algorithm).cost == 2


@pytest.mark.parametrize("algorithm", ["bfs", *EVERY])
def test_a_false_value_is_an_ordinary_state(algorithm):
    for state in (None, 0, (), False):
        for path in ([state, "A", "B"], ["A", state, "B"], ["A", "B", state]):
            edges = [(path[0], path[1], 1), (path[1], path[2], 1), (path[1], path[0], 1)]
            assert solve(space_of(edges, path[0], path[2]), algorithm).path == path


@pytest.mark.parametrize(("algorithm", "engine"), runs(["bfs", *EVERY]))
@pytest.mark.parametrize("cost", [-1, nan, inf])
def test_a_bad_number_as_a_cost(algorithm, engine, cost):
    space = Graph([(7, 8, cost), (8, 9, 1)], [7], [9])
    with pytest.raises(SpaceError, match=rf"successors\(7\) yielded the cost {cost} .* to 8"):
        solve(space, algorithm, engine)


@pytest.mark.parametrize("algorithm", ["bfs", *EVERY])
@pytest.mark.parametrize("cost", ["3", None, 1j, Decimal("NaN"), Fraction(-1, 2)], ids=repr)
def test_a_cost_that_is_no_distance(algorithm, cost):
    with pytest.raises(SpaceError, match=r"successors\('A'\) yielded the cost .* to 'B'"):
        solve(space_of([("A", "B", cost)], "A", "B"), algorithm)


@pytest.mark.parametrize("algorithm", ["bfs", *EVERY])
def test_a_list_as_a_state(algorithm):
    for space in (space_of([], [0], 1), space_of([(0, 2, 1), (0, [1], 1)], 0, 1)):
        with pytest.raises(SpaceError, match="use a tuple for a list"):
            solve(space, algorithm)


@pytest.mark.parametrize("algorithm", ["bfs", *EVERY])
@pytest.mark.parametrize(
    ("start", "step"),
    [
        (0, lambda n: n + 1),
        ("ab", lambda word: word[::-1]),
        ((0, 0), lambda cell: (cell[0] + 1, cell[1])),
        ((0, 0, 0), lambda cell: (cell[0], cell[1] + 1, cell[2])),
        ((0, 0, 0, 0), lambda board: (*board[1:], 1)),
    ],
    ids=["int", "str", "pair", "triple", "four"],
)
def test_a_state_with_no_cost(algorithm, start, step):
    space = Space(
        [start], lambda s: [step(s)], lambda s: s == "G", goals=["G"], predecessors=lambda s: []
    )
    with pytest.raises(SpaceError, match="not a bare state"):
        solve(space, algorithm)


@each_algorithm
@pytest.mark.parametrize("kind", [Fraction, Decimal])
def test_exact_fractions_stay_exact(algorithm, kind):
    edges = [("A", "B", kind("0.1")), ("B", "C", kind("0.2")), ("A", "C", kind("0.31"))]
    space = space_of(edges, "A", "C")
    space.heuristic = lambda state: kind("0.05") * (state != "C")
    result = solve(space, algorithm)
    assert (result.cost, type(result.cost)) == (kind("0.3"), kind)


@each_algorithm
def test_narrow_numpy_costs_do_not_wrap(algorithm):
    result = solve(space_of([(n, n + 1, np.uint8(200 + n)) for n in range(3)], 0, 3), algorithm)
    assert (result.cost, type(result.cost)) == (603, int)


@each_run
def test_a_total_beyond_64_bits(algorithm, engine):
    space = Graph([(0, 1, 2**62), (1, 2, 2**62), (2, 3, 2**62 + 1)], [0], [3])
    assert solve(space, algorithm, engine).cost == 3 * 2**62 + 1


class Doubling:
    def starts(self):
        return [(0, 1)]

    def successors(self, state):
        moves, mask = state
        yield (moves + 1, mask << 1 | 1), 1

    def is_goal(self, state):
        return state[1] >> 70 == 1

    def dominance(self, state):
        return state[0], Bits(state[1])


@pytest.mark.parametrize(("algorithm", "engine"), runs(["bfs", "dijkstra", "idastar"]))
def test_a_mask_with_bit_70(algorithm, engine):
    assert solve(Doubling(), algorithm, engine).path[-1] == (70, 2**71 - 1)


@pytest.mark.parametrize(("algorithm", "engine"), runs(["bfs", *EVERY]))
@pytest.mark.parametrize(
    "limit", [{"max_states": 40}, {"max_cost": 40}, {"max_seconds": 0.02}], ids=str
)
def test_an_endless_space_stops_at_a_limit(algorithm, engine, limit):
    solve(Endless(), algorithm, engine, Limits(max_states=1))  # compiling is not what is timed
    result = solve(Endless(), algorithm, engine, Limits(**limit))
    assert (result.status, result.limit, result.cost) == ("limit", *limit, None)
    assert (0 if "max_seconds" in limit else 15) <= result.lower_bound < inf
    assert result.closest == list(range(len(result.closest)))


class HeavyEndless:
    """Its states are too large to hide in memory that the process has freed before."""

    def starts(self):
        return [(0, b"")]

    def successors(self, state):
        yield (state[0] + 1, b"x" * 200_000), 0

    def is_goal(self, state):
        return state == (-1, b"")

    def goals(self):
        return [(-1, b"")]

    def predecessors(self, state):
        yield (state[0] - 1, b""), 1


@pytest.mark.parametrize(("algorithm", "engine"), runs(["bfs", *EVERY]))
def test_an_endless_space_stops_at_the_memory_limit(algorithm, engine):
    space, guard = (HeavyEndless(), 2000) if engine == "interpreted" else (Endless(cost=0), 10**7)
    result = solve(space, algorithm, engine, Limits(max_memory=1 << 20, max_states=guard))
    assert (result.status, result.limit) == ("limit", "max_memory")
    assert 0 <= result.lower_bound < inf


@pytest.mark.parametrize("algorithm", ["bfs", *EVERY])
def test_endless_edges_from_one_state_stop_at_the_time_limit(algorithm):
    def successors(state):
        while True:
            yield 0, 1

    space = Space([0], successors, lambda n: n == 1, goals=[1], predecessors=successors)
    assert solve(space, algorithm, "interpreted", Limits(max_seconds=0.01)).limit == "max_seconds"


class Corridor:
    def __init__(self, length):
        self.length = length

    def starts(self):
        return [1]

    def successors(self, number):
        if number < self.length:
            yield number + 1, 1

    def is_goal(self, number):
        return number == self.length

    def heuristic(self, number):
        return self.length - number

    def goals(self):
        return [self.length]

    def predecessors(self, number):
        yield number - 1, 1


@pytest.mark.thorough
@pytest.mark.parametrize(("algorithm", "engine"), runs(["bfs", *EVERY[1:]]))
def test_a_corridor_needs_no_recursion(algorithm, engine):
    length = 1_000_000 if engine == "compiled" else 20_000
    result = solve(Corridor(length), algorithm, engine)
    assert result.path == list(range(1, length + 1))
    assert len(repr(result)) < 200


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
@pytest.mark.parametrize(("algorithm", "engine"), runs(COMPILED[1:]))
def test_ctrl_c_stops_a_search_that_would_never_end(algorithm, engine):
    solve(Endless(), algorithm, engine, Limits(max_states=1))
    # Python drops an interrupt that lands in a collector's callback, and Hypothesis leaves one.
    callbacks, gc.callbacks[:] = gc.callbacks[:], []
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            solve(Endless(), algorithm, engine, Limits(max_seconds=20))
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
        gc.callbacks[:] = callbacks
