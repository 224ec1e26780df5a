"""AoC 2021 day 23: sort the amphipods into their rooms with the least energy."""

import random

from statesearch import Space

ENERGY = {"A": 1, "B": 10, "C": 100, "D": 1000}
DOOR = {"A": 2, "B": 4, "C": 6, "D": 8}
STOPS = [0, 1, 3, 5, 7, 9, 10]


def clear(hall, src, dst):
    between = hall[src + 1 : dst + 1] if src < dst else hall[dst:src]
    return all(ch == "." for ch in between)


def put(seq, i, item):
    return seq[:i] + item + seq[i + 1 :]


def burrow(rooms):
    """A room is a string with its deepest amphipod first."""
    depth = len(rooms[0])
    kinds = "ABCD"[: len(rooms)]

    def moves(state):
        hall, rooms = state
        for x, pod in enumerate(hall):
            if pod == ".":
                continue
            home = kinds.index(pod)
            if set(rooms[home]) <= {pod} and clear(hall, x, DOOR[pod]):
                steps = abs(x - DOOR[pod]) + depth - len(rooms[home])
                yield (
                    (put(hall, x, "."), put(rooms, home, (rooms[home] + pod,))),
                    steps * ENERGY[pod],
                )
        for i, (kind, room) in enumerate(zip(kinds, rooms)):
            if room.count(kind) == len(room):
                continue
            pod = room[-1]
            for x in STOPS:
                if clear(hall, DOOR[kind], x):
                    steps = abs(x - DOOR[kind]) + depth - len(room) + 1
                    yield (put(hall, x, pod), put(rooms, i, (room[:-1],))), steps * ENERGY[pod]

    done = tuple(kind * depth for kind in kinds)
    return Space([("." * 11, tuple(rooms))], moves, lambda state: state[1] == done)


def make(size):
    kinds, depth, seed = {"small": ("AB", 2, 1), "large": ("ABCD", 3, 2)}[size]
    pods = list(kinds * depth)
    random.Random(seed).shuffle(pods)
    return burrow(["".join(pods[i : i + depth]) for i in range(0, len(pods), depth)])
