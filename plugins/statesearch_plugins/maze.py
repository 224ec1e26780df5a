"""The fewest moves through a maze, or -1.

In a text, `#` is a wall, the start is `S` or `A`, and the goal is `E`, `G` or `B`. In a grid of
numbers 1 is a wall, and in an image a dark pixel is. There, give the ends with
`--set start=ROW,COL --set goal=ROW,COL`, counting from 0.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from statesearch import Drawing, Edge, Example, Grid, InputError, Option, Problem, Source, hookimpl
from statesearch_plugins._judges import fitted
from statesearch_plugins._maze.image import SIGNATURE, read_image
from statesearch_plugins._maze.written import LETTERS, MazeLayout, read_text
from statesearch_plugins.walls import FEW_BREAKS, Walker

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


@dataclass(frozen=True)
class Maze:
    """From `start` to `goal`, entering at most `breaks` walls."""

    walls: Grid
    start: tuple[int, int]
    goal: tuple[int, int]
    breaks: int = 0
    diagonal: bool = False

    def starts(self) -> Iterator[Walker]:
        yield Walker(*self.start, self.breaks)

    def successors(self, state: Walker) -> Iterator[Edge[Walker]]:
        for row, col in self.walls.neighbors(state.row, state.col, self.diagonal):
            left = state.breaks_left - self.walls[row, col]
            if left >= 0:
                yield Walker(row, col, left), 1

    def is_goal(self, state: Walker) -> bool:
        return (state.row, state.col) == self.goal

    def dominance(self, state: Walker) -> tuple[tuple[int, int], int]:
        return (state.row, state.col), state.breaks_left

    @property
    def heuristic(self) -> Callable[[Walker], int] | None:
        return self.moves_without_walls if self.breaks > FEW_BREAKS else None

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
    wall, breaks = options.get("wall"), options.get("breaks", 0)
    diagonal, given = options.get("diagonal", False), {end: options.get(end) for end in LETTERS}
    if not SIGNATURE.match(source.data):
        layouts = list(read_text(source, wall))
    elif wall is None:
        layouts = [MazeLayout(read_image(source), {})]
    else:
        raise source.error("--set wall is not for an image, where each dark pixel is a wall")
    for layout in layouts:
        try:
            start = find_end(layout, "start", given["start"], may_be_wall=False)
            goal = find_end(layout, "goal", given["goal"], may_be_wall=breaks > 0)
        except ValueError as error:
            yield source.error(str(error), layout.line)
        else:
            yield Maze(layout.walls, start, goal, fitted(breaks, layout.walls), diagonal)


def find_end(
    layout: MazeLayout, end: str, given: tuple[int, int] | None, may_be_wall: bool
) -> tuple[int, int]:
    """The "start" or the "goal": the cell that was `given`, or else the one that is marked."""
    walls, cells = layout.walls, [given] if given else layout.marks.get(end, [])
    if not cells:
        marking = "or in a text mark the start S or A, and the goal E, G or B"
        remedy = "pass --set start=ROW,COL and --set goal=ROW,COL, counting from 0"
        raise ValueError(f"the maze has no {end}; {remedy}, {marking}")
    place, *others = (f"{row},{col}" for row, col in cells[:2])
    if others:
        cause = f"the {end} is marked both at {place} and at {others[0]}"
        raise ValueError(f"{cause}; choose one with --set {end}=ROW,COL")
    if cells[0] not in walls:
        size = f"{walls.rows} rows and {walls.cols} columns"
        raise ValueError(f"the {end} {place} is outside the maze's {size}, which count from 0")
    if walls[cells[0]] and not may_be_wall:
        raise ValueError(f"the {end} {place} is a wall; give the row first, and count from 0")
    return cells[0]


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
            "wall": Option(str, None, "the number, or the characters, that are walls"),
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
