"""The features that take a networkx graph: two in the library, and the backend."""

from functools import cache
from time import process_time

import statesearch as ss
from features import by_hand
from features.registry import Terrain, feature

# The backend copies a graph and compiles only after about a second of long searches in networkx.
WARM_SECONDS = 2


def with_graph(name, ours, theirs, side=120):
    """Both are functions of networkx, a graph and its last node."""

    @feature(name, "networkx", side)
    def make(side):
        import networkx as nx

        graph, last = by_hand.graph_of(Terrain(side)), (side - 1, side - 1)
        prepared = cache(lambda: ours(nx, graph, last))  # only in the process that times it
        return lambda: prepared()(), lambda: theirs(nx, graph, last)


def length(nx, graph, last):
    return nx.single_source_dijkstra(graph, (0, 0), last)[0]


def live(nx, graph, last):
    return lambda: ss.solve(ss.from_networkx(graph, (0, 0), last)).cost


def frozen(nx, graph, last):
    copy = ss.FrozenGraph(graph)
    return lambda: ss.solve(copy.space((0, 0), last)).cost


def backend(name, call, side=120):
    def preferred(nx, graph, last):
        nx.config.backend_priority = ["statesearch"]
        warm_at = process_time() + WARM_SECONDS
        while len(graph) == side * side and process_time() < warm_at:  # on the large map
            call(nx, graph, last)
        return lambda: call(nx, graph, last)

    with_graph(f"backend-{name}", preferred, call, side)


def edited(nx, graph, last):
    graph[0, 0][0, 1]["weight"] += 1
    nx.dijkstra_path(graph, (1, 1), last)


with_graph("from_networkx", live, length)
with_graph("FrozenGraph", frozen, length)
backend("far", length)
backend("near", lambda nx, graph, last: length(nx, graph, (2, 2)))
backend("edited", edited)
backend("has_path", lambda nx, graph, last: nx.has_path(graph, (0, 0), (0, 1)))
backend("bfs", lambda nx, graph, last: len(nx.shortest_path(graph, (0, 0), last)))
backend("both-ways", lambda nx, graph, last: nx.bidirectional_dijkstra(graph, (0, 0), last)[0])
backend("astar", lambda nx, graph, last: nx.astar_path_length(graph, (0, 0), last))
backend("lengths", lambda nx, graph, last: nx.single_source_dijkstra_path_length(graph, last)[0, 0])
backend("paths", lambda nx, graph, last: len(nx.single_source_dijkstra_path(graph, last)))
backend("cutoff", lambda nx, graph, last: len(nx.single_source_shortest_path(graph, last, 1)))
backend("all-pairs", lambda nx, graph, _: len(dict(nx.all_pairs_dijkstra_path_length(graph))), 20)
