"""A search answers in a process that is forked, isolated, zipped or frozen."""

import os
import runpy
import subprocess
import sys
import textwrap
import tomllib
import zipfile
from pathlib import Path
from pkgutil import resolve_name
from types import SimpleNamespace
from unittest import mock

import pytest

import statesearch
from statesearch import Space, SpaceError, solve, solve_many
from statesearch.jit.backend import linker

PACKAGE = Path(statesearch.__file__).parent
PRELUDE = """
import faulthandler, os, sys, threading, warnings
from statesearch import Space

STEPS = tuple([1] * 100)

def line(length):
    return Space([0], lambda n: [(n + STEPS[n % 100], 1)] * (n < length), lambda n: n == length)

def report(length=5, engine="compiled"):
    from statesearch import solve

    result = solve(line(length), engine=engine)
    print(result.cost, result.stats.engine, flush=True)
"""


@pytest.fixture
def run(tmp_path):
    """Gives the words that a script prints, with an empty cache and `library` first on its path."""

    def run(text, *flags, library=PACKAGE.parent, **variables):
        script = tmp_path / "script.py"
        path = f"import sys; sys.path.insert(0, {str(library)!r})"
        script.write_text(path + PRELUDE + textwrap.dedent(text))
        variables = {**os.environ, "STATESEARCH_CACHE_DIR": str(tmp_path / "cache"), **variables}
        command = [sys.executable, *flags, script]
        done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=120)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.split()

    return run


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.parametrize(
    "moment",
    [
        "frontend/program.py:_last_pass",
        *(
            pytest.param(moment, marks=pytest.mark.thorough)
            for moment in (
                "search/driver.py:<module>",
                "jit/kinds/numbers.py:<module>",
                "ctypes/_endian.py:<module>",
                "backend/loader.py:start",
                "backend/compiler.py:compile",
            )
        ),
    ],
)
def test_a_child_that_is_forked_while_another_thread_is_at(run, moment):
    script = f"""
        reached, forked = threading.Event(), threading.Event()

        def pause(frame, event, _):
            if f"{{frame.f_code.co_filename}}:{{frame.f_code.co_name}}".endswith({moment!r}):
                threading.setprofile(None), sys.setprofile(None)
                reached.set()
                forked.wait()

        warnings.simplefilter("ignore")  # of forking beside a thread
        threading.setprofile(pause)
        threading.Thread(target=report).start()
        assert reached.wait(60)
        if os.fork():
            os.wait()
            forked.set()
        else:
            faulthandler.dump_traceback_later(60, exit=True)
            report()
    """
    assert run(script) == ["5", "compiled"] * 2


@pytest.mark.parametrize("flags", [[], pytest.param(["-I"], marks=pytest.mark.thorough)])
def test_llvm_sees_no_stray_module(run, tmp_path, flags):
    (tmp_path / "stray").mkdir()
    (tmp_path / "stray" / "queue.py").write_text("# a student's own queue\n")
    assert run("report()", *flags, PYTHONPATH=str(tmp_path / "stray")) == ["5", "compiled"]


@pytest.mark.thorough
def test_children_ignore_the_variables_that_their_parent_does(run):
    script = """
        from statesearch import solve_many
        report()
        print(solve_many([line(3)], jobs=2)[0].cost)
    """
    assert run(script, "-E", PYTHONHOME="nowhere") == ["5", "compiled", "3"]


@pytest.mark.thorough
def test_a_zipped_package_answers_every_question(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "library.zip", "w") as archive:
        for file in PACKAGE.rglob("*.py"):
            archive.write(file, file.relative_to(PACKAGE.parent))
    script = """
        from statesearch import *
        from statesearch.search.auto import policy

        policy.WAIT = 0.004
        space = line(30_000)
        space.dominance = lambda n: (n, 0)
        result = solve(space, threads=2)
        print(result.cost, "zipped" in result.stats.engine_reason)
        print(distances(space, to_goal=True)[0], optimal_dag(space).cost, count_paths(space))
        print(next(shortest_paths(space)).cost, tradeoffs(space)[0].cost)
    """
    words = run(script, library=tmp_path / "library.zip")
    assert words == ["30000", "True", "30000", "30000", "1", "30000", "30000"]


WINDOWS_ON_ARM = vars(sys) | {"platform": "win32", "version": "3.13.1 [MSC v.1942 64 bit (ARM64)]"}


@pytest.mark.parametrize(
    ("patches", "reason"),
    [({"IS_FROZEN": True}, "frozen"), ({"sys": SimpleNamespace(**WINDOWS_ON_ARM)}, "on Arm")],
)
def test_where_nothing_compiles_it_says_why(eager_auto, patches, reason):
    space = Space([0], lambda n: [(n + 1, 1)], lambda n: n == 30_000)
    with mock.patch.dict(vars(linker), patches, target=linker.target.__wrapped__):
        result = solve(space)
        with pytest.raises(SpaceError, match=reason):
            solve(space, engine="compiled")
    assert result.cost == 30_000 and reason in result.stats.engine_reason


def test_a_frozen_program_does_not_start_itself_as_a_worker(monkeypatch):
    monkeypatch.setattr("statesearch.parallel.pools.IS_FROZEN", True)
    monkeypatch.setattr(subprocess, "Popen", None)
    spaces = [Space([start], lambda n: [(n + 1, 1)], lambda n: n == 9) for start in range(3)]
    results = solve_many(spaces, jobs=2, engine="interpreted")
    assert [result.cost for result in results] == [9, 8, 7]


def test_pyinstaller_is_told_of_the_modules_that_are_imported_by_name(monkeypatch):
    project = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text("utf-8"))["project"]
    [folder] = resolve_name(project["entry-points"]["pyinstaller40"]["hook-dirs"])()
    helpers = mock.MagicMock(collect_submodules=lambda package: [f"{package}.*"])
    monkeypatch.setitem(sys.modules, "PyInstaller.utils.hooks", helpers)
    hook = runpy.run_path(os.path.join(folder, "hook-statesearch.py"))
    assert hook["hiddenimports"] == ["statesearch.*", "statesearch_plugins.*"]
