"""A function that does not compile costs that function, and not the search."""

import hashlib
import operator
import re
import time
from itertools import count

import numpy as np
import pytest

from compiling import define
from statesearch import Limits, Space, SpaceError, cross_check, solve


def is_open(place, salt="maze"):
    return hashlib.md5(f"{salt}{place}".encode()).hexdigest()[0] > "1"


class Maze:
    target = np.array([12, 12])

    def starts(self):
        yield 0, 0

    def successors(self, place):
        row, col = place
        for other in ((row + 1, col), (row, col + 1), (row - 1, col), (row, col - 1)):
            if min(other) >= 0 and is_open(other, salt="a"):
                yield other, 1

    def is_goal(self, place):
        return place == (12, 12)

    def heuristic(self, place):
        return np.abs(np.array(place) - self.target).sum()


def outcome(result):
    return result.cost, result.path, result.stats.expanded, result.stats.generated


def test_the_functions_that_stay_in_python_are_named():
    result = solve(Maze(), engine="compiled", threads=2)
    assert outcome(result) == outcome(solve(Maze(), engine="interpreted"))
    assert (result.cost, result.stats.engine, result.stats.threads) == (24, "compiled", 1)
    reason = result.stats.engine_reason
    assert re.search(r"is_open, as test_python_calls.py:\d+", reason)
    assert "Maze.heuristic, as" in reason
    assert reason.endswith("as the compiled code calls Python")


def test_check_names_them_too():
    space = Space([0], lambda n: [(n + 1, 1)] * (n < 9) * is_open(n), (1).__eq__)
    assert "called in Python" in str(cross_check(space))


def rewrites(text):
    for match in re.finditer("ab", text):
        yield text[: match.start()] + "ba" + text[match.end() :]


def test_a_generator_may_stay_in_python():
    space = Space(["aaabbb"], is_goal="bbbaaa".__eq__, neighbors=rewrites)
    result = solve(space, engine="compiled")
    assert (result.cost, result.stats.engine) == (9, "compiled")


@pytest.mark.thorough
@pytest.mark.parametrize(
    "later",
    ["2.5", "True", "np.int64(1)", "np.float32(0.5)", "2**70", "None", "'text' * 40", "(1, 2)"],
)
@pytest.mark.filterwarnings("error")  # the audit must have nothing to say
def test_a_result_of_a_new_kind_gives_pythons_value(later):
    names = define(
        f"""
def value(n):
    re.compile("")
    return 1 if n < 500 else {later}
def moves(n):
    yield n + 1, 1 + (type(value(n)) is not int) + 2 * (value(n) == 1)""",
        re=re,
        np=np,
    )
    space = Space([0], names["moves"], lambda n: n == 600)
    assert solve(space, engine="compiled").cost == solve(space, engine="interpreted").cost


def test_an_exception_comes_through_as_pythons():
    def checked(n):
        return int(re.match(r"\d\d?\d?$", str(n))[0])

    with pytest.raises(TypeError, match="'NoneType' object is not subscriptable"):
        solve(Space([0], lambda n: [(checked(n) + 1, 1)]), engine="compiled")


@pytest.mark.parametrize("stop", [KeyboardInterrupt, SystemExit])
def test_ctrl_c_in_a_call_ends_the_search(stop):
    def after(n):
        if re.match("900", str(n)):
            raise stop
        return n + 1

    with pytest.raises(stop):
        solve(Space([0], lambda n: [(after(n), 1)]), engine="compiled")


def test_the_time_limit_holds_through_slow_calls():
    calls = count()

    def after(n):
        time.sleep(0.002)
        next(calls)
        return n + 1

    space = Space([0], lambda n: [(after(n), 1)], lambda n: n == 3)
    assert solve(space, engine="compiled").stats.engine == "compiled"
    space.starts = lambda: [4]
    result = solve(space, engine="compiled", limits=Limits(max_seconds=0.2))
    assert (result.limit, result.stats.engine) == ("max_seconds", "compiled")
    assert next(calls) < 2000


@pytest.mark.filterwarnings("ignore:.* in compiled code")  # the audit may notice it first
def test_a_function_that_changes_its_argument_or_the_data_is_not_trusted():
    source = """
def ordered(items):
    re.compile("")
    operator.methodcaller("sort")(items)
def moves(n):
    items = [n + 2, n + 1]
    ordered(items)
    yield items[0], 1
def narrow(n):
    if re.match("50$", str(n)):
        eval("STRIDE.__setitem__(0, 1)")
    return 0
def strides(n):
    yield n + STRIDE[0] + narrow(n), 1"""
    names = define(source, re=re, operator=operator, STRIDE=[2])
    assert solve(Space([0], names["moves"], (9).__eq__), engine="compiled").cost == 9
    result = solve(Space([-2000], names["strides"], lambda n: n > 60), engine="compiled")
    assert result.stats.engine == "interpreted"


def test_a_refusal_lists_every_cause():
    source = """
def moves(n):
    digits = re.findall(".", str(n))
    for digit in digits:
        LOG.append(digit)
    print(n)
    yield n + 1, 1
def guess(n):
    return hash(n)"""
    names = define(source, re=re, LOG=[])
    space = Space([0], names["moves"], (3).__eq__, lambda n: names["guess"](n) * 0)
    with pytest.raises(SpaceError) as refusal:
        solve(space, engine="compiled")
    for cause in (":3 calls findall", ":5 changes a list", ":6 calls print", ":9 calls hash"):
        assert cause in str(refusal.value)
