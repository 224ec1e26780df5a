"""Looks for proof that a hint is wrong, before an answer that rests on it is given out.

There are two kinds of proof. The heuristic is above the rest of a real path. Or the same search
without hints finds a better answer, which is tried for a moment on the first searches of new code.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import accumulate, chain
from math import inf
from time import perf_counter, thread_time
from typing import Any

from statesearch.core.costs import CostDomain
from statesearch.core.dominance import covers
from statesearch.core.edges import blame, checked_edges, checked_estimate, steps_along
from statesearch.core.model import Model
from statesearch.core.rounding import exceeds
from statesearch.core.settings import Settings
from statesearch.core.visits import Visits
from statesearch.errors import SpaceError, brief
from statesearch.limits import Limits
from statesearch.result import Result, Stats, Status
from statesearch.search.driver import Driver
from statesearch.space import Cost

# So many searches with the same code are tried without hints, and after them one a second.
FIRST_SEARCHES = 8
TRIAL_SECONDS = 0.01
# A search that expanded more states than this is no sample, and gives only a share of its time.
SAMPLE_STATES, SHARE = 5000, 0.01
# A heuristic may be computed in single precision, so it is allowed to be off by this share.
HEURISTIC_ROUNDING = 1e-6

_trials_due: dict[object, float] = {}  # by code: when its trials so far will have been earned


def doubt_hints(driver: Driver, result: Result[Any], model: Model, seconds: float) -> None:
    """Raise SpaceError if a wrong hint shows. A result that claims no optimum drops its bound.

    model: has the states of `result`, and only the hints on which its bounds rest.
    seconds: for a search without them.
    """
    costs, stats = result._costs, result.stats
    error = None
    if model.heuristic and result.solved:
        cost = costs.inward(result.cost)
        # The bound of A* and IDA* covers each state of the path, and is free to read.
        if exceeds(driver.lower_bound, cost):
            error = overestimate_along(model, costs, result.path, cost)
        elif not driver.spec.bounds_its_path:
            deadline = thread_time() + max(seconds, SHARE * stats.seconds)
            error = overestimate_along(model, costs, result.path, cost, deadline)
    if seconds and not error:
        error = _lost_answer(model, result, seconds)
    if error is None:
        return
    has_proof = result.optimal or not (result.solved and driver.spec.is_anytime)
    if result.status is Status.UNSOLVABLE or (driver.spec.exact and has_proof):
        raise error
    result._drop_bound()


def trial_seconds(model: Model, stats: Stats) -> float:
    """The time that may go to a search without hints; 0 where the code has been tried enough."""
    if not model.has_hints:
        return 0
    methods = model.successors, model.heuristic, model.dominance
    code = tuple(getattr(m, "__code__", None) or id(getattr(m, "__self__", m)) for m in methods)
    now = perf_counter()
    due = max(_trials_due.get(code, now), now) + 1
    if due > now + FIRST_SEARCHES:
        return 0
    if len(_trials_due) > 256:
        _trials_due.clear()
    _trials_due[code] = due
    is_sample = stats.expanded <= SAMPLE_STATES
    return TRIAL_SECONDS if is_sample else min(TRIAL_SECONDS, SHARE * stats.seconds)


def overestimate_along(
    model: Model, costs: CostDomain, path: list[Any], cost: Cost, deadline: float = inf
) -> SpaceError | None:
    """Try the heuristic at both ends of a path, and between them as far as the time allows."""
    path = list(map(model.held, path)) if model.state_key else path
    steps = (step for _, step, _ in steps_along(model.successors, path, costs))
    visits = chain([(path[-1], cost)], zip(path, accumulate(steps, initial=0), strict=True))
    for number, (state, paid) in enumerate(visits):
        if error := overestimate_at(model, costs, state, paid, cost):
            return error
        if number and thread_time() > deadline:
            break
    return None


def overestimate_at(
    model: Model,
    costs: CostDomain,
    state: object,
    paid: Cost,
    cost: Cost,
    rounding: float = HEURISTIC_ROUNDING,
) -> SpaceError | None:
    """The error, if the heuristic rules out a path of `cost` that comes to `state` at `paid`."""
    assert model.heuristic
    estimate, rest = checked_estimate(model.heuristic, state, costs), cost - paid
    if not (exceeds(estimate, rest, rounding) and exceeds(paid + estimate, cost)):
        return None
    measure, side = ("gain", "below") if costs.is_gain else ("cost", "above")
    cause = (
        f"returned {brief(model.heuristic(state))}, but from there a goal is reached at the"
        f" {measure} {brief(costs.outward(rest))}; a heuristic must never be {side} the true"
        f" remaining {measure}, so mend it, or pass admissible=False if it is only a guess"
    )
    return blame(model.heuristic, "heuristic", state, cause)


def goals_without_hints(
    model: Model, costs: CostDomain, seconds: float, max_cost: Cost | None = None
) -> Iterator[tuple[Result[Any], Visits]]:
    """The goals that turn up within the time, best first, each with the visits so far."""
    plain, deadline = replace(model, heuristic=None, dominance=None), thread_time() + seconds
    limits = Limits(max_seconds=10 * seconds, max_cost=max_cost)  # in case moves are endless
    algorithm = "acyclic" if costs.is_signed else "auto"
    # The space may fail at a state that its hints rightly keep the real search away from.
    with suppress(Exception):
        settings = Settings(algorithm, "interpreted", limits, maximize=costs.is_gain)
        driver = Driver(plain, settings, record=bool(model.dominance))
        with closing(driver):
            while thread_time() < deadline:
                if found := driver.advance(32):
                    if not found.solved:
                        return
                    yield found, driver.visits


def _lost_answer(model: Model, result: Result[Any], seconds: float) -> SpaceError | None:
    costs = result._costs
    bound = costs.inward(result.upper_bound if costs.is_gain else result.lower_bound)
    max_cost = None if costs.is_signed or not bound < inf else costs.outward(bound)
    found, visits = next(goals_without_hints(model, costs, seconds, max_cost), (None, None))
    if not found or visits is None or not exceeds(bound, costs.inward(found.cost)):
        return None
    return blame_hint(model, found, visits)


def blame_hint(model: Model, lost: Result[Any], visits: Visits) -> SpaceError:
    """The error for the last state of the path `lost` that a hint turns away."""
    costs, cost = lost._costs, lost._costs.inward(lost.cost)
    totals = accumulate((costs.inward(step.cost) for step in lost.steps), initial=0)
    way = list(zip(lost.path, totals, strict=True))[::-1]
    for state, paid in way if model.heuristic else ():
        if error := overestimate_at(model, costs, state, paid, cost, rounding=0):
            return error
    outcome = f"the path to {brief(lost.path[-1])} of {brief(lost.cost)}"
    if dominance := model.dominance:
        rivals = [(x, paid, *dominance(x)) for x, paid in _reached(model, lost, visits)]
        for state, paid in way:
            place, resources = dominance(state)
            for rival, rival_paid, rival_place, held in rivals:
                is_rival = rival_place == place and rival != state and rival_paid <= paid
                if is_rival and covers(held, resources):
                    cause = (
                        f"lets {brief(rival)} take the place of that state, which loses {outcome};"
                        " put all that is no resource in the place, negate a resource of which"
                        " less is better, and write a mask as Bits(mask)"
                    )
                    return blame(dominance, "dominance", state, cause)
    rule = "goals and predecessors must mirror it" if model.predecessors else "it must be pure"
    cause = f"leads to {outcome}, which the search has missed; {rule}"
    return blame(model.successors, "successors", lost.path[0], cause)


def _reached(model: Model, lost: Result[Any], visits: Visits) -> Iterator[tuple[Any, Cost]]:
    """Each visit with its cost, and then the states that may have been waiting beside the goal."""
    costs, visited = lost._costs, list(zip(visits.states(), visits.costs()))  # noqa: B905
    yield from visited
    yield from ((start, costs.zero) for start in model.starts)
    for state, paid in visited:
        if state != lost.path[-1]:  # which has not been expanded, and may have no moves
            for child, step, _ in checked_edges(model.successors, state, costs=costs, paid=paid):
                yield child, paid + step
