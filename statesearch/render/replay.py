"""What a search explored: its visits, their cells, and the heat map that they make.

The search is repeated to record them, so that a search that is not drawn pays nothing.
"""

from __future__ import annotations

from array import array
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from statesearch.core.costs import CostDomain
from statesearch.core.keys import without_key
from statesearch.core.model import model_of
from statesearch.core.visits import Visits
from statesearch.engines.algorithms import BUILT_IN
from statesearch.render.colors import LEVELS
from statesearch.render.phrases import measure, number
from statesearch.render.sorting import count_by_cell
from statesearch.render.world import World
from statesearch.result import Result
from statesearch.search.driver import Driver

# Recording stops here, which bounds its memory; IDA* may make billions of visits.
MAX_VISITS = {"compiled": 20_000_000, "interpreted": 3_000_000}


class Replay(NamedTuple):
    """The visits of a search, or None if they were not recorded, and a note to show with them."""

    visits: Visits | None
    note: str | None = None


def replay(result: Result[Any], most: int | None = None) -> Replay:
    """Search again, and stop where `result` stopped, or after `most` expansions."""
    settings, stats = result._settings, result.stats
    if not settings or (result.limit and not stats.expanded):  # the starts may be endless
        return Replay(None)
    most = most or MAX_VISITS.get(stats.engine, min(MAX_VISITS.values()))
    model = model_of(result.space, settings.ignore)
    # These two limits would stop at another state, so stop by the count of expansions instead.
    settings = settings.limited(max_seconds=None, max_memory=None)
    settings = replace(settings, engine=stats.engine, threads=1, cluster=None)
    interrupted = result.limit in ("max_seconds", "max_memory")
    driver = Driver(model, settings, record=True)
    try:
        repeated = driver.advance(min(stats.expanded + (not interrupted), most))
    finally:
        driver.close()
    # BFS finds its goal without taking it from the queue.
    is_unlisted = repeated and repeated.solved and len(driver.visits) == repeated.stats.expanded
    goal = (
        [(repeated.path[-1], result._costs.inward(repeated.cost))]
        if repeated and is_unlisted
        else []
    )
    visits: Any = _Shown(driver.visits, bool(model.state_key), goal)
    if not len(visits):
        unrecorded = f"{stats.algorithm} does not record what it explores"
        return Replay(None, unrecorded if stats.expanded else None)
    truncated = stats.expanded >= most if repeated is None else repeated.limit == "max_memory"
    if truncated and len(visits) <= stats.expanded:
        return Replay(visits, f"only the first {len(visits):,} expansions are shown")
    if not (truncated or interrupted) and _ending(repeated) != _ending(result):
        return Replay(None, "what was explored is left out: a second search went differently")
    return Replay(visits)


class _Shown:
    """The visits in the space's own states, followed by `more` states with their costs."""

    def __init__(self, visits: Visits, is_keyed: bool, more: list[tuple[Any, Any]]) -> None:
        self._visits, self._is_keyed = visits, is_keyed
        self._more = [(without_key(state), cost) for state, cost in more]

    def __len__(self) -> int:
        return len(self._visits) + len(self._more)

    def states(self) -> Iterator[Any]:
        return chain(map(without_key, self._visits.states()), (state for state, _ in self._more))

    def costs(self) -> Sequence[Any]:
        return _extended(self._visits.costs(), [cost for _, cost in self._more])

    def columns(self, function: Callable[[Any], tuple[int]]) -> list[Sequence[int]]:
        of_visit = (lambda keyed: function(keyed.state)) if self._is_keyed else function
        [column] = self._visits.columns(of_visit) if len(self._visits) else [()]
        return [_extended(column, [function(state)[0] for state, _ in self._more])]


def _extended(column: Sequence[Any], more: list[Any]) -> Sequence[Any]:
    if more and isinstance(column, array | memoryview):
        return array("q", column.tobytes()) + array("q", more)
    return [*column, *more] if more else column


def _ending(result: Result[Any] | None) -> object:
    return None if result is None else (result.status, result.cost, result.stats.expanded)


class Explored:
    """The visits of a search, mapped to the cells of its world. There must be at least one."""

    def __init__(self, visits: Visits, world: World, result: Result[Any]) -> None:
        self.visits, self._world = visits, world
        self.measure, self._domain = measure(result), result._costs
        self.cells = self._column(_cell_function(world), world.cell_of)
        if min(self.cells) < 0:
            self.cells = list(map(world.cell_of, visits.states()))  # raises, naming the state

    @cached_property
    def counts(self) -> Sequence[int]:
        """How many visits each cell had."""
        return count_by_cell(self.cells, len(self._world.ground))

    @cached_property
    def costs(self) -> Sequence[Any]:
        """The cost of each visit as the space would write it; of a tuple, the first item."""
        costs = self.visits.costs()
        if type(self._domain) is CostDomain and not self._domain.is_gain:
            return costs
        return [x[0] if isinstance(x, tuple) else x for x in map(self._domain.outward, costs)]

    @property
    def revisits(self) -> bool:
        """Whether cells were revisited, beyond the few revisits that float rounding causes."""
        reached = len(self.counts) - self.counts.count(0)
        return len(self.cells) > reached * (1 if self._world.drawing.layer else 1.25)

    def layers(self) -> Sequence[int]:
        """The layer of each visit."""
        layer = self._world.drawing.layer
        if layer is None:
            return bytes(len(self.cells))
        return self._column(lambda state: (layer(state),), self._world.layer_of)

    def _column(
        self, quick: Callable[[Any], tuple[int]], checked: Callable[[Any], int]
    ) -> Sequence[int]:
        """Map the visits with `quick`, which compiles. If it fails, `checked` says why."""
        try:
            (column,) = self.visits.columns(quick)
            return column if isinstance(column, array | memoryview) else array("q", column)
        except (TypeError, ValueError, OverflowError):
            return list(map(checked, self.visits.states()))


def _cell_function(world: World) -> Callable[[Any], tuple[int]]:
    locate: Any = world.drawing.locate
    rows, cols = world.rows, world.cols

    def cell_of(state: Any) -> tuple[int]:
        row, col = locate(state)
        inside = 0 <= row < rows and 0 <= col < cols
        return (int(row) * cols + int(col) if inside else -1,)

    return cell_of


def explore(result: Result[Any], world: World) -> tuple[Explored | None, list[str]]:
    """What a search explored, or None if it was not recorded, and the notes to show with it."""
    visits, note = replay(result) if world.drawing.locate else (None, None)
    explored = None if visits is None else Explored(visits, world, result)
    notes = [note] if note else []
    spec = BUILT_IN.get(result.stats.algorithm)
    if explored and spec and "predecessors" in spec.needs:
        notes.append("each cost is from the end at which that half of the search began")
    return explored, notes


class HeatMap(NamedTuple):
    """`levels` is 0 for a cell that was not explored. `scale` has the levels of the legend."""

    levels: bytes
    name: str
    low: str
    high: str
    scale: list[int]


def heat_of(explored: Explored) -> HeatMap:
    """Heat by the number of visits; or, if cells are not revisited, by the cost to reach them."""
    return _by_visits(explored.counts) if explored.revisits else _by_cost(explored)


def _by_visits(counts: Sequence[int]) -> HeatMap:
    most = max(counts)
    levels = [0, *(1 + (LEVELS - 1) * extra // (most - 1) for extra in range(most))]
    cells = bytes(map(levels.__getitem__, counts))
    return HeatMap(cells, "visits to a cell", "1", f"{most:,}", sorted(set(levels[1:])))


def _by_cost(explored: Explored) -> HeatMap:
    first: list[Any] = [None] * len(explored.counts)
    costs = explored.costs
    # Backwards, so that the first visit is written last.
    deque(map(first.__setitem__, reversed(explored.cells), reversed(costs)), maxlen=0)
    ends = least, top = [end(cost for cost in first if cost is not None) for end in (min, max)]
    steps, full = LEVELS - 1, top - least or 1
    cells = bytes(0 if cost is None else 1 + int((cost - least) / full * steps) for cost in first)
    low, high = (f"{end:.6g}" if isinstance(end, float) and end else number(end) for end in ends)
    return HeatMap(cells, f"{explored.measure} to reach a cell", low, high, sorted({*cells} - {0}))
