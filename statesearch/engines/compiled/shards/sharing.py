"""Decides whether a compiled search is shared, and among whom."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import closing
from math import ceil

from statesearch.core.budget import LimitReached
from statesearch.core.context import Found, OneCore, SearchContext, Slices
from statesearch.core.model import Model
from statesearch.core.visits import VisitLog
from statesearch.engines.compiled.host.runner import faults_explained, run_compiled
from statesearch.engines.compiled.kernels.sharded.base import Sharded
from statesearch.engines.compiled.shards.rounds import Rounds, TooNarrow
from statesearch.engines.compiled.shards.subtrees import Subtrees
from statesearch.engines.compiled.shards.team import Team, ThreadTeam
from statesearch.engines.compiled.storage.plan import Plan
from statesearch.jit.binding.call import Call

# A smaller table misses the cache less, so a thread may serve several shards in turn. But the
# batches of a round, which Python hands over, grow as the square of their number.
FEWEST_SHARDS = 4


def run_shared(call: Call, plan: Plan, model: Model, context: SearchContext) -> Slices:
    """As `run_compiled`, for a kernel of `kernels/sharded/`.

    A team begins again from the starts, once one core has shown that the layers are wide. That is
    early, or they would not be wide on average. A cluster also takes over where memory runs out.
    """
    try:
        yield from _while_it_pays(call, plan, model, context)
    except LimitReached as reached:
        has_more_memory = context.terms.settings.cluster and context.cores == 1
        if reached.limit != "max_memory" or not has_more_memory:
            raise
    else:
        return
    context.visits = VisitLog()
    yield from _by_team(call, plan, model, context, may_be_narrow=True)


def _while_it_pays(call: Call, plan: Plan, model: Model, context: SearchContext) -> Slices:
    try:
        if (yield from _until_wide(call, plan, model, context)):
            yield from _by_team(call, plan, model, context, may_be_narrow=False)
    except TooNarrow:
        context.cores = 1
        try:
            yield from run_compiled(call, plan, model, context)
        finally:
            context.one_core = OneCore.NARROW


def _until_wide(
    call: Call, plan: Plan, model: Model, context: SearchContext
) -> Generator[Found | None, None, bool]:
    """Search on one core. Returns False if that was the whole search."""
    with closing(run_compiled(call, plan, model, context)) as alone:
        for found in alone:
            if not found and not context.one_core:
                return True
            yield found
    return False


def _by_team(
    call: Call, plan: Plan, model: Model, context: SearchContext, may_be_narrow: bool
) -> Slices:
    with faults_explained():
        if not issubclass(plan.kernel, Sharded):
            yield from Subtrees(call, plan, model, context).run()
            return
        settings = context.terms.settings
        if settings.cluster:
            team: Team = settings.cluster.team(plan, model, context)
        else:
            size = settings.threads * ceil(FEWEST_SHARDS / settings.threads)
            team = ThreadTeam(call, plan, model, context, range(size), size, settings.threads)
        context.cores = team.cores
        yield from Rounds(team, plan, model, context, may_be_narrow).run()
