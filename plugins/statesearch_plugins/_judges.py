"""What the four grid plugins share: the judges' formats and inputs, and budgets that compile."""

from __future__ import annotations

from typing import TYPE_CHECKING

from statesearch import Grid

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

# Mistakes show where the breaks run out, so most generated budgets are small.
BREAKS = (1, 1, 1, 2, 2, 3, 10)


def mazes() -> SearchStrategy[list[list[int]]]:
    """Grids whose first and last cells are open, as the judges promise and solutions assume."""
    from statesearch.testing import grids

    def opened(rows: list[list[int]]) -> list[list[int]]:
        rows[0][0] = rows[-1][-1] = 0
        return rows

    return grids().map(opened)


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
