"""networkx. It needs the whole graph first, so building that is part of its time."""

import networkx as nx
from common import Stopwatch, around, main, read_arcs, read_costs


def dijkstra(path):
    costs = read_costs(path)
    rows, cols = len(costs), len(costs[0])
    watch = Stopwatch()
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(
        (cell, r * cols + c, costs[r][c])
        for cell in range(rows * cols)
        for r, c in around(*divmod(cell, cols), rows, cols)
    )
    watch.lap("building")
    cost = nx.dijkstra_path_length(graph, 0, rows * cols - 1)
    watch.lap("searching")
    return watch.stop(cost)


def dimacs(path, source, target):
    graph = nx.DiGraph()  # the benchmark's file has no parallel arcs
    graph.add_weighted_edges_from(read_arcs(path))
    return nx.dijkstra_path_length(graph, int(source), int(target))


main(dijkstra, dimacs)
