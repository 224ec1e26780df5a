"""STRIPS planning over sets of facts: trucks deliver packages along a ring road."""

import random
from dataclasses import dataclass
from itertools import product


@dataclass(frozen=True)
class Operator:
    name: str
    pre: frozenset
    add: frozenset
    delete: frozenset
    cost: int = 1

    def applicable(self, facts):
        return self.pre <= facts

    def apply(self, facts):
        return (facts - self.delete) | self.add


class Task:
    def __init__(self, init, goal, operators):
        self.init, self.goal, self.operators = frozenset(init), frozenset(goal), operators

    def starts(self):
        return [self.init]

    def successors(self, facts):
        return [
            (op.apply(facts), op.cost, op.name) for op in self.operators if op.applicable(facts)
        ]

    def is_goal(self, facts):
        return self.goal <= facts

    def heuristic(self, facts):
        return len(self.goal - facts)


def change(name, old, new, needs=(), cost=1):
    return Operator(name, frozenset([old, *needs]), frozenset([new]), frozenset([old]), cost)


def make(size):
    counts = {"small": (4, 1, 3), "large": (5, 2, 5)}[size]
    cities, trucks, packages = ([f"{kind}{i}" for i in range(n)] for kind, n in zip("ctp", counts))
    rng = random.Random(71)
    operators = []
    for t, (a, b) in product(trucks, zip(cities, cities[1:] + cities[:1])):
        operators.append(change(f"drive {t} {a} {b}", f"(at {t} {a})", f"(at {t} {b})", cost=3))
        operators.append(change(f"drive {t} {b} {a}", f"(at {t} {b})", f"(at {t} {a})", cost=3))
    for p, t, c in product(packages, trucks, cities):
        waiting, aboard, parked = f"(at {p} {c})", f"(in {p} {t})", [f"(at {t} {c})"]
        operators.append(change(f"load {p} {t} {c}", waiting, aboard, parked))
        operators.append(change(f"unload {p} {t} {c}", aboard, waiting, parked))
    init, goal = [f"(at {t} c0)" for t in trucks], []
    for p in packages:
        origin, destination = rng.sample(cities, 2)
        init.append(f"(at {p} {origin})")
        goal.append(f"(at {p} {destination})")
    return Task(init, goal, operators)
