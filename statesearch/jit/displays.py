"""Tuples, lists and dicts that are written out, and the labels in them that need not compile."""

from __future__ import annotations

import ast
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from statesearch.jit import iteration, lists, sequences
from statesearch.jit.errors import Unsupported
from statesearch.jit.hosts import list_of_functions
from statesearch.jit.shapes import is_local, join_all, parts, shape_of
from statesearch.jit.storage import spill
from statesearch.jit.values import (
    Host,
    List,
    Native,
    Number,
    Opaque,
    Seq,
    Stream,
    Table,
    Tuple,
    Value,
    View,
)

if TYPE_CHECKING:
    from statesearch.jit.translator import Translator

# Built-ins and methods of str that change none of their arguments.
_HARMLESS = {"len", "str", "repr", "tuple", "list", "sum", "min", "max", "format", "join"}


@lru_cache(maxsize=256)
def _constant(node: ast.expr) -> object:
    """None unless the whole expression is a constant. The order of a set would not be Python's."""
    if any(isinstance(part, ast.Set) for part in ast.walk(node)):
        return None
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return None


def dict_of(t: Translator, node: ast.Dict) -> Value:
    """A dict to look things up in. Its keys are constants, and it cannot be changed."""
    if (whole := _constant(node)) is not None:
        return t.hosts.given(whole)
    keys = [None if key is None else _constant(key) for key in node.keys]
    if None in keys or len(set(keys)) < len(keys):
        raise Unsupported("builds a dict whose keys are not constants")
    table = t.data(t.hosts.given(dict.fromkeys(keys, 0)))
    values = tuple(t.storable(t.evaluate(value)) for value in node.values)
    item = join_all(map(shape_of, values))
    if not isinstance(table, Table) or is_local(item):
        raise Unsupported("builds a dict of lists")
    return replace(table, values=spill(t, values, item))


def list_of(t: Translator, node: ast.List) -> Value:
    lengths = {len(each.elts) if isinstance(each, ast.List) else None for each in node.elts}
    if len(lengths) > 1 and None not in lengths and (ragged := _constant(node)):
        return t.hosts.given(ragged)
    items = tuple_of(t, node.elts)
    if isinstance(items, Tuple) and items.items and all(map(_holds_function, items.items)):
        return list_of_functions(items.items)
    return lists.collected(t, items, iteration.BUILDING)


def _holds_function(value: Value) -> bool:
    return any(
        isinstance(part, Native) or (isinstance(part, Host) and callable(part.obj))
        for part in parts(value)
    )


def tuple_of(t: Translator, nodes: list[ast.expr]) -> Value:
    whole: Value | None = None
    items: list[Value] = []
    for node in nodes:
        if isinstance(node, ast.Starred):
            head = Tuple(tuple(items))
            whole = sequences.concatenate(t, whole, head) if whole else head
            whole = sequences.concatenate(t, whole, sequences.to_tuple(t, t.evaluate(node.value)))
            items = []
        elif len(nodes) == 3 and len(items) == 2 and isinstance(items[1], Number):
            items.append(_label(t, node))
        else:
            items.append(t.evaluate(node))
    return sequences.concatenate(t, whole, Tuple(tuple(items))) if whole else Tuple(tuple(items))


def _label(t: Translator, node: ast.expr) -> Value:
    """The third of three may be a label: then nothing uses it, and it need not compile."""
    if isinstance(node, ast.Name | ast.Constant) or t.scope.file is None:
        return t.evaluate(node)
    undo = t.checkpoint()
    try:
        return t.evaluate(node)
    except Unsupported as refusal:
        refusal.where = refusal.where or t.where
        undo()
        return skipped(t, node, refusal)


def skipped(t: Translator, node: ast.expr, refusal: Unsupported) -> Opaque:
    """Stands for an expression that is left out, provided that it could change nothing."""
    nodes = list(ast.walk(node))
    called = {
        getattr(each.func, "attr", None) or getattr(each.func, "id", "")
        for each in nodes
        if isinstance(each, ast.Call)
    }
    harmless = called <= _HARMLESS and not any(map(t.scope.owner, called))
    for each in nodes:
        if isinstance(each, ast.NamedExpr | ast.Yield | ast.YieldFrom):
            raise refusal
        if isinstance(each, ast.Name) and (owner := t.scope.owner(each.id)):
            for part in parts(t.env.get((owner.site, each.id), Value())):
                changeable = isinstance(part, List | View) or (
                    isinstance(part, Seq) and part.home == "local" and part.kind != "tuple"
                )
                if (
                    isinstance(part, Stream)
                    or (called and isinstance(part, Native))
                    or (changeable and not harmless)
                ):
                    raise refusal
    return Opaque(refusal.cause, refusal.where or t.where, not isinstance(node, ast.JoinedStr))
