"""The names that the examples in what-compiles.md use."""

# ruff: noqa: F401
import bisect
import functools
import itertools
import math
import operator
from array import array
from collections import defaultdict, deque
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from statesearch import Bits, Grid, Space


class Walker(NamedTuple):
    row: int
    col: int

    def moved(self, down=0, right=0):
        return Walker(self.row + down, self.col + right)


@dataclass(frozen=True, order=True)
class Lamp:
    at: Walker
    lit: bool

    def __post_init__(self):
        assert self.reach >= 0

    @property
    def reach(self):
        return self.at.row + 3 * self.lit


class Pile:
    def __init__(self, cards):
        self.cards = cards

    def __eq__(self, other):
        return self.cards == other.cards

    def __hash__(self):
        return hash(tuple(self.cards))


class Counting:
    def __init__(self, goal):
        self.goal, self.log = goal, print

    def starts(self):
        return [0]

    def successors(self, n):
        yield n + 1, 1, f"add one to {n}"
        yield from ((n * k, 1.5) for k in (2, 3))

    def is_goal(self, n):
        return n == self.goal


Heading = Enum("Heading", "UP RIGHT DOWN LEFT", start=0)
BOARD = (3, 1, 0, 2, 5, 4)
MAZE = ["..#", "a7.", "#.."]
GRID = Grid([[0, 1, 0], [0, 0, 1]])
HEIGHTS = array("d", [0.5, 1.5, 4.0])
ROADS = [[(1, 4), (2, 0.5)], [], [(0, 1)]]
ARROWS = [[0, 1, "right"], [1, 0, "down"], [0, -1, "left"]]
WALLS = {(0, 1), (2, 2)}
TOLLS = defaultdict(int, {1: 5})
NUMBERED = defaultdict(lambda: len(NUMBERED))
TOWNS = {"Arad": ["Sibiu", "Zerind"], "Sibiu": ["Fagaras"], "Fagaras": ["Bucharest"]}
HERO = {"name": "Ada", "keys": {1, 2}, "gold": 30}
LEVEL = {"doors": {0: {"red"}, 1: {"blue"}, 2: set()}, "piles": {"a": Pile([4, 5, 6])}}
RULES = {"double": lambda n: 2 * n, "negate": operator.neg}
FIELDS = ["lit"]


def turned(heading, way):
    match heading, way:
        case 0, "left":
            return 3
        case _, "left" | "right":
            return heading + (1 if way == "right" else -1)


@functools.cache
def routes(rows, cols):
    return routes(rows - 1, cols) + routes(rows, cols - 1) if rows and cols else 1


def region(start):
    steps, queue = {start: 0}, deque([start])
    while queue:
        cell = queue.popleft()
        for other in GRID.neighbors(*cell):
            if other not in steps and not GRID[other]:
                steps[other] = steps[cell] + 1
                queue.append(other)
    return len(steps), max(steps.values())


class Branch:
    def __init__(self, parent=None):
        self.parent = parent

    def root(self):
        return self.parent.root() if self.parent else self


TREE = [TRUNK := Branch(), *(Branch(Branch(TRUNK)) for _ in range(3))]
