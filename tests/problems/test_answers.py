"""The recorded costs are those of a plain search, and `solve` finds them too."""

import pytest

import problems
from statesearch import solve


@pytest.mark.parametrize("name", problems.NAMES)
def test_the_small_space_has_its_recorded_cost(name):
    expected = pytest.approx(problems.answer(name, "small"))
    space = problems.make(name, "small")
    assert problems.plain_search(space)[0] == expected
    assert solve(space, engine="interpreted").cost == expected


@pytest.mark.thorough
@pytest.mark.parametrize("name", problems.NAMES)
def test_it_compiles(name):
    result = solve(problems.make(name, "small"), engine="compiled")
    assert result.stats.engine == "compiled", result.stats.engine_reason
    assert result.cost == pytest.approx(problems.answer(name, "small"))
