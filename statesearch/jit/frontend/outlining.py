"""Outlined functions: LLVM functions of their own, for recursion and for code that is shared."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from statesearch.jit.errors import Unreachable
from statesearch.jit.ir.arena import Effects
from statesearch.jit.ir.builder import Function, listed
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.flow import OpenPath
from statesearch.jit.ir.value import NEVER, Value
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.kinds.lists import List
from statesearch.jit.kinds.spans import load, store
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.temporarily import temporarily

# The least stack that a thread has, on any system, is twice this.
_STACK_BYTES = 256 << 10


@dataclass
class _Outlined:
    """`effects` is None while the function is being translated."""

    name: str
    key: Hashable
    parameters: Value
    result: Value
    effects: Effects | None = None
    is_recursive: bool = False


class Outliner:
    """The outlined functions of one pass.

    Each takes the leaves of its arguments, and a place for those of its result. If it calls itself,
    their shapes widen from pass to pass until they hold every call.
    """

    def __init__(self, t: Context) -> None:
        self._t = t
        self.finishers: list[Callable[[], None]] = []  # from the effects of those that are done
        self._done: dict[Hashable, _Outlined] = {}
        self._active: dict[Hashable, _Outlined] = {}

    def call(self, key: Hashable, body: Callable[..., Value], *args: Value) -> Value:
        t = self._t
        given = Tuple(tuple([arg.as_argument(t) for arg in args]))
        # Functions and objects are part of the code, so a call with other ones is no recursion.
        key = key, tuple(part for part in given.fields if isinstance(part, Host))
        if function := self._active.get(key):
            function.is_recursive = True
            parameters = t.join(function.parameters, given.shape())
            if parameters != function.parameters:
                t.facts.shapes[function.key, "parameters"], t.facts.stale = parameters, True
                function.parameters = parameters
            self._check_depth()
        else:
            function = self._done.get((key, given.shape())) or self._translate(
                key, body, given.shape()
            )
        return self._invoke(function, t.coerce(given, function.parameters))

    def _check_depth(self) -> None:
        t = self._t
        here, heap = (t.emit(f"ptrtoint ptr {p} to i64") for p in (t.stack_words(1), "%heap"))
        t.check(t.icmp("slt", t.unchecked("sub", heap, here), _STACK_BYTES), "recurses too deeply")
        t.tick()

    def _translate(self, key: Hashable, body: Callable[..., Value], shapes: Value) -> _Outlined:
        t, known = self._t, self._t.facts.shapes
        site = t.facts.sites.setdefault((key, shapes), len(t.facts.sites) + 1)
        parameters = known.get((site, "parameters"), shapes)
        function = _Outlined(
            f"@f{t.name()[2:]}", site, parameters, known.get((site, "result"), NEVER)
        )
        leaves = [(kind, t.name()) for kind, _ in parameters.leaves()]
        fixed = [("ptr noalias", name) for name in ("%words", "%heap", "%result")]

        def translate() -> None:
            given = parameters.rebuilt(name for _, name in leaves)
            t.effects.births += [part.kind for part in given.parts() if isinstance(part, List)]
            try:
                result = body(*given.children()).as_argument(t)
            except Unreachable:
                return
            shape = t.join(function.result, result.shape())
            if function.is_recursive:
                t.facts.stale |= shape != function.result
                known[site, "result"] = shape
            function.result = shape
            shape.escape()
            store(t, "%result", t.coerce(result, shape))
            t.do("ret i64 0")

        code, effects = Function(function.name, listed([*fixed, *leaves])), Effects()
        with (
            temporarily(self, _active=self._active | {key: function}),
            temporarily(t, function=code, block=code.blocks[0], variables={}, effects=effects),
            temporarily(
                t, call_site=site, loops=[], set_loops=[], nesting=t.nesting, where=t.where
            ),
            t.exceptions.handled_by(()),
        ):
            translate()
        function.effects, code.is_recursive = effects, function.is_recursive
        t.functions.append(code)
        self.finishers += effects.finishers
        self._done[key, shapes] = function
        return function

    def _invoke(self, function: _Outlined, given: Value) -> Value:
        t, result = self._t, function.result
        place = t.stack_words(len(result.leaves()))
        fixed = [("ptr", name) for name in ("%words", "%heap", place)]
        fault = t.emit(f"call i64 {function.name}({listed([*fixed, *given.leaves()])})")
        failed = t.fork(t.icmp("eq", fault, 0), likely=True)
        passed = OpenPath(t.block, t.variables)
        t.resume(failed)
        t.exceptions.pass_on(fault)
        t.resume(passed)
        self._note_effects(function, given)
        if result is NEVER:
            raise t.fail("calls a function that never returns")
        return load(t, place, result)

    def _note_effects(self, function: _Outlined, given: Value) -> None:
        ours, theirs = self._t.effects, function.effects
        lists = [part.kind for part in given.parts() if isinstance(part, List)]
        changed = [kind for kind in lists if theirs is None or kind in theirs.writes]
        self._t.note_reads(*lists)
        self._t.note_writes(*changed)
        ours.growths += changed
        ours.births += [part.kind for part in function.result.parts() if isinstance(part, List)]
        if theirs is None or theirs.allocations:
            ours.allocations.append(None)
