"""`str`, `repr` and f-strings of objects and collections give Python's text."""

import pytest

from compiling import Compiled, define, interpreted
from statesearch.jit.errors import Fault, Unsupported

PRELUDE = """
class Cell:
    def __init__(self, n): self.n = n
    def __repr__(self): return f"Cell({self.n})"
class Board(Cell):
    def __str__(self): return "|".join(str(Cell(k)) for k in range(self.n))
class Fancy(Board):
    def __format__(self, spec): return "fancy" + spec
class Plain: pass
import dataclasses, typing
class Spot(typing.NamedTuple):
    x: int
    name: str
@dataclasses.dataclass
class Walk:
    at: Spot
    steps: list
    note: float = dataclasses.field(default=0.5, repr=False)
class Stroll(Walk): pass
WORDS, CELLS = ["", "a b", "it's", "\\n"], [Cell(1), Board(2)]
"""
SHOWN = [
    "str(Spot(n, 'a')), repr(Walk(Spot(-n, ''), [n])), f'{Stroll(Spot(1, WORDS[1]), [0] * n)}'",
    "str(Cell(n)), str(Board(n)), repr(Board(n)), str(CELLS[n % 2]), str(CELLS)",
    "f'{Board(n)} {Board(n)!r} {Fancy(n)} {Fancy(n)!s}', '%s' % Fancy(n), '{}'.format(Cell(n))",
    "str(list(range(n))), str(tuple(range(n))), str((n,)), str(()), str([[n, -1], []])",
    "str((n, WORDS[n % 2], None, n > 1)), str(list('ab'[:n])), repr(WORDS[n % 2])",
]


def function_of(expression):
    return define(f"{PRELUDE}\ndef f(n): return {expression}")["f"]


@pytest.mark.parametrize("expression", SHOWN)
def test_it_is_pythons_text(expression):
    compiled = Compiled(function := function_of(expression))
    assert [compiled(n) for n in range(4)] == [interpreted(function, [n]) for n in range(4)]


def test_text_with_escapes_is_left_to_the_interpreter():
    compiled = Compiled(function_of("str([WORDS[n]])"))
    assert compiled(2) is compiled(3) is Fault


@pytest.mark.parametrize("expression", ["str(Plain())", "str({n, 1})", "str([n / 2])"])
def test_other_text_is_refused(expression):
    with pytest.raises(Unsupported, match="into text"):
        Compiled(function_of(expression))(1)
