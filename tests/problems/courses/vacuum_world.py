"""The vacuum world: clean every dirty square, where carpet is slow to cross."""

import random
from dataclasses import dataclass
from enum import StrEnum


class Action(StrEnum):
    LEFT = "Left"
    RIGHT = "Right"
    UP = "Up"
    DOWN = "Down"
    SUCK = "Suck"


@dataclass(frozen=True, slots=True)
class World:
    agent: tuple[int, int]
    dirt: tuple[tuple[int, int], ...]


@dataclass
class Vacuum:
    size: int
    dirt: list
    carpet: set

    def starts(self):
        return [World((0, 0), tuple(sorted(self.dirt)))]

    def successors(self, world):
        for action in Action:
            x, y = world.agent
            match action:
                case Action.SUCK:
                    if world.agent in world.dirt:
                        rest = tuple(d for d in world.dirt if d != world.agent)
                        yield World(world.agent, rest), 2, action
                    continue
                case Action.LEFT | Action.RIGHT:
                    x += 1 if action == Action.RIGHT else -1
                case Action.UP | Action.DOWN:
                    y += 1 if action == Action.DOWN else -1
            if min(x, y) >= 0 and max(x, y) < self.size:
                yield World((x, y), world.dirt), 1.5 if (x, y) in self.carpet else 1, action

    def is_goal(self, world):
        return len(world.dirt) == 0


def make(size):
    n, dirty = {"small": (4, 4), "large": (9, 10)}[size]
    rng = random.Random(2)
    squares = [(x, y) for x in range(n) for y in range(n)]
    return Vacuum(n, rng.sample(squares, dirty), set(rng.sample(squares, n * n // 3)))
