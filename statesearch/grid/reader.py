"""Reads a grid and some named numbers."""

from __future__ import annotations

import json
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from statesearch.grid.grid import Grid

if TYPE_CHECKING:
    from statesearch.plugin.source import Source


def read_grids(
    source: Source,
    *names: str,
    cells: Container[int] | str | None = (0, 1),
    minimum: int | Mapping[str, int | None] | None = 0,
    aliases: Mapping[str, Iterable[str]] | None = None,
    header: bool | None = None,
) -> Iterator[tuple[Any, ...]]:
    """Yield `(grid, *numbers)`. So far it reads only the judges' own formats."""
    first, *rest = source.text.strip().split("\n")
    try:
        if first.startswith("["):
            rows, numbers = json.loads(first), " ".join(rest).split()
        else:
            rows, numbers = [map(int, row) for row in rest], first.split()[2:]
        given = {**dict(zip(names, numbers, strict=False)), **source.options}
        case = (Grid(rows), *(int(given[name]) for name in names))
    except (KeyError, ValueError) as error:
        raise source.error(f"not in the judge's format: {error}", 1) from None
    yield case
