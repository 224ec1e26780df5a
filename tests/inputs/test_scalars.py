from math import inf

import pytest

from statesearch import parse_bool, parse_number


@pytest.mark.parametrize(
    ("text", "value"),
    [("7", 7), ("+1_000", 1000), ("9" * 30, 10**30 - 1), ("7.0", 7.0), ("\u221e", inf)],
)
def test_a_number_is_an_int_only_if_it_is_written_as_one(text, value):
    assert repr(parse_number(text)) == repr(value)


def test_truth_values():
    assert list(map(parse_bool, ["TRUE", " y", "1.0", "Off", "0"])) == [True] * 3 + [False] * 2


@pytest.mark.parametrize("parse", [parse_number, parse_bool])
@pytest.mark.parametrize(
    "text", ["", "-", "--1", "_", "1,5", "maybe", "\xb2", "9" * 5000], ids=range(8)
)
def test_anything_else_is_refused(parse, text):
    with pytest.raises(ValueError):
        parse(text)
