"""One case: a grid, the sizes that the input states for it, and the numbers that go with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from statesearch.grid.grid import Grid
from statesearch.inputs.grids.errors import ParseError, excerpt
from statesearch.inputs.grids.items import RawValue
from statesearch.inputs.grids.names import Role
from statesearch.support.text import counted

DIMENSIONS = r"(?:[Ss]ize:? ?)?([0-9]++) ?x ?([0-9]++)"  # Size: 7 x 4


def parse_size(text: str) -> int | None:
    """The value of a count of rows, columns or cases; None if `text` is not one."""
    is_plain = text.isascii() and text.isdigit() and text[0] != "0"
    return int(text) if is_plain and len(text) < 100 else None


@dataclass(frozen=True, slots=True)
class SizeHeader:
    """The size stated on the line above a grid, or in its declaration."""

    rows: int
    cols: int
    pos: int

    def check(self, rows: int, cols: int) -> None:
        """Refuse a grid of another size."""
        if (rows, cols) != (self.rows, self.cols):
            raise self.mismatch(rows, cols)

    def mismatch(self, rows: int, cols: int) -> ParseError:
        """The error for finding a grid of that size under this header."""
        said, found = _size_text(self.rows, self.cols), _size_text(rows, cols)
        cause = f"the header says {said}, but the grid has {found}"
        if (cols, rows) == (self.rows, self.cols):
            cause += "; rows and columns look swapped"
        elif cols == self.cols and rows < self.rows:
            cause += "; is it cut off?"
        return ParseError(cause, self.pos)


@dataclass(slots=True)
class ParsedCase:
    """What has been read of a case so far."""

    grid: Grid | None = None
    pos: int = 0  # where the grid begins
    header: SizeHeader | None = None
    named: dict[str, RawValue] = field(default_factory=dict)  # the plugin's numbers, by name
    bare: list[RawValue] = field(default_factory=list)  # numbers given without a name
    sizes: dict[str, tuple[Role, RawValue]] = field(default_factory=dict)
    unknown: RawValue | None = None  # the first value whose name the plugin does not use

    def check_sizes(self, grid: Grid) -> None:
        """Refuse a grid that disagrees with its header, or with values such as `n = 7`."""
        if self.header:
            self.header.check(grid.rows, grid.cols)
        sides = [grid.rows, grid.cols]
        for role, value in self.sizes.values():
            claimed = parse_size(value.text)
            allowed = {Role.ROWS: [grid.rows], Role.COLS: [grid.cols]}.get(role, sides)
            if claimed is None or claimed not in allowed:
                found = f"the grid has {_size_text(grid.rows, grid.cols)}"
                raise ParseError(f"{value.name} is {excerpt(value.text)}, but {found}", value.pos)
            if role is Role.SIDE:
                sides.remove(claimed)

    def values(
        self, wanted: Sequence[str], optional: Sequence[str], keys: Sequence[str]
    ) -> dict[str, RawValue]:
        """Match values to the `wanted` names. The `optional` may lack one; `keys` are of --set."""
        unnamed = [name for name in wanted if name not in self.named]
        needed = [name for name in unnamed if name not in optional]
        if self.unknown:
            name = excerpt(self.unknown.name)
            cause = f"has {name}, not {needed[0]}" if needed else f"has {name}, which is not used"
            cause += "; is it meant for another plugin?"
            raise ParseError(f"the input {cause}", self.unknown.pos)
        if len(self.bare) > len(unnamed):
            extra = self.bare[len(unnamed)]
            raise one_too_many(extra.text, extra.pos, wanted)
        if len(self.bare) < len(needed):
            name = needed[len(self.bare)]
            cause = f"{name} is missing; add it to the input, or pass --set {name}=N"
            if keys and not optional:
                cause += f" (--set gives only {', '.join(map(excerpt, keys))})"
            raise ParseError(cause, self.pos)
        bare_names = unnamed if len(self.bare) == len(unnamed) else needed
        if len(self.bare) != len(bare_names):
            cause = f"cannot tell which of {', '.join(unnamed)} these numbers are; name them"
            raise ParseError(cause, self.bare[0].pos)
        return self.named | dict(zip(bare_names, self.bare, strict=True))


def one_too_many(text: str, pos: int, wanted: Sequence[str]) -> ParseError:
    """The error for a number that the plugin has no use for."""
    takes = f"a grid and {', '.join(wanted)}" if wanted else "only a grid"
    cause = f"the number {excerpt(text)} is one too many: this problem takes {takes}"
    return ParseError(f"{cause}; if it is the answer, put Output: before it", pos)


def _size_text(rows: int, cols: int) -> str:
    return f"{counted(rows, 'row')} of {counted(cols, 'cell')}"
