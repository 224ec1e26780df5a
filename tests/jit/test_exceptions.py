"""`try` in compiled code catches what Python's does, and leaves the rest to the interpreter."""

import pytest

from compiling import Compiled, define, interpreted
from statesearch.jit.errors import Fault

PRELUDE = """
TABLE, ROW = {0: 5, 2: 7}, [4, 5]
import enum
class Lenient(enum.Enum):
    ZERO = 0
    _missing_ = classmethod(lambda cls, value: cls.ZERO)
class Blocked(ValueError): pass
def check(n):
    if n == 1:
        raise Blocked(f"{n} is blocked")
    return n
def descend(n, depth):
    return TABLE[n] if depth == 0 else descend(n, depth - 1) + 1
def retry(n):
    try:
        return retry(n - 1) + check(n) if n else ROW[5]
    except IndexError:
        return check(1) if n == 3 else 50
def guarded():
    try:
        yield 0
        yield 1
    except KeyError:
        yield 2
def lookups(n):
    yield 1
    yield TABLE[n]
"""
CAUGHT = {
    "a missing key": "try: return TABLE[n]\nexcept KeyError: return -1",
    "a base class": "try: return ROW[n] + TABLE[n]\nexcept LookupError: return -1",
    "the first clause that fits": """
try: x = check(n) + ROW[n]
except (KeyError, IndexError): x = -1
except ValueError as error: x = -2
except Exception: x = -3
else: x += 100
return x""",
    "what was done before": """
items = [n]
try:
    items.append(1); n += 1; items.append(TABLE[n]); n += 10
except KeyError: pass
return n, len(items)""",
    "in a loop": """
total = 0
for k in range(n + 2):
    try: total += "abc".index("cxa"[k])
    except ValueError: continue
    except: break
    total += 10
return total""",
    "an outer try": """
try:
    try: return check(n) + ROW[n]
    except Blocked: return TABLE[n]
except LookupError: return -1""",
    "out of a recursion": "try: return descend(n, n + 2)\nexcept KeyError: return -1",
    "within a recursion": "try: return retry(n + 1)\nexcept Blocked: return -1",
    "not by the generator that is gone over": """
try:
    for k in guarded():
        n += TABLE[k]
except KeyError: n = -n
return n""",
    "division by zero": "try: return 6 // n + 1 / (n - 1)\nexcept ArithmeticError: return -1.0",
    "an empty iterator": """
try: return next(k for k in ROW if k > n + 2)
except StopIteration: return -1""",
    "an iterator in steps": """
items, total = iter(ROW[: n + 1]), 0
try:
    while True: total = 10 * total + next(items)
except StopIteration: return total""",
    "the rest of an iterator": """
items = iter(range(n))
try: first = next(items)
except StopIteration: return -1
return first, next(items, None), sum(items)""",
    "an assert": "try:\n    assert n > 1\nexcept AssertionError: return -1\nreturn n",
    "not in the else": """
try:
    try: x = 1
    except KeyError: x = 2
    else: x = TABLE[n]
except KeyError: x = 3
return x""",
}
LEFT = {
    "another class": "try: return TABLE[n]\nexcept IndexError: return -1",
    "an overflow": "try: return (n * 2**62 * 4) % 7\nexcept Exception: return -1",
    "what only Python parses": "try: return int('1_0'[:n + 2])\nexcept ValueError: return 9",
    "out of a generator": "try: return sum(lookups(n))\nexcept KeyError: return -1",
    "a stop within map": """
try: return sum(map(lambda k: next(iter(ROW[k:])), [0, n + 1]))
except StopIteration: return -1""",
    "an enum with a hook": "try: return Lenient(n).value\nexcept ValueError: return -1",
    "a handler that does not compile": "try: return TABLE[n]\nexcept KeyError: return hash(n)",
}


def both_ways(body):
    indented = "\n    ".join(body.strip().splitlines())
    function = define(f"{PRELUDE}\ndef f(n):\n    {indented}")["f"]
    compiled = Compiled(function)
    return [compiled(n) for n in range(4)], [interpreted(function, [n]) for n in range(4)]


@pytest.mark.parametrize("name", CAUGHT)
def test_it_is_caught(name):
    ours, pythons = both_ways(CAUGHT[name])
    assert ours == pythons and Fault not in ours


@pytest.mark.parametrize("name", LEFT)
def test_it_is_left_to_the_interpreter(name):
    ours, pythons = both_ways(LEFT[name])
    assert ours[1] is Fault
    assert all(our in (Fault, theirs) for our, theirs in zip(ours, pythons, strict=True))
