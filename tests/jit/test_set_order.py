"""A value never depends on the order of a set, and loops whose turns commute still compile."""

import functools
import itertools
import math
import textwrap
from collections import Counter, defaultdict

import pytest

from compiling import Compiled, define, interpreted
from statesearch import Space, solve
from statesearch.jit.errors import Fault

# Python goes over these ints by their low bits, and compiled code in the order that they came.
NUMBERS = [(5, 2, 7, 1), (9, 3, 8, 16, 1), (6, 4, 2)]
NAMES = {**vars(itertools), "math": math, "Counter": Counter, "defaultdict": defaultdict}

COMMUTING = [
    "return sum(x * x for x in s), sum(s), min(s), max(s, key=lambda x: -x), len(list(s))",
    "return any(x > 7 for x in s), all(x for x in s), 3 in [x + 1 for x in s]",
    "return tuple(sorted(s)), sorted(s, key=lambda x: -x)[0], sorted([-x for x in s])[1]",
    "return frozenset(x // 2 for x in s), Counter(x % 2 for x in s)[1]",
    "return math.fsum(x / 10 for x in s), sum(math.inf if x == 7 else x for x in s)",
    "return {x: x * x for x in s}.get(2), next(x for x in s if x == numbers[0])",
    "return sum(a * 10 + b for a, b in permutations(s, 2)), sum(a - b for a, b in product(s, s))",
    "return sum(max(pair) * len(pair) for pair in combinations(s, 2))",
    "return frozenset(frozenset(pair) for pair in combinations([x for x in s if x > 1], 2))",
    "return next(iter({x for x in s if x == numbers[0]})), {numbers[0]}.pop()",
    """
    total, mask, low, high, seen = 0, 0, math.inf, 0, False
    for x in s:
        total += x
        total = total - 1
        mask |= 1 << x
        low = min(low, x)
        if x > high:
            high = x
        if x == 7:
            seen = True
    return total, mask, low, high, seen
    """,
    """
    total = 0
    for x in s:
        if x == 16:
            return -1
        total += x
    return total
    """,
    """
    x = half = ok = 1
    for x in s:
        half = x // 2
        if half == 3:
            ok = 0
            break
    return ok
    """,
    """
    items, evens, counts, cells = [], set(), defaultdict(int), [0] * 20
    for x in s:
        items.append(x)
        evens.add(x & ~1)
        counts[x % 3] += x
        cells[x] = 1
    items.sort()
    return tuple(items), frozenset(evens), counts[1], tuple(cells)
    """,
    """
    s.discard(numbers[0])
    return sum(s), max(x for x in s)
    """,
]
DEPENDING = [
    "return list(s)[0]",
    "return tuple(s)",
    "return [*s][-1]",
    "return s.pop()",
    "return next(iter(s))",
    "return min(s, key=lambda x: x % 2 * 0)",
    "return max([x for x in s], key=bool)",
    "return sorted(s, key=bool)[0]",
    "return ''.join(str(x) for x in s)",
    "return sum(i * x for i, x in enumerate(s))",
    "return sum(a * b for a, b in zip(s, range(9)))",
    "return sum(islice(s, 2))",
    "return sum(x / 10 for x in s)",
    "return sum(([x] for x in s), [])[0]",
    "return {0: x for x in s}[0]",
    "return next(iter({x: 0 for x in s}))",
    "return {x: 0 for x in s}.popitem()",
    "return Counter(x for x in s).most_common(1)[0]",
    "return sum(a - b for a, b in combinations(s, 2))",
    "return frozenset(combinations(s, 2))",
    "return next(permutations(s))",
    "return (list(s) + [0]).index(numbers[0])",
    "return list(s) == sorted(s)",
    "return next(reversed(list(s)))",
    "return sum(accumulate(s))",
    "return cached(frozenset(s))[0]",
    "a, *rest = s\nreturn a",
    "s.discard(numbers[0])\nreturn list(s)[0]",
    "for x in s:\n    return x",
    "for x in s:\n    pass\nreturn x",
    "for x in s:\n    if x > 1:\n        break\nreturn x",
    "for x in s:\n    if x > 4:\n        return 1\n    if x < 3:\n        return 0",
    "code = 0\nfor x in s:\n    code = code * 10 + x\nreturn code",
    "n = 0\nfor x in s:\n    n += x\n    n *= 2\nreturn n",
    "n = 0\nfor x in s:\n    if n < 5:\n        n += x\nreturn n",
    "n = 0\nfor x in s:\n    n += 1\n    if x == numbers[0]:\n        break\nreturn n",
    "n = 0.0\nfor x in s:\n    n += x / 10\nreturn n",
    "odd = False\nfor x in s:\n    if x % 2:\n        odd = True\n    else:\n        odd = 0\nreturn odd",  # noqa: E501
    "kept = set()\nfor x in s:\n    if not kept:\n        kept.add(x)\nreturn sum(kept)",
    "cells = [0]\nfor x in s:\n    cells[0] = x\nreturn cells[0]",
    "out = []\nfor x in s:\n    out.append(x)\n    if x == numbers[0]:\n        break\nreturn len(out)",  # noqa: E501
    "d = defaultdict(list)\nfor x in s:\n    d[0].append(x)\nreturn d[0][0]",
    "out = []\nfor _ in range(2):\n    first = out[:1]\n    out += s\nreturn first[0]",
]


def function_of(body):
    source = "@cache\ndef cached(s):\n    return [x for x in s]\n\n"
    source += "def f(numbers):\n    s = set(numbers)\n"
    lines = textwrap.indent(textwrap.dedent(body), "    ")
    return define(source + lines + "\n", cache=functools.cache, **NAMES | {"__name__": "s"})["f"]


@pytest.mark.parametrize("body", COMMUTING)
def test_turns_that_commute_give_pythons_value(body):
    function = function_of(body)
    compiled = Compiled(function)
    for numbers in NUMBERS:
        assert compiled(list(numbers)) == interpreted(function, [numbers]) != Fault


@pytest.mark.parametrize("body", DEPENDING)
def test_a_value_that_depends_on_the_order_is_a_fault(body):
    compiled = Compiled(function_of(body))
    assert compiled([5, 2, 7, 1]) is Fault
    assert any("order of a set" in cause for cause, _ in compiled.program.faults)


def test_a_set_that_is_data_keeps_pythons_order():
    function = define("def f(s):\n    return tuple(s), min(s, key=bool)\n")["f"]
    assert Compiled(function)({9, 3, 8, 16}) == interpreted(function, [{9, 3, 8, 16}])


def test_moves_may_come_in_any_order_but_a_tie_may_not_choose_one():
    def any_of(left):
        return [(left - {n}, n * len(left)) for n in left]

    def first_of(left):
        n = min(left, key=lambda n: n % 2)
        yield left - {n}, n * len(left)

    for successors, engine in ((any_of, "compiled"), (first_of, "interpreted")):
        space = Space([frozenset([9, 8, 16, 2])], successors, lambda left: not left)
        result = solve(space, engine="compiled")
        assert (result.cost, result.stats.engine) == (
            solve(space, engine="interpreted").cost,
            engine,
        )
