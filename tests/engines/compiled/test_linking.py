"""The graph under `optimal_dag` and `shortest_paths`, when machine code links it."""

import time
from itertools import islice
from math import comb
from traceback import extract_tb

import pytest

from graph_spaces import OpenGrid, random_graphs
from statesearch import LimitError, Limits, Space, SpaceError, optimal_dag, shortest_paths
from statesearch.engines.compiled.host import linking
from statesearch.questions import visited


@pytest.fixture(autouse=True)
def by_python(monkeypatch):
    """Any region is large enough to compile. Lists those that Python linked all the same."""
    monkeypatch.setattr("statesearch.engines.compiled.host.readout.MANY_VISITS", 0)
    monkeypatch.setattr("statesearch.engines.compiled.host.linking.NODES_PER_CALL", 3)
    linked, link = [], visited._links
    monkeypatch.setattr(visited, "_links", lambda *given: linked.append(given) or link(*given))
    return linked


def answers(space, engine):
    dag = optimal_dag(space, engine=engine)
    ranked = [(way.cost, way.path) for way in islice(shortest_paths(space, engine=engine), 6)]
    return dag.cost, dag.states, list(islice(dag.paths(), 50)), ranked


@pytest.mark.parametrize("kind", ["unit", "int"])
def test_both_engines_give_the_same_paths_in_the_same_order(kind, by_python):
    for space in random_graphs(kind, 12, most=30):
        expected = answers(space, "interpreted")
        by_python.clear()
        assert answers(space, "compiled") == expected, space
        assert not by_python


def test_an_open_grid_has_a_binomial_number_of_paths(by_python):
    assert optimal_dag(OpenGrid(12), engine="compiled").count() == comb(22, 11)
    assert not by_python


def test_states_that_are_hashed(by_python):
    far = 1 << 40
    space = Space([0], lambda n: [(n + far, 1), (n + 2 * far, 2)], lambda n: n == 10 * far)
    assert (optimal_dag(space, engine="compiled").count(), by_python) == (89, [])


def test_a_state_that_is_reopened_is_left_to_python(by_python):
    moves, estimates = (
        [[(1, 3), (2, 8), (3, 10)], [(2, 3)], [(3, 3)], [(4, 9)], []],
        [9, 14, 0, 0, 0],
    )
    space = Space([0], lambda n: moves[n], lambda n: n == 4, lambda n: estimates[n])
    assert list(optimal_dag(space, engine="compiled").paths()) == [[0, 1, 2, 3, 4]]
    assert by_python


def test_a_bad_edge_at_the_state_where_a_limit_struck_is_refused():
    moves = [[(1, 1), (2, 5)], [], [(3, 1), (4, -9)], [], []]
    space = Space([0], lambda n: moves[n], lambda n: n == 1)
    with pytest.raises(SpaceError, match="the cost -9"):
        list(shortest_paths(space, engine="compiled", limits=Limits(max_states=3)))


def test_the_time_limit_holds_while_linking(monkeypatch):
    links = linking._links

    def expire_and_link(*arguments):
        budget = arguments[-1]
        budget.cancel()
        time.sleep(budget.interval)
        return links(*arguments)

    monkeypatch.setattr(linking, "_links", expire_and_link)
    with pytest.raises(LimitError, match="max_seconds") as caught:
        optimal_dag(OpenGrid(12), engine="compiled")
    assert "_links" in [frame.name for frame in extract_tb(caught.value.__context__.__traceback__)]
