"""The checks keep to their limits, and do what they can with an endless space."""

import time
import tracemalloc
from itertools import count
from pathlib import Path

import pytest

from statesearch import Limits, Space, cross_check
from statesearch.support import memory
from statesearch.verify import budget

pytestmark = pytest.mark.usefixtures("uncompiled")


@pytest.fixture
def small_default(monkeypatch):
    monkeypatch.setattr(budget, "MAX_STATES", 300)


def doubling(**hints):
    return Space([1], lambda n: [(n + 1, 1), (2 * n, 1)], lambda n: n == 10, **hints)


def test_an_endless_space_is_checked_within_the_cost_of_its_answer(small_default):
    report = cross_check(doubling())
    assert report.ok and "algorithms" in report.checked
    assert "checked the 12 that lie within the cost of the answer, 4" in str(report)


def test_an_endless_space_with_no_answer_is_not_checked(small_default):
    report = cross_check(Space([0], lambda n: [(n + 1, 1)], lambda n: n < 0))
    assert [finding.kind for finding in report.findings] == ["not checked"]


def test_a_wrong_hint_is_found_in_an_endless_space(small_default):
    assert (
        cross_check(doubling(heuristic=lambda n: max(10 - n, 0))).failures[0].check == "heuristic"
    )
    [failure, *_] = cross_check(doubling(dominance=lambda n: (0, n))).failures
    assert failure.check == "dominance"


def test_right_hints_raise_no_alarm_at_the_edge_of_what_was_checked(small_default):
    def walk(state):  # resting gains fuel, which is never needed
        at, fuel = state
        return [((at + 1, fuel), 1), ((at - 1, fuel), 1), ((at, fuel + 1), 1)]

    def back(state):
        at, fuel = state
        return [((at + 1, fuel), 1), ((at - 1, fuel), 1), *[((at, fuel - 1), 1)] * (fuel > 0)]

    hints = {"heuristic": lambda s: abs(4 - s[0]), "dominance": lambda s: s, "predecessors": back}
    report = cross_check(Space([(0, 0)], walk, lambda s: s[0] == 4, **hints))
    assert report.ok, report
    assert {"heuristic", "dominance", "predecessors"} <= report.checked


@pytest.mark.parametrize("slow", ["starts", "successors", "heuristic", "dominance"])
def test_the_time_limit_holds_whichever_method_is_slow(slow):
    calls = count()

    def method(name, value):
        def call(*state):
            if name == slow:
                next(calls)
                time.sleep(0.01)
            return value(*state)

        return call

    space = Space(
        lambda: map(method("starts", int), range(100)),
        method("successors", lambda n: []),
        lambda n: n == 99,
        method("heuristic", lambda n: 0),
        method("dominance", lambda n: (n, 0)),
    )
    report = cross_check(space, Limits(max_seconds=0.05))
    assert "max_seconds was reached" in report.findings[0].message
    assert next(calls) <= 7


@pytest.mark.parametrize("starts", [lambda: [0], count])
def test_the_peak_stays_within_the_memory_limit(starts, monkeypatch):
    monkeypatch.setattr(memory, "resident", lambda: tracemalloc.get_traced_memory()[0])
    monkeypatch.setattr("statesearch.core.budget.SLICE_SECONDS", 0)
    space = Space(starts, lambda n: [(n + 1, 1)], lambda n: n < 0)
    tracemalloc.start()
    try:
        report = cross_check(space, Limits(max_memory=1_000_000))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "max_memory was reached" in report.findings[0].message
    assert peak < 1_100_000


ENDLESS_PLUGIN = """
import time
from statesearch import Example, Problem, Space, hookimpl

def parse(source):
    goal, pause = map(float, source.text.split())
    return Space([0], lambda n: time.sleep(pause) or [(n + 1, 1)], lambda n: n == goal)

@hookimpl
def statesearch_problem():
    return Problem("Count", parse, examples=[Example(text, "5") for text in {}])
"""


def test_the_command_passes_an_endless_space_and_says_how(cli, edited):
    Path("count.py").write_text(ENDLESS_PLUGIN.format(["5 0"]))
    done = cli("check", "count.py", "--max-states", 100)
    assert done.exit_code == 0
    assert "checked the 6 that lie within the cost of the answer, 5" in done.stdout


def test_the_command_stops_at_the_first_space_that_runs_out_of_time(cli, edited):
    Path("count.py").write_text(ENDLESS_PLUGIN.format(["-1 0.01"] * 9))
    done = cli("check", "count.py", "--max-seconds", 0.03)
    assert done.exit_code == 3
    assert "count: 1 example\n" in done.stdout and "max_seconds was reached" in done.stdout
