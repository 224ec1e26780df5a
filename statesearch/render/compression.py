"""Packs millions of visits into a few megabytes for the page; visits.js has the reverse.

Visits are sorted by cell, so that neighbours are alike, and each column is stored as deflated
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
from itertools import chain, compress
from typing import Any

from statesearch.render.replay import Explored
from statesearch.render.sorting import sort_by_cell

# Up to this many visits, a step of the replay is one visit; beyond, there are fewer, larger steps.
MAX_SINGLE_STEPS = 30_000
LARGE_STEPS = 200
# The characters that the visits may take up, which leaves room for the rest in 10 MB.
BUDGET = 8_500_000
# A difference is stored with 0x80808080 added, and must still fit in 32 bits.
MAX_EXACT_COST = 1 << 30
MAX_ROUNDED_COST = 1e38
# Bytes to take at a time: the big ints then stay in the processor's cache.
CHUNK_BYTES = 1 << 18
ZLIB_LEVEL = 5  # the default takes nearly twice as long, and saves only a tenth


def deflated(data: bytes) -> str:
    """Compress bytes, and encode them in base 64."""
    return b64encode(zlib.compress(data)).decode()


def column(values: array[int]) -> list[str]:
    """Delta-encode unsigned values. Returns a deflated string for each byte, the lowest first."""
    size = values.itemsize
    if sys.byteorder == "big":
        values = values[:]
        values.byteswap()
    data = memoryview(values).cast("B")
    packers = [zlib.compressobj(ZLIB_LEVEL) for _ in range(size)]
    planes = [bytearray() for _ in packers]
    for start in range(0, len(data), CHUNK_BYTES):
        part = data[start : start + CHUNK_BYTES]
        before = bytes(data[start - size : start] if start else size) + part[:-size]
        number = _as_int(part) + _as_int(b"\x80" * len(part)) - _as_int(before)
        differences = number.to_bytes(len(part), "little")
        for byte, packer in enumerate(packers):
            planes[byte] += packer.compress(differences[byte::size])
    ended = (plane + packer.flush() for plane, packer in zip(planes, packers, strict=True))
    return [b64encode(plane).decode() for plane in ended]


def _as_int(data: bytes | memoryview) -> int:
    return int.from_bytes(data, "little")


def pack_visits(explored: Explored, layers: Sequence[int]) -> tuple[dict[str, Any], int | None]:
    """Pack the step, the layer and the cost of each visit. `layers` has a small index for each.

    Returns the fields for the page, and how many visits of each cell it keeps, if not all.
    """
    total, counts = len(explored.cells), explored.counts
    stride = 1 if total <= MAX_SINGLE_STEPS else -(-total // LARGE_STEPS)
    least = min(min(explored.costs), 0)  # the page adds it back
    costs, rounded = _costs([cost - least for cost in explored.costs] if least else explored.costs)
    about = {"rounded": rounded, "leastCost": float(least), "measure": explored.measure}
    words = sort_by_cell(explored.cells, counts, costs, layers, stride)
    del costs
    columns, kept = _columns(words, counts), None
    while (size := sum(map(len, chain(*columns.values())))) > BUDGET and max(counts) > 1:
        kept = _visits_that_fit(counts, BUDGET / size)
        masks = {count: (b"\1" * kept)[:count].ljust(count, b"\0") for count in set(counts)}
        words = array("q", compress(words, b"".join(map(masks.__getitem__, counts))))
        counts = [min(count, kept) for count in counts]
        columns = _columns(words, counts)
    return {"total": total, "stride": stride, **about, **columns}, kept


def _costs(costs: Sequence[Any]) -> tuple[Sequence[int], bool]:
    """Small whole costs as they are; others as the bits of a 32-bit float, which keep the order."""
    top = max(costs)
    if top < MAX_EXACT_COST:
        with suppress(TypeError):
            return costs if isinstance(costs, memoryview) else array("q", costs), False
    values: Iterable[Any] = iter(costs)
    if top > MAX_ROUNDED_COST:
        values = (min(cost, MAX_ROUNDED_COST) for cost in costs)
    return array("I", array("f", values).tobytes()), True


def _columns(words: array[int], counts: Sequence[int]) -> dict[str, list[str]]:
    """Delta-encode whole words, and split the bytes by field: no field borrows from the next."""
    planes = column(words)
    fields = {"costs": planes[:4], "layers": planes[4:6], "steps": planes[6:]}
    return {"counts": column(array("I", iter(counts))), **fields}


def _visits_that_fit(counts: Sequence[int], share: float) -> int:
    """How many visits to keep of each cell, so that a little under this share of all is left."""
    room, kept = 0.9 * share * sum(counts), max(counts) - 1
    cells_with = Counter(counts)
    while kept > 1 and sum(min(count, kept) * n for count, n in cells_with.items()) > room:
        kept = kept * 9 // 10
    return kept
