"""Which attributes of a networkx graph are converted. Real graphs have many that go unread."""

from __future__ import annotations

from typing import Any, NamedTuple

# The fields of graphs and their views, and how many dicts lie above the attributes in each.
_DEPTHS = {"_node": 1, "_nodes": 1, "_adj": 2, "_succ": 2, "_pred": 2, "_adjdict": 2, "_atlas": 2}


class Selection(NamedTuple):
    """Of the dicts that lie so deep within dicts, only the values of these keys."""

    depth: int
    names: tuple[str, ...]

    def guessed(self, data: Any, texts: set[str]) -> Selection:
        """With those keys of one such dict that are among the texts of the code."""
        for _ in range(self.depth):
            data = next((x for x in data.values() if x and type(x) is dict), {})
        return self._replace(names=tuple(sorted(texts.intersection(data))))


def selection_for(owner: object, field: object) -> Selection | None:
    """None unless this field holds the nodes or the edges of a graph."""
    if not isinstance(field, str) or field not in _DEPTHS:
        return None
    names = [x.__name__ for x in type(owner).__mro__ if x.__module__.startswith("networkx.")]
    has_edge_keys = _DEPTHS[field] == 2 and any("Multi" in name for name in names)
    return Selection(_DEPTHS[field] + has_edge_keys, ()) if names else None
