"""Python audits the machine code.

No test suite finds every fault of a translator. So the code that searches also expands a sample of
its nodes for the audit, which asks the space's own methods and compares. Paths are replayed too.

A RecursionError in Python is no difference. A cached function may recurse deeply at a state that is
asked about out of turn, where the search had already filled the cache on its way there.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial, reduce
from itertools import chain, islice, pairwise, zip_longest
from math import gcd
from operator import add
from time import perf_counter, thread_time
from typing import Any, NoReturn
from weakref import WeakKeyDictionary

from statesearch.core.context import AuditFailed
from statesearch.core.costs import CostDomain
from statesearch.core.edges import blame, checked_edges, checked_estimate, steps_along
from statesearch.core.model import Model
from statesearch.engines.compiled.host.readout import ancestors, rows_of, states_in
from statesearch.engines.compiled.host.workspace import Workspace, point
from statesearch.engines.compiled.kernels import base
from statesearch.engines.compiled.kernels.loop import STARTS_AT_ONCE
from statesearch.engines.compiled.storage.nodes import ROOT
from statesearch.engines.compiled.storage.pending import HEADER
from statesearch.engines.compiled.storage.plan import Plan
from statesearch.errors import brief
from statesearch.jit.errors import Fault
from statesearch.space import Cost

# The audit may take this share of the time that passes.
SHARE = 0.02
LONGEST_GAP = 0.1  # more seconds than these between two checks are the caller's, and earn nothing
# So that a small search is audited whole, the first with new code has WHOLE_SECONDS if it has few
# nodes. Else the first few begin with SAVED_SECONDS, the most that is kept between two.
WHOLE_SECONDS, FEW_NODES = 0.008, 5000
SAVED_SECONDS, EARLY_SEARCHES = 0.001, 12
# Of a longer path, at most this many moves are replayed.
REPLAYED_MOVES = 4096


class _Account:
    """The time that the searches with one piece of machine code have earned, and not yet spent."""

    def __init__(self) -> None:
        self.seconds, self._updated = 0.0, perf_counter()
        self.searches = self.verdicts = self.draws = 0

    def balance(self) -> float:
        before, self._updated = self._updated, perf_counter()
        self.seconds += SHARE * min(self._updated - before, LONGEST_GAP)
        return self.seconds

    def begin_search(self) -> None:
        self.seconds = min(self.balance(), SAVED_SECONDS)
        if self.searches < EARLY_SEARCHES:
            self.seconds = SAVED_SECONDS
        self.searches += 1


_accounts: WeakKeyDictionary[Plan, _Account] = WeakKeyDictionary()


class Audit:
    """The audit of one search. At a difference its checks raise AuditFailed."""

    def __init__(self, workspace: Workspace, model: Model) -> None:
        self._workspace, self._model, self._plan = workspace, model, workspace.plan
        self._costs = workspace.plan.costs.domain
        self._account = account = _accounts.get(self._plan.origin) or _Account()
        _accounts[self._plan.origin] = account
        account.begin_search()
        self._kept = account.seconds  # for the verdict
        self._deadline = 0.0

    def check_progress(self) -> None:
        """At a pause."""
        if (seconds := self._account.balance() - self._kept) > 0.001:
            self._kept = min(self._kept + seconds / 2, WHOLE_SECONDS)
            self._spend(self._account.seconds - self._kept, map(self._probe, self._any_nodes()))

    def check_goal(self, goal: int, cost: Cost) -> None:
        if (seconds := self._seconds_for_verdict()) > 0:
            self._kept = 0
            self._spend(seconds, self._goal_checks(goal, cost))

    def check_end(self) -> None:
        """Before a verdict that rests on all the nodes: unsolvable, a bound, or a whole table."""
        if (seconds := self._seconds_for_verdict()) > 0:
            self._spend(seconds, map(self._probe, chain([ROOT], self._any_nodes())))

    def _seconds_for_verdict(self) -> float:
        account = self._account
        if not account.verdicts and self._workspace.kernel.expanded <= FEW_NODES:
            account.seconds += WHOLE_SECONDS
        account.verdicts += 1
        return account.balance()

    def _spend(self, seconds: float, checks: Iterator[None]) -> None:
        """Each item of `checks` is one check. An overdraft is paid back by later searches."""
        began = thread_time()
        self._deadline = began + seconds
        with suppress(RecursionError):
            for _ in checks:
                if thread_time() >= self._deadline:
                    break
        self._account.seconds -= thread_time() - began

    def _shuffled(self, count: int) -> Iterator[int]:
        """Each number below `count` once, spread evenly, and from another first one each time."""
        self._account.draws += 1
        stride = int(count * 0.618) + 1
        while gcd(stride, count) > 1:
            stride += 1
        first = self._account.draws * 7919
        return ((first + turn * stride) % count for turn in range(count))

    def _any_nodes(self) -> Iterator[int]:
        kernel = self._workspace.kernel
        return self._shuffled(kernel.stored if kernel.REUSES_NODES else kernel.nodes.count)

    def _goal_checks(self, goal: int, cost: Cost) -> Iterator[None]:
        kernel = self._workspace.kernel
        nodes = ancestors(self._workspace, kernel.nodes, goal, REPLAYED_MOVES)[::-1]
        self._probe(goal)
        replay = self._replay(nodes, cost)
        on_path = (nodes[index] for index in self._shuffled(len(nodes)))
        probes = chain([ROOT], chain.from_iterable(zip_longest(on_path, self._any_nodes())))
        for node in probes:
            yield from islice(replay, 128)  # a move is much quicker to replay than to probe
            if node is not None:
                self._probe(node)
                yield None

    def _replay(self, nodes: Sequence[int], cost: Cost) -> Iterator[None]:
        """Check that Python has each move of a path, and that they add up to `cost`."""
        tree = self._workspace.kernel.nodes
        path = list(states_in(self._plan, rows_of(self._workspace, tree, nodes), len(nodes)))
        is_whole = tree.parents[nodes[0]] == ROOT
        total = self._costs.zero if is_whole else self._cost_of(nodes[0])
        for step in _replayed(self._model, self._costs, path, total):
            total += step
            yield None
        if is_whole and total != cost:
            for node in nodes:  # which finds the move whose cost differs
                self._probe(node)

    def _probe(self, node: int) -> None:
        with suppress(RecursionError):
            self._compare_expansion(node)

    def _compare_expansion(self, node: int) -> None:
        """Have the machine code expand a node, on a copy of the kernel, and compare."""
        workspace, plan, model = self._workspace, self._plan, self._model
        kernel = plan.kernel.from_buffer_copy(workspace.kernel)
        kernel.probing, kernel.node, kernel.phase = True, node, base.TO_TEST
        kernel.pause_at, kernel.held_outcome, kernel.next_start = 0, base.GO_ON, 0
        kernel.pending.count = 1  # the fast path is taken only while nothing is pending
        try:
            outcome = workspace.call(kernel)
            is_goal = outcome == base.GOAL
            if is_goal and self._costs.is_signed:  # such a search goes on through goals
                outcome = workspace.call(kernel)
        except Fault:
            return  # the search would fall back here, if it ever came this far
        if outcome not in (base.GO_ON, base.GOAL):
            return
        moves = self._pending_moves(kernel)
        if node == ROOT:
            zero = plan.costs.decode(0)
            state, starts = (), [(start, zero) for start in model.starts[:STARTS_AT_ONCE]]
            if moves != starts:
                self._fail("starts", state, brief(starts), brief(moves))
        else:
            state = kernel.nodes.state(plan, node)
            self._compare("is_goal", state, is_goal, bool)
            if outcome == base.GOAL:
                return
            expected = self._ask("successors", state, moves, self._moves_at(self._cost_of(node)))
            # A set that compiled code builds may be in another order.
            if expected != moves and Counter(expected) != Counter(moves):
                self._fail("successors", state, *_differing(expected, moves))
        if model.heuristic or model.dominance:
            for index in self._shuffled(len(moves)):
                self._check_hints(kernel, index + 1, moves[index][0])
                if thread_time() >= self._deadline:
                    break

    def _cost_of(self, node: int) -> Cost:
        return self._workspace.kernel.cost_of(self._plan, node)

    def _moves_at(self, paid: Cost) -> Callable[[Any], list[tuple[Any, Cost]]]:
        return partial(_moves, self._model, self._costs, paid)

    def _pending_moves(self, kernel: base.KernelState) -> list[tuple[Any, Cost]]:
        size, count = HEADER + self._plan.packing.size, kernel.pending.count - 1
        words = self._workspace.view(self._workspace.kernel.pending.words)
        entries = words[size : size * (count + 1)].tolist()
        states = states_in(self._plan, [entries[at::size] for at in range(HEADER, size)], count)
        steps = map(self._plan.costs.decode, entries[HEADER - 1 :: size])
        return list(zip(states, steps, strict=True))

    def _check_hints(self, kernel: base.KernelState, index: int, state: Any) -> None:
        plan, model = self._plan, self._model
        words = array("q", [0]) * (1 + plan.places.size + plan.resources.size)
        point(kernel.output, words)
        kernel.task, kernel.first = base.DESCRIBE, index
        try:
            self._workspace.call(kernel)
        except Fault:
            return
        if heuristic := model.heuristic:
            found = plan.costs.decode(words[0])
            estimate = partial(checked_estimate, heuristic, costs=self._costs)
            expected = self._ask("heuristic", state, found, estimate)
            if not expected <= found <= expected:  # unlike ==, this takes 0 for a tuple of zeros
                self._fail("heuristic", state, brief(expected), brief(found))
        if model.dominance:
            split = 1 + plan.places.size
            pair = plan.places.value(words[1:split]), plan.resources.value(words[split:])
            self._compare("dominance", state, pair, tuple)

    def _compare(self, name: str, state: Any, found: Any, read: Callable[[Any], Any]) -> None:
        expected = self._ask(name, state, found, lambda at: read(getattr(self._model, name)(at)))
        if expected != found:
            self._fail(name, state, brief(expected), brief(found))

    def _ask(self, name: str, state: Any, found: Any, method: Callable[[Any], Any]) -> Any:
        try:
            return method(state)
        except RecursionError:
            raise
        except Exception as error:
            self._fail(name, state, brief(error), brief(found))

    def _fail(self, name: str, state: Any, expected: str, found: str) -> NoReturn:
        cause = f"gives {expected} in Python, but {found} in compiled code"
        raise AuditFailed(str(blame(getattr(self._model, name), name, state, cause)))


def check_path(model: Model, costs: CostDomain, path: list[Any], cost: Cost) -> None:
    """Replay the path that shards have found, which is short beside their work."""
    total = reduce(add, _replayed(model, costs, path, costs.zero), costs.zero)
    if total != cost:
        cause = f"begins a path that costs {total} in Python, but {cost} in compiled code"
        raise AuditFailed(str(blame(model.successors, "successors", path[0], cause)))


def _replayed(model: Model, costs: CostDomain, path: list[Any], paid: Cost) -> Iterator[Cost]:
    """The cost of each move of a path in Python. Raises AuditFailed where Python lacks one."""
    steps = steps_along(model.successors, path, costs, paid)
    for state, child in pairwise(path):
        try:
            yield next(steps)[1]
        except RecursionError:
            raise
        except Exception:
            cause = f"has a move to {brief(child)} in compiled code, but not in Python"
            raise AuditFailed(str(blame(model.successors, "successors", state, cause))) from None


def _moves(model: Model, costs: CostDomain, paid: Cost, state: Any) -> list[tuple[Any, Cost]]:
    edges = checked_edges(model.successors, state, costs=costs, paid=paid)
    return [(child, step) for child, step, _ in islice(edges, 1 << 21)]


def _differing(expected: list[Any], found: list[Any]) -> Iterator[str]:
    """Both lists of moves, each with those that the other lacks first, so that they are shown."""
    for ours, theirs in ((expected, set(found)), (found, set(expected))):
        yield brief(sorted(ours, key=theirs.__contains__))
