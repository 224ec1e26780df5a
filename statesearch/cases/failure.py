"""Exit codes, and errors as plain text that can travel between processes."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from statesearch.errors import InputError, LimitError, OptionError, StateSearchError


class ExitCode(IntEnum):
    """How a command ends."""

    ANSWERED = 0
    FAULT_FOUND = 1
    BAD_INPUT = 2
    LIMIT = 3
    BROKEN_PLUGIN = 4
    INTERRUPTED = 130
    PIPE_CLOSED = 141


_BY_SEVERITY = (
    ExitCode.ANSWERED,
    ExitCode.LIMIT,
    ExitCode.FAULT_FOUND,
    ExitCode.BAD_INPUT,
    ExitCode.BROKEN_PLUGIN,
)


def most_severe(*codes: ExitCode) -> ExitCode:
    """The code for a batch. A limit is the mildest, since nothing is wrong with the work."""
    return max(codes, key=_BY_SEVERITY.index)


class Failure(NamedTuple):
    """Why something has no answer. The traceback is for `--debug`."""

    code: ExitCode
    message: str
    traceback: str = ""

    @classmethod
    def of(cls, error: BaseException) -> Failure:
        from traceback import format_exception

        return cls(_code(error), _message(error), "".join(format_exception(error)))

    def at(self, place: str, error: object = None) -> Failure:
        """With the place before the message, unless `error` names a file itself."""
        if isinstance(error, InputError) and error.file:
            return self
        return self._replace(message=f"{place}: {self.message}")


def _code(error: BaseException) -> ExitCode:
    if isinstance(error, LimitError | MemoryError):
        return ExitCode.LIMIT
    if isinstance(error, InputError | OptionError | OSError):
        return ExitCode.BAD_INPUT
    return ExitCode.BROKEN_PLUGIN


def _message(error: BaseException) -> str:
    if isinstance(error, StateSearchError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError):
        cause = error.strerror or str(error)
        return f"{error.filename}: {cause}" if error.filename else cause
    return f"{type(error).__name__}: {error}"
