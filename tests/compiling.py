"""Runs one function both ways."""

import linecache
import warnings
import zlib
from itertools import count

from statesearch.jit.backend.loader import Loading
from statesearch.jit.binding.recipe import Conversions
from statesearch.jit.errors import Fault
from statesearch.jit.frontend.program import compile_call
from statesearch.jit.lessons import Lessons

OPTIMIZED_ONE_IN = 4  # the other programs run as drafts
_numbers = count()


def define(source, **names):
    """The namespace of `source`, whose functions have source text as a notebook's do."""
    filename = f"snippet{next(_numbers)}.py"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    namespace = {"__name__": "snippet", **names}
    exec(compile(source, filename, "exec"), namespace)
    return namespace


def plain(value):
    """The value with its types spelt out, so that 1, 1.0 and True all differ."""
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, frozenset):
        return frozenset(map(plain, value))
    return repr(value.item() if hasattr(value, "item") else value)


def interpreted(function, args):
    try:
        with warnings.catch_warnings(action="ignore"):
            return plain(function(*args))
    except Exception:
        return Fault


class Compiled:
    """Compiles again only for arguments that the code at hand does not fit."""

    def __init__(self, function):
        self.function = function
        self.programs = []
        self.lessons = Lessons()

    def __call__(self, *args):
        calls = (program.bind(args, Conversions()) for program in self.programs)
        call = next(filter(None, calls), None)
        if call is None:
            call = compile_call(self.function, args, lessons=self.lessons)
            if zlib.crc32(call.program.ir.encode()) % OPTIMIZED_ONE_IN == 0:
                call.program.loading = Loading(call.program.ir, draft_will_do=False)
            self.programs.append(call.program)
        self.program = call.program
        try:
            return plain(call())
        except Fault as fault:
            return self(*args) if fault.outgrown else Fault
