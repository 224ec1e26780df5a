"""Saves a result as SVG, PNG or a replay page."""

from __future__ import annotations

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from statesearch.core.files import ProtectedFiles, check_writable, write_file
from statesearch.errors import OptionError, brief
from statesearch.render.text import plain
from statesearch.result import Result

SUFFIXES = (".svg", ".png", ".html", ".htm")


def check_picture_path(
    path: str | os.PathLike[str], protected: ProtectedFiles | None = None
) -> None:
    """Raise `OptionError` if a picture cannot go there: better before a search than after it."""
    file = Path(path)
    if file.suffix.lower() not in SUFFIXES:
        raise _refusal(file, "its name must end in .svg, .png or .html")
    try:
        check_writable(file, protected)
    except OSError as error:
        raise _refusal(file, plain(error.strerror)) from None
    if file.suffix.lower() == ".png" and find_spec("PIL") is None:
        cure = "install the extra statesearch[png], or `pip install pillow`; .svg needs nothing"
        raise _refusal(file, f"PNG needs Pillow: {cure}")


def save_picture(
    result: Result[Any], path: str | os.PathLike[str], *, title: str | None = None
) -> None:
    """Write a picture of `result`: `.svg`, `.png`, or `.html` for a page that replays the search.

    The search is run again to see what it explored, so the space must not have changed.
    """
    if not isinstance(result, Result):
        raise OptionError(f"save_picture needs the Result of a search, not {brief(result)}")
    check_picture_path(path)
    file = Path(path)
    content = picture_content(result, file.suffix.lower(), title)
    try:
        write_file(file, content)
    except (OSError, ValueError) as error:
        raise _refusal(file, getattr(error, "strerror", None) or str(error)) from None


def picture_content(result: Result[Any], suffix: str, title: str | None) -> bytes:
    """The bytes of a picture file whose name ends in `suffix`."""
    from statesearch.render.figure import figure_of
    from statesearch.render.world import world_of

    world = world_of(result.space)
    if suffix == ".png":
        from statesearch.render.png import png_of

        return png_of(figure_of(result, world, title))
    if suffix == ".svg":
        from statesearch.render.svg import svg_of

        return svg_of(figure_of(result, world, title)).encode()
    from statesearch.render.page import page_of

    return page_of(result, world, title).encode()


def _refusal(file: Path, cause: str) -> OptionError:
    return OptionError(f"cannot write the picture {plain(file)}: {cause}")
