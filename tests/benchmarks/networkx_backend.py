"""The time of networkx calls with statesearch as the priority, as a ratio to networkx alone.

Both run in turn in this process, and the median ratio of the rounds is printed. For the smallest
queries, so is the floor: the ratio for a backend that declines every call.
"""

import statistics
from time import process_time
from unittest import mock

import networkx as nx

from statesearch.graphs.backend import interface

SIDE, ROUNDS = 200, 7
graph = nx.grid_2d_graph(SIDE, SIDE)
for u, v, attributes in graph.edges(data=True):
    attributes["weight"] = 1 + hash((u, v)) % 9973 / 1100
START, NEXT, NEAR, MIDDLE, FAR = (5, 5), (5, 6), (7, 7), (60, 60), (SIDE - 6, SIDE - 6)


def change_weight():
    graph[0, 0][0, 1]["weight"] += 1


def change_edges():
    graph.remove_edge((0, 0), (1, 0))
    graph.add_edge((0, 0), (1, 0), weight=1.0)


def path_to(target, edit=lambda: None):
    return lambda: (edit(), nx.dijkstra_path(graph, START, target))


SMALLEST = {
    "a node to itself": lambda: nx.dijkstra_path_length(graph, START, START),
    "has_path to a neighbour": lambda: nx.has_path(graph, START, NEXT),
    "BFS with cutoff 1": lambda: nx.single_source_shortest_path_length(graph, START, 1),
}
# The calls in a round, a call, and the highest ratio allowed.
WORKS = {
    **{name: (2000, call, 2) for name, call in SMALLEST.items()},
    "near": (300, path_to(NEAR), 2),
    "near, a weight edited": (300, path_to(NEAR, change_weight), 2),
    "near, edges edited": (300, path_to(NEAR, change_edges), 2),
    "middling, edges edited": (6, path_to(MIDDLE, change_edges), 2),
    "middling, a weight edited": (30, path_to(MIDDLE, change_weight), 2),
    "far, edges edited": (4, path_to(FAR, change_edges), 2),
    "far, a weight edited": (8, path_to(FAR, change_weight), 2),
    "far": (8, path_to(FAR), 1 / 15),
    "far, bidirectional": (4, lambda: nx.shortest_path(graph, START, FAR, "weight"), 2),
    "far, BFS": (8, lambda: nx.shortest_path(graph, START, FAR), 2),
    "all lengths": (4, lambda: nx.single_source_dijkstra_path_length(graph, START), 2),
}


def seconds(calls, call, priority):
    nx.config.backend_priority = priority
    began = process_time()
    for _ in range(calls):
        call()
    return process_time() - began


def ratio(calls, call):
    seconds(2 * calls, call, ["statesearch"])
    return statistics.median(
        seconds(calls, call, ["statesearch"]) / seconds(calls, call, []) for _ in range(ROUNDS)
    )


if __name__ == "__main__":
    for name, (calls, call, highest) in WORKS.items():
        measured = ratio(calls, call)
        line = f"{name:28}{measured:6.3f}  {'ok' if measured <= highest else 'MISSED'}"
        if name in SMALLEST:
            with mock.patch.object(interface, "should_run", lambda *_: False):
                line += f"  (floor {ratio(calls, call):.2f})"
        print(line, flush=True)
