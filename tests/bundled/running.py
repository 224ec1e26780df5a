"""Runs a bundled plugin in this process."""

import json
from functools import cache

import pytest

from statesearch import InputError, Source, solve
from statesearch.plugin import discovery

load_plugin = cache(discovery.load_plugin)  # each call would list the entry points again


def spaces(name, source, /, **options):
    if isinstance(source, str):
        source = Source(source, "in", options=options)
    return list(load_plugin(name).spaces(source))


def results(name, source, engine="interpreted", /, **options):
    algorithm = load_plugin(name).problem.algorithm
    return [solve(space, algorithm, engine) for space in spaces(name, source, **options)]


def answers(name, source, engine="interpreted", /, **options):
    return list(map(load_plugin(name).answer, results(name, source, engine, **options)))


def refusal(name, source, /, **options):
    with pytest.raises(InputError) as caught:
        spaces(name, source, **options)
    return str(caught.value)


def texts(name):
    return load_plugin(name).problem.inputs()


def public_cases(folder, name):
    lines = (folder / "cases" / f"{name}.jsonl").read_text().splitlines()
    return [(case["input"], case["expected"]) for case in map(json.loads, lines)]


def table(path):
    return [line.split("\t") for line in path.read_text().splitlines()[1:]]
