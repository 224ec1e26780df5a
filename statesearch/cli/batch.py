"""What the commands that do a job to many cases share: input, progress, output and exit code."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TextIO

import click

from statesearch.cases.failure import ExitCode, Failure, most_severe
from statesearch.cases.folders import CaseLocation, cases_in, inputs_in
from statesearch.cases.plugin_job import PluginJob
from statesearch.cli import process
from statesearch.cli.messages import complain, say
from statesearch.cli.progress import DELAY_SECONDS, ProgressLine, erase_progress
from statesearch.inputs.source import Source, read_source
from statesearch.parallel.runner import run_jobs
from statesearch.plugin.discovery import load_plugin
from statesearch.render.phrases import number
from statesearch.result import Progress
from statesearch.support import gc_pauses
from statesearch.support.files import ProtectedFiles
from statesearch.support.text import long_numbers, plain


@contextmanager
def open_batch(plugin: str, flags: dict[str, Any]) -> Iterator[Batch]:
    """The body of a command, which then exits with the code of its worst failure."""
    with process.private_stdout() as out, gc_pauses.short_pauses(), ExitStack() as cleanup:
        cleanup.callback(erase_progress)
        batch = Batch(plugin, flags, out, cleanup)
        with process.abrupt_interrupt(batch.interrupted):
            yield batch
    click.get_current_context().exit(batch.code)


class Batch:
    """One run of a command.

    read: reads a file as the flags say.
    protected: the files that are read, and so must not be written.
    on_interrupt: called at Ctrl-C, just before the process ends.
    """

    def __init__(self, plugin: str, flags: dict[str, Any], out: TextIO, cleanup: ExitStack) -> None:
        self.plugin, self.out = load_plugin(plugin), out
        if not flags.get("vary"):  # which may supply a required key
            self.plugin.options(flags["options"])  # refuse a bad --set once, not for each input
        self.read = partial(
            read_source,
            options=flags["options"],
            max_bytes=flags["max_input"],
            max_depth=flags["max_depth"],
            encoding=flags["encoding"],
        )
        self.protected = ProtectedFiles([plugin])
        self.progress = ProgressLine()
        self.code = ExitCode.ANSWERED
        self.on_interrupt: Callable[[], object] = lambda: None
        self._jobs, self._cleanup = flags.get("jobs"), cleanup
        self._on_terminal = out.isatty()
        self._done = CaseLocation("", 0)  # the latest case that has its outcome
        self._advised = False
        self._stdin: Source | None = None

    def cases(
        self, paths: Sequence[str], more: Mapping[str, str] | None = None
    ) -> Iterator[tuple[CaseLocation, Any]]:
        """The cases in these files and folders, or else on standard input, with `more` options."""
        files = inputs_in(paths or ["-"])
        self.protected.add(file.path for file in files)
        if len(files) > 1:
            self.progress.total = len(files)
        return cases_in(files, self.plugin, partial(self._source, more or {}), self.protected)

    def run(
        self, job: PluginJob, items: Iterable[tuple[CaseLocation, Any]], cluster: str | None = None
    ) -> Iterator[tuple[CaseLocation, Any]]:
        """The outcome of the job on each item, in order: here, on `--jobs` or on a cluster."""
        if self.progress.wanted:
            job = replace(job, on_progress=self._show_progress)
        outcomes = run_jobs(job, items, self._jobs, cluster, self._show_progress)
        self._cleanup.enter_context(closing(outcomes))  # the workers end even if the command fails
        for place, outcome in outcomes:
            yield place, outcome
            if place.file >= self._done.file:  # a folder's unreadable files are reported last
                self._done = place
            self._show_progress()

    def write(self, lines: Iterable[str]) -> None:
        """Print lines on standard output, at once."""
        if self._on_terminal:
            erase_progress()
        self.out.write("\n".join([*lines, ""]))
        self.out.flush()

    def describe(
        self,
        outcomes: Iterable[tuple[CaseLocation, Any]],
        as_json: bool,
        record_of: Callable[[Any], dict[str, Any]],
        lines_of: Callable[[Any], Iterable[str]],
    ) -> None:
        """Print what was found about each case, as a JSON object or as lines under its name."""
        import json

        for place, found in outcomes:
            record: dict[str, Any] = {"input": place.name, "case": place.case or None}
            with long_numbers():
                if isinstance(found, Exception):
                    failure = Failure.of(found).at(str(place), found)
                    self.fail(failure)
                    record["error"], lines = failure.message, []
                else:
                    record |= record_of(found)
                    lines = [plain(str(place)), *lines_of(found)]
                self.write([json.dumps(record)] if as_json else lines)

    def remark(self, advice: str | None, notes: Iterable[str], failures: Iterable[Failure]) -> None:
        """Print on standard error what goes with an outcome. Only the first advice is shown."""
        if advice and not self._advised:
            self._advised = True
            say(advice)
        for note in notes:
            say(note)
        for failure in failures:
            self.fail(failure)

    def fail(self, failure: Failure) -> None:
        complain(failure)
        self.code = most_severe(self.code, failure.code)

    def interrupted(self) -> None:
        erase_progress()
        self.on_interrupt()

    def _source(self, more: Mapping[str, str], path: str) -> Source:
        options = self.read.keywords["options"] | more
        if path != "-":
            return self.read(path, options=options)
        if self._stdin is None:  # it can be read only once
            if sys.stdin is not None and sys.stdin.isatty():
                keys = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
                say(f"Paste the input, then press {keys} on an empty line.")
            self._stdin = self.read(path)
        first = self._stdin
        return Source(first.data, first.name, **self.read.keywords | {"options": options})

    def _show_progress(self, search: Progress | None = None) -> None:
        if not self.progress.wanted:
            return
        _, file, case = self._done
        pieces = [f"file {file:,}/{self.progress.total:,}"] if self.progress.total else []
        if case > 1:
            pieces.append(f"case {case:,}")
            file -= 1  # this file may have more cases
        if search and search.seconds >= DELAY_SECONDS:
            pieces.append(_search_text(search))
        self.progress.show("  ".join(pieces), file, search.seconds if search else 0)


def _search_text(search: Progress) -> str:
    states, rate = _rounded(search.expanded), _rounded(search.expanded / search.seconds)
    lower, upper = number(search.lower_bound), number(search.upper_bound)
    bounds = f"bound {lower}" if "inf" in upper else f"{lower} to {upper}"
    return f"{states} states, {rate}/s, {bounds}, {search.memory / 1e6:,.0f} MB"


def _rounded(amount: float) -> str:
    for letter, unit in (("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if amount >= unit:
            return f"{amount / unit:.1f}{letter}"
    return f"{amount:.0f}"
