"""A judge's tests: compares a plugin's answers with those in a file."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter

from statesearch.cases.comparison import Comparison, Mismatch
from statesearch.cases.failure import Failure
from statesearch.cases.layouts import JudgeTest
from statesearch.cases.solver import Solver
from statesearch.errors import InputError, StateSearchError
from statesearch.inputs.source import Source


@dataclass
class Verdict:
    """How a plugin did on one input. `notes` and `advice` are as in a `CaseReport`."""

    cases: int = 0
    seconds: float = 0
    mismatches: list[Mismatch] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    advice: str | None = None


@dataclass(frozen=True)
class Tester(Solver):
    """Runs one test. One with no answers has no verdict."""

    read: Callable[[str], Source]

    def __call__(self, test: JudgeTest) -> Verdict | None:
        if test.answers is None:
            return None
        verdict, began = Verdict(), perf_counter()
        try:
            self._run(test, verdict)
        except (StateSearchError, MemoryError) as error:
            verdict.failures.append(Failure.of(error).at(test.name, error))
        verdict.seconds = perf_counter() - began
        return verdict

    def _run(self, test: JudgeTest, verdict: Verdict) -> None:
        plugin, answers = self.plugin, self.read(str(test.answers))
        expected = answers.text if answers.data.strip() else ""
        comparison = Comparison(plugin, expected, same=test.validator)
        source, printed = self.read(test.input), []
        source.name = test.name
        try:
            for case in plugin.cases(source):
                verdict.cases += 1
                place = f"{test.name}: case {verdict.cases}"
                if isinstance(case, InputError):
                    verdict.failures.append(Failure.of(case))
                    comparison.add(None)
                    continue
                report, answer = self.answer(case)
                comparison.add(answer)
                printed.append(plugin.line(verdict.cases, answer.text if answer else "") + "\n")
                verdict.failures += [failure.at(place) for failure in report.failures]
                verdict.notes += [f"{place}: {note}" for note in report.notes]
                verdict.advice = verdict.advice or report.advice
            comparison.finish()
        finally:
            verdict.mismatches = comparison.mismatches
        # The judge sees only the whole output, however its lines fall among the cases.
        output = "".join(printed)
        if test.validator(expected, output):
            verdict.mismatches = []
            if not test.validator.same_spaces(expected, output):
                note = "the white space differs"
                verdict.mismatches = [Mismatch(1, repr(output[:200]), repr(expected[:200]), note)]
