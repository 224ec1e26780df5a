"""Checks what a space's `draw()` returns, and puts it in the form that the renderers use."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from itertools import chain, cycle
from typing import Any, NamedTuple

from statesearch.core.edges import blame
from statesearch.drawing import Drawing
from statesearch.errors import SpaceError, brief
from statesearch.grid.grid import Grid
from statesearch.render.text import clipped, number, plain

# A tone is a cell's base colour: 0 for open ground, then named terrain, then unnamed values.
WALL = 1
NAMED_TONES = 6
SHADES = 9
MAX_NAMES = 255 - SHADES


class CellKind(NamedTuple):
    """A kind of cell. `event` is what it is called when the path enters one, if anything."""

    name: str
    tone: int
    event: str | None = None

    @property
    def shaded(self) -> bool:
        return self.tone > NAMED_TONES


class World:
    """A checked `Drawing`. A cell is the number `row * cols + col`.

    kinds: open ground, then each kind of cell that the grid has.
    ground: for each cell, its index in `kinds`.
    """

    def __init__(self, drawing: Drawing, origin: str) -> None:
        self._origin = origin
        self.drawing = drawing
        grid = self._grid(drawing.grid)
        self.rows, self.cols = grid.rows, grid.cols
        self._inside = f"a (row, col) of ints inside the {grid.rows} x {grid.cols} grid"
        for name in ("locate", "layer", "layer_label"):
            function = getattr(drawing, name)
            if not callable(function) and (name, function) != ("layer", None):
                raise self._error(name, function, "a function")
        self.layer_name = _short_text(drawing.layer_name)
        self.kinds, self.ground = self._classify(grid)
        self.goal = None if drawing.goal is None else self._given_cell("goal", drawing.goal)
        self.letters = self._letters(drawing.letters)

    def cell_of(self, state: object) -> int:
        """Where a state is."""
        place = self.drawing.locate(state)
        cell = self._cell(place)
        if cell is None:
            cause = f"returned {brief(place)}; it must return {self._inside}"
            raise blame(self.drawing.locate, "locate", state, cause)
        return cell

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

    def layer_label(self, layer: int) -> str:
        """What a layer is called."""
        return _short_text(self.drawing.layer_label(layer))

    def tones(self) -> bytes:
        """The tone of each cell."""
        return self.ground.translate(bytes(kind.tone for kind in self.kinds).ljust(256))

    def _error(self, field: str, value: object, wanted: str) -> SpaceError:
        return SpaceError(f"{self._origin}: Drawing.{field} must be {wanted}, not {brief(value)}")

    def _grid(self, grid: Any) -> Grid:
        try:
            return grid if isinstance(grid, Grid) else Grid(grid)
        except (TypeError, ValueError) as error:
            raise self._error("grid", grid, f"a Grid or rows of ints ({error})") from None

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
            if not (isinstance(letter, str) and len(letter) == 1 and letter.isprintable()):
                raise self._error("letters", letter, "one printable character for each cell")
        return {self._given_cell("letters", place): each for place, each in letters.items()}

    def _names(self, field: str, names: object) -> dict[int, str]:
        wanted = f"a dict of at most {MAX_NAMES} cell values and their names, as {{1: 'wall'}}"
        if not isinstance(names, Mapping) or len(names) > MAX_NAMES:
            raise self._error(field, names, wanted)
        try:
            return {operator.index(value): _short_text(name) for value, name in names.items()}
        except TypeError:
            raise self._error(field, names, wanted) from None

    def _classify(self, grid: Grid) -> tuple[list[CellKind], bytes]:
        names, event = self._names("terrain", self.drawing.terrain), self.drawing.event
        kinds = [CellKind(names.pop(0, "open"), 0)]
        if isinstance(event, str):
            events = dict.fromkeys(names, _short_text(event))
        else:
            events = {} if event is None else self._names("event", event)
        for value in events.keys() - names.keys():
            raise self._error("event", value, "keyed by values other than 0 that terrain names")
        present = set(chain.from_iterable(grid))
        # Tones follow the names, so that a wall looks the same whatever else a grid holds.
        order = dict(zip(dict.fromkeys(names.values()), cycle(range(1, NAMED_TONES + 1))))
        index = {0: 0}
        for value, name in names.items():
            if value in present:
                index[value] = len(kinds)
                kinds.append(CellKind(name, order[name], events.get(value)))
        rest = sorted(present - index.keys())
        groups = min(len(rest), SHADES)
        for group in range(groups):
            values = rest[group * len(rest) // groups : (group + 1) * len(rest) // groups]
            index.update(dict.fromkeys(values, len(kinds)))
            span = " to ".join(map(number, sorted({values[0], values[-1]})))
            kinds.append(CellKind(span, NAMED_TONES + (group + 1) * SHADES // groups))
        return kinds, bytes(map(index.__getitem__, chain.from_iterable(grid)))


def world_of(space: object) -> World | None:
    """The world of a space; None when it has no `draw()`, or that returns None."""
    draw = getattr(space, "draw", None)
    drawing = draw() if callable(draw) else None
    if drawing is None:
        return None
    origin = f"{type(space).__name__}.draw()"
    if not isinstance(drawing, Drawing):
        raise SpaceError(f"{origin} returned {brief(drawing)}; it must return a Drawing(grid, ...)")
    return World(drawing, origin)


def _short_text(text: object) -> str:
    return clipped(plain(text), 60)
