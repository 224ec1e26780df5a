"""AI homework 1: sort burnt pancakes, where a flip costs the number of pancakes lifted."""

import random
from abc import ABC, abstractmethod
from itertools import pairwise


class SearchProblem(ABC):
    def __init__(self, initial, goal=None):
        self.initial = initial
        self.goal = goal

    @abstractmethod
    def actions(self, state): ...

    @abstractmethod
    def result(self, state, action): ...

    def action_cost(self, state, action):
        return 1

    def starts(self):
        return [self.initial]

    def successors(self, state):
        for action in self.actions(state):
            yield self.result(state, action), self.action_cost(state, action), action

    def is_goal(self, state):
        return state == self.goal


class BurntPancakes(SearchProblem):
    def __init__(self, stack):
        super().__init__(tuple(stack), tuple(sorted(map(abs, stack))))

    def actions(self, state):
        return range(1, len(state) + 1)

    def result(self, state, k):
        return tuple(-p for p in reversed(state[:k])) + state[k:]

    def action_cost(self, state, k):
        return k

    def heuristic(self, state):
        """Every gap needs the spatula at least once."""
        return sum(b - a != 1 for a, b in pairwise(state + (len(state) + 1,)))


def make(size):
    n = {"small": 4, "large": 7}[size]
    rng = random.Random(1979)
    return BurntPancakes([p * rng.choice([1, -1]) for p in rng.sample(range(1, n + 1), n)])
