"""Compiles a function for arguments like the given ones, and calls the result."""

from __future__ import annotations

import ctypes
import sys
import threading
from array import array
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any

from statesearch.jit import lists, native
from statesearch.jit.backend import loader
from statesearch.jit.errors import Fault, Restart, Unreachable, Unsupported, contained
from statesearch.jit.flow import Lessons
from statesearch.jit.interrupts import checkpoint
from statesearch.jit.layout import Layout
from statesearch.jit.memory import Record, Region
from statesearch.jit.reads import Binding, Converted, Recipe
from statesearch.jit.shapes import shape_of
from statesearch.jit.storage import settled, store
from statesearch.jit.translator import Translator
from statesearch.jit.values import NEVER, Fields, Value

_MAX_PASSES = 100
_PYTHON_FRAMES = 10_000  # inlining recurses

_translating = threading.RLock()
_scratch = threading.local()  # lists do not outlive a call, so one region serves a whole thread


@dataclass(frozen=True)
class Program:
    """Machine code, and the recipe that says which arguments it fits."""

    loading: loader.Loading
    recipe: Recipe
    result: Layout
    faults: tuple[str, ...]
    scratch_bytes: int

    def bind(self, arguments: Sequence[object], memo: dict[int, Converted]) -> Call | None:
        """None if the code was made for other functions, or other shapes of data."""
        with contained():
            binding = self.recipe.follow(arguments, memo)
        return None if binding is None else Call(self, binding)


class Call:
    """A program with its data converted."""

    def __init__(self, program: Program, binding: Binding) -> None:
        self.program = program
        self._keep = binding.keep
        self._words = array("q", [0] * program.result.size + binding.words)

    def __call__(self, record: Record | None = None) -> Any:
        """Run the code, with the GIL released. Raises Fault."""
        program = self.program
        scratch = vars(_scratch).get("region")
        if scratch is None:
            scratch = _scratch.region = Region()
        scratch.grow(program.scratch_bytes)
        size = program.result.size
        fault = program.loading.result().run(
            self._words.buffer_info()[0] + 8 * size,
            scratch.address,
            None if record is None else ctypes.addressof(record),
        )
        if fault:
            raise Fault(program.faults[fault - 1])
        return program.result.value(self._words[:size])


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
    if sys.byteorder != "little" or sys.maxsize < 1 << 32:
        raise Unsupported("the compiled engine needs a 64-bit little-endian machine")
    memo = {} if memo is None else memo
    with _translating, contained(), ExitStack() as cleanup:
        limit, lessons = sys.getrecursionlimit(), Lessons()
        sys.setrecursionlimit(limit + _PYTHON_FRAMES)
        try:
            for _ in range(_MAX_PASSES):
                t = Translator(lessons, arguments, memo)
                # A translator is full of cycles, which must not keep the user's buffers exported.
                cleanup.callback(vars(t.hosts).clear)
                try:
                    with contained(), suppress(Restart):
                        result = _translate(t, function, len(arguments), settings)
                        break
                except Unsupported as refusal:
                    refusal.where = refusal.where or t.where
                    raise
            else:
                raise Unsupported("has too many variables that change their kind", t.where)
        finally:
            sys.setrecursionlimit(limit)
        scratch_bytes = lists.allocate(t)
        loading = loader.start(t.text())
        recipe, binding = t.hosts.recipe, t.hosts.binding
    if wait:
        loading.result(checkpoint)
    program = Program(loading, recipe, result, tuple(t.faults), scratch_bytes)
    return Call(program, binding)


def _translate(t: Translator, function: object, count: int, settings: Sequence[object]) -> Layout:
    """The result goes in the words before the arguments."""
    args = list(map(t.hosts.argument, range(count)))
    layout = Layout("result", floats=True)
    try:
        result = t.call(t.hosts.given(function), *args, *(_setting(t, each) for each in settings))
        result = settled(t, t.storable(result), NEVER)
    except Unreachable:
        return layout
    layout.shape = shape_of(result)
    layout.check(layout.shape)
    store(t, t.offset("%words", -layout.size), result)
    native.write_back(t)
    t.do("ret i64 0")
    return layout


def _setting(t: Translator, setting: object) -> Value:
    if isinstance(setting, type) and issubclass(setting, Record):
        return Fields(setting, 0)
    return t.hosts.ours(setting)
