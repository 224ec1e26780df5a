"""`terrain` beside pyastar2d, tcod and scikit-image, from a NumPy array of costs to the path.

    python tests/benchmarks/run.py terrain [SIDE]

Times are the best CPU time of five runs, so the code is already compiled.
"""

import sys
import time

import numpy
import pyastar2d
import tcod.path
from skimage.graph import route_through_array

from statesearch import Grid, solve
from statesearch_plugins.terrain import Terrain


def ours(costs, goal):
    return solve(Terrain(Grid(costs), (0, 0), goal), engine="compiled").path


def by_pyastar2d(costs, goal):
    return pyastar2d.astar_path(costs.astype(numpy.float32), (0, 0), goal)


def by_tcod(costs, goal):
    whole = numpy.where(costs < numpy.inf, costs * 100, 0).round().astype(numpy.int32)
    finder = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=whole, cardinal=1, diagonal=0))
    finder.add_root((0, 0))
    return finder.path_to(goal)


def by_scikit_image(costs, goal):
    return route_through_array(costs, (0, 0), goal, fully_connected=False, geometric=False)[0]


def maps(side):
    chance = numpy.random.default_rng(0)
    floats = chance.uniform(1, 10, (side, side)).round(2)
    walled = numpy.where(chance.random((side, side)) < 0.2, numpy.inf, floats)
    walled[:3, :3] = walled[-3:, -3:] = 1
    return {"floats": floats, "digits": chance.integers(1, 10, (side, side)), "walls": walled}


def main():
    side = int(sys.argv[1]) if sys.argv[1:] else 1000
    print("| map | ms | / pyastar2d | / tcod | / scikit-image |\n" + "| --- " * 5 + "|")
    for name, costs in maps(side).items():
        times = {search: [] for search in (ours, by_pyastar2d, by_tcod, by_scikit_image)}
        totals = []
        for search in [*times] * 5:
            began = time.process_time()
            path = search(costs, (side - 1, side - 1))
            times[search].append(time.process_time() - began)
            totals.append(sum(costs[row, col] for row, col in path[1:]))
        assert numpy.allclose(totals, totals[0])
        own, *peers = map(min, times.values())
        print(f"| {name} | {own * 1e3:.0f} |", *(f"{own / peer:.2f} |" for peer in peers))


if __name__ == "__main__":
    main()
