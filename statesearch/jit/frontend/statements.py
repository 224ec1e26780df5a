"""Statements."""

from __future__ import annotations

import ast
import sys
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from statesearch.jit.builtins.unpacking import unpacked, unpacked_around
from statesearch.jit.errors import Unsupported
from statesearch.jit.frontend import (
    displays,
    edits,
    handling,
    memos,
    patterns,
    reductions,
    refusals,
)
from statesearch.jit.frontend.expressions import SYMBOLS, slice_bounds
from statesearch.jit.frontend.functions import YIELDS, Closure, returned
from statesearch.jit.frontend.scope import Scope, bound_names, count_nodes
from statesearch.jit.frontend.walker import SyntaxWalker
from statesearch.jit.ir.flow import OpenPath
from statesearch.jit.ir.value import NONE, UNSET, Value
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.kinds.iteration import Unroll, iterate
from statesearch.jit.kinds.lists import List
from statesearch.jit.kinds.numbers import Bool, Int, Number, as_index
from statesearch.jit.library import list_methods
from statesearch.jit.temporarily import temporarily

# A loop of known length is unrolled while it stays under this many nodes of syntax.
UNROLLED_NODES = 600

_REFUSED = {
    ast.Try: "uses try with finally",
    ast.TryStar: "uses except*",
    ast.ImportFrom: "has a relative import inside a function; move it to the top of the file",
    ast.With: "uses with",
    ast.ClassDef: "defines a class inside a function; move it out",
}


def execute(t: SyntaxWalker, body: Sequence[ast.stmt]) -> None:
    for at, node in enumerate(body):
        try:
            memo = t.memos.get(node)
            if not memo or isinstance(node, ast.Assign):
                _statement(t, node)
            else:
                rest = body[at + 1 :] if memo.returns else ()
                memos.execute(t, memo, partial(_statement_and, t, node, rest))
        except Unsupported as refusal:
            if not refusals.note(t, refusal):
                raise
            refusals.recover(t, node)


def _statement_and(t: SyntaxWalker, node: ast.stmt, rest: Sequence[ast.stmt]) -> None:
    _statement(t, node)
    execute(t, rest)


def _statement(t: SyntaxWalker, node: ast.stmt) -> None:
    t.at(node)
    if t.set_loops and reductions.execute(t, node):
        return
    match node:
        case ast.Assign(targets, value):
            result = edits.copied(t, node) or t.evaluate(value)
            for target in targets:
                assign(t, target, result)
            if node in t.memos:
                memos.after_store(t, t.memos[node], node, result)
        case ast.If(test, body, orelse):
            t.choose(t.test(test), lambda: t.execute(body), lambda: t.execute(orelse))
        case ast.Return(value):
            raise t.leave(t.scope.returns, returned(t, t.evaluate(value) if value else NONE))
        case ast.Expr(ast.Yield(value)):
            _yield(t, t.evaluate(value) if value else NONE)
        case ast.Expr(ast.YieldFrom(value)):
            scope, items = t.scope, displays.iterable(t, value)
            iterate(
                t,
                items,
                lambda item: _yield_in(t, scope, item),
                Unroll(changing=scope.unroll.changing),
            )
        case ast.Expr(ast.Constant()) | ast.Pass() | ast.Nonlocal() | ast.Global():
            pass
        case ast.Expr(value):
            t.evaluate(value)
        case ast.AugAssign():
            _augment(t, node)
        case ast.For():
            _for(t, node)
        case ast.While():
            _while(t, node)
        case ast.Break():
            raise t.leave(t.scope.breaks)
        case ast.Continue():
            raise t.leave(t.scope.continues)
        case ast.Raise():
            handling.throw(t, node)
        case ast.Assert(test):
            if __debug__:
                t.user_error_unless(t.test(test), AssertionError, "fails an assert")
        case ast.AnnAssign(target, _, value):
            if value:
                assign(t, target, t.evaluate(value))
        case ast.Delete(targets):
            for target in targets:
                _delete(t, target)
        case ast.Match():
            patterns.execute(t, node)
        case ast.Try(finalbody=[]):
            handling.execute(t, node)
        case ast.Import(names):
            for alias in names:
                t.set(alias.asname or alias.name, _module(t, alias.name))
        case ast.ImportFrom(str(module), names, 0):
            for alias in names:
                t.set(alias.asname or alias.name, t.attribute(_module(t, module), alias.name))
        case ast.FunctionDef(name=name):
            decorators = [t.evaluate(each) for each in node.decorator_list]
            function: Value = Closure.of(t, node)
            for decorator in reversed(decorators):
                function = t.call(decorator, function)
            t.set(name, function)
        case _:
            raise Unsupported(_REFUSED.get(type(node), f"uses {type(node).__name__}"))


def _module(t: SyntaxWalker, name: str) -> Value:
    if "." in name or sys.modules.get(name) is None:
        raise Unsupported(f"imports {name} inside a function; move that to the top of the file")
    return t.objects.constant(sys.modules[name])


def _yield(t: SyntaxWalker, value: Value) -> None:
    _yield_in(t, t.scope, value)


def _yield_in(t: SyntaxWalker, scope: Scope, value: Value) -> None:
    assert scope.on_yield is not None
    where = t.where
    scope.on_yield(value)
    t.where = where


def assign(t: SyntaxWalker, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name(name) if t.set_loops:
            with t.commuting_as(reductions.of_assignment(value)):
                t.set(name, value)
        case ast.Name(name):
            t.set(name, value)
        case ast.Tuple(targets) | ast.List(targets):
            _unpack(t, targets, value)
        case ast.Subscript(owner, ast.Slice() as bounds):
            t.run_library(
                list_methods.set_slice, _own_list(t, owner), *slice_bounds(t, bounds), value
            )
        case ast.Subscript(owner, index):
            items, key = t.evaluate(owner), t.evaluate(index)
            with t.commuting_as(reductions.of_assignment(value)):
                _set_item(t, owner, items, key, value)
        case ast.Attribute(owner, name):
            t.evaluate(owner).set_attribute(t, t.scope.mangled(name), value)


def _set_item(t: SyntaxWalker, node: ast.expr, owner: Value, index: Value, value: Value) -> None:
    if not edits.set_in_copy(t, node, owner, index, value):
        t.set_item(owner, index, value)


def _own_list(t: SyntaxWalker, node: ast.expr) -> Value:
    if not isinstance(items := t.evaluate(node), List) or items.cls is deque:
        raise items.refusal(t, "changes a slice of {} that is data, or cannot be changed")
    return items


def _unpack(t: SyntaxWalker, targets: list[ast.expr], value: Value) -> None:
    stars = [index for index, each in enumerate(targets) if isinstance(each, ast.Starred)]
    if stars:
        items = unpacked_around(t, value, stars[0], len(targets) - stars[0] - 1)
    else:
        items = unpacked(t, value, len(targets))
    for target, item in zip(targets, items, strict=True):
        assign(t, target.value if isinstance(target, ast.Starred) else target, item)


def _delete(t: SyntaxWalker, target: ast.expr) -> None:
    match target:
        case ast.Name(name):
            t.get(name)
            t.set(name, UNSET)
        case ast.Subscript(owner, ast.Slice() as bounds):
            t.run_library(list_methods.delete_slice, _own_list(t, owner), *slice_bounds(t, bounds))
        case ast.Subscript(owner, index):
            t.call(t.attribute(t.evaluate(owner), "__delitem__"), t.evaluate(index))
        case _:
            raise Unsupported("deletes an attribute")


def _augment(t: SyntaxWalker, node: ast.AugAssign) -> None:
    symbol = SYMBOLS[type(node.op)]
    get: Callable[[], Value]
    put: Callable[[Value], None]
    counts = symbol in ("+", "-")
    match node.target:
        case ast.Name(name) if counts and t.scope.owner(name) is None:
            place = "global" if t.scope.is_global(name) else "cell"
            return _count(t, node, t.scope.function, place, t.scope.mangled(name))
        case ast.Name(name):
            get, put = partial(t.get, name), partial(t.set, name)
        case ast.Subscript(owner_node, index_node):
            owner, index = t.evaluate(owner_node), t.evaluate(index_node)
            if (
                counts
                and isinstance(index_node, ast.Constant)
                and (tally := t.objects.tally(owner))
            ):
                return _count(t, node, tally, "item", index_node.value)
            get, put = (
                partial(t.get_item, owner, index),
                partial(_set_item, t, owner_node, owner, index),
            )
        case ast.Attribute(owner_node, attribute):
            owner, attribute = t.evaluate(owner_node), t.scope.mangled(attribute)
            if counts and isinstance(owner, Host):
                return _count(t, node, owner, "attribute", attribute)
            get = partial(t.attribute, owner, attribute)
            put = partial(owner.set_attribute, t, attribute)
    uses = t.effects.uses
    first, old, last = len(uses), get(), len(uses)
    new = t.evaluate(node.value)
    with t.commuting_as(reductions.of_update(symbol, old, new, True) if t.set_loops else None):
        # Only now is it known what operation the old value was read for.
        uses[first:last] = [(key, t.commuting) for key, _ in uses[first:last]]
        put(total := t.operate(symbol, old, new, in_place=True))
        reductions.check_sum(t, t.commuting, total, getattr(node.target, "id", None))


def _count(t: SyntaxWalker, node: ast.AugAssign, owner: Host, place: str, name: Any) -> None:
    """`calls += 1`, of a variable that outlives the call."""
    amount = t.evaluate(node.value)
    if not isinstance(amount, Int | Bool) or amount.flavor.numpy:
        raise Unsupported(f"changes {name}, which outlives the call")
    position = t.objects.counter(owner, place, name)
    total = t.operate(SYMBOLS[type(node.op)], Int(t.load_word("%words", position)), amount)
    t.store_word("%words", position, as_index(t, total).ref)


def _changing(t: SyntaxWalker, node: ast.stmt) -> list[Hashable]:
    """The numbers that a loop sets, and those that are set where it yields."""
    keys = [(t.scope.site, name) for name in bound_names(node)]
    own = [key for key in keys if isinstance(t.variables.get(key), Number)]
    return [*own, *(t.scope.unroll.changing if count_nodes(node, YIELDS) else ())]


def _turn(t: SyntaxWalker, body: Sequence[ast.stmt], breaks: list[OpenPath]) -> None:
    continues: list[OpenPath] = []
    with temporarily(t.scope, breaks=breaks, continues=continues):
        t.run(continues, lambda: t.execute(body))
    t.land(continues)


def _for(t: SyntaxWalker, node: ast.For) -> None:
    breaks: list[OpenPath] = []
    scope = t.scope

    def each(item: Value) -> None:
        with t.inside(scope):
            t.at(node)
            assign(t, node.target, item)
            _turn(t, node.body, breaks)

    def loop() -> None:
        size = count_nodes(node, (ast.expr,)) + 20 * count_nodes(node, (ast.Call,))
        items = displays.iterable(t, node.iter)
        rolled = count_nodes(node, (*YIELDS, ast.For, ast.While))
        turns = 0 if rolled else UNROLLED_NODES // size
        iterate(t, items, each, Unroll(turns, changing=_changing(t, node)))
        t.execute(node.orelse)

    t.run(breaks, loop)
    t.land(breaks)


def _while(t: SyntaxWalker, node: ast.While) -> None:
    breaks: list[OpenPath] = []
    ends: list[OpenPath] = []

    def turn() -> None:
        t.at(node)
        t.leave_if(t.negate(t.test(node.test)), ends)
        if not t.wrapping:
            t.tick()
        _turn(t, node.body, breaks)

    def loop() -> None:
        with t.in_loop(site := t.site(node), None):
            t.repeat(site, turn, _changing(t, node))
        t.land(ends)
        t.execute(node.orelse)

    t.run(breaks, loop)
    t.land(breaks)
