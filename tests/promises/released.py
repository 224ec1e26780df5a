"""Records what a release promises. With that release on the path, run this file in this folder.

It writes the release's public API, and a pickle of results with the facts that they must keep.
"""

import dataclasses
import importlib
import inspect
import pickle
import sys
from pathlib import Path

import statesearch
import statesearch.testing
from statesearch import Algorithm, Limits, Source, Space, from_networkx, solve
from statesearch.plugin.discovery import load_plugin
from statesearch.stored import FORMAT

PLUGINS = [
    *("graph", "health_walk", "k_eliminations", "keys_and_doors", "maze", "movingai", "rcsp"),
    *("sliding_puzzle", "wall_break_k", "wall_break_once"),
]


def public_api():
    """For each public name and member, its parameters without their annotations; or None."""
    modules = {"": statesearch, "testing.": statesearch.testing}
    named = {p + name: getattr(m, name) for p, m in modules.items() for name in m.__all__}
    space = Space([0], lambda n: [], lambda n: True, dominance=lambda n: (n, 0))
    for question in ("distances", "optimal_dag", "tradeoffs", "cross_check"):
        named[f"{question}()"] = type(named[question](space))
    api = {}
    for name, value in named.items():
        api[name] = None if name.endswith("()") else _parameters(value)
        for member in _members(value) if inspect.isclass(value) else ():
            api[f"{name}.{member}"] = _parameters(getattr(value, member, None))
    return dict(sorted(api.items()))


def _members(cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("statesearch")]
    fields = (
        [each.name for each in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    )
    names = {*fields, *(name for base in ours for name in vars(base))}
    return [name for name in names if not name.startswith("_")]


def _parameters(value):
    function = value.__init__ if inspect.isclass(value) else value
    if not inspect.isfunction(function) or getattr(value, "_is_protocol", False):
        return None
    if not function.__module__.startswith("statesearch") or hasattr(value, "__members__"):
        return None
    stars = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**", "KEYWORD_ONLY": "*:"}
    return [
        stars.get(each.kind.name, "") + each.name + _default(each.default)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]


def _default(value):
    if value is inspect.Parameter.empty:
        return ""
    return f"={value!r}" if isinstance(value, int | float | str | tuple | None) else "=..."


def api_text():
    """A line for each name. `*:` marks a parameter that is keyword-only."""
    lines = (n if each is None else f"{n}: {'; '.join(each)}" for n, each in public_api().items())
    return "".join(line.rstrip() + "\n" for line in lines)


def doubling(n):
    return [(n + 1, 1, "add"), (2 * n, 1, "double")] if n < 20 else []


def is_ten(n):
    return n == 10


def depth_first(task):
    paths = [[start] for start in task.starts]
    while not task.is_goal((path := paths.pop())[-1]):
        edges = yield path[-1]
        paths += [[*path, child] for child, _ in edges]
    return path


def facts(result):
    """What a result says, in plain values."""
    steps = [(_plain(state), cost, label) for state, cost, label in result.steps]
    outcome = (str(result.status), result.cost, result.optimal, result.lower_bound, result.limit)
    return (
        *outcome,
        list(map(_plain, result.closest)),
        steps,
        dataclasses.astuple(result.stats)[:8],
    )


def _plain(state):
    return tuple(state) if isinstance(state, tuple) else state


def results():
    import networkx

    space = Space([1], doubling, is_ten, goals=[10])
    yield "Space", solve(space)
    yield "Space, compiled", solve(space, "dijkstra", "compiled")
    yield "Space, at a limit", solve(space, engine="compiled", limits=Limits(max_cost=2))
    yield "an added algorithm", solve(space, Algorithm("Depth first", depth_first))
    yield "from_networkx", solve(from_networkx(networkx.path_graph(3), 0, 2))
    for name in PLUGINS:
        problem = importlib.import_module(f"statesearch_plugins.{name}").statesearch_problem()
        for number, example in enumerate(problem.examples):
            source = Source(example.text, "example", Path(), example.options)
            space = next(iter(load_plugin(name.replace("_", "-")).cases(source)))
            engine = "interpreted" if number % 2 else "compiled"
            yield f"{name} {number}", solve(space, problem.algorithm, engine)


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from promises import released  # so that the pickle names this module

    version = statesearch.__version__
    Path(f"api-{version}.txt").write_text(released.api_text())
    samples = {name: (result, facts(result)) for name, result in released.results()}
    Path(f"format-{FORMAT}-plugins.pickle").write_bytes(pickle.dumps(samples))
