"""When two costs count as equal."""

from __future__ import annotations

from numbers import Real
from sys import float_info

from statesearch.errors import OptionError
from statesearch.space import Cost

TOLERANCE = 1e-9


def check_tolerance(tolerance: object) -> None:
    if not (isinstance(tolerance, Real) and 0 <= float(tolerance) < float_info.max):
        raise OptionError(f"tolerance must be a finite number, 0 or more, not {tolerance!r}")


def slack(cost: Cost, tolerance: float) -> float:
    """By how much a float may be above `cost` and still tie with it."""
    return float(tolerance) * float(min(cost, float_info.max))


def within(higher: Cost, lower: Cost, margin: float) -> bool:
    """Whether `higher` is at most `lower`, give or take `margin` for a float."""
    if higher <= lower:
        return True
    return (type(higher) is float or type(lower) is float) and higher - lower <= margin


def ties(higher: Cost, lower: Cost, tolerance: float) -> bool:
    return within(higher, lower, slack(lower, tolerance))
