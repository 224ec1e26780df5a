"""Pickles of every format open whole, and new ones name nothing private."""

import pickle
import pickletools
from pathlib import Path

import pytest

from promises.released import facts
from statesearch import Bits, Grid, Limits, OptionError, distances, optimal_dag, save_picture, solve

HERE = Path(__file__).parent


def load(name):
    return pickle.loads((HERE / f"format-{name}.pickle").read_bytes())


def test_values():
    stored = load(1)
    assert stored["grid"] == Grid([[0, 1, 0, 0, 0], [0, 1, 0, 1, 0], [0, 0, 0, 1, 0]])
    assert (stored["limits"], stored["bits"]) == (Limits(max_states=9), Bits(5))
    stopped = stored["limit"]
    assert (stopped.status, stopped.limit, stopped.lower_bound) == ("limit", "max_cost", 3)
    assert stopped.path == [] != stopped.closest


def test_results_and_answers(engine, tmp_path):
    stored = load(1)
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


@pytest.mark.parametrize(
    ("file", "name"), [(file, name) for file in ("1-plugins", "2-plugins") for name in load(file)]
)
def test_a_result_keeps_its_facts_and_its_space(file, name):
    result, recorded = load(file)[name]
    assert facts(result) == recorded
    assert facts(pickle.loads(pickle.dumps(result))) == recorded
    if result.optimal or result.status == "unsolvable":
        assert solve(result.space, engine="interpreted").cost == result.cost
    assert "No picture" not in result._repr_html_()


@pytest.mark.parametrize("again", [False, True])
def test_format_2(engine, again):
    stored = pickle.loads(pickle.dumps(load(2))) if again else load(2)
    assert stored["grid"] == load(1)["grid"] and isinstance(stored["characters"][0, 0], str)
    assert (stored["limits"], stored["bits"]) == (Limits(max_states=9), Bits(5))
    space = stored[f"result {engine}"].space
    for name, how in {"result": {}, "tuples": {}, "gain": {"maximize": True}, "frozen": {}}.items():
        old = stored[f"{name} {engine}"]
        new = solve(old.space, **how)
        assert (old.cost, old.steps, old.upper_bound) == (new.cost, new.steps, new.upper_bound)
        assert old.optimal and old.stats.engine == engine and old._repr_html_()
    for name, to_goal in (("distances", False), ("to goal", True)):
        old, new = stored[f"{name} {engine}"], distances(space, to_goal=to_goal)
        assert old == new and [*map(old.path, old)] == [*map(new.path, old)]
    old, new = stored[f"dag {engine}"], optimal_dag(space)
    assert (old.count(), [*map(old.steps, new.states)]) == (2, [*map(new.steps, new.states)])
    front = stored[f"tradeoffs {engine}"]
    assert ([each.cost for each in front], front.resources) == ([6, 10], [0, 1])


@pytest.mark.parametrize("number", [1, 2, "1-plugins", "2-plugins"])
def test_a_new_pickle_names_only_the_public_vocabulary(number):
    words = {str(word) for _, word, _ in pickletools.genops(pickle.dumps(load(number)))}
    modules = {word for word in words if word.startswith("statesearch.")}
    assert modules <= {"statesearch.stored", "statesearch.space", "statesearch.plugin.algorithm"}


def test_a_format_to_come_is_refused():
    with pytest.raises(ValueError, match="upgrade statesearch"):
        Limits().__setstate__({"format": 99})
