import io
import re
from dataclasses import replace

import pytest

from render import worlds
from render.worlds import DETOUR, SEALED, Walls, doubling, grid_of, hills, leaping, random_grid
from statesearch import Grid, Limits, Space, shortest_paths, solve
from statesearch.render.phrases import number
from statesearch.render.terminal import color_wanted, draw_text
from statesearch.support.text import plain


def drawn(space, width=80, **options):
    return draw_text(solve(space, **options), width=width)


def test_a_path_with_its_break():
    assert drawn(Walls(grid_of("010", "110", "110"), 1)).splitlines() == [
        "+-------+",
        "| S X * |",
        "| # # * |",
        "| # # G |",
        "+-------+",
        "S start   G goal   * path   X wall broken (1)   # wall",
    ]


def test_a_wall_at_the_start_is_no_break_and_one_at_the_goal_is():
    assert "X wall broken (2, counting the goal)" in drawn(Walls(grid_of("1101"), 2))


def test_no_way_through_shows_what_was_reached(engine):
    assert drawn(Walls(SEALED, 1), engine=engine).splitlines() == [
        "+-----------+",
        "| S . x #   |",
        "| . . x #   |",
        "| x x # # G |",
        "+-----------+",
        "S start   G goal   . reached   x wall reached   # wall",
        "No way through",
    ]


def test_a_limit_is_not_passed_off_as_no_way_through():
    text = drawn(Walls(grid_of("000000"), 0), limits=Limits(max_cost=2))
    assert "| S . .     G |" in text
    assert text.endswith("Stopped by max_cost; no path costs less than 3")


def test_a_space_with_no_starts():
    space = hills(grid_of("12"))
    space.starts = tuple
    assert "| 1 2 |" in drawn(space)


@pytest.mark.parametrize("width", [10, 31, 32, 62, 63, 80])
@pytest.mark.parametrize("shape", [(1, 300), (300, 1), (30, 30), (41, 173)])
def test_the_grid_fits_the_window(shape, width):
    lines = drawn(Walls(random_grid(*shape, 0.1), 1000), width, algorithm="dijkstra").splitlines()
    board = [line for line in lines if line[0] in "+|"]
    assert len({len(line) for line in board}) == 1
    assert len(board[0]) <= width
    assert board[1].strip("| ").startswith("S")
    assert board[-2].strip("| ").endswith("G")
    assert lines[-1].startswith("each character is") == (shape[1] > width - 2)


def test_colour_changes_nothing_but_colour():
    result = solve(Walls(DETOUR, 1))
    colored = draw_text(result, width=80, color=True)
    assert "\x1b[" in colored
    assert re.sub("\x1b\\[[0-9;]*m", "", colored) == draw_text(result, width=80)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "variables", "wanted"),
    [
        (Terminal, {}, True),
        (io.StringIO, {}, False),
        (Terminal, {"NO_COLOR": "1"}, False),
        (Terminal, {"NO_COLOR": ""}, True),
        (Terminal, {"TERM": "dumb"}, False),
        (io.StringIO, {"FORCE_COLOR": "1"}, True),
        (Terminal, {"FORCE_COLOR": "1", "NO_COLOR": "1"}, False),
    ],
)
def test_when_colour_is_wanted(monkeypatch, stream, variables, wanted):
    for name in ("NO_COLOR", "FORCE_COLOR", "TERM"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert color_wanted(stream()) is wanted


def test_letters_and_events_of_their_own():
    details = {
        "terrain": {2: "hedge", 1: "gate"},
        "event": {1: "gate opened"},
        "letters": {(0, 1): "a"},
    }
    assert drawn(Walls(grid_of("01010", "22222"), 4, details)).splitlines()[1:] == [
        "| S a * X * |",
        "| # # # # G |",
        "+-----------+",
        "S start   G goal   * path   X gate opened (2)   # hedge",
    ]


def test_unnamed_values_are_no_events():
    assert "| S 9 |\n| * G |" in drawn(hills(grid_of("19", "21")))
    many = drawn(hills(Grid([range(0, 900, 50), range(1000, 1900, 50)])))
    assert "9 1700 to 1850" in many


def test_a_table_of_steps():
    assert drawn(doubling(5)).splitlines() == [
        "step  move     cost  total  state",
        "   0                     0  1",
        "   1  add one     1      1  2",
        "   2  double    1.5    2.5  4",
        "   3  add one     1    3.5  5",
    ]


def test_a_long_table_keeps_both_ends_and_the_running_cost():
    lines = drawn(Space([0], lambda n: [(n + 1, 2)], lambda n: n == 1000)).splitlines()
    assert lines[0].split() == ["step", "cost", "total", "state"]
    assert lines[-2].split() == ["1000", "2", "2000", "1000"]
    assert lines[-1] == "800 steps left out"


def test_a_table_of_what_was_reached():
    lines = drawn(Space(["a"], lambda s: [("b", 3)], lambda s: False)).splitlines()
    assert lines[0].startswith("No way through")
    assert [line.split() for line in lines[2:]] == [["0", "'a'"], ["3", "'b'"]]
    assert drawn(doubling(0)).endswith("only the first 20 states are shown")


def test_a_space_may_describe_its_states():
    space = doubling(2)
    space.describe = lambda n: f"town {n}"
    assert drawn(space).endswith("town 2")


def test_the_result_of_a_question_is_drawn_too():
    ways = shortest_paths(Walls(grid_of("00", "00"), 0))
    assert len({draw_text(way, width=80) for way in ways}) == 2


def test_no_escape_sequence_gets_through():
    nasty = "\x1b[2J\x9b\u202e\r\n"
    grid = replace(Walls(DETOUR, 1), drawn={"terrain": {1: nasty}, "event": nasty})
    for text in (drawn(grid, 200), drawn(doubling(names=(nasty, nasty)))):
        assert r"\x1b[2J\x9b\u202e\r\n" in text
        assert text.replace("\n", "").isprintable()


def test_plain_keeps_every_language():
    assert plain("미로 café\t\udc80") == "미로 café\\t\\udc80"


def test_numbers():
    assert [number(each) for each in (0.1 + 0.2, 7, 10**5000)] == ["0.3", "7", "1.000000000e+5000"]


def test_a_leap_is_listed():
    assert drawn(leaping()).endswith("from 0: (1, 0) to (1, 4)")


def test_a_grid_of_characters_keeps_its_characters():
    details = {"grid": ["S~#7", "~..E"], "terrain": {"#": "wall", "~": "water"}}
    assert drawn(Walls(grid_of("0110", "0000"), 0, details)).splitlines()[1:] == [
        "| S ~ # 7 |",
        "| * * * G |",
        "+---------+",
        "S start   G goal   * path   # wall   ~ water",
    ]


def test_damage_on_the_start_cell_is_counted():
    assert "X damage taken (4, counting the start and the goal)" in draw_text(worlds.health_walk())


def test_an_event_under_the_start_of_a_scaled_grid_is_listed():
    text = drawn(Walls(grid_of("01" + "0" * 300), 1))
    assert "X wall broken (1)" in text
    assert "wall broken, as (row, col) from 0: (0, 1)" in text


def test_pieces_move_from_frame_to_frame():
    assert drawn(worlds.tiles(), width=30).splitlines() == [
        "start         move 1 (12)",
        "+----------+  +----------+",
        "|  1 12    |  |  1    12 |",
        "+----------+  +----------+",
        "move 2 (1)",
        "+----------+",
        "|     1 12 |",
        "+----------+",
    ]
    colored = draw_text(solve(worlds.tiles()), width=30, color=True)
    assert re.sub("\x1b.*?m", "", colored) == drawn(worlds.tiles(), width=30)


def test_pieces_do_not_stay_where_the_level_shows_them():
    lines = drawn(worlds.Sokoban()).splitlines()
    assert lines[9] == "| # @   o   x # |  | #   @ o   x # |  | #     @ o x # |  | #       @ o # |"
    assert lines[-1] == "# wall   x target"


def test_a_long_path_of_pieces_keeps_both_ends_and_fits_the_window():
    text = drawn(worlds.tiles(200), width=60)
    assert max(map(len, text.splitlines())) <= 60
    assert text.startswith("start") and "move 396 (1)" in text
    assert text.endswith("297 moves left out of the middle")


def test_pieces_with_no_way_through_show_the_start():
    lines = drawn(worlds.tiles(), limits=Limits(max_cost=1)).splitlines()
    assert lines[0].startswith("Stopped by max_cost")
    assert lines[1:4] == ["start", "+----------+", "|  1 12    |"]
