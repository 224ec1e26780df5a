"""What a compiled search and the Python around it share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from statesearch.jit.layout import Layout
from statesearch.jit.memory import Bytes, HalfWords, Record, Rows, Words, record

__all__ = ["Bytes", "HalfWords", "Rows", "Words"]  # `record` looks the annotations up by name

# What a call is to do.
SEARCH, REINDEX, TRACE, SURVEY = range(4)
# Why it came back.
GO_ON, PAUSED, GOAL, EXHAUSTED, TOO_DEAR, TOO_MANY, COSTS_DIFFER = range(7)
# After these, Python makes room and the expansion is done again. The successors that were stored
# the first time are then turned away as repeats.
FULL, OUTSIDE, NARROW, UNRANKED = range(7, 11)
# Where the search stands with its current node.
TO_TAKE, TO_TEST, TO_EXPAND = range(3)
# The bits of a node's mark.
DROPPED, FLOAT_COST, ON_PATH = 1, 2, 4

# Larger than any cost, as an int or as the bits of a float.
UNBOUNDED = (1 << 63) - 2
BUCKETS = 64
AXES = 6
RANKS = 1 << 16


@record
class Axis(Record):
    """The ints from `low` on that the dense table has room for, in one word of a place."""

    low: int
    size: int
    stray: int  # the word of the place that did not fit


@record
class Work(Record):
    """Costs are ints, or else the bits of floats, which compare in the same way."""

    task: int
    phase: int
    node: int  # -1 stands for the parent of the starts
    key: int  # of that node: its cost, plus its heuristic
    bound: int
    max_cost: int
    max_states: int
    pause_at: int
    expanded: int
    generated: int
    stored: int
    needed: int  # edges of an expansion that stopped: all for FULL, those so far for TOO_MANY
    nearest: int
    nearest_estimate: int
    starts: Rows
    start_count: int

    # A node is a state with one way to it. These are indexed by node.
    count: int
    capacity: int
    rows: Rows
    parents: HalfWords
    costs: Words
    keys: Words  # cost plus heuristic, for IDA* and weighted A*
    marks: Bytes
    rivals: HalfWords  # the next node at the same place
    behind: HalfWords  # the next node in the same bucket

    # For each place, its newest node plus `base`. Raising `base` empties the table.
    slots: HalfWords
    base: int
    hashed: int
    ranked: int  # instead of a node, a slot holds the best resources, as one of RANKS numbers
    axis0: Axis
    axis1: Axis
    axis2: Axis
    axis3: Axis
    axis4: Axis
    axis5: Axis

    # Breadth-first search.
    level_end: int
    room: int  # the nodes that `dispatch` may fill; 0 unless the table is ranked
    unit: int  # the cost of every edge; -1 before the first

    # The priority queue.
    heap: Words
    heap_size: int
    heads: HalfWords
    tails: HalfWords
    occupied: int

    # Weighted A*.
    weight: int
    aside: int  # the least cost plus heuristic of a node that was passed over as too dear

    # IDA*.
    next_bound: int
    saved_rows: Rows
    saved_parents: HalfWords
    saved_count: int  # so many nodes are still as they were saved

    recording: int
    visits: HalfWords
    visit_count: int

    # The nodes that a task other than SEARCH goes over, and what it writes.
    first: int
    last: int
    output: Words

    @property
    def axes(self) -> tuple[Axis, ...]:
        return self.axis0, self.axis1, self.axis2, self.axis3, self.axis4, self.axis5


@dataclass(frozen=True)
class Plan:
    """What is fixed when a search is compiled.

    take: moves on to the next node.
    visit: notes that node, before its goal test.
    dispatch: a short cut that does what `offer` would for common edges, and says if it has.
    offer: takes in an edge.
    reindex: puts nodes in a new table.
    """

    name: str
    take: Callable[..., int]
    visit: Callable[..., None]
    dispatch: Callable[..., bool]
    offer: Callable[..., int]
    reindex: Callable[..., None]
    states: Layout
    places: Layout
    resources: Layout
    costs: Layout
    weighted: bool

    @property
    def full_width(self) -> bool:
        """A stack is small, so its rows are not packed."""
        return self.name == "idastar"

    @property
    def dispatch_stores(self) -> bool:
        """If so, an edge must not overtake one that waits for `offer`."""
        return self.name == "bfs"
