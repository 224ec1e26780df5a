"""Reads the starts, and tries a space at the first to catch the habits of hand-written searches.

Each of them would otherwise end in a false "unsolvable", or in an error that names no cause.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import partial
from numbers import Number
from operator import itemgetter
from time import perf_counter
from typing import Any, cast

from statesearch.core.budget import Budget, LimitReached
from statesearch.core.edges import EDGE_FORM, blame, outline
from statesearch.core.forms import takes_cost
from statesearch.core.model import Model, with_starts
from statesearch.errors import CostError, SpaceError, brief

MOST_MOVES, MOST_SECONDS = 1 << 14, 0.2  # a state's moves may be endless, or slow
KEEP_PURE = "keep no visited set or used-up iterator in it: the search remembers where it has been"
COPY_FIRST = "copy the state, and change the copy"

_cost, _unlabelled = itemgetter(1), itemgetter(slice(2))


def read_starts(model: Model, space: Any, budget: Budget) -> Model:
    """The model with the starts of `space`. They may be endless, so this raises LimitReached."""
    limits, is_first = budget.limits, True

    def check(starts: dict[Any, None]) -> None:
        nonlocal is_first
        if limits.max_states is not None and len(starts) > limits.max_states:
            raise LimitReached("max_states")
        budget.states = len(starts)
        if not is_first:
            budget.check(starts)
        is_first = False

    model = with_starts(model, given := space.starts(), check)
    if model.starts and limits.max_seconds != 0:
        edges = first_moves(model, given, budget.check_time)
        # With more starts, one may be a goal, which BFS sees before it looks at any cost.
        model.has_unequal_costs = len(model.starts) == 1 and _costs_differ(edges)
    return model


def _costs_differ(edges: list[Any]) -> bool:
    try:
        return len(set(map(_cost, edges))) > 1
    except Exception:
        return False  # the search will say what is wrong with them


def first_moves(model: Model, given_starts: Any, check_time: Callable[[], None]) -> list[Any]:
    """Some edges of the first start. Raises SpaceError if `successors` breaks the protocol there.

    given_starts: what `starts()` returned.
    """
    start, paid = model.starts[0], (0,) * takes_cost(model.successors)

    # An object with no `__hash__` of its own shows a change only in its attributes.
    is_opaque = cast(object, type(start).__hash__) is object.__hash__
    own_hash: Callable[[Any], object] = repr if model.state_key else hash  # a key may be a copy
    fingerprint = partial(_attributes_of, start) if is_opaque else own_hash
    fingerprints: list[object] = []  # of the states of the last call, each as it was yielded

    is_cut = False

    def moves_at(state: object) -> list[Any]:
        nonlocal is_cut
        edges: list[Any] = []
        fingerprints.clear()
        for edge in model.successors(state, *paid):
            check_time()
            if not edges:  # the wait for the first may go to filling a cache
                deadline = perf_counter() + MOST_SECONDS
            edges.append(edge)
            fingerprints.append(fingerprint(edge[0]))
            if len(edges) == MOST_MOVES or perf_counter() > deadline:
                is_cut = True
                break
        return edges

    def works_as_state(value: object) -> bool:
        try:
            return bool(model.is_goal(value) or moves_at(value))
        except Exception:
            return False

    code = own_hash(start)
    try:
        first, between, second = moves_at(start), own_hash(start), moves_at(start)
    except Exception as error:
        is_misread = isinstance(error, TypeError | LookupError) and not works_as_state(start)
        is_several = isinstance(given_starts, tuple | list) and len(given_starts) > 1
        if is_misread and is_several and works_as_state(tuple(given_starts)):
            shown = brief(tuple(given_starts))
            cause = f"starts must give a collection of states, not {shown}; write [{shown}]"
            raise SpaceError(cause) from None
        return []  # the search will meet the same error, and report it
    now = [fingerprint(edge[0]) for edge in second]
    if now != fingerprints or not code == between == own_hash(start):
        cause = f"changes a state in place, which the search has stored; {COPY_FIRST}"
        raise blame(model.successors, "successors", start, cause)
    if not is_cut and (difference := _difference(first, second)):
        raise blame(model.successors, "successors", start, difference)
    mistake = _misplaced_state(second[:8], start)
    if mistake and not any(works_as_state(edge[0]) for edge in second[:8]):
        raise blame(model.successors, "successors", start, mistake, CostError)
    return second


def _attributes_of(start: object, state: object) -> object:
    return state is start and brief(list(getattr(state, "__dict__", {}).values()))


def _difference(first: list[Any], second: list[Any]) -> str | None:
    """How the edges of two calls differ, if they do in more than their order and their labels."""
    before, after = list(map(_unlabelled, first)), list(map(_unlabelled, second))
    if before == after or _tally(before) == _tally(after):
        return None
    kinds: set[Any] = {type(edge[0]) for edge in after if edge[0] is not None}
    for kind in kinds if len(before) == len(after) else ():
        if kind.__eq__ is object.__eq__:
            return (
                f"yields a new {kind.__name__} each time, and that class has no __eq__, so no state"
                " is ever met again; make it a NamedTuple or a frozen dataclass"
            )
    return f"gave {brief(before)}, and then {brief(after)}; {KEEP_PURE}"


def _tally(edges: list[tuple[Any, ...]]) -> Counter[object]:
    return Counter((edge[0], repr(edge[1:])) for edge in edges)  # as text, NaN equals itself


def _misplaced_state(edges: list[Any], start: object) -> str | None:
    """Catch `yield row, col` and `yield cost, (row, col)`, which also read as edges."""
    if not edges or not isinstance(start, tuple) or type(edges[0][0]) is type(start):
        return None
    form, shown = outline(start), brief(edges[0])
    if all(outline(edge) == form for edge in edges):
        return f"yielded {shown}, which looks like a state with no cost; {EDGE_FORM}"
    if all(isinstance(edge[0], Number) and form in map(outline, edge[1:]) for edge in edges):
        return f"yielded {shown}, which has the cost first; yield (state, cost)"
    return None
