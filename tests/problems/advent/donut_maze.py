"""AoC 2019 day 20: inner portals lead a level down, and outer ones a level up."""

import random
from collections import namedtuple

from statesearch import Space


class Point(namedtuple("Point", "x y")):
    def __add__(self, other):
        return Point(self.x + other.x, self.y + other.y)

    def neighbours(self):
        return [self + d for d in COMPASS]


COMPASS = [Point(0, -1), Point(1, 0), Point(0, 1), Point(-1, 0)]


def make(size):
    n, pairs, deepest = {"small": (16, 4, 3), "large": (400, 100, 25)}[size]
    rng = random.Random(20)

    def ring(p):
        return min(p.x, p.y, n - 1 - p.x, n - 1 - p.y)

    points = [Point(x, y) for x in range(n) for y in range(n)]
    outer = rng.sample([p for p in points if ring(p) == 0], pairs)
    inner = rng.sample([p for p in points if ring(p) == n // 4], pairs)
    passages = {
        p for p in points if ring(p) <= n // 4 and (ring(p) in (0, n // 4) or rng.random() < 0.7)
    }
    portals = {}
    for a, b in zip(inner, outer):
        portals[a] = b, +1
        portals[b] = a, -1

    def successors(state):
        pos, level = state
        for p in pos.neighbours():
            if p in passages:
                yield (p, level), 1
        if pos in portals:
            other, change = portals[pos]
            if 0 <= level + change <= deepest:
                yield (other, level + change), 1

    goal = (Point(n - 1, n - 1), 0)
    return Space(starts=[(Point(0, 0), 0)], successors=successors, is_goal=lambda s: s == goal)
