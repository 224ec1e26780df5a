"""The ways in which translating or running can stop."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

HUGE_INT = "an int of more than 64 bits"


class Unsupported(Exception):
    """The code is outside the subset. `cause` is a phrase such as "builds a set"."""

    def __init__(self, cause: str, where: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.where = where

    def __str__(self) -> str:
        return f"{self.where} {self.cause}".strip()


class Fault(Exception):
    """Compiled code met an overflow, a bad index or a `raise`. Only Python can go on from there."""


class Restart(Exception):
    """The translator has learnt something that changes code which it has already written."""


class Unreachable(Exception):
    """Control never gets to the code that follows."""


@contextmanager
def contained() -> Iterator[None]:
    """A fault of the translator's own is a refusal, so that the interpreter can still answer."""
    try:
        yield
    except Unsupported:
        raise
    except RecursionError:
        raise Unsupported("is nested too deeply") from None
    except Exception as error:
        raise Unsupported(f"is more than the translator can handle ({error!r})") from error
