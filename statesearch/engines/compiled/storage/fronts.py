"""Pareto fronts: the nodes at one place, none of which covers another.

A node's *point* is a flat tuple in which more is better. A front is known by its head node. Where
points are two numbers it is a staircase, held in a splay tree; otherwise it is a linked list.
These loops are not `wrapping`, so that their turns count towards the end of a slice.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from statesearch.core.dominance import are_numbers, covers
from statesearch.jit.memory import Array, HalfWords, Record, record

NIL = -1
Point: TypeAlias = tuple[Any, ...]
PointOf: TypeAlias = Callable[[int], Point]


@record
class FrontLinks(Record):
    """Along a staircase, the first number of the points falls and the second rises."""

    heads: HalfWords  # at the newest node of a place: the head of that place's front
    left: HalfWords
    right: HalfWords  # in a list, the next node
    after: int  # the node that follows the point which was last looked up in a staircase

    def columns(self) -> list[Array]:
        return [self.heads, self.left, self.right]

    def is_covered(self, newest: int, point: Point, point_of: PointOf) -> bool:
        """Whether the front at the place of `newest`, if that is a node, covers `point`."""
        self.after = NIL
        if newest < 0:
            return False
        if not are_numbers(point, 2):
            return self.list_covers(self.heads[newest], point, point_of)
        self.heads[newest], before, self.after = self._splay(self.heads[newest], point[0], point_of)
        if before != NIL and point_of(before)[1] >= point[1]:
            return True
        return self.after != NIL and covers(point_of(self.after), point)

    def insert(
        self, newest: int, node: int, point: Point, point_of: PointOf, drop: Callable[[int], None]
    ) -> int:
        """Add a point that `is_covered` has just passed, and `drop` the nodes that it covers.

        Gives the new head, for the caller to keep at the place's newest node.
        """
        head = NIL if newest < 0 else self.heads[newest]
        if not are_numbers(point, 2):
            self.list_insert(head, node, point, point_of, drop)
            return node
        lower = upper = NIL
        if head != NIL and head == self.after:
            lower, upper = self.left[head], head
            self.left[head] = NIL
        elif head != NIL:
            lower, upper = head, self.right[head]
            self.right[head] = NIL
        while self.after != NIL and point_of(self.after)[1] <= point[1]:
            upper, _, self.after = self._splay(upper, point[0], point_of)
            if upper != NIL and point_of(upper)[1] <= point[1]:
                drop(upper)
                upper = self.right[upper]
        self.left[node], self.right[node] = lower, upper
        return node

    def is_beaten(self, newest: int, point: Point, point_of: PointOf) -> bool:
        """For points that begin with their cost. More than two numbers are listed from `newest`."""
        if are_numbers(point, 2):
            return self.is_covered(newest, point, point_of)
        return self.list_covers(newest, point, point_of)

    def join(
        self, newest: int, node: int, point: Point, point_of: PointOf, drop: Callable[[int], None]
    ) -> None:
        """Add a point that `is_beaten` has just passed, as the newest of its place."""
        if are_numbers(point, 2):
            self.heads[node] = self.insert(newest, node, point, point_of, drop)
        else:
            self.heads[node] = NIL if newest < 0 else self.heads[newest]
            self.list_insert(newest, node, point, point_of, drop)

    def list_covers(self, rival: int, point: Point, point_of: PointOf) -> bool:
        while rival >= 0:
            if covers(point_of(rival), point):
                return True
            rival = self.right[rival]
        return False

    def list_insert(
        self, rival: int, node: int, point: Point, point_of: PointOf, drop: Callable[[int], None]
    ) -> None:
        kept = node
        while rival >= 0:
            if covers(point, point_of(rival)):
                drop(rival)
            else:
                self.right[kept] = rival
                kept = rival
            rival = self.right[rival]
        self.right[kept] = NIL

    def _splay(self, node: int, first: Any, point_of: PointOf) -> tuple[int, int, int]:
        """The new root; and the nodes before and after where `first` belongs, one of which it is.

        Top-down splaying (Sleator and Tarjan). Points that arrive nearly in order, as they do in
        a search, are found in a few steps.
        """
        left, right = self.left, self.right
        lower = upper = before = after = NIL  # the trees that are split off, and their inner ends
        while node != NIL:
            if point_of(node)[0] > first:
                child = right[node]
                if child != NIL and point_of(child)[0] > first:
                    right[node], left[child] = left[child], node
                    node, child = child, right[child]
                if child == NIL:
                    break
                if before == NIL:
                    lower = node
                else:
                    right[before] = node
                before = node
            else:
                child = left[node]
                if child != NIL and point_of(child)[0] <= first:
                    left[node], right[child] = right[child], node
                    node, child = child, left[child]
                if child == NIL:
                    break
                if after == NIL:
                    upper = node
                else:
                    left[after] = node
                after = node
            node = child
        if before != NIL:
            right[before], left[node] = left[node], lower
        if after != NIL:
            left[after], right[node] = right[node], upper
        if node != NIL and point_of(node)[0] > first:
            return node, node, after
        return node, before, node
