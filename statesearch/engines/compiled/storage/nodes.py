"""The nodes of a search. A node is a state with one way to it, and is known by its number."""

from __future__ import annotations

from typing import Any

from statesearch.core.dominance import flatten
from statesearch.core.model import Model
from statesearch.engines.compiled.storage.plan import Move, Place, Plan
from statesearch.jit.memory import (
    Bytes,
    HalfWords,
    Record,
    Words,
    prefetch,
    read_words,
    record,
    wrapping,
    write_words,
)

ROOT = -1  # the parent of the starts
# The bits of a node's mark.
DROPPED, FLOAT_COST, ON_PATH, IN_BEAM, EXPANDED, AHEAD, BACKWARD = (1 << bit for bit in range(7))
# The processor follows a longer row by itself.
_LINE_WORDS, _PREFETCHED_WORDS = 8, 32


@record
class Nodes(Record):
    """A column for each field of a node. Only the columns that a kernel asks for have memory."""

    count: int
    capacity: int
    rows: Words
    parents: HalfWords
    costs: Words
    marks: Bytes

    @wrapping
    def row(self, plan: Plan, node: int) -> tuple[int, ...]:
        return read_words(self.rows, node * plan.packing.size, plan.packing.size)

    @wrapping
    def prefetch_row(self, plan: Plan, node: int) -> None:
        size = plan.packing.size
        for word in range(0, min(size - 1, _PREFETCHED_WORDS), _LINE_WORDS):
            prefetch(self.rows, node * size + word)
        prefetch(self.rows, node * size + size - 1)

    def prefetch(self, plan: Plan, node: int) -> None:
        self.prefetch_row(plan, node)
        prefetch(self.costs, node)
        prefetch(self.marks, node)

    def is_dropped(self, node: int) -> bool:
        return self.marks[node] & DROPPED > 0

    def state(self, plan: Plan, node: int) -> Any:
        return plan.state_in(self.row(plan, node))

    def edges(self, model: Model, plan: Plan, node: int, state: Any) -> Any:
        """What `successors` gives at the state of a node."""
        if not plan.costs.domain.takes_cost:
            return model.successors(state)
        is_float, is_start = self.is_float(plan, node), self.parents[node] == ROOT
        return model.successors(state, plan.costs.given(self.costs[node], is_float, is_start))

    def locate(self, model: Model, plan: Plan, node: int) -> tuple[Place, Any]:
        return plan.locate(model, Move(ROOT, self.row(plan, node)))

    def resources(self, model: Model, plan: Plan, node: int) -> tuple[Any, ...]:
        """Working them out again costs less than storing them."""
        return flatten(plan.dominance(model, self.state(plan, node))[1])

    def key(self, model: Model, plan: Plan, node: int) -> tuple[int, ...]:
        """What a hashed index knows the node's place by."""
        return plan.key(model, Move(ROOT, self.row(plan, node)))

    @wrapping
    def write(self, node: int, row: tuple[int, ...], parent: int) -> None:
        write_words(self.rows, node * len(row), row)
        self.parents[node] = parent

    @wrapping
    def add(self, move: Move) -> int:
        self.write(self.count, move.row, move.parent)
        self.count += 1
        return self.count - 1

    def is_float(self, plan: Plan, node: int) -> bool:
        """Whether Python would hold the node's cost as a float."""
        return not plan.costs.is_int and node != ROOT and self.marks[node] & FLOAT_COST > 0

    def cost_after(self, plan: Plan, move: Move) -> tuple[int, bool]:
        """The cost of the path that ends with `move`, and whether it is a float."""
        is_float = self.is_float(plan, move.parent) | move.is_float
        before = 0 if move.parent == ROOT else self.costs[move.parent]
        return plan.costs.add(before, move.step, is_float), is_float
