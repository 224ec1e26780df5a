"""Paths that are held as nodes which link to their parents."""

from __future__ import annotations

from typing import Any


def path_to(node: tuple[Any, ...] | None, state_index: int) -> list[Any]:
    """The states from the root down to `node`. The last item of a node is its parent."""
    path = []
    while node is not None:
        path.append(node[state_index])
        node = node[-1]
    return path[::-1]
