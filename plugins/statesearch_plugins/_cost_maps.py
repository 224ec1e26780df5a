"""Reads the grids of the `terrain` plugin."""

from __future__ import annotations

import math
import re
from typing import Any

from statesearch import Grid, InputError, Source, cleaned, read_grids

DIGITS = "0123456789#"
COSTS = {**{ord(digit): int(digit) for digit in DIGITS[:-1]}, ord("#"): math.inf}
# A line of separated numbers with a wall among them, as in `1 # 2.5`.
WALLED_ROW = re.compile(
    r"""(?m)^(?=.*#)(?!.*--)(?=.*[^\s"'][ \t,;|]+\S)(?:[-+.\deE \t,;|"'\[\]]|inf|#(?![#\w]))++$"""
)
DIGIT_ROW = re.compile(r"""(?m)^[ \t]*[\d#]{2,}[ \t]*$|\[\s*["'][\d#]{2,}["']""")  # as in `13#`
WALL_IN_LIST = re.compile(r"""(["'])#\1|(?<=[\[,]) ?#(?=[,\]])""")  # as in `[1, "#"]` or `[#, 1]`


def read_maps(source: Source) -> list[Grid[Any]]:
    """A row such as `131` is a digit for each cell. Other rows have separators."""
    source = cleaned(source)
    text = source.text
    if "#" in text:
        text = WALLED_ROW.sub(lambda row: row[0].replace("#", "inf"), WALL_IN_LIST.sub("inf", text))
    source, errors = source.with_text(text), []
    for cells in [DIGITS, float] if DIGIT_ROW.search(text) else [float]:
        try:
            grids = _grids(source, cells)
        except InputError as error:
            errors.append(error)
        else:
            return [
                _of_digits(grid) if cells is DIGITS else _checked(source, grid) for grid in grids
            ]
    # The reading that got furthest is the one that was meant.
    raise max(reversed(errors), key=lambda error: error.line or 0)


def _grids(source: Source, cells: Any) -> list[Grid[Any]]:
    """A first line that could be the size or a row is refused only if the rest fits both."""
    header, readings = source.options.get("header"), []
    try:
        return [grid for (grid,) in read_grids(source, cells=cells, header=header)]
    except InputError as error:
        if header is not None or "rows and columns, or a row" not in str(error):
            raise
        line = error.line
    for header in True, False:
        try:
            readings.append([grid for (grid,) in read_grids(source, cells=cells, header=header)])
        except InputError:
            continue
    if len(readings) == 1:
        return readings[0]
    cause = "this line may be the numbers of rows and columns, or a row"
    raise source.error(f"{cause}; give --set header=true or --set header=false", line)


def _of_digits(grid: Grid) -> Grid[Any]:
    return Grid(map(COSTS.__getitem__, row) for row in grid)


def _checked(source: Source, grid: Grid[Any]) -> Grid[Any]:
    if (least := min(map(min, grid))) < 0:
        row, col = grid.find(least)
        raise source.error(
            f"the cell {row},{col} costs {least}; a cost is 0 or more, or inf or # for a wall"
        )
    return grid
