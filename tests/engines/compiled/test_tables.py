"""The tables behind a compiled search, through every way in which they grow."""

import gc
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import pytest

from statesearch import Bits, Limits, Search, Space, distances, solve
from statesearch.core.budget import Budget
from statesearch.core.context import SearchContext, Terms
from statesearch.core.costs import NUMBERS
from statesearch.core.model import model_of
from statesearch.core.settings import Settings
from statesearch.engines.algorithms import BUILT_IN
from statesearch.engines.compiled.engine import prepare
from statesearch.engines.compiled.host import runner
from statesearch.engines.compiled.kernels import loop
from statesearch.support import memory


@dataclass(frozen=True)
class Scatter:
    """A walk over `size` points, which lie `stride` apart from `origin`, with fuel and flags."""

    size: int
    origin: int
    stride: int
    dearest: int = 1
    goal: int = -1

    def starts(self):
        yield self.origin, 0, 3

    def successors(self, state):
        point = (state[0] - self.origin) // self.stride
        for turn in (1, 2, 3):
            other = (point * turn + turn) % self.size
            fuel = (state[2] + other) % 4
            cost = 1 + (point * 7919 + other) % self.dearest
            yield (self.origin + other * self.stride, -(other % 3), fuel), cost

    def is_goal(self, state):
        return (state[0] - self.origin) // self.stride == self.goal

    def dominance(self, state):
        return state[:2], (state[2], Bits(state[2]))


def outcome(result):
    stats = result.stats
    return result.status, result.cost, result.closest, stats.expanded, stats.generated, stats.stored


@pytest.mark.thorough
@pytest.mark.parametrize("ignore", [(), ("dominance",)])
@pytest.mark.parametrize("dearest", [1, 9, 200])
@pytest.mark.parametrize(
    ("origin", "stride"),
    [(0, 1), (-100, -1), (-(2**31), 3), (5, 1000), (2**63 - 1, -1), (-(2**63), 2**50)],
)
def test_dense_and_hashed_tables_of_every_width(origin, stride, dearest, ignore):
    space = Scatter(1500, origin, stride, dearest)
    compiled = solve(space, engine="compiled", ignore=ignore)
    assert compiled.stats.engine == "compiled"
    assert outcome(compiled) == outcome(solve(space, engine="interpreted", ignore=ignore))


@pytest.mark.parametrize("unit", [1, 100, 0.25])
def test_dijkstra_with_many_equal_costs_keeps_the_interpreters_order(unit):
    """Such nodes are expanded in a batch. Free moves and cheaper ways must not upset that."""
    rng, apart, moves = random.Random(5), 10**12, []
    for _ in range(40):
        moves[:] = [
            [(rng.randrange(300) * apart, rng.randrange(4) * unit) for _ in range(rng.randrange(5))]
            for _ in range(300)
        ]
        goal, limits = rng.randrange(400) * apart, Limits(max_states=rng.randrange(100, 600))
        space = Space([0, apart], lambda n: moves[n // apart], lambda n, goal=goal: n == goal)
        compiled = solve(space, "dijkstra", "compiled", limits=limits)
        assert compiled.stats.engine == "compiled"
        assert outcome(compiled) == outcome(solve(space, "dijkstra", "interpreted", limits=limits))
        tables = (distances(space, engine=engine) for engine in ("compiled", "interpreted"))
        assert list(next(tables).items()) == list(next(tables).items())


def test_a_batch_does_not_run_on_into_a_node_that_was_dropped():
    """Node 3 waits behind node 2, at a cost that has since been beaten."""
    moves = [[(1, 1), (2, 2), (3, 2)], [(3, 0)], [(4, 0)], [], []]
    space = Space([0], lambda n: [(m << 40, cost) for m, cost in moves[n >> 40]])
    table = distances(space, engine="compiled")
    assert (table[4 << 40], table.stats.engine) == (2, "compiled")


def test_texts_that_differ_in_any_one_place_are_told_apart():
    words = ["a" * at + "b" + "a" * after for at in range(20) for after in range(20 - at)]
    numbers = {word: number for number, word in enumerate(["", *words])}
    moves = lambda n: [(numbers[word], 1 + words.index(word)) for word in words]  # noqa: E731
    table = distances(Space([0], moves), engine="compiled")
    assert (dict(table), table.stats.engine) == ({n: n for n in range(211)}, "compiled")


@pytest.mark.thorough
def test_a_workspace_that_is_used_again_remembers_nothing():
    rng = random.Random(3)
    for _ in range(150):
        size = rng.choice([3, 40, 700])
        space = Scatter(
            size, rng.randint(-99, 99), rng.choice([1, 1, 1, -7]), 5, rng.randrange(size)
        )
        results = (solve(space, "dijkstra", engine) for engine in ("compiled", "interpreted"))
        assert outcome(next(results)) == outcome(next(results))


def test_a_ranked_box_drops_the_interpreters_nodes_as_it_grows_hashes_and_is_used_again():
    def space_of(size, origin, far, scale):
        def successors(state):
            point, coins = (state[0] - origin) % far, state[1]
            for turn in (1, 2, 3, 4):
                other = (point * turn + 1) % size
                yield (origin + other + far * (other == 5), (coins + turn * other) % 11), 1

        def dominance(state):
            return state[0], (state[1] - 3) * scale

        return Space([(origin, 0), (origin, 1)], successors, lambda s: False, dominance=dominance)

    rng = random.Random(5)
    for _ in range(120):
        size, is_odd = rng.choice([4, 40, 700]), rng.random() < 0.1
        far, scale = rng.choice([(10**9, 1), (1000, 2 * 10**8)]) if is_odd else (1000, 1)
        space = space_of(size, rng.randint(-99, 99), far, scale)
        limits = Limits(max_states=rng.choice([None, None, 30]))
        results = (solve(space, "bfs", engine, limits) for engine in ("compiled", "interpreted"))
        assert outcome(next(results)) == outcome(next(results))
        if far > 1000 or scale > 1:
            runner._spare.clear()  # a workspace that has begun to hash goes on so


class Fuelled(Scatter):
    def dominance(self, state):
        return state[:2], state[2]


@pytest.mark.parametrize(
    ("algorithm", "space"),
    [
        ("bfs", Scatter(30, -5, 10**6, goal=11)),
        ("bfs", Fuelled(1500, -5, 1, goal=1111)),
        ("dijkstra", Scatter(30, -5, 10**6, 100, goal=11)),
        ("idastar", Scatter(30, -5, 10**6, 100, goal=11)),
    ],
)
def test_the_loops_are_plain_python_and_run_as_such(algorithm, space):
    method = BUILT_IN[algorithm]
    solve(space, algorithm, "compiled")  # which finds the widths of the fields
    model = method.view(model_of(space))
    run = SearchContext(Terms(Settings(), NUMBERS, Budget(Limits())), pause_at=10**9)
    plan = prepare(method.kernel, model, run.terms).plan
    found = next(runner.run_compiled(partial(loop.run, model, plan), plan, model, run))
    expected = solve(space, algorithm, "interpreted")
    assert (found.cost, found.trace()) == (expected.cost, expected.path)
    assert run.expanded == expected.stats.expanded


def test_a_state_with_no_words():
    assert distances(Space([()], lambda s: [((), 1)], bool), engine="compiled") == {(): 0}


def test_a_path_keeps_the_types_that_the_space_gave():
    space = Space([(0, 0)], lambda s: [((s[0] + 1, s[0] == 0), 1)], lambda s: s[0] == 2)
    assert repr(solve(space, engine="compiled").path) == "[(0, 0), (1, True), (2, False)]"


class Count(NamedTuple):
    n: int


def test_recorded_states_keep_their_classes():
    space = Space([(0,)], lambda s: [(Count(min(s[0] + 1, 2)), 1)], lambda s: False)
    assert repr(list(distances(space, engine="compiled"))) == "[(0,), Count(n=1), Count(n=2)]"


@pytest.mark.parametrize("scale", [1, -1, 20_000, -(2**40)])
def test_breadth_first_search_with_resources_of_any_size(scale):
    def successors(state):
        for turn in (1, 2, 3):
            yield ((state[0] * turn + 1) % 997, (state[1] + turn) % 5), 1

    space = Space([(0, 0)], successors, lambda s: False, dominance=lambda s: (s[0], s[1] * scale))
    compiled = solve(space, engine="compiled")
    assert compiled.stats.engine == "compiled"
    assert outcome(compiled) == outcome(solve(space, engine="interpreted"))


@pytest.mark.thorough
def test_searches_in_threads_are_independent(engine):
    spaces = [Scatter(900 + size, size, 1 + size % 3 * 10**9, 7, 800) for size in range(12)]
    limits = Limits(max_memory=20_000_000)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda space: solve(space, "auto", engine, limits), spaces))
    assert list(map(outcome, results)) == [outcome(solve(s, engine="interpreted")) for s in spaces]


def test_searches_that_take_turns_are_independent():
    spaces = [Scatter(500, origin, 1, goal=400 + origin) for origin in range(3)]
    searches = [Search(space, engine="compiled") for space in spaces]
    while not all(results := [search.advance(7) for search in searches]):
        pass
    assert list(map(outcome, results)) == [outcome(solve(s, engine="interpreted")) for s in spaces]


@pytest.mark.thorough
def test_a_thousand_searches_leak_nothing(engine):
    def search(times):
        for turn in range(times):
            ballast = [turn] * 2000  # converted for each search
            space = Space([0], lambda n, b=ballast: [(n + 1, b[n])], lambda n: n == 20)
            assert solve(space, "dijkstra", engine).cost == 20 * turn
        gc.collect()
        return len(gc.get_objects()), memory.resident()

    # A late import may add to one round, but a leak adds to each.
    objects, resident = zip(search(50), search(1000), search(1000), strict=True)
    assert min(after - before for before, after in pairwise(objects)) < 200
    assert min(after - before for before, after in pairwise(resident)) < 4_000_000  # of 16 MB
