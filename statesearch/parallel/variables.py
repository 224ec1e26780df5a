"""Finds the variables that a task's code can read, and sets them on a worker.

A worker imports the user's modules afresh, so it lacks whatever the program has put in them since,
and it would keep whatever an earlier task has left in them. So the sender pickles each variable
that `VariableFinder` finds, and the worker runs the task inside `assigned`.

| a variable may be          | its owner  | its path                         |
| -------------------------- | ---------- | -------------------------------- |
| a global                   | the module | `("LIMIT",)`                     |
| an attribute of a class    | the class  | `("size",)`                      |
| a function's defaults      | either     | `("moves", "__defaults__")`      |
| an attribute of a function | either     | `("moves", "calls")`             |
| a closure's first cell     | either     | `("moves", 0, "cell_contents")`  |
| a cache, which is emptied  | either     | `("moves", "cache_clear")`       |
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from enum import EnumMeta
from functools import lru_cache, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple, TypeAlias

from statesearch.support.ownership import is_user_module

AttributePath: TypeAlias = tuple[Any, ...]

# Where a decorator or a descriptor keeps its function.
_WRAPPED = ("__wrapped__", "__func__", "fget", "func")
_CALLERS = frozenset({FunctionType, MethodType, partial})
# Code that uses one of these may read a variable without naming it.
_REFLECTION = frozenset({"globals", "vars", "getattr", "eval", "exec"})
_ABSENT = object()
_lock = threading.RLock()


class Variable(NamedTuple):
    """A value, and where it belongs."""

    owner: ModuleType | type
    path: AttributePath
    value: object


def compares_by_identity(value: object) -> bool:
    """Whether a copy of the value would not equal it."""
    return value is not None and type(value).__eq__ is vars(object)["__eq__"]


class VariableFinder:
    """Collects the names that visited code uses, and the user's modules and classes (the owners).

    Any owner's variable with one of those names may be read. If its value is code, that is visited
    in turn.

    packages: those that count as the user's even if they are installed, as a plugin's does.
    """

    def __init__(self, packages: Collection[str]) -> None:
        self._packages = packages
        self._names: set[str] = set()
        self._owners: dict[ModuleType | type, set[str]] = {}  # with the names given out so far
        self._functions: set[FunctionType] = set()
        self._sentinels: set[int] = set()  # ids of defaults such as `object()`: a copy would differ

    def visit(self, value: Any) -> None:
        """Note the names that a function uses, or the variables of a module or a class."""
        if isinstance(value, ModuleType):
            if self._is_users(value.__name__):
                self._owners.setdefault(value, set())
        elif isinstance(value, type):
            for cls in value.__mro__:
                self._visit_class(cls)
        elif _may_hold_code(type(value)):
            if isinstance(value, FunctionType) and value not in self._functions:
                self._visit_code(value)
            for _, inner in _wrapped_by(value):
                self.visit(inner)

    def variables(self) -> Iterator[Variable]:
        """Each variable once, including those of what is visited meanwhile."""
        while unread := self._unread():
            for owner, name in unread:
                self._owners[owner].add(name)
                for path, value in self._held_under(owner, name):
                    if type(value) is not object and id(value) not in self._sentinels:
                        yield Variable(owner, path, value)

    def _unread(self) -> list[tuple[ModuleType | type, str]]:
        """The names that the code may read, and that `variables` has not yet come to."""
        unread = []
        for owner, done in self._owners.items():
            readable = vars(owner).keys() - done
            if not self._names & _REFLECTION:
                readable &= self._names
            unread += [(owner, name) for name in readable]
        return unread

    def _held_under(self, owner: ModuleType | type, name: str) -> list[tuple[AttributePath, Any]]:
        """The value of a name, and whatever it holds if it is a function."""
        value = vars(owner)[name]
        self.visit(value)
        inside = list(self._state_in(value, (name,), set()))
        return [((name,), value), *inside] if _can_vary(owner, name, value) else inside

    def _is_users(self, module: str) -> bool:
        return is_user_module(module) or module.partition(".")[0] in self._packages

    def _visit_class(self, cls: type) -> None:
        if cls in self._owners or not self._is_users(cls.__module__):
            return
        self._owners[cls] = set()
        for name, member in vars(cls).items():
            if _may_hold_code(type(member)):
                if not name.startswith("__") or hasattr(member, "cache_clear"):
                    self._names.add(name)
                self.visit(member)

    def _visit_code(self, function: FunctionType) -> None:
        self._functions.add(function)
        module = str(function.__globals__.get("__name__"))
        if self._is_users(module):
            defaults = *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()
            self._sentinels.update(id(each) for each in defaults if compares_by_identity(each))
            names = _names_in(function.__code__)
            self._names |= names
            if not function.__name__.startswith("__"):
                self._names.add(function.__name__)
            for name in (module, *names):  # a function may import a module for itself
                if name in sys.modules:
                    self.visit(sys.modules[name])

    def _state_in(
        self, function: Any, path: AttributePath, seen: set[int]
    ) -> Iterator[tuple[AttributePath, object]]:
        """What a function holds that a case may change, and what those that it wraps hold."""
        if not _is_function(function) or id(function) in seen or _is_stateless(function):
            return
        seen.add(id(function))
        if hasattr(function, "cache_clear") and self._is_users(str(function.__module__)):
            yield (*path, "cache_clear"), None
        for name, inner in _wrapped_by(function):
            yield from self._state_in(inner, (*path, name), seen)
        if type(function) is not FunctionType:
            return
        if not self._is_users(str(function.__globals__.get("__name__"))):
            return  # a library's wrapper, whose insides are not ours to replace
        for name in ("__defaults__", "__kwdefaults__"):
            defaults = getattr(function, name)
            values = defaults.values() if isinstance(defaults, dict) else defaults
            if values and not any(map(compares_by_identity, values)):
                yield (*path, name), defaults
        for place, value in _attributes_and_cells(function, path).items():
            self.visit(value)
            if _is_function(value):
                yield from self._state_in(value, place, seen)
            elif not isinstance(value, type | ModuleType) and place[-1] != "cache_clear":
                yield place, value


def _attributes_and_cells(function: FunctionType, path: AttributePath) -> dict[AttributePath, Any]:
    held = {(*path, name): value for name, value in vars(function).items()}
    for index, cell in enumerate(function.__closure__ or ()):
        with suppress(ValueError):  # the cell is empty
            held[*path, index, "cell_contents"] = cell.cell_contents
    return held


def _is_function(value: object) -> bool:
    """Whether it is a function, or wraps one as a property or `functools.cache` does."""
    return type(value) is FunctionType or hasattr(type(value), "__get__")


def _is_stateless(function: Any) -> bool:
    return type(function) is FunctionType and not (
        function.__dict__
        or function.__closure__
        or function.__defaults__
        or function.__kwdefaults__
    )


def _may_hold_code(kind: type) -> bool:
    return kind in _CALLERS or hasattr(kind, "__get__")


def _wrapped_by(value: Any) -> list[tuple[str, Any]]:
    """The functions inside a decorator or a descriptor, with the attribute that holds each."""
    names = ("__wrapped__",) if type(value) is FunctionType else _WRAPPED
    return [(name, inner) for name in names if callable(inner := getattr(value, name, None))]


def _can_vary(owner: ModuleType | type, name: str, value: Any) -> bool:
    """Whether a worker's own import may have given the name another value."""
    if name.startswith("__") or isinstance(owner, EnumMeta) or isinstance(value, ModuleType):
        return False
    if not (isinstance(value, type) or _is_function(value)):
        return True  # data
    if getattr(value, "__name__", name) != name:
        return True  # an alias, as after `heuristic = manhattan`
    # Code under its own name varies only if it was defined elsewhere in the user's program.
    module = getattr(value, "__module__", "builtins")
    if isinstance(owner, type) or not is_user_module(str(module)):
        return False
    return (module, getattr(value, "__qualname__", name)) != (owner.__name__, name)


@lru_cache(maxsize=4096)
def _names_in(code: CodeType) -> frozenset[str]:
    inner = (_names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return frozenset(code.co_names).union(*inner)


@contextmanager
def assigned(variables: Sequence[Variable]) -> Iterator[None]:
    """Give the variables these values for a while, during which other threads wait their turn."""
    with _lock if variables else nullcontext(), ExitStack() as undo:
        for variable in variables:
            holder, name = _holder(variable), variable.path[-1]
            if name == "cache_clear":
                if hasattr(holder, name):
                    holder.cache_clear()
            elif holder is not None:
                undo.enter_context(_swapped(holder, name, variable.value))
        yield


@contextmanager
def _swapped(holder: Any, name: str, value: object) -> Iterator[None]:
    if isinstance(holder, type):  # `getattr` would give what it inherits, and call descriptors
        old = vars(holder).get(name, _ABSENT)
    else:
        old = getattr(holder, name, _ABSENT)
    setattr(holder, name, value)
    try:
        yield
    finally:
        if old is _ABSENT:
            delattr(holder, name)
        else:
            setattr(holder, name, old)


def _holder(variable: Variable) -> Any:
    """The object whose attribute the variable is; None if the worker's function lacks that path."""
    if len(variable.path) == 1:
        return variable.owner
    name, *steps, _ = variable.path
    with suppress(AttributeError, LookupError, TypeError, ValueError):
        holder = vars(variable.owner)[name]
        for step in steps:
            holder = holder.__closure__[step] if isinstance(step, int) else getattr(holder, step)
        return holder
    return None
