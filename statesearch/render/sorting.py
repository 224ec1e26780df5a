"""Counts and sorts visits by cell. Both loops are compiled when there are enough visits to pay."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate
from types import SimpleNamespace
from typing import Any

from statesearch.jit.errors import Unsupported
from statesearch.jit.memory import Record, Words, record, wrapping

MANY_VISITS = 500_000


@record
class _Job(Record):
    cells: Words
    tally: Words
    words: Words
    ordered: Words


def count_by_cell(cells: Sequence[int], size: int) -> array[int]:
    """How often each of `range(size)` occurs."""
    tally = array("q", [0]) * size
    _run(_count, cells, tally=tally)
    return tally


def sort_by_cell(cells: Sequence[int], counts: Sequence[int], words: array[int]) -> array[int]:
    """A word for each visit, in the order of the cells; those of one cell keep their order."""
    ordered = words[:]
    _run(
        _place, cells, tally=array("q", accumulate(counts, initial=0)), words=words, ordered=ordered
    )
    return ordered


@wrapping
def _count(job: _Job) -> None:
    for index in range(len(job.cells)):
        cell = job.cells[index]
        job.tally[cell] = job.tally[cell] + 1


@wrapping
def _place(job: _Job) -> None:
    for index in range(len(job.cells)):
        cell = job.cells[index]
        slot = job.tally[cell]
        job.ordered[slot] = job.words[index]
        job.tally[cell] = slot + 1


def _run(loop: Callable[[Any], None], cells: Any, **arrays: array[int]) -> None:
    if not isinstance(cells, array | memoryview) or memoryview(cells).format != "q":
        cells = array("q", iter(cells))
    views = {name: memoryview(values) for name, values in {"cells": cells, **arrays}.items()}
    if len(cells) >= MANY_VISITS and views["cells"].contiguous:
        with suppress(ImportError, Unsupported):
            from statesearch.jit.buffers import address
            from statesearch.jit.program import compile_call

            job = _Job(**{name: Words(address(view), len(view)) for name, view in views.items()})
            compile_call(loop, [], [_Job])(job)
            return
    loop(SimpleNamespace(**views))
