"""What holds for any input."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inputs.grids.renderings import cases, certain, dressed, plain
from statesearch import InputError, Source, read_grids
from statesearch.inputs.decoding import decode

PIECES = [*"0101[]{}(),;=:\n\n \t\"'#-.*x", "k", "grid", "2 3", "Input:", "Output", "/*", "//", "é"]
PIECES += ["[[0,1],[1,0]]", "01\n10\n", "k = 1", "Explanation:", "np.array(", "Case 1\n", "```"]
scraps = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)


def read(data, *names, options=None, **settings):
    source = Source(decode(data) if isinstance(data, bytes) else data, options=options)
    found = read_grids(source, *names, **settings)
    return [([list(row) for row in grid], *numbers) for grid, *numbers in found]


@settings(max_examples=200)
@given(cases(), st.data())
def test_any_rendering_reads_back_the_same(case, data):
    file = data.draw(dressed([data.draw(certain(*case))]))
    assert read(file, "k", header=True) == [case]


@settings(max_examples=80)
@given(st.lists(cases(), min_size=2, max_size=3), st.data())
def test_several_cases_read_back_the_same_or_are_refused(wanted, data):
    file = data.draw(dressed([data.draw(certain(*case)) for case in wanted]))
    try:
        assert read(file, "k", header=True) == wanted
    except InputError:
        assert "Input" not in decode(file)  # a label above each case leaves no doubt


@given(cases(), st.data())
def test_rows_without_a_header_read_back_the_same(case, data):
    rows = case[0]
    text = data.draw(plain(rows))
    try:
        assert read(text, header=True) == [(rows,)]
    except InputError:
        assert rows == [[1, 1]]  # or a header whose rows are cut off


@pytest.mark.thorough
@given(cases(), st.data())
def test_a_cut_off_paste_never_gives_another_grid(case, data):
    text = data.draw(certain(*case).filter(lambda text: "]" in text or "}" in text))
    for end in range(len(text)):
        with suppress(InputError):
            assert read(text[:end], "k", options={"k": "1"}, header=True) == [(case[0], 1)]


@given(cases(), st.sampled_from("2Ox?#*-"), st.data())
def test_a_spoilt_cell_is_refused(case, wrong, data):
    rows = [[0, *row, 0] for row in [*case[0], case[0][0]]]
    rows[data.draw(st.integers(0, len(rows) - 1))][data.draw(st.integers(0, 2))] = wrong
    text = data.draw(plain(rows))
    with suppress(InputError):
        raise AssertionError(read(text, header=True))


@settings(max_examples=300)
@given(
    st.binary(max_size=40) | scraps.map(str.encode),
    st.sampled_from([(0, 1), None, "#.x"]),
    st.sampled_from(["", "k"]),
)
def test_any_bytes_give_cases_or_an_input_error(data, cells, names):
    try:
        text = decode(data)
    except ValueError as error:
        assert "binary" in str(error)
        return
    try:
        assert read(text, *names, cells=cells)
    except InputError as error:
        assert error.line >= 1
        assert str(error).isprintable()


@given(cases(), st.sampled_from([(0, 1), (1,), None]), st.integers(0, 40), st.sampled_from(PIECES))
def test_the_fast_paths_agree_with_the_grammar(case, cells, at, piece):
    def outcome(text):
        try:
            return read(text, "k", cells=cells)
        except InputError as error:
            return error.cause

    rows, k = case
    digits = "\n".join("".join(map(str, row)) for row in rows)
    for clean in (f"{len(rows)} {len(rows[0])} {k}\n{digits}", f"{rows}\n{k}"):
        for text in (clean, clean[:at] + piece + clean[at + 1 :]):
            assert outcome(text) == outcome(text + "\xa0")  # which no fast path takes
