"""A result as a notebook shows it."""

from __future__ import annotations

from typing import Any

from statesearch.render.figure import figure_of
from statesearch.render.phrases import outcome, tag, work_summary
from statesearch.render.result_table import table_html, table_of
from statesearch.render.svg import img_of
from statesearch.render.world import world_of
from statesearch.result import Result

# The heat map repeats the search, so it is left out after a search that took longer than this.
QUICK_SECONDS = 2
MAX_STEPS = 12
MAX_MOVES = 100_000


def result_html(result: Result[Any]) -> str:
    """A summary, with the picture where there is one, and else the first and last steps."""
    stats = result.stats
    work = tag("span", f"; {work_summary(result)}, {stats.engine}, in {stats.seconds:.3f} s")
    try:
        body = _body(result)
    except Exception as error:  # the answer is still worth showing
        body = tag("p", f"No picture: {type(error).__name__}: {error}")
    return f"<div><p>{tag('strong', outcome(result))}{work}</p>{body}</div>"


def _body(result: Result[Any]) -> str:
    world = world_of(result.space)
    if world is None:
        short = result.solved and len(result.path) <= MAX_MOVES
        return table_html(table_of(result, MAX_STEPS)) if short else ""
    quick = result.stats.seconds <= QUICK_SECONDS
    figure = figure_of(result, world, with_heat=quick, with_summary=False)
    image, is_whole = img_of(figure), quick or world.drawing.locate is None
    return image if is_whole else image + tag("p", "save_picture() also shows what was explored.")
