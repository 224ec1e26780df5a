"""Which algorithm runs a search, on what costs, and on how many cores."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from math import inf
from pkgutil import resolve_name
from typing import Any

from statesearch.core.context import OneCore, SearchContext
from statesearch.core.costs import CostDomain
from statesearch.core.forms import Form, takes_cost
from statesearch.core.settings import Cluster, EngineUsed, Settings
from statesearch.engines.algorithms import BUILT_IN, AlgorithmSpec

_shared_domain = cache(CostDomain)


def checked(settings: Settings) -> Settings:
    """Raise now, and once, the OptionError that each of many searches would raise."""
    spec_for(settings, has_heuristic=False).options_in(settings)
    return settings


def spec_for(settings: Settings, has_heuristic: bool) -> AlgorithmSpec:
    """The algorithm to begin with. Raises an error if it cannot take these settings."""
    if settings.algorithm != "auto":
        spec = _named(settings.algorithm)
    elif settings.maximize or settings.weight == inf:
        spec = BUILT_IN["acyclic" if settings.maximize else "weighted-astar"]
    else:
        spec = BUILT_IN["astar" if has_heuristic else "bfs"]
    if settings.maximize:
        spec.require(Form.GAINS)
    is_guess = has_heuristic and not settings.admissible and "heuristic" in spec.hints
    return spec.for_guesses() if is_guess else spec


def _named(algorithm: object) -> AlgorithmSpec:
    if isinstance(algorithm, str) and algorithm in BUILT_IN:
        return BUILT_IN[algorithm]
    from statesearch.plugin.algorithm import find_algorithm  # slow to import, and seldom needed

    return find_algorithm(algorithm)


def is_signed(settings: Settings) -> bool:
    """Whether costs may be negative, so that the space must have no cycle."""
    spec = BUILT_IN.get(settings.algorithm) if isinstance(settings.algorithm, str) else None
    return bool(settings.maximize or (spec and spec.takes_negative_costs))


def cost_domain(settings: Settings, successors: Callable[..., Any]) -> CostDomain:
    """That of a space with these moves, until it yields a tuple."""
    return _shared_domain(is_signed(settings), bool(settings.maximize), takes_cost(successors))


def cluster_of(given: Any) -> Cluster | None:
    """The workers of a Dask client, or of the scheduler at an address. Raises OptionError."""
    if given is None:
        return None
    # Found by name, as it builds on this package.
    cluster: Cluster = resolve_name("statesearch.parallel.split:DaskCluster")(given)
    return cluster


def is_shared(spec: AlgorithmSpec, settings: Settings) -> bool:
    """Whether more cores are on offer, and the algorithm can use them."""
    if settings.cluster:
        return spec.can_share and spec.stores_states
    return spec.can_share and settings.threads > 1


def why_fewer_cores(spec: AlgorithmSpec, context: SearchContext, engine: EngineUsed) -> str:
    """What to add to the reason for the engine, if the search had fewer cores than on offer."""
    settings = context.terms.settings
    if (offered := settings.cores) <= context.cores:
        return ""
    if not is_shared(spec, settings):
        reason = OneCore.NO_TABLE if spec.can_share else OneCore.FORM
    elif engine == "interpreted":
        reason = OneCore.INTERPRETED
    else:
        reason = context.cannot_share or context.one_core or OneCore.SHORT
    return f"; on {context.cores if context.cores > 1 else 'one'} of {offered} cores, as {reason}"
