"""Spaces that know all their states beforehand, and so can be searched by number.

Ints always compile and index a table directly, whatever the states themselves are. `solve` and
`distances` search the numbers and answer in states; everything else uses the space as it is.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from statesearch.errors import SpaceError


@dataclass(frozen=True)
class Numbering:
    """The state for each number, and the number for each state."""

    states: Sequence[Any]
    numbers: Mapping[Any, int]

    def decode(self, numbers: Iterable[int]) -> Iterator[Any]:
        return map(self.states.__getitem__, numbers)


class NumberedSpace:
    """A space that has an equivalent whose states are numbers."""

    def numbered(self) -> tuple[Any, Numbering]:
        """That equivalent."""
        raise NotImplementedError


class KnownEdges:
    """The owner of a `successors` method whose edges can all be read without a search."""

    def negative_edge(self) -> str | None:
        """Words that name an edge of negative cost, if there is one."""
        raise NotImplementedError


def refuse_negative_edge(space: Any) -> None:
    """A search could end before it met such an edge, and call a wrong cost optimal."""
    owner = getattr(getattr(space, "successors", None), "__self__", None)
    if isinstance(owner, KnownEdges) and (edge := owner.negative_edge()):
        raise SpaceError(f'{edge}; only algorithm="acyclic" and maximize=True take negative costs')


def by_number(space: Any, signed: bool = False) -> tuple[Any, Numbering | None]:
    """The space to search in place of `space`, and its numbering if it is another space.

    signed: whether the search can take negative costs. If not, a known one raises SpaceError.
    """
    if not signed:
        refuse_negative_edge(space)
    return space.numbered() if isinstance(space, NumberedSpace) else (space, None)
