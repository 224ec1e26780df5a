import json
import re

import networkx as nx
import pytest
from hypothesis import given, settings

from bundled.running import answers, public_cases, refusal, results, texts

NAME = "keys-and-doors"


def by_networkx(rows):
    marks = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}
    keys = {mark for mark in marks.values() if mark.islower()}
    floor, graph = nx.grid_2d_graph(len(rows), len(rows[0])), nx.DiGraph()
    (start,) = waiting = [(cell, frozenset()) for cell in marks if marks[cell] == "@"]
    graph.add_node(start)
    while waiting:
        cell, held = state = waiting.pop()
        for near in floor[cell]:
            mark = marks[near]
            if mark != "#" and (not mark.isupper() or mark.lower() in held):
                after = near, held | (keys & {mark})
                waiting += [] if after in graph else [after]
                graph.add_edge(state, after)
    lengths = nx.shortest_path_length(graph, start)
    return str(min((moves for (_, held), moves in lengths.items() if held == keys), default=-1))


@pytest.mark.thorough
@settings(max_examples=40)
@given(text=texts(NAME))
def test_against_networkx(engine, text):
    rows = json.loads(text)
    assert answers(NAME, text, engine) == answers(NAME, "\n".join(rows)) == [by_networkx(rows)]


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ('grid = ["@.a",\n  "b#A"]', ["4"]),
        ('["@a"]\n["@#a"]\n["@"]', ["1", "-1", "0"]),
        ("@.z\nZ##\ny..\n", ["6"]),
        ("@Qa", ["-1"]),
        ("####\n#@.a\n####\n", ["2"]),
        ("abc\n...\n...\n@..\nend\n", ["9"]),
        ("a..@a", ["1"]),
    ],
)
def test_forms_and_rules(text, right):
    assert answers(NAME, text) == right


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("@.a\n.!.", r"in:2:2: .*!"),
        ("@.a\n..", r"in:2.*row 2 has 2 cells"),
        ("..a\n...", r"in:1.*no start"),
        ("@.a\n..@", r"in:2: .*second start"),
    ],
)
def test_bad_input(text, message):
    assert re.match(message, refusal(NAME, text))


def test_the_drawing_names_keys_and_doors():
    (result,) = results(NAME, "@aA#\n##b#")
    drawing = result.space.draw()
    assert drawing.letters == {(0, 1): "a", (0, 2): "A", (1, 2): "b"}
    kinds = [drawing.terrain.get(drawing.grid[drawing.locate(state)]) for state in result.path]
    assert kinds == [None, "key", "door", "key"]
    assert drawing.layer_label(drawing.layer(result.path[-1])) == "ab"


def test_published_cases(public_data, engine):
    for text, right in public_cases(public_data, NAME):
        assert answers(NAME, text, engine) == [right]
