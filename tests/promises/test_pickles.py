"""Pickles that version 0.1.0 wrote open whole."""

import pickle
from pathlib import Path

import pytest

from promises.released import facts
from statesearch import Bits, Grid, Limits, OptionError, distances, optimal_dag, save_picture, solve

HERE = Path(__file__).parent


def load(name):
    return pickle.loads((HERE / f"{name}-0.1.0.pickle").read_bytes())


def test_values():
    stored = load("answers")
    assert stored["grid"] == Grid([[0, 1, 0, 0, 0], [0, 1, 0, 1, 0], [0, 0, 0, 1, 0]])
    assert (stored["limits"], stored["bits"]) == (Limits(max_states=9), Bits(5))
    stopped = stored["limit"]
    assert (stopped.status, stopped.limit, stopped.lower_bound) == ("limit", "max_cost", 3)
    assert stopped.path == [] != stopped.closest


def test_results_and_answers(engine, tmp_path):
    stored = load("answers")
    result, table, dag, front = (
        stored[f"{name} {engine}"] for name in ("result", "distances", "dag", "tradeoffs")
    )
    space = result.space
    assert (result.cost, result.optimal, result.stats.engine) == (6, True, engine)
    assert (result.path, result.steps) == (solve(space).path, solve(space).steps)
    assert "6" in result._repr_html_()
    save_picture(result, tmp_path / "old.svg")
    assert len(table) == 26 and list(table.items()) == list(distances(space).items())
    assert table.layers() == distances(space).layers() and table.farthest()
    with pytest.raises(OptionError, match="without its paths"):
        table.path(table.farthest()[0])
    assert (dag.cost, dag.states) == (6, optimal_dag(space).states)
    assert dag.count() == len(list(dag.paths())) == optimal_dag(space).count()
    assert [(each.cost, len(each.steps)) for each in front] == [(6, 6), (10, 10)]
    assert (front.resources, front.stats.engine) == ([0, 1], engine)


@pytest.mark.parametrize("name", load("results"))
def test_a_result_keeps_its_facts_and_its_space(name):
    result, recorded = load("results")[name]
    assert facts(result) == recorded
    assert facts(pickle.loads(pickle.dumps(result))) == recorded
    if result.optimal or result.status == "unsolvable":
        assert solve(result.space, engine="interpreted").cost == result.cost
    assert "No picture" not in result._repr_html_()
