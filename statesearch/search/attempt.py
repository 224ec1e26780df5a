"""One run of an algorithm in one engine, cut into slices of about 10 ms."""

from __future__ import annotations

from time import perf_counter, thread_time
from typing import Any

from statesearch.core.budget import SLICE_SECONDS, UNMEASURED_STATES, LimitReached, imminent_growth
from statesearch.core.context import Found, SearchContext, Slices
from statesearch.core.settings import EngineUsed

# The first and the largest slice, in expansions.
SLICE_SIZES = {"interpreted": (4, 1 << 11), "compiled": (1 << 14, 1 << 18)}
# With no limit on time or memory, the interpreter reads the clock only after so many moves.
MOVES_PER_CLOCK = 64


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
        budget = context.terms.budget
        if budget.limits.max_memory is None and budget.limits.max_seconds is None:
            context.moves_per_clock = MOVES_PER_CLOCK
            self._size = max(self._size, UNMEASURED_STATES)  # an earlier pause would read nothing
        elif engine == "interpreted":  # its memory is measured only between slices
            self._longest = budget.interval

    @property
    def work(self) -> int:
        """A measure of progress that means the same in both engines."""
        return self.context.expanded + self.context.generated

    def recent_states(self) -> list[Any]:
        """A few states that the search has reached, as far from the starts as it has come."""
        return self.context.closest() if self.context.expanded else []

    def step(self, target: float) -> Found | None:
        """Run to the next goal or pause, within `target` expansions.

        Raises StopIteration at the end, and LimitReached.
        """
        context, began = self.context, thread_time()
        # A goal does not end a slice, or a stream of goals would keep the limits from being read.
        if self._paused:
            context.pause_at = context.expanded + self._size
            context.pause_by = perf_counter() + self._longest
        context.pause_at = int(min(context.pause_at, target, context.terms.max_expanded))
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
        if found is None or found is context.best:
            try:
                self._check_limits()
            except LimitReached as reached:
                return self._slices.throw(reached)  # so that the algorithm keeps what it has found
        return found

    def _check_limits(self) -> None:
        context = self.context
        if context.expanded >= context.terms.max_expanded:
            raise LimitReached("max_states")
        budget, held = context.terms.budget, context.terms.held
        if context.memory is None:
            used = max(budget.measure(max(context.stored, context.expanded), context.latest), held)
        else:
            used = held + context.memory
        budget.check_use(used, sum(map(imminent_growth, context.tables)))
