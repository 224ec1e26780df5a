"""Every problem in examples/ gives its known answers, the same way in both engines."""

from pathlib import Path

import pytest

from statesearch import Source, solve
from statesearch.plugin.discovery import load_plugin
from statesearch.testing import check_space

FOLDER = Path(__file__).parent.parent / "examples"
NAMES = sorted(path.stem for path in FOLDER.glob("*.py"))


def load(name):
    return load_plugin(str(FOLDER / f"{name}.py"))


def results(plugin, text, engine):
    spaces, problem = plugin.spaces(Source(text)), plugin.problem
    return [solve(space, problem.algorithm, engine, maximize=problem.maximize) for space in spaces]


def test_there_are_a_dozen():
    assert len(NAMES) >= 12


@pytest.mark.parametrize("name", NAMES)
def test_known_answers(name, engine):
    plugin = load(name)
    assert plugin.problem.examples
    for example in plugin.problem.examples:
        answers = map(plugin.answer, results(plugin, example.text, engine))
        assert "\n".join(plugin.line(*each) for each in enumerate(answers, 1)) == example.answer


@pytest.mark.thorough
@pytest.mark.parametrize("name", NAMES)
def test_the_input_file_agrees_with_networkx(name):
    plugin = load(name)
    spaces = list(plugin.spaces(Source((FOLDER / f"{name}.txt").read_text())))
    assert spaces
    for space in spaces:
        check_space(space, maximize=plugin.problem.maximize, algorithm=plugin.problem.algorithm)


@pytest.mark.thorough
@pytest.mark.parametrize("name", ["crossing_the_road", "dragon_maze"])
@pytest.mark.parametrize("subtask", ["subtask1", "subtask2"])
def test_a_judges_answers(public_data, name, subtask):
    plugin, folder = load(name), public_data / "contests" / name / "secret" / subtask
    answers = map(plugin.answer, results(plugin, (folder / "1.in").read_text(), "compiled"))
    lines = [plugin.line(*each) for each in enumerate(answers, 1)]
    assert lines == (folder / "1.ans").read_text().splitlines()


@pytest.mark.parametrize("name", NAMES)
def test_the_engines_take_the_same_path(name):
    plugin, text = load(name), (FOLDER / f"{name}.txt").read_text()
    interpreted, compiled = (results(plugin, text, way) for way in ("interpreted", "compiled"))
    for ours, theirs in zip(compiled, interpreted, strict=True):
        assert ours.stats.engine == "compiled"
        assert ours.cost == theirs.cost
        if not isinstance(ours.path[0], frozenset):  # Python leaves the order of a set open
            assert (ours.path, ours.steps) == (theirs.path, theirs.steps)
