"""The arguments of `solve`, kept together for many searches."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from statesearch.errors import SpaceError
from statesearch.limits import Limits
from statesearch.result import Engine, Progress, Result
from statesearch.search.solve import solve
from statesearch.space import Cost, Space


@dataclass(frozen=True)
class Settings:
    """How to search."""

    algorithm: str = "auto"
    engine: Engine = "auto"
    limits: Limits | None = None
    ignore: Iterable[str] = ()
    weight: Cost | None = None
    width: int | None = None
    maximize: bool = False
    admissible: bool = True
    threads: int = 1
    cluster: Any = None

    def checked(self) -> Settings:
        """Raise now, and once, the OptionError that every search would raise."""
        ignore = (self.ignore,) if isinstance(self.ignore, str) else tuple(self.ignore)
        settings = replace(self, ignore=ignore)
        with suppress(SpaceError):  # an algorithm may need a method that this space lacks
            settings.solve(Space((), lambda _: (), bool))
        return settings

    def within(self, max_memory: int | None) -> Settings:
        """With this memory limit, unless one has been chosen."""
        limits = self.limits or Limits()
        if limits.max_memory is not None:
            return self
        return replace(self, limits=replace(limits, max_memory=max_memory))

    def solve(
        self,
        space: Any,
        on_progress: Callable[[Progress], object] | None = None,
        on_solution: Callable[[Result[Any]], object] | None = None,
    ) -> Result[Any]:
        return solve(space, on_progress=on_progress, on_solution=on_solution, **vars(self))
