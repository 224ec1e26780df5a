"""Compares the moves of a space with the edges of a graph that the user built."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import networkx as nx

from statesearch.core.keys import without_key
from statesearch.core.rounding import exceeds
from statesearch.errors import OptionError, brief
from statesearch.space import Cost
from statesearch.verify.expansion import Expansion
from statesearch.verify.oracle import ROUNDING
from statesearch.verify.report import Finding
from statesearch.verify.walk import Walk


def same_moves(expansion: Expansion, graph: nx.Graph[Any]) -> Iterator[Finding]:
    """Each difference, the nearest to a start first. Of parallel edges the cheapest counts."""
    model, shown = expansion.model, expansion.domain.outward
    if expansion.domain.takes_cost:
        raise OptionError("a reference has fixed weights, but successors takes the cost so far")
    walk = Walk(model.starts)
    for state, _ in walk:
        if without_key(state) not in graph:
            yield Finding("reference", f"the state {brief(state)} is no node of the reference")
            return
        ours = expansion.moves_or_none(state, bool(model.is_goal(state)))
        theirs = _edges_from(state, graph, expansion)
        for child in ours | theirs:
            one, other = ours.get(child), theirs.get(child)
            if other is None:
                cause = "is in the space, but not in the reference"
            elif one is None:
                cause = "is in the reference, but not in the space"
            elif exceeds(one, other, ROUNDING) or exceeds(other, one, ROUNDING):
                cause = f"costs {shown(one)} in the space, but {shown(other)} in the reference"
            else:
                walk.reach(child)
                continue
            yield Finding("reference", f"the move from {brief(state)} to {brief(child)} {cause}")


def _edges_from(state: object, graph: nx.Graph[Any], expansion: Expansion) -> dict[Any, Cost]:
    least: dict[Any, Cost] = {}
    for _, node, weight in graph.edges([without_key(state)], data="weight", default=1):
        child = expansion.model.held(node)
        if (cost := expansion.domain.step(weight)) is None:
            edge = f"the reference's edge from {brief(state)} to {brief(child)}"
            rule = expansion.domain.step_rule(weight)
            raise OptionError(f"{edge} has the weight {brief(weight)}; {rule}")
        if child not in least or cost < least[child]:
            least[child] = cost
    return least
