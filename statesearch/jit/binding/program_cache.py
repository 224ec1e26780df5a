"""Programs on disk, so that a later process need not translate again.

A cached program is guarded by its recipe, as any other is. Some guards compare by identity, so
those objects cannot be pickled as copies. Each is written as a *reference*, by which the later
process finds its own:

    ("module", "mazes")
    ("global", module, "Maze.Cell", fingerprint)    a function, or a class with its fingerprint
    ("base", cls, 1)                                a base with no name, by its place in the MRO
    ("member", cls, "size", "fget")                 a member, or the function that it wraps
    ("enum", cls, "NORTH")
    ("item", module, "MOVES", 2, "function")        a lambda or the like, by its place in a global

A function is guarded by its code. The translator also reads a class without guards, so the class
must have the same *fingerprint*: a digest of its members and its source file. A program that holds
anything with no reference, such as a class that is local to a function, is not cached.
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
from functools import cache, partial
from io import BytesIO
from itertools import chain, islice
from operator import attrgetter, itemgetter
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias

from statesearch.jit.backend import disk
from statesearch.jit.binding.call import Program
from statesearch.jit.binding.layout import Layout
from statesearch.jit.binding.recipe import ARGUMENTS, Read, is_literal
from statesearch.jit.kinds.classes import ABSENT, CACHED
from statesearch.jit.lessons import Lessons
from statesearch.support.ownership import owner_of

PROGRAMS_PER_NAME = 4

_Reference: TypeAlias = tuple[Any, ...]

# These have no name to import, so a reference gives their position here.
_SINGLETONS = (ARGUMENTS, ABSENT, CACHED, *map(vars(types).get, types.__all__))
_WRAPPED = ("fget", "fset", "func", "__func__", "__wrapped__")  # where a member has its function
_NAMELESS = (FunctionType, partial, attrgetter, itemgetter)
_MOST_ITEMS, _MOST_FIELDS = 64, 4  # how far a global is searched for those

# The classes of these packages need no fingerprint, since the key has their version.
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
        pickler = _ReferencePickler(file, sys.modules.get(home or ""))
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
            yield _ReferenceUnpickler(BytesIO(entry), lessons).load()


def _entries(key: str) -> list[bytes]:
    entries: list[bytes] = marshal.loads(disk.read(key) or marshal.dumps([]))
    return entries


def _key(name: object) -> str:
    return disk.digest(repr((sys.version, _package_stamp(), _summary(name))).encode())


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
    """Code is pickled as a copy, so its guard cannot compare by identity."""
    return replace(read, guard="equal") if isinstance(read.expected, CodeType) else read


class _ReferencePickler(pickle.Pickler):
    def __init__(self, file: BytesIO, home: ModuleType | None) -> None:
        super().__init__(file)
        # Both are by id. A place in a global is the last resort, since it changes most easily.
        self._references: dict[int, _Reference] = {
            id(obj): ("singleton", position) for position, obj in enumerate(_SINGLETONS)
        }
        self._items = {
            id(item): ("item", home, variable, position, type(item).__name__)
            for variable, value in (vars(home) if home else {}).items()
            for position, item in enumerate(_first_items(value))
            if type(item) in _NAMELESS
        }

    def persistent_id(self, obj: Any) -> _Reference | None:
        """The reference to `obj`; None to pickle it as a copy."""
        if isinstance(obj, Lessons):
            return ("lessons",)
        if isinstance(obj, CodeType):
            return "code", marshal.dumps(obj)
        if isinstance(obj, Enum):
            return "enum", type(obj), obj._name_
        if isinstance(obj, ModuleType):
            return "module", obj.__name__
        if isinstance(obj, type | FunctionType | CACHED) and id(obj) not in self._references:
            self._add_global(obj)
            if isinstance(obj, type):
                self._add_members(obj)
        return self._references.get(id(obj)) or self._items.get(id(obj))

    def _add_global(self, obj: Any) -> None:
        """Refer to a function or a class by its name, if that name still leads to it."""
        with suppress(LookupError, AttributeError):
            module = _module(obj.__module__)
            if attrgetter(obj.__qualname__)(module) is not obj:
                return
            fingerprint = _fingerprint(obj) if isinstance(obj, type) else None
            self._references[id(obj)] = "global", module, obj.__qualname__, fingerprint
            # A base may have no name, as in `class Point(namedtuple("Point", "x y"))`.
            for position, base in enumerate(obj.__mro__ if isinstance(obj, type) else ()):
                if base.__module__ == obj.__module__:
                    self._references.setdefault(id(base), ("base", obj, position))

    def _add_members(self, cls: type) -> None:
        """Refer to its methods and other descriptors, and to the functions that they wrap."""
        for base in reversed(cls.__mro__):
            for name, member in vars(base).items():
                if not hasattr(type(member), "__get__"):
                    continue
                self._references.setdefault(id(member), ("member", base, name, None))
                for inner in _WRAPPED:
                    if isinstance(function := getattr(member, inner, None), FunctionType):
                        self._references.setdefault(id(function), ("member", base, name, inner))

    def reducer_override(self, obj: Any) -> Any:
        """Only objects of statesearch and of Python may be copied."""
        if type(obj) is Layout:  # its examples are the user's objects
            return object.__new__, (Layout,), vars(obj) | {"_examples": (), "roster": None}
        if owner_of(type(obj).__module__) not in ("statesearch", "python"):
            raise pickle.PicklingError(f"{type(obj).__name__} has no name")
        return NotImplemented


class _ReferenceUnpickler(pickle.Unpickler):
    def __init__(self, file: BytesIO, lessons: Lessons) -> None:
        super().__init__(file)
        self._lessons = lessons
        self._fingerprint = cache(_fingerprint)  # each use of a class repeats its reference

    def persistent_load(self, reference: _Reference) -> Any:
        match reference:
            case ("lessons",):
                return self._lessons
            case "singleton", position:
                return _SINGLETONS[position]
            case "code", image:
                return marshal.loads(image)
            case "module", name:
                return _module(name)
            case "global", module, qualname, fingerprint:
                obj = attrgetter(qualname)(module)
                if fingerprint is None or self._fingerprint(obj) == fingerprint:
                    return obj
            case "base", cls, position:
                return cls.__mro__[position]
            case "member", cls, name, inner:
                return getattr(vars(cls)[name], inner) if inner else vars(cls)[name]
            case "enum", cls, name:
                return cls._member_map_[name]
            case "item", module, variable, position, type_name:
                item = _first_items(vars(module)[variable])[position]
                if type(item).__name__ == type_name:
                    return item
        raise pickle.UnpicklingError(f"{reference} has changed")


def _first_items(value: Any) -> list[Any]:
    """The items of a tuple or a list, or a dict's values. A tuple among them gives its own."""
    if type(value) not in (tuple, list, dict):
        return []
    items = islice(value.values() if type(value) is dict else value, _MOST_ITEMS)
    rows = (item[:_MOST_FIELDS] if type(item) is tuple else [item] for item in items)
    return list(chain.from_iterable(rows))


def _module(name: str) -> ModuleType:
    """Ours are imported if need be. Importing another could run the user's code."""
    if owner_of(name) == "statesearch":
        __import__(name)
    return sys.modules[name]


def _fingerprint(cls: type) -> str:
    """A digest of the members and source files of a class, its bases and its metaclass."""
    parts: list[object] = []
    for base in (*cls.__mro__, *type(cls).__mro__):
        parts.append((base.__module__, base.__qualname__))
        if base.__module__.partition(".")[0] not in _KNOWN_BY_VERSION:
            file = getattr(sys.modules.get(base.__module__), "__file__", None)
            parts.append(file and _file_digest(file, os.stat(file).st_mtime_ns))
            for name, member in vars(base).items():
                if name not in _UNREAD:
                    parts.append((name, _summary(member, is_data=not name.startswith("_"))))
    return disk.digest(repr(parts).encode())


@cache
def _file_digest(file: str, _modified: int) -> str:
    """The time is only part of the cache's key."""
    return disk.digest(Path(file).read_bytes())


def _summary(obj: Any, is_data: bool = False) -> object:
    """All that the translator may learn of an object without a guard, as literals.

    is_data: the translator guards what it reads of this, so a collection's items are left out.
    """
    if isinstance(obj, Enum):
        return obj._name_, _summary(obj._value_, is_data=True)
    if isinstance(obj, CodeType):
        return obj.co_filename, obj.co_qualname, obj.co_code, obj.co_names, _summary(obj.co_consts)
    if isinstance(obj, FunctionType):
        defaults = (*(obj.__defaults__ or ()), *(obj.__kwdefaults__ or {}).values())
        return _summary(obj.__code__), [_summary(each, is_data=True) for each in defaults]
    if isinstance(obj, dataclasses.Field):
        return [_summary(getattr(obj, x), is_data=True) for x in obj.__slots__ if x != "type"]
    if is_literal(obj) or isinstance(obj, str | bytes):
        return repr(obj)
    if type(obj) in (tuple, list, dict) and not is_data:
        return list(map(_summary, obj.items() if type(obj) is dict else obj))
    if type(obj).__module__ == "dataclasses" and "__repr__" in vars(type(obj)):
        return repr(obj)  # the arguments of `@dataclass`
    if isinstance(obj, property | staticmethod | classmethod):
        return [_summary(getattr(obj, name, None)) for name in _WRAPPED]
    return (obj if isinstance(obj, type) else type(obj)).__qualname__
