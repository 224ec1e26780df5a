"""One set of limits, statistics and progress reports over all the work behind a question."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import inf
from typing import Any, Self, TypeVar

from statesearch.core.budget import Budget, LimitReached
from statesearch.core.forms import Form, takes_cost
from statesearch.core.habits import read_starts
from statesearch.core.model import Model, methods_of
from statesearch.core.settings import Engine, Settings
from statesearch.core.visits import Visits
from statesearch.errors import LimitError
from statesearch.result import Progress, Result, Stats, Status
from statesearch.search.doubts import doubt_hints, trial_seconds
from statesearch.search.driver import PROGRESS_SECONDS, Driver
from statesearch.search.scope import OnProgress, current_scope
from statesearch.space import Cost, never

T = TypeVar("T")

_NO_WORK = Stats(0, 0, 0, 0.0, 0.0, "", "interpreted", "")


class Question:
    """Its clock starts when it is made. In `with question:`, a limit becomes a LimitError.

    stats: the sums over its searches of the space.
    lower_bound: what those have proved, for the error at a limit.
    """

    def __init__(
        self,
        name: str,
        space: Any,
        settings: Settings,
        on_progress: OnProgress = None,
        any_costs: bool = False,
    ) -> None:
        """`space` is None where it only reads an earlier answer.

        any_costs: whether it takes tuples, and a `successors` that is given the cost so far.
        """
        self._scope = None if space is None else current_scope.get()
        if self._scope:
            settings, on_progress = self._scope.enter(space, settings, on_progress)
        self.settings, self.budget = settings, Budget(settings.limits)
        self.budget.start()
        self.budget.measure_work()  # growth counts from here
        self.lower_bound: Cost = 0
        self._name, self._space, self._on_progress = name, space, on_progress
        self._stats = _NO_WORK
        self._reported = -inf
        self._numbers_only = None if any_costs else name
        if on_progress:
            self.budget.on_check = self._report

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, LimitReached):
            self.close(error.limit)
            message = f"{self._name} reached {error.limit} before its answer was whole"
            raise LimitError(message, self.lower_bound) from None

    @property
    def stats(self) -> Stats:
        return replace(self._stats, seconds=self.budget.seconds)

    def model(self) -> Model:
        """The model of the space, whose starts are read under the limits."""
        model = read_starts(methods_of(self._space, self.settings.ignore), self._space, self.budget)
        if self._numbers_only and takes_cost(model.successors):
            raise Form.COST_SO_FAR.refusal(self._numbers_only, "solve or distances")
        return model

    def close(self, limit: str | None = None) -> Stats:
        """Tell the scope, if there is one, that the question has ended. Returns `stats`."""
        scope, self._scope = self._scope, None
        if scope:
            scope.leave(self.stats, limit)
        return self.stats

    def driver(
        self,
        model: Model,
        record: bool = False,
        skips_goal: Callable[[Any], bool] = never,
        **limits: Any,
    ) -> Driver:
        """A search of the space with what is left; `limits` replace the caller's."""
        self.budget.measure_work()
        driver = Driver(model, self.settings.limited(**limits), self.budget, record, skips_goal)
        driver.on_progress = self._report if self._on_progress else None
        driver.numbers_only = self._numbers_only
        return driver

    def search(
        self, model: Model, record: bool = False, **limits: Any
    ) -> tuple[Result[Any], Visits]:
        """Search the space up to its first goal."""
        result, visits = _first(self.driver(model, record, **limits))
        self.account(result.stats)
        return result, visits

    def search_on(self, driver: Driver, max_expanded: int) -> tuple[Result[Any], Visits]:
        """Take the only search so far to its next goal, or until it has expanded so many states."""
        self._stats = _NO_WORK  # its counts hold what has been accounted
        driver.amend(max_expanded=max_expanded)
        result, visits = _first(driver)
        self.account(result.stats)
        return result, visits

    def best_path(self, driver: Driver) -> tuple[Result[Any], float]:
        """Search, and doubt the heuristic. Also gives the seconds for doubting it further.

        A search that has found a path may go on, so it is the caller's to close and to `account`.
        """
        result = driver.next_result()
        if not result.solved:
            self.account(result.stats)
            self.raise_if_limited(result)
        seconds = trial_seconds(driver.trusted, result.stats) / 2
        doubt_hints(driver, result, driver.trusted, seconds)
        return result, seconds

    def search_held_states(
        self, model: Model, engine: Engine, record: bool = False, max_cost: Cost | None = None
    ) -> tuple[Result[Any], Visits]:
        """Search among states that are already held, so that `max_states` does not apply."""
        limits = replace(self.settings.limits, max_states=None, max_cost=max_cost)
        self.budget.measure_work()
        return _first(Driver(model, Settings(engine=engine, limits=limits), self.budget, record))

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
        self.budget.states = self._stats.stored

    def lazily(self, items: Iterator[T]) -> Iterator[T]:
        """`items`, with the clock stopped while the caller has control."""

        def timed() -> Iterator[T]:
            with self:
                self.budget.start()
                for item in items:
                    self.budget.stop()
                    yield item
                    self.budget.start()

        self.budget.stop()
        return timed()

    def raise_if_limited(self, result: Result[Any]) -> None:
        """Raise LimitReached if a limit ended this search, and keep the bound that it proved."""
        if result.limit:
            self.lower_bound = self._raised_to(result.lower_bound)
            raise LimitReached(result.limit)

    def result(self, path: list[Any], cost: Cost) -> Result[Any]:
        """One of several paths. It is `optimal` until `ranked` says otherwise."""
        return Result(
            self._space, Status.SOLVED, self.stats, cost=cost, lower_bound=cost, trace=path.copy
        )

    def _raised_to(self, bound: Cost) -> Cost:
        return max(self.lower_bound, bound) if self.lower_bound else bound  # 0 is no tuple

    def _report(self, search: Progress | None = None) -> None:
        """Report the work so far, with that of the search under way if there is one."""
        seconds, before = self.budget.seconds, self._stats
        if self._on_progress and seconds >= self._reported + PROGRESS_SECONDS:
            self._reported = seconds
            now = search or Progress(0, 0, 0, 0.0, 0, 0, before.engine)
            total = Progress(
                before.expanded + now.expanded,
                before.generated + now.generated,
                max(before.stored, now.stored),
                seconds,
                self._raised_to(now.lower_bound),
                self.budget.used,
                now.engine,
            )
            self._on_progress(total)


def _first(driver: Driver) -> tuple[Result[Any], Visits]:
    try:
        return driver.next_result(), driver.visits
    finally:
        driver.close()
