"""The methods of `str`, and numbers to text and back. Letters and digits are those of ASCII."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import Any

from statesearch.jit.library.bytes_methods import encode
from statesearch.jit.library.primitives import NotThere, new_text, put_text
from statesearch.jit.memory import outlined


@outlined
def difference(left: str, right: str) -> int:
    """Below 0 if `left` comes first, and 0 if they are equal."""
    for ours, theirs in zip(left, right, strict=False):
        if ours != theirs:
            return ord(ours) - ord(theirs)
    return len(left) - len(right)


def joined(between: str, pieces: list[str]) -> str:
    size = len(between) * max(len(pieces) - 1, 0)
    for piece in pieces:
        size += len(piece)
    text: str = new_text(size)
    end = 0
    for place, piece in enumerate(pieces):
        if len(between) and place:
            put_text(text, end, between)
            end += len(between)
        put_text(text, end, piece)
        end += len(piece)
    return text


def _has_at(text: str, part: str, place: int) -> bool:
    if len(part) and text[place] != part[0]:
        return False
    return len(part) == 1 or text[place : place + len(part)] == part


def _places(text: str, part: str, start: int | None, end: int | None) -> range:
    """Where `part` could begin."""
    if start is not None and start > len(text):
        return range(0)
    first, last = len(text[:start]) if start is not None else 0, len(text[:end])
    return range(first, last - len(part) + 1)


def find(text: str, part: str, start: int | None = None, end: int | None = None, /) -> int:
    for place in _places(text, part, start, end):
        if _has_at(text, part, place):
            return place
    return -1


def rfind(text: str, part: str, start: int | None = None, end: int | None = None, /) -> int:
    for place in reversed(_places(text, part, start, end)):
        if _has_at(text, part, place):
            return place
    return -1


def _found(place: int) -> int:
    if place < 0:
        raise NotThere("asks for the index of something that is not there")
    return place


def has_text(text: str, part: str) -> bool:
    return find(text, part) >= 0


def count(text: str, part: str, start: int | None = None, end: int | None = None, /) -> int:
    found = free = 0
    for place in _places(text, part, start, end):
        if place >= free and _has_at(text, part, place):
            found, free = found + 1, place + len(part)
    return found


def _matches(text: str, parts: Any, start: Any, end: Any, at_end: bool) -> bool:
    for part in parts if isinstance(parts, tuple) else (parts,):
        places = _places(text, part, start, end)
        if places and _has_at(text, part, places[-1 if at_end else 0]):
            return True
    return False


def split(text: str, sep: str | None = None, maxsplit: int = -1) -> list[str]:
    pieces: list[str] = []
    if sep is None:
        while text := strip_left(text):
            end = 0
            while end < len(text) and (len(pieces) == maxsplit or not _is_space(text[end])):
                end += 1
            pieces.append(text[:end])
            text = text[end:]
        return pieces
    if not sep:
        raise ValueError("splits at empty text")
    while (end := find(text, sep)) >= 0 and len(pieces) != maxsplit:
        pieces.append(text[:end])
        text = text[end + len(sep) :]
    pieces.append(text)
    return pieces


def right_split(text: str, sep: str | None = None, maxsplit: int = -1) -> list[str]:
    pieces = split(text[::-1], None if sep is None else sep[::-1], maxsplit)
    return [piece[::-1] for piece in reversed(pieces)]


@outlined
def replace(text: str, old: str, new: str, most: int = -1, /) -> str:
    return joined(new, split(text, old, most))


def partition(text: str, sep: str, /) -> tuple[str, str, str]:
    parts = split(text, sep, 1)
    return (parts[0], sep, parts[1]) if len(parts) == 2 else (text, "", "")


def right_partition(text: str, sep: str, /) -> tuple[str, str, str]:
    parts = right_split(text, sep, 1)
    return (parts[0], sep, parts[1]) if len(parts) == 2 else ("", "", text)


def _is_stripped(character: str, characters: str | None) -> bool:
    return _is_space(character) if characters is None else character in characters


def strip_left(text: str, characters: str | None = None, /) -> str:
    start = 0
    while start < len(text) and _is_stripped(text[start], characters):
        start += 1
    return text[start:]


def strip_right(text: str, characters: str | None = None, /) -> str:
    end = len(text)
    while end and _is_stripped(text[end - 1], characters):
        end -= 1
    return text[:end]


def _padding(text: str, width: int, fill: str) -> str:
    return chr(ord(fill)) * (width - len(text))


def zero_filled(text: str, width: int, /) -> str:
    sign = int(text[:1] in ("+", "-"))
    return text[:sign] + _padding(text, width, "0") + text[sign:]


def centered(text: str, width: int, fill: str = " ", /) -> str:
    spare = max(width - len(text), 0)
    return (fill * (spare // 2 + (spare & width & 1)) + text).ljust(width, fill)


def quoted(text: str) -> str:
    for character in text:
        if not " " <= character <= "~" or character in "'\\":
            raise ValueError("takes the repr of text that has quotes, escapes or more than ASCII")
    return "'" + text + "'"


def listed(items: Any) -> str:
    inner = ", ".join([repr(item) for item in items])
    if isinstance(items, list):
        return "[" + inner + "]"
    return "(" + inner + (",)" if len(items) == 1 else ")")


def aligned(text: str, width: int, fill: str, side: str) -> str:
    """As `format` pads. Unlike `center`, it always puts an odd space on the right."""
    spare = max(width - len(text), 0)
    return (fill * (0 if side == "<" else spare if side == ">" else spare // 2) + text).ljust(
        width, fill
    )


def _titled(text: str, /) -> str:
    before = " " + text
    return "".join(
        [x.lower() if _is_letter(b) else x.upper() for b, x in zip(before, text, strict=False)]
    )


def _translation(old: str, new: str, deleted: str = "", /) -> dict[int, int | None]:
    table: dict[int, int | None] = {ord(a): ord(b) for a, b in zip(old, new, strict=True)}
    for character in deleted:
        table[ord(character)] = None
    return table


def _between(character: str, low: str, high: str) -> bool:
    if ord(character) > 127:
        raise ValueError("classifies a character outside ASCII")
    return low <= character <= high


_OTHER_SPACES = "\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"


def _is_space(character: str) -> bool:
    if character < "\x80":
        return "\t" <= character <= "\r" or "\x1c" <= character <= " "
    return "\u2000" <= character <= "\u200a" or character in _OTHER_SPACES


def _is_digit(character: str) -> bool:
    return _between(character, "0", "9")


def _is_lower(character: str) -> bool:
    return _between(character, "a", "z")


def _is_upper(character: str) -> bool:
    return _between(character, "A", "Z")


def _is_letter(character: str) -> bool:
    return _is_lower(character) or _is_upper(character)


def _all_are(text: str, test: Callable[[str], bool]) -> bool:
    return len(text) > 0 and all(map(test, text))


def _cased(text: str, wanted: Callable[[str], bool], other: Callable[[str], bool]) -> bool:
    return any(map(wanted, text)) and not any(map(other, text))


def _shifted(text: str, shift: Callable[[str], int]) -> str:
    if len(text) == 1:
        return chr(ord(text) + shift(text[0]))
    return "".join([chr(ord(character) + shift(character)) for character in text])


@outlined
def digits(number: int, base: int = 10) -> str:
    rest = abs(number)
    characters = ["0123456789abcdef"[rest % base]]
    while rest := rest // base:
        characters.append("0123456789abcdef"[rest % base])
    if number < 0:
        characters.append("-")
    return "".join(characters)[::-1]


def _with_prefix(number: int, prefix: str, base: int) -> str:
    return ("-" if number < 0 else "") + prefix + digits(abs(operator.index(number)), base)


def digits_value(text: str, base: int = 10) -> int:
    """`int(text, base)`, less underscores and prefixes, which are left to the interpreter."""
    value = 0
    for character in text:
        if not "0" <= character <= "9" or base != 10:
            return _parsed(text, base)
        value = 10 * value + (ord(character) - ord("0"))
    return value if text else _parsed(text, base)


@outlined
def _parsed(text: str, base: int) -> int:
    text = strip_right(strip_left(text, " \t\n\r"), " \t\n\r")
    body, value = text[1:] if text[:1] in ("+", "-") else text, 0
    for character in body:
        digit = "0123456789abcdefghijklmnopqrstuvwxyz".find(character.lower())
        if not 0 <= digit < base <= 36:
            raise ValueError("calls int on something other than digits")
        value = value * base + digit
    if not body or base < 2:
        raise ValueError("calls int on something other than digits")
    return -value if text[0] == "-" else value


def translated(text: Iterable[str], table: Any, /) -> str:
    pieces = [table.get(ord(character), character) for character in text]
    return "".join([chr(each) if isinstance(each, int) else each or "" for each in pieces])


METHODS: dict[str, Callable[..., Any]] = {
    "capitalize": lambda text, /: text[:1].upper() + text[1:].lower(),
    "center": centered,
    "count": count,
    "encode": encode,
    "endswith": lambda text, parts, start=None, end=None, /: _matches(
        text, parts, start, end, True
    ),
    "find": find,
    "index": lambda text, /, *args: _found(find(text, *args)),
    "isalnum": lambda text, /: _all_are(text, lambda each: _is_letter(each) or _is_digit(each)),
    "isalpha": lambda text, /: _all_are(text, _is_letter),
    "isascii": lambda text, /: all(character < "\x80" for character in text),
    "isdecimal": lambda text, /: _all_are(text, _is_digit),
    "isdigit": lambda text, /: _all_are(text, _is_digit),
    "islower": lambda text, /: _cased(text, _is_lower, _is_upper),
    "isnumeric": lambda text, /: _all_are(text, _is_digit),
    "isspace": lambda text, /: _all_are(text, _is_space),
    "isupper": lambda text, /: _cased(text, _is_upper, _is_lower),
    "ljust": lambda text, width, fill=" ", /: text + _padding(text, width, fill),
    "lower": lambda text, /: _shifted(text, lambda each: 32 * _is_upper(each)),
    "lstrip": strip_left,
    "partition": partition,
    "removeprefix": lambda text, part, /: text[len(part) * text.startswith(part) :],
    "removesuffix": lambda text, part, /: text[: len(text) - len(part) * text.endswith(part)],
    "replace": replace,
    "rfind": rfind,
    "rindex": lambda text, /, *args: _found(rfind(text, *args)),
    "rjust": lambda text, width, fill=" ", /: _padding(text, width, fill) + text,
    "rpartition": right_partition,
    "rsplit": right_split,
    "rstrip": strip_right,
    "split": split,
    "startswith": lambda text, parts, start=None, end=None, /: _matches(
        text, parts, start, end, False
    ),
    "strip": lambda text, characters=None, /: strip_right(strip_left(text, characters), characters),
    "swapcase": lambda text, /: _shifted(
        text, lambda each: 32 * (_is_upper(each) - _is_lower(each))
    ),
    "title": _titled,
    "translate": translated,
    "upper": lambda text, /: _shifted(text, lambda each: -32 * _is_lower(each)),
    "zfill": zero_filled,
}

FUNCTIONS: dict[object, Callable[..., Any]] = {
    str.maketrans: _translation,
    bin: lambda number, /: _with_prefix(number, "0b", 2),
    hex: lambda number, /: _with_prefix(number, "0x", 16),
    oct: lambda number, /: _with_prefix(number, "0o", 8),
}
