import json

# From 0 there are two ways to the goal 3; 4 is a dead end, and 5 has a long way back.
PUZZLE = """
MOVES = {0: [1, 2, 4], 1: [3], 2: [3, 5], 5: [0]}

def parse(source):
    for goal in source.text.split():
        moves = lambda n: [(m, 1) for m in MOVES.get(n, [n + 1] * (n > 5))]
        yield Space([6 if goal == "endless" else 0], moves, lambda n, goal=goal: str(n) == goal)
"""


def test_json_has_a_line_for_each_case(cli, plugin):
    plugin(PUZZLE)
    done = cli("explore mine.py --json --max-states 50", "3 endless 9")
    solvable, endless, unsolvable = map(json.loads, done.stdout.splitlines())
    assert solvable == {
        "input": "<stdin>",
        "case": 1,
        "states": 6,
        "goals": 1,
        "dead_ends": 1,
        "layers": {"0": 1, "1": 3, "2": 2},
        "hardest": {"cost": 3, "states": [5]},
        "optimal_paths": 2,
    }
    assert done.exit_code == 3 and "max_states" in endless["error"] and "states" not in endless
    assert (unsolvable["dead_ends"], unsolvable["hardest"], unsolvable["optimal_paths"]) == (
        6,
        None,
        0,
    )


def test_text_groups_many_layers(cli, plugin):
    plugin("def parse(source): return Space([0], lambda n: [(n + 1, 1)] * (n < 99), bool)")
    done = cli("explore mine.py", "")
    assert done.exit_code == 0
    assert "states         100\n" in done.stdout and "96 to 99  4  ###" in done.stdout


def test_a_broken_plugin_exits_4(cli, plugin):
    plugin("def parse(source): return Space([0], lambda n: 1 / n, bool)")
    done = cli("explore mine.py", "")
    assert done.exit_code == 4 and "ZeroDivisionError" in done.stderr
