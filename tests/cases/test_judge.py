"""`statesearch test`, and `run` on a judge's package."""

import re
import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
COUNTING = """
    def parse(source):
        tokens = source.tokens()
        for _ in range(tokens.int()):
            top = tokens.int()
            yield Space([0], lambda n: [(n + 1, 1)], lambda n: n == top)
"""
PACKAGE = {
    "p/problem.yaml": "name: Counting",
    "p/statement/problem.txt": "Count.",
    "p/data/invalid_input/1.in": "x",
    "p/data/sample/1.in": "2\r\n1 \r\n2\r\n",
    "p/data/sample/1.ans": "\ufeffCase #1: 1  \r\nCase #2: 2\r\n\r\n",
    "p/data/secret/testdata.yaml": "range: 0 1",
    "p/data/secret/10.in": "1 4",
    "p/data/secret/10.out": "Case #1: 4",
    "p/data/secret/c.in.1": "1 5",
    "p/data/secret/c.out.1": "Case #1: 5\r",
    "p/data/secret/2.in": "1 3",
}


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())


def tidy(output):
    return [" ".join(line.split()) for line in re.sub(r"[\d.]+ s ", "T ", output).splitlines()]


@pytest.fixture(autouse=True)
def package(folder, plugin):
    plugin(COUNTING, extra="line='Case #{case}: {answer}'")
    write(PACKAGE)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_package_is_read_as_it_comes(cli, jobs):
    result = cli(f"test mine.py p -j {jobs}")
    assert tidy(result.output.replace("\\", "/")) == [
        "ok p/data/sample/1.in T 2 cases",
        "skipped p/data/secret/2.in no file of answers",
        "ok p/data/secret/10.in T 1 case",
        "ok p/data/secret/c.in.1 T 1 case",
        "4 files: 3 passed, 1 skipped",
    ]
    assert result.exit_code == 0


def test_run_reads_only_its_inputs_and_counts_the_cases_of_each(cli):
    result = cli("run mine.py p")
    assert result.output == "Case #1: 1\nCase #2: 2\nCase #1: 3\nCase #1: 4\nCase #1: 5\n"


@pytest.mark.parametrize(
    ("answers", "shown"),
    [
        ("Case #1: 1\nCase #2: 3", ["a.in: case 2", "judge: Case #2: 3", "plugin: Case #2: 2"]),
        ("Case #1: 1", ["a.in: case 2", "judge: (nothing)", "plugin: Case #2: 2"]),
        ("Case #1: 1\nCase #2: 2\nCase #3: 3", ["a.in: case 2", "judge:", "Case #2: 2"]),
        ("", ["a.in: case 1", "judge: (nothing)", "plugin: Case #1: 1"]),
    ],
)
def test_a_difference_shows_the_file_the_case_and_both_answers(cli, answers, shown):
    write({"a.in": "2 1 2", "a.ans": answers})
    result = cli("test mine.py a.in a.ans p")
    assert (result.exit_code, tidy(result.stdout)[1:4]) == (1, shown)
    assert "3 passed, 1 failed" in result.stdout


@pytest.mark.parametrize(
    ("given", "answers"),
    [
        ("tests/01", "tests/01.a"),
        ("in/a.txt", "out/a.txt"),
        ("in/1.in", "out/1.out"),
        ("in_1.txt", "out_1.txt"),
        ("input/input00.txt", "output/output00.txt"),
        ("input/Input1.txt", "input/Output1.txt"),
    ],
)
def test_other_layouts_in_a_folder_and_a_zip(cli, given, answers):
    write({f"t/{given}": "1 2", f"t/{answers}": "Case #1: 2", "t/notes.txt": "Count."})
    shutil.make_archive("t", "zip", "t")
    for path in "t", "t.zip":
        lines = tidy(cli(f"test mine.py {path}").output.replace("\\", "/"))
        assert lines == [f"ok {path}/{given} T 1 case", "1 file: 1 passed"]


def test_a_zip_that_cannot_be_read(cli):
    write({"bad.zip": "PK"})
    shutil.make_archive("p", "zip", "p")
    assert "bad.zip: cannot be unpacked" in cli("test mine.py bad.zip").stderr
    assert "--max-input" in cli("test mine.py p.zip --max-input 20").stderr


@pytest.mark.parametrize(
    ("flags", "group", "answers", "code"),
    [
        ("", "", "CASE #1:\n1 case #2: 2", 0),
        ("", "", "Case #1: 1.0\nCase #2: 2", 1),
        ("case_sensitive", "", "CASE #1: 1\nCase #2: 2", 1),
        ("space_change_sensitive", "", "Case #1: 1\nCase #2: 2\n", 0),
        ("space_change_sensitive", "", "Case #1:  1\nCase #2: 2\n", 1),
        ("float_tolerance 1e-2", "", "Case #1: 1\nCase #2: 2.02", 0),
        ("float_absolute_tolerance 1e-2", "", "Case #1: 1\nCase #2: 2.02", 1),
        ("", "float_relative_tolerance 1e-2", "Case #1: 1\nCase #2: 2.02", 0),
        ("float_tolerance", "", "Case #1: 1\nCase #2: 2", 2),
        ("[", "", "Case #1: 1\nCase #2: 2", 2),
    ],
)
def test_the_validator_flags_of_a_package(cli, flags, group, answers, code):
    write({"p/problem.yaml": f"validator_flags: {flags}", "p/data/sample/1.ans": answers})
    write({"p/data/testdata.yaml": f"output_validator_flags: {group}"})
    done = cli("test mine.py p/data/sample")
    assert done.exit_code == code, done.output


@pytest.mark.parametrize(
    "files", [{"p/problem.yaml": "validation: custom"}, {"p/output_validator/a.py": ""}]
)
def test_a_checker_is_said_not_to_be_run(cli, files):
    write(files)
    assert cli("test mine.py p").stderr.count("is not run") == 1


def test_tolerance(cli):
    write({"a.in": "1 1", "a.ans": "Case #1: 1.01"})
    codes = [cli(f"test mine.py a.in --tolerance {x}").exit_code for x in ("0", "1e-3", "0.01")]
    assert codes == [1, 1, 0]


@pytest.mark.parametrize(
    ("text", "code", "cause"), [("2 1", 2, "a.in:1: expected"), ("2 -1 2", 3, "case 1: no answer")]
)
def test_a_file_with_no_answer_does_not_pass(cli, text, code, cause):
    write({"a.in": text, "a.ans": "Case #1: 1\nCase #2: 2"})
    result = cli("test mine.py a.in p --max-states 50")
    assert (result.exit_code, cause in result.stderr) == (code, True)
    assert "3 passed, 1 not answered" in result.stdout


@pytest.mark.parametrize("path", ["absent", "p/statement", "p/data/secret/2.in"])
def test_nothing_to_test_is_no_pass(cli, path):
    result = cli(f"test mine.py {path}")
    assert (result.exit_code, result.stdout, result.stderr.split(":")[0]) == (2, "", path)


@pytest.mark.parametrize(
    "subtask", ["subtask1", pytest.param("subtask2", marks=pytest.mark.thorough)]
)
def test_sokoban_passes_the_official_sets(cli, public_data, subtask):
    tests = public_data / "contests" / "ez-sokoban" / "secret" / subtask
    result = cli(["test", str(EXAMPLES / "ez_sokoban.py"), str(tests)])
    assert (result.exit_code, tidy(result.stdout)[-1]) == (0, "1 file: 1 passed")
