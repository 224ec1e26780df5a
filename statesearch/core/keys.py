"""States that count as one when their keys are equal. See `state_key` in the manual."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Set
from typing import Any


class Keyed:
    """A state with its key. Inside a search it stands for the state, and is equal by the key."""

    __slots__ = ("key", "state")

    def __init__(self, key: Any, state: Any) -> None:
        self.key = key
        self.state = state

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Keyed) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return repr(self.state)


class KeyedSet(Set[Any]):
    """States of the space, over a set of `Keyed` ones."""

    def __init__(self, keyed: Set[Keyed], held: Callable[[Any], Keyed]) -> None:
        self._keyed, self._held = keyed, held

    _from_iterable = frozenset  # what `&` and the like give

    def __contains__(self, state: object) -> bool:
        return self._held(state) in self._keyed

    def __iter__(self) -> Iterator[Any]:
        return map(without_key, self._keyed)

    def __len__(self) -> int:
        return len(self._keyed)


def with_key(state_key: Callable[[Any], Any] | None, state: Any) -> Any:
    """A state as the search holds it."""
    return Keyed(state_key(state), state) if state_key and type(state) is not Keyed else state


def without_key(state: Any) -> Any:
    """A state as the space has it."""
    return state.state if type(state) is Keyed else state
