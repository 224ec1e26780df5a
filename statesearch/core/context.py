"""What passes between the driver and a running algorithm, in either engine.

An algorithm is a generator function of `(model, context)`. It keeps the context current whenever
it yields or ends. It yields None before an expansion once `expanded` has reached `pause_at`, as
soon as it can once the clock has reached `pause_by`, and a `Found` for each goal. It ends when
nothing is left to expand, or after setting `limit`.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from enum import StrEnum
from math import inf
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias

from statesearch.core.costs import NUMBERS, CostDomain
from statesearch.core.visits import VisitLog, Visits
from statesearch.space import Cost

# Below this many bytes, the default limit on memory is not worth the time that asking for it takes.
SURELY_FREE = 1 << 25
# The clock takes as long as a cheap move. Only under a limit is it read at each one.
MOVES_PER_CLOCK = 64


class Found(NamedTuple):
    """A goal. It is proved optimal when `context.lower_bound` has reached its cost."""

    cost: Cost
    trace: Callable[[], list[Any]]


Slices: TypeAlias = Generator[Found | None, None, None]


class OneCore(StrEnum):
    """Why a search had fewer cores than it was offered."""

    INTERPRETED = "only compiled code can use more"
    FORM = "only bfs, dijkstra, astar and idastar with sound hints can use more"
    NO_TABLE = "IDA* has no table to split over a cluster"
    SHORT = "the search was over before more could help"
    NARROW = "the layers were too narrow to share"
    DENSE = "the states fit a dense table, which one core fills faster"


@dataclass(slots=True)
class SearchContext:
    """The settings and the counters of one attempt at a search.

    Its costs are those of the domain `costs`, so that lower is better even when maximising.
    """

    costs: CostDomain = NUMBERS
    admissible: bool = True  # if not, the heuristic orders the search and proves nothing
    max_states: float = sys.maxsize  # an int compares faster than `inf`
    max_cost: Cost = inf
    max_memory: Callable[[], float] = lambda: inf
    memory_is_limited: bool = False  # by the caller, and not only by the default
    time_is_limited: bool = False
    check_time: Callable[[], None] = lambda: None  # raises if the time is up, in work with no pause
    weight: Cost = 1
    width: float = inf
    wants_early_paths: bool = False
    record: bool = False
    threads: int = 1
    cluster: Any = None  # a `parallel.split.Cluster`
    pause_at: int = 0
    pause_by: float = inf  # a time on `perf_counter`
    clock_at: int = 0  # the count of generated moves from which the clock is to be read

    expanded: int = 0
    generated: int = 0
    stored: int = 0
    lower_bound: Cost = 0
    limit: str | None = None
    best: Found | None = None  # of a search that goes on after a goal; it may not be yielded yet
    # The lowest bounds that the current pass of such a search has lost to its width and `max_cost`.
    least_cut: Cost = inf
    least_beyond: Cost = inf
    cores: int = 1  # those that really search
    one_core: OneCore | None = None
    # The bytes in use, where the engine knows them exactly; else a recent state, to estimate from.
    memory: int | None = None
    latest: object = None
    tables: tuple[dict[Any, Any], ...] = ()  # the dicts that grow with an interpreted search
    closest: Callable[[], list[Any]] = list
    visits: Visits = field(default_factory=VisitLog)

    @property
    def imminent_bytes(self) -> int:
        """What the tables that are about to double will take, while the old ones are still held."""
        return sum(map(imminent_growth, self.tables))

    def is_late(self) -> bool:
        """Whether the slice has had its time. Ask once `generated` has reached `clock_at`."""
        if not (self.time_is_limited or self.memory_is_limited):
            self.clock_at = self.generated + MOVES_PER_CLOCK
        return perf_counter() >= self.pause_by

    def start_log(self, parents: list[int] | None = None) -> VisitLog | None:
        """Where an interpreted algorithm records its visits; None unless they are wanted."""
        if not self.record:
            return None
        self.visits = log = VisitLog(nodes=None if parents is None else [], parents=parents)
        return log


def imminent_growth(table: dict[Any, Any]) -> int:
    """What a dict will take if it is about to double, as it does when two thirds full; else 0."""
    capacity = (1 << ((len(table) - 1) * 3 // 2 + 1).bit_length()) * 2 // 3
    return 2 * sys.getsizeof(table) if capacity < 1.125 * len(table) else 0


class LimitReached(BaseException):
    """A limit stopped work that is not a search loop, with this many states in hand.

    It is no `Exception`, so that it passes through the translator and through the space's code.
    """

    def __init__(self, limit: str, stored: int = 0) -> None:
        super().__init__(limit, stored)
        self.limit, self.stored = limit, stored


class CostsDiffer(Exception):
    """Breadth-first search met a second cost. The argument is the state whose edge has it."""


class NotCompiled(Exception):
    """The compiled engine cannot start. The argument says why."""


class Outgrown(Exception):
    """The states no longer fit the compiled code. New code is made, and the search begins again."""


class FellBack(Exception):
    """Compiled code met something that only the interpreter can do. The argument says what."""


class AuditFailed(FellBack):
    """Compiled code and Python disagree. The argument has the method, the state and both values."""
