"""A picture shows the search that gave the result, and no other."""

from array import array
from collections import Counter

import pytest

from render.worlds import DETOUR, Walls, hills, random_grid
from statesearch import Grid, Limits, Space, solve, tradeoffs
from statesearch.core.visits import VisitLog
from statesearch.render import replay as module
from statesearch.render import sorting
from statesearch.render.replay import explore, replay
from statesearch.render.world import world_of
from statesearch.search import doubts

MAZE = Walls(random_grid(9, 12, 0.3), 2)


@pytest.fixture(autouse=True)
def no_search_without_hints(monkeypatch):
    monkeypatch.setattr(doubts, "FIRST_SEARCHES", 0)


def spied(space, asked):
    def is_goal(state):
        asked.append(state)
        return space.is_goal(state)

    return Space(space.starts, space.successors, is_goal, None, space.dominance, draw=space.draw)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"algorithm": "dijkstra"},
        {"algorithm": "beam", "width": 2},
        {"ignore": ["dominance"]},
        {"limits": Limits(max_states=30)},
        {"limits": Limits(max_cost=6)},
    ],
)
def test_the_visits_are_the_states_that_the_search_took(options):
    asked = []
    result = solve(spied(MAZE, asked), engine="interpreted", **options)
    taken = list(asked)
    explored, notes = explore(result, world_of(MAZE))
    assert (list(explored.visits.states()), notes) == (taken, [])
    assert list(explored.layers()) == [state[2] for state in taken]
    counts = Counter(row * 12 + col for row, col, _ in taken)
    assert list(explored.counts) == [counts[cell] for cell in range(9 * 12)]


def test_both_engines_give_the_same_visits(engine):
    expected = replay(solve(MAZE, engine="interpreted")).visits
    explored, _ = explore(solve(MAZE, engine=engine), world_of(MAZE))
    assert list(explored.cells) == [row * 12 + col for row, col, _ in expected.states()]
    assert list(explored.visits.costs()) == list(expected.costs())


def test_a_search_that_ran_out_of_time_stops_at_the_same_state(engine):
    endless = Space([0], lambda n: [(n + 1, 1)], lambda n: False)
    solve(endless, engine=engine, limits=Limits(max_states=1))  # compiling would take all the time
    result = solve(endless, engine=engine, limits=Limits(max_seconds=0.01))
    again = replay(result)
    assert (len(again.visits or ()), again.note) == (result.stats.expanded, None)


def test_a_search_that_changed_from_bfs_to_dijkstra():
    result = solve(hills(Grid([[1, 1, 1, 1, 5, 1]])))
    assert list(replay(result).visits.costs()) == [0, 1, 2, 3, 8, 9]


def test_a_recording_that_is_cut_says_so(monkeypatch):
    monkeypatch.setitem(module.MAX_VISITS, "interpreted", 10)
    again = replay(solve(MAZE, engine="interpreted"))
    assert (len(again.visits), again.note) == (10, "only the first 10 expansions are shown")


@pytest.mark.parametrize("goal", [2, 9])
def test_a_space_that_has_changed_is_not_passed_off_as_the_same(goal):
    goals = [5]
    result = solve(Space([0], lambda n: [(n + 1, 1)], goals.__contains__))
    goals[0] = goal
    again = replay(result)
    assert again.visits is None
    assert "a second search went differently" in again.note


def test_the_result_of_a_question_has_no_search_to_repeat():
    assert replay(tradeoffs(Walls(DETOUR, 1))[-1]).visits is None


def test_a_search_that_is_not_drawn_records_nothing(monkeypatch):
    added = []
    monkeypatch.setattr(VisitLog, "add", lambda *visit: added.append(visit))
    result = solve(MAZE, engine="interpreted")
    assert not added
    replay(result)
    assert added


@pytest.mark.parametrize("compiled", [False, True])
def test_visits_are_counted_and_sorted_alike_in_both_engines(monkeypatch, compiled):
    if compiled:
        monkeypatch.setattr(sorting, "MANY_VISITS", 0)
        monkeypatch.setattr(sorting, "SimpleNamespace", None)  # so that it cannot fall back
    cells = [index * index % 7 for index in range(100)]
    counts = sorting.count_by_cell(cells, 8)
    assert list(counts) == [cells.count(cell) for cell in range(8)]
    ordered = sorting.sort_by_cell(cells, counts, array("q", range(100)), [3] * 100, stride=10)
    fields = [(word & 0xFFFFFFFF, word >> 32 & 0xFFFF, word >> 48) for word in ordered]
    assert fields == [(at, 3, at // 10) for at in sorted(range(100), key=cells.__getitem__)]
