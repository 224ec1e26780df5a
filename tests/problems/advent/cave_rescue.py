"""AoC 2018 day 22: reach the target in a cave, where a change of tool takes seven minutes."""

import functools
from enum import Enum, IntEnum, auto

from statesearch import Space


class Region(IntEnum):
    ROCKY = 0
    WET = 1
    NARROW = 2


class Tool(Enum):
    TORCH = auto()
    GEAR = auto()
    NEITHER = auto()


ALLOWED = {
    Region.ROCKY: {Tool.GEAR, Tool.TORCH},
    Region.WET: {Tool.GEAR, Tool.NEITHER},
    Region.NARROW: {Tool.TORCH, Tool.NEITHER},
}


def make(size):
    depth, target, margin = {"small": (510, (10, 10), 6), "large": (11109, (60, 730), 60)}[size]

    @functools.cache
    def erosion(x, y):
        if (x, y) in ((0, 0), target):
            index = 0
        elif y == 0:
            index = x * 16807
        elif x == 0:
            index = y * 48271
        else:
            index = erosion(x - 1, y) * erosion(x, y - 1)
        return (index + depth) % 20183

    def region(x, y):
        return Region(erosion(x, y) % 3)

    def successors(state):
        x, y, tool = state
        for other in ALLOWED[region(x, y)] - {tool}:
            yield (x, y, other), 7
        for nx, ny in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]:
            if 0 <= nx <= target[0] + margin and 0 <= ny <= target[1] + margin:
                if tool in ALLOWED[region(nx, ny)]:
                    yield (nx, ny, tool), 1

    def heuristic(state):
        x, y, tool = state
        return abs(x - target[0]) + abs(y - target[1]) + (0 if tool is Tool.TORCH else 7)

    return Space([(0, 0, Tool.TORCH)], successors, lambda s: s == (*target, Tool.TORCH), heuristic)
