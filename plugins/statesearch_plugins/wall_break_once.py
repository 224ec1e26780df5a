"""Baekjoon 2206: cross a grid, breaking at most one wall.

The input is `N M`, then N rows of M digits; 1 is a wall. The answer is the number of cells on the
shortest path from the top left to the bottom right, both ends counted, or -1.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from statesearch import Example, Problem, Source, hookimpl, read_grids
from statesearch_plugins._judges import baekjoon_text, mazes
from statesearch_plugins.walls import WallBreaking, cells_on_path

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def parse(source: Source) -> Iterator[WallBreaking]:
    for (grid,) in read_grids(source, header=True):
        yield WallBreaking(grid, breaks=1)


def inputs() -> SearchStrategy[str]:
    return mazes().map(baekjoon_text)


@hookimpl
def statesearch_problem() -> Problem:
    return Problem(
        summary="Shortest path through a grid, breaking at most one wall (Baekjoon 2206)",
        parse=parse,
        answer=cells_on_path,
        examples=[
            Example("7 4\n0000\n1110\n0000\n0111\n0111\n0100\n0010\n", "16"),
            Example("1 4\n0110\n", "-1"),
            Example("1 3\n101\n", "3"),  # a wall on the start is free
            Example("1 3\n011\n", "-1"),  # one on the goal is not
            Example("1 1\n0\n", "1"),
        ],
        inputs=inputs,
    )
