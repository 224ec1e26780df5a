"""Statements."""

from __future__ import annotations

import ast
import sys
from typing import TYPE_CHECKING

from statesearch.jit import calls, expressions, iteration, library, lists, native, sequences
from statesearch.jit.errors import Unsupported
from statesearch.jit.flow import Exit
from statesearch.jit.frontend.source import assigned_names, count_nodes
from statesearch.jit.values import (
    NONE,
    Fields,
    List,
    Native,
    Number,
    Stream,
    Tuple,
    Value,
    View,
    describe,
)

if TYPE_CHECKING:
    from statesearch.jit.translator import Translator

YIELDS = (ast.Yield, ast.YieldFrom)
# A loop of known length is unrolled while it stays under this many nodes of syntax.
UNROLLED_NODES = 600

_REFUSED = {
    ast.Try: "uses try",
    ast.TryStar: "uses try",
    ast.ImportFrom: "imports inside a function",
    ast.With: "uses with",
    ast.Match: "uses match",
    ast.Delete: "uses del",
    ast.ClassDef: "defines a class inside a function",
}


def execute(t: Translator, node: ast.stmt) -> None:
    t.at(node)
    match node:
        case ast.Expr(ast.Yield(value)):
            _yield(t, NONE if value is None else t.evaluate(value))
        case ast.Expr(ast.YieldFrom(value)):
            iteration.iterate(t, expressions.iterable(t, value), lambda item: _yield(t, item))
        case ast.Expr(ast.Constant()) | ast.Pass() | ast.Nonlocal() | ast.Global():
            pass
        case ast.Expr(value):
            t.evaluate(value)
        case ast.Assign(targets, value):
            result = t.evaluate(value)
            for target in targets:
                assign(t, target, result)
        case ast.AnnAssign(target, _, value):
            if value is not None:
                assign(t, target, t.evaluate(value))
        case ast.AugAssign():
            _augment(t, node)
        case ast.If(test, body, orelse):
            t.choose(t.test(test), lambda: t.execute(body), lambda: t.execute(orelse))
        case ast.For():
            _for(t, node)
        case ast.While():
            _while(t, node)
        case ast.Break() | ast.Continue():
            raise t.leave(t.scope.loops[-1][isinstance(node, ast.Continue)])
        case ast.Return(value):
            raise t.leave(
                t.scope.returns, returned(t, NONE if value is None else t.evaluate(value))
            )
        case ast.Delete([ast.Subscript(owner, index)]) if not isinstance(index, ast.Slice):
            t.call_library(
                library.pop_at, lists.changeable(t, t.evaluate(owner)), t.evaluate(index)
            )
        case ast.Import(names):
            for alias in names:
                t.set(alias.asname or alias.name, _module(t, alias.name))
        case ast.ImportFrom(str(module), names, 0):
            for alias in names:
                imported = expressions.attribute(t, _module(t, module), alias.name)
                t.set(alias.asname or alias.name, imported)
        case ast.Raise():
            raise t.fail(_raised(t, node))
        case ast.Assert(test):
            t.check(t.test(test), "fails an assert")
        case ast.FunctionDef(name=name, decorator_list=decorators):
            function: Value = calls.closure(t, node)
            for decorator in reversed(decorators):
                function = t.call(t.evaluate(decorator), function)
            t.set(name, function)
        case _:
            raise Unsupported(_REFUSED.get(type(node), f"uses {type(node).__name__}"))


def _module(t: Translator, name: str) -> Value:
    if "." in name or sys.modules.get(name) is None:
        raise Unsupported(f"imports {name} inside a function")
    return t.hosts.given(sys.modules[name])


def returned(t: Translator, value: Value) -> Value:
    """Ends the variables of the call, unless what it returns still refers to them."""
    if not _captures(value):
        t.close_scope(t.scope)
    return value


def _captures(value: Value) -> bool:
    if isinstance(value, Tuple):
        return any(map(_captures, value.items))
    return isinstance(value, Native | Stream | View)


def _raised(t: Translator, node: ast.Raise) -> str:
    match node.exc:
        case ast.Call(args=[ast.Constant(str(cause))]) if t.scope.file is None:
            return cause
        case ast.Call(func=ast.Name(name)) | ast.Name(name):
            return f"raises {name}"
    return "raises an exception"


def _yield(t: Translator, value: Value) -> None:
    assert t.scope.on_yield is not None
    t.scope.on_yield(value)


def assign(t: Translator, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name(name):
            t.set(name, value)
        case ast.Tuple(targets) | ast.List(targets):
            _unpack(t, targets, value)
        case ast.Subscript(owner, ast.Slice() as bounds):
            lists.set_slice(t, t.evaluate(owner), expressions.slice_bounds(t, bounds), value)
        case ast.Subscript(owner, index):
            lists.set_item(t, t.evaluate(owner), t.evaluate(index), value)
        case ast.Attribute(owner, name):
            _set_attribute(t, t.evaluate(owner), name, value)
        case _:
            raise Unsupported(f"assigns to {type(target).__name__}")


def _set_attribute(t: Translator, owner: Value, name: str, value: Value) -> None:
    if not isinstance(owner, Fields):
        raise Unsupported(f"sets the attribute {name} of {describe(owner)}")
    native.set_field(t, owner, name, value)


def _unpack(t: Translator, targets: list[ast.expr], value: Value) -> None:
    stars = [index for index, each in enumerate(targets) if isinstance(each, ast.Starred)]
    if not stars:
        items = sequences.fixed_items(t, value, len(targets))
    else:
        items = sequences.items_around(t, value, stars[0], len(targets) - stars[0] - 1)
    for target, item in zip(targets, items, strict=True):
        assign(t, target.value if isinstance(target, ast.Starred) else target, item)


def _augment(t: Translator, node: ast.AugAssign) -> None:
    def updated(old: Value) -> Value:
        operand = t.evaluate(node.value)
        if isinstance(old, List) and isinstance(node.op, ast.Add):
            lists.extend(t, old, operand)
            return old
        return expressions.operate(t, node.op, old, operand, in_place=True)

    match node.target:
        case ast.Name(name):
            t.set(name, updated(t.get(name)))
        case ast.Subscript(owner_node, index_node):
            owner, index = t.evaluate(owner_node), t.evaluate(index_node)
            lists.set_item(t, owner, index, updated(sequences.get_item(t, owner, index)))
        case ast.Attribute(owner_node, name):
            owner = t.evaluate(owner_node)
            _set_attribute(t, owner, name, updated(expressions.attribute(t, owner, name)))


def _changing(t: Translator, node: ast.stmt) -> list[tuple[int, str]]:
    """The numbers that a loop sets. Saying so beforehand saves a pass."""
    keys = [(t.scope.site, name) for name in assigned_names(node)]
    return [key for key in keys if isinstance(t.env.get(key), Number)]


def _turn(t: Translator, body: list[ast.stmt], breaks: list[Exit]) -> None:
    continues: list[Exit] = []
    t.scope.loops.append((breaks, continues))
    try:
        t.run(continues, lambda: t.execute(body))
    finally:
        t.scope.loops.pop()
    t.land(continues)


def _for(t: Translator, node: ast.For) -> None:
    breaks: list[Exit] = []

    def each(item: Value) -> None:
        assign(t, node.target, item)
        _turn(t, node.body, breaks)

    def loop() -> None:
        size = count_nodes(node, (ast.expr,)) + 20 * count_nodes(node, (ast.Call,))
        items = expressions.iterable(t, node.iter)
        rolled = count_nodes(node, (*YIELDS, ast.For, ast.While)) or isinstance(items, List)
        unroll = 0 if rolled else UNROLLED_NODES // size
        iteration.iterate(t, items, each, unroll, _changing(t, node))
        t.execute(node.orelse)

    t.run(breaks, loop)
    t.land(breaks)


def _while(t: Translator, node: ast.While) -> None:
    breaks: list[Exit] = []
    ends: list[Exit] = []

    def turn() -> None:
        t.at(node)
        t.leave_if(t.negate(t.test(node.test)), ends)
        t.tick()
        _turn(t, node.body, breaks)

    def loop() -> None:
        t.repeat(t.site(node), turn, _changing(t, node))
        t.land(ends)
        t.execute(node.orelse)

    t.run(breaks, loop)
    t.land(breaks)
