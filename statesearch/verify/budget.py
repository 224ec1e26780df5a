"""The limits on checking one space, which hold over every stage of the checks."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from statesearch.core.budget import Budget, LimitReached
from statesearch.core.model import Model, model_of
from statesearch.core.settings import checked_limits
from statesearch.errors import LimitError, OptionError
from statesearch.limits import Limits

MAX_STATES = 200_000
# For each entry, the bytes that a dict takes beside its old table at the moment when it grows.
TABLE_GROWTH = 64


class OverBudget(LimitError):
    """A space has too many states or edges. Unlike a want of time, that leaves a part to check."""


class CheckBudget(Budget):
    """A running budget that also limits the states, and raises the LimitError that users see.

    ran_out: whether the time or the memory has run out.
    """

    def __init__(self, limits: Limits | None) -> None:
        super().__init__(limits := checked_limits(limits))
        if limits.max_cost is not None:
            raise OptionError(f"limits must be a Limits(...) with no max_cost, not {limits!r}")
        self.max_states = MAX_STATES if limits.max_states is None else limits.max_states
        self.ran_out = False
        self.start()

    def model(self, space: Any, ignore: Collection[str] = ()) -> Model:
        """The model of `space`, whose starts are read under the limits."""
        return model_of(space, ignore, lambda starts: self.admit(len(starts), self.max_states))

    def admit(self, count: int, most: int) -> None:
        """Note that `count` states are held. Raises OverBudget if that is more than `most`."""
        if count > most:
            raise OverBudget(f"the space has more than {most:,} states")
        self.states = max(self.states, count)
        self.check()

    def reserve(self, size: int = 0) -> None:
        try:
            super().reserve(size + self.states * TABLE_GROWTH)
        except LimitReached as reached:
            raise self.reached(reached.limit) from None

    def reached(self, limit: str) -> LimitError:
        """The error to raise for `limit`, of time or of memory."""
        self.ran_out = True
        return LimitError(f"{limit} was reached after {self.states:,} states")

    def for_search(self) -> Limits:
        """The time and the memory that remain."""
        return replace(self.left(), max_states=None)
