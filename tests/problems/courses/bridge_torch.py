"""Bridge and torch: two cross at a time, at the pace of the slower, and the torch must return."""

import itertools
import random

from statesearch import Space


def bridge_problem(minutes):
    everyone = frozenset(minutes)

    def crossings(state):
        here, torch_here = state
        side = here if torch_here else everyone - here
        for a, b in itertools.combinations_with_replacement(side, 2):
            yield (here ^ {a, b}, not torch_here), max(minutes[a], minutes[b])

    return Space([(everyone, True)], crossings, lambda state: not state[0])


def make(size):
    n = {"small": 7, "large": 14}[size]
    rng = random.Random(17)
    return bridge_problem({f"hiker{i}": rng.randint(1, 60) for i in range(n)})
