"""Turns nodes back into Python's states and costs."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from math import inf
from types import SimpleNamespace
from typing import Any
from weakref import WeakKeyDictionary

from statesearch.core.edges import walked
from statesearch.core.model import Model
from statesearch.core.visits import ABSENT, Linker
from statesearch.engines.compiled.host.workspace import NODES_PER_CALL, Workspace, point
from statesearch.engines.compiled.kernels.base import KernelState
from statesearch.engines.compiled.storage.nodes import FLOAT_COST, ROOT, Nodes
from statesearch.engines.compiled.storage.plan import LESSONS, Place, Plan
from statesearch.jit.errors import Fault, Unsupported
from statesearch.jit.memory import plain
from statesearch.space import Cost

# Fewer visits than this are not worth a compilation.
MANY_VISITS = 50_000
# A path of fewer states than the first is always copied, and one of more than the second never.
SHORT_PATH, LONG_PATH = 1 << 13, 1 << 18
# Python takes as long to probe the index once as to put this many states in a dict.
STATES_PER_PROBE = 16

_NO_HINTS: Any = SimpleNamespace(dominance=None)

# The visits that have been linked so far. Many small graphs are worth a compilation too.
_linked: WeakKeyDictionary[Plan, int] = WeakKeyDictionary()


def ancestors(workspace: Workspace, tree: Nodes, node: int, most: float = inf) -> array[int]:
    """`node`, its parent and so on, up to a start or until there are `most` of them."""
    nodes = array("i")
    if node != ROOT:
        parents = workspace.view(tree.parents)
        for _ in range(int(min(most, len(parents)))):
            nodes.append(node)
            if (node := parents[node]) == ROOT:
                break
    return nodes


def rows_of(workspace: Workspace, tree: Nodes, nodes: Sequence[int]) -> list[Sequence[int]]:
    """The rows of these nodes, as a column for each word. It is a copy unless they are a range."""
    size = workspace.plan.packing.size
    words = workspace.view(tree.rows) if nodes else []
    if isinstance(nodes, range):
        return [words[nodes.start * size + word : nodes.stop * size : size] for word in range(size)]
    return [array("q", map(words[word::size].__getitem__, nodes)) for word in range(size)]


def states_in(plan: Plan, rows: list[Sequence[int]], count: int) -> Iterable[Any]:
    return plan.states.decode(plan.packing.columns(rows), count)


def path_to(workspace: Workspace, model: Model, tree: Nodes, node: int) -> Callable[[], list[Any]]:
    """A function that builds the states of the path, which is seldom wanted.

    The rows are copied now, so that the search can be freed. Where the path is much of the search,
    a copy would take time and memory beyond the limits, and the nodes are kept instead.
    """
    plan, most = workspace.plan, min(SHORT_PATH + tree.count // 64, LONG_PATH)
    nodes = ancestors(workspace, tree, node, inf if plan.kernel.REUSES_NODES else most)
    if not nodes or tree.parents[nodes[-1]] == ROOT:
        return partial(path_in, plan, model, rows_of(workspace, tree, nodes), len(nodes))
    workspace.is_reusable = False

    def read_later() -> list[Any]:
        nodes = ancestors(workspace, tree, node)
        return path_in(plan, model, rows_of(workspace, tree, nodes), len(nodes))

    return read_later


def path_in(plan: Plan, model: Model, rows: list[Sequence[int]], count: int) -> list[Any]:
    """The path whose rows these are, from its last state to its first."""
    path, domain = list(states_in(plan, rows, count))[::-1], plan.costs.domain
    if path and not plan.states.faithful:  # 1 may stand for True, or a tuple for a NamedTuple
        path[0] = next((start for start in model.starts if start == path[0]), path[0])
        return walked(model.successors, path, domain)
    return path


class _Column(Sequence[Any]):
    """The costs of some nodes, read where they lie."""

    def __init__(self, nodes: Sequence[int], read: Callable[[int], Cost]) -> None:
        self._nodes, self._read = nodes, read

    def __len__(self) -> int:
        return len(self._nodes)

    def __getitem__(self, index: Any) -> Any:
        nodes = self._nodes[index]
        return list(map(self._read, nodes)) if isinstance(index, slice) else self._read(nodes)

    def __iter__(self) -> Iterator[Cost]:
        return map(self._read, self._nodes)


class NodeVisits:
    """`Visits`, read from the workspace of a search that has ended."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._kernel, self._plan = workspace, workspace.kernel, workspace.plan
        self._look_ups = 0

    def __len__(self) -> int:
        return self._kernel.visit_count

    def _nodes(self) -> Sequence[int]:
        visits = self._kernel.visits
        return self._workspace.view(visits)[: len(self)] if len(visits) else range(len(self))

    def nodes(self, chosen: Iterable[int]) -> Sequence[int]:
        """Those of the visits at these positions."""
        nodes = self._nodes()
        if isinstance(chosen, range) and chosen.step == 1:
            return nodes[chosen.start : chosen.stop]
        return array("i", map(nodes.__getitem__, chosen))

    def states(self, chosen: Iterable[int] | None = None) -> Iterator[Any]:
        nodes = self._nodes() if chosen is None else self.nodes(chosen)
        for first in range(0, len(nodes), SHORT_PATH):
            part = nodes[first : first + SHORT_PATH]
            rows = rows_of(self._workspace, self._kernel.nodes, part)
            yield from states_in(self._plan, rows, len(part))

    def find(self, state: object) -> int:
        """Probes the search's own index, until there are so many look-ups that a dict pays."""
        self._look_ups += 1
        if self._look_ups > len(self) // STATES_PER_PROBE or not self._plan.states.is_canonical:
            return self._by_state.get(state, ABSENT)
        plan, kernel, row = self._plan, self._kernel, self._plan.row_of(state)
        if row is None:
            return ABSENT
        slot = kernel.index.find(
            _NO_HINTS, plan, kernel.nodes, Place(plan.packing.unpack(row), row)
        )
        node = kernel.index.node_at(slot) if slot >= 0 else -1
        return ABSENT if node < 0 else self.position_of(node)

    def parent(self, position: int) -> int:
        parent = self._parents[self._order[position]]
        return ABSENT if parent == ROOT else self.position_of(parent)

    @cached_property
    def _parents(self) -> Any:
        return self._workspace.view(self._kernel.nodes.parents)

    @cached_property
    def _order(self) -> Sequence[int]:
        return self._nodes()

    def position_of(self, node: int) -> int:
        if isinstance(self._order, range):  # each node's number is its position
            return node if node < len(self._order) else ABSENT
        return self._by_node[node]

    @cached_property
    def _by_node(self) -> array[int]:
        positions = array("i", [ABSENT]) * self._kernel.nodes.count
        for position, node in enumerate(self._nodes()):
            positions[node] = position
        return positions

    @cached_property
    def _by_state(self) -> dict[Any, int]:
        return {state: position for position, state in enumerate(self.states())}

    def costs(self) -> Sequence[Cost]:
        kernel, nodes, view = self._kernel, self._nodes(), self._workspace.view
        if not nodes:
            return []
        if self._plan.costs.is_own_word:
            words = view(kernel.nodes.costs)
            in_order = isinstance(nodes, range)
            return words[: len(self)] if in_order else _Column(nodes, words.__getitem__)
        if self._plan.costs.is_int:
            words, parents = view(kernel.nodes.costs), view(kernel.nodes.parents)
            decode = self._plan.costs.decode
            return _Column(nodes, lambda at: 0 if parents[at] == ROOT else decode(words[at]))
        floats, marks = view(kernel.nodes.costs).cast("B").cast("d"), view(kernel.nodes.marks)
        return _Column(nodes, lambda at: floats[at] if marks[at] & FLOAT_COST else int(floats[at]))

    def columns(self, function: Callable[[Any], tuple[int, ...]]) -> list[Sequence[int]]:
        if len(self) >= MANY_VISITS:
            try:
                return self._compiled_columns(function)
            except (Unsupported, Fault):
                pass
        return list(zip(*map(function, self.states()), strict=True))

    def linker(self, model: Model, is_forced: bool) -> Linker | None:
        linked = _linked[self._plan] = _linked.get(self._plan, 0) + len(self)
        if (linked < MANY_VISITS and not is_forced) or model.dominance or not len(self):
            return None
        from statesearch.engines.compiled.host.linking import linker

        return linker(self._plan, self._kernel, model, self._workspace)

    def _compiled_columns(self, function: Callable[[Any], tuple[int, ...]]) -> list[Sequence[int]]:
        from statesearch.jit.frontend.program import compile_call

        kernel, count = self._kernel, len(self)
        width = len(function(next(self.states())))
        call = compile_call(_project, [function], [self._plan, KernelState, width], lessons=LESSONS)
        words = array("q", [0]) * (count * width)
        point(kernel.output, words)
        for first in range(0, count, NODES_PER_CALL):
            kernel.first, kernel.last = first, min(first + NODES_PER_CALL, count)
            call(kernel)
        return [memoryview(words)[at * count : (at + 1) * count] for at in range(width)]


def _project(function: Callable[[Any], Any], plan: Plan, kernel: KernelState, width: int) -> None:
    for index in range(kernel.first, kernel.last):
        numbers = function(kernel.nodes.state(plan, kernel.visited(index)))
        if len(numbers) != width:
            raise ValueError("returns tuples of different lengths")
        for column, number in enumerate(numbers):
            kernel.output[column * kernel.visit_count + index] = plain(number)
