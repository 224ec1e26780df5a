"""Which engine runs, why, and that moving between them changes no answer."""

import importlib.util
import linecache
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pytest

from compiling import define
from statesearch import Grid, Limits, Search, Space, SpaceError, solve
from statesearch.jit.backend import loader
from statesearch.jit.binding.converter import Converter
from statesearch.search.solve import missed_compilation


@pytest.fixture
def loads(monkeypatch):
    """Counts translations."""
    texts, load = [], loader.start
    monkeypatch.setattr(loader, "start", lambda text: texts.append(text) or load(text))
    return texts


def fresh(step="n + 1", **names):
    """A `successors` whose code no earlier test has run."""
    return define(f"def successors(n):\n    yield {step}, 1\n", **names)["successors"]


def count_to(goal, successors):
    return Space([0], successors, lambda n: n == goal)


def test_a_search_moves_to_the_compiled_engine_when_it_proves_large(eager_auto):
    successors = fresh()
    small, large, later = (solve(count_to(goal, successors)) for goal in (100, 100_000, 7))
    assert (small.stats.engine, small.stats.compile_seconds) == ("interpreted", 0)
    assert (large.stats.engine, large.cost, large.stats.expanded) == ("compiled", 100_000, 100_000)
    assert (later.stats.engine, later.path) == ("compiled", list(range(8)))


def test_a_run_of_small_searches_moves_too(eager_auto):
    successors = fresh()
    engines = [solve(count_to(4900, successors)).stats.engine for _ in range(7)]
    assert engines == ["interpreted"] * 4 + ["compiled"] * 3


def test_slices_stay_even_across_the_move(eager_auto):
    search = Search(count_to(50_001, fresh()))
    assert [search.advance(10_000) is None for _ in range(6)] == [True] * 5 + [False]
    assert search.advance(0).stats.engine == "compiled"


def test_a_large_search_that_cannot_compile_says_why(eager_auto):
    result = solve(count_to(300_000, fresh("LOG.append(n) or n + 1", LOG=[])))
    assert (result.cost, result.stats.engine) == (300_000, "interpreted")
    assert result.stats.engine_reason.endswith("change a copy, or use functools.cache")
    assert missed_compilation(result)


@pytest.mark.parametrize(
    ("edge", "message"),
    [("[n], 1", "use a tuple for a list"), ("n + 1, '3'", r"successors\(0\) .* cost '3' .* to 1")],
)
def test_a_broken_protocol_is_named_rather_than_the_refusal_to_compile(edge, message):
    successors = define(f"def successors(n):\n    yield {edge}")["successors"]
    with pytest.raises(SpaceError, match=message):
        solve(count_to(3, successors), engine="compiled")


def test_falling_back_gives_the_answer_or_the_real_traceback():
    successors = fresh("2 * n + 1")
    assert solve(count_to(2**70 - 1, successors), engine="compiled").cost == 70
    result = solve(Space([0], successors, lambda n: n.bit_length() == 70), engine="compiled")
    assert (result.cost, result.stats.engine) == (70, "interpreted")
    assert result.stats.engine_reason.endswith(".py:2 makes an int of more than 64 bits")
    with pytest.raises(IndexError, match="list index"):
        solve(count_to(-1, fresh("TABLE[n]", TABLE=[1, 2, 10**9])), engine="compiled")


def test_an_endless_expansion_is_left_to_the_interpreter_which_can_stop_it():
    def successors(n):
        while True:
            n += 1
            yield n, 1

    result = solve(count_to(-1, successors), engine="compiled", limits=Limits(max_states=1000))
    assert (result.status, result.stats.engine) == ("limit", "interpreted")


@pytest.mark.parametrize(
    ("table", "step"),
    [
        ([1, 2, 3, 3], "TABLE[n]"),
        ({0: 1, 1: 2, 2: 3}, "TABLE.get(n, 0)"),
        (defaultdict(int, {0: 1, 1: 2, 2: 3}), "TABLE[n]"),
        (bytearray([1, 2, 3, 3]), "TABLE[n]"),
        (np.array([1, 9, 2, 9, 3, 9, 3])[::2], "int(TABLE[n])"),
        ([1, 2, 3, 3], "(TABLE, 0)[0][n]"),
    ],
)
def test_data_that_changes_between_searches_is_seen(table, step):
    space = count_to(3, fresh(step, TABLE=table))
    assert solve(space, engine="compiled").path == [0, 1, 2, 3]
    table[0] = 3
    result = solve(space, engine="compiled")
    assert (result.path, result.stats.engine) == ([0, 3], "compiled")


def test_a_list_inside_immutable_data_is_seen_to_change():
    table = ((0,), [1, 2, 3, 3], (0,), (0,))
    space = count_to(3, fresh("TABLE[1][n]", TABLE=table))
    assert solve(space, engine="compiled").cost == 3
    table[1][0] = 3
    assert solve(space, engine="compiled").cost == 1


def test_globals_and_functions_that_change_are_seen(loads):
    names = define("STRIDE = 1\ndef helper(n): return n + STRIDE\ndef moves(n): yield helper(n), 1")
    space = count_to(60, names["moves"])
    for names["STRIDE"] in (1, 2, 3, 4, 5):
        assert solve(space, engine="compiled").cost == 60 // names["STRIDE"]
    assert len(loads) == 2  # once with the constant, and once with it as data
    names["helper"] = lambda n: n + 30
    assert solve(space, engine="compiled").cost == 2


def test_a_length_taken_from_the_data_is_not_used_for_other_data():
    def space(size):
        def successors(n):
            yield n + len(tuple(k for k in range(size))), 1

        return count_to(12, successors)

    assert [solve(space(size), engine="compiled").cost for size in (2, 3, 2)] == [6, 4, 6]


def test_a_defaultdict_that_grows_as_it_is_read_means_the_same():
    def cost(engine):
        successors = fresh("n + TABLE[n] + len(TABLE)", TABLE=defaultdict(int))
        return solve(count_to(10, successors), engine=engine, limits=Limits(max_states=50)).cost

    assert cost("compiled") == cost("interpreted") == 4


@dataclass(frozen=True)
class Trip:
    grid: Grid
    walls: frozenset
    start: tuple

    def starts(self):
        yield self.start

    def successors(self, cell):
        for other in self.grid.neighbors(*cell):
            if other not in self.walls:
                yield other, self.grid[other]

    def is_goal(self, cell):
        return cell == (self.start[0] + 2, self.start[1])


def test_many_searches_on_one_map_compile_and_convert_it_once(loads, monkeypatch):
    sizes, convert = [], Converter.convert
    monkeypatch.setattr(
        Converter, "convert", lambda self, v: sizes.append(len(v)) or convert(self, v)
    )
    grid, walls = Grid([[300] * 100] * 100), frozenset((99, col) for col in range(100))
    for row in range(90):
        assert solve(Trip(grid, walls, (row, 5)), engine="compiled").cost == 600
    assert len(loads) == 1
    assert sizes.count(100 * 100) == 1
    assert sizes.count(100) == 3  # the walls, their rows and their columns


def test_source_that_was_edited_after_the_import_is_not_trusted(tmp_path):
    path = tmp_path / "edited.py"
    path.write_text("def successors(n):\n    yield n + 1, 1\n")
    spec = importlib.util.spec_from_file_location("edited", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    path.write_text("def successors(n):\n    yield n + 1, 10\n")
    with pytest.raises(SpaceError, match=r"edited\.py:1 .* is not the code that is loaded"):
        solve(count_to(3, module.successors), engine="compiled")


def test_a_function_with_no_source_is_interpreted():
    with pytest.raises(SpaceError, match="source is not available"):
        solve(count_to(3, eval("lambda n: [(n + 1, 1)]")), engine="compiled")


def test_a_notebook_cell_compiles():
    source = "import math\ndef successors(n):\n    yield n + math.floor(1.5), 1\n"
    linecache.cache["<cell>"] = (len(source), None, source.splitlines(keepends=True), "<cell>")
    names = {}
    for statement in ("import math", source.replace("import math", "")):
        exec(compile(statement, "<cell>", "exec"), names)
    assert solve(count_to(3, names["successors"]), engine="compiled").cost == 3


def test_without_llvmlite_a_large_search_is_interpreted(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys; sys.modules['llvmlite'] = None\n"
        "from statesearch import Space, solve\n"
        "result = solve(Space([0], lambda n: [(n + 1, 1)], lambda n: n == 300_000))\n"
        "print(result.cost, result.stats.engine_reason)\n"
    )
    output = subprocess.run([sys.executable, script], capture_output=True, text=True).stdout
    assert output.startswith("300000 not compiled: llvmlite cannot be loaded")
