"""Whole numbers, as people and programs write them."""

from __future__ import annotations

import re

MAX_DIGITS = 4000  # a little under what `int` takes; converting more would take quadratic time

DIMENSIONS = r"(?:[Ss]ize:? ?)?([0-9]++) ?x ?([0-9]++)"

_NUMBER = re.compile(
    r"([-+]?)(?=\.?[0-9])([0-9][0-9_]*+)?(?:\.([0-9]*+))?(?:[eE]([-+]?[0-9]{1,9}))?[lLuU]{0,3}"
)


def is_number(text: str) -> bool:
    """Whether `text` is a number, whole or not."""
    return _NUMBER.fullmatch(text) is not None


def parse_int(text: str) -> int:
    """The value of `3`, `3.0`, `3e2` or `3_000L`. A ValueError says why `text` is not one."""
    match = _NUMBER.fullmatch(text)
    if match is None:
        raise ValueError("not a number")
    sign, units, fraction, exponent = match.groups("")
    if fraction == "000" and not exponent and 0 < len(units) <= 3 and units[0] != "0":
        raise ValueError(f"which could be {units} or {units}000")
    digits = (units.replace("_", "") + fraction).lstrip("0")
    significant = digits.rstrip("0")
    if not significant:
        return 0
    zeros = len(digits) - len(significant) - len(fraction) + int(exponent or 0)
    if zeros < 0:
        raise ValueError("not a whole number")
    if len(significant) + zeros > MAX_DIGITS:
        raise ValueError(f"which has more than {MAX_DIGITS} digits")
    return int(sign + significant + "0" * zeros)


def parse_size(text: str) -> int | None:
    """The value of a count of rows, columns or cases; None if `text` is not one."""
    plain = text.isascii() and text.isdigit() and text[0] != "0"
    return int(text) if plain and len(text) < 100 else None
