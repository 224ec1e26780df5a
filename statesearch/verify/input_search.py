"""Tries generated inputs until one shows a fault, and then makes that input small."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from time import monotonic
from typing import Generic, Protocol, TypeVar

import hypothesis
from hypothesis.errors import HypothesisException
from hypothesis.strategies import SearchStrategy

from statesearch.errors import brief
from statesearch.plugin.loaded import Plugin

# Many draws give a text that has been tried already.
DRAWS_PER_RUN = 3
# Past its first ten draws, Hypothesis mostly varies earlier ones, which gives the same texts.
BATCH = 9
# Shrinking stalls in local minima, so it is followed by fresh searches among shorter texts.
SHORTER_ROUNDS = 4
SHRINK_SECONDS = 25


class HasKind(Protocol):
    """A fault. Shrinking keeps to one kind, so that it does not slip to another fault."""

    @property
    def kind(self) -> str: ...


F = TypeVar("F", bound=HasKind)


class _Failed(Exception):
    """Tells Hypothesis to shrink."""


class _Stop(BaseException):
    """Exits Hypothesis, which would shrink an `Exception`. Its argument is an error to raise."""


@dataclass
class InputSearch(Generic[F]):
    """A search for an input on which `test` finds a fault. The seed decides every input.

    on_run: called after each new input with the number tried so far and the smallest fault.
    wanted: whether to try an input. One that is passed over does not count.
    """

    plugin: Plugin
    test: Callable[[str], F | None]
    runs: int
    seed: int
    on_run: Callable[[int, F | None], object] | None = None
    wanted: Callable[[str], bool] | None = None

    def __post_init__(self) -> None:
        self.tried = 0  # up to the first fault
        self._smallest: F | None = None
        self._length: float = inf
        self._verdicts: dict[str, F | None] = {}
        self._deadline, self._is_stopped = inf, False

    def run(self) -> F | None:
        """The fault on the smallest input that was found, if any."""
        strategy = self._strategy()
        draws = self.runs * DRAWS_PER_RUN * (DRAWS_PER_RUN if self.wanted else 1)
        for batch in range(0, draws, BATCH):
            if self._smallest is None and self.tried < self.runs and not self._is_stopped:
                self._search(strategy, f"batch {batch}", BATCH, inf)
        for attempt in range(1, SHORTER_ROUNDS + 1):
            length = self._length
            if self._smallest is None or monotonic() > self._deadline:
                break
            self._search(strategy, f"round {attempt}", self.runs, length - 1)
            if self._length == length:
                break
        return self._smallest

    def stop(self) -> None:
        """End the search from within `test`."""
        self._is_stopped = True
        raise _Stop

    def _strategy(self) -> SearchStrategy[str]:
        inputs = self.plugin.problem.inputs
        with self.plugin.blamed():
            strategy = inputs() if inputs else None
        if not isinstance(strategy, SearchStrategy):
            cause = f"inputs() returned {brief(strategy)}; it must return a Hypothesis strategy"
            raise self.plugin.fault(inputs, cause)
        return strategy

    def _search(self, strategy: SearchStrategy[str], name: str, draws: int, longest: float) -> None:
        @hypothesis.seed(f"{self.seed} {name}")
        @hypothesis.settings(
            max_examples=draws,
            phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
            database=None,
            deadline=None,
            derandomize=False,
            report_multiple_bugs=False,
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(strategy)
        def trial(text: str) -> None:
            try:
                failed = self._fails(text, longest)
            except Exception as error:
                raise _Stop(error) from None
            if failed:
                raise _Failed

        stopped: tuple[Exception, ...] = ()
        with self.plugin.blamed():
            try:
                trial()
            except _Failed:
                pass
            except _Stop as stop:
                stopped = stop.args
            except HypothesisException as error:
                cause = (
                    f"the strategy of inputs() does not work: {str(error).partition(chr(10))[0]}"
                )
                raise self.plugin.fault(self.plugin.problem.inputs, cause) from error
        for reason in stopped:
            raise reason

    def _fails(self, text: object, longest: float) -> bool:
        if not isinstance(text, str):
            cause = f"inputs() gave {brief(text)}; it must give texts, so .map() each to a str"
            raise self.plugin.fault(self.plugin.problem.inputs, cause)
        if monotonic() > self._deadline:
            raise _Stop
        if len(text) > longest:
            return False
        if text not in self._verdicts:
            self._try(text)
        fault = self._verdicts[text]
        if fault is not None and len(text) <= self._length:
            self._smallest, self._length = fault, len(text)
        return fault is not None

    def _try(self, text: str) -> None:
        if self.wanted and not self.wanted(text):
            self._verdicts[text] = None
            return
        first = self._smallest
        if first is None:
            if self.tried >= self.runs:
                raise _Stop
            self.tried += 1
        fault = self.test(text)
        if fault is not None and first is None:
            self._deadline = monotonic() + SHRINK_SECONDS
        elif fault is not None and first is not None and fault.kind != first.kind:
            fault = None
        self._verdicts[text] = fault
        if self.on_run:
            self.on_run(self.tried, first or fault)
