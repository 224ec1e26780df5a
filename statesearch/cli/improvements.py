"""Shows the better paths of an anytime search as they come, and the best of them at Ctrl-C."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from statesearch.cases.folders import CaseLocation
from statesearch.cases.solver import Solver
from statesearch.cli.messages import say
from statesearch.cli.printer import Printer
from statesearch.cli.progress import ProgressLine
from statesearch.render.phrases import measure, number, proved_bound
from statesearch.result import Result


class Improvements:
    """For cases that are solved one by one, in this process."""

    def __init__(self, progress: ProgressLine) -> None:
        self._progress = progress
        self._place: CaseLocation | None = None
        self._best: Result[Any] | None = None

    def following(self, cases: Iterable[tuple[CaseLocation, Any]]) -> Iterator[Any]:
        """`cases`, with a note of which one is being solved."""
        for self._place, case in cases:
            yield self._place, case

    def note(self, result: Result[Any]) -> None:
        if result.stats.algorithm != "anytime":
            return
        self._best = result
        if self._progress.wanted:
            self._progress.erase()
            found = f"{measure(result)} {number(result.cost)}, {proved_bound(result)}"
            say(f"{result.stats.seconds:.2f} s: {found}")

    def forget(self) -> None:
        """The case has its report."""
        self._best = None

    def show_best(self, solver: Solver, printer: Printer) -> None:
        if self._best and self._place:
            printer.show(self._place, solver.unfinished(self._best))
