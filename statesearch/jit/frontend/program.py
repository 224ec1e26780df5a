"""Compiles a function for arguments like the given ones, and binds it to them."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

from statesearch.jit.backend import loader
from statesearch.jit.binding import row_code
from statesearch.jit.binding.call import Call, Program
from statesearch.jit.binding.layout import Layout
from statesearch.jit.binding.reader import ObjectReader
from statesearch.jit.binding.recipe import Conversions
from statesearch.jit.errors import Restart, Unreachable, Unsupported, bugs_refused
from statesearch.jit.frontend import refusals
from statesearch.jit.frontend.translator import Translator
from statesearch.jit.interrupts import checkpoint
from statesearch.jit.ir.facts import Facts
from statesearch.jit.ir.value import Needed, Value
from statesearch.jit.kinds import records
from statesearch.jit.kinds.spans import store
from statesearch.jit.lessons import Lessons
from statesearch.jit.memory import Record
from statesearch.support.processes import process_lock

_MAX_PASSES = 100
_PYTHON_FRAMES = 10_000  # inlining recurses
_RESULT_ROOM = 64


def compile_call(
    function: Callable[..., object],
    arguments: Sequence[object],
    settings: Sequence[object] = (),
    conversions: Conversions | None = None,
    wait: bool = True,
    lessons: Lessons | None = None,
    exercise: Callable[[], object] | None = None,
) -> Call:
    """Compile `function(*arguments, *settings)`. Raises Unsupported.

    Arguments are guarded, so the program can be bound to others like them. Settings are part of
    the code; a `Record` class among them stands for the instance that each call is given.
    Without `wait`, LLVM may still be at work on `program.loading`. The translation heeds
    `lessons`, and the program's faults add to them.

    exercise: runs the user's functions in Python, to show what kinds of result they give. If it is
        given, those that do not compile are called in Python.
    """
    loader.require()
    reader = ObjectReader(arguments, conversions or Conversions(), lessons or Lessons())
    result = Layout("result", exact=True)
    result.room, result.assumes = _RESULT_ROOM, False

    def translate(t: Translator) -> None:
        """The result goes in the words before the arguments."""
        given = [reader.argument(index) for index in range(len(arguments))]
        value = t.call(
            t.objects.constant(function), *given, *(_setting(t, each) for each in settings)
        )
        result.shape = t.storable(value).shape()
        result.check(result.shape)
        words = row_code.words_of(t, result, value)
        store(t, t.offset("%words", -result.size), words)
        records.write_back(t)
        t.do("ret i64 0")

    with process_lock("translating"), bugs_refused():
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + _PYTHON_FRAMES)
        try:
            t = _on_a_large_stack(_last_pass, reader, translate, exercise)
        finally:
            sys.setrecursionlimit(limit)
            recipe, binding = reader.recipe, reader.binding
            # A translator is full of cycles, which must not keep the user's buffers exported.
            vars(reader).clear()
        arenas = t.arena.is_used, t.arena.keeps_results
        program = Program(t.module_text(), recipe, result, tuple(t.faults), *arenas, t.python_calls)
        loading = program.loading
    if wait:
        loading.result(checkpoint)
    return Call(program, binding, arguments)


def _on_a_large_stack(function: Callable[..., Translator], *arguments: object) -> Translator:
    """CPython keeps frames in chunks of 16 KB, and maps or unmaps one whenever a call crosses
    the end of one. That took a fifth of a translation. This frame asks for one large chunk."""
    return function(*arguments)


_on_a_large_stack.__code__ = _on_a_large_stack.__code__.replace(co_stacksize=1 << 17)


def _last_pass(
    reader: ObjectReader,
    translate: Callable[[Translator], None],
    exercise: Callable[[], object] | None,
) -> Translator:
    """Translate again and again, until a pass learns nothing new."""
    facts = Facts()
    refused: list[Unsupported] = []
    for number in range(1, _MAX_PASSES):
        facts.passes, facts.stale = number, False
        t = Translator(facts, reader)
        try:
            is_whole = _one_pass(t, translate)
        except Unsupported as refusal:
            refusal.where = refusal.where or t.where
            raise refusals.all_of([*refused, *(x for x, _ in t.refusals), refusal]) from None
        if t.refusals:
            refused += (refusal for refusal, _ in t.refusals)
            if not (exercise and refusals.leave_to_python(facts, t.refusals)):
                raise refusals.all_of(refused)
            from statesearch.jit.binding.callbacks import note_results

            note_results(facts.in_python, exercise, t.lessons)
        elif is_whole and not facts.stale:
            t.finish()
            reader.finish()
            return t
    raise Unsupported("has too many variables that change their kind", t.where)


def _one_pass(t: Translator, translate: Callable[[Translator], None]) -> bool:
    """False if it was cut short by something that the next pass may know better."""
    try:
        with suppress(Unreachable):
            translate(t)
    except Restart:
        return False
    except Needed as needed:
        t.facts.notes |= {("needed", node) for node in needed.args[0]}
        t.facts.forget_shapes()
        return False
    except Exception as error:
        # It may come of a wrong guess, or of a statement that was left out.
        if isinstance(error, MemoryError) or not (t.facts.stale or t.refusals):
            raise
        return False
    return True


def _setting(t: Translator, setting: object) -> Value:
    if isinstance(setting, type) and issubclass(setting, Record):
        return records.RecordFields(setting, 0)
    return t.objects.ours(setting)
