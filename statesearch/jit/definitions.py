"""Finds a function's syntax tree, and makes sure that it is the code which is loaded."""

from __future__ import annotations
import __future__

import ast
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from operator import attrgetter
from types import CodeType, FunctionType
from typing import NamedTuple, TypeAlias, cast

from statesearch.jit.errors import Unsupported
from statesearch.jit.source_texts import TIMEIT_FILE, candidate_texts
from statesearch.support.ownership import is_our_file, owner_of

Definition: TypeAlias = ast.FunctionDef | ast.Lambda


def is_ours(function: FunctionType) -> bool:
    """Whether statesearch itself defines this: its globals never change, nor is it to blame."""
    return is_our_file(function.__code__.co_filename)


def is_foreign(function: FunctionType, caller: FunctionType) -> bool:
    """Whether `function` is in an installed library, and `caller` is not in the same one."""
    owner = owner_of(str(function.__globals__.get("__name__")))
    theirs, ours = (str(each.__module__).partition(".")[0] for each in (function, caller))
    return owner in ("python", "library") and theirs != ours


def definition_of(function: FunctionType) -> Definition:
    """The syntax tree of `function`. Raises Unsupported unless it compiles to the same code."""
    code = function.__code__
    found = _find(code, code.co_filename)
    if found is None:
        problem = "the code that is loaded" if any(candidate_texts(code)) else "available"
        where = f"{os.path.basename(code.co_filename)}:{code.co_firstlineno}"
        raise Unsupported(f"defines {code.co_name}, whose source is not {problem}", where)
    return found.definition


def text_of(code: CodeType) -> str:
    """The file or cell that `code` was compiled from, for another process. Empty if unknown."""
    found = _find(code, code.co_filename)
    return found.text if found else ""


class _ParsedFile(NamedTuple):
    text: str
    definition: Definition


@lru_cache(maxsize=1024)
def _find(code: CodeType, filename: str) -> _ParsedFile | None:
    """`filename` is for the cache: code objects from different files can be equal."""
    for text in candidate_texts(code):
        with suppress(SyntaxError, ValueError):
            definitions = _definitions_at(_parse(text), code)
            matching = [node for node in definitions if _is_definition_of(node, code)]
            if matching and (is_our_file(filename) or _compiles_to(text, code)):
                return _ParsedFile(text, matching[-1])
    return None


@lru_cache(maxsize=32)
def _parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def _definitions_at(parent: ast.AST, code: CodeType) -> Iterator[Definition]:
    """The definitions that begin on its first line, outer ones first."""
    line = code.co_firstlineno
    for node in children(parent):
        if isinstance(node, ast.FunctionDef | ast.Lambda) and _first_line(node) == line:
            yield node
            if getattr(node, "name", None) == code.co_name:
                return
        if not isinstance(node, ast.stmt) or _covers(node, line):
            yield from _definitions_at(node, code)


def children(node: ast.AST) -> list[ast.AST]:
    """As `ast.iter_child_nodes`, but faster: that took a tenth of a translation."""
    found = []
    for value in vars(node).values():
        if type(value) is list:
            found += [item for item in value if isinstance(item, ast.AST)]
        elif isinstance(value, ast.AST):
            found.append(value)
    return found


def _covers(statement: ast.stmt, line: int) -> bool:
    return line <= (statement.end_lineno or 0) and _first_line(statement) <= line


def _first_line(node: ast.stmt | ast.expr) -> int:
    """Python counts a definition from its first decorator."""
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def _is_definition_of(node: Definition, code: CodeType) -> bool:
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


def _compiles_to(text: str, code: CodeType) -> bool:
    """Whether `text` gives `code`, in any of the ways in which Python and its tools compile."""
    flags = code.co_flags & __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    return any(code in _code_objects(module, flags) for module in _arrangements(text, code))


def _arrangements(text: str, code: CodeType) -> Iterator[ast.Module]:
    module = _parse(text)
    yield module
    # Notebooks and the prompt compile each statement by itself, which gives other instructions.
    for statement in module.body:
        if _covers(statement, code.co_firstlineno):
            yield ast.Module([statement], [])
    if code.co_filename == TIMEIT_FILE:
        # %timeit runs the text inside a function, along with set-up that binds more variables.
        wrapper = ast.parse(f"def inner({', '.join(code.co_freevars)}): pass")
        cast(ast.FunctionDef, wrapper.body[0]).body = module.body
        yield wrapper
    # pytest's asserts mean what plain ones do, except that -O does not remove them.
    if __debug__ and "assert" in text and "_pytest.assertion.rewrite" in sys.modules:
        yield _with_pytest_asserts(text)


@lru_cache(maxsize=4)
def _with_pytest_asserts(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        module = ast.parse(text)
        sys.modules["_pytest.assertion.rewrite"].rewrite_asserts(module, text.encode())
    return module


@lru_cache(maxsize=32)
def _code_objects(module: ast.Module, flags: int) -> frozenset[CodeType]:
    with warnings.catch_warnings(action="ignore"):
        codes = [compile(module, "<source>", "exec", flags, dont_inherit=True)]
    for code in codes:
        codes.extend(constant for constant in code.co_consts if isinstance(constant, CodeType))
    return frozenset(codes)
