"""Turns nodes back into Python's states and costs."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from statesearch.core.edges import checked_edges
from statesearch.core.model import Model
from statesearch.core.run import Linker
from statesearch.engines.compiled.nodes import state_at
from statesearch.engines.compiled.work import FLOAT_COST, TRACE, Plan, Work
from statesearch.engines.compiled.workspace import STRETCH, Workspace
from statesearch.jit.errors import Fault, Unsupported
from statesearch.jit.layout import Layout
from statesearch.jit.memory import WIDTH_CODES, float_from_bits, plain
from statesearch.jit.program import compile_call
from statesearch.space import Cost

# Fewer visits than this are not worth a compilation.
MANY_VISITS = 50_000


def cost_from(plan: Plan, word: int, is_float: bool) -> Cost:
    if plan.costs.whole:
        return word
    number = float_from_bits(word)
    return number if is_float or not number.is_integer() else int(number)


def path_to(space: Workspace, model: Model, node: int) -> Callable[[], list[Any]]:
    """The words of the path are copied now; its states are built when they are asked for."""
    words, layout = array("q"), space.plan.states
    for _ in range(2):  # once to count them, once to copy them
        space.point("output", words)
        space.perform(TRACE, node)
        count = space.work.last
        if len(words) < count * layout.size:
            words = array("q", [0]) * (count * layout.size)
    return partial(_states, layout, model, words, count)


def _states(layout: Layout, model: Model, words: array[int], count: int) -> list[Any]:
    path = list(layout.decode((words[at :: layout.size] for at in range(layout.size)), count))[::-1]
    if path and not layout.faithful:  # 1 may stand for True, or a tuple for a NamedTuple
        options: Any = model.starts
        for index, state in enumerate(path):
            path[index] = state = next((each for each in options if each == state), state)
            options = (edge[0] for edge in checked_edges(model.successors, state))
    return path


class NodeVisits:
    """`Visits`, read from the workspace of a search that has ended."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def __len__(self) -> int:
        return self._space.work.visit_count

    def _column(self, name: str, code: Any) -> memoryview:
        return self._space.region(name).view().cast(code)

    def _nodes(self) -> Sequence[int]:
        return self._column("visits", "i")[: len(self)] if len(self) else ()

    def states(self, chosen: Sequence[int] | None = None) -> Iterator[Any]:
        layout, nodes = self._space.plan.states, self._nodes()
        if chosen is not None:
            nodes = array("i", map(nodes.__getitem__, chosen))
        if not nodes:
            return iter(())
        rows = self._column("rows", WIDTH_CODES[self._space.work.rows.width])
        columns = (rows[at :: layout.size].__getitem__ for at in range(layout.size))
        return iter(layout.decode((map(get, nodes) for get in columns), len(nodes)))

    def costs(self) -> Sequence[Cost]:
        plan, nodes = self._space.plan, self._nodes()
        if not nodes:
            return []
        if plan.costs.whole:
            words = self._column("costs", "q")
            in_order = plan.name == "bfs"
            return words[: len(self)] if in_order else array("q", map(words.__getitem__, nodes))
        numbers, marks = self._column("costs", "d"), self._column("marks", "b")
        return [numbers[node] if marks[node] & FLOAT_COST else int(numbers[node]) for node in nodes]

    def columns(self, function: Callable[[Any], tuple[int, ...]]) -> list[Sequence[int]]:
        if len(self) >= MANY_VISITS:
            try:
                return self._compiled_columns(function)
            except (Unsupported, Fault):
                pass
        return list(zip(*map(function, self.states()), strict=True))

    def linker(self, model: Model) -> Linker | None:
        if len(self) < MANY_VISITS or not self._space.plan.costs.whole or model.dominance:
            return None
        from statesearch.engines.compiled.linking import linker

        return linker(self._space, model)

    def _compiled_columns(self, function: Callable[[Any], tuple[int, ...]]) -> list[Sequence[int]]:
        space, count = self._space, len(self)
        width = len(function(next(self.states())))
        call = compile_call(_project, [function], [space.plan, Work, width])
        words = array("q", [0]) * (count * width)
        space.point("output", words)
        for first in range(0, count, STRETCH):
            space.work.first, space.work.last = first, min(first + STRETCH, count)
            call(space.work)
        return [memoryview(words)[at * count : (at + 1) * count] for at in range(width)]


def _project(function: Callable[[Any], Any], plan: Plan, work: Work, width: int) -> None:
    for index in range(work.first, work.last):
        numbers = function(state_at(plan, work, work.visits[index]))
        if len(numbers) != width:
            raise ValueError("returns tuples of different lengths")
        for column, number in enumerate(numbers):
            work.output[column * work.visit_count + index] = plain(number)
