"""Brings Python objects into the translation, and writes down the recipe for doing so again."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from enum import Enum
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from statesearch.jit import buffers, reads
from statesearch.jit.errors import HUGE_INT, Unsupported
from statesearch.jit.frontend.source import is_ours
from statesearch.jit.ir import INT_MAX, INT_MIN, Builder, Ref, float_ref
from statesearch.jit.values import (
    INT,
    NEVER,
    NONE,
    Bool,
    Float,
    Hint,
    Host,
    Int,
    Opaque,
    Seq,
    Tuple,
    Value,
    View,
)

_DATA = (int, float, str, bytes, list, set, frozenset, dict, range)
FIXED = (type, ModuleType, Enum, type(int.bit_count))  # guarded by identity
_LONGEST_TUPLE_OF_OBJECTS = 32


def literal(builder: Builder, obj: object) -> Value:
    """A constant."""
    match obj:
        case None:
            return NONE
        case bool():
            return Bool(int(obj))
        case int():
            fits = INT_MIN <= obj <= INT_MAX
            return Int(obj) if fits else Opaque(f"uses {HUGE_INT}")
        case float():
            return Float(float_ref(obj))
        case str():
            pointer = builder.constant_array("i32", list(map(ord, obj)))
            return Seq(pointer, Int(len(obj)), NEVER, "str", "w")
        case bytes():
            pointer = builder.constant_array("i8", list(obj))
            return Seq(pointer, Int(len(obj)), INT, "bytes", "B")
        case tuple():
            return Tuple(tuple(literal(builder, item) for item in obj))
    return Opaque(f"uses a {type(obj).__name__}")


def list_of_functions(items: tuple[Value, ...]) -> View:
    """A list that can be gone over, but cannot be put in memory."""

    def get(index: Int) -> Value:
        if not isinstance(index.ref, int):
            raise Unsupported("chooses a function at run time")
        return items[index.ref]

    return View(lambda: Int(len(items)), get, alike=False, kind="list")


class Hosts:
    """Globals and class attributes become constants; fields and closures become arguments."""

    def __init__(
        self, builder: Builder, arguments: Sequence[object], memo: dict[int, reads.Converted]
    ) -> None:
        self.recipe = reads.Recipe()
        self.binding = reads.Binding()
        self._builder = builder
        self._arguments = arguments
        self._memo = memo
        self._values: dict[Hashable, Value] = {}
        self._by_identity: dict[int, Host] = {}

    def argument(self, index: int) -> Value:
        return self.read(Host(self._arguments, -1), "item", index)

    def given(self, obj: object) -> Value:
        """An object that the code itself fixes, such as the class of a state."""
        if reads.is_literal(obj):
            return literal(self._builder, obj)
        return self.read(Host(None, -1), "given", obj)

    def ours(self, obj: object) -> Value:
        """An object of statesearch's own, which needs no guard."""
        return literal(self._builder, obj) if reads.is_literal(obj) else Host(obj, None)

    def attribute(self, host: Host, name: str) -> Value:
        """Properties are pure, so they too are worked out before the code runs."""
        owner = host.obj
        on_class = name not in getattr(owner, "__dict__", ()) and reads.is_literal(
            getattr(type(owner), name, self)
        )
        return self.read(host, "attribute", name, on_class or isinstance(owner, type | ModuleType))

    def read(self, host: Host, fetch: str, key: Any, constant: bool = False) -> Value:
        entry = host.read, fetch, id(key) if fetch == "given" else key
        if (known := self._values.get(entry)) is not None:
            return known
        try:
            obj = reads.FETCH[fetch](host.obj, key)
        except Exception as error:
            raise Unsupported(f"cannot read {key} ({type(error).__name__}: {error})") from None
        if host.read is None or (fetch == "global" and is_ours(host.obj)):
            return self.ours(obj)
        read = reads.Read(host.read, fetch, key)
        read.name = (getattr(host.obj, "__module__", None), *entry[1:])
        self.recipe.reads.append(read)
        constant = constant and read.name not in reads.varying
        value = self._values[entry] = self._take(read, obj, constant)
        return value

    def require(self, host: Host, fetch: str) -> None:
        """Tie the code to a fact about an object."""
        if host.read is not None:
            fact = reads.FETCH[fetch](host.obj, None)
            self.recipe.reads.append(reads.Read(host.read, fetch, None, "constant", fact))

    def solid(self, host: Host) -> Value:
        if callable(host.obj) or isinstance(host.obj, ModuleType) or host.read is None:
            return Opaque("chooses a function at run time")
        return self.read(host, "itself", None)

    def pin(self, hint: Hint) -> int:
        """Make the code rely on a value that follows from the data."""
        self.recipe.pinned |= {index: self.binding.words[index] for index in hint.words}
        return hint.value

    def _take(self, read: reads.Read, obj: Any, constant: bool) -> Value:
        host = Host(obj, len(self.recipe.reads) - 1)
        if obj is None or (constant and reads.is_literal(obj)):
            read.guard, read.expected = "constant" if obj is not None else "identity", obj
            return literal(self._builder, obj)
        if type(obj) in (tuple, list) and _holds_objects(obj):
            read.guard, read.expected = "length", (type(obj), len(obj))
            items = tuple(self.read(host, "item", index) for index in range(len(obj)))
            return Tuple(items) if type(obj) is tuple else list_of_functions(items)
        if read.fetch == "itself" or _is_data(obj):
            converted = reads.convert_once(obj, self._memo)
            read.guard, read.expected = "data", converted.shape
            return self._load(converted)
        if is_method_of_data(obj):
            read.expected = type(obj)
        elif isinstance(obj, BuiltinFunctionType):  # a method of a class is made anew each time
            read.guard, read.expected = "equal", obj
        elif isinstance(obj, FIXED):
            read.guard, read.expected = "identity", obj
        elif isinstance(obj, FunctionType):
            read.guard, read.expected = "code", obj.__code__
        elif first := self._by_identity.get(id(obj)):
            read.guard, read.expected = "alias", first.read
            return first
        else:
            read.expected = type(obj)
            if not isinstance(obj, MethodType):
                self._by_identity[id(obj)] = host
        return host

    def _load(self, converted: reads.Converted) -> Value:
        first, emit = len(self.binding.words), self._builder.emit_first
        self.binding.words += converted.words
        self.binding.keep.append(converted.keep)
        refs: list[Ref] = []
        for index, (kind, _) in enumerate(converted.shape.leaves(), first):
            place = emit(f"getelementptr i64, ptr %words, i64 {index}")
            ref = emit(f"load {'i64' if kind == 'i1' else kind}, ptr {place}, align 8")
            refs.append(emit(f"trunc i64 {ref} to i1") if kind == "i1" else ref)
        value = converted.shape.rebuilt(iter(refs))
        if isinstance(value, Int | Seq):
            hint = Hint(converted.words[-1], frozenset([len(self.binding.words) - 1]))
            if isinstance(value, Int):
                return replace(value, hint=hint)
            return replace(value, length=replace(value.length, hint=hint))
        return value


def is_method_of_data(obj: object) -> bool:
    """Such as `goals.__contains__`."""
    return isinstance(obj, BuiltinFunctionType) and _is_data(obj.__self__)


def _is_data(obj: object) -> bool:
    cls = type(obj)
    plain = isinstance(obj, _DATA) or cls is tuple or buffers.is_buffer(cls)
    return plain or (buffers.is_numpy(cls) and not callable(obj))


def _holds_objects(items: Sequence[Any]) -> bool:
    """Whether a tuple or a list holds functions, which cannot be data."""
    return len(items) <= _LONGEST_TUPLE_OF_OBJECTS and any(
        callable(item) or (type(item) is tuple and _holds_objects(item)) for item in items
    )
