"""Copies and hashes of objects that hold lists, and NumPy's functions of single numbers."""

import copy
from dataclasses import dataclass

import numpy as np
import pytest

from compiling import Compiled, define, interpreted
from statesearch import Space, solve
from statesearch.errors import CompileRefused
from statesearch.jit.errors import Fault, Unsupported

PRELUDE = """
import copy
import numpy as np
class Spot:
    def __init__(self, x, y): self.x, self.y = x, y
    def __eq__(self, other): return self.x == other.x and self.y == other.y
class Visit:
    def __init__(self, time, spot): self.time, self.spot = time, spot
    def __eq__(self, other): return self.time == other.time and self.spot == other.spot
    def __hash__(self): return hash((self.time, self.spot.x))
class Pile:
    def __init__(self, cards): self.cards = cards
    def __eq__(self, other): return self.cards == other.cards
    def __hash__(self): return hash(tuple(self.cards))
PILES = {Pile([k, k % 2]) for k in range(40)}
TAKEN = {Visit(k, Spot(k % 3, 1)) for k in range(40)}
HELD, NARROW = Spot([1, 2, 3], "name"), np.array([1, 2, 3, 4], np.int8)
"""
SAME = {
    "a part with no hash": "return Visit(n, Spot(n, 1)) in TAKEN, Visit(n, Spot(n, n)) in TAKEN",
    "a list within a key": "return Pile([n, 1]) in PILES, len({Pile([n]), Pile([2])})",
    "a deep copy": "new = copy.deepcopy(HELD); new.x[0] = n; new.y += 's'; "
    "return tuple(new.x), new.y, tuple(HELD.x)",
    "roots": "return float(np.sqrt(n)), float(np.sqrt(n / 7)), float(np.hypot(n - 2, 0.3))",
    "sizes": "return int(np.abs(1 - n)), float(np.abs(0.5 - n)), int(np.hypot(n, 4) // 2)",
}
REFUSED = {
    "two lists": "row = [n]; new = copy.deepcopy(Spot(row, row)); new.x[0] = 9; return new.y[0]",
    "a narrow int": "return float(np.sqrt(NARROW[n]))",
    "a bool": "return float(np.sqrt(n > 0))",
    "other rounding": "return float(np.sin(n))",
}


def function_of(body):
    return define(f"{PRELUDE}\ndef f(n): {body}")["f"]


@pytest.mark.parametrize("name", SAME)
def test_it_is_pythons_value(name):
    compiled = Compiled(function := function_of(SAME[name]))
    ours = [compiled(n) for n in range(4)]
    assert ours == [interpreted(function, [n]) for n in range(4)] and Fault not in ours


@pytest.mark.parametrize("name", REFUSED)
def test_what_could_differ_is_refused(name):
    with pytest.raises(Unsupported, match=r"deepcopy|NumPy's"):
        Compiled(function_of(REFUSED[name]))(1)


def test_a_root_that_is_no_number_is_left_to_numpy():
    assert Compiled(define("def f(n): return float(np.sqrt(n))", np=np)["f"])(-1) is Fault


@dataclass
class Row:
    tiles: list
    trail: tuple = ()


def test_a_dataclass_under_a_key_is_copied_and_compared():
    def neighbors(row):
        for at in range(3):
            new = copy.deepcopy(row)
            new.tiles[at], new.tiles[at + 1] = row.tiles[at + 1], row.tiles[at]
            new.trail += (at,)
            yield new

    start, key = Row([3, 2, 1, 0]), lambda row: tuple(row.tiles)
    for is_goal in (
        lambda row: key(row) == (0, 1, 2, 3),
        lambda row: row == Row([2, 1, 3, 0], (0, 1)),
    ):
        space = Space([start], neighbors=neighbors, is_goal=is_goal, state_key=key)
        result = solve(space, engine="compiled")
        assert (result.stats.engine, result.stats.engine_reason) == ("compiled", "it was asked for")
        assert result.path == solve(space, engine="interpreted").path


def test_python_is_not_given_separate_rows_for_one_that_is_held_twice():
    def neighbors(rows):
        for at in range(3):
            new = copy.deepcopy(rows)
            new[0][at] = 1
            yield new

    space = Space([[[0] * 3] * 2], neighbors=neighbors, is_goal=lambda s: all(s[1]), state_key=str)
    assert solve(space).cost == 3
    with pytest.raises(CompileRefused, match="holds one list twice"):
        solve(space, engine="compiled")
