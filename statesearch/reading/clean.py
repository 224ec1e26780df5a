"""The judges' own two formats, with cells of one digit, read without a loop over the cells.

Each function gives None for anything else, and the grammar takes over. So a clean input never
pays for loading the grammar, and what is wrong with a bad one is said in one place.
"""

from __future__ import annotations

from statesearch.grid.grid import Grid, flat_grid

_DIGITS = b"0123456789"
_VALUES = bytes.maketrans(_DIGITS, bytes(range(10)))
_ZEROS = bytes.maketrans(_DIGITS, b"0" * 10)


def digit_rows(data: bytes, digits: bytes) -> tuple[Grid, list[int]] | None:
    """`N M ...`, then N rows of M digits."""
    first, _, body = data.partition(b"\n")
    numbers = _numbers(first)
    if numbers is None or len(numbers) < 2:
        return None
    rows, cols = numbers[:2]
    # Above one row or a short column the header could be a row itself, which the grammar weighs.
    if rows < (2 if cols > 1 else 10) or not cols or len(body) != rows * (cols + 1) - 1:
        return None
    breaks = b"\n" * (rows - 1)
    if not body[cols :: cols + 1] == body.translate(None, digits) == breaks:
        return None
    return flat_grid(body.translate(_VALUES, b"\n"), cols), numbers[2:]


def json_rows(data: bytes, digits: bytes, max_depth: int) -> tuple[Grid, list[int]] | None:
    """`[[0,1],[1,0]]` on one line, and numbers on the lines below."""
    first, _, rest = data.partition(b"\n")
    numbers = _numbers(rest)
    if numbers is None or max_depth < 2 or not first.startswith(b"[["):
        return None
    first = first.replace(b" ", b"")
    cols = (first.find(b"]") - 1) // 2
    rows = (len(first) - 1) // (2 * cols + 2) if cols > 0 else 0
    row = b"[" + b"0," * (cols - 1) + b"0]"
    if not rows or first.translate(_ZEROS) != b"[" + (row + b",") * (rows - 1) + row + b"]":
        return None
    if first.translate(None, digits + b"[],"):
        return None
    return flat_grid(first.translate(_VALUES, b"[],"), cols), numbers


def _numbers(line: bytes) -> list[int] | None:
    if len(line) > 100:
        return None
    words = line.split()
    is_plain = all(word.isdigit() and (word == b"0" or word[:1] != b"0") for word in words)
    return [*map(int, words)] if is_plain else None
