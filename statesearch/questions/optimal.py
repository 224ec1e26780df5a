"""`optimal_dag`: every optimal path at once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Generic

from statesearch.errors import SpaceError, brief
from statesearch.limits import Limits
from statesearch.questions.budget import QueryBudget
from statesearch.questions.ties import TOLERANCE, check_tolerance, slack, within
from statesearch.questions.visited import VisitedGraph, without_goals
from statesearch.result import Engine, Progress, Stats
from statesearch.space import Cost, S, Space, StateSpace

# Every goal leads to this node, which is no state; so a path may pass one goal to end at another.
END = 0


class OptimalDag(Generic[S]):
    """The moves that lie on an optimal path. Zero-cost edges can close cycles among them.

    cost: that of each path; None when there is none.
    """

    def __init__(
        self, cost: Cost | None, graph: _Graph, stats: Stats, limits: Limits | None
    ) -> None:
        self.cost = cost
        self.stats = stats
        self._graph, self._limits = graph, limits

    @cached_property
    def states(self) -> frozenset[S]:
        """The states through which a goal can be reached at the optimal cost."""
        return frozenset(self._graph.states[1:])

    def count(self) -> int:
        """How many paths `paths` gives, in time that is linear in the graph.

        Raises SpaceError where optimal moves form a cycle, which makes counting intractable.
        """
        return self._graph.count(self._budget("count"))

    def paths(self) -> Iterator[list[S]]:
        """Each optimal path that repeats no state, once, as it is asked for."""
        budget = self._budget("paths")
        yield from budget.lazily(self._graph.paths(budget))

    def _budget(self, method: str) -> QueryBudget:
        budget = QueryBudget(f"optimal_dag().{method}()", limits=self._limits)
        budget.lower_bound = self.cost
        budget.account(self.stats)
        return budget

    def __repr__(self) -> str:
        return f"<OptimalDag: cost={brief(self.cost)}, {len(self._graph.states) - 1:,} states>"


def optimal_dag(
    space: StateSpace[S] | Space[S],
    *,
    engine: Engine = "auto",
    limits: Limits | None = None,
    ignore: Iterable[str] = (),
    on_progress: Callable[[Progress], object] | None = None,
    tolerance: float = TOLERANCE,
) -> OptimalDag[S]:
    """Every cheapest path from a start to a goal.

    space, engine, on_progress: as for `solve`.
    limits: for all the work behind the answer.
    ignore: "heuristic" switches that hint off. Dominance, which drops ties, is never used.
    tolerance: two float ways to a state tie when they differ by this share of the optimal cost.

    Raises LimitError at a limit, and whatever `solve` raises.

    >>> moves = lambda n: [(n + 1, 1), (n + 2, 2)]
    >>> optimal_dag(Space([0], moves, lambda n: n == 100)).count()
    573147844013817084101
    """
    check_tolerance(tolerance)
    budget = QueryBudget("optimal_dag", space, engine, limits, on_progress)
    model = replace(budget.model(space, ignore), dominance=None)
    first, _ = budget.search(model)
    budget.raise_if_limited(first)
    graph, best = _Graph(), first.cost
    if first.solved:
        del first  # it holds the search tree
        budget.lower_bound = best
        # Rounding in cost + heuristic must not hide a state, however low the tolerance.
        reach = _above(best, tolerance + TOLERANCE if model.heuristic else tolerance)
        end, visits = budget.search(without_goals(model), record=True, max_cost=reach)
        if end.limit not in (None, "max_cost"):
            raise budget.limit_error(end.limit)
        margin = slack(best, tolerance)
        visited = VisitedGraph(model, visits, budget, margin)
        goals = [goal for goal in visited.goals if within(visited.costs[goal], best, margin)]
        graph.build(visited, goals, budget)
    return OptimalDag(best, graph, budget.close(), limits)


def _above(cost: Cost, tolerance: float) -> Cost:
    """A limit that lets in `cost` and the floats that tie with it."""
    kind = float if isinstance(cost, int) and cost < 2**53 else type(cost)
    return cost + kind(slack(cost, tolerance))


class _Graph:
    """States by number, in the order of their fewest moves to a goal, and the moves from each."""

    def __init__(self) -> None:
        self.states: list[Any] = [None]
        self.following: list[list[int]] = [[]]
        self.starts: list[int] = []

    def build(self, visited: VisitedGraph, goals: list[int], budget: QueryBudget) -> None:
        """Walk back from the goals; what is not met on the way leads to none."""
        numbers = {goal: number for number, goal in enumerate(goals, 1)}
        self.following += [[END] for _ in goals]
        for number, target in enumerate(queue := list(goals), 1):
            budget.check()
            for source, _ in visited.incoming.edges(target):
                if source not in numbers:
                    numbers[source] = len(self.following)
                    self.following.append([number])
                    queue.append(source)
                elif self.following[numbers[source]][-1] != number:  # not a parallel edge
                    self.following[numbers[source]].append(number)
        for state in visited.states(queue):
            budget.check()
            self.states.append(state)
        self.starts = sorted(numbers[start] for start in visited.starts if start in numbers)

    def count(self, budget: QueryBudget) -> int:
        """Add up the ways in topological order (Kahn's algorithm)."""
        in_degree = [0] * len(self.states)
        for targets in self.following:
            for target in targets:
                in_degree[target] += 1
        ways = defaultdict(int, dict.fromkeys(self.starts, 1))
        for source in (ready := [start for start in self.starts if not in_degree[start]]):
            budget.check()
            if source == END:
                return ways[END]
            here = ways.pop(source)
            for target in self.following[source]:
                ways[target] += here
                in_degree[target] -= 1
                if not in_degree[target]:
                    ready.append(target)
        if self.starts:
            raise SpaceError(
                f"cannot count the optimal paths: a zero-cost cycle through"
                f" {brief(self._on_a_cycle(in_degree))} lies among them, which makes counting"
                " intractable; they can still be listed"
            )
        return 0

    def _on_a_cycle(self, in_degree: list[int]) -> object:
        """Each state that the count never reached has a predecessor that it never reached."""
        before = {
            target: source
            for source, targets in enumerate(self.following)
            if in_degree[source]
            for target in targets
        }
        number = END
        while number in before:
            number = before.pop(number)
        return self.states[number]

    def paths(self, budget: QueryBudget) -> Iterator[list[Any]]:
        """Depth first, with Johnson's blocking, so that each path comes in linear time.

        A state from which the path so far cuts off every goal stays blocked until one of the
        states that it leads to is freed.
        """
        path: list[int] = []
        choices = [iter(self.starts)]
        blocked: set[int] = set()
        waiting: defaultdict[int, set[int]] = defaultdict(set)
        useful = 0  # this many states at the start of the path have led to a goal
        while True:
            budget.check()
            for number in choices[-1]:
                if number == END:
                    useful = len(path)
                    yield [self.states[number] for number in path]
                elif number not in blocked:
                    blocked.add(number)
                    path.append(number)
                    choices.append(iter(self.following[number]))
                    break
            else:
                if not path:
                    return
                choices.pop()
                number = path.pop()
                if useful > len(path):
                    useful = len(path)
                    for freed in (chain := [number]):
                        blocked.discard(freed)
                        chain += waiting.pop(freed, ())
                else:
                    for target in self.following[number]:
                        waiting[target].add(number)
