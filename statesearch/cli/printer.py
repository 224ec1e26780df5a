"""Writes the reports of `run`: answers to standard output, all else to standard error."""

from __future__ import annotations

from pathlib import Path
from typing import TextIO

from statesearch.cases.failure import ExitCode, Failure, most_severe
from statesearch.cases.folders import CaseLocation
from statesearch.cases.report import CaseReport
from statesearch.cli.messages import complain, say
from statesearch.cli.process import shared_stdout
from statesearch.cli.progress import ProgressLine
from statesearch.plugin.loaded import Plugin
from statesearch.support.files import ProtectedFiles, write_file
from statesearch.support.text import escape_controls

NO_ANSWER = "?"


class Printer:
    """Holds back the first case's `?` and picture: both depend on whether a second case comes."""

    def __init__(
        self,
        plugin: Plugin,
        out: TextIO,
        progress: ProgressLine,
        *,
        json: bool,
        picture: Path | None,
        protected: ProtectedFiles,
    ) -> None:
        self.code = ExitCode.ANSWERED
        self._out, self._progress, self._json, self._picture = out, progress, json, picture
        self._plugin, self._protected = plugin, protected
        self._on_terminal = out.isatty()
        self._cases = 0
        self._first: CaseReport | None = None
        self._advised = False

    def show(self, place: CaseLocation, outcome: CaseReport | Exception) -> None:
        """Print the report of a case, or the error of a case or of a whole input."""
        report = (
            outcome
            if isinstance(outcome, CaseReport)
            else CaseReport(failures=[Failure.of(outcome)])
        )
        if place.case:
            self._show_case(place, report)
        if report.advice and not self._advised:
            self._advised = True
            self._say(report.advice)
        for note in report.notes:
            self._say(f"{place}: {note}")
        for failure in report.failures:
            self._fail(failure.at(str(place), outcome))
        self._progress.finished(place)

    def finish(self) -> None:
        """There are no more cases."""
        if self._first and self._cases == 1:
            if not self._json and self._first.answer is None:
                self._write(self._first.lines)
            self._save(self._first, "")
        elif self._picture and self._cases:
            pattern = self._picture.with_stem(f"{self._picture.stem}-N")
            self._say(f"the picture of case N is {pattern}, for N from 1 to {self._cases}")

    def _show_case(self, place: CaseLocation, report: CaseReport) -> None:
        self._cases += 1
        if self._cases == 1:
            self._first = report
        elif self._first:
            if not self._json and self._first.answer is None:
                self._write([self._line(1, NO_ANSWER), *self._first.lines])
            self._save(self._first, "-1")
            self._first = None
        if self._json:
            self._write([report.as_json(place.name, place.case)])
        elif report.answer is not None:
            self._write([self._line(place.case, report.answer), *report.lines])
        elif self._cases > 1:
            self._write([self._line(place.case, NO_ANSWER), *report.lines])
        if self._cases > 1:
            self._save(report, f"-{self._cases}")

    def _line(self, case: int, answer: str) -> str:
        return escape_controls(self._plugin.line(case, answer))

    def _write(self, lines: list[str]) -> None:
        if self._on_terminal:
            self._progress.erase()
        self._out.write("\n".join([*lines, ""]))
        self._out.flush()

    def _save(self, report: CaseReport, number: str) -> None:
        if self._picture and report.picture is not None:
            file = self._picture.with_stem(self._picture.stem + number)
            try:
                with shared_stdout(self._out):
                    write_file(file, report.picture, self._protected)
            except OSError as error:
                self._fail(Failure.of(error).at("cannot write the picture"))

    def _say(self, message: str) -> None:
        self._progress.erase()
        say(message)

    def _fail(self, failure: Failure) -> None:
        self._progress.erase()
        complain(failure)
        self.code = most_severe(self.code, failure.code)
