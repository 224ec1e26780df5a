"""`statesearch test`."""

from __future__ import annotations

import warnings
from collections import Counter
from contextlib import closing
from functools import partial
from typing import Any, TextIO

import click

from statesearch.cases.failure import ExitCode, Failure, most_severe
from statesearch.cases.judge import JudgeTest, Tester, Verdict, tests_in
from statesearch.cases.report import Request
from statesearch.cases.solver import Solver
from statesearch.cli import process
from statesearch.cli.messages import complain, say, show, show_answer
from statesearch.cli.options import debug_option, plugin_argument, tolerance_option
from statesearch.cli.progress import ProgressLine
from statesearch.cli.search_flags import reader_of, search_flags, settings_of
from statesearch.parallel.serial import one_by_one
from statesearch.plugin.discovery import load_plugin
from statesearch.support import gc_pauses
from statesearch.support.text import counted

MOST_DIFFERENCES = 5


@click.command("test")
@plugin_argument
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path())
@tolerance_option
@search_flags
@debug_option
def command(plugin: str, paths: tuple[str, ...], tolerance: float, **flags: Any) -> None:
    """Compare a plugin's answers with those of a judge's tests.

    A PATH is an input, or a folder that is searched for .in files. The answers to each are in the
    .ans or .out file beside it. The exit code is 1 for a difference.

    \b
    Examples:
      statesearch test my_puzzle.py tests/
      statesearch test my_puzzle.py data/sample data/secret --tolerance 1e-6 --jobs 4
    """
    with process.private_stdout() as out, gc_pauses.short_pauses():
        loaded = load_plugin(plugin)
        request = Request(settings_of(loaded, flags), stats=flags["stats"])
        tester = partial(Tester, reader_of(loaded, flags), tolerance)
        tests = tests_in(paths)
        answered = [(test, test) for test in tests if test.answers]
        progress = ProgressLine(files=1)
        if flags["jobs"] in (None, 1):
            solver = Solver(loaded, request, progress.update if progress.wanted else None)
            verdicts = one_by_one(tester(solver), answered)
        else:
            from statesearch.cases.spread import spread

            verdicts = spread(loaded, request, answered, flags["jobs"], progress.update, tester)
        table = _VerdictTable(out, width=max(len(test.input) for test in tests))
        warnings.showwarning = progress.warn
        with process.abrupt_interrupt(progress.erase), closing(progress), closing(verdicts):
            for test in tests:
                outcome = next(verdicts)[1] if test.answers else None
                progress.erase()
                table.show(test, outcome)
        table.finish()
    click.get_current_context().exit(table.code)


class _VerdictTable:
    """Prints a line for each file, and the differences under it."""

    def __init__(self, out: TextIO, width: int) -> None:
        self.code = ExitCode.ANSWERED
        self._out, self._width = out, width
        self._tally: Counter[str] = Counter(passed=0)
        self._advised = False

    def show(self, test: JudgeTest, verdict: Verdict | Exception | None) -> None:
        if verdict is None:
            self._row("skipped", "skipped", test, "no .ans or .out file")
            return
        if isinstance(verdict, Exception):
            verdict = Verdict(failures=[Failure.of(verdict).at(test.input)])
        effort = f"{verdict.seconds:.2f} s  {counted(verdict.cases, 'case')}"
        if verdict.mismatches:
            self._row("FAILED", "failed", test, f"{effort}, {len(verdict.mismatches):,} different")
            self._show_mismatches(test, verdict)
            self.code = most_severe(self.code, ExitCode.FAULT_FOUND)
        elif verdict.failures:
            self._row("ERROR", "not answered", test, effort)
        else:
            self._row("ok", "passed", test, effort)
        self._out.flush()
        if verdict.advice and not self._advised:
            self._advised = True
            say(verdict.advice)
        for note in verdict.notes:
            say(note)
        for failure in verdict.failures:
            complain(failure)
            self.code = most_severe(self.code, failure.code)

    def finish(self) -> None:
        counts = ", ".join(f"{count:,} {word}" for word, count in self._tally.items())
        show(self._out, f"{counted(self._tally.total(), 'file')}: {counts}")

    def _row(self, mark: str, word: str, test: JudgeTest, rest: str) -> None:
        self._tally[word] += 1
        show(self._out, f"{mark:8}{test.input:{self._width}}  {rest}")

    def _show_mismatches(self, test: JudgeTest, verdict: Verdict) -> None:
        for case, ours, theirs, note in verdict.mismatches[:MOST_DIFFERENCES]:
            show(self._out, f"  {test.input}: case {case}" + (note and f" ({note})"))
            show_answer(self._out, "    judge: ", theirs)
            show_answer(self._out, "    plugin:", ours)
        if (more := len(verdict.mismatches) - MOST_DIFFERENCES) > 0:
            show(self._out, f"  ... and {counted(more, 'more case')}")
