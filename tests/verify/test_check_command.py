import json
import os
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import find, given, settings
from hypothesis.strategies import just

from statesearch import Example, Problem, Space
from statesearch.plugin.discovery import load_plugin
from statesearch.testing import check_plugin, grids

pytestmark = pytest.mark.usefixtures("uncompiled")

CHECK = ("check", "maze.py", "--seed", 1, "--runs", 10)
FORGETS_BREAKS = ("(state.row, state.col), state.breaks_left", "(state.row, state.col), 0")
OVERESTIMATES = ("return abs(row - state.row)", "return 2 * abs(row - state.row)")
STRATEGY = 'strategies.builds("{}\\n{}\\n".format, grids(), strategies.integers(0, 3))'


def test_a_pass_says_what_was_and_was_not_checked(cli, edited):
    edited()
    done = cli(*CHECK)
    assert done.exit_code == 0
    assert "maze: 2 examples, 10 generated inputs (--seed 1)" in done.stdout
    assert "compiles      no: switched off" in done.stdout
    assert "Only examples check the rules" in done.stdout
    assert os.listdir() == ["maze.py"]


def test_a_failure_is_shrunk_drawn_saved_and_repeatable(cli, edited):
    edited(OVERESTIMATES)
    Path("maze-counterexample.txt").write_text("mine")
    done = cli(*CHECK)
    assert done.exit_code == 1
    assert "FAILED  heuristic     the generated input: maze.py:" in done.stdout
    assert "[[0], [0]]\n0\n" in done.stdout and "| G |" in done.stdout
    assert Path("maze-counterexample.txt").read_text() == "mine"
    assert Path("maze-counterexample-2.txt").read_text() == "[[0], [0]]\n0\n"
    assert cli(*CHECK).stdout == done.stdout
    again = cli("check", "maze.py", "maze-counterexample-2.txt")
    assert again.exit_code == 1 and "maze-counterexample-2.txt: maze.py:" in again.stdout


def test_only_an_example_catches_a_wrong_rule(cli, edited):
    edited(("if left >= 0", "if left >= -1"))
    done = cli(*CHECK, "--save", "bad.txt")
    assert done.exit_code == 1 and done.stdout.count("FAILED") == 1
    assert "example 2: the answer is '3', but should be '-1'" in done.stdout
    assert Path("bad.txt").read_text() == "[[0,1,0],[0,1,0]]\n0\n"


def test_the_plugins_own_algorithm_and_answer_are_tried_without_examples():
    def check(**fields):
        space = Space([0], lambda n: [(1, 1), (2, 5)][n:], lambda n: n == 2)
        check_plugin(Problem("Two costs", lambda _: space, inputs=lambda: just("0"), **fields))

    check()
    with pytest.raises(AssertionError, match=r"the plugin's own, bfs: .* equal costs"):
        check(algorithm="bfs")
    with pytest.raises(AssertionError, match=r"test_check_command.py:\d+: IndexError"):
        check(answer=lambda result: result.path[9])


def test_too_large_exits_3(cli, edited):
    edited()
    for inputs in ([], ["-"]):
        done = cli(*CHECK, "--max-states", 2, *inputs, input="[[0,0,0]]\n1\n")
        assert done.exit_code == 3
        assert "not checked" in done.stdout and "\nok " not in done.stdout


def test_an_exception_exits_4_with_its_input(cli, edited):
    text = edited(("yield Puzzle(grid, k)", "yield Puzzle(grid, k + 0 // (grid.rows < 3))"))
    done = cli(*CHECK)
    line = text[: text.index("yield Puzzle")].count("\n") + 1
    assert done.exit_code == 4
    assert done.stderr.startswith(f"plugin maze: maze.py:{line}: ZeroDivisionError")
    assert "[[0], [0], [0]]" in done.stdout


@pytest.mark.parametrize(
    ("strategy", "code", "words"),
    [
        ("strategies.just('nonsense')", 1, "parse refuses it"),
        ("grids()", 4, "it must give texts"),
        ("['[[0]] 1']", 4, "it must return a Hypothesis strategy"),
        ("strategies.nothing()", 4, "the strategy of inputs() does not work"),
        ("grids().map(lambda rows: rows.text)", 4, "AttributeError"),
    ],
)
def test_a_broken_strategy(cli, edited, strategy, code, words):
    edited((STRATEGY, strategy))
    done = cli(*CHECK)
    assert (done.exit_code, words in done.output) == (code, True), done.output


def test_bad_usage_exits_2(cli, edited):
    edited()
    Path("bad.txt").write_text("[[0,7]\n")
    for extra in (["bad.txt"], ["absent.txt"], ["--set", "kk=1"], ["--save", "no/where.txt"]):
        assert cli(*CHECK, *extra).exit_code == 2
    edited(("        inputs=inputs,\n", ""))
    assert "--set needs an INPUT" in cli(*CHECK, "--set", "k=1").stderr
    edited(("        inputs=inputs,\n", ""), ("examples=[", "examples=() and ["))
    assert "nothing to check" in cli(*CHECK).stderr


def test_check_plugin_takes_a_path_or_a_problem(edited):
    edited(FORGETS_BREAKS)
    with pytest.raises(AssertionError, match=r"(?s)FAILED  dominance.*It fails on:\n\[\["):
        check_plugin(Path("maze.py"), runs=10)
    edited()
    check_plugin(load_plugin("maze.py").problem, runs=3)
    wrong = Problem("", lambda _: Space([1], lambda n: [], bool), examples=[Example("", 1)])
    with pytest.raises(AssertionError, match="the answer is '0', but should be '1'"):
        check_plugin(wrong)


@settings(max_examples=30)
@given(grids("ab", 4, min_side=2))
def test_grids_keep_their_bounds(rows):
    assert 2 <= len(rows) <= 4 and {len(row) for row in rows} in ({2}, {3}, {4})
    assert set().union(*rows) <= {"a", "b"}


def test_grids_shrink_to_what_matters():
    assert find(grids(max_side=4), lambda rows: sum(map(sum, rows)) >= 2) in ([[1, 1]], [[1], [1]])


@pytest.mark.parametrize("name", ["out.graphml", "out.JSON"])
def test_export_reads_back(cli, edited, monkeypatch, name):
    monkeypatch.setattr("statesearch.verify.graph_files.ITEMS_PER_CALL", 2)
    edited(("State(row, col, left), 1", "State(row, col, left), 1 + row / 2, '<\\x1b'"))
    done = cli("export", "maze.py", "-", name, input="[[0,1],[0,0]]\n0\n")
    assert (done.exit_code, done.stderr) == (0, f"wrote 3 states and 4 edges to {name}\n")
    if name == "out.graphml":
        graph = nx.read_graphml(name, node_type=int)
    else:
        graph = nx.node_link_graph(json.loads(Path(name).read_text()), edges="edges")
    assert graph.nodes[2] == {
        "start": False,
        "goal": True,
        "state": "State(row=1, col=1, breaks_left=0)",
    }
    assert graph[0][1] == {"weight": 1.5, "label": "<\\x1b"}


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["out.dot"], 2, ".graphml or .json"),
        (["no/out.json"], 2, "there is no folder no"),
        (["in.json"], 2, "is the input"),
        (["old.json"], 2, "has 2 cases; choose one with --case"),
        (["old.json", "--case", 3], 2, "has 2 cases"),
        (["old.json", "--case", 2, "--max-states", 1], 3, "more than 1 states"),
    ],
)
def test_a_refused_export_loses_nothing(cli, edited, arguments, code, words):
    edited(("yield Puzzle(grid, k)", "yield from [Puzzle(grid, k)] * 2"))
    files = {"in.json": "[[0,0]]\n1\n", "old.json": "mine"}
    for name, text in files.items():
        Path(name).write_text(text)
    done = cli("export", "maze.py", "in.json", *arguments)
    assert (done.exit_code, words in done.stderr) == (code, True), done.output
    assert {name: Path(name).read_text() for name in os.listdir() if name != "maze.py"} == files
