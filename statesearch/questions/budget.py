"""One set of limits, statistics and progress reports over all the work behind a question."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import inf
from time import perf_counter
from typing import Any, TypeVar

from statesearch.core.model import Model
from statesearch.core.run import SearchContext, Visits
from statesearch.errors import LimitError, OptionError
from statesearch.limits import Limits
from statesearch.questions.ties import ties
from statesearch.result import Progress, Result, Stats, Status
from statesearch.search.driver import PROGRESS_SECONDS, SLICE_SECONDS, Driver
from statesearch.search.monitor import LimitMonitor
from statesearch.space import Cost

T = TypeVar("T")


class QueryBudget:
    """The clock starts when this is made. `stats` adds up the searches of the space."""

    def __init__(
        self,
        question: str,
        space: Any = None,
        engine: str = "auto",
        limits: Limits | None = None,
        on_progress: Callable[[Progress], object] | None = None,
    ) -> None:
        if limits is not None and not isinstance(limits, Limits):
            raise OptionError(f"limits must be a Limits(...), not {limits!r}")
        self.limits = limits or Limits()
        self.engine = engine
        self.lower_bound: Cost = 0
        self._question, self._space, self._on_progress = question, space, on_progress
        self._stats = Stats(0, 0, 0, 0.0, 0.0, "", "", "")
        self._gauge = LimitMonitor(Limits(max_memory=self.limits.max_memory))
        self._began = self._due = perf_counter()
        self._reported = -inf

    @property
    def seconds(self) -> float:
        return perf_counter() - self._began

    @property
    def stats(self) -> Stats:
        return replace(self._stats, seconds=self.seconds)

    def driver(self, model: Model, algorithm: str, record: bool = False, **limits: Any) -> Driver:
        """A search of the space in the time that is left; `limits` replace the caller's."""
        left = self._left(replace(self.limits, **limits))
        report = self._report_search if self._on_progress else None
        return Driver(self._space, model, algorithm, self.engine, left, report, record=record)

    def search(
        self, model: Model, record: bool = False, **limits: Any
    ) -> tuple[Result[Any], Visits]:
        """Search the space up to its first goal."""
        driver = self.driver(model, "auto", record, **limits)
        result, visits = _first(driver)
        self.account(result.stats)
        return result, visits

    def side_search(
        self, model: Model, engine: str, record: bool = False
    ) -> tuple[Result[Any], Visits]:
        """Search among states that are already held, which `max_states` has paid for."""
        limits = self._left(replace(self.limits, max_states=None, max_cost=None))
        algorithm = "astar" if model.heuristic else "dijkstra"
        result, visits = _first(Driver(None, model, algorithm, engine, limits, record=record))
        if result.limit:
            raise self.cut_short(result.limit)
        if result.stats.compile_seconds:
            self.forgive_memory()
        return result, visits

    def account(self, stats: Stats) -> None:
        """Add a search of the space that has ended."""
        before = self._stats
        self._stats = replace(
            stats,
            expanded=before.expanded + stats.expanded,
            generated=before.generated + stats.generated,
            stored=max(before.stored, stats.stored),
            compile_seconds=before.compile_seconds + stats.compile_seconds,
        )
        self.forgive_memory()  # the search measured itself

    def forgive_memory(self) -> None:
        """Leave out what was allocated since the last check, such as the compiler's memory."""
        self._gauge.start()

    def check(self) -> None:
        """Call this often in work that is no search. Raises LimitError past a limit."""
        if perf_counter() < self._due:
            return
        self._due = perf_counter() + SLICE_SECONDS
        if self.limits.max_seconds is not None and self.seconds >= self.limits.max_seconds:
            raise self.cut_short("max_seconds")
        if limit := self._gauge.exceeded(
            SearchContext(stored=self._stats.stored, expanded=1 << 30)
        ):
            raise self.cut_short(limit)
        self._report_search(Progress(0, 0, 0, 0.0, 0, 0, self._stats.engine))

    def lazily(self, items: Iterator[T], since: float | None = None) -> Iterator[T]:
        """`items`, with the clock stopped while the caller has control, and from `since`."""
        if since is not None:
            self._resume(since)
        for item in items:
            since = perf_counter()
            yield item
            self._resume(since)

    def refuse(self, result: Result[Any]) -> None:
        """Raise LimitError if a limit ended this search."""
        if result.limit:
            self.lower_bound = max(self.lower_bound, result.lower_bound)
            raise self.cut_short(result.limit)

    def cut_short(self, limit: str | None) -> LimitError:
        message = f"{self._question} reached {limit} before its answer was whole"
        return LimitError(message, self.lower_bound)

    def result(self, path: list[Any], cost: Cost, best: Cost, tolerance: float) -> Result[Any]:
        """One of several paths, of which the cheapest costs `best`."""
        bound = cost if ties(cost, best, tolerance) else best
        return Result(
            self._space, Status.SOLVED, self.stats, cost=cost, lower_bound=bound, trace=path.copy
        )

    def _resume(self, since: float) -> None:
        away = perf_counter() - since
        self._began += away
        if away > SLICE_SECONDS:
            self.forgive_memory()  # what the caller allocated meanwhile is its own

    def _left(self, limits: Limits) -> Limits:
        if limits.max_seconds is None:
            return limits
        return replace(limits, max_seconds=max(float(limits.max_seconds) - self.seconds, 0))

    def _report_search(self, now: Progress) -> None:
        seconds, before = self.seconds, self._stats
        if self._on_progress and seconds >= self._reported + PROGRESS_SECONDS:
            self._reported = seconds
            total = Progress(
                before.expanded + now.expanded,
                before.generated + now.generated,
                max(before.stored, now.stored),
                seconds,
                max(self.lower_bound, now.lower_bound),
                self._gauge.used + now.memory,
                now.engine,
            )
            self._on_progress(total)


def _first(driver: Driver) -> tuple[Result[Any], Visits]:
    try:
        return driver.next_result(), driver.visits
    finally:
        driver.close()
