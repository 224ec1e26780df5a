"""scipy.sparse.csgraph. It needs the whole matrix first, so building that is part of its time."""

import numpy as np
from common import Stopwatch, main, read_costs, read_walls
from scipy.sparse import csgraph, csr_array


def grid_arcs(rows, cols):
    cells = np.arange(rows * cols, dtype=np.int32).reshape(rows, cols)
    first = np.concatenate([cells[:-1].ravel(), cells[:, :-1].ravel()])
    second = np.concatenate([cells[1:].ravel(), cells[:, 1:].ravel()])
    return np.concatenate([first, second]), np.concatenate([second, first])


def walls(path):
    """A layer of the grid for each number of breaks used."""
    rows, breaks = read_walls(path)
    watch = Stopwatch()
    cells = np.frombuffer(b"".join(rows), np.uint8).astype(np.int32)
    size, states = len(cells), len(cells) * (breaks + 1)
    tails, heads = grid_arcs(len(rows), len(rows[0]))
    layers = np.arange(0, states, size, dtype=np.int32)[:, None]
    tails, heads = (tails + layers).ravel(), (heads + cells[heads] * size + layers).ravel()
    kept = heads < states
    matrix = csr_array((np.ones(kept.sum()), (tails[kept], heads[kept])), (states, states))
    watch.lap("building")
    _, parents = csgraph.breadth_first_order(matrix, 0)
    lengths = []
    for state in range(size - 1, states, size):
        length = 1
        while parents[state] >= 0:
            state, length = parents[state], length + 1
        lengths += [length] if state == 0 else []
    watch.lap("searching")
    return watch.stop(min(lengths, default=-1))


def dijkstra(path):
    costs = np.array(read_costs(path), dtype=float)
    watch = Stopwatch()
    tails, heads = grid_arcs(*costs.shape)
    matrix = csr_array((costs.ravel()[heads], (tails, heads)))
    watch.lap("building")
    cost = csgraph.dijkstra(matrix, indices=0)[-1]
    watch.lap("searching")
    return watch.stop(cost)


def dimacs(path, source, target):
    tails, heads, costs = np.loadtxt(path, np.int32, skiprows=1, usecols=(1, 2, 3), unpack=True)
    return csgraph.dijkstra(csr_array((costs, (tails, heads))), indices=int(source))[int(target)]


main(walls, dijkstra, dimacs)
