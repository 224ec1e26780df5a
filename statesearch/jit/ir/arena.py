"""The memory of compiled code, and its count of time.

Lists, text, sets and dicts are cut from an *arena* by moving a pointer. Nothing is freed one by
one: a loop that keeps nothing of what a turn allocated moves the pointer back after each turn.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from statesearch.jit.ir.builder import Block, Function, Ref
from statesearch.jit.ir.exceptions import Catching
from statesearch.jit.ir.facts import Facts, ListType
from statesearch.jit.ir.value import Value

# The words of `%heap`, which every function is given. KEPT is the address of a second arena, for
# the results of cached functions. It outlives the call, and starts with its own TOP and END.
TOP, END, KEPT, TICKS = range(4)
# A call that goes round its loops this often is a fault, since Ctrl-C cannot reach machine code.
MAX_TICKS = 1 << 26


@dataclass
class Effects:
    """What one function has done so far, in order. A key is a variable or a `ListType`."""

    allocations: list[None] = field(default_factory=list)
    births: list[ListType] = field(default_factory=list)
    growths: list[ListType] = field(default_factory=list)  # these now point to newer memory
    reads: list[Hashable] = field(default_factory=list)
    writes: list[Hashable] = field(default_factory=list)
    uses: list[tuple[Hashable, Hashable]] = field(default_factory=list)  # both, with `commuting`
    finishers: list[Callable[[], None]] = field(default_factory=list)  # they fill placeholders


class Arena(Catching):
    """Adds allocation to the flow of control."""

    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self.effects = Effects()
        self.finishers: list[Callable[[], None]] = []  # those of the functions that are done
        self.uses_arena = self.uses_kept_arena = False
        with self.filling(self.function.entry):
            self.do(f"%heap = alloca i64, i64 {TICKS + 1}")
            for word in (TOP, END, KEPT):
                self.store_word("%heap", word, self.load_word("%arena", word, "ptr"), "ptr")
            self.store_word("%heap", TICKS, 0)

    def logs(self) -> list[list[Any]]:
        return [*super().logs(), *vars(self.effects).values()]

    def note_reads(self, *keys: Hashable) -> None:
        self.effects.reads += keys
        self.effects.uses += [(key, self.commuting) for key in keys]

    def note_writes(self, *keys: Hashable) -> None:
        self.effects.writes += keys
        self.effects.uses += [(key, self.commuting) for key in keys]

    def finish(self) -> None:
        """Fill the placeholders that depend on the whole pass."""
        for finisher in (*self.finishers, *self.effects.finishers):
            finisher()

    def tick(self, count: Ref = 1) -> None:
        ticks = self.unchecked("add", self.load_word("%heap", TICKS), count)
        self.store_word("%heap", TICKS, ticks)
        self.check(self.icmp("slt", ticks, MAX_TICKS), "loops for too long in one call")

    def allocate(self, words: Ref) -> Ref:
        """Memory that is not zeroed. A count that is negative or vast is a fault."""
        self.uses_arena = True
        self.effects.allocations.append(None)
        top, end = (self.load_word("%heap", word, "ptr") for word in (TOP, END))
        low, high = (self.emit(f"ptrtoint ptr {each} to i64") for each in (top, end))
        room = self.emit(f"lshr i64 {self.unchecked('sub', high, low)}, 3")
        self.check(self.icmp("ult", words, room), "needs too much memory in one call")
        self.store_word("%heap", TOP, self.offset(top, words), "ptr")
        return top

    def switch_arenas(self) -> None:
        """Allocate from the kept arena, or go back to the usual one."""
        kept = self.load_word("%heap", KEPT, "ptr")
        for word in (TOP, END):
            ours, theirs = self.load_word("%heap", word, "ptr"), self.load_word(kept, word, "ptr")
            self.store_word("%heap", word, theirs, "ptr")
            self.store_word(kept, word, ours, "ptr")

    def begin_turn(self, carried: Iterable[Value]) -> Callable[[], None]:
        if any(part.in_arena for shape in carried for part in shape.parts()):
            return lambda: None
        effects, top = self.effects, self.placeholder()
        allocations, births = len(effects.allocations), len(effects.births)
        growths = len(effects.growths)

        def end_turn() -> None:
            if len(effects.allocations) > allocations:
                inner, grown = slice(births, len(effects.births)), effects.growths[growths:]
                places = top, self.placeholder()
                effects.finishers.append(partial(self._release, effects, inner, grown, *places))

        return end_turn

    def _release(
        self, effects: Effects, inner: slice, grown: list[ListType], top: Block, end: Block
    ) -> None:
        """Free a turn's memory, unless a list from outside the loop may point into it."""
        outer = effects.births[: inner.start] + effects.births[inner.stop :]
        if not {id(each.root()) for each in outer} & {id(each.root()) for each in grown}:
            with self.filling(top):
                mark = self.load_word("%heap", TOP, "ptr")
            with self.filling(end):
                self.store_word("%heap", TOP, mark, "ptr")

    def in_function(self, function: Function, body: Callable[[], None]) -> Effects:
        """Translate `body` as another function of the module."""
        outer = self.function, self.block, self.variables, self.effects, self.nesting, self.where
        self.function, self.block, self.variables = function, function.blocks[0], {}
        self.effects = effects = Effects()
        try:
            with self.handled_by(()):
                body()
        finally:
            self.function, self.block, self.variables, self.effects = outer[:4]
            self.nesting, self.where = outer[4:]
        self.functions.append(function)
        self.finishers += effects.finishers
        return effects
