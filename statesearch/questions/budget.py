"""One set of limits, statistics and progress reports over all the work behind a question."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import inf
from time import perf_counter
from typing import Any, TypeVar

from statesearch.core.context import LimitReached, imminent_growth
from statesearch.core.model import Model, methods_of
from statesearch.core.numbering import refuse_negative_edge
from statesearch.core.objective import Form, Objective, takes_cost
from statesearch.core.visits import Visits
from statesearch.errors import LimitError
from statesearch.limits import Limits
from statesearch.result import Engine, Progress, Result, Stats, Status
from statesearch.search.attempt import SECONDS_PER_BYTE, SLICE_SECONDS
from statesearch.search.cores import ONE_CORE, Cores
from statesearch.search.doubts import doubt_hints, trial_seconds
from statesearch.search.driver import PROGRESS_SECONDS, Driver
from statesearch.search.monitor import UNMEASURED_STATES, LimitMonitor
from statesearch.search.scope import OnProgress, current_scope
from statesearch.space import Cost

T = TypeVar("T")

TABLES = 8  # a question holds each state in no more tables than these


class QueryBudget:
    """The clock starts when this is made. `stats` adds up the searches of the space."""

    def __init__(
        self,
        question: str,
        space: Any = None,
        engine: Engine = "auto",
        limits: Limits | None = None,
        on_progress: OnProgress = None,
        any_costs: bool = False,
        cores: Cores = ONE_CORE,
    ) -> None:
        """`question` names it in errors. Without a `space`, it only reads an earlier answer.

        any_costs: whether it takes tuples, and a `successors` that is given the cost so far.
        """
        self._scope = None if space is None else current_scope.get()
        if self._scope:
            engine, limits, on_progress = self._scope.enter(
                space, engine, limits, on_progress, Objective()
            )
        self._monitor = LimitMonitor(limits)
        self._monitor.start()
        self._monitor.measure(UNMEASURED_STATES)  # growth counts from here
        self.limits = self._monitor.limits
        self.engine: Engine = engine
        self._cores = cores
        self.lower_bound: Cost = 0
        self._question, self._space, self._on_progress = question, space, on_progress
        self._stats = Stats(0, 0, 0, 0.0, 0.0, "", "interpreted", "")
        self._next_check = self._reported = -inf
        self._interval = min(SLICE_SECONDS, SECONDS_PER_BYTE * (self.limits.max_memory or inf))
        self._numbers_only = None if any_costs else question

    @property
    def stats(self) -> Stats:
        return replace(self._stats, seconds=self._monitor.seconds)

    def model(self, space: Any, ignore: Iterable[str]) -> Model:
        """The model of `space`, whose starts are read under the limits."""
        if self._question != "count_paths":  # the one question that ignores costs
            refuse_negative_edge(space)
        try:
            model = self._monitor.read_starts(methods_of(space, ignore), space)
        except LimitReached as reached:
            raise self.limit_error(reached.limit) from None
        if self._numbers_only and takes_cost(model.successors):
            raise Form.COST_SO_FAR.refusal(self._numbers_only, "solve or distances")
        return model

    def close(self, limit: str | None = None) -> Stats:
        """Tell the scope, if there is one, that the question has ended. Returns `stats`."""
        scope, self._scope = self._scope, None
        if scope:
            scope.leave(self.stats, limit)
        return self.stats

    def driver(self, model: Model, algorithm: str, record: bool = False, **limits: Any) -> Driver:
        """A search of the space with what is left; `limits` replace the caller's."""
        self.measure()
        report = self._report_search if self._on_progress else None
        return Driver(
            self._space,
            model,
            algorithm,
            self.engine,
            replace(self.limits, **limits),
            report,
            record=record,
            numbers_only=self._numbers_only,
            cores=self._cores,
            monitor=self._monitor,
        )

    def search(
        self, model: Model, record: bool = False, **limits: Any
    ) -> tuple[Result[Any], Visits]:
        """Search the space up to its first goal."""
        result, visits = _first(self.driver(model, "auto", record, **limits))
        self.account(result.stats)
        return result, visits

    def best_path(self, model: Model) -> tuple[Result[Any], float]:
        """Search, and doubt the heuristic. Also gives the seconds for doubting it further."""
        result, _ = _first(driver := self.driver(model, "auto"))
        self.account(result.stats)
        self.raise_if_limited(result)
        seconds = trial_seconds(driver.trusted, result.stats) / 2
        doubt_hints(driver, result, driver.trusted, seconds)
        return result, seconds

    def search_held_states(
        self, model: Model, engine: Engine, record: bool = False, max_cost: Cost | None = None
    ) -> tuple[Result[Any], Visits]:
        """Search among states that are already held, so that `max_states` does not apply."""
        limits = replace(self.limits, max_states=None, max_cost=max_cost)
        self.measure()
        return _first(
            Driver(None, model, "auto", engine, limits, record=record, monitor=self._monitor)
        )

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

    def measure(self) -> int:
        """The bytes by which the process has grown for this question."""
        states = TABLES * max(self._stats.stored, UNMEASURED_STATES)
        self._monitor.used = self._monitor.measure(states)
        return self._monitor.used

    def skip_growth(self) -> None:
        """Do not count what was allocated since the last check, as by the compiler."""
        self._monitor.skip_growth()

    def check(self, growing: dict[Any, Any] | None = None) -> None:
        """Call this often in work that is no search. Raises LimitError past a limit.

        growing: a dict that the work fills, for which there must be room to double.
        """
        if perf_counter() >= self._next_check:
            self._next_check = perf_counter() + self._interval
            self.reserve(0 if growing is None else imminent_growth(growing))

    def reserve(self, size: int) -> None:
        """Raise LimitError unless there is time left, and room for so many more bytes."""
        if limit := self._monitor.exceeded(self.measure(), size):
            raise self.limit_error(limit)
        self._report_search(Progress(0, 0, 0, 0.0, 0, 0, self._stats.engine))

    def lazily(self, items: Iterator[T]) -> Iterator[T]:
        """`items`, with the clock stopped while the caller has control."""

        def timed() -> Iterator[T]:
            self._monitor.start()
            for item in items:
                self._monitor.stop()
                yield item
                self._monitor.start()

        self._monitor.stop()
        return timed()

    def raise_if_limited(self, result: Result[Any]) -> None:
        """Raise LimitError if a limit ended this search."""
        if result.limit:
            self.lower_bound = self._raised_to(result.lower_bound)
            raise self.limit_error(result.limit)

    def limit_error(self, limit: str | None) -> LimitError:
        """The error to raise for `limit`."""
        self.close(limit)
        message = f"{self._question} reached {limit} before its answer was whole"
        return LimitError(message, self.lower_bound)

    def result(self, path: list[Any], cost: Cost) -> Result[Any]:
        """One of several paths. It is `optimal` until `ranked` says otherwise."""
        return Result(
            self._space, Status.SOLVED, self.stats, cost=cost, lower_bound=cost, trace=path.copy
        )

    def _raised_to(self, bound: Cost) -> Cost:
        return max(self.lower_bound, bound) if self.lower_bound else bound  # 0 is no tuple

    def _report_search(self, now: Progress) -> None:
        seconds, before = self._monitor.seconds, self._stats
        if self._on_progress and seconds >= self._reported + PROGRESS_SECONDS:
            self._reported = seconds
            total = Progress(
                before.expanded + now.expanded,
                before.generated + now.generated,
                max(before.stored, now.stored),
                seconds,
                self._raised_to(now.lower_bound),
                self._monitor.used,
                now.engine,
            )
            self._on_progress(total)


def _first(driver: Driver) -> tuple[Result[Any], Visits]:
    try:
        return driver.next_result(), driver.visits
    finally:
        driver.close()
