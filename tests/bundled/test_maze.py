import io
import random
import sys

import networkx as nx
import pytest
from PIL import Image

from bundled.running import answers, refusal, results
from statesearch import OptionError, Source
from statesearch.render.terminal import draw_text

NAME = "maze"
ENDS = {"start": "0,0", "goal": "0,2"}


def fewest_moves(rows, start, goal, breaks, diagonal):
    cells = [(r, c) for r, row in enumerate(rows) for c in range(len(row))]
    graph = nx.DiGraph([((*goal, used), "goal") for used in range(breaks + 1)])
    graph.add_node((*start, 0))
    for a, b in ((a, b) for a in cells for b in cells):
        apart = abs(a[0] - b[0]), abs(a[1] - b[1])
        if (max(apart) if diagonal else sum(apart)) == 1:
            broken = rows[b[0]][b[1]] == "#"
            graph.add_edges_from(((*a, n), (*b, n + broken)) for n in range(breaks + 1 - broken))
    return nx.shortest_path_length(graph, (*start, 0)).get("goal", 0) - 1


@pytest.mark.parametrize(
    ("engine", "diagonal"), [("interpreted", False), ("interpreted", True), ("compiled", True)]
)
def test_against_networkx(engine, diagonal):
    chance = random.Random(7)
    for breaks in [0] * 12 + [1, 1, 2, 2, 20, 20]:
        cols, ground = chance.randint(2, 6), chance.choice(". ")
        rows = [chance.choices(ground + "#", k=cols) for _ in range(chance.randint(1, 5))]
        start, goal = (divmod(n, cols) for n in chance.sample(range(len(rows) * cols), 2))
        rows[start[0]][start[1]], rows[goal[0]][goal[1]] = chance.choice("SA"), chance.choice("EGB")
        text = "\n".join(map("".join, rows))
        found = answers(NAME, text, engine, breaks=breaks, diagonal=diagonal)
        assert found == [str(fewest_moves(rows, start, goal, breaks, diagonal))], text


@pytest.mark.parametrize(
    ("text", "options", "right"),
    [
        ("#######\n#A#  B#\n# # ###\n#     #\n#######\n", {}, "8"),
        ("2 3\nS#E\n...\n", {}, "4"),
        ("My first maze\n2x3\nS#E\n...\nOutput: 4\n", {}, "4"),
        ("# a small maze\n\n  S#E  \n  ...\n", {}, "4"),
        ("S#E \n.#. \n", {}, "-1"),
        ("S#E\n #\n  _\n", {"wall": "#"}, "6"),
        ("S#E\n   \n", {}, "4"),
        ("S # E\n. . .\n", {}, "4"),
        ("S E\n", {}, "2"),
        ("S,#,E\n.,,.\n", {}, "4"),
        ('maze = ["S#E", "..."]', {}, "4"),
        ('[["S", "#", "E"], [".", ".", "."]]', {}, "4"),
        ("S█E\n   \n", {"wall": "█"}, "4"),
        ("+---+\n|S|E|\n|   |\n+---+\n", {"wall": "+-|"}, "4"),
        ("S#E\n...\n\nA#B\n", {}, "4 -1"),
        ("S#E\n...\n", {"start": "1,1"}, "2"),
        (".#.\n...\n", ENDS, "4"),
        ("S1E\n000\n000\n000\n", {}, "4"),
        ("3 3\nS 1 E\n0 0 0\n0 0 0\n", {}, "4"),
        ("010\n000\n", ENDS, "4"),
        ("2 3\n0 1 0\n0 0 0\n", ENDS, "4"),
        ("# 2 x 3\n0,1,0\n0,2,7\n", {**ENDS, "wall": "1"}, "4"),
        ("0,1,0\n0,2,0\n0,0,7\n", {**ENDS, "wall": "1,2"}, "6"),
        ("0,1,2\n0,1,0\n0,0,0\n", {**ENDS, "header": "true"}, "4"),
        ("S.X.E\n..X..\nooOoo\n", {"wall": "X"}, "8"),
        ("S.X.E\n..X..\ngrass\n", {"wall": "X"}, "8"),
        ("Frozen lake\nSFFH\nHHFF\nFFFH\nFHFG\n", {"wall": "H"}, "6"),
        ("SXE\n H \n   \n", {"wall": "X H"}, "6"),
        (",1,\n1,1,\n,,\n", {"start": "2,0", "goal": "0,2"}, "4"),
        ("E..S.G\n", {}, "2"),
        ("E..S.E\n", {"breaks": "20"}, "2"),
        ("# # # # #\n# S # E #\n#       #\n# # # # #\n", {}, "4"),
        ("S,#,E\n,#,\n,,\n", {}, "6"),
        ("S,#,E\n.,#,.\n,,\n", {}, "-1"),
        ('maze = [\n "S#E",\n "   ",\n]', {}, "4"),
        ("2 3\n1 1\n1 3\n.#.\n...\n", ENDS, "4"),
        ("Try this:\n```text\nS#E\n...\n```\n", {}, "4"),
        ("grid = [[0, 1, 0], [0, 0, 0]]", ENDS, "4"),
        ("0E+00,1E+00,0E+00\n0E+00,0E+00,0E+00\n", ENDS, "4"),
        ("101\n111\n", {**ENDS, "wall": "0"}, "4"),
        ("0,255,0\n1,1,1\n", {**ENDS, "wall": "255"}, "4"),
        ("0 -1 0\n1 1 1\n", {**ENDS, "wall": "-1"}, "4"),
        ("010\n000\n", {"start": "0,0", "goal": "(0, 1)", "breaks": "1"}, "1"),
        ("010\n000\n", {"start": "0,0", "goal": "0,0"}, "0"),
        ("S##E", {"breaks": str(10**30)}, "3"),
    ],
)
def test_forms(text, options, right):
    assert answers(NAME, text, **options) == right.split()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("010\n000", {}, "in: the maze has no start; pass --set start=ROW,COL and --set goal="),
        ("S#.\n...", {}, "in:1: the maze has no goal; pass"),
        ("S.A\n..E", {}, "the start is marked both at 0,0 and at 0,2; choose one with --set start"),
        ("S#E", {"start": "1,0"}, "the start 1,0 is outside the 1 rows and 3 columns"),
        ("S#E", {"goal": "0,1"}, "the goal 0,1 is a wall"),
        ("S#E\n..\n", {}, "in:2: this row has 2 cells, but the first has 3"),
        ("3 3\nS#E\n...\n", {}, "in:1: this line gives the size 3 3, but there are 2 rows of 3"),
        ("1 3 0\nS#E", {}, "in:1: above a maze, a line of numbers must be its rows and columns"),
        ("SXE\n...", {}, "the maze's cells are '.ESX'; say which are walls with --set wall"),
        ("S#E\n.~.", {}, "the maze's cells are '#.ES~'; say which"),
        ("S#E\n.~.", {"wall": "x"}, "the maze's cells are '#.ES~'; say which"),
        ("0,1,0\n0,2,0", ENDS, "the maze's cells are 0, 1, 2; say which"),
        ("0,9,0\n0,0,0", ENDS, "the maze's cells are 0, 9; say which"),
        ("0,1,2\n0,1,0", {**ENDS, "wall": "1"}, "number the columns; give --set header="),
        ("S#E\n#\t#", {}, "in:2: a tab has no fixed width"),
        ("1011\n101\n", ENDS, "in:2: row 2 has 3 cells"),
        ("010\n000", {"wall": "x"}, "--set wall must be numbers, not 'x'"),
        ("nothing here", {}, "finds no case"),
    ],
)
def test_bad_input(text, options, message):
    assert message in refusal(NAME, text, **options)


@pytest.mark.parametrize("option", [{"start": "-1,0"}, {"goal": "3"}, {"breaks": "-1"}])
def test_a_bad_option(option):
    with pytest.raises(OptionError, match="it must be"):
        answers(NAME, "S.E", **option)


def image(mode, wall, ground, kind="PNG", /, **options):
    picture, file = Image.new(mode, (3, 2), ground), io.BytesIO()
    picture.putpixel((1, 0), wall)
    picture.save(file, kind)
    return Source(file.getvalue(), "in", options={**ENDS, **options})


@pytest.mark.parametrize(
    "arguments",
    [
        ("RGB", (127, 127, 127), (0, 0, 128)),
        ("RGBA", (0, 0, 0, 255), (255, 255, 255, 255)),
        ("RGBA", (0, 0, 0, 255), (0, 0, 0, 0)),
        ("RGBA", (0, 0, 0, 0), (255, 255, 255, 255)),
        ("I;16", 32767, 32768),
        ("1", 0, 1, "BMP"),
        ("L", 0, 255, "GIF"),
        ("L", 0, 255, "PPM"),
    ],
)
def test_a_dark_pixel_is_a_wall(arguments):
    assert answers(NAME, image(*arguments)) == ["4"]


@pytest.mark.parametrize("wall", ["blue", "#0000ff", "0,0,255", "dark, rgb(0, 0, 255)"])
def test_a_wall_of_another_colour_must_be_named(wall):
    colours = "RGB", (0, 0, 255), (255, 255, 255)
    assert "the pixel at 0,1 is #0000ff" in refusal(NAME, image(*colours))
    assert "the pixel at 0,1 is #0000ff" in refusal(NAME, image(*colours, wall="red"))
    assert answers(NAME, image(*colours, wall=wall)) == ["4"]


def test_an_image_that_cannot_be_read(monkeypatch):
    whole = image("L", 0, 255)
    assert "cannot be read" in refusal(NAME, Source(whole.data[:45], options=ENDS))
    assert "--max-input" in refusal(NAME, Source(whole.data, options=ENDS, max_bytes=5))
    assert "must be colours" in refusal(NAME, image("L", 0, 255, wall="#"))
    monkeypatch.setitem(sys.modules, "PIL", None)
    assert "needs Pillow" in refusal(NAME, whole)


def test_the_nearest_of_several_goals(engine):
    assert answers(NAME, "E...S.#E\n.....#.G\n...E....", engine) == ["3"]


def test_the_picture():
    (result,) = results(NAME, "A#B\n.#.\n", breaks="1")
    assert draw_text(result, width=80).splitlines()[1:3] == ["| S X G |", "|   #   |"]
