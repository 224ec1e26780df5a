"""The arithmetic of complex numbers, step for step as CPython does it."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from typing import Any

from statesearch.jit.library.primitives import c_hypot

# Since 3.14 a real operand is not first made complex, which shows in the signs of zeros.
MIXED_MODE = sys.version_info >= (3, 14)


def _is_real(number: object) -> bool:
    return MIXED_MODE and isinstance(number, (int, float)) and not isinstance(number, complex)


def _finite(real: float, imag: float) -> complex:
    if not abs(real) + abs(imag) < math.inf:
        raise OverflowError("makes a complex number that is not finite")
    return complex(real, imag)


def add(left: Any, right: Any) -> complex:
    imag = (
        left.imag if _is_real(right) else right.imag if _is_real(left) else left.imag + right.imag
    )
    return complex(left.real + right.real, imag)


def subtract(left: Any, right: Any) -> complex:
    imag = -right.imag if _is_real(left) else left.imag - right.imag
    return complex(left.real - right.real, imag)


def multiply(left: Any, right: Any) -> complex:
    if _is_real(right):
        return _finite(left.real * right, left.imag * right)
    real = left.real * right.real - left.imag * right.imag
    return _finite(real, left.real * right.imag + left.imag * right.real)


def divide(left: Any, right: Any) -> complex:
    if _is_real(right):
        return _finite(left.real / right, left.imag / right)
    a, b, c, d = float(left.real), float(left.imag), float(right.real), float(right.imag)
    if abs(c) >= abs(d):
        ratio = d / c
        scale = c + d * ratio
        return _finite((a + b * ratio) / scale, (b - a * ratio) / scale)
    ratio = c / d
    scale = c * ratio + d
    return _finite((a * ratio + b) / scale, (b * ratio - a) / scale)


def power(base: complex, exponent: int) -> complex:
    if not isinstance(exponent, int) or abs(exponent) > 100:
        raise ValueError("raises a complex number to a power that is no small int")
    result, left = complex(1.0, 0.0), abs(exponent)
    while left:
        result = multiply(result, base) if left & 1 else result
        base, left = multiply(base, base), left >> 1
    return result if exponent >= 0 else divide(complex(1.0, 0.0), result)


def equal(left: complex, right: Any) -> bool:
    return bool(left.real == right.real and left.imag == right.imag)


def _of_numbers(operation: Callable[..., Any], left: Any, right: Any, other: Any) -> Any:
    return operation(left, right) if isinstance(other, (int, float, complex)) else NotImplemented


METHODS: dict[str, Callable[..., Any]] = {
    "__abs__": lambda z: c_hypot(z.real, z.imag),
    "__add__": lambda z, other: _of_numbers(add, z, other, other),
    "__bool__": lambda z: z.real != 0 or z.imag != 0,
    "__eq__": lambda z, other: _of_numbers(equal, z, other, other),
    "__mul__": lambda z, other: _of_numbers(multiply, z, other, other),
    "__ne__": lambda z, other: _of_numbers(lambda a, b: not equal(a, b), z, other, other),
    "__neg__": lambda z: complex(-z.real, -z.imag),
    "__pos__": lambda z: z,
    "__pow__": power,
    "__radd__": lambda z, other: _of_numbers(add, other, z, other),
    "__rmul__": lambda z, other: _of_numbers(multiply, z, other, other),
    "__rsub__": lambda z, other: _of_numbers(subtract, other, z, other),
    "__rtruediv__": lambda z, other: _of_numbers(divide, other, z, other),
    "__sub__": lambda z, other: _of_numbers(subtract, z, other, other),
    "__truediv__": lambda z, other: _of_numbers(divide, z, other, other),
    "conjugate": lambda z: complex(z.real, -z.imag),
}
