import networkx as nx
import pytest
from hypothesis import given, settings

from bundled.running import answers, refusal, table, texts
from statesearch.inputs.source import read_source


def by_trying_every_path(text):
    (vertices, _, _), lower, upper, *rows = (list(map(int, t.split())) for t in text.splitlines())
    graph = nx.MultiDiGraph()
    graph.add_nodes_from(range(1, vertices + 1))
    for tail, head, cost, *amounts in rows[vertices:]:
        graph.add_edge(tail, head, cost=cost, amounts=amounts)
    costs = []
    for path in nx.all_simple_edge_paths(graph, 1, vertices):
        uses = [rows[0], *(rows[arc[1] - 1] for arc in path)]
        uses += [graph.edges[arc]["amounts"] for arc in path]
        totals = map(sum, zip(*uses, strict=True))
        if all(a <= total <= b for a, total, b in zip(lower, totals, upper, strict=True)):
            costs.append(sum(graph.edges[arc]["cost"] for arc in path))
    return str(min(costs, default="infeasible"))


@pytest.mark.thorough
@settings(max_examples=60)
@given(text=texts("rcsp"))
def test_against_brute_force(engine, text):
    assert answers("rcsp", text, engine) == [by_trying_every_path(text)]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        # The dearer, thirstier way to vertex 2 is the only one that reaches the lower limit.
        ("3 3 1  4 9  0 0 0  1 2 1 1  1 2 5 3  2 3 1 1", "6"),
        # Going round 1 2 1 would reach it, but a path repeats no vertex.
        ("3 3 1  3 9  0 0 0  1 2 1 1  2 1 1 1  1 3 1 1", "infeasible"),
        ("2 1 1  0 4  2 2  1 2 7 0", "7"),
        ("2 1 1  0 3  2 2  1 2 7 0", "infeasible"),
        ("1 0 1  0 1  1", "0"),
        ("1 0 1  0 1  2", "infeasible"),
    ],
)
def test_limits_and_vertex_amounts(text, answer):
    assert answers("rcsp", text) == [answer]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2 1", "in:1: expected `vertices arcs resources`"),
        ("2 1 1\n0\n5\n0\n0\n1 2 -3 1", "in:6: expected a whole number, 0 or more, not '-3'"),
        ("2 1 1\n0\n5\n0\n0\n1 3 3 1", "in:6: the arc 1 3 is outside the vertices 1 to 2"),
        ("2 1 1\n0\n5\n0\n0\n1 2 3", "in:6: the file has 10 numbers, but"),
        ("2 1 1\n0\n5\n0\n0\n1 2 3 1\n2 1 3 1", "in:7: the file has 15 numbers, but"),
    ],
)
def test_bad_input(text, message):
    assert refusal("rcsp", text).startswith(message)


@pytest.mark.thorough
def test_published_answers(public_data, engine):
    for name, right in table(public_data / "rcsp" / "answers.tsv"):
        assert answers("rcsp", read_source(public_data / "rcsp" / name), engine) == [right], name
