"""The ways in which translating or running can stop."""

from __future__ import annotations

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
