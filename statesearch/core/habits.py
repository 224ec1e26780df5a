"""Tries a space at its first start, to catch the habits of hand-written searches.

Each of them would otherwise end in a false "unsolvable", or in an error that names no cause.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from itertools import islice
from numbers import Number
from typing import Any, NamedTuple

from statesearch.core.edges import EDGE_FORM, blame, outline
from statesearch.core.model import Model
from statesearch.core.objective import takes_cost
from statesearch.errors import CostError, SpaceError, brief

MOST_MOVES = 1 << 14  # a state's moves may be endless
KEEP_PURE = "keep no visited set or used-up iterator in it: the search remembers where it has been"
COPY_FIRST = "copy the state, and change the copy"


class _Yielded(NamedTuple):
    """An edge, with what its state was like at the moment when it was yielded."""

    edge: Any
    fingerprint: object


def refuse_habits(model: Model, given_starts: Any, check_time: Callable[[], None]) -> None:
    """Raise SpaceError if `successors` breaks the protocol at the first start.

    given_starts: what `starts()` returned.
    """
    start, paid = model.starts[0], (0,) * takes_cost(model.successors)

    def moves_at(state: object) -> list[_Yielded]:
        moves = []
        for edge in islice(model.successors(state, *paid), MOST_MOVES):
            check_time()
            moves.append(_Yielded(edge, _fingerprint(edge[0], start)))
        return moves

    def works_as_state(value: object) -> bool:
        try:
            return bool(model.is_goal(value) or moves_at(value))
        except Exception:
            return False

    code = hash(start)
    try:
        first, between, second = moves_at(start), hash(start), moves_at(start)
    except Exception as error:
        is_misread = isinstance(error, TypeError | LookupError) and not works_as_state(start)
        is_several = isinstance(given_starts, tuple | list) and len(given_starts) > 1
        if is_misread and is_several and works_as_state(tuple(given_starts)):
            shown = brief(tuple(given_starts))
            cause = f"starts must give a collection of states, not {shown}; write [{shown}]"
            raise SpaceError(cause) from None
        return  # the search will meet the same error, and report it
    has_changed = any(_fingerprint(edge[0], start) != then for edge, then in second)
    if has_changed or not code == between == hash(start):
        cause = f"changes a state in place, which the search has stored; {COPY_FIRST}"
        raise blame(model.successors, "successors", start, cause)
    edges = [move.edge for move in second]
    if difference := _difference([move.edge for move in first], edges):
        raise blame(model.successors, "successors", start, difference)
    mistake = _misplaced_state(edges[:8], start)
    if mistake and not any(works_as_state(edge[0]) for edge in edges[:8]):
        raise blame(model.successors, "successors", start, mistake, CostError)


def _fingerprint(state: object, start: object) -> object:
    """An object with no `__hash__` of its own shows a change only in its attributes."""
    if state is start and type(state).__hash__ is object.__hash__:
        return brief(list(getattr(state, "__dict__", {}).values()))
    return hash(state)


def _difference(first: list[Any], second: list[Any]) -> str | None:
    """How the edges of two calls differ, if they do in more than their order and their labels."""
    before, after = ([tuple(edge[:2]) for edge in edges] for edges in (first, second))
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
