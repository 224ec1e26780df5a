"""A shard of a breadth-first search."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from itertools import chain

from statesearch.core.edges import checked_edges
from statesearch.core.model import Model
from statesearch.engines.compiled.kernels.base import COSTS_DIFFER, GO_ON, MAX_COST
from statesearch.engines.compiled.kernels.bfs import BreadthFirst
from statesearch.engines.compiled.kernels.sharded.base import STEP_OVER, Exchange, Sharded
from statesearch.engines.compiled.storage.costs import INFINITY
from statesearch.engines.compiled.storage.nodes import ROOT
from statesearch.engines.compiled.storage.plan import Move, Plan
from statesearch.jit.memory import record, wrapping


@record
class ShardedBreadthFirst(Sharded, BreadthFirst):
    exchange: Exchange
    next_key: int  # the cost of the nodes from `layer_end` on
    parent: int  # that of the move which is being offered

    def take(self, model: Model, plan: Plan) -> int:
        is_due = self.exchange.shards and self.tested < self.to_test
        return (is_due and self.test_goals(model, plan)) or super().take(model, plan)

    @wrapping
    def take_from_layer(self, model: Model, plan: Plan) -> int:
        while self.node + 1 < self.layer_end:
            self.node += 1
            if model.dominance is not None and self.nodes.is_dropped(self.node):
                continue
            self.note_cost(plan, self.node)
            return MAX_COST if self.bound > self.max_cost else GO_ON
        return STEP_OVER

    def is_regular(self, move: Move) -> bool:
        return move.step == self.unit

    def offer(self, model: Model, plan: Plan, move: Move) -> int:
        if self.exchange.shards and not self.exchange.receiving:
            if move.parent != ROOT and not self.is_regular(move):
                return COSTS_DIFFER
            return self.send(model, plan, move)
        self.parent = move.parent
        return super().offer(model, plan, self.as_start(move))

    def _write(self, plan: Plan, node: int, move: Move) -> None:
        super()._write(plan, node, move)
        self.adopt(node, self.parent)

    def begin_shard(self, model: Model, plan: Plan) -> None:
        """All shards must know the cost of a move, even those that have yet to make one."""
        self.unit = 0
        self.index.is_ranked = False  # moves may arrive before a layer has dropped its beaten nodes
        with suppress(Exception):  # the search will meet it too, unless a start is a goal
            moves = partial(checked_edges, model.successors, costs=plan.costs.domain)
            self.unit = plan.costs.encode(next(chain.from_iterable(map(moves, model.starts)))[1])

    def open_layer(self, plan: Plan, key: int) -> None:
        if key >= self.next_key and self.node + 1 >= self.layer_end:
            self.layer_end = self.to_test = self.nodes.count
            self.bound = key
            self.next_key = plan.costs.add(key, self.unit, False)

    def lowest_key(self, plan: Plan) -> int:
        if self.node + 1 < self.layer_end:
            return self.bound
        return self.next_key if self.nodes.count > self.layer_end else INFINITY


KERNEL = ShardedBreadthFirst
