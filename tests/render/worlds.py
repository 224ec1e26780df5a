"""Small spaces to draw, written as a stranger would write them."""

import random
from dataclasses import dataclass, field

from statesearch import Drawing, Grid, Source, Space, solve
from statesearch.plugin.discovery import load_plugin


def grid_of(*rows):
    return Grid([[int(cell) for cell in row] for row in rows])


def random_grid(rows, cols, walls, seed=1):
    chance = random.Random(seed)
    cells = [[int(chance.random() < walls) for _ in range(cols)] for _ in range(rows)]
    cells[0][0] = cells[-1][-1] = 0
    return Grid(cells)


@dataclass(frozen=True)
class Walls:
    grid: Grid
    breaks: int
    drawn: dict = field(default_factory=dict, compare=False)

    def starts(self):
        yield 0, 0, self.breaks

    def successors(self, state):
        for row, col in self.grid.neighbors(state[0], state[1]):
            left = state[2] - self.grid[row, col]
            if left >= 0:
                yield (row, col, left), 1

    def is_goal(self, state):
        return (state[0], state[1]) == self.grid.last

    def dominance(self, state):
        return (state[0], state[1]), state[2]

    def draw(self):
        usual = {
            "grid": self.grid,
            "locate": lambda state: (state[0], state[1]),
            "layer": lambda state: state[2],
            "layer_name": "breaks left",
            "goal": self.grid.last,
        }
        return Drawing(**usual | self.drawn)


# The way round costs 16; through a wall it costs 8.
DETOUR = grid_of("00000", "11110", "00000", "01111", "00000")
SEALED = grid_of("00110", "00110", "11110")


def hills(grid, cost=lambda value: value):
    """Entering a cell costs its value; states are plain cells."""
    return Space(
        starts=[(0, 0)],
        successors=lambda at: [(to, cost(grid[to])) for to in grid.neighbors(*at)],
        is_goal=lambda at: at == grid.last,
        draw=lambda: Drawing(grid, lambda at: at, terrain={}),
    )


def doubling(goal=10, names=("add one", "double")):
    """Not a grid: reach a number from 1."""
    return Space(
        starts=[1],
        successors=lambda n: [(n + 1, 1, names[0]), (n * 2, 1.5, names[1])] if n < 40 else [],
        is_goal=lambda n: n == goal,
    )


def leaping(middle="00100"):
    """One step, then a leap over the wall to the far end of the row, then one step."""
    moves = {(0, 0): (1, 0), (1, 0): (1, 4), (1, 4): (2, 4)}
    return Space(
        starts=[(0, 0)],
        successors=lambda at: [(moves[at], 1)] if at in moves else [],
        is_goal=lambda at: at == (2, 4),
        draw=lambda: Drawing(grid_of("00100", middle, "00100"), lambda at: at),
    )


def health_walk():
    """The solved walk, on which the start and the goal both do damage."""
    (space,) = load_plugin("health-walk").spaces(Source("[[1,1,1],[1,0,1],[1,1,1]]\n5"))
    return solve(space)


def tiles(length=3):
    """Two tiles, and nobody who walks: both must slide to the right end of a row."""

    def successors(state):
        first, second = state
        if second + 1 < length:
            yield (first, second + 1), 1, "12"
        elif first + 1 < second:
            yield (first + 1, second), 1, "1"

    def pieces(state):
        return {(0, state[0]): "1", (0, state[1]): "12"}

    return Space(
        starts=[(0, 1)],
        successors=successors,
        is_goal=lambda state: state[0] == length - 2,
        draw=lambda: Drawing([[0] * length], None, pieces=pieces),
    )


class Sokoban:
    """A state is the columns of the keeper and of the box."""

    level = ("#######", "#@ o x#", "#######")

    def starts(self):
        yield 1, 3

    def successors(self, state):
        keeper, box = state
        if box < 5:
            yield (keeper + 1, max(box, keeper + 2)), 1

    def is_goal(self, state):
        return state[1] == 5

    def draw(self):
        return Drawing(
            self.level,
            lambda state: (1, state[0]),
            terrain={"#": "wall", "x": "target"},
            pieces=lambda state: {(1, state[1]): "o"},
        )
