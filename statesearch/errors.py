"""The exceptions that statesearch raises on purpose."""

from __future__ import annotations

import reprlib


class StateSearchError(Exception):
    """The base of every error that statesearch raises on purpose."""


class InputError(StateSearchError):
    """An input is wrong or ambiguous. Prints as `file:line:column: cause`."""

    def __init__(
        self,
        cause: str,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(cause, file, line, column)
        self.cause = cause
        self.file = file
        self.line = line
        self.column = column

    def __str__(self) -> str:
        parts = (self.file, self.line, self.column)
        place = ":".join(str(part) for part in parts if part is not None)
        return f"{place}: {self.cause}" if place else self.cause


class SpaceError(StateSearchError):
    """A space broke the protocol, or lacks what the algorithm or the engine needs."""


class CostError(SpaceError):
    """A move has no cost, or one that cannot be used."""


class TupleCostMet(CostError):
    """A tuple came where a number was expected. A search that takes tuples begins again.

    The arguments are where it came from, and its length.
    """

    def __str__(self) -> str:
        return f"{self.args[0]}, and only numbers will do here; solve and distances take tuples"


class CompileRefused(SpaceError):
    """The compiled engine was asked for, and cannot run this search. The argument says why."""

    def __str__(self) -> str:
        return f"not compiled: {self.args[0]}"


class PluginError(StateSearchError):
    """A plugin cannot be loaded, or its code failed."""


class OptionError(StateSearchError, ValueError):
    """An argument is not one that statesearch knows, such as a misspelt algorithm."""


class LimitError(StateSearchError):
    """A limit cut short a question whose answer is only true when it is whole.

    lower_bound: no path that is missing costs less.
    partial: the part of the answer that is certain, where the question has such a part.
    """

    def __init__(self, message: str, lower_bound: object = None) -> None:
        super().__init__(message)
        self.lower_bound = lower_bound
        self.partial: object = None


_BRIEF = reprlib.Repr()
_BRIEF.maxtuple = _BRIEF.maxlist = 20
_BRIEF.maxstring = _BRIEF.maxother = 120


def brief(value: object) -> str:
    """The `repr` of a value, cut to fit in a message."""
    return _BRIEF.repr(value)


def suggest(name: str, known: list[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or all of them."""
    from difflib import get_close_matches

    nearest = get_close_matches(name, known, n=1)
    return f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(known)}"
