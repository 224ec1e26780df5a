"""The replay page: one file that holds its style, its script and its data."""

from __future__ import annotations

import json
from array import array
from collections.abc import Iterator, Sequence
from importlib.resources import files
from string import Template
from typing import Any

from statesearch.errors import OptionError
from statesearch.render import colors
from statesearch.render.compression import MAX_SINGLE_STEPS, column, deflated, pack_visits
from statesearch.render.figure import figure_of
from statesearch.render.frames import PieceFrame, frames_of
from statesearch.render.phrases import state_text, tag
from statesearch.render.replay import Explored, explore
from statesearch.render.resource_table import budget_table
from statesearch.render.result_table import TextTable, table_html, table_of
from statesearch.render.route import route_of, summary_of
from statesearch.render.svg import img_of
from statesearch.render.world import World
from statesearch.result import Result, Stats
from statesearch.support.text import plain

MAX_STEPS = 2000
MAX_LAYERS = 5000
MAX_STILL_MOVES = 20_000  # in the picture for a browser without scripts
SCRIPTS = ("visits.js", "board.js", "pieces.js", "viewport.js", "page.js")
PALETTE_SCALES = (colors.DOTTED, colors.LARGE, colors.SMALL, 0)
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
        player = _without_scripts(result, world) + _asset("player.html")
        code = "\n".join(map(_asset, SCRIPTS))
        script = f'<script id="data" type="application/json">{data}</script>\n'
        script += f'<script type="module">\n{code}</script>'
    if budgets := budget_table(result, world):
        sections.append(_section("Cost against budget", budgets))
    sections.append(_section("Statistics", _statistics(result.stats)))
    variables = f"--path: {colors.PATH}; --event: {colors.EVENT}; --piece: {colors.PIECE};"
    variables += f" --dot: {colors.DOT};"
    return Template(_asset("page.html")).substitute(
        title=tag("title", title or "statesearch"),
        heading=tag("h1", title or "Search") + tag("p", summary_of(result, world)),
        style=f":root {{ {variables} }}\n{_asset('page.css')}",
        player=player,
        sections="\n".join(sections),
        script=script,
    )


def _without_scripts(result: Result[Any], world: World) -> str:
    """What takes the player's place where scripts are off."""
    html = "<style>#player, #inspector { display: none; }</style>"
    html += tag("p", "The replay needs JavaScript, which is turned off in this browser.")
    if len(result.path) <= MAX_STILL_MOVES:
        html += img_of(figure_of(result, world, with_heat=False, with_summary=False))
    return f"<noscript>{html}</noscript>\n"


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
    frames, frame_notes = frames_of(result, world, MAX_STEPS)
    on_path = list(map(world.layer_of, result.path)) if route.cells else []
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
        "palettes": [(scale, colors.palette(scale)) for scale in PALETTE_SCALES],
        "letters": list(world.letters.items()),
        "characters": list(world.characters.items()),
        "frames": list(_changes(frames)),
        "layerName": world.layer_name,
        "layers": list(map(world.layer_label, layers)),
        "path": column(array("I", route.cells)),
        "pathLayers": column(indexed(on_path, "H")),
        "bends": route.bends(world),
        "starts": route.starts,
        "goal": route.goal,
        "goalLetter": route.goal_letter,
        "events": [(route.caption(name), cells, name) for name, cells in route.events.items()],
        "left": list(route.left.items()),
        "visits": explored and _visits(result.space, explored, indexed(visited, "q"), notes),
        "notes": notes + frame_notes,
    }


def _changes(frames: list[PieceFrame]) -> Iterator[dict[str, Any]]:
    """Each frame as its difference from the one before."""
    before: dict[int, str] = {}
    for caption, pieces, arrivals in frames:
        removed, added = sorted(before.keys() - pieces.keys()), pieces.items() - before.items()
        yield {"caption": caption, "removed": removed, "added": sorted(added), "arrivals": arrivals}
        before = pieces


def _visits(
    space: object, explored: Explored, layers: array[int], notes: list[str]
) -> dict[str, Any]:
    fields, kept = pack_visits(explored, layers)
    if kept is not None:
        notes.append(f"to keep this page small, it has only the first {kept:,} visits to each cell")
    states = explored.visits.states() if len(explored.cells) <= MAX_SINGLE_STEPS else ()
    text = "\n".join(state_text(space, state) for state in states)
    return {**fields, "revisits": explored.revisits, "states": deflated(text.encode())}
