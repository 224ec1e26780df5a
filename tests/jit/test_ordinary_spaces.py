"""Spaces in spellings that need the whole search around them to compile."""

import itertools
from dataclasses import dataclass, field
from math import inf

import numpy as np
import pytest

from statesearch import Space, solve

TURNS = [[1, 2, 3, 0, 4, 5], [0, 1, 4, 2, 5, 3]]
WALLS = (np.arange(16).reshape(4, 4) % 3 == 1).astype(np.int64)


def crossings(sides):
    here = [person for person, side in enumerate(sides[:-1]) if side == sides[-1]]
    edges = []
    for size in (1, 2):
        for group in itertools.combinations(here, size):
            moved = tuple(
                1 - side if n in group or n == 4 else side for n, side in enumerate(sides)
            )
            edges.append((moved, max((1, 2, 5, 10)[person] for person in group), group))
    return edges


def turns(board):
    return [(tuple(board[place] for place in turn), 1) for turn in TURNS]


def breaking(state):
    row, col, left = state
    for down, right in {"down": (1, 0), "right": (0, 1)}.values():
        if row + down < 4 and col + right < 4 and left >= WALLS[row + down, col + right]:
            yield (row + down, col + right, left - WALLS[row + down, col + right]), 1


MOVES = [(0, 1, 0, 1), (1, 0, 0, 1), (1, 1, 1, 1.5)]
LINKS = [[[1, 2.5], [2, 1]], [[3, 1]], [[1, 0.5]], []]
FUEL = [[inf, 1, 3], [1, inf, 1], [3, 1, inf]]
POINTS = np.array([[0.0, 0.1], [3.3, 1.7], [0.9, 4.2], [5.1, 5.3]])
CAPS = (2, 3)


def refuelled(state):
    here, fuel = state
    for there, need in enumerate(FUEL[here]):
        if need <= fuel:
            yield (there, fuel - need), 1 << need


def flown(here):
    for there in range(here + 1, min(here + 3, 4)):
        (x, y), (u, v) = POINTS[here], POINTS[there]
        yield there, ((x - u) ** 2 + (y - v) ** 2) ** 0.5


@dataclass(frozen=True)
class Trip:
    stop: int
    last: tuple = field(default_factory=lambda: (0, 0))

    def onward(self):
        return [(self.__class__(self.stop + 1), 1), (Trip(self.stop + 2, (self.stop, 1)), 3)]


def loaded(state):
    for load in itertools.product(*[range(cap) for cap in CAPS]):
        yield (state[0] + load[0], state[1] + load[1]), 1


SPACES = {
    "ints beside a float in the data": Space(
        [(0, 0, 0)],
        lambda s: [((s[0] + a, s[1] + b, s[2] + c), cost) for a, b, c, cost in MOVES],
        lambda s: s[:2] == (2, 3),
    ),
    "edges as lists": Space([0], lambda n: [(m, cost) for m, cost in LINKS[n]], lambda n: n == 3),
    "ints beside inf": Space([(0, 3)], refuelled, lambda s: s[0] == 2),
    "distances in NumPy": Space([0], flown, lambda n: n == 3),
    "a default factory": Space([Trip(0)], Trip.onward, lambda trip: trip.stop == 5),
    "a product of as many ranges as the data has": Space([(0, 0)], loaded, lambda s: s == (3, 5)),
    "labels of changing length": Space([(0,) * 5], crossings, lambda sides: all(sides)),
    "boards as long as the data": Space([tuple(range(6))], turns, lambda b: b[:2] == (5, 1)),
    "NumPy numbers as resources": Space(
        [(0, 0, 2)], breaking, lambda s: s[:2] == (3, 3), dominance=lambda s: (s[:2], s[2])
    ),
}


@pytest.mark.parametrize("space", SPACES.values(), ids=SPACES)
def test_it_compiles_and_agrees(space):
    compiled, expected = (solve(space, engine=engine) for engine in ("compiled", "interpreted"))
    assert compiled.stats.engine == "compiled"
    assert compiled.solved
    assert (compiled.cost, compiled.steps) == (expected.cost, expected.steps)


def test_an_int_and_an_equal_float_are_one_state():
    space = Space([0], lambda n: [(n + step, 1) for step in MOVES[2]], lambda n: n == 5.5)
    compiled, expected = (solve(space, engine=engine) for engine in ("compiled", "interpreted"))
    assert (compiled.cost, compiled.stats.engine) == (4, "compiled")
    assert (compiled.path, compiled.stats.stored) == (expected.path, expected.stats.stored)


@dataclass(frozen=True)
class Noted:
    n: int
    note: str = field(default="", compare=False)


def test_a_field_that_equality_leaves_out_is_on_the_path_and_may_be_read():
    space = Space([Noted(0)], lambda s: [(Noted(s.n + 1, "up"), 1)], lambda s: s.n == 2)
    result = solve(space, engine="compiled")
    assert (result.stats.engine, [s.note for s in result.path]) == ("compiled", ["", "up", "up"])
    space.is_goal = lambda s: s.note == "up"
    result = solve(space, engine="compiled")
    assert (result.stats.engine, result.cost) == ("compiled", 1)
