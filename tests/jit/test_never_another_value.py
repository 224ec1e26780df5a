"""Code on the edge of the subset: it is refused, or faults, or gives what Python gives."""

import functools
import math
import random

import pytest

from compiling import Compiled, define, interpreted
from statesearch import Space, SpaceError, solve
from statesearch.jit.errors import TranslatorBug, Unsupported
from statesearch.jit.frontend import expressions

PRELUDE = """
import itertools, math
from collections import defaultdict, deque
from dataclasses import dataclass
from typing import NamedTuple

class Vec(NamedTuple):
    x: int
    y: int
    def __add__(self, other): return Vec(self[0] + other[0], self[1] + other[1])
    __radd__ = __add__

class Metres(NamedTuple):
    size: int
    def metres(self): return self.size
class Kilometres(NamedTuple):
    size: int
    def metres(self): return 1000 * self.size
@dataclass(frozen=True)
class Trip:
    walk: Metres = Metres(1)
    ride: Kilometres = Kilometres(1)

class Gate:
    TOLL = 1
    def __init__(self): self.width = 2
GATES = [Gate(), Gate()]
GATES[1].TOLL = 9

class Queue(deque):
    def __init__(self): self.name = 1
QUEUE = Queue()

POINTS = [(1, 2), Vec(3, 4)]
EMPTY = {}
def nothing(): return EMPTY.pop(0, None)
def some(n):
    if n > 0:
        return (k for k in range(n - 1))
    return []
"""

BODIES = {
    "an operator on the right of a tuple": "return len((a, b) + Vec(1, 1))",
    "an operator on some paths": "v = Vec(a, b) if a else (a, b); return len(v + (1, 1))",
    "an operator in some of the data": "return len(POINTS[a] + (1, 1))",
    "equal defaults of two classes": "return Trip().walk.metres() + Trip().ride.metres()",
    "an attribute that only one object has": "return GATES[a].TOLL",
    "the truth of a built-in's subclass": "return bool(QUEUE)",
    "a skipped label that is None": """
        edge = (a, 1, nothing())
        label = edge[2] if a else None
        return label is None""",
    "a skipped label that takes from an iterator": """
        numbers = (n for n in range(3))
        edge = (a, 1, f"{next(numbers)}")
        return sum(n + 1 for n in numbers)""",
    "a skipped label that changes a list": """
        held = ([a, b],)
        edge = (a, 1, f"{held[0].pop()}")
        return len(held[0])""",
    "a returned generator used twice": "items = some(a + 2); return sum(items) + sum(items)",
    "the truth of a returned generator": "return bool(some(a))",
    "a lazy map": """
        items, total = [1, 2, 3], 0
        for n in map(abs, items):
            items[2] = 9
            total += n
        return total""",
    "a zipped generator and a list": """
        items, total = [1, 2, 3], 0
        for n, _ in zip((n for n in items), range(3)):
            items[2] = 9
            total += n
        return total""",
    "a zipped generator and an inner list": """
        rows, total = [[1, 2, 3]], 0
        row = rows[0]
        for n, _ in zip((n for n in row), range(3)):
            row[2] = 9
            total += n
        return total""",
    "a zipped generator and a variable": """
        for n, _ in zip((n * a for n in (1, 2, 3)), range(3)):
            a += n
        return a""",
    "a zipped generator that counts": """
        def counting():
            nonlocal a
            for n in range(5):
                a += 1
                yield n
        return len(list(zip(range(2), counting()))), a""",
    "a pool that changes": """
        items, total = [1, 2, 3], 0
        for x, y in itertools.permutations(items, 2):
            items[0] = 9
            total += x * y
        return total""",
    "a chosen list that is then nested": """
        first = [1, 2]
        chosen = first if a else [3, 4]
        rows = [first]
        rows[0][0] = 9
        return chosen[0]""",
    "a chosen list that is then changed": """
        first = [1, 2]
        chosen = first if a else [3, 4]
        chosen[0] = 9
        return first[0]""",
    "two names for a chosen list": """
        if a:
            first = second = [1, 2]
        else:
            first, second = [3], [4]
        first[0] = 9
        return second[0]""",
    "None carried round a loop": """
        last = None
        for n in range(a):
            last = [n]
        return (last if b else None) is None""",
    "a view by position": "return {1: 2}.values()[0]",
}


REFUSED = {
    "the truth of a built-in's subclass",
    "a skipped label that is None",
    "a skipped label that takes from an iterator",
    "a returned generator used twice",
    "the truth of a returned generator",
    "a view by position",
}


@pytest.mark.parametrize("name", BODIES)
def test_no_wrong_value(name):
    body = BODIES[name].strip()
    function = define(f"{PRELUDE}\nif True:\n    def f(a, b):\n        {body}\n")["f"]
    compiled = Compiled(function)
    for pair in [(0, 0), (0, 1), (1, 0), (1, 1)]:
        if name in REFUSED:
            with pytest.raises(Unsupported) as refusal:
                compiled(*pair)
            assert not isinstance(refusal.value, TranslatorBug)
        else:
            assert compiled(*pair) == interpreted(function, pair)


@pytest.mark.parametrize("factory", ["itertools.count().__next__", "lambda: len(IDS)"])
def test_a_default_that_varies_is_refused_and_never_called(factory):
    names = define(f"{PRELUDE}\nIDS = defaultdict({factory})\ndef f(a): return IDS[a] + IDS[a + 1]")
    with pytest.raises(Unsupported, match="default is not a constant"):
        Compiled(names["f"])(1)
    assert names["f"](1) == 1


def test_methods_of_data_are_told_apart():
    compiled = Compiled(define("def f(method): return method(1)")["f"])
    methods = [{1: 5}.get, {1: 6}.get, {1: 6}.__contains__, [7, 1].index, [7, 1, 1].count]
    assert [compiled(method) for method in methods] == ["5", "6", "True", "1", "2"]


def test_distances_are_pythons_to_the_last_bit():
    function = define(
        "import math\ndef f(x, y): return math.hypot(x, y), math.dist((x, 1), (y, x))"
    )
    compiled, rng = Compiled(function["f"]), random.Random(0)
    for _ in range(2000):
        x, y = (rng.choice([rng.random(), rng.randrange(-999, 999), 1e-9]) * 1.0 for _ in "xy")
        assert compiled(x, y) == (repr(math.hypot(x, y)), repr(math.dist((x, 1), (y, x))))


def test_a_bug_in_the_translator_leaves_the_search_interpreted(monkeypatch):
    def broken(*_):
        raise KeyError("oops")

    monkeypatch.setattr(expressions, "_compare", broken)
    space = Space([0], lambda n: [(n + 1, 1)], lambda n: n == 60_000)
    result = solve(space)
    assert (result.cost, result.stats.engine) == (60_000, "interpreted")
    assert "oops" in result.stats.engine_reason
    with pytest.raises(SpaceError, match="oops"):
        solve(space, engine="compiled")


def test_a_refusal_within_a_library_names_the_users_line():
    function = define("import json\ndef f(a):\n    return json.dumps(a)")["f"]
    with pytest.raises(Unsupported, match=r"snippet\d+\.py:3 calls dumps"):
        Compiled(function)(1)


def test_every_space_of_unicode_is_one():
    spaces = define("def f(): return tuple(n for n in range(0x4000) if chr(n).isspace())")["f"]
    assert Compiled(spaces)() == interpreted(spaces, ())


@pytest.mark.skipif(not hasattr(functools, "Placeholder"), reason="new in Python 3.14")
def test_a_placeholder_is_filled_by_the_first_argument():
    names = define("import functools\nf = lambda a: g(a, 5)\nh = lambda *abc: abc")
    names["g"] = functools.partial(names["h"], functools.Placeholder, 2)
    assert Compiled(names["f"])(1) == ("1", "2", "5")
