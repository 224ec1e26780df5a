"""One search over a real Dask cluster, with worker processes on loopback."""

import gc
import os
import signal
import time

import pytest
from click.testing import CliRunner

from search.shared_spaces import (
    KINDS,
    check_solved,
    check_table,
    pancakes,
    random_space,
    share_at_once,
)
from statesearch import Limits, OptionError, Space, distances, solve
from statesearch.cli import main

pytest.importorskip("distributed")

PLUGIN = """
from statesearch import Problem, Space, hookimpl

def flips(stack):
    for size in range(2, len(stack) + 1):
        yield stack[:size][::-1] + stack[size:], 1

def parse(source):
    start = tuple(map(int, source.text.split()))
    goal = tuple(sorted(start))
    return Space([start], flips, lambda stack: stack == goal)

@hookimpl
def statesearch_problem():
    return Problem("Pancakes", parse)
"""


def wait_until_free(client):
    def hosts():
        from statesearch.parallel.shard_host import _hosts

        return len(_hosts)

    gc.collect()
    for _ in range(500):
        if not any(client.run(hosts).values()):
            return
        time.sleep(0.02)
    pytest.fail("the workers still hold shards")


@pytest.mark.thorough
@pytest.mark.parametrize("kind", KINDS)
def test_against_networkx(client, monkeypatch, kind):
    share_at_once(monkeypatch)
    for seed, weighted in enumerate([False, True]):
        space, costs = random_space(kind, seed, weighted)
        result = solve(space, engine="compiled", cluster=client)
        check_solved(result, space, costs)
        assert result.stats.threads == 2
    if kind != "dominance":
        check_table(distances(space, engine="compiled", cluster=client), space, costs)


@pytest.mark.thorough
def test_a_table_stays_on_the_workers_until_it_is_dropped(client):
    table = distances(pancakes(9), cluster=client.scheduler.address)
    assert table.stats.threads == 2 and len(table) == 362_880 and table.layers()[10] == 5804
    assert table[(1, 0, *range(2, 9))] == 1 and (0,) * 9 not in table
    assert len(table.path(table.farthest()[0])) == 11
    del table
    wait_until_free(client)


@pytest.mark.thorough
def test_the_memory_limit_is_for_each_worker(client):
    limits = Limits(max_memory=6_000_000)
    assert solve(pancakes(9), engine="compiled", limits=limits).limit == "max_memory"
    assert solve(pancakes(9), limits=limits, cluster=client).status == "unsolvable"


@pytest.mark.thorough
def test_states_may_outgrow_their_rows_on_a_worker(client, monkeypatch):
    share_at_once(monkeypatch)
    moves = lambda s: [((s[0] + 1, "ab" * 40 if s[0] == 25 else s[1]), 1)]  # noqa: E731
    space = Space([(0, "")], moves, lambda s: s[0] == 27)
    result = solve(space, engine="compiled", cluster=client)
    assert (result.cost, result.stats.threads) == (27, 2)


@pytest.mark.thorough
def test_ctrl_c_frees_the_workers(client):
    def interrupt(progress):
        if progress.expanded > 200_000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(pancakes(12), cluster=client, on_progress=interrupt)
    wait_until_free(client)


@pytest.mark.thorough
def test_the_command_splits_a_file_plugin(client, tmp_path):
    (tmp_path / "cakes.py").write_text(PLUGIN)
    flags = ["--cluster", client.scheduler.address, "--split", "--stats"]
    command = ["run", str(tmp_path / "cakes.py"), *flags]
    result = CliRunner().invoke(main, command, input="1 3 5 7 9 2 4 6 8")
    assert result.stdout == "9\n" and "threads=2" in result.stderr


def test_what_is_no_cluster_is_refused():
    with pytest.raises(OptionError, match="Dask client"):
        solve(pancakes(3), cluster=4)


@pytest.mark.thorough
def test_a_worker_that_is_killed_is_a_clear_error(client):
    victims = list(client.run(os.getpid).values())[:1]

    def kill(progress):
        if progress.expanded > 200_000 and victims:
            os.kill(victims.pop(), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)

    with pytest.raises(ConnectionError, match="worker"):
        distances(pancakes(10), cluster=client, on_progress=kill)
