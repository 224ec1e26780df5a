"""A maze in an image: each pixel is a cell, and a dark one is a wall."""

from __future__ import annotations

import re
from functools import reduce
from io import BytesIO

from statesearch import Grid, Source

# How PNG, GIF, JPEG, BMP, TIFF, WebP and Netpbm files begin.
SIGNATURE = re.compile(
    rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|BM....\0\0|II\*\0|MM\0\*|RIFF....WEBP|P[1-6]\s", re.DOTALL
)
IS_DARK = bytes(value < 128 for value in range(256))


def read_image(source: Source) -> Grid:
    """1 for each pixel whose colour channels are all below half, and 0 for the others."""
    try:
        from PIL import Image, ImageChops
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
        *channels, opacity = image.convert("RGBA").split()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise source.error(f"the image cannot be read: {error}") from None
    brightest = reduce(ImageChops.lighter, channels)
    walls = ImageChops.lighter(brightest, ImageChops.invert(opacity)).tobytes().translate(IS_DARK)
    if 1 not in walls:  # no opaque pixel is dark, so the transparent ones are not mere background
        walls = brightest.tobytes().translate(IS_DARK)
    return Grid(walls[first : first + image.width] for first in range(0, len(walls), image.width))
