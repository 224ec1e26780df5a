"""What the four grid plugins share: the judges' formats and inputs, and budgets that compile."""

from __future__ import annotations

from typing import TYPE_CHECKING

from statesearch import Grid

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

# Wrong solutions tend to fail when the breaks run out, so most generated budgets are small.
BREAKS = (1, 1, 1, 2, 2, 3, 10)


def mazes() -> SearchStrategy[list[list[int]]]:
    """Grids whose first and last cells are open, as the judges promise and solutions assume."""

    def opened(rows: list[list[int]]) -> list[list[int]]:
        rows[0][0] = rows[-1][-1] = 0
        return rows

    return any_grids().map(opened)


def any_grids() -> SearchStrategy[list[list[int]]]:
    """Mostly scattered walls, and now and then a corridor."""
    from hypothesis import strategies

    from statesearch.testing import grids

    return strategies.sampled_from([grids()] * 3 + [corridors()]).flatmap(lambda kind: kind)


def corridors() -> SearchStrategy[list[list[int]]]:
    """One winding way between the corners, with a wall on it.

    Scattered walls hardly ever call for a move up or left.
    """
    from hypothesis import strategies

    @strategies.composite
    def carved(draw: strategies.DrawFn) -> list[list[int]]:
        height, width = draw(strategies.integers(2, 7)), draw(strategies.integers(2, 7))
        grid = Grid([[1] * width] * height)
        way, tried = [(0, 0)], {(0, 0)}
        while way and way[-1] != grid.last:
            onward = [
                cell
                for cell in sorted(grid.neighbors(*way[-1]))  # up and left come first
                if cell not in tried and sum(near in way for near in grid.neighbors(*cell)) == 1
            ]
            if onward:
                way.append(draw(strategies.sampled_from(onward[:1] * 2 + onward)))
                tried.add(way[-1])
            else:
                way.pop()
        if way:
            way.remove(draw(strategies.sampled_from(way)))
        return [[int((row, col) not in way) for col in range(width)] for row in range(height)]

    return carved()


def baekjoon_text(rows: list[list[int]], *numbers: int) -> str:
    """The size and the numbers on one line, then rows of digits."""
    header = " ".join(map(str, (len(rows), len(rows[0]), *numbers)))
    return "\n".join([header, *("".join(map(str, row)) for row in rows)]) + "\n"


def leetcode_text(rows: list[list[int]], number: int) -> str:
    """A JSON grid on one line, and the number on the next."""
    return f"{rows}\n{number}\n".replace(" ", "")


def fitted(budget: int, grid: Grid) -> int:
    """The budget; or, if it is too large for compiled code, one that no path can use up either."""
    return budget if budget < 2**62 else grid.rows * grid.cols + 1
