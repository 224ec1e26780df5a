"""LeetCode 864: the fewest moves to hold every key.

`@` is the start, `#` a wall and `.` open ground. A lower-case letter is a key, and its capital a
door that opens only to that key. The input is a JSON list of rows, or the bare rows.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase
from typing import TYPE_CHECKING, NamedTuple

from statesearch import Bits, Drawing, Edge, Example, Grid, Problem, Source, hookimpl, read_grids

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

# A cell's value is its place in this string.
CELLS = ".#" + ascii_lowercase + ascii_uppercase
WALL, KEY, DOOR = 1, 2, 28
VALUES = bytes.maketrans(f"{CELLS}@".encode(), bytes([*range(len(CELLS)), 0]))


class KeyHolder(NamedTuple):
    row: int
    col: int
    keys: int  # a bit for each letter


Walker = KeyHolder  # its name in older pickles


@dataclass(frozen=True)
class KeysAndDoors:
    grid: Grid
    start: tuple[int, int]
    every_key: int

    def starts(self) -> Iterator[KeyHolder]:
        yield KeyHolder(*self.start, keys=0)

    def successors(self, state: KeyHolder) -> Iterator[Edge[KeyHolder]]:
        for row, col in self.grid.neighbors(state.row, state.col):
            cell = self.grid[row, col]
            if cell == WALL or (cell >= DOOR and not state.keys >> (cell - DOOR) & 1):
                continue
            found = 1 << (cell - KEY) if KEY <= cell < DOOR else 0
            yield KeyHolder(row, col, state.keys | found), 1

    def is_goal(self, state: KeyHolder) -> bool:
        return state.keys == self.every_key

    def dominance(self, state: KeyHolder) -> tuple[tuple[int, int], Bits]:
        return (state.row, state.col), Bits(state.keys)

    def draw(self) -> Drawing:
        kinds = bytes([0, 1] + [2] * 26 + [3] * 26).ljust(256)
        return Drawing(
            Grid(bytes(row).translate(kinds) for row in self.grid),
            lambda state: (state.row, state.col),
            layer=lambda state: state.keys,
            layer_name="keys held",
            layer_label=letters_of,
            terrain={1: "wall", 2: "key", 3: "door"},
            event={2: "key reached", 3: "door passed"},
            letters={
                (row, col): CELLS[cell]
                for row, cells in enumerate(self.grid)
                for col, cell in enumerate(cells)
                if cell >= KEY
            },
        )


def letters_of(keys: int) -> str:
    return "".join(key for bit, key in enumerate(ascii_lowercase) if keys >> bit & 1) or "none"


def parse(source: Source) -> Iterator[KeysAndDoors]:
    text, at = source.text, -1  # the latest @ in the text, for the line of an error
    for (marks,) in read_grids(source, cells=f"{CELLS}@", text=True):
        rows = list(marks)
        cells = "".join(rows)
        if "@" not in cells:
            line = text.count("\n", 0, max(text.find(rows[0], at + 1), 0)) + 1
            raise source.error("the grid has no start (@)", line)
        at = text.find("@", at + 1)
        if cells.count("@") > 1:
            line = text.count("\n", 0, text.find("@", at + 1)) + 1
            raise source.error("this is a second start (@); a grid has one", line)
        yield KeysAndDoors(
            Grid(row.encode().translate(VALUES) for row in rows),
            start=marks.find("@"),
            every_key=sum(1 << bit for bit, key in enumerate(ascii_lowercase) if key in cells),
        )


def inputs() -> SearchStrategy[str]:
    from hypothesis import strategies as st

    from statesearch.testing import grids

    @st.composite
    def texts(draw: st.DrawFn) -> str:
        rows = draw(grids(cells="..#", max_side=5))
        cells = [(row, col) for row in rows for col in range(len(row))]
        marks = "@aAbBcC"[: 1 + 2 * draw(st.integers(1, 3))]
        for (row, col), mark in zip(draw(st.permutations(cells)), marks, strict=False):
            row[col] = mark
        return json.dumps(["".join(row) for row in rows]) + "\n"

    return texts()


@hookimpl
def statesearch_problem() -> Problem:
    return Problem(
        summary="Fewest moves to hold every key, past locked doors (LeetCode 864)",
        parse=parse,
        examples=[
            Example('["@.a..","###.#","b.A.B"]\n', "8"),
            Example('["@..aA","..B#.","....b"]\n', "6"),
            Example('["@Aa"]\n', "-1"),
            Example("b.A.@.a\n", "8"),
        ],
        inputs=inputs,
    )
