"""Finds the lines of a plugin that compare an int with a str, which are never equal.

Only running the code shows the types. So the plugin's functions are given, for a while, code in
which each `==`, `!=`, `in` and `match` reports its operands. A line is suspect only if it mixed the
two kinds every time that it ran, which spares data that rightly holds both.
"""

from __future__ import annotations

import ast
import gc
import linecache
import operator
import os
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import islice
from numbers import Integral
from pathlib import Path
from types import CodeType, FunctionType, WrapperDescriptorType
from typing import Any

from statesearch.cases.function_case import FunctionCall
from statesearch.core.forms import takes_cost
from statesearch.core.model import Model
from statesearch.errors import brief
from statesearch.inputs.source import Source
from statesearch.plugin.loaded import Plugin, is_function
from statesearch.verify.budget import CheckBudget
from statesearch.verify.walk import Walk

SAMPLE_CASES, SAMPLE_STATES = 20, 500  # how much of an input to walk
MOST_STATES = 20_000  # the walk goes on up to this while a comparison is suspect

# Stands in the rewritten code for the probe, since a syntax tree can hold only plain constants.
_PLACEHOLDER = "<statesearch comparison probe>"
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "In": lambda item, container: item in container,
    "NotIn": lambda item, container: item not in container,
}
_CONTAINERS = (tuple, list, set, frozenset, dict, range)
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


@dataclass
class _Site:
    """One comparison in the source.

    example: two values that it could never find equal.
    cleared: whether it has also met values that could be.
    """

    file: str
    node: ast.Compare | ast.Match
    example: tuple[object, object] | None = None
    cleared: bool = False


class ComparisonProbe:
    """Watches the functions of some files, and of their helper modules in the same folders."""

    def __init__(self, files: Iterable[str]) -> None:
        self._sites: list[_Site] = []
        self._probed: dict[tuple[str, CodeType], CodeType] = {}
        files = set(files)
        by_file: defaultdict[str, list[FunctionType]] = defaultdict(list)
        for each in gc.get_objects():
            if type(each) is FunctionType:
                by_file[each.__code__.co_filename].append(each)
        self._functions: list[FunctionType] = []
        for file, functions in by_file.items():
            if file in files or any(_is_helper(file, plugin) for plugin in files):
                self._rewrite(file)
                self._functions += [x for x in functions if _key(x.__code__) in self._probed]

    @property
    def is_undecided(self) -> bool:
        """Whether any comparison is suspect, so that more of the space might clear it."""
        return any(site.example and not site.cleared for site in self._sites)

    def warnings(self) -> Iterator[str]:
        """A message for each suspect comparison."""
        for site in sorted(self._sites, key=lambda site: (site.file, site.node.lineno)):
            if site.example and not site.cleared:
                first, second = map(brief, site.example)
                code = ast.unparse(site.node).splitlines()[0]
                yield (
                    f"{os.path.basename(site.file)}:{site.node.lineno}: `{code}` compares an int"
                    f" with a str ({first} and {second}), and those are never equal; convert one"
                    " of them, or for a grid of characters use read_grids(..., text=True)"
                )

    def run(self, plugin: Plugin, source: Source, budget: CheckBudget) -> None:
        """Parse an input and walk some of its spaces, with the comparisons watched."""
        # Any fault here is for the other checks to report.
        with suppress(Exception), self._watching():
            for case in islice(plugin.spaces(source), SAMPLE_CASES):
                if is_function(case):
                    limits = replace(budget.for_search(), max_states=MOST_STATES)
                    FunctionCall(limits, "interpreted").run(plugin, case)
                else:
                    self._walk(budget.model(case), budget)

    def _walk(self, model: Model, budget: CheckBudget) -> None:
        walk = Walk(model.starts, MOST_STATES)
        paid = (0,) if takes_cost(model.successors) else ()
        for count, (state, _) in enumerate(walk):
            if count % SAMPLE_STATES == SAMPLE_STATES - 1 and not self.is_undecided:
                return
            for hint in filter(None, (model.heuristic, model.dominance)):
                hint(state)
            model.is_goal(state)
            with suppress(LookupError):  # as at a goal that has no moves
                for child, *_ in islice(model.successors(state, *paid), MOST_STATES):
                    budget.check()
                    walk.reach(child)

    @contextmanager
    def _watching(self) -> Iterator[None]:
        """Functions that run inside this report their comparisons."""
        originals = [function.__code__ for function in self._functions]
        try:
            for function, code in zip(self._functions, originals, strict=True):
                function.__code__ = self._probed.get(_key(code), code)
            yield
        finally:
            for function, code in zip(self._functions, originals, strict=True):
                function.__code__ = code

    def compare(self, number: int, name: str, left: Any, right: Any) -> Any:
        """What the rewritten code calls in place of a comparison."""
        site = self._sites[number]
        if not site.cleared:
            if name in ("Eq", "NotEq"):
                self._note(site, left, [right])
            elif isinstance(right, _CONTAINERS):
                self._note(site, left, right[:1] if isinstance(right, range) else right)
        return _OPERATORS[name](left, right)

    def subject(self, number: int, value: Any, patterns: tuple[Any, ...]) -> Any:
        """What the rewritten code calls on the subject of a `match`."""
        self._note(self._sites[number], value, patterns)
        return value

    def _note(self, site: _Site, value: object, others: Iterable[object]) -> None:
        for other in others:
            if not _never_equal(value, other):
                site.cleared = True
                return
            site.example = site.example or (value, other)

    def _rewrite(self, file: str) -> None:
        """Code that does not match its source any more finds no entry, and is left alone."""
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            tree = ast.parse("".join(linecache.getlines(file)))
            plain = compile(tree, file, "exec", dont_inherit=True)
            tree = ast.fix_missing_locations(_Rewriter(file, tree, self._sites).visit(tree))
            self._pair(plain, compile(tree, file, "exec", dont_inherit=True))

    def _pair(self, plain: CodeType, rewritten: CodeType) -> CodeType:
        """Put the probe into rewritten code, and note which plain code each part stands for."""
        inner = (each for each in plain.co_consts if isinstance(each, CodeType))
        constants = [
            self._pair(next(inner, each), each)
            if isinstance(each, CodeType)
            else (self if isinstance(each, str) and each == _PLACEHOLDER else each)
            for each in rewritten.co_consts
        ]
        self._probed[_key(plain)] = probed = rewritten.replace(co_consts=tuple(constants))
        return probed


class _Rewriter(ast.NodeTransformer):
    """Turns comparisons into calls of the probe, and lists them in `sites`."""

    def __init__(self, file: str, tree: ast.AST, sites: list[_Site]) -> None:
        self._file, self._sites = file, sites
        # A str that the code returns or yields may be a rare value, such as the state "done".
        given = (node.value for node in ast.walk(tree) if isinstance(node, ast.Return | ast.Yield))
        self._sentinels = {text for value in given for text in _named_texts(value)}

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        name, operands = type(node.ops[0]).__name__, [node.left, *node.comparators]
        is_sentinel = any(self._sentinels.intersection(_named_texts(each)) for each in operands)
        if len(node.ops) > 1 or name not in _OPERATORS or is_sentinel:
            self.generic_visit(node)
            return node
        number = self._add(node)
        self.generic_visit(node)
        return _call("compare", node, number, ast.Constant(name), node.left, node.comparators[0])

    def visit_Match(self, node: ast.Match) -> ast.stmt:
        tops = (case.pattern for case in node.cases)
        patterns = [
            p for top in tops for p in (top.patterns if type(top) is ast.MatchOr else [top])
        ]
        values = [pattern.value for pattern in patterns if isinstance(pattern, ast.MatchValue)]
        literal = all(isinstance(value, ast.Constant) for value in values)
        is_plain = all(isinstance(pattern, ast.MatchValue | ast.MatchAs) for pattern in patterns)
        is_sentinel = any(self._sentinels.intersection(_named_texts(each)) for each in values)
        number = self._add(node) if literal and is_plain and not is_sentinel else None
        self.generic_visit(node)
        if number:
            node.subject = _call(
                "subject", node, number, node.subject, ast.Tuple(values, ast.Load())
            )
        return node

    def _add(self, node: ast.Compare | ast.Match) -> ast.Constant:
        self._sites.append(_Site(self._file, deepcopy(node)))
        return ast.Constant(len(self._sites) - 1)


def _call(method: str, place: ast.AST, *arguments: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Constant(_PLACEHOLDER), method, ast.Load())
    return ast.copy_location(ast.Call(function, list(arguments), []), place)


def _named_texts(node: ast.expr | None) -> Iterator[str]:
    """The str literals and the names of constants that an expression is directly made of."""
    match node:
        case ast.Constant(value=str(text)):
            yield repr(text)
        case ast.Name(id=name) | ast.Attribute(attr=name) if name.isupper():
            yield name
        case ast.Tuple(elts=parts) | ast.List(elts=parts) | ast.Set(elts=parts):
            for part in parts:
                yield from _named_texts(part)
        case ast.IfExp(body=first, orelse=second):
            yield from _named_texts(first)
            yield from _named_texts(second)
        case ast.ListComp(elt=item) | ast.GeneratorExp(elt=item):
            yield from _named_texts(item)


def _never_equal(first: object, second: object) -> bool:
    """Whether one is an int where the other is a str. A subclass may have its own `==`."""
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and any(map(_never_equal, first, second))
    text, number = (first, second) if isinstance(first, str) else (second, first)
    is_plain = all(isinstance(type(each).__eq__, WrapperDescriptorType) for each in (text, number))
    return isinstance(text, str) and isinstance(number, Integral) and is_plain


def _is_helper(file: str, plugin: str) -> bool:
    """Whether a file lies in the plugin's folder, and is no library that is installed there."""
    if os.path.basename(os.path.dirname(plugin)) not in file:
        return False  # most of the loaded files, for which `Path` would be slow
    path, folder = Path(file), Path(plugin).parent
    if folder.name in _LIBRARY_FOLDERS or not path.is_relative_to(folder):
        return False
    libraries = (Path(__file__).parents[1], Path(os.__file__).parent)  # ours, and Python's
    if any(path.is_relative_to(each) and each.is_relative_to(folder) for each in libraries):
        return False
    return _LIBRARY_FOLDERS.isdisjoint(path.relative_to(folder).parts)


def _key(code: CodeType) -> tuple[str, CodeType]:
    return code.co_filename, code
