"""Splitting an output into cases, `accepts` and tolerance."""

import pytest

from statesearch import Example, PluginError, Problem
from statesearch.cases.comparison import Answer, Comparison, same_answer
from statesearch.plugin.loaded import Plugin
from statesearch.testing import check_plugin

CASE = "Case #{case}: {answer}"


def same_sum(result, output):
    return sum(map(int, output.split())) == result


def differing(output, line="{answer}", accepts=same_sum, answers=("1\n2", "5")):
    comparison = Comparison(Plugin("p", Problem("", list, line=line, accepts=accepts), ""), output)
    for text in answers:
        comparison.add(Answer(text, sum(map(int, text.split()))))
    return [mismatch.case for mismatch in comparison.finish()]


@pytest.mark.parametrize(
    ("line", "output", "cases"),
    [
        (CASE, "Case #1: 1\n2\nCase #2: 5", []),
        (CASE, "Case #1: 3\nCase #2:\n1\n1\n3", []),
        (CASE, "Case #1: 1\n1\n1\nCase #2: 4", [2]),
        (CASE, "Case #1: 3\nCase #3: 5", [1, 2]),
        (CASE, "1\n2\n5", [1, 2]),
        (CASE, "Case #1: nonsense\nCase #2: 5", [1]),
        ("Data set {case}\n{answer} moves\n", "Data set 1\n3 moves\n\nData set 2\n2 3 moves", []),
        ("{answer}", "2\n1\n2\n3", []),
        ("{answer}", "1\n2\n5\n1", [2]),
        ("{answer}", "", [1, 2]),
    ],
)
def test_each_case_is_judged_by_itself(line, output, cases):
    assert differing(output, line) == cases


def test_a_fault_in_accepts_is_the_plugin_s():
    with pytest.raises(PluginError, match="ZeroDivisionError"):
        differing("0", accepts=lambda result, output: 1 / 0)


def test_examples_use_line_and_accepts():
    def problem(answer):
        examples = [Example("", answer)]
        return Problem("", lambda _: lambda: 3, examples=examples, line=CASE, accepts=same_sum)

    check_plugin(problem("Case #1: 1 2"))
    with pytest.raises(AssertionError, match="is 'Case #1: 3', but should be 'Case #1: 4'"):
        check_plugin(problem("Case #1: 4"))


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("x 0.31", "x 0.3", True),
        ("1000", "1.005e3", True),
        ("0.32", "0.3", False),
        ("nan", "1", False),
        ("inf", "1", False),
        ("x 1", "y 1", False),
    ],
)
def test_tolerance_is_absolute_or_relative(first, second, same):
    assert (same_answer(first, second, 0.01), same_answer(first, second)) == (same, False)
