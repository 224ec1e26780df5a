"""Reads sliding boards as people write them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, groupby, repeat
from typing import NamedTuple

from statesearch import Source, cleaned, is_title, parse_whole, read_grids, split_cells

_NESTED = re.compile(r"[\[{(]\s*+[\[{(]\s*+[^\s\[{(]")  # as in `[[1`
# A line such as `3 x 3`, with a list on the next.
_SIZE_ABOVE_LIST = re.compile(r"\s*+(\d{1,9})(?:[ \tx,]++(\d{1,9}))?[ \t]*+(?=\n\s*+[\[{(])")
_BLANK = re.compile(r"""(["']?)(?<![^\W\d])_(?![^\W\d])\1""")  # as in `_` or `"_"`
_LIST = re.compile(r"(?:\w+\s*=\s*)?(?:\[(.*)\]|\((.*)\)),?")  # as in `board = [1, 2, 0]`
# As in `1,2` or `1-2` or `12/30`.
_SEPARATOR = re.compile(r'[,;|/"]|(?<=\d)-(?=\d)|(?<=\d )-(?= \d)')
_TIMES = re.compile(r"(\d+) ?x ?(\d+)")  # as in `3x4`

# What stands before a board or an answer, as in `goal = `, `Start state:` or `Sample Output 1`.
_LABEL = re.compile(
    r"""(?im)(?:^[\W_]*?(?:\w+ ){0,3}|(?<=["']))"""
    r"(?:(?P<goal>goal|target|final|end|desired|solved)"
    r"""|(?P<answer>output|answer|expected)|start|initial|input|board|puzzle)"""
    r"""(?:[ _]?(?:state|board|position|configuration))?(?: is)?"""
    r"""(?:["']? *[=:]|(?: \d+)? *$)"""
)

_Lines = list[tuple[int, list[int]]]  # the numbers on each line that has any, with its number


class WrittenBoard(NamedTuple):
    """A board before it is checked. `cols` is None where only the tiles were listed."""

    line: int | None
    tiles: tuple[int, ...]
    cols: int | None


def read_boards(source: Source) -> tuple[list[WrittenBoard], list[WrittenBoard]]:
    """The boards to solve, and those labelled as goals. Raises InputError for other text."""
    text = _BLANK.sub("0", cleaned(source).text)
    labels = list(_LABEL.finditer(text)) if is_title(text) else []
    if not any(label["goal"] or (label["answer"] and not _NESTED.search(text)) for label in labels):
        return list(_boards(source, text)), []
    goals: list[WrittenBoard] = []
    boards = list(_boards(source, text[: labels[0].start()].strip("{\"' ")))
    for label, end in zip(labels, [*(each.start() for each in labels[1:]), None], strict=True):
        part, line = text[label.end() : end].rstrip(",}\"' \n"), text.count("\n", 0, label.end())
        if label["answer"]:
            part = re.sub(r"(?m)^[ \t]*-?\d{1,3}[ \t]*$", "", part)
        (goals if label["goal"] else boards).extend(_boards(source, "\n" * line + part))
    return boards, goals


def _boards(source: Source, text: str) -> Iterator[WrittenBoard]:
    return _nested(source, text) if _NESTED.search(text) else _bare(source, text)


def _nested(source: Source, text: str) -> Iterator[WrittenBoard]:
    """Lists of rows, in any form that `read_grids` knows."""
    if size := _SIZE_ABOVE_LIST.match(text):
        text = re.sub(r"\S", " ", size[0]) + text[size.end() :]
    grids = [grid for (grid,) in read_grids(source.with_text(text), cells=None, header=False)]
    fitting = [(grids[0].rows, grids[0].cols), (len(grids), len(grids))]  # a size, or a count
    if size and tuple(map(int, size.groups(size[1]))) not in fitting[: 1 if size[2] else 2]:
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
    if len(lines) > 1 and lines[0][1] == [_blanks(lines[1:])] and _is_count(lines):
        del lines[0]
    if _blanks(lines) == 1:
        yield _board(source, lines)
        return
    # Adjacent lines keep the same distance between their number and their place in the list.
    for _, run in groupby(enumerate(lines), lambda item: item[1][0] - item[0]):
        paragraph = [line for _, line in run]
        for block in _blocks(paragraph):
            if _blanks(block) == 1:
                yield _board(source, block)
            else:
                yield from (WrittenBoard(line, tuple(tiles), None) for line, tiles in block)


def _is_count(lines: _Lines) -> bool:
    """Whether a first line with the number of boards is neither a tile nor the side of a board."""
    tiles = [tile for _, row in lines for tile in row]
    is_side = tiles[0] > 1 and len(lines[1][1]) == tiles[0]
    return not is_side and sorted(tiles) != [*range(len(tiles))]


def _numbers(source: Source, text: str) -> _Lines:
    lines, written = [], [whole.partition("#")[0].strip(" ") for whole in text.split("\n")]
    for line, content in enumerate(_with_blank(written), 1):
        if inside := _LIST.fullmatch(content) or _TIMES.fullmatch(content):
            content = " ".join(inside.groups(""))
        words = _SEPARATOR.sub(" ", content).split()
        if not all(word.isdecimal() and len(word) <= 10 for word in words):
            if is_title(content) and sum(map(str.isdecimal, words)) < 3:
                continue
            words = [_tile(source, word, line, written[line - 1]) for word in words]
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


def _with_blank(lines: list[str]) -> list[str]:
    """In a sheet with no 0, the one empty cell is the blank."""
    if any(re.search(r"(?<![\d.])0", line) for line in lines):
        return lines
    rows = [
        split_cells(line) if re.search(r"\d", line) and not is_title(line) else [] for line in lines
    ]
    if sum(row.count("") for row in rows) != 1:
        return lines
    return [" ".join(cell or "0" for cell in row) for row in rows]


def _tile(source: Source, word: str, line: int, content: str) -> str:
    """The digits of a tile, which may be written as `4.0`."""
    with suppress(ValueError):
        if len(word) <= 10 and word.isdecimal():
            return word
        if 0 <= parse_whole(word) < 10**10:
            return str(parse_whole(word))
    cause = f"{word[:20]!r} is not a tile's number; the blank is 0 or _"
    raise source.error(cause, line, content.find(word) + 1)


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


def _blocks(lines: _Lines) -> Iterator[_Lines]:
    """Split off each board that has a size line above it or is square. The rest is one block."""
    start, is_several = 0, _blanks(lines) > 1
    while start < len(lines):
        head, end, count = lines[start][1], start + 1, 0
        while len(head) <= 2 and end < len(lines) and count < head[0] * head[-1]:
            count, end = count + len(lines[end][1]), end + 1
        if count != head[0] * head[-1] or _blanks(lines[start:end]) != 1 or end == start + 1:
            end = start + len(head)
            is_square = len(head) > 2 and _blanks(lines[start:end]) == 1 and end <= len(lines)
            end = end if is_square and is_several else len(lines)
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
