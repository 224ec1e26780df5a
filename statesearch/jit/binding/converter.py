"""Converts read-only Python data to words in memory, a whole column of like values at a time."""

from __future__ import annotations

from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import Enum
from functools import lru_cache
from itertools import chain, compress, count, repeat
from math import inf
from operator import attrgetter, methodcaller, not_
from time import thread_time
from types import FunctionType, SimpleNamespace
from typing import Any, TypeAlias

from statesearch.jit.binding import buffers
from statesearch.jit.binding.factories import is_constant
from statesearch.jit.binding.roster import Roster
from statesearch.jit.binding.selection import Selection
from statesearch.jit.interrupts import checkpoint
from statesearch.jit.ir.builder import INT_MIN
from statesearch.jit.ir.value import BLANK, NEVER, NONE, UNSET, Opaque, Value, with_article
from statesearch.jit.kinds import arrays, classes, enums, hosts, joins, wide
from statesearch.jit.kinds.attributes import Attributes
from statesearch.jit.kinds.complexes import Complex
from statesearch.jit.kinds.equality import compared_names
from statesearch.jit.kinds.indexed import Range
from statesearch.jit.kinds.instances import Instance
from statesearch.jit.kinds.numbers import BOOL, FLOAT, INT, Bool, Float, Int, IntOrFloat
from statesearch.jit.kinds.references import Reference
from statesearch.jit.kinds.spans import AnyTuple, Span
from statesearch.jit.kinds.strings import CHARACTER, TEXT
from statesearch.jit.kinds.tables import Table
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.kinds.unions import Union
from statesearch.jit.lessons import MAX_BITS
from statesearch.jit.library import hash_table
from statesearch.jit.library.table_classes import DataDefaultDict, DataMapping
from statesearch.jit.temporarily import temporarily
from statesearch.support.frozen import is_frozen_mapping

# A shape, and for each of its leaves a column with a word for each value.
ShapedColumns: TypeAlias = tuple[Value, list[Sequence[int]]]

_NUMBERS: dict[type, Value] = {int: INT, bool: BOOL, float: FLOAT}
_MAX_DEPTH = 12
_MOST_OPTIONS = 64
_MOST_NAMES = 2000  # texts that are remembered, as they may be given to `getattr`
# Tuples of like items up to this long are held by value; longer ones are pointed to.
_SHORT = 3
_LONGEST_BY_VALUE = 64
_LONG_COLUMN, _SAMPLE_STEP = 1 << 14, 61
_values = methodcaller("values")
_CALLABLE = object()  # the group of functions, classes, and sentinel objects


class OutOfTime(BaseException):
    """Converting would pass its deadline, by the seconds of the argument.

    It is no `Exception`, so that the translator lets it through.
    """


class Converter:
    """Converts one object.

    keep: the memory that the words point to.
    immutable: whether the object will always convert to the same.
    has_negative_zero: whether a state has one, which its row would hold as 0.0.
    changeable: the lists, sets and dicts that were converted, a column at a time.
    """

    def __init__(
        self,
        fixed_tuples: bool = False,
        deadline: float = inf,
        roster: Roster | None = None,
        selection: Selection | None = None,
    ) -> None:
        """With `fixed_tuples`, tuples of one length are held by value, as those of a state are."""
        self.keep: list[object] = []
        self.immutable, self.has_negative_zero = True, False
        self.texts: set[str] = set()
        self._fixed_tuples, self._deadline = fixed_tuples, deadline
        self._within: list[Hashable] = []
        self.changeable: list[Sequence[Any]] = []
        self._roster, self._selection, self._is_state = roster, selection, fixed_tuples
        self._is_held = False  # whether this is within a field for which `_may_look_inside` holds
        self._numbered: set[type] = set()

    def convert(self, values: Sequence[Any]) -> ShapedColumns:
        checkpoint()
        if self._deadline < inf:
            self._check_time_for(values)
        kinds = set(map(type, values))
        if not kinds:
            return NEVER, []
        if len(self._within) > _MAX_DEPTH:
            return _refuse("data that is nested too deeply")
        groups = set(map(_group_of, kinds))
        if len(groups) > 1 or _CALLABLE in groups:
            return self._mixed(values, list(map(_group_of, map(type, values))))
        [group] = groups
        checkpoint()  # each pass over large data takes long
        self._within.append(group)  # `temporarily` would add a twentieth to a small search
        try:
            return _CONVERTERS.get(group, Converter._others)(self, values, kinds)
        finally:
            self._within.pop()

    def _check_time_for(self, values: Sequence[Any]) -> None:
        """Foresee the time of a long column from a sample, so that little is lost on giving up."""
        foreseen = 0.0
        if len(values) >= _LONG_COLUMN:
            sample = values[::_SAMPLE_STEP]
            for _ in range(2):  # the first time, it also pays for imports and for scattered memory
                began = thread_time()
                trial = Converter(roster=self._roster and Roster(), selection=self._selection)
                trial._within = self._within
                trial.convert(sample)
                foreseen = (thread_time() - began) * _SAMPLE_STEP
        if (excess := thread_time() + foreseen - self._deadline) > 0:
            raise OutOfTime(excess)

    def _mixed(self, values: Sequence[Any], groups: Sequence[Hashable]) -> ShapedColumns:
        """Each group is converted by itself. A function is a group of its own."""
        keys = [
            id(v) if group is _CALLABLE else group for v, group in zip(values, groups, strict=True)
        ]
        firsts = dict(zip(keys, values, strict=True))
        group_by_key = dict(zip(keys, groups, strict=True))
        if len(firsts) > _MOST_OPTIONS:
            return _refuse(f"data with more than {_MOST_OPTIONS} functions or kinds of value")
        # A set's own order differs between processes, and the shape must not.
        lengths = {key: len(first) for key, first in firsts.items() if type(first) is tuple}
        order = sorted(firsts, key=lambda key: (type(firsts[key]).__name__, lengths.get(key, 0)))
        tags = list(map({key: tag for tag, key in enumerate(order)}.__getitem__, keys))
        options: list[Value] = []
        columns: list[Sequence[int]] = [tags]
        for tag, key in enumerate(order):
            if group_by_key[key] is _CALLABLE:
                options.append(hosts.Host(firsts[key], hosts.FIXED))
                continue
            chosen = [each == tag for each in tags]
            shape, own = self.convert(list(compress(values, chosen)))
            options.append(shape)
            columns += [[next(words) if flag else 0 for flag in chosen] for words in map(iter, own)]
        if len(options) == 1:
            return options[0], []
        return Union(BLANK, tuple(options)), columns

    def _numbers(self, values: Sequence[Any], kinds: set[type]) -> ShapedColumns:
        shapes = {kind: _number_shape(kind) for kind in kinds}
        shape, *others = shapes.values()
        if others:
            shape = joins.join_all(shapes.values())
        if isinstance(shape, Int | Bool):
            return _ints(shape, values, kinds)
        if isinstance(shape, Float):
            return shape, [self._floats(values)]
        if isinstance(shape, enums.Member):
            return shape, [enums.codes_of(shape.cls, values)]
        int_kinds = {kind for kind in kinds if isinstance(shapes[kind], Int | Bool | enums.Member)}
        are_ints = list(map(int_kinds.__contains__, map(type, values))) if int_kinds else []
        if any(float(value) != int(value) for value in compress(values, are_ints)):
            return _refuse("data that mixes floats with an int above 2**53")
        if isinstance(shape, IntOrFloat):
            return shape, [self._floats(values), array("q", map(not_, are_ints))]
        real, imag = [z.real for z in values], [z.imag for z in values]
        return shape, [self._floats(real), self._floats(imag)]

    def _floats(self, values: Sequence[Any]) -> array[int]:
        words = buffers.as_words("d", values)
        self.has_negative_zero |= self._fixed_tuples and INT_MIN in words
        return words

    def _texts(self, values: Sequence[Any], kinds: set[type]) -> ShapedColumns:
        self.texts.update(values[: _MOST_NAMES - len(self.texts)])
        memory = memoryview("".join(values).encode("utf-32-le", "surrogatepass"))
        if len(memory) == 4 * len(values) and all(values):
            return CHARACTER, [buffers.as_words("q", memory.cast("I"))]
        return TEXT, self._spans(_lengths(values), memory, 4)

    def _tuples(self, values: Sequence[Any], kinds: set[type]) -> ShapedColumns:
        cls = type(values[0]) if len(kinds) == 1 else AnyTuple
        lengths = set(map(len, values))
        longest = max(values, key=len) if len(lengths) > 1 else values[0]
        is_record = cls is not tuple or len(set(map(_group_of, map(type, longest)))) > 1
        if len(lengths) > 1 and is_record and len(lengths) <= _SHORT and cls is tuple:
            return self._mixed(values, list(map(len, values)))
        length = len(longest)
        by_value = (
            is_record
            or self._fixed_tuples
            or (2 <= length <= _SHORT and not all(map(_is_collection, longest)))
        )
        if len(lengths) > 1 or not by_value or (length > _LONGEST_BY_VALUE and cls is tuple):
            return self._sequences(values, AnyTuple if cls is not tuple else tuple)
        fields, columns = self._fields(_transposed(values, length))
        return Tuple(fields, cls), columns

    def _named_tuples(self, values: Sequence[Any], kinds: set[type]) -> ShapedColumns:
        """Convert NamedTuples without running any operators that their class defines."""
        [cls] = kinds
        if not classes.is_named_tuple(cls):
            return _refuse(with_article(cls.__name__))
        fields, columns = self._fields(
            _transposed(map(tuple.__iter__, values), tuple.__len__(values[0]))
        )
        return Tuple(fields, cls), columns

    def _fields(
        self, fields: Sequence[Sequence[Any]]
    ) -> tuple[tuple[Value, ...], list[Sequence[int]]]:
        converted = [self.convert(field) for field in fields]
        columns = [column for _, own in converted for column in own]
        return tuple(shape for shape, _ in converted), columns

    def _lists(self, values: Sequence[Any], kinds: set[type]) -> ShapedColumns:
        self.immutable = False
        self.changeable.append(values)
        return self._sequences(values, type(values[0]))

    def _ranges(self, values: Sequence[Any], kinds: set[type]) -> ShapedColumns:
        try:
            parts = (
                map(attrgetter("start"), values),
                map(attrgetter("step"), values),
                map(len, values),
            )
            array("q", map(attrgetter("stop"), values))
            return Range(BLANK, BLANK, INT), [array("q", part) for part in parts]
        except OverflowError:
            return _refuse("a range beyond 64 bits")

    def _sequences(self, values: Sequence[Any], cls: type) -> ShapedColumns:
        items = list(values[0] if len(values) == 1 else chain.from_iterable(values))
        lengths = _lengths(values)
        item, columns = self.convert(items)
        return Span.blank(item, cls), self._spans(lengths, interleave(columns), 8 * len(columns))

    def _spans(self, lengths: array[int], memory: Any, size: int) -> list[Sequence[int]]:
        """The address and the length of each value, when their items lie end to end."""
        return [self._addresses(memory, lengths, size), lengths]

    def _addresses(self, memory: Any, lengths: Sequence[int], size: int) -> array[int]:
        """Where each piece of `memory` begins, given how many items of `size` bytes each has."""
        self.keep.append(view := memoryview(memory))
        return buffers.addresses(buffers.address(view), lengths, size)

    def _tables(self, values: Sequence[Any], kinds: set[type]) -> ShapedColumns:
        [cls] = kinds
        if self._selection and self._within == [dict] * (self._selection.depth + 1):
            return self._attributes(values, self._selection.names)
        self.changeable.append(values)
        cls = DataMapping if is_frozen_mapping(cls) else cls
        self.immutable &= cls in (frozenset, DataMapping)
        default: ShapedColumns = NONE, []
        if cls is defaultdict:
            if not all(map(is_constant, {table.default_factory for table in values})):
                return _refuse("a defaultdict whose default is not a constant")
            cls, default = (
                DataDefaultDict,
                self.convert([each.default_factory() for each in values]),
            )
        lengths, keys = _lengths(values), list(chain.from_iterable(values))
        mapped = list(chain.from_iterable(map(_values, values))) if issubclass(cls, dict) else None
        with temporarily(self, _fixed_tuples=True):
            key, columns = self.convert(keys)
        value, more = (NONE, []) if mapped is None else self.convert(mapped)
        columns += more
        del keys, mapped
        entries = Span.blank(NEVER if key is NEVER else Tuple((key, value)), list)
        spans = self._spans(lengths, interleave(columns), 8 * len(columns))
        shape = Table(entries, INT, default[0], cls)
        return shape, [*spans, self._indexes(lengths), *default[1]]

    def _attributes(self, values: Sequence[Any], names: tuple[str, ...]) -> ShapedColumns:
        fields = [list(map(dict.get, values, repeat(x), repeat(classes.MISSING))) for x in names]
        shapes, columns = self._fields(fields)
        return Attributes(names, shapes), columns

    def _indexes(self, lengths: Sequence[int]) -> Sequence[int]:
        """An empty index for each table. Compiled code fills one when it first needs it."""
        is_long = list(map(hash_table.SHORT.__lt__, lengths))
        sizes = [0, *map(hash_table.size_for, compress(lengths, is_long))]  # short ones share one
        fields: list[Sequence[int]] = [[0] * len(sizes)] * hash_table.HEADER
        fields[hash_table.SLOTS] = self._addresses(bytearray(8 * sum(sizes)), sizes, 8)
        fields[hash_table.SIZE], fields[hash_table.CLEAN] = sizes, [1] * len(sizes)
        shared, *own = self._addresses(interleave(fields), [hash_table.HEADER] * len(sizes), 8)
        headers = array("q", [shared]) * len(lengths)
        for position, header in zip(compress(count(), is_long), own, strict=True):
            headers[position] = header
        return headers

    def _bytes(self, values: Sequence[Any], kinds: set[type]) -> ShapedColumns:
        joined = b"".join(values) if len(values) > 1 else values[0]
        return Span.blank(INT, bytes, "B"), self._spans(_lengths(values), joined, 1)

    def _others(self, values: Sequence[Any], kinds: set[type]) -> ShapedColumns:
        [cls] = kinds
        if issubclass(cls, Enum):
            return enums.Member(BLANK, cls), [enums.codes_of(cls, values)]
        if is_frozen_mapping(cls):
            return self._tables(values, kinds)
        if issubclass(cls, tuple):
            return self._named_tuples(values, kinds)
        return self._buffers(values) if buffers.is_buffer(cls) else self._instances(values, cls)

    def _instances(self, values: Sequence[Any], cls: type) -> ShapedColumns:
        """Their own attributes, as they are stored, with no code of the class run."""
        if not classes.is_written_in_python(cls):
            return _refuse(with_article(cls.__name__))
        if self._roster and self._is_numbered(cls, self._roster):
            self.immutable = False
            self._numbered.add(cls)
            return Reference(BLANK, cls), [list(map(self._roster.add, values))]
        if cls in self._within[:-1]:
            return _refuse(
                f"{with_article(cls.__name__)} that refers to others; number them instead"
            )
        parameters = vars(cls).get("__dataclass_params__")
        self.immutable &= bool(parameters and parameters.frozen)
        names = classes.stored_names(cls, values)
        self.immutable &= set(names) <= getattr(cls, "__dataclass_fields__", {}).keys()
        shapes, columns = [], []
        for name in names:
            with temporarily(self, _is_held=self._is_held or self._may_look_inside(cls, name)):
                shape, own = self.convert(classes.stored(cls, values, name))
            shapes.append(shape)
            columns += own
        return Instance(cls, tuple(names), tuple(shapes)), columns

    def _may_look_inside(self, cls: type, name: str) -> bool:
        """Whether a state's own `__eq__` may do more with this field than apply `==` to it."""
        method = classes.declared(cls, "__eq__")
        is_written = isinstance(method, FunctionType) and not classes.is_generated(method)
        return self._is_state and is_written and name not in (compared_names(cls) or ())

    def _is_numbered(self, cls: type, roster: Roster) -> bool:
        if self._is_state:  # objects that a key tells apart are numbered in the rest of it too
            is_numbered = not self._is_held or cls in self._numbered
            return is_numbered and classes.is_equal_by_identity(cls)
        is_linked = cls in self._within[:-1] or cls in roster.objects
        return classes.is_equal_by_identity(cls) or (is_linked and cls is not SimpleNamespace)

    def _buffers(self, values: Sequence[Any]) -> ShapedColumns:
        """Buffers are used where they lie, so a change to one is always seen."""
        cls = type(values[0])
        self.immutable = False
        try:
            views = [memoryview(value) for value in values]
        except (TypeError, ValueError):
            return _refuse("an array that does not hold numbers")
        forms = {(buffers.number_code(view), view.ndim) for view in views}
        code, ndim = forms.pop()
        if forms or code is None or ndim == 0 or any(view.suboffsets for view in views):
            return _refuse("an array that does not hold plain numbers of one type")
        self.keep += views
        pointers = list(map(buffers.address, views))
        flat = code != "w" and ndim == 1 and all(view.c_contiguous for view in views)
        if flat and not buffers.is_numpy(cls):
            return Span.blank(arrays.cell_shape(code), cls, code), [pointers, list(map(len, views))]
        sizes = zip(*((view.shape or ()) + (view.strides or ()) for view in views), strict=True)
        blanks = (BLANK,) * ndim
        return arrays.NdArray(BLANK, blanks, blanks, code, cls), [pointers, *sizes]


_CONVERTERS: dict[Any, Callable[[Converter, Sequence[Any], set[type]], ShapedColumns]] = {
    type(None): lambda *_: (NONE, []),
    classes.Missing: lambda *_: (UNSET, []),
    int: Converter._numbers,
    str: Converter._texts,
    bytes: Converter._bytes,
    tuple: Converter._tuples,
    range: Converter._ranges,
    **dict.fromkeys((list, deque), Converter._lists),
    **dict.fromkeys((set, frozenset, dict, OrderedDict, defaultdict, Counter), Converter._tables),
}


@lru_cache(maxsize=256)
def _group_of(cls: type) -> Hashable:
    """Values of one group are converted together, into one shape."""
    if cls in (int, bool, float, complex) or _is_numpy_number(cls):
        return int
    if issubclass(cls, Enum):
        return int if issubclass(cls, int) else cls
    if classes.is_named_tuple(cls) and classes.acts_as_tuple(cls):
        return tuple
    is_routine = any("__call__" in vars(base) for base in cls.__mro__)
    return _CALLABLE if is_routine or cls is object else cls


def interleave(columns: Sequence[Sequence[int]]) -> array[int]:
    """The columns as rows."""
    if len(columns) == 1 and isinstance(columns[0], array):
        return columns[0]
    words = array("q", [0]) * sum(map(len, columns))
    for number, column in enumerate(columns):
        checkpoint()
        packed = column if isinstance(column, array) else buffers.as_words("q", column)
        words[number :: len(columns)] = packed
    return words


def _ints(shape: Value, values: Sequence[Any], kinds: set[type]) -> ShapedColumns:
    are_plain = kinds <= {int, bool}
    try:
        return shape, [buffers.as_words("q", values if are_plain else list(map(int, values)))]
    except OverflowError:
        size = max(wide.WideInt.words_for(int(value)) for value in values)
    if 64 * size > MAX_BITS or not are_plain:
        return wide.TOO_WIDE, []
    rows = (wide.WideInt.words_of(value, size) for value in values)
    return wide.WideInt.blank(size), list(zip(*rows, strict=True))


def _lengths(values: Sequence[Any]) -> array[int]:
    return buffers.as_words("q", list(map(len, values)))


def _transposed(rows: Iterable[Iterable[Any]], length: int) -> list[list[Any]]:
    flat = list(chain.from_iterable(rows))
    checkpoint()
    return [flat[at::length] for at in range(length)]


def _refuse(what: str) -> ShapedColumns:
    return Opaque(f"uses {what}"), []


def _is_numpy_number(cls: type) -> bool:
    names = ("int", "uint", "float32", "float64", "bool", "longlong")
    return buffers.is_numpy(cls) and cls.__name__.startswith(names)


def _number_shape(cls: Any) -> Value:
    if issubclass(cls, Enum):
        return enums.Member(BLANK, cls)
    if cls is complex:
        return Complex(FLOAT, FLOAT)
    zero: Any = cls()
    return _NUMBERS.get(cls) or arrays.cell_shape(zero.dtype.char, numpy=True)


def _is_collection(value: object) -> bool:
    return isinstance(value, tuple | list | bytes)
