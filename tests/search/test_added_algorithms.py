"""The hook that adds an algorithm, and what statesearch holds that algorithm to."""

import shutil
import sys
import tomllib
from collections import deque
from math import inf
from pathlib import Path

import pytest
from click.testing import CliRunner

from graph_spaces import Endless, Graph, best_cost, oracle, random_graphs, replayed
from statesearch import Algorithm, Limits, OptionError, PluginError, Search, Space, solve
from statesearch.cli import main
from statesearch.plugin.algorithm import algorithm_names

EXAMPLE = Path(__file__).parents[2] / "examples" / "algorithm_plugin"
GREEDY = EXAMPLE / "greedy.py"
LINE = Graph([(0, 1, 1), (1, 2, 1)], [0], [2])


def relax_everything(task):
    """Bellman-Ford, which is exact, though nothing says so to statesearch."""
    best = {start: (0, [start]) for start in task.starts}
    queue = deque(best)
    while queue:
        state = queue.popleft()
        cost, path = best[state]
        for child, step in (yield state):
            if cost + step < best.get(child, [inf])[0]:
                best[child] = cost + step, [*path, child]
                queue.append(child)
    return min((best[state] for state in best if task.is_goal(state)), default=(0, None))[1]


def returning(value):
    def search(task):
        yield 0
        return value

    return Algorithm("returns what it is told to", search)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The example, laid out as an installer would leave it."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    [(group, points)] = project["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
    info = tmp_path / "statesearch_greedy-0.1.0.dist-info"
    info.mkdir()
    (info / "entry_points.txt").write_text("\n".join([*lines, "broken = no_such_module"]))
    (info / "METADATA").write_text(f"Name: {project['name']}\n")
    shutil.copy(GREEDY, tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("greedy", None)


def test_an_installed_algorithm_is_offered_without_being_imported(installed):
    assert algorithm_names()[-2:] == ["broken", "greedy"]
    assert "greedy" not in sys.modules
    result = solve(LINE, "greedy")
    assert (result.cost, result.stats.algorithm) == (2, "greedy")
    with pytest.raises(OptionError, match="did you mean 'greedy'"):
        solve(LINE, "gredy")
    with pytest.raises(PluginError, match=r"plugin broken: .*no_such_module"):
        solve(LINE, "broken")


@pytest.mark.parametrize("name", ["greedy", str(GREEDY)], ids=["name", "path"])
def test_the_command_line_takes_it(installed, name):
    arguments = ["run", "k-eliminations", "--algorithm", name, "--json"]
    done = CliRunner().invoke(main, arguments, input="[[0, 1], [0, 0]]\n0\n")
    assert done.exit_code == 0, done.output
    assert '"algorithm": "greedy"' in done.stdout


def test_greedy_is_never_called_optimal_wrongly():
    method, verdicts = str(GREEDY), set()
    for space in random_graphs("int", 200, hinted=True):
        graph, result = oracle(space), solve(space, method)
        best = best_cost(graph)
        assert result.lower_bound <= best, space
        assert result.status == ("solved" if best < inf else "unsolvable"), space
        if result.solved:
            assert replayed(graph, result.path) == result.cost, space
            verdicts.add((result.optimal, result.cost == best))
    assert verdicts == {(True, True), (False, True), (False, False)}


@pytest.mark.parametrize("hinted", [False, True])
def test_an_exact_algorithm_is_proved_so(hinted):
    for space in random_graphs("float", 100, hinted):
        result = solve(space, Algorithm("Bellman-Ford", relax_everything))
        assert result.lower_bound == best_cost(oracle(space)), space
        assert result.optimal or result.status == "unsolvable", space


def test_giving_up_is_no_proof():
    result = solve(LINE, returning(None))
    assert (result.status, result.limit, result.lower_bound) == ("limit", "algorithm", 1)


@pytest.mark.parametrize(
    "limit",
    [{"max_states": 40}, {"max_cost": 40}, {"max_seconds": 0.01}, {"max_memory": 10_000}],
    ids=str,
)
def test_limits_hold(limit):
    result = solve(Endless(), GREEDY, limits=Limits(**limit))
    assert (result.status, result.limit) == ("limit", *limit)
    assert result.closest == list(range(len(result.closest)))


def test_a_path_above_max_cost_is_not_an_answer():
    space = Graph([(0, 1, 1), (0, 2, 9), (1, 2, 1)], [0], [2])
    result = solve(space, returning([0, 2]), limits=Limits(max_cost=5))
    assert (result.limit, result.lower_bound) == ("max_cost", 1)


def test_it_runs_a_slice_at_a_time():
    search = Search(LINE, GREEDY)
    assert search.advance(1) is None
    assert search.advance(1).path == [0, 1, 2]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        (2, "must return a list of states"),
        ([], "must return a list of states"),
        ([0, [1]], "must return a list of states"),
        ([1, 2], "from 1, which is not a start"),
        ([0, 2], "no edge from 0 to 2"),
        ([0, 1], "to 1, which is not a goal"),
    ],
    ids=str,
)
def test_an_illegal_path_is_the_plugins_fault(path, message):
    with pytest.raises(PluginError, match=rf"test_added_algorithms.py:\d+: .*{message}"):
        solve(LINE, returning(path))


def test_faults_in_the_algorithm_are_named():
    def stranger(task):
        yield 2

    def crash(task):
        yield 0 // 0

    for search, message in [
        (stranger, "yielded 2, which is no start and the end of no edge"),
        (crash, r"py:\d+: ZeroDivisionError"),
        (lambda task: [0, 1, 2], "must be a generator function"),
    ]:
        with pytest.raises(PluginError, match=message):
            solve(LINE, Algorithm("broken", search))


def test_a_fault_in_the_space_is_not_laid_on_the_algorithm():
    def search(task):
        yield 0
        task.is_goal(1)

    space = Space([0], lambda n: [(1, 1)], lambda n: {0: False}[n])
    with pytest.raises(KeyError):
        solve(space, Algorithm("asks", search))
