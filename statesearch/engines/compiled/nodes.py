"""Nodes and their costs."""

from __future__ import annotations

from math import inf
from typing import Any

from statesearch.core.model import Model
from statesearch.engines.compiled.work import DROPPED, FLOAT_COST, UNBOUNDED, Plan, Work
from statesearch.jit.memory import float_bits, float_from_bits, plain, wrapping
from statesearch.jit.storage import EXACT_IN_DOUBLE

# Up to here, ints add up as floats to just what they would as ints.
EXACT = float(EXACT_IN_DOUBLE)


def state_at(plan: Plan, work: Work, node: int) -> Any:
    return plan.states.value(work.rows.read(node, plan.states.size))


@wrapping
def add_node(plan: Plan, work: Work, state: Any) -> int:
    """The new node, below the current one; or -1 if the rows are too narrow for its state."""
    node = work.count
    if not work.rows.write(node, plan.states.words(state)):
        return -1
    work.parents[node] = work.node
    work.count = node + 1
    return node


def as_cost(plan: Plan, number: Any) -> int:
    """A number of 0 or more as a cost."""
    if plan.costs.whole:
        return int(number)
    return float_bits(number + 0.0)  # which also turns -0.0 into 0.0


def added(plan: Plan, first: int, second: int, is_float: int) -> int:
    """The sum of two costs. `is_float` is whether Python's would be a float."""
    if plan.costs.whole:
        total = first + second
        if total >= UNBOUNDED:
            raise OverflowError("makes a cost of more than 64 bits")
        return total
    number = float_from_bits(first) + float_from_bits(second)
    if number >= EXACT and (not is_float or number == inf):
        raise OverflowError("makes a cost that a float cannot hold")
    return float_bits(number)


def float_mark(plan: Plan, work: Work, is_float: bool) -> int:
    """FLOAT_COST if a child's cost is a float in Python."""
    if plan.costs.whole or work.node < 0:
        return 0
    return work.marks[work.node] & FLOAT_COST | FLOAT_COST * is_float


def key_for(
    model: Model, plan: Plan, state: Any, cost: int, is_float: int, weight: int | None = None
) -> int:
    """Cost plus heuristic, times a weight in the form of a cost; UNBOUNDED at a dead end."""
    if model.heuristic is None:
        return cost
    estimate = plain(model.heuristic(state))
    plan.costs.fit(estimate)
    if not estimate >= 0:
        if estimate != estimate:
            raise ValueError("has a heuristic of NaN")
        return cost
    if not plan.costs.whole and estimate == inf:
        return UNBOUNDED
    if weight is not None:
        # Python's product may be an exact int, so the sum is checked as one.
        factor = weight if plan.costs.whole else float_from_bits(weight)
        return added(plan, cost, as_cost(plan, estimate * factor), False)
    return added(plan, cost, as_cost(plan, estimate), is_float or isinstance(estimate, float))


def is_nearest(model: Model, plan: Plan, work: Work) -> bool:
    """Whether the current node looks nearer to a goal than any before it."""
    if model.heuristic is None:
        return True
    cost = work.costs[work.node]
    if plan.costs.whole:
        estimate = work.key - cost
    else:
        estimate = float_bits(float_from_bits(work.key) - float_from_bits(cost))
    if estimate >= work.nearest_estimate:
        return False
    work.nearest_estimate = estimate
    return True


@wrapping
def survey(work: Work) -> None:
    """Put in `last` the least cost plus heuristic on weighted A*'s frontier."""
    work.last = UNBOUNDED
    for node in range(work.count):
        if not work.marks[node] & DROPPED:
            work.last = min(work.last, work.keys[node])


@wrapping
def trace(plan: Plan, work: Work) -> None:
    """Write the states from node `first` back to a start, if they fit. `last` counts them."""
    node, size = work.first, plan.states.size
    work.last = 0
    while node >= 0:
        if (work.last + 1) * size <= len(work.output):
            for index, word in enumerate(work.rows.read(node, size)):
                work.output[work.last * size + index] = word
        work.last += 1
        node = work.parents[node]
