"""What `run` shows beyond the answer: questions, drawings and pictures."""

import json
from pathlib import Path

import pytest

DETOUR = "[[0,0,0],[1,1,0],[0,0,0],[0,1,1],[0,0,0]] 1"


def test_count(cli):
    assert (
        cli("run ladder.py --count", "100").stdout == "100\noptimal paths: 573147844013817084101\n"
    )


def test_a_refusal_to_count_keeps_the_answer_and_blames_no_plugin(cli):
    result = cli("run health-walk --count --json", "[[0,0],[0,0]] 1")
    record = json.loads(result.stdout)
    assert (record["answer"], record["count"], record["incomplete"]) == ("true", None, ["count"])
    assert result.exit_code == 2
    assert "zero-cost cycle" in result.stderr


def test_top(cli):
    lines = cli("run graph --set source=a --set target=c --top 5", "a b 1\nb c 1\na c 3").stdout
    assert lines.splitlines() == [
        *("2", "path 1: 2 (cost 2)", "  a\t0", "  b\t1", "  c\t2"),
        *("path 2: 3 (cost 3)", "  a\t0", "  c\t3"),
    ]


def test_a_question_that_is_cut_short_says_so(cli):
    result = cli("run ladder.py --top 5 --max-states 100", "2")
    assert result.exit_code == 3
    assert result.stdout.count("(cost 2)") == 2
    assert result.stdout.endswith("--top is incomplete\n")


def test_tradeoffs(cli):
    result = cli("run k-eliminations --tradeoffs", DETOUR)
    assert result.stdout == "6\nwith 0 left: 6 (cost 6)\nwith 1 left: 10 (cost 10)\n"
    rows = json.loads(cli("run k-eliminations --tradeoffs --json", DETOUR).stdout)["tradeoffs"]
    assert rows[1] == {"answer": "10", "cost": 10, "resources": 1}


def test_tradeoffs_need_dominance(cli):
    result = cli("run ladder.py --tradeoffs", "1")
    assert result.exit_code == 2
    assert "dominance" in result.stderr


def test_a_drawing_follows_the_answer(cli):
    answer, drawing = cli("run k-eliminations --draw", DETOUR).stdout.split("\n", 1)
    assert answer == "6"
    assert "S start" in drawing
    assert "\x1b" not in drawing
    record = json.loads(cli("run k-eliminations --draw --json", DETOUR).stdout)
    assert record["drawing"] + "\n" == drawing


def test_one_case_has_the_picture_as_named(cli):
    assert cli("run k-eliminations --picture out.svg", DETOUR).output == "6\n"
    assert [path.name for path in Path().glob("*.svg")] == ["out.svg"]
    assert "<svg" in Path("out.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("jobs", [1, 2])
def test_several_cases_have_a_picture_each(cli, jobs):
    result = cli(f"run ladder.py --picture out.svg -j {jobs}", "11 raise 33")
    assert sorted(path.name for path in Path().glob("*.svg")) == ["out-1.svg", "out-3.svg"]
    assert "ladder: 33" in Path("out-3.svg").read_text(encoding="utf-8")
    assert "out-N.svg" in result.stderr
