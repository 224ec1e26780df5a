"""Pareto fronts in both engines: the right nodes survive, and the work is near to linear."""

import random
from array import array
from dataclasses import dataclass

import pytest

from statesearch import Limits, Space, solve, tradeoffs
from statesearch.core.dominance import Front, Staircase
from statesearch.engines.compiled.host.workspace import point
from statesearch.engines.compiled.storage.fronts import FrontLinks


class Splayed:
    """The compiled engine's staircase, run as plain Python."""

    def __init__(self, size):
        self.links, self.points, self.newest, self.looks = FrontLinks(), {}, -1, 0
        self.memory = [array("i", [0]) * size for _ in range(3)]
        for column, items in zip(self.links.columns(), self.memory, strict=True):
            point(column, items)

    def point_of(self, node):
        self.looks += 1
        return self.points[node]

    def admit(self, new, node):
        if self.links.is_covered(self.newest, new, self.point_of):
            return None
        beaten, self.points[node] = [], new
        head = self.links.insert(self.newest, node, new, self.point_of, beaten.append)
        self.links.heads[node], self.newest = head, node
        return beaten


@pytest.mark.parametrize("spread", [0, 2, 15])
def test_both_staircases_agree_with_comparing_every_pair(spread):
    rng = random.Random(spread)
    for _ in range(12):
        fronts = Front(), Staircase(), Splayed(80)
        for node in range(80):
            first = rng.randrange(40)
            new = first, rng.randint(0, spread) - first + rng.choice([0, 0, 0, 0.5])
            outcomes = [front.admit(new, node) for front in fronts]
            assert len({str(each and sorted(each)) for each in outcomes}) == 1


@pytest.mark.parametrize("order", ["rising", "falling", "shuffled"])
def test_a_point_is_placed_in_about_log_n_steps(order):
    firsts = list(range(1000))[:: -1 if order == "falling" else 1]
    if order == "shuffled":
        random.Random(0).shuffle(firsts)
    front = Splayed(1000)
    assert [front.admit((first, -first), first) for first in firsts] == [[]] * 1000
    assert front.looks < 25 * 1000


@dataclass(frozen=True)
class Knapsack:
    """Each item is left at a cost, or taken for some room and some weight."""

    items: tuple
    room: int

    def starts(self):
        return [(0, self.room, self.room)]

    def successors(self, state):
        item, room, weight = state
        if item < len(self.items):
            cost, size, mass, taking = self.items[item]
            yield (item + 1, room, weight), cost
            if room >= size and weight >= mass:
                yield (item + 1, room - size, weight - mass), taking

    def is_goal(self, state):
        return state[0] == len(self.items)


class OneResource(Knapsack):
    def dominance(self, state):
        return state[0], state[1]


class TwoResources(Knapsack):
    def dominance(self, state):
        return state[0], state[1:]


@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra"])
@pytest.mark.parametrize("kind", [OneResource, TwoResources])
def test_the_engines_keep_the_same_nodes_and_the_hint_saves_work(kind, algorithm):
    rng = random.Random(1)
    for _ in range(15):
        items = []
        for _ in range(11):
            cost, taking = (1, 1) if algorithm == "bfs" else (rng.randint(0, 9), 0)
            size = rng.randint(-9, 9)
            mass = rng.randint(-3, 3) - size if kind is TwoResources else 0
            items.append((cost, size, mass, taking))
        space, limits = kind(tuple(items), 20), Limits(max_states=rng.choice([40, None, None]))
        outcomes = []
        for engine in ("compiled", "interpreted"):
            result = solve(space, algorithm, engine, limits)
            stats = result.stats
            assert stats.engine == engine
            outcomes.append((result.closest, stats.expanded, stats.generated, stats.stored))
        assert outcomes[0] == outcomes[1]
        plain = solve(space, algorithm, "interpreted", ignore="dominance")
        if result.solved:
            assert result.cost == plain.cost
            assert stats.expanded <= plain.stats.expanded


def test_bfs_expands_no_node_that_its_own_layer_has_beaten(engine):
    def earn(state):
        turn, coins = state
        return [((turn + 1, coins + more), 1) for more in range(5) if turn < 30]

    space = Space([(0, 0)], earn, lambda state: False, dominance=lambda state: state)
    assert solve(space, "bfs", engine).stats.expanded == 31


def test_tradeoffs_over_two_resources_are_those_of_brute_force():
    rng = random.Random(2)
    ends = [(rng.randrange(6), rng.randrange(9), rng.randrange(9)) for _ in range(60)]
    space = Space(
        [-1],
        lambda at: [(end, ends[end][0]) for end in range(60) if at < 0],
        lambda at: at >= 0,
        dominance=lambda at: (at, ends[at][1:]),
    )
    best = {
        end
        for end in ends
        if not any(
            other != end and other[0] <= end[0] and other[1] >= end[1] and other[2] >= end[2]
            for other in ends
        )
    }
    front = tradeoffs(space)
    found = [(way.cost, *left) for way, left in zip(front, front.resources, strict=True)]
    assert sorted(found) == sorted(best)
