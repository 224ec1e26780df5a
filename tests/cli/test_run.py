import json
import os
import sys
from pathlib import Path

import pytest

from statesearch import __version__

MAZE = "6 4\n0100\n1110\n1000\n0000\n0111\n0000\n"


def records(result):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return [json.loads(line, parse_constant=refuse) for line in result.stdout.splitlines()]


def test_answers_alone_go_to_standard_output(cli, engine):
    result = cli(f"run wall-break-once --engine {engine}", MAZE)
    assert (result.exit_code, result.stdout, result.stderr) == (0, "15\n", "")


def test_files_and_standard_input_keep_their_order(cli):
    Path("a").write_text("1\n2\n")
    assert cli("run ladder.py a - a", "7").stdout.split() == ["1", "2", "7", "1", "2"]


def test_set_supplies_a_value(cli):
    assert cli("run k-eliminations --set k=1", "[[0,1,0]]").stdout == "2\n"
    assert cli("run k-eliminations --set k=0", "[[0,1,0]]").stdout == "-1\n"


def test_a_bad_file_does_not_stop_the_rest(cli):
    Path("good").write_text("4")
    Path("half").write_text("1\nbad\n2")
    result = cli("run ladder.py half missing good")
    assert (result.exit_code, result.stdout) == (2, "1\n4\n")
    assert result.stderr == "half:2: this line is bad\nmissing: there is no such file\n"


@pytest.mark.parametrize(
    "limit", ["--max-states 1e3", "--max-seconds 0.05", "--max-memory 2MB", "--max-cost 20"]
)
def test_a_limit_is_no_answer(cli, engine, limit):
    result = cli(f"run ladder.py --engine {engine} {limit}", "endless")
    assert (result.exit_code, result.stdout) == (3, "")
    assert limit.split()[0] in result.stderr
    assert "lower bound " in result.stderr


@pytest.mark.parametrize(
    ("text", "lines", "code"),
    [
        ("endless 2", "? 2", 3),
        ("2 endless", "2 ?", 3),
        ("endless endless", "? ?", 3),
        ("raise", "", 4),
        ("endless 1 bad", "? 1", 2),
        ("raise endless 1 bad", "? ? 1", 4),
    ],
)
def test_each_case_of_a_batch_keeps_its_line_and_the_gravest_code_wins(cli, text, lines, code):
    result = cli("run ladder.py --max-states 50", text)
    assert (result.stdout.split(), result.exit_code) == (lines.split(), code)


def test_json_has_an_object_for_each_case(cli):
    solved, limit, failed = records(cli("run ladder.py --json --path --max-cost 9", "2 99 raise"))
    assert solved.pop("stats")["engine"] == "interpreted"
    assert solved == {
        **{"input": "<stdin>", "case": 1, "answer": "2", "status": "solved", "cost": 2},
        **{
            "optimal": True,
            "lower_bound": 2,
            "upper_bound": 2,
            "limit": None,
            "path": [0, 2],
            "labels": ["jump"],
        },
    }
    assert (limit["answer"], limit["status"], limit["limit"]) == (None, "limit", "max_cost")
    assert 9 <= limit["lower_bound"] <= 99
    assert (failed["answer"], failed["status"], failed["case"]) == (None, "error", 3)
    assert "ZeroDivisionError" in failed["error"]


def test_json_of_an_unsolvable_case_holds_no_infinity(cli):
    (record,) = records(cli("run k-eliminations --set k=0 --json", "[[0,1,0]]"))
    assert (record["answer"], record["cost"], record["lower_bound"]) == ("-1", None, None)


def test_odd_states_and_costs_are_valid_json(cli, plugin):
    plugin("""
        import enum, fractions
        Colour = enum.Enum("Colour", "RED")
        ODD = (frozenset({2, "a", 1}), float("inf"), b"x", Colour.RED, None, Bits(5), 1j)
        def parse(source):
            return Space([0], lambda s: [(ODD, fractions.Fraction(1, 4))], lambda s: s == ODD)
    """)
    (record,) = records(cli("run mine.py --json --path", "x"))
    assert (record["answer"], record["cost"]) == ("1/4", 0.25)
    assert record["path"] == [0, [[1, 2, "a"], "inf", "b'x'", "RED", None, 5, "1j"]]


@pytest.mark.parametrize("flags", ["", "--path", "--json --path", "--top 1"])
def test_huge_ints_print(cli, plugin, flags):
    plugin("parse = lambda source: Space([0], lambda s: [] if s else [(1, 10**5000)], bool)")
    limit = sys.get_int_max_str_digits()
    result = cli(f"run mine.py {flags}", "x")
    assert result.exit_code == 0
    assert "1" + "0" * 5000 in result.stdout
    assert sys.get_int_max_str_digits() == limit


def test_path_shows_states_costs_and_labels(cli):
    assert cli("run ladder.py --path", "4").stdout == "4\n0\t0\n2\t2\tjump\n4\t4\tjump\n"


def test_a_space_may_describe_its_states(cli):
    result = cli("run graph --set source=a --set target=b --path --json", "a b 2\n")
    assert records(result)[0]["path"] == ["a", "b"]


def test_stats_go_to_standard_error(cli):
    result = cli("run ladder.py --stats --algorithm dijkstra", "3")
    assert result.stdout == "3\n"
    assert "expanded=3 " in result.stderr
    assert "algorithm=dijkstra engine=interpreted" in result.stderr


def test_ignore_switches_a_hint_off(cli):
    text = "[[0,0,0],[0,1,0],[0,0,0]] 1"
    stored = [
        records(cli(f"run k-eliminations --json {flag}", text))[0]["stats"]["stored"]
        for flag in ("", "--ignore heuristic,dominance")
    ]
    assert stored[0] < stored[1]


def test_an_answer_that_is_not_proved_optimal_says_so(cli, plugin):
    plugin("""
        EDGES = {"s": [("g", 3), ("m", 1)], "m": [("g", 1)], "g": []}
        def parse(source):
            return Space(["s"], EDGES.get, "g".__eq__, lambda s: int(s == "m"))
    """)
    result = cli("run mine.py --weight 5", "x")
    assert (result.exit_code, result.stdout) == (0, "3\n")
    assert "not proved optimal: weighted-astar" in result.stderr
    assert cli("run mine.py", "x").output == "2\n"


def test_a_large_search_that_did_not_compile_is_mentioned_once(cli, plugin):
    plugin("""
        log = []
        def moves(word):
            log.append(word)
            return [(str(int(word) + 1), 1)] * 100
        def parse(source):
            return [Space(["0"], moves, lambda word: word == "9000")] * 2
    """)
    result = cli("run mine.py", "x")
    assert result.stdout == "9000\n9000\n"
    assert result.stderr.count("\n") == 1
    assert result.stderr.startswith("not compiled: ")
    assert cli("run mine.py --engine interpreted", "x").stderr == ""


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_near_miss_is_one_clean_line(cli, plugin, jobs):
    plugin("""
        class Typo(Space):
            def predecessor(self, state): ...
            def __init__(self):
                self.starts, self.successors, self.is_goal = lambda: [1], list, bool
        parse = lambda source: [Typo(), Typo(), Typo()]
    """)
    assert cli(f"run mine.py -j {jobs}", "x").stderr == (
        "warning: Typo.predecessor() is never called; did you mean predecessors()?\n"
    )


def test_a_plugins_exception_is_one_line_unless_debugging(cli):
    result = cli("run ladder.py", "raise")
    assert result.stderr.count("\n") == 1
    assert "ladder.py:" in result.stderr
    assert "Traceback" in cli("run ladder.py --debug", "raise").stderr
    Path("broken.py").write_text("import no_such_module")
    assert cli("run broken.py", "1").exit_code == 4
    assert "Traceback" in cli("run broken.py --debug", "1").stderr


@pytest.mark.parametrize("flags", [[], ["--path", "--top=1", "--stats"], ["--json", "--path"]])
def test_no_escape_sequence_reaches_the_terminal(cli, plugin, flags):
    plugin(
        r"""
        BAD = "\x1b]0;owned\x07\x9b\r"
        parse = lambda source: Space([""], lambda s: [] if s else [(BAD, 1, BAD)], bool)
        """,
        extra="answer=lambda result: BAD",
    )
    name = "\x9b2J" if os.name == "nt" else "\x1b[2J"  # Windows has no ESC in the names of files
    Path(name).write_text("x")
    result = cli(["run", "mine.py", name, "\x1b[3J", *flags], color=True)
    assert "owned" in result.stdout
    assert "[3J" in result.stderr
    assert not set(result.output_bytes.decode().replace(os.linesep, "")) & set("\x1b\x07\x9b\r")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--algorithm dijkstr", "did you mean 'dijkstra'?"),
        ("--algorithm bfs --weight 2", "weight belongs to"),
        ("--weight 0", "1 or more"),
        ("--ignore heuristics", "did you mean 'heuristic'?"),
        ("--max-memory lots", "such as 300MB"),
        ("--max-seconds nan", "a number, 0 or more"),
        ("--max-states 1.5", "a whole number"),
        ("--top 0", "1 or more"),
        ("--set k", "KEY=VALUE"),
        ("--set k=1", "unknown --set key 'k'"),
        ("--jobs 2 --cluster tcp://127.0.0.1:1", "not both"),
        ("--picture out.gif", ".svg"),
        ("--max-input 2B", "--max-input"),
    ],
)
def test_bad_usage_exits_2_and_is_said_once(cli, flags, cause):
    result = cli(f"run ladder.py {flags}", "1 2 3")
    assert (result.exit_code, result.stdout, result.stderr.count(cause)) == (2, "", 1)


def test_the_nesting_limit_is_adjustable(cli):
    text = '{"a": {"b": {"grid": [[0]], "k": 0}}}'
    assert cli("run k-eliminations", text).stdout == "0\n"
    assert "--max-depth" in cli("run k-eliminations --max-depth 2", text).stderr


def test_the_version(cli):
    assert cli("--version").stdout == f"statesearch, version {__version__}\n"


def test_stats_say_what_was_read(cli):
    done = cli("run graph --set source=a --set target=b --stats", "u,v,oneway,km\na,b,no,2")
    assert "read as edges: 2 nodes, 2 arcs; direction: by 'oneway'; cost: 'km'" in done.stderr
    done = cli("run maze --stats", "S#E\n...")
    assert "read as 2 rows of 3 cells; walls: '#'" in done.stderr
