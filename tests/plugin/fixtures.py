import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from statesearch.cli import main


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def invoke(*arguments, **settings):
        return CliRunner().invoke(
            main, list(map(str, arguments)), catch_exceptions=False, **settings
        )

    return invoke


@pytest.fixture
def edited(cli):
    """Writes the plugin of `statesearch new` as maze.py, with each (old, new) replaced."""

    def write(*changes):
        Path("maze.py").unlink(missing_ok=True)
        cli("new", "maze")
        text = Path("maze.py").read_text()
        for old, new in changes:
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        Path("maze.py").write_text(text)
        return text

    return write


@pytest.fixture
def uncompiled(monkeypatch):
    """Refuse to compile, where a test is about something else and has code of its own."""
    from statesearch.core.context import NotCompiled

    def refuse(*_):
        raise NotCompiled("switched off")

    monkeypatch.setattr("statesearch.engines.compiled.engine.prepare", refuse)
