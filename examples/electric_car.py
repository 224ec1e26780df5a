"""The quickest drive on a small battery and a small purse. A charger fills the battery.

Input: JSON with `from`, `to`, `range` (km), `money`, two-way `roads` as [a, b, km, km/h, toll],
and `chargers` as [town, hours, price].
"""

import json
import math

from statesearch import Example, Problem, hookimpl


class Drive:
    def __init__(self, trip):
        self.trip = trip
        self.full = trip["range"]
        self.destination = trip["to"]
        self.chargers = {town: (hours, price) for town, hours, price in trip["chargers"]}
        self.roads = {}
        self.neighbors = {}
        for a, b, km, speed, toll in trip["roads"]:
            for here, there in ((a, b), (b, a)):
                self.roads[here, there] = km, speed, toll
                self.neighbors.setdefault(here, []).append(there)

    def starts(self):
        yield self.trip["from"], self.full, self.trip["money"]

    def successors(self, state):
        town, charge, money = state
        if town in self.chargers:
            hours, price = self.chargers[town]
            if price <= money:
                yield (town, self.full, money - price), hours, "charge"
        for there in self.neighbors.get(town, []):
            km, speed, toll = self.roads[town, there]
            if km <= charge and toll <= money:
                yield (there, charge - km, money - toll), km / speed, "drive"

    def is_goal(self, state):
        return state[0] == self.destination

    def heuristic(self, state):
        town, charge, _ = state
        stranded = charge == 0 and town != self.destination and town not in self.chargers
        return math.inf if stranded else 0

    def dominance(self, state):
        town, charge, money = state
        return town, (charge, money)


def trip(money):
    roads = [[0, 1, 100, 100, 0], [1, 2, 100, 50, 0], [0, 2, 120, 120, 9]]
    car = {"from": 0, "to": 2, "range": 150, "money": money}
    return json.dumps({**car, "roads": roads, "chargers": [[1, 0.5, 4]]})


@hookimpl
def statesearch_problem():
    return Problem(
        summary="The quickest drive, with charging stops and tolls",
        parse=lambda source: Drive(json.loads(source.text)),
        answer=lambda result: f"{result.cost:.2f}" if result.solved else "stranded",
        examples=[Example(trip(9), "1.00"), Example(trip(8), "3.50"), Example(trip(3), "stranded")],
    )
