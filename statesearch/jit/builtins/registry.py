"""The table of all built-in functions and classes that compile."""

from __future__ import annotations

from statesearch.jit.builtins import (
    containers,
    copies,
    formatting,
    introspection,
    iterators,
    machine,
    mappings,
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

_LIBRARIES = (dict_methods, iterables, list_methods, numeric, sequences, set_methods, str_methods)
_EMITTERS = (containers, copies, formatting, introspection, iterators, machine, mappings, scalars)
_MEANINGS: dict[object, Value] = {
    obj: Host(function, None) for module in _LIBRARIES for obj, function in module.FUNCTIONS.items()
} | {
    obj: Intrinsic(function, getattr(obj, "__name__", ""))
    for module in _EMITTERS
    for obj, function in module.INTRINSICS.items()
}


def meaning_of(obj: object) -> Value | None:
    """The function that stands for a built-in in compiled code."""
    try:
        return _MEANINGS.get(obj)
    except TypeError:  # it cannot be hashed
        return None
