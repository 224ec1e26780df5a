"""The methods of `bytes`. They are those of `str`, on text with a character for each byte."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from statesearch.jit.library.primitives import new_text, put_text


def _text(value: Any) -> Any:
    if isinstance(value, (bytes, bytearray)):
        text = new_text(len(value))
        for place, byte in enumerate(value):
            put_text(text, place, chr(byte))
        return text
    if isinstance(value, tuple):
        return tuple(_text(each) for each in value)
    raise TypeError("gives a method of bytes something other than bytes")


def _part(value: Any) -> str:
    text: str = _text(bytes([value]) if isinstance(value, int) else value)
    return text


def _bytes(text: str) -> bytes:
    return bytes([ord(character) for character in text])


def _ascii(text: str) -> str:
    if not all(character < "\x80" for character in text):
        raise ValueError("encodes or decodes a character outside ASCII")
    return text


def encode(text: str, /, encoding: str = "utf-8") -> bytes:
    if encoding not in ("utf-8", "ascii"):
        raise ValueError("encodes as something other than UTF-8 or ASCII")
    return _bytes(_ascii(text))


def has_bytes(data: bytes, part: bytes) -> bool:
    return _text(part) in _text(data)


def _translate(data: bytes, table: bytes, /) -> bytes:
    if len(table) != 256:
        raise ValueError("translates by a table that has not 256 bytes")
    return bytes([table[byte] for byte in data])


# These give no bytes, so a bytearray has them too.
QUESTIONS: dict[str, Callable[..., Any]] = {
    "count": lambda data, part, /, *span: _text(data).count(_part(part), *span),
    "decode": lambda data, /: _ascii(_text(data)),
    "endswith": lambda data, parts, /, *span: _text(data).endswith(_text(parts), *span),
    "find": lambda data, part, /, *span: _text(data).find(_part(part), *span),
    "index": lambda data, part, /, *span: _text(data).index(_part(part), *span),
    "isalpha": lambda data, /: _text(data).isalpha(),
    "isdigit": lambda data, /: _text(data).isdigit(),
    "islower": lambda data, /: _text(data).islower(),
    "isupper": lambda data, /: _text(data).isupper(),
    "rfind": lambda data, part, /, *span: _text(data).rfind(_part(part), *span),
    "rindex": lambda data, part, /, *span: _text(data).rindex(_part(part), *span),
    "startswith": lambda data, parts, /, *span: _text(data).startswith(_text(parts), *span),
}
METHODS = QUESTIONS | {
    "join": lambda data, parts, /: _bytes(_text(data).join([_text(part) for part in parts])),
    "lower": lambda data, /: _bytes(_text(data).lower()),
    "lstrip": lambda data, chosen, /: _bytes(_text(data).lstrip(_text(chosen))),
    "replace": lambda data, old, new, /, *most: _bytes(
        _text(data).replace(_text(old), _text(new), *most)
    ),
    "rstrip": lambda data, chosen, /: _bytes(_text(data).rstrip(_text(chosen))),
    "split": lambda data, sep, /: [_bytes(part) for part in _text(data).split(_text(sep))],
    "strip": lambda data, chosen, /: _bytes(_text(data).strip(_text(chosen))),
    "swapcase": lambda data, /: _bytes(_text(data).swapcase()),
    "translate": _translate,
    "upper": lambda data, /: _bytes(_text(data).upper()),
}
