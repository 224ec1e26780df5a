"""When two costs count as equal."""

from __future__ import annotations

from numbers import Real
from sys import float_info
from typing import Any

from statesearch.core.rounding import MOST_ROUNDING, error_of_sum
from statesearch.errors import OptionError
from statesearch.result import Result
from statesearch.space import Cost


def check_tolerance(tolerance: object) -> None:
    if tolerance is None:
        return
    if not (isinstance(tolerance, Real) and 0 <= float(tolerance) < float_info.max):
        raise OptionError(f"tolerance must be a finite number, 0 or more, not {tolerance!r}")


def margin_for(cost: Cost, tolerance: float | None, error: float = 0) -> float:
    """By how much a float may be above `cost` and tie: its rounding `error`, or a chosen share."""
    return error if tolerance is None else float(tolerance) * float(min(cost, float_info.max))


def within(higher: Cost, lower: Cost, margin: float) -> bool:
    """Whether `higher` is at most `lower`, give or take `margin` for a float."""
    if higher <= lower:
        return True
    return (type(higher) is float or type(lower) is float) and higher - lower <= margin


def widest_margin(cost: Cost, tolerance: float | None) -> float:
    """A margin that holds all that may tie with `cost`, before the rounding errors are known."""
    return margin_for(cost, MOST_ROUNDING if tolerance is None else tolerance)


def paths_tie(dearer: Result[Any], cheaper: Result[Any], tolerance: float | None) -> bool:
    """Whether one path costs no more than another. Only a near miss has its steps read."""
    if not within(dearer.cost, cheaper.cost, widest_margin(cheaper.cost, tolerance)):
        return False
    if tolerance is not None or within(dearer.cost, cheaper.cost, 0):
        return True
    errors = (error_of_sum(step.cost for step in each.steps) for each in (dearer, cheaper))
    return within(dearer.cost, cheaper.cost, sum(errors))


def ranked(result: Result[Any], best: Result[Any], tolerance: float | None) -> Result[Any]:
    """`result`, which stays `optimal` only if it ties with the cheapest path."""
    if not paths_tie(result, best, tolerance):
        result.optimal, result.lower_bound = False, best.lower_bound
    return result
