"""Weighted A*. Its keys prove less than those of A*, so it also keeps the unweighted ones."""

from __future__ import annotations

from statesearch.core.model import Model
from statesearch.core.run import SearchContext
from statesearch.engines.compiled.kernels.base import EXHAUSTED, GOAL
from statesearch.engines.compiled.kernels.best_first import BestFirst
from statesearch.engines.compiled.storage.costs import INFINITY
from statesearch.engines.compiled.storage.nodes import DROPPED
from statesearch.engines.compiled.storage.plan import Plan
from statesearch.jit.memory import Array, Words, record, wrapping


@record
class WeightedAStar(BestFirst):
    weight: int
    unweighted: Words  # by node: cost plus heuristic
    least_set_aside: int  # of those that were passed over for `max_cost`
    least_at_goal: int

    def key_for(self, plan: Plan, node: int, estimate: int, is_float: bool) -> int:
        cost = self.nodes.costs[node]
        self.unweighted[node] = plan.costs.add(cost, estimate, is_float)
        # Python's product may be an exact int, so the sum is checked as one.
        return plan.costs.add(cost, plan.costs.multiply(estimate, self.weight), False)

    def accept(self, key: int, node: int) -> bool:
        self.nodes.marks[node] |= DROPPED  # it is no longer on the frontier
        if min(key, self.unweighted[node]) <= self.max_cost:
            return True
        self.least_set_aside = min(self.least_set_aside, self.unweighted[node])
        return False

    def is_beyond_max_cost(self) -> bool:
        return False  # a later node may still be within it

    @wrapping
    def reach_goal(self, model: Model, plan: Plan) -> None:
        """Any cheaper path runs through the frontier."""
        self.least_at_goal = min(self.least_set_aside, self.nodes.costs[self.node])
        for node in range(self.nodes.count):
            if not self.nodes.marks[node] & DROPPED:
                self.least_at_goal = min(self.least_at_goal, self.unweighted[node])

    def columns(self, model: Model, plan: Plan) -> list[Array]:
        return [*super().columns(model, plan), self.unweighted]

    def begin(self, plan: Plan, context: SearchContext) -> None:
        super().begin(plan, context)
        self.weight, self.least_set_aside = plan.costs.encode(context.weight), INFINITY

    def report(self, plan: Plan, context: SearchContext, outcome: int) -> None:
        super().report(plan, context, outcome)
        if context.weight != 1:
            context.lower_bound /= context.weight
        if outcome == GOAL:
            context.lower_bound = plan.costs.decode(self.least_at_goal)
        elif self.least_set_aside != INFINITY:
            least = plan.costs.decode(self.least_set_aside)
            context.lower_bound = min(context.lower_bound, least)
            if outcome == EXHAUSTED:
                context.limit, context.lower_bound = "max_cost", least


KERNEL = WeightedAStar
