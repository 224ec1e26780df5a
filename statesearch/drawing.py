"""What a space's `draw()` returns."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from statesearch.grid.grid import Grid


@dataclass(frozen=True)
class Drawing:
    """What a world looks like, and where a state is in it. Every kind of picture is made from it.

    grid: the world; 0 is open ground.
    locate: the `(row, col)` of a state.
    layer: a number that tells apart the states on one cell, such as the breaks left.
    layer_name: what that number is.
    layer_label: the words for such a number, where it is a code such as a bit mask.
    terrain: the name of each other cell value, for the legend. The first is drawn darkest, as a
        wall. Values that have no name are shaded by size, as costs or heights.
    event: what it is called when the path enters a named cell; or a name for each value that
        counts; or None to mark nothing.
    letters: a character to write on a cell, such as the letter of a key.
    goal: the cell to mark when no path reaches it.
    """

    grid: Grid
    locate: Callable[[Any], tuple[int, int]]
    layer: Callable[[Any], int] | None = field(default=None, kw_only=True)
    layer_name: str = field(default="layer", kw_only=True)
    layer_label: Callable[[int], str] = field(default=str, kw_only=True)
    terrain: Mapping[int, str] = field(default_factory=lambda: {1: "wall"}, kw_only=True)
    event: str | Mapping[int, str] | None = field(default="wall broken", kw_only=True)
    letters: Mapping[tuple[int, int], str] = field(default_factory=dict, kw_only=True)
    goal: tuple[int, int] | None = field(default=None, kw_only=True)
