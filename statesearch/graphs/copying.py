"""Copies the arcs of a networkx graph or a SciPy sparse matrix into flat arrays."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

from statesearch.errors import OptionError, SpaceError, brief
from statesearch.graphs.arguments import Weight, is_negative, open_edges
from statesearch.space import Cost
from statesearch.support.numbers import plain_number

LARGEST_EXACT_FLOAT = 2**53


@dataclass(frozen=True)
class ArcTable:
    """A row for each arc, sorted by tail. `negative` describes a negative cost, if there is one."""

    tails: array[int]
    heads: array[int]
    costs: Sequence[Cost]
    columns: dict[Hashable, Sequence[Any]]
    labels: dict[int, object]
    negative: str | None

    def reversed(self) -> ArcTable:
        order = sorted(range(len(self.heads)), key=self.heads.__getitem__)

        def reordered(column: Sequence[Any]) -> Any:
            values = map(column.__getitem__, order)
            return array(column.typecode, values) if isinstance(column, array) else tuple(values)

        return ArcTable(
            reordered(self.heads),
            reordered(self.tails),
            reordered(self.costs),
            {name: reordered(column) for name, column in self.columns.items()},
            {new: self.labels[old] for new, old in enumerate(order) if old in self.labels},
            self.negative,
        )


def copy_networkx(
    graph: Any, weight: Weight, names: list[Hashable]
) -> tuple[dict[Any, int], ArcTable]:
    """The number of each node, and the open arcs with the attributes in `names`."""
    if not hasattr(graph, "is_multigraph"):
        kind = type(graph).__name__
        raise OptionError(f"a graph must be a networkx graph or a SciPy sparse matrix, not {kind}")
    numbers = {node: number for number, node in enumerate(graph)}
    multigraph, neighbors = graph.is_multigraph(), dict(graph.adjacency())
    tails, heads, labels = array("i"), array("i"), {}
    costs: list[Cost] = []
    columns: dict[Hashable, list[Any]] = {name: [] for name in names}
    for tail, number in numbers.items():
        for head, data in neighbors[tail].items():
            for cost, label, attributes in open_edges(weight, multigraph, tail, head, data):
                if label is not None:
                    labels[len(costs)] = label
                tails.append(number)
                heads.append(numbers[head])
                costs.append(cost)
                for name in names:
                    columns[name].append(attributes.get(name))
    return numbers, _table(list(numbers), tails, heads, costs, columns, labels)


def copy_matrix(
    matrix: Any, weight: Weight, names: list[Hashable]
) -> tuple[dict[Any, int], ArcTable]:
    """The same for a matrix. As in `scipy.sparse.csgraph`, a stored 0 is an arc of no cost."""
    size = matrix.shape[0]
    if matrix.shape != (size, size):
        raise OptionError(f"the matrix of a graph must be square, not of shape {matrix.shape}")
    if names or weight not in (None, "weight"):
        raise OptionError("a matrix has no attributes: its entries are the weights")
    entries = matrix.tocsr().tocoo()  # by way of CSR, which sorts them by row
    is_open = entries.data != inf
    tails, heads = (array("i", ends[is_open].tolist()) for ends in (entries.row, entries.col))
    costs = [1] * len(tails) if weight is None else entries.data[is_open].tolist()
    nodes = range(size)
    return {node: node for node in nodes}, _table(nodes, tails, heads, costs, {}, {})


def _table(
    nodes: Sequence[Any],
    tails: array[int],
    heads: array[int],
    weights: list[Any],
    columns: dict[Hashable, list[Any]],
    labels: dict[int, object],
) -> ArcTable:
    def edge(arc: int) -> str:
        return f"the edge from {brief(nodes[tails[arc]])} to {brief(nodes[heads[arc]])}"

    if any(isinstance(weight, tuple) for weight in weights[:1]):  # the search checks such costs
        costs: Sequence[Cost] = tuple(weights)
        arc = next((arc for arc, cost in enumerate(costs) if is_negative(cost)), None)
    else:
        costs = _packed(weights, "weight", edge)
        arc = costs.index(least) if (least := min(costs, default=0)) < 0 else None
    negative = None if arc is None else f"{edge(arc)} has the cost {brief(costs[arc])}"
    packed = {name: _packed(values, repr(name), edge) for name, values in columns.items()}
    return ArcTable(tails, heads, costs, packed, labels, negative)


def _packed(values: list[Any], name: str, edge: Callable[[int], str]) -> Sequence[Any]:
    """Numbers as an array, which compiled code reads in place, unless that would round one."""
    numbers: list[Any] = list(map(plain_number, values))
    if None in numbers:
        arc = numbers.index(None)
        raise SpaceError(f"the {name} of {edge(arc)} must be a number, not {brief(values[arc])}")
    kinds = set(map(type, numbers))
    if kinds == {float}:
        return array("d", numbers)
    if kinds <= {int, float} and max(map(abs, numbers), default=0) <= LARGEST_EXACT_FLOAT:
        return array("d" if float in kinds else "q", numbers)
    return tuple(numbers)
