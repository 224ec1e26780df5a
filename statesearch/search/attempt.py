"""One run of an algorithm in one engine, cut into slices of about 10 ms."""

from __future__ import annotations

from math import inf
from time import perf_counter, thread_time

from statesearch.core.context import Found, SearchContext, Slices
from statesearch.result import EngineUsed

SLICE_SECONDS = 0.01
# In this time for each byte of the limit, the interpreter cannot fill more than a few percent.
SECONDS_PER_BYTE = 3e-11
# The first and the largest slice, in expansions.
SLICE_SIZES = {"interpreted": (4, 1 << 11), "compiled": (1 << 14, 1 << 18)}


class Attempt:
    """A search is several attempts where it changes its engine or its algorithm.

    seconds: the processor time that it has taken, which a busy machine does not distort.
    """

    def __init__(self, engine: EngineUsed, context: SearchContext, slices: Slices) -> None:
        self.engine: EngineUsed = engine
        self.context = context
        self.seconds = 0.0
        self.close = slices.close
        self._slices = slices
        self._size, self._largest = SLICE_SIZES[engine]
        self._paused = True
        self._longest = 2 * SLICE_SECONDS
        if engine == "interpreted" and context.memory_is_limited:  # it is measured between slices
            self._longest = min(self._longest, SECONDS_PER_BYTE * context.max_memory() + 0.0001)

    @property
    def work(self) -> int:
        """A measure of progress that means the same in both engines."""
        return self.context.expanded + self.context.generated

    def step(self, target: float = inf) -> Found | None:
        """Run to the next goal or pause, within `target` expansions. StopIteration at the end."""
        context, began = self.context, thread_time()
        # A goal does not end a slice, or a stream of goals would keep the limits from being read.
        if self._paused:
            context.pause_at = context.expanded + self._size
            context.pause_by = perf_counter() + self._longest
        context.pause_at = int(min(context.pause_at, target))
        try:
            found = next(self._slices)
        finally:
            seconds = thread_time() - began
            self.seconds += seconds
        self._paused = found is None
        if perf_counter() > context.pause_by:
            self._size = max(self._size // 4, 1)
        elif self._paused and seconds < SLICE_SECONDS:
            self._size = min(self._size * 2, self._largest)
        return found
