"""Calls of functions that are written in Python. All are inlined, unless they call themselves."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Sequence
from dataclasses import field
from typing import Any

from statesearch.jit.builtins.construction import SPREAD
from statesearch.jit.definitions import Definition, definition_of, is_foreign, is_ours
from statesearch.jit.errors import Restart, Unsupported
from statesearch.jit.frontend import refusals
from statesearch.jit.frontend.memo_forms import memos_in
from statesearch.jit.frontend.scope import Scope, count_nodes, mentioned_names
from statesearch.jit.frontend.walker import SyntaxWalker
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.exceptions import UNCAUGHT
from statesearch.jit.ir.value import CHILD, NONE, Each, Keywords, Value
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.kinds.iteration import ROLLED, Stream, Unroll
from statesearch.jit.kinds.lists import List
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.memory import takes_any_order
from statesearch.jit.temporarily import temporarily

YIELDS = (ast.Yield, ast.YieldFrom)
# Recursion is inlined so deep if the shapes of its arguments end it, as over a nested tuple.
_MOST_INLINED = 3
_MOST_INLINED_OF_OURS = 32

# A parameter's default, by its position among the defaults or else by its name.
Defaults = Callable[[int | str], Value]


class Closure(Value):
    """A function that is defined inside compiled code. Its defaults are its leaves."""

    node: Definition
    site: int  # of `scope`
    scope: Scope = field(compare=False)
    keys: tuple[int | str, ...]
    defaults: tuple[Value, ...] = field(metadata=CHILD)

    @classmethod
    def of(cls, t: SyntaxWalker, node: Definition) -> Closure:
        signature = node.args
        named = zip(signature.kwonlyargs, signature.kw_defaults, strict=True)
        nodes: dict[int | str, ast.expr] = dict(enumerate(signature.defaults))
        nodes |= {arg.arg: default for arg, default in named if default}
        defaults = tuple(map(t.evaluate, nodes.values()))
        return cls(node, t.scope.site, t.scope, tuple(nodes), defaults)

    def describe(self) -> str:
        return "a function"

    def truth(self, t: Context) -> Ref:
        return 1

    def captured(self) -> list[Hashable]:
        """The variables of the scopes around it that it may use."""
        inner = Scope(0, self.node, self.scope.function, self.scope)
        owners = ((inner.owner(name), name) for name in mentioned_names(self.node))
        return [(owner.site, name) for owner, name in owners if owner and owner is not inner]

    def escape(self) -> None:
        if self.captured():
            raise Unsupported("keeps a function that uses local variables for later")
        Value.escape(self)

    def call(self, t: Any, args: Sequence[Value], keywords: Keywords) -> Value:
        defaults = dict(zip(self.keys, self.defaults, strict=True))
        bound = _bind(t, self.node.args, defaults.__getitem__, args, keywords)
        return _call(t, self.node, self.scope.function, self, bound)


class KeywordDict(Value):
    """What `**keywords` collects. It can be passed on, or gone over."""

    names: tuple[str, ...]
    values: tuple[Value, ...] = field(metadata=CHILD)

    def describe(self) -> str:
        return "**keywords"

    def py_items(self, t: Context) -> Value:
        if SPREAD in self.names:
            raise self.refusal(t, "goes over {} that come from a dict")
        pairs = zip(map(t.objects.constant, self.names), self.values, strict=True)
        return Tuple(tuple(map(Tuple, pairs)))


def call_function(
    t: SyntaxWalker, callee: Host, args: Sequence[Value], keywords: Keywords
) -> Value:
    """Call a Python function. A refusal within a library is reported at the user's call."""
    function, where = callee.obj, t.where
    caller = t.scope.function.obj if where else function
    t.objects.require(callee, "code")

    def default(key: int | str) -> Value:
        return t.objects.read(
            Host(function, None) if is_ours(function) else callee, "default", key, True
        )

    def translate() -> Value:
        node = definition_of(function)
        return _call(t, node, callee, None, _bind(t, node.args, default, args, keywords))

    if function.__code__ in t.facts.in_python:
        from statesearch.jit.frontend.python_calls import call_in_python  # few spaces need it

        return call_in_python(t, callee, args, keywords)
    if is_ours(caller) or not is_foreign(function, caller):
        return translate()
    try:
        with temporarily(t, recovers=False):
            return translate()
    except Unsupported:
        raise Unsupported(
            f"calls {function.__qualname__}, of {function.__module__}", where
        ) from None


def _call(
    t: SyntaxWalker, node: Definition, function: Host, closure: Closure | None, bound: Keywords
) -> Value:
    if t.knows("recursive", node) or (not closure and hasattr(function.obj, "__outlined__")):
        return _outline(t, node, function, closure, bound)
    caller = getattr(t, "scope", None)
    depth = sum(scope.node is node for scope in caller.callers()) if caller else 0
    if depth >= (_MOST_INLINED_OF_OURS if is_ours(function.obj) else _MOST_INLINED) or (
        depth
        and not is_ours(function.obj)
        and not any(isinstance(x, Tuple | Closure) for x in bound.values())
    ):
        t.note("recursive", node)
        t.facts.forget_shapes()
        raise Restart
    return _inline(t, node, function, closure, bound)


def _inline(
    t: SyntaxWalker, node: Definition, function: Host, closure: Closure | None, bound: Keywords
) -> Value:
    caller, commuting = getattr(t, "scope", None), None
    if is_ours(obj := function.obj):
        commuting = t.commuting or (obj if takes_any_order(obj) else None)
    else:
        t.memos |= memos_in(node)

    def run(on_yield: Each | None = None, unroll: Unroll = ROLLED) -> Value:
        parent = closure.scope if closure else None
        scope = Scope(t.site(node), node, function, parent, caller, on_yield, unroll, commuting)
        t.open_scope(scope)
        t.variables.update(((scope.site, name), value) for name, value in bound.items())

        def body() -> Value:
            if isinstance(node, ast.Lambda):
                try:
                    return returned(t, t.evaluate(node.body))
                except Unsupported as refusal:
                    if not refusals.note(t, refusal):
                        raise
                    return refusals.UNKNOWN
            t.execute(node.body)
            return returned(t, NONE)

        with t.inside(scope):
            t.run(scope.returns, body)
        return t.land(scope.returns)

    return Stream.of(t, run) if count_nodes(node, YIELDS) else run()


def _outline(
    t: SyntaxWalker, node: Definition, function: Host, closure: Closure | None, bound: Keywords
) -> Value:
    """The variables that a nested function uses are passed to it, and those it sets passed back."""
    keys = _captured(t, [closure, *bound.values()])
    results = [key for key in keys if key[1] in _nonlocal_names(node)]
    is_generator = bool(count_nodes(node, YIELDS))
    given = [*bound.values(), *(t.variables[key] for key in keys)]
    if is_generator and (results or any(isinstance(p, List) for x in given for p in x.parts())):
        raise Unsupported(
            "has a recursive generator that uses a list, a set or a dict; return a list"
        )

    def body(*values: Value) -> Value:
        t.variables.update(zip(keys, values[len(bound) :], strict=True))
        result = _inline(t, node, function, closure, dict(zip(bound, values, strict=False)))
        if any(key in t.effects.writes for key in keys if key not in results):
            raise Unsupported("sets a variable of an outer function during a recursion")
        result = List.collect(t, result) if is_generator else result
        return Tuple((result, *(t.variables[key] for key in results))) if results else result

    t.note_reads(*keys)
    # An exception would lose the variables that are passed back, or the items that came before it.
    with t.exceptions.handled_by(UNCAUGHT if results or is_generator else t.exceptions.handlers):
        result = t.call_outlined((node, function, closure and closure.site), body, *given)
    if results:
        result, *values = result.children()
        t.note_writes(*results)
        t.variables.update(zip(results, values, strict=True))
    return Stream.of(t, t.items(result)) if is_generator else result


def _nonlocal_names(root: Definition) -> set[str]:
    statements = (node for node in ast.walk(root) if isinstance(node, ast.Nonlocal))
    return {name for statement in statements for name in statement.names}


def _captured(t: SyntaxWalker, values: Sequence[Value | None]) -> list[Any]:
    keys: list[Hashable] = []
    waiting = list(filter(None, values))
    for value in waiting:
        for part in value.parts():
            for key in part.captured() if isinstance(part, Closure) else ():
                if key in t.variables and key not in keys:
                    keys.append(key)
                    waiting.append(t.variables[key])
    return keys


def returned(t: SyntaxWalker, value: Value) -> Value:
    """Ends the variables of the call, unless what it returns still refers to them."""
    if not any(isinstance(part, Closure | Stream) for part in value.parts()):
        t.close_scope(t.scope)
    return value


def _bind(
    t: SyntaxWalker,
    signature: ast.arguments,
    default: Defaults,
    args: Sequence[Value],
    keywords: Keywords,
) -> Keywords:
    ordered = [arg.arg for arg in signature.posonlyargs + signature.args]
    bound = dict(zip(ordered, args, strict=False))
    wrong = len(args) > len(ordered) and not signature.vararg
    if signature.vararg:
        bound[signature.vararg.arg] = Tuple(tuple(args[len(ordered) :]))
    by_name = [arg.arg for arg in signature.args + signature.kwonlyargs] if keywords else []
    others = {name: value for name, value in keywords.items() if name not in by_name}
    if SPREAD in others and not (signature.kwarg and bound.keys() >= set(by_name)):
        raise Unsupported("passes a dict as **keywords; name them instead")
    if signature.kwarg:
        bound[signature.kwarg.arg] = KeywordDict(tuple(others), tuple(others.values()))
    for name in keywords:
        wrong |= name in bound if name in by_name else not signature.kwarg
    bound |= {name: keywords[name] for name in by_name if name in keywords}
    for position, name in enumerate(ordered, len(signature.defaults) - len(ordered)):
        if name not in bound:
            wrong |= position < 0
            bound[name] = NONE if wrong else default(position)
    for arg, fallback in zip(signature.kwonlyargs, signature.kw_defaults, strict=True):
        if arg.arg not in bound:
            wrong |= fallback is None
            bound[arg.arg] = NONE if wrong else default(arg.arg)
    if wrong:
        raise t.fail("calls a function with the wrong arguments")
    return {name: bound[name] for name in sorted(bound)}
