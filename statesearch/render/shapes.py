"""A picture as a list of shapes, which the SVG and the PNG writer draw alike."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from statesearch.render.colors import INK, Color

Point: TypeAlias = tuple[float, float]


class Raster(NamedTuple):
    """A grid of squares, each `scale` pixels on a side, with a byte into `colors` for each."""

    x: int
    y: int
    scale: int
    cols: int
    indexes: bytes
    colors: list[Color]

    @property
    def rows(self) -> int:
        return len(self.indexes) // self.cols

    def point(self, row: float, col: float) -> Point:
        """The pixel in the middle of a square. Fractions lie between squares."""
        return self.x + (col + 0.5) * self.scale, self.y + (row + 0.5) * self.scale

    def centre(self, cell: int) -> Point:
        """The pixel in the middle of the square `row * cols + col`."""
        return self.point(*divmod(cell, self.cols))


class Badge(NamedTuple):
    """A square or a disc about its centre, with an outline."""

    x: float
    y: float
    radius: float
    fill: str
    outline: str
    round: bool = False


class Stroke(NamedTuple):
    """A line through some points."""

    points: list[Point]
    width: float
    color: str


class Caption(NamedTuple):
    """A line of printable text. `y` is its middle; `anchor` is "start", "middle" or "end"."""

    x: float
    y: float
    text: str
    size: float = 13
    color: str = INK
    anchor: str = "start"
    bold: bool = False


Shape: TypeAlias = Raster | Badge | Stroke | Caption


@dataclass
class Figure:
    """Shapes on white, in the order of drawing. `summary` is the alternative text."""

    width: int
    height: int
    summary: str
    shapes: list[Shape] = field(default_factory=list)


def text_width(text: str, size: float = 13) -> float:
    """An upper estimate of a text's width in a common sans-serif font."""
    narrow = sum(each in " ,.:;()'iljtfr" for each in text)
    broad = sum(each in "MWmw@%" or each > "\u1100" for each in text)
    capitals = sum(each.isupper() for each in text)
    return size * (0.58 * len(text) - 0.26 * narrow + 0.42 * broad + 0.12 * capitals)
