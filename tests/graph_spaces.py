"""Graphs held as data, so that any number of them compile once, and networkx's view of them."""

from array import array
from itertools import accumulate, pairwise
from math import inf
from random import Random

import networkx as nx

from statesearch import Bits

EXACT = ["auto", "dijkstra", "astar", "idastar", "bidirectional"]
INEXACT = ["weighted-astar", "beam"]
COMPILED = ["auto", "bfs", "dijkstra", "astar", "idastar", "weighted-astar"]
# Quarters add up without rounding, so that every comparison can be exact.
COSTS = {
    "unit": [1],
    "int": [0, 0, 1, 1, 2, 3, 7, 5000],
    "float": [0.0, 0.25, 0.5, 1.0, 1.75, 3.5],
    "mixed": [0, 1, 2, 0.0, 0.5, 1.0, 2.25],
}


class Graph:
    """Nodes are 0, 1, 2 ...; edges are `(source, target, cost)`, labelled with their numbers."""

    def __init__(self, edges, starts, goals, estimates=None):
        self.edges = sorted(edges, key=lambda edge: edge[0])
        self.sources, self.ends = list(starts), list(goals)
        nodes = [0, *starts, *goals, *(node for edge in edges for node in edge[:2])]
        self.size = max(nodes) + 1
        degrees = [0] * self.size
        for source, _, _ in edges:
            degrees[source] += 1
        self.first = array("q", accumulate(degrees, initial=0))
        self.target = array("q", [edge[1] for edge in self.edges])
        costs = [edge[2] for edge in self.edges]
        self.cost = array("q" if all(type(cost) is int for cost in costs) else "d", costs)
        self.wanted = bytes(node in self.ends for node in range(self.size))
        if estimates is None:
            self.heuristic = None
        else:
            self.estimate = array("d", [estimates.get(node, 0) for node in range(self.size)])

    def starts(self):
        return self.sources

    def successors(self, node):
        for edge in range(self.first[node], self.first[node + 1]):
            yield self.target[edge], self.cost[edge], edge

    def is_goal(self, node):
        return self.wanted[node] == 1

    def heuristic(self, node):
        return self.estimate[node]

    def goals(self):
        return self.ends

    def predecessors(self, node):
        return [(source, cost) for source, target, cost in self.edges if target == node]

    def __repr__(self):
        estimates = dict(enumerate(self.estimate)) if self.heuristic else None
        return f"{type(self).__name__}({self.edges}, {self.sources}, {self.ends}, {estimates})"


class MixedGraph(Graph):
    """Keeps each cost an int or a float, as it was given."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.cost = array("d", self.cost)
        self.whole = bytes(type(edge[2]) is int for edge in self.edges)

    def successors(self, node):
        for edge in range(self.first[node], self.first[node + 1]):
            if self.whole[edge]:
                yield self.target[edge], int(self.cost[edge]), edge
            else:
                yield self.target[edge], self.cost[edge], edge


class Fuelled:
    """A graph whose edges burn fuel and ask for keys, which lie on its nodes."""

    def __init__(self, graph, fuel, burn, keys=None, locks=None):
        self.graph, self.fuel, self.burn = graph, fuel, array("q", burn)
        self.keys = array("q", keys or [0] * graph.size)
        self.locks = array("q", locks or [0] * len(burn))
        if graph.heuristic is None:
            self.heuristic = None

    def starts(self):
        return [(node, self.fuel, 0) for node in self.graph.starts()]

    def successors(self, state):
        node, fuel, keys = state
        for target, cost, edge in self.graph.successors(node):
            if fuel >= self.burn[edge] and keys & self.locks[edge] == self.locks[edge]:
                yield (target, fuel - self.burn[edge], keys | self.keys[target]), cost

    def is_goal(self, state):
        return self.graph.is_goal(state[0])

    def heuristic(self, state):
        return self.graph.heuristic(state[0])

    def dominance(self, state):
        return state[0], (state[1], Bits(state[2]))

    def __repr__(self):
        data = (self.fuel, *map(list, (self.burn, self.keys, self.locks)))
        return f"Fuelled({self.graph}, *{data})"


class Endless:
    """Every whole number, and no goal."""

    def __init__(self, cost=1):
        self.cost = cost

    def starts(self):
        return [0]

    def successors(self, number):
        yield number + 1, self.cost

    def is_goal(self, number):
        return number < 0

    def goals(self):
        return [-1]

    def predecessors(self, number):
        if number != 0:
            yield number - 1, self.cost


class OpenGrid:
    """From one corner to the other."""

    def __init__(self, side, cost=1):
        self.side, self.cost = side, cost

    def starts(self):
        return [(0, 0)]

    def successors(self, cell):
        row, col = cell
        for down, right in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            if 0 <= row + down < self.side and 0 <= col + right < self.side:
                yield (row + down, col + right), self.cost

    def is_goal(self, cell):
        return cell == (self.side - 1, self.side - 1)

    def goals(self):
        return [(self.side - 1, self.side - 1)]

    predecessors = successors


def random_graphs(kind, number, hinted=False, most=8):
    """With loops, parallel edges, several starts and goals, and an inconsistent heuristic."""
    random = Random(f"{kind} {hinted}")
    make = MixedGraph if kind == "mixed" else Graph
    for _ in range(number):
        nodes = range(random.randint(2, most))
        edges = [
            (random.choice(nodes), random.choice(nodes), random.choice(COSTS[kind]))
            for _ in range(random.randint(len(nodes), 3 * len(nodes)))
        ]
        starts = random.choices(nodes[:-1], k=random.choice([1, 1, 2, 3]))
        goals = [nodes[-1], *random.choices(nodes, k=random.choice([0, 0, 0, 1, 2]))]
        estimates = None
        if hinted:
            whole = nx.MultiDiGraph()
            whole.add_nodes_from(nodes)
            whole.add_weighted_edges_from(edges)
            ahead = nx.multi_source_dijkstra_path_length(whole.reverse(), set(goals))
            estimates = {
                node: ahead[node] * random.choice([0, 0.5, 1])
                if node in ahead
                else random.choice([0, 9, inf])
                for node in nodes
            }
        yield make(edges, starts, goals, estimates)


def random_fuelled(kind, number, hinted=False):
    random = Random(kind)
    for graph in random_graphs(kind, number, hinted):
        burn = random.choices([0, 0, 1, 2], k=len(graph.edges))
        locks = random.choices([0, 0, 0, 0, 1, 2], k=len(graph.edges))
        keys = random.choices([0, 1, 2], k=graph.size)
        yield Fuelled(graph, random.randint(0, 5), burn, keys, locks)


def oracle(space):
    """What is reachable, with an edge from "start" to each start and from each goal to "end"."""
    graph = nx.DiGraph()
    graph.add_nodes_from(["start", "end"])
    graph.add_edges_from((("start", start) for start in space.starts()), weight=0)
    for state in (queue := list(set(space.starts()))):
        if space.is_goal(state):
            graph.add_edge(state, "end", weight=0)
        for child, cost, *_ in space.successors(state):
            if child not in graph:
                queue.append(child)
            if not graph.has_edge(state, child) or cost < graph[state][child]["weight"]:
                graph.add_edge(state, child, weight=cost)
    return graph


def best_cost(graph):
    """inf where there is no path."""
    return nx.single_source_dijkstra_path_length(graph, "start").get("end", inf)


def replayed(graph, path):
    """The cost of a path; a KeyError unless it is a legal one from a start to a goal."""
    return sum(graph[here][there]["weight"] for here, there in pairwise(["start", *path, "end"]))


def every_path(graph):
    """The cost of each loopless path, by brute force."""
    paths = (path[1:-1] for path in nx.all_simple_paths(graph, "start", "end"))
    return {tuple(path): replayed(graph, path) for path in paths}


def runs(algorithms):
    """Each algorithm with each engine that has it."""
    both = [(name, "compiled") for name in algorithms if name in COMPILED]
    return [(name, "interpreted") for name in algorithms] + both
