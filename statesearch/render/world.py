"""Checks what a space's `draw()` returns, and puts it in the form that the renderers use."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from itertools import chain, cycle, islice
from typing import Any, NamedTuple

from statesearch.core.edges import blame
from statesearch.drawing import DEFAULT_EVENT, DEFAULT_TERRAIN, Drawing
from statesearch.errors import SpaceError, brief
from statesearch.grid.grid import Grid
from statesearch.render.phrases import number
from statesearch.support.text import clipped, plain

# A tone is a cell's base colour: 0 for open ground, then named terrain, then unnamed values.
WALL = 1
NAMED_TONES = 6
SHADES = 9
MAX_NAMES = 255 - SHADES
MAX_PIECE_LENGTH = 3
MAX_STARTS = 100
# Past this many, unnamed characters are not written on their cells, except in the terminal.
MAX_WRITTEN_CELLS = 20_000


class CellKind(NamedTuple):
    """A kind of cell.

    event: what it is called when the path enters one, if anything.
    character: what stands for it in a grid of characters.
    """

    name: str
    tone: int
    event: str | None = None
    character: str = ""

    @property
    def shaded(self) -> bool:
        return self.tone > NAMED_TONES


class World:
    """A checked `Drawing`. A cell is the number `row * cols + col`.

    kinds: open ground, then each kind of cell that the grid has.
    ground: for each cell, its index in `kinds`.
    letters: the drawing's letters, by cell.
    starts: the first few states to show as starts.
    why_no_start: if the space has no start, the cause.
    characters: the cells of a character grid that have no name, and are written out.
    """

    def __init__(self, drawing: Drawing, origin: str, starts: Callable[[], Any]) -> None:
        self._origin = origin
        self.drawing = drawing
        grid = self._grid(drawing.grid)
        self.rows, self.cols = grid.rows, grid.cols
        self._inside = f"a (row, col) of ints inside the {grid.rows} x {grid.cols} grid"
        self._is_text = isinstance(grid[0, 0], str)
        self._check_functions()
        self.layer_name = _short_text(drawing.layer_name)
        self.kinds, self.ground = self._classify(grid)
        self.starts = list(islice(starts(), MAX_STARTS))
        self.why_no_start = None if self.starts else clipped(plain(drawing.why_no_start), 120)
        if not self.starts and drawing.start is not None:
            self.starts = [drawing.start]
        if drawing.pieces and self._is_text and self.starts:
            self._erase_pieces(self.starts[0])
        self.goal = None if drawing.goal is None else self._given_cell("goal", drawing.goal)
        self.letters = self._letters(drawing.letters)
        self.characters = self._characters()

    def cell_of(self, state: object) -> int:
        """Where a state is. The drawing must have `locate`."""
        locate: Any = self.drawing.locate
        place = locate(state)
        cell = self._cell(place)
        if cell is None:
            cause = f"returned {brief(place)}; it must return {self._inside}"
            raise blame(locate, "locate", state, cause)
        return cell

    def pieces_of(self, state: object) -> dict[int, str]:
        """The pieces of a state, by cell. The drawing must have `pieces`."""
        pieces: Any = self.drawing.pieces
        given, found = pieces(state), {}
        if not isinstance(given, Mapping):
            cause = f"returned {brief(given)}; it must return a dict such as {{(0, 2): 'o'}}"
            raise blame(pieces, "pieces", state, cause)
        for place, piece in given.items():
            cell = self._cell(place)
            if cell is None:
                cause = f"has a piece at {brief(place)}; each key must be {self._inside}"
                raise blame(pieces, "pieces", state, cause)
            if not _is_printable(piece, MAX_PIECE_LENGTH):
                wanted = f"a str of 1 to {MAX_PIECE_LENGTH} printable characters"
                cause = f"has the piece {brief(piece)}; each must be {wanted}"
                raise blame(pieces, "pieces", state, cause)
            found[cell] = piece
        return found

    def layer_of(self, state: object) -> int:
        """The layer of a state; 0 where there are none."""
        if self.drawing.layer is None:
            return 0
        layer = self.drawing.layer(state)
        try:
            return operator.index(layer)
        except TypeError:
            cause = f"returned {brief(layer)}; it must return an int, which layer_label can name"
            raise blame(self.drawing.layer, "layer", state, cause) from None

    def event_at_start(self, start: object) -> str | None:
        """The event that a start's own cell counts as, if any."""
        counts = self.drawing.event_at_start and self.drawing.locate
        return self.kinds[self.ground[self.cell_of(start)]].event if counts else None

    def layer_label(self, layer: int) -> str:
        """What a layer is called."""
        return _short_text(self.drawing.layer_label(layer))

    def tones(self) -> bytes:
        """The tone of each cell."""
        return self.ground.translate(bytes(kind.tone for kind in self.kinds).ljust(256))

    def _error(self, field: str, value: object, wanted: str) -> SpaceError:
        return SpaceError(f"{self._origin}: Drawing.{field} must be {wanted}, not {brief(value)}")

    def _check_functions(self) -> None:
        drawing = self.drawing
        if drawing.locate is None and drawing.pieces is None:
            raise self._error("locate", None, "a function, unless there are pieces")
        for name in ("locate", "pieces", "layer", "layer_label"):
            function = getattr(drawing, name)
            if not callable(function) and (function is not None or name == "layer_label"):
                raise self._error(name, function, "a function")

    def _grid(self, grid: Any) -> Grid[Any]:
        try:
            return grid if isinstance(grid, Grid) else Grid(grid)
        except (TypeError, ValueError) as error:
            raise self._error(
                "grid", grid, f"a Grid or rows of numbers or characters ({error})"
            ) from None

    def _cell(self, place: Any) -> int | None:
        try:
            row, col = map(operator.index, place)
        except (TypeError, ValueError):
            return None
        return row * self.cols + col if 0 <= row < self.rows and 0 <= col < self.cols else None

    def _given_cell(self, field: str, place: object) -> int:
        cell = self._cell(place)
        if cell is None:
            raise self._error(field, place, self._inside)
        return cell

    def _letters(self, letters: object) -> dict[int, str]:
        if not isinstance(letters, Mapping):
            raise self._error("letters", letters, "a dict such as {(0, 2): 'a'}")
        for letter in letters.values():
            if not _is_printable(letter, 1):
                raise self._error("letters", letter, "one printable character for each cell")
        return {self._given_cell("letters", place): each for place, each in letters.items()}

    def _names(self, field: str, names: object) -> dict[Any, str]:
        example = "{'#': 'wall'}" if self._is_text else "{1: 'wall'}"
        wanted = f"a dict of at most {MAX_NAMES} cell values and their names, as {example}"
        if not isinstance(names, Mapping) or len(names) > MAX_NAMES:
            raise self._error(field, names, wanted)
        value_of: Callable[[Any], Any] = _character if self._is_text else _cell_number
        try:
            return {value_of(value): _short_text(name) for value, name in names.items()}
        except TypeError:
            raise self._error(field, names, wanted) from None

    def _events(self, names: dict[Any, str], open_value: object) -> dict[Any, str]:
        event = self.drawing.event
        if (
            self._is_text and event == DEFAULT_EVENT
        ):  # do not count water or a goal square as a broken wall
            walls = (value for value, name in names.items() if value == "#" or name == "wall")
            return dict.fromkeys(walls, DEFAULT_EVENT)
        if isinstance(event, str):
            return dict.fromkeys(names, _short_text(event))
        events = {} if event is None else self._names("event", event)
        for value in events.keys() - names.keys():
            wanted = f"keyed by values other than {open_value!r} that terrain names"
            raise self._error("event", value, wanted)
        return events

    def _classify(self, grid: Grid[Any]) -> tuple[list[CellKind], bytes]:
        present, terrain = set(chain.from_iterable(grid)), self.drawing.terrain
        if self._is_text and terrain == DEFAULT_TERRAIN:
            terrain = {"#": "wall"}
        open_value = (" " if " " in present else ".") if self._is_text else 0
        names = self._names("terrain", terrain)
        kinds = [CellKind(names.pop(open_value, "open"), 0)]
        events = self._events(names, open_value)
        # Tones follow the names, so that a wall looks the same whatever else a grid holds.
        tones = dict(zip(dict.fromkeys(names.values()), cycle(range(1, NAMED_TONES + 1))))
        # Characters that share a name are all drawn as the first of them.
        characters = {name: value for value, name in reversed(names.items()) if self._is_text}
        index: dict[Any, int] = dict.fromkeys(present, 0)
        for value, name in names.items():
            if value in present:
                index[value] = len(kinds)
                kinds.append(
                    CellKind(name, tones[name], events.get(value), characters.get(name, ""))
                )
        unnamed = sorted(present - names.keys() - {open_value})
        groups = _written(unnamed) if self._is_text else _shaded(unnamed)
        for kind, values in groups[: 256 - len(kinds)]:  # an index must fit in a byte
            index.update(dict.fromkeys(values, len(kinds)))
            kinds.append(kind)
        return kinds, bytes(map(index.__getitem__, chain.from_iterable(grid)))

    def _erase_pieces(self, start: object) -> None:
        """A level's text shows where its pieces begin. They must not stay there as scenery."""
        ground = bytearray(self.ground)
        for cell in [
            *self.pieces_of(start),
            *([self.cell_of(start)] if self.drawing.locate else []),
        ]:
            if self.kinds[ground[cell]].tone == 0:
                ground[cell] = 0
        self.ground = bytes(ground)

    def _characters(self) -> dict[int, str]:
        written = [kind.character if kind.tone == 0 else "" for kind in self.kinds]
        count = sum(self.ground.count(index) for index, each in enumerate(written) if each)
        if not 0 < count <= MAX_WRITTEN_CELLS:
            return {}
        return {cell: written[kind] for cell, kind in enumerate(self.ground) if written[kind]}


def _written(characters: list[str]) -> list[tuple[CellKind, list[Any]]]:
    """A kind for each character: open ground, with the character on it."""
    printable = filter(str.isprintable, characters)
    return [(CellKind(each, 0, character=each), [each]) for each in printable]


def _shaded(values: list[float]) -> list[tuple[CellKind, list[Any]]]:
    """Share sorted values among the shades."""
    count, groups = min(len(values), SHADES), []
    for shade in range(count):
        group = values[shade * len(values) // count : (shade + 1) * len(values) // count]
        span = " to ".join(map(number, sorted({group[0], group[-1]})))
        groups.append((CellKind(span, NAMED_TONES + (shade + 1) * SHADES // count), group))
    return groups


def _cell_number(value: Any) -> float:
    return value if isinstance(value, float) else operator.index(value)


def _character(value: object) -> str:
    if not (isinstance(value, str) and len(value) == 1):
        raise TypeError("not a character")
    return value


def _is_printable(text: object, longest: int) -> bool:
    return isinstance(text, str) and 0 < len(text) <= longest and text.isprintable()


def world_of(space: Any) -> World | None:
    """The world of a space; None when it has no `draw()`, or that returns None."""
    draw = getattr(space, "draw", None)
    drawing = draw() if callable(draw) else None
    if drawing is None:
        return None
    origin = f"{type(space).__name__}.draw()"
    if not isinstance(drawing, Drawing):
        raise SpaceError(f"{origin} returned {brief(drawing)}; it must return a Drawing(grid, ...)")
    return World(drawing, origin, space.starts)


def _short_text(text: object) -> str:
    return clipped(plain(text), 60)
