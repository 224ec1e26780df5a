"""The table of all built-in functions and classes that compile."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from statesearch.jit.builtins import (
    containers,
    copies,
    formatting,
    introspection,
    iterators,
    machine,
    scalars,
)
from statesearch.jit.ir.value import Intrinsic, Value
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.library import (
    dict_methods,
    iterables,
    list_methods,
    numeric,
    sequences,
    set_methods,
    str_methods,
)


def _lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    return (
        dict_methods.cached_locally
        if maxsize is None or isinstance(maxsize, int)
        else dict_methods.cached_locally(maxsize)
    )


_WRITTEN: dict[object, Callable[..., Any]] = {
    functools.cache: dict_methods.cached_locally,
    functools.lru_cache: _lru_cache,
}
for _module in (
    dict_methods,
    iterables,
    list_methods,
    numeric,
    sequences,
    set_methods,
    str_methods,
):
    _WRITTEN |= _module.FUNCTIONS

_MEANINGS: dict[object, Value] = {
    obj: Host(function, None) for obj, function in _WRITTEN.items()
} | {
    obj: Intrinsic(function, getattr(obj, "__name__", ""))
    for module in (containers, copies, formatting, introspection, iterators, machine, scalars)
    for obj, function in module.INTRINSICS.items()
}


def meaning_of(obj: object) -> Value | None:
    """The function that stands for a built-in in compiled code."""
    try:
        return _MEANINGS.get(obj)
    except TypeError:  # it cannot be hashed
        return None
