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
from itertools import chain, repeat
from typing import TYPE_CHECKING, NamedTuple

from statesearch import Edge, Example, Grid, InputError, Problem, Source, hookimpl, read_grids

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Pairs = tuple[tuple[int, int], ...]
# A board as it was written: its line, its tiles, and its width unless it is to be a square.
Written = tuple[int | None, tuple[int, ...], int | None]

NESTED = re.compile(r"[\[{]\s*+[\[{]\s*+[^\s\[{]")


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


def parse(source: Source) -> Iterator[SlidingPuzzle | InputError]:
    goal = source.options.get("goal", "blank-last")
    if goal not in ("blank-last", "blank-first"):
        raise source.error(f"--set goal must be blank-last or blank-first, not {goal!r}")
    boards = nested_boards(source) if NESTED.search(source.text) else bare_boards(source)
    for line, tiles, cols in boards:
        side = math.isqrt(len(tiles))
        if not cols and side * side != len(tiles):
            cause = f"{len(tiles)} numbers do not make a square board"
            yield source.error(f"{cause}; write another shape as JSON: [[1,2,3],[4,5,0]]", line)
        elif missing := set(range(len(tiles))).difference(tiles):
            cause = f"this board must hold 0 (the blank) to {len(tiles) - 1}, each once"
            yield source.error(f"{cause}, but {min(missing)} is missing", line)
        else:
            yield SlidingPuzzle(tiles, cols or side, goal == "blank-first")


def nested_boards(source: Source) -> Iterator[Written]:
    """Lists of rows, in any form that people paste."""
    grids = [grid for (grid,) in read_grids(source, cells=None, header=False)]
    text, line, counted = source.text, 1, 0
    openings = [match.start() for match in NESTED.finditer(text)]
    if len(grids) > len(openings):  # a line of numbers would be a board of one row
        raise source.error("where one board is a list of rows, write each as one: [[1,2],[3,0]]")
    is_placed = len(openings) == len(grids)  # or else some are in comments or explanations
    for grid, at in zip(grids, openings if is_placed else repeat(0), strict=False):
        line, counted = line + text.count("\n", counted, at), at
        yield line if is_placed else None, tuple(chain.from_iterable(grid)), grid.cols


def bare_boards(source: Source) -> Iterator[Written]:
    """A square board on each line; or, with just one blank in several lines, a row on each."""
    lines = {}
    for line, text in enumerate(source.text.split("\n"), 1):
        text = text.partition("#")[0]
        listed = re.fullmatch(r"(?:board\s*=\s*)?\[(.*)\]", text.strip())
        words = (listed[1] if listed else text).replace(",", " ").split()
        if len(words) == 1 and sorted(words[0]) == list("012345678"):
            words = list(words[0])
        for word in words:
            if not word.isdecimal() or len(word) > 9:
                cause = f"{word[:20]!r} is not a tile's number; the blank is 0"
                raise source.error(cause, line, text.index(word) + 1)
        if words:
            lines[line] = tuple(map(int, words))
    if len(lines) < 2 or sum(row.count(0) for row in lines.values()) != 1:
        yield from ((line, tiles, None) for line, tiles in lines.items())
        return
    cols = len(lines[min(lines)])
    for line, row in lines.items():
        if len(row) != cols:
            raise source.error(f"this row has {len(row)} tiles, but the first has {cols}", line)
    yield min(lines), tuple(chain.from_iterable(lines.values())), cols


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
