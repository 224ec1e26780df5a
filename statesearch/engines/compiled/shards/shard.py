"""The Python around one shard's machine code. It is the same on a thread and on a worker."""

from __future__ import annotations

import ctypes
from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, cast

from statesearch.core.context import SearchContext
from statesearch.core.model import Model
from statesearch.engines.compiled.host.audit import Audit
from statesearch.engines.compiled.host.readout import NodeVisits
from statesearch.engines.compiled.host.runner import begin, make_way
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
    goal: the cost and the node of one that it has reached.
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
    goal: tuple[Cost, int] | None
    nearest: tuple[int, int]


class Shard:
    """Its steps raise what ends a compiled search: Fault, FellBack, Outgrown and CostsDiffer.

    context: one of its own, with its share of the memory.
    """

    def __init__(
        self,
        call: Callable[[base.KernelState], int],
        plan: Plan,
        model: Model,
        context: SearchContext,
        number: int,
        shards: int,
    ) -> None:
        self.number, self._plan, self._model, self._context = number, plan, model, context
        self.workspace = workspace = Workspace(plan, model, context.record)
        self._kernel = kernel = cast(Sharded, workspace.kernel)
        mail = kernel.mail
        workspace.add_column(mail.senders)
        begin(workspace, call, model, context)
        kernel.begin_shard(model, plan)
        kernel.pause_at, mail.shards = INFINITY, shards
        if number:  # the first shard sends the starts
            kernel.phase = base.TO_TAKE
        self._message = 1 + kernel.COMPARES_COSTS + plan.packing.size
        size = min(OUTBOX_BYTES, context.max_memory() / OUTBOX_SHARE)
        mail.part = max(int(size) // 8 // shards, 8 * self._message)
        mail.nearly_full = mail.part - max(mail.part // 8, self._message)
        workspace.grow_buffer(mail.outbox, shards * mail.part, is_dense=True)
        workspace.grow_buffer(mail.filled, shards)
        workspace.grow_buffer(mail.codes, RECEIVED_AT_ONCE)
        workspace.grow_buffer(mail.rivals, RECEIVED_AT_ONCE)
        workspace.set_capacity()
        self._overflow: list[list[bytearray]] = [[] for _ in range(shards)]
        self.audit = Audit(workspace, model)
        self._visits = NodeVisits(workspace)

    def expand(self, key: int, most: int) -> ShardReport:
        """Fill the outbox anew, from at most `most` nodes of the layer that `key` ends."""
        kernel, mail = self._kernel, self._kernel.mail
        self._empty_outbox()
        for parcels in self._overflow:
            parcels.clear()
        if key >= 0:
            kernel.open_layer(self._plan, key)
        mail.receiving, mail.stop_at = False, kernel.expanded + most
        outcome = self._run()
        if outcome == STEP_OVER:
            self.audit.check_progress()
        return self._report(outcome)

    def parcels(self, owner: int) -> list[Any]:
        """The buffers of moves for another shard. They last until the next `expand`."""
        mail = self._kernel.mail
        words = self.workspace.view(mail.outbox)[owner * mail.part :][: mail.filled[owner]]
        return [*self._overflow[owner], words.cast("B")] if words else self._overflow[owner][:]

    def absorb(self, parcels: Iterable[tuple[int, Any]], room: int) -> ShardReport:
        """Store at most `room` new states, out of writable buffers that come with their senders."""
        kernel, mail, outcome = self._kernel, self._kernel.mail, STEP_OVER
        mail.receiving, mail.stop_at, kernel.max_states = True, 0, kernel.stored + room
        for mail.sender, parcel in parcels:
            mail.inbox.address = ctypes.addressof(ctypes.c_char.from_buffer(parcel))
            mail.inbox.length, mail.read = len(parcel) // 8, 0
            while outcome == STEP_OVER and mail.read < len(mail.inbox):
                self._context.check_time()
                outcome = self._run()
        mail.receiving = False
        return self._report(outcome)

    def finish(self) -> None:
        """Let go of the space's data. The nodes can still be read."""
        del self.workspace.call, self.workspace.context, self._model, self._context, self.audit

    def link(self, node: int) -> tuple[tuple[int, ...], int, int]:
        """A node's row, and the shard and the node of its parent."""
        nodes = self._kernel.nodes
        return nodes.row(self._plan, node), self._kernel.mail.senders[node], nodes.parents[node]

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
        workspace, context = self.workspace, self._context
        while (outcome := workspace.call(self._kernel)) not in (STEP_OVER, base.GOAL):
            if outcome in (base.MAX_COST, base.MAX_STATES):
                break
            if outcome == OUTBOX_FULL:  # one node has more moves than the margin allows for
                self._overflow = [
                    list(map(bytearray, self.parcels(owner)))
                    for owner in range(len(self._overflow))
                ]
                self._empty_outbox()
            try:
                make_way(workspace, self._model, outcome)
            except MemoryError:
                context.limit = "max_memory"
                break
        return outcome

    def _empty_outbox(self) -> None:
        filled = self._kernel.mail.filled
        ctypes.memset(filled.address, 0, 8 * len(filled))

    def _report(self, outcome: int) -> ShardReport:
        kernel, plan, context = self._kernel, self._plan, self._context
        kernel.report(plan, context, outcome)
        overflow = sum(len(parcel) for parcels in self._overflow for parcel in parcels)
        words = sum(self.workspace.view(kernel.mail.filled)[: kernel.mail.shards]) + overflow // 8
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
            context.limit,
            (kernel.cost_of(plan, kernel.node), kernel.node) if outcome == base.GOAL else None,
            (kernel.nearest_estimate, kernel.nearest),
        )
