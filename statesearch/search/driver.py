"""Runs an algorithm slice by slice: limits, progress, and the moves between the engines."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from math import inf
from os import PathLike
from time import perf_counter
from typing import TYPE_CHECKING, Any

from statesearch.core.edges import blame, decimals_explained, too_dear
from statesearch.core.model import Model
from statesearch.core.run import CostsDiffer, FellBack, Found, SearchContext, Slices, Visits
from statesearch.engines.algorithms import BUILT_IN, AlgorithmSpec, default_for
from statesearch.errors import OptionError
from statesearch.limits import Limits
from statesearch.result import Progress, Result, Stats, Status
from statesearch.search.engine_choice import Chooser
from statesearch.search.monitor import LimitMonitor
from statesearch.space import Cost

if TYPE_CHECKING:
    from statesearch.plugin.algorithm import Algorithm

SLICE_SECONDS = 0.01
PROGRESS_SECONDS = 0.05
# The first and the largest slice, in expansions.
SLICES = {"interpreted": (4, 1 << 11), "compiled": (1 << 14, 1 << 18)}


class Driver:
    """One search. After a goal it can go on to the next, which the questions build on.

    Where `auto` turns from BFS to Dijkstra, the goals begin again from the cheapest.
    """

    def __init__(
        self,
        space: Any,
        model: Model,
        algorithm: str | PathLike[str] | Algorithm = "auto",
        engine: str = "auto",
        limits: Limits | None = None,
        on_progress: Callable[[Progress], object] | None = None,
        *,
        weight: Cost | None = None,
        width: int | None = None,
        record: bool = False,
    ) -> None:
        """With `record`, `visits` holds every state that is taken from the frontier."""
        limits = Limits() if limits is None else limits
        if not isinstance(limits, Limits):
            raise OptionError(f"limits must be a Limits(...), not {limits!r}")
        self._space, self._model, self._on_progress = space, model, on_progress
        self._auto = algorithm == "auto"
        self._spec = _spec_for(algorithm, model)
        self._chooser = Chooser(engine)
        self._monitor = LimitMonitor(limits)
        self._blank = SearchContext(
            max_states=inf if limits.max_states is None else limits.max_states,
            max_cost=inf if limits.max_cost is None else limits.max_cost,
            max_memory=self._monitor.max_memory,
            record=record,
            **self._spec.settings({"weight": weight, "width": width}),
        )
        if model.heuristic is None:
            self._blank.weight = 1
        self._options = {
            "algorithm": algorithm,
            "ignore": [name for name in ("heuristic", "dominance") if not getattr(model, name)],
            "limits": limits,
            "weight": weight,
            "width": width,
        }
        self._run = self._blank
        self._slices: Slices | None = None
        self._slice = 0
        self._mid_slice = False
        self._goals = self._repeats = 0
        self._bound: Cost = 0
        self._reported = -inf
        self._end: Result[Any] | None = None

    @property
    def visits(self) -> Visits:
        """What has been recorded. Read it after the last result, or after `close`."""
        return self._run.visits

    def advance(self, expansions: float = inf) -> Result[Any] | None:
        """Go on to the next goal or to the end; None if that takes more than `expansions`."""
        if self._end is not None:
            return self._end
        self._monitor.start()
        try:
            with decimals_explained(self._model.successors):
                return self._advance(self._run.expanded + expansions)
        except MemoryError:
            self._run.closest = list
            return self._finish("max_memory")
        except BaseException:
            self.close()
            raise
        finally:
            self._monitor.stop()

    def next_result(self) -> Result[Any]:
        """Go on to the next goal, or to the end."""
        while (result := self.advance()) is None:
            pass
        return result

    def close(self) -> None:
        """Free the tables. A search that is advanced after this begins again."""
        if self._slices is not None:
            self._slices.close()
            self._slices = None

    def _advance(self, target: float) -> Result[Any] | None:
        slices = self._slices or self._restart()
        while True:
            run = self._run
            # A slice outlasts the goals within it, or many goals would starve the limits.
            end = run.pause_at if self._mid_slice else run.expanded + self._slice
            run.pause_at, self._mid_slice = int(min(end, target)), False
            began = perf_counter()
            try:
                found = next(slices)
            except StopIteration:
                return self._finish(run.limit)
            except CostsDiffer as differ:
                self._give_up_bfs(differ)
                slices = self._restart()
                continue
            except FellBack as fault:
                self._chooser.fall_back(str(fault))
                target -= run.expanded
                slices = self._restart()
                continue
            if found is None:
                self._pace(perf_counter() - began)
                if limit := self._monitor.exceeded(run):
                    return self._finish(limit)
                self._report()
                if run.expanded >= target:
                    return None
                if self._chooser.should_compile(run, self._monitor.seconds):
                    slices = self._restart()
                continue
            self._mid_slice = True
            if self._repeats:
                self._repeats -= 1  # both engines find the same goals in the same order
            else:
                self._goals += 1
                return self._result(Status.SOLVED, found)

    def _restart(self) -> Slices:
        """Begin again in the engine that is now the right one; or go on, if that is unchanged."""
        model, run = self._spec.view(self._model), replace(self._blank)
        slices = self._chooser.compiled(self._spec, model, run)
        if slices is None and self._slices is not None and self._slices.gi_frame:  # type: ignore[attr-defined]
            return self._slices
        self.close()
        self._bound = max(self._bound, self._run.lower_bound)
        self._run, self._repeats, self._mid_slice = run, self._goals, False
        self._slices = slices or self._spec.start(model, run)
        self._slice = SLICES[self._chooser.engine][0]
        return self._slices

    def _give_up_bfs(self, differ: CostsDiffer) -> None:
        name, other = self._spec.name, self._spec.if_costs_differ
        if not (self._auto and other):
            cause = f"yielded a cost unlike the others; {name} needs equal costs, so use {other}"
            raise blame(self._model.successors, "successors", differ.args[0], cause) from None
        self._spec = BUILT_IN[other]
        self._goals = 0  # it breaks ties in another way, so none of its goals can be skipped

    def _pace(self, seconds: float) -> None:
        """Size the next slice so that limits and Ctrl-C are felt at once."""
        if seconds > 2 * SLICE_SECONDS:
            self._slice = max(self._slice // 4, 1)
        elif seconds < SLICE_SECONDS:
            self._slice = min(self._slice * 2, SLICES[self._chooser.engine][1])

    def _report(self) -> None:
        run, seconds = self._run, self._monitor.seconds
        if self._on_progress and run.expanded and seconds >= self._reported + PROGRESS_SECONDS:
            self._reported = seconds
            counts = (run.expanded, run.generated, run.stored)
            bound = max(self._bound, run.lower_bound)
            self._on_progress(
                Progress(*counts, seconds, bound, self._monitor.used, self._chooser.engine)
            )

    def _finish(self, limit: str | None) -> Result[Any]:
        self.close()
        self._run.limit = limit
        self._end = self._result(Status.LIMIT if limit else Status.UNSOLVABLE, None)
        return self._end

    def _result(self, status: Status, found: Found | None) -> Result[Any]:
        run, chooser = self._run, self._chooser
        if found and found.cost == inf:
            raise too_dear(self._model.successors, found.trace()[-2])
        chooser.account(run)
        bound = inf if status is Status.UNSOLVABLE else max(self._bound, run.lower_bound)
        if found and (self._spec.exact or bound >= found.cost):
            bound = found.cost
        stats = Stats(
            run.expanded,
            run.generated,
            run.stored,
            self._monitor.seconds,
            chooser.compile_seconds,
            self._spec.name,
            chooser.engine,
            chooser.reason.format(chooser.detail),
        )
        return Result(
            self._space,
            status,
            stats,
            cost=found.cost if found else None,
            lower_bound=bound,
            trace=found.trace if found else run.closest,
            limit=run.limit,
            options=self._options,
            reason=chooser.reason,
        )


def _spec_for(algorithm: object, model: Model) -> AlgorithmSpec:
    if algorithm == "auto":
        return default_for(model)
    if isinstance(algorithm, str) and algorithm in BUILT_IN:
        return BUILT_IN[algorithm]
    from statesearch.plugin.algorithm import find_algorithm  # slow to import, and seldom needed

    return find_algorithm(algorithm)
