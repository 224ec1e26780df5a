"""One case: its grid, the sizes claimed for it and its numbers, checked against each other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from statesearch.grid.grid import Grid
from statesearch.reading.items import Fault, Value, counted, shown
from statesearch.reading.names import Role
from statesearch.reading.numbers import size


@dataclass(frozen=True, slots=True)
class Header:
    """The size that stands above a grid, or in its declaration."""

    rows: int
    cols: int
    at: int

    def check(self, rows: int, cols: int) -> None:
        """Refuse a grid of another size."""
        if (rows, cols) != (self.rows, self.cols):
            raise self.mismatch(rows, cols)

    def mismatch(self, rows: int, cols: int) -> Fault:
        """The error for a grid of that size."""
        said, found = _size(self.rows, self.cols), _size(rows, cols)
        cause = f"the header says {said}, but the grid has {found}"
        if (cols, rows) == (self.rows, self.cols):
            cause += "; rows and columns look swapped"
        elif cols == self.cols and rows < self.rows:
            cause += "; is it cut off?"
        return Fault(cause, self.at)


@dataclass(slots=True)
class Case:
    """What has been read of a case so far."""

    grid: Grid | None = None
    at: int = 0  # where the grid begins
    header: Header | None = None
    named: dict[str, Value] = field(default_factory=dict)  # the plugin's numbers
    bare: list[Value] = field(default_factory=list)  # and those of them that have no name
    sizes: dict[str, tuple[Role, Value]] = field(default_factory=dict)
    unknown: Value | None = None

    def check_sizes(self, grid: Grid) -> None:
        """Refuse a grid that disagrees with its header, or with values such as `n = 7`."""
        if self.header:
            self.header.check(grid.rows, grid.cols)
        sides = [grid.rows, grid.cols]
        for role, value in self.sizes.values():
            claimed = size(value.text)
            fitting = {Role.ROWS: [grid.rows], Role.COLS: [grid.cols]}.get(role, sides)
            if claimed is None or claimed not in fitting:
                found = _size(grid.rows, grid.cols)
                raise Fault(
                    f"{value.name} is {shown(value.text)}, but the grid has {found}", value.at
                )
            if role is Role.SIDE:
                sides.remove(claimed)

    def values(
        self, wanted: Sequence[str], overridden: Sequence[str], keys: Sequence[str]
    ) -> dict[str, Value]:
        """The value of each number that is not overridden. `keys` are all those of `--set`."""
        unnamed = [name for name in wanted if name not in self.named]
        needed = [name for name in unnamed if name not in overridden]
        if self.unknown:
            name = shown(self.unknown.name)
            cause = f"has {name}, not {needed[0]}" if needed else f"has {name}, which is not used"
            raise Fault(f"the input {cause}; is it meant for another plugin?", self.unknown.at)
        if len(self.bare) > len(unnamed):
            extra = self.bare[len(unnamed)]
            raise one_too_many(extra.text, extra.at, wanted)
        if len(self.bare) < len(needed):
            name = needed[len(self.bare)]
            cause = f"{name} is missing; add it to the input, or pass --set {name}=N"
            if keys and not overridden:
                cause += f" (--set gives only {', '.join(map(shown, keys))})"
            raise Fault(cause, self.at)
        takers = unnamed if len(self.bare) == len(unnamed) else needed
        if len(self.bare) != len(takers):
            cause = f"cannot tell which of {', '.join(unnamed)} these numbers are; name them"
            raise Fault(cause, self.bare[0].at)
        values = self.named | dict(zip(takers, self.bare, strict=True))
        return {name: value for name, value in values.items() if name not in overridden}


def one_too_many(text: str, at: int, wanted: Sequence[str]) -> Fault:
    """The error for a number that nothing takes."""
    takes = f"a grid and {', '.join(wanted)}" if wanted else "only a grid"
    return Fault(
        f"the number {shown(text)} is one too many: this problem takes {takes};"
        " if it is the answer, put Output: before it",
        at,
    )


def _size(rows: int, cols: int) -> str:
    return f"{counted(rows, 'row')} of {counted(cols, 'cell')}"
