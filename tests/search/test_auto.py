"""How the switch carries out `auto`'s rules. The benchmark has the real times."""

import os
import subprocess
import sys
import time
from itertools import count

import pytest

from compiling import define
from statesearch import Limits, Search, Space, solve
from statesearch.engines.compiled import engine as compiled
from statesearch.jit.backend import disk
from statesearch.jit.backend.loader import Loading
from statesearch.jit.interrupts import checkpoint
from statesearch.search.auto import histories, policy
from statesearch.search.auto.changes import CallLog


@pytest.fixture(autouse=True)
def fresh_process(monkeypatch, tmp_path):
    monkeypatch.setenv("STATESEARCH_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(histories, "_histories", {})


def count_to(goal):
    return Space([0], lambda n: [(n + 1, 1)], lambda n: n == goal)


def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


def endless_translation(*_):
    while True:
        spin(0.001)
        checkpoint()


def test_code_that_another_process_has_compiled_needs_no_wait(monkeypatch):
    def counting(goal):
        return Space([0], lambda n: [(n + 1, 2)], lambda n: n == goal)

    monkeypatch.setattr(policy, "WAIT", 1000)
    assert solve(counting(50_000)).stats.engine == "interpreted"
    solve(counting(5), engine="compiled")
    monkeypatch.setattr(histories, "_histories", {})
    assert solve(counting(50_000)).stats.engine == "compiled"


def test_optimised_code_is_cached_though_the_process_ends_first(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from statesearch import Space, solve\n"
        "print(solve(Space([0], lambda n: [(n + 1, 1)], lambda n: n == 300_000)).stats.engine)\n"
    )
    run = subprocess.run([sys.executable, "-Werror", script], capture_output=True, env=os.environ)
    assert (run.stdout.strip(), run.stderr) == (b"compiled", b"")
    for _ in range(600):  # the entries are the note, the program, its draft and its optimised code
        if sum(path.suffix == ".code" for path, _ in disk.entries()) == 4:
            return
        time.sleep(0.05)
    pytest.fail(f"the cache has only {disk.entries()}")


def test_a_pause_of_the_process_does_not_count_against_compiling(monkeypatch):
    def paused(*arguments, prepare=compiled.prepare):
        time.sleep(0.5)
        return prepare(*arguments)

    solve(count_to(5), engine="compiled")
    monkeypatch.setattr(compiled, "prepare", paused)
    solve(count_to(5), engine="compiled")
    (history,) = histories._histories.values()
    assert history.setup < 0.5


def test_replaying_the_log_of_a_sliced_search_does_not_count_as_setup(eager_auto, monkeypatch):
    monkeypatch.setattr(CallLog, "still_holds", lambda log: spin(0.5) or True)
    search = Search(count_to(50_000))
    while not (result := search.advance(1000)):
        pass
    (history,) = histories._histories.values()
    assert result.stats.engine == "compiled"
    assert history.setup < 0.5


def test_data_that_would_take_long_to_convert_is_left_alone(eager_auto, monkeypatch):
    monkeypatch.setattr(policy.History, "converting_seconds", lambda history: 1e-9)
    names = define("def moves(n): return ROADS[n]", ROADS=[[(n + 1, 1)] for n in range(60_000)])
    result = solve(Space([0], names["moves"], lambda n: n == 50_000))
    assert (result.cost, result.stats.engine) == (50_000, "interpreted")
    assert "longer to convert" in result.stats.engine_reason


def test_rows_are_sized_by_the_states_that_the_interpreter_has_seen(eager_auto, monkeypatch):
    builds, build = [], compiled._build
    monkeypatch.setattr(compiled, "_build", lambda *all_: builds.append(1) or build(*all_))
    source = "def moves(s): yield (s[0] + 1, 'x' * min(s[0] // 100, 100)), 1"
    result = solve(Space([(0, "")], define(source)["moves"], lambda s: s[0] == 30_000))
    assert (result.cost, result.stats.engine, len(builds)) == (30_000, "compiled", 1)


@pytest.mark.parametrize("stage", ["translating", "LLVM"])
def test_the_time_limit_holds_while_compiling(stage, monkeypatch):
    def endless_llvm(loading, check):
        while True:
            check()

    if stage == "LLVM":
        monkeypatch.setattr(Loading, "result", endless_llvm)
    else:
        monkeypatch.setattr(compiled, "_reuse", endless_translation)
    result = solve(count_to(-1), engine="compiled", limits=Limits(max_seconds=0.2))
    assert (result.limit, result.stats.expanded) == ("max_seconds", 0)


def test_a_refusal_is_remembered(eager_auto, monkeypatch):
    tries = []

    def refuse(*_):
        tries.append(spin(0.02))
        raise compiled.Unsupported("is hopeless")

    monkeypatch.setattr(compiled, "_reuse", refuse)
    reasons = [solve(count_to(n)).stats.engine_reason for n in (25_000, 5000, 5000)]
    assert len(tries) == 1
    assert all(reason.endswith("is hopeless") for reason in reasons)


def test_compiled_code_that_is_slower_is_given_up(monkeypatch):
    def crawl(prepared, context):
        for context.expanded in count(1):
            yield spin(0.005)

    monkeypatch.setattr(policy, "WAIT", 0.004)
    monkeypatch.setattr(policy, "RISK", 0.02)
    monkeypatch.setattr(compiled.Prepared, "start", crawl)
    result = solve(count_to(100_000))
    assert (result.cost, result.stats.engine_reason) == (100_000, "the compiled code was no faster")
