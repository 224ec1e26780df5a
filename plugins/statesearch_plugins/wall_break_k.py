"""Baekjoon 14442: cross a grid, breaking at most K walls.

The input is `N M K`, then N rows of M digits; 1 is a wall. The answer is the number of cells on
the shortest path from the top left to the bottom right, both ends counted, or -1.
`--set k=3` supplies or overrides K.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from statesearch import Example, Option, Problem, Source, hookimpl, read_grids
from statesearch_plugins._judges import BREAKS, baekjoon_text, fitted, mazes
from statesearch_plugins.walls import WallBreaking, cells_on_path

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def parse(source: Source) -> Iterator[WallBreaking]:
    for grid, k in read_grids(source, "k", header=True):
        yield WallBreaking(grid, fitted(k, grid))


def inputs() -> SearchStrategy[str]:
    from hypothesis import strategies

    return strategies.builds(baekjoon_text, mazes(), strategies.sampled_from(BREAKS))


@hookimpl
def statesearch_problem() -> Problem:
    return Problem(
        summary="Shortest path through a grid, breaking at most K walls (Baekjoon 14442)",
        parse=parse,
        answer=cells_on_path,
        examples=[
            Example("7 4 1\n0000\n1110\n0000\n0111\n0111\n0100\n0010\n", "16"),
            Example("7 4 2\n0000\n1110\n0000\n0111\n0111\n0100\n0010\n", "10"),
            Example("1 5 2\n01110\n", "-1"),
            Example("1 5 2\n01110\n", "5", {"k": "3"}),
            Example("1 1 1\n0\n", "1"),
        ],
        inputs=inputs,
        options={"k": Option(str, None, "the most walls to break, if not as in the input")},
    )
