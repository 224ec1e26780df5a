"""The features of `import statesearch`."""

import pickle
import random
from itertools import cycle, islice

import statesearch as ss
from features import by_hand
from features.registry import Downhill, Guided, Terrain, Walls, feature, wall_cells


def solved(space, *arguments, **options):
    result = ss.solve(space, *arguments, **options)
    return result.cost if result.path else None


def against_heapq(space, *arguments, **options):
    heuristic = getattr(space, "heuristic", None)
    return (
        lambda: solved(space, *arguments, **options),
        lambda: by_hand.best_first(space, heuristic)[0],
    )


feature("solve-nine", "heapq", most=4)(lambda side: against_heapq(Terrain(3)))
feature("solve-dijkstra", "heapq")(lambda side: against_heapq(Terrain(side)))
feature("solve-astar", "heapq")(lambda side: against_heapq(Guided(side)))
feature("solve-anytime", "heapq", 100)(lambda side: against_heapq(Guided(side), "anytime"))
feature("solve-interpreted", "heapq")(
    lambda side: against_heapq(Terrain(side), engine="interpreted")
)
feature("solve-limits", "heapq")(
    lambda side: against_heapq(Terrain(side), limits=ss.Limits(max_seconds=60, max_memory=1 << 30))
)


@feature("solve-bfs", "deque")
def bfs(side):
    space = Terrain(side, highest=1)
    return lambda: solved(space), lambda: len(by_hand.bfs(space)) - 1


@feature("solve-near", "heapq", 256)
def near(side):
    """Each query follows an edit of the map."""
    chance, cells = random.Random(0), wall_cells(side)
    queries = cycle([[chance.randrange(side - 10) for _ in range(2)] for _ in range(20)])

    def moves(cell):
        row, col = cell
        for r, c in ((row + 1, col), (row, col + 1), (row - 1, col), (row, col - 1)):
            if 0 <= r < side and 0 <= c < side:
                yield (r, c), 1 + 3 * cells[r][c]

    def space(row, col):
        cells[row + 5][col + 5] ^= 1
        goal = r, c = row + 9, col + 7
        return ss.Space(
            [(row, col)], moves, lambda x: x == goal, lambda x: abs(x[0] - r) + abs(x[1] - c)
        )

    def ask(search):
        for query in islice(queries, 20):
            search(space(*query))

    return lambda: ask(solved), lambda: ask(lambda x: by_hand.best_first(x, x.heuristic))


@feature("solve-idastar", "recursion")
def idastar(side):
    space = Guided(side, highest=1)
    return lambda: solved(space, "idastar"), lambda: by_hand.idastar(space)


@feature("solve-bidirectional", "deque")
def bidirectional(side):
    grid = Terrain(side, highest=1)
    moves = grid.successors
    space = ss.Space([(0, 0)], moves, grid.is_goal, goals=[grid.last], predecessors=moves)
    return lambda: solved(space, "bidirectional"), lambda: len(by_hand.bfs(grid)) - 1


@feature("solve-weighted", "heapq")
def weighted(side):
    space = Guided(side)
    return (
        lambda: solved(space, "weighted-astar") and None,
        lambda: by_hand.best_first(space, lambda cell: 2 * space.heuristic(cell)) and None,
    )


@feature("solve-beam", "nsmallest")
def beam(side):
    space = Guided(side)
    return lambda: solved(space, "beam", width=50) and None, lambda: by_hand.beam(space, 50)


@feature("solve-maximize", "functools.cache")
def maximize(side):
    space = Downhill(side)
    return (
        lambda: solved(space, maximize=True),
        lambda: by_hand.over_paths(space, 0, lambda ways: max(map(sum, ways))),
    )


@feature("solve-dominance", "deque")
def dominance(side):
    space = Walls(wall_cells(side), 3)
    return lambda: solved(space), lambda: len(by_hand.breaking_walls(space)[0]) - 1


@feature("solve-key", "heapq, on the keys")
def state_key(side):
    grid = Terrain(side)
    space = ss.Space(
        [((0, 0), 0)],
        lambda state: [((cell, state[1] + 1), cost) for cell, cost in grid.successors(state[0])],
        lambda state: grid.is_goal(state[0]),
        state_key=lambda state: state[0],
    )
    return lambda: solved(space), lambda: by_hand.best_first(grid)[0]


@feature("solve-tuples", "heapq, on packed costs")
def tuple_costs(side):
    grid = Terrain(side)
    pairs, packed = (
        ss.Space([(0, 0)], moves, grid.is_goal)
        for moves in (
            lambda at: [(cell, (cost, 1)) for cell, cost in grid.successors(at)],
            lambda at: [(cell, cost << 20 | 1) for cell, cost in grid.successors(at)],
        )
    )
    return lambda: solved(pairs)[0], lambda: by_hand.best_first(packed)[0] >> 20


@feature("search-slices", "heapq")
def slices(side):
    space = Terrain(side)

    def ours():
        search = ss.Search(space)
        while not (result := search.advance(500)):
            pass
        return result.cost

    return ours, lambda: by_hand.best_first(space)[0]


@feature("solve_many", "a loop of heapq")
def many(side):
    spaces = [Terrain(20)] * (1 + side * side // 400)
    return (
        lambda: sum(result.cost for result in ss.solve_many(spaces, jobs=1)),
        lambda: sum(by_hand.best_first(space)[0] for space in spaces),
    )


@feature("distances", "heapq")
def distances(side):
    space = ss.Space([(0, 0)], Terrain(side).successors)
    return (
        lambda: sum(ss.distances(space).values()),
        lambda: sum(by_hand.best_first(space)[1].values()),
    )


@feature("distances-to-goal", "networkx", 120)
def distances_to_goal(side):
    space = Terrain(side)
    return (
        lambda: sum(ss.distances(space, to_goal=True).values()),
        lambda: sum(by_hand.costs_to_goal(space).values()),
    )


@feature("distances-pickle", "a dict of costs and parents")
def pickled(side):
    table = ss.distances(Terrain(side))
    plain = {(row, col): (cost, (row, col - 1)) for (row, col), cost in table.items()}
    return [lambda x=x: len(pickle.loads(pickle.dumps(x))) for x in (table, plain)]


def three_best(space):
    return [result.cost for result in islice(ss.shortest_paths(space), 3)]


@feature("shortest_paths", "networkx", 32)
def ranked(side):
    space = Terrain(side)

    def theirs():
        import networkx as nx

        graph = by_hand.graph_of(space)
        paths = islice(nx.shortest_simple_paths(graph, (0, 0), space.last, "weight"), 3)
        return [nx.path_weight(graph, path, "weight") for path in paths]

    return lambda: three_best(space), theirs


@feature("shortest_paths-solve", "one solve", 500, most=4)
def ranked_against_solve(side):
    space = Terrain(side)
    return lambda: three_best(space)[0], lambda: solved(space)


@feature("optimal_dag", "counting by layers")
def dag(side):
    space = Terrain(side, highest=1)
    return lambda: ss.optimal_dag(space).count(), lambda: by_hand.count_shortest(space)


@feature("optimal_dag-solve", "one solve", 500, most=4)
def dag_against_solve(side):
    space = Terrain(side)
    return lambda: ss.optimal_dag(space).count() and None, lambda: solved(space)


@feature("count_paths", "functools.cache")
def counted(side):
    space = Downhill(side)
    return (
        lambda: ss.count_paths(space),
        lambda: by_hand.over_paths(space, 1, lambda ways: sum(count for count, _ in ways)),
    )


@feature("tradeoffs", "deque")
def tradeoffs(side):
    space = Walls(wall_cells(side), 3)
    return (
        lambda: ss.tradeoffs(space)[-1].cost,
        lambda: len(by_hand.breaking_walls(space, to_the_end=True)[-1]) - 1,
    )


@feature("to_networkx", "add_edge", 120)
def to_networkx(side):
    space = Terrain(side)
    return lambda: len(ss.to_networkx(space)), lambda: len(by_hand.graph_of(space))


@feature("cross_check", "networkx and heapq", 64)
def cross_check(side):
    space = Guided(side, highest=1)
    return lambda: ss.cross_check(space).ok, lambda: by_hand.check(space)


@feature("profile", "cProfile")
def profile(side):
    space = Terrain(side)
    return lambda: ss.profile(space) and None, lambda: by_hand.profile(space)
