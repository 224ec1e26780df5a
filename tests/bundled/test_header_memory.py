"""A header that claims a huge size allocates nothing for it."""

import tracemalloc

import pytest

from bundled.running import answers, refusal, results

HUGE = 500_000_000
NUMBERED_GRAPHS = [
    f"p sp {HUGE} 1\na 1 {HUGE} 3\n",
    f"{HUGE} 1\n1 {HUGE} 3\n",
    f"%%MatrixMarket matrix coordinate integer general\n{HUGE} {HUGE} 1\n1 {HUGE} 3\n",
    f"*Vertices {HUGE}\n*Arcs\n1 {HUGE} 3\n",
    f"<NUMBER OF NODES> {HUGE}\n<NUMBER OF LINKS> 1\n1 {HUGE} 900 3 ;\n",
]


@pytest.fixture(autouse=True)
def little_memory():
    answers("graph", "a b 1", source="a", target="b")  # imports
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


@pytest.mark.parametrize("text", NUMBERED_GRAPHS)
def test_a_graph_with_few_of_its_nodes_in_use(text):
    (result,) = results("graph", text, source="1", target=str(HUGE))
    assert (result.cost, list(map(result.space.describe, result.path))) == (3, [1, HUGE])
    assert answers("graph", text, source="7", target="1") == ["-1"]
    assert answers("graph", text, source="7", target="7") == ["0"]


@pytest.mark.parametrize(
    ("plugin", "text", "message"),
    [
        ("graph", f"p sp 2 {HUGE}\na 1 2 3\n", f"says {HUGE} arcs"),
        ("graph", f"%%MatrixMarket matrix array real general\n{HUGE} {HUGE}\n1\n", "has 1"),
        ("graph", f"*Vertices {HUGE}\n*Matrix\n0 1\n", "has 2"),
        ("rcsp", f"{HUGE} 1 1\n0\n5\n", "the file has 5 numbers"),
        ("rcsp", f"1 {HUGE} {HUGE}\n0\n5\n", "the file has 5 numbers"),
        ("movingai", f"type octile\nheight {HUGE}\nwidth 1\nmap\n.\n", "the map has 1 rows"),
        ("movingai", f"type octile\nheight 1\nwidth {HUGE}\nmap\n.\n", "the row has 1 cells"),
    ],
)
def test_a_file_that_is_shorter_than_its_header_says(plugin, text, message):
    assert message in refusal(plugin, text)
