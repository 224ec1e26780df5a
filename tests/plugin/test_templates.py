"""What `statesearch new` writes passes `run`, `check` and strict mypy untouched."""

import shlex
import subprocess
import sys

import pytest

from statesearch.plugin.scaffold import TEMPLATES

FIRST_LINES = {"grid": "3", "cases": "Case #1: 5", "puzzle": "2"}


@pytest.mark.parametrize("template", TEMPLATES)
def test_the_commands_that_new_suggests_work(cli, template):
    _, trial, check = cli("new", "mine", "--template", template).stdout.splitlines()
    _, text, _, _, *arguments = shlex.split(trial)
    done = cli(*arguments, input=text)
    assert (done.exit_code, done.output.splitlines()[0]) == (0, FIRST_LINES[template])
    done = cli(*check.split()[1:], "--runs", 3, "--seed", 0)
    assert (done.exit_code, "compiles      yes" in done.stdout) == (0, True), done.output


def test_they_pass_strict_mypy_as_packages(cli, pytestconfig):
    pytest.importorskip("mypy")
    for template in TEMPLATES:
        cli("new", template, "--template", template, "--package")
    cache = ["--cache-dir", pytestconfig.rootpath / ".mypy_cache" / "templates"]
    command = [sys.executable, "-m", "mypy", "--strict", *cache, *TEMPLATES]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == "Success: no issues found in 6 source files\n"
