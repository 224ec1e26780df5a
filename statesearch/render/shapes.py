"""A picture as a list of shapes, which the SVG and the PNG writer draw alike."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from statesearch.render.colors import INK, Color

Point: TypeAlias = tuple[float, float]


class Cells(NamedTuple):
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


class Patch(NamedTuple):
    """A square or a disc about its centre, with an outline."""

    x: float
    y: float
    radius: float
    fill: str
    outline: str
    round: bool = False


class Line(NamedTuple):
    """A line through some points."""

    points: list[Point]
    width: float
    color: str


class Text(NamedTuple):
    """A line of harmless text. `y` is its middle; `anchor` is "start", "middle" or "end"."""

    x: float
    y: float
    words: str
    size: float = 13
    color: str = INK
    anchor: str = "start"
    bold: bool = False


Shape: TypeAlias = Cells | Patch | Line | Text


@dataclass
class Figure:
    """Shapes on white, in the order of drawing. `summary` stands in for them in words."""

    width: int
    height: int
    summary: str
    shapes: list[Shape] = field(default_factory=list)


def text_width(words: str, size: float = 13) -> float:
    """Room enough for a text in a common sans-serif font."""
    narrow = sum(each in " ,.:;()'iljtfr" for each in words)
    broad = sum(each in "MWmw@%" or each > "\u1100" for each in words)
    capitals = sum(each.isupper() for each in words)
    return size * (0.58 * len(words) - 0.26 * narrow + 0.42 * broad + 0.12 * capitals)
