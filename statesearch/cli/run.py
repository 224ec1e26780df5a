"""`statesearch run`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from statesearch.cases.case_report import Request
from statesearch.cases.folders import CaseLocation
from statesearch.cases.solver import Solver
from statesearch.cli import process
from statesearch.cli.batch import Batch, open_batch
from statesearch.cli.messages import say
from statesearch.cli.options import POSITIVE, debug_option, plugin_argument
from statesearch.cli.printer import Printer
from statesearch.cli.search_flags import flag, search_flags, settings_of
from statesearch.engines.algorithms import BUILT_IN
from statesearch.errors import OptionError
from statesearch.render.phrases import measure, number, proved_bound
from statesearch.result import Result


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
    with open_batch(plugin, flags) as batch:
        cases, cluster = batch.cases(inputs), flags["cluster"]
        solver = Solver(settings_of(batch.plugin, flags), batch.plugin, _request(batch, flags))
        if flags["split"]:
            solver, cluster = _split_over(solver, cluster), None
        printer = Printer(batch, json=flags["json"], picture=flags["picture"])
        best = _BestSoFar(batch, solver, printer)
        solver = replace(solver, on_solution=best.note)
        for place, outcome in batch.run(solver, best.following(cases), cluster):
            best.forget()
            printer.show(place, outcome)
        printer.finish()


def _request(batch: Batch, flags: dict[str, Any]) -> Request:
    """What to do with each case. Whatever is wrong with the flags is raised here, before any."""
    wanted = ("json", "path", "stats", "count", "top", "tradeoffs", "draw")
    request = Request(**{name: flags[name] for name in wanted})
    if request.draw:
        from statesearch.render.terminal import color_wanted

        color = not request.json and color_wanted(batch.out)
        request = replace(request, color=color, columns=process.columns(batch.out))
    if flags["picture"] is not None:
        from statesearch.render.picture import check_picture_path

        check_picture_path(flags["picture"], batch.protected)
        request = replace(request, picture=flags["picture"].suffix.lower())
    return request


def _split_over(solver: Solver, address: str) -> Solver:
    """The solver, with each search split over a cluster."""
    from statesearch.parallel.split import DaskCluster

    settings = replace(solver.settings, cluster=DaskCluster(address, solver.packer()))
    return replace(solver, settings=settings)


class _BestSoFar:
    """Shows the better paths of an anytime search as they come, and the best of them at Ctrl-C."""

    def __init__(self, batch: Batch, solver: Solver, printer: Printer) -> None:
        self._batch, self._solver, self._printer = batch, solver, printer
        self._place = CaseLocation("", 0)

    def following(self, cases: Iterable[tuple[CaseLocation, Any]]) -> Iterator[Any]:
        """`cases`, with a note of which one is being solved."""
        for place, case in cases:
            self._place = place
            yield place, case

    def note(self, best: Result[Any]) -> None:
        spec = BUILT_IN.get(best.stats.algorithm)
        if not (spec and spec.is_anytime):
            return
        place, unfinished = self._place, self._solver.unfinished
        self._batch.on_interrupt = lambda: self._printer.show(place, unfinished(best))
        if self._batch.progress.wanted:
            found = f"{measure(best)} {number(best.cost)}, {proved_bound(best)}"
            say(f"{best.stats.seconds:.2f} s: {found}")

    def forget(self) -> None:
        """Call this once the case is reported, so that Ctrl-C does not print it again."""
        self._batch.on_interrupt = lambda: None
