"""NumPy's arrays, and other buffers with strides. They are read where they lie."""

from __future__ import annotations

import struct
from dataclasses import field, replace
from functools import partial, reduce

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import BLANK, I64, POINTER, Value, View
from statesearch.jit.kinds.indexed import Indexed, position
from statesearch.jit.kinds.numbers import SINGLE, Bool, Flavor, Float, Int, Number
from statesearch.jit.kinds.spans import load_cell
from statesearch.jit.kinds.strings import Character
from statesearch.jit.kinds.tuples import Tuple


def cell_shape(code: str, numpy: bool = False) -> Number:
    """The number that a buffer of this `struct` format holds."""
    if code in "fd":
        return Float(BLANK, SINGLE if numpy and code == "f" else Flavor(numpy, always_numpy=numpy))
    if code == "?":
        return Bool(BLANK, Flavor(numpy))
    if not numpy:
        return Int(BLANK)
    bits = 8 * struct.calcsize(code)
    if code.islower():
        return Int(BLANK, Flavor(True, low=-(1 << bits - 1), high=(1 << bits - 1) - 1))
    # Arithmetic may turn a uint64 into a float, so that gets an empty range, and always faults.
    return Int(BLANK, Flavor(True, low=0, high=(1 << bits) - 1 if bits < 64 else -1))


class NdArray(Indexed):
    """`strides` are in bytes, and `code` is the `struct` format of an element."""

    pointer: Ref = field(metadata=POINTER)
    sizes: tuple[Ref, ...] = field(metadata=I64)
    strides: tuple[Ref, ...] = field(metadata=I64)
    code: str
    cls: type

    def describe(self) -> str:
        return "an array"

    @property
    def _numpy(self) -> bool:
        return self.cls.__module__ == "numpy"

    def _element(self, t: Context, index: Ref) -> Value:
        pointer = t.offset(self.pointer, t.unchecked("mul", index, self.strides[0]), "i8")
        if len(self.sizes) > 1:
            return replace(self, pointer=pointer, sizes=self.sizes[1:], strides=self.strides[1:])
        ref = load_cell(t, pointer, self.code, is_data=True)
        if self.code != "w":
            return cell_shape(self.code, self._numpy).rebuilt(iter([ref]))
        t.check(t.icmp("ne", ref, 0), "reads an empty str")
        return Character(ref)

    def view(self, t: Context) -> View:
        return View(lambda: Int(self.sizes[0]), partial(self._element, t))

    def attribute(self, t: Context, name: str) -> Value:
        if name == "shape":
            return Tuple(tuple(map(Int, self.sizes)))
        if name == "size" and self._numpy:
            return Int(reduce(partial(t.unchecked, "mul"), self.sizes))
        raise self.refusal(t, f"uses .{name} of {{}}")

    def get_item(self, t: Context, index: Value) -> Value:
        index = t.storable(index)
        indexes = index.fields if isinstance(index, Tuple) else (index,)
        if len(indexes) > len(self.sizes) or not (self._numpy or len(indexes) == len(self.sizes)):
            raise t.fail("indexes an array with the wrong number of indexes")
        value: Value = self
        for each in indexes:
            if bool in each.types():
                raise Unsupported("indexes an array with a bool")
            assert isinstance(value, NdArray)
            value = value._element(t, position(t, each, value.sizes[0]))
        return value

    def truth(self, t: Context) -> Ref:
        raise self.refusal(t, "tests the truth of {}")

    def contains(self, t: Context, item: Value) -> Ref | None:
        if len(self.sizes) > 1 or not isinstance(item, Number | Character):
            raise self.refusal(t, "searches {} for a row")
        return None

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        raise self.refusal(t, f"applies {symbol} to {{}}")
