"""One set of limits, statistics and progress reports over all the work behind a question."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import inf
from time import perf_counter
from typing import Any, TypeVar

from statesearch.core.model import Model, model_of
from statesearch.core.objective import Form, Objective, takes_cost
from statesearch.core.run import LimitReached, Visits
from statesearch.errors import LimitError
from statesearch.limits import Limits
from statesearch.questions.ties import ties
from statesearch.result import Engine, Progress, Result, Stats, Status
from statesearch.search.attempt import SLICE_SECONDS
from statesearch.search.cores import ONE_CORE, Cores
from statesearch.search.driver import PROGRESS_SECONDS, Driver
from statesearch.search.monitor import UNMEASURED_STATES, LimitMonitor
from statesearch.search.scope import OnProgress, current_scope
from statesearch.space import Cost

T = TypeVar("T")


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
        self.limits = self._monitor.limits
        self.engine: Engine = engine
        self._cores = cores
        self.lower_bound: Cost = 0
        self._question, self._space, self._on_progress = question, space, on_progress
        self._stats = Stats(0, 0, 0, 0.0, 0.0, "", "interpreted", "")
        self._held = 0  # the bytes of the visits that the latest search has left
        self._next_check = self._reported = -inf
        self._numbers_only = None if any_costs else question

    @property
    def stats(self) -> Stats:
        return replace(self._stats, seconds=self._monitor.seconds)

    def model(self, space: Any, ignore: Iterable[str]) -> Model:
        """The model of `space`, whose starts are read under the limits."""
        try:
            model = model_of(space, ignore, self._monitor.check_start)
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
        """A search of the space in the time that is left; `limits` replace the caller's."""
        left = self._left(replace(self.limits, **limits))
        report = self._report_search if self._on_progress else None
        return Driver(
            self._space,
            model,
            algorithm,
            self.engine,
            left,
            report,
            record=record,
            numbers_only=self._numbers_only,
            cores=self._cores,
        )

    def search(
        self, model: Model, record: bool = False, **limits: Any
    ) -> tuple[Result[Any], Visits]:
        """Search the space up to its first goal."""
        self._held = 0
        driver = self.driver(model, "auto", record, **limits)
        result, visits = _first(driver)
        self._held = driver.memory if record else 0
        self.account(result.stats)
        return result, visits

    def search_held_states(
        self, model: Model, engine: Engine, record: bool = False, max_cost: Cost | None = None
    ) -> tuple[Result[Any], Visits]:
        """Search among states that are already held, so that `max_states` does not apply."""
        limits = self._left(replace(self.limits, max_states=None, max_cost=max_cost))
        result, visits = _first(Driver(None, model, "auto", engine, limits, record=record))
        if result.stats.compile_seconds:
            self.skip_growth()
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
        self.skip_growth()  # the search has counted its own memory

    def skip_growth(self) -> None:
        """Do not count what was allocated since the last check, as by the compiler."""
        self._monitor.skip_growth()

    def check(self) -> None:
        """Call this often in work that is no search. Raises LimitError past a limit."""
        if perf_counter() < self._next_check:
            return
        self._next_check = perf_counter() + SLICE_SECONDS
        used = self._held + self._monitor.measure(max(self._stats.stored, UNMEASURED_STATES))
        if limit := self._monitor.exceeded(used):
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

    def result(self, path: list[Any], cost: Cost, best: Cost, tolerance: float) -> Result[Any]:
        """One of several paths, of which the cheapest costs `best`."""
        bound = cost if ties(cost, best, tolerance) else best
        return Result(
            self._space, Status.SOLVED, self.stats, cost=cost, lower_bound=bound, trace=path.copy
        )

    def _raised_to(self, bound: Cost) -> Cost:
        return max(self.lower_bound, bound) if self.lower_bound else bound  # 0 is no tuple

    def _left(self, limits: Limits) -> Limits:
        seconds, memory = limits.max_seconds, limits.max_memory
        used = self._held and max(self._monitor.used, self._held)
        return replace(
            limits,
            max_seconds=seconds and max(float(seconds) - self._monitor.seconds, 0),
            max_memory=memory and max(memory - used, 0),
        )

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
                self._monitor.used + now.memory,
                now.engine,
            )
            self._on_progress(total)


def _first(driver: Driver) -> tuple[Result[Any], Visits]:
    try:
        return driver.next_result(), driver.visits
    finally:
        driver.close()
