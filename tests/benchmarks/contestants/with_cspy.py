"""cspy's bidirectional labelling on an OR-Library file whose vertex amounts are 0."""

from itertools import islice
from pathlib import Path

import networkx as nx
import numpy as np
from common import main
from cspy import BiDirectional


def rcsp(path):
    numbers = map(int, Path(path).read_text().split())
    vertices, arcs, kinds = islice(numbers, 3)
    lower, upper, *_ = (list(islice(numbers, kinds)) for _ in range(2 + vertices))
    # Its first resource must grow on every arc, so that one counts the arcs.
    graph = nx.DiGraph(n_res=kinds + 1)
    names = {1: "Source", vertices: "Sink"}
    for _ in range(arcs):
        tail, head, cost, *amounts = islice(numbers, 3 + kinds)
        if head != 1 and tail != vertices:
            ends = names.get(tail, tail), names.get(head, head)
            graph.add_edge(*ends, weight=cost, res_cost=np.array([1, *amounts], dtype=float))
    search = BiDirectional(graph, [vertices, *upper], [0, *lower])
    search.run()
    return round(search.total_cost) if search.path and search.path[-1] == "Sink" else "infeasible"


main(rcsp)
