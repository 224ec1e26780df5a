"""What only a process of its own can show: signals, pipes, terminals, imports."""

import os
import re
import select
import signal
import subprocess
import sys
import time

import pytest

pty = pytest.importorskip("pty")
resource = pytest.importorskip("resource")


@pytest.fixture
def terminal(monkeypatch):
    """A terminal's descriptor, and a function that reads its screen until a pattern shows."""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "1")
    screen, device = pty.openpty()

    def read(pattern=None):
        text, deadline = "", time.monotonic() + 30
        while not (pattern and re.search(pattern, text)):
            assert time.monotonic() < deadline, text
            if not select.select([screen], [], [], 30 if pattern else 0)[0]:
                assert not pattern, text
                break
            text += os.read(screen, 4096).decode()
        return text

    yield device, read
    os.close(screen)
    os.close(device)


def hear_ctrl_c():
    """A test run in the background would hand down an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize(
    "engine", ["interpreted", pytest.param("compiled", marks=pytest.mark.thorough)]
)
def test_a_long_search_shows_progress_and_ctrl_c_ends_it_quietly(start, terminal, engine):
    device, read = terminal
    arguments = f"run ladder.py --engine {engine}"
    process = start(arguments, "endless", stderr=device, preexec_fn=hear_ctrl_c)
    assert "0:00:00" not in read(r"[\d.]+[kM] states, [\d.]+[kM]/s, bound \d+, [\d,]+ MB 0:00:\d\d")
    process.send_signal(signal.SIGINT)
    assert (process.wait(30), process.stdout.read()) == (130, "")
    assert read().endswith("\x1b[2K")  # the line is erased


@pytest.mark.thorough
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_batch_shows_how_far_it_is(start, terminal, jobs):
    device, read = terminal
    start(f"run ladder.py -j {jobs}", "nap " * 300, stderr=device)
    assert "\n" not in read(r"case \d+ 0:0")


def test_a_quick_run_shows_no_progress(start, terminal):
    device, read = terminal
    assert start("run ladder.py", "1 2", stderr=device).communicate()[0] == "1\n2\n"
    assert read() == ""


def test_a_pipe_gets_no_progress(start):
    assert start("run ladder.py", "nap " * 13).communicate() == ("1\n" * 13, "")


def test_ctrl_c_ends_the_workers_too(start):
    process = start("run ladder.py -j 2", "4 hang hang", process_group=0, preexec_fn=hear_ctrl_c)
    assert process.stdout.readline() == "4\n"  # answers stream
    assert process.stderr.readline().startswith("pid")
    os.killpg(process.pid, signal.SIGINT)
    # The workers hold standard error, so it closes only when they are gone.
    assert "Traceback" not in process.communicate(timeout=20)[1]
    assert process.returncode == 130


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe_is_quiet(start, jobs):
    process = start(f"run ladder.py --json -j {jobs}", "1 " * 5000)
    process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)


def test_what_a_plugin_prints_is_no_answer(start):
    out, errors = start("run ladder.py", "print write 3").communicate()
    assert (out, errors) == ("1\n1\n3\n", "from print\nfrom the descriptor\n")


def test_standard_error_may_be_closed(start):
    process = start("run ladder.py --stats", "print 3", preexec_fn=lambda: os.close(2))
    assert (process.communicate()[0], process.returncode) == ("1\n3\n", 0)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")
@pytest.mark.parametrize(
    "engine", ["interpreted", pytest.param("compiled", marks=pytest.mark.thorough)]
)
def test_an_endless_space_stops_at_the_default_memory_limit(start, engine):
    room = {"interpreted": 70_000_000, "compiled": 600_000_000}[engine]
    process = start(
        f"run ladder.py --engine {engine}",
        "endless",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (room, room)),
    )
    out, errors = process.communicate(timeout=100)
    assert (process.returncode, out) == (3, "")
    assert re.fullmatch(r"in.txt: case 1: .* memory limit .* lower bound \d+\n", errors)


def test_a_cache_with_no_room_for_an_entry_costs_no_answer(start, folder, monkeypatch):
    monkeypatch.setenv("STATESEARCH_CACHE_DIR", str(folder / "cache"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Python 3.11 would keep a cut-off .pyc
    process = start(
        "run ladder.py --engine compiled",
        "3",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert (process.communicate(), process.returncode) == (("3\n", ""), 0)
    assert not list((folder / "cache").glob("*.part"))


def test_a_small_run_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "statesearch", "run", "wall-break-once"]
    done = subprocess.run(command, input="2 2\n01\n10\n", capture_output=True, text=True)
    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    heavy = "llvmlite networkx hypothesis rich PIL dask distributed numpy cloudpickle concurrent"
    assert (done.stdout, "click" in imported) == ("3\n", True)
    assert imported.isdisjoint(heavy.split())


def test_ctrl_c_during_the_first_imports_is_quiet(start, folder):
    (folder / "click.py").write_text("raise KeyboardInterrupt")  # `python -m` finds it first
    process = start("run ladder.py", "1")
    assert (process.communicate(), process.returncode) == (("", ""), 130)


def test_ctrl_c_prints_the_best_so_far(start, terminal, plugin):
    plugin("""
        def moves(n):
            return [(-1, 10**9)] * (n == 0) + [(2 * n + 1, 1), (2 * n + 2, 2)] * (n >= 0)
        def parse(source):
            return Space([0], lambda n: [(m % 2**60 if m > 0 else m, c) for m, c in moves(n)],
                         lambda n: n < 0)
    """)
    device, read = terminal
    process = start("run mine.py --algorithm anytime", "x", stderr=device, preexec_fn=hear_ctrl_c)
    read(r"s: cost 1000000000, lower bound")
    process.send_signal(signal.SIGINT)
    read("not proved optimal")
    assert (process.communicate()[0], process.returncode) == ("1000000000\n", 130)
