"""Finding and loading plugins, sound and broken, and writing new ones."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from statesearch import LimitError, Limits, OptionError, PluginError, Source, solve
from statesearch.plugin.discovery import load_plugin, plugin_names

INPUT = "[[0,1,0],[0,1,0]]\n1\n"


@pytest.mark.parametrize(
    ("old", "new", "at", "cause"),
    [
        ("from typing", "import nunpy\nfrom typing", "import nunpy", "No module named 'nunpy'; is"),
        ("[State]) -> object:", "[State]) -> object", "def answer", "SyntaxError: expected ':'"),
        ("from typing", "raise SystemExit(0)\nfrom typing", "raise System", "called sys.exit(0)"),
        ("statesearch_problem", "statesearch_problme", "@hookimpl", "mean 'statesearch_problem'?"),
        ("@hookimpl\n", "", "def statesearch_problem", "lacks @hookimpl"),
        ("statesearch_problem()", "statesearch_problem(x)", "@hookimpl", "with no arguments"),
        ("return Problem(", "Problem(", "@hookimpl", "returned None; it must return Problem"),
        ("inputs=inputs,", "inputs=inputs(),", "return Problem(", "not inputs=inputs()"),
        ("parse=parse,", "parse=parse, algorithm='astra',", "@hookimpl", "did you mean 'astar'?"),
        ("yield Puzzle(grid, k)", "Puzzle(grid, k)", "def parse", "parse gave None"),
        ("yield Puzzle(grid, k)", "raise SystemExit(2)", "raise System", "called sys.exit(2)"),
        ("self.grid[row, col]", "self.grid[row, 9]", "self.grid[row, 9]", "IndexError"),
        ("self.grid[row, col]", "next(iter(()))", "next(iter(()))", "StopIteration"),
        ("yield Puzzle(grid, k)", "raise BrokenPipeError", "raise Broken", "BrokenPipeError"),
        ("return result.cost if", "result.cost if", "def answer", "answer returned None"),
    ],
)
def test_a_broken_plugin_exits_4_with_its_place_and_cause(cli, edited, old, new, at, cause):
    text = edited((old, new))
    done = cli("run", "maze.py", "--engine", "interpreted", input=INPUT)
    line = text[: text.index(at)].count("\n") + 1
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (4, "", 1)
    assert f"plugin maze: maze.py:{line}: " in done.stderr and cause in done.stderr


def test_debug_shows_the_traceback(cli, edited):
    edited(("from typing", "1 / 0\nfrom typing"))
    assert "Traceback" not in cli("check", "maze.py").stderr
    assert "    1 / 0" in cli("check", "maze.py", "--debug").stderr


def test_a_file_with_no_hook(cli):
    Path("empty.py").touch()
    with pytest.raises(PluginError, match=r"empty\.py: it has no statesearch_problem"):
        load_plugin("empty.py")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("helth-walk", "did you mean 'health-walk'?"),
        ("my-maze", "did you mean the file my_maze.py?"),
        ("absent.py", "cannot read the plugin absent.py"),
        ("inputs/maze.txt", "the plugin comes before the input"),
    ],
)
def test_an_unknown_name(edited, name, words):
    edited()
    Path("maze.py").rename("my_maze.py")
    with pytest.raises(OptionError) as raised:
        load_plugin(name)
    assert words in str(raised.value)


def test_a_file_s_spaces_pickle_its_edits_show_and_its_neighbours_import(edited):
    edited()
    first = load_plugin("maze.py")
    (space,) = first.spaces(Source(INPUT))
    assert pickle.loads(pickle.dumps(space)) == space
    Path("maze_words.py").write_text("MORE = 'Most'")
    edited(("from typing", "from maze_words import MORE\nfrom typing"), ('"Fewest', 'MORE + "'))
    assert load_plugin("maze.py").problem.summary.startswith("Most moves")
    assert pickle.loads(pickle.dumps(space)) == space


def test_answer_is_never_called_for_a_limit(edited):
    edited(("return result.cost if", "return 1 / 0 if 1 else 0 if"))
    plugin = load_plugin("maze.py")
    (space,) = plugin.spaces(Source(INPUT))
    with pytest.raises(LimitError, match="max_states"):
        plugin.answer(solve(space, limits=Limits(max_states=1)))


def install(folder, distribution, line):
    info = Path(folder, f"{distribution.replace('-', '_')}-1.0.dist-info")
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {distribution}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[other]\nx = y\n\n[statesearch]\n{line}\n")
    sys.path.append(os.path.abspath(folder))


def test_a_broken_or_clashing_plugin_stops_no_other(cli):
    install("site", "first-dist", "twice = a\nlost = absent_module")
    install("site", "second-dist", "twice = b")
    assert {"twice", "lost", "health-walk"} <= set(plugin_names())
    with pytest.raises(PluginError, match=r"claimed by first-dist \(a\) and second-dist \(b\)"):
        load_plugin("twice")
    with pytest.raises(PluginError, match="plugin lost: ModuleNotFoundError"):
        load_plugin("lost")
    assert load_plugin("health-walk").origin == "statesearch"
    listed = cli("list")
    assert listed.exit_code == 0 and "wall-break-once" in listed.stdout


def test_an_installed_plugin_hides_a_bundled_one(edited):
    edited()
    install("site", "older-dist", "maze = older_maze")
    Path("maze.py").rename("site/older_maze.py")
    assert load_plugin("maze").origin == "older-dist"


def test_new_overwrites_nothing(cli):
    Path("cave").mkdir()
    for path, flags in (("cave.py", []), ("cave/README.md", ["--package"])):
        Path(path).write_text("mine")
        done = cli("new", "cave", *flags)
        assert done.exit_code == 2 and "already exists" in done.stderr
        assert Path(path).read_text() == "mine"
    assert os.listdir("cave") == ["README.md"]


@pytest.mark.parametrize(
    "arguments", [["a b"], [""], ['x"y'], ["json"], ["health-walk", "--package"]]
)
def test_new_refuses_a_bad_name(cli, arguments):
    assert (cli("new", *arguments).exit_code, os.listdir()) == (2, [])


@pytest.mark.thorough
def test_a_new_package_installs_and_passes_its_test(cli, tmp_path, uncompiled):
    pytest.importorskip("hatchling")
    pytest.importorskip("pip")
    cli("new", "queue", "--package")
    offline = ["--no-index", "--no-build-isolation", "--no-deps", "--disable-pip-version-check"]
    pip = [sys.executable, "-m", "pip", "install", "--no-cache-dir", *offline, "--target", "site"]
    done = subprocess.run([*pip, "./queue"], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    sys.path.append(str(tmp_path / "site"))
    assert load_plugin("queue").origin == "statesearch-queue"
    assert Path(sys.modules["statesearch_queue"].__file__).parent == tmp_path / "site"
    assert cli("run", "queue", input=INPUT).stdout == "3\n"
    tests = {}
    exec(Path("queue/tests/test_statesearch_queue.py").read_text(), tests)
    tests["test_the_plugin_passes_every_check"]()
