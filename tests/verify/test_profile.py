import json
import random
import re
from dataclasses import dataclass
from typing import NamedTuple

import pytest

from statesearch import Bits, Grid, Limits, Source, Space, cross_check, profile
from statesearch.plugin.discovery import load_plugin
from statesearch.verify.profiling import profile as profiling

FIELD = Grid([bytes(4)] * 4)


@pytest.fixture(autouse=True)
def small(monkeypatch, request):
    monkeypatch.setattr(profiling, "PART_STATES", 600)
    monkeypatch.setattr(profiling, "SECONDS", 600)
    if "compile" not in request.node.name:
        monkeypatch.setattr(profiling, "refusals", lambda space, settings: [])


class Walker(NamedTuple):
    row: int
    col: int
    steps: int


def counting(is_goal, **hints):
    def successors(state):
        return [(Walker(*cell, state.steps + 1), 1) for cell in FIELD.neighbors(*state[:2])]

    return Space([Walker(0, 0, 0)], successors, is_goal, **hints)


def hints_in(found):
    return re.findall(r"`def (\w+)\(self, state\): return (.*?)`", " ".join(found.advice))


def maze(size):
    rng = random.Random(size)
    rows = [[int(rng.random() < 0.4) for _ in range(size)] for _ in range(size)]
    rows[0][0] = rows[-1][-1] = 0
    return rows


@pytest.mark.parametrize(
    ("name", "text", "resource"),
    [
        ("wall-break-once", "3 4\n0100\n0001\n0100\n", "state.breaks_left"),
        ("k-eliminations", f"{maze(7)}\n3", "state.breaks_left"),
        ("k-eliminations", f"{maze(16)}\n6", "state.breaks_left"),  # larger than the part
        ("health-walk", f"{maze(6)}\n6", "state.health"),
        ("keys-and-doors", '["@..aA","..B#.","....b"]', "Bits(state.keys)"),
    ],
)
def test_it_finds_the_dominance_that_was_removed(name, text, resource):
    (space,) = load_plugin(name).spaces(Source(text))
    found = profile(Space(space.starts, space.successors, space.is_goal))
    assert hints_in(found) == [("dominance", f"(state.row, state.col), {resource}")]
    assert "evidence, not proof" in " ".join(found.advice)
    assert hints_in(profile(space)) == []


def test_a_step_counter_is_named_and_left_out_of_the_key():
    found = profile(counting(lambda state: state[:2] == (3, 3), heuristic=lambda s: 3 - s.row))
    assert found.advice[0].startswith("state.steps multiplies")
    assert hints_in(found) == [("state_key", "(state.row, state.col)")]
    assert found.heuristic == pytest.approx(0.5, abs=0.1)
    assert sum(found.methods.values()) == pytest.approx(1)


def test_a_search_that_ends_at_a_limit():
    found = profile(counting(lambda state: False), Limits(max_states=500))
    assert found.search.startswith("Stopped by max_states") and found.heuristic is None
    assert found.fields["row"] == 4 and found.fields["steps"] > 50 and 2 < found.branching < 4
    assert found.advice[0].startswith("state.steps multiplies") and not hints_in(found)


@pytest.mark.parametrize(
    "is_goal",
    [lambda s: s == (3, 3, 12), lambda s: s[:2] == (3, 3) and s.steps % 5 == 0],
    ids=["exactly", "a multiple"],
)
def test_no_hint_where_the_counter_matters(is_goal):
    assert hints_in(profile(counting(is_goal))) == []


def test_no_hint_where_more_is_not_better():
    def successors(state):
        at, load = state
        if at < 6:
            yield from (((at + 1, load + more), 1) for more in (0, 1))

    assert hints_in(profile(Space([(0, 0)], successors, lambda state: state == (6, 3)))) == []


def test_fuel_that_can_be_bought_and_a_count_where_less_is_better():
    @dataclass(frozen=True)
    class Car:
        town: int
        fuel: int
        tolls: int

    def successors(car):
        if car.fuel < 3:
            yield Car(car.town, car.fuel + 1, car.tolls), 1
        for toll in (0, 1) if car.fuel and car.town < 6 else ():
            if car.tolls + toll <= 2:
                yield Car(car.town + 1, car.fuel - 1, car.tolls + toll), 3 - toll * (-1) ** car.town

    parts = [Car(0, 3, 0)], successors, lambda car: car.town == 6
    ((_, code),) = hints_in(profile(Space(*parts)))
    assert code == "state.town, (state.fuel, -state.tolls)"
    assert cross_check(Space(*parts, dominance=eval(f"lambda state: ({code})", {"Bits": Bits})))


@pytest.mark.thorough
def test_each_method_that_does_not_compile_is_named():
    def successors(n):
        yield n + 1, len(re.findall("1", str(n)))

    advice = profile(Space([0], successors, lambda n: json.dumps(n) == "5", lambda n: 0)).advice
    assert [each.split()[0] for each in advice if "not compile" in each] == [
        "successors",
        "is_goal",
    ]


def test_the_command_and_the_pointer_to_it(cli):
    stopped = cli("run", "k-eliminations", "--max-states", 2, input="[[0,0],[0,0]] 1")
    assert "statesearch profile" in stopped.stderr
    done = cli("profile", "k-eliminations", "--json", input="[[0,1],[0,0]] 1")
    record = json.loads(done.stdout)
    assert done.exit_code == 0 and record["fields"]["row"] == 2
    assert record.keys() >= {"methods", "branching", "heuristic", "advice"}


def test_bare_neighbors_and_states_with_a_key():
    def neighbors(state):
        at, fuel, trail = state
        ahead = [(at + 1, fuel), (at + 2, fuel - 1), (at + 1, fuel - 1)]
        return [[to, left, [*trail, at]] for to, left in ahead if left >= 0 and at < 8]

    space = Space(
        [[0, 2, []]],
        neighbors=neighbors,
        is_goal=lambda s: s[0] >= 8,
        state_key=lambda s: tuple(s[:2]),
    )
    found = profile(space)
    assert list(found.fields) == [0, 1, 2] and {"neighbors", "state_key"} <= found.methods.keys()
