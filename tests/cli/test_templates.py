"""What `statesearch new` writes passes `run` and `check` untouched. `.ci/run` adds mypy."""

import shlex

import pytest

from statesearch.cli.scaffold import TEMPLATES

FIRST_LINES = {"grid": "3", "cases": "Case #1: 5", "puzzle": "2"}


@pytest.mark.thorough
@pytest.mark.parametrize("template", TEMPLATES)
def test_the_commands_that_new_suggests_work(cli, template, request):
    _, trial, check = cli(f"new mine --template {template}").stdout.splitlines()
    _, text, _, _, *arguments = shlex.split(trial)
    done = cli([*arguments, "--engine", "compiled"], text)
    assert (done.exit_code, done.output.splitlines()[0]) == (0, FIRST_LINES[template])
    request.getfixturevalue("uncompiled")  # each size of board would be compiled anew
    done = cli([*check.split()[1:], "--runs", "3", "--seed", "0"])
    assert done.exit_code == 0, done.output
