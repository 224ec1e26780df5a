import pytest

from bundled.running import answers, refusal, table
from statesearch import Source

GRAPH = "p sp 3 2\na 1 2 1\na 2 3 1\n"


def test_queries_in_the_file():
    assert answers("graph", GRAPH + "c q\np aux sp p2p 2\nq 1 3\nq 3 1\n") == ["2", "-1"]
    assert answers("graph", GRAPH + "p aux sp ss 2\ns 1\ns 2\n", target="3") == ["2", "1"]


def test_queries_beside_the_file(tmp_path):
    (tmp_path / "g.p2p").write_text("p aux sp p2p 1\nq 2 3\n")
    assert answers("graph", Source(GRAPH, "g.gr", tmp_path, {"queries": "g.p2p"})) == ["1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p sp 2 2\na 1 2 1", "in:1: the header says 2 arcs, but the file has 1"),
        ("p sp 2 1\na 1 3 1", "in:2: a node must be 1 to 2, not '3'"),
        ("a 1 2 1\np sp 2 1", "in:1: expected the line `p sp NODES ARCS` first"),
        (GRAPH + "p aux sp p2p 2\nq 1 3", "in:4: the header says 2 queries, but the file has 1"),
        ("p aux sp p2p 1\nq 1 3", "in:1: this file has no graph"),
        (GRAPH, "in: which node is the source?"),
    ],
)
def test_bad_input(text, message):
    assert refusal("graph", text).startswith(message)


def long_chain(line_5001):
    """Enough arcs to be read a block at a time."""
    lines = [f"a {node} {node + 1} 2" for node in range(1, 9000)]
    lines[4999] = line_5001
    return "\n".join(["p sp 9000 8999", *lines, "q 1 9000"])


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("a 5000 5001 2", "17998"),
        ("c a b c\na\t5000 5001 3", "17999"),
        ("a 5000 5001 .5", "17996.5"),
    ],
)
def test_a_long_dimacs_file(line, answer):
    assert answers("graph", long_chain(line_5001=line)) == [answer]


@pytest.mark.parametrize(
    "line", ["a 5000 9001 2", "a 0 1 2", "a 5000 5001 -2", "b 1 2 3", "a 1 2\na 1 2 3 4", "a 1 2 x"]
)
def test_a_fault_deep_in_a_dimacs_file_has_its_line(line):
    assert refusal("graph", long_chain(line_5001=line)).startswith("in:5001: ")


def test_rome(public_data, engine):
    text = (public_data / "dimacs" / "rome99.gr").read_text()
    rows = table(public_data / "dimacs" / "answers.tsv")
    queries = "".join(f"\nq {source} {target}" for source, target, _ in rows)
    assert answers("graph", text + queries, engine) == [row[2] for row in rows]
