"""States that are tuples of small values, which compiled code reads and changes while packed."""

import enum
import textwrap

import pytest

from compiling import define
from statesearch import Space, SpaceError, distances, solve


class Light(enum.Enum):
    RED, AMBER, GREEN = range(3)


def space_of(body, start, **given):
    """`body` makes `child` from `state` and a position `at`, or skips it."""
    source = "def successors(state):\n    for at in PLACES:\n"
    source += textwrap.indent(textwrap.dedent(body), " " * 8) + "\n        yield child, 1\n"
    names = define(source, PLACES=list(range(len(start))), Light=Light, **given)
    return Space([start], names["successors"], lambda state: False)


def reached(space, engine):
    table = distances(space, engine=engine, within=3)
    assert table.stats.engine == engine
    return list(table.items())


SWAP = """
    copy = list(state)
    copy[at], copy[at - 1] = copy[at - 1], copy[at]
    child = tuple(copy)
"""
EDITS = {
    "a swap in one word": (SWAP, (0, 1, 2, 3)),
    "a swap across three words": (SWAP, tuple(range(-5, 15))),
    "fields of several widths": (SWAP, (1, 2**20, 3, 2**40, -5)),
    "characters": (SWAP, tuple("abcde")),
    "members of an enum": (SWAP, (Light.RED, Light.GREEN, Light.AMBER)),
    "ints among bools": (SWAP, (True, 2, False, 3)),
    "an item that outgrows its field": (
        """
        copy = list(state)
        copy[at] += 300 * copy[-at] + 1
        child = tuple(copy)
        """,
        (0,) * 8,
    ),
    "an item that is large only for a moment": (
        """
        copy = list(state)
        copy[at] = 10**15 + at
        copy[(at + 1) % 4] = copy[at] % 7
        copy[at] = -1
        child = tuple(copy)
        """,
        (0, 1, 2, 3),
    ),
    "a change on one branch, and one at a fixed place": (
        """
        copy = list(state)
        if copy[at] % 2:
            copy[at] -= 1
        copy[0] = (copy[0] + at) % 3
        copy[at - 2] = copy[at] + 1
        child = tuple(copy)
        """,
        (1, 0, 3, 2),
    ),
    "a position that is out of range": (
        """
        copy = list(state)
        try:
            copy[2 * at] = at
        except IndexError:
            copy[-at] = 9
        child = tuple(copy)
        """,
        (5, 6, 7, 8),
    ),
    "a copy with a second name": (
        """
        copy = list(state)
        other = copy
        other[at] = at
        child = tuple(copy)
        """,
        (5, 6, 7),
    ),
    "a copy that a function changes": (
        """
        copy = list(state)
        def clear(place):
            copy[place] = 0
        clear(at)
        child = tuple(copy)
        """,
        (5, 6, 7),
    ),
    "a later variable called tuple": (
        """
        copy = list(state)
        copy[at] = 1
        child = tuple = copy[0], copy[1], copy[2]
        """,
        (5, 6, 7),
    ),
    "slices": ("child = state[:at] + ((state[at] + at) % 4,) + state[at + 1 :]", (0,) * 14),
}


@pytest.mark.parametrize("name", EDITS)
def test_both_engines_reach_the_same_states(name):
    space = space_of(*EDITS[name])
    assert reached(space, "compiled") == reached(space, "interpreted")


def test_a_tuple_is_not_taken_for_the_copy_whose_name_it_has():
    def cleared(items, at):
        if at < 2:
            items = list(items)
        items[at] = 0
        return tuple(items)

    def successors(state):
        for at in range(state[0], 3):
            yield cleared(state, at), 1

    space = Space([(1, 2, 3)], successors, lambda state: False)
    with pytest.raises(Exception, match="does not support item assignment"):
        solve(space, engine="compiled")


def test_a_tuple_from_another_function_called_list_cannot_be_changed():
    space = space_of(SWAP, (1, 2, 3), list=tuple)
    with pytest.raises(SpaceError, match="changes a tuple"):
        solve(space, engine="compiled")
