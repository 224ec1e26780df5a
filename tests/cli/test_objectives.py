"""`run` on gains, tuples and anytime searches."""

import json
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
LADDER = """
def parse(source):
    return Space([0], lambda n: [(n + k, 3 - k) for k in (1, 2) if n + k < 5], lambda n: n == 4)
"""


def test_maximize_is_a_flag(cli, plugin):
    plugin(LADDER)
    assert cli("run mine.py", "x").output == "2\n"
    record = json.loads(cli("run mine.py --maximize --json", "x").stdout)
    assert [record[key] for key in ("cost", "lower_bound", "upper_bound")] == [8, 8, 8]


@pytest.mark.parametrize("flag", ["--count", "--top 2", "--tradeoffs"])
def test_a_question_about_least_costs_refuses_gains(cli, plugin, flag):
    plugin(LADDER)
    result = cli(f"run mine.py --maximize {flag}", "x")
    assert result.exit_code == 2 and "cannot take maximize=True" in result.stderr


def example(name, *flags):
    return ["run", str(EXAMPLES / f"{name}.py"), str(EXAMPLES / f"{name}.txt"), *flags]


def test_tuples_in_json_and_in_a_path(cli):
    assert json.loads(cli(example("dragon_maze", "--json")).stdout)["cost"] == [7, -23]
    assert cli(example("dragon_maze", "--path")).stdout.splitlines()[-1] == "(3, 4)\t(7, -23)"


@pytest.mark.parametrize("name", ["dragon_maze", "knapsack", "crossing_the_road", "tsptw"])
@pytest.mark.parametrize(
    "engine", ["interpreted", pytest.param("compiled", marks=pytest.mark.thorough)]
)
def test_each_form_is_drawn(cli, folder, name, engine):
    result = cli(example(name, "--draw", "--picture", "out.html", "--engine", engine))
    assert (result.exit_code, result.stderr) == (0, "")
    assert ("Gain 54 in" if name == "knapsack" else "Cost ") in (folder / "out.html").read_text()
