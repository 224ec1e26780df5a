"""Complex numbers, which people use as coordinates."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from statesearch.jit.fields import compared_by_fields
from statesearch.jit.ir.arithmetic import MULTIPLIER
from statesearch.jit.ir.builder import Leaf, Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.rows import Columns, Encoder
from statesearch.jit.ir.value import Value, ref_of
from statesearch.jit.kinds.numbers import FLOAT, Float
from statesearch.jit.library import complexes


@compared_by_fields
class Complex(Value):
    """`vague` if it may stand for an equal int or float, as the start 0 often does."""

    real: Ref
    imag: Ref
    vague: bool = False

    def leaves(self) -> list[Leaf]:
        return [("double", self.real), ("double", self.imag)]

    def rebuilt(self, refs: Iterator[Ref]) -> Value:
        return Complex(next(refs), next(refs), self.vague)

    def children(self) -> Iterable[Value]:
        return Float(self.real), Float(self.imag)

    def map_children(self, change: Callable[[Value], Value]) -> Value:
        return self.rebuilt(iter([ref_of(change(part)) for part in self.children()]))

    def types(self) -> Sequence[type]:
        return (complex, int, float) if self.vague else (complex,)

    def library(self) -> Mapping[str, Any]:
        return complexes.METHODS

    def attribute(self, t: Context, name: str) -> Value:
        if name in ("real", "imag"):
            return Float(getattr(self, name))
        return Value.attribute(self, t, name)

    def hash(self, t: Context) -> Ref:
        real, imag = (part.hash(t) for part in self.children())
        return t.unchecked("add", real, t.unchecked("mul", imag, MULTIPLIER))

    def check_row(self) -> None:
        pass

    def encode(self, obj: Any, row: Encoder) -> None:
        FLOAT.encode(obj.real, row)
        FLOAT.encode(obj.imag, row)

    def decode(self, columns: Columns) -> Iterator[Any]:
        return map(complex, FLOAT.decode(columns), FLOAT.decode(columns))
