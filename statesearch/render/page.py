"""The replay page: one file that holds its style, its script and its data."""

from __future__ import annotations

import json
from array import array
from collections.abc import Sequence
from importlib.resources import files
from string import Template
from typing import Any

from statesearch.errors import OptionError
from statesearch.render import colors
from statesearch.render.budgets import budget_table
from statesearch.render.markup import table_html, tag
from statesearch.render.packing import MAX_SINGLE_STEPS, column, deflated, pack_visits
from statesearch.render.replay import Explored, explore
from statesearch.render.route import route_of
from statesearch.render.tables import TextTable, table_of
from statesearch.render.text import outcome, plain, state_text, work_summary
from statesearch.render.world import World
from statesearch.result import Result, Stats

MAX_STEPS = 2000
MAX_LAYERS = 5000
LONGEST_SIDE = 32_000  # the most that a browser's canvas can have


def page_of(result: Result[Any], world: World | None, title: str | None) -> str:
    """The page of a result. Without a world there is nothing to replay, and it has only tables."""
    sections = []
    if world is None:
        heading = "Steps" if result.solved else "Reached"
        sections.append(_section(heading, table_of(result, MAX_STEPS)))
        player = script = ""
    else:
        if max(world.rows, world.cols) > LONGEST_SIDE:
            cause = f"a browser cannot replay a grid with over {LONGEST_SIDE:,} cells on a side"
            raise OptionError(f"{cause}; save it as .png or .svg")
        # No "<" is left in the data, so nothing in it can end the script.
        data = json.dumps(_data(result, world), separators=(",", ":")).replace("<", "\\u003c")
        player = _asset("player.html")
        code = "\n".join(map(_asset, ("visits.js", "board.js", "page.js")))
        script = f'<script id="data" type="application/json">{data}</script>\n'
        script += f'<script type="module">\n{code}</script>'
    if budgets := budget_table(result, world):
        sections.append(_section("Cost against budget", budgets))
    sections.append(_section("Statistics", _statistics(result.stats)))
    return Template(_asset("page.html")).substitute(
        title=tag("title", title or "statesearch"),
        heading=tag("h1", title or "Search")
        + tag("p", f"{outcome(result)}; {work_summary(result)}"),
        style=f":root {{ --path: {colors.PATH}; --event: {colors.EVENT}; }}\n{_asset('page.css')}",
        player=player,
        sections="\n".join(sections),
        script=script,
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath("web", name).read_text(encoding="utf-8")


def _section(heading: str, table: TextTable) -> str:
    body = f'<div class="scroll" tabindex="0">{table_html(table)}</div>'
    return f"<section>{tag('h2', heading)}{body}</section>"


def _statistics(stats: Stats) -> TextTable:
    counts = ((name, f"{getattr(stats, name):,}") for name in ("expanded", "generated", "stored"))
    engine = plain(f"{stats.engine} ({stats.engine_reason})")
    rows = [("algorithm", plain(stats.algorithm)), ("engine", engine), *counts]
    return TextTable(("name", "value"), [*rows, ("seconds", f"{stats.seconds:.3f}")])


def _data(result: Result[Any], world: World) -> dict[str, Any]:
    route = route_of(result, world)
    explored, notes = explore(result, world)
    visited = explored.layers() if explored else []
    on_path = list(map(world.layer_of, result.path))
    layers = sorted({*visited, *on_path}, reverse=True) if world.drawing.layer else []
    if len(layers) > MAX_LAYERS:
        notes.append(f"{world.layer_name} is left out: it has over {MAX_LAYERS:,} values")
        layers = []
    index = {layer: at for at, layer in enumerate(layers)}

    def indexed(values: Sequence[int], code: str) -> array[int]:
        if not layers:
            return array(code, [0]) * len(values)
        return array(code, list(map(index.__getitem__, values)))

    return {
        "rows": world.rows,
        "cols": world.cols,
        "ground": deflated(world.ground),
        "kinds": [{**kind._asdict(), "shaded": kind.shaded} for kind in world.kinds],
        "palettes": [(scale, colors.palette(scale)) for scale in (colors.LARGE, colors.SMALL, 0)],
        "letters": list(world.letters.items()),
        "layerName": world.layer_name,
        "layers": list(map(world.layer_label, layers)),
        "path": column(array("I", route.cells)),
        "pathLayers": column(indexed(on_path, "H")),
        "bends": route.bends(world),
        "starts": route.starts,
        "goal": route.goal,
        "goalLetter": route.goal_letter,
        "events": [[route.caption(event), cells] for event, cells in route.events.items()],
        "visits": explored and _visits(result.space, explored, indexed(visited, "q"), notes),
        "notes": notes,
    }


def _visits(
    space: object, explored: Explored, layers: array[int], notes: list[str]
) -> dict[str, Any]:
    fields, kept = pack_visits(explored, layers)
    if kept is not None:
        notes.append(f"to keep this page small, it has only the first {kept:,} visits to each cell")
    states = explored.visits.states() if len(explored.cells) <= MAX_SINGLE_STEPS else ()
    text = "\n".join(state_text(space, state) for state in states)
    return {**fields, "revisits": explored.revisits, "states": deflated(text.encode())}
