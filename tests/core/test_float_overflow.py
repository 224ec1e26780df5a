import pytest

from statesearch import Space, SpaceError, solve


@pytest.mark.parametrize(
    "algorithm", ["bfs", "dijkstra", "astar", "idastar", "bidirectional", "beam"]
)
def test_a_total_that_overflows_is_an_error_and_not_unsolvable(algorithm):
    space = Space(
        [0],
        lambda n: [(n + 1, 1e308)] * (n < 3),
        lambda n: n == 3,
        goals=[3],
        predecessors=lambda n: [(n - 1, 1e308)] * (n > 0),
    )
    with pytest.raises(SpaceError, match="beyond the largest float"):
        solve(space, algorithm)
