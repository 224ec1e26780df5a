"""Runs the algorithms, in each engine, against the oracle."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from math import inf
from typing import Any

from statesearch.engines.algorithms import BUILT_IN, default_for
from statesearch.errors import CompileRefused, SpaceError, brief
from statesearch.result import Engine, Result, Status
from statesearch.search.solve import Search
from statesearch.verify.oracle import Oracle
from statesearch.verify.report import Finding

# Expansions are counted, not seconds, so that a check gives the same report every time.
SPARE_EXPANSIONS = 500
EXPANSIONS_PER_STATE = 1000
EXPANSIONS_PER_UNSTORED_STATE = 4  # for an algorithm that can take exponential time


def agree(space: Any, oracle: Oracle) -> Iterator[Finding]:
    """Every exact algorithm that applies must give the oracle's cost, by a legal path."""
    wrong: dict[str, list[str]] = {}
    for algorithm, engine, stores_states in _runs(oracle):
        rate = EXPANSIONS_PER_STATE if stores_states else EXPANSIONS_PER_UNSTORED_STATE
        budget = SPARE_EXPANSIONS + rate * len(oracle.expansion.states)
        try:
            result = Search(space, algorithm, engine, oracle.expansion.budget.left()).advance(
                budget
            )
        except CompileRefused as refusal:
            yield Finding("compiles", f"no: {refusal.args[0]}", "note")
            continue
        except SpaceError as error:
            yield Finding("algorithms", f"{algorithm}, {engine}: {error}")
            continue
        if result is not None and result.limit in ("max_seconds", "max_memory"):
            raise oracle.expansion.budget.reached(result.limit)
        if result is None and not stores_states:
            message = f"{algorithm} can take exponential time, and was left out where it did"
            yield Finding("algorithms", message, "note")
        elif result is None or result.status is Status.LIMIT:
            yield Finding("algorithms", f"{algorithm}, {engine}, did not finish", "not checked")
        else:
            if result.stats.engine != engine:
                yield Finding("compiles", f"in part: {result.stats.engine_reason}", "note")
            if fault := _fault(result, oracle):
                wrong.setdefault(fault, []).append(f"{algorithm} ({engine})")
    for fault, runs in wrong.items():
        yield Finding("algorithms", f"{fault}: {', '.join(runs)}")


def _runs(oracle: Oracle) -> Iterator[tuple[str, Engine, bool]]:
    """Each algorithm and engine to try, and whether that algorithm stores its states."""
    model = oracle.expansion.model
    for spec in BUILT_IN.values():
        if spec.exact and spec.applies(model, equal_costs=len(oracle.expansion.costs) <= 1):
            yield spec.name, "interpreted", spec.stores_states
            if spec.kernel and model.starts:
                yield spec.name, "compiled", spec.stores_states
    # Compiled, `auto` runs only loops that have been tried already.
    yield "auto", "interpreted", default_for(model).stores_states


def _fault(result: Result[Any], oracle: Oracle) -> str | None:
    truth, expansion = oracle.cost, oracle.expansion
    claim = result.cost if result.solved else inf
    if oracle.exceeds(claim, truth) or oracle.exceeds(truth, claim):
        return f"networkx finds {_outcome(truth)}, but these find {_outcome(claim)}"
    if not result.solved:
        return None
    path = result.path
    if not path or path[0] not in expansion.model.starts:
        return "the path does not begin at a start"
    total = 0
    for state, following in pairwise(path):
        edge = expansion.edges[expansion.numbers[state]].get(expansion.numbers.get(following))
        if edge is None:
            return f"the path goes from {brief(state)} to {brief(following)}, which is no move"
        total += edge[0]
    if expansion.numbers[path[-1]] not in expansion.goals:
        return f"the path ends at {brief(path[-1])}, which is no goal"
    if oracle.exceeds(total, truth):
        return f"the moves of the path cost {total}, not {truth}"
    return None


def _outcome(cost: object) -> str:
    return "no path" if cost == inf else f"the cost {cost}"
