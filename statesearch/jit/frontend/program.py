"""Compiles a function for arguments like the given ones, and calls the result."""

from __future__ import annotations

import ctypes
import sys
import threading
from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from statesearch.jit.backend import loader
from statesearch.jit.binding import layout
from statesearch.jit.binding.layout import Layout
from statesearch.jit.binding.reader import ObjectReader
from statesearch.jit.binding.recipe import Binding, Converted, Recipe
from statesearch.jit.builtins.containers import KEPT_START
from statesearch.jit.errors import Fault, Restart, Unreachable, Unsupported, bugs_refused
from statesearch.jit.frontend.translator import Translator
from statesearch.jit.interrupts import checkpoint
from statesearch.jit.ir.builder import Remedy
from statesearch.jit.ir.facts import Facts
from statesearch.jit.ir.value import Needed, Value
from statesearch.jit.kinds import records
from statesearch.jit.kinds.spans import store
from statesearch.jit.memory import Record, Region

ARENA_BYTES = 64 << 20  # only what is used is ever backed by memory
KEPT_BYTES = 512 << 20
_MAX_PASSES = 100
_PYTHON_FRAMES = 10_000  # inlining recurses
_RESULT_ROOM = 64

_translating = threading.RLock()
_arenas = threading.local()  # nothing in an arena outlives a call, so one serves a whole thread


@dataclass
class Program:
    """Machine code, and the recipe that says which arguments it fits."""

    loading: loader.Loading
    recipe: Recipe
    result: Layout
    faults: tuple[tuple[str, Remedy | None], ...]
    uses_arena: bool
    uses_kept_arena: bool
    outgrown: bool = False

    def bind(self, arguments: Sequence[object], memo: dict[int, Converted]) -> Call | None:
        """None if the code was made for other functions or shapes of data, or is outgrown."""
        with bugs_refused():
            binding = None if self.outgrown else self.recipe.follow(arguments, memo)
        return None if binding is None else Call(self, binding)


class Call:
    """A program with its data converted. Threads may share it."""

    def __init__(self, program: Program, binding: Binding) -> None:
        self.program = program
        self._keep = binding.keep
        self._size = program.result.size
        self._words = binding.words
        self._own = threading.local()

    def __call__(self, record: Record | None = None) -> Any:
        """Run the code, with the GIL released. Raises Fault."""
        program, own = self.program, self._own
        if not hasattr(own, "words"):
            own.words, own.heap = array("q", [0] * self._size + self._words), self._new_heap()
        if program.uses_kept_arena:
            self._make_room_to_keep()
        fault = program.loading.result().run(
            own.words.buffer_info()[0] + 8 * self._size,
            own.heap.buffer_info()[0],
            None if record is None else ctypes.addressof(record),
        )
        if fault:
            vars(own).pop("kept", None)  # the fault may have cut short a change to it
            cause, remedy = program.faults[fault - 1]
            outgrown = bool(remedy and remedy())
            program.outgrown |= outgrown
            raise Fault(cause, outgrown)
        return program.result.value(own.words[: self._size])

    def _new_heap(self) -> array[int]:
        if not self.program.uses_arena:
            return array("q", [0, 0, 0])
        if not hasattr(_arenas, "region"):
            _arenas.region = Region(ARENA_BYTES)
        return array("q", [_arenas.region.address, _arenas.region.address + ARENA_BYTES, 0])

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
            own.heap[2] = kept.address
            ends = (ctypes.c_int64 * 2).from_address(kept.address)
            ends[:] = [kept.address + 8 * KEPT_START, kept.address + KEPT_BYTES]


def compile_call(
    function: Callable[..., object],
    arguments: Sequence[object],
    settings: Sequence[object] = (),
    memo: dict[int, Converted] | None = None,
    wait: bool = True,
) -> Call:
    """Compile `function(*arguments, *settings)`. Raises Unsupported.

    Arguments are guarded, so the program can be bound to others like them. Settings are part of
    the code; a `Record` class among them stands for the instance that each call is given.
    Without `wait`, LLVM may still be at work on `program.loading`.
    """
    loader.require()
    reader, result = (
        ObjectReader(arguments, {} if memo is None else memo),
        Layout("result", exact=True),
    )
    result.room, result.assumes = _RESULT_ROOM, False

    def translate(t: Translator) -> None:
        """The result goes in the words before the arguments."""
        given = [reader.argument(t, index) for index in range(len(arguments))]
        value = t.call(t.constant(function), *given, *(_setting(t, each) for each in settings))
        result.shape = t.storable(value).shape()
        result.check(result.shape)
        words = layout.words_of(t, result, value)
        store(t, t.offset("%words", -result.size), words)
        records.write_back(t)
        t.do("ret i64 0")

    with _translating, bugs_refused():
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + _PYTHON_FRAMES)
        try:
            t = _last_pass(reader, translate)
        finally:
            sys.setrecursionlimit(limit)
            recipe, binding = reader.recipe, reader.binding
            # A translator is full of cycles, which must not keep the user's buffers exported.
            vars(reader).clear()
        loading = loader.start(t.module_text())
    if wait:
        loading.result(checkpoint)
    program = Program(loading, recipe, result, tuple(t.faults), t.uses_arena, t.uses_kept_arena)
    return Call(program, binding)


def _last_pass(reader: ObjectReader, translate: Callable[[Translator], None]) -> Translator:
    """Translate again and again, until a pass learns nothing new."""
    facts = Facts()
    for facts.passes in range(1, _MAX_PASSES):
        t, facts.stale = Translator(facts, reader), False
        try:
            with suppress(Unreachable):
                translate(t)
        except Restart:
            continue
        except Needed as needed:
            facts.marks |= {("needed", node) for node in needed.args[0]}
            facts.forget_shapes()
            continue
        except Exception as error:
            if facts.stale and not isinstance(error, MemoryError):  # it may come of a wrong guess
                continue
            if isinstance(error, Unsupported):
                error.where = error.where or t.where
            raise
        if not facts.stale:
            t.finish()
            return t
    raise Unsupported("has too many variables that change their kind", t.where)


def _setting(t: Translator, setting: object) -> Value:
    if isinstance(setting, type) and issubclass(setting, Record):
        return records.RecordFields(setting, 0)
    return t.ours(setting)
