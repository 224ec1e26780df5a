"""A maze written with characters or with numbers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby
from textwrap import dedent

from statesearch import Grid, InputError, Source, is_title, read_grids, split_cells
from statesearch_plugins._maze.cells import END_LETTERS, MazeLayout, of_characters, of_numbers

_NUMBERS = re.compile(r"""[-+.,;|"'\s]*+\d(?:[-+.,;|"'\s\de]|E(?=[-+]\d))*+""")  # as in `0, 1, 1e3`
# As in `S,0,1`.
_DIGITS_AND_ENDS = re.compile(rf"""[,;"\s]*+[\d{END_LETTERS}][,;"\s\d{END_LETTERS}]*+""")
_LIST_OF_NUMBERS = re.compile(r"[\[{]\s*+\"?-?\d")  # as in `[0, 1`
_EMPTY_CELL = re.compile(r"(^|[,;])[,;]\d")  # as in `1,,1`
_STRING = re.compile(r""""[^"\n]*+"|'[^'\n]*+'""")
_LIST_OF_STRINGS = re.compile(
    rf"\[\s*+(?:{_STRING.pattern})\s*+[,\]]|\{{\s*+\"[^\"\n]*+\"\s*+[,}}]"
)

_Lines = list[tuple[int, str]]


def read_text(source: Source) -> Iterator[MazeLayout]:
    """Each maze of a text."""
    lines = source.text.split("\n")
    has_lists = "[" in source.text or "{" in source.text
    if has_lists and _LIST_OF_STRINGS.search(source.text):
        text = _STRING.sub(lambda found: found[0].replace(" ", "."), source.text)
        cells = "".join(sorted(set(re.findall("[!-~]", "".join(_STRING.findall(text))))))
        strings = source.with_text(text)
        for (grid,) in read_grids(strings, cells=cells.replace('"', "") or ".", text=True):
            yield of_characters(source, list(grid), None)
    elif (has_lists and _LIST_OF_NUMBERS.search(source.text)) or _are_numbers(lines):
        yield from (of_numbers(source, grid) for grid in _grids_of_numbers(source))
    else:
        for block in _blocks(source, lines):
            yield _of_block(source, block)


def _are_numbers(lines: list[str]) -> bool:
    """Whether the rows are of numbers: most lines are, and the last, and none has a marked end."""
    rows = [line for line in lines if line.strip(' \t,;"') and not is_title(line[:200])]
    if not any("0" in row for row in rows) and any(_EMPTY_CELL.search(row[:200]) for row in rows):
        return False  # a sheet whose empty cells are the ground
    others = [row for row in rows if not _NUMBERS.fullmatch(row)]
    is_most = 2 * len(others) < len(rows) and rows[-1] not in others
    return is_most and not any(map(_DIGITS_AND_ENDS.fullmatch, others))


def _grids_of_numbers(source: Source) -> list[Grid]:
    errors = []
    # Try the fewest cell values first: with only 0 and 1, `1011` can only be four cells.
    for cells in ((0, 1), range(10), None):
        try:
            return [grid for (grid,) in read_grids(source, cells=cells)]
        except InputError as error:
            errors.append(error)
    # The reading that got furthest is the one that was meant.
    raise max(reversed(errors), key=lambda error: (error.line or 0, error.column or 0))


def _blocks(source: Source, lines: list[str]) -> Iterator[_Lines]:
    """Each run of adjacent lines, without the titles above and below it."""
    rows = (line for line in lines if not is_title(line[:200]) and not _NUMBERS.fullmatch(line))
    blanks_are_ground = not any("." in row or "0" in row for row in rows)

    def is_gap(item: tuple[int, str]) -> bool:
        number, line = item
        if line.strip(' \t,;"') or not line or not blanks_are_ground:
            return not line.strip(' \t,;"')
        if line.strip(" "):  # a sheet's row of empty cells
            return number > 1 and is_title(lines[number - 2])
        return not any(
            row.strip() and len(row) == len(line) for row in lines[max(number - 2, 0) : number + 1]
        )

    for is_between, run in groupby(enumerate(lines, 1), is_gap):
        if not is_between and (block := _without_titles(list(run), source.options.get("wall"))):
            yield block


def _without_titles(block: _Lines, wall: str | None) -> _Lines:
    """A title has letters that no row has, and is not one run of signs as wide as the rows."""
    ((width, rows_so_wide),) = Counter(len(line) for _, line in block).most_common(1)

    def is_row(line: str) -> bool:
        is_run = len(line) == width and rows_so_wide > 1 and not any(map(line.count, " :,;\t"))
        is_run |= len(block) > 1 and line.isalpha() and line.islower()  # a row of the wrong width
        return is_run or "#" in line.lstrip("#") or not is_title(line)

    rows = {at: line for at, (_, line) in enumerate(block) if is_row(line)}
    if len(rows) == len(block):
        return block
    known = set(chain(END_LETTERS, wall or "", *rows.values()))
    kept = [
        at
        for at, (_, line) in enumerate(block)
        if at in rows or sum(map(str.isalpha, set(line) - known)) < 2
    ]
    return block[kept[0] : kept[-1] + 1] if kept else []


def _of_block(source: Source, block: _Lines) -> MazeLayout:
    """The maze in some adjacent lines. Above it may stand its size, and then its ends."""
    line, rows = block[0][0], [text for _, text in block]
    numbers: list[str] = []
    while len(rows) > 1 and _is_line_of_numbers(rows[0], rows[-1]):
        numbers += re.findall(r"\d+", rows.pop(0))
    first = line + len(block) - len(rows)
    rows = _rectangle(source, _without_separators(rows), first)
    has_ends = len(numbers) in (5, 6) and source.options.get("start") and source.options.get("goal")
    if len(numbers) > 2 and not has_ends:
        cause = "above a maze, a line of numbers must be its rows and columns"
        remedy = "if four more are its ends, give those with --set start=ROW,COL --set goal=ROW,COL"
        raise source.error(f"{cause}; {remedy}, counting from 0", line)
    sizes = numbers[:-4] if has_ends else numbers
    if sizes and {size.lstrip("0") for size in sizes} != {str(len(rows)), str(len(rows[0]))}:
        found = f"{len(rows)} rows of {len(rows[0])} cells"
        raise source.error(
            f"this line gives the size {' '.join(sizes)}, but there are {found}", line
        )
    return of_characters(source, rows, first)


def _is_line_of_numbers(line: str, last_row: str) -> bool:
    """As `7 4` or `7x4` is, unless the rows are digits written in the same way."""
    as_wide = len(line.strip()) == len(last_row.strip()) or 0 < line.count(",") == last_row.count(
        ","
    )
    is_like_row = as_wide and not re.search(r"[#.]", last_row) and re.search(r"[\d,]", last_row)
    return (
        bool(re.fullmatch(r"\s*+\d++(?:(?:\s*+[,;x]\s*+|\s++)\d++)*+[\s,;]*+", line))
        and not is_like_row
    )


def _without_separators(rows: list[str]) -> list[str]:
    """Join the cells of rows such as `S,.,#` or `S . #`."""
    if all(re.search("[,;\t]", row) for row in rows):
        cells = [[cell or " " for cell in split_cells(row)] for row in rows]
        if all(len("".join(row)) == len(row) for row in cells):
            return list(map("".join, cells))
    text = dedent("\n".join(rows))
    spaced = text.split("\n")
    if any(row[1::2].strip() for row in spaced) or not re.search(r"[.\d]|\n", text):
        return rows
    return [row[::2].ljust((max(map(len, spaced)) + 1) // 2) for row in spaced]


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
