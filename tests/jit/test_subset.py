"""Each construct gives what Python gives, and is a fault just where Python raises."""

import pytest

from compiling import Compiled, define, interpreted

PRELUDE = """
import bisect, dataclasses, enum, functools, itertools, math, operator
from array import array
from collections import Counter, defaultdict, namedtuple
from dataclasses import dataclass
from typing import NamedTuple
import numpy as np
from statesearch import Bits, Grid

class P(NamedTuple):
    x: int
    y: int = 7
    def far(self, by=1): return P(self.x + by, self.y)
    @property
    def size(self): return abs(self.x) + abs(self.y)
    def __add__(self, other): return P(self.x + other.x, self.y + other.y)

@dataclass(frozen=True)
class D:
    at: P
    lit: bool = False
    STEP = 3
    @staticmethod
    def twice(n): return 2 * n
    @classmethod
    def made(cls, n): return cls(P(n))

class Item:
    def __init__(self, weight): self.weight, self.name = weight, object()
    def heavy(self): return self.weight > 2

class Slotted:
    __slots__ = ("cost",)
    def __init__(self, cost): self.cost = cost
SLOTTED = [Slotted(1), Slotted(2)]

class Base:
    def __init__(self): self.__hidden, self.unused = 5, open
    def step(self, n): return n + self.__hidden
    @functools.cached_property
    def table(self): return [n * n for n in range(9)]
class Child(Base):
    def step(self, n): return super().step(n) * 2

@functools.cache
def cached(n): return n * n + 1
def keyword(a, b=2, *rest, c=3): return a * 100 + b * 10 + c + len(rest)
def halves(n):
    while n > 0:
        yield n
        n //= 2
def both(n):
    yield from halves(n)
    yield from (7, 8)
def maybe(n): return (n, n) if n > 0 else None
def moves(n):
    if n < 0:
        return []
    out = [(n, 1)]
    if n % 2:
        out.append((n + 1, 2.5))
    return out
def adder(k): return lambda n: n + k

BOARD = (3, 1, 4, 1, 5, 9, 2, 6)
DIRS = ((0, 1), (1, 0), (0, -1), (-1, 0))
ROWS = ["#.a", "7é.", "..#"]
RAGGED = [[1, 2, 3], [], [4]]
PAIRS = [(1, 2.5), (3, 4)]
WALLS = {(0, 1), (2, 2), (-1, 3)}
COSTS = {0: 5, 2: 7, -3: 1, 2**62: 9}
NAMED = {"#": 9, ".": 1, "a": 3, "long": 4}
GRAPH = defaultdict(list, {0: [(1, 2)], 1: [(2, 3), (0, 1)]})
NESTED = {0: {1: 2, 3: 4}, 2: {}}
TALLY = Counter([1, 1, 2])
GAPS = [1, None, 3]
ITEMS = [Item(1), Item(3)]
POINTS = {P(1, 2): 3, P(0, 0): 4}
CELLS = np.arange(12).reshape(3, 4)
RAW, WIDE, CHILD, ADD3 = b"\\x01\\xff\\x03", array("d", [0.5, 2.0]), Child(), adder(3)
FLOORS = [Grid([[0, 1], [2, 3]]), Grid([[4, 5, 6]])]
STEPS = (lambda n: n + 1, lambda n: n * 2, functools.partial(keyword, 1, c=5))
CONSTANTS = (lambda n: 0, lambda n: None, lambda n: 0.0, lambda n: -1)
TENTHS = np.array([0.1, 1e16, -1e16])
LISTED = [abs, cached]
ROADS = [[(1, 2, "a"), (2, 0.5)], [], [(0, 1)]]
SINGLES, LETTERS = np.array([0.1, 0.5, 3.7], dtype=np.float32), np.array([["#", "."], ["a", "é"]])
FAR = defaultdict(lambda: float("inf"), {1: 2})
class Move(enum.Enum):
    UP, DOWN = (-1, 0), (1, 0)
def labelled(n):
    out = [((n, 0), 1)]
    if n > 0:
        out.append(((n, 1), 2.5, "up"))
    out += [((n, 2), 3, 7)] if n % 2 else []
    return out
def lazily(n):
    if n < 0:
        return []
    return (k * n for k in range(3)) if n % 2 else range(n)
"""

EXPRESSIONS = """
a // b, a % b, divmod(a, b), a / b
a ** 2, a ** 3, 2 ** abs(a), a ** -1, abs(a) ** 0.5
a << b, a >> b
a & b, a | b, a ^ b, ~a, -a, +a, a.bit_count(), a.bit_length()
a * 0.5 // b, a * 1.5 % b, round(a / 2), int(a / 2), math.floor(a / 2), math.ceil(a / 2)
math.sqrt(a), math.gcd(a, b), math.fabs(a), math.isinf(a * math.inf), float("inf")
a and b, a or b, not a, a if b else 0.5, (a > 0) + (b > 0), (a > 0) & (b > 0)
0 <= a < b <= 3, a == b == 1, (a, b) < (b, a), (a, b) >= (1,), [a] == [b], (a, b) == [a, b]
min(a, b), max(a, b, 0.5), min(a, math.inf), min((a, 1), (b, 0)), max(BOARD[:a], default=-1)
min(BOARD, key=lambda n: abs(n - a)), max(range(a)), 10**18 if b else 0.5
sum(range(a, b)), sum(range(a, 9, b)), a in range(b), a in range(0, 9, 2), len(range(b, a, -2))
sum(n * 0.1 for n in range(a + 9)), sum((0.1, a, 0.2, 1e16, -1e16), b)
any(n == a for n in BOARD), all(n > a for n in BOARD if n > b), sum(n > a for n in BOARD)
sum(i * n for i, n in enumerate(BOARD, a)), sum(i * n for i, n in enumerate(halves(a + 9)))
sum(x * y for x, y in zip(BOARD, halves(a + 9))), sum(x - y for x, y in itertools.pairwise(BOARD))
sum(both(a)), next(halves(a), -1), next(n for n in BOARD if n > a + 6)
sum(map(abs, (a, b))), sum(filter(None, (a, 0, b))), sum(itertools.chain(BOARD, range(a)))
sum(i * (j + a) for i, j in itertools.permutations(range(4), 2))
sum(x * y for x, y in itertools.product((a, b), range(3)))
sum(x * y for x, y in itertools.product((a, b), repeat=2))
sum(x * a + y for x, y in itertools.product(*[range(n) for n in (3, 2)]))
keyword(*(n + a for n in BOARD[:3])), max(*[n * a for n in BOARD], b), P(*[a // n for n in (1, b)])
len(list(itertools.combinations(BOARD, 3)))
BOARD[a], BOARD[-1], DIRS[b][0], (a, 0.5)[b], BOARD[1:3], BOARD[::-3]
BOARD.index(a), BOARD.count(b), a in BOARD, (a, b) in DIRS, a not in [1, 2], b in {0, 3}
sum(BOARD[a:b]), len(BOARD[a:]), sum(BOARD[a::b]), BOARD[a:] == BOARD[b:]
BOARD[:a] + BOARD[a:], BOARD[:a][::-1] + BOARD[a:], (*BOARD[:a], *BOARD[a:])
(a,) * 3, (a, b) + (1,), sum([a] * b), tuple([a] + [b]), tuple(reversed((a, b, 0)))
tuple(n + a for n in BOARD), tuple([n for n in (a, b)]), tuple(sorted((a, b, 0), reverse=True))
tuple(sorted(DIRS, key=lambda d: d[0] * a)), len([n for n in BOARD for m in range(a) if n > m])
(c := a + 1) * c, [d := n + a for n in BOARD][0] + d
P(a), P(y=a, x=b).far(by=2), P(a, b)._replace(y=0), P(a, b).size, P(a) + P(b), P(a, b) == (a, b)
D(P(a)).at.y, D(P(a)) == D(P(b)), dataclasses.replace(D(P(a)), lit=b > 0).lit, D(P(a)) == (a, b)
D.made(a).at, D(P(a)).twice(b), D(P(a)).STEP, Bits(a) >= Bits(b), Bits(a) <= Bits(b)
keyword(a), keyword(a, c=b), keyword(*(a, b, 1, 2)), cached(a), ADD3(a), adder(b)(a)
CHILD.step(a), CHILD.table[b], tuple(step(a) for step in STEPS)
maybe(a), maybe(a) is None, maybe(a) == maybe(b), (maybe(a) or (0, 0))[1], maybe(b)[0]
sum(cost for _, cost in moves(a)), len(moves(b))
ROWS[a][b] == "#", ROWS[a][b] in "abc", ord(ROWS[a][b]), ROWS[a][b] != 35, len(ROWS[a])
int(ROWS[a][b])
ROWS[a][1:] == ".a", ".#" in ROWS[a], ROWS[a] < ROWS[b], "abc".find(ROWS[0][b]), ROWS[a] in ROWS[1:]
ROWS[0][a].isalpha(), ROWS[0][a].islower(), ord(ROWS[0][a].upper()), chr(a + 100) == "e"
RAGGED[a][b], len(RAGGED[a]), bool(RAGGED[b]), sum(sum(row) for row in RAGGED[a:])
PAIRS[a], sum(x * y for x, y in PAIRS), GAPS[b], GAPS[a] is None
(a, b) in WALLS, a in WALLS, len(WALLS), sum(r * a + c for r, c in WALLS), (a, b, 0) in WALLS
COSTS.get(a), COSTS.get(a, 0.5), a in COSTS, b in COSTS.keys(), 5 in COSTS.values(), COSTS[b]
sum(k % 7 * v for k, v in COSTS.items()), NAMED.get(ROWS[a][b], 0), NAMED["long"]
sum(cost for _, cost in GRAPH[a]), TALLY[b], POINTS.get((a, b)), P(a, b) in POINTS
sum(cost for _, cost in NESTED[a].items()), NESTED[0].get(b, -1), sum(RAGGED[a] if b else ())
ITEMS[a].weight, ITEMS[b].heavy(), FLOORS[a][0, b], FLOORS[a].last
CELLS[a, b] + 1, CELLS[a][b] > 2, CELLS.shape, len(CELLS[a]), sum(CELLS[b])
sum(TENTHS[n % 3] * a for n in range(b + 9)), sum(TENTHS)
RAW[a], WIDE[b], len(RAW[a:]), 3 in RAW
isinstance(a, int), isinstance(a or 0.5, float), isinstance(P(a), tuple)
isinstance(maybe(b), tuple), isinstance(CELLS[0, 0], Bits), type(P(a))(b)
labelled(a)[b][0], labelled(a)[b][1], len(labelled(a)[b]), sum(e[1] * len(e) for e in ROADS[b])
sum((a, b) if a > 0 else (a, b, 5)), ((a, b) if b else (a, b, 5))[2], sum(lazily(a)), FAR[a]
{"#": 2, ".": 0.5}.get(ROWS[a][b]), sum(NESTED.get(a, {}).values()), {0: a, 2: b + 0.5}[b]
[[1, 3], [0, 2, 4], []][a][b], sum(f(a) for f in LISTED), sum(m.value[0] * a for m in Move)
tuple(map(tuple, list(map(list, DIRS)))), sum(iter(BOARD[a:])), operator.itemgetter(b, 0)(BOARD)
sum(i * sum(c) for i, c in enumerate(itertools.combinations(BOARD[:a], b - (a > 3))))
sum(i * (x - 2 * y) for i, (x, y) in enumerate(itertools.permutations(BOARD[:a], 2)))
sum(i * (x - y) for i, (x, y) in enumerate(itertools.product(BOARD[:a], RAGGED[b])))
bisect.bisect((0, 1, 1, 3), a), bisect.bisect_left([0, 1, 1], b), bin(a).count("1")
SINGLES[a] * 1.1 + b, SINGLES[a] / SINGLES[b], SINGLES[a] < 0.3, SINGLES[b].item() * 1.1, CELLS.size
LETTERS[a, b] == "#", ord(LETTERS[a][b]), ROWS[a].count(".")
sum(itertools.chain.from_iterable(RAGGED[a:])), math.prod((a, b)), SLOTTED[b].cost, P._make([a, b])
""".strip().splitlines()

BODIES = {
    "swap in a list": """
        board = list(BOARD)
        board[a], board[b] = board[b], board[a]
        board[0] += 1
        return tuple(board)""",
    "two names for one list": """
        first = [a, b]
        second = first
        second[0] = 9
        second += [4]
        return tuple(first)""",
    "a list as a stack": """
        todo, seen = [a], 0
        while todo and seen < 40:
            n = todo.pop()
            seen += 1
            if n > 0:
                todo.extend([n - 1, n - 2])
        return seen""",
    "a list that grows under its loop": """
        todo = [a]
        for n in todo:
            if n < 6 and n + 2 not in todo:
                todo.append(n + 2)
        return len(todo)""",
    "list methods": """
        items = list(BOARD)
        items.insert(a, 0)
        items.remove(1)
        last = items.pop(b)
        items.reverse()
        items[1:3] = reversed(items[1:3])
        return last, tuple(items)""",
    "a list that paths choose, and then change": """
        if a > 0:
            items = [a, b]
        else:
            items = RAGGED[0][:]
        items.append(0.5)
        del items[b]
        return sum(items)""",
    "rows as long as the data": """
        rows = [[0] * len(RAW) for _ in RAW]
        rows[a][b] = 1
        return tuple(map(tuple, rows))""",
    "edges with and without labels": """
        total = 0
        for (x, y), cost, *label in labelled(a):
            name = "to %d" % x if b else str(x)
            total += y * cost + len(label)
        return total""",
    "imports and constant lambdas": """
        import math as m
        from itertools import chain
        return m.floor(a / 2), sum(chain(BOARD, (b,))), tuple(f(a) for f in CONSTANTS)""",
    "a list that widens": """
        items = [a, b]
        items[0] = 0.5
        return items[0], items[1]""",
    "a nested board": """
        rows = [list(row) for row in DIRS]
        rows[a][b] = 8
        return tuple(tuple(row) for row in rows)""",
    "a tuple built in a loop": """
        out = []
        for n in BOARD:
            out.append(n + a if n > b else 0)
        return tuple(out)""",
    "a tuple changed round a loop": """
        board = BOARD
        for i in range(a):
            board = board[:i] + (b,) + board[i + 1:]
        return board""",
    "unpacking": """
        x, (y, z), *rest, last = a, (b, 1), 2, 3, 4
        head, *tail = RAGGED[a]
        return x, y, z, sum(rest), last, head, len(tail)""",
    "loops with else": """
        for n in halves(a + 5):
            if n == b:
                break
            if n % 2:
                continue
            a += n
        else:
            a = -a
        while b > 0:
            b -= 2
            if b == 1:
                break
        else:
            b = 50
        return a, b""",
    "a variable that may be unset": """
        for n in range(a):
            if n:
                total = before + n
            before = n
        return total""",
    "an int that turns into a float": """
        best = math.inf
        for n in range(a):
            best = min(best, (n - b) ** 2)
        return best""",
    "nonlocal": """
        total = 0
        def add(n, times=b):
            nonlocal total
            total += n * times
        for n in range(a):
            add(n)
        return total""",
    "late binding": """
        scaled = (n * a for n in (1, 2))
        a = b
        return sum(scaled)""",
    "assert and raise": """
        assert a != 1, f"{a}"
        if b == 2:
            raise KeyError(b)
        return a""",
    "recursion that the shapes end": """
        def flat(x):
            return sum(flat(each) for each in x) if isinstance(x, tuple) else x
        return flat((a, (b, (1, 2))))""",
}

PAIRS = [(a, b) for a in range(-4, 5) for b in range(-4, 5)]


@pytest.mark.parametrize(
    "body",
    [f"\n        return {e}" for e in EXPRESSIONS] + [*BODIES.values()],
    ids=[*EXPRESSIONS, *BODIES],
)
def test_means_what_python_means(body):
    function = define(f"{PRELUDE}\nif True:\n    def f(a, b):{body}\n")["f"]
    compiled = Compiled(function)
    results = [compiled(*pair) for pair in PAIRS]
    assert results == [interpreted(function, pair) for pair in PAIRS]
    assert any(isinstance(result, tuple | str) for result in results)
    assert len(compiled.programs) == 1


@pytest.mark.parametrize(
    "splice",
    [
        "BOARD[:a] + (b,) + BOARD[a + 1 :]",
        "(*BOARD[:a], b / 2, *BOARD[a + 1 :])",
        "DIRS[:a] + (DIRS[0][:b] + (a,) + DIRS[0][b + 1 :],) + DIRS[a + 1 :]",
        "(row := ('ab', 'c', ''))[:a] + ('x' * b,) + row[a + 1 :]",
        "BOARD[:a] + (7,) + BOARD[b + 1 :]",
        "BOARD[:a] + ((a := b),) + BOARD[a + 1 :]",
        "BOARD[:a] + (b,) + BOARD[::-1][a + 1 :]",
    ],
)
def test_an_item_is_replaced_by_slices_wherever_it_is(splice):
    function = define(f"{PRELUDE}\ndef f(a, b): return {splice}")["f"]
    compiled, inside_first = Compiled(function), sorted(PAIRS, key=lambda p: not set(p) <= {0, 1})
    for pair in inside_first:
        assert compiled(*pair) == interpreted(function, pair)
