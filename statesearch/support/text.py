"""Text that is short, and safe to print on a terminal."""

from __future__ import annotations

import sys
from _thread import RLock
from collections.abc import Iterator
from contextlib import contextmanager

_digits_lock = RLock()


def plain(text: object) -> str:
    r"""Text on one line, with escapes and other invisible characters spelt out.

    >>> print(plain("caf\u00e9\x1b[2J\n"))
    café\x1b[2J\n
    """
    words = str(text)
    if words.isprintable():
        return words
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in words)


def escape_controls(text: str) -> str:
    """Text that keeps its lines and tabs, with other control characters made visible."""
    return "\n".join("\t".join(map(plain, line.split("\t"))) for line in text.split("\n"))


def clipped(text: str, length: int) -> str:
    """At most `length` characters of a text, with dots where it was cut."""
    return text if len(text) <= length else text[: max(length - 3, 1)] + "..."


def counted(count: int, noun: str) -> str:
    """Such as `1 move` or `1,200 moves`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: list[str], most: int = 12) -> str:
    """The first few items, and how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


@contextmanager
def long_numbers() -> Iterator[None]:
    """Let an int of any length print. Python's limit stays on while input is read."""
    with _digits_lock:
        before = sys.get_int_max_str_digits()
        sys.set_int_max_str_digits(0)
        try:
            yield
        finally:
            sys.set_int_max_str_digits(before)
