"""The two ways in which people change an item of a tuple.

    items[:at] + (new,) + items[at + 1:]            copy = list(items)
                                                    copy[at] = new
                                                    tuple(copy)

Slices or a list would send the tuple through memory. Taken as a whole, each keeps it in registers,
and still packed if it came from a row.
"""

from __future__ import annotations

import ast
from functools import lru_cache

from statesearch.jit.frontend.scope import own_nodes
from statesearch.jit.frontend.walker import SyntaxWalker
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.value import Value, ref_of
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.kinds.indexed import position
from statesearch.jit.kinds.numbers import Int
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.lessons import Remedy


def copied(t: SyntaxWalker, node: ast.Assign) -> Value | None:
    """A tuple to stand for `copy = list(items)`. If None, nothing has been translated."""
    if node not in _copies_in(t.scope.node).values() or not isinstance(node.value, ast.Call):
        return None
    undo = t.savepoint()
    if _has_built_ins(t):
        items = t.evaluate(node.value.args[0])
        if isinstance(items, Tuple) and not items.special(t, "__iter__") and items.packed(t):
            return Tuple(items.fields)
    undo()
    return None


def set_in_copy(t: SyntaxWalker, owner: ast.expr, items: Value, index: Value, new: Value) -> bool:
    """`copy[index] = new`. False if `owner` is anything but a tuple that stands for a list."""
    if not (isinstance(owner, ast.Name) and isinstance(items, Tuple)):
        return False
    if owner.id not in _copies_in(t.scope.node) or not _has_built_ins(t):
        return False
    t.set(owner.id, _with_item(t, items, position(t, index, len(items.fields)), t.storable(new)))
    return True


def _has_built_ins(t: SyntaxWalker) -> bool:
    """Whether `list` and `tuple` are Python's. A variable is not read, as it may not be set yet."""
    if t.scope.owner("list") or t.scope.owner("tuple"):
        return False
    return all(isinstance(x := t.get(c.__name__), Host) and x.obj is c for c in (list, tuple))


@lru_cache(maxsize=4096)
def _copies_in(function: ast.AST) -> dict[str, ast.Assign]:
    """The variables that are set once, to `list(...)`, and then only indexed or made a tuple.

    Nothing else can refer to such a list. One that a loop changes is quicker in memory.
    """
    copies, plain_uses = {}, set()
    for node in own_nodes(function):
        match node:
            case ast.Assign([ast.Name(name) as use], ast.Call(ast.Name("list"), [items], [])):
                if name not in copies and not isinstance(items, ast.Starred):
                    copies[name] = node
                    plain_uses.add(use)
            case ast.Call(ast.Name("tuple"), [ast.Name() as use], []):
                plain_uses.add(use)
            case ast.Subscript(ast.Name() as use, index, ast.Load() | ast.Store()):
                if not isinstance(index, ast.Slice):
                    plain_uses.add(use)
    if not copies:
        return {}
    for node in ast.walk(function):
        if node not in plain_uses and not isinstance(node, ast.Attribute | ast.Constant):
            # A name is also a field of a parameter, a pattern, an import and a `nonlocal`.
            for _, field in ast.iter_fields(node):
                for name in field if isinstance(field, list) else [field]:
                    copies.pop(name, None)
        if isinstance(node, ast.For | ast.While):
            inside = own_nodes(node)
            for each in inside:
                match each:
                    case ast.Subscript(ast.Name(name), _, ast.Store()):
                        if copies.get(name) not in inside:
                            copies.pop(name, None)
    return copies


def spliced(t: SyntaxWalker, node: ast.expr) -> Value | None:
    """None if `node` is something else, and then nothing has been translated."""
    match node:
        case ast.BinOp(ast.BinOp(head, ast.Add(), ast.Tuple([new])), ast.Add(), tail):
            pass
        case ast.Tuple([ast.Starred(head), new, ast.Starred(tail)]):
            pass
        case _:
            return None
    match head, tail:
        case (
            ast.Subscript(items, ast.Slice(None, ast.expr() as at, None)),
            ast.Subscript(again, ast.Slice(ast.BinOp(at_again, ast.Add(), one), None, None)),
        ) if ast.unparse(one) == "1" and not isinstance(new, ast.Starred):
            undo = t.savepoint()
            if result := _replaced(t, items, at, new, again, at_again):
                return result
            undo()
    return None


def _replaced(t: SyntaxWalker, *nodes: ast.expr) -> Value | None:
    where, old = t.where, t.evaluate(nodes[0])
    is_irregular = where in t.lessons.irregular_edits
    if is_irregular or not isinstance(old, Tuple) or old.special(t, "__getitem__"):
        return None
    at = t.evaluate(nodes[1])
    if type(at) is not Int or isinstance(at.ref, int) or at.flavor.numpy or not old.fields:
        return None
    new = t.storable(t.evaluate(nodes[2]))
    if (t.evaluate(nodes[3]), t.evaluate(nodes[4])) != (old, at):
        return None
    t.where, inside = where, t.icmp("ult", at.ref, len(old.fields))
    _assume(t, inside, "replaces an item that a tuple does not have")
    return _with_item(t, old, at.ref, new)


def _with_item(t: SyntaxWalker, old: Tuple, at: Ref, new: Value) -> Value:
    if isinstance(at, int):
        return Tuple((*old.fields[:at], new, *old.fields[at + 1 :]))
    items = [t.storable(item) for item in old.fields]
    shape, ints = t.join_all([*items, new]), old.packed(t)
    if ints and shape == items[0].shape() and t.where not in t.lessons.irregular_edits:
        word = ref_of(t.coerce(new, shape))
        _assume(t, ints.can_hold(t, word), "puts a larger item in a tuple than those before")
        return Tuple(tuple([shape.rebuilt(iter([ref])) for ref in ints.replaced(t, at, word)]))
    new_leaves = t.coerce(new, shape).leaves()

    def chosen(number: int, item: Value) -> Value:
        is_new = t.icmp("eq", at, number)
        pairs = zip(new_leaves, t.coerce(item, shape).leaves(), strict=True)
        return shape.rebuilt(iter([t.select(is_new, a, b, kind) for (kind, a), (_, b) in pairs]))

    return Tuple(tuple([chosen(number, item) for number, item in enumerate(items)]))


def _assume(t: SyntaxWalker, holds: Ref, cause: str) -> None:
    t.check(holds, cause, Remedy(t.lessons.note_irregular_edit, (t.where,)))
