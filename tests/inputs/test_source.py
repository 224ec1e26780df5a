"""Files, encodings, limits and options."""

import io
import pickle
import subprocess
import sys

import pytest

from statesearch import Grid, InputError, Source, read_grids
from statesearch.inputs.source import read_source


@pytest.fixture
def saved(tmp_path):
    def save(data, name="in.txt"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n", "\u2028"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_unicode_and_line_ends(saved, encoding, end):
    path = saved(f"é 입력{end}1 2{end}01{end}".encode(encoding))
    assert read_source(path).text == "é 입력\n1 2\n01\n"


@pytest.mark.parametrize(
    ("encoding", "above", "below"),
    [
        ("cp949", "예제 입력 1", "예제 출력 1"),
        ("gbk", "样例输入", "样例输出"),
        ("cp932", "入力例 1", "出力例 1"),
        ("cp932", "ソ迷路ボ", "Output"),
        ("cp1251", "Лабиринт", "Ответ"),
        ("cp1252", "Größe\xa0\u2013 café", "Ausgabe"),
        ("mac-roman", "Café", "Output"),
    ],
)
def test_legacy_encodings(saved, encoding, above, below):
    path = saved(f"{above}\n01\n00\n{below}\n3\n".encode(encoding))
    assert list(read_grids(read_source(path))) == [(Grid([[0, 1], [0, 0]]),)]


def test_a_named_encoding_holds_for_a_judges_format_too():
    text = "[[0,1],[0,0]]\n"
    source = Source(text.encode("cp037"), encoding="cp037")
    assert list(read_grids(source)) == [(Grid([[0, 1], [0, 0]]),)]
    with pytest.raises(InputError, match="unknown encoding: utf-9"):
        read_grids(Source(text.encode(), encoding="utf-9"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"PK\x03\x04\x14\0\6\0", "save a spreadsheet as CSV"),
        (b"0" * 10_000 + b"\0", "binary"),
        ("1 1\n0".encode("utf-16")[:-1], "cut off"),
    ],
    ids=["picture", "workbook", "late zero byte", "half a character"],
)
def test_what_is_not_text(saved, data, cause):
    with pytest.raises(InputError, match=f"in.txt: .*{cause}"):
        assert read_source(saved(data)).text
    assert read_source(saved(data)).data == data


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "from,to,km\nМосква,Тверь,5\nТверь,Псков,7\n"),  # noqa: RUF001
        ("cp932", "from,to,km\nS,松山,1\n西山,T,1\n"),
        ("cp1252", "from,to,km\nKöln,Zürich,3\n"),
        ("utf-8", "0" * 300_000 + "é"),
    ],
    ids=["cp1251", "cp932", "cp1252", "late utf-8"],
)
def test_names_are_not_garbled(saved, encoding, text):
    assert read_source(saved(text.encode(encoding))).text == text


@pytest.mark.parametrize(
    "text",
    [
        "0",
        "\u221e",
        "S \u039a\u03b1 1",
        "\x1b[1m01",
        "PAR1,PAR2,5",
        "+AGE- ~{ab~}",
        '<?xml version="1.0" encoding="windows-1252"?><a>Köln</a>',
    ],
)
def test_valid_utf_8_is_read_as_that(text):
    assert Source(text.encode()).text == text


def test_the_encoding_can_be_named(cli, saved):
    path = saved("Łódź,Kraków,3\n".encode("cp1250"))
    ends = "--set", "source=Łódź", "--set", "target=Kraków"
    assert cli("run", "graph", path, *ends, "--encoding", "cp1250").stdout == "3\n"
    for name, cause in ("utf-8", "in.txt: the input is not utf-8"), ("hex", "not an encoding"):
        result = cli("run", "graph", path, *ends, "--encoding", name)
        assert (result.exit_code, cause in result.stderr) == (2, True)


def test_what_is_not_a_file(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        read_source(tmp_path)
    with pytest.raises(InputError, match="gone: there is no such file"):
        read_source(tmp_path / "gone")
    with pytest.raises(InputError, match=r"cannot be read|no such file"):  # Windows says the latter
        read_source(tmp_path / ("x" * 5000))


@pytest.mark.parametrize("data", [b"", b" \r\n", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_an_empty_file_is_refused_once_its_text_is_wanted(saved, data):
    source = read_source(saved(data), {"size": "8"})
    assert source.options["size"] == "8"
    with pytest.raises(InputError, match="the input is empty"):
        assert source.text


def test_the_size_limit(saved, monkeypatch):
    assert read_source(saved(b"0" * 10), max_bytes=10).text == "0" * 10
    with pytest.raises(InputError, match="limit of 9 bytes"):
        read_source(saved(b"0" * 10), max_bytes=9)
    stream = io.BytesIO(b"0" * 5_000_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    with pytest.raises(InputError, match=r"<stdin>: .*limit of 9 bytes"):
        read_source("-", max_bytes=9)
    assert stream.tell() < 2_000_000


def test_standard_input_is_read_to_its_end(monkeypatch):
    text = "01\n" * 1_000_000
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode("utf-16"))))
    assert read_source("-").text == text


def test_an_option_that_nothing_looked_up_is_refused():
    source = Source("[[0]]\n1", options={"helth": "3"})
    read_grids(source, "health")
    with pytest.raises(InputError, match="unknown --set key 'helth'; did you mean 'health'"):
        source.refuse_unread_options()
    assert source.options.get("helth") == "3"
    source.refuse_unread_options()


def test_a_misspelt_option_is_named_when_its_number_is_missing():
    with pytest.raises(InputError, match=r"health is missing.*--set gives only helth"):
        read_grids(Source("[[0]]", options={"helth": "3"}), "health")


def test_a_sibling_has_the_same_decoding_and_limits(saved):
    source = read_source(saved(b"a.map"), max_bytes=20)
    saved("map\r\n".encode("utf-16"), "a.map")
    saved(b"0" * 21, "big.map")
    assert source.sibling("a.map").text == "map\n"
    assert source.siblings_read == [source.folder / "a.map"]
    with pytest.raises(InputError, match=r"big.map: .*limit of 20"):
        source.sibling("big.map")


def test_a_source_pickles(saved):
    source = read_source(saved(b"0\n"), {"k": "1"}, max_depth=5)
    copy = pickle.loads(pickle.dumps(source))
    assert (copy.text, copy.name, copy.options, copy.max_depth) == (
        "0\n",
        source.name,
        {"k": "1"},
        5,
    )


def test_a_text_that_utf_8_cannot_hold_is_still_read():
    assert list(read_grids(Source("# \udc80\n[[0, 1]]"))) == [(Grid([[0, 1]]),)]


def test_clean_inputs_load_neither_the_grammar_nor_the_decoder():
    script = r"""
import sys
from statesearch import Source, read_grids
read_grids(Source("2 2 1\r\n01\r\n00\r\n"), "k")
read_grids(Source("[[0, 1], [0, 0]]\n1\n"), "k")
read_grids(Source(b"2 2 1\r\n01\r\n00\r\n"), "k")
assert not {"statesearch.inputs.grids.grammar", "chardet"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
