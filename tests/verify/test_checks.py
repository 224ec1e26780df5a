"""Each check on a space that is broken on purpose."""

import math
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

import networkx as nx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from statesearch import Bits, Limits, Space, SpaceError, cross_check, from_networkx, solve
from statesearch.core.context import Found
from statesearch.engines.algorithms import BUILT_IN
from statesearch.testing import check_space

pytestmark = pytest.mark.usefixtures("uncompiled")


def graph(text, number=int, **methods):
    """From S to G, along edges written `from to cost`."""
    edges = [edge.split() for edge in text.split(",")]

    def successors(state):
        return [(head, number(cost)) for tail, head, cost in edges if tail == state]

    return Space(["S"], successors, lambda state: state == "G", **methods)


def table(**values):
    return lambda state: values.get(state, 0)


def places(**resources):
    """The named states share a place; each other has its own."""
    return lambda state: ("here", resources[state]) if state in resources else (state, 0)


def failure(space, check):
    report = cross_check(space)
    assert not report.ok and not report
    (message,) = [finding.message for finding in report.failures if finding.check == check]
    assert message in str(report)
    return message


@pytest.mark.parametrize("number", [int, float, Fraction, Decimal])
def test_a_sound_space_passes(number):
    space = graph("S A 1, S B 1, A G 1, B G 2, S G 9", number, heuristic=table(S=2, A=1, B=1))
    space.dominance = places(A=1, B=0)
    report = cross_check(space)
    assert report.ok and report.findings == []
    assert {"heuristic", "dominance", "algorithms"} <= report.checked


def test_no_starts_and_no_way_pass():
    assert cross_check(Space([], lambda state: [], bool)).ok
    assert cross_check(graph("S A 1, A S 1", heuristic=lambda state: math.inf)).ok


def test_an_overestimate_fails_even_where_the_answer_is_right():
    space = graph("S G 1, S A 5, A G 1", heuristic=table(A=2))
    assert "heuristic('A') is 2, but a goal can be reached from there at the cost 1" in failure(
        space, "heuristic"
    )
    assert [finding.check for finding in cross_check(space).findings] == ["heuristic"]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"G": 1}, "is 1, but it is a goal"),
        ({"S": math.inf}, "heuristic('S') is inf"),
        ({"S": None}, "returned None; it must be a number"),
        ({"S": 1 + 1e-6}, "overestimates at 1 of 2 states"),
    ],
)
def test_other_bad_estimates(values, words):
    assert words in failure(graph("S G 1", heuristic=table(**values)), "heuristic")


def test_rounding_is_forgiven_only_among_floats():
    assert cross_check(graph("S G 0.3", float, heuristic=table(S=0.1 + 0.2))).ok
    assert failure(graph(f"S G {10**18}", heuristic=table(S=10**18 + 1)), "heuristic")
    assert failure(graph("S G 1e-20", float, heuristic=table(S=2e-20)), "heuristic")


def test_inconsistency_is_a_note():
    report = cross_check(graph("S B 3, B C 3, C G 3, S C 8, S G 10", heuristic=table(S=9, B=6)))
    assert report.ok
    assert any("inconsistent" in note.message for note in report.notes)


KEYS = "S A 1, S B 1, A G 9, B G 1"


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        (0b10, 0b01, "use Bits"),
        (1, 1, "is something missing from the place?"),
        (Bits(0b11), Bits(0b01), "at the cost 9, and the second at the cost 1"),
        (frozenset("xy"), frozenset("x"), "at the place 'here'"),
        ((1, (2, Bits(1))), (1, (1, Bits(0))), "is at least"),
    ],
)
def test_unsound_dominance_names_both_states(a, b, words):
    message = failure(graph(KEYS, dominance=places(A=a, B=b)), "dominance")
    assert "'A' would displace 'B'" in message and words in message


@pytest.mark.parametrize(
    ("a", "b"), [(Bits(0b10), Bits(0b01)), ((2, 0), (1, 1)), (frozenset("y"), frozenset("x"))]
)
def test_incomparable_resources_are_sound(a, b):
    assert cross_check(graph(KEYS, dominance=places(A=a, B=b))).ok


def test_with_free_moves_dominance_must_not_need_more_of_them():
    space = graph("S A 0, A G 1", dominance=places(S=1, A=0))
    assert "the first needs 2 moves to a goal and the second 1" in failure(space, "dominance")
    assert "networkx finds the cost 1, but these find no path" in failure(space, "algorithms")
    assert cross_check(graph("S A 1, S B 1, A C 1, C G 1, B G 2", dominance=places(A=1, B=0))).ok


@pytest.mark.parametrize(
    ("dominance", "words"),
    [
        (lambda state: 3, "must return (place, resources)"),
        (lambda state: ([], 3), "not hashable"),
        (lambda state: (state, "x"), "must be a number, a frozenset"),
        (places(A=(1, 2), B=1), "do not compare with (1, 2)"),
    ],
)
def test_malformed_dominance(dominance, words):
    assert words in failure(graph(KEYS, dominance=dominance), "dominance")


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.integers(1, 4), st.tuples(*[st.integers(0, 2)] * 2)), max_size=6))
def test_dominance_agrees_with_comparing_every_pair(states):
    def successors(state):
        return (
            [(n, 1) for n in range(len(states))]
            if state == "S"
            else ([] if state == "G" else [("G", states[state][0])])
        )

    def dominance(state):
        return (state, 0) if isinstance(state, str) else ("here", states[state][1])

    report = cross_check(Space(["S"], successors, lambda state: state == "G", None, dominance))
    assert report.ok != any(
        far > near and rich[0] >= poor[0] and rich[1] >= poor[1]
        for far, rich in states
        for near, poor in states
    )


@pytest.mark.parametrize("cost", [-1, math.nan, math.inf, "3"])
def test_bad_costs(cost):
    assert "costs must be finite" in failure(Space([0], lambda n: [(1, cost)], bool), "costs")


def test_costs_that_do_not_add():
    space = Space([0], lambda n: [(1, Decimal(1)), (2, 0.5)], bool)
    assert "mix Decimal and float" in failure(space, "costs")


def test_unhashable_states():
    assert "use a tuple" in failure(Space([0], lambda n: [([1], 1)], bool), "states")
    assert "use a tuple" in failure(Space([[0]], lambda n: [], bool), "states")


@dataclass(unsafe_hash=True)
class Token:
    place: int
    fuel: int = field(default=1, compare=False)

    @cached_property
    def done(self):
        return self.place == 2


class Plain:
    def __init__(self, place):
        self.place = place


@pytest.mark.parametrize("kind", [Token, Plain])
def test_mutated_states(kind):
    def successors(state):
        state.place += 1
        yield state, 1

    space = Space([kind(0)], successors, lambda state: state.place == 2)
    assert "changed its state; states must not be mutated" in failure(space, "states")


def test_a_hint_that_mutates():
    space = Space([Token(0)], lambda s: [], lambda s: False, lambda s: setattr(s, "fuel", 9) or 0)
    assert "changed its state" in failure(space, "heuristic")


def test_a_cache_in_a_state_is_no_mutation():
    assert cross_check(
        Space([Token(0)], lambda s: [(Token((s.place + 1) % 3), 1)], lambda s: s.done)
    )


def test_equality_that_forgets_a_field():
    def successors(state):
        if state.place == 0:
            return [(Token(1, 0), 1), (Token(1, 1), 1)]
        return [(Token(2), 1)] if state.fuel else []

    message = failure(Space([Token(0)], successors, lambda state: state.done), "states")
    assert "== and hash() must cover everything" in message


def test_a_field_left_out_of_equality_that_matters_many_moves_later():
    @dataclass(frozen=True)
    class Walker:
        place: int
        key: bool = field(compare=False)

    def successors(walker):
        for place in (walker.place + 1, walker.place - 1):
            if -1 <= place <= 5 and (place != 4 or walker.key):
                yield Walker(place, walker.key or place == -1), 1

    space = Space([Walker(0, False)], successors, lambda walker: walker.place == 5)
    assert "Walker(place=3, key=True), which is equal" in failure(space, "states")


def test_a_field_left_out_of_equality_that_never_matters():
    @dataclass(frozen=True)
    class Walker:
        place: int
        moves: int = field(compare=False)

    def successors(walker):
        return [(Walker((walker.place + step) % 3, walker.moves + 1), 1) for step in (1, 2)]

    assert cross_check(Space([Walker(0, 0)], successors, lambda walker: walker.place == 2)).ok


def test_predecessors_may_round_a_float_in_another_way():
    rough = [0.1, 0.2, 0.3, 0.4]

    def moves(here):
        return [(to, 1 + rough[here] + rough[to]) for to in (here - 1, here + 1) if 0 <= to < 4]

    assert dict(moves(2))[3] != dict(moves(3))[2]
    assert cross_check(Space([0], moves, lambda n: n == 3, goals=[3], predecessors=moves)).ok


def test_a_float_heuristic_beside_decimal_costs():
    space = Space(
        [0], lambda n: [(n + 1, Decimal("0.1"))][: n < 4], lambda n: n == 4, lambda n: (4 - n) / 20
    )
    assert "mix Decimal" in failure(space, "costs")
    with pytest.raises(SpaceError, match=r"test_checks.py:\d+: .* mix Decimal"):
        solve(space)


def test_states_without_equality():
    space = Space([Plain(0)], lambda s: [(Plain(1), 1)] if s.place == 0 else [], lambda s: False)
    assert "no __eq__" in failure(space, "repeatable")


def test_a_visited_set_in_successors():
    seen = set()

    def successors(n):
        if n < 3 and n not in seen:
            seen.add(n)
            yield n + 1, 1

    message = failure(Space([0], successors, lambda n: n == 3), "repeatable")
    assert "successors(2) gave [(3, 1)], but nothing when it was called again" in message


def test_starts_that_are_used_up():
    starts = iter([0])
    assert "and then ()" in failure(Space(lambda: starts, lambda n: [], bool), "repeatable")


def test_successors_may_fail_at_a_goal():
    report = cross_check(Space([0], lambda n: {0: [(1, 1)]}[n], bool))
    assert report.ok and "successors(1) raised KeyError(1)" in str(report)
    with pytest.raises(KeyError):
        cross_check(Space([0], lambda n: {0: [(1, 1)]}[n], lambda n: False))


@pytest.mark.parametrize(
    ("backward", "goals", "words"),
    [
        ("A S 1", ["G"], "but predecessors('G') does not yield 'A'"),
        ("G A 3, A S 1", ["G"], "at the cost 2, but predecessors('G') yields 'A' at the cost 3"),
        ("G A 2, A S 1, G S 1", ["G"], "successors('S') does not yield 'G'"),
        ("G A 2, A S 1, G X 1, X S 1", ["G"], "successors('S') does not yield 'X'"),
        ("G A 2, A S 1", [], "goals() leaves out the goal 'G'"),
        ("G A 2, A S 1", ["G", "A"], "goals() gives 'A', but is_goal denies it"),
    ],
)
def test_predecessors_must_mirror_successors(backward, goals, words):
    space = graph("S A 1, A G 2, X G 1", goals=goals, predecessors=graph(backward).successors)
    assert words in failure(space, "predecessors")


def test_true_predecessors_pass_with_unreachable_states():
    report = cross_check(from_networkx(nx.DiGraph([(0, 1), (1, 2), (9, 2), (8, 9)]), 0, 2))
    assert report.ok and "predecessors" in report.checked


@pytest.mark.parametrize(
    ("cost", "path", "words"),
    [
        (5, "SG", "networkx finds the cost 2, but these find the cost 5: astar (interpreted)"),
        (2, "AG", "does not begin at a start"),
        (2, "SAAG", "from 'A' to 'A', which is no move"),
        (2, "SA", "ends at 'A', which is no goal"),
        (2, "SG", "the moves of the path cost 5, not 2"),
    ],
)
def test_a_faulty_algorithm_is_caught(monkeypatch, cost, path, words):
    def faulty(model, run):
        yield Found(cost, lambda: list(path))

    monkeypatch.setitem(BUILT_IN, "astar", replace(BUILT_IN["astar"], interpreted=faulty))
    assert words in failure(graph("S A 1, A G 1, S G 5"), "algorithms")


def test_the_change_from_bfs_to_dijkstra_is_checked(monkeypatch):
    def faulty(model, run):
        yield Found(5, lambda: list("SG"))

    monkeypatch.setitem(BUILT_IN, "dijkstra", replace(BUILT_IN["dijkstra"], interpreted=faulty))
    assert "auto (interpreted)" in failure(graph("S A 1, A G 1, S G 5"), "algorithms")


def test_a_space_too_large_is_not_checked_and_never_ok():
    endless = Space([0], lambda n: [(n + 1, 1)], lambda n: n == 3)
    report = cross_check(endless, Limits(max_states=50))
    assert not report.ok and not report.failures
    assert str(report).startswith("not checked") and "more than 50 states" in str(report)
    with pytest.raises(AssertionError, match="not checked"):
        check_space(endless, Limits(max_states=50))
    endless.heuristic = lambda n: 7
    assert cross_check(endless, Limits(max_states=50)).failures[0].check == "heuristic"


def test_an_overestimate_shows_before_a_large_space_is_expanded():
    expanded = []

    def moves(cell):
        expanded.append(cell)
        return [((cell[0] + 1, cell[1]), 1), ((cell[0], cell[1] + 1), 1)]

    def heuristic(cell):
        return 300 if cell == (0, 0) else abs(100 - cell[0]) + abs(100 - cell[1])

    report = cross_check(Space([(0, 0)], moves, lambda cell: cell == (100, 100), heuristic))
    assert "heuristic((0, 0)) is 300" in report.failures[0].message
    assert len(expanded) < 5000
