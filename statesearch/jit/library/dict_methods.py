"""The methods of dict, defaultdict and Counter, and the table of a cached function."""

from __future__ import annotations

import functools
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable
from typing import Any

from statesearch.jit.library.hash_table import append, clear, find, pop_entry, remove_at, table_of
from statesearch.jit.library.primitives import (
    assigns_in_set_loop,
    copied,
    default_of,
    entries_of,
    index_address,
    kept_dict,
    looked_at,
    may_fill,
    new_table,
    same,
    switch_arenas,
)
from statesearch.jit.library.set_methods import contains
from statesearch.jit.library.table_classes import ITEMS, KEYS, VALUES
from statesearch.jit.memory import any_order


def _value_at(table: Any, position: int) -> Any:
    return entries_of(table)[position][1]


def get_item(table: Any, key: Any, /) -> Any:
    if (position := find(table, key)) < 0:
        raise KeyError("looks up a missing key")
    return _value_at(table, position)


def get(table: Any, key: Any, default: Any = None, /) -> Any:
    looked_at(table)
    return default if (position := find(table, key)) < 0 else _value_at(table, position)


def get_or_make(table: Any, key: Any, /) -> Any:
    if (position := find(table, key)) >= 0:
        return _value_at(table, position)
    value = default_of(table)()
    append(table, key, value)
    return value


def get_or_default(table: Any, key: Any, /) -> Any:
    if (position := find(table, key)) >= 0:
        return _value_at(table, position)
    if not may_fill(table):
        raise RuntimeError("adds a key to a defaultdict whose keys it also looks at")
    return default_of(table)


@any_order
def set_item(table: Any, key: Any, value: Any, /) -> None:
    if (position := find(table, key)) < 0:
        append(table, key, value)
    else:
        entries = entries_of(table)
        if assigns_in_set_loop(table) and not same(entries[position][1], value):
            raise ValueError("depends on the order of a set, in which it sets one key twice")
        entries[position] = entries[position][0], value


def set_default(table: Any, key: Any, default: Any = None, /) -> Any:
    if (position := find(table, key)) >= 0:
        return _value_at(table, position)
    append(table, key, default)
    return default


def get_present(table: Any, key: Any, default: Any = None, /) -> Any:
    """`setdefault` on data, which changes nothing as long as the key is there."""
    if (position := find(table, key)) < 0:
        raise RuntimeError("adds a key to a dict that is data")
    return _value_at(table, position)


def pop(table: Any, key: Any, /, *default: Any) -> Any:
    if (position := find(table, key)) >= 0:
        value = _value_at(table, position)
        remove_at(table, position)
        return value
    if not default:
        raise KeyError("removes a missing key")
    return default[0]


def update(table: Any, other: Any = (), /, **more: Any) -> Any:
    for key, value in other.items() if isinstance(other, dict) else other:
        set_item(table, key, value)
    for key, value in more.items():
        set_item(table, key, value)


def _updated(table: Any, other: Any) -> Any:
    update(table, other)
    return table


def filled(cls: type, default: Any, source: Any = (), /, **more: Any) -> Any:
    if isinstance(source, dict):
        table = table_of(cls, list(source.items()), default)
    else:
        table = _updated(table_of(cls, [], default), source)
    update(table, **more)
    return table


def copy(table: Any, /) -> Any:
    return filled(type(table), default_of(table), table)


def _merged_into(right: Any, left: Any) -> Any:
    """`left | right`, where `right` is of a subclass and so decides the class of the result."""
    if not isinstance(left, dict):
        return NotImplemented
    result = right.copy()
    clear(result)
    return _updated(_updated(result, left), right)


def _view(cls: type, table: Any) -> Any:
    looked_at(table)
    return new_table(cls, entries_of(table), index_address(table))


def _equal(left: Any, right: Any) -> bool:
    return len(left) == len(right) and all(
        key in right and same(value, right[key]) for key, value in left.items()
    )


def count_in(counter: Any, source: Any = (), sign: int = 1, /) -> None:
    if isinstance(source, dict):
        for key, count in source.items():
            counter[key] += sign * count
    else:
        for key in source:
            counter[key] += sign


def new_counter(source: Any = (), /) -> Any:
    counter = table_of(Counter, [])
    count_in(counter, source)
    return counter


def most_common(counter: Any, n: int | None = None) -> list[Any]:
    ranked = sorted(counter.items(), key=lambda item: item[1], reverse=True)
    return ranked if n is None else ranked[: max(n, 0)]


def _keys_of_both(left: Any, right: Any) -> list[Any]:
    if not isinstance(right, Counter):
        raise TypeError("applies an operator of Counters to something else")
    return [*left, *[key for key in right if key not in left]]


def _combined(left: Any, right: Any, combine: Callable[[Any, Any], Any]) -> Any:
    counts = [(key, combine(left[key], right[key])) for key in _keys_of_both(left, right)]
    return table_of(Counter, [(key, count) for key, count in counts if count > 0])


def _combine_in_place(left: Any, right: Any, name: str) -> Any:
    result = getattr(left, name)(right)
    clear(left)
    return _updated(left, result)


def _all_counts(left: Any, right: Any, holds: Callable[[Any, Any], bool]) -> bool:
    return all(holds(left[key], right[key]) for key in _keys_of_both(left, right))


def cached_call(function: Callable[..., Any], key: Any, /, *args: Any, **keywords: Any) -> Any:
    """A function under `functools.cache`. Its results last as long as the search."""
    results = kept_dict()
    if (position := find(results, key)) >= 0:
        return _value_at(results, position)
    result = function(*args, **keywords)
    switch_arenas()
    result = copied(result)
    append(results, copied(key), result)
    switch_arenas()
    return result


def recalled(results: Any, key: Any) -> tuple[Any] | None:
    """The entry of a kept dict, in a tuple since it may be None itself."""
    return None if (position := find(results, key)) < 0 else (_value_at(results, position),)


def keep(results: Any, key: Any, value: Any) -> None:
    if (position := find(results, key)) < 0:
        switch_arenas()
        append(results, copied(key), copied(value))
        switch_arenas()
    elif not same(_value_at(results, position), value):
        raise ValueError("changes an entry of a dict or a list that is data")


def cached_locally(function: Callable[..., Any], /) -> Callable[..., Any]:
    """`functools.cache` on a function that is defined in compiled code."""
    results: dict[Any, Any] = {}

    def call(*args: Any) -> Any:
        if (position := find(results, args)) >= 0:
            return _value_at(results, position)
        results[args] = result = function(*args)
        return result

    return call


def _lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    is_size = maxsize is None or isinstance(maxsize, int)
    return cached_locally if is_size else cached_locally(maxsize)


_SHARED: dict[str, Callable[..., Any]] = {
    "__contains__": contains,
    "__delitem__": lambda table, key: pop(table, key),
    "__getitem__": get_item,
    "__setitem__": set_item,
    "clear": clear,
    "copy": copy,
    "get": get,
    "items": lambda table, /: _view(ITEMS, table),
    "keys": lambda table, /: _view(KEYS, table),
    "pop": pop,
    "popitem": lambda table, /: pop_entry(table),
    "setdefault": set_default,
    "values": lambda table, /: _view(VALUES, table),
}
ORDERED_METHODS = _SHARED | {"__ior__": _updated, "__ror__": _merged_into, "update": update}
METHODS = ORDERED_METHODS | {
    "__eq__": lambda left, right: (
        _equal(left, right) if isinstance(right, dict) else NotImplemented
    ),
    "__ne__": lambda left, right: not left == right,  # noqa: SIM201
    "__or__": lambda left, right: _updated(copy(left), right.items()),
}
DEFAULT_METHODS = METHODS | {"__getitem__": get_or_make}
DATA_DEFAULT_METHODS = {name: _SHARED[name] for name in _SHARED if name != "copy"} | {
    "__getitem__": get_or_default,
    "__ror__": _merged_into,
}
COUNTER_METHODS = _SHARED | {
    "__add__": lambda left, right: _combined(left, right, lambda a, b: a + b),
    "__and__": lambda left, right: _combined(left, right, min),
    "__delitem__": lambda counter, key: pop(counter, key, 0),
    "__eq__": lambda left, right: _all_counts(left, right, lambda a, b: a == b),
    "__ge__": lambda left, right: _all_counts(left, right, lambda a, b: a >= b),
    "__getitem__": lambda counter, key, /: get(counter, key, 0),
    "__iadd__": lambda left, right: _combine_in_place(left, right, "__add__"),
    "__iand__": lambda left, right: _combine_in_place(left, right, "__and__"),
    "__ior__": lambda left, right: _combine_in_place(left, right, "__or__"),
    "__isub__": lambda left, right: _combine_in_place(left, right, "__sub__"),
    "__le__": lambda left, right: _all_counts(left, right, lambda a, b: a <= b),
    "__ne__": lambda left, right: not _all_counts(left, right, lambda a, b: a == b),
    "__or__": lambda left, right: _combined(left, right, lambda a, b: b if a < b else a),
    "__pos__": lambda counter: counter + Counter(),
    "__sub__": lambda left, right: _combined(left, right, lambda a, b: a - b),
    "elements": lambda counter, /: (key for key, n in counter.items() for _ in range(n)),
    "most_common": most_common,
    "subtract": lambda counter, source, /: count_in(counter, source, -1),
    "total": lambda counter, /: sum(counter.values()),
    "update": lambda counter, source, /: count_in(counter, source),
}


FUNCTIONS: dict[object, Callable[..., Any]] = {
    dict: lambda source=(), /, **more: filled(dict, None, source, **more),
    dict.fromkeys: lambda keys, value=None, /: {key: value for key in keys},  # noqa: C420
    Counter: new_counter,
    functools.cache: cached_locally,
    functools.lru_cache: _lru_cache,
    OrderedDict: lambda source=(), /: filled(OrderedDict, None, source),
    defaultdict: lambda factory, source=(), /: filled(defaultdict, factory, source),
}
