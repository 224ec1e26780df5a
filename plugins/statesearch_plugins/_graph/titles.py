"""Compares the titles of columns by their words."""

from __future__ import annotations

import re
from collections.abc import Collection


def words_of(title: str) -> list[str]:
    """`FromNodeId` and `from_node_id` alike have the words from, node and id."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+|[^\W_]", title)]


def titled(columns: Collection[str], name: str) -> str | None:
    """The title that is `name`; or else one that has the same words."""
    if name in columns:
        return name
    words = words_of(name)
    return next((title for title in columns if words and words_of(title) == words), None)
