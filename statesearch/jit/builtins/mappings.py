"""The methods that a class inherits from `Mapping`, as the views of a networkx graph do."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import Value
from statesearch.jit.kinds.iteration import Stream


def _values(mapping: Any) -> Iterator[Any]:
    return (mapping[key] for key in mapping)


def _items(mapping: Any) -> Iterator[Any]:
    return ((key, mapping[key]) for key in mapping)


def _view(name: str, generate: Callable[..., object], t: Context, mapping: Value, /) -> Value:
    """It can be gone over once, which is all that most code does with a view."""
    [cls] = mapping.types()
    if (cls.__module__, cls.__name__) == ("networkx.classes.coreviews", "AtlasView"):
        items = t.call(t.attribute(t.attribute(mapping, "_atlas"), name))  # with no look-ups
    else:
        items = t.run_library(generate, mapping)
    return Stream.of(t, t.items(items), maybe_collection=True)


def _get(mapping: Any, key: Any, default: Any = None) -> Any:
    try:
        return mapping[key]
    except KeyError:
        return default


def _contains(mapping: Any, key: Any) -> bool:
    try:
        mapping[key]
    except KeyError:
        return False
    return True


INTRINSICS: dict[object, Callable[..., Value]] = {
    Mapping.keys: partial(_view, "keys", iter),
    Mapping.values: partial(_view, "values", _values),
    Mapping.items: partial(_view, "items", _items),
    Mapping.get: lambda t, *args, **named: t.run_library(_get, *args, **named),
    Mapping.__contains__: lambda t, *args: t.run_library(_contains, *args),
}
