"""`cross_check`: the list of checks that a space goes through."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from math import inf
from typing import Any

import networkx as nx

from statesearch.core.costs import CostDomain
from statesearch.core.edges import explain_decimals
from statesearch.core.model import Model
from statesearch.core.settings import Settings
from statesearch.errors import CostError, LimitError, OptionError, SpaceError, TupleCostMet, brief
from statesearch.limits import Limits
from statesearch.search.algorithm import cost_domain
from statesearch.space import AnySpace, Cost, S, TimedSpace
from statesearch.support import gc_pauses
from statesearch.verify import agreement, hints, protocol
from statesearch.verify.budget import CheckBudget, OverBudget
from statesearch.verify.expansion import Expansion
from statesearch.verify.oracle import ROUNDING, Oracle
from statesearch.verify.reference import same_moves
from statesearch.verify.report import Finding, Report, record
from statesearch.verify.timed import TimeExpansion
from statesearch.verify.walk import Walk

# After so many states the heuristic is tried, since the whole space may take many seconds.
SMALL_PART = 2_000


def cross_check(
    space: AnySpace[S] | TimedSpace[S],
    limits: Limits | None = None,
    *,
    maximize: bool = False,
    admissible: bool = True,
    algorithm: str = "auto",
    reference: nx.Graph[Any] | None = None,
) -> Report:
    """Expand a space in full, and check its methods, its hints and the engines against networkx.

    Only a `reference` tells whether `successors` follows the rules of the problem.

    space: any object with `starts`, `successors` and `is_goal`.
    limits: for all the checks together. A space past one is "not checked", and never `ok`. If no
        `max_states` is given and the space has more than 200,000, as an endless one has, the states
        within the cost of the answer are checked, and a note says so.
    maximize, admissible, algorithm: as for `solve`. With "acyclic", costs may be negative.
    reference: a networkx graph that you built, whose nodes are states. Each reachable state must
        have its edges as moves, at the cost of their `weight`, or 1.

    Raises OptionError for a `max_cost` or a `reference` that is no graph,
    and whatever the space's own methods raise.
    """
    budget = CheckBudget(limits)
    settings = Settings(algorithm, maximize=maximize, admissible=admissible)
    is_chosen = limits is not None and limits.max_states is not None
    if not isinstance(reference, nx.Graph | None):
        raise OptionError(f"reference must be a networkx graph, not {brief(reference)}")
    endless_past = None if is_chosen else budget.max_states
    return check_within(space, settings, budget, endless_past, reference)


def check_within(
    space: Any,
    settings: Settings,
    budget: CheckBudget,
    endless_past: int | None,
    reference: nx.Graph[Any] | None = None,
) -> Report:
    """`cross_check`, which takes a space of more than `endless_past` states to be endless."""
    report = Report()
    try:
        with _decimals_explained(space), gc_pauses.short_pauses():
            model = budget.model(space)
            domain = cost_domain(settings, model.successors)
            checks = _Checks(space, model, settings, budget, endless_past, report, reference)
            try:
                checks.run(domain)
            except TupleCostMet as met:  # begin again, now that the costs are known to be tuples
                origin, length = met.args
                report = checks.report = Report()
                checks.run(domain.of_tuples(length, origin))
    except LimitError as error:
        message = f"{error}; check a smaller input, or raise the limit"
        record(report, [Finding("size", message, "not checked")])
    except SpaceError as error:
        record(report, [Finding("costs" if isinstance(error, CostError) else "states", str(error))])
    return report


@contextmanager
def _decimals_explained(space: object) -> Iterator[None]:
    try:
        yield
    except TypeError as error:
        explain_decimals(error, getattr(space, "successors", None))
        raise


@dataclass
class _Checks:
    """The checks of one space, in order. Each adds to `report`."""

    space: Any
    model: Model
    settings: Settings
    budget: CheckBudget
    endless_past: int | None
    report: Report
    reference: nx.Graph[Any] | None

    def run(self, domain: CostDomain) -> None:
        # With negative costs, no part of a space is enough to check its answer.
        most = None if domain.is_signed else self.endless_past
        if self.reference is not None:
            moves = Expansion(self.model, self.budget, domain=domain)
            self._check("reference", same_moves(moves, self.reference))
            if self.report.failures:
                return  # the other checks would be of another problem
        if domain.takes_cost:
            timed = self._timed(domain, most)
            fixed = replace(domain, takes_cost=False)
            expansion = Expansion(timed.model, self.budget, within=timed.paid, domain=fixed)
        else:
            timed, expansion = None, Expansion(self.model, self.budget, most, domain=domain)
        too_large = self._expand(expansion)
        if not (too_large or expansion.whole):
            return  # a small part has shown an overestimate
        self._check("costs", protocol.costs_add_up(expansion))
        space = timed.space if timed else self.space
        self._check("repeatable", protocol.repeatable(space, expansion))
        if too_large:
            # The part that was reached may be enough to show an overestimate.
            heuristic = expansion.model.heuristic
            if heuristic and self.settings.admissible and not self.report.failures:
                self._check("heuristic", hints.admissible(Oracle(expansion), heuristic))
            if self.report.failures or most is None:
                raise too_large
            expansion = self._within_the_answer(expansion, too_large)
        elif self.report.failures:
            return  # there may be no one graph for the oracle to search
        oracle = Oracle(expansion)
        if timed:
            self._check("costs", timed.worse_is_never_better(oracle))
        self._check_hints(oracle)
        if too_large and self.report.failures:
            return  # a wrong hint may send the algorithms off for ever
        self.report.checked.add("algorithms")
        if self.model.starts:
            self.report.checked.add("compiles")
        record(self.report, agreement.agree(self.space, self.settings, oracle, timed is not None))

    def _timed(self, domain: CostDomain, most: int | None) -> TimeExpansion:
        most = most or self.budget.max_states + 1
        timed = TimeExpansion(self.space, self.model, domain, self.budget, most)
        if self.model.dominance:
            message = "with the cost so far, it is checked only by the answers of the algorithms"
            self._note("dominance", message)
        if timed.is_cut:
            message = "the space may be endless; checked the states up to the cost of the answer"
            self._note("size", message)
        return timed

    def _expand(self, expansion: Expansion) -> OverBudget | None:
        """Returns the error that says that the space is too large, if it is."""
        too_large, is_signed = None, expansion.domain.is_signed
        heuristic = expansion.model.heuristic
        try:
            if heuristic and self.settings.admissible and not is_signed:
                expansion.expand(past_goals=False, pause_at=SMALL_PART)
                if not expansion.whole:
                    self._check("heuristic", hints.early_overestimates(expansion, heuristic))
                    if self.report.failures:
                        return None
            expansion.expand(past_goals=is_signed)
        except OverBudget as error:
            too_large = error.with_traceback(None)
        self.report.checked.add("states")
        for number, raised in islice(expansion.failed_goals.items(), 1):
            message = (
                f"successors({brief(expansion.states[number])}) raised {raised};"
                " solve stops at that goal, but distances and other questions go on"
            )
            self._note("states", message)
        return too_large

    def _within_the_answer(self, unfinished: Expansion, too_large: OverBudget) -> Expansion:
        """Expand the states that cost no more than the answer, or raise OverBudget.

        Every optimal path stays among them, so they are enough to check the answer.
        """
        model, budget = unfinished.model, self.budget
        costs: dict[Any, Cost] = {}
        answer: Cost = inf
        walk = Walk(model.starts)
        for state, cost in walk:
            if cost > (answer * (1 + ROUNDING) if isinstance(answer, float) else answer):
                break
            costs[state] = cost
            budget.admit(len(costs), budget.max_states)
            if is_goal := bool(model.is_goal(state)):
                answer = min(answer, cost)
            for child, step in unfinished.moves_or_none(state, is_goal).items():
                walk.reach(child, cost + step)
            if len(walk.states) > unfinished.max_edges:
                raise unfinished.too_many_edges()
        expansion = Expansion(model, budget, within=costs, domain=unfinished.domain)
        expansion.expand(past_goals=False)
        if answer != inf:  # with no goal, this is the whole space
            part = f"the {len(costs):,} that lie within the cost of the answer, {answer}"
            self._note("size", f"{too_large}, and may be endless; checked {part}")
        return expansion

    def _check_hints(self, oracle: Oracle) -> None:
        model = oracle.expansion.model
        if model.heuristic and self.settings.admissible:
            self._check("heuristic", hints.admissible(oracle, model.heuristic))
        if model.state_key:
            self._check("state_key", hints.keys_agree(oracle))
        if model.dominance:
            self._check("dominance", hints.sound(oracle, model.dominance))
        if model.goals or model.predecessors:
            self._check("predecessors", protocol.mirrored(oracle.expansion))

    def _check(self, name: str, findings: Iterator[Finding]) -> None:
        """Run one check as far as its first finding."""
        try:
            record(self.report, islice(findings, 1))
        except TupleCostMet:
            raise
        except SpaceError as error:
            record(self.report, [Finding(name, str(error))])
        self.report.checked.add(name)

    def _note(self, name: str, message: str) -> None:
        record(self.report, [Finding(name, message, "note")])
