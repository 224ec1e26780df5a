"""The state of one translation, and the operations that every part of it needs."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager

from statesearch.jit import calls, eager, expressions, lists, sequences, statements
from statesearch.jit.errors import Restart, Unsupported
from statesearch.jit.flow import Exit, Flow, Lessons
from statesearch.jit.hosts import Hosts
from statesearch.jit.interrupts import checkpoint
from statesearch.jit.ir import Ref
from statesearch.jit.numbers import hint_of
from statesearch.jit.reads import Converted
from statesearch.jit.scope import Scope
from statesearch.jit.storage import as_int, without_floats
from statesearch.jit.values import (
    NONE,
    UNSET,
    Bool,
    Host,
    Int,
    List,
    Maybe,
    Number,
    Opaque,
    Ragged,
    Stream,
    Value,
    View,
    describe,
)

# A call that goes round its loops this often is a fault, since Ctrl-C cannot reach machine code.
MAX_TICKS = 1 << 26


class Translator(Flow):
    """One pass over a function and all that it calls."""

    scope: Scope

    def __init__(
        self, lessons: Lessons, arguments: Sequence[object], memo: dict[int, Converted]
    ) -> None:
        super().__init__(lessons)
        self.hosts = Hosts(self, arguments, memo)
        self.lists: dict[int, List] = {}
        self.changed: list[int | None] = []  # the lists that were written to; None for an inner one
        self.rows_shared = False  # as `List.shared`, for all inner lists
        self.trips: int | None = None  # how often the innermost loop is likely to turn
        self.fields: dict[int, str] = {}  # by offset in the record: the cell that stands for it
        self.written: dict[int, None] = {}
        self.ticks = self.emit_first("alloca i64")
        self.entry.append(f"store i64 0, ptr {self.ticks}")

    def at(self, node: ast.stmt | ast.expr) -> None:
        """Messages name the user's line, also while our own code is being inlined."""
        checkpoint()
        if self.scope.file:
            self.where = f"{self.scope.file}:{node.lineno}"

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer, trail = getattr(self, "scope", scope), self.trail
        self.scope, self.trail = scope, scope.site
        try:
            yield
        finally:
            self.scope, self.trail = outer, trail

    def open_scope(self, scope: Scope) -> None:
        for name in scope.names:
            if (scope.node, name) in self.lessons.unbound:
                self.env[scope.site, name] = UNSET

    def close_scope(self, scope: Scope) -> None:
        for name in scope.names:
            self.env.pop((scope.site, name), None)

    def get(self, name: str) -> Value:
        owner, function = self.scope.owner(name), self.scope.function
        if owner is None:
            captured = function.obj.__code__.co_freevars
            if name in captured:
                return self.hosts.read(function, "cell", captured.index(name))
            return self.hosts.read(function, "global", name, constant=True)
        self.looked.append((owner.site, name))
        value = self.env.get((owner.site, name))
        if value is None:
            if (owner.node, name) in self.lessons.unbound:
                raise Unsupported(f"reads {name} after the call that it belongs to")
            self.lessons.unbound.add((owner.node, name))
            raise Restart
        if value is UNSET:
            raise self.fail(f"reads {name} before it is set")
        if isinstance(value, Maybe) and value.absent is UNSET:
            self.check(value.present, f"reads {name} before it is set")
            return value.value
        return value

    def set(self, name: str, value: Value) -> None:
        owner = self.scope.owner(name)
        if owner is None:
            raise Unsupported(f"changes {name}, which outlives the call")
        self.env[owner.site, name] = value

    def tick(self) -> None:
        """Count a turn of a loop."""
        if not self.scope.wrapping:
            ticks = self.plain("add", self.emit(f"load i64, ptr {self.ticks}"), 1)
            self.do(f"store i64 {ticks}, ptr {self.ticks}")
            self.check(self.compare("slt", ticks, MAX_TICKS), "loops for too long in one call")

    def solid(self, host: Host) -> Value:
        return self.hosts.solid(host)

    def drain(self, items: Value) -> Value:
        return eager.drain(self, items) if isinstance(items, Stream | View) else items

    def resumed(self, items: Value, since: int) -> Value:
        return eager.resumed(self, items, since)

    def move_together(self, exits: list[Exit], key: Hashable) -> None:
        lists.move_together(self, exits, key)

    def usable(self, value: Value) -> Value:
        """`value`, where None would be an error."""
        if isinstance(value, Maybe):
            self.check(value.present, "uses None as a value")
            value = value.value
        if isinstance(value, Opaque):
            raise Unsupported(value.cause, value.where)
        if value is NONE:
            raise self.fail("uses None as a value")
        return value

    def data(self, value: Value) -> Value:
        """As `usable`, with an object turned into its fields, and a `Ragged` into a `Seq`."""
        value = self.usable(self.solid(value) if isinstance(value, Host) else value)
        return sequences.evened(self, value) if isinstance(value, Ragged) else value

    def number(self, value: Value) -> Number:
        value = self.usable(value)
        if not isinstance(value, Number):
            raise Unsupported(f"uses {describe(value)} as a number")
        return value

    def integer(self, value: Value) -> Int:
        """An index or a count."""
        value = without_floats(self, self.usable(value), "uses a float where an int is needed")
        if not isinstance(value, Int | Bool) or (isinstance(value, Bool) and value.flavor.numpy):
            raise Unsupported(f"uses {describe(value)} where an int is needed")
        return Int(as_int(self, value), hint=hint_of(value))

    def constant(self, value: Value, what: str) -> int:
        """An int that must be known now. If it comes from the data, the code is tied to it."""
        hint = hint_of(self.integer(value))
        if hint is None:
            raise Unsupported(f"has {what} that is known only at run time")
        return self.hosts.pin(hint)

    def evaluate(self, node: ast.expr) -> Value:
        return expressions.evaluate(self, node)

    def test(self, node: ast.expr) -> Ref:
        return expressions.test(self, node)

    def execute(self, body: list[ast.stmt]) -> None:
        for node in body:
            statements.execute(self, node)

    def assign(self, target: ast.expr, value: Value) -> None:
        statements.assign(self, target, value)

    def call(self, callee: Value, *args: Value, **keywords: Value) -> Value:
        return calls.call(self, callee, list(args), keywords)

    def call_library(self, function: Callable[..., object], *args: Value) -> Value:
        return calls.call(self, Host(function, None), list(args), {})
