"""The quickest drive through a networkx graph on a small battery. A charger fills the battery.

Input: `FROM TO KWH`, the towns with a charger, then two-way roads as `A B MINUTES KWH`.
"""

import networkx as nx

from statesearch import Example, FrozenGraph, Problem, hookimpl

CHARGING_MINUTES = 30


class Drive:
    """A state is (town, charge). Towns go by their numbers in the frozen graph, so it compiles."""

    def __init__(self, roads, start, goal, capacity, chargers):
        self.roads, self.kwh, self.capacity = roads, roads.columns["kwh"], capacity
        self.start, self.goal = roads.numbers[start], roads.numbers[goal]
        self.chargers = frozenset(roads.numbers[town] for town in chargers)

    def starts(self):
        return [(self.start, self.capacity)]

    def successors(self, state):
        town, charge = state
        if town in self.chargers:
            yield (town, self.capacity), CHARGING_MINUTES, "charge"
        for arc in self.roads.arcs(town):
            if self.kwh[arc] <= charge:
                after = self.roads.heads[arc], charge - self.kwh[arc]
                yield after, self.roads.costs[arc], "drive"

    def is_goal(self, state):
        return state[0] == self.goal

    def dominance(self, state):
        town, charge = state
        return town, charge

    def describe(self, state):
        return f"{self.roads.nodes[state[0]]} with {state[1]} kWh"


def parse(source):
    trip, chargers, *lines = source.text.splitlines()
    start, goal, capacity = trip.split()
    graph = nx.parse_edgelist(lines, data=[("minutes", int), ("kwh", int)])
    roads = FrozenGraph(graph, weight="minutes", columns=["kwh"])
    return Drive(roads, start, goal, int(capacity), chargers.split())


ROADS = "Birch\nAsh Birch 20 6\nBirch Cedar 25 7\nAsh Cedar 90 9\n"


@hookimpl
def statesearch_problem():
    return Problem(
        summary="The quickest drive through a networkx graph, with charging stops",
        parse=parse,
        examples=[
            Example("Ash Cedar 13\n" + ROADS, "45"),
            Example("Ash Cedar 10\n" + ROADS, "75"),
            Example("Ash Cedar 6\n" + ROADS, "-1"),
        ],
    )
