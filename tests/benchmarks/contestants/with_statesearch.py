"""The library's side of the benchmarks that time a search and not a whole process."""

import random
import re
from array import array
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from common import Stopwatch, grid_moves, main, read_costs, read_puzzle, slide

from statesearch import Grid, Limits, Space, solve
from statesearch.inputs.source import read_source
from statesearch.plugin.discovery import load_plugin


def second_solve(space, algorithm, **facts):
    """The first call compiles; the whole of the second is timed."""
    solve(space, algorithm, "compiled")  # `auto` would not wait for the optimised code
    watch = Stopwatch()
    result = solve(space, algorithm)
    return watch.stop(result, engine=result.stats.engine, expanded=result.stats.expanded, **facts)


def walls(path):
    (space,) = load_plugin("wall-break-k").spaces(read_source(path))
    result = second_solve(space, "bfs")
    return result.cost + 1 if result.solved else -1


def memory(kind):
    """This process's resident bytes: VmRSS now, or VmHWM at the peak."""
    return 1024 * int(re.search(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def boards(path):
    start, beside = read_puzzle(path)

    def successors(board):
        for cell in beside[board & 15]:
            yield slide(board, cell), 1

    return count_states(start, successors)


def pancakes(count):
    def flips(stack):
        for size in range(2, len(stack) + 1):
            yield stack[:size][::-1] + stack[size:], 1

    return count_states(tuple(range(int(count))), flips)


def hanoi(discs):
    def moves(pegs):
        tops = [len(pegs)] * 4
        for disc in reversed(range(len(pegs))):
            tops[pegs[disc]] = disc
        for source in range(4):
            disc = tops[source]
            for target in range(4):
                if disc < tops[target]:
                    yield (*pegs[:disc], target, *pegs[disc + 1 :]), 1

    return count_states((0,) * int(discs), moves)


def count_states(start, successors):
    space = Space([start], successors, lambda state: False)
    solve(space, "bfs", "compiled", Limits(max_states=100))
    before = memory("VmRSS")
    stored = solve(space, "bfs", "compiled").stats.stored
    each = round((memory("VmHWM") - before) / stored, 1)
    return second_solve(space, "bfs", bytes_a_state=each).stats.stored


def knapsack(engine, hint):
    """The cost is the profit given up. The hint prunes little, so this shows what it costs."""
    chance = random.Random(0)
    weights = tuple(chance.randint(10, 100) for _ in range(100))

    def pack(state):
        item, room = state
        if item < len(weights):
            yield (item + 1, room), weights[item] + 10
            if room >= weights[item]:
                yield (item + 1, room - weights[item]), 0

    dominance = (lambda state: state) if hint == "dominance" else None
    space = Space([(0, sum(weights) // 2)], pack, lambda state: state[0] == 100, None, dominance)
    for _ in range(2):
        solve(space, "dijkstra", engine)
    watch = Stopwatch()
    return watch.stop(solve(space, "dijkstra", engine).cost)


@dataclass(frozen=True)
class Crossing:
    grid: Grid
    start: tuple[int, int]
    goal: tuple[int, int]

    def starts(self):
        yield self.start

    def successors(self, cell):
        for row, col in self.grid.neighbors(*cell):
            yield (row, col), self.grid[row, col]

    def is_goal(self, cell):
        return cell == self.goal


@dataclass(frozen=True)
class FloatCrossing(Crossing):
    costs: array  # a Grid holds only ints

    def successors(self, cell):
        for row, col in self.grid.neighbors(*cell):
            yield (row, col), self.costs[row * self.grid.cols + col]


def dijkstra(path):
    costs = read_costs(path)
    grid = Grid(map(int, row) for row in costs)
    if isinstance(costs[0][0], int):
        space = Crossing(grid, (0, 0), grid.last)
    else:
        space = FloatCrossing(grid, (0, 0), grid.last, array("d", chain.from_iterable(costs)))
    del costs
    return second_solve(space, "dijkstra").cost


def interpreted(path):
    successors, goal = grid_moves(read_costs(path))
    watch = Stopwatch()
    space = Space([(0, 0)], successors, lambda cell: cell == goal)
    result = solve(space, "dijkstra", "interpreted")
    return watch.stop(result.cost, path=len(result.path))


def small_searches(side):
    """The same thousand trips on a map of any size: it repeats one tile of 100 x 100."""
    chance, tiles = random.Random(1), int(side) // 100
    grid = Grid(
        [bytes(chance.choices(range(1, 10), k=100)) * tiles for _ in range(100)] * tiles,
    )
    shift = tiles // 2 * 100
    starts = [[shift + chance.randrange(40, 55) for _ in "rc"] for _ in range(1000)]
    spaces = [Crossing(grid, (row, col), (row + 5, col + 5)) for row, col in starts]
    solve(spaces[0], "dijkstra", "compiled")
    watch = Stopwatch()
    results = (solve(space, "dijkstra", "compiled") for space in spaces)
    costs, setups = zip(*((r.cost, r.stats.compile_seconds) for r in results), strict=True)
    return watch.stop(sum(costs), mean_setup_ms=round(sum(setups) / len(setups) * 1000, 3))


main(walls, boards, pancakes, hanoi, knapsack, dijkstra, interpreted, small_searches)
