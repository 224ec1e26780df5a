"""`statesearch run`."""

from __future__ import annotations

import sys
import warnings
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import click

from statesearch.cases.inputs import cases_in, inputs_in
from statesearch.cases.report import Request
from statesearch.cases.solver import Solver
from statesearch.cli import process
from statesearch.cli.messages import say
from statesearch.cli.options import (
    COUNT,
    NUMBER,
    POSITIVE,
    SIZE,
    debug_option,
    encoding_option,
    plugin_argument,
    set_option,
)
from statesearch.cli.printer import Printer
from statesearch.cli.progress import ProgressLine
from statesearch.core.files import ProtectedFiles
from statesearch.core.model import HINTS
from statesearch.errors import OptionError
from statesearch.limits import Limits
from statesearch.parallel.serial import one_by_one
from statesearch.plugin.discovery import load_plugin
from statesearch.plugin.loaded import Plugin
from statesearch.plugin.source import MAX_BYTES, MAX_DEPTH, Source, read_source
from statesearch.search import gc_pauses
from statesearch.search.engine_choice import ENGINES
from statesearch.search.settings import Settings

LIMITS = ("max_states", "max_seconds", "max_memory", "max_cost")


def _algorithms() -> list[str]:
    from statesearch.plugin.algorithm import algorithm_names

    return ["auto", *algorithm_names()]


class _AlgorithmOption(click.Option):
    """Looks for installed algorithms only when help is asked for."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        self.help = f"{', '.join(_algorithms())}, or a .py file. By default, the plugin's choice."
        return super().get_help_record(ctx)


def _complete_algorithm(ctx: click.Context, _: click.Parameter, begun: str) -> list[str]:
    return [name for name in _algorithms() if name.startswith(begun)]


def _hints(ctx: click.Context, _: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.strip() for value in values for name in value.split(","))


flag = partial(click.option, is_flag=True)


@click.command("run")
@plugin_argument
@click.argument("inputs", nargs=-1, metavar="[INPUT]...", type=click.Path(readable=False))
@set_option
@encoding_option
@flag("--path", help="Print each state of the path.")
@flag("--draw", help="Draw the path in the terminal.")
@click.option(
    "--picture",
    metavar="FILE",
    type=click.Path(readable=False, path_type=Path),
    help="Save a .svg, a .png, or a .html page that replays the search.",
)
@flag("--count", help="Count the optimal paths.")
@click.option("--top", metavar="K", type=POSITIVE, help="Print the K cheapest loopless paths.")
@flag("--tradeoffs", help="Print the best cost for each amount of resources left.")
@flag("--stats", help="Print statistics on standard error.")
@flag("--json", help="Print one JSON object a line, for each case.")
@click.option(
    "--algorithm", cls=_AlgorithmOption, metavar="NAME", shell_complete=_complete_algorithm
)
@click.option("--weight", metavar="W", type=NUMBER, help="The weight of weighted-astar.")
@click.option("--width", metavar="N", type=POSITIVE, help="The width of beam.")
@click.option(
    "--engine",
    type=click.Choice(ENGINES),
    default="auto",
    help="By default, a search is compiled once it proves large.",
)
@click.option(
    "--ignore",
    metavar="HINT",
    multiple=True,
    callback=_hints,
    shell_complete=lambda ctx, param, begun: [hint for hint in HINTS if hint.startswith(begun)],
    help="Switch off heuristic or dominance. May be repeated.",
)
@click.option("--max-states", metavar="N", type=COUNT, help="Give up a case at N stored states.")
@click.option("--max-seconds", metavar="S", type=NUMBER, help="Give up a case after S seconds.")
@click.option(
    "--max-memory",
    metavar="SIZE",
    type=SIZE,
    help="Give up a case at this much memory, such as 300MB. By default, most of what is free.",
)
@click.option("--max-cost", metavar="C", type=NUMBER, help="Give up on paths dearer than C.")
@click.option(
    "--max-input",
    metavar="SIZE",
    type=SIZE,
    default=MAX_BYTES,
    help=f"Refuse a larger input. By default, {MAX_BYTES // 10**6}MB.",
)
@click.option(
    "--max-depth",
    metavar="N",
    type=POSITIVE,
    default=MAX_DEPTH,
    help=f"Refuse an input whose brackets nest deeper. By default, {MAX_DEPTH}.",
)
@click.option(
    "--jobs", "-j", metavar="N", type=COUNT, help="Use N processes; 0 for one on each core."
)
@click.option("--cluster", metavar="ADDRESS", help="Use the workers of this Dask scheduler.")
@debug_option
def command(plugin: str, inputs: tuple[str, ...], **flags: Any) -> None:
    """Print the answer to each case of each INPUT.

    PLUGIN is a name from `statesearch list`, or a .py file. An INPUT is a file or a folder;
    with none, or with "-", standard input is read.

    \b
    Examples:
      statesearch run wall-break-once maze.txt --draw
      statesearch run k-eliminations grid.csv --set k=3 --json
      statesearch run movingai scenarios/ --jobs 4
    """
    if flags["jobs"] is not None and flags["cluster"] is not None:
        raise OptionError("give --jobs or --cluster, not both; a cluster has its own workers")
    with process.private_stdout() as out, gc_pauses.short_pauses():
        loaded = load_plugin(plugin)
        loaded.options(flags["options"])  # a bad one is reported once, and before any input
        files = inputs_in(inputs or ["-"])
        protected = ProtectedFiles([plugin, *(file.path for file in files)])
        request = _request(loaded, flags, out, protected)
        read = partial(_read, flags)
        cases, progress = cases_in(files, loaded, read, protected), ProgressLine(len(files))
        where = flags["jobs"] if flags["cluster"] is None else flags["cluster"]
        if where in (None, 1):
            solver = Solver(loaded, request, progress.update if progress.wanted else None)
            reports = one_by_one(solver, cases)
        else:
            from statesearch.cases.spread import spread

            reports = spread(loaded, request, cases, where, progress.update)
        printer = Printer(
            loaded, out, progress, json=request.json, picture=flags["picture"], protected=protected
        )
        warnings.showwarning = printer.warn
        with process.abrupt_interrupt(progress.erase), closing(reports), ExitStack() as undo:
            undo.callback(progress.erase)
            for place, outcome in reports:
                printer.show(place, outcome)
            printer.finish()
    click.get_current_context().exit(printer.code)


def _request(
    plugin: Plugin, flags: dict[str, Any], out: TextIO, protected: ProtectedFiles
) -> Request:
    """What to do with each case. Whatever is wrong with the flags is raised here, before any."""
    implied = "weighted-astar" if flags["weight"] is not None else flags["width"] and "beam"
    settings = Settings(
        flags["algorithm"] or implied or plugin.problem.algorithm,
        limits=Limits(**{name: flags[name] for name in LIMITS}),
        **{name: flags[name] for name in ("engine", "ignore", "weight", "width")},
    )
    wanted = ("json", "path", "stats", "count", "top", "tradeoffs", "draw")
    request = Request(settings.checked(), **{name: flags[name] for name in wanted})
    if request.draw:
        from statesearch.render.terminal import color_wanted

        color = not request.json and color_wanted(out)
        request = replace(request, color=color, columns=process.columns(out))
    if flags["picture"] is not None:
        from statesearch.render.picture import check_picture_path

        check_picture_path(flags["picture"], protected)
        request = replace(request, picture=flags["picture"].suffix.lower())
    return request


def _read(flags: dict[str, Any], path: str) -> Source:
    if path == "-" and sys.stdin is not None and sys.stdin.isatty():
        keys = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        say(f"Paste the input, then press {keys} on an empty line.")
    return read_source(
        path,
        flags["options"],
        max_bytes=flags["max_input"],
        max_depth=flags["max_depth"],
        encoding=flags["encoding"],
    )
