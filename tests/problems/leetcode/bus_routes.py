"""LeetCode 815: the fewest buses from one stop to another."""

import collections
import random


class BusRoutes:
    def __init__(self, routes, source, target):
        self.routes, self.source, self.target = routes, source, target
        self.buses_at = collections.defaultdict(set)
        for bus, stops in enumerate(routes):
            for stop in stops:
                self.buses_at[stop].add(bus)

    def starts(self):
        return [("stop", self.source)]

    def successors(self, node):
        match node:
            case ("stop", stop):
                return [(("bus", bus), 1) for bus in self.buses_at[stop]]
            case ("bus", bus):
                return [(("stop", stop), 0) for stop in self.routes[bus]]

    def is_goal(self, node):
        return node == ("stop", self.target)


def make(size):
    stops = {"small": 600, "large": 600_000}[size]
    rng = random.Random(815)
    routes = [[first + k for k in rng.sample(range(60), 12)] for first in range(0, stops, 4)]
    return BusRoutes(routes, routes[0][0], routes[-1][-1])
