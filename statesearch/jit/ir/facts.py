"""What one pass of the translator learns for the next.

Nothing is annotated, so a pass starts from guesses. One that finds a guess wrong notes the right
answer here and goes on, to learn what else it can. Its code is then *stale*, and is thrown away.
A *site* is a place in the code after inlining, and has the same number in every pass.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from types import CodeType

from statesearch.jit.ir.value import NEVER, Value


@dataclass(eq=False, repr=False)
class Facts:
    """Facts only ever widen, so the passes come to an end."""

    passes: int = 0
    stale: bool = False
    sites: dict[Hashable, int] = field(default_factory=dict)
    carried: dict[int, dict[Hashable, Value]] = field(default_factory=dict)  # by loop
    lists: dict[Hashable, ListType] = field(default_factory=dict)  # by the site that makes them
    shapes: dict[Hashable, Value] = field(default_factory=dict)  # of parameters and results
    caches: dict[Hashable, int] = field(default_factory=dict)  # the number of each kept dict
    notes: set[Hashable] = field(default_factory=set)  # such as ("unrolled", site)
    thrown: list[type] | None = None  # the classes that may leave a function; None with no `try`
    in_python: dict[CodeType, Exception] = field(default_factory=dict)  # each with its refusal
    int_bits: int = 64  # the width of what `<<` and `**` give

    def forget_shapes(self) -> None:
        """Start afresh, after learning something that makes shapes narrower."""
        self.carried, self.lists, self.shapes = {}, {}, {}


class ListType:
    """What is known of all the lists that one site makes, and of those that they meet.

    Where two lists meet in one variable or container, their types are merged (union-find), so
    always ask `root()`.
    """

    def __init__(self, facts: Facts, length: int | None) -> None:
        self.item: Value = NEVER
        self.length = length  # None once a list may grow or shrink
        self.read_only = False  # whether some of the lists stand for data
        self.escapes = False  # whether a list may outlive the turn of the loop that made it
        self.is_table = False  # whether the lists hold the entries of sets or dicts
        self._may_be_unordered = False  # whether a loop over a set fills some of them
        self._facts = facts
        self._parent = self
        self._relied_on = 0  # the last pass whose code depends on the fields above
        self._read_empty = 0  # the last pass that took the lists to have no items at all
        self._read_ordered = 0  # the last pass that took them all to be in Python's order

    def root(self) -> ListType:
        root = self
        while root._parent is not root:
            root = root._parent
        return root

    def relied_on(self) -> ListType:
        root = self.root()
        root._relied_on = self._facts.passes
        return root

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ListType) and self.root() is other.root()

    def __hash__(self) -> int:
        return 0  # a merge must not change it

    def learn(self, **fields: object) -> None:
        root = self.root()
        for name, value in fields.items():
            if getattr(root, name) != value:
                self._facts.stale |= root._relied_on == self._facts.passes
                setattr(root, name, value)

    def learn_item(self, item: Value) -> None:
        root = self.root()
        if root.item is NEVER and root._read_empty != self._facts.passes:
            root.item = item  # no code so far has touched an item
        self.learn(item=item)

    def note_read_empty(self) -> None:
        self.relied_on()._read_empty = self._facts.passes

    def may_be_unordered(self) -> bool:
        root = self.root()
        root._read_ordered = self._facts.passes
        return root._may_be_unordered

    def learn_unordered(self) -> None:
        root = self.root()
        self._facts.stale |= not root._may_be_unordered and root._read_ordered == self._facts.passes
        root._may_be_unordered = True

    def merge(self, other: ListType) -> None:
        """Make one type of two whose other fields have been made equal."""
        ours, theirs = self.root(), other.root()
        if ours._may_be_unordered or theirs._may_be_unordered:
            ours.learn_unordered()
            theirs.learn_unordered()
        ours.is_table |= theirs.is_table
        ours._read_ordered = max(ours._read_ordered, theirs._read_ordered)
        ours._relied_on = max(ours._relied_on, theirs._relied_on)
        ours._read_empty = max(ours._read_empty, theirs._read_empty)
        ours.escapes |= theirs.escapes
        theirs._parent = ours
