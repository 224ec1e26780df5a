"""Shared data reaches a worker once, and is the same object there each time."""

from array import array
from concurrent.futures import Future
from typing import NamedTuple

import pytest

from statesearch import Grid
from statesearch.parallel import shared, worker
from statesearch.parallel.ordered import in_order
from statesearch.parallel.pools import LocalPool
from statesearch.parallel.sender import Packer


class Cell(NamedTuple):
    """Like the classes of a script, this cannot be imported by a worker."""

    __module__ = "a_script"
    row: int


class Wire:
    """An executor that works in this process, and counts the bytes that it is sent."""

    def __init__(self):
        self.bytes = 0

    def submit(self, function, messages, payloads):
        self.bytes += sum(len(each.payload) for each in messages) + sum(map(len, payloads.values()))
        future = Future()
        future.set_result(function(messages, payloads))
        return future


def through(wire, job, items):
    return [
        outcome for _, outcome in in_order(Packer(job), enumerate(items), LocalPool(1, wire), bool)
    ]


@pytest.mark.parametrize(
    "world",
    [
        Grid([bytes(300)] * 300),
        tuple(tuple(range(row, row + 200)) for row in range(200)),
        bytes(90_000),
        frozenset(range(30_000)),
        frozenset(map(Cell, range(20_000))),
        array("q", range(10_000)),
        [[row] * 200 for row in range(200)],
        dict.fromkeys(range(20_000)),
    ],
    ids=lambda world: type(world).__name__,
)
def test_a_map_travels_once(world):
    once, often = Wire(), Wire()
    through(once, len, [[world]])
    items = ({"map": world, "case": case} for case in range(30))
    seen = through(often, lambda item: id(item["map"]), items)
    assert len(set(seen)) == 1
    assert seen[0] != id(world)
    assert often.bytes < 1.9 * once.bytes


@pytest.mark.parametrize("world", [[0] * 2000, bytearray(2000)], ids=type)
def test_a_map_that_changes_travels_again(world):
    holder = (world, bytes(2000))

    def items():
        for index in range(20):
            world[index] = 1
            yield [holder]

    assert through(Wire(), lambda item: sum(item[0][0]), items()) == list(range(1, 21))


def test_what_one_case_writes_in_a_map_the_next_does_not_see():
    def count_a_visit(item):
        item[0][0] += 1
        return item[1][0]

    memo = [0] * 2000
    assert through(Wire(), count_a_visit, [(memo, memo)] * 3) == [1, 1, 1]


def test_a_closure_keeps_its_code_object_and_its_own_values():
    functions = [lambda number=number: number for number in range(5)]
    first = {}

    def job(item):
        return item(), item.__code__ is first.setdefault("code", item.__code__)

    assert through(Wire(), job, functions) == [(number, True) for number in range(5)]


def test_equal_lists_stay_apart():
    items = [[[0] * 2000, [0] * 2000]]
    assert through(Wire(), lambda item: item[0] is item[1], items) == [False]


def test_objects_that_compare_by_identity_stay_with_their_table():
    nodes = [object() for _ in range(1000)]
    item = {"start": nodes[7], "number": {node: index for index, node in enumerate(nodes)}}
    assert through(Wire(), lambda item: item["number"][item["start"]], [item] * 2) == [7, 7]


def test_a_worker_asks_for_what_it_lacks(monkeypatch):
    class Forgetful(Wire):
        def submit(self, *arguments):
            monkeypatch.setattr(worker, "_received", shared.LruCache())
            return super().submit(*arguments)

    world = bytes(5000)
    assert through(Forgetful(), len, [world] * 20) == [5000] * 20


def test_a_worker_does_not_hoard_maps(monkeypatch):
    monkeypatch.setattr(shared, "CACHE_BYTES", 50_000)
    for value in range(40):
        assert through(Wire(), max, [bytes([value]) * 10_000]) == [value]
    assert 0 < worker._received.bytes <= 50_000
