"""Runs someone's program on one input, and leaves nothing of it running."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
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


def run_child(command: Sequence[str], text: str, timeout: float) -> ProgramRun:
    """Run `command`, with no shell, on `text` as its standard input."""
    # Files, since a full pipe would block, and a grandchild could hold one open.
    with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors:
        given.write(text.encode())
        given.seek(0)
        try:
            child = subprocess.Popen(
                command, stdin=given, stdout=output, stderr=errors, start_new_session=True
            )
        except OSError as error:
            raise OptionError(_cannot_start(command[0], error)) from None
        try:
            trouble = _wait(child, timeout, (output, errors))
        finally:
            _end(child)
        return ProgramRun(_text(output), _text(errors), trouble)


def generated_input(command: Sequence[str], timeout: float, seed: int) -> str:
    """What a generator prints for a seed. Raises OptionError if it fails."""
    run = run_child([*command, str(seed)], "", timeout)
    if run.trouble or not run.output.strip():
        cause = run.trouble[1] if run.trouble else "printed nothing"
        last_words = "".join(f": {line}" for line in run.errors.strip().splitlines()[-1:])
        raise OptionError(f"for the seed {seed}, the generator {cause}{last_words}")
    return run.output


def _wait(
    child: subprocess.Popen[bytes], timeout: float, files: Sequence[IO[bytes]]
) -> tuple[str, str] | None:
    began = monotonic()
    while True:
        code, seconds = child.poll(), monotonic() - began
        if sum(os.fstat(file.fileno()).st_size for file in files) > MOST_OUTPUT:
            return "too much output", f"printed more than {MOST_OUTPUT:,} bytes"
        if code is not None:
            return ("crash", _how_it_ended(code)) if code else None
        if seconds > timeout:
            return "time-out", f"was still running after {timeout:g} s"
        sleep(min(0.0005 + seconds / 20, 0.01))


def _end(child: subprocess.Popen[bytes]) -> None:
    """Kill the child and whatever it started, and reap it."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()
    child.wait()


def _how_it_ended(code: int) -> str:
    if code > 0:
        return f"ended with exit code {code}"
    return f"was ended by signal {-code} ({signal.strsignal(-code)})"


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(MOST_OUTPUT).decode("utf-8-sig", errors="replace")


def _cannot_start(program: str, error: OSError) -> str:
    advice = ""
    if program.endswith(".py") and os.path.isfile(program):
        advice = f"; write python {program}"
    elif isinstance(error, FileNotFoundError) and os.path.isfile(program) and os.sep not in program:
        advice = f"; write .{os.sep}{program}"
    elif " " in program:
        advice = "; there is no shell, so put no quotes around the whole command"
    return f"cannot run {program}: {error.strerror}{advice}"
