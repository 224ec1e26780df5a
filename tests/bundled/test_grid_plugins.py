"""The four grid plugins, against networkx on graphs built from the problems' own rules."""

import json
import random
from itertools import pairwise, product

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statesearch import Source, solve
from statesearch.plugin.discovery import load_plugin

NAMES = ["wall-break-once", "wall-break-k", "k-eliminations", "health-walk"]
PLUGINS = {name: load_plugin(name) for name in NAMES}


@st.composite
def grids(draw):
    """Drawn from a seed, since lists that Hypothesis draws are mostly small or empty of walls."""
    chance = random.Random(draw(st.integers(0, 2**32)))
    rows, cols, share = chance.randint(1, 7), chance.randint(1, 7), chance.choice([0.3, 0.5, 0.7])
    return [[int(chance.random() < share) for _ in range(cols)] for _ in range(rows)]


def run(name, rows, budget, engine, **options):
    if name.startswith("wall"):
        header = f"{len(rows)} {len(rows[0])} {budget if name == 'wall-break-k' else ''}"
        text = "\n".join([header, *("".join(map(str, row)) for row in rows)])
    else:
        text = f"{json.dumps(rows)}\n{budget}"
    plugin = PLUGINS[name]
    (space,) = plugin.spaces(Source(text))
    result = solve(space, plugin.problem.algorithm, engine=engine, **options)
    assert result.stats.engine == engine or not result.stats.generated
    return plugin.answer(result), result


def moves(rows):
    return nx.grid_2d_graph(len(rows), len(rows[0])).to_directed()


def last(rows):
    return len(rows) - 1, len(rows[0]) - 1


def fewest_moves(rows, breaks):
    """A node is a cell and the number of walls entered so far."""
    graph = nx.DiGraph()
    for (here, (row, col)), used in product(moves(rows).edges, range(breaks + 1)):
        if used + rows[row][col] <= breaks:
            graph.add_edge((here, used), ((row, col), used + rows[row][col]))
    graph.add_node(((0, 0), 0))
    lengths = nx.single_source_shortest_path_length(graph, ((0, 0), 0))
    return min((n for (cell, _), n in lengths.items() if cell == last(rows)), default=None)


def replay(rows, path):
    """The number of 1s entered along a legal path."""
    cells = [(state.row, state.col) for state in path]
    assert (cells[0], cells[-1]) == ((0, 0), last(rows))
    assert all(abs(a - c) + abs(b - d) == 1 for (a, b), (c, d) in pairwise(cells))
    return sum(rows[row][col] for row, col in cells[1:])


@pytest.mark.parametrize("name", NAMES[:3])
@settings(max_examples=50)
@given(rows=grids(), breaks=st.integers(0, 4) | st.just(17))
def test_walls(name, engine, rows, breaks):
    breaks = 1 if name == "wall-break-once" else breaks
    answer, result = run(name, rows, breaks, engine)
    best = fewest_moves(rows, breaks)
    assert answer == str(-1 if best is None else best + name.startswith("wall"))
    if result.solved:
        assert len(result.path) - 1 == result.cost == best
        assert breaks - replay(rows, result.path) == result.path[-1].breaks_left >= 0


@pytest.mark.parametrize("breaks", [17, 18, 19, 20, 21, 22])
def test_many_breaks_that_still_bind(engine, breaks):
    # Each of 20 walls across the way has a gap, at alternate ends; the next wall is whole.
    rows = [[0] * 4]
    for index in range(20):
        rows += [[1, 1, 1, 0] if index % 2 else [0, 1, 1, 1], [0] * 4]
        rows += [[1] * 4, [0] * 4] if index < 18 else []
    answer, result = run("k-eliminations", rows, breaks, engine)
    assert result.stats.algorithm == "astar"
    assert answer == str(fewest_moves(rows, breaks) or -1)


@settings(max_examples=80)
@given(rows=grids(), health=st.integers(0, 7))
def test_health(engine, rows, health):
    answer, result = run("health-walk", rows, health, engine)
    damage = nx.dijkstra_path_length(
        moves(rows), (0, 0), last(rows), lambda _, to, __: rows[to[0]][to[1]]
    )
    left = health - rows[0][0] - damage
    assert answer == ("true" if left >= 1 else "false")
    if result.solved:
        assert result.cost == damage == replay(rows, result.path)
        assert result.path[-1].health == left


def crowded(side):
    chance = random.Random(1)
    return [[int(chance.random() < 0.4) for _ in range(side)] for _ in range(side)]


@pytest.mark.parametrize("breaks", [120, 10**9, 2**62 - 1, 2**63, 10**30])
def test_a_budget_that_cannot_bind_heads_for_the_goal(engine, breaks):
    answer, result = run("wall-break-k", crowded(60), breaks, engine)
    assert answer == "119"
    assert result.stats.expanded < 130


def test_the_work_does_not_grow_with_health(engine):
    results = [run("health-walk", crowded(30), n, engine) for n in (60, 10**9, 2**63, 10**30)]
    assert {answer for answer, _ in results} == {"true"}
    assert len({result.stats.expanded for _, result in results}) == 1
    assert results[0][1].stats.expanded <= 30 * 30


@pytest.mark.parametrize("name", NAMES)
def test_examples(name):
    plugin = PLUGINS[name]
    for example in plugin.problem.examples:
        (space,) = plugin.spaces(Source(example.text, options=example.options))
        assert plugin.answer(solve(space)) == example.answer


@pytest.mark.parametrize("name", NAMES)
def test_published_cases(name, engine, public_data):
    plugin = PLUGINS[name]
    cases = (public_data / "cases" / f"{name}.jsonl").read_text().splitlines()
    assert cases
    for case in map(json.loads, cases):
        (space,) = plugin.spaces(Source(case["input"]))
        result = solve(space, plugin.problem.algorithm, engine=engine)
        assert plugin.answer(result) == case["expected"], case["input"]
