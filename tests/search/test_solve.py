"""`solve`, `Search`, `Limits` and `Result`, as a caller meets them."""

import pickle
import time
import warnings
from decimal import Decimal
from fractions import Fraction
from itertools import count
from math import inf, nan
from types import SimpleNamespace

import pytest

from graph_spaces import EXACT, INEXACT, Endless, Graph, OpenGrid, runs
from statesearch import Bits, Limits, OptionError, Search, Space, SpaceError, Status, solve

each_run = pytest.mark.parametrize(("algorithm", "engine"), runs(["bfs", *EXACT, *INEXACT]))
LINE = [(node, node + 1, 1) for node in range(12)]


def counting(goal=3, **hints):
    return Space([0], lambda n: [(n + 1, 1, "up")] * (n < 5), lambda n: n == goal, **hints)


def counts(result):
    return result.stats.expanded, result.stats.generated, result.stats.stored


@pytest.mark.parametrize(
    ("space", "ignore", "algorithm"),
    [
        (Graph(LINE, [0], [5]), [], "bfs"),
        (Graph([*LINE, (3, 9, 2)], [0], [5]), [], "dijkstra"),
        (Graph(LINE, [0], [5], {}), [], "astar"),
        (Graph(LINE, [0], [5], {}), ["heuristic"], "bfs"),
    ],
)
def test_what_auto_chooses(space, ignore, algorithm, engine):
    result = solve(space, engine=engine, ignore=ignore)
    assert (result.cost, result.stats.algorithm) == (5, algorithm)


def test_bfs_by_name_refuses_costs_that_differ(engine):
    with pytest.raises(SpaceError, match=r"successors\(3\) .* use dijkstra"):
        solve(Graph([*LINE, (3, 9, 2)], [0], [5]), "bfs", engine)


@pytest.mark.parametrize("cost", [0, 3, 0.1])
def test_bfs_takes_any_one_cost(cost, engine):
    space = Graph([(*edge[:2], cost) for edge in LINE], [0], [10])
    assert solve(space, "bfs", engine).cost == solve(space, "dijkstra", "interpreted").cost


def test_the_counts_mean_what_they_say(engine):
    space = Graph([(0, 1, 1), (0, 2, 1), (1, 2, 1), (1, 0, 1), (2, 3, 1)], [0], [3])
    assert counts(solve(space, "bfs", engine)) == (3, 5, 4)
    assert counts(solve(space, "dijkstra", engine)) == (3, 5, 4)


@pytest.mark.parametrize(
    ("algorithm", "middle"), [("bfs", 1), ("dijkstra", 1), ("astar", 2), ("idastar", 2)]
)
def test_how_ties_break(algorithm, middle, engine):
    space = Graph([(0, 1, 1), (0, 2, 1), (1, 3, 1), (2, 3, 1)], [0], [3], {0: 2, 1: 1, 2: 1})
    assert solve(space, algorithm, engine).path == [0, middle, 3]


@each_run
@pytest.mark.parametrize("size", [1, 5])
def test_advance_gives_the_same_search_in_slices(algorithm, engine, size):
    space = Graph(LINE, [0], [12])
    whole, search = solve(space, algorithm, engine), Search(space, algorithm, engine)
    assert search.advance(0) is None
    calls = next(calls for calls in count(1) if search.advance(size))
    result = search.advance(size)
    assert (result.path, counts(result)) == (whole.path, counts(whole))
    assert search.advance(0) is result
    assert (calls - 1) * size <= whole.stats.expanded <= calls * size


def test_the_time_between_slices_is_not_counted():
    search = Search(counting(), limits=Limits(max_seconds=0.2))
    assert search.advance(1) is None
    time.sleep(0.25)
    assert search.advance(10).cost == 3


def test_progress_rises_and_an_exception_in_it_stops_the_search(engine):
    reports = []

    def report(progress):
        reports.append(progress)
        if len(reports) == 2:
            raise StopAsyncIteration

    with pytest.raises(StopAsyncIteration):
        solve(Endless(), engine=engine, on_progress=report, limits=Limits(max_seconds=30))
    first, second = reports
    assert 0 < first.expanded < second.expanded <= second.generated
    assert first.lower_bound < second.lower_bound
    assert first.seconds < second.seconds
    assert second.engine == engine


def test_a_result_in_full():
    space = counting()
    result = solve(space)
    assert result.status is Status.SOLVED
    assert (result.solved, result.cost, result.lower_bound, result.limit) == (True, 3, 3, None)
    assert result.space is space
    assert result.closest == result.path == [0, 1, 2, 3]
    assert [(step.state, step.cost, step.label) for step in result.steps] == [
        (state, 1, "up") for state in (1, 2, 3)
    ]
    assert repr(result) == "<Result solved: cost=3, optimal=True, 3 expanded by bfs, interpreted>"


@pytest.mark.parametrize(("algorithm", "engine"), runs(["astar", "idastar", *INEXACT]))
def test_closest_leads_to_the_lowest_heuristic(algorithm, engine):
    space = Graph([*LINE[:4], (9, 9, 1)], [0], [9], {0: 5, 1: 3, 2: 1, 3: 1, 4: 2})
    result = solve(space, algorithm, engine)
    assert (result.status, result.path, result.steps) == ("unsolvable", [], [])
    assert result.closest == [0, 1, 2]


@each_run
def test_a_result_pickles(algorithm, engine):
    for limits in (None, Limits(max_cost=2)):
        result = solve(Graph(LINE, [0], [5]), algorithm, engine, limits)
        copy = pickle.loads(pickle.dumps(result))
        for name in ("status", "cost", "closest", "steps", "stats", "limit"):
            assert getattr(copy, name) == getattr(result, name)


@each_run
def test_a_path_at_exactly_max_cost_is_found(algorithm, engine):
    space = Graph(LINE, [0], [5])
    assert solve(space, algorithm, engine, Limits(max_cost=5)).cost == 5
    for most in (4, 4.9, Fraction(9, 2)):
        result = solve(space, algorithm, engine, Limits(max_cost=most))
        assert (result.limit, result.lower_bound) == ("max_cost", 5)
    assert solve(space, algorithm, engine, Limits(max_cost=0)).limit == "max_cost"


@each_run
def test_limits_that_cannot_bind_change_nothing(algorithm, engine):
    for huge in (inf, 10**30):
        assert solve(Graph(LINE, [0], [5]), algorithm, engine, Limits(*[huge] * 4)).cost == 5


@pytest.mark.parametrize("value", [-1, nan, "5", 1j, Decimal("NaN")], ids=repr)
@pytest.mark.parametrize("name", ["max_states", "max_seconds", "max_memory", "max_cost"])
def test_a_bad_limit_is_refused(name, value):
    with pytest.raises(OptionError, match=f"{name} must be a number, 0 or more"):
        Limits(**{name: value})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "djikstra"}, "did you mean 'dijkstra'"),
        ({"algorithm": "?"}, "choose from auto, bfs, dijkstra"),
        ({"algorithm": None}, "must be a name"),
        ({"engine": "compile"}, "did you mean 'compiled'"),
        ({"ignore": ["heuristics"]}, "did you mean 'heuristic'"),
        ({"limits": {"max_states": 5}}, r"must be a Limits\(\.\.\.\)"),
        ({"weight": 2}, "belongs to the algorithm weighted-astar"),
        ({"algorithm": "astar", "width": 2}, "belongs to the algorithm beam"),
        ({"algorithm": "weighted-astar", "weight": 0.5}, "1 or more"),
        ({"algorithm": "weighted-astar", "weight": nan}, "1 or more"),
        ({"algorithm": "beam", "width": 1.5}, "whole number"),
    ],
    ids=str,
)
def test_a_bad_option_is_refused(options, message):
    with pytest.raises(OptionError, match=message):
        solve(counting(), **options)


@pytest.mark.parametrize(
    ("space", "message"),
    [
        (OpenGrid, "is a class; pass an instance"),
        (object(), r"no starts\(\) method"),
        (SimpleNamespace(starts=list, successor=print, is_goal=print), r"is successor\(\) meant"),
        (SimpleNamespace(starts=[0], successors=print, is_goal=print), "starts must be a method"),
        (Space(lambda: 0, print, print), r"write \[0\]"),
        (Space([0], lambda n: None, lambda n: False), "returned None"),
        (counting(heuristic=lambda n: nan), r"heuristic\(0\) returned nan"),
        (counting(heuristic=lambda n: None), r"heuristic\(0\) returned None"),
        (counting(dominance=lambda n: n), r"must return \(place, resources\)"),
        (counting(dominance=lambda n: ([n], 0)), "returned the place .* not hashable"),
        (counting(dominance=lambda n: (n, "many")), "must be a number, a frozenset"),
        (counting(dominance=lambda n: (0, (n,) * (n + 1))), "cannot be compared"),
        (counting(dominance=lambda n: (0, Bits(1) if n else 1)), "cannot be compared"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_space_is_told_why(space, message):
    with pytest.raises(SpaceError, match=message):
        solve(space)


@pytest.mark.parametrize("algorithm", ["bfs", *EXACT, *INEXACT])
@pytest.mark.parametrize("error", [TypeError, KeyError])
def test_an_exception_of_the_space_comes_through(algorithm, error):
    def moves(number):
        raise error("mine")

    with pytest.raises(error, match="mine"):
        solve(Space([0], moves, lambda n: n == 1, goals=[1], predecessors=moves), algorithm)


@pytest.mark.parametrize(
    ("slip", "name"),
    [("heuristics", "heuristic"), ("dominence", "dominance"), ("predecessor", "predecessors")],
)
def test_a_near_miss_is_warned_of_at_the_call(slip, name):
    methods = {"starts": lambda s: [0], "successors": lambda s, n: [], "is_goal": lambda s, n: True}
    space = type("Slip", (), {**methods, slip: lambda s, n: 0})()
    with pytest.warns(UserWarning, match=rf"{slip}\(\) is never called; .* {name}\(\)") as caught:
        solve(space)
    assert caught[0].filename == __file__


def test_ordinary_names_are_not_warned_of():
    class Plain(OpenGrid):
        heuristic = None
        goal = (1, 1)

        def distance(self, cell):
            return 0

    with warnings.catch_warnings(action="error"):
        assert solve(Plain(2)).stats.algorithm == "bfs"


@pytest.mark.parametrize(
    ("first", "second", "stored"),
    [
        (3, 2.5, 1),
        (2, 3, 2),
        (frozenset("ab"), frozenset("a"), 1),
        (frozenset("ab"), frozenset("c"), 2),
        (Bits(0b110), Bits(0b010), 1),
        (Bits(0b110), Bits(0b001), 2),
        ((2, 2), (2, 1), 1),
        ((2, 1), (1, 2), 2),
    ],
)
@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra"])
def test_which_resources_cover_which(first, second, stored, algorithm):
    space = Space([0, 1], lambda n: [], lambda n: False, None, lambda n: (0, (first, second)[n]))
    assert solve(space, algorithm).stats.stored == stored
    assert solve(space, algorithm, ignore="dominance").stats.stored == 2


def test_a_negative_heuristic_does_not_end_the_search_early(engine):
    space = Graph([(0, 2, 10), (0, 1, 1), (1, 3, 1)], [0], [2, 3], {2: -20})
    assert solve(space, "astar", engine).cost == solve(space, "idastar", engine).cost == 2


def test_idastar_holds_only_a_path_and_its_siblings(engine):
    tree = [(node, 2 * node + side, 1) for node in range(255) for side in (1, 2)]
    result = solve(Graph(tree, [0], [255]), "idastar", engine)
    assert (result.cost, result.stats.stored) == (8, 17)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"goals": None}, r"the space has no goals\(\)$"),
        ({"predecessors": None}, r"the space has no predecessors\(\)$"),
        ({"goals": [4]}, r"is_goal\(4\) is false"),
        ({"goals": [[3]]}, "use a tuple"),
        ({"is_goal": lambda n: n in (0, 3)}, r"is_goal\(0\) is true, but goals\(\) leaves"),
        ({"predecessors": lambda n: [(0, 0)]}, r"predecessors\(3\) yielded 0, from which"),
        ({"predecessors": lambda n: [(n - 1, 0)]}, "does not mirror successors"),
        ({"predecessors": lambda n: [(n - 1, -1)]}, r"predecessors\(3\) yielded the cost -1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bidirectional_checks_the_way_back(changes, message):
    parts = {"is_goal": lambda n: n == 3, "goals": [3], "predecessors": lambda n: [(n - 1, 1)]}
    with pytest.raises(SpaceError, match=message):
        solve(Space([0], lambda n: [(n + 1, 1)], **parts | changes), "bidirectional")


def test_bidirectional_proves_an_endless_space_unsolvable_from_the_other_end():
    def predecessors(n):
        return [(n - 1, 1), (n - 2, 1)] * (n > -9)

    space = Space([0], lambda n: [(n + 1, 0)], (-1).__eq__, goals=[-1], predecessors=predecessors)
    assert solve(space, "bidirectional", limits=Limits(max_states=100)).status == "unsolvable"


def test_bidirectional_expands_far_less_where_the_space_branches():
    def flips(mask):
        return [(mask ^ 1 << bit, 1) for bit in range(14)]

    space = Space([0], flips, (63).__eq__, goals=[63], predecessors=flips)
    both, one = solve(space, "bidirectional"), solve(space, "bfs", "interpreted")
    assert both.cost == one.cost == 6
    assert both.stats.expanded < one.stats.expanded / 5


def test_auto_skips_bfs_where_the_first_moves_differ_in_cost(engine, monkeypatch):
    monkeypatch.setattr("statesearch.search.driver.Driver._change_algorithm", None)
    result = solve(Graph([(0, 1, 5), (0, 2, 1), (2, 1, 1)], [0], [1]), engine=engine)
    assert (result.cost, result.stats.algorithm) == (2, "dijkstra")


def test_a_start_that_is_a_goal_is_found_whatever_the_moves_of_another():
    space = Space([0, -1], lambda n: ((m, m) for m in count(1)), lambda n: n == -1)
    assert solve(space, limits=Limits(max_states=100)).path == [-1]
