"""The clock and the memory gauge that are read between the slices of a search."""

from __future__ import annotations

import threading
from functools import lru_cache
from math import inf
from time import perf_counter

from statesearch.core.run import SearchContext
from statesearch.limits import Limits
from statesearch.search import memory

# What the interpreted engine keeps for a state, beside the state itself.
BYTES_PER_NODE = 250
# Asking the system costs more than a tiny search does.
UNMEASURED_STATES = 64


@lru_cache(maxsize=1)
def _default_limit(second: int) -> int:
    """Asked of the system once a second, since that takes longer than a small search."""
    return memory.default_limit()


class LimitMonitor:
    """Counts only while the search runs, so a game may do as it likes between two slices."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._max_memory: float | None = limits.max_memory
        self._spent = 0.0
        self._since: float | None = None
        self._resident: int | None = None
        self._growth = 0
        self.used = 0

    def start(self) -> None:
        self._since = perf_counter()
        if self._resident is not None:
            self._resident = memory.resident()

    def stop(self) -> None:
        self._spent, self._since = self.seconds, None

    @property
    def seconds(self) -> float:
        return self._spent + (0 if self._since is None else perf_counter() - self._since)

    def max_memory(self) -> float:
        """The limit in bytes; the default is worked out when it is first needed."""
        if self._max_memory is None:
            self._max_memory = _default_limit(int(perf_counter()))
        return self._max_memory

    def exceeded(self, run: SearchContext) -> str | None:
        """The limit on time or memory that has been passed, if any."""
        seconds = self._limits.max_seconds
        if self.seconds >= (inf if seconds is None else seconds):
            return "max_seconds"
        self.used = self._measure(run) if run.memory is None else run.memory
        chosen = self._limits.max_memory is not None
        if (chosen or self.used > 1 << 24) and self.used > self.max_memory():
            return "max_memory"
        return None

    def _measure(self, run: SearchContext) -> int:
        """How much the process has grown in this search's slices."""
        if run.stored + run.expanded < UNMEASURED_STATES:
            return run.stored * BYTES_PER_NODE
        before, self._resident = self._resident, memory.resident()
        if before is not None and self._resident is not None:
            self._growth = max(self._growth + self._resident - before, 0)
        estimate = run.stored * (BYTES_PER_NODE + memory.deep_size(run.latest))
        if self._resident is None:
            return estimate
        if self._limits.max_memory is not None and threading.active_count() > 1:
            return min(self._growth, estimate)  # the growth may be another thread's
        return self._growth
