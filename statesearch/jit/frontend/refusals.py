"""Goes on past a statement that does not compile, so that one pass finds every such statement.

The code of that pass is thrown away. The next one calls Python for each function that had one.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from types import FunctionType

from statesearch.jit.errors import Echo, NotPlain, TooLarge, Unsupported
from statesearch.jit.frontend.scope import bound_names
from statesearch.jit.frontend.walker import SyntaxWalker
from statesearch.jit.ir.facts import Facts
from statesearch.jit.ir.value import Opaque

UNKNOWN = Opaque("uses what was refused", error=Echo)
# How the causes begin that mean a change to something which outlives the call.
_CHANGES = ("changes ", "sets ", "deletes ")


def note(t: SyntaxWalker, refusal: Unsupported) -> bool:
    """Keep a refusal in the present scope. False if it must go on up to the user's statement."""
    if not t.recovers or (t.facts.stale and not t.refusals):  # it may come of a wrong guess
        return False
    if isinstance(refusal, Echo):
        return True
    refusal.is_the_callers |= not any(scope.file for scope in t.scope.callers())
    if refusal.is_the_callers or not t.scope.file:
        return False
    # A copy, since a traceback would keep the user's buffers locked.
    t.refusals.append(
        (type(refusal)(refusal.cause, refusal.where or t.where), t.scope.function.obj)
    )
    return True


def recover(t: SyntaxWalker, node: ast.stmt) -> None:
    """Look at what is left of a refused statement: what it sets, and the statements within it."""

    def attempt(code: Callable[[], object]) -> None:
        try:
            code()
        except Unsupported as another:
            if not note(t, another):
                raise

    if isinstance(node, ast.Return):
        raise t.leave(t.scope.returns, UNKNOWN)
    for target in getattr(node, "targets", ()):
        attempt(lambda target=target: t.assign(target, UNKNOWN))  # type: ignore[misc]
    for name in bound_names(node):
        attempt(lambda name=name: t.set(name, UNKNOWN))  # type: ignore[misc]
    for field in () if isinstance(node, ast.FunctionDef | ast.ClassDef) else _BODIES:
        if body := getattr(node, field, None):
            either = t.emit("freeze i1 poison")
            attempt(lambda: t.choose(either, lambda: t.execute(body)))  # noqa: B023


_BODIES = ("body", "orelse", "finalbody")


def leave_to_python(facts: Facts, refusals: list[tuple[Unsupported, FunctionType]]) -> bool:
    """Note the functions that the next pass is to call in Python. False if that cannot help."""
    for refusal, function in refusals:
        # Compiled code would not see a change, as it works on a copy of the data.
        if refusal.cause.startswith(_CHANGES) or isinstance(refusal, TooLarge):
            return False
        facts.in_python.setdefault(function.__code__, refusal)
    facts.forget_shapes()
    return True


def all_of(refusals: list[Unsupported]) -> Unsupported:
    """One refusal that names each cause once."""
    causes = [each for each in refusals if not isinstance(each, Echo | NotPlain)] or refusals[:1]
    first, *others = {str(each): each for each in causes}.values()
    return type(first)("; ".join([first.cause, *map(str, others)]), first.where)
