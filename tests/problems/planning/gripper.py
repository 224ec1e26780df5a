"""The IPC Gripper domain, grounded to STRIPS operators over sets of string facts."""

import random
from dataclasses import dataclass
from itertools import permutations, product


@dataclass(frozen=True)
class Operator:
    name: str
    pre: frozenset[str]
    add: frozenset[str]
    delete: frozenset[str]

    def applicable(self, state):
        return self.pre <= state

    def apply(self, state):
        return (state - self.delete) | self.add


@dataclass
class Task:
    init: frozenset[str]
    goals: frozenset[str]
    operators: list[Operator]

    def starts(self):
        return [self.init]

    def successors(self, state):
        return [(op.apply(state), 1, op.name) for op in self.operators if op.applicable(state)]

    def is_goal(self, state):
        return self.goals.issubset(state)

    def heuristic(self, state):
        return len(self.goals - state)


def make(size):
    rooms = ["rooma", "roomb", "roomc"]
    balls = [f"ball{i}" for i in range({"small": 3, "large": 7}[size])]
    ops = []

    def action(name, *parts):
        ops.append(Operator(name, *map(frozenset, parts)))

    for a, b in permutations(rooms, 2):
        action(f"(move {a} {b})", [f"(robby {a})"], [f"(robby {b})"], [f"(robby {a})"])
    for b, r, g in product(balls, rooms, ["left", "right"]):
        at, here, free, carry = f"(at {b} {r})", f"(robby {r})", f"(free {g})", f"(carry {b} {g})"
        action(f"(pick {b} {r} {g})", [at, here, free], [carry], [at, free])
        action(f"(drop {b} {r} {g})", [carry, here], [at, free], [carry])

    rng = random.Random(1998)
    init, goals = {"(robby rooma)", "(free left)", "(free right)"}, set()
    for b in balls:
        source, target = rng.sample(rooms, 2)
        init.add(f"(at {b} {source})")
        goals.add(f"(at {b} {target})")
    return Task(frozenset(init), frozenset(goals), ops)
