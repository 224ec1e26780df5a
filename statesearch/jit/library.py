"""Built-ins, written in the subset. A `raise` is a fault, whose message is the cause."""

from __future__ import annotations

import itertools
import math
import operator
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from statesearch.jit import standard
from statesearch.jit.hashing import MULTIPLIER
from statesearch.jit.memory import wrapping

# Since 3.12, `sum` keeps track of the rounding errors of floats; since 3.14, of ints among them.
COMPENSATES = sys.version_info >= (3, 12)
COMPENSATES_INTS = sys.version_info >= (3, 14)


def same(left: object, right: object) -> bool:
    """Equality as collections use it. The translator has its own version, as of the next three."""
    return left is right or left == right


def is_float(value: object, or_numpy: bool = False, /) -> bool:
    return type(value) is float or (or_numpy and isinstance(value, float))


def may_be_numpy(value: object) -> bool:
    return type(value).__module__ == "numpy"


def floor_float(value: float) -> float:
    return float(math.floor(value))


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


def float_mod(left: float, right: float) -> float:
    rest = math.fmod(left, right)
    if not rest:
        return math.copysign(0.0, right)
    return rest + right if (rest < 0) != (right < 0) else rest


def float_floordiv(left: float, right: float) -> float:
    rest = math.fmod(left, right)
    quotient = (left - rest) / right
    if rest and (rest < 0) != (right < 0):
        quotient -= 1.0
    if not quotient:
        return math.copysign(0.0, left / right)
    whole = floor_float(quotient)
    return whole + 1.0 if quotient - whole > 0.5 else whole


def greatest_divisor(left: int, right: int, /) -> int:
    left, right = operator.index(left), operator.index(right)
    while right:
        left, right = right, left % right
    return abs(left)


def total(items: Iterable[Any], /, start: Any = 0) -> Any:
    result, error = start, 0.0
    for item in items:
        before, result = result, result + item
        if COMPENSATES and may_be_numpy(item) and error:
            raise ValueError("sums NumPy's numbers after Python's floats")
        if COMPENSATES and (COMPENSATES_INTS or is_float(item)) and is_float(before):
            if abs(before) >= abs(float(item)):
                error += (before - result) + item
            else:
                error += (item - result) + before
    if COMPENSATES and is_float(result, True) and error and math.isfinite(error):
        return result + error
    return result


def extreme(items: Iterable[Any], key: Any, default: tuple[Any, ...], lowest: bool) -> Any:
    best = None
    for item in items:
        rank = item if key is None else key(item)
        if best is None or (rank < best[0] if lowest else rank > best[0]):
            best = rank, item
    if best is not None:
        return best[1]
    if not default:
        raise ValueError("takes min or max of nothing")
    return default[0]


def any_true(items: Iterable[object], /) -> bool:
    for item in items:
        if item:
            return True
    return False


def all_true(items: Iterable[object], /) -> bool:
    for item in items:
        if not item:
            return False
    return True


def first(items: Iterable[Any], /, *default: Any) -> Any:
    for item in items:
        return item
    if not default:
        raise ValueError("calls next on an empty iterator")
    return default[0]


def mapped(function: Callable[..., Any], /, *iterables: Iterable[Any]) -> Iterator[Any]:
    if len(iterables) == 1:
        return (function(item) for item in iterables[0])
    return (function(*items) for items in zip(*iterables, strict=False))


def filtered(keep: Callable[[Any], object] | None, items: Iterable[Any], /) -> Iterator[Any]:
    return (item for item in items if (item if keep is None else keep(item)))


def chained(*iterables: Iterable[Any]) -> Iterator[Any]:
    for items in iterables:
        yield from items


def pairs(items: Iterable[Any], /) -> Iterator[tuple[Any, Any]]:
    last = None
    for item in items:
        if last is not None:
            yield last[0], item
        last = (item,)


def numbered(items: Iterable[Any], number: int) -> Iterator[tuple[int, Any]]:
    for item in items:
        yield number, item
        number += 1


def range_length(start: int, stop: int, step: int) -> int:
    return max(-((start - stop) // step), 0)


def _clipped(bound: int | None, length: int, low: int, high: int, default: int) -> int:
    if bound is None:
        return default
    bound = operator.index(bound)
    return max(bound + length, low) if bound < 0 else min(bound, high)


def slice_range(length: int, start: int | None, stop: int | None, step: int | None) -> range:
    step = 1 if step is None else step
    low, high = (0, length) if step > 0 else (-1, length - 1)
    begin, end = (low, high) if step > 0 else (high, low)
    return range(
        _clipped(start, length, low, high, begin), _clipped(stop, length, low, high, end), step
    )


def repeated(items: Sequence[Any], count: int) -> list[Any]:
    return [item for _ in range(count) for item in items]


def overwrite(target: list[Any], places: range, items: list[Any]) -> None:
    if len(places) != len(items):
        raise ValueError("changes the length of a list through a slice")
    for place, item in zip(places, items, strict=False):
        target[place] = item


def has_item(items: Iterable[object], value: object) -> bool:
    for item in items:
        if same(item, value):
            return True
    return False


def has_number(items: Iterable[int], value: int, is_bytes: bool) -> bool:
    if is_bytes and not 0 <= operator.index(value) < 256:
        raise ValueError("looks in bytes for a number outside 0 to 255")
    return has_item(items, value)


def index_of(items: Sequence[object], value: object, start: int = 0, /) -> int:
    for index in slice_range(len(items), start, None, None):
        if same(items[index], value):
            return index
    raise ValueError("asks for the index of something that is not there")


def count_of(items: Iterable[object], value: object, /) -> int:
    return sum(same(item, value) for item in items)


def equal_items(left: Sequence[object], right: Sequence[object]) -> bool:
    return len(left) == len(right) and all(same(a, b) for a, b in zip(left, right, strict=False))


def in_order(left: Sequence[Any], right: Sequence[Any], holds: Callable[..., bool]) -> bool:
    for ours, theirs in zip(left, right, strict=False):
        if not same(ours, theirs):
            return holds(ours, theirs)
    return holds(len(left), len(right))


def pop_at(items: list[Any], index: int) -> Any:
    item = items[index]
    for place in range(index % len(items), len(items) - 1):
        items[place] = items[place + 1]
    items.pop()
    return item


def insert(items: list[Any], index: int, item: Any, /) -> None:
    index = _clipped(operator.index(index), len(items), 0, len(items), 0)
    items.append(item)
    for place in range(len(items) - 1, index, -1):
        items[place] = items[place - 1]
    items[index] = item


def remove(items: list[Any], item: Any, /) -> None:
    pop_at(items, index_of(items, item))


def reverse(items: list[Any], /) -> None:
    for place in range(len(items) // 2):
        items[place], items[-1 - place] = items[-1 - place], items[place]


def sort(items: list[Any], /, *, key: Any = None, reverse: bool = False) -> None:
    """An insertion sort, which is stable, and quick for the few items of a state."""
    for end, item in enumerate(items):
        rank = item if key is None else key(item)
        if not same(rank, rank):
            raise ValueError("sorts NaN")
        place = end
        while place:
            other = items[place - 1] if key is None else key(items[place - 1])
            if not (other < rank if reverse else rank < other):
                break
            items[place] = items[place - 1]
            place -= 1
        items[place] = item


def sorted_list(items: Iterable[Any], /, *, key: Any = None, reverse: bool = False) -> list[Any]:
    result = list(items)
    sort(result, key=key, reverse=reverse)
    return result


def equal_text(left: str, right: str) -> bool:
    if len(left) != len(right):
        return False
    for index in range(len(right)):
        if ord(left[index]) != ord(right[index]):
            return False
    return True


def has_text(text: str, part: str) -> bool:
    if len(part) == 1:
        return has_item(text, part[0])
    return any(text[at : at + len(part)] == part for at in range(len(text) - len(part) + 1))


def find_character(text: str, character: str, /) -> int:
    code = ord(character)
    for index, each in enumerate(text):
        if ord(each) == code:
            return index
    return -1


def count_character(text: str, character: str, /) -> int:
    code = ord(character)
    return sum(ord(each) == code for each in text)


def index_of_character(text: str, character: str, /) -> int:
    index = find_character(text, character)
    if index < 0:
        raise ValueError("asks for the index of something that is not there")
    return index


def _between(character: str, low: str, high: str) -> bool:
    if ord(character) > 127:
        raise ValueError("classifies a character outside ASCII")
    return ord(low) <= ord(character) <= ord(high)


def is_digit(character: str, /) -> bool:
    return _between(character, "0", "9")


def is_lower(character: str, /) -> bool:
    return _between(character, "a", "z")


def is_upper(character: str, /) -> bool:
    return _between(character, "A", "Z")


def is_alpha(character: str, /) -> bool:
    return is_lower(character) or is_upper(character)


def lower(character: str, /) -> str:
    return chr(ord(character) + 32 * is_upper(character))


def upper(character: str, /) -> str:
    return chr(ord(character) - 32 * is_lower(character))


def digits_value(text: str) -> int:
    value = 0
    for character in text:
        if not is_digit(character):
            raise ValueError("calls int on something other than digits")
        value = value * 10 + (ord(character) - ord("0"))
    if not text:
        raise ValueError("calls int on something other than digits")
    return value


@wrapping
def hash_all(codes: Iterable[int]) -> int:
    result = 0
    for code in codes:
        result = result * MULTIPLIER + code
    return result


@wrapping
def position(keys: Sequence[object], index: Sequence[int], key: object, code: int) -> int:
    """Where `key` is among `keys`, or -1. `hashing.build_index` made the index."""
    code *= MULTIPLIER
    slot = (code ^ code >> 32 & 0xFFFFFFFF) * MULTIPLIER >> 32
    while (found := index[slot & len(index) - 1]) >= 0 and not same(keys[found], key):
        slot += 1
    return found


BUILT_INS: dict[object, Callable[..., Any]] = {
    **standard.BUILT_INS,
    all: all_true,
    any: any_true,
    divmod: lambda left, right, /: (left // right, left % right),
    filter: filtered,
    map: mapped,
    sorted: sorted_list,
    sum: total,
    itertools.chain: chained,
    itertools.pairwise: pairs,
    math.fabs: lambda number, /: abs(float(number)),
    math.gcd: greatest_divisor,
    math.isfinite: lambda number, /: abs(float(number)) < math.inf,
    math.isinf: lambda number, /: abs(float(number)) == math.inf,
    math.isnan: lambda number, /: float(number) != float(number),
    operator.add: lambda left, right, /: left + right,
    operator.ge: lambda left, right, /: left >= right,
    operator.le: lambda left, right, /: left <= right,
    operator.mul: lambda left, right, /: left * right,
    operator.sub: lambda left, right, /: left - right,
}
