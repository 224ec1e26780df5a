"""When a `Budget` asks the system how much memory is in use."""

import pytest

from statesearch import Limits
from statesearch.core.budget import SLICE_SECONDS, Budget
from statesearch.support import memory


@pytest.mark.parametrize(("max_memory", "early"), [(None, 0), (10**9, 1000)])
def test_only_the_default_limit_waits_for_a_slice_and_no_growth_is_lost(
    max_memory, early, monkeypatch
):
    sizes = iter([5000, 6000])
    monkeypatch.setattr(memory, "resident", lambda: next(sizes, 6000))
    monkeypatch.setattr(Budget, "_others_have_worked", lambda budget: False)
    budget = Budget(Limits(max_memory=max_memory))
    assert [budget.measure_work(), budget.measure_work()] == [0, early]
    budget.spend(SLICE_SECONDS)
    assert budget.measure_work() == 1000
