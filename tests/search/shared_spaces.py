"""Random spaces for searches that are shared, each with its graph for networkx."""

import random

import networkx as nx

from statesearch import Space

KINDS = ["ints", "text", "sets", "dominance"]


def random_space(kind, seed, weighted, goals=True):
    """A space, and the cost of each state by networkx."""
    rng = random.Random(seed)
    size = rng.randint(150, 300)
    cost = (lambda: rng.randint(0, 4)) if weighted else (lambda: 1)
    moves = [[(rng.randrange(size), cost()) for _ in range(rng.randint(1, 4))] for _ in range(size)]
    ends = [goals and n > 0 and rng.random() < 0.02 for n in range(size)]
    space = globals()[f"_{kind}"](moves, ends)
    graph, waiting = nx.MultiDiGraph(), list(space.starts())
    graph.add_nodes_from(waiting)
    for state in waiting:
        for child, step in space.successors(state):
            waiting += [child] * (child not in graph)
            graph.add_edge(state, child, weight=step)
    return space, nx.multi_source_dijkstra_path_length(graph, set(space.starts()))


def _ints(moves, ends):
    far = 10**12  # too far apart for a dense table
    successors = lambda n: [(m * far, cost) for m, cost in moves[n // far]]  # noqa: E731
    return Space([0, far], successors, lambda n: ends[n // far], lambda n: 0)


def _text(moves, ends):
    successors = lambda s: [(f"n{m}", cost) for m, cost in moves[int(s[1:])]]  # noqa: E731
    return Space(["n0"], successors, lambda s: ends[int(s[1:])])


def _sets(moves, ends):
    def successors(bits):
        for m, cost in moves[sum(bits)]:
            yield frozenset(1 << bit for bit in range(9) if m >> bit & 1), cost

    return Space([frozenset()], successors, lambda bits: ends[sum(bits)])


def _dominance(moves, ends):
    def successors(state):
        name, fuel = state
        for m, cost in moves[int(name)]:
            if fuel >= m % 2:
                yield (str(m), fuel - m % 2), cost

    return Space([("0", 4)], successors, lambda s: ends[int(s[0])], dominance=lambda s: s)


def check_solved(result, space, costs):
    best = min((cost for state, cost in costs.items() if space.is_goal(state)), default=None)
    assert (result.cost, result.stats.engine) == (best, "compiled")
    assert result.status == ("unsolvable" if best is None else "solved")
    if result.solved:
        assert result.path[0] in space.starts() and space.is_goal(result.path[-1])
        assert sum(step.cost for step in result.steps) == best


def check_table(table, space, costs):
    assert dict(table.items()) == costs
    state = table.farthest()[0]
    assert table[state] == max(costs.values()) == max(table.layers())
    assert table.path(state)[0] in space.starts() and table.path(state)[-1] == state


def share_at_once(monkeypatch):
    """Small searches would stay on one core."""
    from statesearch.engines.compiled.shards import rounds, sharing

    def at_once(*_):
        return True
        yield

    monkeypatch.setattr(sharing, "_until_wide", at_once)
    monkeypatch.setattr(rounds, "FREE_ROUNDS", 10**9)


def pancakes(count):
    def flips(stack):
        for size in range(2, len(stack) + 1):
            yield stack[:size][::-1] + stack[size:], 1

    return Space([tuple(range(count))], flips)
