"""What a space's `draw()` returns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from statesearch.grid.grid import Grid

DEFAULT_TERRAIN = {1: "wall"}
DEFAULT_EVENT = "wall broken"


@dataclass(frozen=True)
class Drawing:
    """What a world looks like, and where a state is in it. Every kind of picture is made from it.

    grid: the world, as a `Grid` or its rows. Open ground is 0; among characters it is the space,
        or the dot if there is no space.
    locate: the `(row, col)` of a state. It may be None if there are `pieces`.
    pieces: all that moves in a state, such as boxes or tiles, as `{(row, col): character}`. A
        piece may have up to three characters, as the tile "15" does.
    layer: a number that tells apart the states on one cell, such as the breaks left.
    layer_name: what that number is.
    layer_label: the words for such a number, where it is a code such as a bit mask.
    terrain: the name of each other cell value, for the legend. The first is drawn darkest, as a
        wall. By default that is 1, or "#". Numbers with no name are shaded by size, as costs or
        heights. Characters with no name are written on their cells.
    event: what it is called when the path enters a named cell; or a name for each value that
        counts; or None to mark nothing.
    event_at_start: whether the start cell can be an event too, as when it does damage.
    letters: a character to write on a cell, such as the letter of a key.
    goal: the cell to mark when no path reaches it.
    start: the start as the input gives it, before its own cell has spent any of the budget. It is
        shown where `starts()` gives no state, with the words of `why_no_start`.

    A field of the wrong kind raises SpaceError when a picture is made.
    """

    grid: Grid[Any] | Iterable[Iterable[float]] | Iterable[Iterable[str]]
    locate: Callable[[Any], tuple[int, int]] | None = None
    _: KW_ONLY
    pieces: Callable[[Any], Mapping[tuple[int, int], str]] | None = None
    layer: Callable[[Any], int] | None = None
    layer_name: str = "layer"
    layer_label: Callable[[int], str] = str
    terrain: Mapping[Any, str] = field(default_factory=lambda: dict(DEFAULT_TERRAIN))
    event: str | Mapping[Any, str] | None = DEFAULT_EVENT
    event_at_start: bool = False
    letters: Mapping[tuple[int, int], str] = field(default_factory=dict)
    goal: tuple[int, int] | None = None
    start: Any = None
    why_no_start: str = "the space has no start"
