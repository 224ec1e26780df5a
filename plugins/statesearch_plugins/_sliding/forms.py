"""Reads sliding boards as people write them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, groupby, repeat
from typing import NamedTuple

from statesearch import Source, read_grids

_NESTED = re.compile(r"[\[{(]\s*+[\[{(]\s*+[^\s\[{(]")  # as in `[[1`
# A line such as `3 x 3`, with a list on the next.
_SIZE_ABOVE_LIST = re.compile(r"\s*+(\d{1,9})(?:[ \tx,]++(\d{1,9}))?[ \t]*+(?=\n\s*+[\[{(])")
_BLANK = re.compile(r"""(["']?)(?<![^\W\d])_(?![^\W\d])\1""")  # as in `_` or `"_"`
_LIST = re.compile(r"(?:\w+\s*=\s*)?(?:\[(.*)\]|\((.*)\)),?")  # as in `board = [1, 2, 0]`
# As in `1,2` or `1-2` or `12/30`.
_SEPARATOR = re.compile(r'[,;|/"]|(?<=\d)-(?=\d)|(?<=\d )-(?= \d)')
_TIMES = re.compile(r"(\d+) ?x ?(\d+)")  # as in `3x4`

_Lines = list[tuple[int, list[int]]]  # the numbers on each line that has any, with its number


class WrittenBoard(NamedTuple):
    """A board before it is checked. `cols` is None where only the tiles were listed."""

    line: int | None
    tiles: tuple[int, ...]
    cols: int | None


def read_boards(source: Source) -> Iterator[WrittenBoard]:
    """Each board of a source. Raises InputError for text that is no board."""
    text = _BLANK.sub("0", source.text)
    return _nested(source, text) if _NESTED.search(text) else _bare(source, text)


def _nested(source: Source, text: str) -> Iterator[WrittenBoard]:
    """Lists of rows, in any form that `read_grids` knows."""
    if size := _SIZE_ABOVE_LIST.match(text):
        text = re.sub(r"\S", " ", size[0]) + text[size.end() :]
    lists = Source(text, source.name, max_depth=source.max_depth)
    grids = [grid for (grid,) in read_grids(lists, cells=None, header=False)]
    if size and (grids[0].rows, grids[0].cols) != tuple(map(int, size.groups(size[1]))):
        found = f"{grids[0].rows} rows of {grids[0].cols} tiles"
        raise source.error(f"the size is given as {size[0].strip()}, but the board has {found}", 1)
    openings = [match.start() for match in _NESTED.finditer(text)]
    if len(grids) > len(openings):  # a line of numbers would be a board of one row
        raise source.error("where one board is a list of rows, write each as one: [[1,2],[3,0]]")
    is_placed = len(openings) == len(grids)  # or else some are in comments or explanations
    line, counted = 1, 0
    for grid, opening in zip(grids, openings if is_placed else repeat(0), strict=False):
        line, counted = line + text.count("\n", counted, opening), opening
        yield WrittenBoard(line if is_placed else None, tuple(chain(*grid)), grid.cols)


def _bare(source: Source, text: str) -> Iterator[WrittenBoard]:
    """Lines with one blank among them are the rows of a board. Otherwise each line is a board."""
    lines = _numbers(source, text)
    if _blanks(lines) == 1:
        yield _board(source, lines)
        return
    # Adjacent lines keep the same distance between their number and their place in the list.
    for _, run in groupby(enumerate(lines), lambda item: item[1][0] - item[0]):
        paragraph = [line for _, line in run]
        for block in _sized_blocks(paragraph):
            if _blanks(block) == 1:
                yield _board(source, block)
            else:
                yield from (WrittenBoard(line, tuple(tiles), None) for line, tiles in block)


def _numbers(source: Source, text: str) -> _Lines:
    lines = []
    for line, whole in enumerate(text.split("\n"), 1):
        content = whole.partition("#")[0].strip()
        if inside := _LIST.fullmatch(content) or _TIMES.fullmatch(content):
            content = " ".join(inside.groups(""))
        words = _SEPARATOR.sub(" ", content).split()
        for word in words:
            if not word.isdecimal() or len(word) > 10:
                cause = f"{word[:20]!r} is not a tile's number; the blank is 0 or _"
                raise source.error(cause, line, whole.find(word) + 1)
        digits = "".join(words)
        is_compact = (len(words) == 1 and len(digits) > 3) or [*map(len, words)] == [3, 3, 3]
        if is_compact and _is_every_digit(digits):  # as in 123456780, or 123 456 780
            words = list(digits)
        if words:
            lines.append((line, words))
    # Rows such as `123`, `405`: a digit for each tile. A size line is not among them.
    rows = lines[1:] if lines and all(len(word) == 1 for word in lines[0][1]) else lines
    if _is_every_digit("".join(word for _, words in rows for word in words)):
        for _, words in rows:
            words[:] = "".join(words)
    return [(line, list(map(int, words))) for line, words in lines]


def _is_every_digit(text: str) -> bool:
    return "".join(sorted(text)) == "0123456789"[: len(text)]


def _blanks(lines: _Lines) -> int:
    return sum(tiles.count(0) for _, tiles in lines)


def _size(lines: _Lines) -> tuple[int, int] | None:
    """The rows and columns that the first line gives, unless it is a part of the board."""
    first, tiles = lines[0][1], [tile for _, row in lines for tile in row]
    if len(lines) < 2 or len(first) > 2 or 0 in first or sorted(tiles) == [*range(len(tiles))]:
        return None
    return first[0], first[-1]


def _sized_blocks(lines: _Lines) -> Iterator[_Lines]:
    """Split off each board that has a size line above it, and give the rest as one block."""
    start = 0
    while start < len(lines):
        head, end, count = lines[start][1], start + 1, 0
        while len(head) <= 2 and end < len(lines) and count < head[0] * head[-1]:
            count, end = count + len(lines[end][1]), end + 1
        if count != head[0] * head[-1] or _blanks(lines[start:end]) != 1 or end == start + 1:
            end = len(lines)
        yield lines[start:end]
        start = end


def _board(source: Source, lines: _Lines) -> WrittenBoard:
    """The board that some lines make together."""
    first, size = lines[0][0], _size(lines)
    count = sum(len(row) for _, row in lines[1:])
    if size and size[0] * size[1] == count:
        lines, cols, said = lines[1:], size[1], "the size line says"
    elif size and len(lines[0][1]) != len(lines[1][1]):
        cause = f"this line gives the size {size[0]} x {size[1]}, but {count} tiles follow"
        raise source.error(cause, first)
    elif len(lines) == 1:
        return WrittenBoard(first, tuple(lines[0][1]), None)
    else:
        cols, said = len(lines[0][1]), "the first has"
    for line, row in lines:
        if len(row) != cols and len(lines) > 1:
            raise source.error(f"this row has {len(row)} tiles, but {said} {cols}", line)
    return WrittenBoard(first, tuple(tile for _, row in lines for tile in row), cols)
