"""Writes the reports of `run`: answers to standard output, all else to standard error."""

from __future__ import annotations

from pathlib import Path

from statesearch.cases.case_report import CaseReport
from statesearch.cases.failure import Failure
from statesearch.cases.folders import CaseLocation
from statesearch.cli.batch import Batch
from statesearch.cli.messages import say
from statesearch.cli.process import shared_stdout
from statesearch.support.files import write_file
from statesearch.support.text import escape_controls

NO_ANSWER = "?"


class Printer:
    """Holds back the first case's `?` and picture: both depend on whether a second case comes."""

    def __init__(self, batch: Batch, *, json: bool, picture: Path | None) -> None:
        self._batch, self._json, self._picture = batch, json, picture
        self._cases = 0
        self._first: CaseReport | None = None

    def show(self, place: CaseLocation, outcome: CaseReport | Exception) -> None:
        """Print the report of a case, or the error of a case or of a whole input."""
        if isinstance(outcome, Exception):
            report = CaseReport(failures=[Failure.of(outcome)])
        else:
            report = outcome
        if place.case:
            self._show_case(place, report)
        notes = [f"{place}: {note}" for note in report.notes]
        failures = [failure.at(str(place), outcome) for failure in report.failures]
        self._batch.remark(report.advice, notes, failures)

    def finish(self) -> None:
        """Print what was held back, now that there are no more cases."""
        if self._first and self._cases == 1:
            if not self._json and self._first.answer is None:
                self._batch.write(self._first.lines)
            self._save(self._first, "")
        elif self._picture and self._cases:
            pattern = self._picture.with_stem(f"{self._picture.stem}-N")
            say(f"the picture of case N is {pattern}, for N from 1 to {self._cases}")

    def _show_case(self, place: CaseLocation, report: CaseReport) -> None:
        self._cases += 1
        if self._cases == 1:
            self._first = report
        elif self._first:
            if not self._json and self._first.answer is None:
                self._batch.write([self._line(1, NO_ANSWER), *self._first.lines])
            self._save(self._first, "-1")
            self._first = None
        if self._json:
            self._batch.write([report.as_json(place.name, place.case)])
        elif report.answer is not None:
            self._batch.write([self._line(place.case, report.answer), *report.lines])
        elif self._cases > 1:
            self._batch.write([self._line(place.case, NO_ANSWER), *report.lines])
        if self._cases > 1:
            self._save(report, f"-{self._cases}")

    def _line(self, case: int, answer: str) -> str:
        return escape_controls(self._batch.plugin.line(case, answer))

    def _save(self, report: CaseReport, number: str) -> None:
        if self._picture and report.picture is not None:
            file = self._picture.with_stem(self._picture.stem + number)
            try:
                with shared_stdout(self._batch.out):
                    write_file(file, report.picture, self._batch.protected)
            except OSError as error:
                self._batch.fail(Failure.of(error).at("cannot write the picture"))
