"""`auto` risks little on compiling. The clocks are stand-ins; the benchmark has the real times."""

import time
from array import array
from contextlib import suppress
from dataclasses import replace
from itertools import count

import pytest

from compiling import define
from statesearch import Limits, Space, solve
from statesearch.engines.compiled import engine as compiled
from statesearch.jit.backend.loader import Loading
from statesearch.jit.interrupts import checkpoint
from statesearch.search.auto import engine_choice


@pytest.fixture(autouse=True)
def fresh_process(monkeypatch, tmp_path):
    monkeypatch.setenv("STATESEARCH_CACHE_DIR", str(tmp_path))  # with no note of what has paid
    monkeypatch.setattr(engine_choice, "_histories", {})
    monkeypatch.setattr(engine_choice, "_allowance", engine_choice._Allowance())
    monkeypatch.setattr(engine_choice, "LARGE_EDGES", 1000)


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


def test_the_interpreter_goes_on_while_llvm_works(eager_auto, monkeypatch):
    monkeypatch.setattr(Loading, "ready", lambda loading: False)
    result = solve(count_to(5000))
    assert (result.cost, result.stats.engine) == (5000, "interpreted")
    assert result.stats.engine_reason == "the search ended before its machine code was ready"
    monkeypatch.setattr(Loading, "ready", lambda loading: True)
    monkeypatch.setattr(compiled, "_build", None)  # the next search needs no translation
    assert solve(count_to(5000)).stats.engine == "compiled"


@pytest.mark.parametrize(("converting", "engine"), [(0, "compiled"), (1000, "interpreted")])
def test_catching_up_on_large_data_counts_as_overhead(converting, engine, monkeypatch):
    prepared = compiled._prepared
    monkeypatch.setattr(
        compiled, "_prepared", lambda *all_: replace(prepared(*all_), setup_seconds=converting)
    )
    monkeypatch.setattr(engine_choice._Allowance, "add", lambda *_: 100)
    monkeypatch.setattr(engine_choice, "MOST_LOSS", 100)
    monkeypatch.setattr(Loading, "ready", lambda loading: True)
    assert solve(count_to(5000)).stats.engine == engine


def test_code_that_has_paid_in_another_process_is_translated_without_taking_turns(monkeypatch):
    def counting(goal):
        return Space([0], lambda n: [(n + 1, 2)], lambda n: n == goal)

    solve(counting(500_000), engine="compiled")
    monkeypatch.setattr(engine_choice, "_histories", {})
    monkeypatch.setattr(compiled, "_programs", [])
    monkeypatch.setattr(engine_choice, "ALLOWANCE_SECONDS", 0)
    assert solve(counting(3000)).stats.engine == "compiled"


@pytest.mark.parametrize(("seconds", "engine"), [(None, "compiled"), (60, "interpreted")])
def test_code_that_has_paid_in_another_process_is_waited_for(seconds, engine, monkeypatch):
    """Or LLVM would be ended with each process, if it takes longer than the search."""

    def counting(goal):
        return Space([0], lambda n: [(n + 1, 3)], lambda n: n == goal)

    solve(counting(500_000), engine="compiled")
    monkeypatch.setattr(engine_choice, "_histories", {})
    monkeypatch.setattr(Loading, "ready", lambda loading: False)
    result = solve(counting(30_000), limits=Limits(max_seconds=seconds))
    assert (result.cost, result.stats.engine) == (90_000, engine)


def test_a_translation_that_was_overtaken_is_finished_by_the_next_process(monkeypatch):
    def counting():
        return Space([0], lambda n: [(n + 1, 4)], lambda n: n == 5000)

    monkeypatch.setattr(engine_choice, "ALLOWANCE_SECONDS", 0)
    with monkeypatch.context() as slow:
        slow.setattr(compiled, "_reuse", endless_translation)
        assert solve(counting()).stats.engine == "interpreted"
    monkeypatch.setattr(engine_choice, "_histories", {})
    assert solve(counting()).stats.engine == "compiled"


def test_a_refusal_withdraws_the_note(monkeypatch):
    def refuse(*_):
        raise compiled.Unsupported("is hopeless")

    monkeypatch.setattr(engine_choice, "ALLOWANCE_SECONDS", 0)
    reasons = []
    for translation in (endless_translation, refuse, endless_translation, endless_translation):
        monkeypatch.setattr(engine_choice, "_histories", {})
        monkeypatch.setattr(compiled, "_reuse", translation)
        result = solve(count_to(5000), limits=Limits(max_seconds=20))
        reasons.append((result.cost, result.stats.engine_reason.split()[-1]))
    assert reasons == [(5000, word) for word in ("ready", "hopeless", "ready", "ready")]


@pytest.mark.parametrize("log", [array("q", [1]), bytearray([1])])
def test_the_interpreter_may_resize_a_buffer_that_the_translator_has_read(log, monkeypatch):
    source = """
def moves(n):
    cost, after = LOG[0], sorted([n, n + 1, n + 2])[1]
    LOG.append(7)
    return [(after, cost)]"""
    locked = lambda chooser: not can_resize(log)  # noqa: E731
    monkeypatch.setattr(engine_choice.EngineChooser, "is_overspent", property(locked))
    result = solve(Space([0], define(source, LOG=log)["moves"], lambda n: n == 5000))
    assert result.cost == 5000
    assert result.stats.engine_reason.endswith("resizes an array or a bytearray")


def can_resize(buffer):
    with suppress(BufferError):
        return buffer.append(7) is None
    return False


def test_the_interpreter_overtakes_a_long_translation(monkeypatch):
    monkeypatch.setattr(engine_choice, "ALLOWANCE_SECONDS", 0.005)
    monkeypatch.setattr(compiled, "_reuse", endless_translation)
    assert solve(count_to(5000)).cost == 5000
    with pytest.raises(ZeroDivisionError):
        solve(Space([0], lambda n: [(n + 1, 1 + 0 // (n - 5000))], lambda n: n < 0))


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


def test_a_refusal_is_remembered(monkeypatch):
    tries = []

    def refuse(*_):
        tries.append(spin(0.02))
        raise compiled.Unsupported("is hopeless")

    monkeypatch.setattr(compiled, "_reuse", refuse)
    reasons = [solve(count_to(3000)).stats.engine_reason for _ in range(5)]
    assert len(tries) == 1
    assert all(reason.endswith("is hopeless") for reason in reasons)


def test_compiled_code_that_is_slower_is_given_up(eager_auto, monkeypatch):
    def crawl(prepared, context):
        for context.expanded in count(1):
            yield spin(0.005)

    monkeypatch.setattr(engine_choice, "MOST_LOSS", 0.01)
    monkeypatch.setattr(compiled.Prepared, "start", crawl)
    result = solve(count_to(3000))
    assert (result.cost, result.stats.engine_reason) == (3000, "the compiled code was no faster")


def test_a_small_search_after_a_large_one_converts_nothing(eager_auto):
    names = define("def moves(n): return ROADS[n]", ROADS=[[(n + 1, 1)] for n in range(60_000)])
    large, small = (solve(Space([0], names["moves"], lambda n: n == end)) for end in (5000, 5))  # noqa: B023
    assert (large.stats.engine, small.stats.engine) == ("compiled", "interpreted")
    assert small.stats.compile_seconds == 0
