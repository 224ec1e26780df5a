"""`statesearch test`."""

from __future__ import annotations

from collections import Counter
from tempfile import TemporaryDirectory
from typing import Any

import click

from statesearch.cases.case_report import Request
from statesearch.cases.failure import ExitCode, Failure, most_severe
from statesearch.cases.folders import CaseLocation
from statesearch.cases.judge import Tester, Verdict
from statesearch.cases.layouts import tests_in
from statesearch.cli.batch import Batch, open_batch
from statesearch.cli.messages import say, show, show_answer
from statesearch.cli.options import debug_option, plugin_argument, tolerance_option
from statesearch.cli.search_flags import search_flags, settings_of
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

    A PATH is an input, a folder or a zip. Inputs pair with answers as 1.in does with 1.ans, 01
    with 01.a, and in/a.txt with out/a.txt. The exit code is 1 for a difference.

    \b
    Examples:
      statesearch test my_puzzle.py tests/
      statesearch test my_puzzle.py data/sample data/secret --tolerance 1e-6 --jobs 4
    """
    scratch = TemporaryDirectory(prefix="statesearch-")
    with open_batch(plugin, flags) as batch, scratch:
        batch.on_interrupt = scratch.cleanup
        tests = tests_in(paths, tolerance, flags["max_input"], scratch.name)
        settings, request = settings_of(batch.plugin, flags), Request(stats=flags["stats"])
        tester = Tester(settings, batch.plugin, request, batch.read)
        for checker in sorted({test.validator.checker or "" for test in tests} - {""}):
            say(f"the package's own checker ({checker}) is not run, so a right answer may differ")
        batch.progress.total = len(tests) if len(tests) > 1 else None
        items = [(CaseLocation(test.name, at), test) for at, test in enumerate(tests, 1)]
        table = _VerdictTable(batch, width=max(len(test.name) for test in tests))
        for place, verdict in batch.run(tester, items):
            table.show(place.name, verdict)
        table.finish()


class _VerdictTable:
    """Prints a line for each file, and the differences under it."""

    def __init__(self, batch: Batch, width: int) -> None:
        self._batch, self._out, self._width = batch, batch.out, width
        self._tally: Counter[str] = Counter(passed=0)

    def show(self, file: str, verdict: Verdict | Exception | None) -> None:
        if verdict is None:
            self._row("skipped", "skipped", file, "no file of answers")
            return
        if isinstance(verdict, Exception):
            verdict = Verdict(failures=[Failure.of(verdict).at(file)])
        effort = f"{verdict.seconds:.2f} s  {counted(verdict.cases, 'case')}"
        if verdict.mismatches:
            self._row("FAILED", "failed", file, f"{effort}, {len(verdict.mismatches):,} different")
            self._show_mismatches(file, verdict)
            self._batch.code = most_severe(self._batch.code, ExitCode.FAULT_FOUND)
        elif verdict.failures:
            self._row("ERROR", "not answered", file, effort)
        else:
            self._row("ok", "passed", file, effort)
        self._out.flush()
        self._batch.remark(verdict.advice, verdict.notes, verdict.failures)

    def finish(self) -> None:
        counts = ", ".join(f"{count:,} {word}" for word, count in self._tally.items())
        show(self._out, f"{counted(self._tally.total(), 'file')}: {counts}")

    def _row(self, mark: str, word: str, file: str, rest: str) -> None:
        self._tally[word] += 1
        show(self._out, f"{mark:8}{file:{self._width}}  {rest}")

    def _show_mismatches(self, file: str, verdict: Verdict) -> None:
        for case, ours, theirs, note in verdict.mismatches[:MOST_DIFFERENCES]:
            show(self._out, f"  {file}: case {case}" + (f" ({note})" if note else ""))
            show_answer(self._out, "    judge: ", theirs)
            show_answer(self._out, "    plugin:", ours)
        if (more := len(verdict.mismatches) - MOST_DIFFERENCES) > 0:
            show(self._out, f"  ... and {counted(more, 'more case')}")
