"""Lays out a still picture: a heading, the path over a heat map, and a legend."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from statesearch.render import colors
from statesearch.render.colors import EVENT, FAINT, INK, PAPER, PATH
from statesearch.render.heat import HeatMap, heat_of
from statesearch.render.replay import explore
from statesearch.render.route import GridRoute, route_of
from statesearch.render.shapes import Caption, Figure, Marker, Raster, Shape, Stroke, text_width
from statesearch.render.tables import TextTable, table_of
from statesearch.render.text import clipped, outcome, plain, work_summary
from statesearch.render.world import WALL, World
from statesearch.result import Result

MARGIN = 20
LINE = 24
MIN_WIDTH = 520
# In pixels: the longer side of the grid, and the most for one cell.
GRID_PIXELS, MAX_CELL_PIXELS = 1100, 26
# A letter needs a cell of this many pixels. On smaller cells, only a few letters are drawn.
LETTER_CELL, FEW_LETTERS = 12, 60
MAX_STEPS = 60


class _LegendKey(NamedTuple):
    """`key(x, y)` gives the entry's symbol, centred there and `span` pixels wide."""

    key: Callable[[float, float], list[Shape]]
    name: str
    span: float = 18


def figure_of(
    result: Result[Any],
    world: World | None,
    title: str | None = None,
    *,
    with_heat: bool = True,
    with_summary: bool = True,
) -> Figure:
    """The picture of a result, or its table if there is no world. `with_heat` searches again."""
    summary = f"{outcome(result)}; {work_summary(result)}"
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
        explored, notes = explore(result, world) if with_heat else (None, [])
        _add_world(figure, world, route_of(result, world), heat_of(explored) if explored else None)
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


def _add_world(figure: Figure, world: World, route: GridRoute, heat: HeatMap | None) -> None:
    side = max(world.rows, world.cols)
    scale = max(1, min(GRID_PIXELS // side, MAX_CELL_PIXELS if side > 12 else 44))
    palette = colors.palette(scale)
    # 16 * tone + level for every cell at once, in big ints: no byte carries into the next.
    packed = int.from_bytes(world.tones()) * 16 + int.from_bytes(heat.levels if heat else b"")
    indexes = packed.to_bytes(len(world.ground))
    board = Raster(MARGIN, figure.height, scale, world.cols, indexes, palette)
    figure.shapes += [board, *_marks(board, world, route)]
    figure.height += world.rows * scale + 12
    _widen(figure, MARGIN + world.cols * scale)
    left = float(MARGIN)
    for entry in _legend(board, world, route, heat):
        length = entry.span + 6 + text_width(entry.name)
        if left > MARGIN and left + length > figure.width - MARGIN:
            left, figure.height = MARGIN, figure.height + LINE
        middle = figure.height + LINE / 2
        figure.shapes += entry.key(left + entry.span / 2, middle)
        figure.shapes.append(Caption(left + entry.span + 6, middle, entry.name))
        _widen(figure, left + length)
        left += length + 16
    figure.height += LINE


def _path_width(route: GridRoute, world: World, scale: float) -> float:
    """In pixels: bold, unless the path is so long that it would paint over the world."""
    bold = max(scale * 0.24, 2.5)
    crowded = len(route.cells) * bold > 0.2 * len(world.ground) * scale
    return min(bold, max(scale * 0.3, 1)) if crowded else bold


def _letters(world: World, scale: int) -> dict[int, str]:
    return world.letters if scale >= LETTER_CELL or len(world.letters) <= FEW_LETTERS else {}


def _marks(board: Raster, world: World, route: GridRoute) -> Iterator[Shape]:
    scale = board.scale

    def centre(row: float, col: float) -> tuple[float, float]:
        return board.x + (col + 0.5) * scale, board.y + (row + 0.5) * scale

    def at(cell: int) -> tuple[float, float]:
        return centre(*divmod(cell, world.cols))

    points = [centre(*corner) for corner in route.outline(world)]
    if len(points) > 1:
        width = _path_width(route, world, scale)
        if width >= 2.5:
            yield Stroke(points, width + 2.5, PAPER)
        yield Stroke(points, width, PATH)
    letters = _letters(world, scale)
    event_count = sum(map(len, route.events.values()))
    radius = max(scale * 0.36, 7 if letters else 5.5 if event_count <= 200 else 2.5)
    for kind, cells in enumerate(route.events.values()):
        for cell in cells:
            yield from _event_mark(kind, radius, *at(cell), cross=cell not in letters)
    event_cells = {cell for cells in route.events.values() for cell in cells}
    radius = max(scale * 0.42, 8)
    for cell, letter in letters.items():
        under = board.colors[board.indexes[cell]]
        ink = INK if cell in event_cells else colors.ink_on(under)
        if scale < LETTER_CELL and cell not in event_cells:
            ink = INK
            yield Marker(*at(cell), 7, PAPER, INK)
        yield Caption(*at(cell), letter, max(scale * 0.55, 10), ink, "middle", bold=True)
    if route.goal is not None:
        has_event = route.goal in event_cells and route.goal not in world.letters
        yield from _end_mark(
            route.goal_letter, radius, *at(route.goal), EVENT if has_event else PAPER
        )
    for cell in route.starts:
        yield from _end_mark("S", radius, *at(cell))


def _event_mark(kind: int, radius: float, x: float, y: float, cross: bool = True) -> list[Shape]:
    shapes: list[Shape] = [Marker(x, y, radius, EVENT, INK, round=kind % 2 == 0)]
    arm = radius * 0.42
    if cross and radius > 4:
        width = max(radius * 0.2, 1.3)
        shapes += [Stroke([(x - arm, y - d), (x + arm, y + d)], width, INK) for d in (arm, -arm)]
    return shapes


def _end_mark(letter: str, radius: float, x: float, y: float, fill: str = PAPER) -> list[Shape]:
    return [
        Marker(x, y, radius, fill, INK, round=letter == "S"),
        Caption(x, y, letter, radius * 1.35, INK, "middle", bold=True),
    ]


def _legend(
    board: Raster, world: World, route: GridRoute, heat: HeatMap | None
) -> Iterator[_LegendKey]:
    def swatch(index: int, x: float, y: float) -> list[Shape]:
        return [Marker(x, y, 7, colors.to_hex(board.colors[index]), FAINT)]

    def stroke(x: float, y: float) -> list[Shape]:
        return [Stroke([(x - 7, y), (x + 7, y)], 4, PATH)]

    if route.starts:
        yield _LegendKey(partial(_end_mark, "S", 8), "start")
    if route.goal is not None:
        yield _LegendKey(partial(_end_mark, route.goal_letter, 8), "goal")
    if len(route.cells) > 1:
        yield _LegendKey(stroke, "path")
    for index, (event, cells) in enumerate(route.events.items()):
        lettered = _letters(world, board.scale).keys() >= set(cells)
        yield _LegendKey(partial(_event_mark, index, 7, cross=not lettered), route.caption(event))
    shaded = [kind for kind in world.kinds if kind.shaded]
    named = {kind.name: kind.tone for kind in world.kinds[1:] if not kind.shaded}
    for name, tone in named.items():
        yield _LegendKey(partial(swatch, 16 * tone), name)
        lit = range(16 * tone + 1, 16 * tone + 16) if tone == WALL else ()
        if indexes := [index for index in lit if index in board.indexes]:
            yield _LegendKey(partial(swatch, indexes[len(indexes) // 2]), f"{name} reached")
    if shaded:
        low, high = shaded[0].name.split()[0], shaded[-1].name.split()[-1]
        yield _ramp(board, [16 * kind.tone for kind in shaded], low, high, "cell value")
    if heat:
        if 0 in board.indexes:
            yield _LegendKey(partial(swatch, 0), "not explored")
        yield _ramp(board, heat.scale, heat.low, heat.high, heat.name)


def _ramp(board: Raster, indexes: list[int], low: str, high: str, name: str) -> _LegendKey:
    """A row of colours between its lowest and its highest value."""
    side = 14 if len(indexes) <= 6 else 10
    before, bar = text_width(low) + 4, side * len(indexes)
    span = before + bar + text_width(high) + 4

    def key(x: float, y: float) -> list[Shape]:
        left = round(x - span / 2 + before)
        return [
            Caption(left - 4, y, low, color=FAINT, anchor="end"),
            Raster(left, round(y - side / 2), side, len(indexes), bytes(indexes), board.colors),
            Caption(left + bar + 4, y, high, color=FAINT),
        ]

    return _LegendKey(key, name, span)
