"""One search on two threads, and on a cluster of two workers.

    python tests/benchmarks/run.py sharing [pancakes] [korf] [narrow] [cluster]

The most that two threads could gain is what two whole searches gain side by side, so that is timed
in the same rounds. `korf` needs STATESEARCH_PUBLIC_DATA, and `cluster` the `cluster` extra.
"""

import os
import resource
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import psutil
from harness import Workshop, execute, read_plain
from whole_spaces import LAYERS, SPACES

from statesearch import Source, Space, distances, solve
from statesearch.plugin.discovery import load_plugin

ROUNDS = 21  # on shared cores, a median of five can be off by a fifth


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def compare(name, search, cpp=None):
    """`search` takes a number of threads. Compiled code releases Python's lock."""
    search(1), search(2)
    with ThreadPoolExecutor(2) as pool, tempfile.TemporaryDirectory() as folder:
        jobs = [lambda: search(1), lambda: search(2), lambda: list(pool.map(search, (1, 1)))]
        rounds = [list(map(timed, jobs)) for _ in range(ROUNDS)]
        # The host's load drifts, so each ratio is taken within one round.
        gain = median(one / two for one, two, _ in rounds)
        most = median(2 * one / pair for one, _, pair in rounds)
        share = median(pair / (2 * two) for _, two, pair in rounds)
        one, two, _ = map(median, zip(*rounds, strict=True))
        line = f"{name}: {one:.2f} s on one thread; two gain {gain:.2f} times"
        line += f", and two searches side by side {most:.2f} times; the threads get {share:.0%}"
        if cpp:
            command = Workshop(Path(folder), None).cpp(*cpp).command
            runs = (execute(command, folder, None)[3:] for _ in range(ROUNDS))
            theirs = median(read_plain(*run)[1]["seconds"] for run in runs)
            line += f"; two threads take {two / theirs:.2f} times the time of C++"
    print(line, flush=True)


def pancakes():
    space = SPACES["pancakes10"]
    compare("ten pancakes", lambda n: solve(space, engine="compiled", threads=n), ("pancakes", 10))


def korf():
    file = Path(os.environ["STATESEARCH_PUBLIC_DATA"], "korf100", "korf100.txt")
    text = "\n".join(file.read_text().splitlines()[1:5:3])
    options = {"goal": "blank-first", "heuristic": "manhattan"}
    spaces = list(load_plugin("sliding-puzzle").spaces(Source(text, options=options)))
    with tempfile.NamedTemporaryFile("w") as boards:
        print(text, file=boards, flush=True)
        search = lambda n: [solve(x, "idastar", "compiled", threads=n) for x in spaces]  # noqa: E731
        compare("Korf's boards 2 and 5", search, ("korf", boards.name))


def narrow():
    def steps(cell):
        return [((cell[0] + a, cell[1] + 1 - a), 1) for a in (0, 1) if cell[1 - a] < 3000]

    def hops(n):
        return [(n + k * 10**9, 1) for k in (1, 2, 3) if n < 4 * 10**15]

    for name, space in {
        "a dense grid": Space([(0, 0)], steps),
        "a corridor": Space([0], hops),
    }.items():
        compare(name, lambda n, space=space: solve(space, engine="compiled", threads=n))


def cluster():
    from distributed import Client, LocalCluster

    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with (
        LocalCluster(dashboard_address="127.0.0.1:0", **settings) as local,
        Client(local) as client,
    ):
        before = psutil.net_io_counters(pernic=True)["lo"].bytes_sent
        table = distances(SPACES["pancakes11"], cluster=client)
        sent = psutil.net_io_counters(pernic=True)["lo"].bytes_sent - before
        assert " ".join(map(str, table.layers().values())) == LAYERS["pancakes11"]
        assert len(table.path(table.farthest()[0])) == len(table.layers())
        peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 // 10**6  # noqa: E731
        print(
            f"eleven pancakes: the layers match; {table.stats.seconds:.0f} s;"
            f" {sent / len(table):.0f} bytes sent a state; peak MB of the client with the"
            f" scheduler {peak()}, of the workers {list(client.run(peak).values())}"
        )


if __name__ == "__main__":
    for chosen in sys.argv[1:] or ["pancakes", "korf", "narrow", "cluster"]:
        globals()[chosen]()
