"""Spaces that know all their states beforehand, and so can be searched by number.

Ints always compile and index a table directly, whatever the states themselves are. `solve` and
`distances` search the numbers and answer in states; everything else uses the space as it is.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Numbering:
    """The state for each number, and the number for each state."""

    states: Sequence[Any]
    numbers: Mapping[Any, int]

    def decode(self, numbers: Iterable[int]) -> Iterator[Any]:
        return map(self.states.__getitem__, numbers)


class NumberedSpace:
    """A space that has an equivalent whose states are numbers."""

    def numbered(self, signed: bool) -> tuple[Any, Numbering]:
        """That equivalent. Unless `signed`, raises SpaceError if any cost is negative."""
        raise NotImplementedError


def by_number(space: Any, signed: bool = False) -> tuple[Any, Numbering | None]:
    """The space to search in place of `space`, and its numbering if it is another space.

    signed: whether the search can take negative costs.
    """
    return space.numbered(signed) if isinstance(space, NumberedSpace) else (space, None)
