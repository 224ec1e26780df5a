"""Additive pattern databases (Korf and Felner, 2002).

The tiles are split into groups. A group's table gives the fewest slides of its own tiles that bring
them home, if the other tiles were not there. No slide is counted by two groups, so the sum of the
tables never exceeds the true number. With groups of one tile, it is the Manhattan distance.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from statesearch import Space, distances

Neighbors = tuple[tuple[int, ...], ...]

MAX_GROUP = 5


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


def group_size(cells: int, max_states: int) -> int:
    """The most tiles in a group, if all the tables may take `max_states` states to build."""
    sizes = range(2, min(MAX_GROUP, cells - 1) + 1)
    fitting = (size for size in sizes if (cells - 1) / size * math.perm(cells, size) <= max_states)
    return max(fitting, default=1)


@lru_cache(maxsize=4)
def pattern_database(
    goal: tuple[int, ...], cols: int, beside: Neighbors, size: int
) -> PatternDatabase:
    """The tables for groups of `size` tiles. `beside` has the neighbours of each cell."""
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
        moves += _table(group, beside)
    return PatternDatabase(tuple(weights), tuple(offsets), bytes(moves))


def _snake(cell: int, cols: int) -> tuple[int, int, int]:
    """Order cells to and fro along strips of two rows: near tiles get in each other's way most."""
    row, col = divmod(cell, cols)
    return row // 2, -col if row // 2 % 2 else col, row


def _table(homes: list[int], beside: Neighbors) -> bytearray:
    """The moves from each placing of a group to `homes`, found by a search back from there."""
    count = len(beside)
    places = tuple(count**digit for digit in range(len(homes)))

    def slides(index: int) -> Iterator[tuple[int, int]]:
        for place in places:
            cell = index // place % count
            for near in beside[cell]:
                if all(index // other % count != near for other in places):
                    yield index + (near - cell) * place, 1

    start = sum(home * place for home, place in zip(homes, places, strict=True))
    table = bytearray(count ** len(homes))
    for index, moves in distances(Space([start], slides)).items():
        table[index] = int(moves)
    return table
