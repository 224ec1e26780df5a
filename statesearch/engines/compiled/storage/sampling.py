"""Makes a plan from a few short walks through a space, which show the forms that its states take.

The starts alone mislead: an empty set says nothing of its elements, nor one word of the others'
lengths. A wrong guess is never a wrong answer, but it costs a second compilation.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from time import monotonic, thread_time
from typing import Any

from statesearch.core.costs import CostDomain, TupleCosts
from statesearch.core.edges import checked_edges
from statesearch.core.model import Model
from statesearch.engines.compiled.storage.costs import FloatCosts, IntCosts
from statesearch.engines.compiled.storage.plan import LEARNING, Plan
from statesearch.engines.compiled.storage.tuple_costs import packed_for
from statesearch.errors import TupleCostMet
from statesearch.jit.binding.census import number_parts
from statesearch.jit.binding.layout import Layout
from statesearch.jit.binding.roster import Roster
from statesearch.jit.errors import Unsupported
from statesearch.jit.interrupts import checkpoint
from statesearch.space import Cost

SAMPLED_STARTS = 256  # the widths of the fields are chosen from so many
WALKS, STEPS, MOVES = 3, 20, 8
MOST_CPU_SECONDS, MOST_SECONDS, MOST_MOVES = 0.05, 0.25, 1000
LONGEST_REPR = 4000  # states may double in size with each move


def new_plan(
    kernel: Any,
    model: Model,
    domain: CostDomain,
    weight_type: type | None,
    learnt: Plan | None,
    seen: list[Any],
    roster: Roster,
) -> Plan:
    """Raises TupleCostMet.

    learnt: a plan for such a search that its states outgrew.
    seen: a path that the interpreter has found, whose end shows what the states grow into.
    """
    numbers = Layout("cost", [0.0] if weight_type is float else [], exact=True)
    numbers.assumes = False  # a float among int costs is likely to come, if the code has one
    starts = model.starts[:: len(model.starts) // SAMPLED_STARTS + 1]
    learnt = learnt and learnt.with_roster(roster)
    if learnt and learnt.states.renumbered().holds(model.starts):
        layouts: Any = {name: getattr(learnt, name).regrown() for name in LEARNING}
        return replace(learnt, numbers=numbers, sample=starts, **layouts)
    sample, totals = _walk(model, domain, seen[-1:])
    sample += seen[1 :: len(seen) // STEPS + 1]
    if any(type(total) is float for total in totals):  # which spares the translator a pass
        numbers.widen(Layout("cost", [0.0], exact=True).shape)
    states, pairs = _layout_for("state", model.starts, sample, roster=roster), []
    if not kernel.CAN_SHARE:  # shards could not agree on the numbers
        with suppress(ValueError, TypeError, AttributeError):  # the sample was refused
            number_parts(states, [*model.starts, *sample])
    if model.dominance:
        with suppress(Exception):
            pairs = [(place, resources) for place, resources in map(model.dominance, sample)]
    places = _layout_for("place", [], [place for place, _ in pairs], roster=roster)
    resources = _layout_for("resource", [], [each for _, each in pairs], exact=True)
    if not states.faithful and states.renumbered().holds(sample):  # floats of unknown widths
        starts = (*starts, *sample)
    ints = packed_for(domain, totals) if isinstance(domain, TupleCosts) else IntCosts(domain)
    costs = ints, FloatCosts(domain)
    return Plan(kernel, states, places, resources, numbers, *costs, starts, None)


def exercise(model: Model, costs: CostDomain, seen: list[Any]) -> None:
    """Call each method on some states."""
    states = [*model.starts[:STEPS], *seen[:STEPS], *_walk(model, costs, seen[-1:], True)[0]]
    is_late = _timer()
    for state in states:
        for method in (model.is_goal, model.heuristic, model.dominance):
            if method:
                method(state)
        if is_late():
            return


def _walk(
    model: Model, costs: CostDomain, far: list[Any], in_full: bool = False
) -> tuple[list[Any], list[Cost]]:
    """Some reachable states and the costs of reaching them, from the starts and from `far`.

    Raises TupleCostMet.
    """
    states: list[Any] = []
    totals: list[Cost] = []
    is_late = _timer()
    # Of a state that is one int, there is little to learn.
    is_one_int = type(model.starts[0]) is int and type(costs) is CostDomain and not in_full
    origins = [*model.starts[:WALKS]] * WALKS
    origins[1:1] = [] if costs.takes_cost else far  # the cost at which it was reached is not known
    for turn, state in enumerate(origins[: 1 if is_one_int else WALKS]):
        paid, seen = costs.zero, set()
        try:
            for step in range(1 if is_one_int else STEPS):
                checkpoint()
                is_over = is_late() or len(repr(state)) > LONGEST_REPR
                if is_over or (step and not costs.is_signed and model.is_goal(state)):
                    break
                seen.add(state)
                fresh = []
                edges = checked_edges(model.successors, state, costs=costs, paid=paid)
                for child, cost, _ in islice(edges, MOST_MOVES):
                    if child not in seen:
                        fresh.append((child, paid + cost))
                    if is_late():
                        break
                states += [child for child, _ in fresh[:: len(fresh) // MOVES + 1]]
                totals += [total for _, total in fresh]
                state, paid = fresh[(7919 * step + 104729 * turn) // 3 % len(fresh)]
        except TupleCostMet:
            raise
        except Exception:
            continue  # the search will report it, if it ever comes this far
    return [] if is_one_int else states, totals


def _timer() -> Callable[[], bool]:
    """CPU time keeps the sample the same on a busy machine. The clock stops code that waits."""
    cpu_deadline, deadline = thread_time() + MOST_CPU_SECONDS, monotonic() + MOST_SECONDS
    return lambda: thread_time() > cpu_deadline or monotonic() > deadline


def _layout_for(
    what: str,
    known: Sequence[Any],
    sample: Sequence[Any],
    exact: bool = False,
    roster: Roster | None = None,
) -> Layout:
    """If the sample is refused, translating will find the same fault, and the line that has it."""
    with suppress(Unsupported):
        return Layout(what, [*known, *sample], exact, len(known), roster=roster)
    return Layout(what, known, exact, len(known), roster=roster)
