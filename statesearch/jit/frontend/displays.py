"""Tuples, lists, sets and dicts that are written out, and comprehensions."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from functools import lru_cache

from statesearch.jit.errors import Unsupported
from statesearch.jit.frontend.functions import Closure
from statesearch.jit.frontend.scope import Scope
from statesearch.jit.frontend.walker import SyntaxWalker
from statesearch.jit.ir.value import NONE, Each, Opaque, Value
from statesearch.jit.kinds.instances import NewInstance
from statesearch.jit.kinds.iteration import FOR_LIST, ROLLED, Stream, Unroll, iterate
from statesearch.jit.kinds.lists import List
from statesearch.jit.kinds.strings import Text
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.library import dict_methods, hash_table, primitives
from statesearch.jit.temporarily import temporarily

_Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp
# Built-ins and methods of str that change none of their arguments.
_HARMLESS = {"len", "str", "repr", "tuple", "list", "sorted", "sum", "min", "max", "format", "join"}


@lru_cache(maxsize=256)
def _constant(node: ast.expr) -> object:
    """None unless the whole expression is a constant."""
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return None


def read_only(t: SyntaxWalker, node: ast.expr) -> Value:
    """Evaluate what is only read. A dict of constants is then data, and not built each time."""
    if isinstance(node, ast.Dict) and (whole := _constant(node)):
        changeable = (ast.List, ast.Set, ast.Dict)
        if not any(isinstance(part, changeable) for part in ast.walk(node) if part is not node):
            return t.objects.constant(whole)
    return t.evaluate(node)


def iterable(t: SyntaxWalker, node: ast.expr, lazily: bool = False) -> Value:
    """Evaluate what is only gone over or searched. A list display can then be a tuple.

    lazily: its items are all taken at once, so a list comprehension need not make its list.
    """
    if lazily and isinstance(node, ast.ListComp):
        return comprehension(t, node)
    return tuple_of(t, node.elts) if isinstance(node, ast.List) else read_only(t, node)


def tuple_of(t: SyntaxWalker, nodes: Sequence[ast.expr]) -> Value:
    whole: Value | None = None
    items: list[Value] = []
    for position, node in enumerate(nodes):
        if isinstance(node, ast.Starred):
            spread = t.run_library(tuple, iterable(t, node.value, lazily=True))
            for piece in (Tuple(tuple(items)), spread) if items else (spread,):
                whole = t.operate("+", whole, piece) if whole else piece
            items = []
        elif t.scope.file and t.knows("may skip", position, len(nodes)):
            items.append(_unless_unused(t, node))
        else:
            items.append(t.evaluate(node))
    if whole and items:
        return t.operate("+", whole, Tuple(tuple(items)))
    return whole or Tuple(tuple(items))


def list_of(t: SyntaxWalker, node: ast.List) -> Value:
    items = tuple_of(t, node.elts)
    return List.of(t, items.fields) if isinstance(items, Tuple) else List.collect(t, items)


def set_of(t: SyntaxWalker, node: ast.Set) -> Value:
    items = tuple_of(t, node.elts)
    if isinstance(items, Tuple) and len(items.fields) == 1:
        return _table(t, set, [(items.fields[0], NONE)])
    return t.run_library(set, items)


def dict_of(t: SyntaxWalker, node: ast.Dict) -> Value:
    pairs = zip(node.keys, node.values, strict=True)
    keys = [key and _constant(key) for key in node.keys]
    are_constants = all(isinstance(key, int | str | tuple) for key in keys)
    if (are_constants and len(set(keys)) == len(keys)) or (len(keys) == 1 and node.keys[0]):
        return _table(
            t, dict, [(t.evaluate(key), t.evaluate(value)) for key, value in pairs if key]
        )
    table = _table(t, dict, [])
    for key, value in pairs:
        if key:
            t.set_item(table, t.evaluate(key), t.evaluate(value))
        else:
            t.run_library(
                dict_methods.update, table, t.call(t.attribute(t.evaluate(value), "items"))
            )
    return table


def _table(t: SyntaxWalker, cls: type, pairs: list[tuple[Value, Value]]) -> Value:
    """A set or a dict of these entries, whose keys must be distinct."""
    entries = [Tuple((t.run_library(primitives.hashable, key), value)) for key, value in pairs]
    return t.run_library(hash_table.table_of, t.objects.ours(cls), List.of(t, entries))


def comprehension(t: SyntaxWalker, node: _Comprehension) -> Stream:
    """As in Python, the first iterable is worked out at once, and the rest on demand."""
    outer, first = t.scope, t.items(iterable(t, node.generators[0].iter))

    def element() -> Value:
        if isinstance(node, ast.DictComp):
            return Tuple((t.evaluate(node.key), t.evaluate(node.value)))
        return t.evaluate(node.elt)

    def feed(each: Each, unroll: Unroll) -> None:
        consumer = t.scope
        scope = Scope(
            t.site(node), node, outer.function, outer, consumer, commuting=outer.commuting
        )
        is_filtered = any(clause.ifs for clause in node.generators)
        if is_filtered or (len(node.generators) > 1 and not unroll.pin):
            unroll = ROLLED._replace(changing=unroll.changing)

        def clauses(rest: list[ast.comprehension], tests: list[ast.expr]) -> None:
            if tests:
                t.choose(t.test(tests[0]), lambda: clauses(rest, tests[1:]))
            elif rest:
                items = first if rest is node.generators else iterable(t, rest[0].iter)
                iterate(t, items, lambda item: turn(rest, item), unroll)
            else:
                item = element()
                with t.inside(consumer):
                    each(item)

        def turn(rest: list[ast.comprehension], item: Value) -> None:
            with t.inside(scope):
                t.assign(rest[0].target, item)
                clauses(rest[1:], rest[0].ifs)

        t.open_scope(scope)
        with t.inside(scope):
            clauses(node.generators, [])
        t.close_scope(scope)

    return Stream.of(t, feed)


def collected(t: SyntaxWalker, node: _Comprehension) -> Value:
    items = comprehension(t, node)
    if isinstance(node, ast.GeneratorExp):
        return items
    if isinstance(node, ast.ListComp):
        return List.collect(t, items, unroll=FOR_LIST)
    return t.run_library(set if isinstance(node, ast.SetComp) else dict, items)


def _unless_unused(t: SyntaxWalker, node: ast.expr) -> Value:
    """An item named by `may_skip_item`. It is left out if it is refused, or builds text."""
    if (
        isinstance(node, ast.Name | ast.Constant)
        or t.knows("needed", node)
        or any(t.exceptions.handlers)
    ):
        return t.evaluate(node)
    undo, allocations = t.savepoint(), len(t.effects.allocations)
    try:
        with temporarily(t, recovers=False):
            value = t.evaluate(node)
    except Unsupported as refusal:
        refusal.where = refusal.where or t.where
        undo()
        if not _changes_nothing(t, node):
            raise
        return Opaque(refusal.cause, refusal.where)
    if not isinstance(value, Text) or len(t.effects.allocations) == allocations:
        return value
    undo()
    if _changes_nothing(t, node):
        return Opaque("builds text", t.where, frozenset([node]))
    return t.evaluate(node)


def _changes_nothing(t: SyntaxWalker, node: ast.expr) -> bool:
    """Whether leaving an expression out would leave the local variables as they are."""
    nodes = list(ast.walk(node))
    if any(isinstance(each, ast.NamedExpr | ast.Yield | ast.YieldFrom) for each in nodes):
        return False
    callees = [each.func for each in nodes if isinstance(each, ast.Call)]
    called = {getattr(each, "attr", None) or getattr(each, "id", "") for each in callees}
    harmless = called <= _HARMLESS and not any(map(t.scope.owner, called))
    at_risk = (Stream, Closure) if called else (Stream,)
    for name in (each.id for each in nodes if isinstance(each, ast.Name)):
        for part in t.peek(name).parts():
            if isinstance(part, at_risk) or (isinstance(part, List | NewInstance) and not harmless):
                return False
    return True
