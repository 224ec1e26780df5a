"""Vector racer, the pencil-and-paper game: fewest turns round an S-bend with oil slicks."""

import random
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Vec:
    x: int = 0
    y: int = 0

    def __add__(self, other):
        return Vec(self.x + other.x, self.y + other.y)

    def __abs__(self):
        return max(abs(self.x), abs(self.y))

    def scaled(self, k):
        return Vec(round(self.x * k), round(self.y * k))


class Race:
    NUDGES = [Vec(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    TOP_SPEED = 4

    def __init__(self, track):
        self.track = track

    def starts(self):
        return ((p, Vec()) for p, ch in self.track.items() if ch == "S")

    def _clear(self, pos, vel):
        steps = abs(vel)
        return all(pos + vel.scaled(i / steps) in self.track for i in range(1, steps + 1))

    def successors(self, car):
        pos, vel = car
        for nudge in [Vec()] if self.track[pos] == "~" else self.NUDGES:
            v = vel + nudge
            if abs(v) <= self.TOP_SPEED and self._clear(pos, v):
                yield (pos + v, v), 1

    def is_goal(self, car):
        return self.track[car[0]] == "F"


def make(size):
    n = {"small": 6, "large": 36}[size]
    rng = random.Random(73)
    track = {}
    for y in range(n):
        for x in range(n):
            if y == n // 3 and x < 0.7 * n or y == 2 * n // 3 and x > 0.3 * n:
                continue
            track[Vec(x, y)] = "~" if n > 10 and rng.random() < 0.08 else "."
    for i in range(2):
        track[Vec(0, i)] = "S"
        track[Vec(n - 1, n - 1 - i)] = "F"
    return Race(track)
