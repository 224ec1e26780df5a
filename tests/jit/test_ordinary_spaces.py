"""Spaces in spellings that need the whole search around them to compile."""

import itertools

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


SPACES = {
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
