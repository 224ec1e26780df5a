"""LeetCode 3286: cross a grid alive.

The input is a JSON grid, then the health; or `grid = [[...]], health = 1`. Every 1 that is stood
on, the first and last cells included, costs 1 health. The answer is whether the bottom right can be
reached from the top left with health 1 or more. `--set health=3` supplies or overrides the health.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from statesearch import (
    Drawing,
    Edge,
    Example,
    Grid,
    Option,
    Problem,
    Source,
    hookimpl,
    read_grids,
    solve,
)
from statesearch_plugins._judges import any_grids, fitted, leetcode_text

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


class Hiker(NamedTuple):
    row: int
    col: int
    health: int


Walker = Hiker  # its name in older pickles


@dataclass(frozen=True)
class HealthWalk:
    """The cost is the damage taken after the start cell, so the best path is the safest walk."""

    grid: Grid
    health: int

    def starts(self) -> Iterator[Hiker]:
        health = self.health - self.grid[0, 0]
        if health >= 1:
            yield Hiker(0, 0, health)

    def successors(self, state: Hiker) -> Iterator[Edge[Hiker]]:
        for row, col in self.grid.neighbors(state.row, state.col):
            damage = self.grid[row, col]
            if state.health - damage >= 1:
                yield Hiker(row, col, state.health - damage), damage

    def is_goal(self, state: Hiker) -> bool:
        return (state.row, state.col) == self.grid.last

    def dominance(self, state: Hiker) -> tuple[tuple[int, int], int]:
        return (state.row, state.col), state.health

    def draw(self) -> Drawing:
        return Drawing(
            self.grid,
            locate=lambda state: (state.row, state.col),
            layer=lambda state: state.health,
            layer_name="health",
            terrain={1: "unsafe cell"},
            event="damage taken",
            event_at_start=True,
            goal=self.grid.last,
            start=Hiker(0, 0, self.health),
            why_no_start="the start cell takes the last health" if self.health > 0 else "no health",
        )


def parse(source: Source) -> Iterator[HealthWalk]:
    for grid, health in read_grids(source, "health", aliases={"health": ["hp"]}):
        yield HealthWalk(grid, fitted(health, grid))


def inputs() -> SearchStrategy[str]:
    from hypothesis import strategies

    def text(rows: list[list[int]], spare: int) -> str:
        """Wrong solutions tend to fail when the health is just enough, or one short."""
        grid = Grid(rows)
        most = grid.rows + grid.cols  # the judge's bound, and enough for any grid
        safest = solve(HealthWalk(grid, most), engine="interpreted")
        enough = most - safest.path[-1].health + 1
        return leetcode_text(rows, max(1, min(enough + spare, most)))

    two_cells_or_more = any_grids().filter(lambda rows: len(rows) * len(rows[0]) > 1)
    return strategies.builds(
        text, two_cells_or_more, strategies.sampled_from([0, 0, 0, -1, -1, 1, -3, 9])
    )


@hookimpl
def statesearch_problem() -> Problem:
    return Problem(
        summary="Whether a grid can be crossed before the health runs out (LeetCode 3286)",
        parse=parse,
        answer=lambda result: "true" if result.solved else "false",
        examples=[
            Example("[[0,1,0,0,0],[0,1,0,1,0],[0,0,0,1,0]]\n1\n", "true"),
            Example("grid = [[1,0,1]], health = 2\n", "false"),  # both ends hurt
            Example("grid = [[1,0,1]], health = 3\n", "true"),
            Example("[[1]]\n1\n", "false"),
        ],
        algorithm="dijkstra",
        inputs=inputs,
        options={"health": Option(str, None, "the health, if not as in the input", aliases=["hp"])},
    )
