"""How far sums of floats can be trusted. Ints, fractions and decimals are exact."""

from __future__ import annotations

from collections.abc import Iterable
from math import fsum, isclose, isfinite, ulp

from statesearch.space import Cost

# A float cost, such as 0.1 or a square root, may be off by so many units in its last place.
STEP_ULPS = 4
# Rounding cannot account for a larger share of a sum than this, unless it has millions of terms.
MOST_ROUNDING = 1e-9


def rounding_error(paid: Cost, step: Cost) -> float:
    """How much further `paid + step` may be from its true value than `paid` is."""
    total = paid + step
    if type(total) is not float or not isfinite(total):
        return 0
    return abs(fsum((paid, step, -total))) + (STEP_ULPS * ulp(step) if step % 1 else 0)


def error_of_sum(steps: Iterable[Cost]) -> float:
    """How far the cost of a path may be from its true value."""
    paid, error = 0, 0.0
    for step in steps:
        paid, error = paid + step, error + rounding_error(paid, step)
    return error


def exceeds(high: Cost, low: Cost, share: float = 1e-12) -> bool:
    """Whether `high > low`, where floats that differ by this share of their size are equal."""
    if not high > low:
        return False
    length = max(len(cost) if isinstance(cost, tuple) else 1 for cost in (high, low))
    highs, lows = (cost if isinstance(cost, tuple) else (cost,) * length for cost in (high, low))
    for ours, theirs in zip(highs, lows, strict=True):
        is_float = float in (type(ours), type(theirs))
        if not (
            isclose(ours, theirs, rel_tol=share, abs_tol=1e-12) if is_float else ours == theirs
        ):
            return bool(ours > theirs)
    return False
