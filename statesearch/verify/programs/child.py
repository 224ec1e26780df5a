"""Runs someone's program on one input, and leaves nothing of it running."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from tempfile import TemporaryFile
from time import monotonic, sleep
from typing import IO, NamedTuple

from statesearch.errors import OptionError

MOST_OUTPUT = 32_000_000


class ProgramRun(NamedTuple):
    """What a program printed. `trouble` is the kind and the description of a crash or time-out."""

    output: str
    errors: str = ""
    trouble: tuple[str, str] | None = None


class ProgramError(OptionError):
    """A compiler or a generator failed. `said` is what it printed, to be shown line by line."""

    def __init__(self, message: str, said: str) -> None:
        super().__init__(message)
        self.said = said


class Child:
    """A program, run with no shell. Its standard input is `given`, or else what `prompt` writes."""

    def __init__(self, command: Sequence[str], given: IO[bytes] | int = subprocess.PIPE) -> None:
        # Files, since a full pipe would block, and a grandchild could hold one open.
        self._files = output, errors = [TemporaryFile("a+b", 0) for _ in range(2)]  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                command, 0, stdin=given, stdout=output, stderr=errors, start_new_session=True
            )
        except OSError as error:
            raise OptionError(_cannot_start(command[0], error)) from None

    def prompt(self) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):  # `wait` tells how it ended
            self._process.stdin.write(b"\n")

    def wait(self, timeout: float, until: Callable[[], bool] | None = None) -> ProgramRun:
        """Wait for its end, or `until` a condition holds. Gives what it has printed meanwhile."""
        trouble = self._trouble(timeout, until)
        output, errors = map(_taken_text, self._files)
        return ProgramRun(output, errors, trouble)

    def close(self) -> None:
        """Kill the child and whatever it started, and reap it."""
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.communicate()
        for file in self._files:
            file.close()

    def _trouble(self, timeout: float, until: Callable[[], bool] | None) -> tuple[str, str] | None:
        began = monotonic()
        while True:
            code, seconds = self._process.poll(), monotonic() - began
            if sum(os.fstat(file.fileno()).st_size for file in self._files) > MOST_OUTPUT:
                return "too much output", f"printed more than {MOST_OUTPUT:,} bytes"
            if until() if until else code == 0:
                return None
            if code is not None:
                return "crash", _how_it_ended(code)
            if seconds > timeout:
                return "time-out", f"was still running after {timeout:g} s"
            sleep(min(0.0002 + seconds / 20, 0.01))


def run_child(command: Sequence[str], text: str, timeout: float) -> ProgramRun:
    """Run `command` to its end, on `text` as its standard input."""
    with TemporaryFile() as given:
        given.write(text.encode())
        given.seek(0)
        with closing(Child(command, given)) as child:
            return child.wait(timeout)


def generated_input(command: Sequence[str], timeout: float, seed: int) -> str:
    """What a generator prints for a seed, which replaces `{seed}` or else comes last."""
    words = [word.replace("{seed}", str(seed)) for word in command]
    run = run_child([*command, str(seed)] if words == [*command] else words, "", timeout)
    if run.trouble or not run.output.strip():
        cause = run.trouble[1] if run.trouble else "printed nothing"
        said = [*run.output.splitlines()[-20:], *run.errors.splitlines()[-30:]]
        raise ProgramError(f"for the seed {seed}, the generator {cause}", "\n".join(said))
    return run.output


def _how_it_ended(code: int) -> str:
    if code >= 0:
        return f"ended with exit code {code}"
    return f"was ended by signal {-code} ({signal.strsignal(-code)})"


def _taken_text(file: IO[bytes]) -> str:
    file.seek(0)
    text = file.read(MOST_OUTPUT).decode("utf-8-sig", errors="replace")
    file.truncate(0)
    return text


def _cannot_start(program: str, error: OSError) -> str:
    advice = ""
    if program.endswith(".py") and os.path.isfile(program):
        advice = f"; write python {program}"
    elif isinstance(error, FileNotFoundError) and os.path.isfile(program) and os.sep not in program:
        advice = f"; write .{os.sep}{program}"
    elif " " in program:
        advice = "; there is no shell, so put no quotes around the whole command"
    return f"cannot run {program}: {error.strerror}{advice}"
