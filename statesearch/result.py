"""What a search reports."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cached_property
from math import inf
from pkgutil import resolve_name
from typing import Any, Generic, NamedTuple

from statesearch.core.costs import NUMBERS, CostDomain, TupleCosts
from statesearch.core.edges import SAME_MOVES, blame, steps_along, walked
from statesearch.core.keys import Keyed, without_key
from statesearch.core.model import Model, methods_of
from statesearch.core.numbering import Numbering
from statesearch.core.rounding import MOST_ROUNDING, exceeds
from statesearch.core.settings import EngineUsed, Settings
from statesearch.errors import brief
from statesearch.space import Cost, S
from statesearch.stored import Stored

STORED_SETTINGS = ("algorithm", "limits", "ignore", "weight", "width", "maximize", "admissible")
# Found by name when a notebook asks, so that results do not depend on the renderers.
NOTEBOOK_RENDERER = "statesearch.render.notebook:result_html"


class Status(StrEnum):
    """How a search ended. `UNSOLVABLE` is proved; `LIMIT` proves nothing but a lower bound."""

    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    LIMIT = "limit"


class Reason(StrEnum):
    """Why an engine ran. The value, with a detail put in, is the text of `Stats.engine_reason`."""

    ASKED_FOR = "it was asked for"
    SMALL = "the search was small"
    LARGE = "the search was large"
    EARLIER_LARGE = "earlier searches were large"
    NO_STARTS = "there are no starts"
    NO_KERNEL = "{} runs only in the interpreted engine"
    NOT_RECORDED = "IDA* records its visits only in the interpreted engine"
    MUCH_DATA = "its data would take longer to convert than the search took"
    SLOWER = "the compiled code was no faster"
    DATA_CHANGED = "the data changed between two slices"
    IN_PYTHON = "; called in Python: {}"
    NOT_COMPILED = "not compiled: {}"
    FELL_BACK = "fell back: {}"


class Step(NamedTuple, Generic[S]):
    """One move: the state it leads to, its own cost, and its label or None."""

    state: S
    cost: float
    label: object


@dataclass(frozen=True)
class Stats:
    """The work behind a result. The counts are those of the engine that finished.

    expanded: states whose successors were asked for.
    generated: edges that `successors` gave, repeats included.
    stored: states that were kept; for IDA*, the most that were held at once.
    seconds: the whole time, `compile_seconds` included.
    compile_seconds: translating, compiling or loading code, and converting data.
    engine_reason: why this engine ran; and why on fewer cores than were asked for, if so.
    threads: the cores that searched.
    """

    expanded: int
    generated: int
    stored: int
    seconds: float
    compile_seconds: float
    algorithm: str
    engine: EngineUsed
    engine_reason: str
    threads: int = 1


@dataclass(frozen=True)
class Progress:
    """A running search, as `on_progress` sees it. `memory` is in bytes."""

    expanded: int
    generated: int
    stored: int
    seconds: float
    lower_bound: float
    memory: int
    engine: EngineUsed
    upper_bound: float = inf


class Result(Stored, Generic[S]):
    """The outcome of a search.

    cost: that of the path, or its gain when maximising; None unless solved.
    optimal: whether the path is proved to be a best one.
    lower_bound, upper_bound: the optimum lies between them. Both are infinite when unsolvable.
    limit: what cut the search short, such as "max_states" or "width"; otherwise None.
    """

    def __init__(
        self,
        space: Any,
        status: Status,
        stats: Stats,
        *,
        cost: Cost | None,
        lower_bound: Cost,
        trace: Callable[[], list[S]],
        limit: str | None = None,
        options: Settings | None = None,
        upper_bound: Cost | None = None,
        costs: CostDomain = NUMBERS,
    ) -> None:
        self.space = space
        self.status = status
        self.stats = stats
        self.cost: float | None = cost
        self.lower_bound: float = lower_bound
        self.upper_bound: float = inf if cost is None else cost
        if upper_bound is not None:
            self.upper_bound = upper_bound
        self.optimal = status is Status.SOLVED and bool(lower_bound >= self.upper_bound)
        self._costs = costs
        self.limit = limit
        self._trace = trace
        self._settings = options  # to repeat the search, for a picture of what it explored

    @property
    def solved(self) -> bool:
        """Whether a path to a goal was found."""
        return self.status is Status.SOLVED

    @cached_property
    def closest(self) -> list[S]:
        """The path to the goal, or else to the state that looked nearest to one.

        That is the state with the lowest heuristic, or without one, the last that was expanded.
        """
        states = self._trace()
        if states and type(states[0]) is Keyed and not isinstance(self.space, Model):
            states = list(map(without_key, walked(self._model().successors, states, self._costs)))
        self._trace = states.copy  # lets go of the search tree
        return states

    @property
    def path(self) -> list[S]:
        """The states from start to goal; empty unless solved."""
        return self.closest if self.solved else []

    @cached_property
    def steps(self) -> list[Step[S]]:
        """The moves of `path`, one fewer than its states.

        Raises SpaceError if the space no longer gives moves that add up to `cost`.
        """
        costs, model = self._costs, self._model()
        steps = list(steps_along(model.successors, list(map(model.held, self.path)), costs))
        total, claimed = sum(step for _, step, _ in steps), costs.inward(self.cost or 0)
        if exceeds(total, claimed, MOST_ROUNDING) or exceeds(claimed, total, MOST_ROUNDING):
            cause = (
                f"begins a path whose steps now add up to {brief(costs.outward(total))},"
                f" and not to {brief(self.cost)}; {SAME_MOVES}"
            )
            raise blame(model.successors, "successors", self.path[0], cause)
        return [Step(without_key(at), costs.outward(cost), label) for at, cost, label in steps]

    def _model(self) -> Model:
        return self.space if isinstance(self.space, Model) else methods_of(self.space)

    def _drop_bound(self) -> None:
        """Forget what the search has proved, since that rested on a wrong hint."""
        side = "upper_bound" if self._costs.is_gain else "lower_bound"
        setattr(self, side, self._costs.bound(self._costs.lowest))
        self.optimal = False

    def _decode(self, space: Any, numbering: Numbering) -> None:
        """Turn the result of a search by number into one of `space`, in its own states."""
        trace: Callable[[], list[Any]] = self._trace
        self.space, self._trace = space, lambda: list(numbering.decode(trace()))

    def _to_data(self) -> dict[str, Any]:
        names = ("space", "cost", "lower_bound", "upper_bound", "optimal", "limit", "closest")
        steps = vars(self).get("steps")  # once they are read, they need the space no more
        stored = STORED_SETTINGS if self._settings else ()
        return {name: getattr(self, name) for name in names} | {
            "status": str(self.status),
            "stats": asdict(self.stats),
            "steps": steps and list(map(tuple, steps)),
            "costs": asdict(self._costs),
            "settings": {name: getattr(self._settings, name) for name in stored},
        }

    def _from_data(self, data: dict[str, Any]) -> None:
        given = {name: data[name] for name in ("cost", "lower_bound", "upper_bound", "limit")}
        costs = data["costs"]
        Result.__init__(
            self,
            data["space"],
            Status(data["status"]),
            Stats(**data["stats"]),
            trace=data["closest"].copy,
            options=Settings(**data["settings"]) if data["settings"] else None,
            costs=(TupleCosts if "length" in costs else CostDomain)(**costs),
            **given,
        )
        self.optimal = data["optimal"]
        if data["steps"]:
            self.steps = [Step(*step) for step in data["steps"]]

    def __repr__(self) -> str:
        if self.solved:
            outcome = f"cost={brief(self.cost)}, optimal={self.optimal}"
        elif self._costs.is_gain:
            outcome = f"upper_bound={brief(self.upper_bound)}"
        else:
            outcome = f"lower_bound={brief(self.lower_bound)}"
        stats = self.stats
        return (
            f"<Result {self.status}: {outcome}, {stats.expanded:,} expanded"
            f" by {stats.algorithm}, {stats.engine}>"
        )

    def _repr_html_(self) -> str:
        return str(resolve_name(NOTEBOOK_RENDERER)(self))
