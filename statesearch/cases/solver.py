"""Answers one case, in this process or in a worker."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from statesearch.cases.case_report import (
    CaseReport,
    Request,
    function_record,
    outcome_record,
    path_lines,
    path_record,
)
from statesearch.cases.comparison import Answer
from statesearch.cases.failure import ExitCode, Failure
from statesearch.cases.function_case import FunctionCall
from statesearch.cases.plugin_job import PluginJob
from statesearch.errors import LimitError, SpaceError
from statesearch.plugin.loaded import is_function
from statesearch.render.phrases import measure, number, proved_bound
from statesearch.result import Result, Stats, Status
from statesearch.search.solve import FirstResult, missed_compilation
from statesearch.support.text import counted, long_numbers

_ABOUT_A_PATH = ("path", "draw", "picture", "count", "top", "tradeoffs")


@dataclass(frozen=True)
class Solver(PluginJob):
    """Never raises: what goes wrong is in the report, beside what was found before it."""

    request: Request

    def __call__(self, case: Any) -> Any:
        return self.answer(case)[0]

    def answer(self, case: Any) -> tuple[CaseReport, Answer | None]:
        """The report on a space or a function, and its answer if it has one."""
        report, result = CaseReport(), None
        with self._noting_failure(report):
            result = self._call(case, report) if is_function(case) else self._solve(case, report)
        return report, None if report.answer is None else Answer(report.answer, result)

    def unfinished(self, best: Result[Any]) -> CaseReport:
        """The report on the best path of a search that is being interrupted."""
        report = CaseReport()
        with self._noting_failure(report), long_numbers():
            self._answer(best, report)
        return report

    def _solve(self, space: Any, report: CaseReport) -> Result[Any]:
        result = FirstResult(space, self.settings, self.on_progress, self.on_solution).run()
        if self.request.stats:
            if isinstance(read_as := getattr(space, "read_as", None), str) and read_as:
                report.notes.append(f"read as {read_as}")
            report.notes.append(_statistics(result.stats))
        if missed_compilation(result):
            report.advice = _advice(result.stats)
        self._report_result(result, report)
        return result

    def _call(self, function: Callable[[], object], report: CaseReport) -> object:
        request = self.request
        call = FunctionCall(self.settings.limits, self.settings.engine, self.on_progress)
        try:
            value = call.run(self.plugin, function)
        except LimitError:
            if call.stopped_at is None:
                raise
            value = None
        stats = call.total()
        if request.stats:
            report.notes.append(f"searches={len(call.searches)} {_statistics(stats)}")
        if call.uncompiled:
            report.advice = _advice(call.uncompiled)
        if isinstance(value, Result):
            self._report_result(value, report)
            return value
        if call.stopped_at:
            report.failures.append(Failure(ExitCode.LIMIT, _stopped(call.stopped_at, stats)))
        else:
            with long_numbers():
                report.answer = self.plugin.answer(value)
        report.record.update(function_record(stats, call.stopped_at))
        if unmet := [f"--{name}" for name in _ABOUT_A_PATH if getattr(request, name)]:
            report.notes.append(f"no {' or '.join(unmet)}: this case is a function, not one search")
        return value

    def _report_result(self, result: Result[Any], report: CaseReport) -> None:
        with self._noting_failure(report):
            with long_numbers():
                self._answer(result, report)
            if result.status is not Status.LIMIT:
                self._ask(result.space, report)
            self._draw(result, report)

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
        if result.status is Status.LIMIT:
            message = _stopped(str(result.limit), result.stats)
            report.failures.append(Failure(ExitCode.LIMIT, f"{message}; {proved_bound(result)}"))
        else:
            report.answer = self.plugin.answer(result)
        report.record.update(outcome_record(result))
        if result.solved and not result.optimal:
            report.notes.append(
                f"not proved optimal: {result.stats.algorithm} found the {measure(result)}"
                f" {number(result.cost)}; {proved_bound(result)}"
            )
        if request.path and request.json:
            report.record.update(path_record(result))
        elif request.path:
            report.lines += path_lines(result)

    def _ask(self, space: Any, report: CaseReport) -> None:
        for name in ("count", "top", "tradeoffs"):
            if getattr(self.request, name):
                from statesearch.cases.questions import Questions

                questions = Questions(self, self.request, space, report)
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


def _stopped(limit: str, stats: Stats) -> str:
    limit = limit.replace("_", "-")
    causes = {"max-memory": "the memory limit (--max-memory)", "algorithm": "the algorithm's limit"}
    cause = causes.get(limit, f"the limit --{limit}")
    is_large = limit in ("max-states", "max-seconds", "max-memory")
    pointer = " (`statesearch profile` says why)" if is_large else ""
    return f"no answer: stopped at {cause} after {counted(stats.expanded, 'expansion')}{pointer}"


def _advice(stats: Stats) -> str:
    return f"{stats.engine_reason}; running interpreted, which is much slower"


def _statistics(stats: Stats) -> str:
    return (
        f"expanded={stats.expanded} generated={stats.generated} stored={stats.stored}"
        f" seconds={stats.seconds:.3f} compile_seconds={stats.compile_seconds:.3f}"
        f" threads={stats.threads} algorithm={stats.algorithm}"
        f" engine={stats.engine} ({stats.engine_reason})"
    )
