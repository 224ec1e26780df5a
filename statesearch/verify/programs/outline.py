"""Reads just enough of a solution's source to tell what to run."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

# A comment, a literal or a directive, any of which may hold a brace: `// }`, `"{"`, `#define`.
_NOT_CODE = r"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|(?m:^[ \t]*#.*)"""
_READS_INPUT = (
    r"\b(?:cin(?!\.tie)\b|scanf|getchar\w*|stdin|System\.`?in|read(?:Line|ln\w*)|f?read ?\()"
)
_PYTHON_READS_INPUT = r"\b(?:input\(|stdin\b|fileinput\b|open\(0|read\(0)"
_MAIN = r"\bmain\s*\("
# The end of a method's heading: `int go(vector<int>& a) const`, or `fun go(a: Int): Int`.
_HEADING = r"(\w+)\s*\(([^()]*)\)[^();]*$"


class Method(NamedTuple):
    name: str
    parameters: str
    arity: int
    body: str
    is_public: bool


def pasted_methods(source: str, is_python: bool) -> list[Method] | None:
    """The methods of `class Solution`; None for a whole program, which reads its own input."""
    if is_python:
        return _python_methods(ast.parse(source))
    code = re.sub(_NOT_CODE, " ", source)
    if re.search(_MAIN, code) and re.search(_READS_INPUT, code):
        return None
    return next((list(_methods(x)) for name, _, x in _classes(source) if name == "Solution"), None)


def main_class(source: str) -> str:
    """The JVM class that has `main`. A Kotlin function outside any class is in `MainKt`."""
    return next((name for name, _, body in _classes(source) if re.search(_MAIN, body)), "MainKt")


def public_class(source: str) -> str:
    """The class after which a Java file must be named."""
    return next((name for name, heading, _ in _classes(source) if "public" in heading), "Solution")


def _classes(source: str) -> Iterator[tuple[str, list[str], str]]:
    """The name, the words of the heading, and the body of each outermost class."""
    for heading, body in _blocks(re.sub(_NOT_CODE, " ", source)):
        if names := re.findall(r"\b(?:class|struct|object)\s+(\w+)", heading):
            yield names[-1], heading.split(), body


def entries(methods: list[Method], arity: int) -> list[Method]:
    """The methods that may be the judge's: they fit the input, and are no other's helpers."""
    methods = [each for each in methods if each.name not in ("main", "Solution")]

    def is_helper(method: Method) -> bool:
        return any(re.search(rf"\b{method.name}\(", x.body) for x in methods if x is not method)

    fitting = [each for each in methods if each.arity == arity and each.is_public]
    return [each for each in fitting if not is_helper(each)] or fitting


def _python_methods(tree: ast.Module) -> list[Method] | None:
    classes = [x for x in tree.body if isinstance(x, ast.ClassDef) and x.name == "Solution"]
    if not classes or re.search(_PYTHON_READS_INPUT, ast.unparse(tree)):
        return None
    methods = []
    for node in classes[-1].body:
        if isinstance(node, ast.FunctionDef):
            names = [each.arg for each in node.args.args if each.arg not in ("self", "cls")]
            body, is_public = ast.unparse(node), not node.name.startswith("_")
            methods.append(Method(node.name, ", ".join(names), len(names), body, is_public))
    return methods


def _methods(code: str) -> Iterator[Method]:
    in_private_part = False
    # A Kotlin function may be an expression with no braces: `fun go(a: Int) = a`.
    code = re.sub(r"(\bfun\s+\w+\s*\([^()]*\)[^={]*)=\s*([^{}\n]*)$", r"\1{\2}", code, flags=re.M)
    for heading, body in _blocks(code):
        for label in re.findall(r"\b(public|private|protected)\s*:", heading):
            in_private_part = label != "public"
        if found := re.search(_HEADING, heading):
            line = re.split(r"[;:\n]", heading[: found.start()])[-1]
            arity = len(re.findall(r"[^,\s][^,]*", re.sub(r"<[^<>]*>", "", found[2])))
            is_public = not (
                in_private_part or {"private", "class", "record", "="} & {*line.split()}
            )
            yield Method(found[1], " ".join(found[2].split()), arity, body, is_public)


def _blocks(code: str) -> Iterator[tuple[str, str]]:
    """For each outermost pair of braces, the text since the previous pair, and the text inside."""
    depth = begin = opening = 0
    for brace in re.finditer("[{}]", code):
        depth += 1 if brace[0] == "{" else -1
        if brace[0] == "{" and depth == 1:
            opening = brace.start()
        elif depth == 0:
            yield code[begin:opening], code[opening + 1 : brace.start()]
            begin = brace.end()
