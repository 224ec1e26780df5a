"""Journey planning on a bus timetable, minimising minutes travelled plus a boarding penalty."""

import bisect
import random
from collections import defaultdict
from operator import attrgetter
from types import SimpleNamespace

from statesearch import Space

CFG = SimpleNamespace(boarding_penalty=6, wait_weight=1.5, max_wait=25, leave_at=6 * 60)


class Departure:
    def __init__(self, time, trip, index):
        self.time = time
        self.trip = trip
        self.index = index


def build_timetable(n, rng):
    streets = [[f"{r}/{c}" for c in range(n)] for r in range(n)]
    lines = streets + [list(avenue) for avenue in zip(*streets)]
    trips, boards = [], defaultdict(list)
    for stops in lines + [line[::-1] for line in lines]:
        hops = [rng.randint(2, 6) for _ in stops]
        for t in range(rng.randrange(10), 1000, rng.choice([10, 15, 20])):
            calls = []
            for i, (stop, hop) in enumerate(zip(stops, hops)):
                calls.append((stop, t))
                boards[stop].append(Departure(t, len(trips), i))
                t += hop
            trips.append(calls)
    for board in boards.values():
        board.sort(key=attrgetter("time"))
    return trips, boards


def make(size):
    n = {"small": 4, "large": 50}[size]
    trips, boards = build_timetable(n, random.Random(7))
    destination = f"{n - 1}/{n - 1}"

    def expand(state):
        if state[0] == "stop":
            _, stop, now = state
            board = boards[stop]
            for dep in board[bisect.bisect_left(board, now, key=attrgetter("time")) :]:
                if dep.time - now > CFG.max_wait:
                    break
                yield (
                    ("bus", dep.trip, dep.index),
                    CFG.wait_weight * (dep.time - now) + CFG.boarding_penalty,
                )
        else:
            _, trip, i = state
            stop, now = trips[trip][i]
            yield ("stop", stop, now), 0
            if i + 1 < len(trips[trip]):
                yield ("bus", trip, i + 1), trips[trip][i + 1][1] - now

    return Space([("stop", "0/0", CFG.leave_at)], expand, lambda s: s[:2] == ("stop", destination))
