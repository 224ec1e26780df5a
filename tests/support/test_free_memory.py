"""The default limits follow the machine, the cgroup and `ulimit -v`."""

import builtins
import mmap
import os
from types import SimpleNamespace

import psutil
import pytest

from statesearch.support import cgroups, memory
from statesearch.support.cgroups import available_cores


@pytest.fixture
def group(tmp_path, monkeypatch):
    """Puts the process in a made-up cgroup."""
    monkeypatch.setattr(cgroups, "MEMBERSHIP", str(tmp_path / "membership"))
    monkeypatch.setattr(cgroups, "ROOT", str(tmp_path))

    def write(membership, files):
        for name, text in {"membership": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    return write


def test_a_limit_on_a_group_above_counts_and_file_cache_is_free(group):
    files = {
        "a/memory.max": "1000\n",
        "a/memory.current": "990\n",
        "a/memory.stat": "anon 5\ninactive_file 200\nactive_file 290\n",
        "a/b/memory.max": "max\n",
        "a/b/memory.current": "10\n",
    }
    group("0::/a/b\n", files)
    assert memory.default_limit() == 500 * memory.SAFE_SHARE


def test_the_limit_at_which_a_group_is_throttled_counts(group):
    group("0::/\n", {"memory.max": "9000\n", "memory.high": "600\n", "memory.current": "100\n"})
    assert memory.default_limit() == 500 * memory.SAFE_SHARE


def test_the_first_version_of_cgroups(group):
    files = {
        "memory/memory.limit_in_bytes": "900\n",
        "memory/memory.usage_in_bytes": "800\n",
        "memory/memory.stat": "active_file 1\ntotal_active_file 300\ntotal_inactive_file 100\n",
    }
    group("5:cpu:/x\n4:memory:/not/mounted/here\n", files)
    assert memory.default_limit() == 500 * memory.SAFE_SHARE


def test_without_a_cgroup_the_limit_follows_the_machine(group, monkeypatch):
    monkeypatch.setattr(memory, "MEMINFO", "")
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**6))
    assert memory.default_limit() == 10**6 * memory.SAFE_SHARE


def test_the_limit_on_address_space_counts(group, monkeypatch):
    resource = pytest.importorskip("resource")
    limit = psutil.Process().memory_info().vms + 10**8
    monkeypatch.setattr(resource, "getrlimit", lambda kind: (limit, limit))
    assert memory.default_limit() == pytest.approx(10**8 * memory.SAFE_SHARE, rel=0.1)


@pytest.mark.parametrize("has_proc", [True, False])
def test_resident_memory_is_the_present_use_and_not_the_peak(has_proc, monkeypatch):
    if not has_proc:
        monkeypatch.setattr(memory, "open", lambda *_: builtins.open(""), raising=False)  # noqa: SIM115
    with mmap.mmap(-1, 20_000_000) as block:
        block.write(bytes(len(block)))
        holding = memory.resident()
    assert holding - memory.resident() > 15_000_000


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/a/b\n", {"a/cpu.max": "250000 100000\n", "a/b/cpu.max": "max 100000\n"}, 3),
        ("0::/\n", {"cpu.max": "10000 100000\n"}, 1),
        ("0::/\n", {"cpu.max": "6400000 100000\n"}, 8),
        ("3:cpu,cpuacct:/\n", {"cpu/cpu.cfs_quota_us": "200", "cpu/cpu.cfs_period_us": "100"}, 2),
        ("3:cpu,cpuacct:/\n", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, 8),
    ],
)
def test_a_cpu_quota_caps_the_cores(group, monkeypatch, membership, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(8), raising=False)
    group(membership, files)
    assert available_cores() == cores


def test_linux_says_what_is_available(monkeypatch, tmp_path):
    (tmp_path / "meminfo").write_text("MemFree:   10 kB\nMemAvailable:   1000 kB\nHugePages: 0\n")
    monkeypatch.setattr(memory, "MEMINFO", tmp_path / "meminfo")
    assert memory.default_limit() == int(1_024_000 * memory.SAFE_SHARE)
