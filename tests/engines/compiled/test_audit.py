"""Python audits the machine code. These tests plant a wrong translation, and see it caught."""

from dataclasses import dataclass, replace
from functools import cache

import pytest

from search.shared_spaces import share_at_once
from statesearch import Space, distances, solve, tradeoffs
from statesearch.engines.compiled import engine as compiled_engine
from statesearch.jit.binding import program_cache
from statesearch.jit.frontend import program


@dataclass(frozen=True)
class Ladder:
    """A step costs 3, and a jump 1 and some fuel. Each field can put one method in the wrong."""

    top: int = 12
    no_moves_at: int = -1
    free_at: int = -1
    shortcut_at: int = -1
    false_goal: int = -1
    dead_end: int = -1
    no_fuel_at: int = -1

    def starts(self):
        return [(0, 3)]

    def successors(self, state):
        rung, fuel = state
        if rung < 12 and rung != self.no_moves_at:
            yield (rung + 1, fuel), 0 if rung == self.free_at else 3
            if fuel > 0:
                yield (rung + 2, fuel - 1), 1
        if rung == self.shortcut_at:
            yield (12, 0), 1

    def is_goal(self, state):
        return state[0] in (self.top, self.false_goal)

    def heuristic(self, state):
        return 1000 if state[0] == self.dead_end else (12 - state[0]) // 2

    def dominance(self, state):
        return state[0], 0 if state[0] == self.no_fuel_at else state[1]


@pytest.fixture
def mistranslate(monkeypatch):
    """From now on, the machine code is that of another space than the one which Python runs."""

    def plant(wrong):
        def compile_wrongly(function, arguments, *rest, **named):
            (model,) = arguments
            names = ("successors", "is_goal", "heuristic", "dominance")
            used = [name for name in names if hasattr(getattr(model, name), "__self__")]
            twin = replace(model, **{name: getattr(wrong, name) for name in used})
            return compile_call(function, [twin], *rest, **named)

        compile_call = program.compile_call
        monkeypatch.setattr(program, "compile_call", compile_wrongly)
        monkeypatch.setattr(program_cache, "store", lambda *_: None)
        monkeypatch.setattr(program_cache, "fetch", lambda *_: ())
        monkeypatch.setattr(compiled_engine, "_programs", [])

    return plant


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"no_moves_at": 2}, r"successors\(\(2, \d\)\) gives \[\(\(3, .* in Python, but \[\] in"),
        ({"free_at": 3}, r"successors\(\(3, \d\)\) gives \[\(\(4, \d\), 3\).*\[\(\(4, \d\), 0\)"),
        ({"shortcut_at": 1}, r"successors\(\(1, 3\)\) .*\(12, 0\).* in compiled code"),
        ({"false_goal": 5}, r"is_goal\(\(5, \d\)\) gives False in Python, but True in compiled"),
        ({"top": 99}, r"is_goal\(\(12, \d\)\) gives True in Python, but False"),
        ({"dead_end": 2}, r"heuristic\(\(2, \d\)\) gives 5 in Python, but 1000"),
        ({"no_fuel_at": 1}, r"dominance\(\(1, 3\)\) gives \(1, 3\) in Python, but \(1, 0\)"),
    ],
)
def test_a_wrong_translation_is_reported_and_the_interpreter_answers(fault, message, mistranslate):
    mistranslate(Ladder(**fault))
    with pytest.warns(UserWarning, match=message) as caught:
        result = solve(Ladder(), engine="compiled")
    assert (result.cost, result.optimal, result.stats.engine) == (21, True, "interpreted")
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    "question",
    [
        lambda engine: dict(distances(Ladder(), engine=engine)),
        lambda engine: [way.cost for way in tradeoffs(Ladder(), engine=engine)],
        lambda engine: solve(Ladder(), "idastar", engine).cost,
    ],
)
def test_other_questions_and_algorithms_are_audited(question, mistranslate):
    mistranslate(Ladder(free_at=1))
    with pytest.warns(UserWarning, match=r"successors\(\(1, 3\)\)"):
        assert question("compiled") == question("interpreted")


def test_a_stale_cache_is_a_difference():
    tolls = [1, 2, 3, 4]

    @cache
    def toll(town):
        return tolls[town]

    space = Space([0], lambda n: [(n + 1, toll(n))] if n < 4 else [], lambda n: n == 4)
    assert solve(space, "dijkstra", "interpreted").cost == 10
    tolls[2] = 0
    with pytest.warns(UserWarning, match=r"successors\(2\) gives \[\(3, 3\)\].*cache is stale"):
        assert solve(space, "dijkstra", "compiled").cost == 10


@pytest.mark.filterwarnings("error")
def test_a_cache_that_python_has_not_filled_is_no_difference():
    @cache
    def erosion(n):
        return (erosion(n - 1) * 7 + 1) % 5 if n else 0

    space = Space([0], lambda n: [(n + 1, erosion(n))], lambda n: n == 4000)
    result = solve(space, "dijkstra", "compiled")
    assert (result.cost, result.stats.engine) == (1000 * (0 + 1 + 3 + 2), "compiled")


@pytest.mark.parametrize("wrong", [Ladder(shortcut_at=2), Ladder(no_moves_at=0)])
def test_a_search_on_threads_is_audited(wrong, mistranslate, monkeypatch):
    share_at_once(monkeypatch)
    mistranslate(wrong)
    with pytest.warns(Warning, match="successors"):
        result = solve(Ladder(), engine="compiled", threads=2)
    assert (result.cost, result.stats.engine) == (21, "interpreted")


def test_a_start_that_is_never_expanded_has_no_cost_left_from_an_earlier_search(monkeypatch):
    monkeypatch.setattr("statesearch.engines.compiled.host.audit.SAVED_SECONDS", 1)

    def successors(state, paid):
        if state[0] < 9:
            yield (state[0] + 1, paid), 1

    for starts in [[(0, 0)], [(3, 0), (4, 0), (0, 1), (0, 2)]] * 2:
        result = solve(Space(starts, successors, dominance=lambda s: s), engine="compiled")
        assert result.stats.engine == "compiled"
