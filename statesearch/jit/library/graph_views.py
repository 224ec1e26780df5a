"""Stands for the view that networkx gives for `graph.edges(node, data=...)`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any


class EdgesAt:
    def __init__(self, row: Any, node: Any, is_inward: bool, data: Any, default: Any) -> None:
        self._row, self._node, self._is_inward = row, node, is_inward
        self._data, self._default = data, default

    def __len__(self) -> int:
        return len(self._row)

    def __contains__(self, edge: object) -> bool:
        raise RuntimeError("searches the edges of a node")

    def __iter__(self) -> Iterator[Any]:
        for other, attributes in self._row.items():
            ends = (other, self._node) if self._is_inward else (self._node, other)
            if self._data is False:
                yield ends
            elif self._data is True:
                yield ends[0], ends[1], attributes
            else:
                yield ends[0], ends[1], attributes.get(self._data, self._default)


def edges_at(adjacency: Any, node: Any, is_inward: bool, data: Any, default: Any) -> EdgesAt:
    if node not in adjacency:  # networkx would take it for a collection of nodes
        raise RuntimeError("asks for the edges of something that is no node")
    return EdgesAt(adjacency[node], node, is_inward, data, default)
