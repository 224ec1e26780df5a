"""The sample files in forms/, against the answers and causes in expected.tsv."""

import csv
from pathlib import Path

import pytest

from statesearch import InputError, solve
from statesearch.inputs.source import read_source
from statesearch.plugin.discovery import load_plugin

FORMS = Path(__file__).parent / "forms"
with (FORMS / "expected.tsv").open(encoding="utf-8") as table:
    ROWS = list(csv.reader(table, delimiter="\t"))[1:]

MESSAGES = {
    "bad-extra-row.txt": ":9: the header on line 1 says 7 rows",
    "bad-swapped-header.txt": ":1: .* rows and columns look swapped",
    "bad-ragged.txt": ":3: row 2 has 3 cells, but the header on line 1 says 4",
    "bad-cell.txt": ":5:3: a cell is 2, not 0 or 1",
    "bad-cut-off.txt": ":1: the grid is cut off",
    "bad-no-k.txt": ":1: k is missing.* --set k=",
    "bad-negative-k.txt": ":2: k is negative",
    "bad-wrong-plugin.txt": ":1: the input has health, not k",
    "bad-empty.txt": ":1: the input is empty",
}


def answers(file, name, arguments):
    plugin = load_plugin(name)
    options = dict(pair.split("=") for pair in arguments.split()[1::2])
    spaces = plugin.spaces(read_source(FORMS / file, options))
    return " ".join(plugin.answer(solve(space)) for space in spaces)


@pytest.mark.parametrize(("file", "name", "arguments", "expected"), ROWS, ids=[r[0] for r in ROWS])
def test_form(file, name, arguments, expected):
    if expected.startswith("error"):
        with pytest.raises(InputError, match=file + MESSAGES[file]):
            answers(file, name, arguments)
    else:
        assert answers(file, name, arguments) == expected
