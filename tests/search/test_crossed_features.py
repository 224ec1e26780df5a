"""Where features meet, the answer is networkx's, or else a refusal that the manual gives.

A *row* has one value of each feature, and every two values share a row. Each row is interpreted,
and most are compiled too. To look further, set CROSSING_SEED to another number, which compiles
every row, or CROSSING_WAYS to 3 for triples.
"""

import math
import os
import random
from collections import Counter, namedtuple
from itertools import combinations, islice, product
from unittest import mock

import networkx as nx
import pytest

import statesearch
from search.crossed_spaces import COSTS, END, RESOURCES, STATES, World, weight
from search.shared_spaces import share_at_once
from statesearch import OptionError, Search, SpaceError
from statesearch.core.settings import Settings
from statesearch.engines.algorithms import BUILT_IN
from statesearch.engines.compiled.shards.team import Threads
from statesearch.questions.question import Question
from statesearch.questions.survey import survey
from statesearch.search.auto import histories, policy

SEED = int(os.environ.get("CROSSING_SEED", 0))
WAYS = int(os.environ.get("CROSSING_WAYS", 2))
WORLDS = 6 if SEED else 2  # for each row

SEARCHES = ["solve", "Search"]
TABLES = ["distances", "to_goal", "survey"]
QUESTIONS = [*TABLES, "optimal_dag", "shortest_paths", "tradeoffs", "count_paths"]
HEURISTICS = ["int", "float", "with inf", "tuple", "guess"]
FEATURES = {
    "question": SEARCHES + QUESTIONS,
    "algorithm": ["auto", *BUILT_IN],
    "state": list(STATES),
    "cost": list(COSTS),
    "lengths": ["equal", "varied"],
    "objective": ["least", "cost so far", "gains"],
    "heuristic": [None, *HEURISTICS],
    "dominance": [None, *RESOURCES],
    "threads": [1, 3],
}
Row = namedtuple("Row", FEATURES)


def crossed(**values):
    """Each way to choose one value of each feature, as a set of (feature, value)."""
    return {frozenset(zip(values, each, strict=True)) for each in product(*values.values())}


def other_than(feature, *values):
    return [value for value in FEATURES[feature] if value not in values]


# No call has the arguments for these.
IMPOSSIBLE = (
    crossed(question=QUESTIONS, algorithm=BUILT_IN)
    | crossed(question=QUESTIONS, objective=["gains"])
    | crossed(question=QUESTIONS, heuristic=["guess"])
    | crossed(question=other_than("question", "solve", *TABLES), threads=[3])
)
# The hint goes unused.
UNUSED = (
    crossed(heuristic=HEURISTICS, algorithm=["bfs", "dijkstra", "bidirectional"])
    | crossed(heuristic=HEURISTICS, question=[*TABLES, "tradeoffs", "count_paths"])
    | crossed(dominance=RESOURCES, algorithm=["idastar", "bidirectional"])
    | crossed(dominance=RESOURCES, question=other_than("question", *SEARCHES, "tradeoffs"))
)
ONE_THREAD = (
    crossed(threads=[3], algorithm=["bidirectional", "weighted-astar", "beam"])
    | crossed(threads=[3], algorithm=["acyclic", "anytime"])
    | crossed(threads=[3], objective=["gains"])
    | crossed(threads=[3], heuristic=["guess"])
)
NOT_COMPILED = crossed(cost=["Fraction"])
# By what the error says.
REFUSED = {
    "needs equal costs": crossed(algorithm=["bfs"], lengths=["varied"]),
    "needs dominance": crossed(question=["tradeoffs"], dominance=[None]),
    "must be a tuple": crossed(cost=["tuple"], heuristic=["int", "float"]),
    "a tuple|a number|are tuples": crossed(cost=other_than("cost", "tuple"), heuristic=["tuple"]),
    "cannot take admissible=False": crossed(heuristic=["guess"], algorithm=["idastar"]),
    "cannot take maximize=True": crossed(
        objective=["gains"], algorithm=other_than("algorithm", "auto", "acyclic", "anytime")
    ),
    "cannot take costs that are tuples": crossed(cost=["tuple"], algorithm=["bidirectional"])
    | crossed(
        cost=["tuple"], question=other_than("question", *SEARCHES, "distances", "count_paths")
    ),
    "requires the cost so far": crossed(objective=["cost so far"], algorithm=["bidirectional"])
    | crossed(objective=["cost so far"], question=other_than("question", *SEARCHES, "distances")),
}
# A row with one of these says little of its other features.
SPECIAL = UNUSED.union(ONE_THREAD, NOT_COMPILED, *REFUSED.values())


def subsets(chosen, *sizes):
    return {frozenset(each) for size in sizes for each in combinations(chosen, size)}


def within(row, table):
    return subsets(row._asdict().items(), 1, 2) & table


def wanted_combinations():
    """Those that a call can have, in an order that is the same in every process."""
    for features in combinations(FEATURES, WAYS):
        for values in product(*map(FEATURES.get, features)):
            chosen = frozenset(zip(features, values, strict=True))
            if not subsets(chosen, 2) & IMPOSSIBLE:
                yield chosen


def is_worth_compiling(combination):
    """To compile each form of state for each algorithm and question would double the time."""
    features = dict(combination).keys()
    is_costly = features in ({"state", "algorithm"}, {"state", "question"})
    return not subsets(combination, 2) & UNUSED and (SEED or not is_costly)


def covering_rows():
    """Each row, and whether to compile it. It grows from a combination that is still missing."""
    rng = random.Random(SEED)
    wanted = sorted(wanted_combinations(), key=lambda each: not is_worth_compiling(each))
    missing = set(wanted)

    def merit(chosen, new):
        pairs = {frozenset([new]), *(frozenset([new, old]) for old in chosen)}
        gain = sum(each | {new} in missing for each in subsets(chosen, WAYS - 1))
        return -len(pairs & IMPOSSIBLE), -len(pairs & SPECIAL), gain, rng.random()

    def grown(first):
        chosen = dict(first)
        for feature in rng.sample(list(FEATURES), len(FEATURES)):
            if feature not in chosen:
                merits = {merit(chosen.items(), (feature, v)): v for v in FEATURES[feature]}
                chosen[feature] = merits[max(merits)]
        return Row(**chosen)

    def tested_by(row):
        special = within(row, SPECIAL)
        return {c for c in subsets(row._asdict().items(), WAYS) if all(s <= c for s in special)}

    for first in wanted:
        if first in missing:
            tries = (grown(first) for _ in range(20))
            for row in (row for row in tries if not within(row, IMPOSSIBLE)):
                if first in tested_by(row):
                    break
            missing -= {first, *tested_by(row)}
            yield row, is_worth_compiling(first)


def refusals(row):
    """What the error may say. A hint that goes unused is not refused."""
    unused = {feature for pair in within(row, UNUSED) for feature, _ in pair}
    row = row._replace(heuristic=None) if "heuristic" in unused else row
    return [message for message, table in REFUSED.items() if within(row, table)]


ROWS = dict(covering_rows())
COMPILED_ROWS = [row for row, is_compiled in ROWS.items() if is_compiled]


def name(row):
    return "-".join(map(str, row)).replace(" ", "_")


def test_all_features_meet():
    def met_in(rows):
        return set().union(*(subsets(row._asdict().items(), WAYS) for row in rows))

    wanted = set(wanted_combinations())
    assert met_in(ROWS) == wanted
    assert met_in(COMPILED_ROWS) >= set(filter(is_worth_compiling, wanted))
    values = {(feature, value) for feature in FEATURES for value in FEATURES[feature]}
    assert set().union(*met_in(COMPILED_ROWS)) == values  # so each meets every engine


@pytest.mark.parametrize("row", ROWS, ids=name)
def test_interpreted(row):
    check(row, "interpreted")


@pytest.mark.thorough
@pytest.mark.parametrize("row", COMPILED_ROWS, ids=name)
def test_compiled(row, monkeypatch, eager_auto):
    """Small searches are made to take the ways of large ones."""
    share_at_once(monkeypatch)
    monkeypatch.setattr("statesearch.engines.compiled.shards.subtrees.LEAST_TOP", 0)
    monkeypatch.setattr("statesearch.engines.compiled.shards.subtrees.TOP_SHARE", 0.5)
    with monkeypatch.context() as patch:
        patch.setattr("statesearch.engines.compiled.host.readout.MANY_VISITS", 0)
        patch.setattr("statesearch.engines.compiled.shards.table.MANY_VISITS", 0)
        check(row, "compiled")
    monkeypatch.setattr(histories, "_histories", {})
    monkeypatch.setattr(policy, "GLANCE", 0)
    monkeypatch.setattr(policy, "WAIT", 0)
    check(row, "auto")


@pytest.mark.parametrize(
    "row",
    [
        Row("solve", "bfs", "tuple", "int", "equal", "least", None, "frozenset", 1),
        Row("to_goal", "auto", "int", "int", "equal", "least", None, None, 3),
        Row("solve", "astar", "int", "tuple", "varied", "least", "with inf", None, 1),
    ],
    ids=name,
)
def test_compiled_rows_that_once_failed(row, monkeypatch, eager_auto):
    test_compiled(row, monkeypatch, eager_auto)


def check(row, engine):
    ask, errors = globals()[f"check_{row.question.lower()}"], refusals(row)
    reads_costs = row.question != "count_paths"
    is_compiled = engine != "interpreted" and not (reads_costs and within(row, NOT_COMPILED))
    if engine == "compiled" and not is_compiled:
        errors.append("not compiled")
    threads = row.threads if is_compiled and not within(row, ONE_THREAD) else 1
    for seed in range(WORLDS):
        world = World(row, f"{SEED} {seed} {name(row)}")
        if world.best == math.inf and (row.cost, row.heuristic) == ("tuple", "with inf"):
            continue  # the search ends at its starts, and never learns that the costs are tuples
        if errors:
            with pytest.raises((SpaceError, OptionError), match="|".join(errors)):
                ask(world, engine)
            return
        with spy(Threads, "__init__") as started:
            stats = ask(world, engine)
        assert stats.engine == ("compiled" if is_compiled else "interpreted"), stats.engine_reason
        assert (started.call_args.args[1] if started.called else 1) == threads
        # Of IDA*'s threads, the first to come may take every subtree.
        assert stats.threads == threads or row.algorithm == "idastar", stats.engine_reason


def spy(cls, method):
    return mock.patch.object(cls, method, autospec=True, side_effect=getattr(cls, method))


def options(row):
    width = {"width": 3} if row.algorithm == "beam" else {}
    return {"maximize": row.objective == "gains", "admissible": row.heuristic != "guess", **width}


def check_solve(world, engine):
    row = world.row
    result = statesearch.solve(
        world.space, row.algorithm, engine, threads=row.threads, **options(row)
    )
    return check_result(world, result)


def check_search(world, engine):
    search = Search(world.space, world.row.algorithm, engine, **options(world.row))
    while (result := search.advance(3)) is None:
        pass
    return check_result(world, result)


def check_result(world, result):
    row = world.row
    low, high = sorted(
        world.sign * bound(each) for each in (result.lower_bound, result.upper_bound)
    )
    assert low <= world.best <= high
    if not result.solved:
        assert result.limit == "width" or (result.status, world.best) == ("unsolvable", math.inf)
        return result.stats
    check_path(world, result)
    cost = world.sign * weight(result.cost)
    assert result.optimal or row.heuristic == "guess" or row.algorithm in ("beam", "weighted-astar")
    assert cost == world.best or not result.optimal
    if row.algorithm == "weighted-astar" and row.heuristic != "guess":
        assert cost <= 2 * world.best
    if row.threads == 1:  # both engines break ties alike
        interpreted = statesearch.solve(world.space, row.algorithm, "interpreted", **options(row))
        assert (result.path, repr(result.cost)) == (interpreted.path, repr(interpreted.cost))
    return result.stats


def bound(cost):
    return cost[0] if isinstance(cost, tuple) and math.isinf(cost[0]) else weight(cost)


def check_path(world, result):
    path = numbers(world, result.path)
    assert path[0] in world.starts and nx.is_path(world.graph, [*path, END])
    assert sum(weight(step.cost) for step in result.steps) == weight(result.cost)


def numbers(world, states):
    return tuple(map(world.number, states))


def check_table(world, table, expected):
    assert {world.number(state): weight(cost) for state, cost in table.items()} == expected
    assert list(map(weight, table.values())) == sorted(expected.values())
    assert {n: weight(table[world.state(n)]) for n in expected} == expected


def check_distances(world, engine):
    table = statesearch.distances(world.space, engine=engine, threads=world.row.threads)
    check_table(world, table, world.from_starts)
    for state in table:
        path = numbers(world, table.path(state))
        assert path[0] in world.starts and path[-1] == world.number(state)
        assert world.period or nx.path_weight(world.graph, path, "weight") == weight(table[state])
    return table.stats


def solvable(world):
    return {n: world.to_goal[n] for n in world.from_starts if n in world.to_goal}


def check_to_goal(world, engine):
    threads = world.row.threads
    table = statesearch.distances(world.space, engine=engine, threads=threads, to_goal=True)
    check_table(world, table, solvable(world))
    for state, cost in table.items():
        path = [*numbers(world, table.path(state)), END]
        assert (path[0], nx.path_weight(world.graph, path, "weight")) == (world.number(state), cost)
    return table.stats


def optimal_paths(world):
    return {path for path, cost in world.paths().items() if cost == world.best}


def check_survey(world, engine):
    found = survey(world.space, Settings(engine=engine, threads=world.row.threads), None)
    assert found.states == len(world.from_starts) == found.dead_ends + len(solvable(world))
    assert found.goals == len(world.from_starts.keys() & world.goals())
    assert found.layers == Counter(world.from_starts.values())
    assert found.hardest_cost == max(solvable(world).values(), default=None)
    assert found.optimal_paths == len(optimal_paths(world))
    return found.stats


def check_optimal_dag(world, engine):
    dag, paths = statesearch.optimal_dag(world.space, engine=engine), optimal_paths(world)
    assert (dag.cost, dag.count()) == (world.best if paths else None, len(paths))
    assert {numbers(world, path) for path in dag.paths()} == paths
    assert set(numbers(world, dag.states)) == set().union(*paths)
    return dag.stats


def check_shortest_paths(world, engine):
    paths = world.paths()
    with spy(Question, "account") as account:  # with no path, there are no stats to read
        results = list(islice(statesearch.shortest_paths(world.space, engine=engine), 12))
    assert [result.cost for result in results] == sorted(paths.values())[:12]
    found = {numbers(world, result.path): result.cost for result in results}
    assert len(found) == len(results) and found.items() <= paths.items()
    return account.call_args_list[0].args[1]  # a later search may be a trial of the heuristic


def check_tradeoffs(world, engine):
    front = statesearch.tradeoffs(world.space, engine=engine)
    mask, resources = RESOURCES[world.row.dominance]
    points = {(cost, n & mask) for n, cost in world.from_starts.items() if n in world.goals()}

    def beats(ours, theirs):
        (cost, left), (their_cost, their_left) = ours, theirs
        has_as_much = left & 12 >= their_left & 12 and not their_left & ~left & 3
        return ours != theirs and cost <= their_cost and has_as_much

    found = [(result.cost, world.number(result.path[-1]) & mask) for result in front]
    assert sorted(found) == sorted(p for p in points if not any(beats(q, p) for q in points))
    assert front.resources == [resources(left) for _, left in found]
    for result in front:
        check_path(world, result)
    return front.stats


def check_count_paths(world, engine):
    with spy(Question, "account") as account:
        assert statesearch.count_paths(world.space, engine=engine) == len(world.paths())
    return account.call_args.args[1]
