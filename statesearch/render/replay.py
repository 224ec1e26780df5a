"""Repeats a search with recording on, so that one which is never drawn records nothing."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from statesearch.core.model import model_of
from statesearch.core.run import Visits
from statesearch.render.sorting import count_by_cell
from statesearch.render.world import World
from statesearch.result import Result
from statesearch.search.driver import Driver

# Recording stops here, which bounds its memory; IDA* may make billions of visits.
MOST_VISITS = {"compiled": 20_000_000, "interpreted": 3_000_000}


@dataclass(frozen=True)
class Replay:
    """The visits of a search, if they can be had, and what a reader must know of them."""

    visits: Visits | None
    note: str | None = None


def replay(result: Result[Any], most: int | None = None) -> Replay:
    """Search again, and stop where `result` stopped, or after `most` expansions."""
    options, stats = dict(result._options), result.stats
    if not options:
        return Replay(None)
    most = most or MOST_VISITS.get(stats.engine, min(MOST_VISITS.values()))
    model = model_of(result.space, options.pop("ignore"))
    # The count of expansions stands in for these two, which would not strike at the same place.
    options["limits"] = replace(options["limits"], max_seconds=None, max_memory=None)
    interrupted = result.limit in ("max_seconds", "max_memory")
    driver = Driver(result.space, model, engine=stats.engine, record=True, **options)
    try:
        again = driver.advance(min(stats.expanded + (not interrupted), most))
    finally:
        driver.close()
    visits = driver.visits
    if not len(visits):
        unrecorded = f"{stats.algorithm} does not record what it explores"
        return Replay(None, unrecorded if stats.expanded else None)
    cut = stats.expanded >= most if again is None else again.limit == "max_memory"
    if cut and len(visits) <= stats.expanded:
        return Replay(visits, f"only the first {len(visits):,} expansions are shown")
    if not (cut or interrupted) and (again is None or _ending(again) != _ending(result)):
        return Replay(None, "what was explored is left out: a second search went differently")
    return Replay(visits)


def _ending(result: Result[Any]) -> tuple[object, ...]:
    return result.status, result.cost, result.stats.expanded


class Explored:
    """The visits of a search, laid on its world. There must be at least one."""

    def __init__(self, visits: Visits, world: World) -> None:
        self.visits, self._world = visits, world
        self.cells = self._column(_cell_function(world), world.cell_of)
        if min(self.cells) < 0:
            self._find_fault(world.cell_of)

    @cached_property
    def counts(self) -> Sequence[int]:
        """How many visits each cell had."""
        return count_by_cell(self.cells, len(self._world.ground))

    @property
    def revisits(self) -> bool:
        """Whether cells were visited again more often than rounding of costs can explain."""
        reached = len(self.counts) - self.counts.count(0)
        return len(self.cells) > reached * (1 if self._world.drawing.layer else 1.25)

    def layers(self) -> Sequence[int]:
        """The layer of each visit."""
        layer = self._world.drawing.layer
        if layer is None:
            return bytes(len(self.cells))

        def layer_of(state: Any) -> tuple[int]:
            return (layer(state),)

        return self._column(layer_of, self._world.layer_of)

    def _column(
        self, quick: Callable[[Any], tuple[int]], checked: Callable[[Any], int]
    ) -> Sequence[int]:
        """`quick` at each visit, which can be compiled; `checked` explains its failures."""
        try:
            (column,) = self.visits.columns(quick)
            return column if isinstance(column, array | memoryview) else array("q", column)
        except (TypeError, ValueError, OverflowError):
            return list(map(checked, self.visits.states()))

    def _find_fault(self, checked: Callable[[Any], int]) -> None:
        for state, cell in zip(self.visits.states(), self.cells, strict=True):
            if cell < 0:
                checked(state)


def _cell_function(world: World) -> Callable[[Any], tuple[int]]:
    locate, rows, cols = world.drawing.locate, world.rows, world.cols

    def cell_of(state: Any) -> tuple[int]:
        row, col = locate(state)
        inside = 0 <= row < rows and 0 <= col < cols
        return (int(row) * cols + int(col) if inside else -1,)

    return cell_of


def explore(result: Result[Any], world: World) -> tuple[Explored | None, list[str]]:
    """What a search explored, if that can be had, and the notes to show with it."""
    again = replay(result)
    explored = None if again.visits is None else Explored(again.visits, world)
    notes = [again.note] if again.note else []
    if explored and result.stats.algorithm == "bidirectional":
        notes.append("each cost is from the end at which that half of the search began")
    return explored, notes
