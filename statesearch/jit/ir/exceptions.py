"""The exceptions that compiled code can catch.

Only a few are modelled, where Python is known to raise the same class at the same point. The rest
stay faults, and so does one that leaves a generator, which may have been run further than Python
would have run it. Out of an outlined function, the class is in the high bits of the fault's number.
"""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import NamedTuple, TypeAlias

from statesearch.jit.errors import Unreachable
from statesearch.jit.ir.builder import CLASS_SHIFT, FAULT_BITS, Ref
from statesearch.jit.ir.flow import Flow, OpenPath
from statesearch.jit.temporarily import temporarily


class Handler(NamedTuple):
    """An `except` clause, and the paths that lead to it."""

    classes: tuple[type, ...]
    arrivals: list[OpenPath]


# The innermost comes first. Nothing is caught past a None.
Handlers: TypeAlias = tuple[Handler | None, ...]
UNCAUGHT: Handlers = (None,)


class Exceptions:
    """Leads an exception to the `except` clause that catches it, or out of the function."""

    def __init__(self, t: Flow) -> None:
        self._t = t
        self.handlers: Handlers = ()
        self._dispatches = False  # whether code of this pass relies on `facts.thrown`

    @property
    def are_caught(self) -> bool:
        """Whether the program has a `try` anywhere. If not, every exception is just a fault."""
        return self._t.facts.thrown is not None

    def handled_by(self, handlers: Handlers) -> AbstractContextManager[None]:
        return temporarily(self, handlers=handlers)

    def raise_unless(self, holds: Ref, cls: type, cause: str) -> None:
        """As `check`, where Python raises `cls` and so an `except` may catch it."""
        t, thrown = self._t, self._t.facts.thrown
        if handler := self._handler_of(cls):
            t.leave_if(t.negate(holds), handler.arrivals)
        elif thrown is None or None in self.handlers or holds == 1:
            t.check(holds, cause)
        else:
            if cls not in thrown:
                thrown.append(cls)
                t.facts.stale |= self._dispatches
            number = t.fault_number(cause) | thrown.index(cls) + 1 << CLASS_SHIFT
            passed = None if holds == 0 else t.fork(t.negate(holds))
            t.do(f"ret i64 {number}")
            if passed is None:
                raise Unreachable
            t.resume(passed)

    def pass_on(self, fault: Ref) -> None:
        """End this path, on which an outlined function has failed."""
        t = self._t
        if t.facts.thrown is not None and self.handlers:
            self._dispatches = True
            which = t.emit(f"lshr i64 {fault}, {CLASS_SHIFT}")
            for number, cls in enumerate(t.facts.thrown, 1):
                if handler := self._handler_of(cls):
                    t.leave_if(t.icmp("eq", which, number), handler.arrivals)
            if None in self.handlers:
                fault = t.emit(f"and i64 {fault}, {FAULT_BITS}")
        t.do(f"ret i64 {fault}")

    def _handler_of(self, cls: type) -> Handler | None:
        return next((x for x in self.handlers if not x or issubclass(cls, x.classes)), None)
