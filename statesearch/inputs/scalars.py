"""Numbers and truth values, from their texts. Each function raises ValueError for any other."""

from __future__ import annotations

import math
import re

MAX_DIGITS = 4000  # a little under what `int` takes; converting more would take quadratic time

_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "on", "1", "1.0"), True),
    **dict.fromkeys(("false", "f", "no", "n", "off", "0", "0.0"), False),
}
# -1_000.5e3L, as its sign, units, fraction and exponent
NUMERAL = re.compile(
    r"([-+]?)(?=\.?[0-9])([0-9][0-9_]*+)?(?:\.([0-9]*+))?(?:[eE]([-+]?[0-9]{1,9}))?[lLuU]{0,3}"
)


def parse_bool(text: str) -> bool:
    """Read `text` as true or false, yes or no, t or f, y or n, on or off, 1 or 0, in any case.

    Raises ValueError for any other.

    >>> parse_bool("Yes"), parse_bool("0")
    (True, False)
    """
    try:
        return _TRUTHS[text.strip().lower()]
    except KeyError:
        raise ValueError(f"{text[:40]!r} is not true or false") from None


def parse_number(text: str) -> int | float:
    """Read `text` as an int if it is written as one, so that it stays exact; or else as a float.

    Raises ValueError if it is no number.

    >>> parse_number("-12"), parse_number("2e3"), parse_number("inf")
    (-12, 2000.0, inf)
    """
    if text.lstrip("+-").replace("_", "").isdecimal():
        return int(text)
    return math.inf if text == "\N{INFINITY}" else float(text)


def parse_whole(text: str) -> int:
    """The exact value of `text`, a whole number in any notation. Raises ValueError for others.

    >>> parse_whole("3.0"), parse_whole("3e2"), parse_whole("3_000L")
    (3, 300, 3000)
    """
    match = NUMERAL.fullmatch(text)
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
