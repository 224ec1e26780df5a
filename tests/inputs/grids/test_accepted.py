"""Forms that mean the same as the clean file."""

import json
import tracemalloc

import pytest

from statesearch import Grid, OptionError, Source, read_grids

A, B = [[0, 1, 0], [1, 1, 0]], [[0, 0], [1, 0], [0, 1]]
FORMS = {
    "@A": "[[0,1,0],[1,1,0]]",
    "@B": "[[0,0],[1,0],[0,1]]",
    "@a": "010\n110",
    "@b": "00\n10\n01",
    "@{": "{{0, 1, 0}, {1, 1, 0}}",
}


def read(text, *names, options=None, **settings):
    for mark, form in FORMS.items():
        text = text.replace(mark, form)
    cases = read_grids(Source(text, options=options), *names, **settings)
    return [([list(row) for row in grid], *numbers) for grid, *numbers in cases]


ROWS = [
    "2 3\n@a",
    "\n\n  2   3 \n\n 010 \n\n 110\t\n\n",
    "2\xa03\n0\xa01\xa00\n1\u20031\u202f0",
    "\ufeff2 3\r010\r110",
    "2 3\r\r\n010\r\r\n110\r\r\n",
    "2,3\n0,1,0\n1,1,0",
    "2,3,\n0,1,0\n1,1,0\n,,\n",
    "2;3;\n0;1;0\n1;1;0",
    "2\t3\t\n0\t1\t0\n1\t1\t0",
    "2x3\n@a",
    "Size: 2 x 3\n@a",
    "2 \xd7 3\n@a",
    "2 3\n@A",
    "1\n2 3\n@a",
    "0, 1, 0,\n1, 1, 0,",
    ",,,\n,0,1,0\n,1,1,0",
    '"0","1","0"\n"1","1","0"',
    '"010",\n"110"',
    "| 0 | 1 | 0 |\n| 1 | 1 | 0 |",
    "sep=;\n0;1;0\n1;1;0",
    "A,B,C\n0,1,0\n1,1,0",
    "c0,c1,c2\n0,1,0\n1,1,0",
    "0.000000000000000000e+00 1.000000000000000000e+00 0.0\n1.0 1. 0",
    "\uff10\uff11\uff10\n1\u200b10",
    "[0, 1, 0]\n[1, 1, 0]",
    "[0, 1, 0],\n[1, 1, 0],",
    "grid:\n  - [0, 1, 0]\n  - [1, 1, 0]",
    'grid = """\n@a\n"""',
    "maze =\n@a",
    "n = 2, m = 3\n@a",
    "m = 2\nn = 3\n@A",
    "rows: 2\ncols: 3\n@a",
    "2 3  # the size\n010 // top\n110",
    "2 3 (N M)\n@a",
    "2 3\t<- the size\n@a",
    "\t0\t1\t0\n\t1\t1\t0",
    "const input = `2 3\n@a`;",
    'data = """@a"""',
    "# a maze\n// 000\n@a\n# end",
]
TITLES = [
    "@a\nOutput: 4\nExplanation: the way is this.\n0 0\n0 1\n1 2",
    "Level 10\n@a",
    "My maze\n@a",
    "Maze 1\n0 1 0\n1 1 0",
    "2206번 벽 부수고 이동하기\n2 3\n@a",
    "[BOJ] 2206\n=====\n@a",
    "[2206] Walls\n@a",
    "BOJ: 2206\n2 3\n@a",
    "1293 (hard)\n\n@A",
    "@a  # Output:\n4",
    "1293. Shortest Path (hard)\n\n@A",
    "Problem: 2206\nDate: 2024-01-02\n@a",
    "Exported 2024-01-02 10:30\n\n@a",
    "2024-01-02\n@a",
    "Example 1:\n@a",
    "Test: 1\n@a",
    "Note: 1 is a wall\n2 3\n@a",
    "Input: 2 3\n@a",
    "Sample Input 1\n2 3\n@a\nSample Output 1\n4",
    "예제 입력 1 복사\n2 3\n@a\n예제 출력 1 복사\n4",
    "입력\n첫째 줄에 N(1 ≤ N ≤ 1,000)이\n출력\n첫째 줄에\n예제 입력 1\n2 3\n@a\n예제 출력 1\n-1",
    "## Input\n```text\n2 3\n@a\n```\n## Output\n```\n1\n```",
    "2 3\n@a\n\nanswer 4",
    "@a\nans: 10",
    "@a\nOutput\n1",
    "@a\nOutput 1\n4",
    "Expected: 4\n@a",
    "2 3\n@a\nans: 4\nExplanation: the path is:\n111\n001",
    "2 3\n@a\nCopy",
    "2 3\n@a\nOutput\n4\nNote\n111\n001",
    "/*\n2 3\n@a\n*/",
    "/**\n * 2 3\n * 010\n * 110\n */",
    "> # 2 3\n> # 010\n> # 110",
    "-- 010\n-- 110",
    "'''\n2 3\n@a\n'''",
]
LITERALS = [
    "@A",
    "[\n  [0, 1, 0],  # top\n  [1, 1, 0], /* bottom */\n]",
    "((0, 1, 0), (1, 1, 0))",
    "[[0 1 0]\n [1 1 0]]",
    "array([[0., 1., 0.],\n       [1., 1., 0.]], dtype=float32)",
    "g = np.array(@A, dtype=np.int8)",
    "[np.array([0, 1, 0]), np.array([1, 1, 0])]",
    "[[np.int64(0), np.int64(1), np.int64(0)], [np.int64(1), np.int64(1), np.int64(0)]]",
    "grid: list[list[int]] = @A",
    "grid = \\\n  @A",
    "const grid: number[][] = @A;",
    "int[][] grid = new int[][]@{;",
    "private static final int[][] MAZE =\n  new int[][] {\n {0,1,0},\n {1,1,0},\n};",
    "int[,] grid = new int[2, 3] @{;",
    "var grid = new int[][] { new int[] {0, 1, 0}, new[] {1, 1, 0} };",
    "int[,] grid = new int[,]\n{\n  {0, 1, 0},\n  {1, 1, 0}\n};",
    "IList<IList<int>> grid = new List<IList<int>>()\n@{;",
    "int[][] grid = new int[2][]\n    @{;",
    "export const grid = @A as const;",
    "grid = np.array(@A).astype(int)",
    "int grid[2][3] = @{;",
    "std::vector<std::vector<int>> grid@{;",
    "grid := [][]int@{",
    "var grid = [2][3]int@{",
    "[][]int{\n\t[]int{0, 1, 0},\n\t[]int{1, 1, 0},\n}",
    "let grid: Vec<Vec<i32>> = vec![vec![0, 1, 0], vec![1, 1, 0]];",
    "val grid = arrayOf(intArrayOf(0, 1, 0), intArrayOf(1, 1, 0))",
    "var grid = List.of(List.of(0, 1, 0), List.of(1, 1, 0));",
    "let grid: [[Int]] = @A",
    '["010", "110"]',
    "['0 1 0', '1 1 0']",
    '[["0","1","0"],["1","1","0"]]',
    'String[] maze = {"010", "110"};',
    '{"n": 2, "m": 3, "grid": @A, "name": "small", "id": 7}',
    '{"size": [2, 3], "map": @A}',
    "`@A`",
    r"\[\[0,1,0\],\[1,1,0\]\]",
]
WITH_K = [
    "2 3\n2\n@a",
    '{"input": "grid = @A, k = 2", "output": "7"}',
    '{"input": "@A\\n2\\n", "expected": "7"}',
    "Input\ngrid =\n@A\nk =\n2\nStdout\n1 2 3\n@B\nOutput\n6\nExpected\n7",
    "@A\n2",
    "@A, 2",
    "@A 2",
    "@A\n\n2.0",
    "2 3 2\n@a",
    "2 3\n@a\n2",
    "2 3 2\n@A",
    "@a\n2",
    "0,1,0\n1,1,0\n2,,",
    "0,1,0\n1,1,0\nk,2",
    "k = 2\n@a",
    '"k",2\n0,1,0\n1,1,0',
    '"0","1","0"\n"1","1","0"\n"k","2",""',
    "**grid** = @A\n**k** = 2",
    ">>> grid = [[0, 1, 0],\n...         [1, 1, 0]]\n>>> k = 2",
    "// @lcpr case=start\n// @A\\n2\\n\n// @lcpr case=end",
    "void test() {\n  int[][] grid = @{;\n  int k = 2;\n  assertEquals(3, s.walk(grid, k));\n}",
    '{"result": {"grid": @A, "k": 2}}',
    '{"expected": {"grid": @B}, "input": {"grid": @A, "k": 2}}',
    '{"problem_id": 1293, "input": {"grid": @A, "k": 2}, "expectedAnswer": 3}',
    "expected = 3, grid = @A, k = 2",
    "grid = @A, k = 2\nOutput: 3 because grid = @B, k = 1 would not do",
    "@a\n\nK: 2",
    "2 3\nk = 2\n@a",
    "N = 2, M = 3, K = 2\n@a",
    "K=2;GRID=@A",
    "grid = @A, k = 2.",
    "grid = @A\n, k = 2",
    "grid\n@A\nk\n2",
    "grid =\n\n@A\n\nk =\n\n2",
    "grid: @A\nk: 2  # breaks",
    "- grid = @A\n- k = 2",
    "grid1 = @A\nk1 = 2",
    "grid = @A\nand then\nk = 2",
    "grid := [][]int@{\nvar k int = 2",
    "grid: List[List[int]] = @A\nk: int = 2",
    "int[][] grid = @{; // 2 x 3\n// int k = 5;\nfinal long k = 2L;\nint expected = 3;",
    "grid = @A\nk = 2\ns = Solution()\nans = s.shortestPath(grid, k)\nprint(ans)",
    "print(Solution().shortestPath(@A, 2))",
    "s.shortestPath(grid=@A, k=2)",
    "void main(String[] args) {\n  int[][] grid = @{;\n  int k = 2;\n  run(grid, k);\n}",
    "func main() {\n\tgrid := [][]int@{\n\tk := 2\n\tfmt.Println(solve(grid, k))\n}",
    "import numpy as np\n\ndef test():\n    grid = np.array(@A)\n    k = 2",
    "grid, k = @A, 2",
    "n, m, k = 2, 3, 2\ngrid = np.array(@A, np.int8)",
    "(@A, 2)",
    "[@A, 2]",
    "{grid: @A, k: 2,}",
    "{'k': '2', 'grid': @A}",
    '{"input": {"grid": @A, "k": 2}, "output": 3}',
    '{"case": {"k": 2, "grid": @A}, "expected": @B, "explanation": "k = 5"}',
    json.dumps({"data": {"grid": A, "k": 2}, "expected": True}, indent=2),
    "{\u201cgrid\u201d: @A, \u201ck\u201d: 2}",
    "Input: grid = @A, k = 2 Output: 3 Explanation: k = 1 and @B do not.",
    "Example 1: Input: grid = @A, k = 2\nOutput: 3\nExplanation:\n(0,0) -> (0,1)\n@B\nk = 7",
    "Input: @A, 2\nOutput: 3\n\nConstraints:\n\nm == grid.length\n1 <= k <= m * n\n1 <= m, n <= 40",
    "You are given an m x n matrix, from (0, 0) to (m - 1, n - 1).\n\nInput: grid = @A, k = 2",
    "**Input:** grid = @A, k = 2\n**Output:** 3",
    "**Input**: `grid = @A, k = 2`",
    "<pre>\n<strong>Input:</strong> grid = @A, k = 2\n<strong>Output:</strong> 3\n</pre>",
    "输入\uff1agrid = @A\uff0ck = 2\n输出\uff1a3\n解释\uff1a1 2",
    "Case 1\nCase 2\nInput\ngrid =\n@A\nk =\n2\nOutput\n3\nExpected\n3",
    "Input:\n@A\n2\nYour Output:\n1\nExpected Output:\n3",
    "@A\n2\nOutput:\n0 1\n1 0",
    "# Input: grid = @A, k = 2\n# Output: 3",
    "```python\ngrid = @A\nk = 2\n```",
    "// Input: grid = @B, k = 1\ngrid = @A, k = 2",
]
TWO_CASES = [
    "@A\n2\n@B\n1",
    "2\n@A\n2\n@B\n1",
    "2 3 2\n@a\n3 2 1\n@b",
    "2\n2 3 2\n@a\n\n3 2 1\n@b",
    "2 3\n@a\n2\n3 2\n@b\n1",
    "@a\n2\n\n@b\n1",
    "k = 2\n@a\nk = 1\n@b",
    "k = 2, grid = @A\nk = 1, grid = @B",
    "n = 2, m = 3, grid = @A, k = 2\nn = 3, m = 2, grid = @B, k = 1",
    '{"grid": @A, "k": 2}\n{"k": 1, "grid": @B}',
    '{"tests": [{"grid": @A, "k": 2, "expected": 3}, {"grid": @B, "k": 1}]}',
    "[(@A, 2), (@B, 1)]",
    "@A, 2\nOutput: 3\n\n((0, 0), (1, 0), (0, 1)), 1",
    "@A\n2\nOutput: 3\n@B\n1\nOutput: 3",
    "@A\n2\nOutput:\n3\n\n@B\n1",
    "@A\n2\n@B\n1\nOutput:\n3\n3",
    "2 3 2\n@a\nans: 4\n3 2 1\n@b\nans: 4",
    "grid = @A, k = 2\nOutput: 3\nExplanation: so.\ngrid = @B, k = 1\nOutput: 3\nExplanation: so.",
    "Input: grid = @A, k = 2\nOutput: 3\n\ngrid = @B, k = 1",
    "Example 1:\n\nInput: @A, 2\nOutput: 3\nExplanation: see\n\n@B\n\nExample 2:\n\nInput: @B, 1",
    "grid = @A, k = 2, expected = 3\nexpected = -1, grid = @B, k = 1",
    "grid = @A, k = 2 Output: 3 grid = @B, k = 1 Output: -1",
    "1) grid = @A, k = 2\nOutput: 3\nExplanation: so.\n\n2) grid = @B, k = 1\nOutput: 3",
    "Input: @A, 2 Output: 3 Example 2: Input: @B, 1 Output: 3",
]


@pytest.mark.parametrize("header", [None, True])
@pytest.mark.parametrize("text", ROWS + TITLES + LITERALS)
def test_a_grid_alone(text, header):
    assert read(text, header=header) == [(A,)]


@pytest.mark.parametrize("text", ROWS + TITLES + LITERALS)
def test_set_supplies_the_number(text):
    assert read(text, "k", options={"K": "9"}) == [(A, 9)]


@pytest.mark.parametrize("text", WITH_K)
def test_a_grid_and_a_number(text):
    assert read(text, "k") == [(A, 2)]
    assert read(text, "k", options={"k": "9"}) == [(A, 9)]


@pytest.mark.parametrize("text", TWO_CASES)
def test_two_cases(text):
    assert read(text, "k") == [(A, 2), (B, 1)]


@pytest.mark.parametrize(
    "text",
    [
        "2 3\n@a\n3 2\n@b",
        "@A\n@B",
        "[@A, @B]",
        "Case 1\n@a\nCase 2\n@b",
        "Maze A\n@a\nMaze B\n@b",
        "first\n@a\n\nsecond\n@b",
        "@a\nans: 4\n\n@b\nans: 4",
        "grid =\n@a\ngrid =\n@b",
    ],
)
def test_two_grids_alone(text):
    assert read(text) == [(A,), (B,)]


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("0", "", ([[0]],)),
        ("1\n0\n1", "", ([[1], [0], [1]],)),
        ("Maze 1\n10\n00", "", ([[1, 0], [0, 0]],)),
        ("Maze 1\n1 0\n0 0", "", ([[1, 0], [0, 0]],)),
        ("Maze 1\n1\n0", "", ([[1], [0]],)),
        ("10", "", ([[1, 0]],)),
        ("1 1\n1", "", ([[1]],)),
        ("1 1\n1 0", "", ([[1, 1], [1, 0]],)),
        ("1 1\n1 0\n0 0", "", ([[1, 1], [1, 0], [0, 0]],)),
        ("1 2\n1 0", "", ([[1, 0]],)),
        ("2 1\n1\n0", "", ([[1], [0]],)),
        ("2\n01\n10", "", ([[0, 1], [1, 0]],)),
        ("3\n1 1 1\n0 0 0\n0 0 1", "", ([[1, 1, 1], [0, 0, 0], [0, 0, 1]],)),
        ("1 1 1\n0", "k", ([[0]], 1)),
        ("1 1 0\n1", "k", ([[1]], 0)),
        ("1 3 1\n0 1 0", "k", ([[0, 1, 0]], 1)),
        ("2 1\n0\n1\n1", "k", ([[0], [1]], 1)),
        ("0\n1\n\n1", "k", ([[0], [1]], 1)),
        ("1 1 1\n0 0 0\n5", "k", ([[1, 1, 1], [0, 0, 0]], 5)),
        ("0110\n\n10", "k", ([[0, 1, 1, 0]], 10)),
    ],
)
def test_single_rows_and_columns(text, names, expected):
    assert read(text, *names, header=True) == [expected]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e9", 10**9),
        ("1_000", 1000),
        ("+3", 3),
        ("2.50e1", 25),
        ("0", 0),
        ("9" * 200, 10**200 - 1),
    ],
)
def test_spellings_of_a_number(text, value):
    assert read(f"@A\nk = {text}", "k") == [(A, value)]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("@A\n4\n-5", {}),
        ("@A\n4 -5", {}),
        ("2 3 4 -5\n@a", {}),
        ("Max_Turns = -5, grid = @A, gas = 4", {}),
        ("@A, 4, maxTurns = -5", {}),
        ("@A\n-5", {"gas": "4"}),
        ("@A\n1\n-5", {"fuel": "4"}),
    ],
)
def test_several_numbers_with_aliases_and_minimums(text, options):
    settings = {"aliases": {"fuel": ["gas"]}, "minimum": {"fuel": 1, "max_turns": None}}
    assert read(text, "fuel", "max_turns", options=options, **settings) == [(A, 4, -5)]


def test_under_counted_rows_ten_is_a_number():
    assert read("2 3\n@a\n10", "k") == [(A, 10)]


def test_a_wanted_name_wins_over_its_usual_meaning():
    assert read("n = 9, grid = @A\nresult = 4", "n", "result") == [(A, 9, 4)]
    assert read("k = 1, K = 2, grid = @A", "k", "K") == [(A, 1, 2)]


@pytest.mark.parametrize(
    "text",
    [
        "[[12,-3,0],[400,5,06]]",
        "12 -3 0\n400 5 6",
        "2 3\n12, -3, 0\n400, 5, 6",
        "Map 2\n12 -3 0\n400 5 6",
    ],
)
def test_any_ints(text):
    assert read(text, cells=None) == [([[12, -3, 0], [400, 5, 6]],)]


def test_digit_runs_among_larger_cells():
    assert read("123\n456", cells=range(1, 10)) == [([[1, 2, 3], [4, 5, 6]],)]
    assert read("2 2\n\n12\n34", cells=None, header=True) == [([[1, 2], [3, 4]],)]
    assert read("2 1\n12\n34", cells=None) == [([[12], [34]],)]


def test_the_plugin_settles_whether_there_is_a_header():
    text = "2 2\n1 2\n3 4"
    assert read(text, cells=None, header=True) == [([[1, 2], [3, 4]],)]
    assert read(text, cells=None, header=False) == [([[2, 2], [1, 2], [3, 4]],)]


@pytest.mark.parametrize(
    "text",
    [
        '["#.S", "##k"]',
        'grid = [["#", ".", "S"], ["#", "#", "k"]]',
        "#.S\n##k",
        "2 3\n#.S\n##k",
        "The castle\n#.S\n##k\nOutput: 3",
        "// #.S\n// ##k",
    ],
)
def test_characters(text):
    assert list(read_grids(Source(text), cells="#.Sk")) == [(Grid([b"#.S", b"##k"]),)]


def test_a_row_of_characters_is_not_an_ellipsis_or_a_rule():
    for text in ('["...", "---"]', "...\n---"):
        assert list(read_grids(Source(text), cells=".-")) == [(Grid([b"...", b"---"]),)]


@pytest.mark.parametrize(("names", "cells"), [("kk", (0, 1)), ("k", ". "), ("k", "\u2588.")])
def test_wrong_arguments(names, cells):
    with pytest.raises(OptionError):
        read("@A 1", *names, cells=cells)


@pytest.mark.parametrize("header", ["", "5000 1\n"])
def test_a_narrow_grid_keeps_no_object_for_a_row(header):
    read("@a")  # imports the grammar
    source = Source(header + "0\n1\n" * 2500)
    tracemalloc.start()
    try:
        [(grid,)] = read_grids(source)
        assert tracemalloc.get_traced_memory()[1] < 20 * 5000
    finally:
        tracemalloc.stop()
    assert grid == Grid([[0], [1]] * 2500)
