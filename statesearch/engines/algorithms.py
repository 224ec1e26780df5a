"""The built-in algorithms, one row each: where the code is, its options, and when it applies."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from pkgutil import resolve_name
from typing import Any, NamedTuple

from statesearch.core.context import SearchContext, Slices
from statesearch.core.forms import Form
from statesearch.core.model import HINTS, Model
from statesearch.core.settings import Settings
from statesearch.errors import OptionError


class NumberOption(NamedTuple):
    """A number of 1 or more. It has the same name in `solve` and in the running search."""

    name: str
    default: int
    is_int: bool = False

    def checked(self, value: Any) -> Any:
        """The value to use, given what the caller passed. Raises OptionError."""
        if value is None:
            return self.default
        try:
            valid = value >= 1 and (not self.is_int or value % 1 == 0)
        except TypeError:
            valid = False
        if not valid:
            kind = "whole number" if self.is_int else "number"
            raise OptionError(f"{self.name} must be a {kind}, 1 or more, not {value!r}")
        return inf if value == inf else int(value) if value == int(value) else value


@dataclass(frozen=True)
class AlgorithmSpec:
    """An algorithm as the driver runs it.

    interpreted: its generator function, or the name of both a module in `interpreted/` and the
        function there, which is imported on first use.
    kernel: the module in `compiled/kernels/` that does the same, if there is one.
    can_share: whether `compiled/kernels/sharded/` has a module of that name too, for several cores.
    hints: those that it uses.
    options: those that it takes.
    exact: whether its paths are always the cheapest.
    needs: the optional methods that a space must have.
    if_costs_differ: where it needs equal costs, the algorithm to use when they are not.
    stores_states: if not, it may take exponential time, and its kernel records no visits.
    forms: those that it can take, beside a least sum of fixed numbers.
    is_anytime: whether a path that is not yet proved best is an answer, at a limit.
    bounds_its_path: whether its lower bound is at least the cost plus heuristic of every state
        on its path, so that a bound above the path's cost shows an overestimate.
    trusts_keys: whether its proof takes cost plus heuristic as a bound, and so fails on a guess.
    takes_negative_costs: whether it does so even when minimising.
    """

    name: str
    interpreted: str | Callable[[Model, SearchContext], Slices]
    kernel: str | None = None
    can_share: bool = False
    hints: tuple[str, ...] = HINTS
    options: tuple[NumberOption, ...] = ()
    exact: bool = True
    needs: tuple[str, ...] = ()
    if_costs_differ: str | None = None
    stores_states: bool = True
    forms: tuple[Form, ...] = (Form.TUPLES, Form.COST_SO_FAR, Form.GUESS)
    is_anytime: bool = False
    bounds_its_path: bool = False
    trusts_keys: bool = False
    takes_negative_costs: bool = False

    def start(self, model: Model, context: SearchContext) -> Slices:
        """Begin in the interpreted engine."""
        return self._search(model, context)

    @cached_property
    def _search(self) -> Callable[[Model, SearchContext], Slices]:
        search = self.interpreted
        if isinstance(search, str):
            search = resolve_name(f"statesearch.engines.interpreted.{search}:{search}")
        return search

    def view(self, model: Model) -> Model:
        """The model without the optional methods that this algorithm does not use."""
        for name in self._unused:
            if getattr(model, name):
                return replace(model, **self._unused)
        return model

    @cached_property
    def _unused(self) -> dict[str, Any]:
        used = (*self.hints, *self.needs)
        return {name: None for name in (*HINTS, "predecessors") if name not in used}

    def applies(self, model: Model, equal_costs: bool) -> bool:
        """Whether it can search this space."""
        has_methods = all(getattr(model, method) for method in self.needs)
        return has_methods and (equal_costs or not self.if_costs_differ)

    def require(self, form: Form) -> None:
        """Raise an error that names the algorithms that take this form, unless this one does."""
        if form not in self.forms:
            *others, last = (spec.name for spec in _ROWS if form in spec.forms)
            raise form.refusal(f"the algorithm {self.name}", f"{', '.join(others)} or {last}")

    def for_guesses(self) -> AlgorithmSpec:
        """As it runs with a heuristic that is not admissible, where A* proves as little as beam."""
        self.require(Form.GUESS)
        if not self.trusts_keys:
            return self
        return replace(self, interpreted="inexact", kernel="inexact", can_share=False, exact=False)

    def options_in(self, settings: Settings) -> dict[str, Any]:
        """The value of each of its options. Raises OptionError for one that it does not take."""
        for option in (_WEIGHT, _WIDTH):
            if getattr(settings, option.name) is not None and option not in self.options:
                owners = " or ".join(spec.name for spec in _ROWS if option in spec.options)
                cause = f"belongs to the algorithm {owners}, not to {self.name}"
                raise OptionError(f"{option.name} {cause}")
        return {each.name: each.checked(getattr(settings, each.name)) for each in self.options}

    def settings_for(self, settings: Settings, model: Model) -> Settings:
        """With the defaults of its options, and without those that need an absent heuristic."""
        chosen = self.options_in(settings)
        has_heuristic = model.heuristic and "heuristic" in self.hints
        if not has_heuristic and (chosen or not settings.admissible):
            chosen |= {"weight": None, "admissible": True}
        return replace(settings, **chosen) if chosen else settings


_WEIGHT = NumberOption("weight", 2)
_WIDTH = NumberOption("width", 1000, is_int=True)
_ROWS = (
    AlgorithmSpec(
        "bfs", "bfs", "bfs", can_share=True, hints=("dominance",), if_costs_differ="dijkstra"
    ),
    AlgorithmSpec("dijkstra", "best_first", "best_first", can_share=True, hints=("dominance",)),
    AlgorithmSpec(
        "astar", "best_first", "best_first", can_share=True, bounds_its_path=True, trusts_keys=True
    ),
    AlgorithmSpec(
        "idastar",
        "idastar",
        "idastar",
        can_share=True,
        hints=("heuristic",),
        stores_states=False,
        bounds_its_path=True,
        forms=(Form.TUPLES, Form.COST_SO_FAR),
    ),
    AlgorithmSpec(
        "bidirectional",
        "bidirectional",
        "bidirectional",
        hints=(),
        needs=("goals", "predecessors"),
        forms=(),
    ),
    AlgorithmSpec("weighted-astar", "inexact", "inexact", options=(_WEIGHT,), exact=False),
    AlgorithmSpec("beam", "inexact", "inexact", options=(_WIDTH,), exact=False),
    AlgorithmSpec("acyclic", "layered", "layered", forms=tuple(Form), takes_negative_costs=True),
    AlgorithmSpec("anytime", "layered", "layered", forms=tuple(Form), is_anytime=True),
)
BUILT_IN = {spec.name: spec for spec in _ROWS}
