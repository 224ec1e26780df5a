"""IDA* on several cores. Each walks the top of the tree, and enters the subtrees that it claims.

The top is the nodes at the first `split` positions of the stack. It is the same for every core, so
they all meet the subtrees below it in one order. A *ticket* is a subtree's number in that order.
"""

from __future__ import annotations

from statesearch.core.context import OneCore, SearchContext
from statesearch.engines.compiled.kernels.base import GO_ON, TO_TEST
from statesearch.engines.compiled.kernels.idastar import IterativeDeepening
from statesearch.engines.compiled.kernels.sharded.base import NEEDS_TICKET, STEP_OVER, is_wide
from statesearch.engines.compiled.storage.costs import INFINITY
from statesearch.engines.compiled.storage.nodes import ROOT
from statesearch.engines.compiled.storage.plan import Plan
from statesearch.jit.memory import Words, record, within, wrapping


@record
class SharedDeepening(IterativeDeepening):
    CAN_SHARE = True

    is_shared: int
    iterations: int
    split: int
    subtrees: int  # how many this iteration has met
    ticket: int  # the last that was claimed. Those before it are taken care of.
    tally: Words  # by position in the stack: how many nodes were taken there

    @wrapping
    def pop(self) -> int:
        while True:
            bound, next_bound = self.bound, self.next_bound
            outcome = super().pop()
            node = self.node
            if node == ROOT and self.is_shared:  # the next bound is the lowest of any core
                self.bound, self.next_bound = bound, next_bound
                return STEP_OVER
            if node == ROOT:
                self.iterations += 1
                return outcome
            if within(node, len(self.tally)):
                self.tally[node] += 1
            if not (self.split and self.nodes.parents[node] < self.split <= node):
                return outcome
            self.subtrees += 1
            if self.subtrees == self.ticket:
                return GO_ON
            if self.subtrees > self.ticket:
                return NEEDS_TICKET

    def begin_iteration(self, bound: int, split: int) -> None:
        """With a `split` of 0 it does the whole iteration."""
        self.bound, self.next_bound, self.split = bound, INFINITY, split
        self.phase, self.subtrees, self.ticket = TO_TEST, 0, 0

    def report(self, plan: Plan, context: SearchContext, outcome: int) -> None:
        super().report(plan, context, outcome)
        context.one_core = None if is_wide(context, self.iterations) else OneCore.NARROW


KERNEL = SharedDeepening
