"""A case that is a function of no arguments."""

import json

import pytest

CASES = """
    from contextlib import suppress
    from statesearch import LimitError, Limits, distances, solve, solve_many

    def line(n, **hints):
        return Space([0], lambda s: [(s + 1, 1)] if s < n else [], lambda s: s == n, **hints)

    def swallowed():
        with suppress(LimitError):
            return len(distances(line(500)))
        return 0

    def for_ever():
        while True:
            solve(line(20))

    CASES = {
        "two": lambda: solve(line(3)).cost + solve(line(4)).cost,
        "table": lambda: len(distances(line(500))),
        "minus-one": lambda: solve(line(500)).cost or -1,
        "own-limit": lambda: solve(line(500), limits=Limits(max_states=5)).status,
        "result": lambda: solve(line(1)),
        "plain": lambda: True,
        "none": lambda: None,
        "raises": lambda: 1 / 0,
        "bad-hint": lambda: solve(line(3, heuristic=lambda s: 9 * (3 - s))).cost,
        "swallowed": swallowed,
        "many": lambda: solve_many([line(500)])[0].cost,
        "for-ever": for_ever,
    }

    def parse(source):
        return map(CASES.get, source.text.split())
"""


@pytest.fixture(autouse=True)
def cases(plugin):
    plugin(CASES, extra="line='#{case} {answer}'")


@pytest.mark.parametrize("jobs", [1, 2])
def test_what_it_returns_is_the_answer(cli, jobs):
    result = cli(f"run mine.py -j {jobs}", "two table plain result")
    assert (result.exit_code, result.output) == (0, "#1 7\n#2 501\n#3 true\n#4 1\n")


def test_a_limit_of_the_command_s_is_no_answer_but_its_own_is_its_own(cli):
    result = cli("run mine.py --max-states 50", "table minus-one swallowed own-limit many two")
    assert (result.exit_code, result.stdout) == (3, "#1 ?\n#2 ?\n#3 ?\n#4 limit\n#5 ?\n#6 7\n")
    assert result.stderr.count("stopped at the limit --max-states") == 4


def test_its_searches_share_the_time(cli):
    result = cli("run mine.py --max-seconds 0.02 --json", "for-ever")
    assert (result.exit_code, json.loads(result.stdout)["limit"]) == (3, "max_seconds")


def test_its_searches_get_the_engine_and_are_counted(cli, engine):
    result = cli(f"run mine.py --engine {engine} --stats --json", "two")
    record = json.loads(result.stdout)
    assert (record["answer"], record["status"], record["stats"]["engine"]) == (
        "7",
        "solved",
        engine,
    )
    assert f"searches=2 expanded={record['stats']['expanded']} generated=7" in result.stderr


def test_only_a_result_has_a_path(cli):
    result = cli("run mine.py --path", "result plain")
    assert result.stdout == "#1 1\n0\t0\n1\t1\n#2 true\n"
    assert "case 2: no --path" in result.stderr
    assert cli("export mine.py - out.json", "plain").exit_code == 2


@pytest.mark.parametrize(("case", "cause"), [("none", "returned None"), ("raises", "ZeroDivision")])
def test_a_broken_function_names_its_line(cli, case, cause):
    result = cli("run mine.py", case)
    assert (result.exit_code, "mine.py:" in result.stderr, cause in result.stderr) == (
        4,
        True,
        True,
    )


def test_check_checks_its_spaces(cli):
    assert cli("check mine.py -", "two plain").exit_code == 0
    result = cli("check mine.py -", "plain bad-hint")
    assert (result.exit_code, "FAILED  heuristic" in result.stdout) == (1, True)
