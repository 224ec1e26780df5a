import json
from itertools import pairwise, permutations

import networkx as nx
import pytest

from bundled.running import answers, public_cases, refusal, results, spaces, table
from statesearch import OptionError, solve
from statesearch.render.terminal import draw_text
from statesearch_plugins._sliding.patterns import pattern_database
from statesearch_plugins.sliding_puzzle import PatternPuzzle, SlidingPuzzle

NAME = "sliding-puzzle"


def graph_of(rows, cols):
    graph = nx.Graph()
    graph.add_nodes_from(permutations(range(rows * cols)))
    for board in list(graph):
        for cell, tile in enumerate(board):
            if manhattan(divmod(cell, cols), divmod(board.index(0), cols)) == 1:
                graph.add_edge(board, tuple({0: tile, tile: 0}.get(t, t) for t in board))
    return graph


def manhattan(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


@pytest.mark.parametrize("goal", ["blank-last", "blank-first"])
@pytest.mark.parametrize(
    ("rows", "cols"),
    [(2, 3), pytest.param(3, 2, marks=pytest.mark.thorough), (2, 2), (1, 4), (4, 1)],
)
def test_against_networkx(engine, rows, cols, goal):
    graph, tiles = graph_of(rows, cols), range(1, rows * cols)
    solved = (0, *tiles) if goal == "blank-first" else (*tiles, 0)
    right = nx.shortest_path_length(graph, solved)
    text = "\n".join(
        json.dumps([board[at : at + cols] for at in range(0, len(board), cols)]) for board in graph
    )
    for number, (board, space) in enumerate(zip(graph, spaces(NAME, text, goal=goal), strict=True)):
        assert bool(space.starts()) == (board in right)
        if len(graph) < 100 or number % 13 == 0:
            result = solve(space, "idastar", engine)
            assert result.cost == right.get(board)
            assert all(graph.has_edge(a.tiles, b.tiles) for a, b in pairwise(result.path))
            assert solve(space, "bidirectional").cost == result.cost


def test_a_large_unsolvable_board_needs_no_search():
    (result,) = results(NAME, " ".join(map(str, [2, 1, *range(3, 10_000), 0])))
    assert (result.status, result.stats.expanded) == ("unsolvable", 0)


def test_moves_are_labelled_with_the_tile():
    (result,) = results(NAME, "[[1,2,3],[0,4,5]]")
    assert [step.label for step in result.steps] == [4, 5]
    assert result.space.describe(result.path[-1]) == [[1, 2, 3], [4, 5, 0]]


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("board = [[1,2,3],[4,0,5]]", ["1"]),
        ("[\n [1, 2],\n [0, 3]\n]\n[[0]]", ["1", "0"]),
        ("[1, 2, 0, 3]", ["1"]),
        ("Input: board = [[1,2,3],[5,4,0]]\nOutput: -1", ["-1"]),
        ('{"board": [[1,2,3],[4,0,5]]}', ["1"]),
        ("# two boards\n123456708\n1 2 0 3  # small", ["1", "1"]),
        ("1 2 0 3\n\n1,2,3,4,5,6,0,7,8\n", ["1", "2"]),
        ("1 2 3 4\n5 0 6 7\n", ["2"]),
        ("1 2 3\n_ 5 6\n4 7 8\n", ["3"]),
        ("12345678_\n1234567_8", ["0", "1"]),
        ('[[1, 2], ["_", 3]]', ["1"]),
        ("[[1, 2], [_, 3]]", ["1"]),
        ("1-2-3-4-5-6-0-7-8\n1 - 2 - _ - 3", ["2", "1"]),
        ("123-456-078\n123/456/708", ["2", "1"]),
        ("123\n405\n", ["1"]),
        ("start = (1, 2, 3, 5, 0, 6, 4, 7, 8)", ["4"]),
        ("((1, 2, 3), (4, 0, 5))", ["1"]),
        ("3\n 1  5  2\n 4  0  3\n 7  8  6\n", ["4"]),
        ("3\n123\n456\n078\n", ["2"]),
        ("2 3\n1 2 3 4 0 5\n", ["1"]),
        ("3x2\n1 2\n3 4\n0 5\n", ["1"]),
        ("2 2\n1 2\n0 3\n", ["1"]),
        ("2\n[[1, 2], [0, 3]]", ["1"]),
        ("2\n1 2\n0 3\n2 3\n1 2 3\n0 4 5\n", ["1", "2"]),
        ("1 2\n0 3\n\n1 2 3\n0 4 5\n", ["1", "2"]),
        ("1\n0\n2\n", ["1"]),
        ("Sample Input 1\n1 2 3\n0 4 6\n7 5 8\nSample Output 1\n3\n", ["3"]),
        ("Try this\n```\n1.0,2.0,3.0\n4.0,0.0,5.0\n```\n", ["1"]),
        ("1,2,3\n4,,5\n7,8,6\n", ["2"]),
        ("1\n1 2 3\n4 0 5\n", ["1"]),
        ("2\n1 2 3\n4 5 6\n7 0 8\n1 2 3\n4 5 6\n0 7 8\n", ["1", "2"]),
        ("start = [[1, 2], [3, 0]]\ngoal = [[1, 2], [0, 3]]\n", ["1"]),
        ('{"goal": [[1, 2], [0, 3]], "start": [[1, 2], [3, 0]]}', ["1"]),
        ("Initial state:\n1 2\n3 0\n\nGoal state:\n0 2\n1 3\n", ["2"]),
    ],
)
def test_forms(text, right):
    assert answers(NAME, text) == right


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2 3 0\n1 1 3 0", "in:2: this board must hold 0 (the blank) to 3, each once, but 2"),
        ("1 2 3 4 5 0", "in:1: 6 numbers do not make a square board"),
        ("1 2 x 0", "in:1:5: 'x' is not a tile's number"),
        ("[[0]]\n[[1,2],[0]]", "in:2: row 2 has 1 cell, but row 1 has 2"),
        ("[[0]]\n\n[[1,1],[0,3]]", "in:3: this board must hold"),
        ("[[1,2],[3,0]]\n\n1 2 0 3", "in: where one board is a list of rows"),
        ("[1,2,0,3", "in:1:1: '[1' is not"),
        ("1 2 3\n4 0", "in:2: this row has 2 tiles, but the first has 3"),
        ("[[1,2],\n[3,0", "in:1: the grid is cut off"),
        ("[[true,0]]", "in:1:3: found true"),
        ("4\n1 2 3\n4 5 6\n7 8 0", "in:1: this line gives the size 4 x 4, but 9 tiles follow"),
        ("3 2\n1 2 3\n4 5 0", "in:2: this row has 3 tiles, but the size line says 2"),
        ("3\n[[1,2],[3,0]]", "in:1: the size is given as 3, but the board has 2 rows of 2"),
        ("1 2 -1 3", "in:1:5: '-1' is not a tile's number"),
        ("[" * 5000, "in:1:"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input(text, message):
    assert refusal(NAME, text).startswith(message)


@pytest.mark.parametrize(
    "goal",
    [
        "123804765",
        "1238_4765",
        "1 2 3 8 0 4 7 6 5",
        "1-2-3-8-0-4-7-6-5",
        "(1, 2, 3, 8, 0, 4, 7, 6, 5)",
        "[[1,2,3],[8,0,4],[7,6,5]]",
        "3\n1 2 3\n8 _ 4\n7 6 5",
        "123/804/765",
    ],
)
def test_a_goal_in_any_form(goal):
    assert answers(NAME, "134862705\n123456780", goal=goal) == ["5", "-1"]


def test_a_goal_and_a_board_lend_each_other_their_shape():
    assert answers(NAME, "[[1,2,3],[4,5,0]]", goal="123045") == ["2"]
    assert answers(NAME, "123450", goal="12/30/54") == ["1"]


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("first", "must be a board, blank-last or blank-first, not 'first'"),
        ("", "it has 0 boards"),
        ("1 1 2 0", "but 3 is missing"),
        ("123456780", "this board has 6 cells, but the goal has 9"),
        ("12/34/50", "this board has 3 columns, but the goal has 2"),
    ],
)
def test_a_bad_goal(goal, message):
    assert message in refusal(NAME, "[[1,2,3],[4,5,0]]", goal=goal)


def test_a_bad_heuristic():
    with pytest.raises(OptionError, match="choose from patterns, manhattan"):
        spaces(NAME, "0", heuristic="hamming")


@pytest.mark.parametrize(
    ("cols", "goal", "size"),
    [(3, (1, 2, 3, 4, 5, 0), 2), (2, (4, 1, 0, 5, 3, 2), 3), (3, (5, 0, 1, 3, 2, 4), 5)],
)
def test_pattern_databases_lie_between_manhattan_and_the_truth(cols, goal, size):
    right, stronger = nx.shortest_path_length(graph_of(6 // cols, cols), goal), 0
    for tiles, moves in right.items():
        plain = SlidingPuzzle(tiles, cols, goal=goal)
        patterns = pattern_database(goal, cols, size)
        puzzle = PatternPuzzle(plain, patterns)
        assert plain.start.distance <= puzzle.start.distance <= moves
        stronger += plain.start.distance < puzzle.start.distance
        for board, *_ in puzzle.successors(puzzle.start):
            assert board.distance == patterns.estimate(board.tiles)
    assert stronger > 20


def test_a_hard_board_gets_patterns_unless_manhattan_is_asked_for():
    hardest = "867254301"  # no 3 x 3 board takes more than its 31 moves
    (quick,) = results(NAME, hardest, "compiled")
    (slow,) = results(NAME, hardest, "compiled", heuristic="manhattan")
    assert quick.cost == slow.cost == 31
    assert quick.stats.expanded * 1.5 < slow.stats.expanded


def test_an_easy_board_builds_no_tables():
    (space,) = spaces(NAME, "1 2 3 4 5 6 7 8 9 10 11 12 0 13 14 15")
    assert type(space) is SlidingPuzzle


def test_the_picture_shows_the_tiles_moving():
    (result,) = results(NAME, "[[1,2,3],[0,4,5]]")
    lines = draw_text(result, width=80).splitlines()
    assert lines[0] == "start       move 1 (4)  move 2 (5)"
    assert lines[3] == "|   4 5 |   | 4   5 |   | 4 5   |"


def test_published_cases(public_data, engine):
    for text, right in public_cases(public_data, NAME):
        assert answers(NAME, text, engine) == [right]


@pytest.mark.thorough
def test_korf_sample_compiled(public_data):
    boards = (public_data / "korf100" / "korf100.txt").read_text().splitlines()
    lengths = dict(table(public_data / "korf100" / "answers.tsv"))
    for instance in (12, 55, 79):  # the three with the fewest nodes
        found = answers(NAME, boards[instance - 1], "compiled", goal="blank-first")
        assert found == [lengths[str(instance)]]


def test_korf_boards_are_solvable_for_their_own_goal_only(public_data):
    text = (public_data / "korf100" / "korf100.txt").read_text()
    puzzles = spaces(NAME, text, goal="blank-first", heuristic="manhattan")
    assert [len(space.starts()) for space in puzzles] == [1] * 100
    assert not any(space.starts() for space in spaces(NAME, text))
