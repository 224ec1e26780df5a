"""The names of one inlined call, and where its `return`, `yield` and `break` lead."""

from __future__ import annotations

import ast
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from statesearch.jit.flow import Exit
from statesearch.jit.frontend.source import is_ours
from statesearch.jit.values import Host, Value


@dataclass(eq=False)
class Scope:
    """A function's or a comprehension's. A variable's key in the flow is `(site, name)`.

    function: the loaded function around this code, which has the globals and the closure.
    parent: the scope in whose text this one stands.
    caller: the scope that called.
    """

    site: int
    node: ast.AST
    names: tuple[str, ...]
    function: Host
    parent: Scope | None = None
    caller: Scope | None = None
    on_yield: Callable[[Value], object] | None = None
    returns: list[Exit] = field(default_factory=list)
    loops: list[tuple[list[Exit], list[Exit]]] = field(default_factory=list)  # break, continue

    def __post_init__(self) -> None:
        function = self.function.obj
        self.wrapping: bool = getattr(function, "__wrapping__", False)
        self.file = None if is_ours(function) else os.path.basename(function.__code__.co_filename)

    def owner(self, name: str) -> Scope | None:
        """The scope whose variable this is; None for a global or a captured variable."""
        scope: Scope | None = self
        while scope is not None and name not in scope.names:
            scope = scope.parent
        return scope

    def callers(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.caller
