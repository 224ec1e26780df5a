"""Data that changes between two slices gives the interpreter's answer or a SpaceError."""

from array import array
from collections import defaultdict

import numpy as np
import pytest

from compiling import define
from statesearch import Grid, Search, Space, SpaceError
from statesearch.search.auto import changes

# How the space tests for a wall on cell n, what it starts with, and how a wall goes up on cell 7.
WALLS = {
    "list": ("W[n]", "[0] * 10", "W[7] = 1"),
    "nested list": ("W[n][0]", "[[0] for _ in range(10)]", "W[7][0] = 1"),
    "list in a tuple": ("W[n][0]", "tuple([0] for _ in range(10))", "W[7][0] = 1"),
    "global": ("n == W", "-1", "W = 7"),
    "attribute": ("n == W.at", "Cell(-1)", "W.at = 7"),
    "slot in a list": ("W[n].at", "[Cell(0) for _ in range(10)]", "W[7].at = 1"),
    "dict": ("W.get(n, 0)", "{1: 0}", "W[7] = 1"),
    "defaultdict": ("W[n]", "defaultdict(int, {1: 0})", "W[7] = 1"),
    "set": ("n in W", "{-1}", "W.add(7)"),
    "array": ("W[n]", "array('i', [0] * 10)", "W[7] = 1"),
    "strided NumPy": ("W[n]", "np.zeros(20, int)[::2]", "W[7] = 1"),
    "another Grid": ("W[0, n]", "Grid([[0] * 10])", "W = Grid([[0] * 7 + [1] * 3])"),
    "function": ("W(n)", "lambda n: False", "W = seventh"),
}
CORRIDOR = """
class Cell:
    __slots__ = ("at",)
    def __init__(self, at): self.at = at
W = {}
def seventh(n): return n == 7
def wall(n): return {}
def moves(n):
    if n < 9 and not wall(n + 1): yield n + 1, 1
"""


def corridor(kind):
    test, data, change = WALLS[kind]
    names = define(
        CORRIDOR.format(data, test), array=array, defaultdict=defaultdict, np=np, Grid=Grid
    )
    return Space([0], names["moves"], lambda n: n == 9), names, change


@pytest.mark.parametrize("kind", WALLS)
def test_compiled_code_never_walks_through_a_new_wall(kind):
    space, names, change = corridor(kind)
    untouched, search = Search(space, engine="compiled"), Search(space, engine="compiled")
    assert [untouched.advance(4) is None for _ in range(3)] == [True, True, False]
    assert search.advance(2) is None
    exec(change, names)
    with pytest.raises(SpaceError, match="data changed between two calls"):
        search.advance(100)
    assert search.advance(100).status == "unsolvable"  # it has begun again


@pytest.mark.parametrize(
    ("kind", "harmless"),
    [("list", "W = [0] * 10"), ("defaultdict", "W[99]"), ("another Grid", "W = Grid([[0] * 10])")],
)
def test_equal_data_is_no_change(kind, harmless):
    space, names, _ = corridor(kind)
    search = Search(space, engine="compiled")
    search.advance(2)
    exec(harmless, names)
    assert search.advance(100).cost == 9


def test_large_data_is_not_read_at_each_slice_but_always_before_an_answer(monkeypatch):
    wall, digests, digest = [0] * 300_000, [], changes._digest
    monkeypatch.setattr(changes, "_digest", lambda data: digests.append(1) or digest(data))
    space = Space([0], lambda n: [(n + 1, 1)] if not wall[n + 1] else [], lambda n: n == 100)
    search = Search(space, engine="compiled")
    for _ in range(50):
        search.advance(1)
    assert len(digests) < 10
    wall[70] = 1
    with pytest.raises(SpaceError, match="data changed"):
        search.advance(100)


@pytest.mark.parametrize(("cell", "engine"), [(2, "interpreted"), (7, "compiled")])
def test_auto_does_not_start_again_on_other_data(cell, engine, eager_auto, monkeypatch):
    eager_auto.moves = 5
    outcomes = []
    for wanted in ("interpreted", "auto"):
        space, names, _ = corridor("list")
        search = Search(space, engine=wanted)
        search.advance(4)
        names["W"][cell] = 1  # behind the search, or ahead of it
        while (result := search.advance(1)) is None:
            pass
        outcomes.append((result.status, result.cost))
    assert outcomes[0] == outcomes[1]
    assert result.stats.engine == engine
