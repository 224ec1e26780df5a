"""`cross_check`: the list of checks that a space goes through."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from statesearch.core.edges import decimals_explained
from statesearch.core.model import model_of
from statesearch.errors import CostError, LimitError, SpaceError, brief
from statesearch.limits import Limits
from statesearch.space import S, Space, StateSpace
from statesearch.verify import agreement, hints, protocol
from statesearch.verify.expansion import Expansion
from statesearch.verify.oracle import Oracle
from statesearch.verify.report import Finding, Report, record


def cross_check(space: StateSpace[S] | Space[S], limits: Limits | None = None) -> Report:
    """Expand a space in full, and check its methods, its hints and the engines against networkx.

    This cannot tell whether `successors` follows the rules of the problem: only examples can.

    limits: a space past these, by default 200,000 states, is "not checked" and never `ok`.
    """
    report = Report()
    try:
        with decimals_explained(getattr(space, "successors", None)):
            _check(space, limits, report)
    except LimitError as error:
        record(report, [_too_large(error)])
    except SpaceError as error:
        record(report, [Finding("costs" if isinstance(error, CostError) else "states", str(error))])
    return report


def _check(space: Any, limits: Limits | None, report: Report) -> None:
    model = model_of(space)
    expansion = Expansion(model, limits)
    try:
        expansion.expand(past_goals=False)
    except LimitError as error:
        record(report, [_too_large(error)])  # what was reached may still show a fault
    report.checked.add("states")
    for number, error_text in islice(expansion.closed.items(), 1):
        message = (
            f"successors({brief(expansion.states[number])}) raised {error_text};"
            " solve stops at that goal, but distances and other questions go on"
        )
        record(report, [Finding("states", message, "note")])
    _run(report, "costs", protocol.costs_add_up(expansion))
    _run(report, "repeatable", protocol.repeatable(space, expansion))
    if report.failures or not (expansion.whole or model.heuristic):
        return  # there is no one graph for the oracle to search

    oracle = Oracle(expansion)
    if model.heuristic:
        _run(report, "heuristic", hints.admissible(oracle, model.heuristic))
    if not expansion.whole:
        return
    if model.dominance:
        _run(report, "dominance", hints.sound(oracle, model.dominance))
    if model.goals or model.predecessors:
        _run(report, "predecessors", protocol.mirrored(expansion))
    report.checked.update(["algorithms", "compiles"] if model.starts else ["algorithms"])
    record(report, agreement.agree(space, oracle))


def _run(report: Report, check: str, findings: Iterator[Finding]) -> None:
    """Run one check as far as its first finding."""
    try:
        record(report, islice(findings, 1))
    except SpaceError as error:
        record(report, [Finding(check, str(error))])
    report.checked.add(check)


def _too_large(error: LimitError) -> Finding:
    return Finding("size", f"{error}; check a smaller input, or raise the limit", "not checked")
