"""Turns nodes back into Python's states and costs."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from statesearch.core.edges import checked_edges
from statesearch.core.model import Model
from statesearch.core.run import Linker
from statesearch.engines.compiled.host.linking import linker
from statesearch.engines.compiled.host.workspace import NODES_PER_CALL, Workspace, point
from statesearch.engines.compiled.kernels.base import TRACE, KernelState
from statesearch.engines.compiled.storage.nodes import FLOAT_COST, Nodes
from statesearch.engines.compiled.storage.plan import Plan
from statesearch.jit.errors import Fault, Unsupported
from statesearch.jit.layout import Layout
from statesearch.jit.memory import WIDTH_CODES, plain
from statesearch.jit.program import compile_call
from statesearch.space import Cost

# Fewer visits than this are not worth a compilation.
MANY_VISITS = 50_000


def path_to(workspace: Workspace, model: Model, tree: Nodes, node: int) -> Callable[[], list[Any]]:
    """The words of the path are copied now; its states are built when they are asked for."""
    words, layout = array("q"), workspace.plan.states
    kernel = workspace.plan.kernel.from_buffer_copy(workspace.kernel)
    kernel.nodes = tree
    for _ in range(2):  # once to count them, once to copy them
        point(kernel.output, words)
        workspace.perform(kernel, TRACE, node)
        if len(words) < kernel.last * layout.size:
            words = array("q", [0]) * (kernel.last * layout.size)
    return partial(_states, layout, model, words, kernel.last)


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

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._kernel, self._plan = workspace, workspace.kernel, workspace.plan

    def __len__(self) -> int:
        return self._kernel.visit_count

    def _nodes(self) -> Sequence[int]:
        return self._workspace.view(self._kernel.visits).cast("i")[: len(self)] if len(self) else ()

    def states(self, chosen: Sequence[int] | None = None) -> Iterator[Any]:
        layout, nodes, rows = self._plan.states, self._nodes(), self._kernel.nodes.rows
        if chosen is not None:
            nodes = array("i", map(nodes.__getitem__, chosen))
        if not nodes:
            return iter(())
        words = self._workspace.view(rows).cast(WIDTH_CODES[rows.width])
        columns = (words[at :: layout.size].__getitem__ for at in range(layout.size))
        return iter(layout.decode((map(get, nodes) for get in columns), len(nodes)))

    def costs(self) -> Sequence[Cost]:
        kernel, nodes, view = self._kernel, self._nodes(), self._workspace.view
        if not nodes:
            return []
        if self._plan.costs.is_int:
            words = view(kernel.nodes.costs).cast("q")
            in_order = kernel.TAKES_IN_ORDER
            return words[: len(self)] if in_order else array("q", map(words.__getitem__, nodes))
        numbers, marks = view(kernel.nodes.costs).cast("d"), view(kernel.nodes.marks)
        return [numbers[node] if marks[node] & FLOAT_COST else int(numbers[node]) for node in nodes]

    def columns(self, function: Callable[[Any], tuple[int, ...]]) -> list[Sequence[int]]:
        if len(self) >= MANY_VISITS:
            try:
                return self._compiled_columns(function)
            except (Unsupported, Fault):
                pass
        return list(zip(*map(function, self.states()), strict=True))

    def linker(self, model: Model) -> Linker | None:
        if len(self) < MANY_VISITS or not self._plan.costs.is_int or model.dominance:
            return None
        return linker(self._workspace, model)

    def _compiled_columns(self, function: Callable[[Any], tuple[int, ...]]) -> list[Sequence[int]]:
        kernel, count = self._kernel, len(self)
        width = len(function(next(self.states())))
        call = compile_call(_project, [function], [self._plan, KernelState, width])
        words = array("q", [0]) * (count * width)
        point(kernel.output, words)
        for first in range(0, count, NODES_PER_CALL):
            kernel.first, kernel.last = first, min(first + NODES_PER_CALL, count)
            call(kernel)
        return [memoryview(words)[at * count : (at + 1) * count] for at in range(width)]


def _project(function: Callable[[Any], Any], plan: Plan, kernel: KernelState, width: int) -> None:
    for index in range(kernel.first, kernel.last):
        numbers = function(kernel.nodes.state(plan, kernel.visits[index]))
        if len(numbers) != width:
            raise ValueError("returns tuples of different lengths")
        for column, number in enumerate(numbers):
            kernel.output[column * kernel.visit_count + index] = plain(number)
