"""Writes a figure as SVG."""

from __future__ import annotations

import struct
import zlib
from base64 import b64encode
from collections import defaultdict
from html import escape
from itertools import groupby

from statesearch.render.colors import PAPER, to_hex
from statesearch.render.shapes import Badge, Figure, Raster, Shape, Stroke

# With more cells than this, an embedded image is smaller and quicker to show than shapes.
MAX_VECTOR_CELLS = 20_000


def svg_of(figure: Figure) -> str:
    """A whole SVG file, which refers to nothing outside itself."""
    size = f'width="{figure.width}" height="{figure.height}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {figure.width}'
        f' {figure.height}" role="img" font-family="Helvetica, Arial, sans-serif"'
        ' stroke-linecap="round" stroke-linejoin="round">',
        f"<title>{escape(figure.summary)}</title>",
        f'<rect {size} fill="{PAPER}"/>',
        *map(_element, figure.shapes),
        "</svg>\n",
    ]
    return "\n".join(lines)


def img_of(figure: Figure) -> str:
    """An HTML element that holds the SVG."""
    source = f"data:image/svg+xml;base64,{b64encode(svg_of(figure).encode()).decode()}"
    return f'<img alt="{escape(figure.summary)}" style="max-width:100%" src="{source}">'


def _element(shape: Shape) -> str:
    if isinstance(shape, Raster):
        body = _squares(shape) if len(shape.indexes) <= MAX_VECTOR_CELLS else _image(shape)
        place = f"translate({shape.x} {shape.y}) scale({shape.scale})"
        return f'<g transform="{place}" shape-rendering="crispEdges">\n{body}\n</g>'
    if isinstance(shape, Stroke):
        points = " ".join(f"{_short(x)},{_short(y)}" for x, y in shape.points)
        stroke = f'stroke="{shape.color}" stroke-width="{_short(shape.width)}"'
        return f'<polyline points="{points}" fill="none" {stroke}/>'
    if isinstance(shape, Badge):
        x, y = _short(shape.x - shape.radius), _short(shape.y - shape.radius)
        side, corner = _short(2 * shape.radius), _short(shape.radius if shape.round else 2)
        paint = f'fill="{shape.fill}" stroke="{shape.outline}"'
        return f'<rect x="{x}" y="{y}" width="{side}" height="{side}" rx="{corner}" {paint}/>'
    weight = ' font-weight="bold"' if shape.bold else ""
    return (
        f'<text x="{_short(shape.x)}" y="{_short(shape.y + 0.35 * shape.size)}"'
        f' font-size="{_short(shape.size)}" fill="{shape.color}" text-anchor="{shape.anchor}"'
        f"{weight}>{escape(shape.text)}</text>"
    )


def _short(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _squares(cells: Raster) -> str:
    """A path for each colour, made of the runs in each row."""
    runs: defaultdict[int, list[str]] = defaultdict(list)
    for row in range(cells.rows):
        col = 0
        for index, run in groupby(cells.indexes[row * cells.cols : (row + 1) * cells.cols]):
            length = len(list(run))
            runs[index].append(f"M{col} {row}h{length}v1h-{length}z")
            col += length
    return "\n".join(
        f'<path fill="{to_hex(cells.colors[index])}" d="{"".join(parts)}"/>'
        for index, parts in sorted(runs.items())
    )


def _image(cells: Raster) -> str:
    """The cells as a palette PNG, written here because SVG must work without Pillow."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)

    starts = range(0, len(cells.indexes), cells.cols)
    rows = b"".join(b"\0" + cells.indexes[start : start + cells.cols] for start in starts)
    png = (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">2I5B", cells.cols, cells.rows, 8, 3, 0, 0, 0))
        + chunk(b"PLTE", b"".join(map(bytes, cells.colors)))
        + chunk(b"IDAT", zlib.compress(rows))
        + chunk(b"IEND", b"")
    )
    return (
        f'<image width="{cells.cols}" height="{cells.rows}" style="image-rendering:pixelated"'
        f' href="data:image/png;base64,{b64encode(png).decode()}"/>'
    )
