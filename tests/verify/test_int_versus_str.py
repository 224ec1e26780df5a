"""`check` warns of an int that is compared with a str, and of nothing else."""

from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("uncompiled")

PLUGIN = """\
from statesearch import Example, Problem, Space, hookimpl, read_grids
{helpers}

def parse(source):
    [(grid,)] = read_grids(source, cells="SE.#")
    {before}
    def moves(s):
        return [(p, 1) for p in grid.neighbors(*s) if {test}]
    return Space([(0, 0)], moves, lambda s: s == grid.last)

@hookimpl
def statesearch_problem():
    return Problem("Cross a maze", parse, examples=[Example("S.\\n.E\\n", "2")])
"""
MATCH = "def is_open(cell):\n match cell:\n  case '#' | 'X': return False\n return True"


def check(cli, test, helpers="", before=""):
    Path("cells.py").write_text(PLUGIN.format(test=test, helpers=helpers, before=before))
    done = cli("check", "cells.py")
    assert done.exit_code == 0, done.stdout
    return [line for line in done.stdout.splitlines() if line.startswith("warning")]


@pytest.mark.parametrize(
    ("place", "test", "helpers", "before"),
    [
        ("cells.py:8: `grid[p] != '#'`", 'grid[p] != "#"', "", ""),
        ("cells.py:8", "not WALL == grid[p]", 'WALL = "#"', ""),
        ("cells.py:8", 'grid[p] not in {"#", "X"}', "", ""),
        ("cells.py:8", "source.text[p[1]] != 1", "", ""),
        ("cells.py:8", 'p != ("1", "1")', "", ""),
        ("cells.py:2", "is_open(grid[p])", 'is_open = lambda cell: cell != "#"', ""),
        ("cells.py:3: `match cell:`", "is_open(grid[p])", MATCH, ""),
        ("cells.py:6", "p not in walls", "", 'walls = {(0, 1)} if grid[0, 1] == "#" else set()'),
        ("beside.py:1", "is_open(grid[p])", "from beside import is_open", ""),
    ],
)
def test_the_line_is_named(cli, edited, place, test, helpers, before):
    Path("beside.py").write_text('def is_open(cell): return cell != "#"')
    [warning] = check(cli, test, helpers, before)
    assert place in warning and "compares an int with a str" in warning


@pytest.mark.parametrize(
    ("test", "helpers"),
    [
        ("grid[p] != 3", ""),
        ('ROWS[p[0]][p[1]] != "#"', 'ROWS = [[1, 2], [".", 4]]'),
        ('grid[p] not in ("#", 9)', ""),
        ("grid[p] not in ()", ""),
        ('at(grid, p) != "out"', 'def at(grid, p): return grid[p] if p in grid else "out"'),
        ('Code(1) == "1"', "class Code(int):\n def __eq__(self, other): return str(self) == other"),
    ],
)
def test_code_that_rightly_mixes_them_gets_no_warning(cli, edited, test, helpers):
    assert check(cli, test, helpers) == []
