"""A few moves of a space that has been refused, in case the cause is a mistake in it."""

from __future__ import annotations

from contextlib import closing
from time import perf_counter

from statesearch.core.budget import Budget
from statesearch.core.context import SearchContext, Terms
from statesearch.core.costs import CostDomain
from statesearch.core.model import Model
from statesearch.core.settings import NO_LIMITS, Settings
from statesearch.engines.algorithms import BUILT_IN
from statesearch.errors import SpaceError

# A trial runs under no limit, so it is short: states may double in size with each move.
TRIAL_EXPANSIONS, TRIAL_SECONDS = 4, 0.1


def raise_protocol_error(model: Model, costs: CostDomain) -> None:
    """Code may fail to compile because it breaks the protocol, which is the better thing to say."""
    spec = BUILT_IN["acyclic" if costs.is_signed else "astar"]
    context = SearchContext(Terms(Settings(), costs, Budget(NO_LIMITS)), TRIAL_EXPANSIONS)
    context.pause_by = perf_counter() + TRIAL_SECONDS
    with closing(spec.start(model, context)) as trial:
        try:
            next(trial, None)
        except SpaceError as error:
            raise error from None
        except Exception:
            return  # the space's own error is for a real search to report
