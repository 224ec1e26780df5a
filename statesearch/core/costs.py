"""The cost domain: which values are costs, and how they add and compare.

Inside a search, costs add with `+` and compare with `<`. A domain turns what the space gives into
such values, and back. The compiled engine's subclasses also encode each one as a machine word.
"""

from __future__ import annotations

import operator
from math import inf
from numbers import Integral, Number, Rational, Real
from typing import Any

from statesearch.space import Cost


class CostDomain:
    """Numbers of 0 or more, of which the lowest sum is best."""

    zero: Cost = 0
    infinity: Cost = inf

    def allows(self, step: Cost) -> bool:
        """Whether a move may have this cost. Both engines run this test."""
        return bool(0 <= step < inf)

    def step(self, value: object) -> Cost | None:
        """The cost that `successors` gave, ready to add; None if it is not a cost."""
        number = plain_number(value)
        return number if number is not None and self.allows(number) else None

    def estimate(self, value: object) -> Cost | None:
        """The same for `heuristic`. A negative one becomes 0: at a goal it would end A* early."""
        number = plain_number(value)
        return number if number is None or number >= 0 else self.zero


NUMBERS = CostDomain()


def plain_number(value: Any) -> Cost | None:
    """A number as Python's own type, so that NumPy's narrow ones cannot wrap; else None."""
    if type(value) is int:
        return value
    if type(value) is float:
        return value if value == value else None
    if isinstance(value, Integral):
        return operator.index(value)
    if isinstance(value, Rational):
        return value
    if isinstance(value, Real):
        number = float(value)
        return number if number == number else None
    if isinstance(value, Number) and hasattr(value, "is_nan"):  # a Decimal
        return None if value.is_nan() else value
    if getattr(value, "shape", None) == () and isinstance(value.item(), bool):
        return int(value)
    return None
