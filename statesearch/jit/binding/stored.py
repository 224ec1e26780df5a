"""Programs on disk, so that a later process need not translate again.

A recipe guards a stored program as it does any other. What it holds by identity is found again by
name: a module, a function, a class, a class's member, or a lambda by its place in a global. A
function is guarded by its code. A class is looked into while translating, so it must also have the
same outline and source file. A program that holds anything else, such as a class that is local to
a function, is not stored.
"""

from __future__ import annotations

import dataclasses
import marshal
import os
import pickle
import sys
import types
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from enum import Enum
from functools import cache, partial, reduce
from io import BytesIO
from itertools import chain, islice
from operator import attrgetter, itemgetter
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from statesearch.jit.backend import disk
from statesearch.jit.binding.call import Program
from statesearch.jit.binding.layout import Layout
from statesearch.jit.binding.recipe import ARGUMENTS, Read, is_literal
from statesearch.jit.kinds.classes import ABSENT, CACHED
from statesearch.jit.lessons import Lessons
from statesearch.support.ownership import owner_of

PROGRAMS_PER_NAME = 4

# Known by their position here, since they have no name of their own.
_MARKS = (ARGUMENTS, ABSENT, CACHED, *map(vars(types).get, types.__all__))
_WRAPPED = ("fget", "fset", "func", "__func__", "__wrapped__")  # where a member has its function
_NAMELESS = (FunctionType, partial, attrgetter, itemgetter)
_MOST_ITEMS, _MOST_FIELDS = 64, 4

# The classes of these packages need no outline, since the key has their version.
_KNOWN_BY_VERSION = ("_ctypes", "abc", "builtins", "collections", "enum", "statesearch", "typing")
# These come and go as a class is used, and the translator reads none of them.
_UNREAD = (
    "__doc__",
    "__slotnames__",
    "__annotations__",
    "__annotations_cache__",
    "_value2member_map_",
)


def store(name: object, program: Program, extra: object, home: str | None = None) -> None:
    """Keep a program, with anything else that goes with it. `name` is made of literals and code.

    home: a module in whose tuples, lists and dicts a function with no name may be found again.
    """
    with suppress(Exception):  # then the next process translates again
        reads = list(map(_portable, program.recipe.reads))
        recipe = replace(program.recipe, reads=reads, is_from_disk=True)
        file = BytesIO()
        pickler = _NamingPickler(file, sys.modules.get(home or ""))
        pickler.dump((replace(program, recipe=recipe), extra))
        sources = (read.source for read in reads if read.source is not None)
        if all(map(pickler.persistent_id, sources)):  # a copy would not follow its original
            key, entry = _key(name), file.getvalue()
            others = [other for other in _entries(key) if other != entry]
            disk.write(key, marshal.dumps([entry, *others][:PROGRAMS_PER_NAME]))


def fetch(name: object, lessons: Lessons) -> Iterator[tuple[Program, Any]]:
    """The programs that may fit in this process, each with its `extra`; the newest last.

    lessons: what the programs are to add to, in place of those of the process that stored them.
    """
    for entry in reversed(_entries(_key(name))):
        with suppress(Exception):
            yield _NamingUnpickler(BytesIO(entry), lessons).load()


def _entries(key: str) -> list[bytes]:
    entries: list[bytes] = marshal.loads(disk.read(key) or marshal.dumps([]))
    return entries


def _key(name: object) -> str:
    return disk.digest(repr((sys.version, _package_stamp(), _outline(name))).encode())


@cache
def _package_stamp() -> list[tuple[str, int, int]]:
    """Changes with any of statesearch's own files."""
    folders, stamp = [str(Path(__file__).parents[2])], []
    for folder in folders:
        for entry in os.scandir(folder):
            if entry.name.endswith(".py"):
                stamp.append((entry.path, entry.stat().st_size, entry.stat().st_mtime_ns))
            elif entry.is_dir() and entry.name != "__pycache__":
                folders.append(entry.path)
    return sorted(stamp)


def _portable(read: Read) -> Read:
    return replace(read, guard="equal") if isinstance(read.expected, CodeType) else read


class _NamingPickler(pickle.Pickler):
    def __init__(self, file: BytesIO, home: ModuleType | None) -> None:
        super().__init__(file)
        self._names: dict[int, tuple[Any, ...]] = {id(x): ("mark", n) for n, x in enumerate(_MARKS)}
        self._item_names = {
            id(item): ("item", home, variable, position, type(item).__name__)
            for variable, value in (vars(home) if home else {}).items()
            for position, item in enumerate(_first_items(value))
            if type(item) in _NAMELESS
        }

    def persistent_id(self, obj: Any) -> tuple[Any, ...] | None:
        if isinstance(obj, Lessons):
            return ("lessons",)
        if isinstance(obj, CodeType):
            return "code", marshal.dumps(obj)
        if isinstance(obj, Enum):
            return "member", type(obj), "_member_map_", ("[]", obj._name_)
        if id(obj) not in self._names and isinstance(obj, ModuleType):
            self._names[id(obj)] = "global", obj.__name__, "", None
        elif id(obj) not in self._names and isinstance(obj, type | FunctionType | CACHED):
            self._name_global(obj)
        return self._names.get(id(obj)) or self._item_names.get(id(obj))

    def _name_global(self, obj: Any) -> None:
        with suppress(LookupError, AttributeError):
            if _global(obj.__module__, obj.__qualname__) is obj:
                outline = _class_outline(obj) if isinstance(obj, type) else None
                self._names[id(obj)] = "global", obj.__module__, obj.__qualname__, outline
                # A base may have no name, as in `class Point(namedtuple("Point", "x y"))`.
                for position, base in enumerate(obj.__mro__ if isinstance(obj, type) else ()):
                    if base.__module__ == obj.__module__:
                        self._names.setdefault(id(base), ("base", obj, position))
        for base in reversed(obj.__mro__) if isinstance(obj, type) else ():
            for name, member in vars(base).items():
                if hasattr(type(member), "__get__"):
                    self._names.setdefault(id(member), ("member", base, name, ()))
                    for inner in _WRAPPED:
                        if isinstance(function := getattr(member, inner, None), FunctionType):
                            self._names.setdefault(id(function), ("member", base, name, (inner,)))

    def reducer_override(self, obj: Any) -> Any:
        if type(obj) is Layout:  # its examples are the user's objects
            return object.__new__, (Layout,), vars(obj) | {"_examples": ()}
        if owner_of(type(obj).__module__) not in ("statesearch", "python"):
            raise pickle.PicklingError(f"{type(obj).__name__} has no name")
        return NotImplemented


class _NamingUnpickler(pickle.Unpickler):
    def __init__(self, file: BytesIO, lessons: Lessons) -> None:
        super().__init__(file)
        self._lessons = lessons
        self._class_outline = cache(_class_outline)  # a class is named again at each use

    def persistent_load(self, name: tuple[Any, ...]) -> Any:
        match name:
            case ("lessons",):
                return self._lessons
            case "mark", number:
                return _MARKS[number]
            case "code", image:
                return marshal.loads(image)
            case "item", home, variable, position, kind:
                if type(item := _first_items(vars(home)[variable])[position]).__name__ != kind:
                    raise pickle.UnpicklingError(f"{variable} has changed")
                return item
            case "base", cls, position:
                return cls.__mro__[position]
            case "member", cls, member, ("[]", key):
                return vars(cls)[member][key]
            case "member", cls, member, path:
                return reduce(getattr, path, vars(cls)[member])
        _, module, qualname, outline = name
        obj = _global(module, qualname)
        if outline is not None and self._class_outline(obj) != outline:
            raise pickle.UnpicklingError(f"{qualname} has changed")
        return obj


def _first_items(value: Any) -> list[Any]:
    """Those of a tuple, a list or a dict's values, with a tuple among them opened up."""
    if type(value) not in (tuple, list, dict):
        return []
    items = islice(value.values() if type(value) is dict else value, _MOST_ITEMS)
    rows = (item[:_MOST_FIELDS] if type(item) is tuple else [item] for item in items)
    return list(chain.from_iterable(rows))


def _global(module: str, qualname: str) -> Any:
    """Only our own modules are imported for it."""
    if owner_of(module) == "statesearch":
        __import__(module)
    return reduce(getattr, filter(None, qualname.split(".")), sys.modules[module])


def _class_outline(cls: type) -> str:
    parts: list[object] = []
    for base in (*cls.__mro__, *type(cls).__mro__):
        parts.append((base.__module__, base.__qualname__))
        if base.__module__.partition(".")[0] not in _KNOWN_BY_VERSION:
            file = getattr(sys.modules.get(base.__module__), "__file__", None)
            parts.append(file and _digest(file, os.stat(file).st_mtime_ns))
            members = (pair for pair in vars(base).items() if pair[0] not in _UNREAD)
            parts += [(name, _outline(x, is_data=name[0] != "_")) for name, x in members]
    return disk.digest(repr(parts).encode())


@cache
def _digest(file: str, _changed: int) -> str:
    return disk.digest(Path(file).read_bytes())


def _outline(obj: Any, is_data: bool = False) -> object:
    """All that the translator may learn of an object with no guard on it."""
    if isinstance(obj, Enum):
        return obj._name_, _outline(obj._value_, is_data=True)
    if isinstance(obj, CodeType):
        return obj.co_filename, obj.co_qualname, obj.co_code, obj.co_names, _outline(obj.co_consts)
    if isinstance(obj, FunctionType):
        defaults = (*(obj.__defaults__ or ()), *(obj.__kwdefaults__ or {}).values())
        return _outline(obj.__code__), [_outline(each, is_data=True) for each in defaults]
    if isinstance(obj, dataclasses.Field):
        return [_outline(getattr(obj, name), True) for name in obj.__slots__ if name != "type"]
    if is_literal(obj) or isinstance(obj, str | bytes):
        return repr(obj)
    if type(obj) in (tuple, list, dict) and not is_data:
        return list(map(_outline, obj.items() if type(obj) is dict else obj))
    if type(obj).__module__ == "dataclasses" and "__repr__" in vars(type(obj)):
        return repr(obj)
    if isinstance(obj, property | staticmethod | classmethod):
        return [_outline(getattr(obj, name, None)) for name in _WRAPPED]
    return (obj if isinstance(obj, type) else type(obj)).__qualname__
