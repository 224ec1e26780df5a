import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

from statesearch.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty current folder, but for the plugin ladder.py."""
    shutil.copy(Path(__file__).with_name("ladder.py"), tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    for name in ("FORCE_COLOR", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.fixture
def cli():
    """Run a command in this process."""

    def invoke(arguments, text=None, **more):
        words = arguments.split() if isinstance(arguments, str) else arguments
        return CliRunner().invoke(main, words, input=text, catch_exceptions=False, **more)

    return invoke


@pytest.fixture
def start():
    """Start a command as a process of its own, with `text` as its last argument's content."""
    started = []

    def begin(arguments, text, **more):
        Path("in.txt").write_text(text)
        command = [sys.executable, "-m", "statesearch", *arguments.split(), "in.txt"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(command, text=True, **(pipes | more)))
        return started[-1]

    yield begin
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def plugin(folder):
    """Write a plugin file around code that defines `parse`."""

    def write(code, name="mine.py", extra=""):
        hook = (
            f"@hookimpl\ndef statesearch_problem():\n    return Problem('Mine', parse, {extra})\n"
        )
        header = "from statesearch import Bits, Problem, Space, hookimpl\n"
        (folder / name).write_text(header + textwrap.dedent(code) + "\n" + hook)

    return write
