"""Which defaults of a defaultdict can be worked out once, before the code runs."""

from __future__ import annotations

import builtins
import dis
import math
import sys
from collections import Counter, defaultdict
from functools import lru_cache
from types import CodeType, FunctionType

_MAKERS = (int, float, bool, str, bytes, tuple, list, set, frozenset, dict, Counter)
_HARMLESS = (*_MAKERS, range, defaultdict, math, sys)
_CHANGING = {"STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR", "STORE_SUBSCR", "IMPORT_NAME"}


def is_constant(factory: object) -> bool:
    """Whether every call gives the same, and changes nothing: not so for `lambda: len(ids)`."""
    if not isinstance(factory, FunctionType):
        return any(factory is maker for maker in _MAKERS)
    steps, names = _instructions(factory.__code__)
    if steps & _CHANGING:
        return False
    if not any(step.startswith("CALL") for step in steps):
        return True
    spaces = (factory.__globals__, vars(builtins))
    used = [space[name] for space in spaces for name in names if name in space]
    used += [cell.cell_contents for cell in factory.__closure__ or ()]
    return all(
        type(each) in (int, float, bool) or any(each is known for known in (*_HARMLESS, factory))
        for each in (*used, *(factory.__defaults__ or ()))
    )


@lru_cache(maxsize=64)
def _instructions(code: CodeType) -> tuple[set[str], set[str]]:
    """The instructions and the global names of a function and those within it."""
    codes = [code]
    for each in codes:
        codes += [inner for inner in each.co_consts if isinstance(inner, CodeType)]
    steps = [step for each in codes for step in dis.get_instructions(each)]
    names = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
    return {step.opname for step in steps}, names
