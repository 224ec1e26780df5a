"""`Grid` as a value."""

import math
import pickle

import numpy as np
import pytest

from statesearch import Grid, OptionError, Source, Space, read_grids, solve


@pytest.mark.parametrize("low", [0, -7, 256, 2**70])
def test_cells_read_back_as_python_ints(low):
    rows = [[low, 1, 2], [3, 4, 255]]
    grid = Grid(rows)
    assert (grid.rows, grid.cols, grid.last) == (2, 3, (1, 2))
    assert [[grid[row, col] for col in range(3)] for row in range(2)] == rows
    assert [list(row) for row in grid] == rows


@pytest.mark.parametrize(
    "rows",
    [
        [b"\0\1", b"\1\0"],
        [[False, True], [True, False]],
        (iter(row) for row in ([0, 1], [1, 0])),
        np.array([[0, 1], [1, 0]], dtype=np.int8),
        np.array([[0, 1], [1, 0]], dtype=bool),
    ],
)
def test_equal_cells_make_equal_grids(rows):
    grid, plain = Grid(rows), Grid([[0, 1], [1, 0]])
    assert (grid, hash(grid), type(grid[0, 1])) == (plain, hash(plain), int)
    assert grid != Grid([[0, 1, 1, 0]])


def test_a_grid_never_changes():
    rows = [[0]]
    grid = Grid(rows)
    rows[0][0] = 1
    assert grid[0, 0] == 0
    with pytest.raises(AttributeError):
        grid.rows = 2


@pytest.mark.parametrize("cell", [(-1, 0), (0, -1), (2, 0), (0, 3)])
def test_outside_does_not_wrap_around(cell):
    grid = Grid([[0] * 3] * 2)
    assert cell not in grid
    with pytest.raises(IndexError, match="outside the 2 x 3 grid"):
        grid[cell]


def test_neighbors_go_up_down_left_right():
    assert list(Grid([[0] * 3] * 3).neighbors(1, 1)) == [(0, 1), (2, 1), (1, 0), (1, 2)]
    assert list(Grid([[0]]).neighbors(0, 0)) == []


@pytest.mark.parametrize(
    ("rows", "error", "message"),
    [
        ([], ValueError, "at least one cell"),
        ([[]], ValueError, "at least one cell"),
        ([[0, 0], [0]], ValueError, "row 1 has 1 cells, not 2"),
        ([[1j]], TypeError, "single characters, not 1j"),
        ([["ab", "c"]], TypeError, "single characters, not 'ab'"),
        ([[1, "a"]], TypeError, "all numbers or all single characters"),
        (["ab", [0, 1]], TypeError, "not some of each"),
        (["ab", "c"], ValueError, "row 1 has 1 cells, not 2"),
        ([""], ValueError, "at least one cell"),
        ("S.\n.E", TypeError, "not one string"),
    ],
)
def test_what_is_no_grid_is_refused(rows, error, message):
    with pytest.raises(error, match=message):
        Grid(rows)


def test_a_grid_pickles_and_prints_briefly():
    large = Grid([bytes(1000)] * 1000)
    assert pickle.loads(pickle.dumps(large)) == large
    assert (repr(large), repr(Grid([[1, 2]]))) == ("<Grid 1000 x 1000>", "Grid([[1, 2]])")


@pytest.mark.parametrize(
    "rows", [["S█#", "..E"], [list("S█#"), list("..E")], np.array([list("S█#"), list("..E")])]
)
def test_a_grid_of_characters(rows):
    grid = Grid(rows)
    assert (grid[0, 1], type(grid[0, 1]), list(grid)) == ("█", str, ["S█#", "..E"])
    assert repr(grid) == "Grid(['S█#', '..E'])"
    assert pickle.loads(pickle.dumps(grid)) == grid
    assert Grid(["01"]) != Grid([b"01"])


def test_find():
    maze, numbers = Grid(["S.#", "#.E"]), Grid([[0, 7], [7, 300]])
    assert (maze.find("#"), maze.find_all("#")) == ((0, 2), [(0, 2), (1, 0)])
    assert (numbers.find(300), numbers.find_all(7)) == ((1, 1), [(0, 1), (1, 0)])
    for grid, value in [(maze, "S."), (maze, ""), (maze, 35), (numbers, "7"), (Grid([[1]]), -1)]:
        assert grid.find_all(value) == []
        with pytest.raises(ValueError, match="the grid has no cell that is"):
            grid.find(value)


def test_diagonal_neighbors():
    grid = Grid(["...."] * 3)
    cells = grid.find_all(".")
    for row, col in cells:
        around = [(r, c) for r, c in cells if max(abs(r - row), abs(c - col)) == 1]
        assert sorted(grid.neighbors(row, col, diagonal=True)) == around


@pytest.mark.parametrize(("diagonal", "cost"), [(False, 6), (True, 4)])
def test_a_grid_of_characters_is_searched_by_both_engines(engine, diagonal, cost):
    grid = Grid(["S#E", ".#.", "..."])

    def successors(cell):
        for near in grid.neighbors(cell[0], cell[1], diagonal=diagonal):
            if grid[near] != "#":
                yield near, 1

    space = Space([grid.find("S")], successors, lambda cell: cell == grid.find("E"))
    assert solve(space, engine=engine).cost == cost


@pytest.mark.parametrize("text", ["2 3 5\n#S.\n..E", 'grid = ["#S.", "..E"], k = 5'])
def test_characters_are_read_as_text(text):
    cases = read_grids(Source(text), "k", cells="SE.#", text=True)
    assert list(cases) == [(Grid(["#S.", "..E"]), 5)]
    with pytest.raises(OptionError, match="needs the characters"):
        read_grids(Source(text), text=True)


@pytest.mark.parametrize(
    "rows",
    [
        ["S.\n", ".E\n"],
        ["S.\r\n", ".E"],
        ["S.\r", ".E\r", ""],
        ["S.\n", ".E\n", "\n"],
        [list("S.\n"), list(".E\n")],
    ],
)
def test_a_line_end_is_no_cell(rows):
    assert Grid(rows) == Grid(["S.", ".E"])


@pytest.mark.parametrize("rows", [["S.\n.E"], [b"S.\n", b".E\n"], [b"01\r\n"]])
def test_a_line_end_that_cannot_be_dropped_is_named(rows):
    with pytest.raises(ValueError, match="line break"):
        Grid(rows)


def test_ten_is_a_number_among_bytes():
    assert Grid([bytes([1, 10]), bytes([2, 10])])[1, 1] == 10


def test_a_grid_of_floats(engine):
    rows = [[1, 2], [0.5, math.inf]]
    grid = Grid(rows)
    for same in (
        Grid(np.array(rows)),
        Grid(np.array(rows, "f4")),
        pickle.loads(pickle.dumps(grid)),
    ):
        assert same == grid and hash(same) == hash(grid)
    assert repr(grid) == "Grid([[1.0, 2.0], [0.5, inf]])" and grid.find(math.inf) == (1, 1)
    assert Grid(np.array(rows).T)[0, 1] == 0.5
    space = Space([0], lambda n: [(n + 1, grid[n, 0])], lambda n: n == 2)
    assert solve(space, engine=engine).cost == 1.5
