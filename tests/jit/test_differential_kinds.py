"""Generated classes, and code with every kind of value: compiled, it gives Python's value.

In a template, `<k>` stands for an expression of the kind k.
"""

import random
import re
from collections import Counter

import pytest

from compiling import Compiled, define, interpreted
from statesearch import Space, distances
from statesearch.jit.errors import Fault, TranslatorBug, Unsupported

PRELUDE = """
import enum, functools, heapq, itertools, math, operator
from collections import Counter, deque
from dataclasses import asdict, astuple, dataclass, replace

class Way(enum.Enum):
    UP, DOWN, LEFT = "u", "d", "l"
class Size(enum.IntEnum):
    SMALL, LARGE = 1, 4
@dataclass(frozen=True, order=True)
class Crate:
    weight: int
    name: str = "box"
    def __post_init__(self):
        object.__setattr__(self, "weight", abs(self.weight))
WORDS = ["", "a", "ab", "b a", "Zo\\u00eb", "abab"]
ROADS = {"a": {"ab": 1, "": 2}, "ab": {"a": 3}}
@functools.cache
def ways(n):
    return 1 if n < 2 else ways(n - 1) + ways(n - 2)
"""
LEAVES = {
    "int": ["a", "b", "1", "3"],
    "text": ["s", "WORDS[a % 6]", "'ab'", "'b'"],
    "set": ["frozenset({a, b})", "frozenset(range(a))", "frozenset([1, 2])"],
    "names": ["frozenset(s)", "frozenset({s, 'ab'})"],
    "row": ["tuple(range(b))", "(a, 2, b)[a % 3:]"],
    "float": ["(a / 4)", "0.5"],
    "point": ["complex(a, b)", "1j"],
    "mask": ["(1 << 60 + abs(a) * 9)"],
    "way": ["Way.UP", "list(Way)[a % 3]"],
    "crate": ["Crate(a)", "Crate(b, s)"],
    "bytes": ["bytes([a % 7, 2])", "b'xy'"],
}
TEMPLATES = {
    "int": """(<int> + <int>); len(<text>); <text>.find(<text>); <text>.count(<text>); len(<set>)
        int(<text> < <text>); int(<text> == <text>); int(<text> in <text>); int(str(<int>))
        int(<text>.startswith(<text>)); len(<text>.split()); int(<set> <= <set>); sum(<set>)
        int(<int> in <set>); int(<text> in <names>); int(<row> < <row>); sum(<row>); len(<names>)
        math.floor(<float>); int(<point>.real); <mask>.bit_count(); (<mask> % 1009); sum(<bytes>)
        int(<way> is <way>); (Size.LARGE * <int>); <crate>.weight; int(<crate> < <crate>)
        getattr(<crate>, ("weight", "weight")[a % 2]); ways(<int> % 20); Counter(<text>)["a"]
        ROADS.get(<text>, ROADS["a"]).get(<text>, 0); int(<int> in range(1, 10**9, 2))
        len(list(itertools.combinations(<row>, 2))); (min, max)[a % 2](<int>, <int>)
        {k: k * k for k in <row>}.get(<int>, -1); deque([*<row>, 7]).popleft()
        functools.reduce(operator.xor, <row>, 0); math.gcd(<int>, *<row>)
        <bytes>.find(<bytes>); <bytes>.count(2); int(<bytes> in <bytes>); max(0, *<row>, <int>)""",
    "text": """(<text> + <text>); <text>[<int>:]; <text>[:<int>]; <text>[::-1]; str(<int>)
        <text>.join(list(<text>)); <text>.replace(<text>, <text>); f"{a - b}-{s}"
        "".join(sorted(<text>)); <text>.strip(); <way>.value; <way>.name; <crate>.name
        min(<text>, <text>); "/".join(sorted(<names>)); <text>.partition("a")[2]
        <text>.title(); <text>.center(a + 2, "*"); f"{a:+03d}{s:^6}{b:*<3}"; astuple(<crate>)[1]
        <text>.translate(str.maketrans("ab", "ba", " ")); Crate(**asdict(<crate>)).name""",
    "set": """(<set> | <set>); (<set> & <set>); (<set> - {<int>}); (<set> ^ <set>)
        frozenset(<row>); frozenset({k + <int> for k in <set>}); <set>.union(<row>)
        frozenset().union(*[<set> for _ in <row>])""",
    "names": "(<names> | {<text>}); (<names> - <names>); frozenset(<text>.split())",
    "row": """(<row> + <row>); <row>[<int>:]; tuple(sorted(<set>)); (*<row>, <int>)
        tuple(sorted(<row>, reverse=True)); tuple(map(ord, <text>)); tuple(<bytes>)
        tuple(itertools.accumulate(<row>))""",
    "float": "(<float> * <int>); (<float> - <float>); math.hypot(<float>, <int>); abs(<point>)",
    "point": "(<point> * <point>); (<point> + <int>); <point>.conjugate()",
    "mask": "(<mask> | <mask>); (<mask> ^ <int> % 5); (<mask> >> <int> % 70); (<mask> & <mask>)",
    "way": "(<way> if <int> else Way.LEFT); Way('udl'[<int> % 3])",
    "crate": "replace(<crate>, weight=<int>); Crate(<int>, <text>); max(<crate>, <crate>)",
    "bytes": "(<bytes> + <bytes>); <bytes>[<int>:]; <bytes>[::-1]; <bytes>.replace(b'x', <bytes>)",
}
CHANGES = """items.append(<int>); items.insert(<int>, <int>); items.sort(); items.reverse()
    items[:<int>] = <row>; other = items; other = items[:]; other += <row>; del items[:1]
    heapq.heappush(items, <int>); rows[a % 2].append(<int>); rows[b % 2] = items; bump(<int>)
    seen.add(<int>); seen.discard(<int>); table[<text>] = <int>; table.pop(<text>, None)
    total += sum(x * y for x, y in zip(items, other)); total += (lambda a: a + b)(<int>)
    total += len([a for a in items if a > b]) + a; items.sort(key=lambda x: abs(x - total))"""
# Each is a way for a class or an instance to have the attribute `n`.
MEMBERS = [
    "n = 5",
    "n = property(lambda self: self.k * 2)",
    "@functools.cached_property\n    def n(self): return self.k + 7",
    "@property\n    def n(self): return getattr(super(), 'n', 0) + 100",
    "n = Half()",
    "n = Guard()",
    "def __getattr__(self, name): return 11",
    "def __init__(self, k): self.k = self.n = k + 1",
    "def step(self): return super().step() * 3",
    "def step(self): return self.k - 9",
    "step = staticmethod(lambda: 4)",
    "def __eq__(self, other): return self.k % 2 == other.k % 2",
    "def __lt__(self, other): return self.k > other.k",
    "pass",
]
CLASSES = """
class Half:
    def __get__(self, obj, kind): return obj.k // 2
class Guard(Half):
    def __set__(self, obj, value): obj.k = -value
class Base:
    n = 1
    def __init__(self, k): self.k = k
    def step(self): return self.n + self.k
    def __lt__(self, other): return self.k < other.k
class Left(Base):
    {}
class Right(Base):
    {}
class Both(Left, Right):
    {}
KEPT = [Both(2), Left(3), Right(4)]
ONE = Both(6)
def f(a, b, s):
    return {}
"""
USES = """Both(a).step(); Left(a).n; KEPT[a % 3].step(); ONE.step() + ONE.n; Both(a) < Both(b)
    KEPT[a % 3] < KEPT[b % 3]; Right(a) == Right(b); sorted([Both(a), Both(b)])[0].k"""


def pick(rng, templates):
    return rng.choice(re.split(r"; |\n\s*", templates))


def filled(rng, template, depth):
    def expression(match):
        if depth and rng.random() < 0.85:
            return filled(rng, pick(rng, TEMPLATES[match[1]]), depth - 1)
        return rng.choice(LEAVES[match[1]])

    return re.sub(r"<(\w+)>", expression, template)


def expressions(rng):
    kinds = rng.sample(sorted(LEAVES), 2)
    return "def f(a, b, s):\n    return " + filled(rng, "<int>, <{}>, <{}>".format(*kinds), 2)


def changes(rng):
    lines = [filled(rng, pick(rng, CHANGES), 0) for _ in range(6)]
    lines[2:5] = ["for _ in range(a % 3):", f"    {lines[2]}", f"    if b > 1: {lines[3]}"]
    body = "\n    ".join(lines)
    return f"""def f(a, b, s):
    items, other, rows, seen, table, total = [a, 2], [b], [[1], [b]], {{0}}, {{s: 1}}, 0
    def bump(by):
        nonlocal total
        total += by + len(items)
    {body}
    return (*items, 9, *other), sum(map(sum, rows)), frozenset(seen), tuple(table.items()), total"""


def classes(rng):
    return CLASSES.format(*rng.choices(MEMBERS, k=3), pick(rng, USES))


def compare(source, rng, tally):
    try:
        run = define(PRELUDE + source)["f"]
    except AttributeError:  # these classes cannot even be made: a property has no setter
        return
    compiled = Compiled(run)
    for _ in range(25):
        args = rng.randint(-2, 5), rng.randint(-2, 5), rng.choice(["ba", "ab b", "\u00e9a", "aa"])
        try:
            result = compiled(*args)
        except Unsupported as refusal:
            assert not isinstance(refusal, TranslatorBug), source
            tally["refused"] += 25
            return
        expected = interpreted(run, args)
        assert result in (Fault, expected), f"{source}\n{args}"
        tally["fault" if result != expected else "same"] += 1


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("write", "programs", "least_share"),
    [(expressions, 24, 0.95), (changes, 8, 0.95), (classes, 30, 0.75)],
)
def test_compiled_values_are_pythons(write, programs, least_share):
    """Descriptors of the user's own and `__getattr__` are refused, hence the share for classes."""
    tally = Counter()
    for rng in map(random.Random, range(programs)):
        compare(write(rng), rng, tally)
    assert tally["same"] >= least_share * tally.total(), tally


@pytest.mark.parametrize("kind", LEAVES)
def test_equal_states_are_one_state(kind):
    state = filled(random.Random(kind), f"<{kind}> if a != b else None", 1)
    source = f"""
def value(a, b, s):
    return {state}
def successors(state):
    for a in range(4):
        yield ((state[0] + 1) % 3, value(a, state[0], WORDS[a + 1])), 1
"""
    space = Space([(0, None)], define(PRELUDE + source)["successors"])
    table = distances(space, engine="compiled")
    assert table.stats.engine == "compiled", table.stats.engine_reason
    assert list(table.items()) == list(distances(space, engine="interpreted").items())
