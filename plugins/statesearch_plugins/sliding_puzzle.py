"""The fewest slides that put a board of any size in order (LeetCode 773; Korf's 15-puzzles).

The input is a JSON board, or one square board a line; 0 is the blank. The blank ends last, or
first with `--set goal=blank-first`.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from statesearch import Edge, Example, Grid, Problem, Source, hookimpl

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Pairs = tuple[tuple[int, int], ...]


class Board(NamedTuple):
    tiles: tuple[int, ...]  # row by row
    blank: int  # where the 0 is
    distance: int  # the sum of the tiles' Manhattan distances from home


class SlidingPuzzle:
    def __init__(self, tiles: tuple[int, ...], cols: int, blank_first: bool = False) -> None:
        self.cols = cols
        self.goal, self.cells, self.homes = layout(len(tiles), cols, blank_first)
        self.rows = len(tiles) // cols
        self.beside = neighbors(self.rows, cols)
        distance = sum(self.away(tile, cell) for cell, tile in enumerate(tiles) if tile)
        self.start = Board(tiles, tiles.index(0), distance)

    def away(self, tile: int, cell: int) -> int:
        """How far from home `tile` is when it stands on `cell`."""
        (row, col), (home_row, home_col) = self.cells[cell], self.homes[tile]
        return abs(row - home_row) + abs(col - home_col)

    def starts(self) -> list[Board]:
        return [self.start] if self.solvable() else []

    def successors(self, board: Board) -> Iterator[Edge[Board]]:
        """A move is labelled with the tile that slides."""
        for cell in self.beside[board.blank]:
            tile = board.tiles[cell]
            tiles = list(board.tiles)
            tiles[board.blank], tiles[cell] = tile, 0
            distance = board.distance + self.away(tile, board.blank) - self.away(tile, cell)
            yield Board(tuple(tiles), cell, distance), 1, tile

    def is_goal(self, board: Board) -> bool:
        return board.distance == 0

    def heuristic(self, board: Board) -> int:
        return board.distance

    def goals(self) -> list[Board]:
        return [Board(self.goal, self.goal.index(0), 0)]

    predecessors = successors  # every slide can be undone

    def describe(self, board: Board) -> list[list[int]]:
        cols = self.cols
        return [list(board.tiles[at : at + cols]) for at in range(0, len(board.tiles), cols)]

    def solvable(self) -> bool:
        """Each slide is one swap, and one step of the blank, so their parities must agree."""
        tiles = list(self.start.tiles)
        if 1 in (self.rows, self.cols):  # in a single line, no tile can pass another
            return list(filter(None, tiles)) == list(filter(None, self.goal))
        swaps = 0
        for cell, wanted in enumerate(self.goal):
            while tiles[cell] != wanted:
                row, col = self.homes[tiles[cell]]
                home = row * self.cols + col
                tiles[cell], tiles[home] = tiles[home], tiles[cell]
                swaps += 1
        return swaps % 2 == self.away(0, self.start.blank) % 2


@lru_cache(maxsize=8)
def layout(size: int, cols: int, blank_first: bool) -> tuple[tuple[int, ...], Pairs, Pairs]:
    """The goal, the `(row, col)` of each cell, and that of each tile's home."""
    cells = tuple(divmod(cell, cols) for cell in range(size))
    if blank_first:
        return tuple(range(size)), cells, cells
    return (*range(1, size), 0), cells, cells[-1:] + cells[:-1]


@lru_cache(maxsize=8)
def neighbors(rows: int, cols: int) -> tuple[tuple[int, ...], ...]:
    """For each cell, those that a tile can slide in from."""
    frame = Grid([bytes(cols)] * rows)
    return tuple(
        tuple(row * cols + col for row, col in frame.neighbors(*divmod(cell, cols)))
        for cell in range(rows * cols)
    )


def parse(source: Source) -> Iterator[SlidingPuzzle]:
    goal = source.options.get("goal", "blank-last")
    if goal not in ("blank-last", "blank-first"):
        raise source.error(f"--set goal must be blank-last or blank-first, not {goal!r}")
    for line, rows in json_boards(source) if "[" in source.text else bare_boards(source):
        tiles = tuple(tile for row in rows for tile in row)
        for number, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                cause = f"row {number} has {len(row)} tiles, but row 1 has {len(rows[0])}"
                raise source.error(cause, line)
        if missing := set(range(len(tiles))).difference(tiles):
            cause = f"a board of {len(tiles)} cells holds 0 (the blank) to {len(tiles) - 1}"
            raise source.error(f"{cause}, each once, but {min(missing)} is missing", line)
        yield SlidingPuzzle(tiles, len(rows[0]), goal == "blank-first")


def json_boards(source: Source) -> Iterator[tuple[int, list[list[int]]]]:
    """The line and the rows of each JSON board."""
    text, line, counted = source.text, 1, 0
    lead = re.compile(r"\s*(?:(?:Input:\s*)?board\s*=\s*)?")
    end = 0
    while (match := lead.match(text, end)) and (at := match.end()) < len(text):
        line, counted = line + text.count("\n", counted, at), at
        try:
            board, end = json.JSONDecoder().raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise source.error(f"not JSON: {error.msg}", error.lineno, error.colno) from None
        except (RecursionError, ValueError):  # nested too deep, or a number too long
            board = None
        if is_row(board):
            yield line, square(source, board, line)
        elif board and isinstance(board, list) and all(map(is_row, board)):
            yield line, board
        else:
            raise source.error("expected rows of whole numbers, such as [[1, 2], [3, 0]]", line)


def is_row(row: object) -> bool:
    return isinstance(row, list) and bool(row) and all(type(tile) is int for tile in row)


def bare_boards(source: Source) -> Iterator[tuple[int, list[list[int]]]]:
    """A square board on each line; or, with just one blank in several lines, a row on each."""
    lines = {}
    for line, text in enumerate(source.text.split("\n"), 1):
        words = text.replace(",", " ").split()
        for word in words:
            if not word.isdecimal() or len(word) > 9:
                cause = f"{word[:20]!r} is not a tile's number; the blank is 0"
                raise source.error(cause, line, text.index(word) + 1)
        if words:
            lines[line] = list(map(int, words))
    if len(lines) > 1 and sum(row.count(0) for row in lines.values()) == 1:
        yield min(lines), list(lines.values())
    else:
        yield from ((line, square(source, tiles, line)) for line, tiles in lines.items())


def square(source: Source, tiles: list[int], line: int) -> list[list[int]]:
    side = math.isqrt(len(tiles))
    if side * side != len(tiles):
        cause = f"{len(tiles)} numbers do not make a square board"
        raise source.error(f"{cause}; write another shape as JSON: [[1,2,3],[4,5,0]]", line)
    return [tiles[at : at + side] for at in range(0, len(tiles), side)]


def inputs() -> SearchStrategy[str]:
    from hypothesis import strategies as st

    @st.composite
    def texts(draw: st.DrawFn) -> str:
        rows, cols = draw(st.sampled_from([(2, 3), (3, 2), (2, 2), (1, 4), (4, 1)]))
        tiles = draw(st.permutations([*range(1, rows * cols), 0]))
        return json.dumps([tiles[at : at + cols] for at in range(0, len(tiles), cols)]) + "\n"

    return texts()


@hookimpl
def statesearch_problem() -> Problem:
    return Problem(
        summary="Fewest slides to put a board of any size in order (LeetCode 773)",
        parse=parse,
        examples=[
            Example("[[4,1,2],[5,0,3]]\n", "5"),
            Example("[[1,2,3],[5,4,0]]\n", "-1"),
            Example("[[2,3,1,0]]\n", "-1"),
            Example("1 0 2 3\n1 3 2 0\n", "1\n2", {"goal": "blank-first"}),
        ],
        inputs=inputs,
        algorithm="idastar",
    )
