"""The priority queue: a ring of buckets for int keys just above the bound, and a heap for the rest.

Equal keys leave oldest first, or newest first, whichever part they are in.
"""

from __future__ import annotations

from statesearch.engines.compiled.work import BUCKETS, Plan, Work
from statesearch.jit.memory import trailing_zeros, wrapping


@wrapping
def push(plan: Plan, work: Work, key: int, node: int, newest_first: bool) -> None:
    if not (plan.costs.whole and 0 <= key - work.bound < BUCKETS):
        work.heap_size += 1
        _sift_up(work, work.heap_size, key, -node if newest_first else node)
        return
    bucket = key % BUCKETS
    work.behind[node] = -1
    if not work.occupied >> bucket & 1:
        work.occupied |= 1 << bucket
        work.heads[bucket] = work.tails[bucket] = node
    elif newest_first:
        work.behind[node] = work.heads[bucket]
        work.heads[bucket] = node
    else:
        work.behind[work.tails[bucket]] = node
        work.tails[bucket] = node


@wrapping
def pop(plan: Plan, work: Work, newest_first: bool) -> int:
    """The node with the lowest key, which goes in `work.key`; -1 if there is none."""
    if plan.costs.whole and work.occupied:
        start = work.bound % BUCKETS
        key = work.bound + trailing_zeros(work.occupied >> start | work.occupied << BUCKETS - start)
        bucket = key % BUCKETS
        node = work.heads[bucket]
        order = -node if newest_first else node
        if not work.heap_size or _before(key, order, work.heap[2], work.heap[3]):
            work.heads[bucket] = following = work.behind[node]
            work.occupied ^= (following < 0) << bucket
            work.key = key
            return node
    if not work.heap_size:
        return -1
    work.key, order = work.heap[2], work.heap[3]
    _remove_top(work)
    return -order if newest_first else order


@wrapping
def _before(key: int, order: int, other_key: int, other_order: int) -> bool:
    """`(key, order) < (other_key, other_order)`, with no branch."""
    return key < other_key + (order < other_order)


@wrapping
def _sift_up(work: Work, hole: int, key: int, order: int) -> None:
    """Entry `n`, from 1, is the words `2n` and `2n + 1`, so siblings share a cache line."""
    heap = work.heap
    while hole > 1 and _before(key, order, heap[hole & -2], heap[hole | 1]):
        heap[2 * hole], heap[2 * hole + 1] = heap[hole & -2], heap[hole | 1]
        hole >>= 1
    heap[2 * hole], heap[2 * hole + 1] = key, order


@wrapping
def _remove_top(work: Work) -> None:
    """The hole sinks to the bottom, with no branch to mispredict, and the last entry fills it."""
    heap, last, hole = work.heap, work.heap_size, 1
    work.heap_size = last - 1
    while (child := 2 * hole) < last:
        left = 2 * child
        child += _before(heap[left + 2], heap[left + 3], heap[left], heap[left + 1])
        heap[2 * hole], heap[2 * hole + 1] = heap[2 * child], heap[2 * child + 1]
        hole = child
    if hole < last:
        _sift_up(work, hole, heap[2 * last], heap[2 * last + 1])
