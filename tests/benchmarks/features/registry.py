"""The list of features, and the maps on which they run."""

import random
from collections.abc import Callable
from typing import NamedTuple

FEATURES = {}


class Feature(NamedTuple):
    """side: that of the large map. most: the highest ratio that is allowed."""

    make: Callable
    alternative: str
    side: int
    most: float


def feature(name, alternative, side=200, most=2):
    def register(make):
        FEATURES[name] = Feature(make, alternative, side, most)
        return make

    return register


class Terrain:
    """Entering a cell costs its number."""

    def __init__(self, side, highest=9):
        chance = random.Random(side)
        self.side, self.last = side, (side - 1, side - 1)
        self.cells = [[chance.randint(1, highest) for _ in range(side)] for _ in range(side)]

    def starts(self):
        return [(0, 0)]

    def successors(self, cell):
        row, col = cell
        for r, c in ((row + 1, col), (row, col + 1), (row - 1, col), (row, col - 1)):
            if 0 <= r < self.side and 0 <= c < self.side:
                yield (r, c), self.cells[r][c]

    def is_goal(self, cell):
        return cell == self.last


class Guided(Terrain):
    def heuristic(self, cell):
        return 2 * self.side - 2 - cell[0] - cell[1]


class Downhill(Terrain):
    """It has no cycles."""

    def successors(self, cell):
        row, col = cell
        for r, c in ((row + 1, col), (row, col + 1)):
            if r < self.side and c < self.side:
                yield (r, c), self.cells[r][c]


class Walls:
    """A state is a cell and the walls that may still be broken."""

    def __init__(self, cells, breaks):
        self.cells, self.breaks, self.side = cells, breaks, len(cells)

    def starts(self):
        return [(0, 0, self.breaks)]

    def successors(self, state):
        row, col, left = state
        for r, c in ((row + 1, col), (row, col + 1), (row - 1, col), (row, col - 1)):
            if 0 <= r < self.side and 0 <= c < self.side and left >= self.cells[r][c]:
                yield (r, c, left - self.cells[r][c]), 1

    def is_goal(self, state):
        return state[0] == state[1] == self.side - 1

    def dominance(self, state):
        return state[:2], state[2]


def wall_cells(side):
    chance = random.Random(side)
    return [
        [int(chance.random() < 0.25 and 6 < row + col < 2 * side - 8) for col in range(side)]
        for row in range(side)
    ]
