"""The bundled plugins pass their own checks, in both engines."""

import pytest

from statesearch.plugin.entries import entries

BUNDLED = sorted(each.name for each in entries("statesearch") if each.distribution == "statesearch")


def test_there_are_nine():
    assert len(BUNDLED) == 9


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_plugin_passes(cli, name):
    done = cli("check", name, "--seed", 0, "--runs", 12)
    assert done.exit_code == 0, done.output
    assert "12 generated inputs" in done.stdout and ": 0 examples" not in done.stdout
    assert "compiles      yes" in done.stdout
