"""Ints, bools and floats, Python's and NumPy's."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from typing import Any, NamedTuple

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir import arithmetic
from statesearch.jit.ir.arithmetic import BITWISE, FLOATING, OVERFLOW, SIGNED, ZERO
from statesearch.jit.ir.builder import INT_MAX, INT_MIN, Leaf, Ref, float_ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.rows import Columns, Encoder, RowReader, RowWriter
from statesearch.jit.ir.value import BLANK, DOUBLE, I1, I64, Observation, Value, Word, ref_of
from statesearch.jit.library import numeric, primitives, str_methods
from statesearch.jit.memory import EXACT_IN_DOUBLE, float_bits, float_from_bits


class Flavor(NamedTuple):
    """What else a number may be in Python, where that would change what code does with it."""

    numpy: bool = False  # it may be a NumPy scalar
    maybe_bool: bool = False  # an int that may be a bool
    maybe_other_type: bool = False  # it may be an equal number of another type, such as an IntEnum
    single: bool = False  # it may be a float of fewer than 64 bits
    low: int = INT_MIN  # outside these NumPy would wrap around, or a float would round
    high: int = INT_MAX
    always_numpy: bool = False  # a NumPy float, of the same width on every path

    @property
    def hides_type(self) -> bool:
        """Whether the type in Python may be another than the plain int, bool or float."""
        return self.numpy or self.maybe_bool or self.maybe_other_type

    def __or__(self, other: Flavor) -> Flavor:
        """The flavor of a number that has one of the two."""
        if self == other:
            return self
        return Flavor(
            self.numpy or other.numpy,
            self.maybe_bool or other.maybe_bool,
            self.maybe_other_type or other.maybe_other_type,
            self.single or other.single,
            max(self.low, other.low),
            min(self.high, other.high),
        )


READS_SIGN = "the code can tell -0.0 from 0.0"  # for `Context.note`
PLAIN = Flavor()
SINGLE = Flavor(numpy=True, single=True, always_numpy=True)
# A row holds 2.0 and 2 alike, and gives back the int. They agree as long as a float is exact.
_FROM_ROW = Flavor(maybe_other_type=True, low=-EXACT_IN_DOUBLE, high=EXACT_IN_DOUBLE)


class Number(Value):
    """A real number in one register, whose LLVM type each subclass declares."""

    ref: Ref
    flavor: Flavor = PLAIN

    def library(self) -> Mapping[str, Any]:
        return numeric.METHODS

    def as_int(self, t: Context) -> Ref:
        """The i64 of an int or a bool."""
        return self.ref

    def as_double(self, t: Context) -> Ref:
        """Rounds a large int to the nearest float, as `float()` does."""
        if isinstance(self.ref, int):
            return float_ref(float(self.ref))
        return t.emit(f"sitofp i64 {self.as_int(t)} to double")

    def fits_double(self, t: Context) -> Ref:
        return 1

    def cases(self, t: Context, use: Callable[[Number], Value]) -> Value:
        """`use` this number as an int or as a float, whichever it is."""
        return use(self)

    def rounded(self, t: Context, how: str = "trunc") -> Int:
        """As an int. `how` is "trunc", "floor", "ceil" or "rint"."""
        return Int(self.as_int(t), PLAIN, observation_of(self))

    def attribute(self, t: Context, name: str) -> Value:
        if name == "real" and not isinstance(self, Bool):
            return self
        if name == "imag":
            return self.cases(t, lambda each: Float(ZERO) if isinstance(each, Float) else Int(0))
        return Value.attribute(self, t, name)

    def py_item(self, t: Context) -> Value:
        if not self.flavor.numpy:
            raise self.refusal(t, "uses .item of {}")
        return replace(self, flavor=Flavor(maybe_bool=self.flavor.maybe_bool))

    def identical(self, t: Context, other: Value) -> Ref | None:
        numpy = isinstance(other, Number) and (self.flavor | other.flavor).numpy
        if isinstance(self, Bool) and isinstance(other, Bool) and not numpy:
            return _compare(t, "==", self, other).ref
        if self.flavor.maybe_other_type and any(issubclass(cls, int) for cls in other.types()):
            raise self.refusal(t, "asks whether {} is another; == would compile")
        return None

    def text(self, t: Context) -> Value:
        if isinstance(self, Int) and self.flavor == PLAIN:
            return t.run_library(str_methods.digits, self)
        if isinstance(self, Bool):
            return t.choose(
                self.ref, lambda: t.objects.constant("True"), lambda: t.objects.constant("False")
            )
        return Value.text(self, t)

    def unary(self, t: Context, symbol: str) -> Value:
        if self.flavor.numpy and _may_be_bool(self):
            raise Unsupported(f"applies {symbol} to a NumPy bool")
        return self.cases(t, lambda each: _unary(t, symbol, each))

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        if not isinstance(other, Number) or symbol == "@":
            return None
        return (_compare if symbol in SIGNED else _binary)(t, symbol, self, other)

    def faithful(self, exact: bool) -> bool:
        return not self.flavor.hides_type


class Int(Number):
    """An int of 64 bits."""

    ref: Ref = field(metadata=I64)
    observed: Observation | None = field(default=None, compare=False)

    def types(self) -> Sequence[type]:
        return (int, bool) if self.flavor.maybe_bool else (int,)

    def fits_double(self, t: Context) -> Ref:
        if isinstance(self.ref, int):
            return int(float(self.ref) == self.ref)  # so a sentinel such as 10**18 does
        moved = t.unchecked("add", self.ref, EXACT_IN_DOUBLE)
        return t.icmp("ult", moved, 2 * EXACT_IN_DOUBLE + 1)

    def truth(self, t: Context) -> Ref:
        return t.icmp("ne", self.ref, 0)

    def hash(self, t: Context) -> Ref:
        return self.ref

    def _magnitude(self, t: Context) -> Leaf:
        # The lowest int stays as it is, which has the bits of its magnitude.
        return "i64", t.call_external("i64", "llvm.abs.i64", ("i64", self.ref), ("i1", 0))

    def py_bit_count(self, t: Context) -> Value:
        if isinstance(self.ref, int):
            return Int(self.ref.bit_count())
        return Int(t.call_external("i64", "llvm.ctpop.i64", self._magnitude(t)))

    def py_bit_length(self, t: Context) -> Value:
        if self.flavor.numpy:
            raise Unsupported("uses .bit_length of a NumPy integer")
        if isinstance(self.ref, int):
            return Int(self.ref.bit_length())
        zeros = t.call_external("i64", "llvm.ctlz.i64", self._magnitude(t), ("i1", 0))
        return Int(t.unchecked("sub", 64, zeros))

    def encode(self, obj: Any, row: Encoder) -> None:
        if int(obj) != obj:
            raise ValueError(obj)
        row.word(int(obj))

    def decode(self, columns: Columns) -> Iterator[Any]:
        return columns.column()


class Bool(Number):
    """True or False."""

    ref: Ref = field(metadata=I1)
    cls = bool

    def as_int(self, t: Context) -> Ref:
        return t.widen_flag(self.ref)

    def truth(self, t: Context) -> Ref:
        return self.ref

    def hash(self, t: Context) -> Ref:
        return self.as_int(t)

    def attribute(self, t: Context, name: str) -> Value:
        return Int(self.as_int(t), self.flavor).attribute(t, name)

    def write(self, t: Context, row: RowWriter) -> None:
        row.word(self.as_int(t))

    def read(self, t: Context, row: RowReader) -> Value:
        return Bool(t.icmp("ne", row.word(), 0), self.flavor)

    def encode(self, obj: Any, row: Encoder) -> None:
        row.word((0, 1).index(obj))

    def decode(self, columns: Columns) -> Iterator[Any]:
        return map(bool, columns.column())


class _Double(Number):
    """A number that is held as a double."""

    ref: Ref = field(metadata=DOUBLE)

    def as_double(self, t: Context) -> Ref:
        return self.ref

    def rounded(self, t: Context, how: str = "trunc") -> Int:
        size = arithmetic.float_intrinsic(t, "fabs", self.ref)
        t.check(t.emit(f"fcmp olt double {size}, {float_ref(2.0**63)}"), OVERFLOW)
        ref = self.ref if how == "trunc" else arithmetic.float_intrinsic(t, how, self.ref)
        return Int(t.emit(f"fptosi double {ref} to i64"))

    def truth(self, t: Context) -> Ref:
        return 0 if self.ref == ZERO else t.emit(f"fcmp une double {self.ref}, {ZERO}")

    def hash(self, t: Context) -> Ref:
        return ref_of(t.run_library(numeric.float_hash, Float(self.ref)))

    def faithful(self, exact: bool) -> bool:
        return exact and Number.faithful(self, exact)


class Float(_Double):
    """A float. NumPy's float32 is held as a double too."""

    cls = float

    def write(self, t: Context, row: RowWriter) -> None:
        ref = self.ref
        if not row.exact:
            t.check(t.emit(f"fcmp ord double {ref}, {ref}"), "has NaN, which equals nothing")
            if t.knows(READS_SIGN):
                bits = t.emit(f"bitcast double {ref} to i64")
                t.check(t.icmp("ne", bits, INT_MIN), "has -0.0, and can tell that from 0.0")
            ref = t.emit(f"fadd double {ref}, {ZERO}")  # -0.0 becomes 0.0
        row.word(_swap_bytes(t, t.emit(f"bitcast double {ref} to i64"), row.exact))

    def read(self, t: Context, row: RowReader) -> Value:
        bits = _swap_bytes(t, row.word(), row.exact)
        return Float(t.emit(f"bitcast i64 {bits} to double"), self.flavor)

    def encode(self, obj: Any, row: Encoder) -> None:
        if not row.exact and float(obj) != obj:
            raise ValueError(obj)
        row.word(float_bits(obj) if row.exact else _swapped(float_bits(obj + 0.0)))

    def decode(self, columns: Columns) -> Iterator[Any]:
        words = columns.column()
        return map(float_from_bits, words if columns.exact else map(_swapped, words))


def _swap_bytes(t: Context, bits: Ref, exact: bool) -> Ref:
    """A round float ends in zero bytes. Swapped, it is a small word, which packs well."""
    return bits if exact else t.call_external("i64", "llvm.bswap.i64", ("i64", bits))


def _swapped(bits: int) -> int:
    return int.from_bytes(bits.to_bytes(8, "big", signed=True), "little", signed=True)


class IntOrFloat(_Double):
    """An int on some paths and a float on others. The int is one that a double holds exactly."""

    is_float: Ref = field(default=BLANK, metadata=I1)

    def types(self) -> Sequence[type]:
        return (int, float, bool) if self.flavor.maybe_bool else (int, float)

    def describe(self) -> str:
        return "a number"

    def as_int(self, t: Context) -> Ref:
        return t.emit(f"fptosi double {self.ref} to i64")

    def cases(self, t: Context, use: Callable[[Number], Value]) -> Value:
        return t.choose(
            self.is_float,
            lambda: use(Float(self.ref, self.flavor._replace(maybe_bool=False))),
            lambda: use(Int(self.as_int(t), self.flavor)),
        )

    def assuming(self, t: Context, shape: Value, assume: Callable[[Ref], bool]) -> Value:
        if isinstance(shape, Int) and assume(t.negate(self.is_float)):
            return Int(self.as_int(t), self.flavor)
        return self

    def write(self, t: Context, row: RowWriter) -> None:
        Float(self.ref).write(t, row)
        if row.exact:
            Bool(self.is_float).write(t, row)

    def read(self, t: Context, row: RowReader) -> Value:
        number = FLOAT.read(t, row)
        if row.exact:
            return IntOrFloat(ref_of(number), self.flavor, ref_of(BOOL.read(t, row)))
        is_int = t.truth(t.run_library(numeric.is_small_whole, number))
        return IntOrFloat(ref_of(number), self.flavor | _FROM_ROW, t.negate(is_int))

    def encode(self, obj: Any, row: Encoder) -> None:
        FLOAT.encode(obj, row)
        if row.exact:
            BOOL.encode(isinstance(obj, float), row)

    def decode(self, columns: Columns) -> Iterator[Any]:
        floats = FLOAT.decode(columns)
        if not columns.exact:
            return (int(each) if numeric.is_small_whole(each) else each for each in floats)
        pairs = zip(floats, BOOL.decode(columns), strict=False)
        return (each if is_float else int(each) for each, is_float in pairs)


INT, BOOL, FLOAT = Int(BLANK), Bool(BLANK), Float(BLANK)


def join_numbers(first: Number, second: Number) -> Number:
    flavor, kinds = first.flavor | second.flavor, {type(first), type(second)}
    if len(kinds) == 1:
        return type(first)(BLANK, flavor)
    if Bool in kinds:
        flavor |= Flavor(maybe_bool=True)
    return IntOrFloat(BLANK, flavor) if kinds & {Float, IntOrFloat} else Int(BLANK, flavor)


def coerce_number(t: Context, value: Number, shape: Number) -> Value:
    if isinstance(shape, IntOrFloat):
        t.check(value.fits_double(t), "mixes floats with an int above 2**53")
        is_float = value.is_float if isinstance(value, IntOrFloat) else int(type(value) is Float)
        return IntOrFloat(value.as_double(t), shape.flavor, is_float)
    return type(shape)(value.as_int(t) if isinstance(shape, Int) else value.ref, shape.flavor)


def as_number(t: Context, value: Value) -> Number:
    """`value`, where only a real number will do."""

    def convert(each: Value) -> Value:
        if not isinstance(number := each.primitive(t), Number):
            raise each.refusal(t, "uses {} as a number")
        return number

    number = value if isinstance(value, Number) else value.split(t, convert)
    assert isinstance(number, Number)
    return number


def as_index(t: Context, value: Value) -> Int:
    """`value`, where only an int will do."""
    number = as_number(t, value)
    if isinstance(number, IntOrFloat):
        t.check(t.negate(number.is_float), "uses a float where an int is needed")
    elif isinstance(number, Float) or (isinstance(number, Bool) and number.flavor.numpy):
        raise t.fail(f"uses {number.describe()} where an int is needed")
    return Int(number.as_int(t), PLAIN, observation_of(number))


def known_int(t: Context, value: Value, what: str) -> int:
    """An int that must be known now. If it comes from the data, the code is tied to it."""
    observed = observation_of(as_index(t, value))
    if observed is None:
        raise Unsupported(f"has {what} that is known only at run time")
    return t.objects.pin(observed)


def observation_of(number: Value) -> Observation | None:
    if not isinstance(number, Int | Bool | Word):
        return None
    if isinstance(number.ref, int):
        return Observation(number.ref, frozenset())
    return number.observed if isinstance(number, Int) else None


def joint_observation(
    combine: Callable[[int, int], int | None], left: Value, right: Value
) -> Observation | None:
    if (first := observation_of(left)) and (second := observation_of(right)):
        value = combine(first.value, second.value)
        if value is not None and arithmetic.fits(value):
            return Observation(value, first.words | second.words)
    return None


def _may_be_bool(number: Number) -> bool:
    return isinstance(number, Bool) or number.flavor.maybe_bool


def _unary(t: Context, symbol: str, number: Number) -> Value:
    if isinstance(number, Float):
        if symbol == "~":
            raise t.fail("applies ~ to a float")
        if symbol == "abs":
            return Float(arithmetic.float_intrinsic(t, "fabs", number.ref), number.flavor)
        return (
            Float(t.emit(f"fneg double {number.ref}"), number.flavor) if symbol == "-" else number
        )
    if symbol == "~":
        return _binary(t, "-", Int(-1), number)
    if symbol != "abs":
        return _binary(t, symbol, Int(0), number)
    negated = _binary(t, "-", Int(0), number) if number.flavor.low < 0 else _unary(t, "+", number)
    assert isinstance(negated, Int)
    ref = number.as_int(t)
    return Int(t.select(t.icmp("slt", ref, 0), negated.ref, ref), negated.flavor)


def _binary(t: Context, symbol: str, left: Number, right: Number) -> Value:
    """An arithmetic or bitwise operator, by the types of its operands."""
    flavor = left.flavor | right.flavor
    if t.exceptions.are_caught and symbol in ("/", "//", "%") and not flavor.numpy:
        t.user_error_unless(right.truth(t), ZeroDivisionError, arithmetic.BY_ZERO)
    if flavor.single:
        return _single_binary(t, symbol, left, right)
    if Float in (type(left), type(right)):
        always = left.flavor.always_numpy or right.flavor.always_numpy
        return _float_binary(t, symbol, left, right, Flavor(flavor.numpy, always_numpy=always))
    if isinstance(left, IntOrFloat) or isinstance(right, IntOrFloat):
        return left.cases(t, lambda a: right.cases(t, lambda b: _binary(t, symbol, a, b)))
    if symbol in BITWISE and isinstance(left, Bool) and isinstance(right, Bool):
        if symbol == "^":
            return Bool(t.icmp("ne", left.as_int(t), right.as_int(t)), flavor)
        return Bool((t.both if symbol == "&" else t.either)(left.ref, right.ref), flavor)
    return _int_binary(t, symbol, left, right, flavor)


def _int_binary(t: Context, symbol: str, left: Number, right: Number, flavor: Flavor) -> Value:
    """Each operand is an int or a bool. The result may be a float, or wider than 64 bits."""
    may_be_bools = _may_be_bool(left) and _may_be_bool(right)
    if may_be_bools and flavor.numpy and symbol not in BITWISE:
        raise Unsupported("does arithmetic on two NumPy bools; apply int() to them first")
    if symbol == "/":
        t.check(t.both(left.fits_double(t), right.fits_double(t)), "divides an int above 2**53")
        return _float_binary(t, symbol, left, right, Flavor(flavor.numpy))
    first, second = left.as_int(t), right.as_int(t)
    if not flavor.numpy:
        if symbol == "**" and isinstance(second, int) and second < 0:
            return _float_binary(t, symbol, left, right, PLAIN)
        if not t.wrapping and (wide := _wide_result(t, symbol, first, second)):
            return wide
    if symbol == "**":
        result = _power(t, first, second)
    else:
        result = arithmetic.int_binary(t, symbol, first, second)
    _check_range(t, flavor, first, second, result)
    if flavor.hides_type:
        # `True & True` is a bool. Arithmetic on an IntEnum gives a plain int, but a number from a
        # row, which has a narrower range, may still stand for a float.
        flavor = flavor._replace(
            maybe_bool=may_be_bools and symbol in BITWISE,
            maybe_other_type=flavor.maybe_other_type and flavor.high != INT_MAX,
        )
    return Int(
        result, flavor, joint_observation(lambda a, b: arithmetic.fold(symbol, a, b), left, right)
    )


def _check_range(t: Context, flavor: Flavor, *refs: Ref) -> None:
    """Fault where NumPy would wrap around, or the float that an int stands for would round."""
    if (flavor.low, flavor.high) != (INT_MIN, INT_MAX):
        cause = "leaves the range of a NumPy integer; apply int() to it first"
        for ref in refs:
            inside = t.both(t.icmp("sge", ref, flavor.low), t.icmp("sle", ref, flavor.high))
            t.check(inside, cause if flavor.numpy else "mixes floats with an int above 2**53")


def _wide_result(t: Context, symbol: str, left: Ref, right: Ref) -> Value | None:
    """The result, if it is a constant beyond 64 bits or a mask that may be."""
    if isinstance(left, int) and isinstance(right, int):
        value = arithmetic.fold(symbol, left, right)
        if value is not None:
            return None if arithmetic.fits(value) else t.objects.constant(value)
    if symbol == "**" and left == 2:
        symbol, left = "<<", 1
    if symbol != "<<" or t.in_our_code or t.int_bits() == 64:
        return None
    return t.operate("<<", t.run_library(primitives.widened, Int(left)), Int(right))


def _power(t: Context, base: Ref, exponent: Ref) -> Ref:
    if isinstance(base, int) and isinstance(exponent, int):
        value = arithmetic.fold("**", base, exponent)
        if value is not None and arithmetic.fits(value):
            return value
    if exponent == 2:
        return arithmetic.int_binary(t, "*", base, base)
    if base == 2 and not t.wrapping:
        t.check(t.icmp("sge", exponent, 0), "raises an int to a negative power")
        return arithmetic.int_binary(t, "<<", 1, exponent)
    return ref_of(t.run_library(numeric.int_power, Int(base), Int(exponent)))


def _float_binary(t: Context, symbol: str, left: Number, right: Number, flavor: Flavor) -> Value:
    first, second = left.as_double(t), right.as_double(t)
    if symbol in ("/", "//", "%"):
        t.check(Float(second).truth(t), arithmetic.BY_ZERO)
    if symbol in FLOATING:
        return Float(t.emit(f"{FLOATING[symbol]} double {first}, {second}"), flavor)
    if symbol in ("//", "%"):
        function = numeric.float_floordiv if symbol == "//" else numeric.float_mod
        return Float(ref_of(t.run_library(function, Float(first), Float(second))), flavor)
    if symbol != "**":
        raise t.fail(f"applies {symbol} to a float")
    # Only for a float64 and a plain exponent is NumPy sure to call the C library's pow.
    if right.flavor.numpy or (left.flavor.numpy and not isinstance(left, Float)):
        raise Unsupported("applies ** to a float and a NumPy number; apply float() to it first")
    return Float(arithmetic.c_function(t, "pow", first, second), flavor)


def _single_binary(t: Context, symbol: str, left: Number, right: Number) -> Value:
    """Since NumPy 2, a float32 and one of Python's numbers give a float32."""
    is_numpy_2 = not sys.modules["numpy"].__version__.startswith("1.")
    sides = (left, right)
    if symbol not in FLOATING or not all(
        side.flavor == SINGLE or (is_numpy_2 and not side.flavor.numpy) for side in sides
    ):
        raise Unsupported("does arithmetic on a float32; apply float() to it first")
    t.check(t.both(left.fits_double(t), right.fits_double(t)), "rounds an int above 2**53")
    first, second = (Float(arithmetic.as_single(t, side.as_double(t))) for side in sides)
    # A double has room to spare, so rounding twice gives what rounding once does.
    result = ref_of(_float_binary(t, symbol, first, second, PLAIN))
    return Float(arithmetic.as_single(t, result), SINGLE)


def _compare(t: Context, symbol: str, left: Number, right: Number) -> Bool:
    flavor = left.flavor | right.flavor
    if isinstance(left, Int | Bool) and isinstance(right, Int | Bool):
        return Bool(t.icmp(SIGNED[symbol], left.as_int(t), right.as_int(t)), Flavor(flavor.numpy))
    first, second = left.as_double(t), right.as_double(t)
    if flavor.single:  # NumPy may round both to float32, which matters only if they then meet
        singles = (arithmetic.as_single(t, ref) for ref in (first, second))
        apart = t.emit("fcmp une double {}, {}".format(*singles))
        same = t.emit(f"fcmp oeq double {first}, {second}")
        t.check(t.either(apart, same), "compares a float32 with a number that rounds to it")
    exact = t.both(left.fits_double(t), right.fits_double(t))
    if exact != 1:  # rounding an int can make it equal to the float, but never pass it
        unequal = t.emit(f"fcmp une double {first}, {second}")
        t.check(t.either(exact, unequal), "compares a float with an int above 2**53")
    holds = t.emit(f"fcmp {arithmetic.ORDERED[symbol]} double {first}, {second}")
    return Bool(holds, Flavor(flavor.numpy))
