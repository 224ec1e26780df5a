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


def within(dearer: Cost, cheaper: Cost, margin: float) -> bool:
    """Whether `dearer` is no dearer after all. Only floats are given the margin."""
    if dearer <= cheaper:
        return True
    return (type(dearer) is float or type(cheaper) is float) and dearer - cheaper <= margin


def ties(dearer: Cost, cheaper: Cost, tolerance: float) -> bool:
    return within(dearer, cheaper, slack(cheaper, tolerance))
