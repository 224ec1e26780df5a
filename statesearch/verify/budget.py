"""The limits on checking one space, which hold over every stage of the checks."""

from __future__ import annotations

from collections.abc import Iterable
from time import perf_counter
from typing import Any

from statesearch.core.model import Model, model_of
from statesearch.errors import LimitError, OptionError
from statesearch.limits import Limits
from statesearch.search.monitor import TABLE_GROWTH, UNMEASURED_STATES, LimitMonitor

MAX_STATES = 200_000
SECONDS_BETWEEN_READINGS = 0.002


class OverBudget(LimitError):
    """A space has too many states or edges. Unlike a want of time, that leaves a part to check."""


class CheckBudget:
    """The clock starts when this is made.

    states: how many the checks hold, for messages and for the room that a growing table needs.
    ran_out: whether the time or the memory has run out.
    """

    def __init__(self, limits: Limits | None) -> None:
        self._monitor = LimitMonitor(limits)
        limits = self._monitor.limits
        if limits.max_cost is not None:
            raise OptionError(f"limits must be a Limits(...) with no max_cost, not {limits!r}")
        self.max_states = MAX_STATES if limits.max_states is None else limits.max_states
        self.states, self.ran_out = 0, False
        self._ticks = UNMEASURED_STATES
        self._next_reading = 0.0
        self._monitor.start()

    def model(self, space: Any, ignore: Iterable[str] = ()) -> Model:
        """The model of `space`, whose starts are read under the limits."""

        def check(count: int, start: object) -> None:
            self.admit(count, self.max_states)

        return model_of(space, ignore, check)

    def admit(self, count: int, most: int) -> None:
        """Note that `count` states are held. Raises OverBudget if that is more than `most`."""
        if count > most:
            raise OverBudget(f"the space has more than {most:,} states")
        self.states = max(self.states, count)
        self.tick()

    def tick(self) -> None:
        """Call this for each small piece of work. Raises LimitError past the time or the memory."""
        self._ticks += 1
        if perf_counter() >= self._next_reading:
            self._next_reading = perf_counter() + SECONDS_BETWEEN_READINGS
            used = self._monitor.measure(self._ticks)
            if limit := self._monitor.exceeded(used, self.states * TABLE_GROWTH):
                raise self.reached(limit)

    def reached(self, limit: str) -> LimitError:
        """The error to raise for `limit`, of time or of memory."""
        self.ran_out = True
        return LimitError(f"{limit} was reached after {self.states:,} states")

    def left(self) -> Limits:
        """The time and the memory that remain, for a search."""
        limits, monitor = self._monitor.limits, self._monitor
        seconds, memory = limits.max_seconds, limits.max_memory
        return Limits(
            max_seconds=seconds and max(float(seconds) - monitor.seconds, 0),
            max_memory=memory and max(memory - monitor.used, 0),
        )
