"""Checks that no code reads the old value of a counter or a cache, which Python still holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType
from typing import Any

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.value import Value
from statesearch.jit.kinds import classes
from statesearch.jit.kinds.instances import Instance

# An object, and how and what the translator has fetched from it.
Fetch = tuple[Any, str, Any]


def check_unread(
    counters: set[str], caches: set[str], fetches: list[Fetch], shapes: Iterable[Value]
) -> None:
    """It goes by names, so that it holds for any objects that the code is used for later."""
    computed = {name for fetch in fetches for name in _names_behind(*fetch)}
    read = {name_of(*fetch) for fetch in fetches}
    read |= {name for x in shapes for p in x.parts() if isinstance(p, Instance) for name in p.names}
    for name in sorted(counters & read | (counters | caches) & computed):
        raise Unsupported(f"changes {name}, which outlives the call and is read too")


def name_of(owner: Any, fetch: str, key: Any) -> str:
    if fetch == "cell":
        return str(owner.__code__.co_freevars[key])
    return key if fetch in ("attribute", "global", "column") else ""


def _names_behind(owner: Any, fetch: str, key: Any) -> set[str]:
    """The names that a property may read. Python runs it once, before the search."""
    found = classes.declared(type(owner), key) if fetch == "attribute" else None
    functions = [found.fget] if isinstance(found, property) else []
    names: set[str] = set()
    for function in functions:
        if isinstance(function, FunctionType):
            for name in set(names_in(function.__code__)) - names:
                names.add(name)
                member = classes.declared(type(owner), name)
                functions += [getattr(member, "fget", member), function.__globals__.get(name)]
    return names


def names_in(code: CodeType) -> Iterator[str]:
    yield from (*code.co_names, *code.co_freevars)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from names_in(inner)
