"""Lays out a still picture: a heading, the path over a heat map, the pieces' moves, legends."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from statesearch.render import colors, marks
from statesearch.render.colors import FAINT, INK
from statesearch.render.frames import frames_of
from statesearch.render.replay import HeatMap, explore, heat_of
from statesearch.render.result_table import TextTable, table_of
from statesearch.render.route import route_of, summary_of
from statesearch.render.shapes import Caption, Figure, Raster, Stroke, text_width
from statesearch.render.world import World
from statesearch.result import Result
from statesearch.support.text import clipped, plain

MARGIN = 20
LINE = 24
MIN_WIDTH = 520
# In pixels: the longer side of the grid, and the most for one cell.
GRID_PIXELS, MAX_CELL_PIXELS = 1100, 26
MAX_STEPS = 60


def figure_of(
    result: Result[Any],
    world: World | None,
    title: str | None = None,
    *,
    with_heat: bool = True,
    with_summary: bool = True,
) -> Figure:
    """The picture of a result, or its table if there is no world. `with_heat` searches again."""
    summary = summary_of(result, world)
    figure = Figure(MIN_WIDTH, MARGIN - 6, summary)
    if title:
        _write(figure, clipped(plain(title), 100), 17, INK, bold=True)
    if with_summary:
        _write(figure, summary, 14, INK)
    figure.height += 8
    if world is None:
        table = table_of(result, MAX_STEPS)
        _add_table(figure, table)
        notes = [table.note] if table.note else []
    else:
        notes = _add_route(figure, result, world, with_heat) if world.drawing.locate else []
        notes += _add_frames(figure, result, world)
    for note in notes:
        _write(figure, plain(note), 13, FAINT)
    figure.height += MARGIN - 8
    return figure


def _write(figure: Figure, text: str, size: int, color: str, bold: bool = False) -> None:
    figure.shapes.append(Caption(MARGIN, figure.height + LINE / 2, text, size, color, bold=bold))
    figure.height += LINE
    _widen(figure, MARGIN + text_width(text, size) * (1.1 if bold else 1))


def _widen(figure: Figure, right: float) -> None:
    figure.width = max(figure.width, round(right) + MARGIN)


def _add_table(figure: Figure, table: TextTable) -> None:
    if not table.rows:
        return
    left, top = float(MARGIN), figure.height + LINE / 2
    for column in zip(table.heading, *table.rows, strict=True):
        span = max(map(text_width, column)) + 4
        x, anchor = (left + span, "end") if column[0] in table.numeric else (left, "start")
        for row, text in enumerate(column):
            color = INK if row else FAINT
            figure.shapes.append(Caption(x, top + row * LINE, text, 13, color, anchor))
        left += span + 20
    rule = top + LINE / 2
    figure.shapes.append(Stroke([(MARGIN, rule), (left - 20, rule)], 1, FAINT))
    figure.height += LINE * (len(table.rows) + 1)
    _widen(figure, left - 20)


def _add_route(figure: Figure, result: Result[Any], world: World, with_heat: bool) -> list[str]:
    """Add the path over its heat map. Returns the notes to write under it."""
    explored, notes = explore(result, world) if with_heat else (None, [])
    route, heat = route_of(result, world), heat_of(explored) if explored else None
    side = max(world.rows, world.cols)
    scale = max(1, min(GRID_PIXELS // side, MAX_CELL_PIXELS if side > 12 else 44))
    board = _board(world, figure.height, scale, heat)
    figure.shapes += [board, *marks.route_marks(board, world, route)]
    figure.height += world.rows * scale + 12
    _widen(figure, MARGIN + world.cols * scale)
    entries = *marks.route_legend(board, world, route), *marks.ground_legend(board, world, heat)
    _add_legend(figure, entries)
    return notes + (route.event_places(world.cols) if scale < marks.LETTER_CELL else [])


def _add_frames(figure: Figure, result: Result[Any], world: World) -> list[str]:
    """Add a small board for each state of the path, in rows. Returns the notes."""
    frames, notes = frames_of(result, world)
    if not frames:
        return []
    scale = max(1, min(GRID_PIXELS // 2 // max(world.rows, world.cols), MAX_CELL_PIXELS))
    blank = _board(world, 0, scale, None)
    width = max(world.cols * scale, *(round(text_width(frame.caption)) for frame in frames)) + 16
    height = LINE + world.rows * scale + 8
    across = max(GRID_PIXELS // width, 1)
    for index, frame in enumerate(frames):
        left, top = MARGIN + index % across * width, figure.height + index // across * height
        board = blank._replace(x=left, y=top + LINE)
        figure.shapes += [Caption(left, top + LINE / 2, frame.caption), board]
        figure.shapes += marks.piece_marks(board, world, frame)
        _widen(figure, left + width - 16)
    figure.height += -(-len(frames) // across) * height + 4
    _add_legend(figure, [*marks.piece_legend(), *marks.ground_legend(blank, world, None)])
    return notes


def _board(world: World, top: int, scale: int, heat: HeatMap | None) -> Raster:
    # 16 * tone + level for every cell at once, in big ints: no byte carries into the next.
    packed = int.from_bytes(world.tones()) * 16 + int.from_bytes(heat.levels if heat else b"")
    indexes = packed.to_bytes(len(world.ground))
    return Raster(MARGIN, top, scale, world.cols, indexes, colors.palette(scale))


def _add_legend(figure: Figure, entries: Iterable[marks.LegendEntry]) -> None:
    left = float(MARGIN)
    for entry in entries:
        length = entry.span + 6 + text_width(entry.name)
        if left > MARGIN and left + length > figure.width - MARGIN:
            left, figure.height = MARGIN, figure.height + LINE
        middle = figure.height + LINE / 2
        figure.shapes += entry.symbol(left + entry.span / 2, middle)
        figure.shapes.append(Caption(left + entry.span + 6, middle, entry.name))
        _widen(figure, left + length)
        left += length + 16
    figure.height += LINE
