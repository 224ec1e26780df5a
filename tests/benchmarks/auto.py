"""`auto` against `interpreted` on workloads that are hard for it, each with an empty cache.

    python tests/benchmarks/run.py auto [--repeat N] [NAME...]

`auto` should take at most 1.3 times the interpreter's time, plus 0.6 s.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial

from statesearch import Search, Space, distances, from_networkx, solve


def lattice(side):
    def moves(cell):
        row, col = cell
        for other in ((row + 1, col), (row, col + 1), (row - 1, col), (row, col - 1)):
            if 0 <= other[0] < side and 0 <= other[1] < side:
                yield other, 1

    return Space([(0, 0)], moves, lambda cell: cell == (side - 1, side - 1))


def one_search(side):
    """A search that ends at about the moment when its machine code is ready."""
    return partial(solve, lattice(side))


def in_slices():
    def work(engine):
        search = Search(lattice(400), engine=engine)
        while search.advance(200) is None:
            pass

    return work


def many_small():
    """Converting the lists takes longer than a search."""
    roads = [
        [
            ((town * 7 + k) % 13, [1 + (town + k + hour) % 9 for hour in range(24)])
            for k in range(12)
        ]
        for town in range(13)
    ]

    def drive(town):
        for other, minutes in roads[town]:
            yield other, minutes[0]

    def work(engine):
        for trip in range(6000):
            distances(Space([trip % 13], drive, lambda town: False), engine=engine)

    return work


def never_compiles():
    import networkx

    graph = networkx.convert_node_labels_to_integers(networkx.grid_2d_graph(200, 200))
    return lambda engine: [solve(from_networkx(graph, 0, 39999), engine=engine) for _ in range(4)]


def small_after_large():
    size = 300_000
    roads = [[((n + 1) % size, 1.5), ((n + 7) % size, 2.5)] for n in range(size)]

    def trip(goal, engine):
        return solve(Space([0], lambda n: roads[n], lambda n: n == goal), engine=engine)

    return lambda engine: [trip(goal, engine) for goal in [size - 1, *[50] * 200] * 3]


def large_data():
    """The search reads a twentieth of a table that takes seconds to convert."""

    def board(n):
        return (n, 0), ((1, 2), (3, 4), (5, 6), (7, 8))

    table = {board(n): [(board((n + k) % 10000), 1) for k in (1, 2, 3)] for n in range(200_000)}
    return partial(distances, Space([board(0)], lambda s: table.get(s, []), lambda s: False))


def large_state():
    """Translating and compiling take far longer than the search."""

    def slides(board):
        hole = board.index(0)
        for step in (1, -1, 20, -20):
            if 0 <= hole + step < len(board):
                tiles = list(board)
                tiles[hole], tiles[hole + step] = tiles[hole + step], tiles[hole]
                yield tuple(tiles), 1

    return partial(distances, Space([tuple(range(400))], slides, lambda board: False), within=10)


def fast_builtins():
    """The moves spend their time in CPython's own C code."""
    text = bytes(range(1, 256)) * 400

    def moves(n):
        yield n + 1, 1 + text.count(0) + (0 in text)

    return partial(solve, Space([0], moves, lambda n: n == 40_000))


WORKLOADS = {
    **{f"one_search_{side}": partial(one_search, side) for side in (100, 250, 400, 550, 700)},
    **{
        make.__name__: make
        for make in (
            in_slices,
            many_small,
            never_compiles,
            small_after_large,
            large_data,
            large_state,
            fast_builtins,
        )
    },
}


def timed(name, engine, clock):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        command = [sys.executable, __file__, "--engine", engine, "--clock", clock, name]
        environment = {**os.environ, "STATESEARCH_CACHE_DIR": cache}
        return float(subprocess.check_output(command, env=environment))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(WORKLOADS))
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--clock", choices=["perf_counter", "process_time"], default="perf_counter")
    parser.add_argument("--engine", help="run one workload in this process, and print its seconds")
    arguments = parser.parse_args()
    if arguments.engine:
        work, clock = WORKLOADS[arguments.names[0]](), getattr(time, arguments.clock)
        began = clock()
        work(engine=arguments.engine)
        print(clock() - began)
        return
    print(f"{'workload':20} {'interpreted':>11} {'auto':>7} {'bound':>7}")
    for name in arguments.names or WORKLOADS:
        plain, auto = (
            statistics.median(timed(name, engine, arguments.clock) for _ in range(arguments.repeat))
            for engine in ("interpreted", "auto")
        )
        bound = 1.3 * plain + 0.6
        print(f"{name:20} {plain:11.2f} {auto:7.2f} {bound:7.2f}{'  MISSED' * (auto > bound)}")


if __name__ == "__main__":
    main()
