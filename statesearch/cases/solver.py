"""Answers one case, in this process or in a worker."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from statesearch.cases.failure import ExitCode, Failure
from statesearch.cases.report import CaseReport, Request, outcome_record, path_lines, path_record
from statesearch.cases.values import long_numbers
from statesearch.errors import SpaceError
from statesearch.plugin.loaded import Plugin
from statesearch.render.text import counted, number
from statesearch.result import Progress, Result, Stats, Status
from statesearch.search.engine_choice import missed_compilation


@dataclass(frozen=True)
class Solver:
    """Never raises: what goes wrong is in the report, beside what was found before it."""

    plugin: Plugin
    request: Request
    on_progress: Callable[[Progress], object] | None = None

    def __call__(self, space: Any) -> CaseReport:
        report = CaseReport()
        with self._noting_failure(report):
            result = self.request.settings.solve(space, self.on_progress)
            with long_numbers():
                self._answer(result, report)
            if result.status is not Status.LIMIT:
                self._ask(space, report)
            self._draw(result, report)
        return report

    @contextmanager
    def _noting_failure(self, report: CaseReport) -> Iterator[None]:
        try:
            with self.plugin.blamed():
                yield
        except Exception as error:
            failure = Failure.of(error)
            if isinstance(error, SpaceError):
                failure = failure._replace(message=f"plugin {self.plugin.name}: {error}")
            report.failures.append(failure)

    def _answer(self, result: Result[Any], report: CaseReport) -> None:
        request = self.request
        if request.stats:
            report.notes.append(_statistics(result.stats))
        if missed_compilation(result):
            report.advice = (
                f"{result.stats.engine_reason}; running interpreted, which is much slower"
            )
        if result.status is Status.LIMIT:
            report.failures.append(Failure(ExitCode.LIMIT, _stopped(result)))
        else:
            report.answer = self.plugin.answer(result)
        report.record.update(outcome_record(result))
        if result.solved and not result.optimal:
            report.notes.append(
                f"not proved optimal: {result.stats.algorithm} found the cost"
                f" {number(result.cost)}; lower bound {number(result.lower_bound)}"
            )
        if request.path and request.json:
            report.record.update(path_record(result))
        elif request.path:
            report.lines += path_lines(result)

    def _ask(self, space: Any, report: CaseReport) -> None:
        for name in ("count", "top", "tradeoffs"):
            if getattr(self.request, name):
                from statesearch.cases.questions import Questions

                questions = Questions(space, self.plugin, self.request, report, self.on_progress)
                with self._noting_failure(report):
                    getattr(questions, name)()

    def _draw(self, result: Result[Any], report: CaseReport) -> None:
        request = self.request
        if request.draw:
            from statesearch.render.terminal import draw_text

            drawing = draw_text(result, width=request.columns, color=request.color)
            report.record["drawing"] = drawing
            report.lines.append(drawing)
        if request.picture:
            from statesearch.render.picture import picture_content

            # The caller writes the file: a worker may not see its folder.
            answer = "no answer" if report.answer is None else report.answer
            title = f"{self.plugin.name}: {answer[:60]}"
            report.picture = picture_content(result, request.picture, title)


def _stopped(result: Result[Any]) -> str:
    limit = str(result.limit).replace("_", "-")
    causes = {"max-memory": "the memory limit (--max-memory)", "algorithm": "the algorithm's limit"}
    cause = causes.get(limit, f"the limit --{limit}")
    return (
        f"no answer: stopped at {cause} after {counted(result.stats.expanded, 'expansion')};"
        f" lower bound {number(result.lower_bound)}"
    )


def _statistics(stats: Stats) -> str:
    return (
        f"expanded={stats.expanded} generated={stats.generated} stored={stats.stored}"
        f" seconds={stats.seconds:.3f} compile_seconds={stats.compile_seconds:.3f}"
        f" algorithm={stats.algorithm} engine={stats.engine} ({stats.engine_reason})"
    )
