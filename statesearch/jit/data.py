"""Converts read-only Python data to words in memory, a whole column of like values at a time."""

from __future__ import annotations

import sys
from array import array
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Sequence
from enum import Enum
from itertools import accumulate, chain
from operator import attrgetter, itemgetter
from types import MemberDescriptorType
from typing import Any, TypeAlias

from statesearch.jit import buffers, records
from statesearch.jit.errors import HUGE_INT
from statesearch.jit.factories import is_constant
from statesearch.jit.hashing import build_index
from statesearch.jit.interrupts import checkpoint
from statesearch.jit.shapes import join_all
from statesearch.jit.storage import EXACT_IN_DOUBLE, cell_shape
from statesearch.jit.values import (
    BLANK,
    BOOL,
    CHARACTER,
    FLOAT,
    INT,
    NEVER,
    NONE,
    AnyTuple,
    Float,
    Maybe,
    Mixed,
    NdArray,
    Opaque,
    Ragged,
    Seq,
    Table,
    Tuple,
    Value,
    a_or_an,
)

# A shape, and for each of its leaves a column with a word for each value.
Columns: TypeAlias = tuple[Value, list[Sequence[int]]]

_NUMBERS: dict[type, Value] = {int: INT, bool: BOOL, float: FLOAT}
_SETS = {set, frozenset}
_DICTS: dict[type, str] = {
    dict: "dict",
    OrderedDict: "dict",
    defaultdict: "defaultdict",
    Counter: "Counter",
}
_MAX_DEPTH = 8
# Tuples of like items up to this long are held by value; longer ones are pointed to.
_SHORT = 3
_LONGEST_RECORD = 64
_LONGEST_RANGE = 1 << 24


class Converter:
    """Converts one object. `keep` holds the memory that the words point to."""

    def __init__(self, fixed_tuples: bool = False) -> None:
        """With `fixed_tuples`, every tuple is held by value, as the parts of a state are."""
        self.keep: list[object] = []
        self.immutable = True
        self._fixed_tuples = fixed_tuples
        self._within: list[type] = []

    def convert(self, values: Sequence[Any]) -> Columns:
        checkpoint()
        kinds = set(map(type, values))
        if not kinds:
            return NEVER, []
        if len(self._within) > _MAX_DEPTH:
            return self._refuse("data that is nested too deeply")
        self._within.append(type(values[0]))
        try:
            return self._convert(values, kinds)
        except OverflowError:
            return self._refuse(HUGE_INT)
        finally:
            self._within.pop()

    def _refuse(self, what: str) -> Columns:
        return Opaque(f"uses {what}"), []

    def _convert(self, values: Sequence[Any], kinds: set[type]) -> Columns:
        cls = type(values[0])
        if type(None) in kinds:
            return self._optional(values)
        if all(kind in _NUMBERS or _is_numpy_number(kind) for kind in kinds):
            return self._numbers(values, kinds)
        if kinds == {str}:
            text = "".join(values).encode("utf-32", "surrogatepass")[4:]
            return CHARACTER, self._spans(values, memoryview(text), 4)
        if all(kind is tuple or records.is_named_tuple(kind) for kind in kinds):
            return self._tuples(values, kinds)
        if kinds <= {list, tuple, range}:
            if range in kinds and max(map(len, values)) > _LONGEST_RANGE:
                return self._refuse("a very long range as data")
            self.immutable &= list not in kinds
            return self._sequences(values, cls.__name__ if len(kinds) == 1 else "sequence")
        if kinds <= _SETS or (len(kinds) == 1 and cls in _DICTS):
            self.immutable &= kinds == {frozenset}
            return self._tables(values, _DICTS.get(cls, "set"))
        if len(kinds) > 1:
            names = " and ".join(sorted(kind.__name__ for kind in kinds))
            return self._refuse(f"data that mixes {names}")
        return self._buffers(values) if buffers.is_buffer(cls) else self._objects(values)

    def _optional(self, values: Sequence[Any]) -> Columns:
        shape, columns = self.convert([value for value in values if value is not None])
        if shape is NEVER:
            return NONE, []
        flags = [value is not None for value in values]
        spread = [[next(words) if flag else 0 for flag in flags] for words in map(iter, columns)]
        return Maybe(BLANK, shape, NONE), [flags, *spread]

    def _numbers(self, values: Sequence[Any], kinds: set[type]) -> Columns:
        shapes = {kind: _NUMBERS.get(kind) or _numpy_shape(kind) for kind in kinds}
        shape = join_all(shapes.values())
        if isinstance(shape, Float):
            return shape, [buffers.words_of_floats(values)]
        if not isinstance(shape, Mixed):
            return shape, [array("q", values if kinds <= {int, bool} else map(int, values))]
        flags = [isinstance(shapes[type(value)], Float) for value in values]
        pairs = zip(values, flags, strict=True)
        if any(not flag and abs(int(value)) > EXACT_IN_DOUBLE for value, flag in pairs):
            return self._refuse("data that mixes floats with an int above 2**53")
        return shape, [buffers.words_of_floats(values), flags]

    def _tuples(self, values: Sequence[Any], kinds: set[type]) -> Columns:
        cls = type(values[0]) if len(kinds) == 1 else AnyTuple
        if cls is AnyTuple and not all(map(records.acts_as_tuple, kinds)):
            return self._refuse("data that mixes tuples with operators of their own and others")
        lengths = set(map(len, values))
        ragged = lengths == {2, 3} and cls is tuple and not self._fixed_tuples
        if ragged and len(set(map(_family, chain.from_iterable(values)))) > 1:
            return self._edges(values)
        length = len(values[0])
        by_value = len(lengths) == 1 and (
            self._fixed_tuples
            or cls is not tuple
            or (2 <= length <= _SHORT and not all(map(_is_collection, values[0])))
            or (length <= _LONGEST_RECORD and len(set(map(_family, values[0]))) > 1)
        )
        if not by_value:
            return self._sequences(values, "tuple")
        fields = [list(map(itemgetter(index), values)) for index in range(length)]
        return self._record(cls, records.field_names(cls) or (), fields)

    def _edges(self, values: Sequence[Any]) -> Columns:
        """Pairs among triples. Each pair borrows a third item, which is never looked at."""
        spare = next(value for value in values if len(value) == 3)[2:]
        fields = list(map(list, zip(*((value + spare)[:3] for value in values), strict=True)))
        three, columns = self._record(tuple, (), fields)
        assert isinstance(three, Tuple)
        return Ragged(BLANK, three), [[len(value) == 3 for value in values], *columns]

    def _objects(self, values: Sequence[Any]) -> Columns:
        cls = type(values[0])
        names = records.field_names(cls)
        plain = all(base.__module__ != "builtins" for base in cls.__mro__[:-1])
        if names is None and plain and not issubclass(cls, Enum):
            own = (getattr(value, "__dict__", ()) for value in values)
            slots = (
                name
                for base in cls.__mro__
                if "__slots__" in vars(base) and base.__module__ not in sys.stdlib_module_names
                for name, member in vars(base).items()
                if isinstance(member, MemberDescriptorType)
            )
            names = tuple(dict.fromkeys(chain(slots, chain.from_iterable(own))))
        if not names or cls in self._within[:-1]:
            return self._refuse(a_or_an(cls.__name__))
        self.immutable &= records.is_frozen(cls)
        try:
            fields = [list(map(attrgetter(name), values)) for name in names]
        except AttributeError:
            return self._refuse(f"{cls.__name__} objects with differing fields")
        return self._record(cls, names, fields)

    def _record(self, cls: type, names: tuple[str, ...], fields: list[list[Any]]) -> Columns:
        converted = [self.convert(field) for field in fields]
        shape = Tuple(tuple(shape for shape, _ in converted), cls, names)
        return shape, [column for _, columns in converted for column in columns]

    def _sequences(self, values: Sequence[Any], kind: str, fixed_tuples: bool = False) -> Columns:
        items = values[0] if len(values) == 1 else list(chain.from_iterable(values))
        before, self._fixed_tuples = self._fixed_tuples, fixed_tuples
        item, columns = self.convert(items)
        self._fixed_tuples = before
        spans = self._spans(values, memoryview(interleave(columns)), 8 * len(columns))
        return Seq(BLANK, INT, item, kind), spans

    def _spans(self, values: Sequence[Any], memory: memoryview, size: int) -> list[Sequence[int]]:
        """The address and the length of each value, when their items lie end to end."""
        self.keep.append(memory)
        lengths = list(map(len, values))
        starts = accumulate(map(size.__mul__, lengths[:-1]), initial=buffers.address(memory))
        return [list(starts), lengths]

    def _tables(self, tables: Sequence[Any], kind: str) -> Columns:
        keys = list(map(list, tables))
        contents = [[] if kind == "set" else list(table.values()) for table in tables]
        if kind == "defaultdict" and not all(
            map(is_constant, {table.default_factory for table in tables})
        ):
            return self._refuse("a defaultdict whose default is not a constant")
        for table, values in zip(tables, contents, strict=True):
            if kind == "Counter":
                values.append(0)
            elif kind == "defaultdict":
                values.append(table.default_factory())
        try:
            indexes = list(map(build_index, keys))
        except TypeError as error:
            return self._refuse(f"a {kind} with {error} as a key")
        first = self._sequences(keys, "sequence", fixed_tuples=True)
        second, third = self._sequences(contents, "sequence"), self._sequences(indexes, "list")
        return Table(first[0], second[0], third[0], kind), first[1] + second[1] + third[1]

    def _buffers(self, values: Sequence[Any]) -> Columns:
        """Buffers are used where they lie, so a change to one is always seen."""
        cls, numpy = type(values[0]), buffers.is_numpy(type(values[0]))
        if cls is bytes:
            joined = memoryview(b"".join(values) if len(values) > 1 else values[0])
            return Seq(BLANK, INT, INT, "bytes", "B"), self._spans(values, joined, 1)
        self.immutable = False
        try:
            views = [memoryview(value) for value in values]
        except (TypeError, ValueError):
            return self._refuse("an array that does not hold numbers")
        forms = {(buffers.number_code(view), view.ndim) for view in views}
        code, ndim = forms.pop()
        if forms or code is None or ndim == 0 or any(view.suboffsets for view in views):
            return self._refuse("an array that does not hold plain numbers of one type")
        self.keep += views
        pointers = list(map(buffers.address, views))
        if not numpy and code != "w" and ndim == 1 and all(view.c_contiguous for view in views):
            shape = Seq(BLANK, INT, cell_shape(code), "array", code)
            return shape, [pointers, list(map(len, views))]
        sizes = zip(*((view.shape or ()) + (view.strides or ()) for view in views), strict=True)
        return NdArray(BLANK, (BLANK,) * ndim, (BLANK,) * ndim, code, numpy), [pointers, *sizes]


def interleave(columns: list[Sequence[int]]) -> array[int]:
    """The columns as rows."""
    if len(columns) == 1 and isinstance(columns[0], array):
        return columns[0]
    words = array("q", bytes(8 * sum(map(len, columns))))
    for number, column in enumerate(columns):
        words[number :: len(columns)] = array("q", column)
    return words


def _is_numpy_number(cls: type) -> bool:
    return buffers.is_numpy(cls) and cls.__name__.startswith(
        ("int", "uint", "float32", "float64", "bool", "longlong")
    )


def _numpy_shape(cls: type) -> Value:
    return cell_shape(cls(0).dtype.char, numpy=True)


def _is_collection(value: object) -> bool:
    return isinstance(value, tuple | list | str | bytes)


def _family(value: object) -> type:
    return int if value is None or isinstance(value, int | float) else type(value)
