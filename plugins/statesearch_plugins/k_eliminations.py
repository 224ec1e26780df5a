"""LeetCode 1293: cross a grid, eliminating at most k obstacles.

The input is a JSON grid, then k; or `grid = [[...]], k = 1`. 1 is an obstacle. The answer is the
fewest moves from the top left to the bottom right, or -1. `--set k=3` supplies or overrides k.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from statesearch import Example, Option, Problem, Source, hookimpl, read_grids
from statesearch_plugins._judges import BREAKS, fitted, leetcode_text, mazes
from statesearch_plugins.walls import WallBreaking

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def parse(source: Source) -> Iterator[WallBreaking]:
    for grid, k in read_grids(source, "k"):
        yield WallBreaking(grid, fitted(k, grid))


def inputs() -> SearchStrategy[str]:
    from hypothesis import strategies

    def text(rows: list[list[int]], k: int) -> str:
        return leetcode_text(rows, min(k, len(rows) * len(rows[0])))  # the judge's bound

    return strategies.builds(text, mazes(), strategies.sampled_from(BREAKS))


@hookimpl
def statesearch_problem() -> Problem:
    return Problem(
        summary="Fewest moves through a grid, eliminating at most k obstacles (LeetCode 1293)",
        parse=parse,
        examples=[
            Example("[[0,0,0],[1,1,0],[0,0,0],[0,1,1],[0,0,0]]\n1\n", "6"),
            Example("[[0,0,0],[1,1,0],[0,0,0],[0,1,1],[0,0,0]]\n", "10", {"k": "0"}),
            Example("grid = [[0,1,1,0]], k = 1\n", "-1"),
            Example("[[0]]\n1\n", "0"),
        ],
        inputs=inputs,
        options={"k": Option(str, None, "the most walls to break, if not as in the input")},
    )
