"""How Python values of one shape are written as words, and read back."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import repeat
from operator import attrgetter, itemgetter
from typing import Any

from statesearch.jit import records
from statesearch.jit.data import Converter
from statesearch.jit.errors import Unsupported, contained
from statesearch.jit.memory import float_from_bits
from statesearch.jit.shapes import parts
from statesearch.jit.values import (
    NEVER,
    NONE,
    AnyTuple,
    Bool,
    Float,
    Int,
    Maybe,
    Mixed,
    Number,
    Opaque,
    Tuple,
    Value,
    describe,
)

MAX_WORDS = 512


class Layout:
    """A shape that widens while code is translated, until it holds all that `fit` is given.

    what: the values' name in a message, such as "state".
    floats: whether they may hold floats. Without floats, equal values have equal words.
    """

    def __init__(self, what: str, examples: Sequence[object] = (), floats: bool = False) -> None:
        self.what = what
        self.floats = floats
        with contained():
            self.shape = Converter(fixed_tuples=True).convert(examples)[0]
        self.check(self.shape)

    def check(self, shape: Value) -> None:
        for part in parts(shape):
            if isinstance(part, Opaque):
                raise Unsupported(
                    f"has a {self.what} that does not compile: it {part.cause}", part.where
                )
            if isinstance(part, Tuple):
                valid = part.is_tuple or (
                    records.built_from_fields(part.cls) and records.equal_by_fields(part.cls)
                )
            else:
                valid = isinstance(part, Number if self.floats else Int | Bool)
                valid |= isinstance(part, Maybe) or part is NONE or part is NEVER
            if not valid and isinstance(part, Tuple):
                raise Unsupported(
                    f"has {describe(part)} in a {self.what}, and that is no NamedTuple or frozen"
                    " dataclass of fields alone (no __post_init__ or __eq__)"
                )
            if not valid:
                raise Unsupported(f"has {describe(part)} in a {self.what}")
        if len(shape.leaves()) > MAX_WORDS:
            raise Unsupported(f"has a {self.what} of more than {MAX_WORDS} numbers")

    @property
    def size(self) -> int:
        """The number of words."""
        return len(self.shape.leaves())

    @property
    def whole(self) -> bool:
        """Whether each value is one int."""
        return isinstance(self.shape, Int | Bool) or self.shape is NEVER

    @property
    def keeps_classes(self) -> bool:
        """False if a NamedTuple may be read back as a plain tuple."""
        return not any(
            isinstance(part, Tuple) and part.cls is AnyTuple for part in parts(self.shape)
        )

    @property
    def faithful(self) -> bool:
        """Whether a value that is read back has the very types that were written."""
        return self.keeps_classes and not any(
            isinstance(part, Number) and (part.flavor.boolish or part.flavor.numpy)
            for part in parts(self.shape)
        )

    def fit(self, value: Any) -> Any:
        """`value`, in compiled code in this shape."""
        return value

    def words(self, value: Any) -> tuple[int, ...]:
        return tuple(int(column[0]) for column in self.encode([value]))

    def value(self, words: Sequence[int]) -> Any:
        return next(iter(self.decode([[word] for word in words], 1)))

    def encode(self, values: Sequence[Any]) -> list[Sequence[int]]:
        """A column for each word."""
        return list(_encode(self.shape, values))

    def decode(self, columns: Iterable[Iterable[int]], count: int) -> Iterable[Any]:
        return _decode(self.shape, iter(columns), count)


def _encode(shape: Value, values: Sequence[Any]) -> Iterator[Sequence[int]]:
    if isinstance(shape, Tuple):
        for index, item in enumerate(shape.items):
            part = itemgetter(index) if shape.is_tuple else attrgetter(shape.names[index])
            yield from _encode(item, list(map(part, values)))
    elif isinstance(shape, Maybe):
        flags = [value is not None for value in values]
        yield flags
        for column in _encode(shape.value, [value for value in values if value is not None]):
            words = iter(column)
            yield [next(words) if flag else 0 for flag in flags]
    elif isinstance(shape, Number):
        yield list(map(int, values))


def _decode(shape: Value, columns: Iterator[Iterable[int]], count: int) -> Iterable[Any]:
    match shape:
        case Int():
            return next(columns)
        case Bool():
            return map(bool, next(columns))
        case Float():
            return map(float_from_bits, next(columns))
        case Mixed():
            pairs = zip(map(float_from_bits, next(columns)), next(columns), strict=True)
            return (number if is_float else int(number) for number, is_float in pairs)
        case Maybe(value=inner):
            pairs = zip(next(columns), _decode(inner, columns, count), strict=True)
            return (value if present else None for present, value in pairs)
        case Tuple(items, cls, names):
            fields = [_decode(item, columns, count) for item in items]
            rows: Iterable[tuple[Any, ...]] = (
                zip(*fields, strict=True) if items else repeat((), count)
            )
            if cls in (tuple, AnyTuple):
                return rows
            if shape.is_tuple:
                return map(partial(tuple.__new__, cls), rows)
            return (cls(**dict(zip(names, row, strict=True))) for row in rows)
    return repeat(None, count)
