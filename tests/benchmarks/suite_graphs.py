"""Repeated queries on a networkx graph: `FrozenGraph` and the backend against other libraries."""

import targets
from harness import Benchmark, script

SIDE = 200


def contestant(name, library, side, reach):
    return script(name, "graph_queries", "queries", library, side, reach)


def far(workshop):
    side = workshop.scaled(SIDE)
    frozen, backend, scipy, _, networkx = everyone = [
        contestant(name, library, side, "far")
        for name, library in (
            ("FrozenGraph", "frozen_graph"),
            ("networkx backend", "backend"),
            ("scipy", "scipy"),
            ("rustworkx", "rustworkx"),
            ("networkx", "networkx"),
        )
    ]
    goals = [targets.within(frozen, 1, scipy), targets.faster(backend, 15, networkx)]
    return Benchmark(f"50 far paths on {side**2:,} nodes", everyone, goals, timed="queries")


def near(workshop):
    """The same queries on a graph and on one nine times its size."""
    side = workshop.scaled(SIDE)
    large, small = (
        contestant(f"{each**2:,} nodes", "frozen_graph", each, "near") for each in (3 * side, side)
    )
    goals = [targets.within(large, 1.5, small)]
    work = "50 near paths by FrozenGraph"
    return Benchmark(work, [large, small], goals, timed="queries")


BENCHMARKS = {"graph-far": far, "graph-near": near}
