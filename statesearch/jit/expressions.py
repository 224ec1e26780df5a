"""Expressions."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from statesearch.jit import (
    calls,
    comparisons,
    displays,
    intrinsics,
    iteration,
    lists,
    methods,
    numbers,
    objects,
    sequences,
)
from statesearch.jit.errors import Unsupported
from statesearch.jit.hosts import literal
from statesearch.jit.ir import INT_MIN, Ref
from statesearch.jit.values import (
    NONE,
    Bool,
    Int,
    Number,
    Tuple,
    Value,
    describe,
)

if TYPE_CHECKING:
    from statesearch.jit.translator import Translator

_OPERATORS: dict[type, tuple[str, str]] = {
    ast.Add: ("+", "add"),
    ast.Sub: ("-", "sub"),
    ast.Mult: ("*", "mul"),
    ast.Div: ("/", "truediv"),
    ast.FloorDiv: ("//", "floordiv"),
    ast.Mod: ("%", "mod"),
    ast.Pow: ("**", "pow"),
    ast.LShift: ("<<", "lshift"),
    ast.RShift: (">>", "rshift"),
    ast.BitAnd: ("&", "and"),
    ast.BitOr: ("|", "or"),
    ast.BitXor: ("^", "xor"),
    ast.MatMult: ("@", "matmul"),
}
_UNARY: dict[type, str] = {ast.USub: "-", ast.UAdd: "+", ast.Invert: "~"}
_REFUSED: dict[type, str] = {
    ast.Set: "builds a set",
    ast.SetComp: "builds a set",
    ast.DictComp: "builds a dict",
    ast.Yield: "uses the value of a yield",
    ast.YieldFrom: "uses the value of a yield",
    ast.Slice: "slices in more than one dimension, or in place",
}


def evaluate(t: Translator, node: ast.expr) -> Value:
    t.at(node)
    match node:
        case ast.Name(name):
            return t.get(name)
        case ast.Constant(value):
            return literal(t, value)
        case ast.Attribute(owner, name):
            return attribute(t, evaluate(t, owner), name)
        case ast.Call():
            return calls.evaluate(t, node)
        case ast.BinOp(left, op, right):
            return operate(t, op, evaluate(t, left), evaluate(t, right))
        case ast.UnaryOp(ast.Not(), operand):
            return Bool(t.negate(test(t, operand)))
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value))) if -value == INT_MIN:
            return Int(INT_MIN)
        case ast.UnaryOp(op, operand):
            return numbers.unary(t, _UNARY[type(op)], t.number(evaluate(t, operand)))
        case ast.Compare(left, ops, operands):
            return _chain(t, evaluate(t, left), ops, operands)
        case ast.BoolOp(op, operands):
            return _and_or(t, isinstance(op, ast.And), operands)
        case ast.IfExp(condition, yes, no):
            return t.choose(test(t, condition), lambda: evaluate(t, yes), lambda: evaluate(t, no))
        case ast.NamedExpr(ast.Name(name), source):
            t.set(name, result := evaluate(t, source))
            return result
        case ast.Subscript(owner, ast.Slice() as bounds):
            return sequences.get_slice(t, evaluate(t, owner), slice_bounds(t, bounds))
        case ast.Subscript(owner, index):
            return sequences.get_item(t, evaluate(t, owner), evaluate(t, index))
        case ast.Tuple(items):
            return displays.tuple_of(t, items)
        case ast.List():
            return displays.list_of(t, node)
        case ast.Dict():
            return displays.dict_of(t, node)
        case ast.GeneratorExp():
            return iteration.comprehension(t, node)
        case ast.ListComp():
            return lists.collected(t, iteration.comprehension(t, node), iteration.COPYING)
        case ast.Lambda():
            return calls.closure(t, node)
        case ast.JoinedStr():
            return displays.skipped(t, node, Unsupported("uses a formatted string"))
    raise Unsupported(_REFUSED.get(type(node), f"uses {type(node).__name__}"))


def test(t: Translator, node: ast.expr) -> Ref:
    """The truth of an expression, whose operands then need no common shape."""
    if isinstance(node, ast.BoolOp):
        first, *rest = node.values
        if not rest:
            return test(t, first)
        tail = ast.BoolOp(node.op, rest)
        arms = [lambda: Bool(test(t, tail)), lambda: Bool(int(isinstance(node.op, ast.Or)))]
        yes, no = arms if isinstance(node.op, ast.And) else arms[::-1]
        return t.number(t.choose(test(t, first), yes, no)).ref
    return comparisons.truth(t, evaluate(t, node))


def iterable(t: Translator, node: ast.expr) -> Value:
    """What is only iterated over or searched: a list that is written out can be a tuple."""
    return displays.tuple_of(t, node.elts) if isinstance(node, ast.List) else evaluate(t, node)


def slice_bounds(t: Translator, node: ast.Slice) -> list[Value]:
    return [
        NONE if part is None else evaluate(t, part) for part in (node.lower, node.upper, node.step)
    ]


def attribute(t: Translator, owner: Value, name: str) -> Value:
    if name.startswith("__") and not name.endswith("__"):
        *outer, _ = t.scope.function.obj.__code__.co_qualname.split(".")
        if outer and outer[-1] != "<locals>":
            name = f"_{outer[-1].lstrip('_')}{name}"
    owner = t.usable(owner)
    return objects.attribute(t, owner, name) or methods.attribute(t, owner, name)


def operate(t: Translator, op: ast.AST, left: Value, right: Value, in_place: bool = False) -> Value:
    symbol, name = _OPERATORS[type(op)]
    left, right = t.usable(left), t.usable(right)
    if isinstance(left, Number) and isinstance(right, Number) and symbol != "@":
        return numbers.binary(t, symbol, left, right)
    method = objects.special(t, left, f"__i{name}__") if in_place else None
    if method := method or objects.special(t, left, f"__{name}__"):
        return t.call(method, right)
    alike = isinstance(left, Tuple) and isinstance(right, Tuple) and left.cls is right.cls
    if not alike and (method := objects.special(t, right, f"__r{name}__")):
        return t.call(method, left)
    if sequences.kind_of(left) == "str" and symbol in ("+", "%", "*"):
        return intrinsics.text_of(t, right)
    if in_place and sequences.kind_of(t.data(left)) != "tuple":
        lists.wants_to_change(t, left)
        raise Unsupported(f"changes {describe(left)} in place")
    if symbol == "+":
        return sequences.concatenate(t, t.data(left), t.data(right))
    if symbol == "*":
        items, count = (right, left) if isinstance(left, Number) else (left, right)
        return sequences.repeat(t, t.data(items), t.integer(count))
    raise Unsupported(f"applies {symbol} to {describe(left)} and {describe(right)}")


def _chain(t: Translator, left: Value, ops: list[ast.cmpop], operands: list[ast.expr]) -> Value:
    node = operands[0]
    searched = isinstance(ops[0], ast.In | ast.NotIn) and len(ops) == 1
    if searched and isinstance(node, ast.List | ast.Set):
        right = displays.tuple_of(t, node.elts)
    else:
        right = evaluate(t, node)
    result = comparisons.compare(t, ops[0], left, right)
    if len(ops) == 1:
        return result
    holds = comparisons.truth(t, result)
    failed = Bool(0, result.flavor) if isinstance(result, Bool) else result
    return t.choose(holds, lambda: _chain(t, right, ops[1:], operands[1:]), lambda: failed)


def _and_or(t: Translator, is_and: bool, operands: list[ast.expr]) -> Value:
    first = evaluate(t, operands[0])
    if len(operands) == 1:
        return first
    holds = comparisons.truth(t, first)
    if is_and:
        return t.choose(holds, lambda: _and_or(t, is_and, operands[1:]), lambda: first)
    return t.choose(holds, lambda: t.usable(first), lambda: _and_or(t, is_and, operands[1:]))
