"""The names of one inlined call, and where its `return`, `yield` and `break` lead."""

from __future__ import annotations

import ast
import os
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from types import CodeType

from statesearch.jit.definitions import children, is_ours
from statesearch.jit.ir.flow import OpenPath
from statesearch.jit.ir.value import Each
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.kinds.iteration import ROLLED, Unroll

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)


@dataclass(eq=False)
class Scope:
    """A function's or a comprehension's. A variable's key in the flow is `(site, name)`.

    function: the loaded function around this code, which has the globals and the closure.
    parent: the scope in whose text this one stands.
    caller: the scope that called.
    unroll: of a generator, what the loop over it has asked for.
    commuting: the operation that this code is part of, if that commutes with itself.
    """

    site: int
    node: ast.AST
    function: Host
    parent: Scope | None = None
    caller: Scope | None = None
    on_yield: Each | None = None
    unroll: Unroll = ROLLED
    commuting: Hashable = None
    returns: list[OpenPath] = field(default_factory=list)
    breaks: list[OpenPath] = field(default_factory=list)  # of the innermost loop
    continues: list[OpenPath] = field(default_factory=list)

    def __post_init__(self) -> None:
        function = self.function.obj
        self.names, self.globals = names_of(self.node)
        self.wrapping: bool = getattr(function, "__wrapping__", False)
        self.checks_arrays: bool = not hasattr(function, "__unchecked__") and (
            self.caller is None or self.caller.checks_arrays
        )
        self.file = None if is_ours(function) else os.path.basename(function.__code__.co_filename)

    def owner(self, name: str) -> Scope | None:
        """The scope whose variable this is; None for a global or a captured variable."""
        scope: Scope | None = self
        while scope is not None and name not in scope.names:
            scope = None if name in scope.globals else scope.parent
        return scope

    def is_global(self, name: str) -> bool:
        """Whether a name that has no owner is declared `global`."""
        return name in self.globals or bool(self.parent and self.parent.is_global(name))

    def callers(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.caller

    def mangled(self, name: str) -> str:
        """A private name, as Python spells it within a class."""
        if not name.startswith("__") or name.endswith("__"):
            return name
        cls = _class_around(self.function.obj.__code__).lstrip("_")
        return f"_{cls}{name}" if cls else name


def _class_around(code: CodeType) -> str:
    pairs = pairwise(code.co_qualname.split("."))
    return ["", *(name for name, inner in pairs if "<" not in name and inner != "<locals>")][-1]


@lru_cache(maxsize=4096)
def own_nodes(root: ast.AST) -> tuple[ast.AST, ...]:
    """What is under `root` and runs in its scope. Of a comprehension, only the walruses do."""
    is_function = isinstance(root, _FUNCTIONS)
    nodes = _body(root) if is_function else children(root)
    for node in nodes:
        if isinstance(node, _COMPREHENSIONS):
            nodes += [each.target for each in own_nodes(node) if isinstance(each, ast.NamedExpr)]
            nodes += [each for each in own_nodes(node) if isinstance(each, _COMPREHENSIONS)]
        elif isinstance(node, _FUNCTIONS):
            defaults = (*node.args.defaults, *filter(None, node.args.kw_defaults))
            nodes += [*defaults, *getattr(node, "decorator_list", ())]
        elif not isinstance(node, ast.ClassDef | ast.Name | ast.Constant):
            nodes += children(node)
    return tuple(nodes)


def _body(function: ast.AST) -> list[ast.AST]:
    body = function.body  # type: ignore[attr-defined]
    return list(body) if isinstance(body, list) else [body]


@lru_cache(maxsize=4096)
def bound_names(root: ast.AST) -> tuple[str, ...]:
    """The names that the code under `root` binds, by any of Python's ways to do so."""
    names: dict[str | None, None] = {}
    for node in [root] if isinstance(root, ast.Name) else own_nodes(root):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names[node.id] = None
        elif isinstance(node, ast.alias):
            names[node.asname or node.name.partition(".")[0]] = None
        elif isinstance(node, ast.MatchMapping):
            names[node.rest] = None
        else:  # a def, a class, an `except ... as` or a capture in a pattern
            names[getattr(node, "name", None)] = None
    return tuple(name for name in names if isinstance(name, str))


@lru_cache(maxsize=4096)
def names_of(root: ast.AST) -> tuple[tuple[str, ...], frozenset[str]]:
    """A scope's own variables, and the names that it declares global."""
    if isinstance(root, _COMPREHENSIONS):
        return tuple(
            n for clause in root.generators for n in bound_names(clause.target)
        ), frozenset()
    assert isinstance(root, _FUNCTIONS)
    declared = {
        name: type(node)
        for node in own_nodes(root)
        if isinstance(node, ast.Global | ast.Nonlocal)
        for name in node.names
    }
    parameters = [node.arg for node in children(root.args) if isinstance(node, ast.arg)]
    own = dict.fromkeys(name for name in (*parameters, *bound_names(root)) if name not in declared)
    return tuple(own), frozenset(name for name in declared if declared[name] is ast.Global)


@lru_cache(maxsize=4096)
def count_nodes(root: ast.AST, kinds: tuple[type, ...]) -> int:
    return sum(isinstance(node, kinds) for node in own_nodes(root))


@lru_cache(maxsize=1024)
def mentioned_names(root: ast.AST) -> tuple[str, ...]:
    return tuple(dict.fromkeys(node.id for node in ast.walk(root) if isinstance(node, ast.Name)))
