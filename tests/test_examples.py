"""Every problem in examples/ gives its known answers, the same way in both engines."""

from pathlib import Path

import networkx as nx
import pytest

from statesearch import Source, solve
from statesearch.plugin.discovery import load_plugin

FOLDER = Path(__file__).parent.parent / "examples"
NAMES = sorted(path.stem for path in FOLDER.glob("*.py"))


def load(name):
    return load_plugin(str(FOLDER / f"{name}.py"))


def results(plugin, text, engine):
    spaces = plugin.spaces(Source(text))
    return [solve(space, plugin.problem.algorithm, engine) for space in spaces]


def cheapest(space):
    """The cost by networkx on the whole graph of states, with no hints."""
    graph = nx.MultiDiGraph()
    waiting = list(space.starts())
    graph.add_nodes_from(waiting)
    while waiting:
        state = waiting.pop()
        for child, cost, *_ in space.successors(state):
            if child not in graph:
                waiting.append(child)
            graph.add_edge(state, child, weight=cost)
    costs = nx.multi_source_dijkstra_path_length(graph, set(space.starts()))
    return min(cost for state, cost in costs.items() if space.is_goal(state))


def test_there_are_a_dozen():
    assert len(NAMES) >= 12


@pytest.mark.parametrize("name", NAMES)
def test_known_answers(name, engine):
    plugin = load(name)
    assert plugin.problem.examples
    for example in plugin.problem.examples:
        answers = map(plugin.answer, results(plugin, example.text, engine))
        assert "\n".join(plugin.line(*each) for each in enumerate(answers, 1)) == example.answer


@pytest.mark.parametrize("name", NAMES)
def test_the_input_file_agrees_with_networkx(name):
    found = results(load(name), (FOLDER / f"{name}.txt").read_text(), "interpreted")
    assert found
    for result in found:
        assert result.cost == pytest.approx(cheapest(result.space))


@pytest.mark.parametrize("name", NAMES)
def test_the_engines_take_the_same_path(name):
    plugin, text = load(name), (FOLDER / f"{name}.txt").read_text()
    interpreted, compiled = (results(plugin, text, way) for way in ("interpreted", "compiled"))
    for ours, theirs in zip(compiled, interpreted, strict=True):
        assert ours.stats.engine == "compiled"
        assert ours.cost == theirs.cost
        if not isinstance(ours.path[0], frozenset):  # Python leaves the order of a set open
            assert (ours.path, ours.steps) == (theirs.path, theirs.steps)
