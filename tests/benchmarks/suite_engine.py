"""The search alone, against C++ and the libraries; and the cost of compiling."""

import json
from functools import partial

import generators
import targets
from harness import Benchmark, product, script
from suite_judges import dense_walls

PEERS = {
    "Python by hand": "by_hand",
    "scipy": "with_scipy",
    "networkx": "with_networkx",
    "NoGraphs": "with_nographs",
    "didppy": "with_didppy",
}


def race(workshop, work, task, path, ratio, without=()):
    ours, cpp = script("statesearch", "with_statesearch", task, path), workshop.cpp(task, path)
    peers = [
        script(name, file, task, path, slow=True)
        for name, file in PEERS.items()
        if name not in without
    ]
    return Benchmark(work, [ours, cpp, *peers], [targets.within(ours, ratio, cpp)], "search")


def walls(workshop):
    path, work = dense_walls(workshop, 10)
    # As a networkx graph, the 11 million states would take tens of gigabytes.
    return race(workshop, f"BFS, {work}, K = 10", "walls", path, 1, without=["networkx"])


def boards(workshop):
    cols = 5 if workshop.settings.scale >= 1 else 4
    path = workshop.file("boards.txt", [f"2 {cols}"])
    work = f"every board of the 2 x {cols} sliding puzzle"
    benchmark = race(workshop, work, "boards", path, 1, without=["scipy", "networkx", "didppy"])
    ours = benchmark.contestants[0]
    benchmark.targets.append(targets.fact(ours, "bytes_a_state", 30, "bytes a state"))
    return benchmark


def whole_space(workshop, task, size, work):
    size = size if workshop.settings.scale >= 1 else size - 2
    ours, cpp = script("statesearch", "with_statesearch", task, size), workshop.cpp(task, size)
    limits = [
        targets.within(ours, 1.3, cpp),
        targets.fact(ours, "bytes_a_state", 30, "bytes a state"),
    ]
    return Benchmark(work.format(size), [ours, cpp], limits, "search")


def dominance(workshop, engine):
    plain, hinted = (
        script(hint, "with_statesearch", "knapsack", engine, hint) for hint in ("none", "dominance")
    )
    work = f"a knapsack of 100 items with and without its hint, {engine}"
    return Benchmark(work, [plain, hinted], [targets.within(hinted, 1.5, plain)], "search")


def cost_grid(workshop, side, kind):
    side = workshop.scaled(side)
    path = workshop.file(f"costs-{side}-{kind}.txt", generators.costs(side, kind))
    return path, f"Dijkstra, {side} x {side}, {kind} costs"


def dijkstra(workshop, kind):
    path, work = cost_grid(workshop, 1000, kind)
    return race(workshop, work, "dijkstra", path, 1.5)


def interpreted(workshop):
    path, work = cost_grid(workshop, 500, "int")
    ours = script("statesearch", "with_statesearch", "interpreted", path)
    peer = script("NoGraphs", "with_nographs", "dijkstra", path)
    work = f"{work}, interpreted, path kept"
    return Benchmark(work, [ours, peer], [targets.within(ours, 1, peer)], "search")


def small_searches(workshop):
    large, small = (
        script(f"a {side} x {side} map", "with_statesearch", "small_searches", side)
        for side in (4000, 100)
    )
    # Compiling again, or copying the large map, would take more than 1 ms.
    setup = targets.fact(large, "mean_setup_ms", 1, "ms to set up a search")
    work = "the same 1,000 small searches, compiled"
    return Benchmark(work, [large, small], [targets.within(large, 1.25, small), setup], "search")


def compiling(workshop):
    def read(output, _errors):
        case = json.loads(output)
        return [case["answer"]], {"seconds": case["stats"]["compile_seconds"]}

    ten = "1 " * 10
    cases = {
        "wall-break-once": ("2 2\n01\n10", "3"),
        "wall-break-k": ("2 2 1\n01\n10", "3"),
        "k-eliminations": ("[[0,1],[1,0]]\n1", "2"),
        "health-walk": ("[[0,1],[1,0]]\n2", "true"),
        "keys-and-doors": ('["@.a.A.b"]', "6"),
        "sliding-puzzle": ("1 2 3 4 5 6 7 8 9 10 11 12 13 0 14 15", "2"),
        "movingai": ("type octile\nheight 1\nwidth 2\nmap\n..\nversion 1\n0 m 2 1 0 0 1 0 1", "1"),
        "rcsp": (f"2 1 10\n{'0 ' * 10}\n{ten}\n{'0 ' * 20}\n1 2 7 {ten}", "7"),
        "graph": ("p sp 2 1\na 1 2 7\nq 1 2", "7"),
    }
    contestants = []
    for name, (text, answer) in cases.items():
        arguments = name, workshop.file(f"{name}.txt", [text]), "--engine", "compiled", "--json"
        contestants.append(product(name, *arguments, cache="cold", expected=[answer], read=read))
    limits = [targets.seconds(one, 0.5) for one in contestants]
    return Benchmark("each bundled plugin, cold cache", contestants, limits, "compiling")


BENCHMARKS = {
    "walls": walls,
    "boards": boards,
    "pancakes": partial(whole_space, task="pancakes", size=10, work="every stack of {} pancakes"),
    "hanoi": partial(whole_space, task="hanoi", size=11, work="Hanoi, 4 pegs and {} discs, whole"),
    "dominance-compiled": partial(dominance, engine="compiled"),
    "dominance-interpreted": partial(dominance, engine="interpreted"),
    "dijkstra-int": partial(dijkstra, kind="int"),
    "dijkstra-float": partial(dijkstra, kind="float"),
    "interpreted": interpreted,
    "small-searches": small_searches,
    "compile": compiling,
}
