"""Loads an object file on x86-64 Linux with no help from LLVM.

LLVM's library takes longer to load than many searches take, and more memory. Our object files need
little of a linker: they hold code and constants, and call only the C library.
"""

from __future__ import annotations

import ctypes
import mmap
import struct
from typing import NamedTuple

_ALLOCATED = 2  # a flag of a section
_SYMBOL_TABLE, _RELOCATIONS = 2, 4  # types of a section
# Types of relocation: a whole address, an offset to it, and an offset to a word that holds it.
_ABSOLUTE, _RELATIVE, _INDIRECT = (1,), (2, 4), (9, 41, 42)
# The C library may be too far away for an offset, so a call goes through `jmp [the next word]`.
_JUMP = b"\xff\x25\x02\0\0\0\0\0"

_libc = ctypes.CDLL(None, use_errno=True)


class _Section(NamedTuple):
    name: int
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int  # of the symbol table: the section with its names
    info: int  # of relocations: the section that they change
    alignment: int
    entry_size: int


def load(image: bytes, entry: str) -> tuple[mmap.mmap, int]:
    """The memory that holds the code, and the address of the function `entry`.

    Raises OSError, or ValueError for a file that it cannot load.
    """
    try:
        return _load(image, entry)
    except (struct.error, LookupError, AttributeError) as error:
        raise ValueError(error) from error


def _load(image: bytes, entry: str) -> tuple[mmap.mmap, int]:
    first, count = struct.unpack_from("<40xQ12xH", image)
    headers = struct.iter_unpack("<IIQQQQIIQQ", image[first : first + 64 * count])
    sections = list(map(_Section._make, headers))

    def content(section: _Section) -> bytes:
        return image[section.offset : section.offset + section.size]

    [table] = (section for section in sections if section.type == _SYMBOL_TABLE)
    symbols = list(struct.iter_unpack("<I2xHQ8x", content(table)))
    names = content(sections[table.link])

    # Each symbol has a jump and its address at the front. The sections follow.
    laid_out, starts = bytearray(16 * len(symbols)), {}
    for number, section in enumerate(sections):
        if section.flags & _ALLOCATED:
            laid_out += bytes(-len(laid_out) % max(section.alignment, 1))
            starts[number] = len(laid_out)
            laid_out += content(section)
    memory = mmap.mmap(-1, len(laid_out), flags=mmap.MAP_PRIVATE)
    memory.write(laid_out)
    base = ctypes.addressof(ctypes.c_char.from_buffer(memory))

    addresses, near, by_name = [], [], {}
    for number, (name_at, home, offset) in enumerate(symbols):
        name = names[name_at : names.index(0, name_at)].decode()
        if name and not home:
            address = ctypes.cast(_libc[name], ctypes.c_void_p).value or 0
        else:
            address = by_name[name] = base + starts.get(home, 0) + offset
        struct.pack_into("<8sQ", memory, 16 * number, _JUMP, address)
        addresses.append(address)
        near.append(address if home else base + 16 * number)

    for section in sections:
        if section.type == _RELOCATIONS and section.info in starts:
            for offset, kind, symbol, addend in struct.iter_unpack("<QIIq", content(section)):
                place = starts[section.info] + offset
                if kind in _ABSOLUTE:
                    struct.pack_into("<Q", memory, place, addresses[symbol] + addend)
                elif kind in _RELATIVE + _INDIRECT:
                    target = near[symbol] if kind in _RELATIVE else base + 16 * symbol + 8
                    struct.pack_into("<i", memory, place, target + addend - base - place)
                else:
                    raise ValueError(f"a relocation of type {kind}")

    start, size = ctypes.c_void_p(base), ctypes.c_size_t(len(memory))
    if _libc.mprotect(start, size, mmap.PROT_READ | mmap.PROT_EXEC):
        raise OSError(ctypes.get_errno(), "this process may not run new code")
    return memory, by_name[entry]
