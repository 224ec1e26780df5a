"""Route finding as on the map of Romania: roads between towns, and straight-line distances."""

import math
import random


class Problem:
    def __init__(self, initial, goal):
        self.initial, self.goal = initial, goal

    def starts(self):
        return [self.initial]

    def is_goal(self, state):
        return state == self.goal

    def successors(self, state):
        for action in self.actions(state):
            child = self.result(state, action)
            yield child, self.action_cost(state, action, child), action

    def action_cost(self, state, action, child):
        return 1


class RouteProblem(Problem):
    def __init__(self, initial, goal, roads, locations):
        super().__init__(initial, goal)
        self.roads, self.locations = roads, locations

    def actions(self, state):
        return list(self.roads[state].keys())

    def result(self, state, action):
        return action

    def action_cost(self, state, action, child):
        return self.roads[state][child]

    def heuristic(self, state):
        (x1, y1), (x2, y2) = self.locations[state], self.locations[self.goal]
        return int(math.hypot(x1 - x2, y1 - y2))


def make(size):
    n = {"small": 14, "large": 480}[size]
    rng = random.Random(3)
    towns = [f"Town {i}" for i in range(n * n)]
    locations = {
        t: (i % n * 50 + rng.randrange(40), i // n * 50 + rng.randrange(40))
        for i, t in enumerate(towns)
    }
    roads = {town: {} for town in towns}
    for i, a in enumerate(towns):
        for b in towns[i + 1 : i + 2] + towns[i + n : i + n + 1]:
            km = math.dist(locations[a], locations[b]) * rng.uniform(1, 1.6)
            roads[a][b] = roads[b][a] = math.ceil(km)
    return RouteProblem(towns[0], towns[-1], roads, locations)
