"""States that outgrow their rows late in a search cost a compilation, and nothing else."""

import pytest

from statesearch import Space, distances, solve

GROWING = {
    "text": lambda n: "x" * n,
    "a tuple": lambda n: tuple(range(n)),
    "a set": lambda n: frozenset(range(n)),
    "an int": lambda n: 3 ** (n // 4),
}


def corridor(grow, end):
    """Sampling sees only its first part, where the states are small."""

    def successors(state):
        if state[0] < end:
            yield (state[0] + 1, grow(max(state[0] - 40, 0) % 150)), 1

    return Space([(0, grow(0))], successors, lambda state: state[0] == end)


@pytest.mark.thorough
@pytest.mark.parametrize("kind", GROWING)
def test_earlier_and_later_answers_are_whole(kind):
    short, long = corridor(GROWING[kind], 42), corridor(GROWING[kind], 600)
    earlier, table = solve(short, engine="compiled"), distances(short, engine="compiled")
    later = solve(long, engine="compiled")
    assert later.stats.engine == "compiled"
    assert later.path == solve(long, engine="interpreted").path
    assert earlier.path == list(table) == solve(short, engine="interpreted").path
