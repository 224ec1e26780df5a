"""Which cells of a written maze are walls, and which are its ends."""

from __future__ import annotations

import re
from itertools import chain
from typing import NamedTuple

from statesearch import Grid, InputError, Source, parse_whole

LETTERS = {"start": "SA", "goal": "EGB"}
END_LETTERS = "".join(LETTERS.values())


class MazeLayout(NamedTuple):
    """A maze as its file gives it.

    walls: 1 for a wall, and 0 for open ground.
    wall: what a wall is in the file, in words.
    marks: the cells that are marked as the "start", and as the "goal".
    line: the line of its first row, where that is known.
    """

    walls: Grid
    wall: str
    marks: dict[str, list[tuple[int, int]]]
    line: int | None = None


def of_numbers(source: Source, grid: Grid) -> MazeLayout:
    rows, header = list(grid), source.options.get("header")
    first = list(rows[0])
    if (
        header is None
        and len(first) > 2
        and first[0] < 2
        and first == [*range(first[0], first[0] + len(first))]
    ):
        cause = "the first row may be cells, or number the columns"
        raise source.error(f"{cause}; give --set header=false or --set header=true")
    rows = rows[1:] if header and rows[1:] else rows
    given = source.options.get("wall")
    try:
        walls = set() if given == "none" else set(map(parse_whole, re.split("[, ]+", given or "1")))
    except ValueError:
        raise source.error(
            f"the maze is of numbers, so --set wall must be numbers, not {given!r}"
        ) from None
    present = set(chain(*rows))
    if _is_unclear(given, set(map(str, present - walls)), bool(present & walls)):
        raise _ask_for_walls(
            source, ", ".join(map(str, sorted(present)[:10])), "NUMBER,NUMBER", None
        )
    return MazeLayout(Grid(bytes(map(walls.__contains__, row)) for row in rows), given or "1", {})


def of_characters(source: Source, rows: list[str], line: int | None) -> MazeLayout:
    text, cols, given = "".join(rows), len(rows[0]), source.options.get("wall")
    present = set(text)
    wall = "" if given == "none" else given or ("#" if "#" in present else "1")
    if re.fullmatch(r"\S([, ]+\S)+", wall):  # as in `X, H`
        wall = re.sub("[, ]", "", wall)
    others = {"." if each == " " else each for each in present.difference(END_LETTERS, wall)}
    if _is_unclear(given, others, not present.isdisjoint(wall)):
        raise _ask_for_walls(source, repr("".join(sorted(present))[:20]), "CHARACTERS", line)
    cells = text.translate({ord(each): each in wall for each in present}).encode()
    marks = {
        end: [
            divmod(at.start(), cols)
            for at in re.finditer(f"[{letters}]", text)
            if at[0] not in wall
        ]
        for end, letters in LETTERS.items()
    }
    walls = Grid(cells[first : first + cols] for first in range(0, len(cells), cols))
    return MazeLayout(walls, repr(wall), marks, line)


def _is_unclear(given: str | None, others: set[str], has_wall: bool) -> bool:
    """Whether one of the values that are not walls may be meant as one."""
    if given is not None:
        return given != "none" and not has_wall and len(others) > 1
    return len(others) > 1 or not (has_wall or others <= {".", "0"})


def _ask_for_walls(source: Source, values: str, form: str, line: int | None) -> InputError:
    remedy = f"say which are walls with --set wall={form}, or --set wall=none"
    return source.error(f"the maze's cells are {values}; {remedy}", line)
