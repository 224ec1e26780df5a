"""Repeated queries on one networkx grid with float weights. Each prints the sum of its costs.

Converting the graph and one round of queries come before the clock starts, for every contestant.
"""

import random
import time
from itertools import pairwise

import networkx as nx
from common import Stopwatch, main

QUERIES = 50


def frozen_graph(graph):
    from statesearch import FrozenGraph, solve

    frozen = FrozenGraph(graph)
    return lambda source, target: solve(frozen.space(source, target)).path


def backend(graph):
    return lambda source, target: nx.dijkstra_path(graph, source, target, backend="statesearch")


def networkx(graph):
    return lambda source, target: nx.dijkstra_path(graph, source, target, backend="networkx")


def scipy(graph):
    from scipy.sparse.csgraph import dijkstra

    matrix, nodes = nx.to_scipy_sparse_array(graph), list(graph)
    numbers = {node: number for number, node in enumerate(nodes)}

    def path(source, target):
        _, parents = dijkstra(matrix, indices=numbers[source], return_predecessors=True)
        way = [numbers[target]]
        while parents[way[-1]] >= 0:
            way.append(parents[way[-1]])
        return [nodes[number] for number in reversed(way)]

    return path


def rustworkx(graph):
    import rustworkx as rx

    copy, nodes = rx.PyGraph(), list(graph)
    numbers = dict(zip(nodes, copy.add_nodes_from(nodes), strict=True))
    copy.add_edges_from([(numbers[u], numbers[v], w) for u, v, w in graph.edges(data="weight")])

    def path(source, target):
        found = rx.dijkstra_shortest_paths(copy, numbers[source], numbers[target], float)
        return [nodes[number] for number in found[numbers[target]]]

    return path


def queries(library, side, reach):
    side, draw = int(side), random.Random(1)
    graph = nx.grid_2d_graph(side, side)
    for u, v, attributes in graph.edges(data=True):
        attributes["weight"] = 1 + hash((u, v)) % 9973 / 1100  # the same in a grid of any size
    corner = min(side // 4, 20)
    starts = [(draw.randrange(corner), draw.randrange(corner)) for _ in range(QUERIES)]
    if reach == "far":
        pairs = [((row, col), (side - 1 - row, side - 1 - col)) for row, col in starts]
    else:
        pairs = [((row, col), (row + 2, col + 2)) for row, col in starts]
    began = time.perf_counter()
    ways = {way.__name__: way for way in (frozen_graph, backend, networkx, scipy, rustworkx)}
    path = ways[library](graph)
    for pair in pairs[: 1 if library == "networkx" else None]:
        path(*pair)
    warming = round(time.perf_counter() - began, 3)
    watch = Stopwatch()
    paths = [path(*pair) for pair in pairs]
    watch.stop(None, converting_and_first_round=warming)
    return sum(graph[u][v]["weight"] for nodes in paths for u, v in pairwise(nodes))


main(queries)
