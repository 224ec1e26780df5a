"""Additive pattern databases (Korf and Felner, 2002).

The tiles are split into groups. A group's table gives the fewest slides of its own tiles that bring
them home, if the other tiles slid for free. No slide is counted by two groups, so the sum of the
tables never exceeds the true number. With groups of one tile, it is the Manhattan distance.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from statesearch import distances

MAX_GROUP = 5
MAX_CELLS = 60  # so that a set of cells fits in a machine word, and the tables' search compiles


@dataclass(frozen=True)
class PatternDatabase:
    """A group's cells are the digits of an index into `moves`, in base `len(board)`.

    weights: for each tile, the place value of each tile's digit in its group; 0 for the others.
    offsets: for each tile, where its group's table begins in `moves`.
    moves: the tables, end to end.
    """

    weights: tuple[tuple[int, ...], ...]
    offsets: tuple[int, ...]
    moves: bytes

    def index(self, tiles: tuple[int, ...], tile: int) -> int:
        """Where `moves` has the entry of a board, for the group of `tile`."""
        weights, index = self.weights[tile], self.offsets[tile]
        for cell, other in enumerate(tiles):
            index += cell * weights[other]
        return index

    def estimate(self, tiles: tuple[int, ...]) -> int:
        """The sum of the groups' entries."""
        one_of_each = {self.offsets[tile]: tile for tile in tiles if tile}
        return sum(self.moves[self.index(tiles, tile)] for tile in one_of_each.values())


def group_size(cells: int, max_placings: int) -> int:
    """The most tiles in a group, if all the tables together may have `max_placings` placings."""
    sizes = range(2, min(MAX_GROUP, cells - 1) + 1)
    fitting = (
        size for size in sizes if (cells - 1) / size * math.perm(cells, size) <= max_placings
    )
    return max(fitting, default=1) if cells <= MAX_CELLS else 1


@lru_cache(maxsize=4)
def pattern_database(goal: tuple[int, ...], cols: int, size: int) -> PatternDatabase:
    """The tables for groups of `size` tiles."""
    count = len(goal)
    weights, offsets, moves = [(0,) * count] * count, [0] * count, bytearray()
    homes = [
        cell for cell in sorted(range(count), key=lambda cell: _snake(cell, cols)) if goal[cell]
    ]
    for first in range(0, len(homes), size):
        group = homes[first : first + size]
        places = {goal[home]: count**digit for digit, home in enumerate(group)}
        for tile in places:
            weights[tile] = tuple(places.get(other, 0) for other in range(count))
            offsets[tile] = len(moves)
        moves += _table(group, goal.index(0), cols, count)
    return PatternDatabase(tuple(weights), tuple(offsets), bytes(moves))


def _snake(cell: int, cols: int) -> tuple[int, int, int]:
    """Order cells to and fro along strips of two rows: neighbouring tiles interact the most."""
    row, col = divmod(cell, cols)
    return row // 2, -col if row // 2 % 2 else col, row


def _table(homes: list[int], blank: int, cols: int, count: int) -> bytearray:
    """The moves from each placing of a group to `homes`, found by a search back from there."""
    space = _GroupSpace(tuple(homes), blank, cols, count)
    table: bytearray = bytearray([255]) * count ** len(homes)
    for state, moves in distances(space).items():
        if moves < table[state // count]:  # the least over all places of the blank
            table[state // count] = int(moves)
    return table


class _GroupSpace:
    """One group's tiles and the blank. Sets of cells are bit masks.

    The blank roams for free among the other cells, so a state only says which region it is in, by
    that region's first cell: a state is `index * count + cell`.
    """

    def __init__(self, homes: tuple[int, ...], blank: int, cols: int, count: int) -> None:
        self.homes, self.blank, self.cols, self.count = homes, blank, cols, count
        self.places = tuple(count ** (digit + 1) for digit in range(len(homes)))
        self.board = (1 << count) - 1
        self.not_first_col = sum(1 << cell for cell in range(count) if cell % cols)

    def around(self, cells: int) -> int:
        """The cells that are beside any of `cells`."""
        up, down = cells >> self.cols, (cells & self.board >> self.cols) << self.cols
        return up | down | (cells & self.not_first_col) >> 1 | cells << 1 & self.not_first_col

    def region(self, cell: int, free: int) -> int:
        """The `free` cells that the blank can reach from `cell`."""
        region = 1 << cell
        while more := self.around(region) & free & ~region:
            region |= more
        return region

    def starts(self) -> Iterator[int]:
        free = self.board - sum(1 << home for home in self.homes)
        index = sum(home * place for home, place in zip(self.homes, self.places, strict=True))
        yield index + _first(self.region(self.blank, free))

    def successors(self, state: int) -> Iterator[tuple[int, int]]:
        blank, free = state % self.count, self.board
        for place in self.places:
            free -= 1 << state // place % self.count
        region = self.region(blank, free)
        for place in self.places:
            cell = state // place % self.count
            targets = self.around(1 << cell) & region
            while targets:
                target = _first(targets)
                targets -= 1 << target
                new_blank = _first(self.region(cell, free - (1 << target)))
                yield state + (target - cell) * place + new_blank - blank, 1

    def is_goal(self, state: int) -> bool:
        return False


def _first(cells: int) -> int:
    return (cells & -cells).bit_length() - 1
