"""Runs the contestants of a benchmark in turn, each in a process of its own. Linux only."""

import compileall
import importlib.util
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).parent


class Skip(Exception):
    """A benchmark lacks something that it needs."""


@dataclass
class Contestant:
    """A command that prints answers, and perhaps a JSON line of facts last on standard error.

    cache: "cold" runs get an empty cache of machine code; "warm" ones follow an untimed run;
        None shares the warm cache without that run.
    slow: run once, under a time-out, and not at all with `--skip-slow`.
    expected: the right answers, where they are not those of the whole benchmark.
    read: turns standard output and error into answers and facts.
    """

    name: str
    command: list
    cache: str | None = None
    slow: bool = False
    expected: list | None = None
    read: Callable | None = None
    times: list = field(default_factory=list)
    megabytes: float = 0
    facts: dict = field(default_factory=dict)
    answers: list | None = None
    failure: str | None = None
    timed_out: bool = False

    @property
    def seconds(self):
        return statistics.median(self.times)


@dataclass
class Target:
    """`judge()` gives what was measured, in words, and whether that meets the target."""

    text: str
    needs: list
    judge: Callable


@dataclass
class Benchmark:
    """Contestants on one input. Times are set against the first one's.

    timed: "process" for the whole process; else what the contestants' own clocks cover.
    tolerance: how far two numbers may differ and be the same answer.
    """

    work: str
    contestants: list
    targets: list = field(default_factory=list)
    timed: str = "process"
    expected: list | None = None
    tolerance: float = 1e-5
    timeout: float | None = None
    once: bool = False


class Workshop:
    """A temporary folder of inputs and programs, and the command line's settings."""

    def __init__(self, folder, settings):
        self.folder, self.settings = folder, settings

    def scaled(self, size):
        return max(10, round(size * self.settings.scale))

    def file(self, name, lines):
        path = self.folder / name
        if not path.exists():
            with path.open("w") as file:
                file.writelines(f"{line}\n" for line in lines)
        return path

    def public(self, name):
        folder = os.environ.get("STATESEARCH_PUBLIC_DATA")
        if not folder or not Path(folder, name).exists():
            raise Skip(f"STATESEARCH_PUBLIC_DATA does not name a folder with {name}")
        return Path(folder, name)

    def cpp(self, name, *arguments):
        program = self.folder / name
        if not program.exists():
            source = HERE / "cpp" / f"{name}.cpp"
            try:
                subprocess.run(["g++", "-O2", "-std=c++17", "-o", program, source], check=True)
            except FileNotFoundError:
                raise Skip("g++ is not installed") from None
        return Contestant("C++", [program, *arguments])


def measure(benchmark, workshop):
    """Fill in the contestants' figures. Rounds alternate, so that noise falls on all alike."""
    settings = workshop.settings
    if settings.skip_slow:
        benchmark.contestants = [one for one in benchmark.contestants if not one.slow]
    warm_cache = tempfile.mkdtemp(dir=workshop.folder)
    for turn in range(1 if benchmark.once else settings.repeat):
        for one in benchmark.contestants:
            if one.failure or (one.slow and turn):
                continue
            cache = tempfile.mkdtemp(dir=workshop.folder) if one.cache == "cold" else warm_cache
            timeout = (benchmark.timeout or settings.timeout) if one.slow else None
            if one.cache == "warm" and not os.listdir(cache) and not benchmark.once:
                execute(one.command, cache, timeout)
            _run(one, benchmark, cache, timeout)
    _compare(benchmark)


def _run(one, benchmark, cache, timeout):
    code, seconds, megabytes, output, errors = execute(one.command, cache, timeout)
    one.megabytes = max(one.megabytes, megabytes)
    if code:
        one.timed_out = timeout is not None and seconds >= timeout
        last_words = errors.strip().rpartition("\n")[2]
        one.failure = f"stopped after {timeout:g} s" if one.timed_out else f"{code}: {last_words}"
        return
    answers, one.facts = (one.read or read_plain)(output, errors)
    if one.answers not in (None, answers):
        one.failure = "its answers changed between runs"
    one.answers = answers
    own_clock = one.facts.pop("seconds", None)
    one.times.append(seconds if benchmark.timed == "process" else own_clock)


def execute(command, cache, timeout):
    """The exit code, wall time, peak memory of the largest process, and both outputs."""
    environment = {**os.environ, "STATESEARCH_CACHE_DIR": cache}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            env=environment,
        )
        alarm = threading.Timer(timeout or 0, os.kill, (process.pid, signal.SIGKILL))
        if timeout:
            alarm.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            alarm.cancel()
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        return process.returncode, seconds, usage.ru_maxrss / 1024, output.read(), errors.read()


def read_plain(output, errors):
    last = errors.strip().rpartition("\n")[2]
    return output.split(), json.loads(last) if last.startswith("{") else {}


def _compare(benchmark):
    finished = [one for one in benchmark.contestants if not one.failure]
    for one in finished:
        expected = one.expected or benchmark.expected or finished[0].answers
        if len(one.answers) != len(expected):
            one.failure = f"DISAGREES: {len(one.answers)} answers, not {len(expected)}"
            continue
        for case, (answer, right) in enumerate(zip(one.answers, expected, strict=True), 1):
            if not _same(answer, right, benchmark.tolerance):
                one.failure = f"DISAGREES on case {case}: {answer}, not {right}"
                break


def _same(answer, right, tolerance):
    try:
        return abs(float(answer) - float(right)) <= tolerance
    except ValueError:
        return answer == right


def script(name, file, *arguments, slow=False):
    """A contestant in contestants/."""
    command = [sys.executable, HERE / "contestants" / f"{file}.py", *arguments]
    return Contestant(name, command, slow=slow)


def product(name, *arguments, cache="warm", **settings):
    """`statesearch run`."""
    command = [sys.executable, "-m", "statesearch", "run", *arguments]
    return Contestant(name, command, cache, **settings)


def write_bytecode():
    """As pip does on installing. Otherwise PYTHONDONTWRITEBYTECODE would count in every start."""
    for package in ("statesearch", "statesearch_plugins"):
        compileall.compile_dir(Path(importlib.util.find_spec(package).origin).parent, quiet=1)
