"""Tells whether two instances of a class are equal just when some of their attributes are."""

from __future__ import annotations

import ast
from types import FunctionType

from statesearch.jit.errors import Unsupported
from statesearch.jit.kinds import classes

_Names = tuple[str, ...]


def compared_names(cls: type) -> _Names | None:
    """The attributes that `==` compares; None if it does more, or instances cannot be hashed."""
    if not isinstance(classes.declared(cls, "__hash__"), FunctionType):
        return None
    return names_in_eq(cls)


def names_in_eq(cls: type) -> _Names | None:
    """The attributes that `==` compares; None if it does more."""
    fields = classes.generated_fields(cls, "__eq__")
    if fields is not None:
        return tuple(field.name for field in fields if field.compare)
    return _written(cls)


def _written(cls: type) -> _Names | None:
    """Reads the usual `__eq__`: a test of the other's class, then attributes compared in pairs."""
    parameters, body = _source(cls, "__eq__")
    if len(parameters) != 2 or not body:
        return None
    ours, other = parameters
    class_tests = [
        test
        for own_class in (cls.__name__, f"type({ours})", f"{ours}.__class__")
        for test in (f"isinstance({other}, {own_class})", f"type({other}) is {own_class}")
    ]
    match body:
        case [ast.If(ast.UnaryOp(ast.Not(), test), [ast.Return(answer)], []), ast.Return(result)]:
            is_refusal = answer and ast.unparse(answer) in ("False", "NotImplemented")
            if ast.unparse(test) not in class_tests or not is_refusal:
                return None
        case [ast.Return(result)]:
            pass
        case _:
            return None
    is_and = isinstance(result, ast.BoolOp) and isinstance(result.op, ast.And)
    names: _Names = ()
    for term in result.values if is_and else [result]:  # type: ignore[union-attr]
        match term:
            case ast.Compare(left, [ast.Eq()], [right]):
                listed = _attributes(cls, left, ours)
                if listed is None or listed != _attributes(cls, right, other):
                    return None
                names += listed
            case _ if not term or ast.unparse(term) not in class_tests:
                return None
    return names


def _attributes(cls: type, node: ast.expr, owner: str, may_call: bool = True) -> _Names | None:
    """The names in `owner.a`, in `(owner.a, owner.b)`, or in what `owner.key()` returns."""
    match node:
        case ast.Attribute(ast.Name(name), attribute) if name == owner:
            return None if attribute.startswith("__") else (attribute,)
        case ast.Tuple(items):
            parts = [_attributes(cls, item, owner, may_call) for item in items]
            return None if None in parts else tuple(name for part in parts for name in part or ())
        case ast.Call(ast.Attribute(ast.Name(name), method), [], []) if name == owner and may_call:
            match _source(cls, method):
                case [own], [ast.Return(ast.expr() as result)]:
                    return _attributes(cls, result, own, may_call=False)
    return None


def _source(cls: type, name: str) -> tuple[list[str], list[ast.stmt]]:
    """A method's parameters, and its statements less the docstring."""
    from statesearch.jit.definitions import definition_of  # few warm runs need it

    method = classes.declared(cls, name)
    try:
        node = definition_of(method) if isinstance(method, FunctionType) else None
    except Unsupported:
        node = None
    if not isinstance(node, ast.FunctionDef):
        return [], []
    return [arg.arg for arg in node.args.args], node.body[ast.get_docstring(node) is not None :]
