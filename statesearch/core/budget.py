"""Keeps the time and the memory of a search, a question or a check within its limits."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from math import inf
from time import perf_counter, process_time, thread_time
from typing import Any

from statesearch.limits import Limits
from statesearch.support import memory

# The limits are read about this often.
SLICE_SECONDS = 0.01
# In this time for each byte of the limit, Python cannot fill more than a few percent of it.
SECONDS_PER_BYTE = 3e-11
# Below this many bytes, the default limit on memory is not worth the time that asking for it takes.
SURELY_FREE = 1 << 25
# Asking the system how much memory is in use costs more than a search of this many states.
UNMEASURED_STATES = 64
# What the interpreted engine keeps for a state, beside the state itself.
BYTES_PER_NODE = 250
# A question or a check holds each state in no more tables than these.
TABLES = 8
# A caller that is away, or another thread that runs, for less than these cannot allocate much.
BRIEF_SECONDS, IDLE_SECONDS = 0.0001, 0.002


class LimitReached(BaseException):
    """How any work inside statesearch stops at a limit. The argument names that, as in `Limits`.

    It is no `Exception`, so that it passes through the translator and through the space's code.
    """

    @property
    def limit(self) -> str:
        return str(self.args[0])


@lru_cache(maxsize=1)
def _default_limit(second: int) -> int:
    """Asked of the system once a second, since that takes longer than a small search."""
    return memory.default_limit()


class Budget:
    """Counts only between `start` and `stop`, so a game may do as it likes between two slices.

    used: the bytes in use at the last measurement.
    states: how many the work is known to hold.
    interval: the longest time that Python code may run between two readings of the limits.
    on_check: called after each reading that `check` makes.
    """

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.used = self.states = 0
        self.interval = min(SLICE_SECONDS, SECONDS_PER_BYTE * (limits.max_memory or inf) + 0.0001)
        self.on_check: Callable[[], None] | None = None
        self._max_seconds = inf if limits.max_seconds is None else limits.max_seconds
        self._max_memory: float | None = limits.max_memory
        self._spent = self._stopped = self._next_check = 0.0
        self._since: float | None = None
        self._depth = self._growth = 0
        self._resident: int | None = None
        self._others = inf  # the processor time of other threads, when it was first read

    # Time.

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

    def spend(self, seconds: float) -> None:
        """Count work that had a clock of its own."""
        self._spent += seconds

    @property
    def seconds(self) -> float:
        return self._spent + (0 if self._since is None else perf_counter() - self._since)

    def check_time(self) -> None:
        """Raise LimitReached if the time is up."""
        if self._max_seconds < inf and self.seconds >= self._max_seconds:
            raise LimitReached("max_seconds")

    def cancel(self) -> None:
        """Have the time run out now. Another thread may call this."""
        self._max_seconds = 0

    # Memory.

    def max_memory(self) -> float:
        """The limit in bytes; the default is worked out when it is first needed."""
        if self._max_memory is None:
            self._max_memory = _default_limit(int(perf_counter()))
        return self._max_memory

    def measure(self, states: int, sample: object = None) -> int:
        """How much the process has grown, in work that holds this many states like `sample`."""
        if states < UNMEASURED_STATES:
            return states * BYTES_PER_NODE
        is_young = self.limits.max_memory is None and self.seconds < SLICE_SECONDS
        if is_young and self._resident is not None:
            return self._growth  # the default limit is far off, and the next reading catches up
        before, self._resident = self._resident, memory.resident()
        if before is not None:
            self._growth = max(self._growth + self._resident - before, 0)
        if self.limits.max_memory is not None and self._others_have_worked():
            # The growth may be another thread's.
            return min(self._growth, states * (BYTES_PER_NODE + memory.deep_size(sample)))
        return self._growth

    def measure_work(self) -> int:
        """Set `used`, in work that is no search and holds `states` in several tables."""
        self.used = self.measure(TABLES * max(self.states, UNMEASURED_STATES))
        return self.used

    def skip_growth(self) -> None:
        """Do not count what was allocated since the last measurement, as by the compiler."""
        if self._resident is not None:
            self._resident = memory.resident()

    def _others_have_worked(self) -> bool:
        """Whether other threads have run since the first measurement. A notebook's are idle."""
        others = process_time() - thread_time()
        self._others = min(self._others, others)
        return others - self._others > IDLE_SECONDS

    # Both.

    def check_use(self, used: int, headroom: int = 0) -> None:
        """Raise LimitReached unless there is time left, and room for `headroom` more bytes."""
        self.check_time()
        self.used, needed = used, used + headroom
        worth_asking = self.limits.max_memory is not None or needed > SURELY_FREE
        if worth_asking and needed > self.max_memory():
            raise LimitReached("max_memory")

    def reserve(self, size: int = 0) -> None:
        """Raise LimitReached unless such work has time left, and room for `size` more bytes."""
        self.check_use(self.measure_work(), size)

    def check(self, growing: dict[Any, Any] | None = None) -> None:
        """Call this for each small piece of such work. `growing` is a dict that the work fills."""
        if perf_counter() >= self._next_check:
            self._next_check = perf_counter() + self.interval
            self.reserve(0 if growing is None else imminent_growth(growing))
            if self.on_check:
                self.on_check()

    def left(self) -> Limits:
        """The limits, less the time and the memory that have been used."""
        seconds, size = self.limits.max_seconds, self.limits.max_memory
        return replace(
            self.limits,
            max_seconds=seconds and max(float(seconds) - self.seconds, 0),
            max_memory=size and max(size - self.used, 0),
        )


def imminent_growth(table: dict[Any, Any]) -> int:
    """What a dict will take if it is about to double, as it does when two thirds full; else 0."""
    capacity = (1 << ((len(table) - 1) * 3 // 2 + 1).bit_length()) * 2 // 3
    return 2 * sys.getsizeof(table) if capacity < 1.125 * len(table) else 0
