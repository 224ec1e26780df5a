"""Draws a figure with Pillow."""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from statesearch.render.colors import PAPER
from statesearch.render.shapes import Badge, Caption, Figure, Raster, Stroke

# Pillow does not smooth its shapes, so they are drawn larger and reduced, within this many pixels.
MAX_PIXELS = 16_000_000
# Pillow's own font has little beyond ASCII; these are tried first for any other text.
WIDER_FONTS = ("DejaVuSans.ttf", "Arial Unicode.ttf", "arial.ttf")
ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}


def png_of(figure: Figure) -> bytes:
    """A whole PNG file."""
    zoom = max(1, min(4, int((MAX_PIXELS / (figure.width * figure.height)) ** 0.5)))
    image = Image.new("RGB", (figure.width * zoom, figure.height * zoom), PAPER)
    pen = ImageDraw.Draw(image)
    for shape in figure.shapes:
        if isinstance(shape, Raster):
            _cells(image, shape, zoom)
        elif isinstance(shape, Stroke):
            _line(pen, shape, zoom)
        elif isinstance(shape, Badge):
            radius = shape.radius + 0.5
            corner = zoom * (radius if shape.round else 2)
            box = _box(shape.x * zoom, shape.y * zoom, radius * zoom)
            pen.rounded_rectangle(box, corner, shape.fill, shape.outline, zoom)
        else:
            _text(pen, shape, zoom)
    file = BytesIO()
    image.reduce(zoom).save(file, "PNG")
    return file.getvalue()


def _box(x: float, y: float, radius: float) -> tuple[int, int, int, int]:
    return round(x - radius), round(y - radius), round(x + radius) - 1, round(y + radius) - 1


def _cells(image: Image.Image, cells: Raster, zoom: int) -> None:
    """A row at a time, since the enlarged board would take as much memory as the whole image."""
    board = Image.frombytes("P", (cells.cols, cells.rows), cells.indexes)
    board.putpalette(b"".join(map(bytes, cells.colors)))
    board, side = board.convert("RGB"), cells.scale * zoom
    for row in range(cells.rows):
        box = 0, row, cells.cols, row + 1
        strip = board.resize((cells.cols * side, side), Image.Resampling.NEAREST, box)
        image.paste(strip, (cells.x * zoom, cells.y * zoom + row * side))


def _line(pen: ImageDraw.ImageDraw, line: Stroke, zoom: int) -> None:
    points, width = [(x * zoom, y * zoom) for x, y in line.points], round(line.width * zoom)
    pen.line([(x - 0.5, y - 0.5) for x, y in points], line.color, width)
    if line.width > 1:
        for x, y in points:  # round ends and corners
            pen.ellipse(_box(x, y, width / 2), line.color)


def _text(pen: ImageDraw.ImageDraw, shape: Caption, zoom: int) -> None:
    size = shape.size * zoom
    pen.text(
        (shape.x * zoom, shape.y * zoom + 0.35 * size),
        shape.text,
        shape.color,
        _font(size, shape.text.isascii()),
        ANCHORS[shape.anchor],
        stroke_width=round(size / 50) if shape.bold else 0,
    )


@cache
def _font(size: float, is_ascii: bool) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in () if is_ascii else WIDER_FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size * 0.9)  # these fonts are wider
    return ImageFont.load_default(size)
