"""The nodes of a search. A node is a state with one way to it, and is known by its number."""

from __future__ import annotations

from typing import Any

from statesearch.engines.compiled.storage.plan import Move, Plan
from statesearch.jit.memory import Bytes, HalfWords, Record, Rows, Words, record, wrapping

ROOT = -1  # the parent of the starts
# The bits of a node's mark.
DROPPED, FLOAT_COST, ON_PATH = 1, 2, 4


@record
class Nodes(Record):
    """A column for each field of a node. Only the columns that a kernel asks for have memory."""

    count: int
    capacity: int
    rows: Rows
    parents: HalfWords
    costs: Words
    marks: Bytes

    def state(self, plan: Plan, node: int) -> Any:
        return plan.states.value(self.rows.read(node, plan.states.size))

    @wrapping
    def add(self, plan: Plan, move: Move) -> int:
        """The new node; or -1 if the rows are too narrow for its state."""
        node = self.count
        if not self.rows.write(node, plan.states.words(move.state)):
            return -1
        self.parents[node] = move.parent
        self.count = node + 1
        return node

    def is_float(self, plan: Plan, node: int) -> bool:
        """Whether Python would hold the node's cost as a float."""
        return not plan.costs.is_int and node != ROOT and self.marks[node] & FLOAT_COST > 0

    def cost_after(self, plan: Plan, move: Move) -> tuple[int, bool]:
        """The cost of the path that ends with `move`, and whether it is a float."""
        is_float = self.is_float(plan, move.parent) | move.is_float
        before = 0 if move.parent == ROOT else self.costs[move.parent]
        return plan.costs.add(before, move.step, is_float), is_float
