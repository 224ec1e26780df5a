"""Checks on what a space hands back, with errors that name the method, the state and the cause."""

from __future__ import annotations

import operator
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from inspect import unwrap
from itertools import islice
from math import inf
from numbers import Number
from typing import Any

from statesearch.core.costs import NUMBERS, CostDomain, TupleCosts
from statesearch.core.keys import Keyed
from statesearch.errors import CostError, SpaceError, TupleCostMet, brief
from statesearch.space import Cost
from statesearch.support.numbers import is_number_tuple
from statesearch.support.ownership import is_our_frame

Moves = Callable[..., Iterable[Any]]  # of a state, and perhaps of the cost so far

SHOWN_STATES = 8
EDGE_FORM = "yield (state, cost) or (state, cost, label), not a bare state"
SAME_MOVES = (
    "it must give the same moves each time, so keep no visited set in it, and give each space"
    " data of its own"
)

_cost_of = operator.itemgetter(1)


class MoveMissing(SpaceError):
    """A path goes from `state` to `following`, but `successors` has no such move."""

    state: object
    following: object


def first_line(method: Callable[..., Any]) -> str:
    """Where a method is defined, as `walls.py:18`; empty if it is not Python code."""
    code = getattr(unwrap(method), "__code__", None)
    return f"{os.path.basename(code.co_filename)}:{code.co_firstlineno}" if code else ""


def blame(
    method: Callable[..., Any],
    name: str,
    state: object,
    cause: str,
    kind: type[SpaceError] = SpaceError,
) -> SpaceError:
    """An error such as `walls.py:18: successors((2, 3)) yielded ...`."""
    return kind(_located(method, f"{name}({brief(state)}) {cause}"))


def _located(method: Callable[..., Any], message: str) -> str:
    return f"{line}: {message}" if (line := first_line(method)) else message


def total_overflows(moves: Moves, state: object, name: str = "successors") -> SpaceError:
    """The error for an infinite total, which would read as no path at all."""
    return blame(moves, name, state, "takes the cost of a path beyond the largest float", CostError)


def cycle_met(moves: Moves, cycle: list[Any]) -> SpaceError:
    """The error for a cycle where there must be none. Its last state leads to its first."""
    shown = [*map(brief, cycle[:SHOWN_STATES]), *["..."] * (len(cycle) > SHOWN_STATES)]
    message = (
        f"the space has the cycle {' -> '.join([*shown, shown[0]])}, but maximize and acyclic need"
        " a space with none; put the time, or what has been visited, in the state"
    )
    return SpaceError(_located(moves, message))


def explain_decimals(error: TypeError, moves: Any) -> None:
    """Raise CostError if a Decimal met a float or a Fraction, which shows only in our own sums."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    frame = trace and trace.tb_frame
    decimal: Any = getattr(sys.modules.get("decimal"), "Decimal", None)
    if frame and is_our_frame(frame) and decimal in set(map(type, frame.f_locals.values())):
        cause = "the costs and the heuristic mix Decimal with another kind of number"
        advice = "and they do not add; use Decimal or int for all"
        raise CostError(_located(moves, f"{cause}, {advice}")) from None


def unhashable(value: object) -> str | None:
    """Why `value` cannot be a state, or None when it can."""
    try:
        hash(value)
    except TypeError as error:
        which = f"whose state_key {brief(value.key)}" if isinstance(value, Keyed) else "which"
        return (
            f"{brief(value)}, {which} is not hashable ({error}); use a tuple for a list,"
            " a frozenset for a set, and frozen=True on a dataclass"
        )
    return None


def split_edge(
    moves: Moves, state: object, edge: Any, name: str = "successors", costs: CostDomain = NUMBERS
) -> tuple[Any, Cost]:
    """The state and the cost of an edge, after every check."""
    if not isinstance(edge, (tuple, list)) or len(edge) not in (2, 3):
        cause = f"yielded {brief(edge)}, which has no cost; {EDGE_FORM}"
        raise blame(moves, name, state, cause, CostError)
    child, cost = edge[0], edge[1]
    if not (type(cost) is int and cost >= 0 and costs.is_plain):
        cost = costs.step(cost)
    if cost is None:
        cause = f"yielded the cost {brief(edge[1])} for the edge to {brief(child)}"
        _raise_if_first_tuple(costs, edge[1], blame(moves, name, state, cause))
        cause += f"; {costs.step_rule(edge[1])}"
        if outline(edge) == outline(state):
            cause += f"; {EDGE_FORM}"
        elif any(costs.step(item) is not None for item in (edge[0], edge[-1])):
            cause += "; the state comes first, then the cost, then any label"
        raise blame(moves, name, state, cause, CostError)
    if problem := unhashable(child):
        raise blame(moves, name, state, f"yielded the state {problem}")
    return child, cost


def read_edge(moves: Moves, state: object, edge: Any, costs: CostDomain) -> tuple[Any, Cost]:
    """As `split_edge`, but quick: a usual edge's state is not hashed. See `diagnose`."""
    if type(edge) is tuple and 1 < len(edge) < 4:
        step = edge[1]
        is_usual = (type(step) is int and step >= 0) or (type(step) is float and 0.0 <= step < inf)
        if (is_usual and costs.is_plain) or (step := costs.step(step)) is not None:
            return edge[0], step
    return split_edge(moves, state, edge, costs=costs)


def _raise_if_first_tuple(costs: CostDomain, value: Any, origin: SpaceError) -> None:
    if is_number_tuple(value) and not isinstance(costs, TupleCosts):
        raise TupleCostMet(str(origin), len(value))


def checked_edges(
    moves: Moves,
    state: object,
    name: str = "successors",
    costs: CostDomain = NUMBERS,
    paid: Cost = 0,
) -> Iterator[tuple[Any, Cost, object]]:
    """Each move as `(state, cost, label)`, after every check. `state` was reached at `paid`."""
    edges = costs.edges(moves, state, paid)
    if not hasattr(edges, "__iter__") and not hasattr(edges, "__getitem__"):
        cause = f"returned {brief(edges)}; yield each edge, or return a list of them"
        raise blame(moves, name, state, cause)
    is_plain = costs.is_plain
    for edge in edges:
        if type(edge) is tuple and len(edge) == 2 and is_plain:
            child, cost = edge
            if type(cost) is int and cost >= 0 and not unhashable(child):  # the usual edge
                yield child, cost, None
                continue
        child, cost = split_edge(moves, state, edge, name, costs)
        yield child, cost, edge[2] if len(edge) == 3 else None


def diagnose(moves: Moves, state: object, costs: CostDomain = NUMBERS, paid: Cost = 0) -> None:
    """After a TypeError in a fast loop: raise a SpaceError if a bad edge was the cause."""
    try:
        for _ in islice(checked_edges(moves, state, costs=costs, paid=paid), 1_000_000):
            pass
    except SpaceError as error:
        raise error from None
    except Exception:
        return  # the space's own error, which the caller raises again


def checked_estimate(
    heuristic: Callable[[Any], Any], state: object, costs: CostDomain = NUMBERS
) -> Cost:
    """The heuristic at `state`, ready to add. It is infinite at a dead end."""
    value = heuristic(state)
    if (type(value) is int or type(value) is float) and value >= 0 and costs.is_plain:
        return value
    number = costs.estimate(value)
    if number is None:
        cause = f"returned {brief(value)}"
        _raise_if_first_tuple(costs, value, blame(heuristic, "heuristic", state, cause))
        raise blame(heuristic, "heuristic", state, f"{cause}; {costs.estimate_rule()}")
    return number


def steps_along(
    moves: Moves, path: list[Any], costs: CostDomain = NUMBERS, paid: Cost = 0
) -> Iterator[tuple[Any, Cost, object]]:
    """The cheapest edge between each two states of a path. Raises MoveMissing.

    paid: the cost at which its first state was reached.
    """
    state = path[0] if path else None
    for following in path[1:]:
        try:  # the search has checked the other edges
            edges = [
                (*read_edge(moves, state, edge, costs), edge[2] if len(edge) == 3 else None)
                for edge in costs.edges(moves, state, paid)
                if edge[0] == following
            ]
        except (TypeError, LookupError):
            diagnose(moves, state, costs, paid)
            raise
        if not edges:
            cause = f"no longer yields {brief(following)}; {SAME_MOVES}"
            error = blame(moves, "successors", state, cause, MoveMissing)
            vars(error).update(state=state, following=following)
            raise error
        if len(edges) > 1 and type(following) is Keyed:  # of two mirror images, take the path's
            edges.sort(key=lambda edge: repr(edge[0]) != repr(following))
        yield (cheapest := min(edges, key=_cost_of))
        state, paid = cheapest[0], paid + cheapest[1]


def walked(moves: Moves, path: list[Any], costs: CostDomain = NUMBERS) -> list[Any]:
    """The path with each state as `moves` really gives it, and not only one that is equal."""
    return path[:1] + [state for state, _, _ in steps_along(moves, path, costs)]


def outline(value: object, depth: int = 4) -> object:
    """The types within a value, by which a state is told from an edge."""
    if isinstance(value, tuple) and depth:
        return tuple(outline(item, depth - 1) for item in value)
    return Number if isinstance(value, Number) else type(value)


def path_cost(moves: Moves, path: list[Any], costs: CostDomain = NUMBERS) -> Cost:
    """The cost of a path, added up move by move as the searches do."""
    return reduce(operator.add, (step for _, step, _ in steps_along(moves, path, costs)), 0)
