"""Reads a grid and some named numbers, in whatever form people wrote them."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from statesearch.errors import OptionError
from statesearch.grid.grid import Grid
from statesearch.inputs.grids import fast_path
from statesearch.inputs.grids.errors import NoGridError, ParseError, excerpt
from statesearch.inputs.scalars import parse_whole
from statesearch.inputs.source import Source, is_defaulted

# How deep a grid may be in comments within comments, as when a commented example is quoted.
_COMMENT_LAYERS = 3


def read_grids(
    source: Source,
    *names: str,
    cells: Container[int] | str | type[float] | None = (0, 1),
    minimum: int | Mapping[str, int | None] | None = 0,
    aliases: Mapping[str, Iterable[str]] | None = None,
    header: bool | None = None,
    text: bool = False,
) -> Iterator[tuple[Any, ...]]:
    """Return `(grid, *numbers)` for each case in `source`.

    source: the input.
    names: the whole numbers that go with the grid, in the order in which unnamed ones are
        written. `--set NAME=VALUE` supplies or overrides one.
    cells: the values that a cell may have; None for any int; `float` for any number or `inf`; or a
        string of the characters that the grid is drawn with.
    minimum: the least value of every number, or of each by name (0 for the rest); None for none.
    aliases: other names for a number.
    header: what to do with a first line that could be the sizes or a row. True takes it as the
        sizes, False as a row, and None refuses it.
    text: whether a cell is a one-character `str`. If not, a character is read as its `ord`.

    Raises InputError if any case is wrong or ambiguous, and OptionError for a bad argument.

    >>> from statesearch import Source
    >>> list(read_grids(Source("grid = [[0, 1], [1, 0]], k = 3"), "k"))
    [(Grid([[0, 1], [1, 0]]), 3)]
    >>> list(read_grids(Source("S.#\\n..E"), cells="SE.#", text=True))
    [(Grid(['S.#', '..E']),)]
    """
    if text and not isinstance(cells, str):
        raise OptionError('text=True needs the characters of the grid, as in cells="SE.#"')
    if isinstance(cells, str) and not (cells.isascii() and cells.split() == [cells]):
        raise OptionError(f"cells must be ASCII characters other than spaces, not {cells!r}")
    if len(set(names)) < len(names) or not all(isinstance(name, str) for name in names):
        raise OptionError(f"the names of the numbers must be different strings, not {names}")
    least = {
        name: minimum.get(name, 0) if isinstance(minimum, Mapping) else minimum for name in names
    }
    alias_lists = {
        name: [words] if isinstance(words, str) else list(words)
        for name, words in (aliases or {}).items()
    }
    reader = _GridReader(source, least, alias_lists, cells, header)
    overrides, defaults = reader.overrides(), reader.defaults()
    cases: list[tuple[Grid[Any], dict[str, int]]] = reader.fast_case() or reader.cases(overrides)
    if text:
        cases = [(Grid(bytes(row).decode() for row in grid), numbers) for grid, numbers in cases]
    return (
        (grid, *((defaults | numbers | overrides)[name] for name in names))
        for grid, numbers in cases
    )


@dataclass(frozen=True)
class _GridReader:
    source: Source
    least: Mapping[str, int | None]  # the minimum of each number, in order
    aliases: Mapping[str, list[str]]
    cells: Container[int] | str | type[float] | None
    header: bool | None

    def overrides(self) -> dict[str, int]:
        """The numbers given with `--set`."""
        options, found = self.source.options, {}
        for name in self.least:
            spellings = {word.lower() for word in (name, *self.aliases.get(name, ()))}
            variants = (key for key in options if key.lower() in spellings)
            keys = [name] if name in options else []
            keys += [key for key in variants if key not in self.least]
            keys = [key for key in keys if not is_defaulted(self.source, key)]
            if len(keys) > 1:
                raise self.source.error(f"--set {keys[0]} and --set {keys[1]} are the same number")
            if keys:
                try:
                    found[name] = self._number(name, str(options[keys[0]]))
                except ValueError as error:
                    raise self.source.error(f"--set {error}") from None
        return found

    def defaults(self) -> dict[str, int]:
        """The plugin's declared defaults, which stand in for numbers that the input lacks."""
        options = self.source.options
        names = (name for name in self.least if is_defaulted(self.source, name))
        return {name: options[name] for name in names if options[name] is not None}

    def fast_case(self) -> list[tuple[Grid, dict[str, int]]] | None:
        """The one case of an input in a judge's exact format; None for any other input."""
        cells = None if isinstance(self.cells, type) else self.cells
        if isinstance(cells, str):
            return None
        source = self.source  # digits are the same bytes in any encoding that would be detected
        data = source.text.encode(errors="replace") if source.encoding else source.data
        data = data.rstrip().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        digits = "".join(str(n) for n in range(10) if cells is None or n in cells).encode()
        found = fast_path.json_rows(data, digits, self.source.max_depth)
        if not found and self.header is not False:
            found = fast_path.digit_rows(data, digits)
        if not found or len(found[1]) != len(self.least):
            return None
        numbers = dict(zip(self.least, found[1], strict=True))
        if any(numbers[name] < (least or 0) for name, least in self.least.items()):
            return None
        return [(found[0], numbers)]

    def cases(self, overrides: Mapping[str, int]) -> list[tuple[Grid, dict[str, int]]]:
        """Read every case before any is used: an error in one may mean others were misread."""
        from statesearch.inputs.grids.typography import (
            infinities_as_numerals,
            normalized,
            uncommented,
        )

        text = normalized(self.source.text)
        if self.cells is float:
            text = infinities_as_numerals(text)
        if not text or text.isspace():
            raise self.source.error("the input is empty", 1)
        try:
            for _ in range(_COMMENT_LAYERS):
                try:
                    return self._parse(text, list(overrides))
                except NoGridError:
                    if text == (text := uncommented(text)):
                        raise
            return self._parse(text, list(overrides))
        except ParseError as error:
            line = text.count("\n", 0, error.pos) + 1
            column = error.pos - text.rfind("\n", 0, error.pos) if error.exact else None
            raise self.source.error(str(error), line, column) from None

    def _parse(self, text: str, overridden: list[str]) -> list[tuple[Grid, dict[str, int]]]:
        from statesearch.inputs.grids.cells import CellValues
        from statesearch.inputs.grids.grammar import Grammar
        from statesearch.inputs.grids.names import Vocabulary

        names = Vocabulary(list(self.least), self.aliases)
        grammar = Grammar(text, names, CellValues(self.cells), self.header, self.source.max_depth)
        keys = [key for key in self.source.options if not is_defaulted(self.source, key)]
        cases, optional = [], [*overridden, *self.defaults()]
        for grid, case in grammar.cases():
            case.check_sizes(grid)
            numbers = {}
            for name, value in case.values(names.wanted, optional, keys).items():
                if name in overridden:
                    continue
                try:
                    numbers[name] = self._number(name, value.text)
                except ValueError as error:
                    raise ParseError(str(error), value.pos) from None
            cases.append((grid, numbers))
        return cases

    def _number(self, name: str, text: str) -> int:
        try:
            number = parse_whole(text.strip())
        except ValueError as error:
            raise ValueError(f"{name} is {excerpt(text)}, {error}") from None
        least = self.least[name]
        if least is not None and number < least:
            flaw = "negative" if number < 0 else "too small"
            raise ValueError(f"{name} is {flaw} ({excerpt(text)}); it must be {least} or more")
        return number
