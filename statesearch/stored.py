"""The stored format: what a pickle of a result, an answer, a grid or limits holds.

A pickle names `blank` and a class's key in `CLASSES`, and holds a format number and plain data, so
private modules are free to move. Formats 1 and 2 dumped each object's attributes under its private
name. Only `MOVED` and the upgrades below know those.
"""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

TYPE_CHECKING = False  # every program imports this, and `typing` is slow to load
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

FORMAT = 3
CLASSES = {
    "Distances": "questions.reach",
    "FrozenGraph": "graphs.frozen",
    "GraphSpace": "graphs.frozen",
    "GraphView": "graphs.view",
    "Grid": "grid.grid",
    "KeyedDag": "questions.dag",
    "KeyedDistances": "questions.reach",
    "Limits": "limits",
    "OptimalDag": "questions.dag",
    "Result": "result",
    "Tradeoffs": "questions.pareto",
    "_NearestTarget": "graphs.arguments",
}


class Stored:
    """A class that users pickle. Its key in `CLASSES` is its name."""

    def _to_data(self) -> dict[str, Any]:
        return dict(vars(self))

    def _from_data(self, data: dict[str, Any]) -> None:
        vars(self).update(data)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        cls: Any = type(self)
        is_ours = cls.__module__.startswith("statesearch.")
        return blank, (cls.__name__ if is_ours else cls,), {"format": FORMAT, **self._to_data()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        data = dict(state)
        number = data.pop("format", None)
        if number is not None and number > FORMAT:
            raise ValueError(f"this pickle has format {number}; upgrade statesearch to open it")
        if number is None:
            names = (base.__name__ for base in type(self).__mro__)
            data = next((_UPGRADES[name] for name in names if name in _UPGRADES), dict)(data)
        self._from_data(data)


def blank(key: Any) -> object:
    """An instance for `__setstate__` to fill. A user's subclass is its own key."""
    cls = getattr(import_module(f"statesearch.{CLASSES[key]}"), key) if key in CLASSES else key
    return cls.__new__(cls)


# Formats 1 and 2.

# By old module and name: where a class is now. An upgrade reads only the attributes of the others.
MOVED = {
    "statesearch.run": {"VisitLog": "statesearch.core.visits:VisitLog"},
    "statesearch.core.run": {"VisitLog": "statesearch.core.visits:VisitLog"},
    "statesearch.graphs.queries": {"BackendGraph": "types:SimpleNamespace"},
    "statesearch.plugin.source": {  # a result holds its space, which may hold its input
        "Source": "statesearch.inputs.source:Source",
        "_Options": "statesearch.inputs.source:_Options",
    },
    "statesearch.questions.optimal": {
        "OptimalDag": "statesearch.questions.dag:OptimalDag",
        "_Graph": "types:SimpleNamespace",
    },
    "statesearch.verify.oracle": {"_GraphView": "statesearch.graphs.view:GraphView"},
}


def moved_from(module: str) -> Callable[[str], Any]:
    """The `__getattr__` of a module in `MOVED`."""

    def find(name: str) -> Any:
        if name not in MOVED[module]:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        home, _, name = MOVED[module][name].partition(":")
        return getattr(import_module(home), name)

    return find


class _GoneModules:
    """The import system asks this last, so it stands in only for modules that no longer exist."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = moved_from(module.__name__)


def _upgrade_result(old: dict[str, Any]) -> dict[str, Any]:
    names = ("space", "status", "cost", "lower_bound", "optimal", "limit", "closest")
    costs = vars(old["_costs"]) if "_costs" in old else {}
    return {name: old[name] for name in names} | {
        "stats": vars(old["stats"]),
        "upper_bound": old.get("upper_bound"),
        "steps": old.get("steps"),
        "costs": {name: value for name, value in costs.items() if name != "is_plain"},
        "settings": old["_options"],
    }


def _upgrade_dag(old: dict[str, Any]) -> dict[str, Any]:
    steps = old.get("_successors")  # the `get` of a table
    return {
        **vars(old["_graph"]),
        "cost": old["cost"],
        "stats": vars(old["stats"]),
        "limits": old["_limits"],
        "steps": steps and steps.__self__,
    }


def _upgrade_frozen_graph(old: dict[str, Any]) -> dict[str, Any]:
    return {"nodes": old["nodes"], "arcs": vars(old["_table"])}


def _upgrade_view(old: dict[str, Any]) -> dict[str, Any]:
    targets = old["targets"] if "targets" in old else frozenset([old["target"]])
    weight = str(old["weight"]) if isinstance(old["weight"], str) else old["weight"]
    return {"graph": old["graph"], "targets": targets, "weight": weight}


_UPGRADES: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {
    "FrozenGraph": _upgrade_frozen_graph,
    "GraphView": _upgrade_view,
    "OptimalDag": _upgrade_dag,
    "Result": _upgrade_result,
    "Tradeoffs": lambda old: old | {"stats": vars(old["stats"]), "results": ()},
}
sys.meta_path.append(_GoneModules())
