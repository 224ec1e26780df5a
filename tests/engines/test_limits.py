"""What both engines promise about time, memory and the user's data."""

import gc
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from statesearch import Limits, Space, SpaceError, distances, solve


@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra", "idastar", "bidirectional", "beam"])
def test_the_clock_is_read_after_each_move_once_they_turn_slow(algorithm):
    slow_calls = []

    def moves(n):
        if abs(n) > 3000:
            slow_calls.append(time.sleep(0.02))
        yield n + 1, 1

    space = Space([0], moves, lambda n: n == -2, goals=[-2], predecessors=lambda n: [(n - 1, 1)])
    if algorithm == "idastar":
        space.heuristic = lambda n: 10**6 - n
    result = solve(space, algorithm, "interpreted", Limits(max_seconds=0.1))
    assert result.limit == "max_seconds"
    assert len(slow_calls) <= 7


def test_the_clock_is_read_between_the_calls_of_a_slow_heuristic():
    calls = []
    space = Space(
        [0],
        lambda n: [(n + k, 1) for k in range(1, 500)],
        lambda n: False,
        lambda n: calls.append(time.sleep(0.02)) or 0,
    )
    assert solve(space, "astar", "interpreted", Limits(max_seconds=0.05)).limit == "max_seconds"
    assert len(calls) <= 5


PEAK = """
import sys
from statesearch import Limits, Space, solve

def status(name):
    return next(int(line.split()[1]) << 10 for line in open("/proc/self/status") if name in line)

line = lambda n: [(n + 1, 1)]
fan = lambda n: [((n * 3001 + k) % (2**61 - 1) if n < 2**50 else k, 1) for k in range(3000)]
space, engine = Space([1], globals()[sys.argv[1]], lambda n: False), sys.argv[2]
solve(space, engine=engine, limits=Limits(max_states=100))
before = status("VmRSS")
result = solve(space, engine=engine, limits=Limits(max_memory=30_000_000))
print(result.limit, result.stats.engine, status("VmHWM") - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(("shape", "engine"), [("line", "compiled"), ("fan", "interpreted")])
def test_the_peak_stays_near_max_memory(shape, engine, tmp_path):
    script = tmp_path / "peak.py"
    script.write_text(PEAK)
    output = subprocess.check_output([sys.executable, script, shape, engine], text=True)
    limit, used_engine, peak = output.split()
    assert (limit, used_engine) == ("max_memory", engine)
    assert 15_000_000 < int(peak) <= 33_000_000


def test_a_path_that_is_too_long_to_copy_is_read_later():
    space = Space([0], lambda n: [(n + 1, 1)], lambda n: n == 20_000)
    result = solve(space, engine="compiled")
    solve(Space([5], space.successors, space.is_goal), engine="compiled")
    assert result.path == list(range(20_001))


@pytest.mark.parametrize("ask", [solve, distances])
@pytest.mark.parametrize("code", ["compiles", "calls Python", "is refused", "falls back"])
def test_a_buffer_can_be_resized_once_the_search_has_ended(ask, code):
    walls = bytearray(10)

    def moves(n):
        return [(n + 1, 1)] if n < 9 and not walls[n + 1] else []

    def in_python(n):
        return moves(n) + [print(end="")][:0]

    def refused(n):
        walls[0] = walls.pop() if n < 0 else 0
        return moves(n)

    def overflowing(n):
        return moves(n) if (n + 2) ** 40 else []

    successors = {"compiles": moves, "calls Python": in_python, "is refused": refused}.get(
        code, overflowing
    )
    gc.disable()
    try:
        with suppress(SpaceError):
            kept = ask(Space([0], successors, lambda n: n == 9), engine="compiled")
            assert kept.stats.engine == ("compiled" if code != "falls back" else "interpreted")
        walls.append(0)
    finally:
        gc.enable()


PEAK_OF_A_QUESTION = """
import sys
from itertools import islice
from statesearch import *

def status(name):
    return next(int(line.split()[1]) << 10 for line in open("/proc/self/status") if name in line)

def ask(side, **how):
    moves = lambda s: [(to, 1) for to in ((s[0] + 1, s[1]), (s[0], s[1] + 1)) if max(to) <= side]
    space = Space([(0, 0)], moves, lambda s: s == (side, side))
    eval(sys.argv[1], None, {"space": space, "how": {"engine": sys.argv[2], **how}})

ask(240 if sys.argv[2] == "compiled" else 3)  # so that the compiler's memory does not count
open("/proc/self/clear_refs", "w").write("5")
before = status("VmRSS")
try:
    ask(int(sys.argv[3]), limits=Limits(max_memory=40_000_000))
except LimitError:
    print(status("VmHWM") - before)
"""


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    "question",
    [
        "distances(space, to_goal=True, **how)",
        "count_paths(space, **how)",
        "optimal_dag(space, **how)",
        "list(islice(shortest_paths(space, **how), 3))",
    ],
)
def test_the_peak_of_a_question_stays_near_max_memory(question, engine, tmp_path):
    (script := tmp_path / "peak.py").write_text(PEAK_OF_A_QUESTION)
    side = "700" if engine == "compiled" else "400"
    peak = subprocess.check_output([sys.executable, script, question, engine, side], text=True)
    assert int(peak) <= 44_000_000
