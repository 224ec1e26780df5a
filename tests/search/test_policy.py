"""The three rules of `auto`, with a fake clock and a fake compiler."""

from dataclasses import dataclass, field
from math import inf

import pytest

from statesearch.search.auto.policy import GLANCE, WAIT, History, Stage

SLICE = 0.001


@dataclass
class Process:
    """Runs searches whose size is the seconds that the interpreter would take."""

    translating: float = 0.3
    converting: float = 0.0001
    speedup: float = 20
    refuses: bool = False
    is_cached: bool = False
    clock: float = 0
    tries: int = 0
    history: History = field(default_factory=History)

    def search(self, size):
        history, searched = self.history, 0
        history.rate = 1
        while searched < size:
            if history.stage is Stage.NEW and history.is_due(searched):
                history.looked_on_disk(self.is_cached)
            if history.is_due(searched) and self.compile():
                self.clock += size / self.speedup
                history.ended(size, size / self.speedup)
                return "compiled"
            searched += SLICE
            self.clock += SLICE
            history.interpreted += SLICE
        return "interpreted"

    def compile(self):
        self.tries += 1
        self.clock += 0 if self.is_cached else self.translating
        if self.refuses:
            self.history.failed("refused", self.translating)
            return False
        if self.converting > self.history.converting_seconds():
            self.history.failed("too much data", self.converting)
            return False
        self.is_cached = True
        self.clock += self.converting
        self.history.compiled(self.converting)
        return True


def test_a_search_is_translated_after_the_wait():
    assert Process().search(WAIT / 2) == "interpreted"
    process = Process()
    assert process.search(2) == "compiled"
    assert process.clock == pytest.approx(WAIT + 0.3 + 2 / 20, abs=2 * SLICE)


def test_a_run_of_small_searches_is_translated_too():
    process = Process()
    engines = [process.search(WAIT / 4.5) for _ in range(8)]
    assert engines == ["interpreted"] * 4 + ["compiled"] * 4


def test_short_searches_try_again_after_a_try_that_was_slow_by_chance():
    process = Process(is_cached=True, converting=0.002, speedup=1)
    while process.search(2 * SLICE) == "interpreted":
        pass
    process.converting, process.speedup = 0.0001, 20
    engines = [process.search(2 * SLICE) for _ in range(100)]
    assert (engines[0], engines[-1]) == ("interpreted", "compiled")


def test_a_brief_search_that_loses_gets_one_more_try_at_once():
    process = Process(is_cached=True, speedup=1)
    engines = "".join(process.search(SLICE)[0] for _ in range(30))
    assert engines.strip("i") == "cc"


def test_a_pause_does_not_make_the_interpreter_look_slow_for_long():
    history = History()
    history.stepped(0.1, 0.1, 100)
    history.stepped(0.001, 0.001, 100)
    history.stepped(0.001, 0.001, 2)
    assert history.rate == pytest.approx(0.001 / 100)


def test_cached_code_is_used_at_once():
    process = Process(is_cached=True)
    assert process.search(2) == "compiled"
    assert process.clock <= GLANCE + 2 / 20 + 2 * SLICE


def test_large_data_waits_for_a_search_that_repays_it():
    assert Process(converting=5).search(3) == "interpreted"
    assert Process(converting=5).search(100) == "compiled"


def test_each_refusal_doubles_the_wait():
    process = Process(refuses=True)
    process.search(40)
    assert process.tries == 5


def test_searches_that_gain_nothing_go_back_to_the_interpreter_but_a_large_one_does_not():
    process = Process(converting=0.01)
    process.search(1)
    engines = [process.search(0.0105) for _ in range(5)]
    assert engines == ["compiled"] + ["interpreted"] * 4
    assert process.search(1) == "compiled"


def test_searches_that_grow_slowly_stay_compiled_once_that_pays():
    process = Process(converting=0.001, is_cached=True)
    engines = [process.search(0.001 * 1.05**step) for step in range(100)]
    assert set(engines[50:]) == {"compiled"}


@pytest.mark.parametrize("refuses", [False, True])
@pytest.mark.parametrize("converting", [0.0001, 0.01, 0.19, 0.5, 5, inf])
@pytest.mark.parametrize("sizes", [[0.051], [0.6], [6], [0.002] * 500, [2, *[0.03] * 50]])
def test_the_bound_holds(sizes, converting, refuses):
    process = Process(converting=converting, refuses=refuses)
    for size in sizes:
        process.search(size)
    assert process.clock <= 1.3 * sum(sizes) + 0.6
