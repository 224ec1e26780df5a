import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bundled.running import answers, spaces, texts
from statesearch import InputError
from statesearch.plugin.discovery import load_plugin

NAMES = ["graph", "keys-and-doors", "maze", "movingai", "rcsp", "sliding-puzzle", "terrain"]


@pytest.mark.parametrize("name", NAMES)
def test_examples(name, engine):
    examples = load_plugin(name).problem.examples
    assert examples
    for case in examples:
        assert "\n".join(answers(name, case.text, engine, **case.options)) == case.answer


@pytest.mark.parametrize("name", NAMES)
def test_a_damaged_input_is_read_or_refused_in_one_line(name):
    junk = st.sampled_from(["", "\n", " ", "-", "0", "9" * 5000, "x", "[", "]", '"', ",", "²", "@"])

    @settings(max_examples=60)
    @given(texts(name), st.integers(0, 200), st.integers(0, 3), junk)
    @example("", 0, 0, "")
    def check(text, at, length, insert):
        at %= len(text) + 1
        try:
            assert spaces(name, text[:at] + insert + text[at + length :])
        except InputError as error:
            assert str(error).startswith("in:") and "\n" not in str(error)

    check()
