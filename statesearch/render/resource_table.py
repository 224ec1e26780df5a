"""The page's table of cost against budget: the cheapest path for each amount of a resource."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import Any

from statesearch.core.costs import NUMBERS
from statesearch.core.settings import Engine, Settings
from statesearch.errors import LimitError, SpaceError
from statesearch.questions import tradeoffs
from statesearch.render.phrases import number, short_repr
from statesearch.render.result_table import TextTable
from statesearch.render.world import World
from statesearch.result import Result
from statesearch.space import Bits

# The table needs a second search, which may never end. It gets this, plus twice the first's time.
MAX_SECONDS = 3
MAX_ROWS = 200


def budget_table(result: Result[Any], world: World | None) -> TextTable | None:
    """The table for a result; None if there is no path, or the space has no resources."""
    space = result.space
    if not result.solved or getattr(space, "dominance", None) is None:
        return None
    settings = result._settings or Settings()
    if result._costs != NUMBERS or not settings.admissible:
        return None  # `tradeoffs` takes no other form of problem
    seconds = MAX_SECONDS + 2 * result.stats.seconds
    limits = replace(settings.limits, max_seconds=seconds)
    engine: Engine = "compiled" if result.stats.engine == "compiled" else "auto"
    front: Any
    note = None
    try:
        front = tradeoffs(space, engine=engine, limits=limits)
    except LimitError as error:
        front = error.partial
        note = "Cut short by a limit, so paths may be missing. For all of them, use --tradeoffs."
    except SpaceError as error:  # for example, resources that cannot be compared between goals
        return TextTable((), [], note=str(error))
    if not front:
        return TextTable((), [], note=note) if note else None
    if len(front) > MAX_ROWS:
        note = f"Only the cheapest {MAX_ROWS} are shown; --tradeoffs finds them all."
    results, left = front[:MAX_ROWS], front.resources[:MAX_ROWS]
    shown = space.dominance(result.path[-1])[1]
    columns = []
    if shown != left[0]:  # another path of the same cost leaves more
        results, left = [result, *results], [shown, *left]
        columns.append(("path", ["the one shown", *["another"] * (len(results) - 1)]))
    columns.append(("cost", [number(found.cost) for found in results]))
    given = world.drawing.start if world else None
    budgets = [space.dominance(each.path[0] if given is None else given)[1] for each in results]
    only_spent = all(type(each) is int for each in left + budgets) and all(
        _never_refilled(space, found) for found in results
    )
    if only_spent and not any(left + budgets) and not note:
        return None  # there is nothing to spend
    if only_spent:
        used = [budget - rest for budget, rest in zip(budgets, left, strict=True)]
        is_partial = world and given is None and world.event_at_start(result.path[0])
        columns.append(("used after the start" if is_partial else "used", list(map(number, used))))
    if not only_spent or min(left) >= 0:  # a negative amount counts what was used, not what is left
        columns.append(_resources_left([found.path[-1] for found in results], left, world))
    heading, cells = zip(*columns, strict=True)
    return TextTable(heading, list(zip(*cells, strict=True)), heading, note)


def _never_refilled(space: Any, found: Result[Any]) -> bool:
    amounts = (space.dominance(state)[1] for state in found.path)
    return all(before >= after for before, after in pairwise(amounts))


def _resources_left(ends: list[Any], left: list[Any], world: World | None) -> tuple[str, list[str]]:
    """The column of resources left, under the layer's name if the layer is the resource."""
    if world is not None and world.drawing.layer is not None:
        layers = list(map(world.layer_of, ends))
        if layers == [each.mask if isinstance(each, Bits) else each for each in left]:
            return world.layer_name, list(map(world.layer_label, layers))
    return "resources left", list(map(short_repr, left))
