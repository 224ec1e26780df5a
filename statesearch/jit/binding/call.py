"""A translated function, and a call of it on particular data."""

from __future__ import annotations

import ctypes
import threading
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from statesearch.jit.backend import loader
from statesearch.jit.binding.layout import Layout
from statesearch.jit.binding.numbering import Numbering
from statesearch.jit.binding.recipe import Binding, Conversions, Recipe
from statesearch.jit.errors import Fault, bugs_refused
from statesearch.jit.ir.arena import BLOCKS, CALLBACK, END, KEPT, MAILBOX, TICKS, TOP
from statesearch.jit.ir.builder import FAULT_BITS
from statesearch.jit.lessons import Remedy
from statesearch.jit.memory import KEPT_START, Record, Region

if TYPE_CHECKING:
    from statesearch.jit.binding.callbacks import Callbacks, PythonCall

ARENA_BYTES = 64 << 20  # only what is used is ever backed by memory
KEPT_BYTES = 512 << 20

_arenas = threading.local()  # nothing in an arena outlives a call, so one serves a whole thread


@dataclass(eq=False, repr=False)
class Program:
    """Code, and the recipe that says which arguments it fits."""

    ir: str
    recipe: Recipe
    result: Layout
    faults: tuple[tuple[str, Remedy | None], ...]
    uses_arena: bool
    uses_kept_arena: bool
    python_calls: list[PythonCall]
    outgrown: bool = False

    @cached_property
    def loading(self) -> loader.Loading:
        """The first use starts LLVM, if need be. Raises Unsupported."""
        return loader.start(self.ir)

    def bind(self, arguments: Sequence[object], conversions: Conversions) -> Call | None:
        """None if the code was made for other functions or shapes of data, or is outgrown."""
        with bugs_refused():
            binding = None if self.outgrown else self.recipe.follow(arguments, conversions)
        return None if binding is None else Call(self, binding, arguments)


class Call:
    """A program with its data converted. Threads may share it, unless it calls Python."""

    def __init__(self, program: Program, binding: Binding, arguments: Sequence[object]) -> None:
        self.program = program
        self._callbacks: Callbacks | None = None
        if program.python_calls:
            from statesearch.jit.binding.callbacks import Callbacks

            fetched = program.recipe.fetch(arguments) or []
            self._callbacks = Callbacks(program.python_calls, fetched, program.recipe.lessons)
        self._keep = binding.keep
        self._size = program.result.size
        self._words, self._counters = binding.words, binding.counters
        self._own = threading.local()
        self.use_numberings(())

    def use_numberings(self, numberings: Sequence[Numbering]) -> None:
        """Before the first call, if the code has any. Only one thread may then run it."""
        self._numberings = numberings  # keeps their memory
        self._blocks = [each.new_block() for each in numberings]
        self._addresses = array("q", [block.buffer_info()[0] for block in self._blocks])

    def __call__(self, record: Record | None = None) -> Any:
        """Run the code, with the GIL released. Raises Fault."""
        program, own = self.program, self._own
        if not hasattr(own, "words"):
            own.words, own.heap = array("q", [0] * self._size + self._words), self._new_heap()
        if program.uses_kept_arena:
            self._make_room_to_keep()
        if self._callbacks:
            self._callbacks.begin_slice()
        fault = program.loading.run(
            own.words.buffer_info()[0] + 8 * self._size,
            own.heap.buffer_info()[0],
            None if record is None else ctypes.addressof(record),
        )
        for position, counter in self._counters.items():
            counter.add(own.words[self._size + position])
            own.words[self._size + position] = 0
        if fault:
            vars(own).pop("kept", None)  # the fault may have cut short a change to it
            if self._callbacks:
                self._callbacks.raise_error()
            cause, remedy = program.faults[(fault & FAULT_BITS) - 1]
            outgrown = remedy is not None and remedy.learn(*remedy.arguments)
            program.outgrown |= outgrown
            raise Fault(cause, outgrown)
        return program.result.value(own.words[: self._size])

    def _new_heap(self) -> array[int]:
        heap = array("q", [0]) * TICKS
        heap[BLOCKS] = self._addresses.buffer_info()[0]
        if self.program.uses_arena:
            if not hasattr(_arenas, "region"):
                _arenas.region = Region(ARENA_BYTES)
            # A function that is called in Python may run a search of its own on this thread.
            arena = self._own.arena = Region(ARENA_BYTES) if self._callbacks else _arenas.region
            heap[TOP], heap[END] = arena.address, arena.address + ARENA_BYTES
        if self._callbacks:
            heap[CALLBACK], heap[MAILBOX] = (
                self._callbacks.address,
                self._callbacks.mailbox.buffer_info()[0],
            )
        return heap

    @property
    def kept_bytes(self) -> int:
        """What the results of cached functions take in this thread."""
        kept = getattr(self._own, "kept", None)
        return 0 if kept is None else ctypes.c_int64.from_address(kept.address).value - kept.address

    def _make_room_to_keep(self) -> None:
        """Results that fill half the room are forgotten, and worked out again as needed."""
        own = self._own
        if not 0 < self.kept_bytes < KEPT_BYTES // 2:
            own.kept = kept = Region(KEPT_BYTES)
            own.heap[KEPT] = kept.address
            ends = (ctypes.c_int64 * 2).from_address(kept.address)
            ends[:] = [kept.address + 8 * KEPT_START, kept.address + KEPT_BYTES]
