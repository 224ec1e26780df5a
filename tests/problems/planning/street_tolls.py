"""The quickest drive through a networkx street map, with at most three toll roads."""

import random

import networkx as nx

from statesearch import Space


def make(size):
    side = {"small": 8, "large": 200}[size]
    rng = random.Random(12)
    G = nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side)).to_directed()
    for node, data in G.nodes(data=True):
        data.update(x=node % side, y=node // side, delay=rng.randint(0, 2))
    for u, v, data in G.edges(data=True):
        data.update(name=f"Street {u}-{v}", lanes=[1, 2], minutes=rng.randint(3, 9))
        if rng.random() < 0.1:
            data.update(toll=True, minutes=1)

    def successors(state):
        u, tolls = state
        for v, street in G[u].items():
            paid = tolls + street.get("toll", False)
            if paid <= 3:
                yield (v, paid), street["minutes"] + G.nodes[v]["delay"]

    return Space([(0, 0)], successors, lambda state: state[0] == len(G) - 1)
