"""A shard of Dijkstra or A*. A layer is the nodes whose key is no higher than the bound."""

from __future__ import annotations

from statesearch.core.model import Model
from statesearch.engines.compiled.kernels.base import GO_ON, MAX_COST
from statesearch.engines.compiled.kernels.best_first import BestFirst
from statesearch.engines.compiled.kernels.sharded.base import STEP_OVER, Exchange, Sharded
from statesearch.engines.compiled.storage.plan import Move, Plan
from statesearch.jit.memory import record, wrapping


@record
class ShardedBestFirst(Sharded, BestFirst):
    exchange: Exchange

    @wrapping
    def take_from_layer(self, model: Model, plan: Plan) -> int:
        while self.queue.lowest_key() <= self.bound:
            key, node = self.queue.pop(plan, model.heuristic is not None)
            if not self.nodes.is_dropped(node):
                self.node, self.key = node, key
                return MAX_COST if self.is_beyond_max_cost() else GO_ON
        return STEP_OVER

    def offer(self, model: Model, plan: Plan, move: Move) -> int:
        if self.exchange.shards and not self.exchange.receiving:
            return self.send(model, plan, move)
        node = self.nodes.count
        outcome = super().offer(model, plan, self.as_start(move))
        if self.nodes.count > node:
            self.adopt(node, move.parent)
        return outcome

    def open_layer(self, plan: Plan, key: int) -> None:
        self.bound = key

    def lowest_key(self, plan: Plan) -> int:
        return self.queue.lowest_key()


KERNEL = ShardedBestFirst
