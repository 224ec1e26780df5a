"""The states that lie between the starts and some goals, and the paths through them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from statesearch.core.budget import Budget
from statesearch.support.gc_pauses import short_pauses

# Every goal leads to this node, which is no state; so a path may pass one goal to end at another.
END = 0


class CycleFound(Exception):
    """Paths cannot be counted. The argument lists the items of `PathGraph.states` round a cycle."""


class PathGraph:
    """States by number, in the order of their fewest moves to a goal, and the moves from each.

    `states` holds what `build` was given to know them by, and `paid` their costs, if known.
    """

    paid: Sequence[Any] = ()

    def __init__(self) -> None:
        self.states: list[Any] = [None]
        self.following: list[list[int]] = [[]]
        self.starts: list[int] = []

    @short_pauses()  # it makes a list for each state, and none is garbage
    def build(
        self,
        starts: Iterable[int],
        goals: list[int],
        sources_of: Callable[[int], Iterable[int]],
        budget: Budget,
    ) -> PathGraph:
        """Walk back from the goals. A state that is not met on the way leads to none."""
        numbers = {goal: number for number, goal in enumerate(goals, 1)}
        self.following += [[END] for _ in goals]
        for number, target in enumerate(queue := list(goals), 1):
            budget.check(numbers)
            for source in sources_of(target):
                if (known := numbers.get(source)) is None:
                    numbers[source] = len(self.following)
                    self.following.append([number])
                    queue.append(source)
                elif self.following[known][-1] != number:  # not a parallel edge
                    self.following[known].append(number)
        budget.reserve(24 * len(queue))  # for this list, and for the copies that its user makes
        self.states += queue
        self.starts = sorted(numbers[start] for start in starts if start in numbers)
        return self

    def count(self, budget: Budget) -> int:
        """Add up the ways in topological order (Kahn's algorithm). Raises CycleFound."""
        in_degree = [0] * len(self.states)
        for targets in self.following:
            budget.check()
            for target in targets:
                in_degree[target] += 1
        ways = [0] * len(self.states)
        for start in self.starts:
            ways[start] = 1
        for source in (ready := [start for start in self.starts if not in_degree[start]]):
            budget.check()
            if source == END:
                return ways[END]
            here, ways[source] = ways[source], 0  # long numbers would fill the memory
            for target in self.following[source]:
                ways[target] += here
                in_degree[target] -= 1
                if not in_degree[target]:
                    ready.append(target)
        if self.starts:
            raise CycleFound(self._cycle(in_degree))
        return 0

    def _cycle(self, in_degree: list[int]) -> list[Any]:
        """Each state that the count never reached has a predecessor that it never reached."""
        before = {
            target: source
            for source, targets in enumerate(self.following)
            if in_degree[source]
            for target in targets
        }
        number, walk = END, []
        while number in before:
            walk.append(number)
            number = before.pop(number)
        return [self.states[each] for each in [number, *walk[walk.index(number) :][::-1]]]

    def paths(self, budget: Budget) -> Iterator[list[Any]]:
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
