"""What every kernel has. A kernel is a subclass that adds its own fields and steps."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil
from typing import Any

from statesearch.core.context import SearchContext
from statesearch.core.model import Model
from statesearch.engines.compiled.storage.costs import INFINITY
from statesearch.engines.compiled.storage.index import Index, hash_of
from statesearch.engines.compiled.storage.nodes import ROOT, Nodes
from statesearch.engines.compiled.storage.pending import PendingMoves
from statesearch.engines.compiled.storage.plan import Move, Plan
from statesearch.jit.memory import Array, HalfWords, Record, Words, prefetch, record, wrapping
from statesearch.space import Cost

# What a call of the machine code is to do.
SEARCH, REINDEX, DESCRIBE = range(3)
# Why it came back.
GO_ON, PAUSED, GOAL, EXHAUSTED, MAX_COST, MAX_STATES, COSTS_DIFFER, TOO_NARROW = range(8)
# After these, Python makes room and the search goes on.
FULL, OUTSIDE_BOX, TOO_MANY_MOVES = range(8, 11)
# Those of a search that goes on past a goal.
IMPROVED, DEEPER, CYCLE = range(11, 14)
_LIMITS = {MAX_COST: "max_cost", MAX_STATES: "max_states"}
# What is next for the current node.
TO_EXPAND, TO_TAKE, TO_TEST = range(3)
# How many nodes ahead of its use a slot is fetched.
LOOKAHEAD = 16
BATCH = 128  # moves that may be pending before they are offered


@record
class KernelState(Record):
    """The state of a search, which machine code and Python both read and write. Costs are words."""

    REUSES_NODES = False  # if so, a node may be overwritten after it was expanded
    ALWAYS_HASHED = False
    COMPARES_COSTS = True  # if not, a node never costs more than a later one
    TESTS_ON_EXPANSION = True  # if not, `take` tests for goals
    MEETS = False  # whether half of a path comes from `predecessors`
    IS_PASS = False  # whether a search is several of these, ever wider
    CAN_SHARE = False  # whether it is one of `sharded/`

    nodes: Nodes
    index: Index
    pending: PendingMoves
    starts: Words  # their ints, not yet packed
    start_count: int
    next_start: int
    probing: int  # for the audit: expand one node, and leave all of its moves pending
    held_outcome: int  # to be returned once the pending moves are stored
    phase: int
    node: int  # the current one
    key: int  # its cost, plus its heuristic
    bound: int  # no path that is still to be found costs less
    nearest: int  # the node that has looked nearest to a goal
    nearest_estimate: int

    max_cost: int
    max_states: int
    pause_at: int
    expanded: int
    generated: int
    stored: int

    recording: int
    visits: HalfWords  # the nodes in the order they were taken; empty if that is 0, 1, 2, ...
    visit_count: int

    task: int
    first: int  # the nodes that a task other than SEARCH goes over
    last: int
    output: Words

    # The steps of the loop. They are written in the subset, and become machine code.

    def receive(self, model: Model, plan: Plan) -> bool:
        """Make some moves from other shards pending, if there are any, and say so."""
        return False

    def take(self, model: Model, plan: Plan) -> int:
        """Make the next node the current one. Gives GO_ON, or the reason to stop."""
        raise NotImplementedError

    @wrapping
    def visit(self, model: Model, plan: Plan) -> None:
        """Take note of the current node, before its goal test."""
        self.note_if_nearest(model, plan)
        if self.recording:
            if len(self.visits):
                self.visits[self.visit_count] = self.node
            self.visit_count += 1

    def visited(self, number: int) -> int:
        """The node of a recorded visit."""
        return self.visits[number] if len(self.visits) else number

    def reach_goal(self, model: Model, plan: Plan) -> int:
        """The current node is a goal. Gives GOAL; or GO_ON, with the phase that is to follow."""
        return GOAL

    def moves_out(self, model: Model, plan: Plan, state: Any) -> Any:
        """The moves out of the current node."""
        return self.nodes.edges(model, plan, self.node, state)

    def try_fast_path(self, model: Model, plan: Plan, move: Move) -> bool:
        """Deal with a common move at once, and say so. This is copied at each `yield`.

        The move has no row yet, since many are turned away before they need one.
        """
        return False

    def may_batch(self, model: Model) -> bool:
        """Whether the next node may be expanded before the pending moves are offered."""
        return False

    def fetch_rival(self, plan: Plan, code: int) -> int:
        """Start to fetch the node that a move to this hash will most likely meet, and give it."""
        rival = self.index.likely_node(code)
        self.nodes.prefetch_row(plan, rival)
        if self.COMPARES_COSTS:
            prefetch(self.nodes.costs, rival)
        return rival

    @wrapping
    def has_short_batch(self) -> bool:
        """Whether more moves may wait, with no risk that `max_states` stops an earlier one."""
        count = self.pending.count
        return count < BATCH and self.index.hashed > 0 and self.stored + count < self.max_states

    def offer(self, model: Model, plan: Plan, move: Move) -> int:
        """Store a move or turn it away. Gives GO_ON, or the reason to stop."""
        raise NotImplementedError

    @wrapping
    def has_room(self, moves: int) -> bool:
        return self.nodes.count + moves <= self.nodes.capacity

    @wrapping
    def reindex(self, model: Model, plan: Plan) -> None:
        """Fill a new index. Nodes come oldest first, so each place ends with its newest."""
        for node in range(self.first, self.last):
            if self.index.hashed and node + LOOKAHEAD < self.last:
                self.index.prefetch_slot(hash_of(self.nodes.key(model, plan, node + LOOKAHEAD)))
            place, resources = self.nodes.locate(model, plan, node)
            self.file(model, plan, self.index.find(model, plan, self.nodes, place), node, resources)

    def file(self, model: Model, plan: Plan, slot: int, node: int, resources: Any) -> None:
        """Make `node` the newest of its place."""
        self.index.put(slot, node)

    def estimate_of_node(self, plan: Plan) -> int:
        return plan.costs.subtract(self.key, self.nodes.costs[self.node])

    def note_if_nearest(self, model: Model, plan: Plan) -> bool:
        if model.heuristic is not None:
            estimate = self.estimate_of_node(plan)
            if estimate >= self.nearest_estimate:
                return False
            self.nearest_estimate = estimate
        self.nearest = self.node
        return True

    # Set-up and readout, which run in Python.

    def columns(self, model: Model, plan: Plan) -> list[Array]:
        """The arrays that need an item for each node, beside the rows and the parents."""
        columns: list[Array] = [self.nodes.costs, self.nodes.marks]
        return [*columns, self.visits] if self.recording else columns

    def buffers(self, moves: int) -> list[tuple[Array, int]]:
        """Any other arrays, with the length that each needs to take in so many more moves."""
        return []

    def ranks_places(self, model: Model, plan: Plan) -> bool:
        """Whether the index is to be ranked while it is a box."""
        return False

    def trees(self) -> list[Nodes]:
        """Each set of nodes that has rows and parents. `nearest` is in the last."""
        return [self.nodes]

    def begin(self, model: Model, plan: Plan, context: SearchContext) -> None:
        """Set up a search. Every int field is 0 until then."""
        self.node = self.nearest = ROOT
        self.nearest_estimate, self.recording = INFINITY, context.terms.record
        self.max_states = ceil(min(context.terms.max_states, INFINITY))
        self.max_cost = plan.costs.highest_within(context.terms.max_cost)

    def report(self, plan: Plan, context: SearchContext, outcome: int) -> None:
        """Bring the context up to date after a call."""
        context.expanded, context.generated = self.expanded, self.generated
        context.stored = self.stored
        context.lower_bound = self.lower_bound(plan, context)

    def limit_at(self, outcome: int) -> str | None:
        """The limit that has ended the search, if any."""
        return _LIMITS.get(outcome)

    def lower_bound(self, plan: Plan, context: SearchContext) -> Cost:
        return plan.costs.decode(self.bound) if self.bound > 0 else 0

    def cost_of(self, plan: Plan, node: int) -> Cost:
        if self.nodes.parents[node] == ROOT:
            return plan.costs.domain.zero
        word = self.nodes.costs[node] if len(self.nodes.costs) else self.bound
        return plan.costs.decode(word, self.nodes.is_float(plan, node))

    def goal(self, plan: Plan) -> tuple[int, Cost]:
        """After the outcome GOAL: the node, and its cost."""
        return self.node, self.cost_of(plan, self.node)

    def refuse_cycles(
        self, model: Model, plan: Plan, outcome: int, path_to: Callable[[int], list[Any]]
    ) -> None:
        """In a search that goes on past goals, raise SpaceError if it has met a cycle."""

    def best_node(self) -> int:
        """The best goal so far, in a search that goes on past goals; else ROOT."""
        return ROOT
