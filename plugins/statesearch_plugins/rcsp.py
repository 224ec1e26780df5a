"""The cheapest path from vertex 1 to vertex n that keeps every resource within its limits.

The input is an OR-Library file: `n m K`; K lower limits; K upper limits; K amounts for each
vertex; then for each arc its tail, head, cost and K amounts.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from operator import add, sub
from typing import TYPE_CHECKING, NamedTuple

from statesearch import Edge, Example, Problem, Source, Space, cleaned, distances, hookimpl

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Amounts = tuple[int, ...]


class Arc(NamedTuple):
    head: int
    cost: int
    amounts: Amounts  # those of the head included


class Label(NamedTuple):
    vertex: int
    left: Amounts


class WithinLimits:
    """Paths under the upper limits. `arcs[vertex]` are the arcs out of it; there is no vertex 0."""

    def __init__(self, arcs: tuple[tuple[Arc, ...], ...], budget: Amounts) -> None:
        self.arcs, self.budget, self.last = arcs, budget, len(arcs) - 1
        costs, *needs = (least_to_finish(arcs, column) for column in range(1 + len(budget)))
        # From each vertex on: the least cost, and the least of each resource. -1 for no way.
        self.costs = costs
        self.needs = tuple(tuple(need[vertex] for need in needs) for vertex in range(len(arcs)))

    def starts(self) -> list[Label]:
        return [Label(1, self.budget)] if all(left >= 0 for left in self.budget) else []

    def successors(self, state: Label) -> Iterator[Edge[Label]]:
        for head, cost, amounts in self.arcs[state.vertex]:
            left = tuple(have - amounts[kind] for kind, have in enumerate(state.left))
            if all(have >= 0 for have in left):
                yield Label(head, left), cost

    def is_goal(self, state: Label) -> bool:
        return state.vertex == self.last

    def heuristic(self, state: Label) -> float:
        cost, needs = self.costs[state.vertex], self.needs[state.vertex]
        if cost < 0 or any(have < needs[kind] for kind, have in enumerate(state.left)):
            return math.inf
        return cost

    def dominance(self, state: Label) -> tuple[int, Amounts]:
        return state.vertex, state.left


def least_to_finish(arcs: tuple[tuple[Arc, ...], ...], column: int) -> tuple[int, ...]:
    """For each vertex, the least sum to the last one of the cost (column 0) or of a resource."""
    into: list[list[tuple[int, int]]] = [[] for _ in arcs]
    for tail, out in enumerate(arcs):
        for arc in out:
            into[arc.head].append((tail, arc.amounts[column - 1] if column else arc.cost))
    least = distances(Space([len(arcs) - 1], lambda vertex: into[vertex], lambda vertex: False))
    return tuple(int(least.get(vertex, -1)) for vertex in range(len(arcs)))


Visit = tuple[Label, int]  # the int has a bit for each vertex on the path


@dataclass(frozen=True)
class BetweenLimits:
    """Paths that must also use up enough.

    Having more left is then no longer better, so there is no dominance; and going round in a
    circle could pay, so each state remembers its vertices.
    """

    paths: WithinLimits
    slack: Amounts  # the most that may be left at the end

    def starts(self) -> list[Visit]:
        return [(label, 1 << label.vertex) for label in self.paths.starts()]

    def successors(self, state: Visit) -> Iterator[Edge[Visit]]:
        label, seen = state
        for edge in self.paths.successors(label):
            if not seen >> edge[0].vertex & 1:
                yield (edge[0], seen | 1 << edge[0].vertex), edge[1]

    def is_goal(self, state: Visit) -> bool:
        spent = all(have <= self.slack[kind] for kind, have in enumerate(state[0].left))
        return spent and self.paths.is_goal(state[0])

    def heuristic(self, state: Visit) -> float:
        if self.paths.is_goal(state[0]) and not self.is_goal(state):
            return math.inf
        return self.paths.heuristic(state[0])

    def describe(self, state: Visit) -> Label:
        return state[0]


def parse(source: Source) -> WithinLimits | BetweenLimits:
    source = cleaned(source, begins=r"\d")
    words = list(re.finditer(r"[^\s,;]+", source.text))

    def fail(cause: str, index: int) -> Exception:
        at = words[min(index, len(words) - 1)].start() if words else 0
        return source.error(cause, source.text.count("\n", 0, at) + 1)

    for index, word in enumerate(words):
        if not word[0].isdecimal() or len(word[0]) > 100:
            raise fail(f"expected a whole number, 0 or more, not {word[0][:20]!r}", index)
    numbers = (int(word[0]) for word in words)
    vertices, count, kinds = islice(numbers, 3) if len(words) >= 3 else (0, 0, 0)
    if not vertices or not kinds:
        raise fail("expected `vertices arcs resources`, with at least 1 vertex and 1 resource", 0)
    first_arc = 3 + (2 + vertices) * kinds
    if len(words) != (wanted := first_arc + count * (3 + kinds)):
        header = f"{vertices} vertices, {count} arcs and {kinds} resources"
        raise fail(f"the file has {len(words)} numbers, but {header} need {wanted}", wanted)

    lower, upper, *at_vertex = (tuple(islice(numbers, kinds)) for _ in range(2 + vertices))
    arcs: list[list[Arc]] = [[] for _ in range(vertices + 1)]
    for index in range(first_arc, wanted, 3 + kinds):
        tail, head, cost, *amounts = islice(numbers, 3 + kinds)
        if not (1 <= tail <= vertices and 1 <= head <= vertices):
            raise fail(f"the arc {tail} {head} is outside the vertices 1 to {vertices}", index)
        arcs[tail].append(Arc(head, cost, tuple(map(add, amounts, at_vertex[head - 1]))))
    paths = WithinLimits(tuple(map(tuple, arcs)), tuple(map(sub, upper, at_vertex[0])))
    return BetweenLimits(paths, tuple(map(sub, upper, lower))) if any(lower) else paths


def inputs() -> SearchStrategy[str]:
    from hypothesis import strategies as st

    @st.composite
    def texts(draw: st.DrawFn) -> str:
        vertices, vertex = draw(st.integers(2, 6)), st.integers(1, 6)
        arc = st.tuples(vertex, vertex, st.integers(0, 9), st.integers(0, 4), st.integers(0, 4))
        arcs = [
            (tail % vertices + 1, head % vertices + 1, *rest)
            for tail, head, *rest in draw(st.lists(arc, min_size=vertices, max_size=16))
        ]
        lower = draw(st.sampled_from([(0, 0), (0, 0), (0, 0), (3, 0)]))
        upper = draw(st.tuples(st.integers(3, 10), st.integers(3, 10)))
        at_vertex = [draw(st.sampled_from([(0, 0), (1, 0), (0, 1)])) for _ in range(vertices)]
        rows = [(vertices, len(arcs), 2), lower, upper, *at_vertex, *arcs]
        return "".join(" ".join(map(str, row)) + "\n" for row in rows)

    return texts()


TWO_WAYS = "0\n1\n0\n1 2 1 2\n2 3 1 2\n1 3 9 3\n"  # cost 2 for 5 of the resource, or 9 for 3


@hookimpl
def statesearch_problem() -> Problem:
    return Problem(
        summary="Cheapest path within limits on several resources (OR-Library files)",
        parse=parse,
        answer=lambda result: result.cost if result.solved else "infeasible",
        examples=[
            Example("3 3 1\n0\n5\n" + TWO_WAYS, "2"),
            Example("3 3 1\n0\n4\n" + TWO_WAYS, "9"),
            Example("3 3 1\n4\n4\n" + TWO_WAYS, "infeasible"),
        ],
        inputs=inputs,
    )
