"""Calls. Every one is inlined."""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import TYPE_CHECKING

from statesearch.jit import (
    hosts,
    intrinsics,
    iteration,
    lists,
    methods,
    numbers,
    objects,
    sequences,
    statements,
)
from statesearch.jit.errors import Unsupported
from statesearch.jit.frontend.source import (
    Definition,
    assigned_names,
    count_nodes,
    definition_of,
    is_foreign,
    is_ours,
)
from statesearch.jit.scope import Scope
from statesearch.jit.values import NONE, Host, Native, Tuple, Value, describe

if TYPE_CHECKING:
    from statesearch.jit.translator import Translator

Keywords = dict[str, Value]
# A parameter's default, by its position among the defaults or else by its name.
Defaults = Callable[[int | str], Value]

# Recursion compiles if the shapes of its arguments end it, as over a nested tuple.
MAX_RECURSION = 6


def evaluate(t: Translator, node: ast.Call) -> Value:
    match node:
        case ast.Call(
            ast.Attribute(ast.Call(ast.Name() as name, [number], []), "count"),
            [ast.Constant("1")],
            [],
        ):
            inner = t.evaluate(name)
            if isinstance(inner, Host) and inner.obj is bin:
                return intrinsics.bit_count(t, t.evaluate(number))
    callee = t.evaluate(node.func)
    args: list[Value] = []
    for arg in node.args:
        if isinstance(arg, ast.Starred):
            args += _starred(t, arg.value)
        else:
            args.append(t.evaluate(arg))
    keywords: Keywords = {}
    for keyword in node.keywords:
        if keyword.arg is None:
            raise Unsupported("passes **arguments")
        keywords[keyword.arg] = t.evaluate(keyword.value)
    t.at(node)
    where = t.where
    result = call(t, callee, args, keywords)
    t.where = where if t.scope.file else t.where
    return result


def _starred(t: Translator, node: ast.expr) -> tuple[Value, ...]:
    """A short comprehension is unrolled, since a list could not hold such items as ranges."""
    if not isinstance(node, ast.ListComp | ast.GeneratorExp):
        return sequences.fixed_items(t, t.evaluate(node))
    stream = iteration.comprehension(t, node)
    hint = stream.count and numbers.hint_of(stream.count)
    if not hint or hint.value > iteration.COPYING:
        return sequences.fixed_items(t, lists.collected(t, stream, iteration.BUILDING))
    items: list[Value] = []
    iteration.iterate(t, stream, items.append, iteration.BUILDING)
    if len(items) != t.hosts.pin(hint):
        raise Unsupported("spreads out items whose number is known only at run time")
    return tuple(items)


def call(t: Translator, callee: Value, args: list[Value], keywords: Keywords) -> Value:
    callee = t.usable(callee)
    if isinstance(callee, Native):
        return callee.call(args, keywords)
    if isinstance(callee, Host):
        obj, read = callee.obj, t.hosts.attribute
        if known := intrinsics.lookup(obj):
            return intrinsics.apply(t, obj, known, args, keywords)
        if isinstance(obj, FunctionType):
            return _call_function(t, callee, args, keywords)
        if isinstance(obj, MethodType):
            return call(t, read(callee, "__func__"), [read(callee, "__self__"), *args], keywords)
        if hosts.is_method_of_data(obj):
            t.hosts.require(callee, "name")
            return call(
                t, methods.attribute(t, read(callee, "__self__"), obj.__name__), args, keywords
            )
        if isinstance(obj, objects.CACHED):
            return call(t, read(callee, "__wrapped__"), args, keywords)
        if type(obj) is functools.partial:
            return _call_partial(t, callee, args, keywords)
        if isinstance(obj, type):
            return objects.construct(t, callee, args, keywords)
    if method := objects.special(t, callee, "__call__"):
        return call(t, method, args, keywords)
    raise Unsupported(f"calls {describe(callee)}")


def _call_function(t: Translator, callee: Host, args: list[Value], keywords: Keywords) -> Value:
    """A refusal within another library is of no use to the user, who is told of the call."""
    function, where = callee.obj, t.where
    caller = t.scope.function.obj if where else function
    try:
        definition = definition_of(function)
        return _inline(t, definition, callee, None, _defaults(t, callee), args, keywords)
    except Unsupported:
        if is_ours(caller) or not is_foreign(function, caller):
            raise
        raise Unsupported(f"calls {function.__qualname__}", where) from None


def _call_partial(t: Translator, callee: Host, args: list[Value], keywords: Keywords) -> Value:
    read = t.hosts.read
    t.hosts.require(callee, "partial form")
    given = [read(callee, "partial", index) for index in range(len(callee.obj.args))]
    named = {name: read(callee, "partial", name) for name in callee.obj.keywords}
    return call(t, t.hosts.attribute(callee, "func"), given + args, named | keywords)


def closure(t: Translator, node: Definition) -> Native:
    """A function that is defined inside compiled code."""
    scope, signature = t.scope, node.args
    defaults: dict[int | str, Value] = dict(enumerate(map(t.evaluate, signature.defaults)))
    for arg, default in zip(signature.kwonlyargs, signature.kw_defaults, strict=True):
        if default is not None:
            defaults[arg.arg] = t.evaluate(default)
    return Native(functools.partial(_inline, t, node, scope.function, scope, defaults.__getitem__))


def _defaults(t: Translator, function: Host) -> Defaults:
    def default(key: int | str) -> Value:
        if is_ours(function.obj):
            return t.hosts.read(Host(function.obj, None), "default", key)
        return t.hosts.read(function, "default", key, constant=True)

    return default


def _inline(
    t: Translator,
    node: Definition,
    function: Host,
    parent: Scope | None,
    defaults: Defaults,
    args: list[Value],
    keywords: Keywords,
) -> Value:
    bound = _bind(t, node.args, defaults, args, keywords)
    caller = getattr(t, "scope", None)
    depth = sum(scope.node is node for scope in caller.callers()) if caller else 0
    if depth >= (4 * MAX_RECURSION if is_ours(function.obj) else MAX_RECURSION):
        raise Unsupported("is recursive")

    def run(on_yield: Callable[[Value], object] | None = None, unroll: int = 0) -> Value:
        scope = Scope(t.site(node), node, assigned_names(node), function, parent, caller, on_yield)
        t.open_scope(scope)
        t.env.update(((scope.site, name), value) for name, value in bound.items())

        def body() -> Value:
            if isinstance(node, ast.Lambda):
                return statements.returned(t, t.evaluate(node.body))
            t.execute(node.body)
            return statements.returned(t, NONE)

        with t.inside(scope):
            t.run(scope.returns, body)
        return t.land(scope.returns)

    return iteration.stream(t, run) if count_nodes(node, statements.YIELDS) else run()


def _bind(
    t: Translator,
    signature: ast.arguments,
    defaults: Defaults,
    args: list[Value],
    keywords: Keywords,
) -> Keywords:
    if signature.kwarg:
        raise Unsupported("takes **arguments")
    ordered = [arg.arg for arg in signature.posonlyargs + signature.args]
    bound = dict(zip(ordered, args, strict=False))
    by_name = [arg.arg for arg in signature.args + signature.kwonlyargs]
    wrong = any(name in bound or name not in by_name for name in keywords)
    if signature.vararg:
        bound[signature.vararg.arg] = Tuple(tuple(args[len(ordered) :]))
    elif len(args) > len(ordered):
        wrong = True
    bound |= keywords
    for position, name in enumerate(ordered, len(signature.defaults) - len(ordered)):
        if name not in bound:
            wrong |= position < 0
            bound[name] = NONE if wrong else defaults(position)
    for arg, default in zip(signature.kwonlyargs, signature.kw_defaults, strict=True):
        if arg.arg not in bound:
            wrong |= default is None
            bound[arg.arg] = NONE if wrong else defaults(arg.arg)
    if wrong:
        raise t.fail("calls a function with the wrong arguments")
    return bound
