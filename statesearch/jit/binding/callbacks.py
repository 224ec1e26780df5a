"""Runs the functions that machine code calls in Python.

The two share a *mailbox*: a word for the status, and then a row. That holds the arguments on the
way out, and the result on the way back.
"""

from __future__ import annotations

import ctypes
import inspect
import sys
import threading
from array import array
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from itertools import islice, repeat
from time import perf_counter
from types import CodeType, FrameType
from typing import Any, NamedTuple

from statesearch.jit.binding.converter import Converter
from statesearch.jit.binding.layout import MAX_WORDS, Layout
from statesearch.jit.binding.roster import Roster
from statesearch.jit.errors import Fault, Unsupported
from statesearch.jit.ir.rows import Columns, numbers_in
from statesearch.jit.kinds.classes import is_written_in_python
from statesearch.jit.kinds.joins import join
from statesearch.jit.lessons import Lessons

DONE, LATE = 1, 2  # as the status; LATE also asks the machine code to end its slice
OWN = "in the row"  # as the source of an argument
SLICE_SECONDS, GENERATOR_SECONDS = 0.01, 0.5
MOST_EXAMPLES, MOST_ITEMS = 64, 8 * MAX_WORDS

_IMMUTABLE = (int, float, complex, str, bytes, tuple, Enum, type(None))
_SIGNATURE = ctypes.CFUNCTYPE(None, ctypes.c_int64)


class Values:
    """Holds what travels in a row. Within an instance, that need not be hashable."""

    def __init__(self, held: Any) -> None:
        self.held = held

    def __hash__(self) -> int:
        return 0


class Fetched(NamedTuple):
    """As the source of an argument: the object that the recipe's read of this number gives."""

    read: int


@dataclass(eq=False, repr=False)
class PythonCall:
    """One place that calls Python.

    sources: the function and then each argument, as OWN, a `Fetched` or the object itself.
    keywords: the names of the last arguments.
    reason: names the function, and what kept it from compiling.
    """

    sources: list[Any]
    keywords: tuple[str, ...]
    arguments: Layout
    result: Layout
    reason: str


class Callbacks:
    """Serves one thread. `fetched` has what each read of the recipe gave."""

    def __init__(self, calls: list[PythonCall], fetched: list[Any], lessons: Lessons) -> None:
        self.mailbox = array("q", [0]) * (MAX_WORDS + 4)
        self._lessons, self._calls = lessons, [self._caller(call, fetched) for call in calls]
        self._error: BaseException | None = None
        self._deadline = 0.0
        next(server := self._serve())
        self._callback = _SIGNATURE(server.send)
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    def begin_slice(self) -> None:
        self._deadline = perf_counter() + SLICE_SECONDS

    def raise_error(self) -> None:
        """After a fault: raise what a call has met, if one has."""
        error, self._error = self._error, None
        if error:
            raise error

    def _serve(self) -> Generator[None, int, None]:
        """A generator resumes inside its `try`. A function could meet Ctrl-C before its own."""
        while True:
            try:
                while True:
                    self._calls[(yield)]()
                    self.mailbox[0] = LATE if perf_counter() > self._deadline else DONE
            except GeneratorExit:
                return
            except BaseException as error:
                self._error = error

    def _caller(self, call: PythonCall, fetched: list[Any]) -> Callable[[], None]:
        function, *given = (fetched[x.read] if type(x) is Fetched else x for x in call.sources)
        places = [at for at, source in enumerate(call.sources[1:]) if type(source) is str]
        split, mailbox, name = len(given) - len(call.keywords), self.mailbox, function.__qualname__
        rows, is_generator = self._rows(call.arguments), inspect.isgeneratorfunction(function)
        may_change = not all(_is_immutable(part.types()) for part in call.arguments.shape.parts())
        result_size = call.result.size
        known_types: set[object] = set()

        def run() -> None:
            values = next(rows)
            for at, value in zip(places, values.held, strict=True):
                given[at] = value
            try:
                named = (
                    dict(zip(call.keywords, given[split:], strict=True)) if call.keywords else {}
                )
                result = function(*given[:split], **named)
                result = _listed(result) if is_generator else result
            except Fault:
                raise
            except Exception as error:  # the interpreter will meet it too
                raise Fault(f"{name} raises {type(error).__name__}") from None
            if may_change and not self._is_in_mailbox(call.arguments, values):
                raise Fault(f"{name} changes its argument")
            try:
                if (types := _types_in(result)) not in known_types:
                    _check_kind(call.result, result)
                    if len(known_types) < MOST_ITEMS:
                        known_types.add(types)
                mailbox[1 : 1 + result_size] = array("q", call.result.words(Values(result)))
            except ValueError:
                self._lessons.results.setdefault(function.__code__, []).append(result)
                raise Fault(f"{name} gives a new kind of result", outgrown=True) from None

        return run

    def _rows(self, layout: Layout) -> Iterator[Any]:
        """Each item is what the mailbox holds at the moment when it is asked for."""
        mailbox, end = self.mailbox, 1 + layout.size
        fixed = (map(mailbox.__getitem__, repeat(word)) for word in range(1, end))
        tails = (mailbox[end - layout.tail_size : end].tobytes() for _ in repeat(None))
        return layout.shape.decode(Columns(layout.exact, fixed, numbers_in(tails)))

    def _is_in_mailbox(self, layout: Layout, values: Values) -> bool:
        with suppress(ValueError):
            return array("q", layout.words(values)) == self.mailbox[1 : 1 + layout.size]
        return False


def repeats_a_list(states: Sequence[Any]) -> bool:
    """Whether a state holds one list, set or dict twice, as `[[0] * 3] * 3` does."""
    converter = Converter(fixed_tuples=True, roster=Roster())
    converter.convert(states)
    held = [id(x) for column in converter.changeable for x in column if type(x) is not frozenset]
    if len(set(held)) == len(held):
        return False
    return len(states) == 1 or any(repeats_a_list([state]) for state in states)


def _listed(generator: Iterator[Any]) -> list[Any]:
    """A slow one is left to the interpreter, which looks at the limits between its items."""
    items, deadline = [], perf_counter() + GENERATOR_SECONDS
    for item in islice(generator, MOST_ITEMS):
        if perf_counter() > deadline:
            raise Fault("a generator that is called in Python is slow")
        items.append(item)
    return items


def _types_in(value: Any) -> object:
    """The type of a value, with those of its parts. For an instance, something new each time."""
    cls = type(value)
    if cls in (int, float, bool, str):
        return cls
    if isinstance(value, tuple):
        return cls, *map(_types_in, value)
    if isinstance(value, list | set | frozenset | dict):
        return cls, frozenset(map(_types_in, value.items() if isinstance(value, dict) else value))
    return object() if is_written_in_python(cls) and not isinstance(value, Enum) else cls


def _check_kind(layout: Layout, value: object) -> None:
    """Raise ValueError unless the code is ready for it. A row alone would take True for 1."""
    with suppress(Unsupported):
        own = Converter(fixed_tuples=True).convert([Values(value)])[0]
        if join(layout.shape, own) == layout.shape:
            return
    raise ValueError(value)


def _is_immutable(types: Collection[type]) -> bool:
    return all(cls is Values or issubclass(cls, _IMMUTABLE) for cls in types)


def note_results(
    codes: Collection[CodeType], exercise: Callable[[], object], lessons: Lessons
) -> None:
    """Learn what these functions give while `exercise` runs."""
    found: dict[CodeType, list[object]] = {code: [] for code in codes}

    def watch(frame: FrameType, event: str, value: object) -> None:
        if event == "return" and frame.f_code in found:
            found[frame.f_code].append(value)

    def run() -> None:
        sys.setprofile(watch)  # on a thread of its own, so that the user's profiler stays
        with suppress(Exception):
            exercise()

    thread = threading.Thread(target=run, name="statesearch sampler", daemon=True)
    thread.start()
    thread.join()
    for code, values in found.items():
        values = values[:: len(values) // MOST_EXAMPLES + 1]
        if code.co_flags & inspect.CO_GENERATOR:  # each `yield` shows as a return
            values = [[value] * 4 for value in values if value is not None]
        lessons.results[code] = [*lessons.results.get(code, ())[-MOST_EXAMPLES:], *values]
