"""The public names and signatures change only on purpose, and never break a released program."""

import inspect
import re
from pathlib import Path

import pytest

import statesearch
import statesearch.testing
from promises.released import api_text, public_api

HERE = Path(__file__).parent
FUNCTIONS = [
    value
    for module in (statesearch, statesearch.testing)
    for name in module.__all__
    if inspect.isfunction(value := getattr(module, name))
]


def test_the_api_is_the_pinned_one():
    """After a deliberate change, write `released.api_text()` to api.txt."""
    assert api_text().splitlines() == (HERE / "api.txt").read_text().splitlines()


def test_every_released_call_is_still_valid():
    now = public_api()
    for line in (HERE / "api-0.1.0.txt").read_text().splitlines():
        name, is_callable, text = line.partition(":")
        assert name in now
        if not is_callable:
            continue
        before = [each.strip() for each in text.split(";") if each.strip()]
        for place, parameter in enumerate(before):
            # A required parameter may have gained a default, and one default has changed.
            parameter = parameter.replace("tolerance=1e-09", "tolerance=None")
            same = [each for each in now[name] if parameter in (each, each.partition("=")[0])]
            assert same, f"{name} has lost {parameter}"
            assert parameter.startswith("*") or now[name].index(same[0]) == place, name
        known = {each.partition("=")[0] for each in before}
        required = [each for each in now[name] if "=" not in each and not each.startswith("**")]
        assert known.issuperset(required), f"{name} requires a new argument"


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_a_docstring_gives_each_argument_and_what_is_raised(function):
    words = set(re.findall(r"\w+", function.__doc__))
    assert set(inspect.signature(function).parameters) - words == set()
    assert {"Raise", "Raises", "raises"} & words
