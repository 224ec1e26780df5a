"""Values that were pasted from Python. Nothing is evaluated."""

from __future__ import annotations

import ast
from typing import Any


def python_value(text: str) -> Any:
    """The value of an expression, with lists for tuples and sets. Raises SyntaxError."""
    try:
        return _value(ast.parse(text, mode="eval").body)
    except (ValueError, TypeError, RecursionError, MemoryError):
        raise SyntaxError("it is not a plain value") from None


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.Dict(keys, values) if all(keys):
            return {_key(key): _value(value) for key, value in zip(keys, values, strict=True)}
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return list(map(_value, items))
        case ast.Call(ast.Name("set"), []):
            return []
        case ast.Call(_, [argument], []):  # as in `np.float64(1.5)` or `float('inf')`
            return _value(argument)
    return ast.unparse(node).removeprefix("math.").removeprefix("np.")


def _key(node: Any) -> Any:
    return tuple(map(_key, node.elts)) if isinstance(node, ast.Tuple) else _value(node)
