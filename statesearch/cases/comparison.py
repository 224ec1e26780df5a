"""Compares a plugin's answers with another output for the same input, case by case."""

from __future__ import annotations

import re
from collections.abc import Callable
from decimal import Decimal, DecimalException
from functools import partial
from typing import Any, NamedTuple

from statesearch.errors import InputError
from statesearch.plugin.loaded import Plugin

# What `accepts` raises when it reads an output that is not even in the right form.
_UNREADABLE = (ValueError, LookupError, StopIteration, InputError)


class Answer(NamedTuple):
    """The bare answer to a case, and its `Result`, or what the case's function returned."""

    text: str
    result: Any


class Mismatch(NamedTuple):
    """A case on which the outputs differ. `note` is what `accepts` raised, if anything."""

    case: int
    ours: str
    theirs: str
    note: str = ""


class Comparison:
    """Takes the answers in order, while the variables of `parse` are still those of each case.

    Blank lines do not count. A case's part of the output ends where the next case's `line` begins.
    If `line` has no such beginning, the part has as many lines as the plugin's own answer.
    """

    def __init__(
        self,
        plugin: Plugin,
        output: str,
        tolerance: float = 0,
        same: Callable[[str, str], bool] | None = None,
    ) -> None:
        self.cases = 0
        self._plugin, self._same = plugin, same or partial(same_answer, tolerance=tolerance)
        self._lines = _lines(output)
        self._start = self._end = 0  # of the latest case's lines
        self._latest: Answer | None = None
        self._mismatches: dict[int, Mismatch] = {}

    def add(self, answer: Answer | None) -> None:
        """Compare the next case. With None, the plugin has no answer, and the case is skipped."""
        self.cases += 1
        self._latest, self._start = answer, self._end
        self._end += len(_lines(self._plugin.line(self.cases, answer.text if answer else "?")))
        if heading := _lines(self._plugin.around_answer(self.cases + 1)[0]):
            begins = re.compile(_loosely(heading[0])).match
            places = range(self._start + 1, len(self._lines))
            if not (self._end in places and begins(self._lines[self._end])):
                self._end = next((at for at in places if begins(self._lines[at])), self._end)
        self._compare()

    def finish(self) -> list[Mismatch]:
        """The cases that differ. Whatever is left of the output belongs to the last case."""
        if self._end < len(self._lines):
            self._end = len(self._lines)
            self._compare()
        return self.mismatches

    @property
    def mismatches(self) -> list[Mismatch]:
        """The cases that differ so far."""
        return list(self._mismatches.values())

    def _compare(self) -> None:
        if self._latest is None:
            return
        self._mismatches.pop(self.cases, None)
        ours = self._plugin.line(self.cases, self._latest.text).strip()
        theirs = "\n".join(self._lines[self._start : self._end])
        if not self._same(theirs, ours):
            accepted, note = self._accepts(self._latest, theirs)
            if not accepted:
                self._mismatches[self.cases] = Mismatch(self.cases, ours, theirs, note)

    def _accepts(self, answer: Answer, output: str) -> tuple[bool, str]:
        accepts = self._plugin.problem.accepts
        before, after = map(_loosely, self._plugin.around_answer(self.cases))
        bare = accepts and re.fullmatch(f"{before}(.*){after}", output, re.DOTALL)
        if not accepts or not bare:
            return False, ""
        with self._plugin.blamed():
            try:
                verdict = accepts(answer.result, bare[1].strip())
            except _UNREADABLE as error:
                return False, f"accepts raised {error!r}"
            return bool(verdict), ""


def same_answer(first: str, second: str, tolerance: float = 0) -> bool:
    """Equal but for blank lines, the amount of white space, and the case of true and false.

    Two numbers may differ by `tolerance`, or by that share of the larger.
    """
    ours, theirs = ([line.split() for line in _lines(text)] for text in (first, second))
    return list(map(len, ours)) == list(map(len, theirs)) and all(
        one == other or _same_token(one, other, tolerance)
        for line, other_line in zip(ours, theirs, strict=True)
        for one, other in zip(line, other_line, strict=True)
    )


def _same_token(first: str, second: str, tolerance: float) -> bool:
    if _lower_booleans(first) == _lower_booleans(second):
        return True
    try:
        one, other = Decimal(first), Decimal(second)  # exact, so 0.31 is within 0.01 of 0.3
        allowed = Decimal(str(tolerance)) * max(Decimal(1), abs(one), abs(other))
        return tolerance > 0 and allowed.is_finite() and abs(one - other) <= allowed
    except DecimalException:
        return False


def _lower_booleans(text: str) -> str:
    return re.sub(r"(?i)\b(true|false)\b", lambda word: word[0].lower(), text)


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.splitlines()) if line]


def _loosely(text: str) -> str:
    """A pattern for a text with any white space between its words."""
    return r"\s+".join(map(re.escape, text.split()))
