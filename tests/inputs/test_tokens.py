import pytest

from statesearch import InputError, Source


def tokens_of(text):
    return Source(text, "in").tokens()


def test_tokens_and_lines_mix():
    tokens = tokens_of("2 -3\r\n+4\n\n 5e-1 x  New  York \n\n  # .  \n \nend")
    assert (tokens.ints(3), tokens.ints(0)) == ([2, -3, 4], [])
    assert (tokens.float(), tokens.word(), tokens.line()) == (0.5, "x", "New  York")
    assert (tokens.line(), tokens.line(raw=True), tokens.more()) == ("  # .", " ", True)
    assert (tokens.line(), tokens.more(), tokens.end()) == ("end", False, None)


@pytest.mark.parametrize(
    ("text", "read", "message"),
    [
        ("1\n2  x 3", lambda t: t.ints(4), "in:2:4: expected a whole number, not 'x'"),
        (" 1.5", lambda t: t.int(), "in:1:2: expected a whole number, not '1.5'"),
        ("1_0", lambda t: t.int(), "in:1:1: expected a whole number"),
        ("9" * 5000, lambda t: t.int(), "in:1:1: expected a whole number of fewer digits"),
        ("nan", lambda t: t.float(), "in:1:1: expected a number, not 'nan'"),
        ("1\n2\n\n", lambda t: t.ints(10**12), "in:2: expected a whole number, but the input ends"),
        ("", lambda t: t.word(), "in:1: expected a word, but"),
        ("a\n", lambda t: (t.line(), t.line(raw=True)), "in:1: expected a line, but"),
        ("\n-1", lambda t: t.ints(t.int()), "in:2: a count of numbers cannot be -1"),
        ("1\n2", lambda t: (t.int(), t.end()), "in:2:1: expected the end of the input, not '2'"),
    ],
    ids=range(10),
)
def test_a_bad_or_missing_token_names_its_line(text, read, message):
    with pytest.raises(InputError) as raised:
        read(tokens_of(text))
    assert str(raised.value).startswith(message)
