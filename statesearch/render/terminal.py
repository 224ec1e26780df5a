"""A result as text: a grid with its path or its pieces, or a table of steps."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import compress
from typing import IO, Any, NamedTuple
from unicodedata import east_asian_width

from statesearch.render.frames import PieceFrame, frames_of
from statesearch.render.phrases import outcome, work_summary
from statesearch.render.replay import explore
from statesearch.render.result_table import TextTable, table_of
from statesearch.render.route import GridRoute, outcome_in, route_of
from statesearch.render.world import NAMED_TONES, SHADES, World, world_of
from statesearch.result import Result
from statesearch.support.text import clipped, listed, plain

MAX_STEPS = 200
MIN_WIDTH = 10


class TextMark(NamedTuple):
    """A character, and its ANSI style where there is colour."""

    glyph: str
    style: str = ""


START, GOAL = TextMark("S", "1;7"), TextMark("G", "1;7")
PATH, REACHED = TextMark("*", "1;36"), TextMark(".", "36")
EVENTS = [TextMark(glyph, "1;7;33") for glyph in "X!?@"]
MOVED = "1;7;33"  # the style of a piece that has just moved
GROUND = [TextMark(" "), *(TextMark(glyph, "2") for glyph in "#%&=~$")]
# For a character that stands for many cells: from all open to none.
DENSITIES = [TextMark(" "), *(TextMark(glyph, "2") for glyph in ".:#")]


def color_wanted(stream: IO[Any] | None) -> bool:
    """Whether to write colour: on a terminal or under `FORCE_COLOR`, never under `NO_COLOR`."""
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR", "") not in ("", "0"):
        return True
    try:
        return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"
    except (AttributeError, ValueError):
        return False


def draw_text(result: Result[Any], *, width: int | None = None, color: bool = False) -> str:
    """The lines that show `result`, without a final newline. `width` defaults to the window's."""
    width = max(shutil.get_terminal_size().columns if width is None else width, MIN_WIDTH)
    world = world_of(result.space)
    if world is None:
        lines = [] if result.solved else [f"{outcome(result)}; {work_summary(result)}"]
        return "\n".join([*lines, *table_lines(table_of(result, MAX_STEPS), width)])
    lines = []
    if world.drawing.locate:
        lines += _TextCanvas(world, width, color).route_lines(result)
    elif not result.solved:
        lines.append(outcome_in(result, world))
    return "\n".join([*lines, *_frame_lines(result, world, width, color)])


def _frame_lines(result: Result[Any], world: World, width: int, color: bool) -> Iterator[str]:
    """A small board for each state of the path, as many side by side as fit."""
    frames, notes = frames_of(result, world)
    if not frames:
        return
    pieces = {piece for frame in frames for piece in frame.pieces.values()}
    canvas = _TextCanvas(world, width, color, max(map(_display_width, pieces), default=1))
    boards = [[clipped(frame.caption, width), *canvas.frame_lines(frame)] for frame in frames]
    column = max(_display_width(line) for board in boards for line in board[:2]) + 2
    across = max((width + 2) // column, 1)
    for first in range(0, len(boards), across):
        for lines in zip(*boards[first : first + across], strict=True):
            yield "".join(line + " " * (column - _display_width(line)) for line in lines).rstrip()
    yield from canvas.frame_legend()
    yield from notes


class _TextCanvas:
    """The marks of a grid. Each is `mark_width` columns, and stands for `tall` x `wide` cells."""

    def __init__(self, world: World, width: int, color: bool, mark_width: int = 1) -> None:
        self._world, self._width, self._color, self._mark_width = world, width, color, mark_width
        room = width - 2  # inside the frame
        self._gap = " " if (mark_width + 1) * world.cols + 1 <= room else ""
        self._wide = -(-world.cols // (room // mark_width))
        # A character is about twice as tall as it is wide.
        self._tall = 1 if self._wide == 1 else min(2 * self._wide, world.rows)
        self._legend: dict[str, TextMark] = {}
        self._marks = self._ground() if self._wide == 1 else self._densities()

    def route_lines(self, result: Result[Any]) -> Iterator[str]:
        """The grid with its path, or else with what was reached; then a legend and notes."""
        route, notes = route_of(result, self._world), []
        terrain, self._legend = self._legend, {}
        if not result.solved:
            notes = [outcome_in(result, self._world), *self._mark_reached(result)]
        self._mark_route(route)
        if jumps := [f"{start} to {end}" for start, end in route.jumps(self._world.cols).values()]:
            notes.append(f"longer moves, as (row, col) from 0: {listed(jumps)}")
        if self._wide > 1:  # the mark of an end may cover an event
            notes += route.event_places(self._world.cols)
        yield from self._framed()
        seen = {mark.glyph for row in self._marks for mark in row}
        legend = [*reversed(self._legend.items()), *terrain.items()]
        # An event keeps its count in the legend even if the ends cover all its marks.
        shown = [(name, mark) for name, mark in legend if mark in EVENTS or seen & {*mark.glyph}]
        yield from self._wrapped(shown)
        yield from map(plain, notes + self._scale_note())

    def frame_lines(self, frame: PieceFrame) -> list[str]:
        """The grid with the pieces of one frame."""
        ground, self._marks = self._marks, [row[:] for row in self._marks]
        self._mark_letters()
        for cell, piece in sorted(frame.pieces.items(), key=lambda item: item[0] in frame.arrivals):
            self._put([cell], TextMark(piece, MOVED if cell in frame.arrivals else "1"), None)
        lines, self._marks = list(self._framed()), ground
        return lines

    def frame_legend(self) -> list[str]:
        """The lines under the frames."""
        return [*self._wrapped(self._legend.items()), *self._scale_note()]

    def _scale_note(self) -> list[str]:
        return [f"each character is {self._tall} x {self._wide} cells"] if self._wide > 1 else []

    def _framed(self) -> Iterator[str]:
        gap = self._gap
        rule = "+" + "-" * (len(self._marks[0]) * (len(gap) + self._mark_width) + len(gap)) + "+"
        yield rule
        for row in self._marks:
            yield f"|{gap}{gap.join(map(self._padded, row))}{gap}|"
        yield rule

    def _padded(self, mark: TextMark) -> str:
        return " " * (self._mark_width - _display_width(mark.glyph)) + self._painted(mark)

    def _ground(self) -> list[list[TextMark]]:
        world, marks = self._world, []
        for kind in world.kinds:
            digit = kind.name if len(kind.name) == 1 else str(kind.tone - NAMED_TONES)
            glyph = digit if kind.shaded else kind.character
            fits = glyph.isprintable() and _display_width(glyph) == 1
            marks.append(TextMark(glyph, "2") if fits else GROUND[kind.tone])
            if kind.tone and marks[-1].glyph != kind.name:
                self._legend[kind.name] = marks[-1]
        rows = range(0, len(world.ground), world.cols)
        return [[marks[kind] for kind in world.ground[at : at + world.cols]] for at in rows]

    def _densities(self) -> list[list[TextMark]]:
        world, wide = self._world, self._wide
        tones = world.tones()
        # A cell of named terrain counts as full, and a shaded one by how dark it is.
        weights = bytes([0] + [SHADES] * NAMED_TONES + list(range(1, SHADES + 1))).ljust(256)
        filled, marks = tones.translate(weights), []
        for top in range(0, world.rows, self._tall):
            bottom = min(top + self._tall, world.rows)
            rows = [filled[at * world.cols : (at + 1) * world.cols] for at in range(top, bottom)]
            blocks = (
                b"".join(row[left : left + wide] for row in rows)
                for left in range(0, world.cols, wide)
            )
            marks.append([_density(sum(block) / (SHADES * len(block))) for block in blocks])
        if first := next((kind for kind in world.kinds if kind.tone), None):
            name = "high ground" if first.shaded else first.name
            self._legend[f"{name}, sparse to dense"] = TextMark(".:#", "2")
        return marks

    def _mark_reached(self, result: Result[Any]) -> list[str]:
        world = self._world
        explored, notes = explore(result, world)
        if explored is None:
            return notes
        cells = list(compress(range(len(world.ground)), explored.counts))
        if self._wide > 1:
            self._put(cells, REACHED._replace(glyph="+"), "reached")
            return notes
        for cell in cells:
            row, col = divmod(cell, world.cols)
            kind = world.kinds[world.ground[cell]]
            if kind.tone and not kind.shaded and cell not in world.letters:
                self._put([cell], TextMark("x", REACHED.style), f"{kind.name} reached")
            else:
                self._marks[row][col] = REACHED
        self._legend["reached"] = REACHED
        return notes

    def _mark_route(self, route: GridRoute) -> None:
        """Draw the most important marks last, so that they win where marks share a character."""
        letters = self._world.letters if self._wide == 1 else {}
        self._put(route.cells, PATH, None)
        for index, (event, cells) in enumerate(route.events.items()):
            lettered = letters.keys() >= set(cells)
            caption = None if lettered else route.caption(event)
            self._put(cells, EVENTS[index % len(EVENTS)], caption)
        if route.cells:
            self._legend["path"] = PATH
        self._mark_letters()
        if route.goal is not None:
            glyph = route.goal_letter if _display_width(route.goal_letter) == 1 else GOAL.glyph
            self._put([route.goal], GOAL._replace(glyph=glyph), "goal")
        self._put(route.starts, START, "start")

    def _mark_letters(self) -> None:
        for cell, letter in self._world.letters.items():
            row, col = divmod(cell, self._world.cols)
            if self._wide == 1 and _display_width(letter) == 1:
                self._marks[row][col] = self._marks[row][col]._replace(glyph=letter)

    def _put(self, cells: Iterable[int], mark: TextMark, name: str | None) -> None:
        for cell in cells:
            row, col = divmod(cell, self._world.cols)
            self._marks[row // self._tall][col // self._wide] = mark
            if name:
                self._legend[name] = mark

    def _painted(self, mark: TextMark) -> str:
        is_styled = self._color and mark.style
        return f"\x1b[{mark.style}m{mark.glyph}\x1b[0m" if is_styled else mark.glyph

    def _wrapped(self, legend: Iterable[tuple[str, TextMark]]) -> Iterator[str]:
        line: list[str] = []
        used = 0
        for name, mark in legend:
            length = _display_width(f"{mark.glyph} {name}")
            if line and used + length > self._width:
                yield "   ".join(line)
                line, used = [], 0
            line.append(f"{self._painted(mark)} {name}")
            used += length + 3
        if line:
            yield "   ".join(line)


def _density(share: float) -> TextMark:
    return DENSITIES[(share > 0.15) + (share > 0.45) + (share > 0.75)]


@lru_cache(maxsize=1024)
def _display_width(text: str) -> int:
    """The columns that a text takes. Colour codes take none."""
    return sum(2 if east_asian_width(each) in "WF" else 1 for each in re.sub("\x1b.*?m", "", text))


def table_lines(table: TextTable, width: int) -> Iterator[str]:
    """A table in aligned columns. Only the last is clipped to the width."""
    rows = [table.heading, *table.rows] if table.rows else []
    sizes = [max(map(_display_width, column)) for column in zip(*rows, strict=True)]
    for *cells, last in rows:
        line = ""
        for cell, size, heading in zip(cells, sizes, table.heading, strict=False):
            padding = " " * (size - _display_width(cell))
            line += f"{padding}{cell}  " if heading in table.numeric else f"{cell}{padding}  "
        yield (line + clipped(last, max(width - _display_width(line), 60))).rstrip()
    if table.note:
        yield plain(table.note)
