"""The `match` statement."""

from __future__ import annotations

import ast
from collections import abc
from collections.abc import Callable, Sequence
from functools import partial

from statesearch.jit.builtins.unpacking import unpacked, unpacked_around
from statesearch.jit.errors import Unsupported
from statesearch.jit.frontend.walker import SyntaxWalker
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.flow import OpenPath
from statesearch.jit.ir.value import Value, ref_of
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.kinds.tuples import Tuple

# A class pattern of one of these takes the whole subject as its one positional part.
_MATCH_THEMSELVES = (bool, bytearray, bytes, dict, float, frozenset, int, list, set, str, tuple)

# Is given the names that a pattern has captured, once it has matched.
_Then = Callable[[dict[str, Value]], object]


def execute(t: SyntaxWalker, node: ast.Match) -> None:
    subject = t.evaluate(node.subject)
    done: list[OpenPath] = []

    def cases(option: Value) -> None:
        for case in node.cases:
            t.at(case.pattern)
            _match(t, [(case.pattern, option)], {}, partial(_run_case, t, case, done))

    t.run(done, lambda: subject.split(t, cases))
    t.land(done)


def _run_case(
    t: SyntaxWalker, case: ast.match_case, done: list[OpenPath], names: dict[str, Value]
) -> None:
    def body() -> None:
        t.execute(case.body)
        raise t.leave(done)

    for name, value in names.items():
        t.set(name, value)
    t.choose(t.test(case.guard) if case.guard else 1, body)


def _match(
    t: SyntaxWalker,
    pending: Sequence[tuple[ast.pattern, Value]],
    names: dict[str, Value],
    then: _Then,
) -> None:
    """Translate `then` where each pattern matches its subject. Elsewhere, control goes on."""
    if not pending:
        then(names)
        return
    (pattern, subject), *rest = pending

    def go_on(holds: Ref, parts: Callable[[], Sequence[tuple[ast.pattern, Value]]] = tuple) -> None:
        t.choose(holds, lambda: _match(t, [*parts(), *rest], names, then))

    match pattern:
        case ast.MatchAs(inner, name):
            captured = names | ({name: subject} if name else {})
            _match(t, [*([(inner, subject)] if inner else []), *rest], captured, then)
        case ast.MatchValue(value):
            go_on(t.holds("==", subject, t.evaluate(value)))
        case ast.MatchSingleton(value):
            go_on(t.identical(subject, t.objects.constant(value)))
        case ast.MatchOr(options):
            _match_any(t, options, subject, lambda found: _match(t, rest, names | found, then))
        case ast.MatchSequence():
            subject.split(t, lambda each: _sequence(t, pattern, each, go_on))
        case ast.MatchClass():
            subject.split(t, lambda each: _instance(t, pattern, each, go_on))
        case _:
            raise Unsupported("matches a mapping pattern; look the keys up instead")


def _match_any(t: SyntaxWalker, options: list[ast.pattern], subject: Value, then: _Then) -> None:
    """The first option that matches gives the names, even if a later part or the guard fails."""
    matched: list[OpenPath] = []
    missed: list[OpenPath] = []
    order: list[str] = []

    def found(names: dict[str, Value]) -> None:
        order[:] = sorted(names)
        raise t.leave(matched, Tuple(tuple([names[name] for name in order])))

    def try_each() -> None:
        for option in options:
            _match(t, [(option, subject)], {}, found)

    def go_on() -> None:
        values = t.land(matched).children()
        then(dict(zip(order, values, strict=True)))

    t.run(missed, try_each)
    t.run(missed, go_on)
    t.land(missed)


def _sequence(
    t: SyntaxWalker, pattern: ast.MatchSequence, subject: Value, go_on: Callable[..., None]
) -> None:
    is_text = t.truth(t.run_library(isinstance, subject, t.objects.ours(str | bytes | bytearray)))
    if is_text or not t.truth(t.run_library(isinstance, subject, t.objects.ours(abc.Sequence))):
        return
    parts = [
        ast.MatchAs(None, p.name) if isinstance(p, ast.MatchStar) else p for p in pattern.patterns
    ]
    stars = [at for at, part in enumerate(pattern.patterns) if isinstance(part, ast.MatchStar)]

    def items() -> Sequence[tuple[ast.pattern, Value]]:
        if stars:
            values = unpacked_around(t, subject, stars[0], len(parts) - stars[0] - 1)
        else:
            values = unpacked(t, subject, len(parts))
        return list(zip(parts, values, strict=True))

    length = ref_of(t.length(subject))
    go_on(t.icmp("sge" if stars else "eq", length, len(parts) - len(stars)), items)


def _instance(
    t: SyntaxWalker, pattern: ast.MatchClass, subject: Value, go_on: Callable[..., None]
) -> None:
    cls = t.evaluate(pattern.cls)
    if not isinstance(cls, Host):
        raise cls.refusal(t, "matches against {}")

    def parts() -> Sequence[tuple[ast.pattern, Value]]:
        if pattern.patterns and cls.obj in _MATCH_THEMSELVES and not pattern.kwd_attrs:
            return [(pattern.patterns[0], subject)]
        names = t.objects.require(cls, "attribute", "__match_args__") if pattern.patterns else ()
        if len(names) < len(pattern.patterns):
            raise t.fail("has a class pattern with too many parts")
        names = (*names[: len(pattern.patterns)], *pattern.kwd_attrs)
        values = [t.attribute(subject, name) for name in names]
        return list(zip(pattern.patterns + pattern.kwd_patterns, values, strict=True))

    go_on(t.truth(t.run_library(isinstance, subject, cls)), parts)
