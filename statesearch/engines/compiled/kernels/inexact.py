"""Weighted A*, greedy and beam search, and A* on a guess.

Their keys prove less than those of A*, so each node also has a bound of its own.
"""

from __future__ import annotations

from math import inf

from statesearch.core.context import SearchContext
from statesearch.core.model import Model
from statesearch.engines.compiled.kernels.base import EXHAUSTED, GOAL
from statesearch.engines.compiled.kernels.best_first import BestFirst
from statesearch.engines.compiled.storage.costs import INFINITY
from statesearch.engines.compiled.storage.nodes import DROPPED
from statesearch.engines.compiled.storage.plan import Plan
from statesearch.jit.memory import Array, Words, read_words, record, wrapping, write_words

GREEDY = -1  # in place of a weight


@record
class Inexact(BestFirst):
    weight: int
    admissible: int
    bounds: Words  # by node: cost, plus heuristic if that is admissible
    width: int
    most_waiting: int  # with more than these, the frontier is cut back to `width`
    kept: Words  # the entries of the heap that outlive a cut
    least_set_aside: int  # of the bounds that were passed over for the width or `max_cost`
    is_for_width: int
    least_not_reopened: int
    least_at_goal: int

    def take(self, model: Model, plan: Plan) -> int:
        if self.queue.heap.size > self.most_waiting:
            self._cut()
        return super().take(model, plan)

    def may_batch(self, model: Model) -> bool:
        return False

    def key_for(self, plan: Plan, node: int, estimate: int, is_float: bool) -> int:
        cost = self.nodes.costs[node]
        self.bounds[node] = plan.costs.add(cost, estimate, is_float) if self.admissible else cost
        if self.weight == GREEDY or estimate == INFINITY:
            return estimate
        # Python's product may be an exact int, so the sum is checked as one.
        return plan.costs.add(cost, plan.costs.multiply(estimate, self.weight), False)

    def estimate_of_node(self, plan: Plan) -> int:
        if self.weight == GREEDY or self.key == INFINITY:
            return self.key
        return plan.costs.subtract(self.key, self.nodes.costs[self.node])

    def accept(self, key: int, node: int) -> bool:
        self.nodes.marks[node] |= DROPPED  # it is no longer on the frontier
        if self.bounds[node] <= self.max_cost:
            return True
        self._set_aside(node, False)
        return False

    def is_beyond_max_cost(self) -> bool:
        return False  # a later node may still be within it

    def is_dead_end(self, estimate: int) -> bool:
        return estimate == INFINITY and self.admissible > 0

    def reopens(self, rival: int, parent: int, cost: int) -> bool:
        """Greedy search wants any path, so it takes a cheaper way only by a parallel edge."""
        is_greedy = self.weight == GREEDY and self.max_cost == INFINITY
        if not is_greedy or self.nodes.parents[rival] == parent:
            return True
        self.least_not_reopened = min(self.least_not_reopened, cost)
        return False

    @wrapping
    def reach_goal(self, model: Model, plan: Plan) -> int:
        """Any cheaper path runs through the frontier, or through a node that was passed over."""
        least = min(self.least_set_aside, self.least_not_reopened, self.nodes.costs[self.node])
        for node in range(self.nodes.count):
            if not self.nodes.is_dropped(node):
                least = min(least, self.bounds[node])
        self.least_at_goal = least
        return GOAL

    @wrapping
    def _cut(self) -> None:
        heap, count = self.queue.heap, 0
        while heap.size and count < self.width:
            key, order = heap.top()
            heap.remove_top()
            if not self.nodes.is_dropped(abs(order)):
                write_words(self.kept, 2 * count, (key, order))
                count += 1
        for entry in range(1, heap.size + 1):
            node = abs(heap.words[2 * entry + 1])
            if not self.nodes.is_dropped(node):
                self.nodes.marks[node] |= DROPPED
                self._set_aside(node, True)
        heap.size = count
        for entry in range(count):  # entries that are sorted are a heap
            write_words(heap.words, 2 * entry + 2, read_words(self.kept, 2 * entry, 2))

    def _set_aside(self, node: int, is_for_width: bool) -> None:
        if self.bounds[node] < self.least_set_aside:
            self.least_set_aside, self.is_for_width = self.bounds[node], is_for_width

    def columns(self, model: Model, plan: Plan) -> list[Array]:
        return [*super().columns(model, plan), self.bounds]

    def buffers(self, moves: int) -> list[tuple[Array, int]]:
        words = self.queue.heap.words_needed(moves) if self.width else 0
        return [*super().buffers(moves), (self.kept, 2 * min(words, self.width))]

    def begin(self, model: Model, plan: Plan, context: SearchContext) -> None:
        super().begin(model, plan, context)
        weight, settings = context.terms.weight, context.terms.settings
        self.weight = GREEDY if weight == inf else plan.costs.encode_factor(weight)
        self.least_set_aside = self.least_not_reopened = self.most_waiting = INFINITY
        self.admissible = settings.admissible
        if settings.width and settings.width < INFINITY // 2:
            self.width = int(settings.width)
            self.most_waiting = self.width + self.width // 8
            self.queue.bound = INFINITY + 1  # no key is above this, so all go in the heap

    def report(self, plan: Plan, context: SearchContext, outcome: int) -> None:
        before, weight = context.lower_bound, context.terms.weight
        super().report(plan, context, outcome)
        least = plan.costs.decode(self.least_set_aside)
        if outcome == EXHAUSTED:
            context.lower_bound = least
        elif outcome == GOAL and (weight != 1 or not self.admissible):
            context.lower_bound = plan.costs.decode(self.least_at_goal)
        elif self.admissible and weight != inf:
            highest = context.lower_bound
            proved = highest if weight == 1 else highest / weight
            context.lower_bound = min(proved, least)
        else:
            context.lower_bound = before

    def limit_at(self, outcome: int) -> str | None:
        if outcome == EXHAUSTED and self.least_set_aside != INFINITY:
            return "width" if self.is_for_width else "max_cost"
        return super().limit_at(outcome)


KERNEL = Inexact
