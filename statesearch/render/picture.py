"""Saves a result as SVG, PNG or a replay page."""

from __future__ import annotations

import os
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from statesearch.errors import OptionError, brief
from statesearch.result import Result
from statesearch.support.files import ProtectedFiles, check_writable, write_file
from statesearch.support.text import plain

if TYPE_CHECKING:
    from statesearch.render.shapes import Figure

SUFFIXES = (".svg", ".png", ".html", ".htm")


def check_picture_path(
    path: str | os.PathLike[str], protected: ProtectedFiles | None = None
) -> None:
    """Raise `OptionError` if no picture can be written to `path`. Call it before the search."""
    file = Path(path)
    if file.suffix.lower() not in SUFFIXES:
        raise _refusal(file, "its name must end in .svg, .png or .html")
    try:
        check_writable(file, protected)
    except OSError as error:
        raise _refusal(file, plain(error.strerror)) from None
    if file.suffix.lower() == ".png" and find_spec("PIL") is None:
        remedy = "install the extra statesearch[png], or `pip install pillow`; .svg needs nothing"
        raise _refusal(file, f"PNG needs Pillow: {remedy}")


def save_picture(
    result: Result[Any], path: str | os.PathLike[str], *, title: str | None = None
) -> None:
    """Write a picture of a search.

    result: what `solve` returned. The search is repeated, so its space must not have changed.
    path: a file ending in `.svg`, `.png`, or `.html` for a page that replays the search.
    title: a heading for the picture.

    Raises OptionError if the file cannot be written, and SpaceError for a faulty `draw()`.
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
    # Imported here, since the command line checks a picture's path before it loads the renderers.
    from statesearch.render import figure, page, world

    drawn = world.world_of(result.space)
    if suffix in (".html", ".htm"):
        return page.page_of(result, drawn, title).encode()
    return figure_content(figure.figure_of(result, drawn, title), suffix)


def figure_content(figure: Figure, suffix: str) -> bytes:
    """The same for a still picture."""
    from statesearch.render.svg import svg_of

    if suffix != ".png":
        page = "" if suffix == ".svg" else '<!doctype html><meta charset="utf-8">\n'
        return (page + svg_of(figure)).encode()
    from statesearch.render.png import png_of  # needs Pillow

    return png_of(figure)


def _refusal(file: Path, cause: str) -> OptionError:
    return OptionError(f"cannot write the picture {plain(file)}: {cause}")
