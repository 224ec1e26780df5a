import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from statesearch.cases.comparison import same_answer
from statesearch.plugin.discovery import load_plugin
from statesearch.verify.programs.child import ProgramRun, run_child
from statesearch.verify.programs.differences import Stress
from verify import solutions

PYTHON = (sys.executable, "-ISc")
posix = pytest.mark.skipif(os.name != "posix", reason="needs process groups")


def stress(name, mistake, runs):
    def solution(text):
        return ProgramRun(solutions.answer(name, mistake, text))

    return Stress(load_plugin(name), solution).with_strategy(runs, seed=0)


@pytest.mark.parametrize(
    ("name", "mistake"),
    [
        solutions.MISTAKES[0],
        *(pytest.param(*each, marks=pytest.mark.thorough) for each in solutions.MISTAKES[1:5]),
    ],
)
def test_a_common_mistake_gets_a_small_counterexample(name, mistake):
    _, difference = stress(name, mistake, runs=100 if mistake == "one-flag" else 30)
    grid, _ = solutions.read(name, difference.text)
    assert len(grid) * len(grid[0]) <= 16
    assert same_answer(difference.answer, solutions.answer(name, None, difference.text))


@pytest.mark.parametrize("name", ["wall-break-once", "health-walk"])
def test_some_inputs_need_a_move_up_or_left(name, monkeypatch):
    monkeypatch.setattr("statesearch.verify.input_search.SHRINK_SECONDS", 0)
    _, difference = stress(name, "never-back", runs=1000)
    assert same_answer(difference.answer, solutions.answer(name, None, difference.text))


@pytest.mark.parametrize("name", dict(solutions.MISTAKES))
def test_a_right_solution_passes_on_inputs_that_the_judge_allows(name):
    assert stress(name, None, runs=40) == (40, None)


def test_how_answers_compare():
    assert same_answer(" True \r\n3\r\n\r\n", "true\n3")
    assert not any(same_answer(*pair) for pair in [("1 2", "12"), ("YES", "yes"), ("", "0")])


def test_the_report_says_that_set_reaches_only_the_plugin(cli, monkeypatch):
    monkeypatch.setattr("statesearch.verify.input_search.SHRINK_SECONDS", 0)
    done = cli("stress", "wall-break-k", "--set", "k=0", "--seed", 1, "--", *PYTHON, "print(0)")
    assert "The right answer is for --set k=0, which your program was not given" in done.stdout


def test_the_report_has_the_input_both_answers_and_the_path(cli):
    done = cli(
        "stress", "wall-break-once", "--runs", 5, "--seed", 1, "--", *PYTHON, "print('0\\x1b[2J')"
    )
    assert done.exit_code == 1
    assert "Input:\n1 1\n0\n\nRight answer: 1\nYour answer:  0\\x1b[2J\n" in done.stdout
    assert "A right path:\n+-" in done.stdout
    assert os.listdir() == ["wall-break-once-counterexample.txt"]


def test_a_right_solution_exits_0(cli):
    command = (sys.executable, "-IS", solutions.__file__, "health-walk")
    done = cli("stress", "health-walk", "--runs", 3, "--seed", 7, "--", *command)
    assert (done.exit_code, os.listdir()) == (0, [])
    assert done.stdout == "No difference from health-walk in 3 inputs (--seed 7).\n"


@pytest.mark.parametrize(
    ("code", "timeout", "words"),
    [
        ("print(1); 1 / 0", 20, ["Crash", "exit code 1", "ZeroDivisionError"]),
        ("import time; time.sleep(60)", 0.05, ["Time-out", "still running after 0.05 s"]),
        ("while True: print('x' * 999)", 20, ["Too much output", "more lines"]),
    ],
)
def test_trouble_is_a_finding(cli, monkeypatch, code, timeout, words):
    monkeypatch.setattr("statesearch.verify.programs.child.MOST_OUTPUT", 100_000)
    flags = ("--runs", 1, "--timeout", timeout, "--save", "in.txt")
    done = cli("stress", "wall-break-once", "--seed", 1, *flags, "--", *PYTHON, code)
    assert done.exit_code == 1 and all(word in done.stdout for word in words)
    assert Path("in.txt").read_text() == "1 1\n0\n"


def test_a_command_that_cannot_start_is_bad_usage(cli):
    Path("mine.py").touch()
    for command, words in [("mine.py", "write python mine.py"), ("echo 1", "there is no shell")]:
        done = cli("stress", "wall-break-once", "--", command)
        assert done.exit_code == 2 and words in done.stderr


def test_a_plugin_s_fault_is_not_the_solution_s(cli, edited):
    edited(("return result.cost if", "return result.price if"))
    done = cli("stress", "maze.py", "--", *PYTHON, "pass")
    assert done.exit_code == 4 and "the input was '[[0]]\\n0\\n'" in done.stderr


def generator(code):
    return "--generator", shlex.join([*PYTHON, f"import sys; seed = int(sys.argv[-1]); {code}"])


def test_inputs_may_come_from_a_generator(cli):
    row = generator("print(1, 9 - seed); print('0' * (9 - seed))")
    wrong = "n = int(input().split()[1]); print(n + 0.001 if n > 6 else 0)"
    flags = "--seed", 1, "--runs", 4, "--tolerance", 0.01
    done = cli("stress", "wall-break-once", *row, *flags, "--", *PYTHON, wrong)
    assert done.exit_code == 1 and "found in 3 inputs" in done.stdout
    assert "generator's seed 4:\n1 5\n00000\n\nRight answer: 5\n" in done.stdout


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("print(5); 1 / 0", "for the seed 7, the generator ended with exit code 1\n5\nTraceback"),
        ("pass", "the generator printed nothing"),
        ("print('what')", "<the generator's input for seed 7>:1"),
        ("print('what')", "the generator printed:\nwhat\n"),
    ],
)
def test_a_bad_generator_is_bad_usage(cli, code, words):
    done = cli("stress", "wall-break-once", "--seed", 7, *generator(code), "--", *PYTHON, "pass")
    assert done.exit_code == 2 and words in done.stderr


def test_the_seed_goes_where_it_is_asked_for_and_inputs_with_no_way_are_passed_over(cli):
    code = "import sys; print('1 4'); print('0110' if int(sys.argv[1][2:]) % 2 else '0000')"
    maker = shlex.join([*PYTHON, code, "s={seed}", "last"])
    flags = "--generator", maker, "--seed", 1, "--runs", 2, "--solvable"
    done = cli("stress", "wall-break-once", *flags, "--", *PYTHON, "print(4)")
    assert done.exit_code == 0 and "in 2 inputs" in done.stdout


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


# A lock is freed when the last process that holds it ends, reaped or not.
HOLD = "import fcntl, os, sys, time; f = open(sys.argv[1], 'a'); fcntl.flock(f, fcntl.LOCK_EX); "


def is_free(path):
    import fcntl

    with open(path) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


@posix
def test_no_grandchild_outlives_a_run(tmp_path):
    code = HOLD + "print(os.getpid()) if os.fork() else time.sleep(60)"
    reply = run_child([*PYTHON, code, str(tmp_path / "lock")], "", 20)
    with pytest.raises(ProcessLookupError):
        os.kill(int(reply.output), 0)
    wait_until(lambda: is_free(tmp_path / "lock"))


@posix
def test_the_child_ends_when_statesearch_is_terminated(tmp_path):
    lock = tmp_path / "lock"
    solution = [*PYTHON, HOLD + "print(1, file=f, flush=True); time.sleep(60)", lock]
    command = ["-m", "statesearch", "stress", "wall-break-once", "--timeout", "60", "--", *solution]
    with subprocess.Popen([sys.executable, *command], cwd=tmp_path) as parent:
        try:
            wait_until(lambda: lock.exists() and lock.read_text())
        finally:
            parent.send_signal(signal.SIGTERM)
        assert parent.wait(30) == 130
    assert is_free(lock)
