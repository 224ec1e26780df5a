"""A result's path, laid on its world."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from statesearch.render.world import World
from statesearch.result import Result

MOST_STARTS = 100


@dataclass(frozen=True)
class Route:
    """The cells to mark. `events` has the cells of each kind of event, by its name."""

    cells: list[int]
    starts: list[int]
    goal: int | None
    events: dict[str, list[int]]
    goal_letter: str

    def corners(self, cols: int) -> Iterator[tuple[int, int]]:
        """The `(row, col)` of both ends of the path, and of each turn."""
        heading = last = None
        for cell in self.cells:
            here = divmod(cell, cols)
            if last is not None:
                move = here[0] - last[0], here[1] - last[1]
                if move != heading:
                    yield last
                heading = move
            last = here
        if last is not None:
            yield last

    def caption(self, event: str) -> str:
        """An event with its count; the goal's own mark can hide one."""
        cells = self.events[event]
        hidden = ", counting the goal" if self.goal in cells and self.goal_letter == "G" else ""
        return f"{event} ({len(cells):,}{hidden})"


def route_of(result: Result[Any], world: World) -> Route:
    """The path of a solved search; of any other, only where it began and was bound for."""
    if not result.solved:
        starts = map(world.cell_of, islice(result.space.starts(), MOST_STARTS))
        return Route([], list(dict.fromkeys(starts)), world.goal, {}, _letter(world, world.goal))
    cells = list(map(world.cell_of, result.path))
    events: dict[str, list[int]] = {}
    for cell in islice(dict.fromkeys(cells), 1, None):
        if event := world.kinds[world.ground[cell]].event:
            events.setdefault(event, []).append(cell)
    return Route(cells, cells[:1], cells[-1], events, _letter(world, cells[-1]))


def _letter(world: World, goal: int | None) -> str:
    """A goal that has a letter of its own, such as the last key, keeps it."""
    return "G" if goal is None else world.letters.get(goal, "G")
