"""The ways in which translating or running can stop."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager


class Unsupported(Exception):
    """The code is outside the subset. `cause` is a phrase such as "calls print"."""

    is_the_callers = False  # whether it arose in the function that is compiled, and in no user's

    def __init__(self, cause: str, where: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.where = where

    def __str__(self) -> str:
        return f"{self.where} {self.cause}".strip()


class Echo(Unsupported):
    """Code uses what a refused statement would have given. That refusal has been noted."""


class NotPlain(Unsupported):
    """A function cannot be called in Python, for the kinds of its arguments or its result."""


class TooLarge(Unsupported):
    """A value is of a kind that compiles, but larger than compiled code can hold."""


class TranslatorBug(Unsupported):
    """The translator itself failed. That is a refusal too, so the code can still run in Python."""


class BackendFailure(Unsupported):
    """LLVM ran out of memory or was killed. The same code may compile another time."""


class Fault(Exception):
    """Compiled code met an overflow, a bad index or a `raise`, and cannot go on.

    outgrown: a value only outgrew the room that this code has for it. Code that is compiled
        again has more.
    """

    def __init__(self, cause: str, outgrown: bool = False) -> None:
        super().__init__(cause)
        self.outgrown = outgrown


class Restart(Exception):
    """The translator has learnt something without which this pass cannot go on."""


class Unreachable(Exception):
    """Control never gets to the code that follows."""


@contextmanager
def bugs_refused() -> Iterator[None]:
    """Turn any unexpected exception into a refusal."""
    try:
        yield
    except (Unsupported, MemoryError):
        raise
    except RecursionError:
        raise Unsupported("is nested too deeply") from None
    except Exception as error:
        raise TranslatorBug(f"is more than the translator can handle ({error!r})") from error
