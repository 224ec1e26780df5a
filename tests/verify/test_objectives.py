"""`cross_check` on tuple costs, gains, guesses and the cost so far."""

import pytest

from statesearch import Space, cross_check


def ladder(cost, **hints):
    moves = lambda n: [(n + step, cost(n, step)) for step in (1, 2) if n + step <= 6]  # noqa: E731
    return Space([0], moves, lambda n: n == 6, **hints)


def ferry(n, time):
    yield (n + 1) % 5, -time % 4 + 1
    yield (n + 2) % 5, 7


@pytest.mark.parametrize(
    ("space", "how"),
    [
        (ladder(lambda n, step: (1, -n), heuristic=lambda n: ((7 - n) // 2, -30 * (n < 6))), {}),
        (ladder(lambda n, step: n - step, heuristic=lambda n: 30), {"maximize": True}),
        (ladder(lambda n, step: step - n), {"algorithm": "acyclic"}),
        (ladder(lambda n, step: step, heuristic=lambda n: 9 * (n % 2)), {"admissible": False}),
        (Space([0], ferry, lambda n: n == 4, lambda n: int(n != 4)), {}),
        (Space([0], ferry), {}),
        (Space([0], lambda n, x: [(n + 1, x), (n + 1, 3)] * (n < 5), bool), {"maximize": True}),
    ],
)
def test_a_sound_space_passes(space, how):
    report = cross_check(space, **how)
    assert report.ok and not [note for note in report.notes if note.check == "compiles"], report


def failure(space, **how):
    (finding, *_) = cross_check(space, **how).failures
    return str(finding)


def test_a_cost_that_rewards_a_worse_total():
    def toll(n, time):
        yield from [(1, 1), (1, 5)] if n == 0 else [(2, 1 if time >= 5 else 100)] * (n == 1)

    message = failure(Space([0], toll, lambda n: n == 2))
    assert message.startswith("costs") and "successors(1, 5) reaches 2 at the total 6" in message
    assert "better total 1 only at 101" in message


def test_a_move_that_only_a_later_arrival_has():
    def door(n, time):
        yield from [(0, 1)] + [(1, 1)] * (time >= 3)

    assert "not at all" in failure(Space([0], door, bool))


def test_a_bound_that_is_too_low_when_maximising():
    message = failure(ladder(lambda n, step: 2, heuristic=lambda n: 6 - n), maximize=True)
    assert "heuristic(5) is 1, but a goal can be reached from there with the gain 2" in message


def test_a_tuple_heuristic_that_is_too_high():
    space = ladder(lambda n, step: (1, -n), heuristic=lambda n: ((7 - n) // 2, 0))
    assert "overestimates" in failure(space)


def test_unsound_dominance_when_maximising():
    space = ladder(lambda n, step: 1, dominance=lambda n: (n // 2, n))
    assert failure(space, maximize=True).startswith("dominance")


@pytest.mark.parametrize("moves", [lambda n: [(1 - n, 1)], lambda n, gain: [(1 - n, 0)]])
def test_a_cycle_fails_when_maximising(moves):
    assert "the cycle 0 -> 1 -> 0" in failure(Space([0], moves, bool), maximize=True)
