"""Reads the judges' formats: numbers, words and lines, one after another."""

from __future__ import annotations

import builtins

from statesearch.errors import InputError, brief
from statesearch.inputs.scalars import MAX_DIGITS, parse_number


class Tokens:
    """What `Source.tokens()` gives. A token is a run of characters between white space.

    Each method raises InputError, with the line, for a token that is bad or missing.

    >>> tokens = Tokens("2 1.5\\n7 8\\nNew York\\n", "in.txt")
    >>> tokens.int(), tokens.float(), tokens.ints(2), tokens.line()
    (2, 1.5, [7, 8], 'New York')
    """

    def __init__(self, text: str, name: str) -> None:
        self._name = name
        self._lines = text.removesuffix("\n").split("\n")
        self._line = 0  # the number of the current line, from 1
        self._words: list[str] = []  # its tokens
        self._taken = 0  # how many of them have been read

    def word(self) -> str:
        """The next token."""
        return self._next("a word")

    def int(self) -> builtins.int:
        """The next token, as a whole number."""
        value = self._number("a whole number")
        if not isinstance(value, int):
            raise self._unexpected("a whole number")
        return value

    def float(self) -> builtins.float:
        """The next token, as a float."""
        self._number("a number")
        return float(self._words[self._taken - 1])

    def ints(self, n: builtins.int) -> list[builtins.int]:
        """The next `n` whole numbers, on however many lines they stand."""
        if n < 0:
            raise self.error(f"a count of numbers cannot be {n}")
        return [self.int() for _ in range(n)]

    def line(self, *, raw: bool = False) -> str:
        """The rest of the current line; or, if it has no more tokens, the next that is not blank.

        raw: take the next line even if it is blank, and keep the spaces at its end.
        """
        start = 0
        if self._taken < len(self._words):
            start = self._column(self._taken) - 1
        elif raw and self._line < len(self._lines):
            self._move_to(self._line + 1)
        else:
            self._next("a line")
        self._taken = len(self._words)
        text = self._lines[self._line - 1][start:]
        return text if raw else text.rstrip()

    def more(self) -> bool:
        """Whether any token is left, for a format whose cases go on to the end of the file."""
        return self._taken < len(self._words) or self._next_line() is not None

    def end(self) -> None:
        """Refuse an input that goes on, as one does whose count of cases is too low."""
        if self.more():
            self.word()
            raise self._unexpected("the end of the input")

    def error(self, cause: str) -> InputError:
        """An error to raise, at the line of what was read last."""
        return InputError(cause, self._name, max(self._line, 1))

    def _next(self, expected: str) -> str:
        if self._taken == len(self._words):
            line = self._next_line()
            if line is None:
                raise self.error(f"expected {expected}, but the input ends here; is it cut off?")
            self._move_to(line)
        self._taken += 1
        return self._words[self._taken - 1]

    def _next_line(self) -> builtins.int | None:
        """The number of the next line that is not blank."""
        later = range(self._line + 1, len(self._lines) + 1)
        return next((line for line in later if self._lines[line - 1].strip()), None)

    def _move_to(self, line: builtins.int) -> None:
        self._line, self._words, self._taken = line, self._lines[line - 1].split(), 0

    def _number(self, expected: str) -> builtins.int | builtins.float:
        word = self._next(expected)
        if not word.strip("+-.eE0123456789"):  # no judge writes nan, inf or 1_000
            try:
                return parse_number(word)
            except ValueError:
                if len(word) > MAX_DIGITS:
                    expected += " of fewer digits"
        raise self._unexpected(expected)

    def _unexpected(self, expected: str) -> InputError:
        """The error for the token that was read last."""
        cause = f"expected {expected}, not {brief(self._words[self._taken - 1])}"
        return InputError(cause, self._name, self._line, self._column(self._taken - 1))

    def _column(self, index: builtins.int) -> builtins.int:
        """Where a token of the current line begins, from 1."""
        line = self._lines[self._line - 1]
        return len(line) - len(line.split(maxsplit=index)[-1] if index else line.lstrip()) + 1
