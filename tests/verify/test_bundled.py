"""The checks with the compiled engine, and on the bundled plugins."""

from importlib.metadata import distribution

import pytest

from statesearch import Space, cross_check

BUNDLED = sorted(distribution("statesearch").entry_points.select(group="statesearch").names)


def test_there_are_eleven():
    assert len(BUNDLED) == 11


@pytest.mark.thorough
@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_plugin_passes(cli, name):
    done = cli("check", name, "--seed", 0, "--runs", 6)
    assert done.exit_code == 0, done.output
    assert "6 generated inputs" in done.stdout and ": 0 examples" not in done.stdout
    assert "compiles      yes" in done.stdout


def test_the_compiled_engine_s_answer_is_compared():
    def successors(n):
        if n < 3:
            yield n + 1, 1

    report = cross_check(Space([0], successors, lambda n: n == 3, dominance=lambda n: (0, 0)))
    assert "bfs (compiled)" in report.failures[-1].message


def test_code_that_does_not_compile_passes_with_the_reason():
    log = []

    def successors(n):
        log.append(n)
        yield 1, 1

    report = cross_check(Space([0], successors, lambda n: n == 1))
    (note,) = report.notes
    assert report.ok and str(note).startswith("compiles: note: no: test_bundled.py:")
