"""A result's path, as cells of its world."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from math import copysign, hypot
from operator import mul
from typing import Any

from statesearch.render.phrases import outcome, work_summary
from statesearch.render.shapes import Point
from statesearch.render.world import World
from statesearch.result import Result
from statesearch.support.text import counted, listed

Cell = tuple[int, int]

ARC_POINTS = 12


@dataclass(frozen=True)
class GridRoute:
    """The cells to mark. `events` has the cells of each kind of event, by its name.

    left: the layer, such as the breaks left, just after the event on each of those cells.
    """

    cells: list[int]
    starts: list[int]
    goal: int | None
    events: dict[str, list[int]]
    goal_letter: str
    left: dict[int, str] = field(default_factory=dict)

    def outline(self, world: World) -> Iterator[Point]:
        """The `(row, col)` of both ends of the path, of each turn, and of points on each arc."""
        bends = self.bends(world)
        heading = last = None
        for step, cell in enumerate(self.cells):
            here = divmod(cell, world.cols)
            if last is not None:
                if step in bends:
                    yield from _arc(last, bends[step], here)
                    heading = None
                elif (move := (here[0] - last[0], here[1] - last[1])) != heading:
                    yield last
                    heading = move
            last = here
        if last is not None:
            yield last

    def jumps(self, cols: int) -> dict[int, tuple[Cell, Cell]]:
        """The moves that end in no neighbouring cell, by step: slides, jumps and portals."""
        moves = pairwise(divmod(cell, cols) for cell in self.cells)
        return {
            step: (start, end)
            for step, (start, end) in enumerate(moves, 1)
            if abs(end[0] - start[0]) > 1 or abs(end[1] - start[1]) > 1
        }

    def bends(self, world: World) -> dict[int, Point]:
        """The control point of each jump's arc, by step. A straight line would look like a walk."""
        return {step: _bend(*move, world) for step, move in self.jumps(world.cols).items()}

    def caption(self, event: str) -> str:
        """An event with its count. It names the ends that count, since their letters hide them."""
        cells = self.events[event]
        ends = ["the start"] if self.starts[0] in cells else []
        if self.goal in cells and self.goal_letter == "G" and self.goal not in self.starts:
            ends.append("the goal")
        counting = f", counting {' and '.join(ends)}" if ends else ""
        return f"{event} ({len(cells):,}{counting})"

    def event_places(self, cols: int) -> list[str]:
        """A line for each kind of event that lists its cells, for a picture too fine to read."""
        return [
            f"{event}, as (row, col) from 0: {listed([str(divmod(cell, cols)) for cell in cells])}"
            for event, cells in self.events.items()
        ]


def route_of(result: Result[Any], world: World) -> GridRoute:
    """The route of a result. Without a path, it has only the starts and the goal."""
    if world.drawing.locate is None:
        return GridRoute([], [], None, {}, "G")
    if not result.solved:
        starts = dict.fromkeys(map(world.cell_of, world.starts))
        return GridRoute([], list(starts), world.goal, {}, _letter(world, world.goal))
    cells = list(map(world.cell_of, result.path))
    events: dict[str, list[int]] = {}
    for cell in islice(dict.fromkeys(cells), 0 if world.drawing.event_at_start else 1, None):
        if event := world.kinds[world.ground[cell]].event:
            events.setdefault(event, []).append(cell)
    layers = list(map(world.layer_of, result.path))
    first = dict(zip(reversed(cells), reversed(layers), strict=True))
    marked = chain.from_iterable(events.values()) if world.drawing.layer else ()
    left = {cell: world.layer_label(first[cell]) for cell in marked}
    return GridRoute(cells, cells[:1], cells[-1], events, _letter(world, cells[-1]), left)


def outcome_in(result: Result[Any], world: World | None) -> str:
    """How a search ended; if it had no start, with the cause."""
    cause = world and world.why_no_start
    return f"{outcome(result)}: {cause}" if cause else outcome(result)


def summary_of(result: Result[Any], world: World | None) -> str:
    """The line under a picture's title. Some judges count a path's cells, and others its moves."""
    parts = [outcome_in(result, world)]
    if not (world and world.why_no_start):
        parts.append(work_summary(result))
    if result.solved and world and world.drawing.locate and not world.drawing.pieces:
        parts.insert(1, f"{counted(len(result.path), 'cell')} on the path, counting both ends")
    return "; ".join(parts)


def _letter(world: World, goal: int | None) -> str:
    """The letter to draw on the goal: its own if it has one, as the last key does, or else G."""
    return "G" if goal is None else world.letters.get(goal, "G")


def _bend(start: Cell, end: Cell, world: World) -> Point:
    """An arc's control point: beside the middle of the move, on the side with more room."""
    down, right = end[0] - start[0], end[1] - start[1]
    inward = right * (world.rows - 1 - 2 * start[0]) - down * (world.cols - 1 - 2 * start[1])
    aside = copysign(min(0.6, min(world.rows, world.cols) / hypot(down, right)), inward)
    return start[0] + (down + aside * right) / 2, start[1] + (right - aside * down) / 2


def _arc(start: Point, bend: Point, end: Point) -> Iterator[Point]:
    for share in (step / ARC_POINTS for step in range(ARC_POINTS)):
        weights = (1 - share) ** 2, 2 * share * (1 - share), share**2
        row, col = (sum(map(mul, weights, axis)) for axis in zip(start, bend, end, strict=True))
        yield row, col
