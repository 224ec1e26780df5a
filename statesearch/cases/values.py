"""States and costs of any kind, in the types that JSON has."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from math import isfinite
from typing import Any

from statesearch.errors import brief
from statesearch.space import Bits
from statesearch.support.numbers import plain_number

MAX_DEPTH = 50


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
