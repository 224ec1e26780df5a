"""Packs millions of visits into a few megabytes for the page; visits.js has the reverse.

Visits are sorted by cell, where neighbours differ little, and each column is stored as deflated
differences. Slicing and big-int arithmetic do that without a loop in Python.
"""

from __future__ import annotations

import sys
import zlib
from array import array
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import compress
from typing import Any, NamedTuple

from statesearch.render.replay import Explored
from statesearch.render.sorting import sort_by_cell

# Up to this many visits, a step of the replay is one visit; beyond, there are fewer, larger steps.
MOST_SINGLE_STEPS = 30_000
LARGE_STEPS = 200
# The characters that the visits may take up, which leaves room for the rest in 10 MB.
BUDGET = 8_500_000
# Differences are stored about the middle of their range, so values must stay in the lower half.
MOST_EXACT_COST = 1 << 30
MOST_ROUNDED_COST = 1e38
# Bytes to take at a time: the big ints then stay in the processor's cache.
STRETCH = 1 << 18
LEVEL = 5  # of zlib; its default takes nearly twice as long, for a tenth less


class Packed(NamedTuple):
    """The fields for the page, and how many visits of each cell it keeps, if not all."""

    fields: dict[str, Any]
    kept: int | None


def deflated(data: bytes) -> str:
    """Bytes as text."""
    return b64encode(zlib.compress(data)).decode()


def column(values: array[int]) -> list[str]:
    """The differences between unsigned values, as a plane for each byte, the lowest first."""
    size = values.itemsize
    if sys.byteorder == "big":
        values = values[:]
        values.byteswap()
    data = memoryview(values).cast("B")
    packers = [zlib.compressobj(LEVEL) for _ in range(size)]
    planes = [bytearray() for _ in packers]
    for start in range(0, len(data), STRETCH):
        part = data[start : start + STRETCH]
        before = bytes(data[start - size : start] if start else size) + part[:-size]
        number = _number(part) + _number(b"\x80" * len(part)) - _number(before)
        differences = number.to_bytes(len(part), "little")
        for byte, packer in enumerate(packers):
            planes[byte] += packer.compress(differences[byte::size])
    ended = (plane + packer.flush() for plane, packer in zip(planes, packers, strict=True))
    return [b64encode(plane).decode() for plane in ended]


def _number(data: bytes | memoryview) -> int:
    return int.from_bytes(data, "little")


def pack_visits(explored: Explored, layers: Sequence[int]) -> Packed:
    """The step, the layer and the cost of each visit. `layers` has a small index for each."""
    total, counts = len(explored.cells), explored.counts
    stride = 1 if total <= MOST_SINGLE_STEPS else -(-total // LARGE_STEPS)
    costs, rounded = _costs(explored.visits.costs())
    words = sort_by_cell(explored.cells, counts, costs, layers, stride)
    del costs
    columns, kept = _columns(words, counts), None
    while (size := _size(columns)) > BUDGET and (most := max(counts)) > 1:
        kept = _share_that_fits(counts, BUDGET / size, most)
        masks = {count: (b"\1" * kept)[:count].ljust(count, b"\0") for count in set(counts)}
        words = array("q", compress(words, b"".join(map(masks.__getitem__, counts))))
        counts = [min(count, kept) for count in counts]
        columns = _columns(words, counts)
    return Packed({"total": total, "stride": stride, "rounded": rounded, **columns}, kept)


def _costs(costs: Sequence[Any]) -> tuple[Sequence[int], bool]:
    """Small whole costs as they are; others as the bits of a 32-bit float, which keep the order."""
    top = max(costs)
    if top < MOST_EXACT_COST:
        with suppress(TypeError):
            return costs if isinstance(costs, memoryview) else array("q", costs), False
    values: Iterable[Any] = iter(costs)
    if top > MOST_ROUNDED_COST:
        values = (min(cost, MOST_ROUNDED_COST) for cost in costs)
    return array("I", array("f", values).tobytes()), True


def _columns(words: array[int], counts: Sequence[int]) -> dict[str, list[str]]:
    """No field borrows from the next, so the differences of the words are those of the fields."""
    planes = column(words)
    fields = {"costs": planes[:4], "layers": planes[4:6], "steps": planes[6:]}
    return {"counts": column(array("I", iter(counts))), **fields}


def _size(columns: dict[str, list[str]]) -> int:
    return sum(len(plane) for planes in columns.values() for plane in planes)


def _share_that_fits(counts: Sequence[int], share: float, most: int) -> int:
    """How many visits to keep of each cell, so that a little under this share of all is left."""
    room, kept = 0.9 * share * sum(counts), most - 1
    cells_with = Counter(counts)
    while kept > 1 and sum(min(count, kept) * n for count, n in cells_with.items()) > room:
        kept = kept * 9 // 10
    return kept
