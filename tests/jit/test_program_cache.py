"""A later process uses a stored program only while all that it was made from is the same."""

import os
import subprocess
import sys

import pytest

from statesearch.jit.binding import program_cache
from statesearch.jit.binding.recipe import Conversions
from statesearch.jit.errors import Fault
from statesearch.jit.frontend.program import compile_call
from statesearch.jit.lessons import Lessons

SCRIPT = """
import enum, os, sys
from dataclasses import dataclass, field
from statesearch import Space, solve

N = int(os.environ["N"])
{definitions}
result = solve(Space([start], successors, is_goal), engine="compiled")
assert result.stats.engine == "compiled", result.stats.engine_reason
assert result.cost == solve(result.space, engine="interpreted").cost
print(result.cost, "statesearch.jit.frontend" in sys.modules)
"""
PLAIN = """
start, is_goal = 0, lambda n: n >= 60
successors = lambda n: [(n + step(), 1)]
"""
CASES = {
    "a global": "step = lambda: N" + PLAIN,
    "a default": "def step(n=N): return n" + PLAIN,
    "data": "steps = [N]\nstep = lambda: steps[0]" + PLAIN,
    "a class attribute": "class C: n = N\nstep = lambda: C.n" + PLAIN,
    "a field's default": "@dataclass\nclass C: n: int = N\nstep = lambda: C().n" + PLAIN,
    "a method that is chosen": """
class C:
    two = lambda self: 2
    three = lambda self: 3
    step = two if N == 2 else three
step = lambda: C().step()"""
    + PLAIN,
    "the order of an enum": """
E = enum.Enum("E", ["a", "b"] if N == 2 else ["b", "a"])
step = lambda: 2 if next(iter(E)) is E.a else 3"""
    + PLAIN,
    "what equality compares": """
@dataclass(frozen=True)
class C:
    n: int = field(compare=N == 2)
step = lambda: 3 if C(0) == C(1) else 2"""
    + PLAIN,
    "a base that has no name": """
import collections
class C(collections.namedtuple("C", "a b" if N == 2 else "b a")): pass
step = lambda: C(2, 3).a"""
    + PLAIN,
    "a lambda in a dict": """
OPS = {"a": lambda: 0, "b": (lambda: 2) if N == 2 else lambda: 3}
step = lambda: sum(op() for op in OPS.values())"""
    + PLAIN,
    "the order of lambdas": """
OPS = [("two", lambda: 2), ("three", lambda: 3)][:: 1 if N == 2 else -1]
step = lambda: OPS[0][1]()"""
    + PLAIN,
    "a getter in a list": """
from operator import itemgetter
GETTERS = [itemgetter(0), itemgetter(N - 1)]
step = lambda: sum(get((0, 2, 3)) for get in GETTERS)"""
    + PLAIN,
    "a base class": """
class A: pass
class C(A if N == 2 else object): pass
step = lambda: 2 if isinstance(C(), A) else 3"""
    + PLAIN,
}


@pytest.fixture
def run(tmp_path):
    def answer(definitions, n):
        """The cost, and whether the process had to translate."""
        (tmp_path / "mine.py").write_text(SCRIPT.format(definitions=definitions))
        environment = os.environ | {"N": str(n), "STATESEARCH_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-W", "error", tmp_path / "mine.py"]
        return subprocess.check_output(command, env=environment, text=True).strip()

    return answer


@pytest.mark.thorough
@pytest.mark.parametrize("case", CASES)
def test_a_change_between_processes_is_seen(run, case):
    assert run(CASES[case], 2) == "30 True"
    assert run(CASES[case], 2) == "30 False"
    assert run(CASES[case], 3) == f"20 {case != 'data'}"


@pytest.mark.thorough
def test_the_order_of_a_set_does_not_matter(run, monkeypatch):
    definitions = """
start, is_goal = frozenset({("at", 0), ("lit", "a", 1), ("lit", "b", 2)}), lambda facts: False
successors = lambda facts: [(facts - {fact}, 1) for fact in facts]"""
    for seed in range(5):
        monkeypatch.setenv("PYTHONHASHSEED", str(seed))
        assert run(definitions, 0) == f"None {seed == 0}"


def test_a_stored_program_teaches_the_process_that_fetches_it():
    first = compile_call(shifted, [70], lessons=Lessons())
    program_cache.store("shifted", first.program, None)
    [(program, _)] = program_cache.fetch("shifted", lessons := Lessons())
    with pytest.raises(Fault):
        program.bind([70], Conversions())()
    assert compile_call(shifted, [70], lessons=lessons)() == 1 << 70
    with pytest.raises(Fault):
        compile_call(shifted, [70])()


def shifted(count):
    return 1 << count


def test_an_edit_to_a_helper_is_seen(run):
    assert run("step = lambda: 2" + PLAIN, 0) == "30 True"
    assert run("step = lambda: 3" + PLAIN, 0) == "20 True"
