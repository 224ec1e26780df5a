"""The exceptions that compiled code can catch.

Only a few are modelled, where Python is known to raise the same class at the same point. The rest
stay faults, and so does one that leaves a generator, which may have been run further than Python
would have run it. Out of a real function, the class travels in the high bits of the fault's number.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from statesearch.jit.errors import Unreachable
from statesearch.jit.ir.builder import CLASS_SHIFT, FAULT_BITS, Ref
from statesearch.jit.ir.facts import Facts
from statesearch.jit.ir.flow import Flow, OpenPath


class Handler(NamedTuple):
    """An `except` clause, and the paths that lead to it."""

    classes: tuple[type, ...]
    arrivals: list[OpenPath]


# The innermost comes first. Nothing is caught past a None.
Handlers: TypeAlias = tuple[Handler | None, ...]


class Catching(Flow):
    """Adds exceptions to the flow of control."""

    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self.handlers: Handlers = ()
        self._dispatches = False  # whether code of this pass relies on `facts.thrown`

    @property
    def catches(self) -> bool:
        """Whether the program has a `try` anywhere. If not, every exception is just a fault."""
        return self.facts.thrown is not None

    @contextmanager
    def handled_by(self, handlers: Handlers) -> Iterator[None]:
        outer, self.handlers = self.handlers, handlers
        try:
            yield
        finally:
            self.handlers = outer

    def raise_unless(self, holds: Ref, cls: type, cause: str) -> None:
        """As `check`, where Python raises `cls` and so an `except` may catch it."""
        thrown, handler = self.facts.thrown, self._handler_of(cls)
        if handler:
            self.leave_if(self.negate(holds), handler.arrivals)
        elif thrown is None or None in self.handlers or holds == 1:
            self.check(holds, cause)
        else:
            if cls not in thrown:
                thrown.append(cls)
                self.facts.stale |= self._dispatches
            number = self.fault_number(cause) | thrown.index(cls) + 1 << CLASS_SHIFT
            passed = None if holds == 0 else self.fork(self.negate(holds))
            self.do(f"ret i64 {number}")
            if passed is None:
                raise Unreachable
            self.resume(passed)

    def pass_on(self, fault: Ref) -> None:
        """End this path, on which a real function has failed."""
        if self.facts.thrown is not None and self.handlers:
            self._dispatches = True
            which = self.emit(f"lshr i64 {fault}, {CLASS_SHIFT}")
            for number, cls in enumerate(self.facts.thrown, 1):
                if handler := self._handler_of(cls):
                    self.leave_if(self.icmp("eq", which, number), handler.arrivals)
            if None in self.handlers:
                fault = self.emit(f"and i64 {fault}, {FAULT_BITS}")
        self.do(f"ret i64 {fault}")

    def _handler_of(self, cls: type) -> Handler | None:
        return next((x for x in self.handlers if not x or issubclass(cls, x.classes)), None)
