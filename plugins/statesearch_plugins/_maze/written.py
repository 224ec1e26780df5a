"""A maze written with characters or with numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from statesearch import Grid, InputError, Source, read_grids

LETTERS = {"start": "SA", "goal": "EGB"}
END_LETTERS = "".join(LETTERS.values())

_NUMBERS = re.compile(r"""[-+.,;|"'\s]*+\d(?:[-+.,;|"'\s\de]|E(?=[-+]\d))*+""")  # as in `0, 1, 1e3`
# As in `S,0,1`.
_DIGITS_AND_ENDS = re.compile(rf"""[,;"\s]*+[\d{END_LETTERS}][,;"\s\d{END_LETTERS}]*+""")
_LIST_OF_NUMBERS = re.compile(r"[\[{]\s*+\"?-?\d")  # as in `[0, 1`
# As in `["S.#",`.
_LIST_OF_STRINGS = re.compile(r"""[\[{]\s*+["'][^\n"']*[#.SAEGB]+[^\n"']*["']\s*+[,\]}]""")
# As in `7 x 4` or `7`.
_SIZES = re.compile(r"\s*+([1-9]\d{0,8})(?:\s*+[ ,x]?\s*+([1-9]\d{0,8}))?\s*+")
_WORD = re.compile(r"[^\W\d_]{3,}")  # three letters or more


class MazeLayout(NamedTuple):
    """A maze as its file gives it.

    walls: 1 for a wall, and 0 for open ground.
    marks: the cells that are marked as the "start", and as the "goal".
    line: the line of its first row, where that is known.
    """

    walls: Grid
    marks: dict[str, list[tuple[int, int]]]
    line: int | None = None


def read_text(source: Source, wall: str | None) -> Iterator[MazeLayout]:
    """Each maze of a text. `wall` is the value of a wall, if it is not the usual one."""
    if _LIST_OF_STRINGS.search(source.text):
        cells = f"#.0123456789{END_LETTERS}{wall or ''}"
        for (grid,) in read_grids(source, cells=cells, text=True):
            yield _of_characters(source, list(grid), wall, None)
        return
    lines = source.text.split("\n")
    if _LIST_OF_NUMBERS.search(source.text) or _are_numbers(lines):
        yield from _of_numbers(source, wall)
        return
    for is_gap, block in groupby(enumerate(lines), lambda item: _is_gap(lines, item[0])):
        if not is_gap and (rows := _without_titles(list(block))):
            yield _of_block(source, [text for _, text in rows], wall, rows[0][0] + 1)


def _are_numbers(lines: list[str]) -> bool:
    """Whether most lines are rows of numbers, and none is such a row with an end marked in it."""
    rows = [line for line in lines if line.strip(' \t,;"') and not _is_title(line)]
    others = [row for row in rows if not _NUMBERS.fullmatch(row)]
    return 2 * len(others) < len(rows) and not any(map(_DIGITS_AND_ENDS.fullmatch, others))


def _of_numbers(source: Source, wall: str | None) -> Iterator[MazeLayout]:
    if wall is not None and not re.fullmatch(r"[-+]?\d{1,18}", wall):
        raise source.error(f"the maze is of numbers, so --set wall must be one, not {wall!r}")
    value, errors = int(wall or 1), []
    # Try the fewest cell values first: with only 0 and 1, `1011` can only be four cells.
    for cells in ((0, 1, value) if value < 10 else (0, 1), range(10), None):
        try:
            grids = [grid for (grid,) in read_grids(source, cells=cells)]
            break
        except InputError as error:
            errors.append(error)
    else:  # the reading that got furthest is the one that was meant
        raise max(reversed(errors), key=lambda error: (error.line or 0, error.column or 0))
    for grid in grids:
        yield MazeLayout(Grid(bytes(map(value.__eq__, row)) for row in grid), {})


def _is_gap(lines: list[str], index: int) -> bool:
    """Whether a line separates mazes. Spaces as wide as the row beside them are an open row."""
    line, beside = lines[index], lines[max(index - 1, 0) : index + 2]
    if line.strip(" \t,;"):
        return False
    return set(line) != {" "} or not any(row.strip() and len(row) == len(line) for row in beside)


def _is_title(line: str) -> bool:
    words = (set(word).difference(END_LETTERS) for word in _WORD.findall(line))
    return "#" not in line.lstrip("#") and any(len(letters) > 1 for letters in words)


def _without_titles(block: list[tuple[int, str]]) -> list[tuple[int, str]]:
    kept = [index for index, (_, line) in enumerate(block) if not _is_title(line)]
    return block[kept[0] : kept[-1] + 1] if kept else []


def _of_block(source: Source, rows: list[str], wall: str | None, line: int) -> MazeLayout:
    """The maze in some adjacent lines, the first of which may give its size."""
    sizes = _SIZES.fullmatch(rows[0]) if rows[1:] else None
    if sizes and len(_without_separators(rows)[0]) == len(rows[1]) and re.search(r"\d", rows[1]):
        sizes = None  # it is a row of digits like the others
    if (
        not sizes
        and _NUMBERS.fullmatch(rows[0])
        and re.fullmatch(r"[^\d#]*+#\D*+", "".join(rows[1:]))
    ):
        raise source.error("above a maze, a line of numbers must be its rows and columns", line)
    rows, first = (rows[1:], line + 1) if sizes else (rows, line)
    rows = _rectangle(source, _without_separators(rows), first)
    if sizes and {int(size) for size in sizes.groups(sizes[1])} != {len(rows), len(rows[0])}:
        found = f"{len(rows)} rows of {len(rows[0])} cells"
        raise source.error(
            f"this line gives the size {sizes[0].strip()}, but there are {found}", line
        )
    return _of_characters(source, rows, wall, first)


def _without_separators(rows: list[str]) -> list[str]:
    """Join the cells of rows such as `S,.,#`, or `S . #` where spaces are not the open ground."""
    for separator in ",;\t":
        fields = [[field.strip(' "') or " " for field in row.split(separator)] for row in rows]
        if all(len(row) > 1 and len("".join(row)) == len(row) for row in fields):
            return list(map("".join, fields))
    bare = [row.strip() for row in rows]
    is_spaced = all(" " not in row[::2] and not row[1::2].strip(" ") for row in bare)
    return [row[::2] for row in bare] if is_spaced and re.search(r"[.\d]", "".join(bare)) else rows


def _rectangle(source: Source, rows: list[str], line: int) -> list[str]:
    """Make the rows equally long. Editors add and remove spaces at the end of a line."""
    bare = [row.strip() for row in rows]
    text = "".join(bare)
    if " " not in text and all(bare) and re.search(r"[.\d]", text):  # no space is a cell
        rows = bare
    elif len(set(map(len, rows))) > 1:
        rows = [row.rstrip() for row in rows]
        width = max(map(len, rows)) if any(" " in row for row in rows) else 0
        rows = [row.ljust(width) for row in rows]
    for index, row in enumerate(rows):
        if "\t" in row:
            raise source.error("a tab has no fixed width; use spaces", line + index)
        if len(row) != len(rows[0]):
            cause = f"this row has {len(row)} cells, but the first has {len(rows[0])}"
            raise source.error(cause, line + index)
    return rows


def _of_characters(
    source: Source, rows: list[str], wall: str | None, line: int | None
) -> MazeLayout:
    text, cols = "".join(rows), len(rows[0])
    present = set(text)
    ground = present.difference(END_LETTERS, " .")
    if wall is None and "#" not in ground and not all(map(str.isdecimal, ground)):
        cause = f"the maze has no # for a wall, but has {''.join(sorted(ground))[:10]!r}"
        raise source.error(f"{cause}; say which are walls with --set wall=CHARACTERS", line)
    wall = wall or ("#" if "#" in ground else "1")
    cells = text.translate({ord(each): each in wall for each in present}).encode()
    marks = {
        end: [divmod(mark.start(), cols) for mark in re.finditer(f"[{letters}]", text)]
        for end, letters in LETTERS.items()
    }
    walls = Grid(cells[first : first + cols] for first in range(0, len(cells), cols))
    return MazeLayout(walls, marks, line)
