"""Calls a case that is a function, and gives the searches inside it the command's settings."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from inspect import isgenerator
from typing import Any

from statesearch.core.budget import Budget
from statesearch.core.settings import Engine, Settings
from statesearch.errors import LimitError, StateSearchError, brief
from statesearch.limits import Limits
from statesearch.plugin.loaded import Plugin
from statesearch.result import Progress, Stats
from statesearch.search.scope import OnProgress, current_scope

_SUMMED = ("expanded", "generated", "stored", "seconds", "compile_seconds")


@dataclass
class FunctionCall:
    """One call of such a function. It is the `SearchScope` of the searches that it starts.

    on_space: called with the space and the settings of each search, before the search begins.
    searches: the statistics of each search that has ended.
    stopped_at: the command's limit that ended the call, if one did.
    uncompiled: the statistics of a large search that could not be compiled, if there was one.
    """

    limits: Limits
    engine: Engine = "auto"
    on_progress: OnProgress = None
    on_space: Callable[[Any, Settings], object] | None = None
    searches: list[Stats] = field(default_factory=list)
    stopped_at: str | None = None
    uncompiled: Stats | None = None

    def __post_init__(self) -> None:
        self._budget = Budget(self.limits)
        self._own_limits: list[set[str]] = []  # for each running search, those that it chose

    def run(self, plugin: Plugin, function: Callable[[], object]) -> object:
        """What the function returns.

        Raises LimitError if a search reached one of the command's limits. The function knows
        nothing of those, and would take a search with no cost for one with no solution.
        """
        token = current_scope.set(self)
        try:
            with plugin.blamed():
                value = function()
        except StateSearchError:
            self._raise_if_stopped()  # what else went wrong may follow from the limit
            raise
        finally:
            current_scope.reset(token)
        self._raise_if_stopped()  # the function may have caught the error
        if value is None or isgenerator(value):
            cause = f"the function of a case returned {brief(value)}; it must return the answer"
            raise plugin.fault(function, cause)
        return value

    def enter(
        self, space: Any, settings: Settings, on_progress: OnProgress
    ) -> tuple[Settings, OnProgress]:
        """Of each limit the lower one holds. The searches share the time, as one case."""
        chosen = vars(self._budget.left())
        if chosen["max_seconds"] == 0:
            self.stopped_at = "max_seconds"
        self._raise_if_stopped()
        own = {
            name: value
            for name, value in vars(settings.limits).items()
            if value is not None and (chosen[name] is None or value <= chosen[name])
        }
        if self.on_space:
            problem = replace(settings, limits=None, ignore=(), weight=None, width=None, threads=1)
            token = current_scope.set(None)
            try:
                self.on_space(space, problem)
            finally:
                current_scope.reset(token)
        self._own_limits.append(set(own))
        engine = settings.engine if self.engine == "auto" else self.engine
        settings = replace(settings, engine=engine, limits=Limits(**chosen | own))
        return settings, _both(on_progress, self.on_progress)

    def leave(self, stats: Stats, limit: str | None, uncompiled: bool = False) -> None:
        if uncompiled:
            self.uncompiled = stats
        self.searches.append(stats)
        self._budget.spend(stats.seconds)
        own = self._own_limits.pop() if self._own_limits else ()
        if limit in vars(self.limits) and limit not in own:
            self.stopped_at = limit
            self._raise_if_stopped()

    def total(self) -> Stats:
        """The sums over the searches, with the algorithm and the engine of the largest."""
        none = Stats(0, 0, 0, 0.0, 0.0, "none", "interpreted", "the function made no search")
        largest = max(self.searches, key=lambda stats: stats.expanded, default=none)
        sums: dict[str, Any] = {
            name: sum(getattr(each, name) for each in self.searches) for name in _SUMMED
        }
        return replace(largest, **sums)

    def _raise_if_stopped(self) -> None:
        if self.stopped_at:
            raise LimitError(f"a search reached {self.stopped_at} before it had an answer")


def _both(first: OnProgress, second: OnProgress) -> OnProgress:
    if first is None or second is None:
        return first or second

    def call_both(progress: Progress) -> None:
        first(progress)
        second(progress)

    return call_both
