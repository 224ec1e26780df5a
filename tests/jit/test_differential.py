"""Generated code, compiled and interpreted: a result is equal or a fault, and never different."""

import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compiling import Compiled, define, interpreted
from statesearch.jit.errors import Fault, TranslatorBug, Unsupported

EDGES = [0, 1, -1, 2, 63, 64, 2**31, 2**53, 2**53 + 1, -(2**53) - 1, 2**62, 2**63 - 1, -(2**63)]
FLOATS = [0.0, -0.0, 0.1, -2.5, 3.0, 2.0**53, 2.0**63, 1e308, 5e-324, math.inf, math.nan]

# A count that may be huge would keep the interpreter busy, so those are cut down.
NUMBERS = [
    *(f"({{n}} {op} {{n}})" for op in ("+", "-", "*", "/", "//", "%", "and", "or")),
    *(f"({{n}} {op} {{n}})" for op in ("<", "<=", "==", "!=")),
    *(f"({{i}} {op} {{i}})" for op in ("&", "|", "^", ">>", "//", "%", "*")),
    "({i} << min({i}, 70))",
    "({n} ** ({i} % 5))",
    "({i} ** max(min({i}, 65), -2))",
    "(-{n})",
    "(~{i})",
    "(not {n})",
    "({n} if {n} else {n})",
    "({n} < {n} <= {n})",
    "abs({n})",
    "min({n}, {n})",
    "max({n}, {n}, {n})",
    "float({n})",
    "round({n})",
    "math.sqrt({n})",
    "divmod({n}, {n})[{i} % 2]",
    "{i}.bit_count()",
    "{t}[{i}]",
    "{t}[{i} % 2]",
    "{t}.index({n})",
    "({n} in {t})",
    "({t} < {t})",
    "({t} == {t})",
    "len({t})",
    "sum({t})",
    "min({t})",
    "sum(k * {n} for k in range({i} % 4) if k != {n})",
    "any(k > {n} for k in {t})",
    "TABLE.get({i}, {n})",
]
TUPLES = ["({n}, {n})", "({n}, {n}, {n})", "({t} + {t})", "{t}[{i}:]", "{t}[:{i}]", "{t}[::{i}]"]
STATEMENTS = [
    "{v} = {n}",
    "{v} += {n}",
    "{v}, {v} = {n}, {n}",
    "items.append({n})",
    "items[{i}] = {n}",
    "{v} = items.pop()",
    "{v} = items[{i} % 2]",
    "if {n}:\n{block}",
    "if {n}:\n{block}\nelse:\n{block}",
    "for {v} in range({i} % 4):\n{loop}",
    "for {v} in {t}:\n{loop}\nelse:\n{block}",
    "for {v} in twice({n}):\n{loop}",
    "while (fuel := fuel - 1) > 0 and {n}:\n{loop}",
    "if {n}:\n    return {n}, {n}, 0, 0",
]
PRELUDE = """
import math
TABLE = {0: 1, -1: 2.5, 2**63 - 1: -7}
def twice(n):
    yield n
    if n:
        yield -n
"""


class Writer:
    """Fills the templates at random."""

    def __init__(self, rng, names):
        self.rng, self.names = rng, names

    def fill(self, template, depth):
        head, *parts = template.split("{")
        for part in parts:
            kind, text = part.split("}")
            head += getattr(self, kind)(depth - 1) + text
        return head

    def pick(self, templates, depth):
        return self.fill(self.rng.choice(templates), depth)

    def v(self, depth):
        return self.rng.choice(["x", "y", "z"])

    def n(self, depth):
        if depth > 0 and self.rng.random() < 0.8:
            return self.pick(NUMBERS, depth)
        return self.rng.choice(
            [*self.names * 4, "2", "-3", "True", "0.5", str(self.rng.choice(EDGES))]
        ).join("()")

    def i(self, depth):
        return f"int({self.n(depth)})" if self.rng.random() < 0.4 else self.rng.choice("ab")

    def t(self, depth):
        return self.pick(TUPLES if depth > 0 else TUPLES[:2], depth)

    def block(self, depth, extra=()):
        templates = [*(STATEMENTS if depth > 1 else STATEMENTS[:7]), *extra]
        lines = []
        for _ in range(self.rng.randint(1, 3)):
            template = self.rng.choice(templates)
            lines += self.fill(template, depth if "\n" in template else 3).splitlines()
        return "\n".join(f"    {line}" for line in lines)

    def loop(self, depth):
        return self.block(depth, ["if {n}:\n    break", "if {n}:\n    continue"])


def expression(rng):
    writer = Writer(rng, ["a", "b", "c"])
    return f"def f(a, b, c):\n    return {writer.pick(NUMBERS, 3)}"


def function(rng):
    body = Writer(rng, ["a", "b", "c", "x", "y"]).block(3)
    return (
        "def f(a, b, c):\n    x, y, fuel, items = a, 1, 5, [b, 2]\n"
        f"{body}\n    return x, y, len(items), sum(items)"
    )


def arguments(rng):
    def whole():
        return rng.choice(EDGES) if rng.random() < 0.3 else rng.randint(-3, 3)

    return whole(), whole(), rng.choice(FLOATS) if rng.random() < 0.5 else rng.uniform(-3, 3)


def without_bools(result):
    return str(result).replace("True", "1").replace("False", "0")


def compare(source, inputs, tally):
    run = define(PRELUDE + source)["f"]
    compiled = Compiled(run)
    for args in inputs:
        try:
            result = compiled(*args)
        except Unsupported as refusal:
            assert not isinstance(refusal, TranslatorBug), source
            tally["refused"] += 1
            continue
        expected = interpreted(run, args)
        tally["raised" if expected is Fault else "fault" if result is Fault else "value"] += 1
        if result is not Fault:
            if not compiled.program.result.faithful:  # it says so when a 1 may stand for True
                result, expected = without_bools(result), without_bools(expected)
            assert result == expected, f"{source}\n{args}"


@pytest.mark.parametrize(("write", "examples"), [(expression, 120), (function, 40)])
def test_compiled_values_are_pythons(write, examples):
    tally = Counter()

    @settings(max_examples=examples)
    @given(st.integers(0, 2**32).map(random.Random))
    def check(rng):
        compare(write(rng), [arguments(rng) for _ in range(60)], tally)

    check()
    # The faults are ints beyond 64 bits, which the arguments are chosen to make.
    assert tally["value"] > 0.75 * (tally.total() - tally["raised"]), tally
    assert tally["refused"] < 0.05 * tally.total(), tally


@pytest.mark.parametrize("kind", [np.uint8, np.int8, np.int64, np.uint64, np.bool_, np.float32])
def test_numpy_numbers_keep_their_own_arithmetic(kind):
    tally, rng = Counter(), random.Random(1)
    cells = np.array([0, 1, 2, 100, 127, 200, 255]).astype(kind)
    for text in ["a + b", "a - c", "a * 3", "-a", "~a", "a + c > b", "int(a) - b", "a == 0.1"]:
        inputs = [(rng.choice(cells), rng.randint(-300, 300), rng.choice(cells)) for _ in range(80)]
        compare(f"def f(a, b, c):\n    return {text}", inputs, tally)
    assert tally["value"] >= 80


@pytest.mark.parametrize("op", ["+", "-", "*", "//", "%", "<<", ">>"])
def test_an_int_faults_only_when_it_has_to(op):
    run = define(f"def f(a, b):\n    return a {op} b")["f"]
    compiled = Compiled(run)
    for a in EDGES:
        for b in [-1, 0, 1, 2, 62, 63] if op == "<<" else EDGES:
            expected = interpreted(run, (a, b))
            fits = expected is not Fault and -(2**63) <= int(expected) < 2**63
            if (op, a, b) != ("%", -(2**63), -1):  # the processor traps on this one
                assert compiled(a, b) in ([expected] if fits else [expected, Fault]), (a, b)
