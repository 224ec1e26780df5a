"""The harness must notice a wrong answer, a crash and a hang, or its tables mean nothing."""

import sys
from types import SimpleNamespace

import pytest

from benchmarks.harness import Benchmark, Contestant, Workshop, measure

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the harness is for Linux")


def test_each_kind_of_failure_is_told_apart(tmp_path):
    commands = ["echo 1 2", "echo 1.0 2", "echo 1 3", "echo 1", "echo why >&2; exit 7"]
    contestants = [Contestant(command, ["sh", "-c", command]) for command in commands]
    contestants.append(Contestant("hangs", ["sleep", "60"], slow=True))
    settings = SimpleNamespace(repeat=2, skip_slow=False, timeout=0.1)
    measure(Benchmark("two numbers", contestants), Workshop(tmp_path, settings))
    assert [one.failure for one in contestants] == [
        None,
        None,
        "DISAGREES on case 2: 3, not 2",
        "DISAGREES: 1 answers, not 2",
        "7: why",
        "stopped after 0.1 s",
    ]
    assert len(contestants[0].times) == 2
