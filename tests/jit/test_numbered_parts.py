"""Sets as bits, and names and wide masks as numbers: the states are still Python's."""

import random

import pytest

from compiling import define
from statesearch import Space, distances, solve
from statesearch.engines.compiled import engine
from statesearch.jit.binding.universe import Universe

# Each is the element for an int `k`, and a value of another shape that may equal one.
ELEMENTS = {
    "ints": ("k - 2", "float(k - 2)"),
    "bools among ints": ("k", "k == 1"),
    "names": ("'key' + 'abcdefg'[k]", "k"),
    "letters": ("'abcdefg'[k]", "'abcdefg'[k:k + k % 3]"),
    "cells": ("(k // 2, k % 2)", "(k // 2, k % 2 == 1)"),
    "facts": ("('at', k) if k % 2 else ('holds', 'x' * k, None)", "('at', k / 1)"),
}
SPACE = """
import functools, itertools
def element(k):
    return {element}
def stranger(k):
    return {stranger}
ALL = [element(k) for k in range(7)]
DATA = [frozenset(ALL[:2]), frozenset(), frozenset(ALL[1::2]), frozenset(ALL[5:])]
CHANGING, KEYED = set(ALL[2:5]), dict.fromkeys(ALL[3:], 1)
@functools.cache
def size(elements):
    return len(elements)
def without(elements, k):
    rest = set(elements)
    rest.discard(ALL[k])
    return rest
def successors(state):
    n, s, t = state
    if n < 3:
        for k in range(4):
            yield (n + 1, frozenset({first}), frozenset({second})), 1 + {number}
START = 0, frozenset(ALL[:3]), frozenset(ALL[2:4])
"""
OPERANDS = """s; t; s; t; DATA[k]; DATA[n]; CHANGING; KEYED.keys(); {element(k + n)}; frozenset()
    (s if k % 2 else DATA[n]); {x for x in t if x != ALL[k]}; set(s); without(t, k)"""
SETS = """(# | #); (# & #); (# - #); (# ^ #); s.union((ALL[k], ALL[n])); t.difference(ALL[k:], #)
    s.intersection(tuple(ALL[n:])); (s - {stranger(k)}); t.symmetric_difference((ALL[k], ALL[n]))"""
NUMBERS = """len(#); (# <= #); (# < #); (# == #); (# != #); (# >= #); s.isdisjoint(#); (not t)
    (element(k + n) in #); (stranger(k) in s); t.issuperset((ALL[k], ALL[n])); size(s & t)
    sum(x in t for x in s); len({s, t, DATA[k]}); (s == n); sum(map(s.__contains__, ALL))
    sum(not t.isdisjoint(pair) for pair in itertools.combinations(s, 2))"""


def pick(rng, choices):
    return rng.choice([each.strip() for each in choices.replace("\n", ";").split(";")])


def filled(rng, choices):
    first, *rest = pick(rng, choices).split("#")
    return first + "".join(pick(rng, OPERANDS) + piece for piece in rest)


def same_distances(space):
    table = distances(space, engine="compiled")
    assert table.stats.engine == "compiled", table.stats.engine_reason
    expected = dict(distances(space, engine="interpreted"))
    assert dict(table) == expected
    assert all(table[state] == cost for state, cost in expected.items())
    return table


def latest_layout():
    return engine._programs[-1][2].states


def check_operations(kind, **expressions):
    element, stranger = ELEMENTS[kind]
    names = define(SPACE.format(element=element, stranger=stranger, **expressions))
    same_distances(Space([names["START"]], names["successors"]))
    assert latest_layout().numberings


def test_bit_sets_beside_data_and_sets_with_gaps():
    number = "(DATA[k] <= s) + 2 * (stranger(k) in t)"
    check_operations("ints", first="s ^ DATA[n]", second="s - without(t, k)", number=number)


@pytest.mark.thorough
@pytest.mark.parametrize("kind", ELEMENTS)
@pytest.mark.parametrize("seed", range(4))
def test_operations_on_bit_sets(kind, seed):
    rng = random.Random(f"{kind} {seed}")
    number = " + ".join(f"{2**at} * {filled(rng, NUMBERS)}" for at in range(4))
    check_operations(kind, first=filled(rng, SETS), second=filled(rng, SETS), number=number)


def errands(places, home):
    places = frozenset(places)

    def successors(state):
        at, done = state
        for place in places - done:
            yield (place, done | {place}), 1
        yield (home, done - {at}), 1

    return Space([(home, frozenset())], successors, lambda state: places <= state[1])


def test_other_data_reuses_the_code_and_not_the_numbers():
    first = same_distances(errands(["bank", "mill", "dock", "farm", "yard"], "home"))
    program, states = engine._programs[-1][1], list(first)
    assert [type(each) is Universe for each in latest_layout().numberings] == [False, True]
    for number in range(33):
        same_distances(errands([f"{kind} {number}" for kind in ("inn", "well")], "dock"))
    assert engine._programs[-1][1] is program
    assert list(first) == states
    assert ("inn 1", frozenset({"inn 1"})) not in first


def test_a_tuple_of_wide_masks_has_a_short_row():
    def successors(masks):
        for at in range(3):
            if masks[at].bit_length() < 304 + at:
                yield (*masks[:at], masks[at] << 1, *masks[at + 1 :]), 1

    same_distances(Space([(*(1 << 300 + at for at in range(11)), -1 << 300)], successors))
    assert latest_layout().size == 12


LATE = {
    "more elements": lambda n: frozenset({n, n // 2}),
    "a long element": lambda n: frozenset({"ab" * (n + 1)}),
    "an element of another kind": lambda n: frozenset({1, 2.0 if n else 2, n / 2 if n else 3}),
    "a long name": lambda n: "ab" * (n + 1),
}


@pytest.mark.thorough
@pytest.mark.parametrize("kind", LATE)
def test_what_the_sample_did_not_show(kind):
    part = LATE[kind]

    def successors(state):
        if state[0] < 400:
            yield (state[0] + 1, part(max(state[0] - 40, 0))), 1

    same_distances(Space([(0, part(0))], successors))


@pytest.mark.thorough
def test_more_names_than_can_be_numbered():
    def successors(state):
        yield (state[0] + 1, f"room {max(state[0] - 40, 0)}"), 1

    result = solve(Space([(0, "room 0")], successors, lambda s: s[0] == 60_000), engine="compiled")
    assert (result.stats.engine, result.path[-1]) == ("compiled", (60_000, "room 59959"))


@pytest.mark.thorough
@pytest.mark.parametrize("size", [300, 20_000])
def test_large_data_beside_a_bit_set(size):
    walls = frozenset(range(5, size))

    def successors(boxes):
        for cell in range(7):
            if cell not in walls | boxes if size < 1000 else walls.isdisjoint(boxes):
                yield boxes | {cell}, 1

    same_distances(Space([frozenset({0})], successors))


@pytest.mark.thorough
def test_the_order_of_a_bit_set_decides_nothing():
    def successors(elements):
        yield elements - {next(iter(elements))}, 1

    space = Space([frozenset({8, 1, 16, 3})], successors, lambda elements: len(elements) == 1)
    result = solve(space, engine="compiled")
    assert "order of a set" in result.stats.engine_reason
    assert result.path == solve(space, engine="interpreted").path
