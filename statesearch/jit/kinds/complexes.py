"""Complex numbers, which people use as coordinates."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field
from typing import Any

from statesearch.jit.ir.arithmetic import MULTIPLIER
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.rows import Columns, Encoder
from statesearch.jit.ir.value import CHILD, Value
from statesearch.jit.kinds.numbers import FLOAT, Float
from statesearch.jit.library import complex_math


class Complex(Value):
    """`maybe_real` if it may stand for an equal int or float, as the start 0 often does."""

    real: Float = field(metadata=CHILD)
    imag: Float = field(metadata=CHILD)
    maybe_real: bool = False

    def types(self) -> Sequence[type]:
        return (complex, int, float) if self.maybe_real else (complex,)

    def library(self) -> Mapping[str, Any]:
        return complex_math.METHODS

    def attribute(self, t: Context, name: str) -> Value:
        return {"real": self.real, "imag": self.imag}.get(name) or Value.attribute(self, t, name)

    def hash(self, t: Context) -> Ref:
        real, imag = self.real.hash(t), self.imag.hash(t)
        return t.unchecked("add", real, t.unchecked("mul", imag, MULTIPLIER))

    def encode(self, obj: Any, row: Encoder) -> None:
        FLOAT.encode(obj.real, row)
        FLOAT.encode(obj.imag, row)

    def decode(self, columns: Columns) -> Iterator[Any]:
        return map(complex, FLOAT.decode(columns), FLOAT.decode(columns))
