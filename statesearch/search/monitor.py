"""Reads the clock and the memory in use, and compares them with the limits."""

from __future__ import annotations

from functools import lru_cache
from math import inf
from time import perf_counter, process_time, thread_time
from typing import Any

from statesearch.core.context import SURELY_FREE, LimitReached
from statesearch.core.habits import refuse_habits
from statesearch.core.model import Model, with_starts
from statesearch.errors import OptionError
from statesearch.limits import Limits
from statesearch.support import memory

# What the interpreted engine keeps for a state, beside the state itself.
BYTES_PER_NODE = 250
# Asking the system how much memory is in use costs more than a search of this many states.
UNMEASURED_STATES = 64
STARTS_PER_MEASUREMENT = 1024
# A caller that is away for less than this cannot have allocated much.
BRIEF_SECONDS = 0.0001
IDLE_SECONDS = 0.002  # nor can threads that have run for less than this
# For each entry, the bytes that a dict takes beside its old table at the moment when it grows.
TABLE_GROWTH = 64


@lru_cache(maxsize=1)
def _default_limit(second: int) -> int:
    """Asked of the system once a second, since that takes longer than a small search."""
    return memory.default_limit()


class LimitMonitor:
    """Counts only between `start` and `stop`, so a game may do as it likes between two slices.

    used: the bytes in use at the last measurement.
    """

    def __init__(self, limits: Limits | None) -> None:
        if not isinstance(limits, Limits | None):
            raise OptionError(f"limits must be a Limits(...), not {limits!r}")
        self.limits = limits = limits or Limits()
        self.used = 0
        self._max_seconds = inf if limits.max_seconds is None else limits.max_seconds
        self._max_memory: float | None = limits.max_memory
        self._spent = self._stopped = 0.0
        self._others = inf  # the processor time of other threads, when it was first read
        self._since: float | None = None
        self._resident: int | None = None
        self._growth = self._starts_read = self._depth = 0

    def start(self) -> None:
        """Calls may nest, as when a question runs a search."""
        self._depth += 1
        if self._depth == 1:
            self._since = perf_counter()
            if self._since - self._stopped > BRIEF_SECONDS:
                self.skip_growth()

    def stop(self) -> None:
        self._depth -= 1
        if not self._depth:
            self._spent, self._since, self._stopped = self.seconds, None, perf_counter()

    def skip_growth(self) -> None:
        """Do not count what was allocated since the last measurement, as by the compiler."""
        if self._resident is not None:
            self._resident = memory.resident()

    @property
    def seconds(self) -> float:
        return self._spent + (0 if self._since is None else perf_counter() - self._since)

    @property
    def out_of_time(self) -> bool:
        return self.seconds >= self._max_seconds

    def check_time(self) -> None:
        """Raise LimitReached if the time is up."""
        if self.out_of_time:
            raise LimitReached("max_seconds")

    def max_memory(self) -> float:
        """The limit in bytes; the default is worked out when it is first needed."""
        if self._max_memory is None:
            self._max_memory = _default_limit(int(perf_counter()))
        return self._max_memory

    def measure(self, states: int, sample: object = None) -> int:
        """How much the process has grown, in work that holds this many states like `sample`."""
        if states < UNMEASURED_STATES:
            return states * BYTES_PER_NODE
        before, self._resident = self._resident, memory.resident()
        if before is not None:
            self._growth = max(self._growth + self._resident - before, 0)
        if self.limits.max_memory is not None and self._others_have_worked():
            # The growth may be another thread's.
            return min(self._growth, states * (BYTES_PER_NODE + memory.deep_size(sample)))
        return self._growth

    def _others_have_worked(self) -> bool:
        """Whether other threads have run since the first measurement. A notebook's are idle."""
        others = process_time() - thread_time()
        self._others = min(self._others, others)
        return others - self._others > IDLE_SECONDS

    def exceeded(self, used: int, headroom: int = 0) -> str | None:
        """The limit that has been passed, if any, by work that is about to take `headroom` more."""
        if self.out_of_time:
            return "max_seconds"
        self.used, needed = used, used + headroom
        worth_asking = self.limits.max_memory is not None or needed > SURELY_FREE
        return "max_memory" if worth_asking and needed > self.max_memory() else None

    def read_starts(self, model: Model, space: Any) -> Model:
        """The model with the starts of `space`, at the first of which it has been tried out."""
        model = with_starts(model, given := space.starts(), self._check_start)
        if model.starts and self._max_seconds:
            refuse_habits(model, given, self.check_time)
        return model

    def _check_start(self, count: int, start: object) -> None:
        """Raise LimitReached unless there is time and room for the start that makes `count`."""
        if self.limits.max_states is not None and count > self.limits.max_states:
            raise LimitReached("max_states", count - 1)
        self._starts_read += 1  # unlike `count`, with the repeats
        limit = "max_seconds" if self.out_of_time and self._starts_read > 1 else None
        if self._starts_read % STARTS_PER_MEASUREMENT == 0:
            limit = self.exceeded(self.measure(count, start), count * TABLE_GROWTH)
        if limit:
            raise LimitReached(limit, count)
