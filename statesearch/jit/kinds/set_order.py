"""Keeps the order of a set from deciding any value, since compiled code orders sets differently.

A loop over a set runs freely if its turns commute: whatever they change is changed by one
commutative operation, such as `total += x` or `seen.add(x)`, and is not otherwise read. A list that
such a loop fills is in the set's order too. Anything else that could tell the order is a fault,
unless there is only one order because there is only one element.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from statesearch.jit.errors import Unreachable
from statesearch.jit.ir.builder import Ref, is_constant
from statesearch.jit.ir.context import Context, SetLoop
from statesearch.jit.ir.facts import ListType
from statesearch.jit.ir.flow import OpenPath, Variables
from statesearch.jit.ir.value import (
    CHILD,
    Each,
    Items,
    Needed,
    OrderDependent,
    Value,
    View,
)
from statesearch.jit.temporarily import temporarily

SHOWS_ORDER = "depends on the order of a set; sort it first, with a key that has no ties"


@dataclass(eq=False, repr=False)
class InSetOrder:
    """The `get` of a view whose items may be in a set's order. Only a loop skips the check.

    is_ordered: whether they are in Python's order after all.
    """

    t: Context
    get: Callable[[Ref], Value]
    is_ordered: Ref

    def __call__(self, index: Ref) -> Value:
        self.t.check(self.is_ordered, SHOWS_ORDER)
        return self.get(index)


def in_set_order(t: Context, view: View, is_ordered: Ref) -> View:
    return view if is_ordered == 1 else replace(view, get=InSetOrder(t, view.get, is_ordered))


def loop_in_any_order(
    t: Context, site: int, is_ordered: Ref, loop: Callable[[Each], object], each: Each
) -> None:
    """Translate `loop(each)`. If its turns prove not to commute, it requires `is_ordered`."""
    if is_ordered == 1 or t.knows("needed", site):
        t.check(is_ordered, SHOWS_ORDER)
        loop(each)
        return

    def turn(item: Value) -> None:
        effects = t.effects
        opened = SetLoop(is_ordered, dict(t.variables), len(effects.births), len(effects.uses))
        writes, paths = len(effects.writes), len(t.paths)
        ends = []
        with temporarily(t, set_loops=[*t.set_loops, opened]), suppress(Unreachable):
            each(item)
            ends.append(t.variables)
        exits = [path for path in t.paths[paths:] if path.is_open and not path.commuting]
        _review(t, site, opened, effects.writes[writes:], ends, exits)
        if not ends:
            raise Unreachable

    loop(turn)


def _review(
    t: Context,
    site: int,
    loop: SetLoop,
    written: list[Hashable],
    ends: list[Variables],
    exits: list[OpenPath],
) -> None:
    """Raises Needed unless the turns commute. Marks variables that depend on their order.

    ends, exits: the variables at the end of a turn, and the paths that leave the loop early.
    """
    unusable = OrderDependent(SHOWS_ORDER, deferred=frozenset([site]))
    results, targets = t.results(exits), {id(path.target) for path in exits}
    if len(targets) > 1 or not all(is_known(each) and each == results[0] for each in results):
        raise Needed(unusable.deferred)
    uses = t.effects.uses[loop.uses :]
    for key in dict.fromkeys(written):
        operations = {operation for other, operation in uses if other == key}
        commutes = len(operations) == 1 and None not in operations
        if isinstance(key, ListType):
            if t.is_older(key, loop) and (exits or not commutes):
                raise Needed(unusable.deferred)
        elif isinstance(key, tuple):  # a variable of the source
            at_exits = [path.variables.get(key) for path in exits]
            agree = all(value == at_exits[0] and value and is_known(value) for value in at_exits)
            dependent = ([] if commutes else ends) + [path.variables for path in exits if not agree]
            for variables in dependent:
                if key in variables:
                    variables[key] = unusable
    # The translator's own variables: an iterator's position, or an object that is being made.
    for variables in (*ends, *(path.variables for path in exits)):
        for key, value in loop.variables.items():
            if isinstance(key, int) and variables.get(key, value) != value:
                raise Needed(unusable.deferred)


def is_known(value: Value) -> bool:
    """Whether a value is the same on every turn of any loop."""
    is_plain = bool(value.types()) and not value.is_changeable
    return is_plain and all(is_constant(ref) for _, ref in value.leaves())


class Unsorted(Value):
    """A tuple in a set's order, as `combinations` gives. It can be counted and gone over.

    site: the loop that made it, which requires an order if the tuple is used in any other way.
    """

    inner: Value = field(metadata=CHILD)
    site: int
    cls = tuple

    def refusal(self, t: Context | None, message: str = "") -> Exception:
        return Needed(frozenset([self.site]))

    def length(self, t: Context) -> Value:
        return self.inner.length(t)

    def items(self, t: Context) -> Items:
        view = self.inner.items(t)
        assert isinstance(view, View)
        return in_set_order(t, view, 0)

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        raise self.refusal(t)

    reflected = binary

    def check_row(self) -> None:
        raise self.refusal(None)
