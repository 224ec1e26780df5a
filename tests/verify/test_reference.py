import networkx as nx
import pytest

from statesearch import OptionError, Space, cross_check
from statesearch.testing import check_space

LINE = Space([0], lambda n: [(n + 1, 1)] * (n < 3), lambda n: n == 3)


@pytest.mark.parametrize(
    ("edges", "words"),
    [
        ([(0, 1, 1), (1, 2, 1)], "from 2 to 3 is in the space, but not in the reference"),
        ([(0, 1, 1), (1, 2, 1), (1, 3, 1)], "from 1 to 3 is in the reference, but not"),
        ([(0, 1, 1), (1, 2, 5)], "from 1 to 2 costs 1 in the space, but 5 in the reference"),
        ([(1, 2, 1)], "the state 0 is no node"),
    ],
)
def test_the_first_difference_is_reported(edges, words):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(edges)
    (finding,) = cross_check(LINE, reference=graph).findings
    assert finding.check == "reference" and words in finding.message
    with pytest.raises(AssertionError, match=words):
        check_space(LINE, reference=graph)


def test_dearer_parallel_edges_and_unreachable_ones_do_not_count():
    graph = nx.MultiDiGraph([(0, 1, {"weight": 7}), (0, 1, {}), (1, 2, {}), (2, 3, {}), (9, 0, {})])
    report = cross_check(LINE, reference=graph)
    assert report.ok and "reference" in report.checked


def test_what_is_no_reference():
    for bad, words in [
        ({0: [1]}, "networkx graph"),
        (nx.DiGraph([(0, 1, {"weight": "1"})]), "0 to 1"),
    ]:
        with pytest.raises(OptionError, match=words):
            cross_check(LINE, reference=bad)


def test_bare_neighbors_and_a_key():
    ring = Space(
        [0], neighbors=lambda n: [n + 1], is_goal=lambda n: n % 3 == 2, state_key=lambda n: n % 3
    )
    assert cross_check(ring, reference=nx.cycle_graph(3, nx.DiGraph)).ok
