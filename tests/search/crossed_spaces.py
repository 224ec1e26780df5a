"""One random problem in every form of state, cost and hint, with networkx's answers to it.

A walker goes from town to town. Some roads use fuel or need a key, and some towns hold a key, so
more fuel and more keys are never worse. A state's *number* is 16 * town + 4 * fuel + keys.
"""

import enum
import math
import random
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import networkx as nx

from statesearch import Bits, Space

TOWNS = 9
Town = enum.Enum("Town", [f"T{town}" for town in range(TOWNS)], start=0)


class Stock(NamedTuple):
    fuel: int
    keys: int


@dataclass(frozen=True)
class Walker:
    town: Town
    stock: Stock


# From a number to a state, and back.
STATES = {
    "int": (lambda n: n, lambda s: s),
    "tuple": (lambda n: (n >> 4, (n & 15 or None,)), lambda s: s[0] << 4 | (s[1][0] or 0)),
    "varying tuple": (lambda n: (n >> 2,) + (7,) * (n & 3), lambda s: 4 * s[0] + len(s) - 1),
    "text": (lambda n: f"n{n}", lambda s: int(s[1:])),
    "frozenset": (lambda n: frozenset(1 << b for b in range(8) if n >> b & 1), lambda s: sum(s)),
    "float": (lambda n: n / 4 - 9, lambda s: int(4 * s + 36)),
    "wide mask": (lambda n: 1 << 90 | n << 60, lambda s: s >> 60 & 255),
    "dataclass with enum": (
        lambda n: Walker(Town(n >> 4), Stock(n >> 2 & 3, n & 3)),
        lambda s: 16 * s.town.value + 4 * s.stock.fuel + s.stock.keys,
    ),
}

# From a road's length to its cost. The floats add up with no rounding.
COSTS = {
    "int": lambda n: n,
    "float": lambda n: n * 0.75,
    "int or float": lambda n: n if n % 2 else n * 0.75,
    "tuple": lambda n: ((n + 1) // 2, n % 2 * -3),
    "Fraction": lambda n: Fraction(n, 3),
}

# The bits of a number that are resources, and those as `dominance` gives them.
RESOURCES = {
    "number": (0b1100, lambda n: n & 12),
    "float": (0b1100, lambda n: (n & 12) / 8),
    "two numbers": (0b1101, lambda n: (n & 12, n & 1)),
    "Bits": (0b0011, lambda n: Bits(n & 3)),
    "frozenset": (0b0011, lambda n: frozenset(key for key in (1, 2) if n & key)),
    "mixed": (0b1111, lambda n: (n & 12, (Bits(n & 1), frozenset("k" if n & 2 else "")))),
}

END = "end"  # the oracle's one goal


def weight(cost):
    """A number that adds and compares as the cost does."""
    return 1000 * cost[0] + cost[1] if isinstance(cost, tuple) else cost


def waited(cost, paid, period):
    """The cost of a road that opens only at multiples of `period`.

    A tuple has the wait in its second item, or a worse total could lead to a better one.
    """
    if isinstance(cost, tuple):
        return cost[0], cost[1] + -(paid[0] if paid else 0) % period
    return cost + -paid % period


class World:
    """`space` is the problem in the forms that `row` names, and `graph` is it by numbers.

    The graph's weights are to be minimised, so they are the negatives of gains.
    """

    def __init__(self, row, seed):
        self.row, self.rng = row, random.Random(seed)
        self.state, self.number = STATES[row.state]
        self.sign = -1 if row.objective == "gains" else 1
        self.period = 2 if (row.objective, row.lengths) == ("cost so far", "varied") else None
        self.starts = [12, 16 + 4][: self.rng.randint(1, 2)]
        self.goal_towns = {TOWNS - 1, self.rng.randrange(3, TOWNS)}
        self.moves = self._random_moves()
        self.graph = nx.DiGraph()
        self.graph.add_nodes_from(range(len(self.moves)))
        for n, moves in enumerate(self.moves):
            edges = [(n, m, self.sign * weight(COSTS[row.cost](length))) for m, length in moves]
            self.graph.add_weighted_edges_from(sorted(edges, reverse=True))  # the cheapest stays
        self.graph.add_weighted_edges_from((n, END, 0) for n in self.goals())
        self.to_goal = nx.single_source_bellman_ford_path_length(self.graph.reverse(), END)
        self.from_starts = self._from_starts()
        self.best = min(self.from_starts.get(n, math.inf) for n in self.goals())
        self.space = self._space()

    def goals(self):
        return [n for n in range(len(self.moves)) if n >> 4 in self.goal_towns]

    def paths(self):
        """The weight of each path from a start to a goal, by its numbers."""
        return {
            tuple(path[:-1]): nx.path_weight(self.graph, path, "weight")
            for start in self.starts
            for path in nx.all_simple_paths(self.graph, start, END)
        }

    def _random_moves(self):
        """By number: where each move leads, and its length. No cycle is free."""
        row, rng = self.row, self.rng
        is_signed = row.objective == "gains" or row.algorithm == "acyclic"
        has_cycles = not is_signed and row.question != "count_paths"
        keys = [rng.choice([0, 0, 1, 2]) for _ in range(TOWNS)]
        roads = [[(1, 1, 0, 0), (2, 4, 0, 0)]] + [[] for _ in range(1, TOWNS)]
        for town in range(TOWNS - 1):
            for _ in range(rng.randint(1, 3)):
                to = min(town + rng.randint(1, 3), TOWNS - 1)
                length, fuel = rng.randint(-3 * is_signed, 6), rng.choice([0, 0, 1, 2])
                roads[town].append((to, length, fuel, rng.choice([0, 0, 0, 1, 2])))
        for town in rng.sample(range(TOWNS), 2 * has_cycles):
            roads[town].append((rng.randint(0, town), rng.randint(1, 6), 0, 0))
        return [
            [
                (16 * to + n % 16 - 4 * fuel | keys[to], length if row.lengths == "varied" else 1)
                for to, length, fuel, key in roads[n >> 4]
                if n >> 2 & 3 >= fuel and n & key == key
            ]
            for n in range(16 * TOWNS)
        ]

    def _from_starts(self):
        """The least weight at which each number is reached. A node also has the time of day."""
        graph, waiting = nx.MultiDiGraph(), [(start, 0) for start in self.starts]
        graph.add_weighted_edges_from(("source", node, 0) for node in waiting)
        for n, time in waiting:
            for m, length in self.moves[n]:
                cost, later = COSTS[self.row.cost](length), 0
                if self.period:
                    is_tuple = isinstance(cost, tuple)
                    cost = waited(cost, (time, 0) if is_tuple else time, self.period)
                    later = (time + (cost[0] if is_tuple else cost)) % self.period
                if (m, later) not in graph:
                    waiting.append((m, later))
                graph.add_edge((n, time), (m, later), weight=self.sign * weight(cost))
        least = nx.single_source_bellman_ford_path_length(graph, "source")
        return {n: least[n, time] for n, time in sorted(waiting, key=least.get, reverse=True)}

    def _estimate(self, n):
        """Admissible, unless it is a guess, but not consistent."""
        form, rng, left = self.row.heuristic, self.rng, self.to_goal.get(n)
        is_tuple = form == "tuple" or (self.row.cost == "tuple" and form in ("with inf", "guess"))
        if form == "guess":
            left = rng.choice([None, *range(0, 9000, 1000)] if is_tuple else [None, *range(9)])
        if left is None and form in ("with inf", "guess"):
            return self.sign * math.inf
        left, short = left or 0, rng.choice([0, 0, 1, 3])
        if is_tuple:
            first = round(left / 1000)
            pair = self.sign * (first - short), self.sign * int(left - 1000 * first)
            return 0 if form == "with inf" and pair == (0, 0) else pair
        if form == "float":
            return self.sign * (math.floor(4 * left) - short) / 4
        return self.sign * (math.floor(left) - short)

    def _space(self):
        row, state, number, moves = self.row, self.state, self.number, self.moves
        cost, period, goal_towns = COSTS[row.cost], self.period, self.goal_towns
        estimates = [self._estimate(n) for n in range(len(moves))]
        mask, resources = RESOURCES.get(row.dominance, (0, None))

        def successors(s):
            for m, length in moves[number(s)]:
                yield state(m), cost(length)

        def timed_successors(s, paid):
            for child, step in successors(s):
                yield child, waited(step, paid, period) if period else step

        def predecessors(s):
            last = number(s)
            return [(state(n), cost(k)) for n, out in enumerate(moves) for m, k in out if m == last]

        def dominance(s):
            return state(number(s) & ~mask), resources(number(s))

        return Space(
            [state(n) for n in self.starts],
            timed_successors if row.objective == "cost so far" else successors,
            lambda s: number(s) >> 4 in goal_towns,
            (lambda s: estimates[number(s)]) if row.heuristic else None,
            dominance if row.dominance else None,
            goals=[state(n) for n in self.goals()],
            predecessors=predecessors,
        )
