"""The limits hold while `starts()` is read."""

import pickle
import time
from itertools import count, repeat

import pytest

from statesearch import LimitError, Limits, Space, StateSearchError, distances, optimal_dag, solve


def nowhere(state):
    return []


def slowly():
    for start in count():
        time.sleep(0.005)
        yield start


ENDLESS = [
    (count, Limits(max_states=1000), "max_states"),
    (count, Limits(max_memory=2_000_000), "max_memory"),
    (slowly, Limits(max_seconds=0.02), "max_seconds"),
    (lambda: repeat(0), Limits(max_seconds=0.02), "max_seconds"),
]


@pytest.mark.parametrize(("starts", "limits", "limit"), ENDLESS)
def test_endless_starts_stop_at_a_limit(starts, limits, limit, engine):
    result = solve(Space(starts, nowhere, lambda n: n < 0), engine=engine, limits=limits)
    assert (result.status, result.limit, result.lower_bound) == ("limit", limit, 0)
    assert result.stats.stored < 100_000


@pytest.mark.parametrize(("goals", "limits", "limit"), ENDLESS)
def test_endless_goals_stop_at_a_limit(goals, limits, limit):
    space = Space([-1], nowhere, lambda n: n >= 0, goals=goals, predecessors=nowhere)
    assert solve(space, algorithm="bidirectional", limits=limits).limit == limit


def test_a_refusal_to_compile_does_not_wait_for_endless_moves():
    asked = []

    def moves(state):
        asked.append(state)
        return ((start, 1) for start in slowly())

    with pytest.raises(StateSearchError, match="not compiled"):
        solve(Space([0], moves), engine="compiled")


def test_an_endless_generator_that_stays_in_python_stops_at_a_limit():
    def moves(state):
        return ((start, 1) for start in slowly())

    result = solve(Space([0], moves), engine="compiled", limits=Limits(max_states=20))
    assert (result.limit, result.stats.engine) == ("max_states", "interpreted")


@pytest.mark.parametrize("question", [distances, optimal_dag])
def test_a_question_stops_too(question):
    with pytest.raises(LimitError, match="max_states"):
        question(Space(count, nowhere, bool), limits=Limits(max_states=10))


@pytest.mark.parametrize("starts", [count, lambda: range(10**30)])
def test_a_space_may_be_given_endless_starts_directly(starts):
    space = Space(starts(), nowhere, bool)
    for _ in range(2):
        assert solve(space, limits=Limits(max_states=20_000)).stats.stored == 20_000


def test_a_long_iterator_of_starts_is_whole_each_time_and_pickles():
    space = Space(iter(range(15_000)), nowhere, bool)
    for each in (space, space, pickle.loads(pickle.dumps(space))):
        assert list(each.starts()) == list(range(15_000))


def test_a_repeated_start_counts_once():
    assert solve(Space([0] * 50 + [1], nowhere, bool), limits=Limits(max_states=2)).path == [1]
