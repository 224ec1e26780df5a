"""The statements that commute with themselves, and so may stand in a loop over a set.

See `kinds.set_order`. Each is translated as usual, under the name of its operation.
"""

from __future__ import annotations

import ast
from collections.abc import Hashable

from statesearch.jit.frontend.expressions import SYMBOLS
from statesearch.jit.frontend.walker import SyntaxWalker
from statesearch.jit.ir.value import Value
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.kinds.set_order import is_known
from statesearch.jit.library import numeric

_LOWEST = {ast.Lt: min, ast.LtE: min, ast.Gt: max, ast.GtE: max}  # by the test of `new < best`


def execute(t: SyntaxWalker, node: ast.stmt) -> bool:
    """Translate `node` if it folds a value into a variable. If not, nothing has been translated."""
    match node:
        case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(old), op, new)) if old == name:
            symbol, value = SYMBOLS[type(op)], t.evaluate(new)
            with t.commuting_as(operation := of_update(symbol, t.peek(name), value)):
                t.set(name, total := t.operate(symbol, t.get(name), value))
            check_sum(t, operation, total, name)
            return True
        case ast.Assign([ast.Name(name)], ast.Call(ast.Name() as callee, [first, second], [])):
            others = [each for each in (first, second) if getattr(each, "id", None) != name]
            function = t.evaluate(callee)
            if len(others) == 1 and isinstance(function, Host) and function.obj in (min, max):
                value = t.evaluate(others[0])
                with t.commuting_as(function.obj if _are_numbers(value) else None):
                    given = [value if x is others[0] else t.get(name) for x in (first, second)]
                    t.set(name, t.call(function, *given))
                return True
        case ast.If(
            ast.Compare(ast.Name(left), [op], [ast.Name(right)]) as test,
            [ast.Assign([ast.Name(name)], ast.Name(new))],
            [],
        ) if {left, right} == {name, new} and type(op) in _LOWEST:
            value, operation = t.get(new), _LOWEST[type(op)]
            if left == name:
                operation = min if operation is max else max
            with t.commuting_as(operation if _are_numbers(value) else None):
                t.choose(t.test(test), lambda: t.set(name, value))
            return True
    return False


def of_assignment(value: Value) -> Hashable:
    """Setting things to one constant commutes."""
    return ("=", value) if is_known(value) else None


def of_update(symbol: str, old: Value, new: Value, is_in_place: bool = False) -> Hashable:
    """The name of `old = old <symbol> new`, if such updates commute; else None."""
    kinds = {cls for value in (old, new) for each in value.alternatives() for cls in each.types()}
    if symbol in ("+", "-") and _are_numbers(old, new):
        return "+"
    if symbol == "+" and is_in_place and old.types() == (list,):
        return "append"
    if symbol in ("|", "&", "^", "*") and kinds <= {int, bool}:
        return symbol
    return symbol if symbol in ("|", "&", "^", "-") and kinds <= {set, frozenset} else None


def check_sum(t: SyntaxWalker, operation: Hashable, total: Value, name: str | None = None) -> None:
    """A sum commutes only while it is exact. One that starts afresh in each turn need not."""
    key = name and (owner := t.scope.owner(name)) and (owner.site, name)
    for loop in t.set_loops if operation == "+" and float in total.types() else ():
        if not key or (key, None) not in t.effects.uses[loop.uses :]:
            t.run_library(numeric.require_exact, total, t.flag(t.negate(loop.is_ordered)))


def _are_numbers(*values: Value) -> bool:
    return all(value.types() and {*value.types()} <= {int, bool, float} for value in values)
