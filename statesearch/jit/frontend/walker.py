"""What the walks over expressions, statements and calls share: scopes and their variables."""

from __future__ import annotations

import ast
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import FunctionType
from typing import Any

from statesearch.jit.errors import Restart, Unsupported
from statesearch.jit.frontend.memo_forms import Memo
from statesearch.jit.frontend.scope import Scope
from statesearch.jit.interrupts import checkpoint
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import UNSET, OrderDependent, Value


class SyntaxWalker(Context):
    """A context that knows where in the source it is.

    refusals: each with the user's function that it lies in. See `refusals`.
    recovers: whether to go on past a refusal here.
    """

    scope: Scope
    refusals: list[tuple[Unsupported, FunctionType]]
    python_calls: list[Any]
    recovers = True
    memos: dict[ast.AST, Memo]  # those of the functions so far

    @abstractmethod
    def evaluate(self, node: ast.expr) -> Value:
        """An expression."""

    @abstractmethod
    def test(self, node: ast.expr) -> Ref:
        """The truth of an expression."""

    @abstractmethod
    def execute(self, body: Sequence[ast.stmt]) -> None:
        """Statements."""

    @abstractmethod
    def assign(self, target: ast.expr, value: Value) -> None:
        """The left side of an assignment."""

    def at(self, node: ast.stmt | ast.expr | ast.pattern) -> None:
        """Messages name the user's line, also while our own code is being inlined."""
        if self.scope.file:
            self.where = f"{self.scope.file}:{node.lineno}"

    def _enter(self, scope: Scope) -> None:
        self.scope, self.call_site = scope, scope.site
        self.wrapping, self.in_our_code = scope.wrapping, scope.file is None
        self.commuting, self.checks_arrays = scope.commuting, scope.checks_arrays

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer, call_site, commuting = getattr(self, "scope", scope), self.call_site, self.commuting
        checkpoint()
        self._enter(scope)
        try:
            yield
        finally:
            self._enter(outer)
            self.call_site, self.commuting = call_site, commuting

    def open_scope(self, scope: Scope) -> None:
        for name in scope.names:
            if self.knows("unbound", scope.node, name):
                self.variables[scope.site, name] = UNSET

    def close_scope(self, scope: Scope) -> None:
        for name in scope.names:
            self.variables.pop((scope.site, name), None)

    def peek(self, name: str) -> Value:
        """What a variable holds, for a look at its kind."""
        owner = self.scope.owner(name)
        return self.variables.get(owner and (owner.site, name), UNSET)

    def get(self, name: str) -> Value:
        owner = self.scope.owner(name)
        if owner is None:
            return self._outer(name)
        self.note_reads(key := (owner.site, name))
        value = self.variables.get(key)
        if value is None:
            if self.note("unbound", owner.node, name):
                raise Restart
            raise Unsupported(f"reads {name} after the call that it belongs to")
        for each in value.alternatives():
            if isinstance(each, OrderDependent):
                raise each.refusal(self)
        if UNSET not in value.alternatives():
            return value

        def bound(each: Value) -> Value:
            self.check(int(each is not UNSET), f"reads {name} before it is set")
            return each

        return value.split(self, bound)

    def _outer(self, name: str) -> Value:
        scope = self.scope
        captured, spelt = scope.function.obj.__code__.co_freevars, scope.mangled(name)
        if spelt in captured and not scope.is_global(name):
            return self.objects.read(scope.function, "cell", captured.index(spelt))
        return self.objects.read(scope.function, "global", spelt, constant=True)

    def set(self, name: str, value: Value) -> None:
        owner = self.scope.owner(name)
        if owner is None:
            raise Unsupported(f"changes {name}, which outlives the call")
        self.note_writes(key := (owner.site, name))
        self.variables[key] = value
