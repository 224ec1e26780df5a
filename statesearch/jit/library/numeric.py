"""Arithmetic that takes more than a few instructions, and `math`."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from statesearch.jit.library.primitives import (
    as_ordered,
    floor_float,
    in_set_order,
    is_float,
    may_be_numpy,
    set_loops,
    with_sign,
)
from statesearch.jit.memory import EXACT_IN_DOUBLE, any_order, float_bits

# Since 3.12, `sum` keeps track of the rounding errors of floats; since 3.14, of ints among them.
COMPENSATES = sys.version_info >= (3, 12)
COMPENSATES_ALL = sys.version_info >= (3, 14)
_SPLITTER = 134217729.0  # 2**27 + 1, which cuts a float into halves whose products are exact


def int_power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError("raises an int to a negative power")
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def power(base: Any, exp: Any, mod: int | None = None) -> Any:
    if mod is None:
        return base**exp
    if operator.index(exp) < 0:
        raise ValueError("asks for a modular inverse")
    result, base = 1 % mod, operator.index(base) % mod
    while exp:
        result = result * base % mod if exp & 1 else result
        base, exp = base * base % mod, exp >> 1
    return result


def float_mod(left: float, right: float) -> Any:
    rest = math.fmod(left, right)
    if not rest:
        return with_sign(0.0, right)
    return rest + right if (rest < 0) != (right < 0) else rest


def float_floordiv(left: float, right: float) -> Any:
    rest = math.fmod(left, right)
    quotient = (left - rest) / right
    if rest and (rest < 0) != (right < 0):
        quotient -= 1.0
    if not quotient:
        return with_sign(0.0, left / right)
    whole: float = floor_float(quotient)
    return whole + 1.0 if quotient - whole > 0.5 else whole


def is_small_whole(number: float) -> bool:
    return abs(number) <= EXACT_IN_DOUBLE and float(int(number)) == number


def float_hash(number: float) -> int:
    """That of the equal int, if there is one."""
    if number != floor_float(number) or abs(number) == math.inf:
        return float_bits(number)
    return int(number)


def real(number: float) -> float:
    """`float` of a number, and not of a str."""
    return float(with_sign(number, number))


def _product_error(left: float, right: float) -> float:
    """What rounding takes from a product (Dekker's method)."""
    cut_left, cut_right = left * _SPLITTER, right * _SPLITTER
    a, b = cut_left - (cut_left - left), cut_right - (cut_right - right)
    return a * b - left * right + a * (right - b) + (left - a) * b + (left - a) * (right - b)


def round_to(number: Any, digits: int) -> Any:
    """`round(number, digits)`. Python rounds the exact value, so a tie needs a closer look."""
    if may_be_numpy(number) or not 0 <= digits <= 15:
        raise ValueError("rounds a NumPy number, or to less than 0 or more than 15 places")
    if not is_float(number):
        return +number
    scale = float(10**digits)
    scaled = number * scale
    if not abs(scaled) < 2.0**51:
        raise ValueError("rounds a float that is too large")
    nearest = float(round(scaled))
    if (error := _product_error(number, scale)) and abs(scaled - nearest) == 0.5:
        nearest = scaled + with_sign(0.5, error)
    return with_sign(nearest / scale, number)


def require_exact(total: Any, is_unordered: bool) -> None:
    """Unless a sum is of whole numbers or infinite, it depends on the order of its terms."""
    if is_unordered and not isinstance(total, int):  # noqa: SIM102 (only a float compiles below)
        if not (isinstance(total, float) and (is_small_whole(total) or math.isinf(total))):
            raise ValueError(
                "depends on the order of a set, in which it adds floats; use math.fsum"
            )


@any_order
def total(items: Iterable[Any], /, start: Any = 0) -> Any:
    result, error, outer = start, 0.0, set_loops()
    for item in items:
        before, result = result, result + item
        if in_set_order(outer):
            require_exact(result, True)
        if COMPENSATES and may_be_numpy(item) and error:
            raise ValueError("sums NumPy's numbers after Python's floats")
        if COMPENSATES_ALL and isinstance(result, complex):
            if not (is_small_whole(result.real) and is_small_whole(result.imag)):
                raise ValueError("sums complex numbers that are not whole")
        elif (
            COMPENSATES
            and (is_float(item) or (COMPENSATES_ALL and not may_be_numpy(item)))
            and is_float(before)
        ):
            if isinstance(start, bool):  # CPython then takes its path for any objects
                continue
            if abs(before) >= abs(float(item)):
                error += (before - result) + item
            else:
                error += (item - result) + before
    if COMPENSATES and is_float(result, True) and error and math.isfinite(error):
        return result + error
    return result


@any_order
def exact_sum(items: Iterable[float], /) -> float:
    """`math.fsum`, by Shewchuk's partial sums, which never overlap."""
    partials: list[float] = []
    for item in as_ordered(list(items)):  # the sum is exact, so any order will do
        number, kept = real(item), 0
        for partial in partials:
            large, small = (partial, number) if abs(number) < abs(partial) else (number, partial)
            number = large + small
            if lost := small - (number - large):
                partials[kept] = lost
                kept += 1
        if not math.isfinite(number):
            raise ValueError("calls fsum on what is not finite")
        del partials[kept:]
        partials.append(number)
    high = low = 0.0
    while partials and not low:
        before, part = high, partials.pop()
        high = before + part
        low = part - (high - before)
    beyond_a_tie = partials and low and (low < 0) == (partials[-1] < 0)
    return high + 2 * low if beyond_a_tie and (high + 2 * low) - high == 2 * low else high


def multiplied(items: Iterable[Any], /, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def length_of(vector: Iterable[float]) -> float:
    """Rounded correctly, as Python's is; a fault in the rare case that is too close to call."""
    whole = lost = 0.0
    for number in vector:
        if number and not 1e-100 < abs(number) < 1e100:
            raise ValueError("measures a distance that is tiny, huge or not finite")
        square = number * number
        before, whole = whole, whole + square
        lost += _product_error(number, number) + (
            min(before, square) - (whole - max(before, square))
        )
    if not whole:
        return 0.0
    root = math.sqrt(whole)
    step = (whole - root * root - _product_error(root, root) + lost) / (2.0 * root)
    if root + (step + root * 1e-28) != root + (step - root * 1e-28):
        raise ValueError("measures a distance that lies half-way between two floats")
    return root + step


def distance(start: Sequence[float], end: Sequence[float], /) -> float:
    return length_of(real(a) - real(b) for a, b in zip(start, end, strict=True))


def greatest_divisor(*numbers: int) -> int:
    left = 0
    for number in numbers:
        right = operator.index(number)
        while right:
            left, right = right, left % right
    return abs(left)


def least_multiple(*numbers: int) -> int:
    result = 1
    for number in numbers:
        result = result and abs(result // greatest_divisor(result, number) * number)
    return result


def int_root(number: int, /) -> int:
    root = int(math.sqrt(operator.index(number)))
    return root - 1 if root * root > number else root + (number - root * root > 2 * root)


def arrangements(n: int, k: int | None = None, /) -> int:
    count = n if k is None else k
    if n < 0 or count < 0:
        raise ValueError("counts the choices of a negative number")
    return 0 if count > n else int(multiplied(range(n - count + 1, n + 1)))


def choices(n: int, k: int, /) -> int:
    if operator.index(n) < 0 or operator.index(k) < 0:
        raise ValueError("counts the choices of a negative number")
    result = int(k <= n)
    for taken in range(min(k, n - k)):
        shared = greatest_divisor(result, taken + 1)
        result = result // shared * ((n - taken) // ((taken + 1) // shared))
    return result


def is_close(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    a, b = real(a), real(b)
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("has a negative tolerance")
    gap = abs(b - a)
    near = gap <= abs(rel_tol * b) or gap <= abs(rel_tol * a) or gap <= real(abs_tol)
    return a == b or (near and not math.isinf(a) and not math.isinf(b))


def split_float(number: float, /) -> tuple[float, float]:
    return math.fmod(number, 1.0), with_sign(floor_float(abs(real(number))), number)


METHODS: dict[str, Callable[..., Any]] = {
    "is_integer": lambda number, /: math.isfinite(number) and floor_float(real(number)) == number,
    "conjugate": lambda number, /: +number,
}

FUNCTIONS: dict[object, Callable[..., Any]] = {
    divmod: lambda left, right, /: (left // right, left % right),
    pow: power,
    sum: total,
    math.comb: choices,
    math.degrees: lambda angle, /: real(angle) * (180.0 / math.pi),
    math.dist: distance,
    math.fabs: lambda number, /: abs(real(number)),
    math.factorial: lambda number, /: arrangements(number),
    math.fsum: exact_sum,
    math.gcd: greatest_divisor,
    math.hypot: lambda *sides: length_of(real(side) for side in sides),
    math.isclose: is_close,
    math.isfinite: lambda number, /: abs(real(number)) < math.inf,
    math.isinf: lambda number, /: abs(real(number)) == math.inf,
    math.isnan: lambda number, /: real(number) != real(number),
    math.isqrt: int_root,
    math.lcm: least_multiple,
    math.modf: split_float,
    math.perm: arrangements,
    math.prod: multiplied,
    math.radians: lambda angle, /: real(angle) * (math.pi / 180.0),
}
