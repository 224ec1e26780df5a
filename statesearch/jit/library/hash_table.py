"""The hash table under sets and dicts.

Entries lie in a list, in order of arrival. A short list is searched from end to end. A longer one
has an *index*: open-addressed slots, each with part of a key's hash and its position plus one.
The slots are filled only when a look-up needs them, so a set that is only built and gone over
never hashes anything, and Python need not hash the data that it hands over.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from statesearch.jit.library.primitives import (
    allocate,
    entries_of,
    frozen,
    hash_of,
    hashable,
    index_address,
    mixed,
    new_table,
    peek,
    poke,
    same,
    truncate,
)
from statesearch.jit.memory import any_order, outlined, wrapping

SHORT = 8
# The words of an index's header. All zeros stand for an empty table.
SLOTS = 0  # their address
SIZE = 1  # their number, a power of 2
CLEAN = 2  # whether they have been zeroed
INDEXED = 3  # the entries before this position have their slots
POPPED = 4  # slots whose entries have been cut off the list
REMOVED = 5  # entries that are None
HEADER = 6
_POSITION = (1 << 32) - 1


def size_for(count: int) -> int:
    return 0 if count <= SHORT else 1 << (2 * count).bit_length()


@wrapping
def _reset(index: int, count: int) -> None:
    size = size_for(count)
    poke(index, SLOTS, allocate(size))
    poke(index, SIZE, size)
    for word in (CLEAN, INDEXED, POPPED):
        poke(index, word, 0)


@outlined
def new_index(count: int) -> int:
    index: int = allocate(HEADER)
    _reset(index, count)
    poke(index, REMOVED, 0)
    return index


@any_order
def table_of(cls: type, entries: list[Any], default: Any = None) -> Any:
    """A table of these entries, whose keys are distinct."""
    index = new_index(len(entries))
    return new_table(cls, frozen(entries) if cls is frozenset else entries, index, default)


def without_gaps(table: Any) -> Any:
    return table_of(type(table), list(live_entries(table)))


def live_count(table: Any, count: int) -> int:
    removed: int = peek(index_address(table), REMOVED)
    return count - removed


def live_entries(table: Any) -> Iterator[Any]:
    entries = entries_of(table)
    before = len(entries), len(table)
    for entry in entries:
        if entry is not None:
            yield entry
            if (len(entries), len(table)) != before:
                raise RuntimeError("changes the size of a set or a dict under its loop")


@wrapping
def _spread(code: int) -> int:
    spread: int = mixed(mixed(0, code), 0)
    return spread


@outlined
def _catch_up(entries: Any, index: int) -> None:
    """Threads that share data may all do this at once: they write the very same words."""
    slots, mask = peek(index, SLOTS), peek(index, SIZE) - 1
    if not peek(index, CLEAN):
        for slot in range(mask + 1):
            poke(slots, slot, 0)
        poke(index, CLEAN, 1)
    _add_slots(entries, peek(index, INDEXED), slots, mask)
    poke(index, INDEXED, len(entries))


@wrapping
def _add_slots(entries: Any, first: int, slots: int, mask: int) -> None:
    for position in range(first, len(entries)):
        if (entry := entries[position]) is not None:
            code = _spread(hash_of(entry[0]))
            slot, word = code >> 32 & mask, code << 32 | position + 1
            while peek(slots, slot) not in (0, word):
                slot = slot + 1 & mask
            poke(slots, slot, word)


@outlined
@wrapping
def _position(entries: Any, index: int, key: Any) -> int:
    if len(entries) <= SHORT:
        for position, entry in enumerate(entries):
            if entry is not None and same(entry[0], key):
                return position
        return -1
    if peek(index, INDEXED) < len(entries):
        _catch_up(entries, index)
    code, slots, mask = _spread(hash_of(key)), peek(index, SLOTS), peek(index, SIZE) - 1
    slot = code >> 32 & mask
    while word := peek(slots, slot):
        position = int(word & _POSITION) - 1
        may_be = not (word ^ code << 32) >> 32 and position < len(entries)
        if may_be and (entry := entries[position]) is not None and same(entry[0], key):
            return position
        slot = slot + 1 & mask
    return -1


def find(table: Any, key: Any) -> int:
    """The position of a key's entry, or -1."""
    return _position(frozen(entries_of(table)), index_address(table), hashable(key))


def append(table: Any, key: Any, value: Any) -> None:
    """Add a key that is not there."""
    entries, index = entries_of(table), index_address(table)
    entries.append((key, value))
    if len(entries) > SHORT and 3 * (len(entries) + peek(index, POPPED)) > 2 * peek(index, SIZE):
        _grow(index, len(entries))


@outlined
def _grow(index: int, count: int) -> None:
    _reset(index, 2 * count)


def remove_at(table: Any, position: int) -> None:
    entries, index = entries_of(table), index_address(table)
    entries[position] = None
    poke(index, REMOVED, peek(index, REMOVED) + 1)


def pop_entry(table: Any) -> Any:
    """Remove the newest entry."""
    entries, index = entries_of(table), index_address(table)
    while True:
        entry = entries.pop()
        poke(index, POPPED, peek(index, POPPED) + 1)
        poke(index, INDEXED, min(peek(index, INDEXED), len(entries)))
        if entry is not None:
            return entry[0], entry[1]
        poke(index, REMOVED, peek(index, REMOVED) - 1)


def clear(table: Any, /) -> None:
    truncate(entries_of(table), 0)
    for word in (CLEAN, INDEXED, POPPED, REMOVED):
        poke(index_address(table), word, 0)
