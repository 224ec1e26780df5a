"""What `from_networkx` and `FrozenGraph` make of their arguments: ends, weights and heuristics."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import inf
from typing import Any, TypeAlias

from statesearch.errors import OptionError, brief, suggest
from statesearch.space import Cost
from statesearch.stored import Stored

Weight: TypeAlias = Hashable | Callable[[Any, Any, Any], Cost | None] | None
Heuristic: TypeAlias = Callable[[Any], Cost] | Callable[[Any, Any], Cost]


class _DefaultName(str):
    """The default name of the weight, which unlike a given name need not be on any edge."""


DEFAULT_WEIGHT = _DefaultName("weight")


def end_nodes(
    nodes: Container[Any], role: str, one: object, several: Iterable[Any] | None
) -> tuple[Any, ...]:
    """The nodes given as `source` or as `sources`; likewise for the role "target"."""
    if several is None:
        if one is None and role == "source":
            raise OptionError("give a source, or sources=[...]")
        ends = () if one is None else (one,)
    elif one is not None:
        raise OptionError(f"give {role} or {role}s, not both")
    elif isinstance(several, str | bytes) or not isinstance(several, Iterable):
        shown = brief(several)
        raise OptionError(f"{role}s must be a collection of nodes, not {shown}; write [{shown}]")
    else:
        ends = tuple(several)
    for node in ends:
        try:
            known = node in nodes
        except TypeError:
            known = False
        if not known:
            advice = f"; for several, write {role}s=" if isinstance(node, list | set) else ""
            raise OptionError(f"the {role} {brief(node)} is not a node of the graph{advice}")
    return ends


def open_edges(
    weight: Weight, multigraph: bool, tail: object, head: object, data: Mapping[Any, Any]
) -> Iterator[tuple[Cost, object, Mapping[Any, Any]]]:
    """The cost, label and attributes of each edge in `graph.adj[tail][head]` that is not closed."""
    # As in networkx, a function sees parallel edges together and gives one cost for them.
    parallel = data.items() if multigraph and not callable(weight) else [(None, data)]
    for key, attributes in parallel:
        if callable(weight):
            cost = weight(tail, head, data)
        else:
            cost = 1 if weight is None else attributes.get(weight, 1)
        if cost is not None and cost != inf:
            label = None if multigraph and key is None else attributes.get("label", key)
            yield cost, label, attributes


def is_negative(cost: Any) -> bool:
    """False for what is no cost at all, which a search refuses if it meets it."""
    try:
        return bool(cost < ((0,) * len(cost) if isinstance(cost, tuple) else 0))
    except (TypeError, ValueError, ArithmeticError):
        return False


def refuse_absent_weight(graph: Any, weight: Weight) -> None:
    """A misspelt attribute would otherwise count edges in silence."""
    if weight is None or weight is DEFAULT_WEIGHT or callable(weight):
        return
    present: set[object] = set()
    edges = 0
    for *_, attributes in graph.edges(data=True):
        if weight in attributes:
            return
        present.update(attributes)
        edges += 1
    if edges:
        names = sorted(map(str, present))
        advice = suggest(str(weight), names) if names else "weight=None counts each edge as 1"
        raise OptionError(f"no edge has the attribute {weight!r}; {advice}")


def node_heuristic(
    heuristic: Heuristic | None, targets: tuple[Any, ...]
) -> Callable[[Any], Cost] | None:
    """The heuristic as a function of one node. It may take `(node, target)`, as in networkx."""
    if heuristic is None:
        return None
    if not callable(heuristic):
        raise OptionError(f"heuristic must be a function of a node, not {brief(heuristic)}")
    function: Callable[..., Cost] = heuristic
    try:
        inspect.signature(function).bind("node")
    except TypeError:
        return _NearestTarget(function, targets).estimate if targets else None
    except ValueError:  # a function written in C may have no signature
        pass
    return function


@dataclass(frozen=True)
class _NearestTarget(Stored):
    between: Callable[[Any, Any], Cost]
    targets: tuple[Any, ...]

    def estimate(self, node: object) -> Cost:
        return min(self.between(node, target) for target in self.targets)
