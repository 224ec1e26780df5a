"""Lays out a still picture: a heading, the path over a heat map, and a legend."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from statesearch.render import colors
from statesearch.render.colors import EVENT, FAINT, INK, PAPER, PATH
from statesearch.render.heat import Heat, heat_of
from statesearch.render.replay import explore
from statesearch.render.route import Route, route_of
from statesearch.render.shapes import Cells, Figure, Line, Patch, Point, Shape, Text, text_width
from statesearch.render.tables import Table, table_of
from statesearch.render.text import clipped, effort, outcome, plain
from statesearch.render.world import WALL, World
from statesearch.result import Result

MARGIN = 20
LINE = 24
NARROWEST = 520
# Cells are as large as fits in this many pixels, between 1 pixel and the largest.
BOARD, LARGEST_CELL = 1100, 26
LETTER_CELL, FEW_LETTERS = 12, 60
MOST_STEPS = 60


class _Entry(NamedTuple):
    """A part of the legend. `key` gives the shapes of its key, about a point."""

    key: Callable[[float, float], list[Shape]]
    name: str
    room: float = 18


def figure_of(
    result: Result[Any],
    world: World | None,
    title: str | None = None,
    *,
    heated: bool = True,
    headed: bool = True,
) -> Figure:
    """The picture of a result; of a space with no world, its table. Heat repeats the search."""
    summary = f"{outcome(result)}; {effort(result)}"
    figure = Figure(NARROWEST, MARGIN - 6, summary)
    if title:
        _write(figure, clipped(plain(title), 100), 17, INK, bold=True)
    if headed:
        _write(figure, summary, 14, INK)
    figure.height += 8
    if world is None:
        table = table_of(result, MOST_STEPS)
        _add_table(figure, table)
        notes = [table.note] if table.note else []
    else:
        explored, notes = explore(result, world) if heated else (None, [])
        _add_world(figure, world, route_of(result, world), heat_of(explored) if explored else None)
    for note in notes:
        _write(figure, plain(note), 13, FAINT)
    figure.height += MARGIN - 8
    return figure


def _write(figure: Figure, words: str, size: int, color: str, bold: bool = False) -> None:
    figure.shapes.append(Text(MARGIN, figure.height + LINE / 2, words, size, color, bold=bold))
    figure.height += LINE
    _widen(figure, MARGIN + text_width(words, size) * (1.1 if bold else 1))


def _widen(figure: Figure, right: float) -> None:
    figure.width = max(figure.width, round(right) + MARGIN)


def _add_table(figure: Figure, table: Table) -> None:
    if not table.rows:
        return
    left, top = float(MARGIN), figure.height + LINE / 2
    for column in zip(table.heading, *table.rows, strict=True):
        room = max(map(text_width, column)) + 4
        x, anchor = (left + room, "end") if column[0] in table.numeric else (left, "start")
        for row, words in enumerate(column):
            color = INK if row else FAINT
            figure.shapes.append(Text(x, top + row * LINE, words, 13, color, anchor))
        left += room + 20
    rule = top + LINE / 2
    figure.shapes.append(Line([(MARGIN, rule), (left - 20, rule)], 1, FAINT))
    figure.height += LINE * (len(table.rows) + 1)
    _widen(figure, left - 20)


def _add_world(figure: Figure, world: World, route: Route, heat: Heat | None) -> None:
    side = max(world.rows, world.cols)
    scale = max(1, min(BOARD // side, LARGEST_CELL if side > 12 else 44))
    palette = colors.palette(scale)
    # No byte carries into the next, so one sum of big ints does every cell.
    packed = int.from_bytes(world.tones()) * 16 + int.from_bytes(heat.levels if heat else b"")
    indexes = packed.to_bytes(len(world.ground))
    board = Cells(MARGIN, figure.height, scale, world.cols, indexes, palette)
    figure.shapes += [board, *_marks(board, world, route)]
    figure.height += world.rows * scale + 12
    _widen(figure, MARGIN + world.cols * scale)
    left = float(MARGIN)
    for entry in _legend(board, world, route, heat):
        length = entry.room + 6 + text_width(entry.name)
        if left > MARGIN and left + length > figure.width - MARGIN:
            left, figure.height = MARGIN, figure.height + LINE
        middle = figure.height + LINE / 2
        figure.shapes += entry.key(left + entry.room / 2, middle)
        figure.shapes.append(Text(left + entry.room + 6, middle, entry.name))
        _widen(figure, left + length)
        left += length + 16
    figure.height += LINE


def _path_width(route: Route, world: World, scale: float) -> float:
    """In pixels: bold, unless the path is so long that it would paint over the world."""
    bold = max(scale * 0.24, 2.5)
    crowded = len(route.cells) * bold > 0.2 * len(world.ground) * scale
    return min(bold, max(scale * 0.3, 1)) if crowded else bold


def _letters(world: World, scale: int) -> dict[int, str]:
    """Letters outgrow small cells, which only a few of them can afford to."""
    return world.letters if scale >= LETTER_CELL or len(world.letters) <= FEW_LETTERS else {}


def _marks(board: Cells, world: World, route: Route) -> Iterator[Shape]:
    scale = board.scale

    def centre(row: float, col: float) -> Point:
        return board.x + (col + 0.5) * scale, board.y + (row + 0.5) * scale

    def at(cell: int) -> Point:
        return centre(*divmod(cell, world.cols))

    points = [centre(*corner) for corner in route.outline(world)]
    if len(points) > 1:
        width = _path_width(route, world, scale)
        if width >= 2.5:
            yield Line(points, width + 2.5, PAPER)
        yield Line(points, width, PATH)
    letters = _letters(world, scale)
    crowd = sum(map(len, route.events.values()))
    radius = max(scale * 0.36, 7 if letters else 5.5 if crowd <= 200 else 2.5)
    for kind, cells in enumerate(route.events.values()):
        for cell in cells:
            yield from _event(kind, radius, *at(cell), cross=cell not in letters)
    eventful = {cell for cells in route.events.values() for cell in cells}
    radius = max(scale * 0.42, 8)
    for cell, letter in letters.items():
        under = board.colors[board.indexes[cell]]
        ink = INK if cell in eventful else colors.ink_on(under)
        if scale < LETTER_CELL and cell not in eventful:
            ink = INK
            yield Patch(*at(cell), 7, PAPER, INK)
        yield Text(*at(cell), letter, max(scale * 0.55, 10), ink, "middle", bold=True)
    if route.goal is not None:
        struck = route.goal in eventful and route.goal not in world.letters
        yield from _end(route.goal_letter, radius, *at(route.goal), eventful=struck)
    for cell in route.starts:
        yield from _end("S", radius, *at(cell))


def _event(kind: int, radius: float, x: float, y: float, cross: bool = True) -> list[Shape]:
    shapes: list[Shape] = [Patch(x, y, radius, EVENT, INK, round=kind % 2 == 0)]
    arm = radius * 0.42
    if cross and radius > 4:
        width = max(radius * 0.2, 1.3)
        shapes += [Line([(x - arm, y - d), (x + arm, y + d)], width, INK) for d in (arm, -arm)]
    return shapes


def _end(letter: str, radius: float, x: float, y: float, eventful: bool = False) -> list[Shape]:
    return [
        Patch(x, y, radius, EVENT if eventful else PAPER, INK, round=letter == "S"),
        Text(x, y, letter, radius * 1.35, INK, "middle", bold=True),
    ]


def _legend(board: Cells, world: World, route: Route, heat: Heat | None) -> Iterator[_Entry]:
    def swatch(index: int, x: float, y: float) -> list[Shape]:
        return [Patch(x, y, 7, colors.hexed(board.colors[index]), FAINT)]

    def stroke(x: float, y: float) -> list[Shape]:
        return [Line([(x - 7, y), (x + 7, y)], 4, PATH)]

    if route.starts:
        yield _Entry(partial(_end, "S", 8), "start")
    if route.goal is not None:
        yield _Entry(partial(_end, route.goal_letter, 8), "goal")
    if len(route.cells) > 1:
        yield _Entry(stroke, "path")
    for index, (event, cells) in enumerate(route.events.items()):
        lettered = _letters(world, board.scale).keys() >= set(cells)
        yield _Entry(partial(_event, index, 7, cross=not lettered), route.caption(event))
    shaded = [kind for kind in world.kinds if kind.shaded]
    named = {kind.name: kind.tone for kind in world.kinds[1:] if not kind.shaded}
    for name, tone in named.items():
        yield _Entry(partial(swatch, 16 * tone), name)
        lit = range(16 * tone + 1, 16 * tone + 16) if tone == WALL else ()
        if indexes := [index for index in lit if index in board.indexes]:
            yield _Entry(partial(swatch, indexes[len(indexes) // 2]), f"{name} reached")
    if shaded:
        low, high = shaded[0].name.split()[0], shaded[-1].name.split()[-1]
        yield _ramp(board, [16 * kind.tone for kind in shaded], low, high, "cell value")
    if heat:
        if 0 in board.indexes:
            yield _Entry(partial(swatch, 0), "not explored")
        yield _ramp(board, heat.scale, heat.low, heat.high, heat.name)


def _ramp(board: Cells, indexes: list[int], low: str, high: str, name: str) -> _Entry:
    """A row of colours between its lowest and its highest value."""
    side = 14 if len(indexes) <= 6 else 10
    before, bar = text_width(low) + 4, side * len(indexes)
    room = before + bar + text_width(high) + 4

    def key(x: float, y: float) -> list[Shape]:
        left = round(x - room / 2 + before)
        return [
            Text(left - 4, y, low, color=FAINT, anchor="end"),
            Cells(left, round(y - side / 2), side, len(indexes), bytes(indexes), board.colors),
            Text(left + bar + 4, y, high, color=FAINT),
        ]

    return _Entry(key, name, room)
