"""Files that people reported to other tools."""

import shlex

import pytest

from bundled.running import answers, table
from statesearch import Source, StateSearchError

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.mark.parametrize("folder", ["reports", "readings"])
@pytest.mark.parametrize("plugin", ["graph", "maze", "sliding-puzzle"])
def test_each_gives_its_answer_or_names_the_setting_that_chooses(public_data, plugin, folder):
    rows = [row for row in table(public_data / folder / "expected.tsv") if row[1] == plugin]
    assert rows
    for name, _, settings, expected, ambiguous in rows:
        options = dict(setting.split("=") for setting in shlex.split(settings))
        source = Source((public_data / folder / name).read_bytes(), name, options=options)
        try:
            (answer,) = answers(plugin, source)
        except StateSearchError as told:
            assert ambiguous == "yes" and "--set" in str(told), name
        else:
            assert float(answer) == float(expected), name
