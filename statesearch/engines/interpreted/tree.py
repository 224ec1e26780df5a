"""The nodes of a search. A node is a state with one way to it, and is known by its number."""

from __future__ import annotations

from typing import Any

ROOT = -1  # the parent of the starts


class SearchTree:
    """A list for each field. Unlike an object for each node, lists cost the collector nothing."""

    def __init__(self) -> None:
        self.states: list[Any] = []
        self.parents: list[int] = []

    def path_to(self, node: int) -> list[Any]:
        """The states from a start to `node`."""
        path = []
        while node != ROOT:
            path.append(self.states[node])
            node = self.parents[node]
        return path[::-1]
