"""A maze in an image: each pixel is a cell, and by default a dark one is a wall."""

from __future__ import annotations

import re
from functools import reduce
from io import BytesIO
from typing import TYPE_CHECKING, Any

from statesearch import Grid, Source
from statesearch_plugins._maze.cells import MazeLayout

if TYPE_CHECKING:
    from PIL.Image import Image

# How PNG, GIF, JPEG, BMP, TIFF, WebP and Netpbm files begin.
SIGNATURE = re.compile(
    rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|BM....\0\0|II\*\0|MM\0\*|RIFF....WEBP|P[1-6]\s", re.DOTALL
)
NOISE = 32  # how far compression may move a channel from its true value
Colors = list[range]  # the values that each of red, green and blue may have
DARK: Colors = [range(128)] * 3


def read_image(source: Source) -> MazeLayout:
    """Without `--set wall`, each pixel must be dark, or like the lightest or one of the ends."""
    image, given = _opened(source), source.options.get("wall")
    wanted = [DARK] if given is None else _colors(source, given)
    walls, width = _pixels_among(image, wanted), image.width
    # Walls and just one other colour leave no doubt.
    is_settled = given == "none" or (1 in walls and (given is not None or image.getcolors(2)))
    if (
        not is_settled
        and (at := _pixels_among(image, wanted + _open_colors(source, image, 1 in walls)).find(0))
        >= 0
    ):
        color = "#" + image.tobytes()[3 * at : 3 * at + 3].hex()
        cause = f"the pixel at {at // width},{at % width} is {color}, which may be a wall"
        raise source.error(f"{cause}; list the walls, as in --set wall=dark,{color} or wall=dark")
    rows = (walls[first : first + width] for first in range(0, len(walls), width))
    return MazeLayout(Grid(rows), given or "dark", {})


def _open_colors(source: Source, image: Image, has_walls: bool) -> list[Colors]:
    """The lightest colour, and those that may mark the ends."""
    grey = image.convert("L").tobytes()
    cells = [divmod(grey.index(max(set(grey))), image.width)]
    cells += filter(None, [source.options.get(end) for end in ("start", "goal") if has_walls])
    inside = [(col, row) for row, col in cells if row < image.height and col < image.width]
    return [_near(image.getpixel(place)) for place in inside]


def _opened(source: Source) -> Image:
    """The image in red, green and blue. Transparent pixels are white, if any other is dark."""
    try:
        from PIL import Image
    except ImportError:
        remedy = "install the extra statesearch[png], or `pip install pillow`"
        raise source.error(f"reading an image needs Pillow: {remedy}") from None
    try:
        image: Image.Image = Image.open(BytesIO(source.data))
        if image.width * image.height > source.max_bytes:
            cause = f"the image has more pixels than the limit of {source.max_bytes:,}"
            raise source.error(f"{cause}; raise it with --max-input")
        if image.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip
            image = image.point(lambda value: value / 256)
        if not image.has_transparency_data:
            return image.convert("RGB")
        image = image.convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise source.error(f"the image cannot be read: {error}") from None
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    return on_white if 1 in _pixels_among(on_white, [DARK]) else image.convert("RGB")


def _colors(source: Source, text: str) -> list[Colors]:
    """From a list such as `dark,red,#cdcdcd,205`. Just three numbers are one colour."""
    from PIL.ImageColor import getrgb

    text = f"rgb({text})" if re.fullmatch(r"\d+, ?\d+, ?\d+", text) else text
    colors = []
    for name in re.findall(r"\w+\([^()]*\)|[^\s,]+", "" if text == "none" else text):
        try:
            spelt = f"rgb({name},{name},{name})" if name.isdecimal() else name
            colors.append(DARK if name == "dark" else _near(getrgb(spelt)))
        except ValueError:
            raise source.error(f"--set wall must be colours in an image, not {name!r}") from None
    return colors


def _near(color: Any) -> Colors:
    return [range(value - NOISE, value + NOISE + 1) for value in color[:3]]


def _pixels_among(image: Image, wanted: list[Colors]) -> bytes:
    """1 for each pixel that has one of the colours, and 0 for the others."""
    from PIL import Image, ImageChops

    found = Image.new("L", image.size)
    for ranges in wanted:
        table = [int(value in allowed) for allowed in ranges for value in range(256)]
        found = ImageChops.lighter(found, reduce(ImageChops.darker, image.point(table).split()))
    return found.tobytes()
