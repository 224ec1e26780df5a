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
    checked_dominance,
    flatten,
    new_front,
)
from statesearch.core.edges import blame
from statesearch.errors import brief
from statesearch.space import Cost

_INCOMPARABLE = (TypeError, ValueError, AttributeError)


class Fronts:
    """The nodes that a later one beats are added to `dropped`."""

    def __init__(self, dominance: Callable[[Any], Any], dropped: set[int]) -> None:
        self._dominance, self._dropped = dominance, dropped
        self.by_place: dict[Any, Any] = {}

    def admit(self, state: object, cost: Cost, node: int, floor: Cost | None) -> bool:
        """Add a node unless one that costs no more covers it. None to come costs below `floor`."""
        place, resources = checked_dominance(self._dominance, state)
        front = self.by_place.get(place)
        try:
            if front is None:
                point = (-cost, *flatten(resources))
                front = new_front(point)
                if floor is not None and type(front) is not Staircase:
                    front = _RisingCosts(point)
                self.by_place[place] = front
            elif type(resources) is int:
                point = -cost, resources
            else:
                point = (-cost, *flatten(resources))
            if type(front) is _RisingCosts:
                front.floor = floor
            beaten = front.admit(point, node)
        except _INCOMPARABLE:
            raise _incomparable(self._dominance, state, resources) from None
        if beaten:
            self._dropped.update(beaten)
        return beaten is not None


class _RisingCosts:
    """A front for Dijkstra. The cost of a node that is below the floor need not be compared."""

    def __init__(self, example: tuple[Any, ...]) -> None:
        self.floor: Cost = 0
        self._waiting, self._settled = Front(), new_front(example[1:])

    def admit(self, point: tuple[Any, ...], node: int) -> list[int] | None:
        labels = self._waiting.labels
        self._waiting.labels = [label for label in labels if -label[0][0] >= self.floor]
        if len(self._waiting.labels) < len(labels):
            for old, old_node in labels:
                if -old[0] < self.floor:
                    self._settled.admit(old[1:], old_node)
        return None if self._settled.covers(point[1:]) else self._waiting.admit(point, node)


class LayerFronts:
    """The same for states that arrive in order of cost, so that only resources are compared."""

    def __init__(self, dominance: Callable[[Any], Any], dropped: set[int]) -> None:
        self._dominance, self._dropped = dominance, dropped
        self.by_place: dict[Any, Any] = {}  # a front; or for one number, the most and its node

    def position_for(self, state: object, node: int, layer_start: int) -> int | None:
        """None if `state` is covered. Else `node`, or one in its layer that it is to replace."""
        place, resources = checked_dominance(self._dominance, state)
        known = self.by_place.get(place)
        if type(resources) is int and type(known) is tuple and known[0] >= resources:
            return None  # the most common outcome
        point = (resources,) if type(resources) is int else flatten(resources)
        try:
            if type(known) is tuple or (known is None and are_numbers(point, 1)):
                (amount,) = point
                if known is not None and known[0] >= amount:
                    return None
                if known is not None and known[1] >= layer_start:
                    node = known[1]
                self.by_place[place] = amount, node
                return node
            if known is None:
                known = self.by_place[place] = new_front(point)
            beaten = known.admit(point, node)
        except _INCOMPARABLE:
            raise _incomparable(self._dominance, state, resources) from None
        if beaten is None:
            return None
        self._dropped.update(other for other in beaten if other >= layer_start)
        return node


def _incomparable(dominance: Callable[[Any], Any], state: object, resources: object) -> Exception:
    cause = (
        f"returned the resources {brief(resources)}, which cannot be compared with"
        " those of another state at the same place"
    )
    return blame(dominance, "dominance", state, cause)
