import io
import re
import subprocess
import sys
from base64 import b64decode
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from render import worlds
from render.worlds import DETOUR, SEALED, Walls, doubling, grid_of, hills, leaping, random_grid
from statesearch import Grid, Limits, OptionError, Source, Space, save_picture, solve, tradeoffs
from statesearch.plugin.discovery import load_plugin
from statesearch.render import colors, notebook, picture
from statesearch.render.figure import figure_of
from statesearch.render.resource_table import budget_table
from statesearch.render.route import route_of
from statesearch.render.shapes import Badge, Raster, Stroke
from statesearch.render.world import world_of

ROOT = Path(__file__).parents[2]
NASTY = '</text></title></script><img src=x onerror="alert(1)">&\x1b[2J\0\udc80 미로'


def svg(result, folder, **options):
    save_picture(result, folder / "x.svg", **options)
    return ElementTree.parse(folder / "x.svg").getroot()


def words(root):
    return [text.text for text in root.findall(".//{*}text")]


def board_of(result):
    figure = figure_of(result, world_of(result.space))
    return figure, next(shape for shape in figure.shapes if isinstance(shape, Raster))


def test_the_picture_in_the_readme_is_what_is_drawn_today(tmp_path):
    (space,) = load_plugin("wall-break-k").spaces(Source((ROOT / "examples/maze.txt").read_text()))
    save_picture(solve(space), tmp_path / "walls.svg")
    redraw = "save_picture(solve(space), 'docs/walls.svg'), with no title"
    assert (tmp_path / "walls.svg").read_text() == (ROOT / "docs/walls.svg").read_text(), redraw


def test_the_legend(tmp_path):
    text = words(svg(solve(Walls(DETOUR, 1)), tmp_path, title="detour.txt"))
    assert text[0] == "detour.txt"
    assert text[1].startswith("Cost 8 in 8 moves, optimal")
    assert {"start", "goal", "path", "wall broken (1)", "wall", "visits to a cell"} <= set(text)


def test_heat_is_where_the_search_went():
    _, board = board_of(solve(Walls(SEALED, 1)))
    lit = "".join("1" if index % 16 else "0" for index in board.indexes)
    assert lit == "11100" + "11100" + "11000"
    assert bytes(index // 16 for index in board.indexes) == b"".join(SEALED)


def test_a_cell_that_is_visited_twice_is_hotter():
    _, board = board_of(solve(Walls(DETOUR, 1)))
    # Cell (2, 3) is reached with the break spent, and later without; cell (0, 0) only once.
    assert (board.indexes[0], board.indexes[13]) == (1, colors.LEVELS)


@pytest.mark.parametrize("unit", [1, 0.1, Fraction(1, 3), Decimal("0.5"), 10**400])
def test_without_revisits_heat_is_the_cost(tmp_path, unit):
    result = solve(hills(grid_of("1111"), lambda value: value * unit))
    assert [index % 16 for index in board_of(result)[1].indexes] == [1, 5, 10, 15]
    save_picture(result, tmp_path / "x.html")


def test_the_line_runs_through_the_corners_of_the_path():
    figure, board = board_of(solve(Walls(DETOUR, 0)))
    line = next(s for s in figure.shapes if isinstance(s, Stroke) and s.color == colors.PATH)
    cells = [((y - board.y) // board.scale, (x - board.x) // board.scale) for x, y in line.points]
    assert cells == [(0, 0), (0, 4), (2, 4), (2, 0), (4, 0), (4, 4)]


def test_a_png_has_a_pixel_for_each_cell_and_the_svg_the_same(tmp_path):
    result = solve(Walls(random_grid(20, 1200, 0.3), 1), limits=Limits(max_states=300))
    figure, board = board_of(result)
    expected = b"".join(bytes(board.colors[index]) for index in board.indexes)
    source = svg(result, tmp_path).find(".//{*}image").get("href").partition(",")[2]
    assert Image.open(io.BytesIO(b64decode(source))).convert("RGB").tobytes() == expected
    save_picture(result, tmp_path / "x.PNG")
    with Image.open(tmp_path / "x.PNG") as image:
        assert image.size == (figure.width, figure.height)
        middle = image.crop((board.x, board.y + 10, board.x + 1200, board.y + 11))
    assert middle.tobytes() == expected[3 * 12000 : 3 * 13200]


def test_the_colours_differ_without_their_hues():
    def light(color):
        return 0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2]

    palette = colors.palette(10)
    ramp = [light(color) for color in palette[1:16]]
    assert all(first > second for first, second in pairwise(ramp))
    assert ramp[0] - ramp[-1] > 80
    assert ramp[-1] - max(map(light, palette[16:32])) > 40


@pytest.mark.parametrize("space", [doubling(names=(NASTY, NASTY)), None])
def test_text_stays_text(tmp_path, space):
    named = {"terrain": {1: NASTY}, "event": NASTY, "letters": {(0, 1): "<"}}
    result = solve(space or Walls(DETOUR, 1, named))
    root = svg(result, tmp_path, title=NASTY)
    assert words(root)[0].endswith('onerror="alert(1)">&\\x1b[2J\\x00\\udc80 미로')
    known = {"svg", "title", "rect", "text", "g", "path", "polyline"}
    assert {element.tag.partition("}")[2] for element in root.iter()} <= known
    assert "<img src=x" not in result._repr_html_()
    save_picture(result, tmp_path / "x.png", title=NASTY)


def test_a_space_that_is_no_grid_gets_its_steps(tmp_path):
    assert {"add one", "double", "3.5"} <= set(words(svg(solve(doubling(5)), tmp_path)))


def test_the_result_of_a_question_gets_its_path(tmp_path):
    text = words(svg(tradeoffs(Walls(DETOUR, 1))[-1], tmp_path))
    assert text[0].startswith("Cost 16 in 16 moves, not proved optimal")
    assert "path" in text
    assert "not explored" not in text


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("x.jpg", "must end in .svg, .png or .html"),
        ("x", "must end in"),
        ("missing/x.svg", "there is no folder"),
        ("folder.svg", "it is a folder"),
        ("x" * 300 + ".svg", "" if sys.platform == "win32" else "too long"),
    ],
)
def test_a_bad_path(tmp_path, name, cause):
    (tmp_path / "folder.svg").mkdir()
    with pytest.raises(OptionError, match=f"cannot write the picture .*{cause}"):
        save_picture(solve(doubling()), tmp_path / name)


def test_only_png_needs_pillow(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)
    with pytest.raises(OptionError, match=re.escape("Pillow: install the extra statesearch[png]")):
        picture.check_picture_path(tmp_path / "x.png")
    picture.check_picture_path(tmp_path / "x.svg")


def test_drawing_loads_nothing_heavy(tmp_path):
    script = f"""
import sys
from statesearch import Drawing, Space, save_picture, solve
from statesearch.render.terminal import draw_text
draw = lambda: Drawing([[0]], lambda state: state)
result = solve(Space([(0, 0)], lambda state: [], bool, draw=draw))
draw_text(result)
for name in ("x.svg", "x.html"):
    save_picture(result, {str(tmp_path)!r} + "/" + name)
print(sys.modules.keys() & {{"PIL", "numpy", "rich", "llvmlite", "networkx"}})
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("set()\n", "")


def notebook_picture(result):
    return b64decode(re.search('base64,([^"]*)', result._repr_html_())[1]).decode()


def test_a_notebook_shows_a_summary_and_the_picture(monkeypatch):
    result = solve(Walls(DETOUR, 1))
    assert "<strong>Cost 8 in 8 moves, optimal</strong>" in result._repr_html_()
    assert "visits to a cell" in notebook_picture(result)
    monkeypatch.setattr(notebook, "QUICK_SECONDS", -1)
    assert "visits to a cell" not in notebook_picture(result)
    assert "wall broken" in notebook_picture(result)


def test_a_notebook_stays_short_for_a_long_path():
    result = solve(Space([0], lambda n: [(n + 1, 1)], lambda n: n == 3000), engine="interpreted")
    assert "2,988 steps left out" in result._repr_html_()
    assert len(result._repr_html_()) < 4000
    assert len(repr(result)) < 100


def test_a_notebook_shows_the_answer_when_the_drawing_is_broken():
    html = solve(Walls(DETOUR, 1, {"goal": (9, 9)}))._repr_html_()
    assert "Cost 8" in html
    assert "No picture: SpaceError" in html


@pytest.mark.parametrize("middle", ["00100", "00000"])
def test_a_jump_is_an_arc_even_over_open_cells(middle):
    result = solve(leaping(middle))
    world = world_of(result.space)
    first, second, *arc, third, last = route_of(result, world).outline(world)
    assert [first, second, third, last] == result.path
    assert arc
    assert all(1 < row < 2 and 0 < col < 4 for row, col in arc)


def test_what_was_used_is_told_only_of_a_resource_that_is_not_refilled():
    def heading(start, changes):
        def successors(state):
            return [((state[0] + 1, state[1] + each), 1) for each in changes[state[0] :][:1]]

        space = Space([(0, start)], successors, lambda s: s[0] == 2, dominance=lambda s: s)
        return budget_table(solve(space), None).heading

    assert heading(5, [-1, -2]) == ("cost", "used", "resources left")
    assert heading(5, [-3, 2]) == ("cost", "resources left")
    assert heading(0, [-1, -2]) == ("cost", "used")


def test_an_event_beside_an_end_is_drawn_over_it_and_listed(tmp_path):
    result = solve(Walls(Grid([[0, 1] + [0] * 600]), 1))
    figure, _ = board_of(result)
    fills = [shape.fill for shape in figure.shapes if isinstance(shape, Badge)]
    assert fills[:3] == [colors.PAPER, colors.PAPER, colors.EVENT]
    assert "wall broken, as (row, col) from 0: (0, 1)" in words(svg(result, tmp_path))


def test_damage_on_the_start_cell_is_shown(tmp_path):
    result, caption = worlds.health_walk(), "damage taken (4, counting the start and the goal)"
    assert result.cost == 3
    assert caption in words(svg(result, tmp_path))
    assert caption in notebook_picture(result)


def test_characters_with_no_name_are_written_on_their_cells(tmp_path):
    drawn = {"grid": ["S....", "####.", "k....", ".####", "7...E"]}
    text = words(svg(solve(Walls(DETOUR, 1, drawn)), tmp_path))
    assert text[1:5] == ["k", "7", "G", "S"]


def test_pieces_get_a_frame_for_each_move(tmp_path):
    result = solve(worlds.tiles())
    text = words(svg(result, tmp_path))
    assert text[1:] == [
        *("start", "1", "12"),
        *("move 1 (12)", "1", "12"),
        *("move 2 (1)", "1", "12"),
        *("piece", "just moved"),
    ]
    figure, board = board_of(result)
    lit = [s for s in figure.shapes if isinstance(s, Badge) and s.fill == colors.EVENT]
    trails = [s.points for s in figure.shapes if isinstance(s, Stroke)]
    assert trails == [[(s.x - board.scale, s.y), (s.x, s.y)] for s in lit[:2]]
    assert "move 2 (1)" in notebook_picture(result)
    save_picture(result, tmp_path / "x.png")
    with Image.open(tmp_path / "x.png") as image:
        assert image.getpixel((lit[0].x, lit[0].y - 8)) == (255, 214, 10)


def test_a_walker_with_pieces_gets_both_its_path_and_frames(tmp_path):
    assert {"path", "move 3", "o", "@"} <= set(words(svg(solve(worlds.Sokoban()), tmp_path)))


def bundled(name, text):
    (space,) = load_plugin(name).spaces(Source(text))
    return solve(space, engine="interpreted"), world_of(space)


@pytest.mark.parametrize(
    ("name", "text", "shown", "cause"),
    [
        ("health-walk", "[[1,0]]\n1", "S", "the start cell takes the last health"),
        ("sliding-puzzle", "[[1,2,3],[5,4,0]]", "5", "cannot be solved"),
    ],
)
def test_a_start_that_is_refused_is_shown_with_the_cause(name, text, shown, cause):
    figure = figure_of(*bundled(name, text))
    assert shown in [getattr(shape, "text", None) for shape in figure.shapes]
    assert cause in figure.summary


def test_the_budget_table_agrees_with_the_path_that_is_shown():
    table = budget_table(*bundled("health-walk", "[[1,1,1],[1,0,1],[1,1,1]]\n5"))
    assert (table.heading, table.rows) == (("cost", "used", "health"), [("3", "4", "1")])
    moves = {(0, 3): [((1, 0), 1), ((1, 2), 1)]}
    space = Space([(0, 3)], lambda s: moves.get(s, []), lambda s: s[0], dominance=lambda s: s)
    rows = budget_table(solve(space, ignore=["dominance"]), None).rows
    assert rows == [("the one shown", "1", "3", "0"), ("another", "1", "1", "2")]
    assert budget_table(*bundled("maze", "S.\n.G")) is None
