"""Finds the `History` of a space's code, and keeps a note on the disk of what has compiled."""

from __future__ import annotations

from inspect import unwrap
from types import CodeType
from typing import Any, TypeAlias

from statesearch.core.costs import CostDomain
from statesearch.core.model import Model
from statesearch.search.auto.policy import History

Key: TypeAlias = tuple[Any, ...]

MOST_HISTORIES = 256

_histories: dict[Key, History] = {}


def key_of(kernel: str, costs: CostDomain, model: Model) -> Key:
    methods = (model.successors, model.is_goal, model.heuristic, model.dominance, model.state_key)
    codes = [method and _code_of(method) for method in methods]
    codes.append(getattr(model.successors, "__code__", None))  # an adapter's, if it has one
    # Equal code in two files is not the same code.
    return (kernel, type(costs).__name__, getattr(codes[0], "co_filename", None), *codes)


def _code_of(method: Any) -> object:
    method = getattr(method, "__func__", method)  # a bound one is slow to say what it lacks
    method = unwrap(method) if hasattr(method, "__wrapped__") else method
    return getattr(method, "__code__", None) or type(method)


def history_of(key: Key) -> History:
    if len(_histories) > MOST_HISTORIES:
        _histories.clear()
    return _histories.get(key) or _histories.setdefault(key, History())


def has_paid(key: Key) -> bool:
    """Whether compiling this code paid, or would have, the last time that a process tried it."""
    from statesearch.jit.backend import disk  # a small search needs none of this

    return bool(disk.read(_note_name(key)))


def note(key: Key, pays: bool) -> None:
    from statesearch.jit.backend import disk

    if has_paid(key) != pays:
        disk.write(_note_name(key), b"compiled" if pays else b"")


def _note_name(key: Key) -> str:
    from statesearch.jit.backend import disk

    parts = [(x.co_qualname, x.co_names, x.co_code) if isinstance(x, CodeType) else x for x in key]
    return disk.digest(repr(parts).encode())
