"""A space that breaks the protocol is an error wherever the search has the proof of it."""

import math
from copy import copy
from itertools import islice

import networkx as nx
import pytest

from statesearch import (
    Bits,
    FrozenGraph,
    Limits,
    Search,
    Space,
    SpaceError,
    count_paths,
    distances,
    optimal_dag,
    shortest_paths,
    solve,
    tradeoffs,
)
from statesearch.search import doubts

ROADS = {"S": [("A", 1), ("G", 10)], "A": [("G", 1)], "G": []}


def first_paths(space, **how):
    return list(islice(shortest_paths(space, **how), 3))


def in_slices(space, **how):
    search = Search(space, **how)
    while not (result := search.advance(1)):
        pass
    return result


@pytest.fixture(autouse=True)
def new_code(monkeypatch):
    monkeypatch.setattr(doubts, "_trials_due", {})


@pytest.fixture
def no_trials(monkeypatch):
    monkeypatch.setattr(doubts, "FIRST_SEARCHES", 0)


def trip(roads=ROADS, **estimates):
    return Space(["S"], lambda s: roads[s], lambda s: s == "G", lambda s: estimates.get(s, 0))


@pytest.mark.parametrize(
    "ask", [solve, in_slices, distances, optimal_dag, first_paths, count_paths]
)
def test_a_visited_set_in_successors(ask, engine):
    seen = {0}

    def successors(n):
        for other in {n + 1, n + 2} - seen:
            seen.add(other)
            yield other, 1

    with pytest.raises(SpaceError, match=r"successors\(0\) gave .* and then \[\]; keep no visited"):
        ask(Space([0], successors, lambda n: n == 5), engine=engine)


class Board:
    def __init__(self):
        self.tiles = [1, 0, 2]

    def swap(self, at):
        self.tiles[at], self.tiles[at + 1] = self.tiles[at + 1], self.tiles[at]
        return self


class HashedBoard(Board):
    def __eq__(self, other):
        return self.tiles == other.tiles

    def __hash__(self):
        return hash(tuple(self.tiles))


def move_and_undo(board):
    for at in (0, 1):
        yield board.swap(at), 1
        board.swap(at)


@pytest.mark.parametrize(
    ("kind", "successors"),
    [
        (HashedBoard, move_and_undo),
        (Board, move_and_undo),
        (HashedBoard, lambda board: [(copy(board).swap(at), 1) for at in (0, 1)]),
        (HashedBoard, lambda board: [(board.swap(0), 1)]),
    ],
)
def test_a_state_that_is_changed_in_place(kind, successors):
    with pytest.raises(SpaceError, match=r"in place.*copy the state"):
        solve(Space([kind()], successors, lambda board: board.tiles == [0, 1, 2]))


def test_a_move_that_is_undone_after_a_copy_is_no_fault():
    def successors(board):
        for at in (0, 1):
            child = HashedBoard()
            child.tiles = board.swap(at).tiles.copy()
            yield child, 1
            board.swap(at)

    assert solve(Space([HashedBoard()], successors, lambda b: b.tiles == [2, 1, 0])).cost == 2


@pytest.mark.parametrize(
    ("starts", "successors", "remedy"),
    [
        ([(0, 0)], lambda s: [(1, (s[0] + 1, 0))], "has the cost first"),
        (["a"], lambda s: [(1, s + "a")], "the state comes first, then the cost"),
        ([0], lambda s: [(s + 1, "up", 1)], "the state comes first, then the cost"),
        ((0, 0), lambda s: [((s[0] + 1, 0), 1)], r"write \[\(0, 0\)\]"),
        (((0, 0), 3), lambda s: [((s[0][::-1], s[1]), 1)], r"write \[\(\(0, 0\), 3\)\]"),
        ([Board()], lambda s: [(Board(), 1)], "has no __eq__"),
    ],
)
def test_other_habits_name_their_remedy(starts, successors, remedy):
    with pytest.raises(SpaceError, match=remedy):
        solve(Space(starts, successors))


def test_moves_may_come_in_another_order_and_with_fresh_labels():
    turns = iter(range(99))

    def successors(n):
        return [(n + 1, 1, object()), (n + 2, 1, object())][:: (-1) ** next(turns)]

    assert solve(Space([0], successors, lambda n: n == 4)).cost == 2


@pytest.mark.usefixtures("no_trials")
@pytest.mark.parametrize("algorithm", ["astar", "idastar", "acyclic", "anytime"])
@pytest.mark.parametrize("state", ["S", "G"])
def test_an_overestimate_on_the_path_shows_in_every_search(algorithm, state, engine):
    with pytest.raises(SpaceError, match=rf"heuristic\('{state}'\) returned 50.*admissible=False"):
        solve(trip(**{state: 50}), algorithm, engine)


@pytest.mark.parametrize("ask", [solve, in_slices, optimal_dag, first_paths])
@pytest.mark.parametrize("estimates", [{"A": 50}, {"A": math.inf}, {"G": math.inf}])
def test_a_heuristic_that_loses_the_answer(ask, estimates, engine):
    with pytest.raises(SpaceError, match=rf"heuristic\('{min(estimates)}'\)"):
        ask(trip(**estimates), engine=engine)


@pytest.mark.parametrize("ask", [optimal_dag, first_paths])
def test_a_heuristic_that_loses_only_a_tie(ask):
    with pytest.raises(SpaceError, match=r"heuristic\('A'\)"):
        ask(trip({"S": [("A", 1), ("G", 2)], "A": [("G", 1)], "G": []}, A=5))


def test_a_heuristic_below_the_gain():
    with pytest.raises(SpaceError, match="never be below the true remaining gain"):
        solve(trip(), maximize=True)


def test_the_error_for_a_graph_names_the_node():
    graph = FrozenGraph(nx.path_graph("abc"))
    with pytest.raises(SpaceError, match=r"heuristic\('b'\) returned 7"):
        solve(graph.space("a", "c", lambda node: 7 * (node == "b")))


@pytest.mark.parametrize("algorithm", ["beam", "weighted-astar"])
@pytest.mark.parametrize("estimates", [{"S": 50, "A": 50}, {"A": 50}])
def test_a_search_that_claims_no_optimum_keeps_its_path(algorithm, estimates, engine):
    result = solve(trip(**estimates), algorithm, engine)
    assert (result.cost, result.optimal, result.lower_bound) == (10, False, 0)


def test_a_guess_and_rounding_are_no_faults():
    assert solve(trip(S=50, A=50), admissible=False).cost == 10
    line = Space([0], lambda n: [(n + 1, 0.1)], lambda n: n == 900, lambda n: (900 - n) / 10)
    assert solve(line).optimal


def keys(mask_as):
    def successors(state):
        room, held = state
        return [((1, 4), 1), ((1, 1), 1)] if room == 0 else [((2, held), 1)] * (state == (1, 1))

    return Space([(0, 0)], successors, lambda s: s[0] == 2, None, lambda s: (s[0], mask_as(s[1])))


@pytest.mark.parametrize("ask", [solve, in_slices, tradeoffs])
def test_a_dominance_that_loses_the_answer(ask, engine):
    with pytest.raises(SpaceError, match=r"dominance\(\(1, 1\)\) lets \(1, 4\).*Bits"):
        ask(keys(int), engine=engine)
    assert ask(keys(Bits), engine=engine)


@pytest.mark.parametrize("starts", [[(0, 0)], [(1, 1), (1, 4)]])
@pytest.mark.parametrize("cost", [1, (1, 0)])
@pytest.mark.parametrize("state_key", [None, tuple])
def test_a_dominance_that_loses_the_goal_itself(starts, cost, state_key):
    def successors(state):
        return [((1, 1), cost), ((1, 4), cost)] if state == (0, 0) else []

    space = Space(starts, successors, lambda s: s == (1, 1), None, lambda s: s, state_key=state_key)
    with pytest.raises(SpaceError, match=r"dominance\(\(1, 1\)\) lets \(1, 4\)"):
        solve(space)


def test_only_the_first_searches_are_repeated(monkeypatch):
    monkeypatch.setattr(doubts, "perf_counter", lambda: 0)
    asked, roads = [], ROADS | {"S": [("B", 1), ("G", 2)], "B": []}
    space = trip(B=math.inf)
    space.successors = lambda s: asked.append(s) or roads[s]
    for _ in range(100):
        solve(space, engine="interpreted")
    assert asked.count("B") == doubts.FIRST_SEARCHES


def test_data_that_changes_between_slices_is_no_fault():
    roads = {"S": [("A", 1)], "A": [("G", 9)], "G": []}
    search = Search(trip(roads), engine="interpreted")
    search.advance(1)
    roads["S"] = [("G", 1)]
    assert search.advance(9).cost == 10


def test_steps_that_no_longer_add_up(engine):
    tolls = [1]
    space = Space([0], lambda n: [(n + 1, tolls[0])], lambda n: n == 2)
    result, dag = solve(space, engine=engine), optimal_dag(space, engine=engine)
    tolls[0] = 3
    with pytest.raises(SpaceError, match="add up to 6, and not to 2"):
        result.steps  # noqa: B018
    with pytest.raises(SpaceError, match="no longer yields 1 at the same cost"):
        dag.steps(0)


@pytest.mark.parametrize(
    "how", [{"algorithm": "anytime", "limits": Limits(max_states=3)}, {"weight": math.inf}]
)
def test_an_unproved_path_costs_what_its_steps_do(how, engine):
    edges = [[(3, 5), (3, 4), (4, 2)], [], [], [(1, 5), (1, 1), (1, 5)], [(0, 4)]]
    guess = [3, math.inf, 0, 20, math.inf]
    space = Space([0], lambda n: edges[n], lambda n: n == 1, lambda n: guess[n])
    result = solve(space, engine=engine, admissible=False, **how)
    assert result.cost == sum(step.cost for step in result.steps) == 5


def test_a_way_back_that_leaves_out_a_move():
    back = {"G": [("S", 3)], "A": [("B", 1)], "B": [("S", 1)], "S": []}
    roads = {"S": [("B", 1), ("G", 3)], "B": [("A", 1)], "A": [("G", 0)], "G": []}
    space = Space(["S"], roads.get, "G".__eq__, goals=["G"], predecessors=back.get)
    with pytest.raises(SpaceError, match="predecessors must mirror it"):
        solve(space, "bidirectional")
