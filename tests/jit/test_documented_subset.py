"""Every row of the tables in docs/what-compiles.md."""

from pathlib import Path

import pytest

from compiling import Compiled, define, interpreted
from statesearch import SpaceError, solve
from statesearch.jit.errors import Fault, Unsupported

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "what-compiles.md").read_text(encoding="utf-8")
NAMES = (DOCS / "subset_names.py").read_text(encoding="utf-8")


def rows(start, end):
    lines = PAGE[PAGE.index(start) : PAGE.index(end)].splitlines()
    cells = [line.strip("| ").split(" | ") for line in lines if line.startswith("|")]
    return [[cell.strip("`") for cell in row[1:]] for row in cells if row[0] not in ("what", "---")]


def function(example):
    return define(f"{NAMES}\ndef example(n):\n    return {example}\n")["example"]


SPACES = [row[0] for row in rows("### Spaces", "### Data")] + [
    f"Space([{start}], lambda s: [({following}, 1)], lambda s: {goal})"
    for start, following, goal in rows("### States", "### Spaces")
]


@pytest.mark.parametrize("example", SPACES)
def test_a_space_compiles(example):
    space = function(example)(1)
    compiled, expected = (solve(space, engine=engine) for engine in ("compiled", "interpreted"))
    assert compiled.stats.engine == "compiled"
    assert compiled.solved
    assert (compiled.cost, compiled.steps) == (expected.cost, expected.steps)


@pytest.mark.parametrize("row", rows("### Data", "## What does not"), ids=str)
def test_an_expression_compiles(row):
    example = function(*row)
    compiled = Compiled(example)
    for n in range(3):
        assert compiled(n) == interpreted(example, (n,)) != Fault


@pytest.mark.parametrize(("example", "reason"), rows("## What does not", "## The cache"))
def test_a_refusal_names_its_place_and_cause(example, reason):
    with pytest.raises((SpaceError, Unsupported), match=rf"snippet\d+\.py:\d+ .*{reason}"):
        if example.startswith("Space"):
            solve(function(example)(1), engine="compiled")
        else:
            Compiled(function(example))(1)
