import itertools
import linecache
import multiprocessing
import os
import subprocess
import sys
import weakref
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import pytest

from parallel.wine import skip_under_wine
from statesearch import Limits, OptionError, Space, SpaceError, StateSearchError, solve_many


class Rung(NamedTuple):
    height: int


@dataclass(frozen=True)
class Ladder:
    top: int
    cost: int = 1

    def starts(self):
        return [Rung(0)]

    def successors(self, rung):
        yield Rung(rung.height + 1), self.cost, "up"

    def is_goal(self, rung):
        return rung.height == self.top


def processes():
    skip_under_wine("every ProcessPoolExecutor hangs")
    return ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))


@pytest.fixture(params=["here", "jobs", "threads", "processes"])
def where(request):
    if request.param in ("here", "jobs"):
        yield {"jobs": 2 if request.param == "jobs" else None}
        return
    with ThreadPoolExecutor(2) if request.param == "threads" else processes() as executor:
        yield {"executor": executor}


def test_results_are_whole_and_in_order_and_a_failure_keeps_its_place(where):
    spaces = [Ladder(3), Ladder(1, cost=-1), Ladder(10**6), *map(Ladder, range(100))]
    first, failed, cut, *rest = solve_many(spaces, limits=Limits(max_states=200), **where)
    assert isinstance(failed, SpaceError)
    assert cut.status == "limit"
    assert [result.cost for result in rest] == list(range(100))
    assert first.space is spaces[0]
    assert [type(state) for state in first.path] == [Rung] * 4
    assert [step.label for step in first.steps] == ["up"] * 3


@pytest.mark.parametrize("where", ["here", "jobs", "threads"], indirect=True)
def test_an_endless_supply_streams(where):
    results = solve_many(map(Ladder, itertools.count()), **where)
    assert [result.cost for result in itertools.islice(results, 5)] == [0, 1, 2, 3, 4]
    results.close()


def test_a_failure_can_be_raised_instead():
    results = solve_many([Ladder(1), Ladder(1, cost=-1)], return_exceptions=False)
    assert next(results).cost == 1
    with pytest.raises(SpaceError, match="-1"):
        next(results)


@pytest.mark.parametrize("where", ["here", "jobs", "threads"], indirect=True)
def test_an_error_of_the_supply_comes_after_the_results_before_it(where):
    def spaces():
        yield from map(Ladder, range(3))
        raise KeyError("no more")

    costs = []
    with pytest.raises(KeyError, match="no more"):
        for result in solve_many(spaces(), **where):
            costs.append(result.cost)
    assert costs == [0, 1, 2]


@pytest.mark.parametrize(
    "arguments",
    [{"jobs": -1}, {"jobs": 1.5}, {"algorithm": "bsf"}, {"limits": 3}, {"executor": 3}],
)
def test_a_bad_argument_is_an_error_at_once(arguments):
    with pytest.raises(OptionError):
        solve_many([], **arguments)


def test_an_exception_that_does_not_unpickle_still_arrives():
    class Picky(Exception):
        def __init__(self, first, second):
            super().__init__(first + second)

    def moves(state):
        raise Picky("no ", "luck")

    (failed,) = solve_many([Space([0], moves, bool)], jobs=2)
    assert "Picky: no luck" in str(failed)


def test_a_broken_executor_loses_only_the_case_that_broke_it():
    spaces = [Ladder(1), Space([0], lambda state: os._exit(9), bool), *map(Ladder, range(20))]
    with processes() as executor, pytest.warns(UserWarning, match="has broken"):
        first, failed, *rest = solve_many(spaces, executor=executor)
    assert isinstance(failed, StateSearchError)
    assert [result.cost for result in [first, *rest]] == [1, *range(20)]


def test_code_with_no_file_compiles_on_a_worker(monkeypatch):
    cell = "def moves(n):\n    yield n + 1, 1\ndef is_goal(n):\n    return n == 4\n"
    entry = len(cell), None, cell.splitlines(keepends=True), "<cell 1>"
    monkeypatch.setitem(linecache.cache, "<cell 1>", entry)  # as a notebook does
    exec(compile(cell, "<cell 1>", "exec"), names := {"__name__": "__main__"})
    space = Space([0], names["moves"], names["is_goal"])
    (result,) = solve_many([space], jobs=2, engine="compiled", return_exceptions=False)
    assert (result.cost, result.stats.engine) == (4, "compiled")


SCRIPT = """
from typing import NamedTuple
from statesearch import Space, solve_many

class Count(NamedTuple):
    n: int

SLOW = frozenset(map(Count, range(8, 500)))

def moves(state):
    yield Count(state.n + 1), 2 if state in SLOW else 1

spaces = [Space([Count(n)], moves, lambda state: state.n == 9) for n in range(3)]
results = list(solve_many(spaces, jobs=2, engine=ENGINE))
print([(result.cost, type(result.path[0]) is Count) for result in results])
"""


@pytest.mark.parametrize(
    "engine", ["interpreted", pytest.param("compiled", marks=pytest.mark.thorough)]
)
def test_a_script_needs_no_main_guard(tmp_path, engine):
    (tmp_path / "script.py").write_text(SCRIPT.replace("ENGINE", repr(engine)))
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[(10, True), (9, True), (8, True)]\n", "")


CACHING_SCRIPT = """
from functools import cache
from statesearch import Space, solve_many

@cache
def price(n):
    return price(n - 1) if n else toll

def spaces():
    global toll
    for toll in range(1, 6):
        price.cache_clear()
        yield Space([0], lambda n: [(n + 1, price(n))], lambda n: n == 3)

print([result.cost for result in solve_many(spaces(), jobs=2)])
"""


def test_a_cached_function_of_a_script_travels_empty(tmp_path):
    (tmp_path / "script.py").write_text(CACHING_SCRIPT)
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[3, 6, 9, 12, 15]\n", "")


ANNOTATED_SCRIPT = """
from dataclasses import dataclass
from statesearch import Space, solve_many

@dataclass(frozen=True)
class State:
    n: OnlyForTypeCheckers

def moves(state: State, step: OnlyForTypeCheckers = 1) -> "State" | None:
    yield State(state.n + step), 1

spaces = [Space([State(n)], moves, lambda state: state.n == 5) for n in (0, 1)]
print([(result.cost, result.path[-1]) for result in solve_many(spaces, jobs=2)])
"""


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are not yet deferred")
def test_annotations_that_cannot_be_evaluated_do_not_keep_a_case_from_a_worker(tmp_path):
    (tmp_path / "script.py").write_text(ANNOTATED_SCRIPT)
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[(5, State(n=5)), (4, State(n=5))]\n", "")


MODEL = """
import functools, threading
class Marker: pass
LOCK, NOTHING, STEPS, top = threading.Lock(), Marker(), [0], 0

def traced(function):
    return functools.wraps(function)(lambda *arguments: function(*arguments))

class Prices:
    factor = 0
    @property
    def now(self):
        return self.factor * STEPS[0]

@traced
def moves(n, extra=NOTHING):
    with LOCK:
        return [(n + 1, prices.now if extra is NOTHING else extra)]

prices = Prices()
"""


def test_the_variables_of_an_imported_module_travel(tmp_path, monkeypatch):
    (tmp_path / "imported_model.py").write_text(MODEL)
    monkeypatch.syspath_prepend(tmp_path)
    import imported_model as model

    def spaces():
        for n in (1, 2, 3):
            model.top = model.STEPS[0] = model.Prices.factor = n
            yield Space([0], model.moves, lambda state: state == model.top)

    assert [each.cost for each in solve_many(spaces(), jobs=2)] == [1, 8, 27]


def test_the_results_read_like_a_list():
    results = solve_many(Ladder(top) for top in (1, 2, 3))
    assert (results[1].cost, len(results), results[-1].cost) == (2, 3, 3)
    assert [each.cost for each in results] == [each.cost for each in results[:]] == [1, 2, 3]
    assert (next(results).cost, [each.cost for each in results]) == (1, [2, 3])
    assert solve_many([]) == []
    assert solve_many(map(Ladder, itertools.count()))[4].cost == 4


def test_a_loop_keeps_no_result_that_it_has_passed():
    seen = []
    for result in solve_many(map(Ladder, range(5))):
        seen.append(weakref.ref(result))
        assert not any(earlier() for earlier in seen[:-2])


def test_a_batch_that_raised_never_looks_whole():
    # `list` asks for the length first, and passes over a TypeError from that.
    results = solve_many(Ladder(top + 1) for top in (1, None))
    for _ in range(2):
        with pytest.raises(TypeError, match="NoneType"):
            list(results)


@pytest.mark.parametrize("kind", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_results_that_are_read_after_the_executor_has_closed(kind):
    with kind(1) as executor:
        results = solve_many([Ladder(2)], executor=executor)
    with pytest.warns(UserWarning, match="shut down before the results were read"):
        assert [each.cost for each in results] == [2]
