"""What compiled code takes from Python objects, as a recipe that can be followed for new ones.

Each read fetches an object from an earlier one. Code is used again only if every read passes its
guard: the same function, the same constant, data of the same shape.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from math import inf
from time import thread_time
from typing import Any, NamedTuple

from statesearch.jit.binding.converter import Converter, OutOfTime
from statesearch.jit.binding.counters import Counter, counter_of
from statesearch.jit.binding.roster import Column, Roster
from statesearch.jit.binding.selection import Selection
from statesearch.jit.ir.value import Value
from statesearch.jit.kinds import classes, enums
from statesearch.jit.kinds.references import Reference
from statesearch.jit.lessons import Lessons
from statesearch.support.processes import process_lock


def _global(function: Any, name: str) -> object:
    names = function.__globals__
    return names[name] if name in names else function.__builtins__[name]


FETCH: dict[str, Callable[[Any, Any], Any]] = {
    "itself": lambda obj, _: obj,
    "item": lambda obj, key: obj[key],
    "attribute": getattr,
    "has": hasattr,
    "attribute names": lambda obj, _: tuple(dir(obj)),
    "global": _global,
    "cell": lambda function, index: function.__closure__[index].cell_contents,
    "default": lambda f, key: (f.__kwdefaults__ if isinstance(key, str) else f.__defaults__)[key],
    "code": lambda function, _: function.__code__,
    "name": lambda obj, _: obj.__name__,
    "partial": lambda call, key: (call.keywords if isinstance(key, str) else call.args)[key],
    "partial form": lambda call, _: (len(call.args), *call.keywords),
    "getter form": lambda getter, _: len(getter.__reduce__()[1]),
    "getter": lambda getter, position: getter.__reduce__()[1][position],
    "declared": classes.declared,
    "inherited": lambda cls, key: classes.declared(cls, *key),
    "column": Column,
    "counter": counter_of,
    "members": enums.column,
    "member": lambda cls, key: getattr(enums.members_of(cls)[key[0]], key[1]),
    "members by name": lambda cls, _: dict(cls.__members__),
    "mixed in": lambda cls, _: tuple(cls._member_type_(each._value_) for each in cls),
}


class Converted(NamedTuple):
    shape: Value
    words: list[int]
    keep: object
    seconds: float | None  # to convert it again; None where it is immutable, and kept
    texts: set[str]
    changeable: list[Sequence[Any]]
    selection: Selection | None


class _ImmutableData:
    """Converted once, for as long as somebody else holds the object too."""

    SIZE = 64

    def __init__(self) -> None:
        self._entries: dict[int, tuple[object, Converted]] = {}

    def convert(
        self, obj: object, deadline: float, roster: Roster, selection: Selection | None
    ) -> Converted:
        if entry := self._entries.get(id(obj)):
            return entry[1]
        converter, began = Converter(False, deadline, roster, selection), thread_time()
        shape, columns = converter.convert([obj])
        seconds = None if converter.immutable else thread_time() - began
        words = [column[0] for column in columns]
        changeable = [] if converter.immutable else converter.changeable
        converted = Converted(
            shape, words, converter.keep, seconds, converter.texts, changeable, selection
        )
        if converter.immutable and converter.keep and not isinstance(obj, bytes):
            with process_lock("immutable data"):
                # Two references are the entry's own and the argument of getrefcount.
                live = [each for each in self._entries.values() if sys.getrefcount(each[0]) > 2]
                kept = [*live[-self.SIZE :], (obj, converted)]
                self._entries = {id(each[0]): each for each in kept}
        return converted


_immutable = _ImmutableData()


class Conversions:
    """Converts each object of one search once, and all of them within `seconds` or OutOfTime."""

    def __init__(self, seconds: float = inf, roster: Roster | None = None) -> None:
        self.done: dict[Hashable, Converted] = {}  # by id, or by `Column`
        self.roster = roster or Roster()
        self._seconds = seconds

    def of(self, obj: object, selection: Selection | None = None) -> Converted:
        if isinstance(obj, Column):
            if obj not in self.done:
                self.complete([obj])
            return self.done[obj]
        if id(obj) not in self.done or self.done[id(obj)].selection != selection:
            self.done[id(obj)] = self._convert(obj, selection)
        return self.done[id(obj)]

    def _convert(self, obj: object, selection: Selection | None = None) -> Converted:
        deadline = thread_time() + self._seconds
        converted = _immutable.convert(obj, deadline, self.roster, selection)
        self._seconds = deadline - thread_time()
        return converted._replace(keep=(obj, converted.keep))  # holding `obj` keeps its id unique

    def complete(self, columns: Sequence[Column]) -> None:
        """Convert these columns, until they hold all the objects that they lead to."""
        while short := [column for column in columns if not self._is_complete(column)]:
            for column in short:
                self.done[column] = self._convert(self.roster.values(column))
            parts = ((x, part) for x in columns for part in self.done[x].shape.parts())
            links = [column for column, part in parts if isinstance(part, Reference)]
            deadline = thread_time() + self._seconds
            for _ in self.roster.explore(links):  # converting would find only one step each time
                self._seconds = deadline - thread_time()
                if self._seconds < 0:
                    raise OutOfTime(-self._seconds)

    def _is_complete(self, column: Column) -> bool:
        count = len(self.roster.objects.get(column.cls, ()))
        return column in self.done and self.done[column].words[-1] == count


@dataclass(eq=False, repr=False)
class Read:
    """Fetches from what read number `parent` gave; or, if that is None, from `source`.

    guard: "constant", "identity", "equal", "type", "alias", "data", "cache" or "counter".
    name: the read's entry in `Lessons.varying`.
    """

    parent: int | None
    source: object
    fetch: str
    key: Any
    guard: str = "type"
    expected: Any = None
    name: Hashable = None
    selection: Selection | None = None


_WITH_WORDS = ("data", "cache", "counter")  # as `Read.guard`
# As `Read.source`.
ARGUMENTS = object()


@dataclass(eq=False, repr=False)
class Binding:
    """The words that compiled code reads, and the objects that they point into."""

    words: list[int] = field(default_factory=list)
    keep: list[object] = field(default_factory=list)
    counters: dict[int, Counter] = field(default_factory=dict)  # by the word that counts for it


@dataclass(eq=False, repr=False)
class Recipe:
    """What code relies on.

    pinned: the words, by position, on whose values it does.
    is_from_disk: whether it has yet to fit anything in this process.
    """

    lessons: Lessons
    reads: list[Read] = field(default_factory=list)
    pinned: dict[int, int] = field(default_factory=dict)
    is_from_disk: bool = False

    def data(self, arguments: Sequence[object]) -> list[tuple[Any, Read]] | None:
        """The objects that have words, with their reads; None if a guard fails."""
        if (objects := self.fetch(arguments)) is None:
            return None
        pairs = zip(objects, self.reads, strict=True)
        return [(obj, read) for obj, read in pairs if read.guard in _WITH_WORDS]

    def fetch(self, arguments: Sequence[object]) -> list[Any] | None:
        """What each read gives; None if a guard fails."""
        objects: list[Any] = []
        for read in self.reads:
            source = read.source if read.parent is None else objects[read.parent]
            try:
                obj = FETCH[read.fetch](arguments if source is ARGUMENTS else source, read.key)
            except Exception:
                return None
            objects.append(obj)
            if read.guard not in _WITH_WORDS and not _passes(read, obj, objects):
                if read.guard == "constant" and not self.is_from_disk:
                    self.lessons.varying.add(read.name)
                return None
        self.is_from_disk = False
        return objects

    def follow(self, arguments: Sequence[object], conversions: Conversions) -> Binding | None:
        """None if the code does not fit these arguments."""
        if (data := self.data(arguments)) is None:
            return None
        binding = Binding()
        columns = [obj for obj, read in data if read.fetch == "column"]
        if columns:  # they must wait for all the objects that other data has
            for obj, read in data:
                if read.fetch not in ("column", "counter"):
                    conversions.of(obj, read.selection)
            conversions.complete(columns)
        for obj, read in data:
            if read.guard == "counter":
                binding.counters[len(binding.words)] = obj
                binding.words.append(0)
                continue
            converted = conversions.of(obj, read.selection)
            if converted.shape != read.expected:
                return None
            binding.words += converted.words
            binding.keep.append(converted.keep)
        if has_copied_cache(data, conversions):
            return None
        fits = all(binding.words[index] == word for index, word in self.pinned.items())
        return binding if fits else None


def has_copied_cache(data: list[tuple[Any, Read]], conversions: Conversions) -> bool:
    """Whether a cache is part of other data too, where its new entries would not show."""
    caches = {id(obj) for obj, read in data if read.guard == "cache"}
    others = (conversions.of(obj, x.selection) for obj, x in data if caches and x.guard == "data")
    return any(not caches.isdisjoint(map(id, x)) for each in others for x in each.changeable)


def _passes(read: Read, obj: Any, objects: list[Any]) -> bool:
    match read.guard:
        case "identity":
            return obj is read.expected
        case "alias":
            return obj is objects[read.expected]
        case "constant" | "equal":
            return _is_same(obj, read.expected)
    return type(obj) is read.expected


def _is_same(obj: Any, expected: Any) -> bool:
    """Equal, and alike in all that code could tell: 1 is not True, nor 0.0 the same as -0.0."""
    if obj is expected or type(obj) is not type(expected):
        return obj is expected
    if type(obj) is tuple:
        return len(obj) == len(expected) and all(map(_is_same, obj, expected))
    return repr(obj) == repr(expected) if type(obj) in (float, complex) else bool(obj == expected)


def is_literal(obj: object, room: int = 64) -> bool:
    """Whether `obj` is small and immutable enough to be written into the code."""
    if type(obj) is tuple:
        return len(obj) <= room and all(is_literal(item, room // len(obj)) for item in obj)
    if type(obj) is str:
        return len(obj) <= 64
    return obj is None or type(obj) in (int, bool, float, complex) or isinstance(obj, Enum)
