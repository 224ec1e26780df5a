"""The recorded costs are those of a plain search, and `solve` finds them too."""

from functools import partial

import pytest

import problems
from statesearch import solve
from statesearch.engines.compiled import engine
from statesearch.jit.backend import loader

FALL_BACK = dict.fromkeys(["bridge_torch", "join_order"], "depends on the order of a set")


@pytest.mark.parametrize("name", problems.NAMES)
def test_the_small_space_has_its_recorded_cost(name):
    expected = pytest.approx(problems.answer(name, "small"))
    space = problems.make(name, "small")
    assert problems.plain_search(space)[0] == expected
    assert solve(space, engine="interpreted").cost == expected


@pytest.mark.thorough
@pytest.mark.parametrize("draft_will_do", [True, False])
@pytest.mark.parametrize("name", problems.NAMES)
def test_it_compiles(name, draft_will_do, monkeypatch):
    monkeypatch.setattr(loader, "start", partial(loader.Loading, draft_will_do=draft_will_do))
    monkeypatch.setattr(engine, "_programs", [])
    monkeypatch.setattr(engine, "_fetched", set())
    result = solve(problems.make(name, "small"), engine="compiled")
    assert result.cost == pytest.approx(problems.answer(name, "small"))
    if name in FALL_BACK:
        assert FALL_BACK[name] in result.stats.engine_reason
    else:
        assert result.stats.engine == "compiled", result.stats.engine_reason
