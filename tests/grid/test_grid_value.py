"""`Grid` as a value."""

import pickle

import numpy as np
import pytest

from statesearch import Grid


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
        ([[0.5]], TypeError, "ints, not 0.5"),
        (["01"], TypeError, "ints, not '0'"),
    ],
)
def test_what_is_no_grid_is_refused(rows, error, message):
    with pytest.raises(error, match=message):
        Grid(rows)


def test_a_grid_pickles_and_prints_briefly():
    large = Grid([bytes(1000)] * 1000)
    assert pickle.loads(pickle.dumps(large)) == large
    assert (repr(large), repr(Grid([[1, 2]]))) == ("<Grid 1000 x 1000>", "Grid([[1, 2]])")
