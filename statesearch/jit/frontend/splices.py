"""`items[:at] + (new,) + items[at + 1:]`, which is how people change an item of a tuple.

Slices whose length varies at run time would send the tuple through memory. Taken as a whole,
the expression keeps its length, and each item is one choice between two registers.
"""

from __future__ import annotations

import ast

from statesearch.jit.frontend.walker import SyntaxWalker
from statesearch.jit.ir.value import Value
from statesearch.jit.kinds.numbers import Int
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.lessons import Remedy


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
    is_irregular = where in t.lessons.irregular_splices
    if is_irregular or not isinstance(old, Tuple) or old.special(t, "__getitem__"):
        return None
    at = t.evaluate(nodes[1])
    if type(at) is not Int or isinstance(at.ref, int) or at.flavor.numpy or not old.fields:
        return None
    new = t.storable(t.evaluate(nodes[2]))
    if (t.evaluate(nodes[3]), t.evaluate(nodes[4])) != (old, at):
        return None
    inside = t.icmp("ult", at.ref, len(old.fields))
    remedy = Remedy(t.lessons.note_irregular_splice, (where,))
    t.check(inside, "replaces an item that a tuple does not have", remedy)
    items = [t.storable(item) for item in old.fields]
    shape = t.join_all([*items, new])
    new_leaves = t.coerce(new, shape).leaves()

    def chosen(position: int, item: Value) -> Value:
        is_new = t.icmp("eq", at.ref, position)
        pairs = zip(new_leaves, t.coerce(item, shape).leaves(), strict=True)
        return shape.rebuilt(iter([t.select(is_new, a, b, kind) for (kind, a), (_, b) in pairs]))

    return Tuple(tuple([chosen(position, item) for position, item in enumerate(items)]))
