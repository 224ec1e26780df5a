"""Data that is filled on demand compiles. Any other change of data is left to the interpreter."""

import random
from collections import defaultdict

import pytest

from compiling import Compiled, define, interpreted
from statesearch import Search, Space, solve
from statesearch.jit.errors import Fault, Unsupported

PRELUDE = """
C, ROW, GRID = {3: 9}, [None] * 8, [[-1] * 8 for _ in range(8)]
class Box:
    def __init__(self): self.memo, self.hits, self.calls = {}, 0, 0
    @property
    def is_tired(self): return self.tiredness() > 3
    def tiredness(self): return self.calls + len(self.memo)
BOX, calls, STATS, COUNT = Box(), 0, {"calls": 0, "limit": 5}, [0]
"""
CACHES = {
    "filled, then read": "if n not in C: C[n] = n * n\nreturn C[n] + m",
    "a field, and a list of pairs": """
key = (n, m)
if key in BOX.memo:
    BOX.hits += 1
    found = BOX.memo[key]
else:
    found = []
    for k in range(n): found.append((k, m))
    BOX.memo[key] = found
return tuple(found)""",
    "a recursion through a default": """
if n in memo: return memo[n]
if n < 2: return 1
memo[n] = result = f(n - 1, 0, memo) + f(n - 2, 0, memo)
return result""",
    "get": "v = C.get(n)\nif v is None:\n    v = C[n] = n * n\nreturn v + m",
    "a walrus": "if (v := C.get(n)) is not None: return v\nv = n * n\nC[n] = v\nreturn v",
    "try": "try: return C[n]\nexcept KeyError:\n    C[n] = n * n\n    return C[n]",
    "a list": "if ROW[n] is None: ROW[n] = str(n) * 2\nreturn ROW[n]",
    "rows": """
if GRID[n][m] != -1: return GRID[n][m]
if n and m: GRID[n][m] = f(n - 1, m) + f(n, m - 1)
else: GRID[n][m] = 1
return GRID[n][m]""",
    "both ways": "if (n, m) not in C: C[n, m] = C[m, n] = abs(n - m)\nreturn C[n, m]",
    "in a loop over a set": """
total = 0
for k in {n, m, 7}:
    if k not in C: C[k] = k * k
    total += C[k]
return total""",
}
NO_CACHES = {
    "visited": "if n in C: return False\nC[n] = True\nreturn True",
    "another value on a miss": "if n in C: return C[n]\nC[n] = 0\nreturn 1",
    "a flag": "new = False\nif n not in C:\n    new = True\n    C[n] = 1\nreturn new",
    "a list too": "out = []\nif n not in C:\n    out.append(n)\n    C[n] = 1\nreturn len(out)",
    "its length": "if n not in C: C[n] = len(C)\nreturn C[n]",
    "its length later": "if n not in C: C[n] = n\nreturn len(C)",
    "another entry": "if n not in C: C[n] = n\nreturn m in C",
    "another key": "if n not in C: C[n] = n\nn = 3 - n\nreturn C[n]",
    "the best so far": "if n not in C or m < C[n]: C[n] = m\nreturn C[n]",
    "the first to come": "for k in range(m):\n    if n not in C: C[n] = k",
    "overwritten": "if n not in C: C[n] = n\nC[n] += 1\nreturn C[n]",
    "changed afterwards": "if n not in memo: memo[n] = [n]\nmemo[n].append(m)",
    "within other data": "if n not in C: C[n] = n\nreturn len(HOLDER[0])",
    "through a property": "if n not in BOX.memo: BOX.memo[n] = n\nreturn BOX.is_tired",
    "a counter that is read": "BOX.calls += 1\nreturn BOX.calls",
    "a counter in a property": "BOX.calls += 1\nreturn BOX.is_tired",
    "a count that is read": "STATS['calls'] += 1\nreturn STATS['calls']",
    "a count that was read": "old = COUNT[0]\nCOUNT[0] += 1\nreturn old",
    "a count among values": "STATS['calls'] += 1\nreturn sum(STATS.values())",
    "a count in a cache": "if n not in C: C[n] = n\nC[3] += 1\nreturn C[n]",
    "a count within other data": "C[3] += 1\nreturn HOLDER[0][3]",
    "a global that is read": "global calls\ncalls += 1\nreturn calls",
}


def defined(body):
    indented = "\n    ".join(body.strip().splitlines())
    return define(f"{PRELUDE}\nHOLDER = [C]\ndef f(n, m, memo={{}}):\n    {indented}")


@pytest.mark.parametrize("name", CACHES)
def test_a_cache_gives_pythons_values(name):
    rng = random.Random(name)
    pairs = [(rng.randrange(8), rng.randrange(8)) for _ in range(12)]
    names = defined(CACHES[name])
    run = define("def run(pairs): return tuple([f(n, m) for n, m in pairs])", f=names["f"])["run"]
    compiled = Compiled(run)
    ours = compiled(pairs)
    assert ours == interpreted(run, [pairs]) and ours is not Fault


def test_a_cache_starts_from_its_present_entries():
    names = defined("if n not in C: C[n] = n\nreturn C[n]")
    compiled = Compiled(names["f"])
    assert (compiled(3, 0), compiled(4, 0)) == ("9", "4")


@pytest.mark.parametrize("name", NO_CACHES)
def test_what_is_no_cache_is_refused(name):
    with pytest.raises(Unsupported, match="changes"):
        Compiled(defined(NO_CACHES[name])["f"])(1, 2)


def test_counts_are_added_to_pythons_variables():
    names = defined("global calls\ncalls += n\nfor _ in range(m): BOX.calls += 1\nreturn 0")
    compiled = Compiled(names["f"])
    compiled(5, 2), compiled(1, 4)
    assert (names["calls"], names["BOX"].calls) == (6, 6)


def test_counts_are_added_to_the_items_of_dicts_and_lists():
    names = defined("STATS['calls'] += n\nCOUNT[0] -= m\nif n > 9: STATS['big'] += 1\nreturn 0")
    stats = names["STATS"] = defaultdict(int)
    compiled = Compiled(names["f"])
    compiled(5, 2), compiled(1, 4)
    assert (stats, names["COUNT"]) == ({"calls": 6}, [-6])


def test_setdefault_reads_data_and_leaves_a_new_key_to_python():
    compiled = Compiled(defined("return C.setdefault(n, m)")["f"])
    assert (compiled(3, 0), compiled(4, 0)) == ("9", Fault)


def test_a_search_in_slices_may_count_and_fill_a_cache():
    calls, steps = 0, {}

    def successors(n):
        nonlocal calls
        calls += 1
        if n not in steps:
            steps[n] = [(n + 1, 1), (n + 2, 3)]
        yield from steps[n]

    space = Space([0], successors, lambda n: n == 50)
    search = Search(space, engine="compiled")
    while (result := search.advance(10)) is None:
        pass
    assert (result.cost, result.stats.engine) == (50, "compiled")
    assert calls >= result.stats.expanded
    assert solve(space, engine="compiled").cost == 50
