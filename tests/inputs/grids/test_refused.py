"""Wrong and ambiguous inputs: each gives its line and its cause, and no case at all."""

import re
import tracemalloc

import pytest

from statesearch import InputError, Source, read_grids

A = "[[0,1,0],[1,1,0]]"

GRID_ALONE = [
    ("010\nExplanation: easy.\n1 2\n00", "3: this could belong to the answer"),
    ("array([[False, True]])\n1", "1:9: found False"),
    ("[]\n1", "1:1: a list is empty"),
    (" \n\xa0\u200b", "1: the input is empty"),
    ("Title\nS..#\n..#G", "found no grid, whose cells are 0 or 1"),
    ("2 3", "1: the grid is cut off"),
    ("3 3\n010\n110", "1: the header says 3 rows of 3 cells, but the grid has 2 rows.*cut off"),
    ("3 2\n0 1 0\n1 1 0", "1: .*look swapped"),
    (f"3 2\n{A}", "1: .*look swapped"),
    ("2 4\n010\n110", "1: the header says 2 rows of 4 cells, but the grid has 2 rows of 3"),
    ("2 3\n01\n110", "2: row 1 has 2 cells, but the header on line 1 says 3"),
    ("2 3\n010\n110\n\n000", "5: the header on line 1 says 2 rows"),
    ("2 1\n0\n1\n1", "4: the header on line 1 says 2 rows"),
    ("2 3 1\n010\n110", "1: the header has 3 numbers"),
    ("0 3\n", "1:3: a cell is 3"),
    ("3\n010\n110", "1: the header says 3 rows"),
    ("3\n2 3\n010\n110", "1: the first number says 3 cases, but the input has 1"),
    (f"n = 2, m = 2, grid = {A}", "1: m is 2, but the grid has 2 rows of 3"),
    (f"rows = 3\ncols = 2\n{A}", "1: rows is 3"),
    ("int a[3][3] = {{0,1,0},{1,1,0}};", "1: the header says 3 rows"),
    ("010\n\n110", "3: .*one grid or two"),
    ("010\n# note\n110", "3: .*one grid or two"),
    ("010\nNote:\n110", "2: this line stands among the rows"),
    ("Input 0100\n1110", "1: this line could be a title or a row"),
    (f"input = {A}\ninput[0][1] = 1", "2: "),
    ("010\n110\nOutput:\n\n101\n111\n100", "6: this could belong to the answer"),
    ("0 1\n\n1 1", "3: "),
    ("0\n\n1", "3: .*one grid or two"),
    ("[0,1]\n[0,0]\n\n[1,1]\n[1,0]", "4: .*one grid or two"),
    ("010\n11\n000", "2: row 2 has 2 cells, but row 1 has 3"),
    ("010\n110\n1", "3: row 3 has 1 cell"),
    ("[[0,1],\n[1]]", "2: row 2 has 1 cell"),
    ("0,,1\n0,,1", "1: cell 2 of this row is empty"),
    ("0\t\t1\n0\t1\t", "1: a cell is empty"),
    (",0,1\n0,1,", "2: this row does not begin in the same column"),
    ("0\t0\t0\t\n\t1\t1\t0", "2: this row does not begin in the same column"),
    ("3 3 (N M)\n010\n110", "1: the header says 3 rows"),
    ("[[0,1],\n... [1,0]]", "2: the grid is cut off"),
    ("[[0,,1],[0,,1]]", "1: cell 2 of this row is empty"),
    ('[["0",,"1"],["0",,"1"]]', "empty"),
    ("[[0,1],,[1,1]]", "empty"),
    ("[[0,1],[],[1,1]]", "1:8: a list is empty"),
    ("[[]]", "a list is empty"),
    ("0 1 0\n1 -1 0", "2:3: a cell is -1"),
    ("0 1 0\n1 0.5 0", "2:3: a cell is 0.5"),
    ("1,0;0,0\n0,0;1,0", "1:1: a cell is 1,0"),
    ('"1,0","0,0"\n"0,0","1,0"', "1:1: a cell is"),
    ("[[0,1],\n [1,2]]", "2:5: a cell is 2"),
    ("[[01],[00]]", "1:3: a cell is 01"),
    ("[[True, False]]", "1:3: found True"),
    ("[[0, null], [0, 0]]", "1:6: found null"),
    ("[[0,1],[x,y]]", "found x"),
    ("01O\n110", "1:3: a cell is O"),
    ("110\n01O", "2:3: a cell is O"),
    ("2 3\n010\n1l0", "3:2: a cell is l"),
    ("S 0 0\n0 0 0", "1:1: a cell is S"),
    ("#DIV/0!,0,0\n0,0,0", "1:1: a cell is #DIV/0!"),
    ("0\t0\n#N/A\t0", "2:1: a cell is #N/A"),
    ("###,0\n0,0", "1:1: a cell is ###"),
    (f"1.\n{A}", "1: the number 1. is one too many"),
    ("1011\n\nWalls\n2 3\n010\n110", "1: the number 1011 is one too many"),
    ("nan,0\n0,0", "1:1: a cell is nan"),
    ("#00\n000", "1:1: a cell is #"),
    ("0 0 0\n# 0 0", "2:1: a cell is #"),
    ("010 top\n110", "1"),
    ("0,1,0,top\n1,1,0", "1: this line could be a title or a row"),
    ("010\nabc\n110", "2: this line stands among the rows"),
    ("010\n110\n...", "3: the grid is cut off"),
    ("010\n110\n\n(41 more lines)", "4: the grid is cut off"),
    ("010\n1\u2026", "2: the grid is cut off"),
    ("[[0,1,0],\n[1,1", "1: the grid is cut off"),
    ("[[0, 1, ..., 0],\n ...,\n [1, 1, ..., 0]]", "the grid is cut off"),
    ("[0,1,0],\n[1,1,0]]", "2:8: this ] closes nothing"),
    ("1,0],\n[1,1,0],\n[1,1,0]", "1"),
    ("[[0,1},[1,1]]", r"1:6: a \[ is closed by }"),
    ('["010", "11', "cut off"),
    ("[0,1,0,1]", "1: this is a flat list"),
    ("[0 1\n 1 0]", "1: this is a flat list"),
    ("grid = [0,1,0,1]", "1: grid is a flat list"),
    ("[[0] * 3] * 3", "found \\*"),
    (f"{A} * n", "found \\*"),
    (f"g = 1 - np.array({A})", "found -"),
    (f"g = !np.array({A})", "found !"),
    ("vec![vec![0; 1]; 1]", "found ;"),
    (f"np.array({A}).T", "found \\."),
    (f"np.array({A})[0]", "1: "),
    (f"np.transpose({A})", "1:4: transpose.* cannot be worked out"),
    (f"grid = {A}\ngrid[0][1] = 0", "2: grid is not written out"),
    (f"g = {A}\ng = flip(g)", "2: g is not written out"),
    (f"grid = {A}\ndirs = [[0,1],[1,0]]", "2: dirs is a second list of rows"),
    (f"grid = {A}, k = 2", "1: the input has k, which is not used"),
    (f'{{"grid": {A}, "start": [1, 1]}}', "has start"),
    (f'{{"grid": {A}, "diagonal": true}}', "has diagonal"),
    (f"{A}\n1", "2: the number 1 is one too many"),
    (f"{A}\n\n10", "3: the number 10 is one too many"),
    ("2 3\n010\n110\n4", "4: the number 4 is one too many"),
    ("2 3\n010\n110\nRisposta\n10", "5: the number 10 is one too many"),
    (f"{A}\nOutput: 3\nExplanation: so.\n\n{A}", "5: this could belong to the answer"),
    (f"{A}\nExplanation:\n{A}\nAnswer: 3", "3: this could belong to the answer"),
    (f"Input: {A}\nOutput: 3\nInput: S..G\nOutput: 3", "3: there is no grid under this label"),
    (f"Example 1\n{A}\nExample 2", "3: there is no grid under this label"),
    ("1 1", "1: this line could be the numbers of rows and columns, or a row"),
]
WITH_K = [
    (f"grid = {A}\nk = 1\nk += 1", "3:3: found \\+"),
    (A, "1: k is missing.*--set k="),
    ("0\n0\n1", "k is missing"),
    (f"{A}\nOutput: 3", "k is missing"),
    (f"{A}\nOutput\n3", "k is missing"),
    (f"{A}\n# Output\n3", "k is missing"),
    (f"{A}  // Output:\n3", "k is missing"),
    ("010\n110  # Expected:\n3", "k is missing"),
    (f'{{"cases": [{{"grid": {A}}}, {{"k": 1, "grid": {A}}}], "k": 0}}', "1: k is missing"),
    (f'{{"grid": {A}}}\n{{"k": 0, "grid": {A}}}\n{{"k": 1}}', "1: k is missing"),
    (
        f"Input: {A}, 1\nOutput: 3\nExplanation: so.\n\ng = {A}, k = 0\nInput: {A}, 1",
        "5: this could",
    ),
    (f"Input: {A}, 1\nOutput: 3\nExplanation: so.\n\n- grid = {A}, k = 0", "5: this could belong"),
    (f'{{"grid": {A}, "k": max(1, n)}}', "found n"),
    (f"{A}\nRisposta\n3", "one too many"),
    (f"{A}\nOutput: 3\nExplanation: with\nk = 2", "k is missing"),
    (f'{{"grid": {A}, "expected": 3}}', "k is missing"),
    (f"{A}\nint expected =\n3", "k is missing"),
    (f"1\n{A}", "k is missing"),
    (f"{A}\nhealth =\n3", "3: the input has health, not k"),
    (f"{A}\nk = Output: 3", "k is missing"),
    (f"{A}\nk =\nOutput: 3", "2: k has no value"),
    (f"{A}\n1\nOutput: 3\nExplanation: so.\n\nAnother:\n{A}\n2", "7: this could belong"),
    (f"grid, k = {A}", "1: the names and the values on this line do not pair up"),
    (f"{A}\nk =", "2: k has no value"),
    (f"{A}\nk = -1", r"2: k is negative \(-1\)"),
    (f"{A}\nk = \u22121", "2: k is negative"),
    ("2 3 -1\n010\n110", "1: k is negative"),
    (f"{A}\n1.5", "2: k is 1.5, not a whole number"),
    (f"{A}\n1,5", "2: .*one too many"),
    (f"{A}\nk = 1,000", "2: .*one too many"),
    (f"{A}\nk = 1.000", "2: k is 1.000, which could be 1 or 1000"),
    (f"{A}\nk = 1e999999999", "2: .*more than 4000 digits"),
    (f"{A}\nk = two", "2: k is two, not a number"),
    (f"{A}\nk = 10**9", "2:7: found \\*"),
    (f"{A}\nk = 1 + 1", "2:7: found \\+"),
    (f"{A}\nk = n - 1", "2"),
    (f"{A}\nk = max(1, 2)", "2:5: max"),
    (f"{A}\nk = [1]", "2: k is a list"),
    (f"grid = {A}, k <= 2", "found <="),
    (f"{A}\nk = 1\nk = 2", "3: k is given again"),
    (f"k = 1\nk = 2\n{A}", "2: k is given twice"),
    ("2 3 1\n010\n110\nk = 2", "4: k is given again"),
    (f"{A}\n1\n3", "3: the number 3 is one too many"),
    ("0110\n0110\n110", "3: row 3 has 3 cells"),
    ("0110\n0110\n\n1110", "4: .*one grid or two"),
    ("0110\n1\n0110\n1", "3: "),
    ("2 3\n010\n110\n100", "4: the header on line 1 says 2 rows"),
    (f"{A}\n1\n{A}", "3: k is missing"),
    (f"{A}\nk = 2, grid = {A}", "k is missing"),
    (f"{A}\n1\n[[0,1],[1", "3: the grid is cut off"),
    ("[[0,0],[0,0],1]", "1:14: a list mixes rows"),
]


def refusal(text, *names, options=None, **settings):
    with pytest.raises(InputError) as caught:
        read_grids(Source(text, "in.txt", options=options), *names, **settings)
    message = str(caught.value)
    assert message.isprintable()
    assert len(message) < 200
    return message


def check(message, expected):
    assert re.match(r"in\.txt:" + ("" if expected[0].isdigit() else r"\d.*") + expected, message)


@pytest.mark.parametrize(("text", "expected"), GRID_ALONE)
def test_a_grid_alone(text, expected):
    check(refusal(text, header=True), expected)


@pytest.mark.parametrize(("text", "expected"), WITH_K)
def test_a_grid_and_a_number(text, expected):
    check(refusal(text, "k"), expected)


@pytest.mark.parametrize(
    ("text", "names", "settings", "expected"),
    [
        ("1 1 1\n0", "k", {}, "1: this line could be"),
        ("2 2\n1 2\n3 4", "", {"cells": None}, "1: this line could be"),
        ("2 3\n1 2\n3 4\n5 6", "", {"cells": None, "header": True}, "1: .*look swapped"),
        ("123\n456", "", {"cells": None}, "1: 123 could be one cell or 3"),
        ("[[1,10]]", "", {"cells": range(1, 10)}, "1:5: a cell is 10, not 1 to 9"),
        ("[[1,3]]", "", {"cells": {0, 1, 2}}, "1:5: a cell is 3, not 0, 1 or 2"),
        ("#x.\n#..", "", {"cells": "#."}, "1:2: a cell is x, not one of #."),
        ("x#.\n#..", "", {"cells": "#."}, "1:1: a cell is x"),
        ("#..\n#xy", "", {"cells": "#."}, "2:2: a cell is x"),
        (f"{A}\n0", "k", {"minimum": 1}, r"2: k is too small \(0\); it must be 1 or more"),
        (f"{A}\n1 2", "abc", {"options": {"a": "1", "b": "1"}}, "2: cannot tell which"),
    ],
)
def test_other_problems(text, names, settings, expected):
    check(refusal(text, *names, **settings), expected)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"k": "-1"}, "--set k is negative"),
        ({"k": "1.5"}, "--set k is 1.5, not a whole number"),
        ({"k": ""}, "--set k is '', not a number"),
        ({"k": "1", "K": "2"}, "are the same number"),
    ],
)
def test_bad_options(options, expected):
    assert expected in refusal(f"{A}\n1", "k", options=options)


def test_nesting_has_an_adjustable_limit():
    def nested(depth):
        return "[" * depth + "0" + "]" * depth

    assert len(list(read_grids(Source(nested(32))))) == 1
    check(refusal(nested(33)), "1:33: brackets nest deeper than the limit of 32")
    assert len(list(read_grids(Source(nested(5000), max_depth=5000)))) == 1
    with pytest.raises(InputError, match="limit of 1"):
        read_grids(Source(nested(2), max_depth=1))


@pytest.mark.parametrize(
    "text", ["99999999999 99999999999\n010", "3000000000 3\n010", "[" * 50_000]
)
def test_huge_claims_allocate_little(text):
    refusal(text)  # imports the grammar
    tracemalloc.start()
    try:
        refusal(text)
        assert tracemalloc.get_traced_memory()[1] < 500_000
    finally:
        tracemalloc.stop()
