"""A real Dask cluster, with worker processes on loopback."""

import itertools
import os
import signal
import socket
import subprocess
import sys
import time
from collections import Counter

import pytest
from click.testing import CliRunner

from parallel.wine import skip_under_wine
from statesearch import Grid, Space, solve_many
from statesearch.cli import main
from statesearch.parallel import cluster

distributed = pytest.importorskip("distributed")

PLUGIN = """
import os
from statesearch import Problem, Space, hookimpl
from neighbour_of_far import moves

def parse(source):
    numbers = source.text.split()
    yield Space([0], moves, lambda n: n == int(numbers[0]))
    yield Space([0], moves, lambda n: n == int(numbers[1]))

@hookimpl
def statesearch_problem():
    return Problem("Far", parse, lambda result: f"{result.cost} {os.path.dirname(__file__)}")
"""


def test_a_file_plugin_reaches_workers_that_cannot_see_it(client, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])
    (tmp_path / "far.py").write_text(PLUGIN)
    (tmp_path / "neighbour_of_far.py").write_text("def moves(n):\n    yield n + 1, 2\n")
    submit = cluster.DaskPool.submit

    def hide_and_submit(self, *arguments, **more):
        for file in tmp_path.glob("*.py"):
            file.unlink()
        return submit(self, *arguments, **more)

    monkeypatch.setattr(cluster.DaskPool, "submit", hide_and_submit)
    arguments = ["run", str(tmp_path / "far.py"), "--cluster", client.scheduler.address]
    result = CliRunner().invoke(main, arguments, input="3 4")
    assert (result.exit_code, result.stderr) == (0, "")
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["6", "8"]
    assert str(tmp_path) not in result.stdout


@pytest.mark.thorough
def test_every_answer_arrives_once_though_a_worker_is_killed(client):
    world = Grid([bytes(200)] * 200)

    def space(number):
        def starts():
            time.sleep(0.02)
            return [(os.getpid(), id(world), 0)]

        return Space(starts, lambda s: [((*s[:2], s[2] + 1), 1)], lambda s: s[2] == number)

    results = []
    for result in solve_many(map(space, range(120)), executor=client.get_executor()):
        results.append(result)
        if len(results) == 60:
            os.kill(result.path[0][0], signal.SIGKILL)
    assert [result.cost for result in results] == list(range(120))
    maps_on_worker = Counter(pid for pid, _ in {result.path[0][:2] for result in results})
    assert len(maps_on_worker) >= 2
    assert set(maps_on_worker.values()) == {1}


ENDLESS = """
import pathlib, time
from statesearch import Problem, Space, hookimpl

def parse(source):
    def moves(n):
        pathlib.Path(source.name + ".began").touch()
        time.sleep(0.001)
        yield n + 1, 1
    return Space([0], moves, lambda n: n < 0)

@hookimpl
def statesearch_problem():
    return Problem("Endless", parse)
"""


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_stops_the_search_on_the_workers(client, tmp_path):
    def wait_until(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def searching():
        return any(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())

    (tmp_path / "endless.py").write_text(ENDLESS)
    (tmp_path / "in").write_text("x")
    files = tmp_path / "endless.py", tmp_path / "in"
    with subprocess.Popen(
        [sys.executable, "-m", "statesearch", "run", *files, "--cluster", client.scheduler.address],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            wait_until((tmp_path / "in.began").exists)
            assert searching()
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    wait_until(lambda: not searching())


def test_a_closed_client_ends_the_batch(client):
    with distributed.Client(client.scheduler.address, set_as_default=False) as other:
        results = solve_many(itertools.repeat(Space([1], list, bool)), executor=other)
        assert next(results).cost == 0
    with pytest.raises(ConnectionError, match="scheduler is gone"):
        list(results)


def test_a_scheduler_that_is_not_there_is_one_line(monkeypatch):
    skip_under_wine("Dask hangs as it sets its clock")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        result = CliRunner().invoke(
            main, ["run", "k-eliminations", "--cluster", address], "[[0]] 1"
        )
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "cannot reach a Dask scheduler" in result.stderr


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = CliRunner().invoke(main, ["run", "k-eliminations", "--cluster", "unused"], "[[0]] 1")
    assert result.exit_code == 2
    assert "[cluster]" in result.stderr
