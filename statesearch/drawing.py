"""What a space's `draw()` returns."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from statesearch.grid.grid import Grid


@dataclass(frozen=True)
class Drawing:
    """What a world looks like, and where a state is in it. The core does the rendering.

    grid: the world; 0 is open ground.
    locate: the `(row, col)` of a state.
    layer: a number that tells apart the states on one cell, such as the breaks left.
    layer_name: what that number is.
    terrain: the name of each other cell value, for the legend.
    event: what it is called when the path stands on such a cell.
    goal: the cell to mark when no path reaches it.
    """

    grid: Grid
    locate: Callable[[Any], tuple[int, int]]
    layer: Callable[[Any], int] | None = field(default=None, kw_only=True)
    layer_name: str = field(default="layer", kw_only=True)
    terrain: Mapping[int, str] = field(default_factory=lambda: {1: "wall"}, kw_only=True)
    event: str = field(default="wall broken", kw_only=True)
    goal: tuple[int, int] | None = field(default=None, kw_only=True)
