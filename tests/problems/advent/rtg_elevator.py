"""AoC 2016 day 11: bring every generator and microchip to the top floor, frying none."""

import random
from itertools import chain, combinations

ELEMENTS = ["thulium", "plutonium", "strontium", "promethium", "ruthenium", "elerium"]


def safe(floor):
    generators = {element for element, kind in floor if kind == "generator"}
    chips = {element for element, kind in floor if kind == "chip"}
    return not generators or chips.issubset(generators)


class Facility:
    def __init__(self, floors):
        self.floors = tuple(frozenset(items) for items in floors)

    def starts(self):
        yield 0, self.floors

    def successors(self, state):
        elevator, floors = state
        here = floors[elevator]
        for load in chain(combinations(here, 1), combinations(here, 2)):
            left = here.difference(load)
            if not safe(left):
                continue
            for to in (elevator + 1, elevator - 1):
                if to not in range(len(floors)):
                    continue
                new = list(floors)
                new[elevator] = left
                new[to] = floors[to].union(load)
                if safe(new[to]):
                    yield (to, tuple(new)), 1

    def is_goal(self, state):
        return not any(state[1][:-1])


def make(size):
    pairs, height = {"small": (2, 4), "large": (4, 5)}[size]
    rng = random.Random(11)
    floors = [[] for _ in range(height)]
    for i, element in enumerate(ELEMENTS[:pairs]):
        floors[rng.randrange(2) if i > 1 else 0] += [(element, "generator"), (element, "chip")]
    return Facility(floors)
