"""Translates the uses of a cache that `memo_forms` finds, and refuses what is no cache after all.

Compiled code fills a table of its own, in an order of its own. So an entry must follow from its
key, and a miss must leave no other trace.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable
from dataclasses import replace

from statesearch.jit.errors import Unreachable, Unsupported
from statesearch.jit.frontend.functions import Closure
from statesearch.jit.frontend.memo_forms import Memo, assigned_in, names_in, root_of
from statesearch.jit.frontend.scope import own_nodes
from statesearch.jit.frontend.walker import SyntaxWalker
from statesearch.jit.ir.context import SetLoop
from statesearch.jit.ir.facts import ListType
from statesearch.jit.ir.value import UNSET, OrderDependent, Value
from statesearch.jit.kinds.caches import Cache
from statesearch.jit.kinds.hosts import Host

_NO_CACHE = "changes a dict or a list that is data, and is no cache"


def opened(t: SyntaxWalker, memo: Memo, value: Value) -> Value:
    """A mention of the cache. A local dict or list stays what it is."""
    if isinstance(value, Cache):
        return replace(value, site=(value.site, memo), depth=root_of(memo.entry)[1])
    t.objects.make_cache(value)
    return value


def _has_cache(t: SyntaxWalker, memo: Memo) -> bool:
    root = root_of(memo.entry)[0]
    is_plain = all(isinstance(x, ast.Name | ast.Attribute | ast.Load) for x in ast.walk(root))
    return is_plain and isinstance(t.evaluate(root), Cache)


def after_store(t: SyntaxWalker, memo: Memo, store: ast.Assign, value: Value) -> None:
    """The cache has a copy, which would miss a later change. So variables get that copy too."""
    if any(part.is_changeable for part in value.parts()) and _has_cache(t, memo):
        for node in (*store.targets, store.value):
            if isinstance(node, ast.Name) and t.scope.owner(node.id):
                t.set(node.id, t.evaluate(memo.entry))


def execute(t: SyntaxWalker, memo: Memo, translate: Callable[[], None]) -> None:
    """`translate` writes the test, the hit and the miss."""
    if not _has_cache(t, memo):
        translate()
        return
    _check_key(t, memo)
    before = SetLoop(1, dict(t.variables), len(t.effects.births), 0)
    first, where = len(t.effects.writes), t.where
    try:
        translate()
    except Unreachable:
        _check_traces(t, before, t.effects.writes[first:], where)
        raise
    written = t.effects.writes[first:]
    _check_traces(t, before, written, where)
    for name in t.scope.names:
        if name != memo.result and (t.scope.site, name) in written:
            cause = f"{_NO_CACHE}: a miss also sets {name}"
            t.variables[t.scope.site, name] = OrderDependent(cause, where)


def _check_traces(t: SyntaxWalker, before: SetLoop, written: list[Hashable], where: str) -> None:
    own = {(t.scope.site, name) for name in t.scope.names}
    for key in written:
        is_older = t.is_older(key, before) if isinstance(key, ListType) else key in before.variables
        if is_older and key not in own:
            raise Unsupported(f"{_NO_CACHE}: a miss changes something else too", where)


def _check_key(t: SyntaxWalker, memo: Memo) -> None:
    """Refuse a miss that reads a variable which has no part in the key."""
    if t.function is not t.functions[0] and t.knows("keyed", memo):
        return  # in a recursion, data cannot be told from other arguments
    variables = {name for name in names_in(memo.function) if not _is_fixed(t, t.peek(name))}
    keyed = names_in(memo.entry)
    assignments = [node for node in own_nodes(memo.function) if isinstance(node, ast.Assign)]
    for node in [*reversed(assignments), *assignments]:
        targets, sources = names_in(*node.targets) & variables, names_in(node.value) & variables
        is_before = node.lineno < memo.miss[0].lineno and targets
        if is_before and (targets <= keyed or sources <= keyed):
            keyed |= targets | sources
    for name in sorted(variables & names_in(*memo.miss) - keyed - assigned_in(*memo.miss)):
        raise Unsupported(f"{_NO_CACHE}: an entry depends on {name}, which is not in its key")
    t.note("keyed", memo)


def _is_fixed(t: SyntaxWalker, value: Value) -> bool:
    return value is UNSET or isinstance(value, Host | Cache | Closure) or t.objects.is_data(value)
