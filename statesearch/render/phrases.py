"""States, costs and outcomes in words, as every renderer and command writes them."""

from __future__ import annotations

from html import escape
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from statesearch.core.vector import CostVector
from statesearch.errors import brief
from statesearch.support.text import clipped, counted, plain

if TYPE_CHECKING:
    from statesearch.result import Result


def tag(name: str, text: object, attributes: str = "") -> str:
    """An HTML element that holds only text, which is escaped."""
    return f"<{name}{' ' if attributes else ''}{attributes}>{escape(plain(text))}</{name}>"


def short_repr(value: object) -> str:
    """The `repr` of a value, shortened, with invisible characters escaped."""
    return clipped(plain(brief(value)), 120)


def state_text(space: object, state: object) -> str:
    """A state, in the words of its space if that has `describe`."""
    describe = getattr(space, "describe", None)
    return clipped(plain(describe(state)), 120) if callable(describe) else short_repr(state)


def number(value: Any) -> str:
    """A cost, without the noise in a float's last digits."""
    if isinstance(value, tuple):
        return f"({', '.join(map(number, value))}{',' * (len(value) == 1)})"
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, int) and value.bit_length() > 200:
        from decimal import Decimal

        return f"{Decimal(value):.9e}"
    return clipped(plain(value), 64)


def outcome(result: Result[Any]) -> str:
    """How a search ended, in a line."""
    if result.solved:
        proof = "optimal" if result.optimal else "not proved optimal"
        moves = counted(len(result.path) - 1, "move")
        return f"{measure(result).title()} {number(result.cost)} in {moves}, {proof}"
    if result.status == "unsolvable":
        return "No way through"
    proved = f"costs less than {number(result.lower_bound)}"
    if result._costs.is_gain:
        proved = f"gains more than {number(result.upper_bound)}"
    return f"Stopped by {plain(result.limit or 'a limit')}; no path {proved}"


def measure(result: Result[Any]) -> str:
    """What the numbers of a result are."""
    return "gain" if result._costs.is_gain else "cost"


def proved_bound(result: Result[Any]) -> str:
    """The bound that no path can beat, with its name."""
    if result._costs.is_gain:
        return f"upper bound {number(result.upper_bound)}"
    return f"lower bound {number(result.lower_bound)}"


def totals_along(result: Result[Any]) -> list[Any]:
    """The cost so far at each state of the path."""
    steps: Any = (step.cost for step in result.steps)
    return list(
        accumulate((CostVector(x) if isinstance(x, tuple) else x for x in steps), initial=0)
    )


def work_summary(result: Result[Any]) -> str:
    """The work behind a result, in a line that is the same on every run."""
    stats = result.stats
    return f"{counted(stats.expanded, 'state')} expanded by {plain(stats.algorithm)}"
