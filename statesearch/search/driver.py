"""Runs an algorithm slice by slice, keeps the limits, reports progress and builds the result."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import Any

from statesearch.core.budget import Budget, LimitReached
from statesearch.core.context import CostsDiffer, Found, SearchContext, Terms
from statesearch.core.edges import blame, explain_decimals, path_cost, total_overflows
from statesearch.core.forms import Form
from statesearch.core.habits import read_starts
from statesearch.core.model import Model, methods_of
from statesearch.core.settings import Settings
from statesearch.core.visits import Visits
from statesearch.engines.algorithms import BUILT_IN
from statesearch.errors import SpaceError, TupleCostMet
from statesearch.result import Progress, Result, Stats, Status
from statesearch.search.algorithm import cost_domain, spec_for, why_fewer_cores
from statesearch.search.auto.switching import EngineSwitch
from statesearch.search.scope import OnProgress
from statesearch.space import Cost, never

PROGRESS_SECONDS = 0.05


class Driver:
    """One search. After a goal it can go on to the next, which the questions build on.

    Where it changes its engine or its algorithm, the goals begin again from the cheapest. A caller
    may set these before the first call of `advance`:

    on_progress: called with a `Progress` now and then.
    on_solution: called with each better path of an anytime search.
    numbers_only: the name of the question that asks, if it cannot take tuple costs.
    data_may_change: whether the caller runs code of its own between two calls of `advance`.
    """

    on_progress: OnProgress = None
    on_solution: Callable[[Result[Any]], object] | None = None
    numbers_only: str | None = None
    data_may_change = False

    def __init__(
        self,
        space: Any,
        settings: Settings,
        budget: Budget | None = None,
        record: bool = False,
        skips_goal: Callable[[Any], bool] = never,
    ) -> None:
        """`space` may be a `Model`. If not, its starts are read now, under the limits.

        budget: that of the question which asks. It keeps the time and the memory for both.
        record: keep in `visits` every state that is taken from the frontier.
        skips_goal: see `Terms`.
        """
        self._space, self._settings = space, settings
        self._budget = budget = budget or Budget(settings.limits)
        self._model = space if isinstance(space, Model) else methods_of(space, settings.ignore)
        self.spec = spec = spec_for(settings, self._model.heuristic is not None)
        costs = cost_domain(settings, self._model.successors)
        if costs.takes_cost:
            spec.require(Form.COST_SO_FAR)
        chosen = spec.settings_for(settings, self._model)
        self._terms = Terms(chosen, costs, budget, record, spec.is_anytime, budget.used, skips_goal)
        if isinstance(max_cost := settings.limits.max_cost, tuple):
            self._use_tuples(f"max_cost is {max_cost}", len(max_cost))
        self._switch = EngineSwitch(self._terms)
        self._best: Found | None = None  # of all attempts, where the search goes on past a goal
        self._last_noted: Found | None = None
        self._reported = -inf
        self._end: Result[Any] | None = None
        if not isinstance(space, Model):
            self._read_starts()
        if self._model.has_unequal_costs and settings.algorithm == "auto" and spec.if_costs_differ:
            self.spec = BUILT_IN[spec.if_costs_differ]

    @property
    def context(self) -> SearchContext:
        """That of the latest attempt, also after it has ended."""
        return self._switch.context

    @property
    def visits(self) -> Visits:
        """What has been recorded. Read it after the last result, or after `close`."""
        return self.context.visits

    @property
    def lower_bound(self) -> Cost:
        """What the attempts have proved so far, if the hints are right."""
        return max(self._switch.earlier_bound, self.context.lower_bound)

    @property
    def trusted(self) -> Model:
        """The model, with only the hints on which the bounds of this search rest."""
        model = self.spec.view(self._model)
        return model if self._settings.admissible else replace(model, heuristic=None)

    def advance(self, expansions: float = inf) -> Result[Any] | None:
        """Go on to the next goal or to the end; None if that takes more than `expansions`."""
        if self._end is not None:
            return self._end
        self._budget.start()
        try:
            self._switch.enter(expansions, self.data_may_change)
            return self._advance()
        except LimitReached as reached:
            return self._finish(reached.limit)
        except MemoryError:
            self.context.closest = list
            return self._finish("max_memory")
        except BaseException:
            self.close()
            raise
        finally:
            self._budget.stop()

    def next_result(self) -> Result[Any]:
        """Go on to the next goal, or to the end."""
        result = self.advance()
        assert result is not None
        return result

    def amend(self, **terms: Any) -> None:
        """Change `max_cost`, `max_expanded` or `skips_goal`, while the search waits at a goal."""
        self._terms = self._terms._replace(**terms)
        self._switch.amend(self._terms)

    def run_up_to(self, max_cost: Cost) -> Result[Any]:
        """After a goal, go on past all others, as far as this cost."""
        settings = self._terms.settings.limited(max_cost=max_cost)
        self.amend(settings=settings, skips_goal=lambda goal: True)
        while (result := self.next_result()).solved:
            pass
        return result

    def close(self) -> None:
        """Free the tables. A search that is advanced after this begins again."""
        self._switch.close()

    def _read_starts(self) -> None:
        self._budget.start()
        try:
            self._model = read_starts(self._model, self._space, self._budget)
        except LimitReached as reached:
            self.context.stored = self._budget.states
            self._finish(reached.limit)
        finally:
            self._budget.stop()

    def _advance(self) -> Result[Any] | None:
        while True:
            try:
                found = self._switch.step(self.spec, self._model)
            except StopIteration:
                return self._finish(None)
            except CostsDiffer as differ:
                self._change_algorithm(differ.args[0])
            except TupleCostMet as met:
                self._use_tuples(*met.args)
                self._switch.begin_again(self._terms)
            except TypeError as error:
                explain_decimals(error, self._model.successors)
                raise
            else:
                if found and found is not self.context.best:
                    return self._result(Status.SOLVED, found)
                self._note_best()
                self._report()
                if self._switch.has_had_its_turn():
                    return None

    def _use_tuples(self, origin: str, length: int) -> None:
        if self.numbers_only:
            raise Form.TUPLES.refusal(self.numbers_only, "solve or distances") from None
        self.spec.require(Form.TUPLES)
        self._terms = self._terms._replace(costs=self._terms.costs.of_tuples(length, origin))

    def _change_algorithm(self, state: object) -> None:
        name, other = self.spec.name, self.spec.if_costs_differ
        if not (self._settings.algorithm == "auto" and other):
            cause = f"yielded a cost unlike the others; {name} needs equal costs, so use {other}"
            raise blame(self._model.successors, "successors", state, cause) from None
        self._switch.check_data()
        self.spec = BUILT_IN[other]
        self.close()

    def _note_best(self) -> None:
        """A new attempt finds the earlier paths again, and those are no news."""
        found = self.context.best
        if found is None or found is self._last_noted:
            return
        self._last_noted = found
        if self.spec.is_anytime:
            # A narrow pass may have cut the cheaper of two parallel edges, which `steps` shows.
            with suppress(SpaceError):  # the data of a `Search` may have changed
                path = found.trace()
                found = Found(path_cost(self._model.successors, path, self._terms.costs), path.copy)
        if self._best is None or found.cost < self._best.cost:
            self._best = found
            if self.on_solution and self.spec.is_anytime:
                self.on_solution(self._result(Status.SOLVED, found))

    def _bounds(self, least: Cost, found: Found | None) -> tuple[Cost, Cost]:
        """The lower and the upper bound as the user sees them, given `least` for the cost."""
        costs = self._terms.costs
        if found and least >= found.cost:
            return (costs.outward(found.cost),) * 2
        least, most = costs.bound(least), costs.bound(found.cost if found else inf)
        return (most, least) if costs.is_gain else (least, most)

    def _report(self) -> None:
        if not (self.on_progress and self.context.expanded):
            return
        context, seconds = self.context, self._budget.seconds
        if seconds >= self._reported + PROGRESS_SECONDS:
            self._reported = seconds
            counts = (context.expanded, context.generated, context.stored)
            used, engine = self._budget.used, self._switch.engine
            lower, upper = self._bounds(self.lower_bound, self._best)
            self.on_progress(Progress(*counts, seconds, lower, used, engine, upper))

    def _finish(self, limit: str | None) -> Result[Any]:
        self._switch.check_data()
        self.close()
        self._note_best()
        if self._best and (not limit or self.spec.is_anytime):
            self._end = self._result(Status.SOLVED, self._best, limit)
        else:
            self._end = self._result(Status.LIMIT if limit else Status.UNSOLVABLE, None, limit)
        return self._end

    def _result(self, status: Status, found: Found | None, limit: str | None = None) -> Result[Any]:
        context, switch, costs = self.context, self._switch, self._terms.costs
        if found and found.cost in (inf, -inf):
            raise total_overflows(self._model.successors, found.trace()[-2])
        is_proved = found and self.spec.exact and found is not self._best
        lower, upper = self._bounds(inf if is_proved else self.lower_bound, found or self._best)
        if status is Status.UNSOLVABLE:
            lower = upper = costs.outward(inf)
        stats = Stats(
            context.expanded,
            context.generated,
            context.stored,
            self._budget.seconds,
            switch.compile_seconds,
            self.spec.name,
            switch.engine,
            str(switch.reason) + why_fewer_cores(self.spec, context, switch.engine),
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
            limit=limit,
            options=self._settings,
        )
