"""Tools for plugin authors: input strategies, and `statesearch check` as one line of pytest."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from hypothesis import strategies as st

from statesearch.errors import OptionError

__all__ = ["grids"]

T = TypeVar("T")


def grids(
    cells: Sequence[T] = (0, 1),  # type: ignore[assignment]
    max_side: int = 6,
    *,
    min_side: int = 1,
) -> st.SearchStrategy[list[list[T]]]:
    """A Hypothesis strategy of rectangles, each a list of rows.

    cells: what a cell may hold, the plainest first; repeat a value to make it more common.
    max_side, min_side: bounds on the number of rows and of columns.
    """
    if not cells or not 1 <= min_side <= max_side:
        raise OptionError("grids needs at least one kind of cell, and 1 <= min_side <= max_side")
    side, cell = st.integers(min_side, max_side), st.sampled_from(cells)

    @st.composite
    def rectangles(draw: st.DrawFn) -> list[list[T]]:
        rows, cols = draw(side), draw(side)
        return [[draw(cell) for _ in range(cols)] for _ in range(rows)]

    return rectangles()
