"""Checks that a space keeps the protocol, beyond what expanding it has shown."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from math import isclose
from typing import Any

from statesearch.core.edges import unhashable
from statesearch.errors import SpaceError, StateSearchError, brief
from statesearch.space import Cost, states_of
from statesearch.verify.budget import OverBudget
from statesearch.verify.expansion import Expansion
from statesearch.verify.oracle import ROUNDING
from statesearch.verify.report import Finding
from statesearch.verify.walk import Walk

# A backward search may meet states that no start reaches, even endless ones.
SPARE_BACKWARD_STATES = 200
# A space that is too large cannot pass, so a sample of it is enough to look for a fault in.
SAMPLE_STATES = 5_000


def costs_add_up(expansion: Expansion) -> Iterator[Finding]:
    """Expanding has checked each cost; Python must also be able to add them."""
    types = expansion.cost_types
    if Decimal in types and (others := types - {int, Decimal}):
        yield Finding("costs", f"costs mix Decimal and {others.pop().__name__}, which do not add")


def repeatable(space: Any, expansion: Expansion) -> Iterator[Finding]:
    """Call every method again, in another order, and on states that only claim to be equal."""
    model = expansion.model
    again = tuple(_listed(expansion, "starts", space.starts()))
    if set(again) != set(model.starts):
        message = f"starts() gave {brief(model.starts)}, and then {brief(again)}"
        yield Finding("repeatable", message + _why_unequal(again))
    # The last state of a cut-short expansion has only some of its edges.
    count = len(expansion.edges) if expansion.whole else len(expansion.edges) - 1
    for number in reversed(range(count if expansion.whole else min(count, SAMPLE_STATES))):
        state = expansion.states[number]
        if difference := _difference(expansion, number, state):
            yield Finding(
                "repeatable", f"{difference} when it was called again{_why_unequal([state])}"
            )
    # This list grows in the loop, since a hidden difference may show only many moves later.
    for lookalike in () if model.state_key else expansion.lookalikes:
        number = expansion.numbers[lookalike]
        if number >= count:
            continue
        if difference := _difference(expansion, number, lookalike):
            message = (
                f"{difference} for {brief(lookalike)}, which is equal to that state;"
                " == and hash() must cover everything that the rules read"
            )
            yield Finding("states", message)
        elif number not in expansion.failed_goals:
            for child in expansion.fresh_moves(lookalike):
                expansion.note_lookalike(child, expansion.numbers[child])


def _listed(expansion: Expansion, name: str, given: Any) -> list[Any]:
    """The states that the method `name` gave, which may be endless."""
    states: dict[Any, None] = {}
    for state in map(expansion.model.held, states_of(name, given)):
        if cause := unhashable(state):
            raise SpaceError(f"{name}() gave the state {cause}")
        expansion.tick()
        states[state] = None
        if len(states) > expansion.max_states:
            raise OverBudget(f"{name}() gives more than {expansion.max_states:,} states")
    return list(states)


def _difference(expansion: Expansion, number: int, state: object) -> str | None:
    shown = expansion.states[number]
    was_goal = number in expansion.goals
    if bool(expansion.model.is_goal(state)) != was_goal:
        return f"is_goal({brief(shown)}) gave {was_goal}, but {not was_goal}"
    if number in expansion.failed_goals:
        return None
    first, second = expansion.recorded_moves(number), expansion.fresh_moves(state)
    if first == second:
        return None
    return f"successors({brief(shown)}) gave {_edges(first)}, but {_edges(second)}"


def _edges(edges: dict[Any, Cost]) -> str:
    return brief(list(edges.items())) if edges else "nothing"


def _why_unequal(states: Any) -> str:
    kinds: set[Any] = {type(state) for state in states if state is not None}
    if any(kind.__eq__ is object.__eq__ for kind in kinds):
        return (
            "; a state with no __eq__ equals only itself, so use a NamedTuple or a frozen dataclass"
        )
    return "; methods must be pure, so keep no visited set, counter or used-up iterator"


def goals_agree(expansion: Expansion, goals: list[Any]) -> Iterator[Finding]:
    """`goals()` must give every reachable goal, and nothing but goals."""
    for goal in goals:
        expansion.tick()
        if not expansion.model.is_goal(goal):
            yield Finding("predecessors", f"goals() gives {brief(goal)}, but is_goal denies it")
    given = set(goals)
    for number in sorted(expansion.goals):
        if (state := expansion.states[number]) not in given:
            yield Finding("predecessors", f"goals() leaves out the goal {brief(state)}")


def mirrored(expansion: Expansion) -> Iterator[Finding]:
    """Each edge must show in `successors` and in `predecessors`, at one cost."""
    model, goals = expansion.model, []
    if model.goals is not None:
        goals = _listed(expansion, "goals", model.goals())
        yield from goals_agree(expansion, goals)
    if model.predecessors is None:
        return
    incoming: defaultdict[Any, dict[Any, Cost]] = defaultdict(dict)
    for number, state in enumerate(expansion.states):
        expansion.tick()
        for child, cost in expansion.recorded_moves(number).items():
            incoming[child][state] = cost
    known = dict.fromkeys([*expansion.states, *goals])
    walk = Walk(known, most=2 * len(known) + SPARE_BACKWARD_STATES)
    for state, _ in walk:
        forward = incoming[state]
        backward = expansion.cheapest(model.predecessors, state, "predecessors")
        left_out = expansion.within is not None and state not in expansion.numbers
        for parent in {**forward, **backward}:
            cost = forward.get(parent)
            if left_out or parent not in expansion.numbers:
                cost = _unreached_cost(expansion, parent, state, backward[parent])
                walk.reach(parent)
            has_failed = expansion.numbers.get(parent) in expansion.failed_goals
            if not (has_failed or _same_cost(cost, backward.get(parent))):
                message = (
                    f"successors({brief(parent)}) {_yields(state, cost)},"
                    f" but predecessors({brief(state)}) {_yields(parent, backward.get(parent))}"
                )
                yield Finding("predecessors", message)


def _same_cost(first: Cost | None, second: Cost | None) -> bool:
    """A float may have been added up in another order."""
    if first is None or second is None or float not in (type(first), type(second)):
        return bool(first == second)
    return isclose(first, second, rel_tol=ROUNDING)


def _unreached_cost(expansion: Expansion, parent: object, state: object, claimed: Cost) -> Cost:
    try:
        return expansion.cheapest(expansion.model.successors, parent).get(state)
    except StateSearchError:
        raise
    except Exception:
        return claimed  # no search calls `successors` on a state that no start reaches


def _yields(state: object, cost: Cost | None) -> str:
    if cost is None:
        return f"does not yield {brief(state)}"
    return f"yields {brief(state)} at the cost {cost}"
