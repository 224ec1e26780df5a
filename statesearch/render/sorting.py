"""Counts and sorts visits by cell. Both loops are compiled when there are many visits."""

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
class _VisitColumns(Record):
    cells: Words
    tally: Words
    costs: Words
    layers: Words
    ordered: Words
    stride: int


def count_by_cell(cells: Sequence[int], size: int) -> array[int]:
    """How often each of `range(size)` occurs."""
    tally = array("q", [0]) * size
    _run(_count, cells=cells, tally=tally)
    return tally


def sort_by_cell(
    cells: Sequence[int],
    counts: Sequence[int],
    costs: Sequence[int],
    layers: Sequence[int],
    stride: int,
) -> array[int]:
    """A stable counting sort of the visits by cell. Returns a 64-bit word for each visit.

    From its low end, a word has 32 bits of cost, 16 of layer, and 16 of its step, which is its
    position divided by `stride`.
    """
    ordered, tally = array("q", [0]) * len(cells), array("q", accumulate(counts, initial=0))
    _run(_place, stride, cells=cells, tally=tally, costs=costs, layers=layers, ordered=ordered)
    return ordered


@wrapping
def _count(visits: _VisitColumns) -> None:
    for index in range(len(visits.cells)):
        cell = visits.cells[index]
        visits.tally[cell] = visits.tally[cell] + 1


@wrapping
def _place(visits: _VisitColumns) -> None:
    for index in range(len(visits.cells)):
        cell = visits.cells[index]
        slot = visits.tally[cell]
        step = index // visits.stride
        visits.ordered[slot] = visits.costs[index] | visits.layers[index] << 32 | step << 48
        visits.tally[cell] = slot + 1


def _run(loop: Callable[[Any], None], stride: int = 1, **columns: Sequence[int]) -> None:
    views = {name: _as_words(values) for name, values in columns.items()}
    if len(views["cells"]) >= MANY_VISITS:
        with suppress(ImportError, Unsupported):
            from statesearch.jit.binding.buffers import address
            from statesearch.jit.frontend.program import compile_call

            fields = {name: Words(address(view), len(view)) for name, view in views.items()}
            compile_call(loop, [], [_VisitColumns])(_VisitColumns(stride=stride, **fields))
            return
    loop(SimpleNamespace(stride=stride, **views))


def _as_words(values: Sequence[int]) -> memoryview:
    """`values` as contiguous 64-bit words, copied only if they are not so already."""
    if isinstance(values, array | memoryview):
        view = memoryview(values)
        if view.format == "q" and view.contiguous:
            return view
    return memoryview(array("q", iter(values)))
