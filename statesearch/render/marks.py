"""What a still picture draws over its grid (the path, events, letters, pieces), and its legend."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from math import ceil, dist
from typing import NamedTuple

from statesearch.render import colors
from statesearch.render.colors import DOT, EVENT, FAINT, INK, PAPER, PATH, PIECE
from statesearch.render.frames import PieceFrame
from statesearch.render.replay import HeatMap
from statesearch.render.route import GridRoute
from statesearch.render.shapes import Badge, Caption, Point, Raster, Shape, Stroke, text_width
from statesearch.render.world import WALL, World

# A letter needs a cell of this many pixels. On smaller cells, only a few letters are drawn.
LETTER_CELL, FEW_LETTERS = 12, 60
# In pixels: the least between two arrows along the path, and between two labels.
ARROW_GAP, LABEL_GAP, MOST_ARROWS = 70, 24, 60
SCREEN = 1100  # a picture with more pixels than this is seen reduced


class LegendEntry(NamedTuple):
    """`symbol(x, y)` gives the entry's shapes, centred there and `span` pixels wide."""

    symbol: Callable[[float, float], list[Shape]]
    name: str
    span: float = 18


def route_marks(board: Raster, world: World, route: GridRoute) -> Iterator[Shape]:
    """The shapes over the heat map, from the lowest to the highest."""
    for cell, index in enumerate(board.indexes if board.scale >= colors.DOTTED else b""):
        if 16 * WALL < index < 16 * (WALL + 1):
            yield _dot(*board.centre(cell))
    yield from _path(board, world, route)
    events = {cell: kind for kind, cells in enumerate(route.events.values()) for cell in cells}
    ends = {} if route.goal is None else {route.goal: route.goal_letter}
    ends |= dict.fromkeys(route.starts, "S")
    letters = _letters(world, board.scale)
    for cell in sorted(letters.keys() - events.keys() - ends.keys()):
        yield from _letter(board, cell, letters[cell])
    for cell, letter in ends.items():
        fill = EVENT if cell in events else PAPER
        yield from _end_mark(letter, max(board.scale * 0.42, 8), *board.centre(cell), fill)
    # Events come last: on a fine grid, the mark of an end covers many cells around it.
    radius = max(board.scale * 0.36, 7 if letters else 5.5 if len(events) <= 200 else 2.5)
    for cell, kind in events.items():
        if cell not in ends:
            yield from _event_mark(kind, radius, *board.centre(cell), letters.get(cell, ""))
    labelled: list[Point] = []
    for cell, text in route.left.items():
        x, y = board.centre(cell)
        if all(dist((x, y), other) >= LABEL_GAP for other in labelled):
            labelled.append((x, y))
            yield from _label(text, x + radius + text_width(text, 11) / 2, y - radius - 2)


def _dot(x: float, y: float) -> Shape:
    return Badge(x, y, 1.5, DOT, DOT, round=True)


def _label(text: str, x: float, y: float) -> list[Shape]:
    half = max(text_width(text, 11) / 2 - 3, 0.1)
    ends = [(x - half, y), (x + half, y)]
    return [Stroke(ends, 15, INK), Stroke(ends, 13, PAPER), Caption(x, y, text, 11, INK, "middle")]


def piece_marks(board: Raster, world: World, frame: PieceFrame) -> Iterator[Shape]:
    """The pieces of a frame. One that has just moved is lit, with a line to where it was."""
    letters = _letters(world, board.scale)
    for cell in sorted(letters.keys() - frame.pieces.keys()):
        yield from _letter(board, cell, letters[cell])
    for cell, origin in frame.arrivals.items():
        if origin is not None:
            yield Stroke([board.centre(origin), board.centre(cell)], max(board.scale / 7, 2), PATH)
    radius = max(board.scale * 0.38, 6)
    for cell, piece in frame.pieces.items():
        fill = EVENT if cell in frame.arrivals else PIECE
        yield from _piece_mark(piece, radius, fill, *board.centre(cell))


def _path(board: Raster, world: World, route: GridRoute) -> Iterator[Shape]:
    scale = board.scale
    points = [board.point(*corner) for corner in route.outline(world)]
    if len(points) < 2:
        return
    width = max(scale * 0.24, 2.5)
    if len(route.cells) * width > 0.2 * len(world.ground) * scale:  # it would hide the world
        width = min(width, scale * 0.3)
    width = max(width, 2, 2 * max(world.rows, world.cols) * scale / SCREEN)
    arrows = _arrows(board, route, max(width * 1.1, 5))
    lines = [Stroke(points, width, PATH), *(Stroke(x, max(width / 2, 2), PATH) for x in arrows)]
    if width >= 2.5:
        yield from (line._replace(width=line.width + 2.5, color=PAPER) for line in lines)
    yield from lines
    if scale >= LETTER_CELL:
        for stop in dict.fromkeys(end for jump in route.jumps(world.cols).values() for end in jump):
            yield Badge(*board.point(*stop), width * 0.8, PATH, PAPER, round=True)


def _arrows(board: Raster, route: GridRoute, size: float) -> Iterator[list[Point]]:
    """Heads that point along the path, each in the middle of a move that is no jump."""
    cells, jumps = route.cells, route.jumps(board.cols)
    stride = ceil(max(ARROW_GAP / board.scale, len(cells) / MOST_ARROWS))
    for step in range(min(stride, len(cells) - 1) // 2 + 1, len(cells), stride):
        tail, head = (complex(*board.centre(cell)) for cell in cells[step - 1 : step + 1])
        if step not in jumps and head != tail:
            middle, ahead = (tail + head) / 2, (head - tail) / abs(head - tail) * size
            corners = (middle + ahead * turn for turn in (-0.5 + 1j, 0.5, -0.5 - 1j))
            yield [(corner.real, corner.imag) for corner in corners]


def _letters(world: World, scale: int) -> dict[int, str]:
    choices: list[dict[int, str]] = [world.characters | world.letters, world.letters, {}]
    return next(each for each in choices if scale >= LETTER_CELL or len(each) <= FEW_LETTERS)


def _letter(board: Raster, cell: int, letter: str) -> Iterator[Shape]:
    ink = colors.ink_on(board.colors[board.indexes[cell]])
    if board.scale < LETTER_CELL:
        ink = INK
        yield Badge(*board.centre(cell), 7, PAPER, INK)
    yield Caption(*board.centre(cell), letter, max(board.scale * 0.55, 10), ink, "middle", True)


def _event_mark(kind: int, radius: float, x: float, y: float, letter: str = "") -> list[Shape]:
    shapes: list[Shape] = [Badge(x, y, radius, EVENT, INK, round=kind % 2 == 0)]
    if letter.strip():
        shapes.append(Caption(x, y, letter, radius * 1.5, INK, "middle", bold=True))
    elif not letter and radius > 4:
        arm, width = radius * 0.42, max(radius * 0.2, 1.3)
        shapes += [Stroke([(x - arm, y - d), (x + arm, y + d)], width, INK) for d in (arm, -arm)]
    return shapes


def _end_mark(letter: str, radius: float, x: float, y: float, fill: str = PAPER) -> list[Shape]:
    return [
        Badge(x, y, radius, fill, INK, round=letter == "S"),
        Caption(x, y, letter, radius * 1.35, INK, "middle", bold=True),
    ]


def _piece_mark(piece: str, radius: float, fill: str, x: float, y: float) -> list[Shape]:
    size = radius * min(1.4, 2.6 / max(len(piece), 1))
    return [Badge(x, y, radius, fill, INK), Caption(x, y, piece, size, INK, "middle", bold=True)]


def route_legend(board: Raster, world: World, route: GridRoute) -> Iterator[LegendEntry]:
    """The entries for the ends, the path and its events."""

    def stroke(x: float, y: float) -> list[Shape]:
        return [Stroke([(x - 7, y), (x + 7, y)], 4, PATH)]

    if route.starts:
        yield LegendEntry(partial(_end_mark, "S", 8), "start")
    if route.goal is not None:
        yield LegendEntry(partial(_end_mark, route.goal_letter, 8), "goal")
    if len(route.cells) > 1:
        yield LegendEntry(stroke, "path")
    for kind, (event, cells) in enumerate(route.events.items()):
        letter = " " if _letters(world, board.scale).keys() >= set(cells) else ""
        yield LegendEntry(partial(_event_mark, kind, 7, letter=letter), route.caption(event))
    for text in list(route.left.values())[:1]:
        span = text_width(text, 11) + 10
        yield LegendEntry(partial(_label, text), f"{world.layer_name} after it", span)


def piece_legend() -> Iterator[LegendEntry]:
    """The entries for the frames."""
    yield LegendEntry(lambda x, y: [Badge(x, y, 7, PIECE, INK)], "piece")
    yield LegendEntry(lambda x, y: [Badge(x, y, 7, EVENT, INK)], "just moved")


def ground_legend(board: Raster, world: World, heat: HeatMap | None) -> Iterator[LegendEntry]:
    """The entries for the colours of the cells."""

    def swatch(index: int, x: float, y: float) -> list[Shape]:
        is_dotted = index % 16 and board.scale >= colors.DOTTED
        square = Badge(x, y, 7, colors.to_hex(board.colors[index]), FAINT)
        return [square, _dot(x, y)] if is_dotted else [square]

    shaded = [kind for kind in world.kinds if kind.shaded]
    named = {kind.name: kind.tone for kind in world.kinds if kind.tone and not kind.shaded}
    for name, tone in named.items():
        yield LegendEntry(partial(swatch, 16 * tone), name)
        lit = range(16 * tone + 1, 16 * tone + 16) if tone == WALL else ()
        if indexes := [index for index in lit if index in board.indexes]:
            yield LegendEntry(partial(swatch, indexes[len(indexes) // 2]), f"{name} reached")
    if shaded:
        low, high = shaded[0].name.split()[0], shaded[-1].name.split()[-1]
        yield _ramp(board, [16 * kind.tone for kind in shaded], low, high, "cell value")
    if heat:
        if 0 in board.indexes:
            yield LegendEntry(partial(swatch, 0), "not explored")
        yield _ramp(board, heat.scale, heat.low, heat.high, heat.name)


def _ramp(board: Raster, indexes: list[int], low: str, high: str, name: str) -> LegendEntry:
    """A row of colours between its lowest and its highest value."""
    side = 14 if len(indexes) <= 6 else 10
    before, bar = text_width(low) + 4, side * len(indexes)
    span = before + bar + text_width(high) + 4

    def symbol(x: float, y: float) -> list[Shape]:
        left = round(x - span / 2 + before)
        return [
            Caption(left - 4, y, low, color=FAINT, anchor="end"),
            Raster(left, round(y - side / 2), side, len(indexes), bytes(indexes), board.colors),
            Caption(left + bar + 4, y, high, color=FAINT),
        ]

    return LegendEntry(symbol, name, span)
