"""The arguments of a search, as everything below `solve` and `Search` receives them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Literal, Protocol, TypeAlias, get_args

from statesearch.core.model import HINTS
from statesearch.errors import OptionError, suggest
from statesearch.limits import Limits
from statesearch.space import Cost
from statesearch.support.cgroups import available_cores

EngineUsed: TypeAlias = Literal["compiled", "interpreted"]
Engine: TypeAlias = Literal["auto", EngineUsed]

ENGINES: tuple[Engine, ...] = get_args(Engine)
MAX_THREADS = 1024
NO_LIMITS = Limits()


class Cluster(Protocol):
    """Workers over which the states of one search are split."""

    @property
    def cores(self) -> int: ...

    def team(self, plan: Any, model: Any, context: Any) -> Any:
        """Start a shard on each core, and give the `Team` of them."""


@dataclass(frozen=True)
class Settings:
    """See `solve` for the meaning of each. Raises OptionError for a value of the wrong kind.

    Whether the algorithm exists and takes these options is for `search.algorithm` to say.
    """

    algorithm: Any = "auto"
    engine: Engine = "auto"
    limits: Any = NO_LIMITS  # a Limits, once checked
    ignore: Any = ()  # a tuple of names, once checked
    weight: Cost | None = None
    width: int | None = None
    maximize: bool = False
    admissible: bool = True
    threads: int = 1
    cluster: Cluster | None = None

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            advice = suggest(str(self.engine), list(ENGINES))
            raise OptionError(f"unknown engine {self.engine!r}; {advice}")
        for name, value in (("maximize", self.maximize), ("admissible", self.admissible)):
            if value not in (True, False):
                raise OptionError(f"{name} must be True or False, not {value!r}")
        limits, ignore = checked_limits(self.limits), _checked_hints(self.ignore)
        if self.maximize and limits.max_cost is not None:
            raise OptionError("max_cost limits a cost that is minimised, not a gain; leave it out")
        vars(self).update(limits=limits, ignore=ignore, threads=self._checked_threads())

    def _checked_threads(self) -> int:
        threads: object = self.threads
        if type(threads) is not int and (
            type(threads) is bool or not isinstance(threads, Integral)
        ):
            raise OptionError(f"threads must be a whole number, or 0 for all, not {threads!r}")
        if not 0 <= self.threads <= MAX_THREADS:
            raise OptionError(f"threads must be 1 to {MAX_THREADS}, or 0 for all, not {threads}")
        if self.cluster and self.threads > 1:
            raise OptionError("give threads or cluster, not both; a cluster has its own threads")
        return 1 if self.cluster else int(self.threads) or available_cores()

    @property
    def cores(self) -> int:
        """How many are on offer."""
        return self.cluster.cores if self.cluster else self.threads

    def within(self, max_memory: int | None) -> Settings:
        """With this limit on memory, unless one has been chosen."""
        if self.limits.max_memory is not None:
            return self
        return self.limited(max_memory=max_memory)

    def limited(self, **limits: Any) -> Settings:
        """With these limits in place of its own."""
        return replace(self, limits=replace(self.limits, **limits)) if limits else self


def checked_limits(limits: object) -> Limits:
    if limits is not None and not isinstance(limits, Limits):
        raise OptionError(f"limits must be a Limits(...), not {limits!r}")
    return limits or NO_LIMITS


def _checked_hints(given: Any) -> tuple[str, ...]:
    names = (given,) if isinstance(given, str) else tuple(given or ())
    for name in names:
        if name not in HINTS:
            raise OptionError(f"cannot ignore {name!r}; {suggest(str(name), list(HINTS))}")
    return names
