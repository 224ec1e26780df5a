"""A record of a state's contents, to detect a later change to it."""

from __future__ import annotations

from functools import cached_property
from itertools import islice

from statesearch.core.keys import Keyed

_ATOMS = frozenset({int, bool, str, bytes, frozenset, type(None)})
_MOST_ITEMS = 100


def snapshot(value: object, depth: int = 3) -> object:
    """The public contents of `value`. Private attributes and cached properties may be caches."""
    if type(value) in _ATOMS or (isinstance(value, tuple) and _ATOMS.issuperset(map(type, value))):
        return value
    if type(value) is Keyed:
        return snapshot(value.state, depth)
    if isinstance(value, float):
        return repr(value)  # NaN is not equal to itself
    if isinstance(value, set | bytearray):
        return value.copy()
    if not depth:
        return None
    if isinstance(value, dict):
        items = islice(value.items(), _MOST_ITEMS)
        return len(value), {key: snapshot(item, depth - 1) for key, item in items}
    if isinstance(value, tuple | list):
        return len(value), [snapshot(item, depth - 1) for item in value[:_MOST_ITEMS]]
    kind = type(value)
    names = [*getattr(value, "__dict__", ()), *getattr(kind, "__slots__", ())]
    return {
        name: snapshot(getattr(value, name, None), depth - 1)
        for name in names
        if not name.startswith("_") and not isinstance(getattr(kind, name, None), cached_property)
    }
