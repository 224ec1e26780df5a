"""After Advent of Code 2016, day 17: a hash of each room says which of its doors stick."""

import hashlib

from statesearch import Space

DOORS = [(0, -1), (0, 1), (-1, 0), (1, 0)]


def locks(passcode, x, y):
    return hashlib.sha256(f"{passcode}{x},{y}".encode()).hexdigest()[:4]


def make(size):
    n = {"small": 12, "large": 400}[size]

    def successors(room):
        for (dx, dy), lock in zip(DOORS, locks("vault", *room)):
            x, y = room[0] + dx, room[1] + dy
            if 0 <= x < n and 0 <= y < n:
                yield (x, y), 1 if lock in "89abcdef" else 5

    return Space([(0, 0)], successors, lambda room: room == (n - 1, n - 1))
