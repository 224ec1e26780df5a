"""`profile`: times a search in Python, and says what would make it smaller or faster."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import wraps
from statistics import fmean
from time import perf_counter
from typing import Any

from statesearch.core.costs import NUMBERS
from statesearch.core.model import OPTIONAL, methods_of
from statesearch.core.settings import Settings
from statesearch.errors import LimitError, TupleCostMet
from statesearch.limits import Limits
from statesearch.render.phrases import outcome, totals_along
from statesearch.result import Result
from statesearch.search.solve import FirstResult
from statesearch.space import AnySpace, S, TimedSpace
from statesearch.support import gc_pauses
from statesearch.support.text import counted, plain
from statesearch.verify.budget import CheckBudget, OverBudget
from statesearch.verify.expansion import Expansion
from statesearch.verify.oracle import Oracle
from statesearch.verify.profiling.fields import FieldTable, Name
from statesearch.verify.profiling.missed_hints import MissedHints
from statesearch.verify.profiling.refusals import MOVES, refusals

# By default; the search gets a quarter, and the look for hints most of the rest.
SECONDS = 8
SAMPLE_STATES, PART_STATES = 50_000, 20_000
# Advice is given for a field that multiplies the states by more than this, for a method with more
# than this share of the time, and for a heuristic with less than this share of the truth.
MANY_TIMES, SLOW_SHARE, WEAK_SHARE = 1.5, 0.6, 0.5
TIMED_SECONDS = 0.1  # shares of less time than this are mostly noise


@dataclass(frozen=True)
class Profile:
    """What `profile` found. It prints as a report.

    search: how the search ended, in words.
    fields: each field's name or position, with its number of distinct values.
    methods: each method's share of the time that the space's methods took in Python.
    branching: the mean number of moves from a state.
    heuristic: its mean share of the true remaining cost; None if there is none, or no goal was met.
    advice: sentences.
    """

    search: str
    fields: dict[Name, int]
    methods: dict[str, float]
    branching: float
    heuristic: float | None
    advice: list[str]

    def __str__(self) -> str:
        rows = {
            "search": self.search,
            "values": ", ".join(f"{name}: {count:,}" for name, count in self.fields.items()),
            "time": ", ".join(f"{name} {share:.0%}" for name, share in self.methods.items()),
            "branching": f"{self.branching:.2f}",
            "heuristic": self.heuristic is not None
            and f"{self.heuristic:.0%} of the remaining cost",
        }
        lines = [f"{name:11}{text}" for name, text in rows.items() if text]
        return "\n".join(map(plain, [*lines, *(f"- {each}" for each in self.advice)]))


def profile(
    space: AnySpace[S] | TimedSpace[S],
    limits: Limits | None = None,
    *,
    maximize: bool = False,
    admissible: bool = True,
    algorithm: str = "auto",
) -> Profile:
    """Find out why a search is large or slow. It need not end.

    space: any object with `starts`, `successors` and `is_goal`.
    limits: for the whole of the work. Without `max_seconds`, it stops within 8 seconds.
    maximize, admissible, algorithm: as for `solve`.

    Raises what `solve` raises.
    """
    settings = Settings(algorithm, limits=limits, maximize=maximize, admissible=admissible)
    return profile_of(space, settings)


def profile_of(space: Any, settings: Settings) -> Profile:
    limits = settings.limits
    seconds = SECONDS if limits.max_seconds is None else limits.max_seconds
    budget = CheckBudget(replace(limits, max_seconds=seconds, max_cost=None))
    settings = replace(settings.limited(max_seconds=seconds / 4), engine="interpreted")
    watch = _Stopwatch(space)
    with gc_pauses.short_pauses():
        result = FirstResult(watch, settings, doubts=False).run()
        table = FieldTable([*watch.states, *result.path[-1:]])
        uncompiled = list(refusals(space, settings))
        hints = _missed_hints(space, result, budget)
        advice = [*_multiplier(table, hints), *_hint_advice(hints), *uncompiled]
    total = sum(watch.seconds.values())
    methods = {name: spent / total for name, spent in watch.seconds.items() if spent}
    for name, part in methods.items():
        if part > SLOW_SHARE and total > TIMED_SECONDS and name not in MOVES:
            advice.append(f"{name} takes {part:.0%} of the time that the methods take in Python.")
    share = None if "heuristic" in settings.ignore else _heuristic_share(space, result, hints)
    if share is not None and share < WEAK_SHARE:
        advice.append(f"The heuristic is weak: it gives {share:.0%} of the true remaining cost.")
    stats = result.stats
    return Profile(
        f"{outcome(result)}; {counted(stats.expanded, 'state')} expanded by {stats.algorithm}",
        {name: len(set(table.columns[at])) for at, name in enumerate(table.names)},
        methods,
        stats.generated / max(stats.expanded, 1),
        share,
        advice,
    )


class _Stopwatch:
    """The space, with its methods timed. It keeps the first states that are expanded."""

    def __init__(self, space: Any) -> None:
        self.starts = space.starts
        self.seconds: dict[str, float] = {}
        self.states: list[Any] = []
        methods_of(space)  # its errors name the space's own class
        for name in (*MOVES, "is_goal", *OPTIONAL):
            if callable(method := getattr(space, name, None)):
                setattr(self, name, self._timed(name, method))

    def _timed(self, name: str, method: Callable[..., Any]) -> Callable[..., Any]:
        self.seconds[name] = 0

        @wraps(method)
        def timed(*arguments: Any) -> Any:
            if name in MOVES and len(self.states) < SAMPLE_STATES:
                self.states.append(arguments[0])
            began = perf_counter()
            value = method(*arguments)
            self.seconds[name] += perf_counter() - began
            return self._items(name, value) if hasattr(value, "__next__") else value

        return timed

    def _items(self, name: str, items: Iterator[Any]) -> Iterator[Any]:
        """A generator does its work as it is read."""
        began = perf_counter()
        for item in items:
            self.seconds[name] += perf_counter() - began
            yield item
            began = perf_counter()
        self.seconds[name] += perf_counter() - began


def _missed_hints(space: Any, result: Result[Any], budget: CheckBudget) -> MissedHints | str:
    """Or else why none was looked for."""
    if result._costs != NUMBERS:
        return "Hints are looked for only where costs are fixed numbers, 0 or more."
    try:
        model = budget.model(space)
        # The part grows around the path too, so that it holds a goal even in a large space.
        seeds = (*model.starts, *map(model.held, result.path[: PART_STATES // 4]))
        part = Expansion(replace(model, starts=seeds), budget, PART_STATES)
        with suppress(OverBudget):
            part.expand(past_goals=False)
        part.model = model
        return MissedHints(part, Oracle(part))
    except (LimitError, TupleCostMet) as error:
        return f"The look for hints did not finish: {error}. Profile a smaller input."


def _multiplier(table: FieldTable, hints: MissedHints | str) -> Iterator[str]:
    """A counter or a resource comes first: a row multiplies too, but the problem needs it."""
    states = len(set(table.rows))
    if len(table.names) < 2:
        return
    fields = range(len(table.names))
    factors = [states / len(set(table.without([field]))) for field in fields]
    suspects: set[int] = set()
    if not isinstance(hints, str) and hints.table.names == table.names:
        suspects = {*hints.roles, *filter(hints.is_counter, fields)}
    large = [field for field in fields if factors[field] > (1 if field in suspects else MANY_TIMES)]
    if large:
        field = max(large, key=lambda field: (field in suspects, factors[field]))
        yield (
            f"{table.code(field)} multiplies the states by {factors[field]:,.1f}: without it,"
            f" {states:,} of those expanded would be {round(states / factors[field]):,}."
        )


def _hint_advice(hints: MissedHints | str) -> Iterator[str]:
    if isinstance(hints, str):
        yield hints
    elif hints.roles and not hints.has_goal:
        names = " and ".join(map(hints.table.code, hints.roles))
        yield (
            f"The moves suggest a hint about {names}, but the {len(hints.table.rows):,} states"
            " that networkx checked hold no goal to test it on. Try a small, solvable input."
        )
    elif hints.roles and (advice := hints.advice()):
        yield advice


def _heuristic_share(space: Any, result: Result[Any], hints: MissedHints | str) -> float | None:
    heuristic = getattr(space, "heuristic", None)
    if heuristic is None or result._costs != NUMBERS:
        return None
    known = [] if isinstance(hints, str) else list(hints.exact())
    if not known and result.optimal:
        rests = (result.cost - paid for paid in totals_along(result))
        known = list(zip(result.path, rests, strict=True))
    shares = [float(heuristic(state)) / float(rest) for state, rest in known if rest > 0]
    return fmean(shares) if shares else None
