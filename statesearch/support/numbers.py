"""Reads any kind of number as one of Python's own."""

from __future__ import annotations

import operator
from numbers import Integral, Number, Rational, Real
from typing import Any


def is_number_tuple(value: object) -> bool:
    """Whether `value` is a tuple of one or more numbers."""
    return isinstance(value, tuple) and len(value) > 0 and None not in map(plain_number, value)


def plain_number(value: Any) -> Any:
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
