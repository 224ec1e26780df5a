import math
from itertools import pairwise, product

import networkx as nx
import pytest
from hypothesis import given, settings

from bundled.running import answers, refusal, results, spaces, texts
from statesearch import solve
from statesearch.inputs.source import read_source


def a_map(*rows):
    return f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n" + "\n".join(rows) + "\n"


def graph_of(rows):
    ground = {(x, y): c for y, row in enumerate(rows) for x, c in enumerate(row) if c in ".GSW"}
    graph = nx.DiGraph()
    graph.add_nodes_from(ground)
    for (x, y), dx, dy in product(ground, (-1, 0, 1), (-1, 0, 1)):
        touched = {(x + dx, y + dy), (x + dx, y), (x, y + dy)}
        allowed = ".GSW" if ground[x, y] == "W" else ".GS"
        if (dx or dy) and all(ground.get(cell, "@") in allowed for cell in touched):
            graph.add_edge((x, y), (x + dx, y + dy), weight=math.hypot(dx, dy))
    return graph


@settings(max_examples=40)
@given(text=texts("movingai"))
def test_against_networkx(engine, text):
    *rows, _, case = text.splitlines()[4:]
    x0, y0, x1, y1 = map(int, case.split()[4:8])
    graph = graph_of(rows)
    right = nx.single_source_dijkstra_path_length(graph, (x0, y0)).get((x1, y1))
    (result,) = results("movingai", text, engine)
    assert result.cost == pytest.approx(right, abs=1e-9)
    assert all(graph.has_edge(*move) for move in pairwise(result.path))
    assert solve(result.space, "bidirectional").cost == result.cost


@pytest.mark.parametrize(
    ("rows", "start", "goal", "answer"),
    [
        (["G.", ".S"], "0,0", "1,1", "1.41421356"),
        ([".O", ".."], "0,0", "1,1", "2.00000000"),
        ([".W", ".."], "0,0", "1,1", "2.00000000"),
        ([".T", "@."], "0,0", "1,1", "-1"),
        ([".WW"], "0,0", "2,0", "-1"),
        ([".WW"], "2,0", "0,0", "2.00000000"),
        (["."], "0,0", "0,0", "0.00000000"),
    ],
)
def test_terrain(rows, start, goal, answer):
    assert answers("movingai", a_map(*rows), start=start, goal=goal) == [answer]


def test_a_scenario_shares_the_maps_beside_it(tmp_path):
    (tmp_path / "a.map").write_text(a_map("..."))
    (tmp_path / "b c.map").write_text(a_map("..", ".."))
    scenario = tmp_path / "x.scen"
    scenario.write_text(
        "version 1.0\n\n0 far/away/a.map 3 1 0 0 2 0 2\n"
        "0\tmaps\\b c.map\t2\t2\t0\t0\t1\t1\t1.41\n\n1 a.map 3 1 1 0 0 0 1\n"
    )
    assert answers("movingai", read_source(scenario)) == ["2.00000000", "1.41421356", "1.00000000"]
    first, _, third = spaces("movingai", read_source(scenario))
    assert first.grid is third.grid


def test_a_map_by_name_and_its_faults(tmp_path):
    path, scenario = tmp_path / "real.map", "version 1\n0 other.map 2 1 0 0 1 0 1\n"
    path.write_text(a_map(".."))
    assert answers("movingai", scenario, map=str(path)) == ["1.00000000"]
    path.write_text(a_map("..") + "..\n")
    assert refusal("movingai", scenario, map=str(path)).startswith(f"{path}:6: the map has more")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("hello", {}, "in:1: expected `version 1`"),
        ("version 1\n0 gone.map 1 1 0 0 0 0 0", {}, "in:2: the map gone.map is not in"),
        ("version 1\n0 a.map 1 1 0 0", {}, "in:2: expected bucket, map"),
        ("type octile\nheight x\n", {}, "in:2: expected `height N`"),
        (a_map("..", "."), {}, "in:6: the row has 1 cells, but the width is 2"),
        (a_map("..", ".#"), {}, "in:6:2: '#' is not a terrain"),
        (a_map("..", "..")[:-3], {}, "in:2: the map has 1 rows, but its height is 2"),
        (a_map("..") + "..\n", {"start": "0,0", "goal": "1,0"}, "in:6: the map has more"),
        (a_map(".."), {}, "in: a map needs --set start=X,Y"),
        (a_map(".."), {"start": "0,0", "goal": "0,1"}, "in: the goal 0,1 is outside"),
        (a_map("T."), {"start": "0,0", "goal": "1,0"}, "in: the start 0,0 is blocked"),
        (a_map("..") + "version 1\n0 m 4 2 0 0 1 0 1", {}, "in:7: m is 2 wide and 1 high"),
    ],
)
def test_bad_input(text, options, message):
    assert refusal("movingai", text, **options).startswith(message)


@pytest.mark.parametrize(
    ("name", "sample"),
    [
        ("arena", slice(None)),
        ("16room_000", slice(0, 300, 30)),
        ("random512-10-0", slice(0, 400, 40)),
    ],
)
def test_published_lengths(public_data, engine, name, sample):
    path = public_data / "movingai" / f"{name}.map.scen"
    lengths = [float(line.split()[-1]) for line in path.read_text().splitlines()[1:] if line]
    costs = [
        solve(space, engine=engine).cost for space in spaces("movingai", read_source(path))[sample]
    ]
    assert costs == pytest.approx(lengths[sample], abs=0.01)
