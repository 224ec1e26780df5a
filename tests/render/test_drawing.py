"""What a stranger's draw() may get wrong, and what it may do differently."""

import re

import numpy
import pytest

from render.worlds import DETOUR, Walls, doubling
from statesearch import Grid, SpaceError, save_picture, solve
from statesearch.render.terminal import draw_text

PLAIN = draw_text(solve(Walls(DETOUR, 1)), width=80)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"grid": [[None]]}, "Walls.draw(): Drawing.grid must be a Grid or rows of numbers"),
        ({"grid": ["....."] * 5, "terrain": {2: "wall"}}, "their names, as {'#': 'wall'}"),
        ({"locate": None}, "Drawing.locate must be a function, unless there are pieces"),
        ({"pieces": {}}, "Drawing.pieces must be a function"),
        ({"pieces": lambda s: [(0, 0)]}, "pieces((0, 0, 1)) returned [(0, 0)]; it must return a"),
        ({"pieces": lambda s: {(5, 0): "o"}}, "has a piece at (5, 0); each key must be a (row"),
        ({"pieces": lambda s: {(0, 0): 7}}, "has the piece 7; each must be a str of 1 to 3"),
        ({"pieces": lambda s: {(0, 0): "\x1b"}}, "printable characters"),
        ({"grid": [[0, 1], [0]]}, "row 1 has 1 cells, not 2"),
        ({"grid": None}, "Drawing.grid must be"),
        ({"locate": (0, 0)}, "Drawing.locate must be a function, not (0, 0)"),
        ({"layer": 3}, "Drawing.layer must be a function"),
        ({"layer_label": None}, "Drawing.layer_label must be a function"),
        ({"locate": lambda s: s}, "locate((0, 0, 1)) returned (0, 0, 1); it must return a (row"),
        ({"locate": lambda s: None}, "returned None"),
        ({"locate": lambda s: (s[0] / 1, s[1])}, "returned (0.0, 0)"),
        ({"locate": lambda s: (s[0] - 1, s[1])}, "inside the 5 x 5 grid"),
        ({"layer": lambda s: "a"}, "layer((0, 0, 1)) returned 'a'; it must return an int"),
        ({"goal": (5, 0)}, "Drawing.goal must be a (row, col)"),
        ({"terrain": ["wall"]}, "Drawing.terrain must be a dict"),
        ({"terrain": {"#": "wall"}}, "Drawing.terrain must be a dict"),
        ({"event": {2: "swum"}}, "values other than 0 that terrain names, not 2"),
        ({"letters": {(0, 1): "ab"}}, "one printable character"),
        ({"letters": {(0, 1): "\x1b"}}, "one printable character"),
        ({"letters": {(9, 9): "a"}}, "Drawing.letters must be a (row, col)"),
    ],
)
def test_a_faulty_drawing_is_named(tmp_path, fields, message):
    with pytest.raises(SpaceError, match=re.escape(message)):
        save_picture(solve(Walls(DETOUR, 1, fields)), tmp_path / "x.html")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("place", [(0, 5), (-1, 0), None])
def test_a_state_off_the_path_is_checked_too(tmp_path, engine, place):
    def locate(state):
        return place if state == (0, 4, 1) else (state[0], state[1])

    result = solve(Walls(DETOUR, 1, {"locate": locate}), engine=engine)
    assert (0, 4, 1) not in result.path
    with pytest.raises(SpaceError, match=re.escape(f"locate((0, 4, 1)) returned {place}")):
        save_picture(result, tmp_path / "x.svg")


def test_draw_must_return_a_drawing_or_none():
    space = doubling()
    space.draw = lambda: "#.#"
    with pytest.raises(SpaceError, match=r"draw\(\) returned '#.#'; it must return a Drawing"):
        draw_text(solve(space))
    space.draw = lambda: None
    assert draw_text(solve(space)).startswith("step")


@pytest.mark.parametrize(
    "fields",
    [
        {"grid": [list(row) for row in DETOUR]},
        {"grid": numpy.array([list(row) for row in DETOUR], dtype=bool)},
        {"locate": lambda s: numpy.array(s[:2], dtype="int8")},
        {"layer": lambda s: s[2] << 70},
        {"layer": lambda s: -s[2]},
        {"layer": None},
        {"grid": ["S....", "####.", ".....", ".####", "....E"]},
        {"grid": Grid(["     ", "#### ", "     ", " ####", "     "]), "terrain": {"#": "wall"}},
        {"terrain": {0: "floor", 1: "wall", 7: "lava"}},
    ],
)
def test_other_ways_to_say_the_same(tmp_path, fields):
    result = solve(Walls(DETOUR, 1, fields))
    assert draw_text(result, width=80) == PLAIN
    save_picture(result, tmp_path / "x.html")
    total = result.stats.expanded + 1
    assert f'"total":{total},' in (tmp_path / "x.html").read_text()
