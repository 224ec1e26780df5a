"""What the translator knows of a Python value.

A value's leaves are the machine words that hold it at run time. A *shape* is a value whose leaves
are blank: it says what kind of thing is there, and not which.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from statesearch.jit.ir import INT_MAX, INT_MIN, Ref

BLANK = "?"


class Flavor(NamedTuple):
    """What else a number may be in Python, where that would change its arithmetic."""

    numpy: bool = False
    boolish: bool = False  # an Int that may be a bool
    single: bool = False  # a float of fewer than 64 bits
    low: int = INT_MIN  # NumPy wraps around outside these
    high: int = INT_MAX
    sure: bool = False  # a NumPy float of this very width on every path

    def __or__(self, other: Flavor) -> Flavor:
        if self == other:
            return self
        flags = (ours or theirs for ours, theirs in zip(self[:3], other[:3], strict=True))
        return Flavor._make((*flags, max(self.low, other.low), min(self.high, other.high), False))


PLAIN = Flavor()
SINGLE = Flavor(numpy=True, single=True, sure=True)


class Hint(NamedTuple):
    """An int's value for the data at hand, and the argument words that it follows from."""

    value: int
    words: frozenset[int]


class Value:
    """Without leaves of its own, a value exists only while translating."""

    __slots__ = ()

    def leaves(self) -> list[tuple[str, Ref]]:
        """The LLVM type and the operand of each leaf."""
        return []

    def rebuilt(self, refs: Iterator[Ref]) -> Value:
        """A value of the same shape, with these leaves."""
        return self


@dataclass(slots=True, unsafe_hash=True)
class Number(Value):
    ref: Ref
    flavor: Flavor = PLAIN

    def rebuilt(self, refs: Iterator[Ref]) -> Value:
        return type(self)(next(refs), self.flavor)


@dataclass(slots=True, unsafe_hash=True)
class Int(Number):
    hint: Hint | None = field(default=None, compare=False)

    def leaves(self) -> list[tuple[str, Ref]]:
        return [("i64", self.ref)]


@dataclass(slots=True, unsafe_hash=True)
class Bool(Number):
    def leaves(self) -> list[tuple[str, Ref]]:
        return [("i1", self.ref)]


@dataclass(slots=True, unsafe_hash=True)
class Float(Number):
    def leaves(self) -> list[tuple[str, Ref]]:
        return [("double", self.ref)]


@dataclass(slots=True, unsafe_hash=True)
class Mixed(Number):
    """An int or a float, held as a double. The int is one that a double holds exactly."""

    is_float: Ref = BLANK

    def leaves(self) -> list[tuple[str, Ref]]:
        return [("double", self.ref), ("i1", self.is_float)]

    def rebuilt(self, refs: Iterator[Ref]) -> Value:
        return Mixed(next(refs), self.flavor, next(refs))


class AnyTuple(tuple[Any, ...]):
    """The class of a value that is a plain tuple on one path and a NamedTuple on another."""


@dataclass(slots=True, unsafe_hash=True)
class Tuple(Value):
    """A fixed number of items: a tuple, a NamedTuple, or the fields of an object."""

    items: tuple[Value, ...]
    cls: type = tuple
    names: tuple[str, ...] = ()

    @property
    def is_tuple(self) -> bool:
        return issubclass(self.cls, tuple)

    def leaves(self) -> list[tuple[str, Ref]]:
        return [leaf for item in self.items for leaf in item.leaves()]

    def rebuilt(self, refs: Iterator[Ref]) -> Value:
        return Tuple(tuple([item.rebuilt(refs) for item in self.items]), self.cls, self.names)


@dataclass(slots=True, unsafe_hash=True)
class Ragged(Value):
    """A tuple of three items if `full`, else of the first two: an edge that may have a label."""

    full: Ref
    three: Tuple

    def leaves(self) -> list[tuple[str, Ref]]:
        return [("i1", self.full), *self.three.leaves()]

    def rebuilt(self, refs: Iterator[Ref]) -> Value:
        return Ragged(next(refs), Tuple(tuple([item.rebuilt(refs) for item in self.three.items])))


@dataclass(slots=True, unsafe_hash=True)
class Seq(Value):
    """Items of one shape in memory.

    kind: the name of its Python type; "sequence" for a list or a tuple; "row" for a list that
        lies within another, and may be written.
    code: how an item is stored: a format of `struct`, "w" for a character, "" for a word a leaf.
    home: "data" never changes; "local" is overwritten when the code that made it runs again;
        "array" belongs to a `Record`, and may be written.
    guess: the length that a tuple which was put together at run time is likely to have.
    """

    pointer: Ref
    length: Int
    item: Value
    kind: str
    code: str = ""
    home: str = "data"
    guess: int | None = field(default=None, compare=False)

    def leaves(self) -> list[tuple[str, Ref]]:
        return [("ptr", self.pointer), ("i64", self.length.ref)]

    def rebuilt(self, refs: Iterator[Ref]) -> Value:
        pointer, length = next(refs), Int(next(refs))
        return Seq(pointer, length, self.item, self.kind, self.code, self.home, self.guess)


@dataclass(slots=True, unsafe_hash=True)
class NdArray(Value):
    """A NumPy array, or a memoryview with strides."""

    pointer: Ref
    sizes: tuple[Ref, ...]
    strides: tuple[Ref, ...]
    code: str
    numpy: bool

    def leaves(self) -> list[tuple[str, Ref]]:
        return [("ptr", self.pointer), *(("i64", ref) for ref in self.sizes + self.strides)]

    def rebuilt(self, refs: Iterator[Ref]) -> Value:
        pointer = next(refs)
        sizes, strides = ([next(refs) for _ in self.sizes] for _ in range(2))
        return NdArray(pointer, tuple(sizes), tuple(strides), self.code, self.numpy)


@dataclass(slots=True, unsafe_hash=True)
class Table(Value):
    """A set or a dict: keys and values in Python's order, and an open-addressing index of them.

    A "defaultdict" or a "Counter" has its default after the last value.
    """

    keys: Value
    values: Value
    index: Value
    kind: str

    def leaves(self) -> list[tuple[str, Ref]]:
        return self.keys.leaves() + self.values.leaves() + self.index.leaves()

    def rebuilt(self, refs: Iterator[Ref]) -> Value:
        keys, values = self.keys.rebuilt(refs), self.values.rebuilt(refs)
        return Table(keys, values, self.index.rebuilt(refs), self.kind)


@dataclass(slots=True, unsafe_hash=True)
class Marker(Value):
    name: str


NONE = Marker("None")
UNSET = Marker("an unbound variable")
NEVER = Marker("an item of an empty collection")


@dataclass(slots=True, unsafe_hash=True)
class Maybe(Value):
    """`value` if `present`, else `absent` (NONE or UNSET); the value's leaves are then 0."""

    present: Ref
    value: Value
    absent: Marker

    def leaves(self) -> list[tuple[str, Ref]]:
        return [("i1", self.present), *self.value.leaves()]

    def rebuilt(self, refs: Iterator[Ref]) -> Value:
        return Maybe(next(refs), self.value.rebuilt(refs), self.absent)


@dataclass(slots=True, unsafe_hash=True)
class Opaque(Value):
    """Something that may be passed along, such as a label, and is refused if it is used."""

    cause: str = field(compare=False)
    where: str = field(default="", compare=False)
    may_be_none: bool = False


@dataclass(slots=True, eq=False)
class Host(Value):
    """A Python object. `read` is its number among the `Reads`, or None if it is our own."""

    obj: Any
    read: int | None


@dataclass(slots=True, eq=False)
class List(Value):
    """A list that compiled code makes. Its length is a variable, with `site` as the name."""

    site: int
    pointer: str
    item: Value = NEVER
    longest: int | None = 0  # None once it grows by an amount that is known only at run time
    shared: bool = False  # a Seq looks at its memory, so it must not change again
    guess: int | None = None


@dataclass(slots=True, eq=False)
class Native(Value):
    """A callable that the translator carries out itself."""

    call: Callable[[list[Value], dict[str, Value]], Value]


@dataclass(slots=True, eq=False)
class View(Value):
    """Items by position. `get` needs no bounds check. `alike` is whether they share a shape."""

    length: Callable[[], Int]
    get: Callable[[Int], Value]
    alike: bool = True
    kind: str = "iterable"
    likely: int | None = None  # the length to unroll by, when only a run-time check can tell


@dataclass(slots=True, eq=False)
class Stream(Value):
    """An iterator. `feed(each, unroll)` pastes the code of `each` wherever an item is made.

    count: how many items it is expected to make.
    vague: it stands for whatever several paths gave, which need not be an iterator in Python.
    """

    site: int
    feed: Callable[[Callable[[Value], object], int], object]
    view: View | None = None
    count: Int | None = None
    vague: bool = False


@dataclass(slots=True, unsafe_hash=True)
class Fields(Value):
    """A `Record`, at this offset within the one that the code was given."""

    cls: type
    offset: int


INT, BOOL, FLOAT = Int(BLANK), Bool(BLANK), Float(BLANK)
CHARACTER = Seq(BLANK, INT, NEVER, "str", "w")


def a_or_an(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeioAEIO' else 'a'} {noun}"


def describe(value: Value) -> str:
    """A value's kind, for a message."""
    match value:
        case Tuple(items, cls):
            plain = cls in (tuple, AnyTuple)
            return f"a tuple of {len(items)}" if plain else a_or_an(cls.__name__)
        case Seq(kind=kind) | Table(kind=kind) | View(kind=kind):
            return a_or_an("list" if kind == "row" else kind)
        case Host(obj):
            return getattr(obj, "__name__", None) or a_or_an(type(obj).__name__)
        case Ragged():
            return "a tuple of 2 or 3"
        case Marker(name):
            return name
        case Maybe(value=inner):
            return f"{describe(inner)} or None"
    names = {Int: "an int", Bool: "a bool", Float: "a float", Mixed: "a number", List: "a list"}
    names |= {NdArray: "an array", Native: "a function", Stream: "an iterator"}
    return names.get(type(value), "an object")
