"""Puts the methods of a space with `neighbors` or `state_key` in the one form that searches take.

The functions made here are compiled along with the space's own.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from statesearch.core.edges import Moves
from statesearch.core.keys import Keyed

F = TypeVar("F")


def standing_for(method: object, adapter: F) -> F:
    """Errors name the user's own method and its line."""
    vars(adapter)["__wrapped__"] = method
    return adapter


def at_unit_cost(neighbors: Callable[[Any], Any]) -> Moves:
    def successors(state: object) -> Iterator[tuple[Any, int]]:
        for child in neighbors(state):
            yield child, 1

    return standing_for(neighbors, successors)


def with_keys(methods: dict[str, Any], state_key: Callable[[Any], Any]) -> dict[str, Any]:
    """The methods by name, as they take and give `Keyed` states."""

    def of_state(method: Callable[[Any], Any]) -> Callable[[Keyed], Any]:
        return lambda keyed: method(keyed.state)

    def of_edges(method: Moves) -> Moves:
        def edges(keyed: Keyed, *paid: object) -> Iterator[Any]:
            for edge in method(keyed.state, *paid):
                if isinstance(edge, (tuple, list)) and 2 <= len(edge) <= 3:
                    child = Keyed(state_key(edge[0]), edge[0])
                    yield (child, edge[1], edge[2]) if len(edge) == 3 else (child, edge[1])
                else:
                    yield edge  # for the search to refuse

        return edges

    def of_states(method: Callable[[], Any]) -> Callable[[], Iterator[Keyed]]:
        return lambda: (Keyed(state_key(state), state) for state in method())

    adapters: dict[str, Any] = {
        "successors": of_edges,
        "predecessors": of_edges,
        "goals": of_states,
    }
    return {
        name: method and standing_for(method, adapters.get(name, of_state)(method))
        for name, method in methods.items()
    }
