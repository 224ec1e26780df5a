"""Finds a function's syntax tree, and makes sure that it is the code which is loaded."""

from __future__ import annotations
import __future__

import ast
import linecache
import os
import warnings
from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter
from types import CodeType, FunctionType
from typing import TypeAlias

from statesearch.jit.errors import Unsupported

Definition: TypeAlias = ast.FunctionDef | ast.Lambda

_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + os.sep
_STANDARD_LIBRARY = (os.path.dirname(ast.__file__) + os.sep, "<frozen ")
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)


def is_ours(function: FunctionType) -> bool:
    """Whether statesearch itself defines this: its globals never change, nor is it to blame."""
    return function.__code__.co_filename.startswith(_PACKAGE)


def is_foreign(function: FunctionType, caller: FunctionType) -> bool:
    """Whether `function` is in an installed library, and `caller` is not in the same one."""
    path = function.__code__.co_filename
    installed = path.startswith(_STANDARD_LIBRARY) or "site-packages" in path
    theirs, ours = (str(each.__module__).partition(".")[0] for each in (function, caller))
    return installed and theirs != ours and not is_ours(function)


def definition_of(function: FunctionType) -> Definition:
    code = function.__code__
    found = _find(code, code.co_filename, is_ours(function))
    if isinstance(found, str):
        where = f"{os.path.basename(code.co_filename)}:{code.co_firstlineno}"
        raise Unsupported(f"defines {code.co_name}, whose source {found}", where)
    return found


@lru_cache(maxsize=1024)
def _find(code: CodeType, filename: str, ours: bool) -> Definition | str:
    """The definition, or what is wrong with the source."""
    linecache.checkcache(filename)
    text = "".join(linecache.getlines(filename))
    if not text:
        return "is not available"
    try:
        module, starts = _parse(text)
        nodes = [node for node in starts.get(code.co_firstlineno, []) if _holds(node, code)]
        if nodes and (ours or _is_loaded(code, text, module)):
            return nodes[-1]
    except (SyntaxError, ValueError):
        pass
    return "is not the code that is loaded"


@lru_cache(maxsize=32)
def _parse(text: str) -> tuple[ast.Module, dict[int, list[Definition]]]:
    """A file's tree, and its definitions by their first line, outer ones first."""
    with warnings.catch_warnings(action="ignore"):
        module = ast.parse(text)
    starts: dict[int, list[Definition]] = {}
    nodes = ast.walk(module) if "lambda" in text else _statements(module)
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            first = [*getattr(node, "decorator_list", ()), node][0]
            starts.setdefault(first.lineno, []).append(node)
    return module, starts


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    for name in ("body", "orelse", "handlers", "finalbody", "cases"):
        for child in getattr(node, name, ()):
            yield child
            yield from _statements(child)


def _holds(node: Definition, code: CodeType) -> bool:
    """Tells apart the lambdas of one line by the columns of their instructions."""
    if isinstance(node, ast.FunctionDef):
        return node.name == code.co_name
    body = node.body
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column is not None and end_column
    ]
    if not spans:  # Python 3.12 gives no columns for `lambda state: 0`
        return code.co_name == "<lambda>" and _gives_same_constant(node, code)
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    inside = all(start <= first and last <= end for first, last in spans)
    return code.co_name == "<lambda>" and inside


def _gives_same_constant(node: ast.Lambda, code: CodeType) -> bool:
    if any(isinstance(each, ast.Name | ast.Lambda) for each in ast.walk(node.body)):
        return False
    constants = compile(ast.Expression(node), "<source>", "eval", dont_inherit=True).co_consts
    ours = next(each for each in reversed(constants) if isinstance(each, CodeType))
    parts = attrgetter("co_code", "co_consts", "co_varnames", "co_argcount")
    return repr(parts(ours)) == repr(parts(code))


def _is_loaded(code: CodeType, text: str, module: ast.Module) -> bool:
    flags = code.co_flags & __future__.annotations.compiler_flag
    if code in _codes(text, flags, None):
        return True
    # A notebook compiles each statement of a cell by itself, which gives other instructions.
    ends = [statement.end_lineno or 0 for statement in module.body]
    statement = next((index for index, end in enumerate(ends) if end >= code.co_firstlineno), 0)
    return code in _codes(text, flags, statement)


@lru_cache(maxsize=32)
def _codes(text: str, flags: int, statement: int | None) -> frozenset[CodeType]:
    module = _parse(text)[0]
    if statement is not None:
        module = ast.Module([module.body[statement]], [])
    with warnings.catch_warnings(action="ignore"):
        codes = [compile(module, "<source>", "exec", flags, dont_inherit=True)]
    for code in codes:
        codes.extend(constant for constant in code.co_consts if isinstance(constant, CodeType))
    return frozenset(codes)


@lru_cache(maxsize=4096)
def own_nodes(root: ast.AST) -> tuple[ast.AST, ...]:
    """What is under `root` and in its scope. Of a comprehension, only the walruses are."""
    nodes = list(ast.iter_child_nodes(root))
    for node in nodes:
        if isinstance(node, _COMPREHENSIONS):
            nodes += [each.target for each in ast.walk(node) if isinstance(each, ast.NamedExpr)]
        elif not isinstance(node, (*_SCOPES, ast.Name, ast.Constant)):
            nodes += ast.iter_child_nodes(node)
    return tuple(nodes)


@lru_cache(maxsize=4096)
def assigned_names(root: ast.AST) -> tuple[str, ...]:
    """The variables that the code under `root` binds."""
    names: dict[str, None] = {}
    for node in (root, *own_nodes(root)):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names[node.id] = None
        elif isinstance(node, ast.arg):
            names[node.arg] = None
        elif isinstance(node, ast.FunctionDef) and node is not root:
            names[node.name] = None
        elif isinstance(node, ast.alias):
            names[node.asname or node.name.partition(".")[0]] = None
    for node in own_nodes(root):
        if isinstance(node, ast.Nonlocal | ast.Global):
            for name in node.names:
                names.pop(name, None)
    return tuple(names)


@lru_cache(maxsize=4096)
def count_nodes(root: ast.AST, kinds: tuple[type, ...]) -> int:
    return sum(isinstance(node, kinds) for node in own_nodes(root))
