"""When breadth-first search tests for a goal, in both engines.

It tests a whole layer before it expands any of it. It cannot test sooner while a move with another
cost might still turn up.
"""

from __future__ import annotations

from statesearch.core.context import Terms
from statesearch.core.model import Model

# Testing now and then lets the compiled engine store its moves in batches.
WASTED_SHARE = 64


def tests_early(model: Model, terms: Terms) -> bool:
    """Whether a goal is the answer as soon as it is generated.

    Under dominance, a better node of the same layer may still come, and drop this one.
    """
    return model.has_unit_costs and not model.dominance and terms.settings.limits.max_cost is None


def next_goal_test(expanded: int) -> int:
    """The count of expansions at which to test the new nodes again."""
    return expanded + 1 + expanded // WASTED_SHARE
