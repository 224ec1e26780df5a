"""States and costs of any kind, as valid JSON and as text that is safe for a terminal."""

from __future__ import annotations

import sys
from _thread import RLock
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from math import isfinite
from typing import Any

from statesearch.core.costs import plain_number
from statesearch.errors import brief
from statesearch.render.text import plain
from statesearch.space import Bits

MAX_DEPTH = 50

_digits_lock = RLock()


@contextmanager
def long_numbers() -> Iterator[None]:
    """Let an int of any length print. Python's limit stays on while input is read."""
    with _digits_lock:
        before = sys.get_int_max_str_digits()
        sys.set_int_max_str_digits(0)
        try:
            yield
        finally:
            sys.set_int_max_str_digits(before)


def json_cost(cost: Any) -> object:
    """An exact int, else the nearest float, else text; None for no cost or an infinite one.

    A tuple becomes a list of these.
    """
    if cost is None or isinstance(cost, int):
        return cost
    if isinstance(cost, tuple):
        items = list(map(json_cost, cost))
        return None if items[0] is None else items
    if isinstance(cost, float):
        return cost if isfinite(cost) else None
    with suppress(OverflowError):
        if cost == int(cost):
            return int(cost)
        if isfinite(cost):
            return float(cost)
    return str(cost)


def json_value(value: Any, depth: int = MAX_DEPTH) -> object:
    """A state, a label or resources, in the types that JSON has."""
    if isinstance(value, Enum):
        return value.name
    if value is None or isinstance(value, int | str):
        return value
    if not depth:
        return brief(value)
    if isinstance(value, tuple | list):
        return [item if type(item) is int else json_value(item, depth - 1) for item in value]
    if isinstance(value, set | frozenset):
        return sorted((json_value(item, depth - 1) for item in value), key=_mixed_sort_key)
    if isinstance(value, Bits):
        return value.mask
    if is_dataclass(value) and not isinstance(value, type):
        value = {each.name: getattr(value, each.name) for each in fields(value) if each.repr}
    if isinstance(value, Mapping):
        return {str(key): json_value(item, depth - 1) for key, item in value.items()}
    number = plain_number(value)
    if number is None:
        return repr(value)
    exact = isinstance(number, int) or (isinstance(number, float) and isfinite(number))
    return number if exact else str(number)


def _mixed_sort_key(value: object) -> tuple[bool, object]:
    return (False, value) if isinstance(value, int | float) else (True, str(value))


def escape_controls(text: str) -> str:
    """Text that keeps its lines and tabs, with other control characters made visible."""
    return "\n".join("\t".join(map(plain, line.split("\t"))) for line in text.split("\n"))
