"""Lets a command set the limits of the searches that a plugin's own function starts."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Protocol, TypeAlias

from statesearch.core.settings import Settings
from statesearch.result import Progress, Stats

OnProgress: TypeAlias = Callable[[Progress], object] | None


class SearchScope(Protocol):
    """Hears of each call of `solve`, `Search` or a question, but not of the searches behind it."""

    def enter(
        self, space: Any, settings: Settings, on_progress: OnProgress
    ) -> tuple[Settings, OnProgress]:
        """The arguments to use in place of the caller's."""

    def leave(self, stats: Stats, limit: str | None, uncompiled: bool = False) -> None:
        """The call has an answer, or has reached `limit`. This may raise.

        uncompiled: whether a large search could not be compiled.
        """


current_scope: ContextVar[SearchScope | None] = ContextVar("current_scope", default=None)
