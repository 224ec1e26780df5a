"""`--count`, `--top` and `--tradeoffs`, as parts of a report."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from statesearch.cases.case_report import CaseReport, Request, path_lines, path_record
from statesearch.cases.plugin_job import PluginJob
from statesearch.cases.values import json_cost, json_value
from statesearch.core.forms import Form
from statesearch.errors import LimitError, OptionError, SpaceError
from statesearch.questions import optimal_dag, shortest_paths, tradeoffs
from statesearch.render.phrases import number
from statesearch.result import Result
from statesearch.support.text import long_numbers, plain


class Questions:
    """Each method adds its answer to the report, or the part that is certain before it raises."""

    def __init__(self, job: PluginJob, request: Request, space: Any, report: CaseReport) -> None:
        self._space, self._plugin, self._request, self._report = space, job.plugin, request, report
        self._settings = settings = job.settings
        self._ignore = tuple(settings.ignore)
        if not settings.admissible:  # these answers must be exact
            self._ignore += ("heuristic",)
        self._how: dict[str, Any] = {
            "engine": settings.engine,
            "limits": settings.limits,
            "on_progress": job.on_progress,
        }

    def count(self) -> None:
        with self._asking("count", None):
            paths = optimal_dag(self._space, ignore=self._ignore, **self._how)
            try:
                count = self._report.record["count"] = paths.count()
            except SpaceError as refusal:  # the question is at fault, not the plugin
                raise OptionError(str(refusal)) from refusal
            with long_numbers():
                self._report.lines.append(f"optimal paths: {count}")

    def top(self) -> None:
        with self._asking("top", []):
            paths = shortest_paths(self._space, ignore=self._ignore, **self._how)
            for rank, result in zip(range(self._request.top or 0), paths, strict=False):
                self._add("top", f"path {rank + 1}", result, {}, with_path=True)

    def tradeoffs(self) -> None:
        with self._asking("tradeoffs", []):
            if getattr(self._space, "dominance", None) is None:
                kind = type(self._space).__name__
                raise OptionError(
                    f"--tradeoffs needs the resources of dominance(); {kind} has none"
                )
            if not self._settings.admissible:
                raise Form.GUESS.refusal("--tradeoffs", "--top")
            try:
                self._add_front(tradeoffs(self._space, **self._how))
            except LimitError as error:
                if partial := getattr(error, "partial", None):
                    self._add_front(partial)
                raise

    def _add_front(self, front: Any) -> None:
        for result, left in zip(front, front.resources, strict=True):
            with long_numbers():
                title, extra = f"with {plain(left)} left", {"resources": json_value(left)}
            self._add("tradeoffs", title, result, extra, with_path=self._request.path)

    def _add(
        self, key: str, title: str, result: Result[Any], extra: dict[str, Any], *, with_path: bool
    ) -> None:
        with long_numbers():
            answer = self._plugin.answer(result)
            if self._request.json:
                row = {"answer": answer, "cost": json_cost(result.cost), **extra}
                self._report.record[key].append(row | (path_record(result) if with_path else {}))
                return
            lines = self._report.lines
            lines.append(f"{title}: {plain(answer)} (cost {plain(result.cost)})")
            lines += [f"  {line}" for line in (path_lines(result) if with_path else ())]

    @contextmanager
    def _asking(self, key: str, blank: object) -> Iterator[None]:
        """Mark an unfinished answer on standard output, since standard error may be hidden."""
        report = self._report
        report.record[key] = blank
        try:
            if self._settings.maximize:
                raise Form.GAINS.refusal(f"--{key}", f"run without --{key}")
            yield
        except Exception as error:
            report.record.setdefault("incomplete", []).append(key)
            report.lines.append(f"--{key} is incomplete")
            if isinstance(error, LimitError):
                bound = number(error.lower_bound)
                raise LimitError(f"--{key}: {error}; lower bound {bound}") from error
            raise
