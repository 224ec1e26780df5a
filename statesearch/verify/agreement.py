"""Runs the algorithms, in each engine, against the oracle."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import inf
from typing import Any

from statesearch.core.costs import TupleCosts
from statesearch.core.forms import Form
from statesearch.core.settings import Engine, Settings
from statesearch.engines.algorithms import BUILT_IN, AlgorithmSpec
from statesearch.errors import CompileRefused, SpaceError, brief
from statesearch.result import Result, Status
from statesearch.search.solve import FirstResult
from statesearch.space import Cost
from statesearch.verify.oracle import Oracle
from statesearch.verify.report import Finding
from statesearch.verify.timed import TimedState

# Expansions are counted, not seconds, so that a check gives the same report every time.
SPARE_EXPANSIONS = 500
EXPANSIONS_PER_STATE = 1000
EXPANSIONS_PER_UNSTORED_STATE = 4  # for an algorithm that can take exponential time


def agree(space: Any, settings: Settings, oracle: Oracle, is_timed: bool) -> Iterator[Finding]:
    """Every exact algorithm that applies must give the oracle's cost, by a legal path."""
    wrong: dict[str, list[str]] = {}
    for algorithm, engine, stores_states in _runs(oracle, settings, is_timed):
        rate = EXPANSIONS_PER_STATE if stores_states else EXPANSIONS_PER_UNSTORED_STATE
        budget = SPARE_EXPANSIONS + rate * len(oracle.expansion.states)
        limits = oracle.expansion.budget.for_search()
        try:
            how = replace(settings, algorithm=algorithm, engine=engine, limits=limits)
            search = FirstResult(space, how, doubts=False)
            result = search.advance(budget)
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
            if result.stats.engine != engine or "called in Python" in result.stats.engine_reason:
                yield Finding("compiles", f"in part: {result.stats.engine_reason}", "note")
            if fault := _fault(result, oracle, is_timed):
                wrong.setdefault(fault, []).append(f"{algorithm} ({engine})")
    for fault, runs in wrong.items():
        yield Finding("algorithms", f"{fault}: {', '.join(runs)}")


def _runs(oracle: Oracle, settings: Settings, is_timed: bool) -> Iterator[tuple[str, Engine, bool]]:
    """Each algorithm and engine to try, and whether that algorithm stores its states."""
    model, domain = oracle.expansion.model, oracle.expansion.domain
    is_guess = not settings.admissible and model.heuristic is not None
    has = {Form.TUPLES: isinstance(domain, TupleCosts), Form.COST_SO_FAR: is_timed}
    has[Form.GUESS] = is_guess
    # A timed space may have other costs at totals that the check has not tried.
    equal_costs = len(oracle.expansion.costs) <= 1 and not is_timed
    for spec in BUILT_IN.values():
        if not _suits(spec, settings, domain.is_signed):
            continue
        takes_all = all(form in spec.forms for form in has if has[form])
        if spec.exact and takes_all and spec.applies(model, equal_costs):
            yield spec.name, "interpreted", spec.stores_states
            if spec.kernel and model.starts:
                yield spec.name, "compiled", spec.stores_states
    # `auto` runs a loop that was tried above, unless it begins with BFS and meets a second cost.
    if not (domain.is_signed or model.heuristic or equal_costs):
        yield "auto", "interpreted", True


def _suits(spec: AlgorithmSpec, settings: Settings, is_signed: bool) -> bool:
    """Algorithms that take gains need a space without cycles, as only signed costs promise."""
    if spec.is_anytime:  # it may make very many passes, so when minimising only if it was chosen
        return settings.maximize or spec.name == settings.algorithm
    return (Form.GAINS in spec.forms) == is_signed


def _fault(result: Result[Any], oracle: Oracle, is_timed: bool) -> str | None:
    truth, expansion = oracle.cost, oracle.expansion
    inward = expansion.domain.inward
    claim = inward(result.cost) if result.solved else inf
    # With an inadmissible heuristic the path may not be optimal, but the bound must still hold.
    proved = result.upper_bound if expansion.domain.is_gain else result.lower_bound
    least = claim if result.optimal or not result.solved else inward(proved)
    if oracle.exceeds(least, truth) or oracle.exceeds(truth, claim):
        found = _outcome(oracle, claim)
        return f"networkx finds {_outcome(oracle, truth)}, but these find {found}"
    return (
        _replay(list(map(result._model().held, result.path)), claim, oracle, is_timed)
        if result.solved
        else None
    )


def _replay(path: list[Any], claim: Cost, oracle: Oracle, is_timed: bool) -> str | None:
    """What is wrong with a path, if anything, when it is walked by the cheapest moves."""
    expansion, model = oracle.expansion, oracle.expansion.model
    node = path[0] if path else None
    if is_timed:
        node = TimedState(node, 0)
    if not path or node not in model.starts:
        return "the path does not begin at a start"
    total: Cost = 0
    for state, following in pairwise(path):
        moves = expansion.cheapest(model.successors, node)
        heads = [head for head in moves if (head.state if is_timed else head) == following]
        if not heads:
            return f"the path goes from {brief(state)} to {brief(following)}, which is no move"
        node = min(heads, key=moves.__getitem__)
        total += moves[node]
    if not model.is_goal(node):
        return f"the path ends at {brief(path[-1])}, which is no goal"
    if oracle.exceeds(total, claim):
        shown = expansion.domain.outward
        return f"the moves of the path cost {shown(total)}, not {shown(claim)}"
    return None


def _outcome(oracle: Oracle, cost: Cost) -> str:
    domain = oracle.expansion.domain
    measure = "gain" if domain.is_gain else "cost"
    return "no path" if cost == inf else f"the {measure} {domain.outward(cost)}"
