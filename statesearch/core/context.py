"""What passes between the driver and a running algorithm, in either engine.

An algorithm is a generator function of `(model, context)`, which keeps the counters current. It
yields a `Found` for each goal, and None to pause: before an expansion once `expanded` has reached
`pause_at`, and as soon as it can once the clock has reached `pause_by`. It ends when nothing is
left to expand. At a limit it raises `LimitReached`, or has that thrown in at a pause.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from enum import StrEnum
from math import inf
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias

from statesearch.core.budget import Budget, LimitReached
from statesearch.core.costs import CostDomain
from statesearch.core.settings import Settings
from statesearch.core.visits import VisitLog, Visits
from statesearch.space import Cost, never


class Found(NamedTuple):
    """A goal. It is proved optimal when `context.lower_bound` has reached its cost."""

    cost: Cost
    trace: Callable[[], list[Any]]


Slices: TypeAlias = Generator[Found | None, None, None]


class OneCore(StrEnum):
    """Why a search had fewer cores than it was offered."""

    INTERPRETED = "only compiled code can use more"
    CALLS_PYTHON = "the compiled code calls Python"
    FORM = "only bfs, dijkstra, astar and idastar with sound hints can use more"
    NO_TABLE = "IDA* has no table to split over a cluster"
    SHORT = "the search was over before more could help"
    NARROW = "the layers were too narrow to share"
    DENSE = "the states fit a dense table, which one core fills faster"


class Terms(NamedTuple):
    """What stays the same for all the attempts at one search.

    settings: with the algorithm's defaults for `weight` and `width` filled in.
    costs: their domain. Inside a search the lowest cost is best, even when maximising.
    record: whether to keep the visits.
    is_anytime: whether early paths are wanted, before the best is proved.
    held: the bytes of the budget that were in use before the search.
    skips_goal: tells a goal that need not be reported, which saves building its path.
    max_expanded: the search ends after so many expansions, as it would at `max_states`.
    """

    settings: Settings
    costs: CostDomain
    budget: Budget
    record: bool = False
    is_anytime: bool = False
    held: int = 0
    skips_goal: Callable[[Any], bool] = never
    max_expanded: float = inf

    @property
    def max_states(self) -> float:
        limit = self.settings.limits.max_states
        return sys.maxsize if limit is None else limit  # an int compares faster than `inf`

    @property
    def max_cost(self) -> Cost:
        return self.costs.highest(self.settings.limits.max_cost)

    @property
    def weight(self) -> Cost:
        return self.settings.weight or 1

    @property
    def memory_is_limited(self) -> bool:
        """By the caller, and not only by the default."""
        return self.budget.limits.max_memory is not None

    def max_memory(self) -> float:
        return self.budget.max_memory() - self.held


@dataclass
class Pass:
    """One sweep of a layered search: its width, and the lowest bounds that it has lost."""

    width: float = inf
    least_cut: Cost = inf  # to the width
    least_beyond: Cost = inf  # to `max_cost`


@dataclass(slots=True)
class SearchContext:
    """The counters of one attempt at a search, and when it is to pause."""

    terms: Terms
    pause_at: int = 0
    pause_by: float = inf  # a time on `perf_counter`
    clock_at: int = 0  # the count of generated moves from which the clock is to be read
    moves_per_clock: int = 0

    expanded: int = 0
    generated: int = 0
    stored: int = 0
    lower_bound: Cost = 0
    best: Found | None = None  # of a search that goes on after a goal; it may not be yielded yet
    sweep: Pass = field(default_factory=Pass)
    closest: Callable[[], list[Any]] = list
    visits: Visits = field(default_factory=VisitLog)

    cores: int = 1  # those that really search
    one_core: OneCore | None = None  # as the search has gone so far
    cannot_share: OneCore | None = None  # however it goes
    # The bytes in use, where the engine knows them exactly; else a recent state, to estimate from.
    memory: int | None = None
    latest: object = None
    tables: tuple[dict[Any, Any], ...] = ()  # the dicts that grow with an interpreted search

    def is_late(self) -> bool:
        """Whether the slice has had its time. Ask once `generated` has reached `clock_at`."""
        self.clock_at = self.generated + self.moves_per_clock
        return perf_counter() >= self.pause_by

    def should_pause(self, state: object) -> bool:
        """Whether to pause before expanding `state`."""
        self.latest = state
        return self.expanded >= self.pause_at or perf_counter() >= self.pause_by

    def raise_bound(self, bound: Cost) -> None:
        """Note that no path still to be found costs less."""
        self.lower_bound = bound
        if self.terms.settings.limits.max_cost is not None and bound > self.terms.max_cost:
            raise LimitReached("max_cost")

    def count_stored(self) -> None:
        """Note one more state, if there is room for it."""
        if self.stored >= self.terms.max_states:
            raise LimitReached("max_states")
        self.stored += 1

    def start_log(self, parents: list[int] | None = None) -> VisitLog | None:
        """Where an interpreted algorithm records its visits; None unless they are wanted."""
        if not self.terms.record:
            return None
        self.visits = log = VisitLog(nodes=None if parents is None else [], parents=parents)
        return log


class CostsDiffer(Exception):
    """Breadth-first search met a second cost. The argument is the state whose edge has it."""


class NotCompiled(Exception):
    """The compiled engine cannot start. The argument says why."""


class TooMuchData(Exception):
    """Converting the space's data would take longer than is allowed, by so many seconds."""


class Outgrown(Exception):
    """The states no longer fit the compiled code. New code is made, and the search begins again."""


class FellBack(Exception):
    """Compiled code met something that only the interpreter can do. The argument says what."""


class AuditFailed(FellBack):
    """Compiled code and Python disagree. The argument has the method, the state and both values."""
