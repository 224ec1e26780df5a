import csv
import json
from pathlib import Path

import pytest

GRID = "[[0,1,1,0],[0,1,1,0]]\n2\n"
QUICK = "--engine interpreted"
FRACTIONS_ON_THE_WAY_BACK = """
from fractions import Fraction
from statesearch import Problem, Space, hookimpl

def parse(source):
    def back(n):
        return [(n - 1, Fraction(1))]

    yield Space([0], lambda n: [(n + 1, 1)], lambda n: n == 5, goals=[5], predecessors=back)

@hookimpl
def statesearch_problem():
    return Problem(parse=parse, summary="Walk to 5.")
"""


def rows_of(file):
    with open(file, encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def test_a_row_for_each_case_and_setting(cli):
    flags = "--algorithm bfs --algorithm astar --vary k=1 --vary k=2 --csv o.csv --picture o.svg"
    done = cli(f"compare k-eliminations {QUICK} {flags}", GRID)
    rows = rows_of("o.csv")
    assert done.exit_code == 0 and len(done.stdout.splitlines()) == 6
    assert (
        " ".join(rows[0])
        == "input case algorithm k status cost optimal expanded generated stored seconds"
    )
    assert [(row["algorithm"], row["k"], row["cost"]) for row in rows] == [
        ("bfs", "1", ""),
        ("astar", "1", ""),
        ("bfs", "2", "4"),
        ("astar", "2", "4"),
    ]
    assert "astar k=2 claims 4" in Path("o.svg").read_text()


def test_a_limit_stops_only_its_row_and_names_stay_text(cli):
    Path("=1+1").write_text(GRID)
    Path("small").write_text("[[0]]\n1\n")
    done = cli(
        f"compare k-eliminations =1+1 small {QUICK} --algorithm bfs --max-states 3 --csv o.csv"
    )
    assert done.exit_code == 3
    assert [(row["input"], row["status"]) for row in rows_of("o.csv")] == [
        ("'=1+1", "limit"),
        ("small", "solved"),
    ]


def test_different_optima_are_flagged(cli, plugin):
    plugin("""
        ROADS = {"S": [("A", 1), ("G", 10)], "A": [("G", 1)], "G": []}
        def parse(source):
            return Space(["S"], ROADS.get, lambda s: s == "G", lambda s: 50 * (s == "A"))
    """)
    done = cli(f"compare mine.py {QUICK}", "0")
    assert done.exit_code == 1 and "dijkstra claims 2; astar claims 10" in done.stderr
    assert "bfs" not in done.output


def test_a_weight_goes_to_the_algorithm_that_takes_it(cli):
    done = cli(
        f"compare sliding-puzzle {QUICK} --vary weight=1 --vary weight=3 --json",
        "[[4,1,2],[5,0,3]]",
    )
    rows = map(json.loads, done.stdout.splitlines())
    assert [(row["algorithm"], row["weight"]) for row in rows] == [
        ("weighted-astar", x) for x in "13"
    ]


@pytest.mark.thorough
@pytest.mark.parametrize(("other", "used"), [("bfs", "compiled"), ("bidirectional", "interpreted")])
def test_all_rows_use_one_engine(cli, other, used):
    Path("line.py").write_text(FRACTIONS_ON_THE_WAY_BACK)
    done = cli(f"compare line.py --algorithm dijkstra --algorithm {other}", "0")
    assert done.exit_code == 0 and f"engine: {used}" in done.stdout


@pytest.mark.parametrize(
    "flags", ["--vary k", "--vary kk=1", "--vary weight=x", "--algorithm bsf", "--csv in.txt"]
)
def test_bad_usage(cli, flags):
    Path("in.txt").write_text(GRID)
    assert cli(f"compare k-eliminations in.txt {flags}").exit_code == 2
