"""Counters of calls: ints in Python to which compiled code only adds."""

from __future__ import annotations

import collections
from copy import copy
from types import ModuleType
from typing import Any, NamedTuple

from statesearch.jit.kinds import classes
from statesearch.support.processes import process_lock

_PLAIN_SETTERS = (object.__setattr__, type.__setattr__, ModuleType.__setattr__)
HOLD_COUNTS = (dict, list, collections.defaultdict, collections.Counter)


class Counter(NamedTuple):
    """An attribute of `owner`; or, if that is a list or a dict, such as the globals, an item."""

    owner: Any
    name: Any

    def add(self, amount: int) -> None:
        owner, name = self
        with process_lock("counting"):
            if type(owner) not in HOLD_COUNTS:
                setattr(owner, name, getattr(owner, name) + amount)
            elif amount:  # a defaultdict gains no key for a count of nothing
                owner[name] += amount


def counter_of(owner: Any, key: tuple[str, str]) -> Counter:
    """`key` is "item", "attribute", or a function's "global" or "cell"; and a name."""
    place, name = key
    if place == "cell":
        cell = owner.__closure__[owner.__code__.co_freevars.index(name)]
        counter, value = Counter(cell, "cell_contents"), cell.cell_contents
    elif place == "item":
        counter, value = Counter(owner, name), copy(owner)[name]  # reading may add the key
    elif place == "global":
        counter, value = Counter(owner.__globals__, name), owner.__globals__[name]
    else:
        is_property = isinstance(classes.declared(type(owner), name), property)
        if is_property or classes.declared(type(owner), "__setattr__") not in _PLAIN_SETTERS:
            raise TypeError("setting it runs code")
        counter, value = Counter(owner, name), getattr(owner, name)
    if type(value) is not int:
        raise TypeError("it is changed, and is no int")
    return counter
