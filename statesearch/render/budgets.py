"""The page's table of cost against budget: what a way costs that uses less of a resource."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import Any

from statesearch.errors import LimitError, SpaceError
from statesearch.limits import Limits
from statesearch.questions import tradeoffs
from statesearch.render.tables import Table
from statesearch.render.text import number, shown
from statesearch.render.world import World
from statesearch.result import Result
from statesearch.space import Bits

# The front is a search of its own, often of the whole space, which may be endless.
# It gets this long, and twice what the search took.
MOST_SECONDS = 3
MOST_ROWS = 200


def budget_table(result: Result[Any], world: World | None) -> Table | None:
    """None where there is nothing to trade: no path, or no resources."""
    space = result.space
    if not result.solved or getattr(space, "dominance", None) is None:
        return None
    seconds = MOST_SECONDS + 2 * result.stats.seconds
    limits = replace(result._options.get("limits") or Limits(), max_seconds=seconds)
    engine = "compiled" if result.stats.engine == "compiled" else "auto"
    front: Any
    note = None
    try:
        front = tradeoffs(space, engine=engine, limits=limits)
    except LimitError as error:
        front = error.partial
        note = "Cut short by a limit, so ways may be missing. For all of them, use --tradeoffs."
    except SpaceError as error:  # such as resources that compare at each goal, but not across them
        return Table((), [], note=str(error))
    if not front:
        return Table((), [], note=note)
    if len(front) > MOST_ROWS:
        note = f"Only the cheapest {MOST_ROWS} are shown; --tradeoffs finds them all."
    ways, left = front[:MOST_ROWS], front.resources[:MOST_ROWS]
    columns = [("cost", [number(way.cost) for way in ways])]
    budgets = [space.dominance(way.path[0])[1] for way in ways]
    spent = all(type(each) is int for each in left + budgets) and all(
        _never_refilled(space, way) for way in ways
    )
    if spent:
        used = [budget - rest for budget, rest in zip(budgets, left, strict=True)]
        columns.append(("used", list(map(number, used))))
    if not spent or min(left) >= 0:  # a count that is only negated has nothing left
        columns.append(_left(ways, left, world))
    heading = tuple(name for name, _ in columns)
    return Table(heading, list(zip(*(cells for _, cells in columns), strict=True)), heading, note)


def _never_refilled(space: Any, way: Result[Any]) -> bool:
    amounts = (space.dominance(state)[1] for state in way.path)
    return all(before >= after for before, after in pairwise(amounts))


def _left(ways: list[Result[Any]], left: list[Any], world: World | None) -> tuple[str, list[str]]:
    """The resources that each way leaves, in the drawing's words if they are its layer."""
    if world is not None and world.drawing.layer is not None:
        layers = [world.layer_of(way.path[-1]) for way in ways]
        if layers == [each.mask if isinstance(each, Bits) else each for each in left]:
            return world.layer_name, list(map(world.layer_label, layers))
    return "resources left", list(map(shown, left))
