"""The index of a converted set or dict. `library.position` probes it with the same hash."""

from __future__ import annotations

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from statesearch.jit import records

# 2**64 divided by the golden ratio, as a signed word.
MULTIPLIER = -0x61C8864680B583EB
_WORD = (1 << 64) - 1


def build_index(keys: Sequence[Any]) -> list[int]:
    """Slots that hold a key's position, or -1. Raises TypeError for a key of the wrong kind."""
    mask = (1 << (2 * len(keys)).bit_length()) - 1
    slots = [-1] * (mask + 1)
    for position, code in enumerate(_hashes(keys)):
        slot = spread(code) & mask
        while slots[slot] >= 0:
            slot = slot + 1 & mask
        slots[slot] = position
    return slots


def spread(code: int) -> int:
    """Folds the high bits in, so that keys which differ only there still spread."""
    code = code * MULTIPLIER & _WORD
    return ((code ^ code >> 32) * MULTIPLIER & _WORD) >> 32


def _hashes(keys: Sequence[Any]) -> Sequence[int]:
    kinds = set(map(type, keys))
    if kinds <= {int, bool}:
        return keys
    if all(issubclass(kind, tuple) for kind in kinds) and len(set(map(len, keys))) == 1:
        codes = [0] * len(keys)
        for index in range(len(keys[0])):
            pairs = zip(codes, _hashes(list(map(itemgetter(index), keys))), strict=True)
            codes = [code * MULTIPLIER + item & _WORD for code, item in pairs]
        return codes
    return list(map(_hash, keys))


def _hash(key: Any) -> int:
    if key is None:
        return 0
    if hasattr(key, "__index__"):
        return int(key)
    if isinstance(key, str):
        items = list(map(ord, key))
    elif isinstance(key, tuple):
        items = list(map(_hash, key))
    elif records.equal_by_fields(type(key)):
        items = [_hash(getattr(key, name)) for name in records.field_names(type(key)) or ()]
    else:
        raise TypeError(f"a {type(key).__name__}")
    code = 0
    for item in items:
        code = code * MULTIPLIER + item & _WORD
    return code
