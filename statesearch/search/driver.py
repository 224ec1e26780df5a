"""Runs an algorithm slice by slice, keeps the limits, reports progress and builds the result."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf
from os import PathLike
from typing import TYPE_CHECKING, Any

from statesearch.core.context import (
    AuditFailed,
    CostsDiffer,
    FellBack,
    Found,
    LimitReached,
    Outgrown,
    SearchContext,
)
from statesearch.core.costs import CostDomain
from statesearch.core.edges import blame, decimals_explained, path_cost, total_overflows
from statesearch.core.model import HINTS, Model, callers_level, methods_of
from statesearch.core.objective import Form, Objective
from statesearch.core.visits import Visits
from statesearch.engines.algorithms import BUILT_IN, AlgorithmSpec, default_for
from statesearch.errors import OptionError, SpaceError, TupleCostMet
from statesearch.limits import Limits
from statesearch.result import Engine, Progress, Reason, Result, Stats, Status
from statesearch.search.attempt import Attempt
from statesearch.search.cores import ONE_CORE, Cores, why_fewer
from statesearch.search.monitor import LimitMonitor
from statesearch.search.scope import OnProgress
from statesearch.search.switching import EngineSwitch, Overtaken
from statesearch.space import Cost

if TYPE_CHECKING:
    from statesearch.plugin.algorithm import Algorithm

PROGRESS_SECONDS = 0.05
AUDIT_WARNING = (
    "{}. The interpreter will answer instead. If a functools.cache is stale, clear it;"
    " otherwise this is a fault in statesearch's compiler"
)


class Driver:
    """One search. After a goal it can go on to the next, which the questions build on.

    Where it changes its engine or its algorithm, the goals begin again from the cheapest.
    """

    def __init__(
        self,
        space: Any,
        model: Model | None = None,
        algorithm: str | PathLike[str] | Algorithm = "auto",
        engine: Engine = "auto",
        limits: Limits | None = None,
        on_progress: OnProgress = None,
        *,
        ignore: Iterable[str] = (),
        record: bool = False,
        data_may_change: bool = False,
        maximize: bool = False,
        admissible: bool = True,
        on_solution: Callable[[Result[Any]], object] | None = None,
        numbers_only: str | None = None,
        cores: Cores = ONE_CORE,
        monitor: LimitMonitor | None = None,
        **options: Any,
    ) -> None:
        """Without a `model`, one is made of `space`, and its starts are read under the limits.

        record: keep in `visits` every state that is taken from the frontier.
        data_may_change: the caller runs code of its own between two calls of `advance`.
        on_solution: called with each better path of an anytime search.
        numbers_only: the name of the question that asks, if it cannot take tuple costs.
        cores: with more than one, it cannot go on after a goal.
        monitor: that of the question which asks. It keeps the time and the memory for both.
        options: those of the algorithm, such as `weight`.
        """
        self._space, self._on_progress = space, on_progress
        self._monitor = monitor or LimitMonitor(limits)
        self._limits = limits = limits or self._monitor.limits
        self._held = self._monitor.used  # by the question, before this search
        self._began = self._monitor.seconds
        self._model = model or methods_of(space, ignore)
        self._auto = algorithm == "auto"
        self._on_solution, self._numbers_only = on_solution, numbers_only
        objective = Objective(maximize, admissible, algorithm)
        costs = objective.costs(self._model.successors)
        self.spec = _spec_for(objective, costs, self._model, options.get("weight"))
        if maximize and limits.max_cost is not None:
            raise OptionError("max_cost limits a cost that is minimised, not a gain; leave it out")
        self._blank = blank = SearchContext(
            admissible=admissible or not self.spec.view(self._model).heuristic,
            wants_early_paths=self.spec.is_anytime,
            lower_bound=costs.lowest,
            max_states=sys.maxsize if limits.max_states is None else limits.max_states,
            max_memory=lambda: self._monitor.max_memory() - self._held,
            memory_is_limited=limits.max_memory is not None,
            time_is_limited=limits.max_seconds is not None,
            check_time=self._monitor.check_time,
            record=record,
            **cores._asdict(),
            **self.spec.settings(options),
        )
        self._use_costs(costs)
        if isinstance(limits.max_cost, tuple):
            self._use_tuples(f"max_cost is {limits.max_cost}", len(limits.max_cost))
        if self._model.heuristic is None:
            blank.weight = 1
        self._new_switch = partial(EngineSwitch, engine, data_may_change=data_may_change)
        self._switch = self._new_switch(blank)
        unused = [name for name in HINTS if not getattr(self._model, name)]
        self._options = {"algorithm": algorithm, "ignore": unused, "limits": limits, **options}
        self._options |= {"maximize": maximize, "admissible": admissible}
        self._best: Found | None = None  # of all attempts, where the search goes on past a goal
        self._last_noted: Found | None = None
        self._target = inf  # the count of expansions at which `advance` returns
        self._reported = -inf
        self._end: Result[Any] | None = None
        if model is None:
            self._read_starts()

    @property
    def visits(self) -> Visits:
        """What has been recorded. Read it after the last result, or after `close`."""
        return self._switch.context.visits

    @property
    def trusted(self) -> Model:
        """The model, with only the hints on which the bounds of this search rest."""
        model = self.spec.view(self._model)
        return model if self._blank.admissible else replace(model, heuristic=None)

    def advance(self, expansions: float = inf) -> Result[Any] | None:
        """Go on to the next goal or to the end; None if that takes more than `expansions`."""
        if self._end is not None:
            return self._end
        self._target = self._switch.context.expanded + expansions
        self._monitor.start()
        try:
            with decimals_explained(self._model.successors):
                try:
                    return self._advance()
                except TupleCostMet as met:
                    self.close()
                    self._use_tuples(*met.args)
                    self._switch = self._new_switch(self._blank)
                return self._advance()
        except MemoryError:
            self._switch.context.closest = list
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
        self._switch.close()

    def _use_costs(self, costs: CostDomain) -> None:
        self._blank.costs = costs
        self._blank.max_cost = costs.highest(self._limits.max_cost)

    def _use_tuples(self, origin: str, length: int) -> None:
        if self._numbers_only:
            raise Form.TUPLES.refusal(self._numbers_only, "solve or distances") from None
        self.spec.require(Form.TUPLES)
        self._use_costs(self._blank.costs.of_tuples(length, origin))

    def _read_starts(self) -> None:
        self._monitor.start()
        try:
            self._model = self._monitor.read_starts(self._model, self._space)
        except LimitReached as reached:
            self._switch.context.stored = reached.stored
            self._finish(reached.limit)
        finally:
            self._monitor.stop()

    def _advance(self) -> Result[Any] | None:
        switch = self._switch
        switch.check_data(only_if_cheap=True)
        while True:
            attempt = switch.attempt or switch.interpret(self.spec, self.spec.view(self._model))
            result = None
            if switch.is_due(attempt, self._monitor.seconds - self._began):
                result = switch.compile(self.spec, self.spec.view(self._model), self._take_turn)
                self._monitor.skip_growth()
            if result is None and switch.attempt:
                result = self._step(switch.attempt)
            if result is not None:
                return result
            if switch.attempt and switch.context.expanded >= self._target:
                switch.leave()
                return None

    def _step(self, attempt: Attempt) -> Result[Any] | None:
        """Run one slice. It may end the attempt, or put another in its place."""
        context, switch = attempt.context, self._switch
        try:
            found = attempt.step(self._target)
        except StopIteration:
            return self._finish(context.limit)
        except LimitReached as reached:
            return self._finish(reached.limit)
        except CostsDiffer as differ:
            self._change_algorithm(differ.args[0])
            return None
        except Outgrown:
            self._target -= context.expanded
            switch.recompile(attempt)
            return None
        except FellBack as fault:
            switch.give_up(attempt, Reason.FELL_BACK, str(fault))
            if isinstance(fault, AuditFailed):
                warnings.warn(AUDIT_WARNING.format(fault), stacklevel=callers_level())
            # The interpreter has only the rest of this call's expansions to catch up in.
            resumed_at = switch.attempt.context.expanded if switch.attempt else 0
            self._target -= max(context.expanded - resumed_at, 0)
            return None
        if found:
            switch.check_data()
            if found is not context.best:
                return self._result(Status.SOLVED, found)
            self._note_best()
        if context.memory is None:
            grown = self._monitor.measure(max(context.stored, context.expanded), context.latest)
            used = max(grown, self._held)
        else:
            used = self._held + context.memory
        if limit := self._monitor.exceeded(used, context.imminent_bytes):
            return self._finish(limit)
        self._report()
        switch.review(attempt)
        return None

    def _note_best(self) -> None:
        """A new attempt finds the earlier paths again, and those are no news."""
        found = self._switch.context.best
        if found is None or found is self._last_noted:
            return
        self._last_noted = found
        if self.spec.is_anytime:
            # A narrow pass may have cut the cheaper of two parallel edges, which `steps` shows.
            with suppress(SpaceError):  # the data of a `Search` may have changed
                path = found.trace()
                found = Found(path_cost(self._model.successors, path, self._blank.costs), path.copy)
        if self._best is None or found.cost < self._best.cost:
            self._best = found
            if self._on_solution and self.spec.is_anytime:
                self._on_solution(self._result(Status.SOLVED, found))

    def _take_turn(self) -> None:
        """Called often while code is prepared: let the interpreter go on, and keep the time."""
        switch, attempt = self._switch, self._switch.attempt
        while attempt and switch.chooser.is_overspent and attempt.context.expanded < self._target:
            self._monitor.skip_growth()
            if (result := self._step(attempt)) or switch.attempt is not attempt:
                raise Overtaken(result)
        if self._monitor.out_of_time:
            raise Overtaken(self._finish("max_seconds"))

    def _change_algorithm(self, state: object) -> None:
        name, other = self.spec.name, self.spec.if_costs_differ
        if not (self._auto and other):
            cause = f"yielded a cost unlike the others; {name} needs equal costs, so use {other}"
            raise blame(self._model.successors, "successors", state, cause) from None
        self._switch.check_data()
        self.spec = BUILT_IN[other]
        self.close()

    @property
    def lower_bound(self) -> Cost:
        """What the attempts have proved so far, if the hints are right."""
        return max(self._switch.earlier_bound, self._switch.context.lower_bound)

    def _bounds(self, least: Cost, found: Found | None) -> tuple[Cost, Cost]:
        """The lower and the upper bound as the user sees them, given `least` for the cost."""
        costs = self._blank.costs
        if found and least >= found.cost:
            return (costs.outward(found.cost),) * 2
        least, most = costs.bound(least), costs.bound(found.cost if found else inf)
        return (most, least) if costs.is_gain else (least, most)

    def _report(self) -> None:
        context, seconds = self._switch.context, self._monitor.seconds
        if self._on_progress and context.expanded and seconds >= self._reported + PROGRESS_SECONDS:
            self._reported = seconds
            counts = (context.expanded, context.generated, context.stored)
            used, engine = self._monitor.used, self._switch.engine
            lower, upper = self._bounds(self.lower_bound, self._best)
            self._on_progress(Progress(*counts, seconds, lower, used, engine, upper))

    def _finish(self, limit: str | None) -> Result[Any]:
        self._switch.check_data()
        self._switch.context.limit = limit
        self.close()
        self._note_best()
        if self._best and (not limit or self.spec.is_anytime):
            self._end = self._result(Status.SOLVED, self._best)
        else:
            self._end = self._result(Status.LIMIT if limit else Status.UNSOLVABLE, None)
        return self._end

    def _result(self, status: Status, found: Found | None) -> Result[Any]:
        context, chooser = self._switch.context, self._switch.chooser
        if found and found.cost in (inf, -inf):
            raise total_overflows(self._model.successors, found.trace()[-2])
        costs, is_proved = self._blank.costs, self.spec.exact and found is not self._best
        lower, upper = self._bounds(
            inf if is_proved and found else self.lower_bound, found or self._best
        )
        if status is Status.UNSOLVABLE:
            lower = upper = costs.outward(inf)
        stats = Stats(
            context.expanded,
            context.generated,
            context.stored,
            self._monitor.seconds,
            self._switch.compile_seconds,
            self.spec.name,
            self._switch.engine,
            chooser.reason.value.format(chooser.detail)
            + why_fewer(self.spec, context, self._switch.engine),
            context.cores,
        )
        return Result(
            self._space,
            status,
            stats,
            cost=costs.outward(found.cost) if found else None,
            lower_bound=lower,
            upper_bound=upper,
            costs=costs,
            trace=found.trace if found else context.closest,
            limit=context.limit,
            options=self._options,
        )


def _spec_for(objective: Objective, costs: CostDomain, model: Model, weight: Any) -> AlgorithmSpec:
    """The algorithm to run. Raises an error if it cannot take the form of this problem."""
    if objective.algorithm == "auto":
        spec = default_for(model, objective.maximize, weight)
    else:
        spec = _named(objective.algorithm)
    if objective.maximize:
        spec.require(Form.GAINS)
    if costs.takes_cost:
        spec.require(Form.COST_SO_FAR)
    return spec if objective.admissible or not spec.view(model).heuristic else spec.for_guesses()


def _named(algorithm: object) -> AlgorithmSpec:
    if isinstance(algorithm, str) and algorithm in BUILT_IN:
        return BUILT_IN[algorithm]
    from statesearch.plugin.algorithm import find_algorithm  # slow to import, and seldom needed

    return find_algorithm(algorithm)
