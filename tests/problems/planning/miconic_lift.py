"""Miconic: a lift of limited capacity serves passengers; facts are tuples, nothing is grounded."""

import random

from statesearch import Space

CAPACITY = 3


def query(state, predicate):
    return [args for name, *args in state if name == predicate]


def make(size):
    floors, people = {"small": (6, 3), "large": (12, 9)}[size]
    rng = random.Random(10)
    trips = {f"p{i}": rng.sample(range(floors), 2) for i in range(people)}
    init = {("lift-at", 0)} | {("waiting", p, origin) for p, (origin, _) in trips.items()}
    goal = {("served", p) for p in trips}

    def successors(state):
        [[floor]] = query(state, "lift-at")
        load = len(query(state, "boarded"))
        for fact in state:
            match fact:
                case ("waiting", p, f) if f == floor and load < CAPACITY:
                    yield state - {fact} | {("boarded", p)}, 1, ("board", p)
                case ("boarded", p) if trips[p][1] == floor:
                    yield state - {fact} | {("served", p)}, 1, ("depart", p)
                case ("lift-at", f):
                    for g in (f - 1, f + 1):
                        if 0 <= g < floors:
                            yield state ^ {fact, ("lift-at", g)}, 2, ("go", g)

    return Space([frozenset(init)], successors, goal.issubset)
