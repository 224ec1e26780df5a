"""Pareto sets of (cost, resources), one for each place."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from statesearch.core.dominance import checked_dominance, covers
from statesearch.core.edges import blame
from statesearch.errors import brief
from statesearch.space import Cost


class Fronts:
    """Decides which states `dominance` makes needless."""

    def __init__(self, dominance: Callable[[Any], Any], dropped: set[int] | None = None) -> None:
        """The numbers of states that a later one beats are added to `dropped`."""
        self._dominance = dominance
        self._dropped = dropped
        self._most: dict[Any, int] | None = {}
        self._fronts: dict[Any, list[tuple[Cost, Any, int]]] = {}

    def admit_in_order(self, state: object) -> bool:
        """`admit`, for states that arrive in order of cost: one int a place is then enough."""
        most = self._most
        if most is not None:
            pair = self._dominance(state)
            if type(pair) is tuple and len(pair) == 2 and type(pair[1]) is int:
                try:
                    best = most.get(pair[0])
                except TypeError:
                    return self.admit(state, 0, 0)  # which says what is wrong with the place
                if best is not None and best >= pair[1]:
                    return False
                most[pair[0]] = pair[1]
                return True
            self._fronts = {place: [(0, best, 0)] for place, best in most.items()}
            self._most = None
        return self.admit(state, 0, 0)

    def admit(self, state: object, cost: Cost, number: int) -> bool:
        """Add `state` unless one that costs no more covers it."""
        place, resources = checked_dominance(self._dominance, state)
        front = self._fronts.get(place)
        if front is None:
            self._fronts[place] = [(cost, resources, number)]
            return True
        kept = [(cost, resources, number)]
        try:
            for label in front:
                if label[0] <= cost and covers(label[1], resources):
                    return False
            for label in front:
                if not (cost <= label[0] and covers(resources, label[1])):
                    kept.append(label)
                elif self._dropped is not None:
                    self._dropped.add(label[2])
        except (TypeError, ValueError, AttributeError):
            cause = (
                f"returned the resources {brief(resources)}, which cannot be compared with"
                f" {brief(label[1])} at the same place"
            )
            raise blame(self._dominance, "dominance", state, cause) from None
        self._fronts[place] = kept
        return True
