"""How a problem is described."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable
from copy import copy
from dataclasses import dataclass
from itertools import chain, islice, tee
from typing import Any, Generic, Protocol, TypeAlias, TypeVar, cast

from statesearch.errors import SpaceError, brief

S = TypeVar("S")

# An int or a float, or a tuple of them; a Fraction or a Decimal works too.
Cost: TypeAlias = Any
Edge: TypeAlias = tuple[S, Cost] | tuple[S, Cost, object]

# A `Space` reads this many states of an iterator at once, and leaves the rest to the search.
_READ_AT_ONCE = 10_000


class StateSpace(Protocol[S]):
    """A problem: where it starts, how it moves, when it is done. Nothing need inherit this.

    A space may also have `heuristic`, `dominance`, `state_key`, `goals`, `predecessors` and `draw`.
    """

    def starts(self) -> Iterable[S]:
        """The states from which the search sets out."""

    def successors(self, state: S, /) -> Iterable[Edge[S]]:
        """Each move from `state`, as `(state, cost)` or `(state, cost, label)`."""

    def is_goal(self, state: S, /) -> bool:
        """Whether the search may end at `state`."""


class NeighborSpace(Protocol[S]):
    """A `StateSpace` whose moves are bare states, and each cost 1."""

    def starts(self) -> Iterable[S]: ...

    def neighbors(self, state: S, /) -> Iterable[S]: ...

    def is_goal(self, state: S, /) -> bool: ...


class TimedSpace(Protocol[S]):
    """A `StateSpace` whose moves depend on the cost so far, as under a timetable."""

    def starts(self) -> Iterable[S]: ...

    def successors(self, state: S, cost: Cost, /) -> Iterable[Edge[S]]: ...

    def is_goal(self, state: S, /) -> bool: ...


@dataclass(frozen=True, slots=True)
class Bits:
    """A set held as a bit mask, for `dominance`: a superset wins, not a larger number."""

    mask: int

    def __ge__(self, other: Bits) -> bool:
        return self.mask & other.mask == other.mask


class Space(Generic[S]):
    """A state space made of functions. Each argument stands for the method of its name.

    `starts` and `goals` may also be collections of states. Without `is_goal`, no state is a goal.
    Raises SpaceError if `starts` or `goals` is one bare state.

    >>> space = Space(starts=[1], successors=lambda n: [(n * 2, 1)], is_goal=lambda n: n == 8)
    >>> space.starts()
    (1,)
    """

    def __init__(
        self,
        starts: Iterable[S] | Callable[[], Iterable[S]],
        successors: Callable[[S], Iterable[Edge[S]]]
        | Callable[[S, Cost], Iterable[Edge[S]]]
        | None = None,
        is_goal: Callable[[S], bool] | None = None,
        heuristic: Callable[[S], Cost] | None = None,
        dominance: Callable[[S], tuple[Hashable, Any]] | None = None,
        *,
        goals: Iterable[S] | Callable[[], Iterable[S]] | None = None,
        predecessors: Callable[[S], Iterable[Edge[S]]] | None = None,
        draw: Callable[[], Any] | None = None,
        neighbors: Callable[[S], Iterable[S]] | None = None,
        state_key: Callable[[S], Hashable] | None = None,
    ) -> None:
        self.starts = _as_method("starts", starts)
        self.successors: Callable[[S], Iterable[Edge[S]]] = cast(Any, successors)
        self.is_goal: Callable[[S], bool] = never if is_goal is None else is_goal
        self.heuristic = heuristic
        self.dominance = dominance
        self.goals = None if goals is None else _as_method("goals", goals)
        self.predecessors = predecessors
        self.draw = draw
        self.neighbors = neighbors
        self.state_key = state_key


AnySpace: TypeAlias = StateSpace[S] | NeighborSpace[S] | Space[S]


def never(state: object) -> bool:
    """The goal test of a space that has no goals."""
    return False


@dataclass(frozen=True)
class _Fixed(Generic[S]):
    """Stands in for a method that returns these states. Unlike a lambda, it pickles."""

    states: tuple[S, ...]

    def __call__(self) -> tuple[S, ...]:
        return self.states


class _Lazy(Generic[S]):
    """Stands in for a method that returns an iterator's states, which may be endless."""

    def __init__(self, states: Iterable[S]) -> None:
        (self._states,) = tee(states, 1)

    def __call__(self) -> Iterable[S]:
        return copy(self._states)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Fixed, (tuple(self()),)


def _as_method(
    name: str, states: Iterable[S] | Callable[[], Iterable[S]]
) -> Callable[[], Iterable[S]]:
    if callable(states):
        return states
    if isinstance(states_of(name, states), Collection) and not isinstance(states, range):
        return _Fixed(tuple(states))
    rest = iter(states)
    first = tuple(islice(rest, _READ_AT_ONCE))
    return _Fixed(first) if len(first) < _READ_AT_ONCE else _Lazy(chain(first, rest))


def states_of(name: str, states: Iterable[S]) -> Iterable[S]:
    """What `starts` or `goals` gave. One bare state is a SpaceError, where that can be told."""
    bare = isinstance(states, (str, bytes)) or hasattr(states, "_fields")
    if bare or not hasattr(states, "__iter__"):
        shown = brief(states)
        raise SpaceError(f"{name} must give a collection of states, not {shown}; write [{shown}]")
    return states
