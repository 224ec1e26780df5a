"""Lets a command set the limits of the searches that a plugin's own function starts."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Protocol, TypeAlias

from statesearch.core.objective import Objective
from statesearch.limits import Limits
from statesearch.result import Engine, Progress, Stats

OnProgress: TypeAlias = Callable[[Progress], object] | None


class SearchScope(Protocol):
    """Hears of each call of `solve`, `Search` or a question, but not of the searches behind it."""

    def enter(
        self,
        space: Any,
        engine: Engine,
        limits: Limits | None,
        on_progress: OnProgress,
        objective: Objective,
    ) -> tuple[Engine, Limits | None, OnProgress]:
        """The arguments to use in place of the caller's."""

    def leave(self, stats: Stats, limit: str | None, uncompiled: bool = False) -> None:
        """The call has an answer, or has reached `limit`. This may raise.

        uncompiled: whether a large search could not be compiled.
        """


current_scope: ContextVar[SearchScope | None] = ContextVar("current_scope", default=None)
