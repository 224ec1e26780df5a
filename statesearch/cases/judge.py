"""A judge's tests: finds each input with its answer file, and compares a plugin's answers."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

from statesearch.cases.comparison import Comparison, Mismatch
from statesearch.cases.failure import Failure
from statesearch.cases.folders import JUDGE_INPUT, inputs_in, is_passed_over
from statesearch.cases.solver import Solver
from statesearch.errors import InputError, StateSearchError
from statesearch.inputs.source import Source


class JudgeTest(NamedTuple):
    """An input, and the file of its answers; None if it has none."""

    input: str
    answers: str | None


@dataclass
class Verdict:
    """How a plugin did on one input. `notes` and `advice` are as in a `CaseReport`."""

    cases: int = 0
    seconds: float = 0
    mismatches: list[Mismatch] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    advice: str | None = None


def tests_in(paths: Sequence[str]) -> list[JudgeTest]:
    """The tests at these files and folders. Raises InputError for a path that has none."""
    tests: list[JudgeTest] = []
    for path in paths:
        if not os.path.exists(path):
            raise InputError("there is no such file or folder", path)
        if len(paths) > 1 and os.path.isfile(path) and is_passed_over(os.path.basename(path)):
            continue  # such as 1.ans, where the shell has expanded `tests/*`
        for each in inputs_in([path], only_judge_inputs=True):
            if each.fault:
                raise each.fault
            tests.append(JudgeTest(each.path, _answer_file(each.path)))
    if not any(test.answers for test in tests):
        raise InputError("no .in file here has an .ans or an .out beside it", ", ".join(paths))
    return tests


def _answer_file(path: str) -> str | None:
    folder, name = os.path.split(path)
    parts = re.fullmatch(JUDGE_INPUT, name, re.IGNORECASE)
    stem, number = parts.groups("") if parts else (os.path.splitext(name)[0], "")
    for suffix in (".ans", ".out", ".ANS", ".OUT"):
        file = os.path.join(folder, stem + suffix + number)
        if os.path.isfile(file) and not os.path.samefile(file, path):
            return file
    return None


@dataclass(frozen=True)
class Tester(Solver):
    """Runs one test. One with no answers has no verdict."""

    read: Callable[[str], Source]
    tolerance: float

    def __call__(self, test: JudgeTest) -> Verdict | None:
        if test.answers is None:
            return None
        verdict, began = Verdict(), perf_counter()
        try:
            self._run(test, verdict)
        except (StateSearchError, MemoryError) as error:
            verdict.failures.append(Failure.of(error).at(test.input, error))
        verdict.seconds = perf_counter() - began
        return verdict

    def _run(self, test: JudgeTest, verdict: Verdict) -> None:
        plugin, answers = self.plugin, self.read(str(test.answers))
        expected = answers.text if answers.data.strip() else ""
        comparison = Comparison(plugin, expected, self.tolerance)
        try:
            for case in plugin.cases(self.read(test.input)):
                verdict.cases += 1
                place = f"{test.input}: case {verdict.cases}"
                if isinstance(case, InputError):
                    verdict.failures.append(Failure.of(case))
                    comparison.add(None)
                    continue
                report, answer = self.answer(case)
                comparison.add(answer)
                verdict.failures += [failure.at(place) for failure in report.failures]
                verdict.notes += [f"{place}: {note}" for note in report.notes]
                verdict.advice = verdict.advice or report.advice
            comparison.finish()
        finally:
            verdict.mismatches = comparison.mismatches
