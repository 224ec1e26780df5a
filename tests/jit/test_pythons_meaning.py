"""Corners in which compiled code once gave another value than Python."""

import math

import pytest

from compiling import Compiled, define, interpreted
from statesearch import Space, solve
from statesearch.jit.errors import Unsupported

PRELUDE = """
import enum, numpy
from array import array
from collections import Counter, OrderedDict, defaultdict, deque
Gapped = enum.IntFlag("Gapped", {"A": 1, "C": 4})
Plain = enum.Flag("Plain", {"A": 1, "C": 4, "BOTH": 5})
Lumped = enum.Flag("Lumped", {"A": 1, "REST": 6})
"""


def function_of(*lines, **data):
    return define(PRELUDE + "def f(n):\n    " + "\n    ".join(lines), **data)["f"]


@pytest.mark.parametrize(
    "lines",
    [
        *(
            ["a = b = Counter('aab' * n)", f"a {op}= Counter('abbc')", "return tuple(b.items())"]
            for op in "+-|&"
        ),
        ["a = b = OrderedDict({n: 1})", "a |= {5: 2}", "return tuple(b.items())"],
        ["a = b = deque([n])", "a += [1]", "return tuple(b)"],
        ["return ({n: 1} | defaultdict(int, {1: 2}))[9]"],
        ["return isinstance({n: 1} | OrderedDict(), OrderedDict)"],
        ["return isinstance(frozenset([n]) | {1: 2}.keys(), set)"],
        ["return (~Gapped(n)).value, (~Plain(n)).value, (~Gapped(4 * n)).value"],
    ],
    ids=" ".join,
)
def test_it_compiles_to_pythons_value(lines):
    function = function_of(*lines)
    assert Compiled(function)(1) == interpreted(function, [1])


@pytest.mark.parametrize("data", ["[1]", "deque([1])", "bytearray(1)", "numpy.ones(1)"])
def test_an_operator_in_place_does_not_change_a_copy_of_data(data):
    function = function_of("mine = DATA", "mine *= n", "return len(DATA)")
    function.__globals__["DATA"] = eval(data, function.__globals__)
    with pytest.raises(Unsupported, match="changes"):
        Compiled(function)(2)


def test_a_flag_whose_member_is_several_bits_is_not_inverted():
    with pytest.raises(Unsupported, match="not single bits"):
        Compiled(function_of("return (~Lumped(n)).value"))(1)


@pytest.mark.parametrize(
    ("start", "turn", "used"), [(0.0, 1, "compiled"), (0.0, -1, "interpreted")]
)
def test_the_sign_of_zero_in_a_state(start, turn, used):
    def successors(state):
        yield (state[0] + 1, turn * state[1]), 2 + math.copysign(1, state[1])

    for zero, engine in ((start, used), (-start, "interpreted")):
        space = Space([(0, zero)], successors, lambda state: state[0] == 4)
        try:
            result = solve(space, engine="compiled")
        except Exception as refusal:
            assert "-0.0" in str(refusal) and engine == "interpreted"
        else:
            assert result.stats.engine == engine
            assert result.cost == solve(space, engine="interpreted").cost


@pytest.mark.parametrize("moves", ["tuple(Move)", "((Move.WALK, 0),)[0][:1]", "Move.WALK,"])
def test_a_class_that_is_defined_again(moves):
    names = define("def successors(n):\n    return [(n + 1, m.cost()) for m in MOVES]\n")
    space = Space([0], names["successors"], lambda n: n == 3)
    for toll in (1, 2):
        source = (
            "import enum\nclass Move(enum.Enum):\n    WALK = 1\n    def cost(self): return {}\n"
        )
        names["MOVES"] = eval(moves, define(source.format(toll)))
        result = solve(space, engine="compiled")
        assert (result.cost, result.stats.engine) == (3 * toll, "compiled")
