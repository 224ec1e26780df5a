"""`try` and `raise`."""

from __future__ import annotations

import ast
from functools import partial

from statesearch.jit.errors import Restart, Unsupported
from statesearch.jit.frontend.walker import SyntaxWalker
from statesearch.jit.ir.exceptions import Handler
from statesearch.jit.ir.flow import OpenPath
from statesearch.jit.ir.value import UNSET, Opaque, Value
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.library.primitives import NotThere
from statesearch.jit.temporarily import temporarily

_PYTHONS_OWN = (KeyError, IndexError, NotThere, StopIteration)
_NAMING = (ast.Name, ast.Attribute, ast.Tuple, ast.Load)


def execute(t: SyntaxWalker, node: ast.Try) -> None:
    if not t.exceptions.are_caught:
        t.facts.thrown = []
        raise Restart
    handlers = [_handler(t, clause) for clause in node.handlers]
    exits: list[OpenPath] = []

    def attempt() -> None:
        with t.exceptions.handled_by((*handlers, *t.exceptions.handlers)):
            t.execute(node.body)
        t.execute(node.orelse)

    t.nesting += 1
    t.run(exits, attempt)
    for clause, handler in zip(node.handlers, handlers, strict=True):
        if handler:
            t.run(exits, partial(_handle, t, clause, handler))
    t.nesting -= 1
    t.land(exits)


def _handler(t: SyntaxWalker, clause: ast.ExceptHandler) -> Handler | None:
    """None where the classes cannot be told, which leaves the exception to the interpreter."""
    classes = _classes(t, clause.type) if clause.type else (BaseException,)
    return Handler(classes, []) if classes else None


def _handle(t: SyntaxWalker, clause: ast.ExceptHandler, handler: Handler) -> None:
    """A handler is seldom run, so one that does not compile is a fault and not a refusal."""
    t.land(handler.arrivals)
    undo = t.savepoint()
    try:
        if clause.name:
            t.set(clause.name, Opaque("uses the exception that it has caught", t.where))
        with temporarily(t, recovers=False):
            t.execute(clause.body)
    except Unsupported as refusal:
        undo()
        raise t.fail(refusal.cause) from None


def throw(t: SyntaxWalker, node: ast.Raise) -> None:
    """Raises Unreachable."""
    raised = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
    cause = f"raises {raised.id}" if isinstance(raised, ast.Name) else "raises an exception"
    match node.exc:
        case ast.Call(args=[ast.Constant(str(text))]) if t.in_our_code:
            cause = text
    match _classes(t, raised) if t.exceptions.are_caught and raised else ():
        case [cls] if cls in _PYTHONS_OWN or not t.in_our_code:
            t.exceptions.raise_unless(0, cls, cause)
    raise t.fail(cause)


def _classes(t: SyntaxWalker, node: ast.expr) -> tuple[type, ...]:
    """The exception classes that a name or a tuple of names stands for; else none."""
    if not all(isinstance(x, _NAMING) for x in ast.walk(node)):
        return ()
    undo = t.savepoint()
    try:
        value: Value = t.evaluate(node)
    except Unsupported:
        value = UNSET
    undo()
    parts = value.fields if isinstance(value, Tuple) else (value,)
    classes = tuple(part.obj for part in parts if isinstance(part, Host))
    is_plain = all(type(cls) is type and issubclass(cls, BaseException) for cls in classes)
    return classes if is_plain and len(classes) == len(parts) else ()
