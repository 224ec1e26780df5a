import math
import random

import networkx as nx
import pytest

from bundled.running import answers, refusal, results
from statesearch.render.picture import picture_content
from statesearch.render.terminal import draw_text

NAME = "terrain"


def cheapest(rows, start, goal, diagonal):
    cells = {(r, c): v for r, row in enumerate(rows) for c, v in enumerate(row) if v < math.inf}
    graph = nx.DiGraph()
    graph.add_nodes_from(cells)
    for a, b in ((a, b) for a in cells for b in cells):
        if 0 < math.dist(a, b) < (1.5 if diagonal else 1.1):
            graph.add_edge(a, b, weight=cells[b] * math.dist(a, b))
    if start not in cells:
        return -1
    return nx.single_source_dijkstra_path_length(graph, start).get(goal, -1)


@pytest.mark.parametrize("diagonal", [False, True])
def test_against_networkx(engine, diagonal):
    chance = random.Random(3)
    for _ in range(25):
        height, width = chance.randint(1, 6), chance.randint(3, 6)
        values = chance.choice([[0, 1, 5, 9, math.inf], [1, 2, 3], [0.1, 2.5, 300, math.inf]])
        rows = [chance.choices(values, k=width) for _ in range(height)]
        start, goal = (divmod(chance.randrange(height * width), width) for _ in range(2))
        text = "\n".join(chance.choice(" ,").join(map(str, row)) for row in rows)
        text = chance.choice([str(rows), text, text.replace("inf", "#")])
        (found,) = answers(NAME, text, engine, start=str(start), goal=str(goal), diagonal=diagonal)
        assert float(found) == pytest.approx(cheapest(rows, start, goal, diagonal)), text


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("131\n151\n421\n", "6"),
        ("3 3\n131\n151\n421\n", "6"),
        ("3\n131\n151\n421\n", "6"),
        ("3\n1 3 1\n1 5 1\n4 2 1\n", "6"),
        ("1#1\n1#1\n421\n", "8"),
        ("111\n###\n111\n", "-1"),
        ("1 1 1\n# # #\n1 1 1\n", "-1"),
        ("1 1 #\n# 2 2\n", "5"),
        ("# a map\n1 10 1  # the ridge\n1 20 1\n", "12"),
        ("My map\n\n```\n1,10,1\n1,20,1\n```\n", "12"),
        ("1;0,5;1\n9;9;1\n", "2.5"),
        ("1\t1e1\t1\n1\tInfinity\t1\n", "12"),
        ("Input: grid = [[1,3,1],[1,5,1],[4,2,1]]\nOutput: 7\n", "6"),
        ('["1#1", "111"]', "3"),
        ('[[1, "#"], [2, 3]]', "5"),
        ("np.array([[1., np.inf],\n [2., 3.]])", "5"),
        ("[[1, float('inf')], [2, 3]]", "5"),
        ("[[ 1. inf]\n [ 2.  3.]]", "5"),
        ("[[12], [34]]", "34"),
        ("5 2\n3 4\n", "6"),
        ("2 3\n1 2 3\n4 5 6\n", "11"),
        ("7\n", "0"),
        ("[[1, 2]]\n[[1, 3]]", "2 3"),
    ],
)
def test_forms(text, right):
    assert answers(NAME, text) == right.split()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("1 2 3\n4 -5 6", {}, "in: the cell 1,1 costs -5"),
        ("1,2,3\n4,nan,6\n7,8,9", {}, "in:2:"),
        ("123\n45\n678", {}, "in:2: row 2 has 2 cells"),
        ("1 2 3\n4 5\n", {}, "in:2: row 2 has 2 cells"),
        ("2 2\n1 2\n3 4", {}, "in:1: this line may be the numbers of rows and columns, or a row"),
        ("123\n456", {"goal": "2,0"}, "in: the goal 2,0 is outside the 2 rows"),
    ],
)
def test_bad_input(text, options, message):
    assert refusal(NAME, text, **options).startswith(message)


def test_header_settles_a_first_line():
    found = [answers(NAME, "2 2\n1 2\n3 4", header=header) for header in ("true", "false")]
    assert found == [["6"], ["7"]]


def test_the_pictures_show_walls_and_costs():
    (result,) = results(NAME, "1 # 1\n1 0.5 2\n")
    assert "S # " in draw_text(result, width=80)
    picture = picture_content(result, ".svg", "terrain")
    assert b"wall" in picture and b"0.5" in picture
