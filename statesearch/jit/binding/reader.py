"""Brings Python objects into a translation, and writes down the recipe for doing so again."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Sequence
from dataclasses import replace
from enum import Enum
from types import BuiltinFunctionType, FunctionType, MethodType, MethodWrapperType, ModuleType
from typing import Any

from statesearch.jit.binding import buffers, changing, recipe
from statesearch.jit.binding.counters import HOLD_COUNTS
from statesearch.jit.binding.recipe import ARGUMENTS, FETCH, Conversions, Read
from statesearch.jit.binding.selection import selection_for
from statesearch.jit.definitions import is_ours
from statesearch.jit.errors import Restart, Unsupported
from statesearch.jit.ir import arithmetic
from statesearch.jit.ir.builder import float_ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import NONE, Observation, Opaque, Value, with_article
from statesearch.jit.kinds.caches import Cache, Tally
from statesearch.jit.kinds.complexes import Complex
from statesearch.jit.kinds.enums import Member, code_of
from statesearch.jit.kinds.hosts import FIXED, Host
from statesearch.jit.kinds.numbers import INT, Bool, Float, Int
from statesearch.jit.kinds.spans import Span, load
from statesearch.jit.kinds.strings import Character, literal_text
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.kinds.wide import TOO_WIDE, WideInt
from statesearch.jit.lessons import MAX_BITS, Lessons
from statesearch.support.frozen import is_frozen_mapping
from statesearch.support.ownership import owner_of

_DATA = (int, float, complex, str, bytes, list, deque, set, frozenset, dict, range, Enum)
_GUARDED_BY_IDENTITY = (type, ModuleType, type(int.bit_count), type(object.__init__))


class ObjectReader:
    """Globals and class attributes become constants; fields and closures become arguments.

    It serves all the passes of one translation, as their `objects`. `t` is the present pass.
    """

    t: Context

    def __init__(
        self, arguments: Sequence[object], conversions: Conversions, lessons: Lessons
    ) -> None:
        self.recipe = recipe.Recipe(lessons)
        self.binding = recipe.Binding()
        self.texts: set[str] = set()
        self._arguments = arguments
        self._conversions = conversions
        self._found: dict[Hashable, Any] = {}  # a Host, a literal, or a `_Loaded`
        self._required: dict[Hashable, Any] = {}
        self._by_identity: dict[int, Host] = {}
        self._fetches: list[changing.Fetch] = []  # also keeps the ids of their sources unique
        self._loaded: list[_Loaded] = []
        self._columns: list[_Loaded] = []
        self._caches: set[int] = set()  # by id
        self._tallies: set[int] = set()  # those among the caches that hold counters
        self._counters: dict[Hashable, int] = {}  # the position of each one's word
        self.roster = conversions.roster

    def argument(self, index: int) -> Value:
        return self.read(Host(ARGUMENTS, FIXED), "item", index)

    def constant(self, obj: object) -> Value:
        if recipe.is_literal(obj) or type(obj) in (bytes, str):
            return self._literal(obj)
        if _is_data(obj):
            return self.read(Host(obj, FIXED), "itself")
        return Host(obj, None if _is_ours(obj) else FIXED)

    def ours(self, obj: object) -> Value:
        return self._literal(obj) if recipe.is_literal(obj) else Host(obj, None)

    def read(self, host: Host, fetch: str, key: Any = None, constant: bool = False) -> Value:
        entry = id(host.obj), host.read_number, fetch, key
        if entry not in self._found:
            obj = self._fetch(host, fetch, key)
            is_fixed = host.read_number is None or (fetch == "global" and is_ours(host.obj))
            is_fixed &= fetch != "column"
            if is_fixed and (fetch == "global" or not _is_data(obj) or recipe.is_literal(obj)):
                return self.ours(obj)
            read = self._add(host, fetch, key)
            read.name = getattr(host.obj, "__module__", None), fetch, key
            varies = read.name in self.recipe.lessons.varying
            self._found[entry] = self._take(read, host.obj, obj, constant and not varies)
        found = self._found[entry]
        if isinstance(found, _Loaded):
            value = found.value(self.t)
            if id(found.obj) not in self._caches:
                return value
            self.t.note("changes", found.name, self.t.facts.passes)
            return (Tally if id(found.obj) in self._tallies else Cache)(value, found.first)
        return found if isinstance(found, Host) else self._literal(found)

    def require(self, host: Host, fetch: str, key: Any = None) -> Any:
        entry = id(host.obj), host.read_number, fetch, key
        if entry not in self._required:
            fact = self._required[entry] = self._fetch(host, fetch, key)
            if host.read_number is not None:
                read = self._add(host, fetch, key)
                by_value = type(fact) is tuple or recipe.is_literal(fact)
                read.guard, read.expected = "equal" if by_value else "identity", fact
        return self._required[entry]

    def pin(self, observed: Observation) -> int:
        self.recipe.pinned |= {index: self.binding.words[index] for index in observed.words}
        return observed.value

    def pin_text(self, value: Value) -> str | None:
        loaded = self._source_of(value)
        if not loaded or type(loaded.obj) is not str:
            return None
        text: str = self.require(Host(loaded.obj, self.recipe.reads.index(loaded.read)), "itself")
        return text

    def is_data(self, value: Value) -> bool:
        return self._source_of(value) is not None

    def select(self, names: tuple[str, ...], more: str | None) -> Exception:
        for loaded in self._loaded:
            if (selection := loaded.read.selection) and selection.names == names:
                wider = None if more is None else selection._replace(names=(*names, more))
                loaded.read.selection = wider
                self._reload(loaded)
        self.t.facts.forget_shapes()
        return Restart()

    def make_cache(self, value: Value) -> None:
        if (loaded := self._source_of(value)) and isinstance(loaded.obj, dict | list):
            self._caches.add(id(loaded.obj))
            self.t.facts.forget_shapes()
            raise Restart

    def tally(self, value: Value) -> Host | None:
        if isinstance(value, Tally):
            [own] = (
                x for x in self._loaded if x.first == value.site and id(x.obj) in self._tallies
            )
            return Host(own.obj, self.recipe.reads.index(own.read))
        if (loaded := self._source_of(value)) and type(loaded.obj) in HOLD_COUNTS:
            self._tallies.add(id(loaded.obj))
            self.make_cache(value)
        return None

    def counter(self, host: Host, place: str, name: str) -> int:
        entry = id(host.obj), host.read_number, place, name
        self.t.note("changes", name, self.t.facts.passes)
        if entry not in self._counters:
            counter = self._fetch(host, "counter", (place, name))
            self._add(host, "counter", (place, name)).guard = "counter"
            self._counters[entry] = position = len(self.binding.words)
            self.binding.counters[position] = counter
            self.binding.words.append(0)
        return self._counters[entry]

    def finish(self) -> None:
        """Refuse code that reads a counter or a cache in a way that would miss its changes."""
        if not self._caches and not self._counters:
            return
        caches = set()
        for loaded in self._loaded:
            if id(loaded.obj) in self._caches:
                loaded.read.guard = "cache"
                caches.add(loaded.name)
        keys = [read.key for read in self.recipe.reads if read.guard == "counter"]
        counters = {name for place, name in keys if place != "item"}
        shapes = [loaded.read.expected for loaded in self._loaded]
        for code in self.t.facts.in_python:
            for name in changing.names_in(code):
                if self.t.knows("changes", name, self.t.facts.passes):
                    raise Unsupported(f"changes {name}, which {code.co_name} uses in Python")
        changing.check_unread(counters, caches, self._fetches, shapes)
        if recipe.has_copied_cache([(x.obj, x.read) for x in self._loaded], self._conversions):
            raise Unsupported("changes a dict or a list that is part of other data too")

    def _source_of(self, value: Value) -> _Loaded | None:
        made = self.t.function.at_entry
        return next((x for x in self._loaded if value.leaves() and made.get(x) == value), None)

    def _load(self, read: Read, owner: object, obj: Any) -> _Loaded:
        if type(obj) is dict and (selection := selection_for(owner, read.key)):
            functions = (each for each, fetch, _ in self._fetches if fetch == "code")
            texts = {x for each in functions for x in each.__code__.co_consts if type(x) is str}
            earlier = (x.read.selection for x in self._loaded if x.obj is obj)
            read.selection = next(earlier, selection.guessed(obj, texts | self.texts))
        name = changing.name_of(owner, read.fetch, read.key)
        loaded = _Loaded(obj, read, name, len(self.binding.words))
        self._reload(loaded)
        self._loaded.append(loaded)
        if read.fetch == "column":
            self._columns.append(loaded)
        # New objects make the columns longer, and may widen their shapes.
        self._conversions.complete([column.obj for column in self._columns])
        for column in self._columns:
            shape = column.read.expected
            self._reload(column)
            if column.read.expected != shape and column is not loaded:
                self.t.facts.stale = True
        return loaded

    def _reload(self, loaded: _Loaded) -> None:
        converted = self._conversions.of(loaded.obj, loaded.read.selection)
        if converted.words is not loaded.words:
            loaded.read.guard, loaded.read.expected = "data", converted.shape
            loaded.words = converted.words
            self.binding.words[loaded.first : loaded.first + len(loaded.words)] = loaded.words
            self.binding.keep.append(converted.keep)
            self.texts |= converted.texts

    def _literal(self, obj: object) -> Value:
        """A constant that is written into the code."""
        match obj:
            case None:
                return NONE
            case Enum():
                return Member(code_of(obj), type(obj))
            case bool():
                return Bool(int(obj))
            case int() if arithmetic.fits(obj):
                return Int(obj)
            case int():
                count = WideInt.words_for(obj)
                fits = 64 * count <= MAX_BITS
                return WideInt(tuple(WideInt.words_of(obj, count))) if fits else TOO_WIDE
            case float():
                return Float(float_ref(obj))
            case complex():
                return Complex(Float(float_ref(obj.real)), Float(float_ref(obj.imag)))
            case str():
                self.texts.add(obj)
                return Character(ord(obj)) if len(obj) == 1 else literal_text(self.t, obj)
            case bytes():
                pointer = self.t.constant_data([("i8", byte) for byte in obj])
                return Span(pointer, Int(len(obj)), INT, bytes, "B", is_data=True)
            case tuple():
                return Tuple(tuple([self._literal(item) for item in obj]))
        return Opaque(f"uses {with_article(type(obj).__name__)}")

    def _fetch(self, host: Host, fetch: str, key: Any) -> Any:
        self._fetches.append((host.obj, fetch if host.read_number is not None else "ours", key))
        try:
            return FETCH[fetch](self._arguments if host.obj is ARGUMENTS else host.obj, key)
        except Exception as error:
            raise Unsupported(f"cannot read {key} ({type(error).__name__}: {error})") from None

    def _add(self, host: Host, fetch: str, key: Any) -> Read:
        is_root = host.read_number in (None, FIXED)
        read = (
            Read(None, host.obj, fetch, key)
            if is_root
            else Read(host.read_number, None, fetch, key)
        )
        self.recipe.reads.append(read)
        return read

    def _take(self, read: Read, owner: object, obj: Any, constant: bool) -> object:
        host = Host(obj, len(self.recipe.reads) - 1)
        if obj is None or (constant and recipe.is_literal(obj)):
            read.guard, read.expected = "constant" if obj is not None else "identity", obj
            return obj
        if read.fetch in ("itself", "column") or _is_data(obj):
            return self._load(read, owner, obj)
        read.expected = type(obj)
        if isinstance(obj, BuiltinFunctionType) and not is_method_of_data(obj):
            read.guard, read.expected = "equal", obj  # a method of a class is made anew each time
        elif isinstance(obj, _GUARDED_BY_IDENTITY) or obj is NotImplemented:
            read.guard, read.expected = "identity", obj
            return Host(obj, None if _is_ours(obj) or obj is NotImplemented else FIXED)
        elif not isinstance(obj, MethodType | BuiltinFunctionType | MethodWrapperType):
            if (first := self._by_identity.setdefault(id(obj), host)) is not host:
                read.guard, read.expected = "alias", first.read_number
            return first
        return host


class _Loaded:
    """Data, whose leaves are among the words that the code is given."""

    def __init__(self, obj: Any, read: Read, name: str, first: int) -> None:
        self.obj, self.read, self.name, self.first = obj, read, name, first
        self.words: list[int] = []

    def value(self, t: Context) -> Value:
        made = t.function.at_entry
        if self not in made:
            words = self.words
            with t.filling(t.function.entry):
                value = load(t, t.offset("%words", self.first), self.read.expected).as_data()
            if isinstance(value, Int | Span):
                observed = Observation(words[-1], frozenset([self.first + len(words) - 1]))
                if isinstance(value, Int):
                    value = replace(value, observed=observed)
                else:
                    value = replace(value, count=replace(value.count, observed=observed))
            made[self] = value
        loaded: Value = made[self]
        return loaded


def is_method_of_data(obj: object) -> bool:
    """Such as `goals.__contains__`."""
    return isinstance(obj, BuiltinFunctionType | MethodWrapperType) and _is_data(obj.__self__)


def _is_ours(obj: object) -> bool:
    if isinstance(obj, FunctionType):
        return is_ours(obj)
    return isinstance(obj, type) and (
        obj.__module__ == "builtins" or owner_of(obj.__module__) == "statesearch"
    )


def _is_data(obj: object) -> bool:
    cls = type(obj)
    plain = isinstance(obj, _DATA) or cls is tuple or buffers.is_buffer(cls)
    return plain or is_frozen_mapping(cls) or (buffers.is_numpy(cls) and not callable(obj))
