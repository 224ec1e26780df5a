"""Runs a compiled search as a generator, just as an interpreted one runs."""

from __future__ import annotations

import math
import sys
from array import array
from collections.abc import Callable

from statesearch.core.model import Model
from statesearch.core.run import CostsDiffer, FellBack, Found, SearchContext, Slices
from statesearch.engines.compiled import work as codes
from statesearch.engines.compiled.nodes import as_cost, state_at
from statesearch.engines.compiled.readout import NodeVisits, cost_from, path_to
from statesearch.engines.compiled.work import UNBOUNDED, Plan, Work
from statesearch.engines.compiled.workspace import Workspace
from statesearch.jit.data import interleave
from statesearch.jit.errors import Fault
from statesearch.jit.memory import float_bits
from statesearch.space import Cost

# The last workspace is kept for the next search if it is no larger than this.
SPARE_BYTES = 32 << 20

_spare: list[Workspace] = []


def slices(call: Callable[[Work], int], plan: Plan, model: Model, run: SearchContext) -> Slices:
    if run.record and not plan.states.keeps_classes:
        raise FellBack("some states are NamedTuples and some are plain tuples")
    space = _workspace(plan, model, run)
    space.call, space.limit = call, run.max_memory
    starts = interleave(plan.states.encode(model.starts)) + array("q", [0])
    _begin(space, starts, len(model.starts), run)
    work, outcome, sound = space.work, codes.PAUSED, False
    if run.record:
        run.visits = NodeVisits(space)
    try:
        try:
            while True:
                work.pause_at = run.pause_at
                work.room = min(work.capacity, work.max_states) * work.ranked
                outcome = call(work)
                _report(space, run)
                if outcome == codes.PAUSED:
                    yield None
                elif outcome == codes.GOAL:
                    cost = _goal_cost(plan, work)
                    if plan.weighted:  # any cheaper path runs through the frontier
                        space.perform(codes.SURVEY, 0)
                        least = min(work.last, work.aside, work.costs[work.node])
                        run.lower_bound = cost_from(plan, least, False)
                    yield Found(cost, path_to(space, model, work.node))
                elif not _mend(space, outcome):
                    _conclude(space, outcome, run)
                    break
        except MemoryError:
            run.limit = "max_memory"
        except GeneratorExit:
            pass
        if outcome != codes.GOAL:
            run.closest = _path_to_nearest(space, model)
        sound = run.limit != "max_memory"
    except Fault as fault:
        raise FellBack(str(fault)) from None
    finally:
        space.call = space.limit = _unused
        if sound and not run.record and space.reserved <= SPARE_BYTES:
            _spare[:] = [space]


def _unused(*_: object) -> int:
    """Lets go of the search's data."""
    raise RuntimeError("the search has ended")


def _workspace(plan: Plan, model: Model, run: SearchContext) -> Workspace:
    try:
        space = _spare.pop()
    except IndexError:
        pass
    else:
        if space.plan is plan and not run.record and run.max_memory() > 4 * SPARE_BYTES:
            space.empty()
            return space
    return Workspace(plan, model.dominance is not None, run.record)


def _begin(space: Workspace, starts: array[int], count: int, run: SearchContext) -> None:
    work, plan = space.work, space.plan
    work.starts.address, work.starts.length = starts.buffer_info()[0], 8 * len(starts)
    work.starts.width, work.start_count = 8, count
    work.phase, work.node, work.nearest, work.unit = codes.TO_EXPAND, -1, -1, -1
    work.expanded = work.generated = work.stored = work.key = work.level_end = 0
    # IDA* learns its first bound from a round in which every start is turned away.
    work.bound = -1 if plan.name == "idastar" else 0
    work.next_bound = work.nearest_estimate = work.aside = UNBOUNDED
    work.weight = as_cost(plan, run.weight)
    work.max_states = math.ceil(min(run.max_states, UNBOUNDED))
    work.max_cost = _highest_within(plan, run.max_cost)


def _highest_within(plan: Plan, limit: Cost) -> int:
    if plan.costs.whole:
        return int(min(limit, UNBOUNDED))
    number = float(min(limit, sys.float_info.max)) + 0.0
    return float_bits(number if number <= limit else math.nextafter(number, 0))


def _report(space: Workspace, run: SearchContext) -> None:
    work = space.work
    run.expanded, run.generated = work.expanded, work.generated
    run.stored = work.count if space.plan.name == "bfs" else work.stored
    run.lower_bound = cost_from(space.plan, max(work.bound, 0), False)
    if space.plan.weighted:
        run.lower_bound /= run.weight
        if work.aside != UNBOUNDED:
            run.lower_bound = min(run.lower_bound, cost_from(space.plan, work.aside, False))
    run.memory = space.used


def _goal_cost(plan: Plan, work: Work) -> Cost:
    word = work.key if plan.name == "bfs" else work.costs[work.node]
    return cost_from(
        plan, word, not plan.costs.whole and work.marks[work.node] & codes.FLOAT_COST > 0
    )


def _mend(space: Workspace, outcome: int) -> bool:
    """Make the room that the search asks for, if that is why it stopped."""
    if outcome == codes.FULL:
        space.make_room(space.work.needed)
    elif outcome == codes.OUTSIDE:
        space.include_stray()
    elif outcome == codes.NARROW:
        space.widen()
    elif outcome == codes.UNRANKED:
        space.give_up_ranks()
    else:
        return False
    return True


def _conclude(space: Workspace, outcome: int, run: SearchContext) -> None:
    work = space.work
    if outcome == codes.COSTS_DIFFER:
        raise CostsDiffer(state_at(space.plan, work, work.node))
    if outcome == codes.TOO_DEAR:
        run.limit = "max_cost"
    elif outcome == codes.EXHAUSTED and work.aside != UNBOUNDED:
        run.limit, run.lower_bound = "max_cost", cost_from(space.plan, work.aside, False)
    elif outcome == codes.TOO_MANY:
        run.limit = "max_states"
        if work.node >= 0:
            run.expanded += 1
            run.generated += work.needed


def _path_to_nearest(space: Workspace, model: Model) -> Callable[[], list[object]]:
    work = space.work
    if space.plan.name != "idastar":
        return path_to(space, model, work.nearest)
    rows, parents = work.rows.address, work.parents.address
    work.rows.address, work.parents.address = work.saved_rows.address, work.saved_parents.address
    try:
        return path_to(space, model, work.nearest)
    finally:
        work.rows.address, work.parents.address = rows, parents
