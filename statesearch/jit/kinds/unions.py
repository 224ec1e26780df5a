"""A value that is of one kind on some paths and of another on others, such as an int or None."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import field
from functools import partial
from typing import Any

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.flow import OpenPath
from statesearch.jit.ir.rows import Columns, Encoder, RowReader, RowWriter
from statesearch.jit.ir.value import (
    CHILD,
    I64,
    NONE,
    Each,
    Items,
    Keywords,
    Value,
)
from statesearch.jit.kinds import iteration
from statesearch.jit.kinds.spans import family
from statesearch.jit.kinds.tuples import Tuple, narrowed


class Union(Value):
    """`tag` is the position of the option that holds. The leaves of the others are 0."""

    tag: Ref = field(metadata=I64)
    options: tuple[Value, ...] = field(metadata=CHILD)

    def alternatives(self) -> Sequence[Value]:
        return self.options

    def describe(self) -> str:
        return " or ".join(dict.fromkeys(option.describe() for option in self.options))

    def holding(self, position: int, value: Value) -> Union:
        """A union of this shape, in which `value` is the option that holds."""
        options = [option.zeroed() for option in self.options]
        options[position] = value
        return Union(position, tuple(options))

    def split(self, t: Context, use: Callable[[Value], Value | None]) -> Value:
        """What does not compile for one option is a fault there, since it may never happen."""
        if isinstance(self.tag, int):
            return use(self.options[self.tag]) or NONE
        exits: list[OpenPath] = []
        refusals = []
        t.nesting += 1
        for position, option in enumerate(self.options):
            is_last = position == len(self.options) - 1
            others = None if is_last else t.fork(t.icmp("eq", self.tag, position))
            undo = t.savepoint()
            try:
                t.run(exits, partial(use, option))
            except Unsupported as refusal:
                refusal.where = refusal.where or t.where
                refusals.append(refusal.with_traceback(None))  # frames would pin the data
                undo()
                t.fail(refusal.cause)
            if others:
                t.resume(others)
        t.nesting -= 1
        if refusals and len(refusals) >= sum(option is not NONE for option in self.options):
            raise refusals.pop(0)
        return t.land(exits)

    def items(self, t: Context) -> Items:
        def feed(each: Each, unroll: iteration.Unroll) -> None:
            self.split(t, lambda option: iteration.iterate(t, option, each, unroll))

        return feed

    def call(self, t: Context, args: Sequence[Value], keywords: Keywords) -> Value:
        return self.split(t, lambda option: option.call(t, args, keywords))

    def copied(self, t: Context) -> Value:
        return self.split(t, lambda option: option.copied(t))

    def set_attribute(self, t: Context, name: str, value: Value) -> None:
        self.split(t, lambda option: option.set_attribute(t, name, value))

    def check_row(self) -> None:
        for option in self.options:
            option.check_row()
        tuples = [option for option in self.options if family(option) is tuple]
        lengths = {len(option.fields) for option in tuples if isinstance(option, Tuple)}
        if len(tuples) > max(len(lengths), 1) or _text_or_number_twice(self.options):
            raise Unsupported(f"may be {self.describe()}, which may equal each other")

    def assuming(self, t: Context, shape: Value, assume: Callable[[Ref], bool]) -> Value:
        """Code often tests for None first, and then uses the value as if it could not be."""
        options = [option for option in self.options if option is not NONE]
        applies = len(options) == 1 and NONE not in shape.alternatives() and shape.leaves()
        if applies and assume(t.icmp("eq", self.tag, self.options.index(options[0]))):
            return narrowed(t, options[0], shape, assume)
        return self

    def _is_fixed(self, in_tail: bool) -> bool:
        """Whether each option has words of its own. If not, the one that holds is in the tail."""
        return not in_tail and not any(part.in_arena for part in self.parts())

    def write(self, t: Context, row: RowWriter) -> None:
        if self._is_fixed(row.in_tail):
            row.word(self.tag)
            Value.write(self, t, row)
        else:
            row.tail().word(self.tag, signed=False)
            self.split(t, lambda option: option.write(t, row.tail()))

    def read(self, t: Context, row: RowReader) -> Value:
        if self._is_fixed(row.in_tail):
            return Union(row.word(), tuple([option.read(t, row) for option in self.options]))
        tagged = Union(row.tail().word(signed=False), self.options)
        return tagged.split(t, lambda option: option.read(t, row.tail()))

    def encode(self, obj: Any, row: Encoder) -> None:
        fixed = self._is_fixed(row.in_tail)
        for option in self.options:
            with suppress(ValueError, TypeError, AttributeError):
                option.encode(obj, own := row.fresh(in_tail=not fixed))
                break
        else:
            raise TypeError(obj)
        (row if fixed else row.tail()).word(self.options.index(option), signed=fixed)
        row.data += own.data
        for other in self.options if fixed else ():
            row.words += own.words if other is option else [0] * other.fixed_words(row.exact)

    def decode(self, columns: Columns) -> Iterator[Any]:
        if self._is_fixed(columns.in_tail):
            tags = columns.column()
            rows = zip(*[option.decode(columns) for option in self.options], strict=False)
            return (row[tag] for tag, row in zip(tags, rows, strict=False))
        tail = columns.tail()
        options = [option.decode(tail) for option in self.options]
        return (next(options[tag]) for tag in tail.column(signed=False))


def _text_or_number_twice(options: Sequence[Value]) -> bool:
    """Such as a member of a StrEnum beside a str."""
    bases = (str, int | float | complex)
    return any(
        sum(any(issubclass(cls, base) for cls in each.types()) for each in options) > 1
        for base in bases
    )
