"""AoC 2022 day 16, as a least cost: the pressure that closed valves fail to release."""

import itertools
import random
from collections import defaultdict
from typing import NamedTuple


class State(NamedTuple):
    room: str
    minutes: int
    closed: frozenset[str]


class Volcano:
    def __init__(self, rates, tunnels, minutes):
        self.rates = rates
        self.minutes = minutes
        self.dist = defaultdict(lambda: 99)
        for a, b in tunnels:
            self.dist[a, b] = self.dist[b, a] = 1
        for k, a, b in itertools.product(rates, repeat=3):
            self.dist[a, b] = min(self.dist[a, b], self.dist[a, k] + self.dist[k, b])

    def starts(self):
        yield State("AA", self.minutes, frozenset(v for v, rate in self.rates.items() if rate))

    def successors(self, state):
        waste = sum(map(self.rates.get, state.closed))
        for valve in sorted(state.closed):
            took = self.dist[state.room, valve] + 1
            if took < state.minutes:
                yield State(valve, state.minutes - took, state.closed - {valve}), waste * took
        yield state._replace(minutes=0), waste * state.minutes

    def is_goal(self, state):
        return state.minutes == 0


def make(size):
    rooms, useful, minutes = {"small": (14, 6, 20), "large": (50, 17, 30)}[size]
    rng = random.Random(16)
    names = [a + b for a in "ABCDEFGH" for b in "ABCDEFGH"][:rooms]
    rates = dict.fromkeys(names, 0) | {v: rng.randint(3, 25) for v in rng.sample(names[1:], useful)}
    tunnels = [(names[i], rng.choice(names[:i])) for i in range(1, rooms)]
    return Volcano(rates, tunnels, minutes)
