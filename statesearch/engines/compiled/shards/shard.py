"""The Python around one shard's machine code. It is the same on a thread and on a worker."""

from __future__ import annotations

import ctypes
from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, cast

from statesearch.core.budget import LimitReached
from statesearch.core.context import SearchContext
from statesearch.core.model import Model
from statesearch.engines.compiled.host.readout import NodeVisits
from statesearch.engines.compiled.host.runner import Runner
from statesearch.engines.compiled.host.workspace import Workspace
from statesearch.engines.compiled.kernels import base
from statesearch.engines.compiled.kernels.sharded.base import (
    OUTBOX_FULL,
    RECEIVED_AT_ONCE,
    STEP_OVER,
    Sharded,
)
from statesearch.engines.compiled.storage.costs import INFINITY
from statesearch.engines.compiled.storage.plan import Plan
from statesearch.jit.memory import Array
from statesearch.space import Cost

# Beside the work that fills an outbox of this size, handing it over costs little.
OUTBOX_BYTES = 16 << 20
OUTBOX_SHARE = 16  # an outbox takes at most one part in so many of a shard's memory


class ShardReport(NamedTuple):
    """A shard after a step.

    sent: the moves in its outbox.
    lowest_key: that of the nodes that wait to be expanded.
    visits, visit_cost: how many are recorded, and the cost of the latest.
    goal: the node and the cost of one that it has reached.
    nearest: the heuristic's word and the node that looked nearest to a goal.
    """

    expanded: int
    generated: int
    stored: int
    memory: int
    sent: int
    lowest_key: int
    visits: int
    visit_cost: Cost
    limit: str | None
    goal: tuple[int, Cost] | None
    nearest: tuple[int, int]


class Shard:
    """Its steps raise what ends a compiled search: Fault, FellBack, Outgrown and CostsDiffer.

    context: one of its own, with its share of the memory.
    inbox: gives the batches of moves that await a shard, each with the number of its sender.
    """

    def __init__(
        self,
        call: Callable[[base.KernelState], int],
        plan: Plan,
        model: Model,
        context: SearchContext,
        number: int,
        shards: int,
        inbox: Callable[[int], Iterable[tuple[int, Any]]],
    ) -> None:
        self.number, self._plan, self._inbox = number, plan, inbox
        self._limit: str | None = None
        self.workspace = workspace = Workspace(plan, model, context.terms.record)
        self._kernel = kernel = cast(Sharded, workspace.kernel)
        exchange = kernel.exchange
        workspace.add_column(exchange.senders)
        self._runner = Runner(workspace, call, model, context)
        kernel.begin_shard(model, plan)
        kernel.pause_at, exchange.shards = INFINITY, shards
        if number:  # the first shard sends the starts
            kernel.phase = base.TO_TAKE
        self._message = 1 + kernel.COMPARES_COSTS + plan.packing.size
        size = min(OUTBOX_BYTES, context.terms.max_memory() / OUTBOX_SHARE)
        exchange.part = max(int(size) // 8 // shards, 8 * self._message)
        exchange.nearly_full = exchange.part - max(exchange.part // 8, self._message)
        workspace.grow_buffer(exchange.outbox, shards * exchange.part, is_dense=True)
        workspace.grow_buffer(exchange.filled, shards)
        workspace.grow_buffer(exchange.codes, RECEIVED_AT_ONCE)
        workspace.grow_buffer(exchange.rivals, RECEIVED_AT_ONCE)
        workspace.set_capacity()
        self._overflow: list[list[bytearray]] = [[] for _ in range(shards)]
        self._visits = NodeVisits(workspace)

    def expand(self, key: int, most: int) -> ShardReport:
        """Fill the outbox anew, from at most `most` nodes of the layer that `key` ends."""
        kernel, exchange = self._kernel, self._kernel.exchange
        self._empty_outbox()
        for batches in self._overflow:
            batches.clear()
        if key >= 0:
            kernel.open_layer(self._plan, key)
        exchange.receiving, exchange.stop_at = False, kernel.expanded + most
        outcome = self._run()
        if outcome == STEP_OVER:
            self._runner.audit.check_progress()
        return self._report(outcome)

    def batches(self, owner: int) -> list[Any]:
        """The buffers of moves for another shard. They last until the next `expand`."""
        exchange = self._kernel.exchange
        words = self.workspace.view(exchange.outbox)[owner * exchange.part :][
            : exchange.filled[owner]
        ]
        return [*self._overflow[owner], words.cast("B")] if words else self._overflow[owner][:]

    def absorb(self, room: int) -> ShardReport:
        """Store at most `room` new states, out of the moves that the shards have sent here."""
        kernel, exchange, outcome = self._kernel, self._kernel.exchange, STEP_OVER
        exchange.receiving, exchange.stop_at, kernel.max_states = True, 0, kernel.stored + room
        for sender, batch in self._inbox(self.number):
            exchange.inbox.address = ctypes.addressof(ctypes.c_char.from_buffer(batch))
            exchange.sender, exchange.inbox.length, exchange.read = sender, len(batch) // 8, 0
            while outcome == STEP_OVER and exchange.read < len(exchange.inbox):
                outcome = self._run()
        exchange.receiving = False
        return self._report(outcome)

    def audit(self) -> None:
        """Before a verdict that rests on all the nodes."""
        self._runner.audit.check_end()

    def finish(self) -> None:
        """Let go of the space's data. The nodes can still be read."""
        del self.workspace.call, self.workspace.terms, self._runner, self._inbox

    def link(self, node: int) -> tuple[tuple[int, ...], int, int]:
        """A node's row, and the shard and the node of its parent."""
        nodes = self._kernel.nodes
        return nodes.row(self._plan, node), self._kernel.exchange.senders[node], nodes.parents[node]

    def find(self, row: tuple[int, ...]) -> int:
        """The number of the visit to a state, or ABSENT."""
        return self._visits.find(self._plan.state_in(row))

    def parent(self, visit: int) -> tuple[int, int]:
        return self.link(self._kernel.visited(visit))[1:]

    def visit_of(self, node: int) -> int:
        return self._visits.position_of(node)

    def rows(self, visits: Sequence[int]) -> array[int]:
        """The rows of these visits, one after another."""
        return self._gather(self._kernel.nodes.rows, self._plan.packing.size, visits)

    def parents(self, visits: Sequence[int]) -> array[int]:
        return self._gather(self._kernel.nodes.parents, 1, visits)

    def _gather(self, column: Array, width: int, visits: Sequence[int]) -> array[int]:
        items, nodes = self.workspace.view(column), self._visits.nodes(visits)
        if isinstance(nodes, range):
            return array(items.format, items[nodes.start * width : nodes.stop * width].tobytes())
        return array(items.format, [items[n * width + at] for n in nodes for at in range(width)])

    def _run(self) -> int:
        """A limit ends the step, but it is only reported, so that the other shards end theirs."""
        try:
            self.workspace.check_time()
            while (outcome := self._runner.run()) not in (STEP_OVER, base.GOAL):
                if outcome == OUTBOX_FULL:  # one node has more moves than the margin allows for
                    owners = range(len(self._overflow))
                    self._overflow = [list(map(bytearray, self.batches(each))) for each in owners]
                    self._empty_outbox()
        except LimitReached as reached:
            self._limit = reached.limit
            return base.PAUSED
        return outcome

    def _empty_outbox(self) -> None:
        self._kernel.exchange.filled.clear()

    def _report(self, outcome: int) -> ShardReport:
        kernel, plan = self._kernel, self._plan
        overflow = sum(len(batch) for batches in self._overflow for batch in batches)
        words = (
            sum(self.workspace.view(kernel.exchange.filled)[: kernel.exchange.shards])
            + overflow // 8
        )
        visits = kernel.visit_count
        return ShardReport(
            kernel.expanded,
            kernel.generated,
            kernel.stored,
            self.workspace.used,
            words // self._message,
            kernel.lowest_key(plan),
            visits,
            kernel.cost_of(plan, kernel.visited(visits - 1)) if visits else 0,
            self._limit,
            kernel.goal(plan) if outcome == base.GOAL else None,
            (kernel.nearest_estimate, kernel.nearest),
        )
