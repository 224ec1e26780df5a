"""Reads the two formats that judges use, with one digit for each cell, at the speed of `bytes`.

Each function returns None for any other input, which then goes to the full grammar. So a tidy
input loads neither the grammar nor the decoder, and only the grammar reports errors.
"""

from statesearch.grid.grid import Grid, flat_grid

_DIGITS = b"0123456789"
_VALUES = bytes.maketrans(_DIGITS, bytes(range(10)))


def digit_rows(data: bytes, digits: bytes) -> tuple[Grid, list[int]] | None:
    """Read `N M ...`, then N rows of M digits. `digits` are those that a cell may be."""
    first, _, body = data.partition(b"\n")
    numbers = _numbers(first)
    if numbers is None or len(numbers) < 2:
        return None
    rows, cols = numbers[:2]
    # With one row, or one short column, the header could itself be a row: let the grammar decide.
    if rows < (2 if cols > 1 else 10) or not cols or len(body) != rows * (cols + 1) - 1:
        return None
    breaks = b"\n" * (rows - 1)
    if not body[cols :: cols + 1] == body.translate(None, digits) == breaks:
        return None
    return flat_grid(body.translate(_VALUES, b"\n"), cols), numbers[2:]


def json_rows(data: bytes, digits: bytes, max_depth: int) -> tuple[Grid, list[int]] | None:
    """Read `[[0,1],[1,0]]` on one line, and numbers on the lines below."""
    first, _, rest = data.partition(b"\n")
    numbers = _numbers(rest)
    if numbers is None or max_depth < 2 or not first.startswith(b"[["):
        return None
    first = first.replace(b" ", b"")
    cols = (first.find(b"]") - 1) // 2
    rows = (len(first) - 1) // (2 * cols + 2) if cols > 0 else 0
    # After "[[", cells and the commas between rows are at even positions, and the rest at odd.
    even, odd = first[2::2], first[1::2]
    if not rows or odd != (b"[" + b"," * (cols - 1) + b"]") * rows:
        return None
    ends = b"," * (rows - 1) + b"]"
    if not even[cols :: cols + 1] == even.translate(None, digits) == ends:
        return None
    return flat_grid(even.translate(_VALUES, b",]"), cols), numbers


def _numbers(line: bytes) -> list[int] | None:
    if len(line) > 100:
        return None
    words = line.split()
    is_plain = all(word.isdigit() and (word == b"0" or word[:1] != b"0") for word in words)
    return [*map(int, words)] if is_plain else None
