"""`statesearch run`."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import click

from statesearch.cases.folders import cases_in, inputs_in
from statesearch.cases.report import Request
from statesearch.cases.solver import Solver
from statesearch.cli import process
from statesearch.cli.improvements import Improvements
from statesearch.cli.messages import say
from statesearch.cli.options import (
    POSITIVE,
    debug_option,
    plugin_argument,
)
from statesearch.cli.printer import Printer
from statesearch.cli.progress import ProgressLine
from statesearch.cli.search_flags import flag, reader_of, search_flags, settings_of
from statesearch.errors import OptionError
from statesearch.inputs.source import Source
from statesearch.parallel.serial import one_by_one
from statesearch.plugin.discovery import load_plugin
from statesearch.plugin.loaded import Plugin
from statesearch.support import gc_pauses
from statesearch.support.files import ProtectedFiles


@click.command("run")
@plugin_argument
@click.argument("inputs", nargs=-1, metavar="[INPUT]...", type=click.Path(readable=False))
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
@flag("--json", help="Print one JSON object a line, for each case.")
@search_flags
@click.option("--cluster", metavar="ADDRESS", help="Use the workers of this Dask scheduler.")
@flag("--split", help="With --cluster: split the states of each search over the workers.")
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
    if flags["split"] and flags["cluster"] is None:
        raise OptionError("--split needs --cluster ADDRESS; for one machine, use --threads")
    with process.private_stdout() as out, gc_pauses.short_pauses():
        loaded = load_plugin(plugin)
        read = partial(_read, reader_of(loaded, flags))
        files = inputs_in(inputs or ["-"])
        protected = ProtectedFiles([plugin, *(file.path for file in files)])
        request = _request(loaded, flags, out, protected)
        cases, progress = cases_in(files, loaded, read, protected), ProgressLine(len(files))
        where = flags["jobs"] if flags["cluster"] is None else flags["cluster"]
        if flags["split"]:
            from statesearch.cases.spread import split_over

            request, where = split_over(loaded, request, where), None
        improvements, on_progress = Improvements(progress), progress.wanted and progress.update
        solver = Solver(loaded, request, on_progress or None, improvements.note)
        if where in (None, 1):
            reports = one_by_one(solver, improvements.following(cases))
        else:
            from statesearch.cases.spread import spread

            reports = spread(loaded, request, cases, where, progress.update)
        printer = Printer(
            loaded, out, progress, json=request.json, picture=flags["picture"], protected=protected
        )
        warnings.showwarning = progress.warn

        def last_words() -> None:
            progress.erase()
            improvements.show_best(solver, printer)

        with process.abrupt_interrupt(last_words), closing(progress), closing(reports):
            for place, outcome in reports:
                improvements.forget()
                printer.show(place, outcome)
            printer.finish()
    click.get_current_context().exit(printer.code)


def _request(
    plugin: Plugin, flags: dict[str, Any], out: TextIO, protected: ProtectedFiles
) -> Request:
    """What to do with each case. Whatever is wrong with the flags is raised here, before any."""
    wanted = ("json", "path", "stats", "count", "top", "tradeoffs", "draw")
    request = Request(settings_of(plugin, flags), **{name: flags[name] for name in wanted})
    if request.draw:
        from statesearch.render.terminal import color_wanted

        color = not request.json and color_wanted(out)
        request = replace(request, color=color, columns=process.columns(out))
    if flags["picture"] is not None:
        from statesearch.render.picture import check_picture_path

        check_picture_path(flags["picture"], protected)
        request = replace(request, picture=flags["picture"].suffix.lower())
    return request


def _read(read: Callable[[str], Source], path: str) -> Source:
    if path == "-" and sys.stdin is not None and sys.stdin.isatty():
        keys = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        say(f"Paste the input, then press {keys} on an empty line.")
    return read(path)
