"""Shortest paths on the MovingAI grid maps, with diagonal moves that cut no corner.

The input is a `.scen` file, whose maps lie beside it; or a `.map` file with `--set start=X,Y
--set goal=X,Y`; or a map followed by the lines of a scenario. x is the column.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from statesearch import (
    Drawing,
    Edge,
    Example,
    Grid,
    InputError,
    Option,
    Problem,
    Result,
    Source,
    cleaned,
    hookimpl,
)

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

# A move never leads to a higher value: water cannot be entered from land.
LAND, WATER, BLOCKED = 0, 1, 2
TERRAIN = bytes.maketrans(b".GSW@OT", bytes([LAND] * 3 + [WATER] + [BLOCKED] * 3))

# The root of 2 to 38 binary places. Sums of it are exact, so equal paths tie, and A* never opens
# a cell again over a rounding error.
DIAGONAL = round(math.sqrt(2) * 2**38) / 2**38
MOVES = ((0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (1, -1), (-1, 1), (1, 1))


class Cell(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True)
class Route:
    grid: Grid
    start: Cell
    goal: Cell

    def allows(self, x: int, y: int, dx: int, dy: int) -> bool:
        """Whether the cell ahead can be entered; for a diagonal, both cells beside the way too."""
        grid = self.grid
        here = grid[y, x]
        if (y + dy, x + dx) not in grid or grid[y + dy, x + dx] > here:
            return False
        return dx == 0 or dy == 0 or (grid[y + dy, x] <= here and grid[y, x + dx] <= here)

    def starts(self) -> list[Cell]:
        return [self.start]

    def successors(self, cell: Cell) -> Iterator[Edge[Cell]]:
        for dx, dy in MOVES:
            if self.allows(cell.x, cell.y, dx, dy):
                yield Cell(cell.x + dx, cell.y + dy), DIAGONAL if dx and dy else 1.0

    def is_goal(self, cell: Cell) -> bool:
        return cell == self.goal

    def heuristic(self, cell: Cell) -> float:
        across, down = abs(cell.x - self.goal.x), abs(cell.y - self.goal.y)
        return abs(across - down) + min(across, down) * DIAGONAL

    def goals(self) -> list[Cell]:
        return [self.goal]

    def predecessors(self, cell: Cell) -> Iterator[Edge[Cell]]:
        for dx, dy in MOVES:
            x, y = cell.x - dx, cell.y - dy
            if (y, x) in self.grid and self.grid[y, x] != BLOCKED and self.allows(x, y, dx, dy):
                yield Cell(x, y), DIAGONAL if dx and dy else 1.0

    def draw(self) -> Drawing:
        return Drawing(
            self.grid,
            lambda cell: (cell.y, cell.x),
            terrain={BLOCKED: "blocked", WATER: "water"},
            event=None,
            goal=(self.goal.y, self.goal.x),
        )


def parse(source: Source) -> Iterator[Route | InputError]:
    lines = numbered_lines(source)
    grid = None
    if lines and lines[0][1].startswith("type"):
        grid, lines = read_map(source, lines)
        if not lines or source.options.get("start") or source.options.get("goal"):
            yield Route(grid, option(source, grid, "start"), option(source, grid, "goal"))
            return
    elif source.options.get("map"):
        grid = map_beside(source, source.options["map"])
    if not lines or not re.fullmatch(r"version\s+1(\.0)?", lines[0][1]):
        cause = "expected `version 1` to begin a scenario, or `type octile` to begin a map"
        raise source.error(cause, lines[0][0] if lines else None)

    maps: dict[str, Grid] = {}
    for line, text in lines[1:]:
        # As in `0 arena.map 49 49 1 11 1 12 1`: bucket, map, size, start, goal and length.
        fields = re.fullmatch(r"\d+\s+(\S.*?)((?:\s+\d{1,9}){6})\s+\S+", text)
        if not fields:
            cause = "expected bucket, map, width, height, start x, y, goal x, y and length"
            yield source.error(cause, line)
            continue
        name = re.split(r"[/\\]", fields[1])[-1]
        if name not in maps:
            maps[name] = grid or map_beside(source, name, line)
        world = maps[name]
        width, height, *ends = map(int, fields[2].split())
        if (width, height) != (world.cols, world.rows):
            cause = f"{name} is {world.cols} wide and {world.rows} high, not {width} and {height}"
            raise source.error(cause, line)
        try:
            start = standing(source, world, "start", Cell(*ends[:2]), line)
            yield Route(world, start, standing(source, world, "goal", Cell(*ends[2:]), line))
        except InputError as error:
            yield error  # the other lines still get their answers


def numbered_lines(source: Source) -> list[tuple[int, str]]:
    """The lines that are not blank."""
    lines = enumerate(map(str.strip, cleaned(source, "type |version ").text.split("\n")), 1)
    return [(line, text) for line, text in lines if text]


def map_beside(source: Source, name: str, line: int | None = None) -> Grid:
    if not (source.folder / name).is_file():
        cause = f"the map {name} is not in {source.folder.absolute()}"
        raise source.error(f"{cause}; put it there, or give --set map=FILE", line)
    file = source.sibling(name)
    return read_map(file, numbered_lines(file))[0]


def read_map(source: Source, lines: list[tuple[int, str]]) -> tuple[Grid, list[tuple[int, str]]]:
    """The map at the top of `lines`, and the lines after it."""
    header = {}
    for index, form in enumerate(("type octile", "height N", "width N", "map")):
        line, text = lines[index] if index < len(lines) else (None, "")
        if not re.fullmatch(form.replace(" ", r"\s+").replace("N", r"[1-9]\d{0,8}"), text):
            raise source.error(f"expected `{form}` in the header of the map", line)
        header[form] = text.split()[-1]
    height, width = int(header["height N"]), int(header["width N"])
    rows, rest = lines[4 : 4 + height], lines[4 + height :]
    for line, row in rows:
        if unknown := re.search("[^.GSW@OT]", row):
            cause = f"{unknown[0]!r} is not a terrain; a map's {height} rows hold . G S W @ O T"
            raise source.error(cause, line, unknown.start() + 1)
        if len(row) != width:
            raise source.error(f"the row has {len(row)} cells, but the width is {width}", line)
    if len(rows) < height:
        raise source.error(f"the map has {len(rows)} rows, but its height is {height}", lines[1][0])
    if rest and not rest[0][1].startswith("version"):
        raise source.error(f"the map has more rows than its height, {height}", rest[0][0])
    return Grid(row.encode().translate(TERRAIN) for _, row in rows), rest


def option(source: Source, grid: Grid, end: str) -> Cell:
    value = source.options.get(end)
    # As in `3,4` or `(3, 4)`.
    if not (pair := re.fullmatch(r"[\s(]*(-?\d{1,9})\s*,\s*(-?\d{1,9})[\s)]*", value or "")):
        raise source.error(f"a map needs --set {end}=X,Y" + (f", not {value!r}" if value else ""))
    return standing(source, grid, end, Cell(int(pair[1]), int(pair[2])))


def standing(source: Source, grid: Grid, end: str, cell: Cell, line: int | None = None) -> Cell:
    """`cell`, if one can stand on it."""
    if (cell.y, cell.x) not in grid:
        fault = f"outside the map, which is {grid.cols} wide and {grid.rows} high"
    elif grid[cell.y, cell.x] == BLOCKED:
        fault = "blocked"
    else:
        return cell
    raise source.error(f"the {end} {cell.x},{cell.y} is {fault}; x is the column, from 0", line)


def answer(result: Result[Cell]) -> str:
    return f"{result.cost:.8f}" if result.solved else "-1"


def inputs() -> SearchStrategy[str]:
    from hypothesis import strategies as st

    from statesearch.testing import grids

    @st.composite
    def texts(draw: st.DrawFn) -> str:
        rows = draw(grids(cells=".....@TW"))
        width, height = len(rows[0]), len(rows)
        cells = st.tuples(st.integers(0, width - 1), st.integers(0, height - 1))
        start, goal = draw(cells), draw(cells)
        for x, y in (start, goal):
            rows[y][x] = rows[y][x].strip("@T") or "."
        case = " ".join(map(str, (0, "above.map", width, height, *start, *goal, 0)))
        header = ["type octile", f"height {height}", f"width {width}", "map"]
        return "\n".join([*header, *map("".join, rows), "version 1", case, ""])

    return texts()


POND = "type octile\nheight 3\nwidth 4\nmap\n..T.\n....\nW.@.\n"


@hookimpl
def statesearch_problem() -> Problem:
    return Problem(
        summary="Shortest paths with diagonals on MovingAI maps and scenarios",
        parse=parse,
        answer=answer,
        examples=[
            Example(POND, "4.41421356", {"start": "0,0", "goal": "3,2"}),
            Example(
                POND + "version 1\n0 pond.map 4 3 0 2 0 0 2\n0 pond.map 4 3 0 0 0 2 0\n",
                "2.00000000\n-1",
            ),
        ],
        inputs=inputs,
        options={
            "map": Option(str, None, "the map's file, if not the one that the scenario names"),
            "start": Option(str, None, "X,Y: where to start, on a map with no scenario"),
            "goal": Option(str, None, "X,Y: where to go, on a map with no scenario"),
        },
    )
