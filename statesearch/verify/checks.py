"""`cross_check`: the list of checks that a space goes through."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from math import inf
from typing import Any

from statesearch.core.costs import CostDomain
from statesearch.core.edges import decimals_explained
from statesearch.core.model import Model
from statesearch.core.objective import Objective
from statesearch.errors import CostError, LimitError, SpaceError, TupleCostMet, brief
from statesearch.limits import Limits
from statesearch.space import S, Space, StateSpace, TimedSpace
from statesearch.support import gc_pauses
from statesearch.verify import agreement, hints, protocol
from statesearch.verify.ball import ball_of
from statesearch.verify.budget import CheckBudget, OverBudget
from statesearch.verify.expansion import Expansion
from statesearch.verify.oracle import Oracle
from statesearch.verify.report import Finding, Report, record
from statesearch.verify.timed import TimeExpansion


def cross_check(
    space: StateSpace[S] | TimedSpace[S] | Space[S],
    limits: Limits | None = None,
    *,
    maximize: bool = False,
    admissible: bool = True,
    algorithm: str = "auto",
) -> Report:
    """Expand a space in full, and check its methods, its hints and the engines against networkx.

    This cannot tell whether `successors` follows the rules of the problem: only examples can.

    space: any object with `starts`, `successors` and `is_goal`.
    limits: for all the checks together. A space past one is "not checked", and never `ok`. If no
        `max_states` is given and the space has more than 200,000, as an endless one has, the states
        within the cost of the answer are checked, and a note says so.
    maximize, admissible, algorithm: as for `solve`. With "acyclic", costs may be negative.

    Raises OptionError for a `max_cost`, and whatever the space's own methods raise.
    """
    budget, objective = CheckBudget(limits), Objective(maximize, admissible, algorithm)
    is_chosen = limits is not None and limits.max_states is not None
    return check_within(space, objective, budget, None if is_chosen else budget.max_states)


def check_within(
    space: Any, objective: Objective, budget: CheckBudget, endless_past: int | None
) -> Report:
    """`cross_check`, which takes a space of more than `endless_past` states to be endless."""
    report = Report()
    try:
        with decimals_explained(getattr(space, "successors", None)), gc_pauses.short_pauses():
            model = budget.model(space)
            domain = objective.costs(model.successors)
            check = partial(_check, space, model, objective, budget, endless_past)
            try:
                check(domain, report)
            except TupleCostMet as met:
                origin, length = met.args
                check(domain.of_tuples(length, origin), report := Report())
    except LimitError as error:
        record(report, [not_checked(error)])
    except SpaceError as error:
        record(report, [Finding("costs" if isinstance(error, CostError) else "states", str(error))])
    return report


def not_checked(error: LimitError) -> Finding:
    return Finding("size", f"{error}; check a smaller input, or raise the limit", "not checked")


def _check(
    space: Any,
    model: Model,
    objective: Objective,
    budget: CheckBudget,
    endless_past: int | None,
    domain: CostDomain,
    report: Report,
) -> None:
    # With negative costs, no part of a space is enough to check its answer.
    may_be_endless = endless_past is not None and not domain.is_signed
    timed, too_large = None, None
    if domain.takes_cost:
        most = endless_past if may_be_endless and endless_past else budget.max_states + 1
        timed = TimeExpansion(space, model, domain, budget, most)
        if model.dominance:
            message = "with the cost so far, it is checked only by the answers of the algorithms"
            record(report, [Finding("dominance", message, "note")])
        model, domain = timed.model, replace(domain, takes_cost=False)
        expansion = Expansion(model, budget, within=timed.paid, domain=domain)
        if timed.is_cut:
            message = "the space may be endless; checked the states up to the cost of the answer"
            record(report, [Finding("size", message, "note")])
    else:
        expansion = Expansion(model, budget, endless_past if may_be_endless else None, None, domain)
    heuristic = model.heuristic if objective.admissible else None
    try:
        expansion.expand(past_goals=domain.is_signed)
    except OverBudget as error:
        too_large = error.with_traceback(None)  # what was reached may still show a fault
    report.checked.add("states")
    for number, error_text in islice(expansion.closed.items(), 1):
        message = (
            f"successors({brief(expansion.states[number])}) raised {error_text};"
            " solve stops at that goal, but distances and other questions go on"
        )
        record(report, [Finding("states", message, "note")])
    _run(report, "costs", protocol.costs_add_up(expansion))
    _run(report, "repeatable", protocol.repeatable(timed.space if timed else space, expansion))
    if too_large and heuristic and not report.failures:
        _run(report, "heuristic", hints.admissible(Oracle(expansion), heuristic))
    # After a failure there may be no one graph for the oracle to search.
    if report.failures or (too_large and not may_be_endless):
        record(report, [not_checked(too_large)] if too_large else [])
        return
    if too_large:
        expansion = _within_the_answer(expansion, too_large, report)

    oracle = Oracle(expansion)
    if timed:
        _run(report, "costs", timed.never_rewarded(oracle))
    if heuristic:
        _run(report, "heuristic", hints.admissible(oracle, heuristic))
    if model.dominance:
        _run(report, "dominance", hints.sound(oracle, model.dominance))
    if model.goals or model.predecessors:
        _run(report, "predecessors", protocol.mirrored(expansion))
    if too_large and report.failures:
        return  # a wrong hint may send the algorithms off for ever
    report.checked.update(["algorithms", "compiles"] if model.starts else ["algorithms"])
    record(report, agreement.agree(space, objective, oracle, timed is not None))


def _within_the_answer(unfinished: Expansion, too_large: OverBudget, report: Report) -> Expansion:
    """Expand the states that cost no more than the answer, or raise OverBudget."""
    ball = ball_of(unfinished)
    expansion = Expansion(unfinished.model, unfinished.budget, None, ball.costs, unfinished.domain)
    expansion.expand(past_goals=False)
    if ball.radius != inf:  # with no goal, it is the whole space
        message = (
            f"{too_large}, and may be endless; checked the {len(ball.costs):,} that lie within"
            f" the cost of the answer, {ball.radius}"
        )
        record(report, [Finding("size", message, "note")])
    return expansion


def _run(report: Report, check: str, findings: Iterator[Finding]) -> None:
    """Run one check as far as its first finding."""
    try:
        record(report, islice(findings, 1))
    except TupleCostMet:
        raise
    except SpaceError as error:
        record(report, [Finding(check, str(error))])
    report.checked.add(check)
