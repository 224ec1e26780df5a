"""What the translator knows of a Python value.

A value's *leaves* are the machine words that hold it at run time. A *shape* is a value whose
leaves are blank: it says what kind of thing is there, and not which one.

Each kind is a dataclass, whose fields say where its leaves are:

    class Range(Indexed):
        start: Ref = field(metadata=I64)  # a leaf of this LLVM type, or a tuple of them
        count: Int = field(metadata=CHILD)  # a value whose leaves count too, or a tuple of them

Any other field is part of the shape. One that has a default and `compare=False` holds something
extra that is known of this very value, so a value with other leaves does not inherit it.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import MISSING, Field, dataclass, field, fields, is_dataclass, replace
from functools import cache
from itertools import count, repeat
from operator import attrgetter
from types import NoneType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias, dataclass_transform

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.builder import ZEROS, Leaf, Ref
from statesearch.jit.ir.rows import Columns

if TYPE_CHECKING:
    from statesearch.jit.ir.context import Context
    from statesearch.jit.ir.rows import Encoder, RowReader, RowWriter

BLANK = "?"
CHANGES_DATA = "changes {} that is data or in a state; change a copy, or use functools.cache"
# Each symbol's special method.
OPERATORS = {
    **{"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod"},
    **{"**": "pow", "<<": "lshift", ">>": "rshift", "&": "and", "|": "or", "^": "xor"},
    "@": "matmul",
}
COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_BLANKS = repeat(BLANK)

# The metadata of a kind's fields.
I64, I1, DOUBLE, POINTER = ({"holds": llvm_type} for llvm_type in ("i64", "i1", "double", "ptr"))
CHILD = {"holds": "child"}

Keywords: TypeAlias = "dict[str, Value]"
Each: TypeAlias = "Callable[[Value], object]"


class Observation(NamedTuple):
    """An int's value for the present data, and the words of data that it follows from.

    Code may use it as a constant after `Objects.pin`, and then fits only data with those words.
    """

    value: int
    words: frozenset[int]


@dataclass_transform(eq_default=False, field_specifiers=(field,))
class Value:
    """The base of each kind of value. What a kind does not override is refused.

    Python's methods of a kind are found in two places: the method `py_NAME` of its class, which
    writes instructions, or `NAME` in its `library`, which is written in the subset.
    """

    in_arena: ClassVar[bool] = False  # whether a leaf may point into the arena
    is_changeable: ClassVar[bool] = False  # whether it may change while its leaves stay the same
    _compared: ClassVar[attrgetter[object]]  # gets the fields that equality compares
    _kept: ClassVar[list[tuple[str, str | None]]]  # the fields that `rebuilt` copies
    _holders: ClassVar[list[tuple[str, str]]]  # the fields that have leaves
    _children: ClassVar[list[str]]

    def __init_subclass__(cls) -> None:
        # `dataclass` compiles each method that it adds, which slows every start. So it adds only
        # `__init__`, and only to a class that has new fields.
        if cls.__annotations__:
            dataclass(eq=False, repr=False)(cls)
        declared: Sequence[Field[Any]] = fields(cls) if is_dataclass(cls) else ()
        kept = (each for each in declared if each.compare or each.default is MISSING)
        cls._compared = attrgetter("__class__", *(each.name for each in declared if each.compare))
        cls._kept = [(each.name, each.metadata.get("holds")) for each in kept]
        cls._holders = [(name, holds) for name, holds in cls._kept if holds]
        cls._children = [name for name, holds in cls._holders if holds == "child"]

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._compared(self) == self._compared(other)

    def __hash__(self) -> int:
        return hash(self._compared(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"

    # The value in registers.

    def leaves(self) -> list[Leaf]:
        found: list[Leaf] = []
        for name, holds in self._holders:
            held = getattr(self, name)
            for each in held if type(held) is tuple else (held,):
                found += each.leaves() if holds == "child" else [(holds, each)]
        return found

    def rebuilt(self, refs: Iterator[Ref]) -> Value:
        """A value of the same shape, with these leaves."""
        if not self._holders:
            return self
        values = []
        for name, holds in self._kept:
            held = getattr(self, name)
            if holds and type(held) is tuple:
                held = tuple([x.rebuilt(refs) if holds == "child" else next(refs) for x in held])
            elif holds:
                held = held.rebuilt(refs) if holds == "child" else next(refs)
            values.append(held)
        return type(self)(*values)

    def shape(self) -> Value:
        return self.rebuilt(_BLANKS)

    def zeroed(self) -> Value:
        return self.rebuilt(ZEROS[kind] for kind, _ in self.leaves())

    def children(self) -> Iterable[Value]:
        """The values directly within this one. A collection gives the shape of its items."""
        found: list[Value] = []
        for name in self._children:
            held = getattr(self, name)
            found += held if type(held) is tuple else (held,)
        return found

    def parts(self) -> Iterator[Value]:
        """This value and all that is within it."""
        yield self
        for child in self.children():
            yield from child.parts()

    def map_children(self, change: Callable[[Value], Value]) -> Value:
        """With `change` applied to each value whose leaves are among this one's."""
        if not self._children:
            return self
        changed = vars(self).copy()
        for name in self._children:
            held = changed[name]
            changed[name] = tuple(map(change, held)) if type(held) is tuple else change(held)
        return type(self)(**changed)

    def storable(self, t: Context) -> Value:
        """A form of this value that its leaves and its shape describe in full."""
        return self.map_children(lambda child: child.storable(t))

    def as_argument(self, t: Context) -> Value:
        """As `storable`, but an object that lives in Python stays there."""
        return self.storable(t)

    def escape(self) -> None:
        """Note that values of this shape may outlive the turn of a loop that made them."""
        for child in self.children():
            child.escape()

    def as_data(self) -> Value:
        """With the promise that the memory it points to never changes."""
        return self.map_children(lambda child: child.as_data())

    def copied(self, t: Context) -> Value:
        """A read-only copy that shares no memory of the arena with this value."""
        return self.map_children(lambda child: child.copied(t))

    def alternatives(self) -> Sequence[Value]:
        """What the value may be at run time. Only a `Union` has several."""
        return (self,)

    def split(self, t: Context, use: Callable[[Value], Value | None]) -> Value:
        """Translate `use` for each alternative, and join the results."""
        return use(self) or NONE

    # The value in Python.

    def types(self) -> Sequence[type]:
        """The types that it may have; none if they are not known. Most kinds have one, as `cls`."""
        cls = getattr(self, "cls", None)
        return () if cls is None else (cls,)

    def describe(self) -> str:
        """Its kind, for a message."""
        types = self.types()
        return with_article(types[0].__name__) if types else "an object"

    def refusal(self, t: Context, message: str) -> Exception:
        """The error for an operation that does not compile; `{}` stands for this value."""
        return Unsupported(message.replace("{}", self.describe()))

    def library(self) -> Mapping[str, Any]:
        return {}

    def special(self, t: Context, name: str) -> Value | None:
        """A special method such as `__add__` that is written in Python, bound to this value."""
        function = self.library().get(name)
        return function and BoundMethod(t.objects.ours(function), self)

    def attribute(self, t: Context, name: str) -> Value:
        if native := getattr(type(self), f"py_{name}", None):
            return BoundMethod(Intrinsic(native, name, is_method=True), self)
        if method := Value.special(self, t, name):
            return method
        if name == "__class__":
            return t.run_library(type, self)
        raise self.refusal(t, f"uses .{name} of {{}}")

    def py___eq__(self, t: Context, other: Value, /) -> Value:
        """As in `is_goal=GOAL.__eq__`. For another type it may give NotImplemented."""
        other = t.storable(other)
        if not self.types() or len({*self.types(), *other.types()}) > 1 or not other.types():
            raise self.refusal(t, f"calls __eq__ of {{}} with {other.describe()}; use ==")
        return t.operate("==", self, other)

    def set_attribute(self, t: Context, name: str, value: Value) -> None:
        raise self.refusal(t, f"sets the attribute {name} of {{}}")

    def call(self, t: Context, args: Sequence[Value], keywords: Keywords) -> Value:
        if method := self.special(t, "__call__"):
            return method.call(t, args, keywords)
        raise self.refusal(t, "calls {}")

    def truth(self, t: Context) -> Ref:
        return t.truth(self.length(t))

    def hash(self, t: Context) -> Ref:
        """Equal for equal values, whatever their kinds. It is not Python's own hash."""
        raise self.refusal(t, "uses {} as a key")

    def identical(self, t: Context, other: Value) -> Ref | None:
        """`self is other`; None if this value cannot tell."""
        return None

    def unary(self, t: Context, symbol: str) -> Value:
        raise self.refusal(t, f"applies {symbol} to {{}}")

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        """An operator or a comparison, with `other` on the right; None for NotImplemented."""
        return None

    def reflected(self, t: Context, symbol: str, other: Value) -> Value | None:
        """An operator, with `other` on the left; None for NotImplemented."""
        return None

    def primitive(self, t: Context) -> Value:
        """The number or the text that this value acts as; itself if there is none."""
        return self

    def text(self, t: Context) -> Value:
        """`str(self)`."""
        return Opaque(f"turns {self.describe()} into text", t.where)

    def length(self, t: Context) -> Value:
        raise self.refusal(t, "takes the length or the truth of {}")

    def items(self, t: Context) -> Items:
        """`iter(self)`."""
        raise self.refusal(t, "goes over {}")

    def contains(self, t: Context, item: Value) -> Ref | None:
        """None to go over the items."""
        return None

    def get_item(self, t: Context, index: Value) -> Value:
        raise self.refusal(t, "indexes {}")

    def get_slice(self, t: Context, bounds: Sequence[Value]) -> Value:
        raise self.refusal(t, "slices {}")

    def set_item(self, t: Context, index: Value, value: Value) -> None:
        raise self.refusal(t, CHANGES_DATA)

    # The value in a row of words. See `rows`.

    def check_row(self) -> None:
        """Refuse a shape that cannot be part of a row. By default, one with no `encode`."""
        if type(self).encode is Value.encode:
            raise Unsupported(f"is {self.describe()}")

    def is_canonical(self) -> bool:
        """Whether this part of a row is the same for all values that are equal."""
        return True

    def faithful(self, exact: bool) -> bool:
        """Whether this part of a row is read back with the very type and sign that it had."""
        return True

    def assuming(self, t: Context, shape: Value, assume: Callable[[Ref], bool]) -> Value:
        """This value in the narrower `shape`, if `assume` accepts the condition for that."""
        return self

    def write(self, t: Context, row: RowWriter) -> None:
        """By default each child in turn; or if there are none, a word for each leaf."""
        if self._children:
            for child in self.children():
                child.write(t, row)
        else:
            for _, ref in self.leaves():
                row.word(ref)

    def read(self, t: Context, row: RowReader) -> Value:
        if self._children:
            return self.map_children(lambda child: child.read(t, row))
        return self.rebuilt(row.word() for _ in self.leaves())

    def encode(self, obj: Any, row: Encoder) -> None:
        """As `write`, for a Python object. Raises ValueError or TypeError if it does not fit."""
        raise NotImplementedError

    def fixed_words(self, exact: bool) -> int:
        """How many words of a row it takes, before the tail."""
        taken = count()
        self.decode(Columns(exact, (() for _ in taken), iter(())))
        return next(taken)

    def decode(self, columns: Columns) -> Iterator[Any]:
        """As `read`, for many rows, giving Python's objects."""
        raise NotImplementedError


class Word(Value):
    """A bare operand of any LLVM type, to pass through branches and loops. Python never sees it."""

    ref: Ref
    kind: str = "i64"

    def leaves(self) -> list[Leaf]:
        return [(self.kind, self.ref)]

    def rebuilt(self, refs: Iterator[Ref]) -> Value:
        return Word(next(refs), self.kind)


class BoundMethod(Value):
    """A function with its first argument."""

    function: Value
    owner: Value = field(metadata=CHILD)

    def storable(self, t: Context) -> Value:
        return BoundMethod(self.function, self.owner.as_argument(t))

    def describe(self) -> str:
        return "a method"

    def truth(self, t: Context) -> Ref:
        return 1

    def call(self, t: Context, args: Sequence[Value], keywords: Keywords) -> Value:
        return self.function.call(t, [self.owner, *args], keywords)


class Intrinsic(Value):
    """A function that writes instructions. It is given the translator, after `self` if a method."""

    function: Callable[..., Value | None]
    name: str
    is_method: bool = False

    def call(self, t: Context, args: Sequence[Value], keywords: Keywords) -> Value:
        given = (args[0], t, *args[1:]) if self.is_method else (t, *args)
        if not _accepts(self.function, len(given), tuple(keywords)):
            raise Unsupported(f"calls {self.name} with arguments that do not compile")
        return self.function(*given, **keywords) or NONE


@cache
def _accepts(function: Callable[..., object], count: int, names: tuple[str, ...]) -> bool:
    try:
        inspect.signature(function).bind(*range(count), **dict.fromkeys(names))
    except TypeError:
        return False
    return True


class Marker(Value):
    """None, or the lack of a value."""

    name: str
    cls = NoneType

    def describe(self) -> str:
        return self.name

    def __reduce__(self) -> str:
        """Markers are told apart by identity, so they are pickled by name."""
        return "NONE" if self is NONE else "UNSET" if self is UNSET else "NEVER"

    def refusal(self, t: Context, message: str) -> Exception:
        return t.fail(f"uses {self.name} as a value")

    def truth(self, t: Context) -> Ref:
        return 0

    def hash(self, t: Context) -> Ref:
        return 0

    def identical(self, t: Context, other: Value) -> Ref:
        return int(other is self)

    def text(self, t: Context) -> Value:
        return t.objects.constant("None")

    def encode(self, obj: Any, row: Encoder) -> None:
        if obj is not None or self is not NONE:
            raise TypeError(obj)

    def decode(self, columns: Columns) -> Iterator[Any]:
        return repeat(None)


NONE = Marker("None")
UNSET = Marker("an unbound variable")
NEVER = Marker("an item of an empty collection")


class Opaque(Value):
    """Something that may be passed along, such as a label, and is refused if it is used.

    deferred: the expressions that it stands for, which do compile but were left out as unused.
    """

    cause: str = field(compare=False)
    where: str = field(default="", compare=False)
    deferred: frozenset[object] = frozenset()
    error: type[Unsupported] = field(default=Unsupported, compare=False)

    def refusal(self, t: Context, message: str = "") -> Exception:
        if self.deferred:
            return Needed(self.deferred)
        return self.error(self.cause, self.where)

    def special(self, t: Context, name: str) -> Value | None:
        raise self.refusal(t)

    def identical(self, t: Context, other: Value) -> Ref:
        raise self.refusal(t)

    def primitive(self, t: Context) -> Value:
        raise self.refusal(t)

    def text(self, t: Context) -> Value:
        return self

    def check_row(self) -> None:
        if self.deferred:
            raise Needed(self.deferred)
        raise self.error(f"does not compile: it {self.cause}", self.where)


class OrderDependent(Opaque):
    """What a variable holds when its value would depend on the order of a set."""


class Needed(Exception):
    """What was left out as unused is used after all: expressions, or the order of some loops."""


@dataclass(eq=False, repr=False)
class View:
    """Items by position. `get` needs no check of bounds.

    length: asked again at each turn, since a list may change under its loop.
    alike: whether the items share a shape. If not, a loop over them is better unrolled.
    most: a bound on the length that is known while translating.
    """

    length: Callable[[], Value]
    get: Callable[[Ref], Value]
    alike: bool = True
    most: int | None = None

    def map(self, change: Callable[[Value], Value]) -> View:
        return replace(self, get=lambda index: change(self.get(index)))


# Pastes the code of its first argument wherever an item is made. The second is an `Unroll`.
Feed: TypeAlias = "Callable[[Each, Any], object]"
Items: TypeAlias = "View | Feed"


def ref_of(value: Value) -> Ref:
    """The operand of a value that has one leaf."""
    [(_, ref)] = value.leaves()
    return ref


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeioAEIO' else 'a'} {noun}"
