"""The variables of the user's modules and classes that a space can read.

A worker imports those modules afresh, and so lacks whatever the program has put in them since.
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import EnumMeta
from functools import lru_cache
from pathlib import PurePath
from types import CodeType, FunctionType, ModuleType
from typing import NamedTuple

from statesearch.parallel.parts import compares_by_identity

_INSTALLED = {"site-packages", "dist-packages"}
# Where a decorator or a descriptor keeps its function.
_WRAPPED = ("__wrapped__", "__func__", "fget", "func")
_NAMESPACES = (type, ModuleType)
_MISSING = object()
_lock = threading.RLock()


class Variable(NamedTuple):
    owner: ModuleType | type
    name: str
    value: object


@lru_cache(maxsize=1024)
def is_users(module: str) -> bool:
    """Whether a module is no library: not statesearch, not standard and not installed."""
    top = module.partition(".")[0]
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__") or ""
    library = top == "statesearch" or top in sys.stdlib_module_names
    return not library and not _INSTALLED.intersection(PurePath(file).parts)


class Reach:
    """Follows names from code to code. A name counts in every module and class that was met."""

    def __init__(self) -> None:
        self._names: set[str] = set()
        self._owners: dict[ModuleType | type, set[str]] = {}  # with the names that are done
        self._functions: set[FunctionType] = set()
        self._markers: set[int] = set()  # defaults that only `is` can recognise, so never copies

    def meet(self, value: object) -> None:
        if isinstance(value, ModuleType):
            if is_users(value.__name__):
                self._owners.setdefault(value, set())
        elif isinstance(value, type):
            for kind in value.__mro__:
                if kind not in self._owners and is_users(kind.__module__):
                    self._owners[kind] = set()
                    for member in filter(_is_code, vars(kind).values()):
                        self._meet_function(member)
        elif _is_code(value):
            self._meet_function(value)

    def _meet_function(self, value: object) -> None:
        if isinstance(value, FunctionType):
            module = value.__globals__.get("__name__")
            if value in self._functions or not is_users(str(value.__module__)):
                return
            self._functions.add(value)
            defaults = *(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()
            self._markers.update(id(each) for each in defaults if compares_by_identity(each))
            names = _names_in(value.__code__)
            self._names |= names
            for name in (module, *names):  # a function may import a module for itself
                if name in sys.modules:
                    self.meet(sys.modules[name])
        for name in _WRAPPED:
            if isinstance(inner := getattr(value, name, None), FunctionType):
                self._meet_function(inner)

    def variables(self) -> Iterator[Variable]:
        """Each once. What is met meanwhile is taken in."""
        while todo := [
            (owner, name)
            for owner, done in self._owners.items()
            for name in (self._names & vars(owner).keys()) - done
        ]:
            for owner, name in todo:
                self._owners[owner].add(name)
                value = vars(owner)[name]
                self.meet(value)
                if _can_vary(owner, name, value) and id(value) not in self._markers:
                    yield Variable(owner, name, value)


def _is_code(value: object) -> bool:
    return isinstance(value, _NAMESPACES) or hasattr(type(value), "__get__")


def _can_vary(owner: object, name: str, value: object) -> bool:
    """Not so a definition, nor a bare `object()`, whose copy would be another marker."""
    if name.startswith("__") or isinstance(owner, EnumMeta) or type(value) is object:
        return False
    if isinstance(value, type | FunctionType):
        return value.__name__ != name
    return not _is_code(value)


@lru_cache(maxsize=4096)
def _names_in(code: CodeType) -> frozenset[str]:
    inner = (_names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return frozenset(code.co_names).union(*inner)


@contextmanager
def in_force(variables: Iterable[Variable]) -> Iterator[None]:
    """Give the variables these values for a while, during which other threads wait their turn."""
    wanted = list(variables)
    if not wanted:
        yield
        return
    with _lock:
        before = [_exchanged(variable) for variable in wanted]
        try:
            yield
        finally:
            for variable in reversed(before):
                _exchanged(variable)


def _exchanged(variable: Variable) -> Variable:
    owner, name, value = variable
    old = vars(owner).get(name, _MISSING)
    if value is _MISSING:
        delattr(owner, name)
    else:
        setattr(owner, name, value)
    return Variable(owner, name, old)
