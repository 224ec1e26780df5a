"""The cheapest walk over a grid of costs, or -1.

Entering a cell costs its number; `inf` or `#` is a wall. The walk leads from the top left to the
bottom right, unless `--set start=ROW,COL` or `--set goal=ROW,COL` says otherwise.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from statesearch import Drawing, Edge, Example, Grid, Option, Problem, Result, Source, hookimpl
from statesearch_plugins._cost_maps import read_maps
from statesearch_plugins.maze import check_inside, row_and_column

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Cell = tuple[int, int]
ROOT_OF_2 = math.sqrt(2)


@dataclass(frozen=True)
class Terrain:
    """The walks from `start` to `goal`. The start's own cost is not paid."""

    costs: Grid[Any]
    start: Cell
    goal: Cell
    diagonal: bool = False

    @property
    def read_as(self) -> str:
        return f"{self.costs.rows} rows of {self.costs.cols} costs"

    def starts(self) -> list[Cell]:
        return [self.start] if self.costs[self.start] < math.inf else []

    @property
    def successors(self) -> Callable[[Cell], Iterator[Edge[Cell]]]:
        """Without diagonals, whole costs stay ints, for which the search has a faster queue."""
        return self.eight_steps if self.diagonal else self.four_steps

    def four_steps(self, cell: Cell) -> Iterator[Edge[Cell]]:
        for near in self.costs.neighbors(*cell):
            if (cost := self.costs[near]) < math.inf:
                yield near, cost

    def eight_steps(self, cell: Cell) -> Iterator[Edge[Cell]]:
        for row, col in self.costs.neighbors(*cell, diagonal=True):
            cost = float(self.costs[row, col])
            if cost < math.inf:
                yield (row, col), cost if row == cell[0] or col == cell[1] else cost * ROOT_OF_2

    def is_goal(self, cell: Cell) -> bool:
        return cell == self.goal

    def draw(self) -> Drawing:
        walls = {math.inf: "wall"}
        return Drawing(self.costs, lambda cell: cell, terrain=walls, event=None, goal=self.goal)


def parse(source: Source) -> Iterator[Terrain]:
    options = source.options
    for costs in read_maps(source):
        start, goal = options.get("start") or (0, 0), options.get("goal") or costs.last
        try:
            check_inside(costs, "start", start)
            check_inside(costs, "goal", goal)
        except ValueError as error:
            raise source.error(str(error)) from None
        yield Terrain(costs, start, goal, options.get("diagonal", False))


def answer(result: Result[Cell]) -> object:
    cost: Any = result.cost if result.solved else -1
    return int(cost) if cost % 1 == 0 and cost < 2**53 else cost


def inputs() -> SearchStrategy[str]:
    from statesearch.testing import grids

    rows = grids(cells=(0, 1, 1, 2, 5, 9, 0.5, 12.25, math.inf))
    return rows.map(lambda rows: f"{rows}\n")


@hookimpl
def statesearch_problem() -> Problem:
    return Problem(
        summary="Cheapest walk over a grid of costs",
        parse=parse,
        answer=answer,
        options={
            "start": Option(row_and_column, None, "ROW,COL of the start, counting from 0"),
            "goal": Option(row_and_column, None, "ROW,COL of the goal, counting from 0"),
            "diagonal": Option(bool, False, "whether a step may be diagonal"),
            "header": Option(bool, None, "whether a first line such as `2 2` is the size"),
        },
        examples=[
            Example("131\n151\n421\n", "6"),
            Example("1 # 1\n1 0.5 2\n", "3.5"),
            Example("[[1, 9], [9, 1]]\n", "1.4142135623730951", {"diagonal": "true"}),
            Example("1,inf,1\n", "-1"),
        ],
        inputs=inputs,
    )
