"""The fewest moves through a maze, or -1.

In a text, `#` is a wall, the start is `S` or `A`, and the goal is the nearest `E`, `G` or `B`. In
a grid of numbers 1 is a wall, and in an image a dark pixel is. There, give the ends with
`--set start=ROW,COL --set goal=ROW,COL`, counting from 0.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from statesearch import (
    Drawing,
    Edge,
    Example,
    Grid,
    InputError,
    Option,
    Problem,
    Source,
    cleaned,
    hookimpl,
)
from statesearch_plugins._judges import fitted
from statesearch_plugins._maze.cells import MazeLayout
from statesearch_plugins._maze.image import SIGNATURE, read_image
from statesearch_plugins._maze.written import read_text
from statesearch_plugins.walls import FEW_BREAKS, Walker

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


@dataclass(frozen=True)
class Maze:
    """From `start` to `goal` or any of `other_goals`, entering at most `breaks` walls."""

    walls: Grid
    start: tuple[int, int]
    goal: tuple[int, int]
    breaks: int = 0
    diagonal: bool = False
    other_goals: frozenset[tuple[int, int]] = frozenset()
    read_as: str = ""

    def starts(self) -> Iterator[Walker]:
        yield Walker(*self.start, self.breaks)

    def successors(self, state: Walker) -> Iterator[Edge[Walker]]:
        for row, col in self.walls.neighbors(state.row, state.col, self.diagonal):
            left = state.breaks_left - self.walls[row, col]
            if left >= 0:
                yield Walker(row, col, left), 1

    def is_goal(self, state: Walker) -> bool:
        cell = state.row, state.col
        return cell == self.goal or (len(self.other_goals) > 0 and cell in self.other_goals)

    def dominance(self, state: Walker) -> tuple[tuple[int, int], int]:
        return (state.row, state.col), state.breaks_left

    @property
    def heuristic(self) -> Callable[[Walker], int] | None:
        return (
            self.moves_without_walls if self.breaks > FEW_BREAKS and not self.other_goals else None
        )

    def moves_without_walls(self, state: Walker) -> int:
        down, across = abs(state.row - self.goal[0]), abs(state.col - self.goal[1])
        return max(down, across) if self.diagonal else down + across

    def draw(self) -> Drawing:
        return Drawing(
            self.walls,
            locate=lambda state: (state.row, state.col),
            layer=(lambda state: state.breaks_left) if self.breaks else None,
            layer_name="breaks left",
            goal=self.goal,
        )


def parse(source: Source) -> Iterator[Maze | InputError]:
    options = source.options
    breaks, diagonal = options.get("breaks", 0), options.get("diagonal", False)
    is_image = SIGNATURE.match(source.data)
    for layout in [read_image(source)] if is_image else list(read_text(cleaned(source))):
        walls = layout.walls
        try:
            (start,) = find_ends(layout, "start", options.get("start"), may_be_wall=False)
            goal, *others = find_ends(layout, "goal", options.get("goal"), may_be_wall=breaks > 0)
        except ValueError as error:
            yield source.error(str(error), layout.line)
        else:
            read_as = f"{walls.rows} rows of {walls.cols} cells; walls: {layout.wall}"
            yield Maze(
                walls, start, goal, fitted(breaks, walls), diagonal, frozenset(others), read_as
            )


def find_ends(
    layout: MazeLayout, end: str, given: tuple[int, int] | None, may_be_wall: bool
) -> list[tuple[int, int]]:
    """The one "start", or each "goal": the cell that was `given`, or else those that are marked."""
    cells = [given] if given else layout.marks.get(end, [])
    if not cells:
        marking = "or in a text mark the start S or A, and the goal E, G or B"
        remedy = "pass --set start=ROW,COL and --set goal=ROW,COL, counting from 0"
        raise ValueError(f"the maze has no {end}; {remedy}, {marking}")
    place, *others = (f"{row},{col}" for row, col in cells[:2])
    if others and end == "start":
        cause = f"the start is marked both at {place} and at {others[0]}"
        raise ValueError(f"{cause}; choose one with --set start=ROW,COL")
    check_inside(layout.walls, end, cells[0])
    if layout.walls[cells[0]] and not may_be_wall:
        raise ValueError(f"the {end} {place} is a wall; give the row first, and count from 0")
    return cells


def check_inside(grid: Grid, end: str, cell: tuple[int, int]) -> None:
    if cell not in grid:
        size = f"{grid.rows} rows and {grid.cols} columns"
        raise ValueError(f"the {end} {cell[0]},{cell[1]} is outside the {size}, which count from 0")


def row_and_column(text: str) -> tuple[int, int]:
    # As in `3,4` or `(3, 4)`.
    found = re.fullmatch(r"[(\[]?\s*(\d+)\s*[, ]\s*(\d+)\s*[)\]]?", text.strip())
    if found is None:
        raise ValueError("it must be ROW,COL, counting from 0")
    return int(found[1]), int(found[2])


def count(text: str) -> int:
    if not text.strip().isdecimal():
        raise ValueError("it must be a whole number, 0 or more")
    return int(text)


def inputs() -> SearchStrategy[str]:
    from hypothesis import strategies as st

    from statesearch.testing import grids

    @st.composite
    def texts(draw: st.DrawFn) -> str:
        rows = draw(grids(cells="..#").filter(lambda rows: len(rows) * len(rows[0]) > 1))
        cells = [(row, col) for row in rows for col in range(len(row))]
        for (row, col), mark in zip(draw(st.permutations(cells)), "SE", strict=False):
            row[col] = mark
        return "".join("".join(row) + "\n" for row in rows)

    return texts()


@hookimpl
def statesearch_problem() -> Problem:
    return Problem(
        summary="Fewest moves through a maze in a text, a grid of numbers or an image",
        parse=parse,
        options={
            "start": Option(row_and_column, None, "ROW,COL of the start, counting from 0"),
            "goal": Option(row_and_column, None, "ROW,COL of the goal, counting from 0"),
            "wall": Option(str, None, "the characters, numbers or colours that are walls"),
            "header": Option(bool, None, "whether a first row of numbers only numbers the columns"),
            "breaks": Option(count, 0, "how many walls may be broken"),
            "diagonal": Option(bool, False, "whether a move may be diagonal"),
        },
        examples=[
            Example("S#E\n.#.\n...\n", "6"),
            Example("S#E\n.#.\n...\n", "4", {"diagonal": "true"}),
            Example("S#E\n.#.\n...\n", "2", {"breaks": "1"}),
            Example("A#B\n", "-1"),
            Example("0,1,0\n0,0,0\n", "4", {"start": "0,0", "goal": "0,2"}),
        ],
        inputs=inputs,
    )
