"""How the resources of `dominance` compare, and Pareto fronts of them.

Both engines run `covers`, `flatten` and `are_numbers`.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from operator import ge
from typing import Any

from statesearch.core.edges import blame, unhashable
from statesearch.errors import brief
from statesearch.space import Bits
from statesearch.support.numbers import plain_number


def covers(ours: Any, theirs: Any) -> bool:
    """Whether `ours` holds at least as much of every resource as `theirs`."""
    if isinstance(ours, tuple):
        for our, their in zip(ours, theirs, strict=True):  # noqa: SIM110 (faster than all())
            if not covers(our, their):
                return False
        return True
    return bool(ours >= theirs)


def flatten(resources: Any) -> tuple[Any, ...]:
    """The numbers and sets in `resources`, however they are nested."""
    if not isinstance(resources, tuple):
        return (resources,)
    items: tuple[Any, ...] = ()
    for item in resources:
        items = (*items, *flatten(item))
    return items


def are_numbers(point: tuple[Any, ...], count: int) -> bool:
    """Whether a flat tuple is that many numbers. Unlike sets, numbers can be sorted."""
    if len(point) != count:
        return False
    for item in point:  # noqa: SIM110 (compiled code needs the answer as a constant)
        if isinstance(item, (Bits, frozenset, set)):
            return False
    return True


class Front:
    """Points of which none covers another, each with a node. A point is a flat tuple."""

    __slots__ = ("labels",)

    def __init__(self) -> None:
        self.labels: list[tuple[tuple[Any, ...], int]] = []

    def covers(self, point: tuple[Any, ...]) -> bool:
        for old, _ in self.labels:
            if len(old) != len(point):
                raise ValueError("points of different lengths")
            if all(map(ge, old, point)):
                return True
        return False

    def admit(self, point: tuple[Any, ...], node: int) -> list[int] | None:
        """Add a point, and give the nodes of those that it covers; None if it is covered itself."""
        if self.covers(point):
            return None
        kept, beaten = [(point, node)], []
        for label in self.labels:
            if all(map(ge, point, label[0])):
                beaten.append(label[1])
            else:
                kept.append(label)
        self.labels = kept
        return beaten


class Staircase:
    """A `Front` of pairs of numbers. As the first falls the second rises, so it is bisected."""

    __slots__ = ("_negated_firsts", "_nodes", "_seconds")

    def __init__(self) -> None:
        self._negated_firsts: list[Any] = []
        self._seconds: list[Any] = []
        self._nodes: list[int] = []

    def covers(self, point: tuple[Any, ...]) -> bool:
        first, second = point
        end = bisect_right(self._negated_firsts, -first)
        return end > 0 and bool(self._seconds[end - 1] >= second)

    def admit(self, point: tuple[Any, ...], node: int) -> list[int] | None:
        (first, second), firsts, seconds = point, self._negated_firsts, self._seconds
        start = end = bisect_right(firsts, -first)
        if start and seconds[start - 1] >= second:
            return None
        if start and firsts[start - 1] == -first:
            start -= 1
        if end < len(seconds) and seconds[end] <= second:
            end = bisect_right(seconds, second, end)
        beaten = self._nodes[start:end]
        if start == len(firsts):  # as for each new place; appending is quicker than slicing
            firsts.append(-first)
            seconds.append(second)
            self._nodes.append(node)
        else:
            firsts[start:end], seconds[start:end] = (-first,), (second,)
            self._nodes[start:end] = (node,)
        return beaten


def new_front(example: tuple[Any, ...]) -> Front | Staircase:
    """An empty front for points like this one."""
    return Staircase() if are_numbers(example, 2) else Front()


def checked_pair(dominance: Callable[[Any], Any], state: object, pair: Any) -> tuple[Any, Any]:
    """The place and the resources that `dominance` has given for `state`."""
    if not isinstance(pair, tuple) or len(pair) != 2:
        cause = f"returned {brief(pair)}; it must return (place, resources)"
    elif problem := unhashable(pair[0]):
        cause = f"returned the place {problem}"
    elif not _comparable(pair[1]):
        cause = (
            f"returned the resources {brief(pair[1])}; they must be a number, a frozenset,"
            " Bits(mask), or a tuple of these"
        )
    else:
        return pair
    raise blame(dominance, "dominance", state, cause)


def _comparable(resources: object) -> bool:
    if type(resources) is int or isinstance(resources, Bits | frozenset | set):
        return True
    if isinstance(resources, tuple):
        return all(map(_comparable, resources))
    return plain_number(resources) is not None
