"""A car steers among round obstacles. Its pose is floats, rounded to a lattice."""

import math
import random
from typing import NamedTuple

RESOLUTION = 0.5  # metres
STEP = 1.5
TURN = 22.5  # degrees


class Pose(NamedTuple):
    x: float
    y: float
    heading: float


class Obstacle(NamedTuple):
    x: float
    y: float
    radius: float


def snap(value):
    return round(value / RESOLUTION) * RESOLUTION


class Planner:
    def __init__(self, side, obstacles):
        self.side, self.obstacles = side, obstacles
        self.goal = Pose(side - 1.0, side - 1.0, 180.0)

    def collides(self, x, y):
        if not (0.0 <= x <= self.side and 0.0 <= y <= self.side):
            return True
        return any((x - o.x) ** 2 + (y - o.y) ** 2 < o.radius**2 for o in self.obstacles)

    def starts(self):
        return [Pose(1.0, 1.0, 0.0)]

    def successors(self, pose):
        for gear, penalty in ((1, 1.0), (-1, 2.5)):
            for steer in (-TURN, 0.0, TURN):
                heading = (pose.heading + steer) % 360.0
                x = snap(pose.x + gear * STEP * math.cos(math.radians(heading)))
                y = snap(pose.y + gear * STEP * math.sin(math.radians(heading)))
                if not self.collides(x, y):
                    length = math.hypot(x - pose.x, y - pose.y)
                    yield Pose(x, y, heading), length * penalty + 0.01 * abs(steer)

    def is_goal(self, pose):
        return self.heuristic(pose) == 0 and pose.heading == self.goal.heading

    def heuristic(self, pose):
        return max(0.0, math.hypot(pose.x - self.goal.x, pose.y - self.goal.y) - 1.0)


def make(size):
    side, count = {"small": (4.0, 1), "large": (36.0, 14)}[size]
    rng = random.Random(4)
    centres = [(rng.uniform(0.2, 0.8) * side, rng.uniform(0.2, 0.8) * side) for _ in range(count)]
    return Planner(side, [Obstacle(x, y, rng.uniform(0.03, 0.07) * side) for x, y in centres])
