"""The fewest slides that put a board of any size in order (LeetCode 773; Korf's 15-puzzles).

The input is a board's rows, or one square board a line; 0 or _ is the blank. The blank ends last,
or first with `--set goal=blank-first`. `--set goal=BOARD` gives any other goal.
"""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from statesearch import Drawing, Edge, Example, Grid, InputError, Option, Problem, Source, hookimpl
from statesearch_plugins._sliding.forms import WrittenBoard, read_boards
from statesearch_plugins._sliding.patterns import PatternDatabase, group_size, pattern_database

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Pairs = tuple[tuple[int, int], ...]

NAMED_GOALS = ("blank-last", "blank-first")
# Tables take time to build, so only a board that looks far from its goal gets them. Each key
# is an estimate of the moves; its value is the most table entries to build from that estimate up.
TABLE_SIZES = {16: 2_000, 28: 200_000, 40: 2_000_000}
MAX_DRAWN_TILE = 999


class Board(NamedTuple):
    tiles: tuple[int, ...]  # row by row
    blank: int  # where the 0 is
    distance: int  # the heuristic, which each slide updates; 0 only at the goal


class SlidingPuzzle:
    """A puzzle whose heuristic is the sum of the tiles' Manhattan distances from home."""

    def __init__(
        self,
        tiles: tuple[int, ...],
        cols: int,
        blank_first: bool = False,
        goal: tuple[int, ...] | None = None,
    ) -> None:
        self.cols = cols
        self.goal = goal or (
            tuple(range(len(tiles))) if blank_first else (*range(1, len(tiles)), 0)
        )
        self.cells, self.homes = layout(self.goal, cols)
        self.rows = len(tiles) // cols
        self.beside = neighbors(self.rows, cols)
        distance = sum(self.away(tile, cell) for cell, tile in enumerate(tiles) if tile)
        self.start = Board(tiles, tiles.index(0), distance)

    @property
    def read_as(self) -> str:
        return f"{self.rows} rows of {self.cols} tiles; goal: {' '.join(map(str, self.goal))}"

    def away(self, tile: int, cell: int) -> int:
        """How far from home `tile` is when it stands on `cell`."""
        (row, col), (home_row, home_col) = self.cells[cell], self.homes[tile]
        return abs(row - home_row) + abs(col - home_col)

    def distance_after(self, board: Board, tile: int, cell: int) -> int:
        """The heuristic once `tile` has slid from `cell` into the blank."""
        return board.distance + self.away(tile, board.blank) - self.away(tile, cell)

    def starts(self) -> list[Board]:
        return [self.start] if self.solvable() else []

    def successors(self, board: Board) -> Iterator[Edge[Board]]:
        """A move is labelled with the tile that slides."""
        for cell in self.beside[board.blank]:
            tile = board.tiles[cell]
            tiles = list(board.tiles)
            tiles[board.blank], tiles[cell] = tile, 0
            yield Board(tuple(tiles), cell, self.distance_after(board, tile, cell)), 1, tile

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

    def draw(self) -> Drawing | None:
        def tiles(board: Board) -> dict[tuple[int, int], str]:
            return {self.cells[cell]: str(tile) for cell, tile in enumerate(board.tiles) if tile}

        if max(self.goal) > MAX_DRAWN_TILE:
            return None
        why = "this board cannot be solved, as no slides put its tiles in order"
        board = [bytes(self.cols)] * self.rows
        return Drawing(board, pieces=tiles, start=self.start, why_no_start=why)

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


class PatternPuzzle(SlidingPuzzle):
    """The same puzzle, whose heuristic is the sum of additive pattern databases."""

    def __init__(self, puzzle: SlidingPuzzle, patterns: PatternDatabase) -> None:
        super().__init__(puzzle.start.tiles, puzzle.cols, goal=puzzle.goal)
        self.patterns = patterns
        self.start = self.start._replace(distance=patterns.estimate(self.start.tiles))

    def distance_after(self, board: Board, tile: int, cell: int) -> int:
        """Only the entry of the tile's own group changes."""
        patterns = self.patterns
        before = patterns.index(board.tiles, tile)
        after = before + (board.blank - cell) * patterns.weights[tile][tile]
        return board.distance + patterns.moves[after] - patterns.moves[before]


def with_patterns(puzzle: SlidingPuzzle) -> SlidingPuzzle:
    """The puzzle with the largest pattern databases that will pay for themselves, if any will."""
    if 1 in (puzzle.rows, puzzle.cols) or not puzzle.solvable():
        return puzzle
    for estimate, placings in TABLE_SIZES.items():
        size = group_size(len(puzzle.goal), placings)
        if puzzle.start.distance >= estimate and size > 1:
            patterns = pattern_database(puzzle.goal, puzzle.cols, size)
            puzzle = PatternPuzzle(puzzle, patterns)
    return puzzle


@lru_cache(maxsize=8)
def layout(goal: tuple[int, ...], cols: int) -> tuple[Pairs, Pairs]:
    """The `(row, col)` of each cell, and that of each tile's home."""
    cells = tuple(divmod(cell, cols) for cell in range(len(goal)))
    return cells, tuple(home for _, home in sorted(zip(goal, cells, strict=True)))


@lru_cache(maxsize=8)
def neighbors(rows: int, cols: int) -> tuple[tuple[int, ...], ...]:
    """For each cell, those that a tile can slide in from."""
    frame = Grid([bytes(cols)] * rows)
    return tuple(
        tuple(row * cols + col for row, col in frame.neighbors(*divmod(cell, cols)))
        for cell in range(rows * cols)
    )


def parse(source: Source) -> Iterator[SlidingPuzzle | InputError]:
    goal_text, (boards, goals) = source.options.get("goal"), read_boards(source)
    if goal_text is not None or not goals:
        is_named = goal_text in (None, *NAMED_GOALS)
        wanted = [None if is_named else read_goal(source, str(goal_text))] * len(boards)
    elif len(goals) in (1, len(boards)):
        wanted = list(goals * (len(boards) // len(goals)))
    else:
        cause = f"there are {len(goals)} goals for {len(boards)} boards"
        raise source.error(f"{cause}; choose one with --set goal=BOARD", goals[-1].line)
    is_manhattan = source.options.get("heuristic") == "manhattan"
    for board, goal in zip(boards, wanted, strict=True):
        try:
            cols = width_of(board, goal)
        except ValueError as error:
            yield source.error(str(error), board.line)
            continue
        blank_first = goal_text == "blank-first"
        puzzle = SlidingPuzzle(board.tiles, cols, blank_first, goal.tiles if goal else None)
        yield puzzle if is_manhattan else with_patterns(puzzle)


def read_goal(source: Source, text: str) -> WrittenBoard:
    try:
        goals, _ = read_boards(Source(text.replace("/", "\n")))
        if len(goals) != 1:
            raise ValueError(f"it has {len(goals)} boards")
        check_tiles(goals[0].tiles)
    except (InputError, ValueError) as error:
        cause = f"--set goal must be a board, blank-last or blank-first, not {text[:60]!r}"
        raise source.error(f"{cause}: {getattr(error, 'cause', error)}") from None
    return goals[0]


def width_of(board: WrittenBoard, goal: WrittenBoard | None) -> int:
    """The columns of a board. Raises ValueError if it is no board, or does not match the goal."""
    count = len(board.tiles)
    if goal and len(goal.tiles) != count:
        raise ValueError(f"this board has {count} cells, but the goal has {len(goal.tiles)}")
    given = board.cols or (goal.cols if goal else None)
    cols = given or math.isqrt(count)
    if not given and cols * cols != count:
        cause = f"{count} numbers do not make a square board"
        raise ValueError(f"{cause}; write another shape as JSON: [[1,2,3],[4,5,0]]")
    if goal and goal.cols not in (None, cols):
        raise ValueError(f"this board has {cols} columns, but the goal has {goal.cols}")
    check_tiles(board.tiles)
    check_tiles(goal.tiles if goal else ())
    return cols


def check_tiles(tiles: tuple[int, ...]) -> None:
    if missing := set(range(len(tiles))).difference(tiles):
        cause = f"this board must hold 0 (the blank) to {len(tiles) - 1}, each once"
        raise ValueError(f"{cause}, but {min(missing)} is missing")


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
            Example("3\n1 3 4\n8 6 2\n7 _ 5\n", "5", {"goal": "123804765"}),
        ],
        options={
            "goal": Option(
                str, None, "blank-last (unless the file has a goal), blank-first, or a board"
            ),
            "heuristic": Option(
                str,
                "patterns",
                "pattern databases where they pay, or always the Manhattan distance",
                choices=["patterns", "manhattan"],
            ),
        },
        inputs=inputs,
        algorithm="idastar",
    )
