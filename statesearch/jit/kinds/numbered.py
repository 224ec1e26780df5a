"""A field of a state that its row holds as a number. See `binding.numbering`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from statesearch.jit.ir.context import Context
from statesearch.jit.ir.rows import Columns, Encoder, RowReader, RowWriter
from statesearch.jit.ir.value import Value, ref_of
from statesearch.jit.kinds.instances import Instance
from statesearch.jit.kinds.numbers import Bool, Int
from statesearch.jit.kinds.tuples import Tuple


class Numbered(Value):
    """It exists only on the way into a row. What is read back is the plain `value`."""

    value: Value
    numbering: Any

    def write(self, t: Context, row: RowWriter) -> None:
        number_of = t.attribute(t.objects.ours(self.numbering), "number_of")
        row.word(ref_of(t.call(number_of, self.value, Bool(1))))

    def read(self, t: Context, row: RowReader) -> Value:
        return t.call(t.attribute(t.objects.ours(self.numbering), "value_of"), Int(row.word()))

    def encode(self, obj: Any, row: Encoder) -> None:
        row.word(self.numbering.encode(obj))

    def decode(self, columns: Columns) -> Iterator[Any]:
        return map(self.numbering.decode, columns.column())


def with_fields(state: Value, change: Callable[[Value], Value]) -> Value:
    """With `change` applied to each part that is within nothing but tuples and instances."""
    if isinstance(state, Tuple | Instance):
        return state.map_children(lambda child: with_fields(child, change))
    return change(state)
