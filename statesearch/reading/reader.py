"""Reads a grid and some named numbers, in whatever form people wrote them."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from statesearch.errors import OptionError
from statesearch.grid.grid import Grid
from statesearch.reading import clean

if TYPE_CHECKING:
    from statesearch.plugin.source import Source

# Comments within comments, as when a commented example is quoted in a mail.
_COMMENT_LAYERS = 3


def read_grids(
    source: Source,
    *names: str,
    cells: Container[int] | str | None = (0, 1),
    minimum: int | Mapping[str, int | None] | None = 0,
    aliases: Mapping[str, Iterable[str]] | None = None,
    header: bool | None = None,
) -> Iterator[tuple[Any, ...]]:
    """Give `(grid, *numbers)` for each case in `source`, or raise InputError and give none.

    names: the whole numbers that go with the grid, in the order in which bare ones are written.
        `--set NAME=VALUE` supplies or overrides one.
    cells: the values that a cell may have; None for any int; or a string of the characters that
        the grid is drawn with, and then a cell is the `ord` of its character.
    minimum: the least value of every number, or of each by name (0 for the rest); None for none.
    aliases: other names for a number.
    header: True if the problem's own format begins with the numbers of rows and columns, so that
        a line which could be either that or a row is the header; False if it never does.

    >>> from statesearch import Source
    >>> list(read_grids(Source("grid = [[0, 1], [1, 0]], k = 3"), "k"))
    [(Grid([[0, 1], [1, 0]]), 3)]
    """
    if isinstance(cells, str) and not (cells.isascii() and cells.split() == [cells]):
        raise OptionError(f"cells must be ASCII characters other than spaces, not {cells!r}")
    if len(set(names)) < len(names) or not all(isinstance(name, str) for name in names):
        raise OptionError(f"the names of the numbers must be different strings, not {names}")
    least = {
        name: minimum.get(name, 0) if isinstance(minimum, Mapping) else minimum for name in names
    }
    others = {
        name: [words] if isinstance(words, str) else list(words)
        for name, words in (aliases or {}).items()
    }
    reader = _Reader(source, least, others, cells, header)
    overrides = reader.overrides()
    cases = reader.clean_case() or reader.cases(overrides)
    return ((grid, *((numbers | overrides)[name] for name in names)) for grid, numbers in cases)


@dataclass(frozen=True)
class _Reader:
    source: Source
    least: Mapping[str, int | None]  # for each number, in order
    aliases: Mapping[str, list[str]]
    cells: Container[int] | str | None
    header: bool | None

    def overrides(self) -> dict[str, int]:
        """The numbers given with `--set`."""
        options, found = self.source.options, {}
        for name in self.least:
            spellings = {word.lower() for word in (name, *self.aliases.get(name, ()))}
            variants = (key for key in options if key.lower() in spellings)
            keys = [name] if name in options else []
            keys += [key for key in variants if key not in self.least]
            if len(keys) > 1:
                raise self.source.error(f"--set {keys[0]} and --set {keys[1]} are the same number")
            if keys:
                try:
                    found[name] = self._number(name, str(options[keys[0]]))
                except ValueError as error:
                    raise self.source.error(f"--set {error}") from None
        return found

    def clean_case(self) -> list[tuple[Grid, dict[str, int]]] | None:
        """The one case of an input that is just as a judge would give it."""
        text, cells = self.source.text, self.cells
        if isinstance(cells, str) or not text.isascii():
            return None
        data = text.rstrip().encode()
        digits = "".join(str(n) for n in range(10) if cells is None or n in cells).encode()
        found = clean.json_rows(data, digits, self.source.max_depth)
        if not found and self.header is not False:
            found = clean.digit_rows(data, digits)
        if not found or len(found[1]) != len(self.least):
            return None
        numbers = dict(zip(self.least, found[1], strict=True))
        if any(numbers[name] < (least or 0) for name, least in self.least.items()):
            return None
        return [(found[0], numbers)]

    def cases(self, overrides: Mapping[str, int]) -> list[tuple[Grid, dict[str, int]]]:
        """Every case. All are read before any is used, since a fault may put others in doubt."""
        from statesearch.reading.items import Fault, NoGrid
        from statesearch.reading.typography import plain, uncommented

        text = plain(self.source.text)
        if not text or text.isspace():
            raise self.source.error("the input is empty", 1)
        try:
            for _ in range(_COMMENT_LAYERS):
                try:
                    return self._parse(text, list(overrides))
                except NoGrid:
                    if text == (text := uncommented(text)):
                        raise
            return self._parse(text, list(overrides))
        except Fault as fault:
            line = text.count("\n", 0, fault.at) + 1
            column = fault.at - text.rfind("\n", 0, fault.at) if fault.exact else None
            raise self.source.error(fault.cause, line, column) from None

    def _parse(self, text: str, overridden: list[str]) -> list[tuple[Grid, dict[str, int]]]:
        from statesearch.reading.cells import Cells
        from statesearch.reading.grammar import Grammar
        from statesearch.reading.items import Fault
        from statesearch.reading.names import Names

        names = Names(list(self.least), self.aliases)
        grammar = Grammar(text, names, Cells(self.cells), self.header, self.source.max_depth)
        cases, keys = [], list(self.source.options)
        for grid, case in grammar.cases():
            case.check_sizes(grid)
            numbers = {}
            for name, value in case.values(names.wanted, overridden, keys).items():
                try:
                    numbers[name] = self._number(name, value.text)
                except ValueError as error:
                    raise Fault(str(error), value.at) from None
            cases.append((grid, numbers))
        return cases

    def _number(self, name: str, text: str) -> int:
        from statesearch.reading.items import shown
        from statesearch.reading.numbers import whole

        try:
            number = whole(text.strip())
        except ValueError as error:
            raise ValueError(f"{name} is {shown(text)}, {error}") from None
        least = self.least[name]
        if least is not None and number < least:
            fault = "negative" if number < 0 else "too small"
            raise ValueError(f"{name} is {fault} ({shown(text)}); it must be {least} or more")
        return number
