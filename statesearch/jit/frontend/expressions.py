"""Expressions."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import Any

from statesearch.jit.builtins import formatting
from statesearch.jit.errors import Unsupported
from statesearch.jit.frontend import calls, displays, edits, memos
from statesearch.jit.frontend.functions import Closure
from statesearch.jit.frontend.walker import SyntaxWalker
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.value import NONE, Value
from statesearch.jit.kinds.dropped import Dropped
from statesearch.jit.kinds.numbers import Bool

SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.LShift: "<<", ast.RShift: ">>", ast.MatMult: "@"},
    **{ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.USub: "-", ast.UAdd: "+", ast.Invert: "~"},
}


def evaluate(t: SyntaxWalker, node: ast.expr) -> Value:
    t.at(node)
    if rule := _RULES.get(type(node)):
        value = rule(t, node)
        return memos.opened(t, t.memos[node], value) if node in t.memos else value
    if isinstance(node, ast.Yield | ast.YieldFrom):
        raise Unsupported("uses the value of a yield")
    raise Unsupported(
        "slices in several dimensions"
        if isinstance(node, ast.Slice)
        else f"uses {type(node).__name__}"
    )


def test(t: SyntaxWalker, node: ast.expr) -> Ref:
    """The truth of an expression, whose operands then need no common shape."""
    if isinstance(node, ast.BoolOp):
        return _test_all(t, isinstance(node.op, ast.And), node.values)
    return t.truth(evaluate(t, node))


def _test_all(t: SyntaxWalker, is_and: bool, operands: Sequence[ast.expr]) -> Ref:
    first = test(t, operands[0])
    if len(operands) == 1:
        return first
    arms = [lambda: _test_all(t, is_and, operands[1:]), lambda: int(not is_and)]
    return t.choose_flag(first, *arms[:: 1 if is_and else -1])


def slice_bounds(t: SyntaxWalker, node: ast.Slice) -> list[Value]:
    return [evaluate(t, part) if part else NONE for part in (node.lower, node.upper, node.step)]


def _subscript(t: SyntaxWalker, node: ast.Subscript) -> Value:
    if isinstance(node.slice, ast.Slice):
        whole, bounds = evaluate(t, node.value), slice_bounds(t, node.slice)
        return whole if isinstance(whole, Dropped) else t.get_slice(whole, bounds)
    return t.get_item(displays.iterable(t, node.value), evaluate(t, node.slice))


def _unary(t: SyntaxWalker, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return Bool(t.negate(test(t, node.operand)))
    number: Any = getattr(node.operand, "value", None)
    if isinstance(node.op, ast.USub) and type(number) in (int, float, complex):
        return t.objects.constant(-number)
    return t.unary(SYMBOLS[type(node.op)], evaluate(t, node.operand))


def _binary(t: SyntaxWalker, node: ast.BinOp) -> Value:
    return edits.spliced(t, node) or t.operate(
        SYMBOLS[type(node.op)], evaluate(t, node.left), evaluate(t, node.right)
    )


def _compare(t: SyntaxWalker, left: Value, ops: list[ast.cmpop], operands: list[ast.expr]) -> Value:
    op, node = ops[0], operands[0]
    if isinstance(op, ast.In | ast.NotIn) and len(ops) == 1:
        right = (
            displays.tuple_of(t, node.elts)
            if isinstance(node, ast.Set)
            else displays.iterable(t, node)
        )
    else:
        right = evaluate(t, node)
    if type(op) in SYMBOLS:
        result = t.operate(SYMBOLS[type(op)], left, right)
    else:
        holds = (
            t.contains(right, left)
            if isinstance(op, ast.In | ast.NotIn)
            else t.identical(left, right)
        )
        result = Bool(t.negate(holds) if isinstance(op, ast.IsNot | ast.NotIn) else holds)
    if len(ops) == 1:
        return result
    failed = Bool(0, result.flavor) if isinstance(result, Bool) else result
    return t.choose(
        t.truth(result), lambda: _compare(t, right, ops[1:], operands[1:]), lambda: failed
    )


def _and_or(t: SyntaxWalker, is_and: bool, operands: Sequence[ast.expr]) -> Value:
    first = evaluate(t, operands[0])
    if len(operands) == 1:
        return first

    def truthy() -> Value:
        return first.split(t, lambda each: each if each is not NONE else t.check(0, "is None"))

    rest = lambda: _and_or(t, is_and, operands[1:])  # noqa: E731
    return t.choose(t.truth(first), *((rest, lambda: first) if is_and else (truthy, rest)))


def _walrus(t: SyntaxWalker, node: ast.NamedExpr) -> Value:
    t.set(node.target.id, value := evaluate(t, node.value))
    return value


def _formatted_value(t: SyntaxWalker, node: ast.FormattedValue) -> Value:
    value = evaluate(t, node.value)
    spec = [evaluate(t, piece) for piece in getattr(node.format_spec, "values", ())]
    return formatting.field(t, value, spec, chr(node.conversion) if node.conversion > 0 else None)


_RULES: dict[type, Callable[[SyntaxWalker, Any], Value]] = {
    ast.Name: lambda t, node: t.get(node.id),
    ast.Constant: lambda t, node: t.objects.constant(node.value),
    ast.Attribute: lambda t, node: t.attribute(evaluate(t, node.value), t.scope.mangled(node.attr)),
    ast.Subscript: _subscript,
    ast.Call: calls.evaluate,
    ast.UnaryOp: _unary,
    ast.BinOp: _binary,
    ast.Compare: lambda t, node: _compare(t, evaluate(t, node.left), node.ops, node.comparators),
    ast.BoolOp: lambda t, node: _and_or(t, isinstance(node.op, ast.And), node.values),
    ast.IfExp: lambda t, n: t.choose(
        test(t, n.test), lambda: evaluate(t, n.body), lambda: evaluate(t, n.orelse)
    ),
    ast.NamedExpr: _walrus,
    ast.Lambda: Closure.of,
    ast.Tuple: lambda t, node: edits.spliced(t, node) or displays.tuple_of(t, node.elts),
    ast.List: displays.list_of,
    ast.Set: displays.set_of,
    ast.Dict: displays.dict_of,
    **dict.fromkeys(
        (ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp), displays.collected
    ),
    ast.JoinedStr: lambda t, node: formatting.assembled(t, [evaluate(t, x) for x in node.values]),
    ast.FormattedValue: _formatted_value,
}
