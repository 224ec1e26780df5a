"""Brings Python objects into a translation, and writes down the recipe for doing so again."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Sequence
from dataclasses import replace
from enum import Enum
from types import BuiltinFunctionType, FunctionType, MethodType, MethodWrapperType, ModuleType
from typing import Any

from statesearch.jit.binding import buffers, recipe
from statesearch.jit.binding.recipe import ARGUMENTS, FETCH, Conversions, Converted, Read
from statesearch.jit.definitions import is_ours
from statesearch.jit.errors import Unsupported
from statesearch.jit.ir import arithmetic
from statesearch.jit.ir.builder import float_ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import NONE, Observation, Opaque, Value, with_article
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
        self._sources: list[object] = []  # keeps their ids unique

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
            if is_fixed and (fetch == "global" or not _is_data(obj) or recipe.is_literal(obj)):
                return self.ours(obj)
            read = self._add(host, fetch, key)
            read.name = getattr(host.obj, "__module__", None), fetch, key
            varies = read.name in self.recipe.lessons.varying
            self._found[entry] = self._take(read, obj, constant and not varies)
        found = self._found[entry]
        if isinstance(found, _Loaded):
            return found.value(self.t)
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
        self._sources.append(host.obj)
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

    def _take(self, read: Read, obj: Any, constant: bool) -> object:
        host = Host(obj, len(self.recipe.reads) - 1)
        if obj is None or (constant and recipe.is_literal(obj)):
            read.guard, read.expected = "constant" if obj is not None else "identity", obj
            return obj
        if read.fetch == "itself" or _is_data(obj):
            converted = self._conversions.of(obj)
            read.guard, read.expected = "data", converted.shape
            loaded = _Loaded(converted, len(self.binding.words))
            self.binding.words += converted.words
            self.binding.keep.append(converted.keep)
            self.texts |= converted.texts
            return loaded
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

    def __init__(self, converted: Converted, first: int) -> None:
        self._shape, self._words, self._first = converted.shape, converted.words, first

    def value(self, t: Context) -> Value:
        made = t.function.at_entry
        if self not in made:
            words = self._words
            with t.filling(t.function.entry):
                value = load(t, t.offset("%words", self._first), self._shape).as_data()
            if isinstance(value, Int | Span):
                observed = Observation(words[-1], frozenset([self._first + len(words) - 1]))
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
