"""The memory of compiled code.

Lists, text, sets and dicts are cut from an *arena* by moving a pointer. Nothing is freed one by
one: a loop that keeps nothing of what a turn allocated moves the pointer back after each turn.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from statesearch.jit.ir.builder import Block, Ref
from statesearch.jit.ir.facts import ListType
from statesearch.jit.ir.value import Value

if TYPE_CHECKING:
    from statesearch.jit.ir.flow import Flow

# The words of `%heap`, which every function is given. KEPT is the address of a second arena, for
# the results of cached functions. It outlives the call, and starts with its own TOP and END.
# BLOCKS points to an address for each numbering; see `binding.numbering`.
# TICKS counts the turns of loops; see `Context.tick`.
# CALLBACK and MAILBOX are for calls into Python.
TOP, END, KEPT, CALLBACK, MAILBOX, BLOCKS, TICKS = range(7)


@dataclass(eq=False, repr=False)
class Effects:
    """What one function has done so far, in order. A key is a variable or a `ListType`."""

    allocations: list[None] = field(default_factory=list)
    births: list[ListType] = field(default_factory=list)
    growths: list[ListType] = field(default_factory=list)  # these now point to newer memory
    reads: list[Hashable] = field(default_factory=list)
    writes: list[Hashable] = field(default_factory=list)
    uses: list[tuple[Hashable, Hashable]] = field(default_factory=list)  # both, with `commuting`
    finishers: list[Callable[[], None]] = field(default_factory=list)  # they fill placeholders


class Arena:
    """Writes the instructions that allocate and free.

    is_used, keeps_results: whether the code needs the usual arena, and the kept one.
    """

    def __init__(self, t: Flow) -> None:
        self._t = t
        self.is_used = self.keeps_results = False
        with t.filling(t.function.entry):
            t.do(f"%heap = alloca i64, i64 {TICKS + 1}")
            for word in range(TICKS):
                t.store_word("%heap", word, t.load_word("%arena", word, "ptr"), "ptr")
            t.store_word("%heap", TICKS, 0)

    def allocate(self, words: Ref) -> Ref:
        """Memory that is not zeroed. A count that is negative or vast is a fault."""
        t, self.is_used = self._t, True
        t.effects.allocations.append(None)
        top, end = (t.load_word("%heap", word, "ptr") for word in (TOP, END))
        low, high = (t.emit(f"ptrtoint ptr {each} to i64") for each in (top, end))
        room = t.emit(f"lshr i64 {t.unchecked('sub', high, low)}, 3")
        t.check(t.icmp("ult", words, room), "needs too much memory in one call")
        t.store_word("%heap", TOP, t.offset(top, words), "ptr")
        return top

    def switch(self) -> None:
        """Allocate from the kept arena, or go back to the usual one."""
        t = self._t
        kept = t.load_word("%heap", KEPT, "ptr")
        for word in (TOP, END):
            ours, theirs = t.load_word("%heap", word, "ptr"), t.load_word(kept, word, "ptr")
            t.store_word("%heap", word, theirs, "ptr")
            t.store_word(kept, word, ours, "ptr")

    def begin_turn(self, carried: Iterable[Value]) -> Callable[[], None]:
        """Call this at the top of a loop, and what it returns at the end of the turn."""
        if any(part.in_arena for shape in carried for part in shape.parts()):
            return lambda: None
        effects, top = self._t.effects, self._t.placeholder()
        allocations, births = len(effects.allocations), len(effects.births)
        growths = len(effects.growths)

        def end_turn() -> None:
            if len(effects.allocations) > allocations:
                inner, grown = slice(births, len(effects.births)), effects.growths[growths:]
                places = top, self._t.placeholder()
                effects.finishers.append(partial(self._release, effects, inner, grown, *places))

        return end_turn

    def _release(
        self, effects: Effects, inner: slice, grown: list[ListType], top: Block, end: Block
    ) -> None:
        """Free a turn's memory, unless a list from outside the loop may point into it."""
        t, outer = self._t, effects.births[: inner.start] + effects.births[inner.stop :]
        if not {id(each.root()) for each in outer} & {id(each.root()) for each in grown}:
            with t.filling(top):
                mark = t.load_word("%heap", TOP, "ptr")
            with t.filling(end):
                t.store_word("%heap", TOP, mark, "ptr")
