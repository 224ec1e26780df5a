"""`list`, `info`, and shell completion."""

import json

import pytest


@pytest.fixture
def strangers(folder, monkeypatch, plugin):
    """An installed distribution with a plugin that prints and one that is broken."""
    (folder / "theirs-1.dist-info").mkdir()
    (folder / "theirs-1.dist-info/METADATA").write_text("Name: theirs\nVersion: 1\n")
    entries = "[statesearch]\naaa-broken = their_broken\nchatty = their_chatty\n"
    (folder / "theirs-1.dist-info/entry_points.txt").write_text(entries)
    (folder / "their_broken.py").write_text("raise SystemExit('bye')")
    plugin("print('hello')\nparse = list", "their_chatty.py")
    monkeypatch.syspath_prepend(folder)


def test_a_broken_plugin_does_not_stop_the_list(cli, strangers):
    result = cli("list --json")
    rows = {row["name"]: row for row in json.loads(result.stdout)}
    assert result.exit_code == 0
    assert "their_broken.py:1" in rows["aaa-broken"]["error"]
    assert rows["chatty"] == {
        "name": "chatty",
        "summary": "Mine",
        "origin": "theirs",
        "error": None,
    }
    lines = cli("list").stdout.splitlines()
    assert [line.split()[0] for line in lines] == list(rows)
    assert lines[0].split()[1] == "broken:"


def test_info_shows_the_summary_the_docstring_and_the_examples(cli):
    text = cli("info ladder.py").stdout
    assert text.startswith("ladder: Climb a ladder\n\nA plugin for the tests.")
    assert text.endswith("Example 1:\n  3\nAnswer:\n  3\n")


@pytest.mark.parametrize(
    ("arguments", "nearest"), [("info health-wlak", "health-walk"), ("rnu", "run")]
)
def test_an_unknown_name_suggests_the_nearest(cli, arguments, nearest):
    result = cli(arguments)
    assert result.exit_code == 2
    assert f"did you mean {nearest!r}?" in result.stderr


@pytest.mark.parametrize(
    ("typed", "offers"),
    [
        ("run wall", ["plain,wall-break-k", "plain,wall-break-once"]),
        ("check heal", ["plain,health-walk"]),
        ("info lad", ["file,lad"]),
        ("run graph ro", ["file,ro"]),
        ("run graph --algorithm dij", ["plain,dijkstra"]),
    ],
)
def test_completion(cli, typed, offers):
    env = {
        "_STATESEARCH_COMPLETE": "bash_complete",
        "COMP_WORDS": f"statesearch {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert cli([], env=env).stdout.split() == offers
