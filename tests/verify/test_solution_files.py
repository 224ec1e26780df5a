"""`stress --solution`, and what it says of a counterexample."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from statesearch import OptionError, Source, Space, solve
from statesearch.plugin.discovery import load_plugin
from statesearch.verify.programs.explanation import explanation
from statesearch.verify.programs.solution import SolutionFile

PASTED = Path(__file__).with_name("pasted")


def language(suffix, *values):
    if suffix == "py":
        return pytest.param(suffix, *values, id=suffix)
    tool = {"cpp": "g++", "java": "javac", "kt": "kotlinc"}[suffix]
    marks = [pytest.mark.thorough, pytest.mark.skipif(not shutil.which(tool), reason=f"no {tool}")]
    return pytest.param(suffix, *values, id=suffix, marks=marks)


LANGUAGES = [language(suffix) for suffix in ("py", "cpp", "java", "kt")]


def solution(tmp_path, suffix, source, timeout=30):
    (file := tmp_path / f"mine.{suffix}").write_text(source)
    (tmp_path / "build").mkdir()
    return closing(SolutionFile(file, tmp_path / "build", timeout))


@pytest.mark.parametrize("suffix", LANGUAGES)
def test_a_right_class_passes(cli, suffix):
    shutil.copy(PASTED / f"eliminations.{suffix}.txt", f"mine.{suffix}")
    done = cli(
        "stress", "k-eliminations", "--solution", f"mine.{suffix}", "--runs", 20, "--seed", 1
    )
    assert done.output == "No difference from k-eliminations in 20 inputs (--seed 1).\n"


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        language(
            "py", "class Solution:\n def f(s, n): return n + 1\nprint(Solution().f(int(input())))"
        ),
        language(
            "cpp", "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << n + 1; }"
        ),
        language(
            "java",
            """package a; class Solution {} public class Main {
            public static void main(String[] a) {
                System.out.println(new java.util.Scanner(System.in).nextInt() + 1); } }""",
        ),
        language("kt", "fun main() { println(readLine()!!.toInt() + 1) }"),
    ],
)
def test_a_whole_program(tmp_path, suffix, source):
    with solution(tmp_path, suffix, source) as run:
        assert run("41\n").output.strip() == "42"


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        language(
            "py",
            """class Solution:
            def f(self, words, n):
                while n == 1: pass
                return [words[n]]""",
        ),
        language(
            "cpp",
            """#define int long long
            class Solution { public: vector<string> f(const vector<string>& words, int n) {
                for (volatile int x = n; x == 1;) {}
                return {words[n]}; } };""",
        ),
        language(
            "java",
            """public class Solution { public List<String> f(List<String> words, long n) {
                while (n == 1) {}
                return List.of(words.get((int) n)); } }""",
        ),
        language(
            "kt",
            """class Solution { fun f(words: Array<String>, n: Int): List<String> {
                while (n == 1) {}
                return listOf(words[n]) } }""",
        ),
    ],
)
def test_a_class_goes_on_after_a_crash_and_a_hang(tmp_path, suffix, source):
    with solution(tmp_path, suffix, source, timeout=0.3 if suffix == "py" else 2) as run:
        assert [run(f'["a"]\n{n}\n').trouble[0] for n in (5, 1)] == ["crash", "time-out"]
        assert json.loads(run('["é \\"x"]\n0\n').output) == ['é "x']
        with pytest.raises(OptionError, match="cannot take"):
            run("[1]\n[2]\n" if suffix != "py" else '["a"]\n0\n' + "0\n")


@pytest.mark.parametrize("suffix", LANGUAGES)
def test_a_compiler_s_error_names_the_line(cli, suffix):
    source = (PASTED / f"eliminations.{suffix}.txt").read_text().splitlines()
    Path(f"mine.{suffix}").write_text("\n".join([*source[:5], "oops ! ;", *source[5:]]))
    done = cli("stress", "k-eliminations", "--solution", f"mine.{suffix}")
    assert done.exit_code == 2 and f"mine.{suffix} does not compile" in done.stderr
    assert f"mine.{suffix}:6" in done.stderr or 'mine.py", line 6' in done.stderr


@pytest.mark.parametrize(
    ("plugin", "file", "source", "words"),
    [
        ("k-eliminations", "a.kt", "class Solution {}", "needs kotlinc, which is not on the PATH"),
        ("k-eliminations", "a.rs", "fn main() {}", "--solution takes .py"),
        ("wall-break-once", "a.py", "class Solution: pass", "'1 1' is not JSON"),
        ("k-eliminations", "a.py", "class Solution: pass", "no public methods of 2 arguments"),
        ("2206", "a.py", "pass", "did you mean 'wall-break-once'?"),
    ],
)
def test_what_cannot_be_run(cli, monkeypatch, plugin, file, source, words):
    monkeypatch.setenv("PATH", "")
    Path(file).write_text(source)
    done = cli("stress", plugin, "--solution", file)
    assert done.exit_code == 2 and words in done.stderr


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("return moves + 1", "off by the same amount: 1 too high on all"),
        (
            "Solution.calls = getattr(Solution, 'calls', -1) + 1; return moves + Solution.calls",
            "In a new process",
        ),
    ],
)
def test_what_the_answers_have_in_common(cli, monkeypatch, change, words):
    monkeypatch.setattr("statesearch.verify.input_search.SHRINK_SECONDS", 0)
    source = (PASTED / "eliminations.py.txt").read_text()
    Path("mine.py").write_text(source.replace("return moves", change))
    done = cli("stress", "k-eliminations", "--solution", "mine.py", "--solvable", "--seed", 1)
    assert done.exit_code == 1 and words in done.stdout


def explained(name, text):
    (space,) = load_plugin(name).spaces(Source(text))
    return " ".join("\n".join(explanation(solve(space), 80, True)).split())


def test_a_cheaper_way_with_less_left_is_named():
    assert explained("wall-break-once", "2 7\n0100010\n0001110\n").endswith(
        "(0, 2) is first reached after 2 moves with 0 breaks left. The right path gets there after"
        " 4 moves, with 1 breaks left. A search that visits each cell once loses it."
    )


def test_nothing_is_said_of_a_way_that_does_as_well():
    text = explained("k-eliminations", "[[0,1],[0,0]]\n1\n")
    assert "0 0 (0, 0) 1 breaks left" in text and "reached" not in text


@pytest.mark.parametrize(("health", "words"), [(1, "takes the last health"), (3, "with 2 health")])
def test_a_start_that_spends_is_named(health, words):
    text = explained("health-walk", f"[[1,0]]\n{health}\n")
    assert "The start, (0, 0), already spends" in text and words in text
    assert "already spends" not in explained("wall-break-once", "1 2\n10\n")


def test_a_space_with_dominance_and_no_drawing():
    roads = {"S": [("X", 1, 1), ("X", 5, 0)], "X": [("G", 1, 1)], "G": []}

    def successors(state):
        town, fuel = state
        return [((to, fuel - used), cost) for to, cost, used in roads[town] if used <= fuel]

    space = Space([("S", 1)], successors, lambda state: state[0] == "G", dominance=lambda s: s)
    text = "\n".join(explanation(solve(space), 80, True))
    assert (
        "'X' is first reached at the cost 1 with 0 left" in text and "cost 5, with 1 left" in text
    )
