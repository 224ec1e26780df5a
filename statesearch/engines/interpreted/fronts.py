"""Pareto fronts: for each place, the nodes that `dominance` has not made needless.

A node's *point* is a flat tuple of its resources, after its negated cost where that matters, so
that more is better.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from statesearch.core.dominance import (
    Front,
    Staircase,
    are_numbers,
    checked_pair,
    flatten,
    new_front,
)
from statesearch.core.edges import blame
from statesearch.errors import brief
from statesearch.space import Cost

_INCOMPARABLE = (TypeError, ValueError, AttributeError)


class _ByPlace:
    """The nodes that a later one beats are added to `dropped`."""

    def __init__(self, dominance: Callable[[Any], Any], dropped: set[int]) -> None:
        self._dominance, self._dropped = dominance, dropped
        self.by_place: dict[Any, Any] = {}

    def _look_up(self, state: object) -> tuple[Any, Any, Any]:
        """Its place, its resources, and what is known at that place."""
        pair = self._dominance(state)
        if type(pair) is not tuple or len(pair) != 2 or type(pair[1]) is not int:
            checked_pair(self._dominance, state, pair)
        place, resources = pair
        try:
            return place, resources, self.by_place.get(place)
        except TypeError:
            checked_pair(self._dominance, state, pair)  # which says what cannot be hashed
            raise


class Fronts(_ByPlace):
    """floor: gives a cost that no node to come is below, where that is known."""

    def __init__(
        self,
        dominance: Callable[[Any], Any],
        dropped: set[int],
        floor: Callable[[], Cost] | None = None,
    ) -> None:
        super().__init__(dominance, dropped)
        self._floor = floor

    def admit(self, state: object, cost: Cost, node: int) -> bool:
        """Add a node unless one that costs no more covers it."""
        place, resources, front = self._look_up(state)
        try:
            point = (-cost, resources) if type(resources) is int else (-cost, *flatten(resources))
            if front is None:
                front = Staircase() if type(resources) is int else new_front(point)
                if self._floor and type(front) is not Staircase:
                    front = _RisingCosts(point, self._floor)
                self.by_place[place] = front
            beaten = front.admit(point, node)
        except _INCOMPARABLE:
            raise _incomparable(self._dominance, state, resources) from None
        if beaten:
            self._dropped.update(beaten)
        return beaten is not None


class _RisingCosts:
    """A front for Dijkstra. The cost of a node that is below the floor need not be compared."""

    def __init__(self, example: tuple[Any, ...], floor: Callable[[], Cost]) -> None:
        self._floor = floor
        self._waiting, self._settled = Front(), new_front(example[1:])

    def admit(self, point: tuple[Any, ...], node: int) -> list[int] | None:
        labels, floor = self._waiting.labels, self._floor()
        self._waiting.labels = [label for label in labels if -label[0][0] >= floor]
        if len(self._waiting.labels) < len(labels):
            for old, old_node in labels:
                if -old[0] < floor:
                    self._settled.admit(old[1:], old_node)
        return None if self._settled.covers(point[1:]) else self._waiting.admit(point, node)


class LayerFronts(_ByPlace):
    """For states that arrive in order of cost, so that only resources are compared.

    With one number, a place has no front but the most of it, and that node.
    """

    def admit(self, state: object, node: int, layer_start: int) -> bool:
        """Add a node unless it is covered. Those of its own layer that it beats are dropped."""
        place, resources, known = self._look_up(state)
        is_int = type(resources) is int
        if is_int and type(known) is tuple and known[0] >= resources:
            return False  # the most common outcome
        point = (resources,) if is_int else flatten(resources)
        try:
            if type(known) is tuple or (known is None and (is_int or are_numbers(point, 1))):
                (amount,) = point
                if known is not None and known[0] >= amount:
                    return False
                if known is not None and known[1] >= layer_start:
                    self._dropped.add(known[1])
                self.by_place[place] = amount, node
                return True
            if known is None:
                known = self.by_place[place] = new_front(point)
            beaten = known.admit(point, node)
        except _INCOMPARABLE:
            raise _incomparable(self._dominance, state, resources) from None
        if beaten:
            self._dropped.update(other for other in beaten if other >= layer_start)
        return beaten is not None


def _incomparable(dominance: Callable[[Any], Any], state: object, resources: object) -> Exception:
    cause = (
        f"returned the resources {brief(resources)}, which cannot be compared with"
        " those of another state at the same place"
    )
    return blame(dominance, "dominance", state, cause)
