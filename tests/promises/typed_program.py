"""What a user's type checker sees. mypy checks this file with the source; nothing runs it."""

from typing import Literal, assert_type

from statesearch import (
    Distances,
    OptimalDag,
    Report,
    Space,
    Step,
    Tradeoffs,
    count_paths,
    cross_check,
    distances,
    optimal_dag,
    solve,
    tradeoffs,
)


def uses(space: Space[str]) -> None:
    result = solve(space)
    assert_type(result.cost, float | None)
    assert_type(result.steps[0].state, str)
    assert_type(result.stats.engine, Literal["compiled", "interpreted"])
    solve(space, engine="fast")  # type: ignore[arg-type]
    assert_type(distances(space), Distances[str])
    assert_type(distances(space).farthest(), list[str])
    assert_type(optimal_dag(space), OptimalDag[str])
    assert_type(optimal_dag(space).steps("a"), list[Step[str]])
    assert_type(tradeoffs(space), Tradeoffs[str])
    assert_type(count_paths(space), int)
    assert_type(cross_check(space), Report)
